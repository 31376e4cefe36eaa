"""Shares the view between the ground, the turning arm and the plots, and draws the instruments."""

from dataclasses import replace
from typing import NamedTuple

import pygame

from game.engine.frame import Frame
from game.engine.probes import ProbeReading
from game.lab.instruments import Instruments
from game.lab.rotating_frame import RotatingFrame
from game.lab.shading import Shading
from game.render.camera import Camera
from game.render.commands import submit
from game.render.lab.body import draw_body
from game.render.lab.flights import draw_flights
from game.render.lab.guides import draw_guides
from game.render.lab.legend import draw_legend
from game.render.lab.plots import draw_plots
from game.render.lab.ruler import draw_marks, draw_ruler
from game.render.lab.view import LabView, flight_colors
from game.render.palette import Palette
from game.render.renderer import Renderer
from game.render.water import Coloring

_PLOTS_SHARE = 0.3  # of the height
_PLOTS_MOST = 260  # pixels at scale 1
_PLOTS_LEAST = 150
_SCALE_BAR = (190, 24)  # the most that it takes of the bottom left corner
_CROWD = 1_000  # droplets


class LabLayout(NamedTuple):
    ground: pygame.Rect
    arm: pygame.Rect | None
    plots: pygame.Rect | None


class Compositor:
    def __init__(self, lab: Instruments) -> None:
        self._lab = lab
        self._shading: Shading | None = None
        self._arm_renderer = Renderer()
        self.arm_camera: Camera | None = None  # as last drawn

    def layout(self, area: pygame.Rect, scale: float) -> LabLayout:
        switches = self._lab.switches
        ground, arm, plots = area.copy(), None, None
        if self._lab.is_plotting:
            wanted = min(max(area.height * _PLOTS_SHARE, _PLOTS_LEAST * scale), _PLOTS_MOST * scale)
            height = int(min(wanted, area.height / 2))
            plots = area.move_to(height=height, bottom=area.bottom)
            ground.height -= height
        if switches.two_views and self._lab.arm():
            ground.width //= 2
            arm = ground.move_to(width=area.width - ground.width, left=ground.right)
        return LabLayout(ground, arm, plots)

    def coloring(self) -> Coloring | None:
        """For the renderer, before each frame."""
        self._shading = self._lab.shading()
        return self._coloring()

    def draw(
        self,
        surface: pygame.Surface,
        frame: Frame,
        camera: Camera,
        alpha: float,
        palette: Palette,
        scale: float,
    ) -> None:
        """The world has been drawn in the ground's part of `surface`, with `camera`.

        The run must not have gone on since `frame` was taken.
        """
        lab, parts = self._lab, self.layout(surface.get_rect(), scale)
        if lab.law:
            lab.law.read_with(frame.of(ProbeReading))
        crowded = frame.alive > _CROWD
        ground = LabView(surface.subsurface(parts.ground), camera, palette, scale, crowded)
        bar_width, bar_height = (side * scale for side in _SCALE_BAR)
        ground.taken.append(pygame.Rect(0, parts.ground.height - bar_height, bar_width, bar_height))
        if self._shading:
            draw_legend(ground, self._shading)
        self._caption_ground(ground, beside_arm=parts.arm is not None)
        if lab.ruler.measure:
            draw_ruler(ground, lab.ruler.measure)
        draw_guides(ground, lab.guides())
        draw_flights(ground, frame, lab, alpha)
        if lab.body:
            draw_body(ground, frame, lab.body, alpha, lab.switches.arrows)
        if lab.switches.ruler:
            draw_marks(ground, lab.marks(), lab.ruler.hover)
        ground.draw_labels()
        if parts.arm and (arm := lab.arm()):
            arm = arm.earlier((1 - alpha) / frame.scene.world.tick_rate)
            turning = replace(camera, size=parts.arm.size).turning(arm.hub, arm.angle, arm.omega)
            view = LabView(surface.subsurface(parts.arm), turning, palette, scale, crowded)
            self._draw_arm(view, frame, arm, alpha)
        if parts.plots:
            colors = flight_colors(lab.tracker.followed, lab.tracker.pinned, palette)
            draw_plots(surface.subsurface(parts.plots), lab.plots(), colors, palette, scale)

    def _coloring(self) -> Coloring | None:
        shading = self._shading
        return Coloring(shading.values, shading.low, shading.high) if shading else None

    def _caption_ground(self, view: LabView, beside_arm: bool) -> None:
        if beside_arm:
            _title(view, "From the ground")
        followed = self._lab.tracker.followed
        if followed and followed.split:
            width, height = view.surface.get_size()
            above_scale_bar = width / 2, height - 36 * view.scale
            words = f"Released at {followed.split}"
            view.caption(words, above_scale_bar, "midbottom", view.palette.series[2], 13)

    def _draw_arm(self, view: LabView, frame: Frame, arm: RotatingFrame, alpha: float) -> None:
        self.arm_camera = view.camera
        renderer = self._arm_renderer
        renderer.palette, renderer.scale = view.palette, view.scale
        coloring, switches = self._coloring(), self._lab.switches
        renderer.draw(
            view.surface,
            frame,
            view.camera,
            alpha,
            coloring=coloring,
            scale_bar=False,
            switches=switches,
        )
        _title(view, "From the turning arm")
        draw_flights(view, frame, self._lab, alpha, arm)
        view.draw_labels()
        divider = 0, 0, max(view.scale, 1), view.camera.size[1]
        submit(view.surface.fill, view.palette.border, divider)


def _title(view: LabView, words: str) -> None:
    view.caption(words, (8 * view.scale, 8 * view.scale), "topleft", view.palette.text, 14)
