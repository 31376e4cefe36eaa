"""A panel of widgets, and the pygame_gui element that shows one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

import pygame
import pygame_gui
from pygame_gui.core import UIElement

from game.ui.widgets import paint
from game.ui.widgets.basic import Pixel, Widget
from game.ui.widgets.theme import Role, Theme


class PanelLayer(IntEnum):
    PANEL = 1
    CARD = 2
    VEIL = 3
    DIALOG = 4
    LIST = 5
    NOTICE = 6
    TYPING = 7
    TIP = 8


@dataclass
class Panel:
    """One rectangle of the window. Its widgets are placed from its own top left corner."""

    name: str
    rect: pygame.Rect
    widgets: list[Widget]
    fill: Role | None = "panel"  # None shows what lies under it
    layer: PanelLayer = PanelLayer.PANEL
    border: Role | None = None  # with a border it is a card, with round corners
    shade: int = 0  # 0 to 255: how much a panel with no fill darkens what lies under it
    solid: bool = True  # False lets the pointer through, but for its buttons
    length: int = 0  # of its content; if that is more than its height, it scrolls
    subject: object = None  # it scrolls back to the top when this changes
    focus: pygame.Rect | None = None  # scrolled into sight when this changes
    pressed: Callable[[], object] | None = field(default=None, compare=False)  # on no widget


class PanelElement(UIElement):
    def __init__(self, panel: Panel, manager: pygame_gui.UIManager, theme: Theme) -> None:
        super().__init__(
            panel.rect, manager, None, starting_height=10 * panel.layer, layer_thickness=1
        )
        self.blendmode = 0  # our pixels are not premultiplied
        self.panel = panel
        self.scroll = 0
        self._theme = theme
        self._painted: object = None

    def present(self, panel: Panel, hot: Widget | None) -> bool:
        """Show this panel. Returns whether anything changed."""
        if panel.subject != self.panel.subject:
            self.scroll = 0
        before, self.panel = self.panel, panel
        if panel.focus is not None and panel.focus != before.focus:
            self.reveal(panel.focus)
        self.scroll_by(0)
        hot_rect = hot.rect if hot is not None and hot.pressable and hot.enabled else None
        state = (panel, self.scroll, hot_rect)
        if state == self._painted:
            return False
        self._painted = state
        self.rect = panel.rect.copy()
        self._paint(hot_rect)
        return True

    def scroll_by(self, pixels: int) -> None:
        most = max(self.panel.length - self.panel.rect.height, 0)
        self.scroll = min(max(self.scroll + pixels, 0), most)

    def reveal(self, rect: pygame.Rect) -> None:
        wanted = rect.inflate(0, self._theme.px(48))
        self.scroll_by(max(wanted.bottom - self.scroll - self.panel.rect.height, 0))
        self.scroll_by(min(wanted.top - self.scroll, 0))

    def local(self, pixel: Pixel) -> Pixel:
        return pixel[0] - self.panel.rect.x, pixel[1] - self.panel.rect.y + self.scroll

    def on_screen(self, widget: Widget) -> pygame.Rect:
        return widget.rect.move(self.panel.rect.x, self.panel.rect.y - self.scroll)

    def widget_at(self, pixel: Pixel) -> Widget | None:
        """What can be pressed there, or else what has help to give."""
        if self._scrolls and pixel[0] >= self.panel.rect.right - self._theme.px(10):
            return _ScrollBar(pygame.Rect(), self)
        point = self.local(pixel)
        under = [each for each in self.panel.widgets if each.rect.collidepoint(point)]
        found = [each for each in under if each.pressable] or [each for each in under if each.help]
        return found[-1] if found else None

    @property
    def _scrolls(self) -> bool:
        return self.panel.length > self.panel.rect.height

    def _paint(self, hot: pygame.Rect | None) -> None:
        panel, theme = self.panel, self._theme
        if self.image is None or self.image.get_size() != panel.rect.size:
            clear = panel.fill is None or panel.border is not None
            self.image = pygame.Surface(panel.rect.size, pygame.SRCALPHA if clear else 0)
        image = self.image
        whole = image.get_rect()
        if panel.fill is None:
            image.fill((*theme["ground"][:3], panel.shade))
        elif panel.border is None:
            image.fill(theme[panel.fill])
        else:
            image.fill((*theme[panel.border][:3], 0))
            paint.box(image, whole, theme[panel.fill], theme.px(10), theme[panel.border])
        for widget in panel.widgets:
            placed = widget.rect
            widget.rect = placed.move(0, -self.scroll)
            if widget.rect.colliderect(whole):
                widget.paint(image, theme, widget.pressable and placed == hot)
            widget.rect = placed
        if self._scrolls:
            share = whole.height / panel.length
            top, height = round(self.scroll * share), max(round(whole.height * share), theme.px(16))
            thumb = pygame.Rect(whole.right - theme.px(7), top, theme.px(4), height).clamp(whole)
            paint.box(image, thumb.inflate(0, -theme.px(4)), theme["faint"], thumb.width)


@dataclass
class _ScrollBar(Widget):
    element: PanelElement
    pressable = True

    def dragged(self, pixel: Pixel) -> None:
        element, height = self.element, self.element.panel.rect.height
        middle = (pixel[1] - element.scroll) / height * element.panel.length
        element.scroll_by(round(middle - height / 2) - element.scroll)
