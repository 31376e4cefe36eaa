"""Every key, in one table. The help screen, the buttons and docs/controls.md all read it."""

from dataclasses import dataclass

from game.scene.items import ITEMS
from game.scene.placing import ToolGroup, ToolSpec, icon_ring

# The tools that no one kind of item has. Each kind of item declares its own.
_GENERAL_TOOLS = (
    ToolSpec(
        "select",
        "1",
        ToolGroup.SELECT,
        help="Pick things up, and drag their handles",
        hint="Click something to select it, or drag a box around several",
        icon="M6 3.5v15l4.2-3.8 2.6 5.8 2.6-1.2-2.6-5.6h5.7z",
    ),
    ToolSpec(
        "eraser",
        "6",
        ToolGroup.ERASER,
        help="Rub out parts of walls, and whole items",
        hint="Drag over what should go. It cuts walls, and removes other items whole",
        icon="M9 20l-5-5L14 5l7 7-8 8zM9 10l7 7M13 20h8",
    ),
    ToolSpec(
        "gate",
        "Z",
        ToolGroup.WALLS,
        help="Drag a wall with a button that opens it",
        hint="Drag to draw a gate, or click a wall to make it one. Its button opens and shuts it",
        icon="M3 5v14M21 5v14M3 12h5.5M15.5 12H21" + icon_ring(12, 12, 3.5),
    ),
    ToolSpec(
        "pump",
        "Shift+F",
        ToolGroup.EMITTERS,
        help="Drag from where water is taken to where it pours",
        hint="Drag from where the water is taken to where it pours out. A click makes a fountain",
        icon="M3 18h7v3H3zM6.5 18V7q0-3 3-3h6q3 0 3 3v2M18.5 13v1.5M18.5 18v1.5",
    ),
    ToolSpec(
        "fill",
        "F",
        ToolGroup.WATER,
        help="Click inside a vessel to fill it to that height",
        hint="Click inside a vessel to fill it to that height. This switches liquid on",
        icon="M3 9a9 11 0 0 0 18 0M4 14h16M12 3v7M9.5 7.5L12 10l2.5-2.5",
    ),
    ToolSpec(
        "hose",
        "0",
        ToolGroup.WATER,
        help="Hold the button to spray",
        hint="Hold the button to spray. The nozzle points the way that you last moved",
        icon="M3 21c0-6 3-6 6-9M8 11l3-3 3 3-3 3zM15 7l3-4M17 9l4-3M18 12l3-.5",
    ),
)
KIND_PLACED_BY = {tool.action: kind for kind in ITEMS.values() for tool in kind.tools}
# By action, in the order of the tool bar.
TOOLS: dict[str, ToolSpec] = {
    tool.action: tool
    for tool in sorted(
        (*(tool for kind in ITEMS.values() for tool in kind.tools), *_GENERAL_TOOLS),
        key=lambda tool: tool.group.value,
    )
}


@dataclass(frozen=True)
class Control:
    action: str  # replays hold the editor's actions, so those names never change
    keys: tuple[str, ...]  # the first is the one that a button shows
    label: str  # short enough for a button
    help: str
    window: bool = False  # the window acts on it; the editor gets the others as an Action
    release: str = ""  # for a key that is held: the action when it comes up
    repeats: bool = False  # whether holding the key repeats it

    @property
    def key(self) -> str:
        return self.keys[0] if self.keys else ""


def _edit(action: str, keys: str, label: str, help: str, *, repeats: bool = False) -> Control:
    return Control(action, tuple(keys.split()), label, help, repeats=repeats)


def _window(action: str, keys: str, label: str, help: str, *, repeats: bool = False) -> Control:
    return Control(action, tuple(keys.split()), label, help, window=True, repeats=repeats)


# fmt: off
GROUPS: dict[str, tuple[Control, ...]] = {
    "Tools": (
        *(_edit(tool.action, tool.key, tool.label, tool.help) for tool in TOOLS.values()),
        Control("hose-on", ("H",), "Spray", "Hold to spray, with any tool", release="hose-off"),
    ),
    "Edit": (
        _edit("undo", "Ctrl+Z", "Undo", "Take back the last edit", repeats=True),
        _edit("redo", "Ctrl+Y Ctrl+Shift+Z", "Redo", "Make it again", repeats=True),
        _window("other-future", "Ctrl+J", "Old future", "Take back an edit of the past"),
        _edit("cut", "Ctrl+X", "Cut", "Copy the selection and remove it"),
        _edit("copy", "Ctrl+C", "Copy", "Copy the selection, as scene text"),
        _window("paste", "Ctrl+V", "Paste", "Paste at the pointer"),
        _edit("duplicate", "Ctrl+D", "Duplicate", "Put a copy beside the selection"),
        _edit("delete", "Delete Backspace", "Delete", "Remove the selection, or the last point"),
        _edit("select-all", "Ctrl+A", "Select all", "Select every item"),
        _edit("mirror", "M", "Mirror", "Mirror the selection left to right"),
        _edit("flip", "Shift+M", "Flip", "Mirror the selection top to bottom"),
        _edit("make-body", "Ctrl+B", "Make body", "Join selected walls and bodies into one body"),
        _edit("make-solid", "Ctrl+Shift+B", "Make solid", "Join them into fixed, filled scenery"),
        _edit("make-walls", "Ctrl+U", "Make walls", "Turn the selected bodies into walls"),
        _edit("nudge-left", "Left", "Nudge left", "Further with Shift", repeats=True),
        _edit("nudge-right", "Right", "Nudge right", "Further with Shift", repeats=True),
        _edit("nudge-up", "Up", "Nudge up", "Further with Shift", repeats=True),
        _edit("nudge-down", "Down", "Nudge down", "Further with Shift", repeats=True),
        _edit("add-rule", "", "Add a rule", "When a reading passes a value, change something"),
        _edit("grid", "G", "Grid", "Show the grid and snap to it"),
        _edit("finish", "Enter", "Finish", "End the wall, or leave a solved puzzle"),
        _edit("cancel", "Esc", "Cancel", "Drop what is under way, or the selection"),
    ),
    "Time": (
        _window("pause", "Space", "Pause", "Pause, or go on"),
        _edit("restart", "R", "Restart", "Start the water again"),
        _window("step-back", ",", "Back", "Go back one tick", repeats=True),
        _window("step", ".", "Step", "Go on one tick", repeats=True),
        _window("slower", "-", "Slower", "Halve the speed, down to 1/16"),
        _window("faster", "=", "Faster", "Double the speed, up to 8"),
    ),
    "View": (
        _window("fit", "Ctrl+0 Home", "Fit", "Show the whole world"),
        _window("help", "F1", "Help", "List the controls"),
        _window("screenshot", "F2", "Screenshot", "Save a picture"),
        _window("stats", "F3", "Timings", "Show frame time, system times and droplets"),
        _window("fullscreen", "Ctrl+F F11", "Full screen", "Fill the screen, or stop"),
        _window("theme", "Ctrl+T", "Theme", "Switch between dark and light"),
        _window("text-larger", "Ctrl+=", "Larger text", "Enlarge the text"),
        _window("text-smaller", "Ctrl+-", "Smaller text", "Shrink the text"),
    ),
    "Lab": (
        _window("lab", "L", "Lab", "Show the instruments"),
        _window("ruler", "U", "Ruler", "Measure a length and an angle"),
        _window("pin", "P", "Pin", "Keep the trail, to compare runs"),
        _window("two_views", "V", "Two views", "Add the view from a sprinkler's turning arm"),
        _window("color_by", "C", "Colour", "Colour by speed, age, source or size"),
        _window("export", "E", "Export", "Save what is plotted as CSV"),
    ),
    "Files": (
        _window("new", "Ctrl+N", "New", "Start an empty scene"),
        _window("open", "Ctrl+O", "Open", "Open a scene or a replay"),
        _window("gallery", "Ctrl+G", "Gallery", "Pick a bundled scene"),
        _window("save", "Ctrl+S", "Save", "Save the scene"),
        _window("save-as", "Ctrl+Shift+S", "Save as", "Save it under another name"),
        _window("save-water", "", "Save with the water", "Save, so that it opens as it stands now"),
        _window("save-replay", "F9", "Save replay", "Save everything since the scene opened"),
        _window("film", "Ctrl+R", "Film", "Save a stretch of the run as a GIF or an MP4"),
        _window("quit", "Ctrl+Q", "Quit", "Leave Spindrift"),
    ),
    "Puzzles": (
        _window("puzzles", "Ctrl+P", "Puzzles", "Pick a puzzle"),
        _window("hint", "/", "Hint", "Show the puzzle's hint"),
        _edit("author", "Ctrl+E", "Edit or try", "Switch between making a puzzle and playing it"),
    ),
}
# fmt: on

# What the pointer does, for the help alone.
GESTURES: tuple[tuple[str, str], ...] = (
    ("Wheel", "Zoom on the pointer"),
    ("Middle or right drag", "Pan"),
    ("Shift+click", "Add to the selection, or take from it"),
    ("Drag on nothing", "Select with a box"),
    ("Double click", "Add a point to a wall, or remove one"),
    ("Shift+drag", "Snap angles to 15°"),
    ("Ctrl+drag", "Do not snap"),
)

CONTROLS: dict[str, Control] = {row.action: row for rows in GROUPS.values() for row in rows}

_BY_KEY = {key: row for row in CONTROLS.values() for key in row.keys}


def control_for(key: str, *, ctrl: bool = False, shift: bool = False) -> Control | None:
    """The control on a key, named as in the table. Shift is ignored where it picks no other.

    Digits and punctuation are named by their place on a US keyboard, whatever the layout.
    """
    prefix = "Ctrl+" if ctrl else ""
    shifted = _BY_KEY.get(f"{prefix}Shift+{key}") if shift else None
    return shifted or _BY_KEY.get(prefix + key)
