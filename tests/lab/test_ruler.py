import math

import pytest

from game.lab.ruler import Mark, RulerTool, along_angle, snap
from game.lab.units import length
from game.scene.items import Wall
from game.scene.reading import load_scene
from tests.lab.rig import G, Rig, throw

REACH = 0.2  # m: a dozen pixels in a small window


def measured(rig, start, end):
    tool, marks = rig.lab.ruler, rig.lab.marks()
    tool.press(snap(rig.sim, marks, start, REACH), REACH)
    tool.move(snap(rig.sim, marks, end, REACH))
    tool.release(REACH)
    return tool.measure


@pytest.mark.parametrize("tick_rate", [10, 120])
@pytest.mark.parametrize(("angle", "reading"), [(30, "8.828 m"), (45, "10.194 m"), (60, "8.828 m")])
def test_a_rough_drag_measures_the_range_to_the_millimetre(angle, reading, tick_rate):
    rig = Rig(throw(angle, tick_rate=tick_rate))
    rig.run(3)
    rig.lab.switch(ruler=True)  # with no tick after it, as when paused
    assert length(measured(rig, (0.1, 0.07), (float(reading[:-2]) - 0.1, 0.1)).length) == reading


def test_the_range_lesson_opens_ready_to_measure():
    rig = Rig(load_scene("lesson-range"))
    rig.run(2)
    landings = [mark.point[0] for mark in rig.lab.marks() if mark.what == "landing"]
    assert landings == pytest.approx([8.828, 10.194, 8.828], abs=5e-4)


def test_it_snaps_to_the_top_of_a_flight():
    rig = Rig(throw(60, tick_rate=10))
    rig.run(3)
    rig.lab.switch(ruler=True)
    top = (50 * math.sin(math.radians(120)) / G, 75 / (2 * G))
    assert measured(rig, (0, 0), (4.3, 3.9)).span == pytest.approx(top)


def test_it_snaps_to_corners_and_is_otherwise_free():
    rig = Rig(throw(others=[Wall(points=[(-5, 1), (-2, 5)])]))
    ruler = measured(rig, (-5.1, 1), (-2, 5.1))
    assert (ruler.length, ruler.angle) == pytest.approx((5, math.degrees(math.atan(4 / 3))))
    assert measured(rig, (3, 3), (2, 2)).angle == pytest.approx(-135)


def test_two_clicks_measure_as_a_drag_does():
    tool = RulerTool()
    for point in [(0, 0), (3, 4)]:
        tool.move(Mark(point))
        tool.press(Mark(point), REACH)
        tool.release(REACH)
    tool.move(Mark((9, 9)))
    assert tool.measure.length == 5


def test_shift_keeps_to_round_angles():
    assert along_angle((1, 1), (5, 1.3)).point == pytest.approx((5, 1))
