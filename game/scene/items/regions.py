"""The items that are boxes."""

from dataclasses import dataclass

from game.scene.items.item import WATER_COLOR, Item
from game.scene.params import (
    Bounds,
    Box,
    Color,
    Number,
    Vec,
    param,
)
from game.scene.settings import ACCELERATION


@dataclass(frozen=True, kw_only=True)
class Region(Item):
    """An item that is a box."""

    bounds: Box = param(Bounds(), "Its box.")

    @property
    def anchor(self) -> Vec:
        left, bottom, right, top = self.bounds
        return (left + right) / 2, (bottom + top) / 2


@dataclass(frozen=True, kw_only=True)
class Drain(Region):
    """Catches and counts the droplets whose path enters it."""

    table = "drain"
    bounds: Box = param(Bounds(), "The box that catches.")
    bins: int = param(
        Number(1, 1_000, slider=(1, 50), whole=True), "Gauges side by side, left to right.", 1
    )
    goal: int | None = param(
        Number(1, 10**12, slider=(10, 10_000), log=True, whole=True),
        "Droplets to catch. With a goal it is a bucket.",
        unset="none",
    )


@dataclass(frozen=True, kw_only=True)
class Fan(Region):
    """A region that accelerates droplets."""

    table = "fan"
    bounds: Box = param(Bounds(), "Where it blows.")
    acceleration: Vec = param(ACCELERATION, "Added to each droplet inside.", (0.0, 15.0))


@dataclass(frozen=True, kw_only=True)
class Water(Region):
    """A body of water, poured when added, given new bounds or restarted. Removing it ends it."""

    table = "water"
    bounds: Box = param(Bounds(), "The box to fill.")
    color: str = param(Color(), "Colour of its water.", WATER_COLOR)
