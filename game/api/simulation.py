"""The Simulation that a program gets: the engine's, with what the layers above add to it."""

import contextlib
import os
from typing import Any

from game.engine import simulation
from game.replay import recording


class Simulation(simulation.Simulation):
    """An esper world that runs a scene. docs/python.md says which members are public."""

    def record(self, path: str | os.PathLike[str]) -> contextlib.AbstractContextManager[Any]:
        """Write a replay of what happens inside the `with`. It must start at tick 0."""
        return recording.record(self, path)
