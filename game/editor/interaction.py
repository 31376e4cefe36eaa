"""The player's side of the editor's state."""

from dataclasses import dataclass, field
from typing import Any

from game.editor.inputs import Pointer
from game.editor.tools.hose import Hose
from game.editor.tools.tool import Gesture
from game.scene.items import Item


@dataclass(frozen=True)
class Message:
    """Something to tell the player. The serial number rises each time that it should be shown."""

    text: str
    serial: int
    refusal: bool = True


@dataclass(frozen=True)
class Interaction:
    """The active tool, and what the player is doing with it."""

    tool: str = "select"
    pointer: Pointer | None = None  # None while it is off the scene
    pressed: bool = False
    gesture: Gesture | None = None
    refused: bool = False  # whether the gesture's last event was refused
    slider: tuple[Any, ...] | None = None  # the parameter whose slider is held
    hose: Hose = field(default_factory=Hose)
    hose_key: bool = False
    copied: tuple[Item, ...] = ()
    notice: Message | None = None
    finish: tuple[int, float] | None = None  # the restart that solved the puzzle, and its waste
