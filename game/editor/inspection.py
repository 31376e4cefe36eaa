"""What the inspector shows: the selection's parameters, or with none selected the world's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from game.editor import framing, settings
from game.editor.editor import Editor
from game.editor.fields import InspectorField, Simple
from game.scene import proportions
from game.scene.geometry import to_figures
from game.scene.items import ITEMS, Item, Plane, Source
from game.scene.params import Bounds, Number, Vector
from game.scene.scene import Scene
from game.scene.settings import World
from game.scene.table import Param, params_of

_OPTIONAL_TABLES = ("air", "liquid", "puzzle")
_SMALL_SCENE = 8.0  # m; in a smaller one, sliders of speed span less
_FEW = 4  # emitters or planes; more are not listed one by one
_FIRST_KEYS = (
    *("body", "other"),
    *("on", "rate", "speed", "angle", "elasticity", "friction", "omega", "flow", "goal"),
    *("text", "size", "supply", "amount", "accepts"),
    *("length", "arms", "nozzle_angle", "drive", "inertia", "friction_torque"),
    *("width", "angle_spread", "speed_spread", "mass", "diameter", "diameter_spread"),
)
_LAST_KEYS = ("position", "point", "bounds", "pivot", "color", "name")
_SIDES = ("left", "bottom", "right", "top")


@dataclass(frozen=True)
class InspectorSection:
    title: str
    fields: tuple[InspectorField, ...]
    switch: str | None = None  # the name for a Switch input, if it can be turned off
    on: bool = True
    select: tuple[str, ...] = ()  # the items that a click on its title selects


def sections(editor: Editor) -> list[InspectorSection]:
    scene = editor.sim.scene
    if scene.puzzle and not editor.authoring:
        return _playing_sections(scene, editor.selection)
    if editor.selection:
        return [*_selection_sections(scene, editor.selection), *_frame_sections(editor)]
    return _world_sections(scene)


def _playing_sections(scene: Scene, selection: Sequence[str]) -> list[InspectorSection]:
    """A player may set only the parts that can be tuned. The forces are there to be read."""
    tunable = [name for name in selection if (part := scene[name].puzzle_part) and part.tunable]
    forces = tuple(replace(field, locked=True) for field in _fields(scene, ("forces",)))
    return [*_selection_sections(scene, tunable), InspectorSection("Forces", forces)]


def _selection_sections(scene: Scene, selection: Sequence[str]) -> Iterator[InspectorSection]:
    selected = [scene[name] for name in selection]
    for table in ITEMS:
        if items := [item for item in selected if item.table == table]:
            names, keys = tuple(item.name for item in items), _keys_worth_showing(items)
            yield InspectorSection(_title(table, names), _fields(scene, names, keys))


def _frame_sections(editor: Editor) -> Iterator[InspectorSection]:
    if frame := editor.frame:
        numbers = zip(framing.NUMBERS.items(), framing.numbers_of(frame), strict=True)
        names, fields = editor.selection, []
        for at, ((label, kind), value) in enumerate(numbers):
            param = Param(framing.KEY, kind, "Of the box round the selection.", None, "")
            fields.append(InspectorField(names, param.key, at, label, param, kind, value))
        yield InspectorSection("Place and size", tuple(fields))


def _title(table: str, names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{len(names)} {ITEMS[table].plural()}"


def _keys_worth_showing(parts: Sequence[Item]) -> list[str]:
    declared = params_of(type(parts[0]))
    middle = (key for key in declared if key not in _FIRST_KEYS + _LAST_KEYS)
    hidden = set(declared).intersection(*(part.idle_keys() for part in parts))
    if len(parts) > 1:
        hidden |= {"name", *parts[0].shape.keys}
    return [k for k in (*_FIRST_KEYS, *middle, *_LAST_KEYS) if k in declared and k not in hidden]


def _world_sections(scene: Scene) -> list[InspectorSection]:
    """The scene's own choice of controls comes first. No field or switch is shown twice."""
    making = [_optional_section(scene, "puzzle")] if scene.puzzle else []
    shown: set[object] = set()
    listed: list[InspectorSection] = []
    titles: set[str] = set()
    switches: set[str | None] = set()
    for section in (*making, *opening_sections(scene), *_standing_sections(scene)):
        fields = tuple(field for field in section.fields if field.id not in shown)
        switch = None if section.switch in switches else section.switch
        if listed and listed[-1].title == section.title and not switch:
            listed[-1] = replace(listed[-1], fields=listed[-1].fields + fields)
        elif fields or switch:
            title = f"{section.title}, more" if section.title in titles else section.title
            listed.append(replace(section, title=title, fields=fields, switch=switch))
        shown.update(field.id for field in fields)
        titles.add(section.title)
        switches.add(switch)
    return listed


def opening_sections(scene: Scene) -> Iterator[InspectorSection]:
    """One with a switch keeps its place while it is off, so that it can be turned on again."""
    controls = scene.live_controls()
    for target in dict.fromkeys(entry.rpartition(".")[0] for entry in scene.controls):
        parts = scene.parts_named(target)
        keys = [control.key for control in controls if control.target == target]
        listed = _fields(scene, parts, keys) if keys else ()
        fields = tuple(replace(field, chosen=True) for field in listed)
        if target in _OPTIONAL_TABLES:
            yield replace(_optional_section(scene, target), fields=fields)
        elif target == Plane.table and parts == settings.box_of(scene):
            yield replace(_box_section(scene), fields=fields)
        elif fields and parts[0] in scene:
            title = _title(scene[parts[0]].table, parts)
            if len(parts) > 1:
                title = f"All {title}" if len(parts) > 2 else title.replace("2", "Both", 1)
            yield InspectorSection(title, fields, select=parts)
        elif fields:
            yield InspectorSection(target.capitalize(), fields)
    sources = scene.of(Source)
    if all(control.key == "on" for control in controls) and len(sources) <= _FEW:
        for names in ((source.name,) for source in sources):
            yield InspectorSection(names[0], _fields(scene, names, ("rate", "speed")), select=names)


def _standing_sections(scene: Scene) -> Iterator[InspectorSection]:
    yield InspectorSection("Forces", _fields(scene, ("forces",)))
    yield _box_section(scene)
    for name in _OPTIONAL_TABLES:
        yield _optional_section(scene, name)
    yield InspectorSection(
        "World", _fields(scene, ("world",), ("integrator", "tick_rate", "bounds"))
    )
    yield InspectorSection(
        "Scene", _fields(scene, (Scene.table,), ("seed", "title", "description"))
    )
    planes, box = scene.parts_named(Plane.table), settings.box_of(scene)
    if len(planes) <= _FEW:
        for name in planes:
            keys = ("point", "normal") if name in box else (*settings.SURFACE, "point", "normal")
            yield InspectorSection(name, _fields(scene, (name,), keys), select=(name,))
    elif loose := tuple(name for name in planes if name not in box):
        title = _title(Plane.table, loose)
        yield InspectorSection(title, _fields(scene, loose, settings.SURFACE), select=loose)


def _box_section(scene: Scene) -> InspectorSection:
    box = settings.box_of(scene)
    fields = _fields(scene, box, settings.SURFACE) if box else ()
    return InspectorSection("Box", fields, settings.BOX, bool(box))


def _optional_section(scene: Scene, name: str) -> InspectorSection:
    on = getattr(scene, name) is not None
    fields = (each for each in _fields(scene, (name,)) if each.key != "solution") if on else ()
    return InspectorSection(name.capitalize(), tuple(fields), name, on)


def _fields(
    scene: Scene, targets: tuple[str, ...], keys: Iterable[str] | None = None
) -> tuple[InspectorField, ...]:
    parts = [scene.part(name) for name in targets]
    declared = params_of(type(parts[0]))
    fields = []
    for param in (declared[key] for key in keys or declared):
        values = [part.in_effect(param.key) for part in parts]
        label = param.key.replace("_", " ").replace("color", "colour").capitalize()
        kind = param.kind
        pieces: list[tuple[str, int | None]] = [("", None)]
        if isinstance(kind, Vector | Bounds):
            names = kind.names if isinstance(kind, Vector) else _SIDES
            kind, pieces = kind.each, [(f" {name}", at) for at, name in enumerate(names)]
        is_range = isinstance(param.kind, Vector) and param.kind.is_range
        if not isinstance(kind, Simple) or (len(pieces) > 1 and None in values and not is_range):
            continue  # a wall's points have handles instead, and an unset place has no numbers
        for suffix, at in pieces:
            own = values if at is None else [value and value[at] for value in values]
            slider = _slider(scene, targets[0], kind, at) if isinstance(kind, Number) else None
            mixed = any(value != own[0] for value in own)
            fields.append(
                InspectorField(
                    targets, param.key, at, label + suffix, param, kind, own[0], mixed, slider
                )
            )
    return tuple(fields)


def _slider(scene: Scene, target: str, kind: Number, index: int | None) -> tuple[float, float]:
    """A slider's ends. Lengths, places and speeds follow the size of the scene."""
    size = proportions.size(scene)
    if kind.unit == "m/s" and kind.slider and size < _SMALL_SCENE:
        shrink = size / _SMALL_SCENE
        return to_figures(kind.slider[0] * shrink, 1), to_figures(kind.slider[1] * shrink, 1)
    if kind.slider:
        return kind.slider
    if index is None:
        return 0.0, min(to_figures(size, 1), kind.high)
    left, bottom, right, top = scene.world.bounds
    low, high = (bottom, top) if index % 2 else (left, right)
    if target != World.table:
        return low, high
    # An edge of the world is measured from the far one, by a reach that dragging it leaves alone.
    reach = 4 * ((right - left) if index % 2 else (top - bottom))
    return (high - reach, high - reach / 20) if index < 2 else (low + reach / 20, low + reach)
