"""What the lab's panel may ask of the window."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

from game.editor.inputs import Input
from game.engine.simulation import Simulation
from game.render.camera import Camera
from game.render.palette import Palette
from game.render.renderer import Renderer


class Host(Protocol):
    @property
    def sim(self) -> Simulation: ...

    @property
    def camera(self) -> Camera: ...

    @property
    def renderer(self) -> Renderer: ...

    @property
    def palette(self) -> Palette: ...

    @property
    def scale(self) -> float:
        """Of text and lines; 1 on a small screen."""

    def handle(self, given: Input) -> None: ...

    def notify(self, text: str) -> None: ...

    def retrace(self, first_tick: int) -> Iterator[Simulation]:
        """A scratch simulation at each tick from `first_tick` to now."""

    def ask_save_path(self, title: str, name: str, write: Callable[[Path], None]) -> None:
        """Ask where to put a file, call `write`, and tell the player how that went."""
