"""Checks of what a program passes, with messages that name the argument."""

from typing import Any

from game.base import limits
from game.base.errors import InputError, SceneError
from game.engine.simulation import Simulation
from game.scene.params import Number, shown

_SIDE = Number(1, limits.PICTURE_SIDE, "pixels a side", whole=True)


def simulation(value: Any) -> Simulation:
    if not isinstance(value, Simulation):
        raise TypeError(
            f"expected a Simulation, as from game.Simulation(scene), not {shown(value)}"
        )
    return value


def _number(name: str, kind: Number, value: Any) -> Any:
    try:
        return kind.read(value)
    except SceneError as error:
        raise InputError(f"{name}: {error}") from None


def seconds(value: Any, sim: Simulation) -> float:
    most = limits.REPLAY_TICKS / sim.scene.world.tick_rate
    return float(_number("seconds", Number(0, most, "s"), value))


def size(value: Any) -> tuple[int, int]:
    if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != 2:
        raise InputError(f"size: expected a pair such as (1280, 720), not {shown(value)}")
    return _number("size", _SIDE, value[0]), _number("size", _SIDE, value[1])
