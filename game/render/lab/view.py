"""One view of the world for instruments to draw on, with labels that keep clear of each other."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import pygame
from numpy.typing import ArrayLike

from game.lab.flight import Flight
from game.render import draw, text
from game.render.camera import Camera
from game.render.palette import Color, Palette, Rgb, faded
from game.scene.params import Vec

_LABEL = 12  # pixels of text at scale 1
_TURNS = (0, 45, -45, 90, -90, 135, -135, 180)  # degrees from a label's first choice of side
_REACHES = (5, 24, 48)  # pixels from its point

Colors = dict[Flight, Rgb]


class _Label(NamedTuple):
    words: str
    at: Vec
    side: Vec
    color: Color
    size: float


@dataclass
class LabView:
    surface: pygame.Surface
    camera: Camera
    palette: Palette
    scale: float
    crowded: bool = False
    taken: list[pygame.Rect] = field(default_factory=list)  # what labels keep clear of
    _labels: list[_Label] = field(default_factory=list)

    def outline(self, pixels: ArrayLike, width: float) -> None:
        """Goes under a line, so that it stands out where the water is crowded."""
        if self.crowded:
            color = faded(self.palette.sky_top, 0.6)
            draw.polyline(self.surface, pixels, color, width + 4 * self.scale)

    def caption(self, words: str, at: Vec, anchor: str, color: Color, size: float) -> None:
        """A label that keeps its place."""
        size *= self.scale
        self.taken.append(
            text.label(self.surface, words, at, self.palette, size, anchor=anchor, color=color)
        )

    def shows(self, pixel: Vec) -> bool:
        width, height = self.surface.get_size()
        return 0 <= pixel[0] < width and 0 <= pixel[1] < height

    def arrow(self, tail: Vec, vector: Vec, pixels_each: float, color: Color, width: float) -> Vec:
        """From a pixel, along a vector of the world. Returns its tip, or its last pixel in view."""
        dx, dy = (part * pixels_each * self.scale for part in self.camera.direction(vector))
        tip = tail[0] + dx, tail[1] + dy
        self.outline([tail, tip], width * self.scale)
        draw.arrow(self.surface, tail, tip, color, width * self.scale)
        shaft = [(tail[0] + dx * at / 8, tail[1] + dy * at / 8) for at in range(9)]
        seen = [pixel for pixel in shaft if self.shows(pixel)]
        self.taken += [pygame.Rect(pixel, (1, 1)) for pixel in seen]
        return seen[-1] if seen else tip

    def label(self, words: str, at: Vec, side: Vec, color: Color, size: float = _LABEL) -> None:
        """Asks for words beside the pixel `at`: towards `side`, or else wherever they fit."""
        if self.shows(at):
            self._labels.append(_Label(words, at, side, color, size * self.scale))

    def draw_labels(self) -> None:
        """Last, so that they lie over everything. The first asked for has the first choice."""
        for words, at, side, color, size in self._labels:
            pill = text.label_rect(words, size)
            first = math.atan2(side[1], side[0])
            places = (
                self._beside(pill, at, first + math.radians(turn), reach * self.scale)
                for reach in _REACHES
                for turn in _TURNS
            )
            covered = [*self.taken, pygame.Rect(at, (1, 1))]
            place = _clearest(places, covered)
            self.taken.append(
                text.label(self.surface, words, place.center, self.palette, size, color=color)
            )

    def _beside(self, pill: pygame.Rect, at: Vec, angle: float, reach: float) -> pygame.Rect:
        dx, dy = math.cos(angle), math.sin(angle)
        edge = max(abs(dx), abs(dy))
        x = at[0] + dx * reach + dx / edge * pill.width / 2
        y = at[1] + dy * reach + dy / edge * pill.height / 2
        return pill.move_to(center=(x, y)).clamp(self.surface.get_rect())


def _clearest(places: Iterable[pygame.Rect], covered: list[pygame.Rect]) -> pygame.Rect:
    """The first that covers nothing, or else the one that covers least."""

    def hidden(place: pygame.Rect) -> int:
        return sum(math.prod(place.clip(covered[at]).size) for at in place.collidelistall(covered))

    tried = []
    for place in places:
        if place.collidelist(covered) < 0:
            return place
        tried.append(place)
    return min(tried, key=hidden)


def flight_colors(followed: Flight | None, pinned: list[Flight], palette: Palette) -> Colors:
    """For those that do not take their water's colour."""
    spare = palette.series[1:]
    colors = {flight: spare[at % len(spare)] for at, flight in enumerate(pinned)}
    if followed and followed not in colors:
        colors[followed] = palette.text
    return colors


def color_of(flight: Flight, colors: Colors, palette: Palette) -> Rgb:
    return colors.get(flight) or palette.water(flight.color)
