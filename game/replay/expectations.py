"""Comparing what a person expects with a simulation's summary."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from game.base.errors import InputError
from game.engine import queries
from game.engine.simulation import Simulation
from game.replay.reading import Expectation


class Agenda:
    """The expectations of one run. One over a stretch is dropped at its first bad tick."""

    def __init__(self, expectations: Iterable[Expectation], end: int) -> None:
        self._starting: defaultdict[int, list[tuple[Expectation, range]]] = defaultdict(list)
        self._open: list[tuple[Expectation, range]] = []
        for each in expectations:
            ticks = each.expect.ticks(end)
            self._starting[ticks.start].append((each, ticks))

    def failures(self, sim: Simulation, origin: str) -> Iterator[tuple[Expectation, str]]:
        """Those that fail now, and how. Call it at every tick."""
        due, self._open = self._open + self._starting.pop(sim.tick, []), []
        for each, ticks in due:
            if (how := _failure(each, sim, origin)) is not None:
                yield each, how
            elif sim.tick + 1 in ticks:
                self._open.append((each, ticks))


def _failure(expectation: Expectation, sim: Simulation, origin: str) -> str | None:
    """How it fails, or None if it holds. A path that leads to no number is an InputError."""
    expect = expectation.expect
    try:
        actual = queries.number_at(sim, expect.expect)
    except InputError as error:
        where = f"{origin}, line {expectation.number}: at tick {sim.tick}"
        raise InputError(f"{where}, {error}") from None
    if expect.min is not None and not actual >= expect.min:
        wanted = f"at least {_figure(expect.min)}"
    elif expect.max is not None and not actual <= expect.max:
        wanted = f"at most {_figure(expect.max)}"
    else:
        return None
    return f"{expect.expect}: expected {wanted}, actual {_figure(actual)}"


def _figure(value: float) -> str:
    return repr(value + 0).removesuffix(".0")  # adding zero turns False into 0
