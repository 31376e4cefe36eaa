"""Solves the pressure equations: conjugate gradients with a modified incomplete Cholesky factor.

The matrix is a diagonal less symmetric couplings, ordered so that every coupling into an unknown
comes before every one out of it. With Eisenstat's trick an iteration is two sweeps over them.
Each solution is added up by one thread in one order, so the bits never vary.
"""

import math

from game.components import Floats, Records
from game.numerics.jit import kernel, routine

WORK_ROWS = 4
_MODIFIED = 0.99  # the share of the dropped fill-in that goes to the diagonal
_SAFE_PIVOT = 0.1  # of the diagonal; a smaller pivot is replaced
_MOST_ITERATIONS = 400


@kernel
def factor(diagonal: Floats, couplings: Records, scale: Floats, onward: Floats) -> None:
    """Scale the matrix in place by its pivots, which `scale` gets as 1 / √pivot."""
    for index in range(len(diagonal)):
        scale[index], onward[index] = diagonal[index], 0.0
    for pair in couplings:
        onward[pair.low] += pair.weight
    for pair in couplings:
        pivot = scale[pair.low]
        if pivot < _SAFE_PIVOT * diagonal[pair.low]:
            pivot = diagonal[pair.low]
        dropped = _MODIFIED * (onward[pair.low] - pair.weight)
        scale[pair.high] -= pair.weight * (pair.weight + dropped) / pivot
    for index in range(len(diagonal)):
        pivot = diagonal[index] if scale[index] < _SAFE_PIVOT * diagonal[index] else scale[index]
        diagonal[index] /= pivot
        scale[index] = 1 / math.sqrt(pivot)
    for pair in couplings:
        pair.weight *= scale[pair.low] * scale[pair.high]


@routine
def _dot(one: Floats, other: Floats) -> float:
    """Four sums side by side, so that no addition waits for the last."""
    a = b = c = d = 0.0
    for block in range(len(one) // 4):
        i = 4 * block
        a, b = a + one[i] * other[i], b + one[i + 1] * other[i + 1]
        c, d = c + one[i + 2] * other[i + 2], d + one[i + 3] * other[i + 3]
    for i in range(len(one) // 4 * 4, len(one)):
        a += one[i] * other[i]
    return (a + b) + (c + d)


@routine
def _solve(
    diagonal: Floats,
    couplings: Records,
    scale: Floats,
    values: Floats,
    tolerance: float,
    work: Floats,
) -> None:
    size = len(diagonal)
    residual, search, back, forth = work[0], work[1], work[2], work[3]
    for i in range(size):
        residual[i], search[i], values[i] = values[i] * scale[i], 0.0, 0.0
    for pair in couplings:
        residual[pair.high] += pair.weight * residual[pair.low]
    error = _dot(residual, residual)
    enough, kept, iterations = error * tolerance * tolerance, 0.0, 0
    while error > enough and iterations < _MOST_ITERATIONS:
        for i in range(size):
            search[i] = back[i] = residual[i] + kept * search[i]
        for pair in couplings[::-1]:
            back[pair.low] += pair.weight * back[pair.high]
        for i in range(size):
            forth[i] = search[i] + (diagonal[i] - 2) * back[i]
        for pair in couplings:
            forth[pair.high] += pair.weight * forth[pair.low]
        for i in range(size):
            forth[i] += back[i]
        curvature = _dot(search, forth)
        if not curvature > 0:
            break
        step, last = error / curvature, error
        for i in range(size):
            values[i] += step * back[i] * scale[i]
            residual[i] -= step * forth[i]
        error = _dot(residual, residual)
        kept = error / last
        iterations += 1


@kernel
def solve(
    diagonal: Floats,
    couplings: Records,
    scale: Floats,
    values: Floats,
    tolerances: tuple[float, float],
    work: Floats,
    part: int,
    parts: int,
) -> None:
    """Replace each row of `values`, a right-hand side, by its solution. Threads take one each."""
    for row in range(part, len(values), parts):
        _solve(diagonal, couplings, scale, values[row], tolerances[row], work[row])
