"""Shows panels through pygame_gui, and gives them first refusal of events."""

from collections.abc import Callable

import pygame
import pygame_gui

from game.ui.widgets import paint
from game.ui.widgets.basic import Pixel, Widget, paragraph
from game.ui.widgets.entry import FieldEditor
from game.ui.widgets.panel import Panel, PanelElement, PanelLayer
from game.ui.widgets.theme import Role, Theme
from game.ui.widgets.values import TextField

NOWHERE = (-1, -1)
_TIP_DELAY = 0.5  # s
_KEY_REPEAT = (350, 33)  # ms to the first repeat, and between the rest
_WHEEL_STEP = 56  # pixels at scale 1


class _Manager(pygame_gui.UIManager):
    def _update_mouse_position(self) -> None:
        """The root sets it from events, which polling would run ahead of."""


class UiRoot:
    def __init__(self, theme: Theme, size: Pixel, complain: Callable[[str], object]) -> None:
        self.theme = theme
        self.size = size
        self.elements: dict[str, PanelElement] = {}
        self.entry: FieldEditor | None = None
        self.held: tuple[PanelElement, Widget] | None = None
        self._complain = complain
        self._manager = _Manager(size, theme.for_pygame_gui(), enable_live_theme_updates=False)
        self.pointer = NOWHERE
        self._rested = 0.0  # s that the pointer has been still
        self._drawn_on: tuple[pygame.Surface, Pixel] | None = None  # if it still holds the panels
        pygame.key.set_repeat(*_KEY_REPEAT)

    def resize(self, size: Pixel) -> None:
        self.leave_field()
        self.size = size
        self._manager.set_window_resolution(size)

    def close(self) -> None:
        self.let_go()
        self.leave_field()
        self._manager.clear_and_reset()  # type: ignore[no-untyped-call]

    def show(self, panels: list[Panel], elapsed: float = 0.0) -> bool:
        """Make the window hold these panels and no others. Returns whether it changed."""
        self._rested += elapsed
        panels = [*panels, *self._tips()]
        gone = self.elements.keys() - {panel.name for panel in panels}
        for name in gone:
            self.elements.pop(name).kill()  # type: ignore[no-untyped-call]
        changed = bool(gone)
        hot_element, hot = self.held or self.under(self.pointer)
        for panel in panels:
            if panel.name not in self.elements:
                self.elements[panel.name] = PanelElement(panel, self._manager, self.theme)
            element = self.elements[panel.name]
            changed |= element.present(panel, hot if element is hot_element else None)
        self._follow_field()
        self._manager.update(elapsed)
        if changed := changed or self.entry is not None:
            self.invalidate()
        return changed

    def invalidate(self) -> None:
        """The next `draw` covers the whole window."""
        self._drawn_on = None

    def draw(self, surface: pygame.Surface, repainted: pygame.Rect) -> None:
        """While the panels stay as they are, only over the part that has been repainted."""
        target = surface, surface.size
        surface.set_clip(repainted if target == self._drawn_on and self.entry is None else None)
        self._manager.draw_ui(surface)
        surface.set_clip(None)
        self._drawn_on = target if self.entry is None else None

    @property
    def hovered(self) -> Widget | None:
        return self.under(self.pointer)[1]

    def under(self, pixel: Pixel) -> tuple[PanelElement | None, Widget | None]:
        for element in sorted(self.elements.values(), key=lambda element: -element.panel.layer):
            if element.panel.rect.collidepoint(pixel):
                widget = element.widget_at(pixel)
                if element.panel.solid or (widget is not None and widget.pressable):
                    return element, widget
        return None, None

    def take(self, event: pygame.Event) -> bool:
        """Returns whether the event was the root's, so that nothing else may act on it."""
        if event.type in (pygame.KEYDOWN, pygame.TEXTINPUT) and self.entry is not None:
            return self._type(self.entry, event)
        if event.type == pygame.MOUSEWHEEL:
            return self._wheel(event.y)
        if event.type not in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            return False
        self.pointer = self._manager.mouse_position = event.pos
        # No tip comes over what was just used, until the pointer moves on.
        self._rested = 0.0 if event.type == pygame.MOUSEMOTION else float("-inf")
        if event.type == pygame.MOUSEBUTTONDOWN:
            return self._press(event)
        if self.entry is not None:
            self.entry.take(event)
        if self.held is None:
            return self.under(event.pos)[0] is not None
        element, widget = self.held
        if event.type == pygame.MOUSEMOTION:
            widget.dragged(element.local(event.pos))
        elif event.button == pygame.BUTTON_LEFT:
            self.held = None
            widget.released(element.on_screen(widget).collidepoint(event.pos))
        return True

    def let_go(self) -> None:
        """The pointer is gone: end any drag."""
        held, self.held, self.pointer = self.held, None, NOWHERE
        if held is not None:
            held[1].released(False)

    def leave_field(self) -> None:
        """Keep what was typed, as a click elsewhere does."""
        if self.entry is not None and not self.entry.field.eager and not self.entry.commit():
            self._complain(self.entry.error)
        self._stop_typing()

    def _press(self, event: pygame.Event) -> bool:
        if event.button > pygame.BUTTON_RIGHT:  # the wheel, told a second time
            return True
        if self.entry is not None and self.entry.line.rect.collidepoint(event.pos):
            self.entry.take(event)
            return True
        element, widget = self.under(event.pos)
        if self.entry is not None and not self.entry.field.eager:
            self.leave_field()
        if element is None or event.button != pygame.BUTTON_LEFT:
            return element is not None
        if widget is None and element.panel.pressed is not None:
            element.panel.pressed()
        elif isinstance(widget, TextField) and widget.enabled:
            self._start_typing(element, widget)
        elif widget is not None and widget.pressable and widget.enabled:
            self.held = element, widget
            widget.dragged(element.local(event.pos))
        return True

    def _wheel(self, notches: int) -> bool:
        element, _ = self.under(self.pointer)
        if element is not None:
            if self.entry is not None and self.entry.element is element:
                self.leave_field()
            element.scroll_by(-self.theme.px(notches * _WHEEL_STEP))
        return element is not None

    def _type(self, entry: FieldEditor, event: pygame.Event) -> bool:
        key = event.key if event.type == pygame.KEYDOWN else None
        if key == pygame.K_ESCAPE:
            self._stop_typing()
            return not entry.field.eager  # in a dialog, it closes that too
        if key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            if entry.commit():
                self._stop_typing()
        elif key == pygame.K_TAB:
            if not entry.field.eager and entry.commit():
                self.tab(entry.element, entry.field.name, bool(event.mod & pygame.KMOD_SHIFT))
        else:
            entry.take(event)
        return True

    def tab(self, element: PanelElement, after: str | None = None, backwards: bool = False) -> None:
        """Give the keyboard to the panel's next field."""
        fields = [field for field in _fields(element) if field.enabled][:: -1 if backwards else 1]
        names = [field.name for field in fields]
        if fields:
            index = names.index(after) + 1 if after in names else 0
            self._start_typing(element, fields[index % len(fields)])

    def _start_typing(self, element: PanelElement, field: TextField) -> None:
        self._stop_typing()
        if not element.panel.rect.contains(element.on_screen(field)):
            element.reveal(field.rect)
        self.entry = FieldEditor(element, field, self._manager, self.theme.font())

    def _stop_typing(self) -> None:
        if self.entry is not None:
            self.entry.close()
            self.entry = None
            pygame.key.set_repeat(*_KEY_REPEAT)  # pygame_gui has just turned it off

    def _follow_field(self) -> None:
        if (entry := self.entry) is not None:
            same = [field for field in _fields(entry.element) if field.name == entry.field.name]
            veil = max(
                element.panel.layer for element in self.elements.values() if element.panel.solid
            )
            covered = entry.element.panel.layer < PanelLayer.VEIL <= veil
            if same and entry.element in self.elements.values() and not covered:
                entry.follow(same[0])
                return
            self._stop_typing()
        for element in self.elements.values():
            for field in _fields(element):
                if field.eager:
                    self._start_typing(element, field)

    def _tips(self) -> list[Panel]:
        if self.entry is not None and self.entry.error:
            return [self._tip(self.entry.error, pygame.Rect(self.entry.line.rect), "bad")]
        element, widget = self.under(self.pointer)
        if self.held or self._rested < _TIP_DELAY or not (element and widget and widget.help):
            return []
        return [self._tip(widget.help, element.on_screen(widget), "text")]

    def _tip(self, words: str, beside: pygame.Rect, ink: Role) -> Panel:
        theme, pad = self.theme, self.theme.px(9)
        lines = paint.wrap(theme, words, theme.px(280))
        width = max(paint.width_of(theme, line) for line in lines)
        labels = paragraph(theme, words, (pad, pad), width, ink, most=12)
        rect = pygame.Rect(0, 0, width + 2 * pad, labels[-1].rect.bottom + pad)
        rect.midtop = beside.centerx, beside.bottom + theme.px(4)
        if beside.right < self.size[0] // 10 and beside.height > theme.px(32):  # a tool
            rect.midleft = beside.right + pad, beside.centery
        elif rect.bottom > self.size[1]:
            rect.bottom = beside.top - theme.px(4)
        rect.clamp_ip(pygame.Rect((0, 0), self.size).inflate(-pad, -pad))
        border: Role = "bad" if ink == "bad" else "faint"
        return Panel("tip", rect, labels, "card", PanelLayer.TIP, border, solid=False)


def _fields(element: PanelElement) -> list[TextField]:
    return [widget for widget in element.panel.widgets if isinstance(widget, TextField)]
