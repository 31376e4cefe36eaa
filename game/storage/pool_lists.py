"""Keeping the table of droplets dense, and each pool in order of age.

Live droplets fill rows 0 to alive − 1, so a tick's cost follows them alone. A pool is a linked
list through those rows, so finding its oldest droplet and removing any droplet take constant time.
"""

from typing import Any

from game.components import Columns, Records
from game.numerics.intrinsics import prefetch
from game.numerics.jit import inline, kernel


@inline
def link(drops: Columns, pools: Records, row: int, index: int) -> None:
    """Make a row the newest of a pool."""
    pool = pools[index]
    drops.pool[row], drops.older[row], drops.newer[row] = index, pool.newest, -1
    _point_at(drops, pool, row, row, row)
    pool.count += 1


@inline
def unlink(drops: Columns, pools: Records, row: int) -> None:
    pool = pools[drops.pool[row]]
    _point_at(drops, pool, row, drops.newer[row], drops.older[row])
    pool.count -= 1


@inline
def _point_at(drops: Columns, pool: Any, row: int, forwards: int, backwards: int) -> None:
    """Redirect the two links that lead to a row."""
    older, newer = drops.older[row], drops.newer[row]
    if older >= 0:
        drops.newer[older] = forwards
    else:
        pool.oldest = forwards
    if newer >= 0:
        drops.older[newer] = backwards
    else:
        pool.newest = backwards


@inline
def fetch_row(drops: Columns, row: int) -> None:
    """Start loading every column of a row."""
    for floats in (drops.x, drops.y, drops.vx, drops.vy, drops.mass, drops.born, drops.expires):
        prefetch(floats, row)
    for singles in (drops.step_x, drops.step_y, drops.diameter):
        prefetch(singles, row)
    for indices in (drops.pool, drops.older, drops.newer, drops.contact):
        prefetch(indices, row)
    prefetch(drops.id, row)


@inline
def fetch_neighbours(drops: Columns, row: int) -> None:
    """Start loading the two links that lead to a row."""
    prefetch(drops.newer, drops.older[row])
    prefetch(drops.older, drops.newer[row])


@inline
def remove(drops: Columns, pools: Records, ledger: Any, row: int) -> None:
    """Take a droplet out, and fill its row with the last."""
    unlink(drops, pools, row)
    ledger.alive -= 1
    last = ledger.alive
    if row == last:
        return
    drops.x[row], drops.y[row] = drops.x[last], drops.y[last]
    drops.vx[row], drops.vy[row] = drops.vx[last], drops.vy[last]
    drops.step_x[row], drops.step_y[row] = drops.step_x[last], drops.step_y[last]
    drops.mass[row], drops.diameter[row] = drops.mass[last], drops.diameter[last]
    drops.born[row], drops.expires[row] = drops.born[last], drops.expires[last]
    drops.id[row], drops.pool[row] = drops.id[last], drops.pool[last]
    drops.older[row], drops.newer[row] = drops.older[last], drops.newer[last]
    drops.contact[row], drops.state[row] = drops.contact[last], drops.state[last]
    _point_at(drops, pools[drops.pool[row]], row, row, row)


@kernel
def expire_pool(drops: Columns, pools: Records, ledgers: Records, index: int) -> None:
    pool, ledger = pools[index], ledgers[0]
    while pool.count:
        remove(drops, pools, ledger, pool.newest)
        ledger.expired += 1
