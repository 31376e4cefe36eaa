"""Kernels take their work space from an arena, whose size is a bound and whose bytes are stale."""

import numpy as np
import pytest

import game
from game.numerics.scratch import Scratch


def _checksum_of(name):
    sim = game.Simulation(game.load_scene(name))
    sim.step(40)
    return sim.checksum()


@pytest.mark.parametrize("name", ["garden", "harbour", "mill", "lesson-siphon", "lesson-bell"])
def test_a_run_is_the_same_in_an_arena_of_rubbish_with_a_quarter_less_room(name, monkeypatch):
    expected, at_least, spoilt = _checksum_of(name), Scratch.at_least, []

    def spoil(scratch, key, dtype, size):
        if key != "arena":
            return at_least(scratch, key, dtype, size)
        spoilt.append(size)
        return np.full(size * 3 // 4, -1, dtype)

    monkeypatch.setattr(Scratch, "at_least", spoil)
    assert _checksum_of(name) == expected
    assert spoilt
