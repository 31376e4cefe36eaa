import esper
import numpy as np
import pytest

from game import Simulation
from game.base import limits
from game.base.errors import InputError
from game.components import Emitter, Lifetime, Velocity
from game.replay.playback import Playback
from game.replay.verify import examine
from game.scene.items import Sprinkler, Wall
from game.scene.settings import Air
from tests.replay.plays import GARDEN, rows, verify_both_ways


class Idle(esper.Processor):
    def process(self, *args, **kwargs):
        pass


@pytest.fixture
def sim():
    return Simulation(GARDEN)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.replay"


def test_every_kind_of_edit_plays_back_to_the_same_bits(sim, path):
    with sim.record(path):
        wall = sim.add(Wall(points=[(-1, 1.5), (1, 1 + 1 / 3)]))
        sim.add(Sprinkler(name="Düse 水", position=(2, 2), diameter=0.004))
        sim.step(7)
        sim.move(wall, [(-1, 1.25), (1, 1.25)])
        sim.add(Air())
        sim.add_droplets(np.array([[0.1, 3.0]]), np.array([[-0.0, 1 / 7]]))
        sim.step(7)
        sim.restart()
        sim.set("jet", lifetime=0.3)
        sim.set("scene", seed=2**63 - 1)
        sim.step(7)
        sim.set("jet", lifetime=None)
        sim.remove("air")
        sim.step(7)
    verify_both_ways(path)
    playback = Playback.open(path)
    for _ in range(playback.end):
        playback.step()
    assert (playback.sim.summary(), playback.sim.scene) == (sim.summary(), sim.scene)
    assert path.read_bytes().isascii()


def test_checks_come_twice_a_second_at_any_tick_rate_and_at_the_end(sim, path):
    with sim.record(path):
        sim.step(25)
        sim.set("world", tick_rate=60)
        sim.step(70)
    assert [row["tick"] for row in rows(path) if "check" in row] == [10, 20, 30, 60, 90, 95]
    verify_both_ways(path)


def test_recording_does_not_change_the_run(sim, path):
    unrecorded = Simulation(GARDEN)
    unrecorded.step(45)
    with sim.record(path):
        sim.step(45)
    assert sim.summary() == unrecorded.summary()


def test_lines_are_on_disk_at_once(sim, path):
    with sim.record(path):
        sim.step(10)
        sim.remove("shelf")
        assert rows(path)[-1]["edit"]["target"] == "shelf"


def test_a_block_that_fails_leaves_a_whole_recording(sim, path):
    with pytest.raises(ZeroDivisionError), sim.record(path):
        sim.step(15)
        raise ZeroDivisionError
    assert verify_both_ways(path).ticks == 15


def test_edits_before_the_recording_are_in_its_scene(sim, path):
    sim.add(Sprinkler(position=(2, 2)))
    sim.set("jet", speed=6)
    with sim.record(path):
        sim.step(15)
    assert verify_both_ways(path).ticks == 15


def add_processor(sim):
    with sim.ecs():
        esper.add_processor(Idle())


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda sim: sim.step(1), "must start at tick 0"),
        (lambda sim: sim.add_droplets([(0, 3)], [(0, 0)]), "inside the recording"),
        (add_processor, "processor of your own"),
    ],
)
def test_a_run_that_no_file_can_repeat_is_refused(sim, path, spoil, cause):
    spoil(sim)
    with pytest.raises(InputError, match=cause), sim.record(path):
        pass
    assert not path.exists()


def test_a_recording_stops_at_a_processor_added_within_it(sim, path):
    with pytest.raises(InputError, match=r"stopped early.*processor"), sim.record(path):
        sim.step(10)
        add_processor(sim)
        sim.step(10)
    assert examine(path).ticks == 10


def test_a_recording_stops_at_a_restore(sim, path):
    with pytest.raises(InputError, match=r"stopped early.*restored"), sim.record(path):
        start = sim.snapshot()
        sim.step(10)
        sim.restore(start)
        sim.step(20)
    assert examine(path).ticks == 10


def test_a_recording_never_outgrows_what_can_be_read(sim, path, monkeypatch):
    monkeypatch.setattr(limits, "REPLAY_BYTES", 8000)
    with pytest.raises(InputError, match="the limit is"), sim.record(path):
        sim.step(200)
    assert 10 <= examine(path).ticks < 200


def test_a_scene_is_not_overwritten_by_a_slip(sim, tmp_path):
    (path := tmp_path / "garden.toml").write_text("format = 1\n")
    with pytest.raises(InputError, match="not overwritten"), sim.record(path):
        pass
    assert path.read_text() == "format = 1\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_replay_is_kept_aside_only_if_a_person_added_to_it(sim, scripted, encoding):
    with Simulation(GARDEN).record(scripted):
        pass
    assert list(scripted.parent.iterdir()) == [scripted]
    before = (scripted.read_text() + '{"expect": "time", "max": 1}\n').encode(encoding)
    scripted.write_bytes(before)
    with pytest.warns(UserWarning, match="kept as .*scripted-old-1"), sim.record(scripted):
        sim.step(5)
    assert scripted.with_name("scripted-old-1.replay").read_bytes() == before
    assert verify_both_ways(scripted).ticks == 5


def test_a_file_that_another_is_recording_to_is_refused(sim, path):
    with sim.record(path):
        sim.step(5)
        with pytest.raises(InputError, match="is recording to it"), Simulation(GARDEN).record(path):
            pass
    assert verify_both_ways(path).ticks == 5


def test_a_file_that_cannot_be_written_says_so_at_once(sim, tmp_path):
    with pytest.raises(InputError, match="cannot write"), sim.record(tmp_path / "no" / "x.replay"):
        pytest.fail("the block ran")


@pytest.mark.parametrize(
    ("kind", "member"), [(Velocity, "x"), (Lifetime, "expires"), (Emitter, "rate")]
)
@pytest.mark.parametrize("then", [lambda sim: sim.step(10), Simulation.restart, lambda sim: None])
def test_a_write_between_the_ticks_of_one_block_ends_a_recording(sim, path, kind, member, then):
    with pytest.raises(InputError, match="changed inside"), sim.ecs(), sim.record(path):
        sim.step(12)
        setattr(esper.get_component(kind)[0][1], member, 3)
        then(sim)
    assert examine(path).ticks == 10


def test_a_block_that_only_steps_and_edits_is_recorded(sim, path):
    with sim.ecs(), sim.record(path), sim.ecs():
        sim.step(5)
        sim.set("jet", rate=3)
        sim.step(5)
    assert verify_both_ways(path).ticks == 10


def test_names_from_a_numpy_array_are_recorded(sim, path):
    jet, wall, key = np.array(["jet", "ramp", "speed"])
    with sim.record(path):
        sim.add(Wall(name=wall, points=[(0, 1), (1, 1)]))
        sim.set(jet, **{key: 3})
        sim.move(wall, [(0, 2), (1, 2)])
        sim.remove(wall)
    assert verify_both_ways(path).checks == 1


def test_droplets_changed_by_hand_end_a_recording_and_a_look_does_not(tmp_path):
    sim, path = Simulation(GARDEN), tmp_path / "a.replay"
    with pytest.raises(InputError, match="changed inside"), sim.record(path):
        with sim.ecs():
            sim.step(5)
        with sim.ecs():
            ((_, velocity),) = esper.get_component(Velocity)
        sim.step(5)
        with sim.ecs():
            velocity.x += 1
        sim.step(10)
    assert examine(path).ticks == 10
