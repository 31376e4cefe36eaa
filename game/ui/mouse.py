"""Turns the mouse over the view into the editor's inputs, and into zooming and panning."""

import math
from typing import Any

import pygame

from game.editor.inputs import Blur, Leave, Motion, Press, Release
from game.engine import queries
from game.ui.keys import COMMAND
from game.ui.panels.inspector import Inspector
from game.ui.shell import Shell
from game.ui.viewport import Viewport
from game.ui.widgets.basic import Pixel

_DOUBLE_CLICK = 0.35  # s
_CLICK_SLACK = 4  # pixels that a click may wander
_POND_REACH = 18  # pixels
_STEPS_A_PIXEL = 20  # positions are rounded about this finely, which keeps replays short


class Mouse:
    """Its state comes from events alone, so a press and a release in one frame both count."""

    def __init__(self, shell: Shell, viewport: Viewport, inspector: Inspector) -> None:
        self._shell = shell
        self._viewport = viewport
        self._inspector = inspector
        self.pixel: Pixel = (-1, -1)
        self.modifiers = 0
        self.holder = ""  # who has the left button: "editor", "lab" or nobody
        self.panning = 0  # the button that pans, while it is down
        self.over = False  # the camera's picture, with nothing in between
        self._sent: Motion | None = None  # where the editor believes it to be
        self._pressed_at: Pixel = (-1, -1)
        self.since_press = math.inf  # s
        self._may_follow = False  # a droplet, if this press ends as a click on nothing else
        self._lab_hovers = False  # with its ruler

    @property
    def captured(self) -> bool:
        return bool(self.holder or self.panning)

    @property
    def in_view(self) -> bool:
        return self.over or self.captured

    def take(self, event: pygame.Event) -> None:
        viewport = self._viewport
        if event.type == pygame.MOUSEWHEEL:
            # A trackpad's fractions add up in `y`; `precise_y` holds only the last of them.
            if self.over and event.y:
                viewport.zoom(event.y, self.pixel)
            return
        before, self.pixel = self.pixel, event.pos
        self.over = viewport.shows(self.pixel)
        if event.type == pygame.MOUSEMOTION:
            if self.panning:
                viewport.pan(self.pixel[0] - before[0], self.pixel[1] - before[1])
            if self.holder != "editor":
                self._lab_hovers = self._tell_lab("move")
        elif event.button in (pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT):
            down = event.type == pygame.MOUSEBUTTONDOWN
            self.panning = event.button if down and self.over else 0
        elif event.button == pygame.BUTTON_LEFT:
            self._release()
            if event.type == pygame.MOUSEBUTTONDOWN:
                self._press()

    def catch_up(self) -> None:
        """Tell the editor where the pointer is, if that is news."""
        if self.holder == "editor" or (self.over and not self.holder and not self._lab_hovers):
            motion = Motion(**self._pointer_fields())
            if motion != self._sent:
                self._sent = motion
                self._shell.handle(motion)
        elif self._sent is not None:
            self._sent = None
            self._shell.handle(Leave())

    def let_go(self) -> None:
        """The window has lost the pointer or the keyboard."""
        if self.holder == "lab":
            self._tell_lab("up")
        if self.holder == "editor" or (self._shell.editor.busy and not self._shell.session.in_past):
            self._shell.handle(Blur())
        self.holder, self.panning, self.modifiers, self.over = "", 0, 0, False

    def _press(self) -> None:
        if self._tell_lab("down"):
            self.holder = "lab"
        elif self.over:
            double = self.since_press < _DOUBLE_CLICK and self._still
            self.since_press = math.inf if double else 0.0
            self._lab_hovers = False
            self._pressed_at, self.holder = self.pixel, "editor"
            self.catch_up()
            shell = self._shell
            idle = shell.tool == "select" and not shell.editor.selection  # or it only deselects
            self._may_follow = idle or shell.session.watching
            shell.handle(Press(**self._pointer_fields(), double=double))

    def _release(self) -> None:
        if self.holder == "editor":
            self.catch_up()
        holder, self.holder = self.holder, ""
        if holder == "lab":
            self._tell_lab("up")
        elif holder == "editor":
            self._shell.handle(Release(**self._pointer_fields()))
            if self._may_follow and self._still and not self._shell.editor.selection:
                self._follow_droplet()

    def _follow_droplet(self) -> None:
        """A pond is a large target for a stray click, so it counts only while the lab is open."""
        at, viewport = self._pointer_fields(), self._viewport
        point, scale = (at["x"], at["y"]), at["scale"]
        on_pond = queries.liquid_near(viewport.sim, point, _POND_REACH * scale)
        if (self._inspector.shows_lab or not on_pond) and viewport.lab.clicked_nothing(
            point, scale
        ):
            self._inspector.show_lab(True)

    @property
    def _still(self) -> bool:
        return math.dist(self.pixel, self._pressed_at) <= _CLICK_SLACK * self._viewport.scale

    def _tell_lab(self, phase: str) -> bool:
        shift = bool(self.modifiers & pygame.KMOD_SHIFT)
        return self._viewport.lab.pointer(phase, self._viewport.local(self.pixel), shift)

    def _pointer_fields(self) -> dict[str, Any]:
        metres = self._viewport.camera.metres_per_pixel
        decimals = math.ceil(math.log10(_STEPS_A_PIXEL / metres))
        x, y = self._viewport.to_world(self.pixel)
        return {
            "x": round(x, decimals) + 0.0,
            "y": round(y, decimals) + 0.0,
            "scale": float(f"{metres * self._viewport.scale:.3g}"),
            "shift": bool(self.modifiers & pygame.KMOD_SHIFT),
            "ctrl": bool(self.modifiers & COMMAND),
            "alt": bool(self.modifiers & pygame.KMOD_ALT),
        }
