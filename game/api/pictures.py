"""Pictures and films of a simulation. They need no display, and import only when called."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from game.api import arguments
from game.engine.simulation import Simulation

if TYPE_CHECKING:
    from PIL import Image


def picture(sim: Simulation, size: tuple[int, int] = (1280, 720)) -> "Image.Image":
    """This moment, as the window would draw it. The run is not changed."""
    from game.render.export import still

    return still(arguments.simulation(sim), arguments.size(size))


def film(sim: Simulation, path: str | os.PathLike[str], seconds: float = 5) -> None:
    """Step the simulation on, and write what happens as a GIF or an MP4, by the path's suffix."""
    from game.render.export import export

    export(arguments.simulation(sim), Path(path), seconds=arguments.seconds(seconds, sim))
