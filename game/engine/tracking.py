"""Time series of the summary's numbers."""

from collections.abc import Iterator, Sequence

from game.engine import queries
from game.engine.simulation import Simulation


def columns_for(paths: Sequence[str]) -> list[str]:
    """The time, and then each path once."""
    return list(dict.fromkeys(["time", *paths]))


def track(sim: Simulation, paths: Sequence[str], ticks: int) -> Iterator[list[float]]:
    """Step, and give the paths' values after each tick. A wrong path is refused at once."""

    def read() -> list[float]:
        return [queries.number_at(sim, path) + 0 for path in paths]  # False becomes 0

    def rows() -> Iterator[list[float]]:
        for _ in range(ticks):
            sim.step()
            yield read()

    read()
    return rows()
