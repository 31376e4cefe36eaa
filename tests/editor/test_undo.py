"""Undo, reloading and snapshots, under any run of inputs."""

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from game.editor.controls import CONTROLS
from game.editor.editor import Editor
from game.editor.inputs import (
    Action,
    Blur,
    Change,
    Input,
    Leave,
    Motion,
    Paste,
    Press,
    Release,
    Reload,
    Select,
    Speed,
    Switch,
)
from game.scene.data import scene_to_data
from game.scene.items import Drain, Fan, Plane, Spout, Sprinkler, Wall
from game.scene.scene import Scene
from game.scene.settings import Air
from tests.editor.player import Player

ITEMS = (
    Spout(name="jet", position=(0, 1), rate=50),
    Sprinkler(name="arm", position=(-2, 3)),
    Wall(name="ramp", points=[(-1, 2), (1, 3), (2, 2)]),
    Wall(name="wheel", points=[(1, 4), (2, 4), (2, 5)], closed=True, omega=2),
    Plane(name="floor", point=(0, 0), normal=(0, 1)),
    Drain(name="bucket", bounds=(-2, 0, -1, 1), goal=5),
    Fan(name="blower", bounds=(1, 0, 2, 1)),
)
OTHER = scene_to_data(Scene(items=[ITEMS[3], ITEMS[2], Fan(name="jet", bounds=(0, 0, 1, 1))]))

# Whole metres often, so that the pointer lands on things.
_x, _y = st.integers(-2, 2) | st.floats(-3, 3), st.integers(0, 5) | st.floats(0, 5)
_rarely = st.sampled_from([False, False, False, True])
_scale = st.sampled_from([0.01, 0.03])
_at = {"x": _x, "y": _y, "scale": _scale, "shift": _rarely, "ctrl": _rarely, "alt": _rarely}
_press, _motion = st.builds(Press, **_at, double=_rarely), st.builds(Motion, **_at)
_names = st.sampled_from([item.name for item in ITEMS] + ["wall-3", "forces", "puzzle", "scene"])
_actions = [row.action for row in CONTROLS.values() if not row.window] + ["hose-off", "unknown"]
_action = st.builds(Action, st.sampled_from(_actions), _rarely)
_single = st.one_of(
    _press,
    _motion,
    st.builds(Release, **_at),
    st.sampled_from([Blur(), Leave(), Speed(0), Speed(2), Paste(OTHER), Reload(OTHER)]),
    st.sampled_from([Paste({"wall": 3}), Reload({"format": 99})]),
    st.builds(Select, st.lists(_names, max_size=3).map(tuple)),
    st.builds(Switch, st.sampled_from(["box", "air", "puzzle", "world", "no"]), st.booleans()),
    st.builds(
        Change,
        st.lists(_names, max_size=2).map(tuple),
        st.sampled_from(["speed", "omega", "name", "gravity", "diameter", "seed", "walls", "no"]),
        st.sampled_from([0, 0.5, 3, -1, "wall-3", None, [1, 2]]),
        st.booleans(),
        st.sampled_from([None, None, None, 1, 3]),
    ),
)
_drag = st.tuples(_action, _press, _motion, _motion, st.builds(Release, **_at))
_pause = st.just((None,))  # a few ticks
runs = st.lists(_drag | _pause | st.tuples(_single) | st.tuples(_action), min_size=8, max_size=30)


def play(player, run):
    for event in (event for burst in run for event in burst):
        player.send(event) if event else player.wait(3)
    return player


@given(runs)
def test_any_inputs_undone_give_the_first_scene_and_redone_the_last(run):
    player = Player(*ITEMS)
    first = player.scene
    last = play(player, run).send(Blur()).scene
    steps = 0
    while player.editor.can_undo and steps < 200:
        player.do("undo")
        steps += 1
    assert player.scene == first
    assert player.do(*["redo"] * steps).scene == last


@settings(max_examples=15)
@given(runs, runs)
def test_a_snapshot_at_any_moment_goes_on_as_the_straight_run(before, after):
    player = play(Player(*ITEMS), [*before, (Press(0, 2.5, 0.01), Motion(1, 1, 0.01))])
    sim_state, editor_state = player.sim.snapshot(), player.editor.snapshot()
    straight = play(player, after).scene, player.sim.checksum()
    player.sim.restore(sim_state)
    player.editor = Editor(player.sim)
    player.editor.restore(editor_state)
    assert (play(player, after).scene, player.sim.checksum()) == straight


@given(_single | _action)
def test_inputs_survive_json(event):
    text = msgspec.json.encode(event)
    again = msgspec.json.decode(text, type=Input)
    assert type(again) is type(event)
    assert msgspec.json.decode(msgspec.json.encode(again)) == msgspec.json.decode(text)


def test_fifty_edits_of_every_kind_are_fifty_steps():
    player = Player(*ITEMS)
    scenes = [player.scene]
    for turn in range(5):
        x = 3 + turn
        for edit in (
            lambda p, x=x: p.do("wall").drag((x, 6), (x, 7), (x, 8)),
            lambda p, x=x: p.do("eraser").drag((x - 0.2, 7), (x + 0.2, 7)),
            lambda p, x=x: p.do("pen").drag((-x, 6), (-x + 0.3, 7), (-x, 8)),
            lambda p: p.do("mirror"),
            lambda p, x=x: p.do("spout").drag((x, 1), (x, 2), (x, 3)),
            lambda p, x=x: p.do("select").drag((x, 1), (x, 4), (x, 5)),
            lambda p: p.do("duplicate"),
            lambda p: p.do("delete"),
            lambda p, x=x: p.send(Change(("jet",), "diameter", x / 1000)),
            lambda p, x=x: p.send(Switch("air", x % 2 == 1)),
        ):
            scenes.append(edit(player).wait(1).scene)
    assert [player.do("undo").scene for _ in range(50)] == scenes[-2::-1]
    assert not player.editor.can_undo
    assert [player.do("redo").scene for _ in range(50)] == scenes[1:]


def test_a_new_edit_ends_redo_and_a_restart_does_not():
    player = Player().do("spout").click((0, 1)).do("undo", "restart")
    assert player.editor.can_redo
    assert not player.click((1, 1)).editor.can_redo


def test_a_reload_changes_only_what_differs_and_can_be_undone():
    player = Player(*ITEMS).wait(60)
    first, alive = player.scene, player.sim.counts.alive
    edited = Scene(items=[ITEMS[0].changed({"speed": 1}), *ITEMS[1:]], air=Air())
    assert player.send(Reload(scene_to_data(edited))).scene == edited
    assert len(player.edits) == 2
    assert player.sim.counts.alive == alive
    assert player.do("undo").scene == first
