"""The one transform between metres and pixels."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.base import limits
from game.scene.params import Box, Vec

Size = tuple[int, int]

SCALES = (1e-5, 1e7)  # pixels a metre: from the widest world in 20 pixels to a micron in 10


def _clamped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@dataclass(frozen=True)
class Camera:
    """A view of the world. Pixels run right and down from the top left corner of the view."""

    center: Vec  # m
    scale: float  # pixels a metre
    size: Size
    # The frame it looks from has turned by `angle` degrees about `pivot`, and turns at `omega`.
    pivot: Vec = (0.0, 0.0)
    angle: float = 0.0
    omega: float = 0.0

    def __post_init__(self) -> None:
        x, y = (_clamped(part, -limits.COORDINATE, limits.COORDINATE) for part in self.center)
        width, height = (max(int(side), 1) for side in self.size)
        self.__dict__.update(
            center=(x, y), scale=_clamped(self.scale, *SCALES), size=(width, height)
        )

    @classmethod
    def fit(cls, bounds: Box, size: Size, margin: float = 0.04) -> Self:
        """Shows all of `bounds`, with a fraction of the view's shorter side to spare all round."""
        left, bottom, right, top = bounds
        spare = 2 * margin * min(size)
        scale = min((size[0] - spare) / (right - left), (size[1] - spare) / (top - bottom))
        return cls(((left + right) / 2, (bottom + top) / 2), scale, size)

    def zoomed(self, factor: float, at: Vec) -> Self:
        """Closer by `factor`. What lies under the pixel `at` stays there."""
        scale = _clamped(self.scale * factor, *SCALES)
        shift = 1 / self.scale - 1 / scale
        x = self.center[0] + (at[0] - self.size[0] / 2) * shift
        y = self.center[1] - (at[1] - self.size[1] / 2) * shift
        return replace(self, center=(x, y), scale=scale)

    def panned(self, dx: float, dy: float) -> Self:
        """The picture dragged by so many pixels."""
        x, y = self.center
        return replace(self, center=(x - dx / self.scale, y + dy / self.scale))

    def resized(self, size: Size) -> Self:
        """For a view of another size. It shows the same area, so resizing back undoes it."""
        ratio = math.sqrt(max(size[0], 1) * max(size[1], 1) / (self.size[0] * self.size[1]))
        return replace(self, scale=self.scale * ratio, size=size)

    def turning(self, pivot: Vec, angle: float, omega: float = 0.0) -> Self:
        """The view from a frame that has turned anticlockwise by `angle` degrees about `pivot`."""
        return replace(self, pivot=pivot, angle=angle, omega=omega)

    @cached_property
    def matrix(self) -> tuple[float, float, float, float, float, float]:
        """(a, b, c, d, e, f): the point (x, y) is at the pixel (ax + by + c, dx + ey + f)."""
        turn = math.radians(self.angle)
        cos, sin = self.scale * math.cos(turn), self.scale * math.sin(turn)
        x, y = self.pivot
        across = self.size[0] / 2 + (x - self.center[0]) * self.scale
        down = self.size[1] / 2 - (y - self.center[1]) * self.scale
        return cos, sin, across - cos * x - sin * y, sin, -cos, down - sin * x + cos * y

    @property
    def metres_per_pixel(self) -> float:
        return 1 / self.scale

    @cached_property
    def visible(self) -> Box:
        """The smallest box of the world that holds the view."""
        corners = [self.to_world((x, y)) for x in (0, self.size[0]) for y in (0, self.size[1])]
        xs, ys = zip(*corners, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def to_pixel(self, point: Vec) -> Vec:
        a, b, c, d, e, f = self.matrix
        return a * point[0] + b * point[1] + c, d * point[0] + e * point[1] + f

    def to_pixels(self, points: ArrayLike) -> NDArray[np.float64]:
        """Any array of x, y pairs, as an (n, 2) array of pixels."""
        turn, origin = self._affine
        pixels = np.ascontiguousarray(points, np.float64).reshape(-1, 2).view(complex).conj()
        pixels *= turn
        pixels += origin
        return pixels.view(np.float64)

    @cached_property
    def _affine(self) -> tuple[complex, complex]:
        """The matrix as a factor and a term, for the conjugate of a point as a complex number."""
        a, _, c, d, _, f = self.matrix
        return complex(a, d), complex(c, f)

    def to_world(self, pixel: Vec) -> Vec:
        a, b, c, d, e, f = self.matrix
        x, y, squared = pixel[0] - c, pixel[1] - f, self.scale * self.scale
        return (a * x + d * y) / squared, (b * x + e * y) / squared

    def direction(self, vector: Vec) -> Vec:
        """A vector of the world along the view's axes, with its length kept."""
        a, b, _, d, e, _ = self.matrix
        x, y = vector[0] / self.scale, vector[1] / self.scale
        return a * x + b * y, d * x + e * y

    def corners(self, bounds: Box) -> NDArray[np.float64]:
        """A box's corners in pixels, anticlockwise from its bottom left."""
        left, bottom, right, top = bounds
        return self.to_pixels([(left, bottom), (right, bottom), (right, top), (left, top)])
