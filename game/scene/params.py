"""The kinds of value a parameter can hold.

An item declares each parameter once, with `table.param`. Validation, the inspector's widgets and
the reference page all read that declaration.
"""

import numbers
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from game.base import limits
from game.base.errors import SceneError
from game.scene.messages import shown
from game.scene.spelling import clean_text

Vec = tuple[float, float]
Circle = tuple[float, float, float]  # x, y, radius
Box = tuple[float, float, float, float]  # left, bottom, right, top


def _figure(value: float) -> str:
    if abs(value) >= 1e12 and float(f"{value:g}") == value:
        return f"{value:g}".replace("e+", "e")
    return f"{int(value):,}" if abs(value) >= 1 and value == int(value) else f"{value:g}"


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    unit: str = ""
    slider: tuple[float, float] | None = None  # the useful part of the range; None follows the view
    log: bool = False  # the slider spans decades
    whole: bool = False

    def span(self) -> str:
        return f"{_figure(self.low)} to {_figure(self.high)} {self.unit}".rstrip()

    def read(self, value: Any) -> Any:
        number = _parse_number(value) if isinstance(value, str) else unboxed(value)
        plain = type(number) is float or type(number) is int
        if not plain and (isinstance(number, bool) or not isinstance(number, numbers.Real)):
            raise SceneError(f"expected a number, not {shown(value)}")
        exact: Any = number
        if not self.low <= exact <= self.high:
            raise SceneError(f"{shown(value)} is out of range: the limits are {self.span()}")
        if not self.whole:
            return float(exact) + 0.0  # adding zero turns -0.0 into 0.0
        if exact != int(exact):
            raise SceneError(f"expected a whole number, not {shown(value)}")
        return int(exact)


@dataclass(frozen=True)
class Threshold(Number):
    """A number to compare a reading with. False is 0 and true is 1."""

    def read(self, value: Any) -> Any:
        return super().read(int(value) if isinstance(value, bool) else value)


def unboxed(value: Any) -> Any:
    """A numpy scalar as Python's own. In its own narrow type, a limit could overflow to inf."""
    return value.item() if getattr(value, "shape", None) == () else value


def _parse_number(text: str) -> float:
    plain = text.strip().replace("−", "-")
    for parse in (int, float):
        try:
            return parse(plain)
        except ValueError:
            continue
    if re.fullmatch(r"[-+]?\d*,\d+([eE][-+]?\d+)?", plain):
        raise SceneError(f"{shown(text)} has a comma: write decimals with a point, as in 0.5")
    raise SceneError(f"expected a number, not {shown(text)}")


def _listed(value: Any, what: str, length: int | None = None) -> list[Any]:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        raise SceneError(f"expected {what}, not {shown(value)}")
    if length is not None and len(value) != length:
        comma = "; a decimal comma splits a number in two" if len(value) > length else ""
        raise SceneError(f"expected {what}, not {shown(value)}{comma}")
    return list(value)


COORDINATE = Number(-limits.COORDINATE, limits.COORDINATE, "m")


@dataclass(frozen=True)
class Vector:
    each: Number = COORDINATE
    names: tuple[str, str] = ("x", "y")

    @property
    def is_range(self) -> bool:
        return self.names != ("x", "y")

    def read(self, value: Any) -> Vec:
        x, y = _listed(value, f"two numbers, [{', '.join(self.names)}]", 2)
        return self.each.read(x), self.each.read(y)


@dataclass(frozen=True)
class Bounds:
    each: Number = COORDINATE

    def read(self, value: Any) -> Box:
        sides = _listed(value, "four numbers, [left, bottom, right, top]", 4)
        left, bottom, right, top = map(self.each.read, sides)
        if left >= right or bottom >= top:
            raise SceneError(f"{shown(value)} is empty: the order is left, bottom, right, top")
        return left, bottom, right, top


@dataclass(frozen=True)
class Points:
    each: Number = COORDINATE

    def read(self, value: Any) -> tuple[Vec, ...]:
        points = _listed(value, "a list of points, [[x, y], [x, y], ...]")
        if len(points) < 2:
            raise SceneError("a wall needs two points or more")
        if len(points) - 1 > limits.WALL_SEGMENTS:
            raise SceneError(f"the limit is {limits.WALL_SEGMENTS:,} wall segments")
        return self._plain(points) or tuple(map(Vector(self.each).read, points))

    def _plain(self, points: list[Any]) -> tuple[Vec, ...] | None:
        """The quick way for pairs of floats in range, since a dragged wall may have thousands."""
        if not {*map(type, points)} <= {tuple, list} or {*map(len, points)} != {2}:
            return None
        low, high = self.each.low, self.each.high
        clean = [
            (x + 0.0, y + 0.0)
            for x, y in points
            if type(x) is type(y) is float and low <= x <= high and low <= y <= high
        ]
        return tuple(clean) if len(clean) == len(points) else None


@dataclass(frozen=True)
class Polylines:
    fewest: int  # points in each
    each: Number = COORDINATE

    def read(self, value: Any) -> tuple[tuple[Vec, ...], ...]:
        form = "a list of lists of points, [[[x, y], [x, y], ...], ...]"
        lists = [_listed(points, form) for points in _listed(value, form)]
        if any(points and isinstance(points[0], numbers.Real) for points in lists):
            raise SceneError(f"expected {form}: put one more pair of brackets round it")
        if any(len(points) < self.fewest for points in lists):
            raise SceneError(f"each needs {self.fewest} points or more")
        return tuple(map(Points(self.each).read, lists))


@dataclass(frozen=True)
class Circles:
    each: Number = COORDINATE
    radius: Number = Number(1e-6, limits.COORDINATE, "m")

    def read(self, value: Any) -> tuple[Circle, ...]:
        form = "a list of circles, [[x, y, radius], ...]"
        circles = [_listed(circle, form, 3) for circle in _listed(value, form)]
        return tuple((*Vector(self.each).read(at), self.radius.read(r)) for *at, r in circles)


@dataclass(frozen=True)
class Choice:
    options: tuple[str, ...]

    def read(self, value: Any) -> str:
        plain = unicodedata.normalize("NFKC", value) if isinstance(value, str) else ""
        word = plain.strip().lower()
        if word not in self.options:
            raise SceneError(f"expected {' or '.join(map(repr, self.options))}, not {shown(value)}")
        return word


@dataclass(frozen=True)
class Flag:
    def read(self, value: Any) -> bool:
        plain = unboxed(value)
        word = str(plain).strip().lower() if isinstance(plain, str | bool) else None
        if word not in ("true", "false"):
            raise SceneError(f"expected true or false, not {shown(value)}")
        return word == "true"


@dataclass(frozen=True)
class Text:
    longest: int

    def read(self, value: Any) -> str:
        if not isinstance(value, str):
            raise SceneError(f"expected text in quotes, not {shown(value)}")
        text = clean_text(value).replace("\r\n", "\n").replace("\r", "\n")
        if len(text) > self.longest:
            raise SceneError(f"the limit is {self.longest:,} characters")
        if re.search("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", text):
            raise SceneError(f"{shown(value)} holds a control character")
        return text


@dataclass(frozen=True)
class Reference(Text):
    """The name of another item, which must be in the scene. It follows a change of that name."""

    longest: int = 100
    tables: tuple[str, ...] = ()  # the kinds that it may name
    binding: bool = False  # removing that item removes this one, where otherwise it unsets this


@dataclass(frozen=True)
class Color:
    def read(self, value: Any) -> str:
        if not isinstance(value, str) or not re.fullmatch("#[0-9a-fA-F]{6}", value.strip()):
            raise SceneError(f'expected a colour such as "#4fc3f7", not {shown(value)}')
        return value.strip().lower()


@dataclass(frozen=True)
class Names:
    """A short list of parameters, each written as owner.key."""

    most: int

    def read(self, value: Any) -> tuple[str, ...]:
        names = _listed(value, 'a list such as ["jet.speed", "forces.wind"]')
        if len(names) > self.most:
            raise SceneError(f"the limit is {self.most} entries")
        return tuple(map(Text(200).read, names))


@dataclass(frozen=True)
class Assignments(Names):
    """A short list of changes, each written as owner.key=value."""

    def read(self, value: Any) -> tuple[str, ...]:
        listed = [value] if isinstance(value, str) else value
        return super().read(_listed(listed, 'a list such as ["tap.on=false", "jet.speed=12"]'))


@dataclass(frozen=True)
class Motions:
    """Places and velocities, a row of [x, y, vx, vy] each."""

    def read(self, value: Any) -> tuple[tuple[float, ...], ...]:
        speed = Number(-limits.SPEED, limits.SPEED, "m/s")
        rows = (_listed(row, "[x, y, vx, vy]", 4) for row in _listed(value, "a list of rows"))
        return tuple(
            (COORDINATE.read(x), COORDINATE.read(y), speed.read(vx), speed.read(vy))
            for x, y, vx, vy in rows
        )


Kind = (
    Motions
    | Number
    | Vector
    | Bounds
    | Points
    | Polylines
    | Circles
    | Choice
    | Flag
    | Text
    | Color
    | Names
)
