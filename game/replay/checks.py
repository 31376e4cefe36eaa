"""Taking a check of a simulation, and saying how a simulation differs from one."""

from game.engine import queries
from game.engine.simulation import Simulation
from game.replay.lines import Check, Sample

_SAMPLES = 5
_FIELDS = (("x", "m"), ("y", "m"), ("vx", "m/s"), ("vy", "m/s"))

# How far a count may stray when the physics has changed: this share of it, and this many more.
LOOSE_SHARE = 0.05
LOOSE_DROPLETS = 10


def is_due(sim: Simulation) -> bool:
    """Whether the tick just run is followed by a check. A reader can thus tell that one is gone."""
    return sim.tick % (sim.scene.world.tick_rate // 2) == 0


def take(sim: Simulation, digest: str, *, end: bool = False) -> Check:
    summary = sim.summary()
    alive = len(queries.columns(sim).id)
    # Picked by row, which costs the same for a million droplets as for ten.
    rows = {(2 * part + 1) * alive // (2 * _SAMPLES) for part in range(_SAMPLES) if alive}
    samples = sorted((_sample(sim, row) for row in rows), key=lambda sample: sample.id)
    return Check(summary["checksum"], digest, summary["counts"], tuple(samples), end)


def count_differences(check: Check, counts: dict[str, int], *, exact: bool = True) -> list[str]:
    differences = []
    for name, expected in check.counts.items():
        allowed = 0 if exact else LOOSE_SHARE * expected + LOOSE_DROPLETS
        if name not in counts or abs(counts[name] - expected) > allowed:
            differences.append(f"counts.{name}: expected {expected}, actual {counts.get(name)}")
    return differences


def droplet_differences(check: Check, sim: Simulation) -> list[str]:
    """How the first of the check's droplets to differ does so. One that is alive tells more."""
    gone = []
    for expected in check.droplets:
        row = queries.row_of(sim, expected.id)
        if row is None:
            gone.append(f"droplet {expected.id}: expected x {expected.x!r} m, actual: not alive")
        elif (actual := _sample(sim, row)) != expected:
            values = ((f, unit, getattr(expected, f), getattr(actual, f)) for f, unit in _FIELDS)
            return [
                f"droplet {expected.id} {field}: expected {was!r}, actual {now!r}"
                f" ({now - was:+.3g} {unit})"
                for field, unit, was, now in values
                if was != now
            ]
    return gone[:1]


def _sample(sim: Simulation, row: int) -> Sample:
    columns = queries.columns(sim)
    return Sample(int(columns.id[row]), *(float(getattr(columns, f)[row]) for f, _ in _FIELDS))
