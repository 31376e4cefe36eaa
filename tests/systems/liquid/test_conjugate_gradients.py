import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from game.systems.liquid.conjugate_gradients import COUPLING, Equations, LowRank
from game.systems.liquid.mesh import Scratch


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 3), st.integers(0, 1000))
def test_it_agrees_with_a_dense_solver(columns, rows, rank, seed):
    random, size = np.random.default_rng(seed), columns * rows
    pairs = [(i, i + 1) for i in range(size) if (i + 1) % columns]
    pairs = sorted(pairs + [(i, i + columns) for i in range(size - columns)])
    couplings = np.array([(*pair, random.integers(1, 9) / 8) for pair in pairs], COUPLING)
    matrix = np.diag(np.where(random.random(size) < 0.2, 2.0, 1e-3))
    for low, high, weight in couplings.tolist():
        matrix[np.ix_([low, high], [low, high])] += [[weight, -weight], [-weight, weight]]
    extra = random.normal(size=(rank, size)) * (random.random((rank, size)) < 0.3)
    starts = np.cumsum([0, *np.count_nonzero(extra, axis=1)])
    low_rank = LowRank(starts, np.nonzero(extra)[1].copy(), extra[extra != 0])
    equations = Equations(Scratch(), "test", matrix.diagonal().copy(), couplings, low_rank)
    matrix += extra.T @ extra

    wanted, values = random.normal(size=(2, size))
    equations.pinned[:] = pinned = random.random(size) < 0.1
    matrix[pinned] = np.eye(size)[pinned]
    expected = np.linalg.solve(matrix, np.where(pinned, values, wanted))
    equations.factor()
    equations.solve(wanted, values, 1e-12)
    np.testing.assert_allclose(values, expected, atol=1e-5)
