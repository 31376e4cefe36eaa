"""The process that makes the pictures that `thumbnails` asks for."""

import contextlib
import json
import os
import sys
import time
from pathlib import Path

import pygame

from game.base.errors import InputError
from game.engine.frame import Frame, take_frame
from game.engine.simulation import Simulation
from game.render.camera import Camera, Size
from game.render.export import save_picture
from game.render.palette import PALETTES, Palette
from game.render.pixels import new_surface
from game.render.renderer import Renderer
from game.scene.items import Source
from game.scene.reading import load_scene
from game.scene.scene import Scene

_SECONDS = 6.0  # of a scene's run, by when its water has spread and its gauges show
_POURED_SECONDS = 1.2  # where no source runs for ever: while the water still moves
_LIQUID_COST = 40  # of a droplet, against one of spray
_MOST_WORK = 2e8  # droplets times ticks
_KEPT_SECONDS = 90 * 24 * 3600


def in_full_flow(scene: Scene) -> Frame:
    sim, work = Simulation(scene), 0
    poured = not any(source.on and source.amount is None for source in scene.of(Source))
    while sim.time < (_POURED_SECONDS if poured else _SECONDS) and work < _MOST_WORK:
        sim.step()
        work += sim.counts.alive * (_LIQUID_COST if scene.liquid else 1)
    return take_frame(sim)


def thumbnail(frame: Frame, size: Size, palette: Palette) -> pygame.Surface:
    # Mist and halos have a fixed width in pixels, so a small picture is crisper drawn large.
    large = new_surface((2 * size[0], 2 * size[1]))
    camera = Camera.fit(frame.scene.world.bounds, large.get_size(), 0.02)
    renderer = Renderer(palette, size[0] / 300)
    renderer.draw(large, frame, camera, scale_bar=False, captions=False)
    return pygame.transform.smoothscale(large, size)


def _prune(folder: Path) -> None:
    with contextlib.suppress(OSError):
        for picture in folder.glob("*.png"):
            if time.time() - picture.stat().st_mtime > _KEPT_SECONDS:
                picture.unlink()


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)
    for line in sys.stdin:
        source, target, (width, height), theme = json.loads(line)
        try:
            scene = load_scene(Path(source))
        except InputError:
            scene = Scene()  # opening it will say what is wrong
        _prune(Path(target).parent)
        with contextlib.suppress(OSError):
            save_picture(
                thumbnail(in_full_flow(scene), (width, height), PALETTES[theme]), Path(target)
            )


if __name__ == "__main__":
    main()
