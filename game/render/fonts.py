"""Fonts that draw any script that pygame_gui ships a font for, in the right direction."""

import functools
import importlib.util
import itertools
import re
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

import pygame

from game.render.bidi import embedding_levels, visual_order

_FACES = {
    "regular": "NotoSans-Regular.ttf",
    "bold": "NotoSans-Bold.ttf",
    "mono": "FiraCode-Regular.ttf",
}
# Tried in order for a character that the face lacks. Fira Code has the arrows and signs.
_FALLBACKS = (
    "FiraCode-Regular.ttf",
    "NotoSansArabic-{}.ttf",
    "NotoSansHebrew-{}.ttf",
    "NotoSansGeorgian-{}.ttf",
    "NotoSansSC-{}.otf",
    "NotoSansJP-{}.otf",
    "NotoSansKR-{}.ttf",
)
_SHAPED_AS = {"NotoSansArabic": "Arab", "NotoSansHebrew": "Hebr"}  # ISO 15924, for HarfBuzz
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_LATIN_1 = re.compile("[ -~\xa0-\xff]*")
_UNASSIGNED = "\U0010fffd"  # no font has it, so each draws its box for a missing glyph
_SAMPLE_SIZE = 16  # pixels


class _Run(NamedTuple):
    """Neighbouring characters of one font and one direction."""

    file: str
    level: int  # odd runs read right to left
    text: str


class FallbackFont(pygame.Font):
    """One line of any text, even of no width. Its height and baseline are those of its face."""

    def __init__(self, face: str, size: int) -> None:
        super().__init__(_folder() / _FACES[face], size)
        self._face = face

    def size(self, text: Any, /) -> tuple[int, int]:
        if _LATIN_1.fullmatch(text):
            return super().size(text)
        return sum(font.size(run)[0] for font, run in self._runs(text)), self.get_height()

    def render(self, text: Any, antialias: bool, color: Any) -> pygame.Surface:  # type: ignore[override]
        size = self.size(text)
        if size[0] and _LATIN_1.fullmatch(text):
            return super().render(text, antialias, color)
        line, x = pygame.Surface(size, pygame.SRCALPHA), 0
        for font, run in self._runs(text):
            if width := font.size(run)[0]:  # SDL refuses text of no width
                top = self.get_ascent() - font.get_ascent()
                line.blit(font.render(run, antialias, color), (x, top))
                x += width
        return line

    def _runs(self, text: str) -> list[tuple[pygame.Font, str]]:
        return [
            (_loaded(run.file, self.point_size, run.level % 2), run.text)
            for run in _split(text, self._face)
        ]


def font(size: float, face: str = "regular") -> FallbackFont:
    if not pygame.font.get_init():
        pygame.font.init()
    return _font(max(round(size), 1), face)


@functools.cache
def _folder() -> Path:
    """Found without the time that importing pygame_gui takes."""
    package = importlib.util.find_spec("pygame_gui")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("pygame_gui, which holds the fonts, is not installed")
    return Path(package.origin).parent / "data"


@functools.lru_cache(maxsize=64)
def _font(size: int, face: str) -> FallbackFont:
    pygame.register_quit(_font.cache_clear)  # a font does not outlive pygame.quit()
    return FallbackFont(face, size)


@functools.lru_cache(maxsize=64)
def _loaded(file: str, size: int, right_to_left: int) -> pygame.Font:
    pygame.register_quit(_loaded.cache_clear)
    loaded = pygame.Font(_folder() / file, size)
    if script := _SHAPED_AS.get(file.partition("-")[0]):
        loaded.set_script(script)
    if right_to_left:
        loaded.set_direction(pygame.DIRECTION_RTL)
    return loaded


@functools.lru_cache(maxsize=1024)
def _split(text: str, face: str) -> list[_Run]:
    """From left to right."""
    text = _UNPRINTABLE.sub(" ", text)
    files: list[str] = []
    for character in text:
        # Accents and joiners are shaped together with the letter before them.
        attached = files and unicodedata.category(character) in ("Mn", "Me", "Cf")
        files.append(files[-1] if attached else _file_with(character, face))
    keyed = zip(files, embedding_levels(text), text, strict=True)
    runs = [
        _Run(file, level, "".join(character for *_, character in group))
        for (file, level), group in itertools.groupby(keyed, key=lambda each: each[:2])
    ]
    return [runs[at] for at in visual_order([run.level for run in runs])]


@functools.lru_cache(maxsize=8192)
def _file_with(character: str, face: str) -> str:
    """SDL does not say whether a font has a glyph, so this looks at what it draws."""
    weight = "Bold" if face == "bold" else "Regular"
    files = (_FACES[face], *(name.format(weight) for name in _FALLBACKS), _FACES["regular"])
    having = (each for each in files if _sample(each, character) != _sample(each, _UNASSIGNED))
    return next(having, files[0])


def _sample(file: str, character: str) -> bytes:
    sampled = _loaded(file, _SAMPLE_SIZE, False)
    if not sampled.size(character)[0]:
        return b""
    return pygame.image.tobytes(sampled.render(character, True, "white"), "RGBA")
