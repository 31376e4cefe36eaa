"""What the editor shows on top of the scene. Plain data in metres, for a renderer to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from game.scene.items import Item
from game.scene.params import Box, Vec

HandleKind = Literal["point", "corner", "aim", "rotate", "pivot", "on", "off"]


@dataclass(frozen=True)
class Handle:
    """Something small to drag."""

    kind: HandleKind
    position: Vec
    stem: Vec | None = None  # a thin line joins it to here
    hot: bool = False  # under the pointer, or being dragged


@dataclass(frozen=True)
class Annotation:
    """A reading beside the pointer, such as "2.40 m  30°"."""

    position: Vec
    text: str


@dataclass(frozen=True)
class Circle:
    centre: Vec
    radius: float


@dataclass(frozen=True, eq=False)
class Overlay:
    pointer: Vec | None = None
    pressed: bool = False
    grid: float | None = None  # m between lines, which pass through the origin
    selection: tuple[str, ...] = ()
    hover: str | None = None  # the item that a click would pick
    frame: Box | None = None  # around the selection
    handles: tuple[Handle, ...] = ()
    marquee: Box | None = None  # a selection box being dragged
    stroke: Sequence[Vec] = ()  # the part of a wall that is not yet in the scene
    ghost: Item | None = None  # what a click or a release would place
    refused: bool = False  # the stroke or the ghost is over budget
    label: Annotation | None = None
    snap: Vec | None = None  # the wall's end that the pointer has snapped to
    aims: tuple[NDArray[np.float64], ...] = ()  # dotted paths of water, each (n, 2)
    eraser: Circle | None = None
    hose: tuple[Vec, Vec] | None = None  # the nozzle's tail and its mouth
