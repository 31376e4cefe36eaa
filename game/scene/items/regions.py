"""The items that are boxes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from game.base import limits
from game.base.errors import SceneError
from game.scene import geometry, proportions, shapes
from game.scene.geometry import polar
from game.scene.items.item import (
    PUZZLE_SLACK,
    WATER_COLOR,
    Item,
    PuzzlePart,
    Quota,
)
from game.scene.params import Bounds, Box, Color, Flag, Motions, Number, Reference, Vec, Vector
from game.scene.placing import ToolGroup, ToolSpec
from game.scene.settings import ACCELERATION
from game.scene.table import param
from game.scene.transform import Transform

if TYPE_CHECKING:
    from game.scene.scene import Scene

_ORDINARY_GOAL = 300  # droplets


@dataclass(frozen=True, kw_only=True)
class Region(Item):
    """An item that is a box."""

    shape = shapes.Rectangle("bounds")

    bounds: Box = param(Bounds(), "Its box.")


@dataclass(frozen=True, kw_only=True)
class Drain(Region):
    """Catches and counts the droplets whose path enters it."""

    table = "drain"
    quota = Quota("drains", limits.REGIONS)
    tools = (
        ToolSpec(
            "drain",
            "7",
            ToolGroup.DRAINS,
            help="Drag a box that catches and counts",
            hint="Drag a box that catches and counts droplets",
            icon="M4 10l2.5 11h11L20 10zM12 3v3.5M8 4v1M16 4v1M6 15h12",
        ),
    )

    bounds: Box = param(Bounds(), "The box that catches.")
    bins: int = param(
        Number(1, 1_000, slider=(1, 50), whole=True),
        "Gauges side by side, left to right.",
        1,
        advanced=True,
    )
    goal: int | None = param(
        Number(1, 10**12, slider=(10, 10_000), log=True, whole=True),
        "Droplets to catch. With a goal it is a bucket.",
        unset="none",
    )
    accepts: str | None = param(
        Reference(tables=("spout", "sprinkler", "water")),
        "It takes any water, but counts only that of this emitter or body of water.",
        unset="any water",
    )
    on: bool = param(Flag(), "Whether it takes water.", True)

    def readings(self) -> dict[str, str]:
        bins = {f"drains.{self.name}.bins.{index}": "" for index in range(self.bins)}
        return {f"drains.{self.name}.count": ""} | bins

    @classmethod
    def starting_values(cls, scene: "Scene", direction: float) -> dict[str, Any]:
        """In a puzzle being made, it is a bucket."""
        return {"goal": _ORDINARY_GOAL} if scene.puzzle else {}


@dataclass(frozen=True, kw_only=True)
class Fan(Region):
    """A region that accelerates droplets."""

    table = "fan"
    quota = Quota("fans", limits.REGIONS)
    shape = shapes.Rectangle("bounds", shapes.VectorArrow("acceleration", shapes.ACCELERATION))
    puzzle_part = PuzzlePart("fans", tunable=True)
    tools = (
        ToolSpec(
            "fan",
            "8",
            ToolGroup.FORCES,
            help="Drag a box that blows the way you drag",
            hint="Drag a box the way that it should blow",
            icon="M3 9h11a2.6 2.6 0 1 0-2.5-3.4M3 13h15a3 3 0 1 1-2.8 4M3 17h7",
        ),
    )

    bounds: Box = param(Bounds(), "Where it blows.")
    acceleration: Vec = param(ACCELERATION, "Added to each droplet inside.", (0.0, 15.0))
    on: bool = param(Flag(), "Whether it blows.", True)

    @classmethod
    def starting_values(cls, scene: "Scene", direction: float) -> dict[str, Any]:
        """It blows along its longer side, the way of the drag."""
        push = polar(proportions.fan_strength(scene), 90 * round(direction / 90))
        return {"acceleration": geometry.tidy(push)}

    def check_as_part(self, puzzle: "Scene") -> None:
        left, bottom, right, top = self.bounds
        side, strength = proportions.largest_fan_side(puzzle), proportions.fan_strength(puzzle)
        if max(right - left, top - bottom) > side * PUZZLE_SLACK:
            raise SceneError(f"In this puzzle a fan is at most {side:g} m a side")
        if geometry.norm(self.acceleration) > strength * PUZZLE_SLACK:
            raise SceneError(f"In this puzzle a fan blows at most {strength:g} m/s²")


class _WaterBox(shapes.Rectangle):
    def moved(self, item: Item, transform: Transform) -> dict[str, Any]:
        assert isinstance(item, Water)
        values, mapped = super().moved(item, transform), transform.mapping()
        if item.inside:
            values["inside"] = mapped(item.inside)
        if item.droplets:
            values["droplets"] = [
                (*mapped((x, y)), *transform.vector((vx, vy))) for x, y, vx, vy in item.droplets
            ]
        return values


@dataclass(frozen=True, kw_only=True)
class Water(Region):
    """A body of water, poured when added, given new bounds or restarted. Removing it ends it."""

    table = "water"
    quota = Quota("bodies of water", limits.REGIONS)
    shape = _WaterBox("bounds", hollow=True)
    poured = True
    unseen = True
    needs_liquid = True
    tools = (
        ToolSpec(
            "water",
            "9",
            ToolGroup.WATER,
            help="Drag a box full of water",
            hint="Drag a box to fill with water. This switches liquid on",
            icon="M4 5v15h16V5M4 11q2-2.5 4 0t4 0 4 0 4 0M8 16h3M14 16h2",
        ),
    )

    bounds: Box = param(Bounds(), "The box to fill.")
    color: str = param(Color(), "Colour of its water.", WATER_COLOR)
    inside: Vec | None = param(
        Vector(),
        "Only the part of the box that water could reach from here is filled.",
        unset="all of the box",
    )
    droplets: Sequence[tuple[float, ...]] | None = param(
        Motions(),
        "Water kept as it stood. Those of these that lie in the box take the place of a filling.",
        unset="none",
    )

    def idle_keys(self) -> tuple[str, ...]:
        return () if self.inside and self.droplets is None else ("inside",)

    @classmethod
    def plural(cls) -> str:
        return cls.quota.things
