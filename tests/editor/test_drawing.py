"""The wall tool, the pen and the eraser."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.editor.inputs import Blur, Leave
from game.scene.items import Drain, Plane, Spout, Wall
from tests.editor.player import PIXEL, WEIGHTLESS, Player

ERASER = 12 * PIXEL


def test_a_drag_draws_one_segment_and_the_tool_stays_in_hand():
    player = Player().do("wall").drag((0, 1), (1, 1), (2, 3)).drag((4, 4), (5, 4))
    assert player.walls == [((0, 1), (2, 3)), ((4, 4), (5, 4))]


def test_the_preview_gives_length_and_angle():
    player = Player().do("wall").press((0, 1)).move((3, 5))
    assert player.editor.overlay().label.text == "5.00 m  53.1°"


def test_water_meets_a_wall_that_is_still_being_drawn():
    player = Player(forces=WEIGHTLESS).do("wall").press((1, 1)).move((1, 3))
    player.sim.add_droplets([(0, 2)], [(10, 0)])
    assert player.wait(30).sim.droplets().velocity[0, 0] == pytest.approx(-3)


@pytest.mark.parametrize(
    "end",
    [
        lambda player: player.click((2, 2)),
        lambda player: player.do("finish"),
        lambda player: player.do("cancel"),
        lambda player: player.do("select"),
        lambda player: player.send(Blur()),
    ],
)
def test_clicks_draw_a_chain_that_is_one_undo_step(end):
    player = Player().do("wall").click((0, 1), (1, 1)).send(Leave()).click((2, 2))
    end(player)
    assert player.walls == [((0, 1), (1, 1), (2, 2))]
    assert not player.editor.busy
    assert player.do("undo").walls == []


def test_a_click_on_the_first_point_closes_the_chain():
    player = Player().do("wall").click((0, 1), (1, 1), (1, 2), (0.03, 1.03))
    assert player.scene["wall-1"] == Wall(
        name="wall-1", points=[(0, 1), (1, 1), (1, 2)], closed=True
    )


def test_undo_in_a_chain_takes_back_one_point():
    player = Player().do("wall").click((0, 1), (1, 1), (2, 2)).do("undo").click((3, 3))
    assert player.walls == [((0, 1), (1, 1), (3, 3))]


def test_escape_drops_the_wall_being_dragged_and_leaves_no_step():
    player = Player().do("wall").press((0, 1)).move((2, 2)).do("cancel").release((2, 2))
    assert player.walls == []
    assert not player.editor.can_undo


def test_ends_snap_to_ends_unless_ctrl_is_held():
    player = Player(Wall(points=[(0, 0.123456), (1, 1)])).do("wall")
    player.move((0.03, 0.15))
    assert player.editor.overlay().snap == (0, 0.123456)
    player.drag((0.03, 0.15), (3, 3)).drag((1.03, 1), (4, 4), ctrl=True)
    assert player.walls[1:] == [((0, 0.123456), (3, 3)), ((1.03, 1), (4, 4))]


def test_shift_snaps_to_fifteen_degrees():
    ((_, (x, y)),) = Player().do("wall").drag((0, 0), (2, 1.05), shift=True).walls
    assert math.degrees(math.atan2(y, x)) == pytest.approx(30)


def test_the_grid_catches_points():
    player = Player().do("wall", "grid").drag((0.07, 0.95), (2.13, 1.27))
    assert player.editor.overlay().grid == 0.2
    assert player.walls == [((0, 1), (2.2, 1.2))]


@pytest.mark.parametrize("tool", ["wall", "pen", "drain", "spout"])
def test_losing_the_focus_ends_a_drag(tool):
    player = Player().do(tool).press((0, 1)).move((1, 2)).send(Blur())
    made = player.scene
    assert len(made.items) == 1
    assert not player.editor.busy
    assert player.move((3, 3)).scene == made


def test_a_press_after_a_lost_release_starts_afresh():
    player = Player().do("wall").press((0, 1)).move((1, 2)).drag((4, 4), (5, 5))
    assert player.walls == [((0, 1), (1, 2)), ((4, 4), (5, 5))]


def test_a_point_past_the_limit_is_refused_with_the_limit():
    player = Player(scale=1e4).do("wall").drag((0, 0), (5e6, 0))
    assert player.walls == []
    assert "1,000,000" in player.notice


def test_the_pen_makes_a_shaky_line_straight():
    shaky = [(0.04 * step, 1 + PIXEL * (step % 2)) for step in range(61)]
    (points,) = Player().do("pen").drag(*shaky).walls
    assert len(points) <= 4
    assert (points[0], points[-1]) == ((0, 1), (2.4, 1))


@pytest.mark.parametrize("samples", [24, 300])
def test_the_pen_follows_a_circle_smoothly_and_closes_it(samples):
    angles = np.linspace(0, 2 * np.pi, samples + 1)
    circle = np.round(np.c_[2 * np.cos(angles), 4 + 2 * np.sin(angles)], 2).tolist()
    wall = Player().do("pen").drag(*circle).scene["wall-1"]
    assert wall.closed
    assert 24 <= len(wall.points) <= 90
    assert np.hypot(*(np.array(wall.points) - (0, 4)).T) == pytest.approx(2, abs=3 * PIXEL)


def test_a_click_of_the_pen_draws_nothing():
    assert Player().do("pen").click((1, 1)).walls == []


def test_the_eraser_cuts_a_gap_as_wide_as_itself_however_fast_it_moves():
    player = Player(Wall(points=[(-2, 1), (2, 1)], elasticity=0.9))
    player.do("eraser").drag((0, 5), (0, -3))
    assert player.walls == [((-2, 1), (-ERASER, 1)), ((ERASER, 1), (2, 1))]
    assert [wall.elasticity for wall in player.scene.items] == [0.9, 0.9]
    assert player.do("undo").walls == [((-2, 1), (2, 1))]


def test_the_eraser_opens_a_closed_shape_in_one_piece():
    player = Player(Wall(points=[(0, 0), (2, 0), (2, 2), (0, 2)], closed=True))
    player.do("eraser").click((1, 2))
    assert player.walls == [((1 - ERASER, 2), (0, 2), (0, 0), (2, 0), (2, 2), (1 + ERASER, 2))]


def test_the_eraser_removes_other_items_whole_and_spares_planes():
    floor = Plane(name="floor", point=(0, 1), normal=(0, 1))
    player = Player(Spout(position=(0, 1)), Drain(bounds=(1, 0, 2, 2)), floor)
    assert player.do("eraser").drag((-1, 1), (3, 1)).scene.items == (floor,)


places = st.tuples(st.floats(-1, 1), st.floats(-1, 1))


@given(st.lists(places, min_size=2, max_size=6), st.booleans(), places, places)
def test_nothing_of_a_wall_is_left_in_the_erasers_path(points, closed, start, end):
    player = Player(Wall(points=points, closed=closed)).do("eraser").drag(start, end)
    path = np.linspace(start, end, 400)
    for wall in player.walls:
        left = np.linspace(wall[:-1], wall[1:], 50).reshape(-1, 1, 2)
        assert np.linalg.norm(left - path, axis=2).min() > 0.99 * ERASER
