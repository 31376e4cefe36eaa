import math

import numpy as np
import pytest

import game
from game.editor.inputs import Change, Select
from game.engine.vessels import gathers_in_a_bowl
from game.scene.reading import scene_from_text
from game.scene.writing import scene_to_text
from tests.editor.player import Player
from tests.worlds import wall

ANGLES = np.linspace(math.pi, 2 * math.pi, 40)
BOWL = wall(*[(2 * math.cos(a), 4 + 2 * math.sin(a)) for a in ANGLES], name="bowl")
FLOOR = game.Plane(point=(0, 1), normal=(0, 1))
LIQUID = game.Liquid(spacing=0.1)
TAP = game.Spout(name="tap", position=(0, 6), angle=-90, speed=1, rate=120)


def area(player):
    return player.sim.counts.alive * player.scene.liquid.spacing**2


def segment(depth):
    """The area of the bowl up to a depth."""
    return 4 * math.acos(1 - depth / 2) - (2 - depth) * math.sqrt(4 * depth - depth**2)


def test_a_click_fills_a_bowl_to_that_height_and_another_changes_the_level():
    player = Player(BOWL).do("fill").click((0.5, 3.5))
    assert area(player) == pytest.approx(segment(1.5), rel=0.03)
    player.click((-0.5, 3))
    assert area(player) == pytest.approx(segment(1), rel=0.03)
    assert player.do("undo", "undo").scene == game.Scene(items=[BOWL])


@pytest.mark.parametrize("order", [1, -1])
def test_filling_a_cup_that_hangs_over_a_bowl_leaves_the_bowl_full(order):
    cup = wall((-1, 6), (-1, 5), (1, 5), (1, 6))
    player = Player(BOWL, cup, liquid=LIQUID).do("fill")
    for point in [(0, 3.5), (0.5, 5.5)][::order]:
        player.click(point)
    assert area(player) == pytest.approx(segment(1.5) + 1, rel=0.03)


def test_a_float_drawn_where_the_bowl_was_clicked_does_not_empty_it_at_a_restart():
    player = Player(BOWL, liquid=LIQUID).do("fill").click((0, 3.5))
    player.do("box").drag((-0.5, 3.3), (0.5, 3.7)).do("restart")
    assert area(player) == pytest.approx(segment(1.5) - 0.2, rel=0.03)
    assert area(player.do("fill").click((1, 3))) == pytest.approx(segment(1), rel=0.03)


def test_two_walls_on_a_plane_are_a_vessel():
    player = Player(FLOOR, wall((0, 1), (0, 3)), wall((2, 0.9), (2, 3)), liquid=LIQUID)
    assert area(player.do("fill").click((1, 2.5))) == pytest.approx(3, rel=0.03)


def test_a_body_is_a_vessel_too_and_an_open_boat_stays_dry():
    boat = game.Body(lines=[[(-0.5, 3.8), (-0.5, 3), (0.5, 3), (0.5, 3.8)]])
    player = Player(game.Body(lines=[BOWL.points], fixed=True), boat, liquid=LIQUID)
    assert area(player.do("fill").click((1, 3.5))) == pytest.approx(segment(1.5) - 0.5, rel=0.03)


def test_a_filling_tops_up_the_water_that_is_there():
    player = Player(BOWL, liquid=LIQUID)
    x, y = np.random.default_rng(1).uniform((-2, 2), (2, 3), (400, 2)).T
    held = np.column_stack([x, y])[np.hypot(x, y - 4) < 2]
    player.sim.add_droplets(held, 0 * held)
    assert area(player.do("fill").click((0, 3.8))) == pytest.approx(segment(1.8), rel=0.08)


@pytest.mark.parametrize("point", [(0, 4.5), (3, 3), (99, 3)])
def test_a_click_from_where_water_would_run_away_fills_nothing(point):
    player = Player(BOWL).do("fill").click(point)
    assert "run out" in player.notice and player.scene == game.Scene(items=[BOWL])


def test_a_drag_makes_a_pump_in_one_undo_step():
    player = Player(BOWL).do("pump").drag((0, 2.2), (1, 4), (1, 6))
    pump = player.scene["pump-1"]
    assert (pump.supply, pump.position, pump.lifetime) == ("intake-1", (1, 6), None)
    assert player.scene["intake-1"].anchor == pytest.approx((0, 2.2))
    assert player.do("undo").scene == game.Scene(items=[BOWL])


def test_a_click_on_a_drain_makes_it_a_fountains_intake():
    player = Player(game.Drain(name="sump", bounds=(0, 0, 2, 1))).do("pump").click((0.5, 0.5))
    assert len(player.scene.of(game.Drain)) == 1
    assert (player.scene["pump-1"].supply, player.scene["pump-1"].angle) == ("sump", 90)


def test_a_gates_button_switches_it_with_any_tool_in_hand():
    player = Player().do("gate").drag((0, 2), (2, 2)).do("spout").click((1, 2))
    assert [item.on for item in player.scene.items] == [False]
    assert player.click((1, 2)).scene["gate-1"].on
    assert not player.do("undo").scene["gate-1"].on


def test_a_button_goes_by_what_a_rule_has_set():
    opens = game.Rule(when="time", min=0, then=["gate.on=false"])
    player = Player(wall((0, 2), (2, 2), name="gate"), opens).wait(1)
    assert player.click(player.handle("off")).sim.running_scene["gate"].on


def test_a_puzzles_gate_has_no_button():
    player = Player(wall((0, 2), (2, 2), on=False), puzzle=game.Puzzle())
    assert not player.editor.overlay().handles


def test_kept_water_opens_as_it_stood():
    pond = game.Water(name="pond", bounds=(-2, 2, 2, 3), inside=(0, 2.5))
    player = Player(BOWL, pond, TAP.changed({"color": "#ff0000"}), liquid=LIQUID).wait(120)
    before, scene = player.sim.droplets(), player.scene
    reopened = game.Simulation(scene_from_text(scene_to_text(player.do("keep-water").scene)))
    for after in (player.sim.droplets(), reopened.droplets()):
        was, now = (np.argsort(each.source != "pond", kind="stable") for each in (before, after))
        assert after.position[now] == pytest.approx(before.position[was], abs=1e-9)
        assert after.velocity[now] == pytest.approx(before.velocity[was], abs=1e-4)
    assert {each.color for each in reopened.scene.of(game.Water)} == {pond.color, "#ff0000"}
    assert player.do("undo").scene == scene


def test_undo_brings_back_a_rule_that_went_with_its_probe():
    player = Player(TAP, game.Probe(name="tank", bounds=(0, 1, 2, 2))).do("add-rule", "rule-below")
    scene = player.scene
    rule = scene["rule-1"]
    assert (rule.when, rule.max, rule.then) == ("probes.tank.level", 1.5, ("tap.on=false",))
    player.send(Change(("tap",), "name", "jet"), Change(("tank",), "name", "pond"))
    assert not player.send(Select(("pond",))).do("delete").scene.has(game.Rule)
    assert player.do("undo", "undo", "undo").scene == scene


@pytest.mark.parametrize(("vessel", "gathers"), [(BOWL, True), (wall((-2, 4), (2, 2)), False)])
def test_spray_in_a_bowl_is_noticed(vessel, gathers):
    sim = Player(TAP, vessel).wait(360).sim
    assert any(gathers_in_a_bowl(sim, attempt) for attempt in range(6)) == gathers
