import subprocess
import sys

import numpy as np
import pytest

from game.editor.inputs import Action
from game.engine import queries
from game.engine.simulation import Simulation
from game.lab import tracker
from game.lab.forces import forces_on
from game.lab.shading import Shader
from game.scene.items import Drain, Droplet, Spout
from game.scene.lab import Lab
from game.scene.reading import load_scene
from tests.lab.rig import Rig, spin, throw


def same(first, second):
    return first.tobytes() == second.tobytes()


@pytest.mark.parametrize("name", ["fountain", "sprinkler", "lesson-lawn"])
def test_looking_never_changes_the_run(name):
    scene = load_scene(name)
    rig, unwatched = Rig(scene), Simulation(scene.with_table("lab", None))
    for plots, by in [("droplet", "speed"), ("drain", "age"), ("droplet", "source")]:
        rig.run(0.3)
        rig.lab.switch(trails=True, ruler=True, two_views=True, plots=plots)
        rig.follow_oldest()
        rig.lab.tracker.pin()
        assert Shader().shade(rig.sim, by) and rig.lab.marks()
        rig.lab.plots(), rig.lab.figures()
    rig.run(0.3)
    unwatched.step(rig.sim.tick)
    assert rig.sim.summary() == unwatched.summary()
    assert rig.sim.scene == scene


def test_unused_instruments_hear_nothing():
    rig = Rig(throw())
    rig.run(0.5)
    assert rig.lab not in rig.sim.observers
    rig.follow_oldest()
    assert rig.lab in rig.sim.observers
    rig.lab.follow(None)
    assert rig.lab not in rig.sim.observers


def test_the_model_needs_no_pygame():
    code = "import sys, game.lab.instruments, game.lab.shading; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_late_click_recovers_the_flight_that_an_early_one_records():
    flights = []
    for clicked in (0.2, 1.5):
        rig = Rig(throw())
        for moment in np.arange(1, 16) / 10:
            rig.run(0.1)
            if moment == 0.5:
                rig.change("forces", "drag", 0.0004)
            if moment == clicked:
                flights.append(rig.follow_oldest())
    assert flights[0].landing is not None
    assert same(flights[0].samples(), flights[1].samples())


def test_a_past_too_long_to_rerun_starts_the_trail_at_the_click(monkeypatch):
    monkeypatch.setattr(tracker, "_RETRACE_TICKS", 10)
    rig = Rig(throw())
    rig.run(1)
    flight = rig.follow_oldest()
    assert (flight.release, flight.samples()["tick"].tolist()) == (None, [120])


def test_an_old_droplet_is_shown_lately_and_is_kept_through_a_rewind(monkeypatch):
    monkeypatch.setattr(tracker, "_RETRACE_TICKS", 300)
    rig = Rig(throw(others=[Droplet(name="ball", position=(-5, 0.01))]))
    rig.run(6)
    flight = rig.follow_oldest()
    assert flight.release is None
    assert set(forces_on(rig.sim, flight)) == {"gravity", "normal"}
    rig.seek(500)
    ((again, samples),) = rig.lab.shown()
    assert (again.droplet, samples["tick"][-1]) == (flight.droplet, 500)


def test_a_snapshot_too_far_back_is_given_up_at_once(monkeypatch):
    monkeypatch.setattr(tracker, "_RETRACE_TICKS", 30)
    rig, scratch = Rig(throw()), Simulation(throw())
    rig.run(1)

    def from_the_start(first):
        while scratch.tick <= rig.sim.tick:
            yield scratch
            scratch.step()

    tracker.Tracker(rig.sim, from_the_start).follow(int(rig.sim.droplets().id[-1]))
    assert scratch.tick == 0


def test_a_lone_droplet_has_a_trail_again_after_each_restart():
    ball = Droplet(name="ball", position=(-5, 2), velocity=(3, 4))
    rig = Rig(throw(others=[ball], lab=Lab(trails=True)))
    rig.run(0.5)
    first = rig.lab.tracker.trails["ball"]
    rig.session.handle(Action("restart"))
    rig.run(0.5)
    second = rig.lab.tracker.trails["ball"]
    assert second is not first
    assert first.launch == second.launch == "5.000 m/s at 53.1°"


def test_seeking_shows_the_flight_up_to_that_tick():
    rig = Rig(throw(55))
    rig.run(2)
    whole = rig.follow_oldest().samples()
    rig.seek(40)
    rig.follow_oldest()
    for tick in (200, 60, 240):
        rig.seek(tick)
        [(_, shown)] = rig.lab.shown()
        assert same(shown, whole[whole["tick"] <= tick])
    rig.seek(3)
    assert rig.lab.shown() == []


def test_editing_the_past_bends_the_followed_trail_and_spares_the_pinned():
    rig = Rig(throw(60))
    rig.run(1.5)
    old = rig.follow_oldest().samples().copy()
    rig.lab.tracker.pin()
    rig.seek(60)
    rig.change("forces", "wind", (0.002, 0.0))
    rig.run(1)
    (_, new), (_, pinned) = rig.lab.shown()
    assert same(pinned, old)
    assert same(new[new["tick"] <= 60], old[old["tick"] <= 60])
    assert new["position"][-1, 0] == pytest.approx(old["position"][-1, 0] + 1)


def test_a_restart_ends_the_flight_where_it_was_and_keeps_the_pin():
    rig = Rig(throw())
    rig.run(0.5)
    flight = rig.follow_oldest()
    before = flight.samples().copy()
    rig.lab.tracker.pin()
    rig.session.handle(Action("restart"))
    rig.run(0.5)
    assert rig.follow_oldest() is not flight
    assert same(rig.lab.shown()[1][1], before)


def test_a_reused_slot_keeps_no_old_trail():
    scene = throw(90)
    rig = Rig(scene.with_item_replaced("jet", scene["jet"].changed({"pool": 3})))
    rig.run(0.2)
    flight = rig.follow_oldest()
    rig.run(1)
    assert not flight.open
    assert flight.samples()["age"][-1] == pytest.approx(3 / 7, abs=1 / 120)


def test_a_lesson_follows_droplet_after_droplet_and_takes_up_new_values():
    rig = Rig(spin(Lab(follow="arm"), speed=4))
    rig.run(0.5)
    first = rig.lab.tracker.followed
    rig.run(2)
    assert rig.lab.tracker.followed.droplet > first.droplet
    rig.change("arm", "speed", 3.0)
    rig.run(0.2)
    assert rig.lab.tracker.followed.split.radial == pytest.approx(3)


def test_the_flow_is_the_rate_of_the_spout_and_starts_again_with_the_scene():
    rain = Spout(position=(-5.5, 2), angle=-90, rate=50)
    rig = Rig(throw(others=[rain, Drain(bounds=(-8, 1, -4, 1.1), bins=4)], lab=Lab(plots="drain")))
    rig.run(3)
    flow, gauges = (plot.curves[0] for plot in rig.lab.plots())
    assert flow.y[flow.x > 1.5] == pytest.approx(50, abs=1.01)
    assert gauges.x.tolist() == [-8, -7, -6, -5, -4]
    assert gauges.y.tolist() == [0, 0, rig.sim.counts.drained, 0]
    rig.seek(120)
    assert rig.lab.plots()[0].curves[0].x[-1] == 1
    rig.session.handle(Action("restart"))
    rig.run(0.5)
    assert rig.lab.plots()[0].curves[0].x == pytest.approx([0.1, 0.2, 0.3, 0.4, 0.5])


def test_colours_stand_for_speed_age_and_source():
    rig = Rig(spin())
    rig.sim.add(Spout(name="tap", position=(3, 0), speed=1, rate=7))
    rig.sim.step(60)
    shader, drops = Shader(), rig.sim.droplets()
    by_id = np.argsort(queries.columns(rig.sim).id)
    speed, age, source = (shader.shade(rig.sim, by) for by in ("speed", "age", "source"))
    assert speed.values[by_id] == pytest.approx(
        [1 if s == "tap" else 10**0.5 for s in drops.source]
    )
    assert speed.high == 4
    assert age.values[by_id] == pytest.approx(drops.age)
    assert [source.names[int(rank)] for rank in source.values[by_id]] == list(drops.source)


def test_colour_by_size_spreads_the_usual_drops_over_the_scale():
    rig = Rig(load_scene("lesson-lawn"))
    rig.run(0.5)
    size = Shader().shade(rig.sim, "size")
    assert sorted(size.values) == pytest.approx(sorted(rig.sim.droplets().diameter * 1000))
    assert 3 <= size.high <= 4  # the scene's drops are 2 ± 1.2 mm
