import codecs
import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.base import limits
from game.base.errors import InputError
from game.replay.lines import digest_after
from game.replay.reading import find_replays, read_replay, replay_from_bytes
from game.replay.verify import ReplayMismatch, examine
from game.scene.overrides import overridden
from game.scene.reading import scene_from_text
from tests.replay import plays
from tests.replay.plays import append, verify_both_ways


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    plays.played(path := tmp_path_factory.mktemp("reading") / "played.replay")
    return path.read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_any_editor_may_save_it(tmp_path, encoding, ending):
    path = tmp_path / "any.replay"
    sim = plays.Simulation(plays.GARDEN)
    with sim.record(path):
        sim.set("bucket", name="Düse")
        sim.step(10)
    text = path.read_text() + '{"expect": "drains.Düse.count", "min": "0"}\n\n'
    path.write_bytes(text.replace("\n", ending).encode(encoding))
    assert verify_both_ways(path).expectations == 1


def test_an_accent_stored_apart_from_its_letter_names_the_same_item(tmp_path):
    one, two = "D\xfcse", "Du\u0308se"
    text = '[[sprinkler]]\nname = "{}"\nposition = [0, 4]\nrate = 500\nangle_spread = 9\n'
    sums = set()
    for case, (written, typed) in enumerate([(one, two), (two, one), (two, two)]):
        scene = overridden(scene_from_text(text.format(written)), f"{typed}.speed=2")
        sim = plays.Simulation(scene)
        with sim.record(path := tmp_path / f"{case}.replay"):
            sim.set(typed, omega=1)
            sim.step(5)
        append(path, f'{{"expect": "rotors.{typed}.omega", "min": 1, "max": 1}}')
        assert examine(path).expectations == 1
        assert sim.scene[typed].name == one
        sums.add(sim.checksum())
    assert len(sums) == 1


def test_a_line_appended_by_windows_powershell_counts(scripted):
    append(scripted, '{"expect": "tick", "max": 44}\r\n'.encode("utf-16-le"))
    with pytest.raises(ReplayMismatch, match="actual 45"):
        examine(scripted)


def test_a_file_cut_at_any_byte_keeps_its_whole_lines(recording):
    """Up to the end of the second check, which takes in every kind of line."""
    for length in range(recording.index(b"\n"), recording.index(b'{"tick":30,')):
        replay = replay_from_bytes(recording[:length], "cut")
        assert len(replay.log) == recording.rindex(b"\n", 0, length + 1) + 1


def test_a_file_cut_in_any_line_verifies_both_ways_and_says_so(recording, tmp_path):
    lines = recording.splitlines(keepends=True)
    for count in range(2, len(lines)):
        (path := tmp_path / "cut.replay").write_bytes(b"".join(lines[:count]) + lines[count][:25])
        for input in (False, True):
            assert f"line {count + 1} is cut off" in str(examine(path, input=input))


EXPECT = b'{"tick": 5, "expect": "tick", "max": 4}\n'


@pytest.mark.parametrize(
    "added",
    [EXPECT, b"\n" + EXPECT, bytes(9) + EXPECT, EXPECT.decode().encode("utf-16-le")],
    ids=["joined", "below", "after zeros", "by PowerShell"],
)
def test_an_expectation_may_be_appended_to_a_file_cut_at_any_byte(recording, added):
    last = recording.rindex(b'{"tick":')
    starts = [recording.index(kind) - 10 for kind in (b'"input"', b'"edit"')] + [last]
    for start in starts:
        for length in range(start, recording.index(b"\n", start + 10) + 1, 3):
            whole = replay_from_bytes(recording[:length], "cut")
            replay = replay_from_bytes(recording[:length] + added + EXPECT, "cut")
            assert [each.text for each in replay.expectations] == [EXPECT, EXPECT]
            assert bytes(replay.log).split() == bytes(whole.log).split()
            assert replay.cut_line == whole.cut_line


def test_a_cut_file_goes_from_a_bug_to_a_test(recording, tmp_path):
    (path := tmp_path / "cut.replay").write_bytes(recording[:-40] + EXPECT)
    number = recording.count(b"\n")
    with pytest.raises(ReplayMismatch, match=f"(?s)line {number}: .*actual 5.*{number} is cut off"):
        examine(path)
    path.write_bytes(EXPECT.replace(b"4", b"5") + recording[:-40] + b"\n")  # as an editor ends it
    assert examine(path, update=True).updated
    assert verify_both_ways(path).expectations == 1


@pytest.mark.parametrize(
    ("rest", "later", "cause"),
    [
        (b'\n{"tick":90,"edit":{"type":"restart"}}\n', 0, "delete the line"),
        (EXPECT + b'{"tick":90,"edit":{"type":"restart"}}\n', 0, "joined"),
        (b'\n{"tick":90,"edi', 0, "delete the line"),
        (b"]]\n" + EXPECT, 0, "not valid JSON"),
        ("{“expect”: “time”, “min”: 1}".encode(), 0, "straight quotes"),
        (b'{"expcet": "time", "min": 1}', 0, "expcet"),
        (b'\n{"expect": "time"}', 1, "needs min"),
    ],
)
def test_a_cut_line_excuses_no_other_damage(recording, rest, later, cause):
    start = recording[: recording.rindex(b',"digest"')]
    number = start.count(b"\n") + 1 + later
    with pytest.raises(InputError, match=f"^x.replay, line {number}: .*{cause}"):
        replay_from_bytes(start + rest, "x.replay")


def test_a_tick_past_the_limit_is_refused_before_the_lines_above_are_read(recording):
    far = b'junk\n{"tick":100000001,"edit":{"type":"restart"}}\n'
    with pytest.raises(InputError, match="limit is 100,000,000 ticks"):
        replay_from_bytes(recording + far, "x.replay")


def test_zeros_that_a_power_cut_leaves_are_ignored(recording):
    assert replay_from_bytes(recording[:-30] + bytes(500), "cut").checks == 4


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"tick": 50, "expect": "time", "min": 1', "not valid JSON"),
        ('{"tick": 50, "expe', "not valid JSON"),
        ('{"tick": 50, "edit": {"type": "rest\n', "not valid JSON"),
        ("{“expect”: “time”, “min”: 1}", "straight quotes"),
        ('{"expect": "time", "min": 1,5}', "decimals with a point"),
        ('{"expect": "time", "min": 1}{"expect": "time", "min": 1}', "joined"),
        ('{"expect": "time"}', "needs min, max or both"),
        ('{"expect": "time", "min": 2, "max": 1}', "more than max"),
        ('{"expect": "time", "min": "nan"}', "finite"),
        ('{"expect": "time", "min": NaN}', "not valid JSON"),
        ('{"expect": "time", "min": 0, "mxa": 1}', "mxa"),
        ('{"expcet": "time", "min": 0}', "expcet"),
        ('{"tick": -1, "expect": "time", "min": 0}', "tick"),
        ('{"tick": 100000001, "expect": "time", "min": 0}', "limit is 100,000,000 ticks"),
        ('{"tick": 100000001, "edit": {"type": "restart"}}', "limit is 100,000,000 ticks"),
        ('{"tick": 3, "edit": {"type": "restart"}}', "never go back"),
        ('{"tick": 50}', "exactly one of"),
        ('{"tick": 50, "edit": {"type": "explode"}}', "explode"),
        ('{"tick": 50, "edit": {"type": "remove", "target": "jte"}}', "did you mean 'jet'"),
        ('{"tick": 50, "edit": {"type": "set", "target": "jet", "values": {"rate": -1}}}', "range"),
        ('{"tick":50,"edit":{"type":"droplets","positions":[[0,0]],"velocities":[]}}', "but 0"),
        ('{"tick": 50, "input": {"type": "press"}}', "missing"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:40],
)
def test_a_damaged_line_gives_its_number_and_the_cause(recording, line, cause):
    unclosed = b"".join(recording.splitlines(keepends=True)[:-1])
    for start in (recording, unclosed):
        number = start.count(b"\n") + 1
        with pytest.raises(InputError, match=f"^x.replay, line {number}: .*{cause}"):
            replay_from_bytes(start + line.encode(), "x.replay")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (codecs.BOM_UTF8 + b"\n \n", "empty"),
        (b'format = 1\ntitle = "Garden"\n', "line 1: this is not a replay"),
        (b'{"tick": 0, "expect": "time", "min": 0}\n', "line 1: the first line.*is missing"),
        (b'{"format":1,"physics":1,"editor":1,"scene":{"seed":-1}}', "line 1: seed: -1 is out of"),
    ],
)
def test_a_file_that_does_not_start_as_a_replay_says_so(data, cause):
    with pytest.raises(InputError, match=cause):
        replay_from_bytes(data, "x.replay")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.replay").open("wb") as file:
        file.truncate(limits.REPLAY_BYTES + 1)
    with pytest.raises(InputError, match=r"limit.*256 MB"):
        read_replay(path)


def test_folders_are_searched_and_must_hold_a_replay(tmp_path):
    (tmp_path / "deep").mkdir()
    with pytest.raises(InputError, match=r"no \.replay file"):
        find_replays([tmp_path])
    for name in ("b.REPLAY", "deep/a.replay", "notes.txt"):
        (tmp_path / name).touch()
    assert [path.name for path in find_replays([tmp_path])] == ["b.REPLAY", "a.replay"]


def test_the_digest_is_the_documented_one():
    """From: printf '["",0,{"a":["1.50",2],"b":"\\\\u00fc"}]' | sha256sum"""
    assert digest_after("", 0, '{"b": "ü", "a": [1.50, 2]}'.encode()) == "00b96c6bb42cf9cf"


@settings(max_examples=300)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=4)), max_size=3))
def test_damaged_bytes_give_a_replay_or_one_clear_error(recording, splices):
    data = recording
    for where, length, new in splices:
        at = int(where * len(data))
        data = data[:at] + new + data[at + length :]
    try:
        replay_from_bytes(data, "x.replay")
    except InputError as error:
        assert str(error).startswith("x.replay") and str(error).isprintable()


VALUES = st.recursive(
    st.sampled_from([None, True, -1, 0, 3, 0.5, 1e300, 10**30, "", "jet", "wall", "\ud800", "\n"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["type", "name", "x", "points"]), inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(max_examples=200)
@given(st.randoms(use_true_random=False), VALUES)
def test_any_value_anywhere_gives_a_verdict(recording, tmp_path_factory, random, value):
    lines = [json.loads(line) for line in recording.splitlines()]
    holder = random.choice(lines)
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key]) or random.random() < 0.15:
            break
        holder = holder[key]
    holder[key] = value
    plays.write_rows(path := tmp_path_factory.getbasetemp() / "fuzzed.replay", lines)
    with contextlib.suppress(InputError, ReplayMismatch):
        assert examine(path, input=True).checks
