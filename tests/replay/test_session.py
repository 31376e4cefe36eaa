import errno
import io
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from game.base.errors import InputError
from game.editor.inputs import Action, Change, Motion, Press, Speed, Switch
from game.engine import queries
from game.replay import journal, log
from game.replay import session as sessions
from game.replay.journal import lost_work
from game.replay.session import Session
from game.replay.verify import examine
from game.scene.items import Spout, Wall
from game.scene.scene import Scene
from game.scene.settings import Puzzle
from tests.replay.plays import GARDEN, SCALE, append, click, drag, run, verify_both_ways


def worked_on(**options):
    session = Session(GARDEN, **options)
    run(session, 15)
    click(session, "spout", (3, 3))
    return session


def test_a_replay_can_be_saved_at_any_time_under_a_name_of_its_own():
    session = worked_on()
    first, second = session.save(), session.save()
    session.close()
    assert first != second and first.parent == journal.replays_folder()
    assert first.name.startswith("garden-") and verify_both_ways(first).ticks == 15


def test_saving_onto_the_file_of_record_does_not_cut_it_off(tmp_path):
    session = worked_on(record=(record := tmp_path / "run.replay"))
    session.save(record)
    run(session, 10)
    session.close()
    assert verify_both_ways(record).ticks == 25


def test_record_follows_to_the_next_scene_and_keeps_the_last_one(tmp_path):
    session = worked_on(record=(record := tmp_path / "run.replay")).then(Scene())
    run(session, 3)
    session.close()
    assert verify_both_ways(record).ticks == 3
    assert verify_both_ways(tmp_path / "run-old-1.replay").ticks == 15
    assert "run-old-1.replay" in session.take_notices()[0]


def test_recording_onto_a_replay_keeps_it_beside_the_new_one(played):
    append(played, '{"expect": "counts.alive", "min": 1}\n')
    before = played.read_bytes()
    for count in (1, 2):
        session = worked_on(record=played)
        session.close()
        assert f"played-old-{count}.replay" in session.take_notices()[0]
    assert played.with_name("played-old-1.replay").read_bytes() == before
    assert verify_both_ways(played).ticks == 15


def test_a_replay_that_cannot_be_kept_is_not_recorded_over(played, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = played.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no space left"):
        Session(GARDEN, record=played)
    assert played.read_bytes() == before


def test_a_second_window_records_under_another_name_and_says_so(tmp_path):
    first = worked_on(record=(record := tmp_path / "run.replay"))
    second = worked_on(record=record)
    run(first, 5)
    first.close()
    second.close()
    assert second.record == tmp_path / "run-2.replay" and "run-2" in second.take_notices()[0]
    assert [verify_both_ways(each.record).ticks for each in (first, second)] == [20, 15]


def test_a_file_of_record_that_cannot_be_written_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        Session(GARDEN, record=tmp_path)


def test_values_that_json_lacks_cannot_spoil_a_recording(tmp_path):
    session = worked_on(journal=False)
    session.handle(Press(float("nan"), 0, SCALE))
    session.handle(Motion(np.float32(0.1), 2, SCALE))
    session.handle(Change(("scene",), "title", "\ud800"))
    session.handle(Change(("jet",), "lifetime", float("inf")))
    session.handle(Change(("forces",), "wind", np.array([0.001, 0])))
    assert session.sim.scene.forces.wind == (0.001, 0)
    verify_both_ways(session.save(tmp_path / "odd.replay"))


def test_an_edit_made_behind_the_editors_back_is_recorded_too(tmp_path):
    session = worked_on(journal=False)
    session.seek(5)
    session.sim.remove("shelf")
    run(session, 10)
    verify_both_ways(session.save(tmp_path / "mixed.replay"))
    assert "shelf" not in session.sim.scene and len(session.sim.scene.of(Spout)) == 1


def test_a_killed_window_leaves_its_work_and_a_live_one_is_left_alone(journals):
    program = f"""
import pathlib, platformdirs, sys
platformdirs.user_state_path = lambda *_, **__: pathlib.Path({str(journals.parent)!r})
from tests.replay import plays
session = plays.Session(plays.GARDEN, pathlib.Path("garden.toml"))
plays.run(session, 15)
plays.click(session, "spout", (3, 3))
print("placed", flush=True)
sys.stdin.read()
"""
    root, pipes = Path(__file__).parents[2], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], cwd=root, **pipes) as window:
        assert window.stdout.readline().strip() == b"placed"
        assert lost_work() == []
        window.kill()
    (work,) = lost_work()
    assert work.scene.of(Spout)[-1].position == (3, 3) and work.source == root / "garden.toml"
    assert examine(work.journal, input=True).checks == 1
    work.forget()
    assert lost_work() == []


def test_work_is_unsaved_while_it_differs_from_its_file(tmp_path):
    session = worked_on()
    assert session.unsaved
    session.seek(3)
    assert session.unsaved  # the future still holds it
    session.seek(15)
    session.handle(Action("undo"))
    assert not session.unsaved
    session.handle(Action("redo"))
    session.mark_saved(tmp_path / "mine.toml")
    assert not session.unsaved
    session.close(keep_work=True)
    assert lost_work() == []


def test_work_that_was_left_on_purpose_is_not_offered():
    worked_on().close()
    assert lost_work() == []


def test_work_that_a_newer_release_left_is_kept_for_it(journals):
    worked_on().close(keep_work=True)
    (marker,) = journals.glob("*.open")
    marker.write_text('{"format": 2, "unsaved": "in another way"}')
    assert lost_work() == [] and marker.exists()


def test_recovered_work_survives_a_second_crash():
    Session(GARDEN, unsaved=True).close(keep_work=True)
    assert [work.scene for work in lost_work()] == [GARDEN]


def test_work_is_recovered_up_to_any_damage(journals):
    session = worked_on()
    session.close(keep_work=True)
    append(next(journals.glob("*.replay")), b"\0\0\xff garbage\n{}\n")
    assert [work.scene for work in lost_work()] == [session.sim.scene]


def test_work_done_after_taking_over_is_recovered(played):
    session = Session.watch(played)
    session.seek(20)
    click(session, "spout", (3, 3))
    session.close(keep_work=True)
    assert [work.scene for work in lost_work()] == [session.sim.scene]


def test_playing_a_puzzle_is_not_work_but_making_one_is():
    session = Session(replace(GARDEN, puzzle=Puzzle()))
    drag(session, "wall", (1, 1), (2, 2))
    assert len(session.sim.scene.of(Wall)) == 2 and not session.unsaved
    session = session.then(GARDEN)
    session.handle(Change(("bucket",), "goal", 50))
    session.handle(Switch("puzzle", True))
    made = session.sim.scene
    session.handle(Action("author"))
    drag(session, "wall", (1, 1), (2, 2))
    session.close(keep_work=True)
    assert [work.scene for work in lost_work()] == [made] != [session.sim.scene]


@pytest.mark.parametrize(("limit", "value"), [("KEPT_FILES", 2), ("KEPT_BYTES", 250_000)])
def test_old_journals_are_pruned_but_not_open_or_unsaved_ones(journals, monkeypatch, limit, value):
    worked_on().close(keep_work=True)
    still_open = worked_on()
    protected = set(journals.glob("*.replay"))
    for path in protected:
        os.utime(path, (1, 1))
    for day in range(1, 6):
        (path := journals / f"{day}.replay").write_bytes(bytes(100_000))
        os.utime(path, (day * 86_400, day * 86_400))
    monkeypatch.setattr(journal, limit, value)
    journal.prune()
    assert {path.stem for path in set(journals.glob("*.replay")) ^ protected} == {"4", "5"}
    still_open.close()


def test_play_goes_on_where_no_journal_can_be_written(journals, tmp_path):
    journals.parent.write_text("a file where the folder should be")
    session = worked_on()
    session.seek(5)
    assert "A crash would lose unsaved work" in session.take_notices()[0]
    assert verify_both_ways(session.save(tmp_path / "saved.replay")).ticks == 15
    assert lost_work() == []


def test_a_disk_that_fills_and_clears_loses_nothing(journals, monkeypatch, tmp_path):
    class SmallDisk(io.FileIO):
        space = 2000

        def write(self, data):
            if self.tell() >= self.space:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data[: self.space - self.tell()])

    monkeypatch.setattr(log.io, "FileIO", SmallDisk)
    session = worked_on()
    run(session, 85)
    (notice,) = session.take_notices()
    assert "no space left" in notice
    checksum = session.sim.checksum()
    session.seek(0)
    run(session, 100)
    assert session.sim.checksum() == checksum
    SmallDisk.space = 10**9
    session.close()
    assert verify_both_ways(next(journals.glob("*.replay"))).ticks == 100


@pytest.mark.parametrize("full_at_launch", [False, True])
def test_work_that_a_full_disk_refused_is_written_once_it_clears(
    journals, monkeypatch, full_at_launch
):
    class FullDisk(io.FileIO):
        full = full_at_launch

        def __init__(self, path, mode):
            self.refuse()
            super().__init__(path, mode)

        def write(self, data):
            self.refuse()
            return super().write(data)

        def refuse(self):
            if self.full:
                raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(io, "FileIO", FullDisk)
    session = Session(GARDEN)
    FullDisk.full = True
    click(session, "spout", (3, 3))
    FullDisk.full = False
    session.retry_files()
    session._files.journal._marker.close()  # as a kill does: nothing more is written
    assert [work.scene for work in lost_work()] == [session.sim.scene]


def test_a_full_recording_is_kept_and_another_begins_with_the_work(monkeypatch, tmp_path):
    monkeypatch.setattr(sessions, "_FULL_BYTES", 5000)
    session = worked_on(record=(record := tmp_path / "run.replay"))
    scene = session.sim.scene
    run(session, 70)
    assert session.tick < 70 and "reached its limit" in session.take_notices()[0]
    session.close(keep_work=True)
    assert [work.scene for work in lost_work()] == [scene]
    ticks = [verify_both_ways(path).ticks for path in (record, tmp_path / "run-old-1.replay")]
    assert sum(ticks) == 85


def test_saving_the_past_does_not_save_the_work_that_came_after(tmp_path):
    session = worked_on()
    run(session, 5)
    session.seek(3)
    session.mark_saved(tmp_path / "early.toml")
    session.seek(20)
    assert session.unsaved


def test_an_interrupt_in_the_middle_of_a_tick_leaves_a_recording_that_holds(tmp_path, monkeypatch):
    session = worked_on(record=(record := tmp_path / "run.replay"))

    def half_a_tick(ticks):
        queries.columns(session.sim).x[:] += 0.01
        raise KeyboardInterrupt

    monkeypatch.setattr(session.sim, "step", half_a_tick)
    with pytest.raises(KeyboardInterrupt):
        session.step()
    session.close(keep_work=True)
    assert "no closing check" in str(examine(record, input=True))


def test_the_pointer_is_on_disk_by_the_next_check_or_at_once_when_paused(journals):
    session = worked_on()
    (path,) = journals.glob("*.replay")
    session.handle(Motion(1.125, 2, SCALE))
    run(session, 5)
    assert '"x":1.125' in path.read_text()
    session.handle(Motion(2.125, 2, SCALE))
    session.handle(Speed(0))
    assert '"x":2.125' in path.read_text()
    session.handle(Motion(3.125, 2, SCALE))
    assert '"x":3.125' in path.read_text()
    session.close()
