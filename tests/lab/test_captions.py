import pytest

from game.lab.captions import gap_caption, trail_caption
from game.scene.settings import Air
from tests.lab.rig import Rig, spin, throw


@pytest.mark.parametrize(
    ("now", "difference"),
    [
        (throw(45), ""),
        (throw(air=Air()), ", no air"),
        (throw(integrator="euler", tick_rate=10), ", exact, 120 ticks/s"),
    ],
)
def test_an_earlier_trail_says_what_was_different_then(now, difference):
    rig = Rig(throw())
    rig.run(0.5)
    flight = rig.follow_oldest()
    assert trail_caption(flight, flight.samples(), now) == "10 m/s at 30°" + difference


def test_the_gap_names_all_that_it_comes_from():
    assert gap_caption(throw(air=Air(density=0))) == "to closed form"
    assert gap_caption(throw(air=Air(), integrator="euler")) == "due to air, Euler"


def test_a_sprinkler_trail_says_what_its_angle_is_measured_from():
    rig = Rig(spin())
    rig.run(0.5)
    flight = rig.follow_oldest()
    assert trail_caption(flight, flight.samples(), spin()) == "3.162 m/s at 18.4° from radial"
