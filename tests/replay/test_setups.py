"""A simulation with a setup records, verifies and rewinds."""

import esper
import pytest

import game
from game.replay.session import Session
from tests.replay.test_pytest_plugin import run_pytest
from tests.test_setup import SCENE, Gust, gusty


@pytest.fixture
def recorded(tmp_path):
    sim = game.Simulation(SCENE, setup=gusty)
    with sim.record(tmp_path / "gusty.replay"):
        sim.step(70)
        sim.restart()
        sim.step(70)
    return tmp_path / "gusty.replay"


def test_it_verifies_with_its_setup_and_with_no_other(recorded):
    assert game.verify(recorded, setup=gusty, input=True).ticks == 140
    assert not game.verify(recorded, setup=gusty, update=True).updated
    with pytest.raises(game.ReplayMismatch):
        game.verify(recorded, setup=lambda sim: None)
    for use in (game.verify, Session.watch):
        with pytest.raises(ValueError, match="recorded with a setup"):
            use(recorded)
    assert b"gust" not in recorded.read_bytes().lower()


def test_the_plugin_takes_the_setup_from_a_fixture_and_spares_other_replays(recorded, scripted):
    (recorded.parent / "pytest.ini").write_text("[pytest]\nspindrift_replays = true\n")
    (recorded.parent / "conftest.py").write_text(
        "import pytest\nfrom tests.test_setup import gusty\n"
        "@pytest.fixture\ndef spindrift_setup(): return gusty\n"
    )
    assert "4 passed" in run_pytest(recorded.parent).stdout


def test_an_edit_that_a_processor_makes_is_not_made_twice(tmp_path):
    def setup(sim):
        class Build(esper.Processor):
            def process(self):
                if sim.tick == 5:
                    sim.add(game.Wall(name="lid", points=[(-1, 1.5), (1, 1.5)]))

        esper.add_processor(Build())

    sim = game.Simulation(SCENE, setup=setup)
    with sim.record(tmp_path / "a.replay"):
        sim.step(70)
    assert "lid" in sim.scene
    game.verify(tmp_path / "a.replay", setup=setup)


def test_a_write_to_ones_own_component_between_ticks_stops_the_recording(tmp_path):
    sim = game.Simulation(SCENE, setup=gusty)
    with pytest.raises(ValueError, match="changed inside"), sim.record(tmp_path / "a.replay"):
        sim.step(3)
        with sim.ecs():
            assert esper.get_component(Gust)
        sim.step(3)
        with sim.ecs():
            esper.get_component(Gust)[0][1].strength = 9
        sim.step(3)
    assert sim.writes_by_hand == 1


@pytest.mark.parametrize("head_start", [0, 50])
def test_a_session_rewinds_it_as_far_as_where_it_was_handed_over(tmp_path, head_start):
    sim = game.Simulation(SCENE, setup=gusty)
    sim.step(head_start)
    session, checksums = Session(sim, journal=False), {head_start: sim.checksum()}
    for _ in range(300):
        session.step()
        checksums[sim.tick] = sim.checksum()
    for tick in (250, 0, 130, 300 + head_start):
        session.seek(tick)
        assert (sim.tick, sim.checksum()) == (max(tick, head_start), checksums[sim.tick])
    if head_start:
        with pytest.raises(ValueError, match="no replay of this run"):
            session.save(tmp_path / "a.replay")
    else:
        game.verify(session.save(tmp_path / "a.replay"), setup=gusty, input=True)
