"""Pictures and films of a simulation. They need no display."""

import os
from pathlib import Path

from PIL import Image

from game.api import arguments
from game.engine.simulation import Simulation
from game.render.export import SECONDS, SIZES, export, to_image
from game.render.film import Film
from game.render.palette import DARK


def picture(sim: Simulation, size: tuple[int, int] = SIZES[".png"]) -> Image.Image:
    """This moment, as the window would draw it. The run is not changed."""
    return to_image(Film(arguments.simulation(sim), 0, arguments.size(size), DARK).picture())


def film(sim: Simulation, path: str | os.PathLike[str], seconds: float = SECONDS[".gif"]) -> None:
    """Step the simulation on, and write what happens as a GIF or an MP4, by the path's suffix."""
    export(arguments.simulation(sim), Path(path), seconds=arguments.seconds(seconds, sim))
