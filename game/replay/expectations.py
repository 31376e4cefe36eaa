"""Comparing what a person expects with a simulation's summary."""

from typing import Any

from game.base.errors import InputError
from game.replay.reading import Expectation
from game.scene.params import clean_text, shown, suggestion


def failure(expectation: Expectation, summary: dict[str, Any], origin: str) -> str | None:
    """How it fails, or None if it holds. A path that leads to no number is an InputError."""
    expect = expectation.expect
    try:
        actual = _number_at(expect.expect, summary)
    except InputError as error:
        where = f"{origin}, line {expectation.number}: at tick {summary['tick']}"
        raise InputError(f"{where}, {error}") from None
    if expect.min is not None and not actual >= expect.min:
        wanted = f"at least {_figure(expect.min)}"
    elif expect.max is not None and not actual <= expect.max:
        wanted = f"at most {_figure(expect.max)}"
    else:
        return None
    return f"{expect.expect}: expected {wanted}, actual {_figure(actual)}"


def _number_at(path: str, summary: dict[str, Any]) -> float:
    value: Any = summary
    where = "the summary"
    steps = clean_text(path).split(".")
    for depth, step in enumerate(steps, 1):
        inside = _inside(value)
        if step not in inside:
            raise InputError(f"{where} has no {shown(step)}; {suggestion(step, inside)}")
        value, where = inside[step], ".".join(steps[:depth])
    if not isinstance(value, int | float):
        inside = _inside(value)
        example = f"; try {path}.{next(iter(inside))}" if inside else ""
        raise InputError(f"{path} is not a number{example}")
    return value


def _inside(value: Any) -> dict[str, Any]:
    if isinstance(value, list | tuple):
        return {str(index): each for index, each in enumerate(value)}
    return value if isinstance(value, dict) else {}


def _figure(value: float) -> str:
    return repr(value + 0).removesuffix(".0")  # adding zero turns False into 0
