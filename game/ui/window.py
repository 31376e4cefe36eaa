"""Wires the parts of the window together, and makes one frame at a time."""

import gc
import time
from collections.abc import Callable, Iterable

import pygame

from game.editor.inputs import Action
from game.render import celebration
from game.replay.session import Session
from game.scene.catalog import bundled_scenes
from game.scene.scene import Scene
from game.ui import compiling
from game.ui.actions import Actions
from game.ui.alerts import Alerts
from game.ui.clipboard import Clipboard
from game.ui.dialogs.gallery import Gallery
from game.ui.dialogs.help import Help
from game.ui.file_commands import FileCommands
from game.ui.filming import Filming
from game.ui.keys import for_this_keyboard, typed_text
from game.ui.layout import Layout
from game.ui.loading import wait_for
from game.ui.mouse import Mouse
from game.ui.opening import Opening
from game.ui.panels.bars import menu_bar, status_bar
from game.ui.panels.caption import Caption
from game.ui.panels.inspector import Inspector
from game.ui.panels.time_bar import time_bar
from game.ui.panels.timings import Timings
from game.ui.panels.tool_bar import ToolBar
from game.ui.pipeline import Pipeline
from game.ui.preferences import Settings
from game.ui.puzzles import Puzzles
from game.ui.routing import Router
from game.ui.screen import Screen
from game.ui.sharpness import Sharpness
from game.ui.shell import Shell
from game.ui.transport import Transport
from game.ui.viewport import Viewport
from game.ui.widgets.panel import Panel
from game.ui.widgets.root import UiRoot
from game.ui.widgets.theme import Theme
from game.ui.widgets.values import TextField

_REFRESH = 1 / 8  # s between fresh read-outs, when the player does nothing
_LAB_ACTIONS = ("ruler", "pin", "two_views", "color_by", "export")


class Window:
    def __init__(self, screen: Screen, session: Session, settings: Settings) -> None:
        self.screen = screen
        self.shell = shell = Shell(session, settings)
        self.file_commands = FileCommands(shell)
        self.transport = Transport(shell)
        self.puzzles = Puzzles(shell, self.file_commands)
        self.inspector = Inspector(shell)
        self.timings = Timings()
        self._pipeline = Pipeline()
        self._clipboard = Clipboard(shell)
        self.filming = Filming(shell, self.file_commands, lambda: self.viewport.framed())
        lit = {"grid": lambda: shell.editor.grid, "stats": lambda: self.timings.shown}
        self.actions = Actions(shell, self._own_actions(), self._offer_to_lab, lit)
        self._tool_bar = ToolBar(shell, self.actions)
        self._router = Router(shell, self.actions, self.file_commands)
        self.root = self._new_root()
        self._look_at_session()
        self.opening: Opening | None = None
        self._loaded_for: Scene | None = None
        self._since_refresh = 0.0  # s
        self._outdated = True  # the panels
        self._stale = True  # the picture on the screen
        self._refresh()

    @property
    def moving(self) -> bool:
        """Whether the next frame may differ though the player does nothing."""
        working = self.shell.session.seeking is not None or self.filming.busy
        return self._stale or self.transport.running or working or self._celebrating

    def frame(self, events: Iterable[pygame.Event], elapsed: float) -> None:
        start = time.perf_counter()
        if self.screen.surface.size != self.root.size:
            self._refresh()
        self.mouse.since_press += elapsed
        moving, touched = self.moving, self._take(events)
        with self.shell.pausing_if_memory_runs_out():
            self.mouse.catch_up()
        if self.shell.scene is not self._loaded_for:
            self._load_kernels()
        if self.shell.leaving:
            return
        with self.shell.pausing_if_memory_runs_out():
            self.filming.advance()
        if self._pipeline.pays(self.shell.session.sim, moving and self.transport.running):
            parts = self._draw_and_tick(elapsed)
        else:
            parts = self._tick_then_draw(elapsed, moving, touched)
        if moving and self.transport.running:
            seconds = time.perf_counter() - start
            self._sharpness.add_frame(self.screen.density, seconds, parts["drawing"])
            if self.timings.shown:
                self.timings.add(self.viewport.sim, elapsed, {"frame time": seconds, **parts})

    def _tick_then_draw(self, elapsed: float, moving: bool, touched: bool) -> dict[str, float]:
        """Returns the seconds that each took."""
        ticks = self._tick(elapsed if moving else 0.0)
        self._refresh_if_due(elapsed)
        start = time.perf_counter()
        if moving or touched or self._stale:
            with self.shell.pausing_if_memory_runs_out():
                self._draw()
            self._show()
        return {"ticks": ticks, "drawing": time.perf_counter() - start}

    def _draw_and_tick(self, elapsed: float) -> dict[str, float]:
        self._refresh_if_due(elapsed)
        parts = {"ticks": 0.0, "drawing": 0.0}

        def simulate() -> None:
            parts["ticks"] = self._tick(elapsed)

        with self.shell.pausing_if_memory_runs_out():
            parts["drawing"] = self._pipeline.overlap(self._draw, simulate)
        self._show()
        self._stale = True  # the run is ahead of the picture, and may have paused itself
        return parts

    def _tick(self, elapsed: float) -> float:
        start = time.perf_counter()
        with self.shell.pausing_if_memory_runs_out():
            self.transport.advance(elapsed)
        return time.perf_counter() - start

    def _refresh_if_due(self, elapsed: float) -> None:
        self._since_refresh += elapsed
        idle = not self.transport.running and self.shell.session.seeking is None
        if self._outdated or self._since_refresh >= _REFRESH or self._celebrating or idle:
            self._refresh()
        if idle:
            self._sharpness.reset()

    def close(self, keep_work: bool = False) -> None:
        self.filming.stop()
        self._pipeline.close()
        self.shell.close_dialog()
        self.shell.end_demonstration()
        self.shell.own.close(keep_work=keep_work)

    def _take(self, events: Iterable[pygame.Event]) -> bool:
        """Returns whether there were any."""
        touched, took_text = False, self.screen.takes_text
        for event in events:
            touched, was_in_view, had_field = True, self.mouse.in_view, self.root.entry is not None
            self._router.route(self.screen.in_pixels(event), self.root, self.mouse)
            if not took_text and had_field and (typed := typed_text(event)):
                self._router.route(typed, self.root, self.mouse)
            if event.type in (pygame.MOUSEBUTTONUP, pygame.KEYDOWN, pygame.DROPFILE, pygame.QUIT):
                self._refresh()  # the next event may be meant for what this one opened
            elif not (event.type == pygame.MOUSEMOTION and was_in_view and self.mouse.in_view):
                self._outdated = True
            if event.type != pygame.MOUSEMOTION:  # the desktop may have given us a new surface
                self.root.invalidate()
        return touched

    def _load_kernels(self) -> None:
        """A launch loads only those of its own scene."""
        shell = self.shell
        self._loaded_for = shell.scene
        if not (stages := compiling.stages(shell.scene)):
            return
        events = wait_for(
            self.screen, shell.settings, lambda: stages, grace=0.4, may_leave=not shell.own.unsaved
        )
        shell.leaving |= events is None
        self.root.invalidate()
        self._refresh()
        self._stale = True
        self._take(events or ())

    def _refresh(self) -> None:
        shell, size = self.shell, self.screen.surface.size
        elapsed, self._since_refresh, self._outdated = self._since_refresh, 0.0, False
        if self._theme() != shell.theme:
            self.root.close()
            self.root = self._new_root()
        if size != self.root.size:
            self.root.resize(size)
        if switched := shell.session is not self.viewport.session:
            self.viewport.lab.close()
            self._look_at_session()
        if shell.dialog is not None and self.mouse.in_view:
            self.mouse.let_go()
        shell.notices.age(elapsed)
        self.file_commands.look_at_disk(elapsed)
        if self.puzzles.review(elapsed):
            self.inspector.show_lab(False)
        self._alerts.review()
        if self.opening is not None:
            self.opening.review(shell.notices, self.file_commands.open)
        self.inspector.follow_selection()
        self._stale |= self.root.show(self._panels(), elapsed)
        self.screen.take_text(pygame.Rect(self.root.entry.line.rect) if self.root.entry else None)
        self.screen.point_with(self._cursor())
        if switched:  # the last session is held in cycles, with its droplets and its keyframes
            gc.collect()

    def _panels(self) -> list[Panel]:
        shell, theme, actions = self.shell, self.shell.theme, self.actions
        window = self.screen.surface.get_rect()
        layout = Layout.of(window.size, theme)
        captions = self._caption.panels(layout.middle)
        top = captions[0].rect.bottom if captions else layout.middle.top
        area = layout.middle.move_to(top=top, height=max(layout.middle.bottom - top, 1))
        self.viewport.arrange(theme, area)
        if self.inspector.shows_lab:
            rows = [*self.inspector.lesson_rows(), *self.viewport.lab.rows()]
        else:
            rows = [*self.puzzles.rows(), *self.inspector.rows(actions)]
        hint = for_this_keyboard(self.viewport.lab.hint or shell.hint)
        return [
            menu_bar(theme, layout.menu, shell, actions, self.file_commands.name),
            *self._tool_bar.panels(theme, layout.tools, self.root.pointer),
            self.inspector.tabs(theme, layout.tabs, actions),
            self.inspector.panel(theme, layout.inspector, rows),
            time_bar(theme, layout.time, shell, actions, self.transport),
            status_bar(theme, layout.status, shell, hint, self._alerts.warning),
            *captions,
            *self.timings.panels(theme, area, self.viewport.sim),
            *shell.notices.panels(theme, area),
            *(shell.dialog.panels(theme, window) if shell.dialog else ()),
        ]

    def _draw(self) -> None:
        viewport, sharpness = self.viewport, self._sharpness
        viewport.renderer.thrifty = sharpness.thrifty
        viewport.draw(self.screen.surface, self.transport.alpha, coarse=sharpness.coarse)

    def _show(self) -> None:
        surface, viewport = self.screen.surface, self.viewport
        if self._celebrating:
            seconds = self.puzzles.since_solved or 0.0
            picture = viewport.picture(surface)
            celebration.draw_celebration(
                picture,
                viewport.sim.scene,
                viewport.camera,
                seconds,
                viewport.palette,
                viewport.scale,
            )
        self.root.draw(surface, viewport.area)
        self.screen.show()
        self._stale = False

    @property
    def _celebrating(self) -> bool:
        since = self.puzzles.since_solved
        return since is not None and since < celebration.SECONDS

    def _cursor(self) -> int:
        if self.mouse.panning:
            return pygame.SYSTEM_CURSOR_SIZEALL
        if self.mouse.over and self.shell.tool != "select":
            return pygame.SYSTEM_CURSOR_CROSSHAIR
        typable = isinstance(self.root.hovered, TextField) and self.root.hovered.enabled
        return pygame.SYSTEM_CURSOR_IBEAM if typable else pygame.SYSTEM_CURSOR_ARROW

    def _theme(self) -> Theme:
        settings = self.shell.settings
        return Theme(settings.theme, self.screen.text_scale(settings.text_size))

    def _new_root(self) -> UiRoot:
        self.shell.theme = self._theme()
        return UiRoot(self.shell.theme, self.screen.surface.size, self.shell.notices.complain)

    def _look_at_session(self) -> None:
        shell = self.shell
        area = Layout.of(self.screen.surface.size, shell.theme).middle
        self.viewport = Viewport(shell, self.file_commands, area)
        self.mouse = Mouse(shell, self.viewport, self.inspector)
        self.inspector.show_lab(self.viewport.lab.wants_tab)
        self._alerts = Alerts(shell)
        self._sharpness = Sharpness()
        self._caption = Caption(shell)

    def _own_actions(self) -> dict[str, Callable[[], object]]:
        shell, file_commands, transport = self.shell, self.file_commands, self.transport
        return {
            "pause": transport.toggle_pause,
            "step": transport.step,
            "step-back": transport.step_back,
            "slower": lambda: shell.accumulator.change_speed(-1),
            "faster": lambda: shell.accumulator.change_speed(1),
            "fit": lambda: self.viewport.fit(),
            "help": lambda: shell.open_dialog(Help(shell.close_dialog)),
            "screenshot": lambda: file_commands.save_picture(
                self.viewport.photograph(transport.alpha)
            ),
            "stats": self.timings.toggle,
            "fullscreen": self.screen.toggle_full,
            "theme": shell.switch_theme,
            "text-larger": lambda: shell.resize_text(1, self.screen.text_scale),
            "text-smaller": lambda: shell.resize_text(-1, self.screen.text_scale),
            "lab": lambda: self.inspector.show_lab(not self.inspector.shows_lab),
            "cancel": self._cancel,
            "finish": self._finish,
            "copy": lambda: self._clipboard.copy("copy"),
            "cut": lambda: self._clipboard.copy("cut"),
            "paste": self._clipboard.paste,
            "new": file_commands.new,
            "open": file_commands.ask_open,
            "gallery": self._gallery,
            "save": file_commands.save,
            "save-as": file_commands.save_as,
            "save-water": file_commands.save_with_water,
            "save-replay": file_commands.save_replay,
            "film": self.filming.ask,
            "other-future": lambda: shell.session.switch_future(),
            "quit": file_commands.leave,
            "puzzles": self.puzzles.pick,
            "hint": self._hint,
        }

    def _offer_to_lab(self, action: str) -> bool:
        if action == "cancel" and self.shell.editor.busy:
            return False
        taken = self.viewport.lab.act(action)
        if action in _LAB_ACTIONS:
            self.inspector.show_lab(True)
        return taken or action in _LAB_ACTIONS

    def _cancel(self) -> None:
        if self.shell.demonstration is not None:
            self.shell.end_demonstration()
        else:
            self.shell.handle(Action("cancel"))

    def _finish(self) -> None:
        if not self.puzzles.go_on():
            self.shell.handle(Action("finish"))

    def _hint(self) -> None:
        self.puzzles.hint()
        self.inspector.show_lab(False)

    def _gallery(self) -> None:
        shell, paths = self.shell, list(bundled_scenes().values())
        shell.open_dialog(
            Gallery("Gallery", paths, shell.theme, self.file_commands.open, shell.close_dialog)
        )
