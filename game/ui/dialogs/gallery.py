"""A picker with pictures, for the bundled scenes and for the puzzles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import pygame

from game.base.errors import InputError
from game.render.palette import PALETTES
from game.render.thumbnails import SIZE, Thumbnails
from game.scene.reading import load_scene
from game.ui.dialogs.dialog import HEAD, PAD, Dialog, card, centred, heading, veil
from game.ui.widgets import paint
from game.ui.widgets.basic import Clickable, Icon, TextLabel, Widget, paragraph
from game.ui.widgets.icons import icon
from game.ui.widgets.panel import Panel, PanelLayer
from game.ui.widgets.theme import SMALL, TITLE, Theme

_TILE = 232  # the least width of one, at scale 1


@cache
def _caption(path: Path) -> tuple[str, str]:
    try:
        scene = load_scene(path)
    except InputError as error:
        return path.stem, str(error)
    return scene.title or path.stem, scene.description


@dataclass
class Tile(Clickable):
    path: Path
    picture: pygame.Surface | None
    chosen: bool

    def paint(self, surface: pygame.Surface, theme: Theme, hot: bool) -> None:
        border = theme["accent" if hot or self.chosen else "line"]
        paint.box(surface, self.rect, theme["raised" if hot else "panel"], theme.px(8), border)
        frame = picture_frame(theme, self.rect)
        if self.picture is not None:
            surface.blit(self.picture, frame)
        else:
            paint.box(surface, frame, theme["sunken"])
            mark = icon(theme, "drop", "line", theme.px(36))
            surface.blit(mark, mark.get_rect(center=frame.center))


def picture_frame(theme: Theme, tile: pygame.Rect) -> pygame.Rect:
    pad = theme.px(6)
    width = tile.width - 2 * pad
    return pygame.Rect(tile.x + pad, tile.y + pad, width, width * SIZE[1] // SIZE[0])


class Gallery(Dialog):
    def __init__(
        self,
        title: str,
        paths: Sequence[Path],
        theme: Theme,
        pick: Callable[[Path], object],
        close: Callable[[], object],
        scores: Mapping[Path, int] | None = None,
        chapters: Mapping[Path, str] | None = None,
    ) -> None:
        """With `scores` these are levels: numbered, and marked where they are solved.

        `chapters` gives the heading that stands above some of them.
        """
        self._chapters = chapters or {}
        self._title = title
        self._paths = paths
        self._pick = pick
        self._close = close
        self._scores = scores
        self._thumbnails = Thumbnails(SIZE, PALETTES[theme.name])
        self._scaled: dict[Path, pygame.Surface] = {}
        self._columns = 1
        self._chosen: int | None = None  # by the arrow keys

    def cancel(self) -> None:
        self._close()

    def closed(self) -> None:
        self._thumbnails.close()

    def key(self, name: str) -> None:
        steps = {"Left": -1, "Right": 1, "Tab": 1, "Up": -1, "Down": 1}
        if name in steps and self._paths:
            if self._chosen is None:
                self._chosen = 0
            elif name in ("Up", "Down"):
                self._chosen = self._in_next_row(self._chosen, steps[name])
            else:
                self._chosen = min(max(self._chosen + steps[name], 0), len(self._paths) - 1)
        elif name == "Enter" and self._chosen is not None:
            self._pick(self._paths[self._chosen])

    def panels(self, theme: Theme, window: pygame.Rect) -> list[Panel]:
        rect, pad, gap = centred(theme, window, 1160, 760), theme.px(PAD), theme.px(12)
        body = pygame.Rect(rect.x + pad, rect.y + theme.px(HEAD), rect.width - pad - 4, 0)
        body.height = rect.bottom - theme.px(10) - body.top
        width = rect.width - 2 * pad + gap
        self._columns = max(width // theme.px(_TILE), 1)
        rects: list[pygame.Rect] = []
        widgets: list[Widget] = []
        for numbers in self._rows():
            top = rects[-1].bottom + gap if rects else 0
            if chapter := self._chapters.get(self._paths[numbers[0]]):
                line = pygame.Rect(0, top, width - gap, theme.px(34))
                widgets.append(TextLabel(line, chapter, "accent", TITLE, bold=True))
                top = line.bottom + theme.px(2)
            row = self._row(theme, numbers, top, width // self._columns, gap)
            rects += [each.rect for each in row if isinstance(each, Tile)]
            widgets += row
        tiles = Panel("list", body, widgets, "card", PanelLayer.LIST, subject=self._title)
        tiles.length = rects[-1].bottom + gap if rects else 0
        tiles.focus = None if self._chosen is None else rects[self._chosen]
        head = card(rect, heading(theme, rect, self._title, self._close))
        return [veil(window, self._close), head, tiles]

    def _in_next_row(self, number: int, step: int) -> int:
        rows = self._rows()
        at = next(at for at, row in enumerate(rows) if number in row)
        row = rows[min(max(at + step, 0), len(rows) - 1)]
        return row[min(rows[at].index(number), len(row) - 1)]

    def _rows(self) -> list[list[int]]:
        """The numbers of the tiles in each. A chapter starts a row."""
        rows: list[list[int]] = []
        for number, path in enumerate(self._paths):
            if not rows or len(rows[-1]) == self._columns or path in self._chapters:
                rows.append([])
            rows[-1].append(number)
        return rows

    def _row(
        self, theme: Theme, numbers: list[int], top: int, pitch: int, gap: int
    ) -> list[Widget]:
        """Its tiles are all as tall as the one with the most to say."""
        first = numbers[0]
        rects = [pygame.Rect((at - first) * pitch, top, pitch - gap, 0) for at in numbers]
        widgets = [each for at in numbers for each in self._tile(theme, at, rects[at - first])]
        bottom = max(each.rect.bottom for each in widgets) + theme.px(10)
        for each in rects:
            each.height = bottom - top
        return widgets

    def _tile(self, theme: Theme, number: int, rect: pygame.Rect) -> list[Widget]:
        path, frame = self._paths[number], picture_frame(theme, rect)
        title, description = _caption(path)
        picture, pick = self._picture(path, frame.size), partial(self._pick, path)
        line = frame.inflate(-theme.px(8), 0)
        line = line.move_to(top=frame.bottom + theme.px(6), height=paint.line_height(theme))
        widgets: list[Widget] = [Tile(rect, pick, path, picture, number == self._chosen)]
        width = line.width
        if self._scores is not None:
            title = f"{number + 1}. {title}"
            if path in self._scores:
                score = f"{self._scores[path]:,}"
                words = line.move_to(width=paint.width_of(theme, score), right=line.right)
                mark = line.move_to(width=theme.px(18), right=words.left - theme.px(3))
                widgets += [TextLabel(words, score, "good"), Icon(mark, "check", "good")]
                line.width = mark.left - line.left
        name = paragraph(theme, title, line.topleft, line.width, "text", bold=True)
        under = name[-1].rect.move(0, theme.px(2)).bottomleft
        return widgets + name + paragraph(theme, description, under, width, size=SMALL)

    def _picture(self, path: Path, size: tuple[int, int]) -> pygame.Surface | None:
        if path not in self._scaled or self._scaled[path].size != size:
            made = self._thumbnails.get(path)
            if made is None:
                return None
            self._scaled[path] = pygame.transform.smoothscale(made.convert(), size)
        return self._scaled[path]
