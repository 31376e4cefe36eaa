import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from game.systems.liquid import poisson
from game.systems.liquid.mesh import COUPLING


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 1000))
def test_it_agrees_with_a_dense_solver(columns, rows, seed):
    random, size = np.random.default_rng(seed), columns * rows
    pairs = [(i, i + 1) for i in range(size) if (i + 1) % columns]
    pairs = sorted(pairs + [(i, i + columns) for i in range(size - columns)])
    couplings = np.array([(*pair, random.integers(1, 9) / 8) for pair in pairs], COUPLING)
    matrix = np.diag(np.where(random.random(size) < 0.2, 2.0, 1e-3))
    for low, high, weight in couplings.tolist():
        matrix[np.ix_([low, high], [low, high])] += [[weight, -weight], [-weight, weight]]
    values = random.normal(size=(2, size))
    expected = np.linalg.solve(matrix, values.T).T

    diagonal, scale = matrix.diagonal().copy(), np.empty(size)
    work = np.empty((2, poisson.WORK_ROWS, size))
    poisson.factor(diagonal, couplings, scale, work[0, 0])
    poisson.solve(diagonal, couplings, scale, values, (1e-12, 1e-12), work, 0, 1)
    np.testing.assert_allclose(values, expected, atol=1e-7)
