"""What can be read from a simulation. Each function only looks, inside its esper world."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import DrainCounts, Floats
from game.scene.items import Drain
from game.storage.droplets import DropletTable
from game.storage.packing import pairs_by_name


@dataclass(frozen=True)
class Counts:
    """Since the restart. Always emitted = alive + expired + escaped + drained + reused."""

    emitted: int
    alive: int
    expired: int
    escaped: int
    drained: int
    reused: int


@dataclass(frozen=True, eq=False)
class Droplets:
    """A copy of the live droplets, in order of id."""

    id: NDArray[np.int64]
    source: NDArray[np.object_]  # the name of the item it came from; "" from add_droplets
    position: Floats  # (n, 2), m
    velocity: Floats  # (n, 2), m/s
    age: Floats  # s
    mass: Floats  # kg
    diameter: Floats  # m

    def __len__(self) -> int:
        return len(self.id)

    def __repr__(self) -> str:
        return f"<Droplets: {len(self):,} alive, with {', '.join(vars(self))}>"

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """Flat columns, as `pandas.DataFrame` takes them."""
        (x, y), (vx, vy) = self.position.T, self.velocity.T
        flat = {"id": self.id, "source": self.source, "x": x, "y": y, "vx": vx, "vy": vy}
        return flat | {"age": self.age, "mass": self.mass, "diameter": self.diameter}


def counts(table: DropletTable) -> Counts:
    return Counts(*table.ledger[0].item()[:6])


def droplets(table: DropletTable) -> Droplets:
    live = table.live()
    order = np.argsort(live.id, kind="stable")
    return Droplets(
        id=live.id[order],
        source=np.array(table.pools.names, object)[live.pool[order]],
        position=np.column_stack([live.x[order], live.y[order]]),
        velocity=np.column_stack([live.vx[order], live.vy[order]]),
        age=table.view("age")[order],
        mass=live.mass[order],
        diameter=live.diameter[order].astype(float),
    )


def solved() -> bool:
    drains = pairs_by_name(Drain, DrainCounts)
    full = [caught.counts.sum() >= drain.goal for drain, caught in drains if drain.goal is not None]
    return bool(full) and all(full)
