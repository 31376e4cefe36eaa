"""The select tool, its handles, and the commands on a selection."""

import math

import numpy as np
import pytest

from game.base.errors import SceneError
from game.editor.clipboard import paste_of
from game.editor.inputs import Change, Select, Speed
from game.engine import queries
from game.scene.edits import Move, Set
from game.scene.items import Drain, Fan, Plane, Spout, Sprinkler, Wall
from tests.editor.player import WEIGHTLESS, Player

SHELF = Wall(name="shelf", points=[(0, 1), (2, 1)])
JET = Spout(name="jet", position=(-3, 2), angle=30, on=False)
BOWL = Wall(name="bowl", points=[(-1, 4), (-0.5, 3), (0.5, 3), (1, 4)])
PADDLE = Wall(name="paddle", points=[(-1, 4), (1, 4)], omega=math.pi)


def test_click_shift_click_and_a_click_on_nothing():
    player = Player(SHELF, JET)
    assert player.click((1, 1.05)).editor.selection == ("shelf",)
    assert player.click((-3, 2), shift=True).editor.selection == ("shelf", "jet")
    assert player.click((1, 1), shift=True).editor.selection == ("jet",)
    assert player.click((5, 5)).editor.selection == ()
    assert player.edits == []


def test_reach_is_in_pixels_at_any_zoom():
    assert Player(SHELF, scale=0.001).click((1, 1.05)).editor.selection == ()
    assert Player(SHELF, scale=0.1).click((1, 1.5)).editor.selection == ("shelf",)


def test_a_wall_is_picked_before_the_fan_around_it():
    player = Player(SHELF, Fan(name="gust", bounds=(-1, 0, 3, 3)))
    assert player.click((1, 1)).editor.selection == ("shelf",)
    assert player.click((1, 2)).editor.selection == ("gust",)


def test_a_box_selects_what_it_touches():
    slope = Wall(name="slope", points=[(-4, 2), (4, 9)])
    player = Player(SHELF, JET, slope, Plane(point=(7, 0), normal=(0, 1)))
    assert player.drag((0.5, 3), (1.5, -1)).editor.selection == ("shelf",)


def test_one_segment_is_found_among_twenty_thousand():
    xs = np.linspace(-7, 7, 201)
    curves = [Wall(points=np.c_[xs, row / 12 + np.sin(xs) / 2]) for row in range(100)]
    picked = Player(*curves, scale=0.002).click((0, 41 / 12)).editor.selection
    assert picked == ("wall-42",)


def test_a_drag_carries_the_whole_selection_as_one_step():
    player = Player(SHELF, JET).do("select-all").drag((1, 1), (1.5, 2), (2, 4))
    assert player.walls == [((1, 4), (3, 4))]
    assert player.scene["jet"].position == (-2, 5)
    assert player.do("undo").scene.items == (JET, SHELF)


@pytest.mark.parametrize("grab", [(0, 3), (0, 3.5)])
def test_a_selected_curve_is_carried_by_its_line_or_from_inside_its_frame(grab):
    xs = np.linspace(-1, 1, 21)
    player = Player(Wall(points=np.c_[xs, 3 + xs * xs])).click((0, 3))
    (points,) = player.drag(grab, (2, grab[1])).walls
    assert np.array(points) == pytest.approx(np.c_[xs + 2, 3 + xs * xs])


def test_a_carried_wall_snaps_its_end_to_another():
    player = Player(SHELF, BOWL).drag((1, 1), (2.03, 3.98))
    assert player.walls[0] == ((1, 4), (3, 4))


def test_escape_puts_a_carried_item_back():
    player = Player(SHELF).press((1, 1)).move((3, 3)).do("cancel").move((4, 4)).release((4, 4))
    assert player.scene.items == (SHELF,)


def test_the_knob_turns_a_selection_about_its_middle():
    player = Player(SHELF).click((1, 1))
    player.drag(player.handle("rotate"), (-1, 1.1), shift=True)
    assert player.walls == [((1, 0), (1, 2))]


def test_points_are_dragged_added_and_removed():
    player = Player(SHELF).click((1, 1)).drag((2, 1), (4, 1))
    assert player.double_click((1, 1.02)).walls == [((0, 1), (1, 1), (4, 1))]
    assert player.double_click((0, 1)).walls == [((1, 1), (4, 1))]
    assert player.double_click((1, 1)).walls == [((1, 1), (4, 1))]
    assert "two points" in player.notice


def test_a_spouts_handle_ends_where_it_was_dragged():
    player = Player(JET).click((-3, 2))
    player.drag(player.handle("aim"), (-3, 4))
    assert player.scene["jet"].angle == 90
    assert player.handle("aim") == pytest.approx((-3, 4), abs=0.01)


def test_a_corner_resizes_a_drain():
    player = Player(Drain(name="d", bounds=(0, 0, 1, 1))).click((0.5, 0.5)).drag((1, 1), (3, 2))
    assert player.scene["d"].bounds == (0, 0, 3, 2)


def test_arrows_nudge_by_a_pixel_and_further_with_shift():
    player = Player(JET).click((-3, 2)).do("nudge-right").do("nudge-up", shift=True)
    assert player.scene["jet"].position == (-2.99, 2.1)


def test_mirroring_reverses_directions_and_turns():
    arm = Sprinkler(name="arm", position=(3, 2), omega=2, nozzle_angle=20)
    player = Player(JET, arm).do("select-all", "mirror")
    jet, arm = player.scene.items
    assert (jet.position, jet.angle) == ((3, 2), 150)
    assert (arm.position, arm.omega, arm.nozzle_angle) == ((-3, 2), -2, -20)
    assert player.do("flip").scene["jet"].angle == -150


def test_cut_and_paste_carry_items_to_the_pointer_in_another_scene():
    first = Player(SHELF, JET).click((1, 1)).do("cut")
    assert first.scene.items == (JET,)
    second = Player(SHELF).move((4, 5)).send(paste_of(first.editor.clipboard))
    assert second.walls == [SHELF.points, ((3, 5), (5, 5))]
    assert second.editor.selection == ("wall-2",)


@pytest.mark.parametrize("text", ["", "hunter2", "title = 'only'"])
def test_other_text_never_becomes_an_input(text):
    with pytest.raises(SceneError):
        paste_of(text)


def test_a_duplicate_stands_beside_its_original_and_is_selected():
    player = Player(JET).do("select-all", "duplicate")
    (copy,) = player.editor.selection
    assert 0 < math.dist(player.scene[copy].position, JET.position) < 1
    assert player.do("delete").scene.items == (JET,)


def test_a_bowl_carries_its_water_and_undo_flings_none():
    player = Player(BOWL)
    player.sim.add_droplets([(x, 3.2) for x in np.linspace(-0.4, 0.4, 9)], np.zeros((9, 2)))
    player.wait(120).press((0, 3))
    for frame in range(1, 121):
        player.move((frame / 60, 3 + frame / 60)).wait(2)
    drops = player.release((2, 5)).wait(240).sim.droplets()
    assert (abs(drops.position - (2, 5.5)) < (1, 0.51)).all()
    after = player.do("undo").wait(1).sim.droplets()
    assert abs(after.velocity - drops.velocity).max() < 0.1


@pytest.mark.parametrize(("speed", "kind"), [(0, Set), (1, Move)])
def test_a_wall_sweeps_only_while_time_runs(speed, kind):
    player = Player(SHELF).send(Speed(speed)).drag((1, 1), (1, 3))
    assert [type(edit) for edit in player.edits] == [kind]


@pytest.mark.parametrize("omega", [math.pi, 0])
def test_a_turned_wall_is_picked_where_it_is_now(omega):
    player = Player(PADDLE).wait(60).send(Change(("paddle",), "omega", omega)).wait(1)
    assert player.click((0.8, 4)).editor.selection == ()
    assert player.click((0, 4.8)).editor.selection == ("paddle",)


def test_a_turning_walls_point_and_pivot_follow_the_pointer():
    player = Player(PADDLE).wait(60).send(Speed(0), Select(("paddle",))).drag((0, 5), (0, 6))
    assert queries.wall_points(player.sim, "paddle") == pytest.approx(np.array([(0, 3), (0, 6)]))
    player.drag(player.handle("pivot"), (0.5, 5), (0, 5.5))
    assert player.scene["paddle"].pivot == (0, 5.5)
    assert queries.wall_points(player.sim, "paddle") == pytest.approx(np.array([(0, 3), (0, 6)]))


def test_the_pieces_of_an_erased_wheel_stay_where_they_were():
    player = Player(PADDLE, forces=WEIGHTLESS).wait(60).do("eraser").click((0, 4.5))
    ends = [queries.wall_points(player.sim, wall.name) for wall in player.scene.items]
    assert np.array(ends) == pytest.approx(np.array([[(0, 3), (0, 4.38)], [(0, 4.62), (0, 5)]]))
    assert {wall.pivot for wall in player.scene.items} == {(0, 4)}


@pytest.mark.parametrize(("action", "axis"), [("mirror", 0), ("flip", 1)])
@pytest.mark.parametrize("pivot", [None, (0, 1)])
def test_a_wall_that_has_turned_is_mirrored_as_it_is_seen(action, axis, pivot):
    paddle = Wall(name="paddle", points=[(0, 1), (2, 1), (2, 2)], omega=1, pivot=pivot)
    player = Player(paddle).wait(50).do("select-all")
    image = queries.wall_points(player.sim, "paddle").copy()
    image[:, axis] = image[:, axis].min() + image[:, axis].max() - image[:, axis]
    assert queries.wall_points(player.do(action).sim, "paddle") == pytest.approx(image, abs=1e-6)
    assert player.scene["paddle"].omega == -1


@pytest.mark.parametrize("action", ["duplicate", "copy", "cut"])
def test_copies_of_turning_things_start_as_those_are_seen(action):
    gate = Wall(name="gate", points=[(3, 4), (5, 4)], pivot=(3, 4), omega=math.pi)
    player = Player(PADDLE, gate, Sprinkler(position=(0, 7), angle=10)).wait(60)  # a quarter turn
    player.do("select-all", action)
    if action != "duplicate":
        player.send(paste_of(player.editor.clipboard))
    copies = [player.scene[name] for name in player.editor.selection]
    (arm,) = (item for item in copies if isinstance(item, Sprinkler))
    assert queries.rotor(player.sim, arm.name).angle == pytest.approx(100)
    about_hubs = [np.subtract(item.points, item.hub) for item in copies if isinstance(item, Wall)]
    assert np.array(about_hubs) == pytest.approx(np.array([[(0, -1), (0, 1)], [(0, 0), (0, 2)]]))
