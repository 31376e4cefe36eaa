import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.base.errors import SceneError
from game.base.files import decode
from game.scene import edits
from game.scene.catalog import bundled_scenes
from game.scene.edits import Add, Remove, Set
from game.scene.items import Drain, Spout, Wall
from game.scene.reading import load_scene, scene_from_text
from game.scene.settings import Air
from game.scene.writing import save_scene, scene_to_text
from tests.scene import garden, handwriting, strategies

ROOF = "# The roof\n[[wall]]\npoints = [\n    [1, 2],    # eaves\n    [3.5, 1],\n]\n\n"


def saved_after(*changes, like=garden.TEXT):
    scene = scene_from_text(like)
    for edit in changes:
        scene, _ = edits.apply(scene, edit)
    text = scene_to_text(scene, like)
    assert scene_from_text(text) == scene
    return text


@given(strategies.scenes())
def test_any_scene_reads_back_exactly_from_strict_toml(tmp_path_factory, scene):
    path = tmp_path_factory.mktemp("scene") / "scene.toml"
    save_scene(scene, path)
    assert tomllib.loads(path.read_text(encoding="utf-8"))["format"] == 1
    assert load_scene(path) == scene


@given(st.data())
def test_saving_again_after_any_edits_reads_back_exactly(data):
    scene, text = garden.SCENE, garden.TEXT
    for _ in range(3):
        for _ in range(2):
            scene = strategies.tried(scene, data.draw(strategies.edits_of(scene)))
        text = scene_to_text(scene, text)
        assert scene_from_text(text) == scene
        assert scene_to_text(scene, text) == text
    assert all(comment in text for comment in ("# A garden", "# --- Walls", "# The end", "# m/s²"))


@settings(max_examples=25)
@given(strategies.scenes(), handwriting.hands, st.data())
def test_saving_over_any_handwriting_reads_back_and_keeps_every_comment(scene, hand, data):
    like = hand.scene(scene)
    tomllib.loads(like)
    assert scene_from_text(like) == scene
    for _ in range(3):
        edit = data.draw(strategies.edits_of(scene))
        # These may take a table away, and its comments with it.
        if not isinstance(edit, Remove) and "name" not in getattr(edit, "values", ()):
            scene = strategies.tried(scene, edit)
    text = scene_to_text(scene, like)
    tomllib.loads(text)
    assert scene_from_text(decode(text.encode())) == scene
    assert [comment for comment in hand.comments if text.count(comment) != 1] == []


@pytest.mark.parametrize("path", bundled_scenes().values(), ids=lambda path: path.stem)
def test_an_unchanged_scene_saves_as_the_same_text(path):
    text = path.read_text(encoding="utf-8")
    assert scene_to_text(load_scene(path), text) == text


def test_a_change_touches_only_its_value():
    assert saved_after(Set("jet", {"speed": 12.5})) == garden.TEXT.replace("10.5", "12.5")


def test_a_new_key_joins_its_table():
    expected = garden.TEXT.replace("on = false\n", "on = false\nangle = 45\n")
    assert saved_after(Set("jet", {"angle": 45})) == expected


def test_a_new_item_follows_its_kind():
    new = '\n[[spout]]\nname = "spout-2"\nposition = [1, 1]\n'
    expected = garden.TEXT.replace("9000\n", "9000\n" + new)
    assert saved_after(Add(Spout(position=(1, 1)))) == expected


def test_a_table_with_only_defaults_is_still_written():
    assert saved_after(Add(Air())) == garden.TEXT.replace("m/s²\n", "m/s²\n\n[air]\n")


def test_a_removed_item_takes_only_its_own_comments():
    named = garden.TEXT.replace("bowl\n[[wall]]\n", 'bowl\n[[wall]]\nname = "wall-2"\n')
    assert saved_after(Remove("wall-1")) == named.replace(ROOF, "")


def test_a_renamed_item_keeps_its_comments():
    assert saved_after(Set("jet", {"name": "hose"})) == garden.TEXT.replace('"jet"', '"hose"')


def test_comments_inside_a_changed_list_move_above_it():
    text = saved_after(Set("wall-1", {"points": [(0, 0), (1, 1)]}))
    assert "[[wall]]\n# eaves\npoints = [[0, 0], [1, 1]]\n" in text


def test_the_comment_of_a_key_that_goes_stays():
    like = "[[spout]]\nposition = [0, 0]\nmass = 0.002  # heavy\n"
    text = saved_after(Set("spout-1", {"diameter": 0.01}), like=like)
    assert "# heavy" in text
    assert "mass" not in text


def test_the_opening_comment_outlives_the_first_item():
    like = "# By Year 9\n[[wall]]\npoints = [[0, 0], [1, 1]]\n"
    assert saved_after(Remove("wall-1"), like=like) == "# By Year 9\nformat = 1\n"


@pytest.mark.parametrize(("clean", "theirs"), garden.SPELLINGS)
def test_saving_writes_the_clean_spelling(clean, theirs):
    text = saved_after(like=garden.TEXT.replace(clean, theirs))
    assert text.split() == garden.TEXT.split()


INLINE = """# Written with no heading
title = "Dotted"
forces.gravity = [0, -1.62]  # the Moon
seed = 3
forces.drag = 0              # a default, written on purpose
world = {tick_rate=60}  # slow
spout.position = [0, 1]
wall = [
    { points = [[-2, 3], [1, 2]] },  # the ramp
    # a note on the shelf
    { points = [[2, 1], [3, 1]], name = "a, {b} = c" }
]
drain = [{bounds = [0, 0, 1, 1]}]
"""


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (Set("scene", {"title": "Mine"}), '"Dotted"', '"Mine"'),
        (Set("forces", {"gravity": (0, -3)}), "-1.62", "-3"),
        (Set("forces", {"wind": (1, 0)}), "purpose\n", "purpose\nforces.wind = [1, 0]\n"),
        (Set("world", {"tick_rate": 90}), "tick_rate=60", "tick_rate = 90"),
        (Set("spout-1", {"rate": 7}), "[0, 1]\n", "[0, 1]\nspout.rate = 7\n"),
        (Set("wall-1", {"friction": 0.75}), "[1, 2]] }", "[1, 2]], friction = 0.75 }"),
        (Remove("wall-1"), "    { points = [[-2, 3], [1, 2]] },  # the ramp\n", ""),
        (
            Add(Wall(name="new", points=[(0, 0), (1, 0)])),
            'c" }\n',
            'c" },\n    { name = "new", points = [[0, 0], [1, 0]] }\n',
        ),
        (
            Add(Drain(name="new", bounds=(1, 1, 2, 2))),
            "1]}]",
            '1]}, {name = "new", bounds = [1, 1, 2, 2]}]',
        ),
    ],
)
def test_dotted_keys_and_inline_tables_change_only_where_the_scene_did(edit, old, new):
    assert INLINE.count(old) == 1
    assert saved_after(edit, like=INLINE) == INLINE.replace(old, new)


@given(st.data())
def test_saving_over_inline_tables_after_any_edits_reads_back_exactly(data):
    scene, text = scene_from_text(INLINE), INLINE
    for _ in range(4):
        scene = strategies.tried(scene, data.draw(strategies.edits_of(scene)))
        text = scene_to_text(scene, text)
        assert scene_from_text(text) == scene
    assert all(comment in text for comment in ("# Written", "# the Moon", "# slow"))


@given(st.integers(0, len(INLINE)), st.text('[]{}=#,"\n.a1', max_size=3))
def test_saving_over_broken_inline_tables_mends_them(at, junk):
    scene = scene_from_text(INLINE)
    assert scene_from_text(scene_to_text(scene, INLINE[:at] + junk + INLINE[at + 1 :])) == scene


@given(st.integers(0, len(garden.TEXT)), st.text("[]{}=#\"'\\\n.a1\x01", max_size=4))
def test_saving_over_a_broken_file_mends_it(at, junk):
    text = scene_to_text(garden.SCENE, garden.TEXT[:at] + junk + garden.TEXT[at + 2 :])
    assert scene_from_text(text) == garden.SCENE


def test_a_copy_takes_the_comments_of_its_model(tmp_path):
    (tmp_path / "old.toml").write_bytes(garden.TEXT.replace("\n", "\r\n").encode("utf-16"))
    save_scene(garden.SCENE, tmp_path / "new.toml", like=tmp_path / "old.toml")
    assert (tmp_path / "new.toml").read_bytes() == garden.TEXT.encode()


def test_a_long_wall_is_wrapped():
    text = saved_after(Add(Wall(points=[(x / 7, x / 3) for x in range(200)])))
    assert max(map(len, text.splitlines())) <= 100


def test_what_is_no_scene_is_not_saved(tmp_path):
    with pytest.raises(SceneError, match="expected a Scene"):
        save_scene(tmp_path / "a.toml", garden.SCENE)


def test_a_byte_order_mark_inside_a_text_survives(tmp_path):
    scene = scene_from_text("").changed({"description": "one\n\ufefftwo"})
    save_scene(scene, tmp_path / "scene.toml")
    assert load_scene(tmp_path / "scene.toml") == scene
