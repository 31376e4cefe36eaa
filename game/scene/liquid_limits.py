"""How many droplets a body of water holds, and how fine a world's liquid may be."""

from game.base import limits
from game.base.errors import SceneError
from game.scene.items import Water
from game.scene.settings import Liquid, World

_DEFAULT = Liquid()


def spacing_of(liquid: Liquid | None) -> float:
    """With no [liquid], water is poured at the default spacing and falls as spray."""
    return (liquid or _DEFAULT).spacing


def droplets_in(water: Water, spacing: float) -> int:
    """At the most: as many as have its area. A sliver counts as one spacing thick."""
    if water.droplets is not None:
        return len(water.droplets)
    left, bottom, right, top = water.bounds
    return round(max((right - left) / spacing, 1) * max((top - bottom) / spacing, 1))


def check_liquid(world: World, liquid: Liquid | None, poured: int, other_slots: int) -> None:
    left, bottom, right, top = world.bounds
    size = max(right - left, top - bottom)
    if liquid is not None and liquid.spacing * limits.LIQUID_SPACINGS < size:
        raise SceneError(
            f"liquid.spacing: {liquid.spacing:g} m is too fine for a world {size:,.10g} m across: "
            f"the limit is {limits.LIQUID_SPACINGS:,} spacings, so use "
            f"{size / limits.LIQUID_SPACINGS:.10g} m or more, or smaller world.bounds"
        )
    if poured + other_slots > limits.POOL_SLOTS:
        raise SceneError(
            f"water: it takes {poured:,} droplets at a spacing of {spacing_of(liquid):g} m, and "
            f"the limit is {limits.POOL_SLOTS:,} pool slots in all: use a wider liquid.spacing"
        )
