"""How much of a puzzle's water has been wasted."""

import numpy as np

from game.components import WET
from game.engine import queries
from game.engine.simulation import Simulation
from game.scene.items import Drain, Source

_STRANDED_SECONDS = 10.0  # spray as old as this is lying about, and not on its way


def wasted_share(sim: Simulation) -> float:
    """Of the water that has got anywhere since the restart, the share that fills no bucket.

    Water on its way, in a pond or in a pump is neither wasted nor caught.
    """
    scene, counts, table = sim.scene, sim.counts, sim.entities.table
    supplies = {source.supply for source in scene.of(Source)}
    caught = pumped = 0
    for drain in scene.of(Drain):
        count = int(queries.drain_bins(sim, drain.name).sum())
        useful = min(count, drain.goal or 0)
        caught += useful
        pumped += count - useful if drain.name in supplies else 0
    stranded = (table.view("age") > _STRANDED_SECONDS) & (table.live().state & WET == 0)
    ended = counts.emitted - counts.alive - pumped + int(np.count_nonzero(stranded))
    return 1 - caught / ended if ended else 0.0
