"""The geometry of the mesh, among random walls."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from game.systems.liquid.mesh import SEGMENT
from game.systems.liquid.meshing import Mesher, grid_for
from game.systems.liquid.ports import PORT
from tests.systems.liquid.tanks import lattice

# On a coarse lattice, so that walls often touch, overlap and pass through each other's ends.
POINTS = st.lists(
    st.tuples(*[st.integers(0, 24).map(lambda n: n / 40)] * 2), min_size=2, max_size=7
)


def mesh_among(*walls):
    grid = grid_for((0, 0, 0.6, 0.6), 0.05)
    ends = np.vstack([np.hstack([points[:-1], points[1:]]) for points in walls])
    ends = (ends - (grid.left, grid.bottom) * 2) * grid.scale
    segments = np.zeros(len(ends), SEGMENT)
    segments["x"], segments["y"] = ends[:, :2].T
    segments["dx"], segments["dy"] = (ends[:, 2:] - ends[:, :2]).T
    x, y = lattice(0, 0, 0.6, 0.6).T.copy()
    return Mesher(grid).round_water(x, y, segments, np.zeros(0, PORT), traps=True)


@settings(max_examples=150)
@given(st.lists(POINTS, min_size=1, max_size=3))
def test_every_piece_is_closed_by_its_apertures_and_its_walls(walls):
    """So a uniform flow that carries the walls with it squeezes no piece."""
    mesh = mesh_among(*walls)
    pieces, faces = mesh.pieces, mesh.faces
    outward = np.zeros((len(pieces), 2))
    np.add.at(outward, faces["piece"], np.column_stack([faces["dy"], -faces["dx"]]))
    for low, high, axis, width in mesh.apertures[["low", "high", "axis", "width"]]:
        if pieces["cell"][low] != pieces["cell"][high]:
            outward[low, axis] += width
            outward[high, axis] -= width
    assert np.abs(outward[pieces["rim"] == 0]).max() < 1e-3


@given(st.floats(0, 7), st.floats(0.1, 0.25), st.integers(3, 40))
def test_the_pieces_inside_a_polygon_have_its_area_and_no_link_to_the_rest(turn, radius, corners):
    angles = turn + np.linspace(0, 2 * np.pi, corners + 1)
    mesh = mesh_among(0.3 + radius * np.column_stack([np.cos(angles), np.sin(angles)]))
    outside = mesh.pieces["rim"] != 0
    for _ in range(12):
        for one, other in (("low", "high"), ("high", "low")):
            outside[mesh.apertures[one][outside[mesh.apertures[other]]]] = True
    area = corners / 2 * (radius / 0.1) ** 2 * np.sin(2 * np.pi / corners)
    assert abs(mesh.pieces["area"][~outside].sum() - area) < 1e-3
