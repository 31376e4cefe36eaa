"""What can be read from a simulation. Each function only looks, inside its esper world."""

import hashlib
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.components import Emitter, Floats, Gauge, Rotor
from game.numerics import threads
from game.numerics.rows import digest
from game.storage.droplets import DropletTable
from game.storage.parts import by_name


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


def checksum(table: DropletTable) -> str:
    """Ids count from the restart, so a restarted run has the checksums of a fresh one."""
    rows = len(table)
    total = sum(map(int, threads.share(digest, rows, table.columns, rows, table.first_id)))
    state: list[Any] = [rows, total % 2**64]
    for _, emitter in by_name(Emitter):
        record = emitter.record[0]
        state += [float(record["level"] + 0.0).hex(), int(record["releases"])]
    for _, rotor in by_name(Rotor):
        state += [(rotor.angle + 0.0).hex(), (rotor.omega + 0.0).hex()]
    return hashlib.blake2b(" ".join(map(str, state)).encode(), digest_size=8).hexdigest()


def writable_state(table: DropletTable) -> str:
    """A hash of all that the public components let a program write."""
    jets = [(each.rate, each.speed, each.on) for _, each in by_name(Emitter)]
    state = hashlib.blake2b(f"{checksum(table)} {jets}".encode())
    state.update(table.live().expires.tobytes())
    return state.hexdigest()


def solved() -> bool:
    full = [
        gauge.counts.sum() >= gauge.goal for _, gauge in by_name(Gauge) if gauge.goal is not None
    ]
    return bool(full) and all(full)


def summary(table: DropletTable, tick: int) -> dict[str, Any]:
    return {
        "tick": tick,
        "time": table.clock.time,
        "checksum": checksum(table),
        "counts": asdict(counts(table)),
        "drains": {
            gauge.name: {"count": int(gauge.counts.sum()), "bins": gauge.counts.tolist()}
            for _, gauge in by_name(Gauge)
        },
        "rotors": {
            rotor.name: {"angle": rotor.angle, "omega": rotor.omega} for _, rotor in by_name(Rotor)
        },
        "solved": solved(),
    }


def full_pools(table: DropletTable) -> list[str]:
    since = table.clock.elapsed - table.clock.tick_rate
    return [emitter.name for _, emitter in by_name(Emitter) if emitter.record["full_at"] >= since]


def nearest_droplet(table: DropletTable, point: tuple[float, float], within: float) -> int | None:
    live = table.live()
    near = np.flatnonzero(np.abs(live.x - point[0]) <= within)
    squares = (live.x[near] - point[0]) ** 2 + (live.y[near] - point[1]) ** 2
    if not len(near) or squares.min() > within * within:
        return None
    return int(live.id[near[squares.argmin()]])
