import pytest

import game
from tests.worlds import drop, state, wall, world

IN_THE_WAY = [
    wall((1, -1), (1, 1), name="it"),
    wall((1, -1), (1, 1), name="it", omega=0.1),
    game.Drain(name="it", bounds=(1, -1, 2, 1)),
    game.Fan(name="it", bounds=(1, -1, 2, 1)),
    game.Attractor(name="it", position=(1.5, 1), strength=0.01),
]


@pytest.mark.parametrize("item", IN_THE_WAY, ids=lambda item: item.table)
def test_what_is_off_does_nothing_and_acts_again_when_on(item):
    off, on = world(drop(0, 0, 3), item.changed({"on": False})), world(drop(0, 0, 3), item)
    switched = world(drop(0, 0, 3), item.changed({"on": False}))
    switched.set("it", on=True)
    for sim in (off, on, switched):
        sim.step(120)
    assert state(off) == pytest.approx((3, 0, 3, 0))
    assert switched.checksum() == on.checksum() != off.checksum()


def test_water_asleep_on_a_gate_falls_when_it_opens():
    sim = world(drop(0, 0.1), wall((-1, 0), (1, 0), name="gate"), gravity=10)
    sim.step(240)
    sim.set("gate", on=False)
    sim.step(120)
    assert state(sim)[1] == pytest.approx(-5, abs=1e-5)


def test_a_drain_keeps_its_count_while_off():
    tap = game.Spout(position=(0, 0), angle=0, rate=120)
    sim = world(tap, IN_THE_WAY[2])
    sim.step(120)
    before = sim.summary()["drains"]
    sim.set("it", on=False)
    sim.step(120)
    assert sim.summary()["drains"] == before and before["it"]["count"] > 90
