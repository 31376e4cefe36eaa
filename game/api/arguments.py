"""Checks of what a program passes, with messages that name the argument."""

from typing import Any

from game.base import limits
from game.base.errors import InputError
from game.engine.simulation import Simulation
from game.scene.arguments import PICTURE_SIDE, read_argument
from game.scene.messages import shown
from game.scene.params import Number


def simulation(value: Any) -> Simulation:
    if not isinstance(value, Simulation):
        raise TypeError(
            f"expected a Simulation, as from game.Simulation(scene), not {shown(value)}"
        )
    return value


def seconds(value: Any, sim: Simulation) -> float:
    most = limits.REPLAY_TICKS / sim.scene.world.tick_rate
    return float(read_argument("seconds", Number(0, most, "s"), value))


def size(value: Any) -> tuple[int, int]:
    if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != 2:
        raise InputError(f"size: expected a pair such as (1280, 720), not {shown(value)}")
    return read_argument("size", PICTURE_SIDE, value[0]), read_argument(
        "size", PICTURE_SIDE, value[1]
    )
