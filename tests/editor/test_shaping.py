"""Rectangles, circles and arcs; scaling; and ends that snap to a side."""

import math
from pathlib import Path

import pytest

import game
from game.editor.editor import Editor
from game.editor.inputs import FIRST_REVISION, Action, Press, Release, Select
from game.editor.inspection import sections
from game.replay.session import Session
from game.scene.items import Attractor, Drain, Plane, Spout, Wall, Water
from game.scene.settings import Liquid, World
from tests.editor.player import PIXEL, Player

CUP = Wall(name="cup", points=[(1, 3), (1, 2), (3, 2), (3, 3)])
RAMP = Wall(name="ramp", points=[(-3, 3.1), (3, 1)])


def test_a_rectangle_runs_from_corner_to_corner_and_shift_squares_it():
    player = Player().do("rectangle").drag((3, 1), (2, 2), (1, 2.5))
    player.drag((-4, 1), (-2, 1.5), shift=True)
    assert player.walls == [
        ((1, 1), (3, 1), (3, 2.5), (1, 2.5)),
        ((-4, 1), (-2, 1), (-2, 3), (-4, 3)),
    ]
    assert all(wall.closed for wall in player.scene.items)


def test_a_circle_is_dragged_from_its_centre():
    (points,) = Player().do("circle").drag((1, 4), (1.3, 4.4)).walls
    assert [math.dist(point, (1, 4)) for point in points] == pytest.approx([0.5] * 48)


@pytest.mark.parametrize(
    ("drag", "centre", "radius", "extreme"),
    [
        ([(-2, 4), (0, 4.1), (2, 4)], (0, 4), 2, 2),
        ([(2, 4), (-2, 4)], (0, 4), 2, 2),
        ([(-4, 4), (-2, 5), (0, 6), (4, 4)], (0, 1), 5, 6),
        ([(3, 8), (0, -1), (-3, 8)], (0, 4), 5, -1),
    ],
)
def test_an_arc_is_a_basin_or_bulges_as_the_drag_did(drag, centre, radius, extreme):
    (points,) = Player().do("arc").drag(*drag).walls
    assert (points[0], points[-1]) == (drag[0], drag[-1])
    assert [math.dist(point, centre) for point in points] == pytest.approx([radius] * len(points))
    assert min(abs(y - extreme) for _, y in points) < 0.02


def corner_handle(player, at):
    handles = player.move((0, 0)).editor.overlay().handles
    return [each.position for each in handles if each.kind == "corner"][at]


@pytest.mark.parametrize(("shift", "top"), [(False, 2.5), (True, 4)])
def test_a_corner_of_the_frame_scales_about_the_opposite_one(shift, top):
    player = Player(CUP).send(Select(("cup",)))
    x, y = corner_handle(player, 2)
    player.drag((x, y), (x + 2, y - 0.5), shift=shift)
    assert player.walls == [((1, top), (1, 2), (5, 2), (5, top))]
    assert player.do("undo").scene["cup"] == CUP


def test_scaling_several_items_scales_their_boxes_and_radii():
    player = Player(Drain(bounds=(0, 0, 1, 1)), Attractor(position=(2, 2))).do("select-all")
    x, y = corner_handle(player, 2)
    drain, attractor = player.drag((x, y), (x + 2, y + 2)).scene.items
    assert (drain.bounds, attractor.position, attractor.radius) == ((0, 0, 2, 2), (4, 4), 0.4)


def test_the_inspector_sets_an_exact_place_and_size():
    player = Player(CUP).send(Select(("cup",)))
    for label, value in {"Width": 3, "Height": 0.5, "Centre x": -1, "Centre y": 7}.items():
        (field,) = (each for each in sections(player.editor)[-1].fields if each.label == label)
        player.send(field.change(value))
    assert player.walls == [((-2.5, 7.25), (-2.5, 6.75), (0.5, 6.75), (0.5, 7.25))]
    assert [each.value for each in sections(player.editor)[-1].fields] == [-1, 7, 3, 0.5]


@pytest.mark.parametrize("keys", [{}, {"shift": True}, {"ctrl": True}])
@pytest.mark.parametrize(
    ("slope", "liquid"),
    [(RAMP, None), (RAMP, Liquid(spacing=0.06)), (Plane(point=(3, 1), normal=(2.1, 6)), None)],
)
def test_an_end_that_stops_just_short_of_a_side_seals_against_it(slope, liquid, keys):
    water = Water(bounds=(0, 2.1, 1, 2.5)) if liquid else Spout(position=(0, 2.2), speed=0.1)
    below = Drain(name="below", bounds=(1.3, 0, 4, 2))
    world = World(bounds=(-4, 0, 4, 6), tick_rate=60)
    player = Player(slope, water, below, liquid=liquid, world=world)
    player.do("wall").drag((1.13, 5), (1.13, 1.7), **keys).wait(120)
    counts = player.sim.counts
    assert counts.emitted > 50 and (counts.alive < counts.emitted) == ("ctrl" in keys)


def test_ctrl_and_the_first_revision_snap_to_no_side():
    free, old = Player(RAMP), Player(RAMP)
    old.editor = Editor(old.sim, FIRST_REVISION)
    free.do("wall").drag((1.13, 5), (1.13, 1.7), ctrl=True)
    old.do("wall").drag((1.13, 5), (1.13, 1.7))
    assert free.walls[1] == old.walls[1] == ((1.13, 5), (1.13, 1.7))


def test_taking_over_a_recording_of_the_first_revision_goes_on_with_the_latest(tmp_path):
    session = Session.watch(Path(__file__).parents[1] / "replays" / "wall.replay", journal=False)
    session.seek(session.end)
    assert session.editor.revision == FIRST_REVISION
    start, end = session.sim.scene.of(Wall)[-1].points[:2]
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    for given in (Action("wall"), Press(x, y + 2, PIXEL), Release(x, y + 0.05, PIXEL)):
        session.handle(given)
    assert session.sim.scene.of(Wall)[-1].points[1] == pytest.approx((x, y), abs=0.04)
    game.verify(session.save(tmp_path / "taken.replay"), input=True)
