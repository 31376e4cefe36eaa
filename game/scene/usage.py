"""The things that a scene has a limited number of, and how many each item takes."""

from collections import Counter

from game.base import limits
from game.scene.items import Item, Source, Wall

_MOST = {
    "wall segments": limits.WALL_SEGMENTS,
    "emitters": limits.EMITTERS,
    "pool slots": limits.POOL_SLOTS,
    "planes": limits.REGIONS,
    "drains": limits.REGIONS,
    "fans": limits.REGIONS,
    "attractors": limits.REGIONS,
    "bodies of water": limits.REGIONS,
}

# The limited thing that each item of a kind is one of.
COUNTED_AS = {
    "spout": "emitters",
    "sprinkler": "emitters",
    "droplet": "pool slots",
    "plane": "planes",
    "drain": "drains",
    "fan": "fans",
    "attractor": "attractors",
    "water": "bodies of water",
}


def usage(item: Item) -> dict[str, int]:
    """How much of each limited thing an item takes."""
    if isinstance(item, Wall):
        return {"wall segments": item.segments}
    if isinstance(item, Source):
        return {"emitters": 1, "pool slots": item.pool * item.outlets}
    return {COUNTED_AS[item.table]: 1}


def excess(used: Counter[str]) -> str | None:
    """Names the limit that has been passed, if one has."""
    over = (thing for thing, count in used.items() if count > _MOST[thing])
    return next((f"{used[x]:,} {x}: the limit is {_MOST[x]:,} in all" for x in over), None)
