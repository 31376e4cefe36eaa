"""Sorts inside a kernel, where numpy's sort cannot be called."""

import numpy as np
from numpy.typing import NDArray

from game.numerics.intrinsics import on_stack
from game.numerics.jit import routine

_BITS = 10
_DIGITS = 1 << _BITS


@routine
def radix_sort(keys: NDArray[np.integer], spare: NDArray[np.integer]) -> None:
    """Of keys that are not negative, lowest digit first. `spare` is work space as long."""
    starts, source, target = on_stack(_DIGITS, np.uint32), keys, spare[: len(keys)]
    differing = shift = passes = 0
    for at in range(len(keys)):
        differing |= keys[at] ^ keys[0]
    while differing:
        if differing & _DIGITS - 1:
            for digit in range(_DIGITS):
                starts[digit] = 0
            for key in source:
                starts[np.uint32(key >> shift & _DIGITS - 1)] += 1
            total = 0
            for digit in range(_DIGITS):
                starts[digit], total = total, total + starts[digit]
            for key in source:
                own = np.uint32(key >> shift & _DIGITS - 1)
                target[starts[own]] = key
                starts[own] += 1
            source, target, passes = target, source, passes + 1
        differing, shift = differing >> _BITS, shift + _BITS
    for at in range(len(keys) if passes & 1 else 0):
        keys[at] = spare[at]


@routine
def counting_sort(
    keys: NDArray[np.uint32], stops: NDArray[np.uint32], order: NDArray[np.uint32]
) -> None:
    """List the keys' indices in `order`, stably. `stops` gets where each key's indices end."""
    for key in range(len(stops)):
        stops[key] = 0
    for key in keys:
        stops[key] += 1
    total = 0
    for key in range(len(stops)):
        stops[key], total = total, total + stops[key]
    for at in range(len(keys)):
        order[stops[keys[at]]] = at
        stops[keys[at]] += 1
