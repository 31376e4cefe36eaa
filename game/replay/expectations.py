"""Comparing what a person expects with a simulation's summary."""

from game.base.errors import InputError
from game.engine import queries
from game.engine.simulation import Simulation
from game.replay.reading import Expectation


def failure(expectation: Expectation, sim: Simulation, origin: str) -> str | None:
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
