"""Makes the water as it stands part of the scene, so that a save or a restart keeps it."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from game.base.errors import SceneError
from game.components import WET
from game.editor.context import EditContext
from game.editor.inputs import KEEPS_BODIES_MOVING, Action
from game.engine import queries
from game.scene import geometry
from game.scene.items import Body, Droplet, Item, Water
from game.scene.liquid_limits import spacing_of
from game.scene.listing import free_names

_MOST = 200_000  # droplets; more would not fit a scene file
_PLACE_DECIMALS = 9  # a droplet stops 1e-7 m short of a wall, and must stay on its side
_SPEED_DECIMALS = 4


def keep_water(context: EditContext, _: Action) -> None:
    """What has turned or moved keeps its place too, or the water would not fit round it."""
    if context.state.puzzle:
        raise SceneError("A puzzle starts with its own water")
    scene = context.scene
    others = [_as_it_stands(context, item) for item in scene.items if not isinstance(item, Water)]
    kept = _kept_water(context)
    counted = {name for item in others for *_, name in item.references()} - {*kept}
    empty = [each.changed({"droplets": ()}) for each in scene.of(Water) if each.name in counted]
    context.become(replace(scene, items=[*others, *kept.values(), *empty]), None)
    context.sim.restart()


def _as_it_stands(context: EditContext, item: Item) -> Item:
    """A body keeps its velocity, as the water does."""
    seen = item.shape.as_seen(item, context.poses)
    if not isinstance(item, Body) or context.state.revision < KEEPS_BODIES_MOVING:
        return seen
    vx, vy, omega = (
        round(context.sim.number_at(f"bodies.{item.name}.{key}"), _SPEED_DECIMALS)
        for key in ("vx", "vy", "omega")
    )
    return seen.changed({"velocity": (vx, vy), "omega": omega})


def _kept_water(context: EditContext) -> dict[str, Water]:
    """A body of water keeps its name and its own droplets. The rest are grouped by colour."""
    scene, drops, pools = context.scene, queries.columns(context.sim), queries.pools(context.sim)
    lasting = (drops.state & WET != 0) | np.isinf(drops.expires)
    if np.count_nonzero(lasting) > _MOST:
        raise SceneError(f"There is too much water to keep: the limit is {_MOST:,} droplets")
    groups: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for pool in np.unique(drops.pool[lasting]).tolist():
        name = pools.names[pool]
        table = scene[name].table if name in scene else None
        if table != Droplet.table:  # which is placed again by its item
            groups[name if table == Water.table else "", pools.colors[pool]].append(pool)
    places = np.round(np.column_stack([drops.x, drops.y]), _PLACE_DECIMALS)
    rows = np.hstack([places, np.round(np.column_stack([drops.vx, drops.vy]), _SPEED_DECIMALS)])
    kept, free, margin = {}, free_names(Water.table, scene), spacing_of(scene.liquid) / 2
    for (name, color), members in groups.items():
        own = np.flatnonzero(lasting & np.isin(drops.pool, members))
        own = own[np.argsort(drops.id[own])]
        low, high = places[own].min(axis=0) - margin, places[own].max(axis=0) + margin
        bounds = (*geometry.tidy(low.tolist()), *geometry.tidy(high.tolist()))
        water = Water(
            name=name or next(free), bounds=bounds, color=color, droplets=rows[own].tolist()
        )
        kept[water.name] = water
    return kept
