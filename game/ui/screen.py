"""The desktop's window."""

import os
import sys

import pygame

from game.base.errors import InputError
from game.render.icon import icon
from game.ui.layout import SMALLEST, scale_for
from game.ui.widgets.basic import Pixel

TITLE = "Spindrift"
_USUAL = (1280, 760)
_SHARE_OF_DESKTOP = 2 / 3
_UNSEEN_DRIVERS = ("offscreen", "dummy")
_NO_DISPLAY = (
    "there is no display to open a window on. Without one, `spindrift run SCENE` prints what "
    "happens, and `spindrift render SCENE -o picture.png` draws it"
)


class Screen:
    def __init__(self) -> None:
        _start_display()
        self.window = pygame.Window(TITLE, _first_size(), resizable=True, allow_high_dpi=True)
        self.window.minimum_size = SMALLEST
        self.window.set_icon(icon())
        self._spare = pygame.Surface((SMALLEST[0] // 2, SMALLEST[1] // 2))
        self._full = False
        self.takes_text = False
        pygame.key.stop_text_input()
        self._cursor = pygame.SYSTEM_CURSOR_ARROW

    @property
    def surface(self) -> pygame.Surface:
        """A desktop that ignores the least size gets nothing drawn, below half of it."""
        surface = self.window.get_surface()
        return surface if surface.get_rect().contains(self._spare.get_rect()) else self._spare

    @property
    def density(self) -> float:
        """Pixels a point: 1.5 on Windows at 150%, and 2 on a Retina screen."""
        points, pixels = self.window.size[0], self.window.get_surface().width
        return round(pixels / points, 2) if points and pixels else 1.0

    def text_scale(self, text_size: float) -> float:
        return scale_for(self.surface.size, text_size, self.density)

    def in_pixels(self, event: pygame.Event) -> pygame.Event:
        """The desktop gives the pointer's position in points."""
        if not hasattr(event, "pos") or (density := self.density) == 1:
            return event
        pixel = tuple(round(part * density) for part in event.pos)
        return pygame.Event(event.type, event.dict | {"pos": pixel})

    def take_text(self, field: pygame.Rect | None) -> None:
        """Only while a field has the keyboard: an input method would swallow the shortcuts."""
        if (field is not None) == self.takes_text:
            return
        self.takes_text = field is not None
        if field is None:
            pygame.key.stop_text_input()
        else:  # its list of candidates opens beside the field
            pygame.key.set_text_input_rect([round(part / self.density) for part in field])
            pygame.key.start_text_input()

    def show(self) -> None:
        self.window.flip()

    def toggle_full(self) -> None:
        self._full = not self._full
        if self._full:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()

    def point_with(self, cursor: int) -> None:
        if cursor != self._cursor and pygame.display.get_driver() not in _UNSEEN_DRIVERS:
            self._cursor = cursor
            pygame.mouse.set_cursor(cursor)

    def close(self) -> None:
        self.window.destroy()


def _start_display() -> None:
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")  # a signal is not a click on Close
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")  # sizes in points, as on other desktops
    os.environ.setdefault("SDL_VIDEO_ALLOW_SCREENSAVER", "1")
    asked = os.environ.get("SDL_VIDEODRIVER")
    if sys.platform == "linux" and not (asked or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)):
        raise InputError(_NO_DISPLAY)
    try:
        pygame.display.init()
    except pygame.error:
        raise InputError(_NO_DISPLAY) from None
    driver = pygame.display.get_driver()
    if driver in _UNSEEN_DRIVERS and driver != asked:  # SDL falls back on these without a word
        pygame.display.quit()
        raise InputError(_NO_DISPLAY)
    if driver == "x11":  # shared memory; a texture costs 7 ms a frame where OpenGL is emulated
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.font.init()


def _first_size() -> Pixel:
    width, height = pygame.display.get_desktop_sizes()[0]
    return (
        min(max(_USUAL[0], round(width * _SHARE_OF_DESKTOP)), width),
        min(max(_USUAL[1], round(height * _SHARE_OF_DESKTOP)), max(height - 80, SMALLEST[1])),
    )
