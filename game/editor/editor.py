"""The editor: it routes each input to the tool in hand or to a command."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from game.editor import clipboard, commands, puzzles, room, settings, snapping
from game.editor.bench import Bench, BenchState, OpenStep
from game.editor.hand import Hand, Notice
from game.editor.inputs import (
    Action,
    Blur,
    Change,
    Clock,
    Input,
    Leave,
    Motion,
    Paste,
    Pointer,
    Press,
    Release,
    Reload,
    Select,
    Switch,
)
from game.editor.overlay import Overlay
from game.editor.puzzles import PuzzleStatus
from game.editor.tools.hose import Spray
from game.editor.tools.kit import KIT
from game.errors import SceneError
from game.scene.data import scene_from_data
from game.scene.items import Item
from game.scene.scene import Scene

if TYPE_CHECKING:
    from game.simulation import Simulation

__all__ = ["Editor", "EditorState", "Notice"]


@dataclass(frozen=True)
class EditorState:
    hand: Hand
    bench: BenchState
    step: OpenStep | None


class Editor:
    """Turns inputs into edits of a simulation. It reads nothing but those two."""

    def __init__(self, sim: "Simulation") -> None:
        self.sim = sim
        self._opened = sim.scene
        self._bench = Bench(sim)
        self._hand = Hand()
        self._clipboard: tuple[tuple[Item, ...], str] = ((), "")
        if sim.scene.puzzle:
            self._hold(tool=next(filter(self.allows, ("wall", "fan", "select"))))

    def handle(self, event: Input) -> None:
        """Never raises: what is refused changes nothing, and leaves a notice."""
        try:
            if isinstance(event, Pointer):
                self._point(event)
            else:
                self._obey(event)
        except SceneError as error:
            if not (isinstance(event, Motion) and self._hand.refused):
                self._tell(str(error))
            self._hold(refused=self._hand.gesture is not None)
        if self._hand.gesture is None and self._hand.slider is None:
            self._end_step()

    def before_tick(self) -> None:
        hose = self._hand.hose
        if not self._spraying:
            if hose.sprayed_from:
                self._hold(hose=replace(hose, sprayed_from=None))
            return
        hose, droplets = hose.spray(self.sim.scene, self.sim.tick)
        self._hold(hose=hose)
        try:
            if droplets and not self._bench.state.puzzle:
                self.sim.apply(droplets)
        except SceneError as error:
            self._tell(str(error))
            self.handle(Blur())

    def snapshot(self) -> EditorState:
        return EditorState(self._hand, self._bench.state, self._bench.step)

    def restore(self, state: EditorState) -> None:
        self._hand, self._bench.state, self._bench.step = state.hand, state.bench, state.step

    @property
    def tool(self) -> str:
        return self._hand.tool

    @property
    def selection(self) -> tuple[str, ...]:
        return tuple(item.name for item in self._bench.selected)

    @property
    def grid(self) -> bool:
        return self._bench.state.grid

    @property
    def speed(self) -> float:
        return self._bench.state.speed

    @property
    def can_undo(self) -> bool:
        return self._bench.state.history.done is not None or self._bench.step is not None

    @property
    def can_redo(self) -> bool:
        return self._bench.state.history.undone is not None

    @property
    def busy(self) -> bool:
        """Whether something is under way that Blur would end."""
        hand = self._hand
        return hand.pressed or hand.hose_key or bool(hand.gesture or hand.slider)

    @property
    def hint(self) -> str:
        """One line on what the pointer does now."""
        return (self._hand.gesture or KIT[self.tool]).hint

    @property
    def notice(self) -> Notice | None:
        return self._hand.notice

    @property
    def clipboard(self) -> str:
        """What was last copied, as the text of a scene file."""
        copied = self._hand.copied
        if self._clipboard[0] is not copied:
            self._clipboard = copied, clipboard.text_of(copied) if copied else ""
        return self._clipboard[1]

    @property
    def document(self) -> Scene:
        """The scene to save. That of a puzzle being played lacks the player's parts."""
        return self._bench.state.puzzle or self.sim.scene

    @property
    def authoring(self) -> bool:
        return self.sim.scene.puzzle is not None and self._bench.state.puzzle is None

    @property
    def locked(self) -> frozenset[str]:
        puzzle = self._bench.state.puzzle
        return frozenset(item.name for item in puzzle.items) if puzzle else frozenset()

    @property
    def puzzle(self) -> PuzzleStatus | None:
        """How the puzzle being played stands."""
        puzzle = self._bench.state.puzzle
        if puzzle is None:
            return None
        status = puzzles.status(puzzle, self.sim.scene)
        return replace(status, solved=self.sim.solved, original=puzzle == self._opened)

    def allows(self, tool: str) -> bool:
        puzzle = self._bench.state.puzzle
        return not (puzzle and puzzles.refusal_of(puzzle, tool))

    def overlay(self) -> Overlay:
        hand, bench = self._hand, self._bench
        pointer = hand.pointer
        overlay = Overlay(
            pointer=snapping.where(pointer) if pointer else None,
            pressed=hand.pressed,
            grid=snapping.grid_step(bench.state.scale) if self.grid else None,
            selection=self.selection,
            refused=hand.refused,
        )
        if pointer and (hand.hose_key or hand.tool == "hose"):
            mouth = snapping.where(pointer)
            overlay = replace(overlay, hose=(hand.hose.tail(mouth, pointer.scale), mouth))
        with suppress(SceneError):  # a preview past the limits is not shown
            if hand.gesture and pointer:
                return hand.gesture.draw(bench, pointer, overlay)
            return KIT[hand.tool].draw(bench, pointer, overlay)
        return overlay

    @property
    def _spraying(self) -> bool:
        hand = self._hand
        return hand.pointer is not None and (hand.hose_key or isinstance(hand.gesture, Spray))

    def _hold(self, **fields: Any) -> None:
        self._hand = replace(self._hand, **fields)

    def _tell(self, text: str, *, refusal: bool = True) -> None:
        last = self._hand.notice
        self._hold(notice=Notice(text, last.serial + 1 if last else 1, refusal))

    def _point(self, pointer: Pointer) -> None:
        bench = self._bench
        if isinstance(pointer, Press) and (self._hand.pressed or self._hand.slider):
            self._let_go()  # the release was lost
        bench.state = replace(bench.state, scale=pointer.scale)
        self._hold(pointer=pointer, hose=self._hand.hose.following(pointer))
        gesture = self._hand.gesture
        if isinstance(pointer, Press):
            self._hold(pressed=True)
            self._hold(gesture=gesture or KIT[self.tool].press(bench, pointer))
        elif isinstance(pointer, Release):
            self._hold(slider=None)
            self._release(pointer)
        elif gesture:
            self._hold(gesture=gesture.moved(bench, pointer), refused=False)

    def _release(self, pointer: Pointer) -> None:
        gesture, pressed = self._hand.gesture, self._hand.pressed
        self._hold(pressed=False, refused=False)
        if gesture is None or not pressed:
            return
        try:
            following = gesture.moved(self._bench, pointer).released(self._bench, pointer)
        except SceneError as error:
            self._tell(str(error))
            following = gesture.refused(self._bench)
        self._hold(gesture=following)

    def _let_go(self) -> None:
        """Ends whatever is under way, and keeps what it has made."""
        if self._hand.pointer:
            self._release(self._hand.pointer)
        self._hold(gesture=None, slider=None, pressed=False, refused=False)
        self._end_step()

    def _end_step(self) -> None:
        try:
            if room.make_room(self._bench):
                self._tell("The world has grown, to keep the water in it", refusal=False)
        except SceneError as error:
            self._tell(f"The world cannot grow to keep the water in it: {error}")
        self._bench.commit()

    def _obey(self, event: Input) -> None:
        bench = self._bench
        match event:
            case Clock():
                bench.state = replace(bench.state, speed=event.speed)
            case Leave():
                if not self._hand.pressed:
                    self._hold(pointer=None, hose=replace(self._hand.hose, mouth=None))
            case Action():
                self._act(event)
            case Change():
                slider = (event.targets, event.key, event.index)
                if slider != self._hand.slider:
                    self._let_go()
                self._hold(slider=slider if event.held else None)
                settings.change(bench, event)
            case _:
                self._let_go()
                self._obey_at_rest(event)

    def _obey_at_rest(self, event: Input) -> None:
        match event:
            case Blur():
                self._hold(hose_key=False)
            case Select():
                self._bench.select(event.names)
            case Switch():
                settings.switch(self._bench, event)
            case Paste():
                commands.paste(self._bench, scene_from_data(event.scene), self._hand.pointer)
                self._hold(tool="select")
            case Reload():
                commands.reload(self._bench, scene_from_data(event.scene))

    def _act(self, action: Action) -> None:
        bench, gesture = self._bench, self._hand.gesture
        match action.name:
            case "restart":
                self.sim.restart()
            case "grid":
                bench.state = replace(bench.state, grid=not bench.state.grid)
            case "hose-on":
                self._require("hose")
                self._hold(hose_key=True)
            case "hose-off":
                self._hold(hose_key=False)
            case "cancel":
                self._cancel()
            case "undo" | "delete" if gesture:
                self._hold(gesture=gesture.backed(bench), pressed=False, refused=False)
            case "finish":
                self._let_go()
            case "copy" | "cut":
                self._let_go()
                self._copy(action)
            case name if name in KIT:
                self._require(name)
                self._let_go()
                self._hold(tool=name)
            case name if name in commands.COMMANDS:
                self._let_go()
                commands.COMMANDS[name](bench, action)
                if name == "select-all" or not self.allows(self.tool):
                    self._hold(tool="select")

    def _require(self, tool: str) -> None:
        puzzle = self._bench.state.puzzle
        if refusal := puzzle and puzzles.refusal_of(puzzle, tool):
            raise SceneError(refusal)

    def _cancel(self) -> None:
        hand = self._hand
        if hand.gesture:
            hand.gesture.cancelled(self._bench)
        elif hand.slider:
            self._bench.abandon()
        else:
            self._bench.select(())
        self._hold(gesture=None, slider=None, pressed=False, refused=False)

    def _copy(self, action: Action) -> None:
        if items := clipboard.as_seen(self._bench):
            self._hold(copied=items)
            if action.name == "cut":
                commands.delete(self._bench, action)
            else:
                self._tell(f"Copied {len(items)} item{'s' * (len(items) > 1)}", refusal=False)
