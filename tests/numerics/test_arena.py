import numpy as np
import pytest

from game.numerics.arena import arena_in, give_back, take, taken, zeros
from game.numerics.jit import kernel
from game.numerics.scratch import LINE, Scratch


@kernel
def _sums(arena, size):
    """Of an array that is kept, and of one that takes the place of another."""
    kept, mark = take(arena, np.uint8, size), taken(arena)
    first = take(arena, np.int64, size)
    for at in range(size):
        kept[at], first[at] = 1, -1
    give_back(arena, mark)
    second, ones, noughts = zeros(arena, np.int32, (size, 2)), 0, 0
    for at in range(size):
        ones, noughts = ones + kept[at], noughts + abs(second[at, 0]) + abs(second[at, 1])
    return ones, noughts


@pytest.mark.parametrize("size", [0, 1, LINE - 1, LINE, 1000])
def test_arrays_do_not_overlap_and_what_is_given_back_is_used_again(size):
    assert _sums(arena_in(Scratch(), 9 * size + 2 * LINE), size) == (size, 0)


def test_taking_more_than_there_is_raises():
    arena = arena_in(Scratch(), 1000)
    with pytest.raises(MemoryError, match="too small"):
        _sums(arena, arena.nbytes // 8)
