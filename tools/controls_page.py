"""Writes docs/controls.md from the table of controls. Run it after changing that table."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from game.editor.controls import GESTURES, GROUPS  # noqa: E402

PAGE = ROOT / "docs" / "controls.md"

_OPENING = """\
# Controls

F1 shows these in the window. Digits and punctuation go by their place on a US keyboard, so they
work on any layout. On a Mac, Ctrl is Cmd. `python tools/controls_page.py` writes this page.
"""

_CLOSING = """\
## Handles

With the select tool, a selection shows handles.

| On | Drag | To |
|---|---|---|
| A wall | a point | Reshape it. A curve's inner points show when you zoom in |
| A wall, a body or several items | the knob above the frame | Turn it |
| The same | a square outside the frame | Scale it. Shift keeps its proportions |
| The same | anywhere in the frame | Move it. A wall's ends snap to other walls' ends and sides |
| A turning wall | the pivot | Move the point that it turns about |
| A spout or a droplet | the arrow's tip | Set direction and speed. A dotted line shows the path |
| A sprinkler | the arrow's tip | Set the arm's length and its angle at the start |
| A fan | the arrow's tip | Set direction and strength |
| A plane | the arrow's tip | Turn it |
| An attractor | the arrow's tip | Set its radius |
| A slider | the arrow's tip | Turn its rail |
| A spring or a rope | an end | Move that end |
| A drain, a fan, a probe or water | a corner | Resize it |

A wall that you drag, turn or nudge while time runs pushes the water, so a bowl can be carried and
tipped. While paused, and on undo, it jumps and the water stays. One drag is one undo step.

A body that you drag while time runs is grabbed, and can be thrown. While paused, the drag moves
where it starts. [window.md](window.md#bodies-and-joints) has more.

## Typing a value

A field takes `2.5` or `2,5`, with or without its unit, and multiples of π such as `2pi` or `pi/2`.
A value may lie past the slider's ends. An empty field unsets an optional value, such as a lifetime.
"""


def page() -> str:
    parts = [_OPENING]
    for title, controls in GROUPS.items():
        rows = (
            f"| {' or '.join(f'`{key}`' for key in row.keys)} | {row.label} | {row.help} |\n"
            for row in controls
        )
        parts.append(f"## {title}\n\n| Key | Name | Does |\n|---|---|---|\n{''.join(rows)}")
    gestures = "".join(f"| {gesture} | {does} |\n" for gesture, does in GESTURES)
    parts.append(f"## Pointer\n\n| Gesture | Does |\n|---|---|\n{gestures}")
    return "\n".join([*parts, _CLOSING])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
