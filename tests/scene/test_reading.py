import codecs
import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.base import limits
from game.base.errors import SceneError
from game.scene.catalog import bundled_puzzles, bundled_scenes, is_bundled
from game.scene.counting import past_a_limit
from game.scene.data import part_from_data, scene_from_data, scene_to_data
from game.scene.items import ITEMS
from game.scene.reading import load_scene, locate_scene, scene_from_text
from game.scene.scene import SETTINGS, Scene
from tests.scene import garden, strategies

SAVED = {
    "utf-8": garden.TEXT.encode(),
    "utf-8 with a mark": garden.TEXT.encode("utf-8-sig"),
    "utf-16": garden.TEXT.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + garden.TEXT.encode("utf-16-be"),
    "utf-16 with no mark": garden.TEXT.encode("utf-16-le"),
    "utf-32": garden.TEXT.encode("utf-32"),
    "windows-1252": garden.TEXT.encode("cp1252"),
    "two encodings": garden.TEXT.encode().replace("°".encode(), b"\xb0"),
    "crlf": garden.TEXT.replace("\n", "\r\n").encode(),
    "cr": garden.TEXT.replace("\n", "\r").encode(),
    "no last newline": garden.TEXT.rstrip().encode(),
}


def refusal(text):
    with pytest.raises(SceneError) as raised:
        scene_from_text(text, "garden.toml")
    return str(raised.value)


@pytest.mark.parametrize("how", SAVED)
def test_a_file_from_any_editor_reads_as_the_clean_one(tmp_path, how):
    (tmp_path / "garden.toml").write_bytes(SAVED[how])
    assert load_scene(tmp_path / "garden.toml") == garden.SCENE


@pytest.mark.parametrize(("clean", "theirs"), garden.SPELLINGS)
def test_a_forgiven_spelling_reads_as_the_clean_one(clean, theirs):
    assert clean in garden.TEXT
    assert scene_from_text(garden.TEXT.replace(clean, theirs)) == garden.SCENE


def test_text_in_quotes_is_never_mended():
    text = 'description = """\n[Wall]\nOn = True .5 − # not a comment"""\n'
    assert scene_from_text(text).description == "[Wall]\nOn = True .5 − # not a comment"


def test_inline_tables_and_dotted_keys_are_read():
    scene = scene_from_text("World.Tick_Rate = 60\nspout = [{position = [1, 2], On = False}]")
    assert (scene.world.tick_rate, scene["spout-1"].on) == (60, False)


def test_every_key_is_optional():
    assert scene_from_text("") == Scene()


@pytest.mark.parametrize(
    ("clean", "wrong", "line", "cause"),
    [
        ("speed =", "sped =", 16, "jet.sped: is not a key of spout; did you mean 'speed'?"),
        ("[forces]", "[force]", 10, "did you mean 'forces'?"),
        ("seed = 4", "drag = 4", 4, "belongs under [forces]"),
        ("closed = true", "seed = 3", 33, "belongs at the top"),
        ("10.5", "10,5", 16, "decimal comma"),
        ("10.5", '"10,5"', 16, "comma"),
        ("10.5", "1,000", 16, "has a comma"),
        ("[0, 0.2]", "[0, 0,2]", 15, "decimal comma"),
        ("[0, 0.2]", "[0; 0,2]", 15, "decimal comma"),
        ("[0, 0.2]", "[0, 0,02]", 15, "decimal comma"),
        ('"jet"', "“jet”", 14, "curly quote"),
        ('"jet"', '"jet”', 14, "curly quote"),
        ('"jet"', '"jet', 14, "quote that is not closed"),
        ('"jet"', "jet", 14, "needs quotes"),
        ('"jet"', '"C:\\Users"', 14, "backslash"),
        ('"#ff8800"', "#ff8800", 17, "colour needs quotes"),
        ("10.5", "10.5 m/s", 16, "has a unit"),
        ("10.5", "21/2", 16, "holds a sum"),
        ("[0, 0.2]", "(0, 0.2)", 15, "round brackets"),
        ("[0, 0.2]", "0, 0.2", 15, "square brackets"),
        ("[0, 0.2]", "[0 0.2]", 15, "lacks a comma"),
        ("[0, 0.2]", "[0, 0.2", 15, "[ is not closed"),
        ("[3.5, 1],", "[3.5 1],", 27, "lacks a comma"),
        ("10.5", "nan", 16, "nan is out of range: the limits are 0 to 10,000 m/s"),
        ("10.5", "NaN", 16, "the limits are 0 to 10,000 m/s"),
        ("10.5", "-1", 16, "-1 is out of range: the limits are 0 to 10,000 m/s"),
        ("10.5", "true", 16, "expected a number"),
        ("10.5", "9" * 5000, 16, "too many digits"),
        ("10.5", "[" * 2000 + "]" * 2000, 16, "nested too deeply"),
        ("speed =", "a." * 5000 + "a =", 16, "too many dots"),
        ("speed =", "speed:", 16, "expected key = value"),
        ("on = false", "Speed = 3", 18, "speed: is given twice"),
        ("[forces]", "[world]", 10, "[world] is given twice"),
        ("[[spout]]", "[[spout]", 13, "expected a heading"),
        ("position = [0, 0.2]", "", 13, "jet.position: is missing"),
        ("on = false", "mass = 1\ndiameter = 1", 19, "not both"),
        ("closed = true", 'name = "jet"', 33, "two items are named 'jet'"),
        ('"jet"', '"Forces"', 14, "the name of a table"),
        ('"jet"', '"a.b"', 14, "may not hold a dot"),
        ('"euler"', '"rk4"', 8, "expected 'exact' or 'euler'"),
        ("format = 1", "format = 2\nnew_thing = 1", 2, "upgrade"),
        ("seed = 4", 'controls = ["jet.sped"]', 4, "did you mean 'speed'?"),
        ("# A garden at 20 °C", "```toml", 1, "Markdown fence"),
        ("# A garden at 20 °C", '{"format": 1}', 1, "JSON"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_refused_with_file_line_and_cause(clean, wrong, line, cause):
    message = refusal(garden.TEXT.replace(clean, wrong))
    assert message.startswith(f"garden.toml, line {line}: ")
    assert cause in message
    assert "\n" not in message
    assert len(message) < 200


def wall_of(segments):
    return "[[wall]]\npoints = [" + "[0, 0], " * segments + "[1, 1]]\n"


SPOUT = "[[spout]]\nposition = [0, 0]\n"


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (wall_of(60_000) + wall_of(40_001), "line 4: 100,001 wall segments: the limit is 100,000"),
        ("wall = [{points = [" + "[0, 0], " * 100_004 + "]}]", "segments: the limit is 100,000"),
        ("\nspout = [" + "{}, " * 1001 + "]", "line 2: 1,001 emitters: the limit is 1,000"),
        ("seed = [" + "1, " * 200_003 + "]", "line 1: seed: the limit is 200,002 numbers"),
        (f'title = "{"a" * 200_000}"', "line 1: title: the limit is 200 characters"),
        (SPOUT * 1001, "line 2001: 1,001 emitters: the limit is 1,000"),
        ((SPOUT + "pool = 10_000_001\n") * 2, "pool slots: the limit is 20,000,000"),
        ("[[sprinkler]]\nposition = [0, 0]\narms = 64\npool = 400_000", "is 20,000,000"),
        ("[[sprinkler]]\nposition = [0, 0]\narms = 65", "1 to 64"),
        (SPOUT + "rate = 10_000_001", "0 to 10,000,000"),
        (SPOUT + "speed = 10_001", "0 to 10,000 m/s"),
        ("[[droplet]]\nposition = [0, 0]\nvelocity = [8000, 8000]", "10,000 m/s"),
        ("[[spout]]\nposition = [0, 1_000_001]", "-1,000,000 to 1,000,000 m"),
        ("[world]\ntick_rate = 9", "10 to 10,000"),
        ("[world]\ntick_rate = 10_001", "10 to 10,000"),
        ("\n[liquid]\nspacing = 0.0001", "line 3: liquid.spacing: 0.0001 m is too fine"),
        ("\n[[water]]\nbounds = [0, 0, 1000, 1000]", "line 2: water: it takes 400,000,000"),
        ("seed = -1", "0 to 9,223,372,036,854,775,807"),
    ],
    ids=lambda value: value[-25:],
)
def test_past_a_limit_the_refusal_names_it(text, limit):
    assert limit in refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        wall_of(1) * 100_001,
        wall_of(100_001),
        "wall = [" + "{points = [[0, 0], [1, 1]]},\n" * 100_001 + "]",
        "[ Fan ]  # of many\n" * 1001,
        f'[puzzle]\nhint = "{"a" * 200_000}"',
    ],
    ids=lambda text: text[:12],
)
def test_a_huge_file_past_a_limit_is_refused_without_being_parsed(monkeypatch, text):
    monkeypatch.delattr(tomllib, "loads")
    assert "the limit is" in refusal(text)


def test_the_count_takes_no_pivot_comment_or_text_for_a_segment_or_an_item():
    wall = (
        "[[wall]]\npivot = [0, 0]\npoints = [  # [0, 0], [1, 1], [\n" + "[0, 0], " * 50_001 + "]\n"
    )
    hint = f'[puzzle]\nhint = """\n{SPOUT}"""\n'
    assert past_a_limit(wall * 2 + hint + SPOUT * 1000) is None


def test_too_many_items_in_a_replays_scene_are_refused_before_any_is_made():
    with pytest.raises(SceneError, match="1,001 emitters"):
        scene_from_data({"spout": [{}] * 1001})
    with pytest.raises(SceneError, match="100,002 wall segments"):
        scene_from_data({"wall": [{"points": [None] * 50_002}] * 2})


def test_a_scene_at_the_limits_is_read():
    scene = scene_from_text((SPOUT + "pool = 20_000\nrate = 1e7\nspeed = 1e4\n") * 1000)
    assert scene.pool_slots == limits.POOL_SLOTS


def test_a_file_past_16_mb_is_refused(tmp_path):
    with (tmp_path / "big.toml").open("wb") as file:
        file.truncate(limits.SCENE_BYTES + 1)
    with pytest.raises(SceneError, match=r"big\.toml: too large.* 16 MB"):
        load_scene(tmp_path / "big.toml")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("fountian", "did you mean 'fountain'"),
        ("gone.toml", "no such file"),
        (".", "is a folder"),
        ("x" * 5000, "no file or bundled scene"),
        ("a\0b", "no file or bundled scene"),
        ("picture.png", "not a text file"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_what_is_no_scene_is_refused(tmp_path, monkeypatch, source, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    with pytest.raises(SceneError, match=cause):
        load_scene(source)


def test_a_file_comes_before_a_bundled_scene_and_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fountain").write_text('title = "Mine"')
    (tmp_path / "sprinkler").mkdir()
    assert load_scene("fountain").title == "Mine"
    assert not is_bundled(locate_scene("fountain"))
    assert is_bundled(locate_scene("sprinkler"))


def test_bundled_names_are_unique_and_all_open():
    names = [*bundled_scenes(), *bundled_puzzles()]
    assert names[0] == "welcome"
    assert len(set(names)) == len(names)
    assert all(load_scene(name).title for name in names)


def test_a_puzzle_may_go_without_its_number_unless_a_scene_has_that_name():
    assert locate_scene("ramp") == bundled_puzzles()["01-ramp"]
    assert locate_scene("sprinkler") == bundled_scenes()["sprinkler"]


@given(strategies.scenes())
def test_a_scene_survives_json(scene):
    assert scene_from_data(json.loads(json.dumps(scene_to_data(scene)))) == scene


PIECES = [*"[]{}=,.#\"'\\\n\t -_e09\xa0“", '"""', "'''", "nan", "inf", "1e999", "true"]
PIECES += ["1979-05-27", "[[wall]]\n", "[air]\n", "[spout.name]\n", "items = 1\n", "wall = 3\n"]
SPLICES = st.tuples(st.integers(0, len(garden.TEXT)), st.integers(0, 9), st.sampled_from(PIECES))


def scene_or_refusal(read, *given):
    try:
        assert read(*given).table
    except SceneError as error:
        assert "\n" not in str(error)


@settings(max_examples=300)
@given(st.lists(SPLICES, min_size=1, max_size=4))
def test_a_damaged_file_gives_a_scene_or_a_scene_error(splices):
    text = garden.TEXT
    for at, cut, piece in splices:
        text = text[:at] + piece + text[at + cut :]
    scene_or_refusal(scene_from_text, text)


KEYS = st.sampled_from(
    [*ITEMS, *SETTINGS, "format", "controls", "name", "points", "position", "bounds", "a\nb"]
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(KEYS, JUNK, max_size=2) | JUNK, KEYS)
def test_any_data_gives_a_scene_or_a_scene_error(data, table):
    scene_or_refusal(scene_from_data, data)
    scene_or_refusal(part_from_data, table, data)
