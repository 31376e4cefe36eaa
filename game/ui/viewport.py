"""The picture of the world in the middle of the window, and the camera that takes it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import pygame

from game.editor.inputs import Input
from game.engine.frame import take_frame
from game.engine.simulation import Simulation
from game.render.camera import Camera
from game.render.commands import submit
from game.render.context import DrawContext
from game.render.overlay import draw_overlay, draw_pointer, own_parts
from game.render.palette import PALETTES, Palette
from game.render.renderer import Renderer
from game.scene.geometry import inside
from game.scene.params import Box, Vec
from game.ui.file_commands import FileCommands
from game.ui.lab.panel import LabPanel
from game.ui.shell import Shell
from game.ui.widgets.basic import Pixel
from game.ui.widgets.theme import Theme

_ZOOM_A_NOTCH = 1.2


def _holds(outer: Box, inner: Box) -> bool:
    return inside(outer, inner[:2]) and inside(outer, inner[2:])


class Viewport:
    """Of one session. It is the lab's Host."""

    def __init__(self, shell: Shell, file_commands: FileCommands, area: pygame.Rect) -> None:
        self._shell = shell
        self._file_commands = file_commands
        self.session = shell.session
        self.renderer = Renderer(PALETTES[shell.theme.name], shell.theme.scale)
        self._half_renderer, self._half_canvas = Renderer(), pygame.Surface((0, 0))
        self.area = area  # in the window; the lab may take a part of it from the camera
        self.camera = Camera.fit(self.sim.scene.world.bounds, area.size)
        self._bounds = self.sim.scene.world.bounds  # as last seen
        self._fitted = True  # until the player moves the camera
        self._jumps = self.session.jumps
        self.lab = LabPanel(self)

    @property
    def sim(self) -> Simulation:
        return self.session.sim

    @property
    def palette(self) -> Palette:
        return self.renderer.palette

    @property
    def scale(self) -> float:
        return self.renderer.scale

    def handle(self, given: Input) -> None:
        self._shell.handle(given)

    def notify(self, text: str) -> None:
        self._shell.notices.say(text)

    def retrace(self, first_tick: int) -> Iterator[Simulation]:
        return self.session.retrace(first_tick)

    def ask_save_path(self, title: str, name: str, write: Callable[[Path], None]) -> None:
        self._file_commands.ask_save_path(title, name, write)

    def arrange(self, theme: Theme, area: pygame.Rect) -> None:
        self.area = area
        self.renderer.palette, self.renderer.scale = PALETTES[theme.name], theme.scale
        size = self.lab.layout(area.move_to(topleft=(0, 0))).size
        before, self._bounds = self._bounds, self.sim.scene.world.bounds
        grew = not _holds(before, self._bounds)
        self._fitted |= grew and not _holds(self.camera.visible, self._bounds)
        if self._fitted:
            self.camera = Camera.fit(self._bounds, size)
        elif size != self.camera.size:
            self.camera = self.camera.resized(size)

    def framed(self) -> Box | None:
        """What is in view, if the player has moved the camera."""
        return None if self._fitted else self.camera.visible

    def fit(self) -> None:
        self._fitted = True
        self.camera = Camera.fit(self.sim.scene.world.bounds, self.camera.size)

    def zoom(self, notches: float, pixel: Pixel) -> None:
        self._fitted = False
        factor = _ZOOM_A_NOTCH ** min(max(notches, -50), 50)
        self.camera = self.camera.zoomed(factor, self.local(pixel))

    def pan(self, dx: int, dy: int) -> None:
        self._fitted = False
        self.camera = self.camera.panned(dx, dy)

    def local(self, pixel: Pixel) -> Pixel:
        return pixel[0] - self.area.x, pixel[1] - self.area.y

    def shows(self, pixel: Pixel) -> bool:
        """Whether a pixel of the window lies in the camera's picture."""
        return pygame.Rect(self.area.topleft, self.camera.size).collidepoint(pixel)

    def to_world(self, pixel: Pixel) -> Vec:
        return self.camera.to_world(self.local(pixel))

    def picture(self, window: pygame.Surface) -> pygame.Surface:
        """The camera's part of the window."""
        return window.subsurface(self.area.topleft, self.camera.size)

    def photograph(self, alpha: float) -> pygame.Surface:
        """The view alone, with no menu or notice over it."""
        window = pygame.Surface(self.area.bottomright)
        self.draw(window, alpha)
        return window.subsurface(self.area)

    def draw(self, window: pygame.Surface, alpha: float, *, coarse: bool = False) -> None:
        """Takes a frame. With `coarse`, the world is drawn at half the size and enlarged."""
        session, editor, picture = self.session, self.session.editor, self.picture(window)
        if session.jumps != self._jumps and session.seeking is None:
            self._jumps = session.jumps
            self.lab.rewound()
        self.lab.selected(editor.selection)
        frame, overlay, pointer = take_frame(self.sim), editor.overlay(), session.pointer
        context = DrawContext(picture, self.camera, self.palette, self.scale, alpha)
        renderer, camera, canvas = (
            self._halved() if coarse else (self.renderer, self.camera, picture)
        )
        renderer.draw(
            canvas,
            frame,
            camera,
            alpha,
            grid=overlay.grid if editor.grid else None,
            coloring=self.lab.coloring,
            own=own_parts(editor, frame.scene),
            switches=self.lab.switches,
        )
        if coarse:
            submit(pygame.transform.scale, canvas, picture.size, picture)
        draw_overlay(context, frame, overlay)
        if pointer is not None:
            at = context.camera.to_pixel(pointer.position)
            draw_pointer(picture, at, pointer.down, context.palette, context.scale)
        self.lab.draw(window.subsurface(self.area), frame, alpha)

    def _halved(self) -> tuple[Renderer, Camera, pygame.Surface]:
        width, height = self.camera.size
        camera = replace(self.camera, scale=self.camera.scale / 2, size=(width // 2, height // 2))
        if self._half_canvas.size != camera.size:
            self._half_canvas = pygame.Surface(camera.size)
        self._half_renderer.palette, self._half_renderer.scale = self.palette, self.scale / 2
        self._half_renderer.thrifty = self.renderer.thrifty
        return self._half_renderer, camera, self._half_canvas
