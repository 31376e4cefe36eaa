"""The Simulation that a program gets: the engine's, with what the layers above add to it."""

import contextlib
import io
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.api import arguments
from game.api.pictures import picture
from game.engine import simulation, tracking
from game.replay import recording
from game.scene.messages import shown

_NOTEBOOK_SIZE = (800, 450)


class Simulation(simulation.Simulation):
    """An esper world that runs a scene. docs/python.md says which members are public."""

    def record(self, path: str | os.PathLike[str]) -> contextlib.AbstractContextManager[Any]:
        """Write a replay of what happens inside the `with`. It must start at tick 0."""
        return recording.record(self, path)

    def track(self, *paths: str, seconds: float) -> dict[str, NDArray[np.float64]]:
        """Step on, and give "time" and each path of the summary after every tick."""
        for path in paths or (None,):
            if not isinstance(path, str):
                raise TypeError(f'track takes paths such as "counts.alive", not {shown(path)}')
        ticks = round(arguments.seconds(seconds, self) * self.scene.world.tick_rate)
        names = tracking.columns_for(paths)
        rows = np.fromiter(tracking.track(self, names, ticks), (float, (len(names),)))
        return dict(zip(names, rows.T.copy(), strict=True))

    def _repr_png_(self) -> bytes:
        """How a notebook shows it."""
        file = io.BytesIO()
        picture(self, _NOTEBOOK_SIZE).save(file, "PNG")
        return file.getvalue()
