"""Flags that several commands take, and the reading of their values.

Numbers arrive as text and go through the same checks as a scene's, so the messages agree.
"""

import contextlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from game.base import limits
from game.base.errors import InputError, SceneError
from game.scene.arguments import PICTURE_SIDE, read_argument
from game.scene.messages import shown
from game.scene.overrides import overridden
from game.scene.params import Number
from game.scene.reading import load_scene
from game.scene.scene import Scene

Seed = Annotated[str | None, typer.Option("--seed", metavar="N", help="Use this seed.")]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME.KEY=VALUE", help="Change a value, as in jet.speed=12. Repeatable."
    ),
]

TICKS = Number(0, limits.REPLAY_TICKS, "ticks", whole=True)
INTERVAL = Number(1, limits.REPLAY_TICKS, "ticks", whole=True)
SECONDS = Number(0, limits.REPLAY_TICKS / limits.TICK_RATES[0], "s")


def read(flag: str, kind: Any, text: str | None) -> Any:
    """A flag's value as one of the kinds of `game.scene.params`, or None if it was not given."""
    return None if text is None else read_argument(flag, kind, text)


def read_size(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    sides = re.split("[xX×]", text)
    if len(sides) != 2:
        raise InputError(f"--size: expected a size such as 1280x720, not {shown(text)}")
    return read("--size", PICTURE_SIDE, sides[0]), read("--size", PICTURE_SIDE, sides[1])


def read_ticks(scene: Scene, seconds: str | None, ticks: str | None, default: float) -> int:
    """How long to run. `default` is in seconds."""
    if ticks is not None:
        if seconds is not None:
            raise InputError("give --seconds or --ticks, not both")
        return int(read("--ticks", TICKS, ticks))
    span = default if seconds is None else read("--seconds", SECONDS, seconds)
    count: int = round(span * scene.world.tick_rate)
    if count > limits.REPLAY_TICKS:
        raise InputError(f"--seconds: {count:,} ticks: the limit is {limits.REPLAY_TICKS:,}")
    return count


def read_scene(path: Path, seed: str | None, changes: Sequence[str] | None) -> Scene:
    """The scene at `path` with --seed and --set applied."""
    scene = load_scene(path)
    flags = [(f"--set {shown(change)}", change) for change in changes or ()]
    for flag, change in flags + ([] if seed is None else [("--seed", f"seed={seed}")]):
        try:
            scene = overridden(scene, change)
        except SceneError as error:
            raise InputError(f"{flag}: {str(error).removeprefix('scene.seed: ')}") from None
    return scene


def refuse_overwriting(flag: str, output: Path | None, scene: Path) -> None:
    with contextlib.suppress(OSError):
        if output and output.is_file() and output.samefile(scene):
            raise InputError(f"{flag}: {output} is the scene itself; choose another file")
