"""Flags and arguments, read by the kinds that a scene's values have, so that the messages agree."""

from typing import Any

from game.base import limits
from game.base.errors import InputError, SceneError
from game.scene.params import Number

PICTURE_SIDE = Number(1, limits.PICTURE_SIDE, "pixels a side", whole=True)


def read_argument(name: str, kind: Any, value: Any) -> Any:
    """The clean value, or an InputError that names the flag or argument."""
    try:
        return kind.read(value)
    except SceneError as error:
        raise InputError(f"{name}: {error}") from None
