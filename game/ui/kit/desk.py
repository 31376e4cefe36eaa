"""Shows sheets through pygame_gui, and gives them first refusal of events."""

from collections.abc import Callable

import pygame
import pygame_gui

from game.ui.kit import paint
from game.ui.kit.dials import Field
from game.ui.kit.entry import Entry
from game.ui.kit.pane import Layer, Pane, Sheet
from game.ui.kit.theme import Role, Theme
from game.ui.kit.widgets import Pixel, Widget, paragraph

NOWHERE = (-1, -1)
_TIP_DELAY = 0.5  # s
_KEY_REPEAT = (350, 33)  # ms to the first repeat, and between the rest
_WHEEL_STEP = 56  # pixels at scale 1


class _Manager(pygame_gui.UIManager):
    def _update_mouse_position(self) -> None:
        """The desk sets it from events, which polling would run ahead of."""


class Desk:
    def __init__(self, theme: Theme, size: Pixel, complain: Callable[[str], object]) -> None:
        self.theme = theme
        self.size = size
        self.panes: dict[str, Pane] = {}
        self.entry: Entry | None = None
        self.held: tuple[Pane, Widget] | None = None
        self._complain = complain
        self._manager = _Manager(size, theme.for_pygame_gui(), enable_live_theme_updates=False)
        self._pointer = NOWHERE
        self._rested = 0.0  # s that the pointer has been still
        pygame.key.set_repeat(*_KEY_REPEAT)

    def resize(self, size: Pixel) -> None:
        self.leave_field()
        self.size = size
        self._manager.set_window_resolution(size)

    def close(self) -> None:
        self.let_go()
        self.leave_field()
        self._manager.clear_and_reset()  # type: ignore[no-untyped-call]

    def show(self, sheets: list[Sheet], elapsed: float = 0.0) -> bool:
        """Make the window hold these sheets and no others. Returns whether it changed."""
        self._rested += elapsed
        sheets = [*sheets, *self._tips()]
        gone = self.panes.keys() - {sheet.name for sheet in sheets}
        for name in gone:
            self.panes.pop(name).kill()  # type: ignore[no-untyped-call]
        changed = bool(gone)
        hot_pane, hot = self.held or self.under(self._pointer)
        for sheet in sheets:
            if sheet.name not in self.panes:
                self.panes[sheet.name] = Pane(sheet, self._manager, self.theme)
            pane = self.panes[sheet.name]
            changed |= pane.present(sheet, hot if pane is hot_pane else None)
        self._follow_field()
        self._manager.update(elapsed)
        return changed or self.entry is not None

    def draw(self, surface: pygame.Surface) -> None:
        self._manager.draw_ui(surface)

    @property
    def hovered(self) -> Widget | None:
        return self.under(self._pointer)[1]

    def under(self, pixel: Pixel) -> tuple[Pane | None, Widget | None]:
        for pane in sorted(self.panes.values(), key=lambda pane: -pane.sheet.layer):
            if pane.sheet.rect.collidepoint(pixel):
                widget = pane.widget_at(pixel)
                if pane.sheet.solid or (widget is not None and widget.pressable):
                    return pane, widget
        return None, None

    def take(self, event: pygame.Event) -> bool:
        """Returns whether the event was the desk's, so that nothing else may act on it."""
        if event.type in (pygame.KEYDOWN, pygame.TEXTINPUT) and self.entry is not None:
            return self._type(self.entry, event)
        if event.type == pygame.MOUSEWHEEL:
            return self._wheel(event.precise_y)
        if event.type not in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            return False
        self._pointer = self._manager.mouse_position = event.pos
        # No tip comes over what was just used, until the pointer moves on.
        self._rested = 0.0 if event.type == pygame.MOUSEMOTION else float("-inf")
        if event.type == pygame.MOUSEBUTTONDOWN:
            return self._press(event)
        if self.entry is not None:
            self.entry.take(event)
        if self.held is None:
            return self.under(event.pos)[0] is not None
        pane, widget = self.held
        if event.type == pygame.MOUSEMOTION:
            widget.dragged(pane.local(event.pos))
        elif event.button == pygame.BUTTON_LEFT:
            self.held = None
            widget.released(pane.on_screen(widget).collidepoint(event.pos))
        return True

    def let_go(self) -> None:
        """The pointer is gone: end any drag."""
        held, self.held, self._pointer = self.held, None, NOWHERE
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
        pane, widget = self.under(event.pos)
        if self.entry is not None and not self.entry.field.eager:
            self.leave_field()
        if pane is None or event.button != pygame.BUTTON_LEFT:
            return pane is not None
        if widget is None and pane.sheet.pressed is not None:
            pane.sheet.pressed()
        elif isinstance(widget, Field) and widget.enabled:
            self._start_typing(pane, widget)
        elif widget is not None and widget.pressable and widget.enabled:
            self.held = pane, widget
            widget.dragged(pane.local(event.pos))
        return True

    def _wheel(self, notches: float) -> bool:
        pane, _ = self.under(self._pointer)
        if pane is not None:
            if self.entry is not None and self.entry.pane is pane:
                self.leave_field()
            pane.scroll_by(-self.theme.px(notches * _WHEEL_STEP))
        return pane is not None

    def _type(self, entry: Entry, event: pygame.Event) -> bool:
        key = event.key if event.type == pygame.KEYDOWN else None
        if key == pygame.K_ESCAPE:
            self._stop_typing()
            return not entry.field.eager  # in a dialog, it closes that too
        if key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            if entry.commit():
                self._stop_typing()
        elif key == pygame.K_TAB:
            if not entry.field.eager and entry.commit():
                self.tab(entry.pane, entry.field.name, bool(event.mod & pygame.KMOD_SHIFT))
        else:
            entry.take(event)
        return True

    def tab(self, pane: Pane, after: str | None = None, backwards: bool = False) -> None:
        """Give the keyboard to the pane's next field."""
        fields = [field for field in _fields(pane) if field.enabled][:: -1 if backwards else 1]
        names = [field.name for field in fields]
        if fields:
            place = names.index(after) + 1 if after in names else 0
            self._start_typing(pane, fields[place % len(fields)])

    def _start_typing(self, pane: Pane, field: Field) -> None:
        self._stop_typing()
        if not pane.sheet.rect.contains(pane.on_screen(field)):
            pane.reveal(field.rect)
        self.entry = Entry(pane, field, self._manager)

    def _stop_typing(self) -> None:
        if self.entry is not None:
            self.entry.close()
            self.entry = None
            pygame.key.set_repeat(*_KEY_REPEAT)  # pygame_gui has just turned it off

    def _follow_field(self) -> None:
        if (entry := self.entry) is not None:
            same = [field for field in _fields(entry.pane) if field.name == entry.field.name]
            veil = max(pane.sheet.layer for pane in self.panes.values() if pane.sheet.solid)
            covered = entry.pane.sheet.layer < Layer.VEIL <= veil
            if same and entry.pane in self.panes.values() and not covered:
                entry.follow(same[0])
                return
            self._stop_typing()
        for pane in self.panes.values():
            for field in _fields(pane):
                if field.eager:
                    self._start_typing(pane, field)

    def _tips(self) -> list[Sheet]:
        if self.entry is not None and self.entry.error:
            return [self._tip(self.entry.error, pygame.Rect(self.entry.line.rect), "bad")]
        pane, widget = self.under(self._pointer)
        if self.held or self._rested < _TIP_DELAY or not (pane and widget and widget.help):
            return []
        return [self._tip(widget.help, pane.on_screen(widget), "text")]

    def _tip(self, words: str, beside: pygame.Rect, ink: Role) -> Sheet:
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
        return Sheet("tip", rect, labels, "card", Layer.TIP, border, solid=False)


def _fields(pane: Pane) -> list[Field]:
    return [widget for widget in pane.sheet.widgets if isinstance(widget, Field)]
