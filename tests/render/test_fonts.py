import pygame
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from game.render.bidi import embedding_levels, visual_order
from game.render.fonts import font


def pixels(text, face="regular"):
    return pygame.image.tobytes(font(20, face).render(text, True, "white"), "RGBA")


@pytest.mark.parametrize("face", ["regular", "bold", "mono"])
def test_each_script_has_glyphs_of_its_own(face):
    """Two characters that a font lacks would both be its box."""
    letters = "水们働のカ한글معשםკაЖद→≈√\ue123"
    assert len({pixels(letter, face) for letter in letters}) == len(letters)


def test_arabic_letters_join():
    assert font(20).size("سسس")[0] < 0.9 * 3 * font(20).size("س")[0]


def test_hebrew_starts_at_the_right():
    width = font(20).size("ש")[0]
    word = font(20).render("שו", True, "white")
    end = word.subsurface(word.width - width, 0, width, word.height)
    assert pygame.image.tobytes(end, "RGBA") == pixels("ש")


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("car אבג דה.", "car הד גבא."),
        ("אבג car 2!", "!car 2 גבא"),
        ("אב 2.5 גד", "דג 2.5 בא"),
        ("a אב 12, b", "a 12 בא, b"),
    ],
)
def test_mixed_directions_are_ordered_as_unicode_says(stored, shown):
    assert "".join(stored[at] for at in visual_order(embedding_levels(stored))) == shown


@given(st.text(st.characters(exclude_categories=()), max_size=8))
@example("\ufe0f")
@example("\u202a")
@example("a\0\ud800")
def test_any_text_is_drawn_at_its_measured_size(text):
    assert font(13).render(text, True, "white").size == font(13).size(text)
