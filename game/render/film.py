"""A run as a series of pictures, with no window."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import pygame

from game.engine.frame import take_frame
from game.engine.simulation import Simulation
from game.render.camera import Camera, Size
from game.render.celebration import draw_celebration
from game.render.context import DrawContext
from game.render.overlay import draw_overlay, draw_pointer, own_parts
from game.render.palette import Palette
from game.render.pixels import new_surface
from game.render.renderer import Renderer
from game.replay.playback import Playback
from game.replay.rerun import Rerun
from game.scene.params import Box
from game.scene.scene import Scene

Source = Simulation | Scene | Path | Rerun

_ROUNDING = 1e-6  # of a tick


class Film:
    """Steps a simulation, a scene or the replay at a path, for `seconds` or else to its end."""

    def __init__(
        self,
        source: Source,
        seconds: float | None,
        size: Size,
        palette: Palette,
        view: Box | None = None,
    ) -> None:
        """It shows `view`, or else the whole world."""
        self._playback: Playback | None = None
        self._run: Playback | Rerun | Simulation
        if isinstance(source, Path):
            self._run = self._playback = Playback.open(source)
        else:
            self._run = Simulation(source) if isinstance(source, Scene) else source
        self.sim = self._run if isinstance(self._run, Simulation) else self._run.sim
        self._view = view
        self._seconds = seconds
        self._surface = new_surface(size)
        # Lines grow more slowly than the picture, so that a small one can still be read.
        self._renderer = Renderer(palette, min(size[0] / 1152, size[1] / 648) ** 0.6)
        self._stepped = 0.0  # s; a replay may restart, or change its tick rate
        self._shown = 0.0  # s, within the last tick
        self._solved_at: float | None = None

    @property
    def runs_to_the_end(self) -> bool:
        return self._seconds is None

    @property
    def length(self) -> float:
        """In seconds. For a whole replay this supposes that the tick rate stays as it is."""
        if self._seconds is not None:
            return self._seconds
        left = self._playback.end - self.sim.tick if self._playback else 0
        return self._stepped + left / self.sim.scene.world.tick_rate

    def skip(self, seconds: float) -> Iterator[float]:
        """Runs that long before the film begins, and gives the share of it that has gone by."""
        skipped = 0.0
        while (seconds - skipped) * self.tick_rate > _ROUNDING:
            skipped += 1 / self.tick_rate
            self._run.step()
            yield min(skipped / seconds, 1.0)

    def play(self, frame_rate: float) -> Iterator[float]:
        """Stop at each frame, of one or more, and give the share of the film that has gone by."""
        for number in itertools.count(1):
            self._run_to(number / frame_rate)
            left = (self.length - self._shown) * self.sim.scene.world.tick_rate
            yield self._shown / self.length if left > _ROUNDING else 1.0
            if left <= _ROUNDING:
                return

    def _run_to(self, seconds: float) -> None:
        while (min(seconds, self.length) - self._stepped) * self.tick_rate > _ROUNDING:
            self._stepped += 1 / self.tick_rate
            self._run.step()
            puzzle = self._playback.editor.puzzle if self._playback else None
            solved = puzzle is not None and puzzle.solved
            self._solved_at = (self._solved_at or self._stepped) if solved else None
        self._shown = min(seconds, self.length)

    @property
    def tick_rate(self) -> int:
        return self.sim.scene.world.tick_rate

    def picture(self) -> pygame.Surface:
        """The frame it has stopped at. The next call paints over it."""
        surface, renderer, frame = self._surface, self._renderer, take_frame(self.sim)
        camera = Camera.fit(frame.scene.world.bounds, surface.size)
        if self._view is not None:
            camera = Camera.fit(self._view, surface.size, margin=0)
        ahead = (self._stepped - self._shown) * self.tick_rate
        alpha = max(1 - ahead, 0.0) if ahead > _ROUNDING else 1.0
        if self._playback is None:
            renderer.draw(surface, frame, camera, alpha)
            return surface
        editor, pointer = self._playback.editor, self._playback.pointer
        overlay, palette, scale = editor.overlay(), renderer.palette, renderer.scale
        own = own_parts(editor, frame.scene)
        renderer.draw(surface, frame, camera, alpha, grid=overlay.grid, own=own)
        draw_overlay(DrawContext(surface, camera, palette, scale, alpha), frame, overlay)
        if self._solved_at is not None:
            since = self._shown - self._solved_at
            draw_celebration(surface, frame.scene, camera, since, palette, scale)
        if pointer is not None:
            draw_pointer(surface, camera.to_pixel(pointer.position), pointer.down, palette, scale)
        return surface
