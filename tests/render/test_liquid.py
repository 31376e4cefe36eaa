import sys

import numpy as np
import pygame
import pytest

from game.engine.frame import take_frame
from game.numerics import threads
from game.render.camera import Camera
from game.render.context import DrawContext, ItemsByKind
from game.render.liquid.layer import Ink, LiquidLayer
from game.render.palette import DARK
from game.render.pixels import new_surface
from game.render.registry import barrier_edges
from game.scene.items import Wall, Water
from game.ui.compiling import REHEARSALS
from tests.data.dam_break import planes
from tests.systems.liquid.tanks import liquid, run

VIEW = Camera((1, 0.5), 150, (360, 240))


def picture(sim, camera=VIEW, layer=None):
    """The liquid alone on black, as [x, y, channel], and the rows that it covered."""
    surface = new_surface(camera.size)
    frame = take_frame(sim)
    ink = Ink(frame.droplets.pool, [DARK.water(color) for color in frame.pool_colors])
    context = DrawContext(surface, camera, DARK, 1.0)
    walls = barrier_edges(context, frame, ItemsByKind(sim.scene))
    covered = (layer or LiquidLayer()).draw(context, sim.scene, frame.droplets, walls, ink)
    return pygame.surfarray.array3d(surface).astype(int), covered


def at(pixels, point):
    x, y = VIEW.to_pixel(point)
    return pixels[int(x), int(y)]


@pytest.fixture(scope="module")
def pool():
    sim = liquid(*planes(2, 3), Water(bounds=(0, 0, 1, 1)))
    run(sim, 3)
    sim.set("liquid", viscosity=0.05)  # water would slosh for minutes
    run(sim, 7)
    return sim


def test_a_settled_pool_is_one_smooth_body_from_wall_to_wall(pool):
    pixels, covered = picture(pool)
    left, floor = map(int, VIEW.to_pixel((0, 0)))
    painted = pixels[left + 2 : left + 298, : floor - 1].any(axis=2)
    tops = painted.argmax(axis=1)
    assert covered.mean() > 0.99
    assert (painted.sum(axis=1) == painted.shape[1] - tops).all()  # no holes
    assert (floor - tops) / VIEW.scale == pytest.approx(0.5, abs=0.03)
    assert not pixels[: left - 2].any() and not pixels[:, floor + 2 :].any()


def test_deeper_water_is_darker(pool):
    pixels, _ = picture(pool)
    top, middle, bottom = (at(pixels, (1, y)).sum() for y in (0.44, 0.25, 0.05))
    assert top > middle > bottom


def block(velocity=lambda x, y: (0, 0), where=lambda x, y: True, walls=()):
    """Water that has just been added, and has yet to see a tick."""
    sim = liquid(*(Wall(points=each) for each in walls))
    points = [each for each in np.mgrid[0.3:1.7:0.05, 0:1:0.05].reshape(2, -1).T if where(*each)]
    sim.add_droplets(points, [velocity(*each) for each in points])
    return picture(sim)


def test_water_poured_while_paused_is_drawn_as_water():
    pixels, covered = block()
    assert covered.mean() > 0.95 and at(pixels, (1.01, 0.51)).any()


def test_water_foams_where_currents_meet_and_not_because_it_is_fast():
    flows = (lambda x, y: (0, 0), lambda x, y: (9, 0), lambda x, y: (4 if x < 1 else -4, 0))
    still, fast, meeting = (at(block(flow)[0], (0.98, 0.8))[0] for flow in flows)
    assert abs(fast - still) < 15 and meeting > still + 80


def test_a_row_of_fast_droplets_is_an_unbroken_stream():
    pixels, _ = block(lambda x, y: (9, 0), lambda x, y: abs(y - 0.5) < 0.01)
    assert all(at(pixels, (x, 0.5)).any() for x in np.arange(0.5, 1.5, 0.01))


def test_air_against_one_wall_is_a_bubble_but_not_that_in_the_top_of_a_closed_tank():
    tank = [[(0.27, -0.03), (1.68, -0.03), (1.68, 0.98), (0.27, 0.98), (0.27, -0.03)]]
    on_floor, _ = block(where=lambda x, y: np.hypot(x - 1, y) > 0.3, walls=tank)
    headspace, _ = block(where=lambda x, y: y < 0.6, walls=tank)
    assert at(on_floor, (1, 0.1)).sum() > at(on_floor, (0.5, 0.1)).sum() + 50
    assert not at(on_floor, (1, -0.06)).any() and not at(headspace, (1, 0.8)).any()


def test_a_bubble_is_lighter_than_the_water_but_air_that_is_open_is_not_painted():
    bubble, _ = block(where=lambda x, y: np.hypot(x - 1, y - 0.5) > 0.25)
    notch, _ = block(where=lambda x, y: abs(x - 1) > 0.25 or y < 0.3)
    assert at(bubble, (1, 0.5)).sum() > at(bubble, (0.5, 0.5)).sum() + 50
    assert not at(notch, (1, 0.5)).any()


@pytest.mark.parametrize("scale", [40, 150, 3000])
@pytest.mark.parametrize("slope", [0, 0.6, -1])
def test_it_reaches_a_thin_wall_and_does_not_show_beyond_it(slope, scale):
    sim = liquid(*planes(3, 3), Wall(points=[(1.5, 0), (1.5 + slope, 1)]))
    points = np.mgrid[0.025:3:0.05, 0.025:0.7:0.05].reshape(2, -1).T
    points = points[points[:, 0] < 1.49 + slope * points[:, 1]]
    sim.add_droplets(points, np.zeros_like(points))
    run(sim, 0.3)
    camera = Camera((1.5 + 0.3 * slope, 0.3), scale, (200, 200))
    painted = picture(sim, camera)[0].any(axis=2)
    x, y = np.mgrid[:200, :200] + 0.5 - 100
    beyond = (x + slope * y) / np.hypot(1, slope)  # pixels
    assert not painted[beyond > 2.5].any()
    assert painted[(beyond < -2.5) & (beyond > -8) & (np.abs(y) < 0.2 * scale)].all()


@pytest.mark.parametrize("scale", [60, 400])
def test_water_looks_the_same_at_the_edge_of_the_picture_as_in_its_middle(pool, scale):
    narrow, _ = picture(pool, Camera((1, 0.5), scale, (60, 120)))
    wide, _ = picture(pool, Camera((1 + 60 / scale, 0.5), scale, (180, 120)))
    assert narrow.any() and np.abs(narrow - wide[:60]).max() <= 3


def test_a_picture_depends_on_neither_earlier_frames_nor_threads(pool, monkeypatch):
    layer, fresh = LiquidLayer(), picture(pool)[0]
    picture(pool, VIEW.panned(40, -70), layer)
    monkeypatch.setattr(threads, "ROWS_PER_THREAD", 16)
    monkeypatch.setattr(threads, "available", lambda: 3)
    assert (picture(pool, VIEW, layer)[0] == fresh).all()


@pytest.mark.parametrize(("scale", "filled"), [(1e9, True), (1e-3, False)])
def test_any_zoom_is_drawn(pool, scale, filled):
    pixels, _ = picture(pool, Camera((1, 0.25), scale, (64, 48)))
    assert pixels.any(axis=2).all() == filled


def test_warming_up_compiles_each_kernel_just_as_a_real_scene_calls_it(pool):
    for rehearsal in REHEARSALS:
        rehearsal.run()
    picture(pool)
    packages = ("game.systems.liquid.", "game.render.liquid.")
    modules = [module for name, module in sys.modules.items() if name.startswith(packages)]
    kernels = [
        value
        for module in modules
        for value in vars(module).values()
        if hasattr(value, "py_func")
        and value.__module__ == module.__name__
        and not value.targetoptions.get("no_cpython_wrapper")
    ]
    assert {"find_flow", "find_flow_round_bodies", "scatter"} < {each.__name__ for each in kernels}
    assert [each.__name__ for each in kernels if len(each.signatures) != 1] == []
