"""Words and numbers on a picture. This needs no kernel, so it works while they compile."""

import functools

import pygame

from game.render.commands import submit
from game.render.fonts import font
from game.render.palette import Color, Palette, Rgb, faded
from game.scene.params import Vec

_LONGEST = 300  # characters; a longer line fits no view
_FAR = 1e6  # pixels; a Rect cannot hold every float
_LENGTHS = ((1e3, "km"), (1.0, "m"), (1e-2, "cm"), (1e-3, "mm"), (1e-6, "µm"))


@functools.lru_cache(maxsize=512)
def measure(text: str, size: float = 14, face: str = "regular") -> tuple[int, int]:
    return font(size, face).size(text[:_LONGEST])


@functools.lru_cache(maxsize=512)
def _rendered(text: str, color: Color, size: float, face: str) -> pygame.Surface:
    picture = font(size, face).render(text, True, color[:3])
    if len(color) == 4:
        picture.set_alpha(color[3])
    return picture


def _placed(picture: pygame.Surface, anchor: str, at: Vec) -> pygame.Rect:
    x, y = (round(part) if abs(part) < _FAR else _FAR for part in at)
    return picture.get_rect(**{anchor: (x, y)})


def write(
    surface: pygame.Surface,
    text: str,
    at: Vec,
    color: Color,
    size: float = 14,
    *,
    anchor: str = "topleft",
    face: str = "regular",
) -> pygame.Rect:
    """`anchor` names the point of the text's Rect that is put `at`."""
    picture = _rendered(text[:_LONGEST], color, size, face)
    place = _placed(picture, anchor, at)
    submit(surface.blit, picture, place.topleft)
    return place


@functools.lru_cache(maxsize=64)
def _pill(size: tuple[int, int], fill: Rgb, edge: Rgb) -> pygame.Surface:
    """Drawn large and scaled down, which smooths its corners."""
    large = pygame.Surface((size[0] * 3, size[1] * 3), pygame.SRCALPHA)
    large.fill(faded(edge, 0))
    pygame.draw.rect(large, faded(fill, 0.9), large.get_rect(), border_radius=size[1])
    pygame.draw.rect(large, edge, large.get_rect(), 3, border_radius=size[1])
    return pygame.transform.smoothscale(large, size)


def label_rect(text: str, size: float) -> pygame.Rect:
    """The space that `label` would take."""
    return pygame.Rect((0, 0), measure(text, size)).inflate(size, size / 3)


def label(
    surface: pygame.Surface,
    text: str,
    at: Vec,
    palette: Palette,
    size: float = 13,
    *,
    anchor: str = "center",
    color: Color | None = None,
) -> pygame.Rect:
    """Text on a pill, which can be read over water. It is kept inside the surface."""
    words = _rendered(text[:_LONGEST], color or palette.text, size, "regular")
    padded = words.get_rect().inflate(round(size), round(size / 3))
    pill = _pill(padded.size, palette.panel, palette.border)
    place = _placed(pill, anchor, at).clamp(surface.get_clip())
    submit(surface.blit, pill, place.topleft)
    submit(surface.blit, words, words.get_rect(center=place.center))
    return place


def metres(length: float) -> str:
    """A length to three figures, in the unit that suits it."""
    rounded = float(f"{length:.3g}")
    fitting = (each for each in _LENGTHS if (abs(rounded) or 1) >= each[0])
    factor, unit = next(fitting, _LENGTHS[-1])
    return f"{rounded / factor:g} {unit}"
