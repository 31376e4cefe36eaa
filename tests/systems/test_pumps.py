import copy

import pytest

import game
from tests.worlds import wall, world

INTAKE = game.Drain(name="intake", bounds=(1, -1, 2, 1))


def tap(**values):
    return game.Spout(**{"name": "tap", "position": (0, 0), "angle": 0, "speed": 10} | values)


def pump(kind=game.Spout, **values):
    return kind(**{"name": "pump", "position": (0, 50), "supply": "intake"} | values)


def born(sim, source):
    return int((sim.droplets().source == source).sum())


def caught(sim, name="intake"):
    return sim.summary()["drains"][name]["count"]


def test_a_dry_pump_gives_nothing_and_saves_up_no_burst():
    sim = world(tap(on=False, rate=6000), pump(rate=120), INTAKE)
    sim.step(240)
    assert sim.counts.emitted == 0
    sim.set("tap", on=True)
    sim.step(36)
    assert 0 < born(sim, "pump") <= 36 - 11  # the water takes 0.1 s to arrive


@pytest.mark.parametrize("tick_rate", [30, 120, 500])
@pytest.mark.parametrize(("kind", "values"), [(game.Spout, {}), (game.Sprinkler, {"arms": 3})])
def test_a_pump_gives_all_that_a_thin_drain_took(kind, values, tick_rate):
    thin = INTAKE.changed({"bounds": (1, -1, 1.001, 1)})
    items = tap(rate=100, amount=300, jitter=0.5), pump(kind, rate=200, pool=5, **values), thin
    sim = world(*items, tick_rate=tick_rate)
    sim.step(5 * tick_rate)
    assert (born(sim, "tap"), caught(sim), born(sim, "pump")) == (0, 300, 300)
    assert sim.counts.reused == 0


def test_the_drain_takes_only_as_fast_as_the_pump_gives():
    sim = world(tap(rate=1000), pump(rate=50), INTAKE)
    sim.step(12 + 480)
    assert born(sim, "pump") == pytest.approx(200, abs=1)
    assert 0 <= caught(sim) - born(sim, "pump") <= 8
    assert born(sim, "tap") == 4100 - caught(sim)


@pytest.mark.parametrize("name", ["pump", "intake"])
def test_either_switch_stops_a_pump(name):
    sim = world(tap(), pump(), INTAKE)
    sim.set(name, on=False)
    sim.step(120)
    assert caught(sim) == born(sim, "pump") == 0


def test_a_pump_draws_nothing_through_a_wall():
    sim = world(tap(), pump(), INTAKE, wall((0.999, -9), (0.999, 9), elasticity=1))
    sim.step(120)
    assert caught(sim) == 0


def test_two_pumps_share_a_drain():
    sim = world(tap(rate=360, amount=600), pump(), pump(name="other"), INTAKE)
    sim.step(360)
    assert born(sim, "pump") + born(sim, "other") == 600
    assert born(sim, "pump") == pytest.approx(300, abs=10)


def tanks(*items):
    """Two of 1 m by 2 m, side by side. The left is half full, with an intake on its floor."""
    walls = wall((-1, 2), (-1, 0), (1, 0), (1, 2)), wall((0, 0), (0, 2))
    intake = game.Drain(name="intake", bounds=(-0.7, 0, -0.4, 0.2))
    fixed = [*walls, game.Water(bounds=(-1, 0, 0, 1)), intake]
    world = game.World(bounds=(-1.5, -0.5, 1.5, 2.5), tick_rate=60)
    return game.Simulation(game.Scene(world=world, liquid=game.Liquid(), items=[*fixed, *items]))


def test_a_pump_moves_a_pond_at_its_rate_and_keeps_its_volume():
    sim = tanks(pump(position=(0.5, 0.3), speed=0.5, angle=-90, width=0.25, rate=50, pool=10))
    sim.step(240)
    x, y = sim.droplets().position.T
    assert len(x) == 400 and (x > 0).sum() == pytest.approx(200, abs=1)
    assert [2 * y[x < 0].mean(), 2 * y[x > 0].mean()] == pytest.approx([0.5, 0.5], abs=0.04)


def test_a_dry_pump_under_water_stirs_nothing():
    sump = game.Drain(name="sump", bounds=(0.2, 0, 0.8, 0.2))
    sim = tanks(pump(position=(-0.5, 0.5), speed=5, width=0.25, supply="sump"), sump)
    sim.set("intake", on=False)
    sim.step(60)
    assert abs(sim.droplets().velocity).max() < 0.01


def test_a_copy_of_a_pumping_run_goes_on_alike():
    sim = world(tap(rate=70, jitter=1), pump(rate=60), INTAKE)
    sim.step(100)
    twin = copy.deepcopy(sim)
    for each in (sim, twin):
        each.step(100)
    assert twin.summary() == sim.summary()


def test_a_pump_follows_its_drains_name_and_without_it_is_a_tap():
    sim = world(pump(rate=120), INTAKE)
    sim.set("intake", name="sump")
    sim.step(10)
    assert sim.scene["pump"].supply == "sump" and sim.counts.emitted == 0
    sim.remove("sump")
    sim.step(10)
    assert sim.scene["pump"].supply is None and sim.counts.emitted == 10


@pytest.mark.parametrize("rate", [7, 500, 100_000])
def test_an_amount_is_exact_for_each_outlet_and_again_after_a_restart(rate):
    sim = world(game.Sprinkler(position=(0, 0), arms=3, rate=rate, amount=11))
    for _ in range(2):
        sim.step(240)
        assert sim.counts.emitted == 33
        sim.restart()


def test_an_amount_waits_while_liquid_pauses_a_full_pool():
    sim = game.Simulation(
        game.Scene(liquid=game.Liquid(), items=[tap(position=(0, 1), pool=10, amount=25)])
    )
    sim.step(600)
    assert sim.counts.emitted == sim.counts.escaped == 25


def test_jets_that_have_run_dry_drive_nothing():
    jets = {"drive": "jets", "nozzle_angle": 90, "omega": 0, "rate": 240}
    sim = world(
        game.Sprinkler(name="spent", position=(0, 0), amount=60, **jets),
        pump(game.Sprinkler, **jets),
        INTAKE.changed({"bounds": (500, 500, 501, 501)}),
    )
    sim.step(40)
    coasting = sim.summary()["rotors"]["spent"]["omega"]
    sim.step(120)
    rotors = sim.summary()["rotors"]
    assert rotors["spent"]["omega"] == coasting < 0 and rotors["pump"]["omega"] == 0


@pytest.mark.parametrize("pumped", [False, True])
def test_a_drain_takes_any_water_and_counts_only_what_it_accepts(pumped):
    picky = INTAKE.changed({"accepts": "red", "bins": 2})
    items = [tap(amount=30, rate=100), tap(name="red", amount=20, rate=100), picky]
    sim = world(*items, *[pump()] * pumped)
    sim.set("red", name="pink")
    sim.step(120)
    assert sim.summary()["drains"]["intake"] == {"count": 20, "bins": [20, 0]}
    assert sim.counts.drained == 50


def test_a_name_that_is_no_drain_is_refused():
    with pytest.raises(game.SceneError, match="no drain is named 'intak'; did you mean 'intake'"):
        world(pump(supply="intak"), INTAKE)
