"""A change of one feature's bits loosens only the replays that use that feature."""

from pathlib import Path

import pytest

from game import Liquid, Simulation
from game.engine import revisions
from game.replay import playback, recording, restamping, verify
from game.replay.session import Session
from game.replay.verify import ReplayMismatch, examine
from tests.replay.plays import GARDEN, append, rows, run, verify_both_ways, write_rows

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def upgrade(monkeypatch):
    """Call it to move to a later release, which has corrected the liquid and nothing else."""

    def upgrade():
        later = revisions.PHYSICS + 1
        features = [
            each._replace(revision=later) if each.name == "liquid" else each
            for each in revisions.FEATURES
        ]
        monkeypatch.setattr(revisions, "FEATURES", features)
        for module in (playback, recording, restamping, verify):
            monkeypatch.setattr(module, "PHYSICS", later)

    return upgrade


@pytest.fixture
def briefly_liquid(tmp_path):
    """Neither its first scene nor its last has the table."""
    sim = Simulation(GARDEN)
    with sim.record(path := tmp_path / "liquid.replay"):
        sim.step(12)
        sim.add(Liquid())
        sim.step(3)
        sim.remove("liquid")
        sim.step(10)
    return path


def change_last_check(path, **values):
    lines = rows(path)
    next(row for row in reversed(lines) if "check" in row)["check"].update(values)
    write_rows(path, lines)


def test_an_old_replay_with_no_liquid_is_still_checked_to_the_bit(played, upgrade):
    upgrade()
    verify_both_ways(played)
    change_last_check(played, checksum="other bits")
    with pytest.raises(ReplayMismatch, match="checksum: expected other bits"):
        examine(played)


def test_update_leaves_an_old_replay_alone_while_its_bits_hold(played, upgrade):
    before = played.read_bytes()
    upgrade()
    assert not examine(played, update=True, input=True).updated
    assert played.read_bytes() == before


def test_liquid_that_an_edit_adds_loosens_the_replay_and_is_named(briefly_liquid, upgrade):
    change_last_check(briefly_liquid, checksum="other bits")
    with pytest.raises(ReplayMismatch):
        examine(briefly_liquid)
    upgrade()
    (note,) = examine(briefly_liquid).notes
    assert "older physics for liquid (" in note and "counts within 5%" in note


def test_counts_that_a_correction_moved_are_a_warning_until_an_update(briefly_liquid, upgrade):
    change_last_check(briefly_liquid, counts={"alive": 5000})
    upgrade()
    with pytest.warns(UserWarning, match="tick 25, counts.alive: expected 5000.*--update"):
        verify.verify(briefly_liquid)
    assert examine(briefly_liquid, update=True).updated
    verify_both_ways(briefly_liquid)


def test_a_correction_excuses_no_expectation_and_no_changed_edit(briefly_liquid, upgrade):
    upgrade()
    append(briefly_liquid, '{"expect": "counts.emitted", "max": 1}\n')
    with pytest.raises(ReplayMismatch, match=r"(?s)an expectation failed.*for liquid"):
        examine(briefly_liquid)
    change_last_check(briefly_liquid, digest="another edit")
    with pytest.raises(ReplayMismatch, match="an edit was changed"):
        examine(briefly_liquid)


def test_liquid_added_to_an_old_replay_after_the_upgrade_is_exact(played, upgrade):
    upgrade()
    session = Session.watch(played, journal=False)
    session.seek(20)
    session.take_over()
    session.sim.add(Liquid())
    run(session, 5)
    verify_both_ways(session.save(played.with_name("mine.replay")))


@pytest.mark.parametrize("name", ["water.replay", "high-water.replay"])
def test_liquid_from_the_first_release_plays_and_meets_its_expectations(name, upgrade):
    upgrade()
    report = examine(RELEASED / name, input=True)
    assert report.expectations and report.checks
    assert "older physics for liquid (revision 1," in str(report) and "--update" in str(report)


def test_spray_from_the_first_release_is_still_exact():
    report = examine(RELEASED / "fountain.replay", input=True)
    assert report.checks and report.inputs and not report.notes
