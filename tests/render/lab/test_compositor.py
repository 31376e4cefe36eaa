from itertools import combinations

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.engine import queries
from game.engine.frame import take_frame
from game.lab.instruments import Instruments
from game.render.camera import Camera
from game.render.lab.axes import axis_over
from game.render.lab.compositor import Compositor
from game.render.lab.view import LabView
from game.render.palette import DARK, LIGHT
from game.scene.lab import Lab
from game.scene.reading import load_scene
from tests.lab.rig import Rig, spin


def drawn(rig, size=(900, 500), palette=DARK, zoom=1.0):
    surface, compositor = pygame.Surface(size), Compositor(rig.lab)
    parts = compositor.layout(surface.get_rect(), 1.0)
    camera = Camera.fit(rig.sim.scene.world.bounds, parts.ground.size).zoomed(zoom, (0, 0))
    compositor.coloring()
    compositor.draw(surface, take_frame(rig.sim), camera, 1.0, palette, 1.0)
    return surface, parts, camera, compositor.arm_camera


def test_with_nothing_on_it_takes_no_space_and_draws_nothing():
    rig = Rig(spin())
    rig.run(0.5)
    surface, parts, _, _ = drawn(rig)
    assert parts == (surface.get_rect(), None, None)
    assert not pygame.surfarray.array3d(surface).any()


def test_the_trail_is_a_line_from_the_ground_and_a_spiral_from_the_arm():
    rig = Rig(spin(Lab(follow="arm", two_views=True, arrows=False, theory=False), arms=1))
    rig.run(1.2)
    surface, parts, ground, arm = drawn(rig)
    upright = arm.turning((0, 0), 0)
    for age in np.linspace(0.1, 0.9, 9):
        from_arm = 0.5 + (3 + 1j) * age
        line, spiral = from_arm * np.exp(2j / 7), from_arm * np.exp(-2j * age)
        for point, camera, left in [(line, ground, 0), (spiral, upright, parts.arm.left)]:
            x, y = camera.to_pixel((0.5 + point.real, point.imag - 0.25))
            assert min(surface.get_at((int(x) + left, int(y)))[:3]) > 150


@pytest.mark.parametrize(("size", "zoom"), [((8, 8), 1), ((900, 500), 1e9), ((900, 500), 1e-9)])
def test_any_size_and_zoom_can_be_drawn(size, zoom):
    lab = Lab(follow="arm", two_views=True, trails=True, plots="droplet", color_by="source")
    rig = Rig(spin(lab))
    rig.run(0.5)
    surface, parts, _, _ = drawn(rig, size, LIGHT, zoom)
    assert surface.get_at((parts.plots.left, parts.plots.bottom - 1))[:3] == LIGHT.panel


def test_labels_at_one_point_do_not_cover_each_other():
    view = LabView(pygame.Surface((400, 300)), Camera((0, 0), 10, (400, 300)), DARK, 1.0)
    for words in ("gravity 9.810 mN", "air 9.810 mN", "6.490 m/s", "gap 12.0 mm"):
        view.label(words, (200, 150), (0, 1), DARK.text)
    view.draw_labels()
    assert len(view.taken) == 4
    assert not any(a.colliderect(b) for a, b in combinations(view.taken, 2))


def test_a_label_with_no_clear_place_covers_as_little_as_it_can():
    view = LabView(pygame.Surface((400, 300)), Camera((0, 0), 10, (400, 300)), DARK, 1.0)
    words = pygame.Rect(0, 150, 400, 150)
    view.taken += [words, *(pygame.Rect(x, 0, 1, 150) for x in range(0, 400, 20))]
    view.label("6.490 m/s", (200, 150), (0, 1), DARK.text)
    view.draw_labels()
    assert not view.taken[-1].colliderect(words)


@given(st.floats(-1e6, 1e6), st.floats(0, 1e6), st.integers(0, 12))
def test_an_axis_covers_its_values_in_a_few_round_steps(low, span, steps):
    axis = axis_over(low, low + span, steps)
    assert axis.low <= low + axis.step / 50 and low + span <= axis.high + axis.step / 50
    assert 2 <= len(axis.ticks()) <= max(steps, 2) + 2
    assert f"{axis.step:.6e}"[:8] in ("1.000000", "2.000000", "5.000000")


def test_a_law_takes_the_probes_from_the_frame_and_shows_the_same(monkeypatch):
    rig = Rig(load_scene("lesson-pressure"))
    rig.sim.step(3)
    expected = Instruments(rig.sim, lambda _: iter(())).guides()
    monkeypatch.delattr(queries, "probes")
    drawn(rig)
    assert rig.lab.guides() == expected != []
