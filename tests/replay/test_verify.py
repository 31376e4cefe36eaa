import json
import os
import re
import shlex

import pytest

from game.base.errors import InputError
from game.replay.verify import ReplayMismatch, examine, verify
from tests.replay.plays import append, rows, swap, verify_both_ways, write_rows


def mismatch(path, **options):
    with pytest.raises(ReplayMismatch) as raised:
        examine(path, **options)
    return str(raised.value)


def revised(path, **revisions):
    header, *rest = rows(path)
    write_rows(path, [header | revisions, *rest])


def test_a_pass_says_what_was_compared(played):
    append(played, '{"expect": "counts.alive", "min": 1}\n')
    report = verify_both_ways(played)
    assert str(report) == f"{played}: ok (45 ticks, 5 checks, 6 inputs, 1 expectation)"


def test_a_changed_jet_is_explained_by_ticks_counts_a_droplet_and_a_command(scripted):
    swap(scripted, '"speed":5.5', '"speed":9.5')
    text = mismatch(scripted)
    assert "last good tick 10, first bad tick 20" in text
    assert re.search(r"counts\.drained: expected \d+, actual \d+", text)
    assert re.search(r"droplet \d+ (v?[xy]): expected [-\d.e]+, actual [-\d.e]+", text)
    assert text.endswith(f"spindrift replay {scripted} --tick 10")


@pytest.mark.parametrize("name", ["it's $HOME; ls.replay", "-x.replay"])
def test_the_viewer_command_keeps_any_path_whole(scripted, monkeypatch, name):
    monkeypatch.chdir(scripted.parent)
    swap(scripted, '"speed":5.5', '"speed":9.5')
    scripted.rename(name)
    command = mismatch(name).split("watch it: ")[1]
    path = shlex.split(command, posix=os.name == "posix")[2].strip('"')
    assert path.removeprefix(f".{os.sep}") == name and not path.startswith("-")


def test_changing_any_one_digit_of_the_scene_or_an_edit_fails(played, scripted):
    """Most of these digits belong to a wall that no droplet touches."""
    tried = 0
    for path in (played, scripted):
        lines = path.read_text().splitlines(keepends=True)
        for at, line in enumerate(lines):
            if '"check"' in line or '"input"' in line or (at == 0 and path == played):
                continue
            for digit in re.compile(r"\d").finditer(line, max(line.find('"scene"'), 0)):
                changed = f"{line[: digit.start()]}{(int(digit[0]) + 1) % 10}{line[digit.end() :]}"
                path.write_text("".join([*lines[:at], changed, *lines[at + 1 :]]))
                with pytest.raises((ReplayMismatch, InputError)):
                    examine(path)
                tried += 1
    assert tried > 60


def test_an_edit_that_a_later_one_undoes_still_counts(scripted):
    lines = rows(scripted)
    edit = {"type": "set", "target": "shelf", "values": {"elasticity": 0.5}, "script": True}
    at = next(at for at, line in enumerate(lines) if line.get("tick") == 25)
    write_rows(scripted, [*lines[:at], {"tick": 25, "edit": edit}, *lines[at:]])
    assert "the scene or an edit was changed" in mismatch(scripted)


def test_spacing_and_the_order_of_keys_do_not_count(played):
    played.write_text("".join(json.dumps(row, sort_keys=True) + "\n\n" for row in rows(played)))
    assert verify_both_ways(played).checks == 5


@pytest.mark.parametrize("tick", [10, 20, 40])
def test_a_deleted_check_fails(scripted, tick):
    write_rows(scripted, [row for row in rows(scripted) if row.get("tick") != tick])
    text = mismatch(scripted)
    assert f"first bad tick {tick}" in text and "is gone" in text


def test_a_deleted_ending_passes_only_with_a_warning(scripted):
    write_rows(scripted, [row for row in rows(scripted) if row.get("tick", 0) <= 25])
    with pytest.warns(UserWarning, match="no closing check.*last 1 edit went unchecked"):
        verify(scripted)


def test_with_every_check_deleted_there_is_nothing_to_compare_but_expectations(scripted):
    write_rows(scripted, [row for row in rows(scripted) if "check" not in row])
    with pytest.raises(InputError, match="nothing to compare"):
        verify(scripted)
    append(scripted, '{"tick": 40, "expect": "time", "min": 2}\n{"expect": "tick", "min": 40}\n')
    with pytest.warns(UserWarning, match="expectations only"):
        verify(scripted)


@pytest.mark.parametrize("field", ["checksum", "digest", "counts", "droplets"])
def test_every_part_of_a_check_is_compared(scripted, field):
    lines = rows(scripted)
    lines[-1]["check"][field] = lines[1]["check"][field]
    write_rows(scripted, lines)
    assert "last good tick 40, first bad tick 45" in mismatch(scripted)


def test_a_changed_input_fails_only_when_inputs_are_replayed(played):
    swap(played, '"type":"press","x":-1.0', '"type":"press","x":-2.0')
    verify(played)
    text = mismatch(played, input=True)
    assert "last good tick 10" in text and "no longer make the recorded edit" in text
    assert re.search(r"expected: .*\[-1\.0,1\.5\].*\n +actual: .*\[-2\.0,1\.5\]", text)


def test_edits_with_no_inputs_and_inputs_with_no_edits_both_fail(played):
    lines = rows(played)
    write_rows(played, [row for row in lines if "input" not in row])
    assert "actual:     no edit" in mismatch(played, input=True)
    restart = {"tick": 45, "input": {"type": "action", "name": "restart"}}
    write_rows(played, [*lines[:-1], restart, lines[-1]])
    assert "expected:   no edit" in mismatch(played, input=True)


@pytest.mark.parametrize("tick", [0, 7, 45, 200])
def test_an_expectation_holds_at_its_own_tick_wherever_it_stands(played, tick):
    header, *rest = rows(played)
    line = {"tick": tick, "expect": "time", "min": tick / 20, "max": tick / 20}
    ending = {"expect": "tick", "min": 45, "max": 45}
    write_rows(played, [line, header, ending, line, *rest, line])
    assert verify_both_ways(played).expectations == 4


def test_a_failed_expectation_shows_its_line_and_the_actual_value(scripted):
    line = '{"tick": 100, "expect": "time", "max": 4.5}'
    append(scripted, line)
    text = mismatch(scripted)
    assert f"line 9: {line}" in text
    assert "at tick 100, time: expected at most 4.5, actual 5" in text
    assert text.endswith("--tick 100")


def test_a_bound_may_be_true_or_false_or_in_quotes(scripted):
    append(scripted, '{"expect": "solved", "max": false}\n{"expect": "time", "min": "2"}\n')
    verify(scripted)
    append(scripted, '{"expect": "solved", "min": true}\n')
    assert "solved: expected at least 1, actual 0" in mismatch(scripted)


def test_an_expectation_reaches_into_lists_and_takes_false_as_zero(scripted):
    append(scripted, '{"expect": "drains.bucket.bins.1", "min": 1}\n{"expect": "solved", "min": 1}')
    text = mismatch(scripted)
    assert "solved: expected at least 1, actual 0" in text and "bins" not in text


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("drains.buckit.count", "drains has no 'buckit'; did you mean 'bucket'"),
        ("drains.bucket", "not a number; try drains.bucket.count"),
        ("checksum", "not a number"),
        ("drains.bucket.bins.2", "has no '2'"),
    ],
)
def test_an_expectation_that_names_no_number_is_bad_input(scripted, path, cause):
    append(scripted, json.dumps({"expect": path, "min": 0}))
    with pytest.raises(InputError, match=f"line 9: .*{cause}"):
        verify(scripted)


def test_loose_compares_expectations_only(scripted):
    swap(scripted, '"speed":5.5', '"speed":9.5')
    with pytest.raises(InputError, match="nothing to compare"):
        verify(scripted, loose=True)
    append(scripted, '{"expect": "counts.alive", "min": 1}\n')
    assert verify(scripted, loose=True).checks == 0
    append(scripted, '{"expect": "counts.alive", "max": 1}\n')
    assert "line 10" in mismatch(scripted, loose=True)


def test_update_rewrites_the_checks_and_no_other_line(scripted):
    swap(scripted, '"speed":5.5', '"speed": 9')
    swap(scripted, '{"tick":20,', '{ "expect": "time",  "min": 1 }\n{"tick":20,')
    append(scripted, '{"tick": 60, "expect": "time", "min": 3}\n')
    before = scripted.read_text().splitlines()
    assert verify(scripted, update=True).updated
    after = scripted.read_text().splitlines()
    changed = [json.loads(new) for old, new in zip(before, after, strict=True) if old != new]
    assert [(row["tick"], "check" in row) for row in changed] == [
        (t, True) for t in (20, 30, 40, 45)
    ]
    verify_both_ways(scripted)


def test_update_leaves_a_good_file_untouched_and_still_fails_an_expectation(scripted):
    scripted.write_bytes(scripted.read_bytes().replace(b"\n", b"\r\n"))
    append(scripted, '{"expect": "counts.alive", "max": 1}\n')
    before = scripted.read_bytes()
    assert "an expectation failed" in mismatch(scripted, update=True)
    assert scripted.read_bytes() == before


def test_update_restores_deleted_checks_and_the_revision(scripted):
    whole = rows(scripted)
    write_rows(scripted, [row for row in whole if row.get("tick") not in (10, 30)])
    revised(scripted, physics=0)
    verify(scripted, update=True)
    assert rows(scripted) == whole


def test_update_with_input_takes_the_edits_from_the_inputs(played):
    whole = rows(played)
    write_rows(played, [row for row in whole if "edit" not in row])
    revised(played, editor=0)
    verify(played, input=True, update=True)
    assert rows(played) == whole


def test_older_physics_compares_counts_loosely_and_says_so(scripted):
    lines = rows(scripted)
    lines[0]["physics"] = 0
    check = lines[-1]["check"]
    check["checksum"], check["droplets"][0]["x"] = "other bits", 1.0
    check["counts"]["alive"] += 10
    write_rows(scripted, lines)
    assert "older physics" in str(examine(scripted)) and "within 5% and 10" in str(
        examine(scripted)
    )
    check["counts"]["alive"] *= 2
    write_rows(scripted, lines)
    assert "counts.alive" in mismatch(scripted)


def test_older_physics_still_notices_a_changed_edit(scripted):
    revised(scripted, physics=0)
    swap(scripted, "0.625", "0.626")
    assert "first bad tick 30" in mismatch(scripted)


def test_an_older_editor_compares_results_only_and_says_so(played):
    revised(played, editor=0)
    swap(played, '"type": "press", "x": -1.0', '"type": "press", "x": -2.0')
    report = examine(played, input=True)
    assert "compared the edits' results only" in str(report)
    assert (report.checks, report.inputs) == (5, 0)


@pytest.mark.parametrize("revision", ["format", "physics", "editor"])
def test_a_newer_replay_asks_for_an_upgrade(played, revision):
    revised(played, **{revision: 999})
    with pytest.raises(InputError, match=f"{revision}.* 999.*upgrade"):
        verify(played, input=True)


@pytest.mark.parametrize(
    ("revision", "known", "new"),
    [("editor", '"press"', '"pinch"'), ("physics", '"jitter"', '"swirl"')],
)
def test_what_only_a_newer_release_knows_asks_for_an_upgrade_too(played, revision, known, new):
    revised(played, **{revision: 999})
    swap(played, known, new)
    with pytest.raises(InputError, match=f"{new[1:-1]}.*upgrade"):
        verify(played)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("# why", "no comments"),
        ("<<<<<<< HEAD", "merge conflict"),
        ("{", "on one line"),
        ('{"expect": "time", "min": 1},', "no comma"),
        ('{"tick":45,"check":{"checks', "if a crash cut it off, delete the line"),
    ],
)
def test_a_slip_of_the_hand_is_named(scripted, line, advice):
    append(scripted, f'{line}\n{{"expect": "time", "min": 1}}\n')
    with pytest.raises(InputError, match=f"line 9: .*{advice}"):
        verify(scripted)
