"""The things that a scene has a limited number of, and how many each item takes."""

from collections import Counter

from game.scene.items import ITEMS, Item
from game.scene.items.item import WALL_SEGMENTS

_MOST = dict(kind.quota for kind in ITEMS.values())

# The limited thing that each item of a kind is one of. A wall is as many as it has segments.
COUNTED_AS = {
    table: kind.quota.things for table, kind in ITEMS.items() if kind.quota != WALL_SEGMENTS
}


def usage(item: Item) -> dict[str, int]:
    """How much of each limited thing an item takes."""
    return {quota.things: amount for quota, amount in item.usage().items()}


def excess(used: Counter[str]) -> str | None:
    """Names the limit that has been passed, if one has."""
    over = (thing for thing, count in used.items() if count > _MOST[thing])
    return next((f"{used[x]:,} {x}: the limit is {_MOST[x]:,} in all" for x in over), None)
