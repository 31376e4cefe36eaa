"""The colours of the world: dark for screens, light for projectors."""

import functools
from dataclasses import dataclass

Rgb = tuple[int, int, int]
Rgba = tuple[int, int, int, int]
Color = Rgb | Rgba

WHITE: Rgb = (255, 255, 255)
BLACK: Rgb = (0, 0, 0)


def rgb(text: str) -> Rgb:
    """From "#rrggbb"."""
    return int(text[1:3], 16), int(text[3:5], 16), int(text[5:7], 16)


def mix(start: Color, end: Color, fraction: float) -> Rgb:
    red, green, blue = (round(start[at] + (end[at] - start[at]) * fraction) for at in range(3))
    return red, green, blue


def faded(color: Color, opacity: float) -> Rgba:
    return color[0], color[1], color[2], round(255 * min(max(opacity, 0.0), 1.0))


def packed(color: Color) -> int:
    """As 0xRRGGBB, which is how kernels take a colour."""
    return color[0] << 16 | color[1] << 8 | color[2]


def luma(color: Color) -> float:
    """How bright it looks, from 0 to 1."""
    return (0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2]) / 255


@functools.lru_cache(maxsize=2048)
def _visible(color: str, on_dark: bool) -> Rgb:
    own = rgb(color)
    light = luma(own)
    if on_dark:
        return mix(own, WHITE, (0.3 - light) / (1 - light)) if light < 0.3 else own
    if light > 0.45:  # squaring deepens a colour, where scaling alone would grey it
        own = own[0] ** 2 // 255, own[1] ** 2 // 255, own[2] ** 2 // 255
    return mix(own, BLACK, 1 - 0.45 / max(luma(own), 0.45))


@dataclass(frozen=True)
class Palette:
    name: str
    dark: bool
    outside: Rgb  # beyond the world's bounds
    sky_top: Rgb
    sky_bottom: Rgb
    border: Rgb  # the world's bounds
    grid: Rgb
    solid: Rgb  # behind a plane
    wall: Rgb
    springy: Rgb  # a wall that gives back most of an impact
    own: Rgb  # the player's parts in a puzzle
    metal: Rgb  # nozzles and pivots
    arm: Rgb
    hub: Rgb
    drain: Rgb
    goal: Rgb
    fan: Rgb
    text: Rgb
    muted: Rgb
    panel: Rgb
    accent: Rgb  # selection
    good: Rgb
    warning: Rgb
    danger: Rgb
    series: tuple[Rgb, ...]  # for plots, arrows and trails
    ramp: tuple[Rgb, ...]  # evenly spaced stops, from low values to high

    def water(self, color: str) -> Rgb:
        """A source's colour as drawn: moved just far enough from the sky's to be seen."""
        return _visible(color, self.dark)

    def shade(self, number: int) -> Rgb:
        """For the curves of a plot and what they stand for. The colours repeat."""
        return self.series[number % len(self.series)]

    def ramp_at(self, fraction: float) -> Rgb:
        place = min(max(fraction, 0.0), 1.0) * (len(self.ramp) - 1)
        stop = min(int(place), len(self.ramp) - 2)
        return mix(self.ramp[stop], self.ramp[stop + 1], place - stop)


def _listed(colors: str) -> tuple[Rgb, ...]:
    return tuple(map(rgb, colors.split()))


DARK = Palette(
    name="dark",
    dark=True,
    outside=rgb("#080c14"),
    sky_top=rgb("#0b1322"),
    sky_bottom=rgb("#13243b"),
    border=rgb("#263953"),
    grid=rgb("#7fa6d6"),
    solid=rgb("#1b2738"),
    wall=rgb("#94a3bd"),
    springy=rgb("#d98bbd"),
    own=rgb("#ffb45e"),
    metal=rgb("#8fa1ba"),
    arm=rgb("#ffd23f"),
    hub=rgb("#f0473f"),
    drain=rgb("#a394f5"),
    goal=rgb("#f5cf6b"),
    fan=rgb("#7fe3cd"),
    text=rgb("#e6edf7"),
    muted=rgb("#8b9bb4"),
    panel=rgb("#111a29"),
    accent=rgb("#5aa9ff"),
    good=rgb("#5fdd9d"),
    warning=rgb("#ffc857"),
    danger=rgb("#ff6b6b"),
    series=_listed("#ffd166 #ff7eb6 #5fdd9d #b69cff #ff9552 #7fdbff"),
    ramp=_listed("#5560f0 #2fa8f5 #35dcc0 #b5ec5a #ffd84a #ff8a4c"),
)

LIGHT = Palette(
    name="light",
    dark=False,
    outside=rgb("#e4e9f0"),
    sky_top=rgb("#ffffff"),
    sky_bottom=rgb("#eef4fb"),
    border=rgb("#aebccf"),
    grid=rgb("#34507a"),
    solid=rgb("#cfd7e3"),
    wall=rgb("#27344a"),
    springy=rgb("#a82c7c"),
    own=rgb("#d9640a"),
    metal=rgb("#5a6b85"),
    arm=rgb("#eeae00"),
    hub=rgb("#d92b25"),
    drain=rgb("#6248d0"),
    goal=rgb("#a87400"),
    fan=rgb("#0b8a74"),
    text=rgb("#172033"),
    muted=rgb("#55647d"),
    panel=rgb("#f7f9fc"),
    accent=rgb("#0f6ae0"),
    good=rgb("#12894f"),
    warning=rgb("#a86a00"),
    danger=rgb("#cc2936"),
    series=_listed("#b87800 #cf2d7e #12894f #6a48d7 #d9560a #0a7fb5"),
    ramp=_listed("#3b32b8 #1479d6 #0a9e8c #6fa312 #e09500 #d93a1e"),
)

PALETTES = {palette.name: palette for palette in (DARK, LIGHT)}
