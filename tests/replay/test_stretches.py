"""Expectations with `from` and `to`."""

import json

import pytest

import game
from tests.replay.plays import append


@pytest.fixture
def expecting(tmp_path):
    """One droplet is born in each tick, and the tap is shut after 50 of the 100."""
    sim = game.Simulation(game.Scene(items=[game.Spout(name="tap", position=(0, 4), rate=120)]))
    path = tmp_path / "tap.replay"
    with sim.record(path):
        sim.step(50)
        sim.set("tap", on=False)
        sim.step(50)

    def add(first, **rest):
        line = {"expect": "counts.emitted", "from": first, **rest}
        append(
            path,
            json.dumps({key: value for key, value in line.items() if value is not None}) + "\n",
        )
        return path

    return add


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        (0, {"max": 50}),
        (50, {"min": 50}),
        (10, {"to": 20, "min": 10, "max": 20}),
        (150, {"min": 50}),
    ],
)
def test_a_stretch_holds_from_its_first_tick_to_its_last(expecting, first, rest):
    assert game.verify(expecting(first, **rest)).expectations == 1


@pytest.mark.parametrize(
    ("first", "rest", "tick"),
    [(0, {"max": 30}, 31), (9, {"min": 10}, 9), (10, {"to": 21, "max": 20}, 21)],
)
def test_a_failure_names_the_first_bad_tick_alone(expecting, first, rest, tick):
    with pytest.raises(game.ReplayMismatch, match=f"failed at tick {tick}\n") as caught:
        game.verify(expecting(first, **rest))
    assert str(caught.value).count("counts.emitted: expected") == 1


def test_a_stretch_past_the_end_runs_on(expecting):
    with pytest.raises(game.ReplayMismatch, match="failed at tick 131"):
        game.verify(expecting(0, expect="tick", to=140, max=130))


@pytest.mark.parametrize(
    ("first", "rest", "cause"),
    [
        (5, {"tick": 6}, "not both"),
        (None, {"to": 6}, "to needs from"),
        (7, {"to": 6}, "is after to"),
        (0, {"to": 10**9}, "the limit is"),
    ],
)
def test_a_stretch_that_makes_no_sense_is_refused(expecting, first, rest, cause):
    with pytest.raises(ValueError, match=rf"tap.replay, line \d+: .*{cause}"):
        game.verify(expecting(first, max=1, **rest))
