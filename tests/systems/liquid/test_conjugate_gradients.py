import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.numerics.arena import arena_in
from game.numerics.jit import kernel
from game.numerics.scratch import Scratch
from game.systems.liquid import conjugate_gradients as cg
from game.systems.liquid.multigrid import COUPLING, TIE


def _grid(columns, rows):
    """The pairs of neighbours, and each node's place."""
    row, column = np.divmod(np.arange(columns * rows), columns)
    across, up = np.flatnonzero(column < columns - 1), np.flatnonzero(row < rows - 1)
    pairs = np.vstack([np.column_stack([across, across + 1]), np.column_stack([up, up + columns])])
    return pairs, (column << 16 | row).astype(np.uint32)


@kernel
def _improve_in(arena, graph, ties, count, pinned, wanted, values, residual, share):
    equations = cg.equations_of(arena, graph, False)
    bodies = cg.couple(arena, equations, ties, count)
    for node in range(len(pinned)):
        equations.pinned[node] = pinned[node]
    cg.pin(equations, bodies)
    cg.find_residual(arena, graph, bodies, wanted, values, residual)
    return cg.solve(equations, bodies, residual, values, share, 0.0)


def _graph(pairs, weights, ground, places):
    couplings = np.zeros(len(pairs), COUPLING)
    couplings["low"], couplings["high"], couplings["weight"] = *pairs.T, weights
    return cg.Graph(ground, couplings, places)


def _improve(graph, ties, bodies, pinned, wanted, values, share):
    """Returns the iterations."""
    arena, residual = arena_in(Scratch(), 4096 * (len(values) + 4)), np.empty_like(values)
    return _improve_in(arena, graph, ties, bodies, pinned, wanted, values, residual, share)


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 3), st.integers(0, 1000))
def test_it_agrees_with_a_dense_solver(columns, rows, bodies, seed):
    random, size = np.random.default_rng(seed), columns * rows
    pairs, places = _grid(columns, rows)
    strays = np.sort(random.integers(size, size=(size // 2, 2)))  # more than a stencil holds
    pairs = np.vstack([pairs[random.random(len(pairs)) < 0.9], strays[strays[:, 0] < strays[:, 1]]])
    weights = random.integers(1, 9, len(pairs)) / 8
    ground = np.where(random.random(size) < 0.2, 2.0, 1 / 64)
    matrix = np.diag(ground)
    for pair, weight in zip(pairs, weights, strict=True):
        matrix[np.ix_(pair, pair)] += [[weight, -weight], [-weight, weight]]
    graph, ties = _graph(pairs, weights, ground, places), np.zeros(size if bodies else 0, TIE)
    if bodies:
        extra = np.zeros((size, bodies, 3))
        ties["node"], ties["body"] = random.integers((size, bodies), size=(size, 2)).T
        ties["push"][:, :3] = random.normal(size=(size, 3))
        np.add.at(extra, (ties["node"], ties["body"]), ties["push"][:, :3])
        matrix += extra.reshape(size, -1) @ extra.reshape(size, -1).T

    wanted, values = random.normal(size=(2, size))
    pinned = random.random(size) < 0.1
    matrix[pinned] = np.eye(size)[pinned]
    expected = np.linalg.solve(matrix, np.where(pinned, values, wanted))
    for _ in range(2):  # each gains what single precision holds
        assert _improve(graph, ties, bodies, pinned, wanted, values, 1e-6) < 30
    np.testing.assert_allclose(values, expected, atol=1e-5)


@pytest.mark.parametrize("side", [16, 256])
@pytest.mark.parametrize("walled", [False, True])
def test_the_iterations_grow_only_as_the_levels_do(side, walled):
    """Still water under a surface at its top. Thin walls, open at the foot, part it in lanes."""
    pairs, places = _grid(side, side)
    row, column = np.divmod(np.arange(side * side), side)
    if walled:
        cut = (pairs[:, 1] == pairs[:, 0] + 1) & (column[pairs[:, 0]] % 10 == 4)
        pairs = pairs[~cut | (row[pairs[:, 0]] < 2)]
    graph = _graph(pairs, 1.0, np.where(row == side - 1, 2.0, 0.0), places)
    pressures, wanted, pinned = np.zeros(side * side), np.where(row == 0, 1.0, 0.0), row < 0
    iterations = _improve(graph, np.zeros(0, TIE), 0, pinned, wanted, pressures, 1e-4)
    assert iterations <= 2 * np.log2(side)
    np.testing.assert_allclose(pressures, side - 0.5 - row, atol=1e-3 * side)
