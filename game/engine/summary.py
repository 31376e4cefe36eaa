"""The summary of a run, whole or one number at a time. Each function only looks, inside its world.

Rules and tracking read a path in every tick, so a path computes nothing but its own branch.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import esper

from game.base.errors import InputError
from game.components import DrainCounts, Rotor
from game.engine import readings
from game.engine.checksum import checksum
from game.engine.probes import probe_summary
from game.scene.items import Drain, Probe
from game.scene.messages import shown, suggestion
from game.scene.spelling import clean_text
from game.storage.bodies import JointState, RigidBody
from game.storage.droplets import DropletTable
from game.storage.packing import by_name, packed
from game.systems.bodies.readings import body_summary, joint_summary

Branches = Mapping[str, Callable[[], Any]]  # each is computed only when it is asked for


class SummarySection:
    """The part of the summary that has an entry for each entity with a component of one kind."""

    def __init__(
        self, kind: type[Any], read: Callable[[int], dict[str, Any]], *, always: bool = False
    ) -> None:
        self.always = always  # else it is left out of a summary in which it would be empty
        self.branches: Callable[[], Branches] = packed(kind)(
            lambda: {each.name: partial(read, entity) for entity, each in by_name(kind)}
        )


def _drain(entity: int) -> dict[str, Any]:
    counts = esper.component_for_entity(entity, DrainCounts).counts
    return {"count": int(counts.sum()), "bins": counts.tolist()}


def _rotor(entity: int) -> dict[str, Any]:
    rotor = esper.component_for_entity(entity, Rotor)
    return {"angle": rotor.angle, "omega": rotor.omega}


SECTIONS = {
    "drains": SummarySection(Drain, _drain, always=True),
    "rotors": SummarySection(Rotor, _rotor, always=True),
    "probes": SummarySection(Probe, probe_summary),
    "bodies": SummarySection(RigidBody, body_summary),
    "joints": SummarySection(JointState, joint_summary),
}


def _root(table: DropletTable, tick: int) -> Branches:
    sections = {
        key: section.branches
        for key, section in SECTIONS.items()
        if section.always or section.branches()
    }
    return {
        "tick": lambda: tick,
        "time": lambda: table.clock.time,
        "checksum": lambda: checksum(table),
        "counts": lambda: asdict(readings.counts(table)),
        **sections,
        "solved": readings.solved,
    }


def _computed(value: Any) -> Any:
    value = value() if callable(value) else value
    if isinstance(value, Mapping):
        return {key: _computed(each) for key, each in value.items()}
    return value


def summary(table: DropletTable, tick: int) -> dict[str, Any]:
    return {key: _computed(branch) for key, branch in _root(table, tick).items()}


def number_at(table: DropletTable, tick: int, path: str) -> float:
    """The value at a path such as "drains.bucket.count". An InputError if that is no number."""
    value: Any = _root(table, tick)
    where = "the summary"
    steps = clean_text(path).split(".")
    for depth, step in enumerate(steps, 1):
        inside = _inside(value)
        if step not in inside:
            raise InputError(f"{where} has no {shown(step)}; {suggestion(step, inside)}")
        value, where = inside[step], ".".join(steps[:depth])
        value = value() if callable(value) else value
    if not isinstance(value, int | float):
        inside = _inside(value)
        example = f"; try {path}.{next(iter(inside))}" if inside else ""
        raise InputError(f"{path} is not a number{example}")
    return value


def _inside(value: Any) -> Mapping[str, Any]:
    if isinstance(value, list | tuple):
        return {str(index): each for index, each in enumerate(value)}
    return value if isinstance(value, Mapping) else {}
