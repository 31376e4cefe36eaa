"""Random valid scenes and edits, drawn from the declarations so that new parameters are covered."""

from hypothesis import strategies as st

from game.base.errors import SceneError
from game.scene import edits, params
from game.scene.items import ITEMS
from game.scene.scene import SETTINGS, Scene
from game.scene.table import params_of

AWKWARD_TEXT = st.text("ab \t\n\"'\\#=[]{}é°€“😀\u2028\ufeff\xa0", max_size=8)
NAMES = st.sampled_from(["", "", "a", "B b", "=é#", "wall-1", "wall-2", "spout-1"])
ASSIGNMENTS = ["wall-1.on=false", "spout.rate = 3", "forces.gravity=0,1"]


def numbers(kind):
    if kind.whole:
        return st.integers(int(kind.low), int(min(kind.high, kind.low + 1000)))
    return st.floats(max(kind.low, -1000), min(kind.high, 1000))


def boxes(kind):
    ends = st.lists(numbers(kind.each), min_size=2, max_size=2, unique=True).map(sorted)
    return st.tuples(ends, ends).map(lambda xy: (xy[0][0], xy[1][0], xy[0][1], xy[1][1]))


def vectors(kind):
    return st.tuples(numbers(kind.each), numbers(kind.each))


VALUES = {
    params.Number: numbers,
    params.Vector: vectors,
    params.Bounds: boxes,
    params.Points: lambda kind: st.lists(vectors(kind), min_size=2, max_size=6),
    params.Polylines: lambda kind: st.lists(
        st.lists(vectors(kind), min_size=3, max_size=3), max_size=2
    ),
    params.Circles: lambda kind: st.lists(st.tuples(*[numbers(kind.radius)] * 3), max_size=2),
    params.Choice: lambda kind: st.sampled_from(kind.options),
    params.Flag: lambda kind: st.booleans(),
    params.Text: lambda kind: AWKWARD_TEXT,
    params.Reference: lambda kind: st.sampled_from([f"{table}-1" for table in kind.tables]),
    params.Color: lambda kind: st.integers(0, 0xFFFFFF).map("#{:06x}".format),
    params.Threshold: numbers,
    params.Assignments: lambda kind: st.lists(st.sampled_from(ASSIGNMENTS), max_size=2),
    params.Motions: lambda kind: st.lists(st.tuples(*[st.floats(-100, 100)] * 4), max_size=3),
    params.Names: lambda kind: st.lists(st.sampled_from(["a.rate", "plane.friction"]), max_size=2),
}


@st.composite
def values(draw, kind, required=True):
    declared = params_of(kind)
    keys = [key for key, each in declared.items() if each.required and required]
    keys += draw(st.lists(st.sampled_from(list(declared)), max_size=3))
    kinds = {key: declared[key].kind for key in keys}
    return {
        key: draw(NAMES if key == "name" else VALUES[type(each)](each))
        for key, each in kinds.items()
    }


def _made(kind, given):
    try:
        return kind(**given)
    except SceneError:  # a rule between two values, such as mass or diameter
        return None


@st.composite
def parts(draw):
    # Walls and spouts come more often, so that several of one kind meet.
    kinds = [ITEMS["wall"], ITEMS["spout"]] * 4 + [*ITEMS.values(), *SETTINGS.values()]
    kind = draw(st.sampled_from(kinds))
    rule = {"when": draw(st.sampled_from(["time", "rotors.wall-1.angle"])), "min": 1}
    return _made(kind, draw(values(kind)) | (rule if kind.table == "rule" else {}))


@st.composite
def edits_of(draw, scene):
    """An edit that `scene` is likely to accept."""
    tables = [table for table in SETTINGS if getattr(scene, table) is not None]
    target = draw(st.sampled_from([*(item.name for item in scene.items), *tables, "scene"]))
    part, action = scene.part(target), draw(st.sampled_from(["add", "set", "remove", "move"]))
    if action == "set":
        return edits.Set(target, draw(values(type(part), required=False)))
    if action == "remove":
        return edits.Remove(target)
    if action == "move" and part.table == "wall":
        return edits.Move(
            target, [(y, x) for x, y in part.points], draw(st.none() | st.just((1, 2)))
        )
    return edits.Add(draw(parts()), draw(st.none() | st.integers(0, 2)))


def tried(scene, edit):
    """The scene after an edit, if it is accepted."""
    try:
        return edits.apply(scene, edit)[0]
    except SceneError:
        return scene


@st.composite
def scenes(draw):
    scene = Scene(**draw(values(Scene)))
    for part in draw(st.lists(parts(), max_size=7)):
        if part is not None and part.table in SETTINGS:
            scene = tried(scene, edits.Set(part.table, part.values()))
        scene = tried(scene, edits.Add(part))
    return scene
