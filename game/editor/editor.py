"""The editor: it routes each input to the active tool or to a command."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from game.base.errors import SceneError
from game.editor import (
    clipboard,
    commands,
    conversions,
    framing,
    puzzles,
    settings,
    snapping,
    world_fit,
)
from game.editor.context import ContextState, EditContext, OpenStep
from game.editor.controls import TOOLS
from game.editor.inputs import (
    REVISION,
    Action,
    Arrange,
    Blur,
    Change,
    Input,
    Leave,
    Motion,
    Paste,
    Pointer,
    Press,
    Release,
    Reload,
    Revision,
    Select,
    Speed,
    Switch,
)
from game.editor.interaction import Interaction, Message
from game.editor.overlay import Overlay
from game.editor.puzzles import PuzzleStatus
from game.editor.switches import Switches
from game.editor.tools.hose import Spraying
from game.editor.tools.registry import REGISTRY
from game.editor.tools.tool import Gesture
from game.editor.waste import wasted_share
from game.engine import queries
from game.scene.data import scene_from_data
from game.scene.items import Item
from game.scene.params import Box
from game.scene.scene import Scene

if TYPE_CHECKING:
    from game.engine.simulation import Simulation


@dataclass(frozen=True)
class EditorState:
    interaction: Interaction
    context: ContextState
    step: OpenStep | None


class Editor:
    """Turns inputs into edits of a simulation. It reads nothing but those two."""

    def __init__(self, sim: "Simulation", revision: int = REVISION) -> None:
        self.sim = sim
        self._opened = sim.scene
        self._context = EditContext(sim, revision)
        self._switches = Switches(self._context)
        self._interaction = Interaction()
        self._clipboard: tuple[tuple[Item, ...], str] = ((), "")
        if sim.scene.puzzle:
            self._update(tool=next(filter(self.allows, ("wall", "fan", "select"))))

    def handle(self, event: Input) -> None:
        """Never raises: what is refused changes nothing, and leaves a notice."""
        try:
            if isinstance(event, Pointer):
                self._point(event)
            else:
                self._obey(event)
        except SceneError as error:
            if not (isinstance(event, Motion) and self._interaction.refused):
                self._tell(str(error))
            self._update(refused=self._interaction.gesture is not None)
        if self._interaction.gesture is None and self._interaction.slider is None:
            self._end_step()

    def before_tick(self) -> None:
        if self._waste_at_finish() is None and self._is_solved():
            self._update(finish=(self.sim.restarts, wasted_share(self.sim)))
        hose = self._interaction.hose
        if not self._spraying:
            if hose.sprayed_from:
                self._update(hose=replace(hose, sprayed_from=None))
            return
        hose, droplets = hose.spray(self.sim.scene, self.sim.tick, self._context.nozzle_ticks)
        self._update(hose=hose)
        try:
            if droplets and not self._context.state.puzzle:
                self.sim.apply(droplets)
        except SceneError as error:
            self._tell(str(error))
            self.handle(Blur())

    def snapshot(self) -> EditorState:
        return EditorState(self._interaction, self._context.state, self._context.step)

    def restore(self, state: EditorState) -> None:
        self._interaction, self._context.state, self._context.step = (
            state.interaction,
            state.context,
            state.step,
        )

    @property
    def tool(self) -> str:
        return self._interaction.tool

    @property
    def selection(self) -> tuple[str, ...]:
        return tuple(item.name for item in self._context.selected)

    @property
    def frame(self) -> Box | None:
        """The box round a selection that can be turned and scaled."""
        return framing.frame_of(self._context, self._context.selected)

    @property
    def conversions(self) -> list[str]:
        """The actions that turn the selection into another kind."""
        return [] if self._context.state.puzzle else conversions.offered(self._context.selected)

    @property
    def grid(self) -> bool:
        return self._context.state.grid

    @property
    def speed(self) -> float:
        return self._context.state.speed

    @property
    def revision(self) -> int:
        return self._context.state.revision

    @property
    def can_undo(self) -> bool:
        return self._context.state.history.done is not None or self._context.step is not None

    @property
    def can_redo(self) -> bool:
        return self._context.state.history.undone is not None

    @property
    def busy(self) -> bool:
        """Whether something is under way that Blur would end."""
        interaction = self._interaction
        return (
            interaction.pressed
            or interaction.hose_key
            or bool(interaction.gesture or interaction.slider)
        )

    @property
    def hint(self) -> str:
        """One line on what the pointer does now."""
        gesture = self._interaction.gesture
        return gesture.hint if gesture and gesture.hint else TOOLS[self.tool].hint

    @property
    def notice(self) -> Message | None:
        return self._interaction.notice

    @property
    def clipboard(self) -> str:
        """What was last copied, as the text of a scene file."""
        copied = self._interaction.copied
        if self._clipboard[0] is not copied:
            self._clipboard = copied, clipboard.text_of(copied) if copied else ""
        return self._clipboard[1]

    @property
    def document(self) -> Scene:
        """The scene to save. That of a puzzle being played lacks the player's parts."""
        return self._context.state.puzzle or self.sim.scene

    @property
    def authoring(self) -> bool:
        return self.sim.scene.puzzle is not None and self._context.state.puzzle is None

    @property
    def locked(self) -> frozenset[str]:
        puzzle = self._context.state.puzzle
        return frozenset(item.name for item in puzzle.items) if puzzle else frozenset()

    @property
    def puzzle(self) -> PuzzleStatus | None:
        """How the puzzle being played stands."""
        puzzle = self._context.state.puzzle
        if puzzle is None:
            return None
        solved, wasted = self._is_solved(), self._waste_at_finish()
        return replace(
            puzzles.status(puzzle, self.sim.scene),
            solved=solved,
            wasted=wasted if solved and wasted is not None else wasted_share(self.sim),
            settled=not self._context.state.rearranged,
            original=puzzle == self._opened,
        )

    @property
    def parts(self) -> list[Item]:
        """What the player has added to the puzzle being played."""
        puzzle = self._context.state.puzzle
        return puzzles.players_parts(puzzle, self.sim.scene) if puzzle else []

    def _is_solved(self) -> bool:
        state = self._context.state
        return state.puzzle is not None and not state.rearranged and queries.solved(self.sim)

    def _waste_at_finish(self) -> float | None:
        """If this attempt has finished. What runs over afterwards does not count."""
        finish = self._interaction.finish
        return finish[1] if finish and finish[0] == self.sim.restarts else None

    def allows(self, tool: str) -> bool:
        puzzle = self._context.state.puzzle
        return not (puzzle and puzzles.refusal_of(puzzle, tool))

    def overlay(self) -> Overlay:
        overlay, interaction = self._tool_overlay(), self._interaction
        switches = self._switches.handles(None if interaction.gesture else interaction.pointer)
        return replace(overlay, handles=(*overlay.handles, *switches)) if switches else overlay

    def _tool_overlay(self) -> Overlay:
        interaction, context = self._interaction, self._context
        pointer = interaction.pointer
        overlay = Overlay(
            pointer=snapping.where(pointer) if pointer else None,
            pressed=interaction.pressed,
            grid=snapping.grid_step(context.state.scale) if self.grid else None,
            selection=self.selection,
            refused=interaction.refused,
        )
        if pointer and (interaction.hose_key or interaction.tool == "hose"):
            mouth = snapping.where(pointer)
            overlay = replace(overlay, hose=(interaction.hose.tail(mouth, pointer.scale), mouth))
        with suppress(SceneError):  # a preview past the limits is not shown
            if interaction.gesture and pointer:
                return interaction.gesture.draw(context, pointer, overlay)
            return REGISTRY[interaction.tool].draw(context, pointer, overlay)
        return overlay

    @property
    def _spraying(self) -> bool:
        interaction = self._interaction
        return interaction.pointer is not None and (
            interaction.hose_key or isinstance(interaction.gesture, Spraying)
        )

    def _update(self, **fields: Any) -> None:
        self._interaction = replace(self._interaction, **fields)

    def _tell(self, text: str, *, refusal: bool = True) -> None:
        last = self._interaction.notice
        self._update(notice=Message(text, last.serial + 1 if last else 1, refusal))

    def _point(self, pointer: Pointer) -> None:
        context = self._context
        if isinstance(pointer, Press) and (self._interaction.pressed or self._interaction.slider):
            self._let_go()  # the release was lost
        context.state = replace(context.state, scale=pointer.scale)
        self._update(pointer=pointer, hose=self._interaction.hose.following(pointer))
        gesture = self._interaction.gesture
        if isinstance(pointer, Press):
            self._update(pressed=True)
            if gesture is None and self._switches.press(pointer):
                gesture = Gesture()
            self._update(gesture=gesture or REGISTRY[self.tool].press(context, pointer))
        elif isinstance(pointer, Release):
            self._update(slider=None)
            self._release(pointer)
        elif gesture:
            self._update(gesture=gesture.moved(context, pointer), refused=False)

    def _release(self, pointer: Pointer) -> None:
        gesture, pressed = self._interaction.gesture, self._interaction.pressed
        self._update(pressed=False, refused=False)
        if gesture is None or not pressed:
            return
        try:
            following = gesture.moved(self._context, pointer).released(self._context, pointer)
        except SceneError as error:
            self._tell(str(error))
            following = gesture.refused(self._context)
        self._update(gesture=following)

    def _let_go(self) -> None:
        """Ends whatever is under way, and keeps what it has made."""
        if self._interaction.pointer:
            self._release(self._interaction.pointer)
        try:
            if gesture := self._interaction.gesture:
                gesture.finished(self._context)
        except SceneError as error:
            self._tell(str(error))
        self._update(gesture=None, slider=None, pressed=False, refused=False)
        self._end_step()

    def _end_step(self) -> None:
        try:
            if world_fit.grow_world(self._context):
                self._tell("The world has grown, to keep the water in it", refusal=False)
        except SceneError as error:
            self._tell(f"The world cannot grow to keep the water in it: {error}")
        self._context.commit()

    def _obey(self, event: Input) -> None:
        context = self._context
        match event:
            case Speed():
                context.state = replace(context.state, speed=event.speed)
            case Revision():
                context.state = replace(context.state, revision=event.number)
            case Leave():
                if not self._interaction.pressed:
                    self._update(pointer=None, hose=replace(self._interaction.hose, mouth=None))
            case Action():
                self._act(event)
            case Change():
                slider = (event.targets, event.key, event.index)
                if slider != self._interaction.slider:
                    self._let_go()
                self._update(slider=slider if event.held else None)
                settings.change(context, event)
            case _:
                self._let_go()
                self._obey_at_rest(event)

    def _obey_at_rest(self, event: Input) -> None:
        match event:
            case Blur():
                self._update(hose_key=False)
            case Select():
                self._context.select(event.names)
            case Switch():
                settings.switch(self._context, event)
            case Paste():
                commands.paste(
                    self._context, scene_from_data(event.scene), self._interaction.pointer
                )
                self._update(tool="select")
            case Arrange():
                commands.arrange(self._context, scene_from_data(event.scene))
            case Reload():
                commands.reload(self._context, scene_from_data(event.scene))

    def _act(self, action: Action) -> None:
        context, gesture = self._context, self._interaction.gesture
        match action.name:
            case "restart":
                self.sim.restart()
            case "grid":
                context.state = replace(context.state, grid=not context.state.grid)
            case "hose-on":
                self._require("hose")
                self._update(hose_key=True)
            case "hose-off":
                self._update(hose_key=False)
            case "cancel":
                self._cancel()
            case "undo" | "delete" if gesture:
                self._update(gesture=gesture.backed(context), pressed=False, refused=False)
            case "finish":
                self._let_go()
            case "copy" | "cut":
                self._let_go()
                self._copy(action)
            case name if name in REGISTRY:
                self._require(name)
                self._let_go()
                self._update(tool=name)
            case name if name in commands.COMMANDS:
                self._let_go()
                commands.COMMANDS[name](context, action)
                if name == "select-all" or not self.allows(self.tool):
                    self._update(tool="select")

    def _require(self, tool: str) -> None:
        puzzle = self._context.state.puzzle
        if refusal := puzzle and puzzles.refusal_of(puzzle, tool):
            raise SceneError(refusal)

    def _cancel(self) -> None:
        interaction = self._interaction
        if interaction.gesture:
            interaction.gesture.cancelled(self._context)
        elif interaction.slider:
            self._context.abandon()
        else:
            self._context.select(())
        self._update(gesture=None, slider=None, pressed=False, refused=False)

    def _copy(self, action: Action) -> None:
        if items := clipboard.as_seen(self._context):
            self._update(copied=items)
            if action.name == "cut":
                commands.delete(self._context, action)
            else:
                self._tell(f"Copied {len(items)} item{'s' * (len(items) > 1)}", refusal=False)
