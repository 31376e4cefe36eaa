import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.base.errors import SceneError
from game.scene import edits
from game.scene.edits import Add, Move, Remove, Set
from game.scene.items import Plane, Spout, Wall
from game.scene.overrides import overridden
from game.scene.scene import Scene, ShownParam
from game.scene.settings import Air, World
from tests.scene import garden, strategies

LINE = [(0, 0), (1, 1)]
BOXED = Scene(
    controls=["jet.speed", "Plane.Elasticity", "air.density"],
    items=[Spout(name="jet", position=(0, 0)), *[Plane(point=(0, 0), normal=(0, 1))] * 2],
)


def test_unnamed_items_are_numbered_round_the_names_that_are_taken():
    scene = Scene(items=[Wall(points=LINE), Wall(name="wall-1", points=LINE), Wall(points=LINE)])
    assert [item.name for item in scene.items] == ["wall-2", "wall-1", "wall-3"]


def test_controls_name_the_parts_that_exist():
    assert BOXED.live_controls() == [
        ShownParam("jet", "speed", ("jet",)),
        ShownParam("plane", "elasticity", ("plane-1", "plane-2")),
    ]


@pytest.mark.parametrize("edit", [Remove("jet"), Set("jet", {"name": "hose"})])
def test_a_control_never_holds_on_to_its_item(edit):
    scene, _ = edits.apply(BOXED, edit)
    scene, _ = edits.apply(scene, Add(Wall(name="jet", points=LINE)))
    assert [control.target for control in scene.live_controls()] == ["plane"]


@given(st.data())
def test_any_edit_gives_a_valid_scene_and_its_clean_form_does_the_same(data):
    scene = garden.SCENE
    for _ in range(6):
        try:
            after, clean = edits.apply(scene, data.draw(strategies.edits_of(scene)))
        except SceneError:
            continue
        assert edits.apply(scene, clean) == (after, clean)
        assert after.changed({}) == after  # checked from scratch
        assert after.changed({}).pool_slots == after.pool_slots
        scene = after


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Set("jte", {"speed": 1}), "did you mean 'jet'"),
        (Set("jet", {"speed": 1, "rate": -1}), r"jet\.rate: -1 is out of range"),
        (Set("jet", {"name": "wall-1"}), "two items are named"),
        (Set("jet", {"name": ""}), "may not be empty"),
        (Set("air", {"density": 1}), r"no \[air\] table"),
        (Add(World()), "already has"),
        (Add("wall"), "expected an item"),
        (Add(Spout(position=(0, 0), pool=20_000_000)), "the limit is 20,000,000"),
        (Move("jet", LINE), "moves to one point"),
        (Move("wall-2", LINE), "keeps the wall's 3 points"),
        (Remove("world"), "cannot be removed"),
    ],
)
def test_a_refused_edit_says_why_and_changes_nothing(edit, cause):
    scene = garden.SCENE.changed({})
    with pytest.raises(SceneError, match=cause):
        edits.apply(scene, edit)
    assert (scene, scene.pool_slots) == (garden.SCENE, 10_000)


@pytest.mark.parametrize(
    ("assignment", "owner", "key", "value"),
    [
        ("jet.speed=12", "jet", "speed", 12),
        ("jet.Colour = #FF0000", "jet", "color", "#ff0000"),
        ("jet.on=False", "jet", "on", False),
        ("jet.lifetime=for ever", "jet", "lifetime", None),
        ("jet.lifetime=inf", "jet", "lifetime", None),
        ("forces.gravity=0,-1.62", "forces", "gravity", (0, -1.62)),
        ("Forces.gravity=[0, -1.62]", "forces", "gravity", (0, -1.62)),
        ("forces.gravity=(0, -1.62)", "forces", "gravity", (0, -1.62)),
        ("world.integrator=euler", "world", "integrator", "euler"),
        ('world.integrator="euler"', "world", "integrator", "euler"),
        ("plane.elasticity=1", "plane-2", "elasticity", 1),
        ("air.density=2", "air", "viscosity", Air().viscosity),
        ("title=1.5=x", "scene", "title", "1.5=x"),
    ],
)
def test_a_change_written_as_text(assignment, owner, key, value):
    timed = overridden(BOXED, "jet.lifetime=1")
    assert getattr(overridden(timed, assignment).part(owner), key) == value


def test_a_table_asked_for_as_an_item_says_where_it_is():
    with pytest.raises(SceneError, match=r"is a table, scene\.forces,"):
        Scene()["forces"]
