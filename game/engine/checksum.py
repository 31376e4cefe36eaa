"""Hashes of a simulation's state. Each function only looks, inside its esper world."""

import hashlib
from typing import Any

import numpy as np

from game.components import Columns, Emitter, Floats, Rotor
from game.numerics import threads
from game.numerics.blocks import share_of
from game.numerics.jit import inline, kernel
from game.numerics.rng import mix
from game.storage.droplets import DropletTable
from game.storage.packing import by_name
from game.systems.bodies import readings as bodies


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
    state += bodies.state()
    return hashlib.blake2b(" ".join(map(str, state)).encode(), digest_size=8).hexdigest()


def writable_state(table: DropletTable) -> str:
    """A hash of all that the public components let a program write."""
    jets = [(each.rate, each.speed, each.on) for _, each in by_name(Emitter)]
    state = hashlib.blake2b(f"{checksum(table)} {jets}".encode())
    state.update(table.live().expires.tobytes())
    return state.hexdigest()


@inline
def _bits(value: float) -> Any:
    return np.float64(value + 0.0).view(np.uint64)  # −0.0 and 0.0 are the same state


@kernel
def digest(drops: Columns, rows: int, first_id: int, part: int, parts: int) -> Any:
    """The sum of a hash of each droplet, which does not depend on their order."""
    start, stop = share_of(rows, part, parts)
    ids = drops.id[start:stop]
    x: Floats = drops.x[start:stop]
    y, vx, vy = drops.y[start:stop], drops.vx[start:stop], drops.vy[start:stop]
    total = np.uint64(0)
    for row in range(len(ids)):
        bits = mix(mix(np.uint64(ids[row] - first_id + 1)) ^ _bits(x[row]))
        total += mix(mix(mix(bits ^ _bits(y[row])) ^ _bits(vx[row])) ^ _bits(vy[row]))
    return total
