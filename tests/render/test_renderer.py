import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.engine import queries
from game.engine.frame import take_frame
from game.engine.simulation import Simulation
from game.render import stencil
from game.render.backdrop import scale_bar_length
from game.render.camera import Camera
from game.render.celebration import SECONDS, draw_celebration
from game.render.palette import DARK, LIGHT
from game.render.renderer import Renderer
from game.render.water import Coloring
from game.scene.items import Drain, Droplet, Fan, Plane, Probe, Spout, Sprinkler, Wall
from game.scene.scene import Scene
from game.scene.settings import Forces, World
from tests.render.pictures import black, centroid, levels, near

CAMERA = Camera.fit((-8, 0, 8, 9), (640, 360), margin=0)  # (x, y) is at (320 + 40x, 360 − 40y)
WEIGHTLESS = Forces(gravity=(0, 0))
EVERYTHING = Scene(
    items=[
        Spout(position=(-6, 1), speed=9, angle=60, angle_spread=4, rate=2000),
        Spout(position=(3, 8.5), angle=-90, width=3, speed=1),
        Sprinkler(position=(5, 5), arms=3),
        Droplet(position=(0, 8)),
        Wall(name="ramp", points=[(-2, 4), (2, 3)]),
        Wall(points=[(-5, 6), (-3, 6)], omega=2),
        Plane(point=(0, 0.2), normal=(0.05, 1)),
        Drain(bounds=(0, 0.5, 1, 2), goal=100),
        Drain(bounds=(2, 0.5, 5, 1), bins=6),
        Drain(bounds=(6, 0.5, 7, 1)),
        Fan(bounds=(-4, 1, -2, 3), acceleration=(5, 9)),
    ]
)


def drawn(sim, camera=CAMERA, renderer=None, **options):
    surface = black(camera.size)
    (renderer or Renderer()).draw(surface, take_frame(sim), camera, **options)
    return surface


def running(scene, ticks):
    sim = Simulation(scene)
    sim.step(ticks)
    return sim


def test_a_thrown_droplet_is_drawn_on_its_parabola():
    sim = running(Scene(items=[Droplet(position=(-4, 2), velocity=(3, 4.905), diameter=0.3)]), 60)
    blue = levels(drawn(sim))[..., 2]
    apex = 320 + 40 * (-4 + 3 * 0.5), 360 - 40 * (2 + 9.81 * 0.5**2 / 2)
    assert centroid(blue * (blue > 200)) == pytest.approx(apex, abs=1)


def test_drawing_never_changes_the_run():
    seen, renderer = Simulation(EVERYTHING), Renderer()
    for _ in range(10):
        seen.step(12)
        drawn(seen, renderer=renderer, alpha=0.3, coloring=Coloring(queries.columns(seen).vx, 0, 5))
        drawn(seen, renderer=renderer, grid=0.5)
    assert seen.checksum() == running(EVERYTHING, 120).checksum()


@pytest.mark.parametrize(("alpha", "degrees"), [(0, 54), (1, 72)])
def test_a_sprinkler_is_a_yellow_arm_on_a_red_hub_turned_between_ticks(alpha, degrees):
    arm = Sprinkler(position=(0, 4.5), length=6, on=False)
    picture = drawn(running(Scene(world=World(tick_rate=10), items=[arm]), 4), alpha=alpha)
    x, y = 90 * math.cos(math.radians(degrees)), -90 * math.sin(math.radians(degrees))
    assert near(picture, (320 + x, 180 + y), DARK.arm)
    assert near(picture, (320 - x, 180 - y), DARK.arm)
    assert near(picture, (323, 183), DARK.hub)


def test_a_turning_wall_is_drawn_where_it_is_now():
    paddle = Wall(points=[(-2, 4.5), (2, 4.5)], omega=math.pi)
    picture = drawn(running(Scene(items=[paddle]), 60))
    assert near(picture, (320, 120), DARK.wall)
    assert not near(picture, (380, 180), DARK.wall)


def test_the_players_walls_differ_from_the_puzzles_in_both_themes():
    walls = [Wall(name=name, points=[(-1, y), (1, y)]) for name, y in (("given", 2), ("mine", 4))]
    for palette in (DARK, LIGHT):
        picture = drawn(Simulation(Scene(items=walls)), renderer=Renderer(palette), own={"mine"})
        assert near(picture, (320, 280), palette.wall)
        assert near(picture, (320, 200), palette.own)


def test_a_plane_is_solid_behind_and_open_in_front():
    picture = levels(drawn(Simulation(Scene(items=[Plane(point=(0, 4.5), normal=(-1, 1))]))))
    assert tuple(picture[350, 210]) == DARK.solid
    assert tuple(picture[290, 150]) != DARK.solid


def test_a_bucket_fills_in_proportion_to_its_goal():
    sim = Simulation(Scene(forces=WEIGHTLESS, items=[Drain(bounds=(-2, 1, 2, 6), goal=40)]))
    sim.add_droplets(np.tile((0.0, 3.0), (10, 1)), np.zeros((10, 2)))
    sim.step()
    wet = levels(drawn(sim))[370, 125:317, 2] > 120
    assert 125 + np.argmax(wet) == pytest.approx(320 - 200 / 4, abs=1.5)


def test_a_fans_streaks_drift_with_the_time():
    sim = Simulation(Scene(items=[Fan(bounds=(-2, 1, 2, 6))]))
    first = levels(drawn(sim))
    sim.step(12)
    x, y = np.nonzero((levels(drawn(sim)) != first).any(axis=2))
    assert len(x) > 500
    assert 238 <= x.min() < x.max() <= 402
    assert 118 <= y.min() < y.max() <= 322


@given(st.floats(1e-5, 1e7))
def test_the_scale_bar_is_a_round_length_that_fits(scale):
    length = scale_bar_length(Camera((0, 0), scale, (640, 360)), 130)
    assert f"{length:e}"[:8] in ("1.000000", "2.000000", "5.000000")
    assert 130 / 2.51 < length * scale < 130.001


def test_a_wall_whose_end_is_a_billion_pixels_away_is_drawn():
    sim = Simulation(Scene(items=[Wall(points=[(-100, 4.5), (100, 4.5)])]))
    picture = drawn(sim, CAMERA.zoomed(1e7 / 40, (320, 180)), grid=0.5)
    assert all(near(picture, (x, 180), DARK.wall) for x in (0, 320, 639))


@pytest.fixture(scope="module")
def busy():
    return running(EVERYTHING, 200)


@given(
    st.tuples(*[st.floats(-8, 8) | st.floats(-1e6, 1e6)] * 2),
    st.floats(-6, 8),
    st.tuples(st.integers(1, 90), st.integers(1, 90)),
    st.sampled_from([0, 33.0]),
)
def test_any_view_is_painted_whole_and_nothing_beside_it(busy, center, zoom, size, angle):
    whole, magenta = black((100, 100)), (255, 0, 255)
    whole.fill(magenta)
    camera = Camera(center, 10**zoom, size, angle=angle)
    Renderer().draw(whole.subsurface((3, 5, *size)), take_frame(busy), camera, 0.5, grid=0.25)
    painted = (levels(whole) != magenta).any(axis=2)
    assert painted[3 : 3 + size[0], 5 : 5 + size[1]].all()
    assert painted.sum() == size[0] * size[1]


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.sampled_from(["set", "move", "toggle", "pan", "step"]), st.integers(0, 3))
    )
)
def test_what_a_renderer_keeps_never_shows(changes):
    def line(row, shift):
        return [(-3 + shift / 4, 1 + 2 * row), (3, 1.5 + 2 * row)]

    sim = Simulation(Scene(items=[Wall(name=f"w{row}", points=line(row, 0)) for row in range(4)]))
    renderer, camera = Renderer(), CAMERA.resized((160, 90))
    for count, (change, row) in enumerate(changes[:12], 1):
        name = f"w{row}"
        if change == "pan":
            camera = camera.panned(row + 1, 0)
        elif change == "step":
            sim.step()
        elif name not in sim.scene:
            sim.add(Wall(name=name, points=line(row, count)))
        elif change == "toggle":
            sim.remove(name)
        elif change == "move":
            sim.move(name, line(row, count))
        else:
            sim.set(name, points=line(row, count), elasticity=count % 2)
        assert (levels(drawn(sim, camera, renderer)) == levels(drawn(sim, camera))).all()


def test_dragging_one_wall_leaves_the_others_as_they_were_cut(monkeypatch):
    curve = [(x / 100, 4 + math.sin(x / 30)) for x in range(-500, 500)]
    held = Wall(name="held", points=[(0, 1), (1, 1)])
    sim, renderer = Simulation(Scene(items=[Wall(points=curve), held])), Renderer()
    cut, counts = stencil._cut_segments, []
    monkeypatch.setattr(stencil, "_cut_segments", lambda *a: counts.append(len(a[2])) or cut(*a))
    for frame in range(20):
        sim.set("held", points=[(0, 1), (1, 1 + frame / 10)])
        drawn(sim, renderer=renderer)
    assert sum(count > 900 for count in counts) == 2  # at first, and when it was picked up


def test_a_celebration_bursts_from_the_bucket_and_ends():
    sim = Simulation(Scene(items=[Drain(bounds=(3, 0, 5, 2), goal=5)]))
    early, late = black(CAMERA.size), black(CAMERA.size)
    draw_celebration(early, sim.scene, CAMERA, 0.4, DARK)
    draw_celebration(late, sim.scene, CAMERA, SECONDS, DARK)
    x, y = centroid(levels(early).sum(axis=2))
    assert x == pytest.approx(480, abs=15)
    assert y < 280
    assert not levels(late).any()


def test_no_glow_shows_through_a_wall():
    sim = Simulation(Scene(items=[Wall(points=[(-3, 4), (3, 4)])]))
    dry = levels(drawn(sim))
    places = np.random.default_rng(0).uniform((-2, 4.01), (2, 5.5), (3000, 2))
    sim.add_droplets(places, np.zeros_like(places))
    glow = (levels(drawn(sim)) - dry)[280:360].mean(axis=(0, 2))
    assert glow[140 - 8] > 3  # above the spray
    assert glow[200 + 6 :].max() < 0.5


def test_each_bucket_fills_with_the_colours_that_it_caught():
    drops = ((-2, "#ff6000"), (2, "#ff6000"), (2, "#0060ff"))
    items = [Droplet(position=(x, 3), color=color) for x, color in drops]
    items += [Drain(bounds=(x - 1, 1, x + 1, 6), goal=2) for x in (-2, 2)]
    picture = drawn(running(Scene(items=items), 2))
    one, mixed = picture.get_at((240, 300)), picture.get_at((400, 300))
    assert one.r > 200 and one.b < 30
    assert mixed.r == pytest.approx(mixed.b, abs=15) and mixed.r > 90


def test_a_pumps_pipe_follows_its_drain_and_its_spout():
    items = [
        Drain(name="sump", bounds=(-5, 1, -4, 2)),
        Spout(name="jet", position=(3, 6), supply="sump"),
    ]
    sim, renderer = Simulation(Scene(items=items)), Renderer()
    for name, values in (("jet", {"position": (4, 7)}), ("sump", {"bounds": (-5, 3, -4, 4)})):
        drawn(sim, renderer=renderer)
        sim.set(name, **values)
        assert (levels(drawn(sim, renderer=renderer)) == levels(drawn(sim))).all()
    assert levels(drawn(sim))[320, 220, 2] > 100


def test_the_pipe_of_a_spout_that_pours_down_does_not_stand_where_its_stream_falls():
    intake = Drain(name="intake", bounds=(3, 1, 5, 2))
    pumped, plain = (
        levels(drawn(running(Scene(items=[intake, Spout(position=(0, 8), **values)]), 0)))
        for values in ({"angle": -90, "supply": "intake"}, {"angle": -90})
    )
    pipe = (pumped != plain).any(axis=2)
    assert pipe[480, 160] and not pipe[320, 160]


def test_strokes_that_are_kept_follow_their_items_and_the_camera():
    items = [Spout(name="tap", position=(0, 4), on=False), Probe(name="box", bounds=(1, 1, 3, 3))]
    sim, renderer = Simulation(Scene(items=items)), Renderer()
    changes = [("tap", {"angle": 30}), ("box", {"bounds": (1, 1, 4, 3)}), ("box", {})]
    for (name, values), camera in zip(changes, [CAMERA, CAMERA, CAMERA.panned(9, 0)], strict=True):
        before = levels(drawn(sim, renderer=renderer))
        sim.set(name, **values)
        after = levels(drawn(sim, camera, renderer=renderer))
        assert (after != before).any()
        assert (after == levels(drawn(sim, camera))).all()
