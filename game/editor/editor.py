"""The editor: inputs go in, and the window reads its state from here."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from game.base.errors import SceneError
from game.editor import (
    clipboard,
    conversions,
    framing,
    puzzles,
    snapping,
)
from game.editor.context import ContextState, EditContext, OpenStep
from game.editor.controls import TOOLS
from game.editor.inputs import (
    REVISION,
    Blur,
    Input,
)
from game.editor.interaction import Interaction, Message
from game.editor.overlay import Overlay
from game.editor.puzzles import PuzzleStatus
from game.editor.routing import InputRouter
from game.editor.tools.hose import Spraying
from game.editor.tools.registry import REGISTRY
from game.editor.waste import wasted_share
from game.engine import queries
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
        self._router = InputRouter(self._context)
        self._clipboard: tuple[tuple[Item, ...], str] = ((), "")
        if sim.scene.puzzle:
            self._router.update(tool=next(filter(self.allows, ("wall", "fan", "select"))))

    def handle(self, event: Input) -> None:
        """Never raises: what is refused changes nothing, and leaves a notice."""
        self._router.handle(event)

    def before_tick(self) -> None:
        if self._waste_at_finish() is None and self._is_solved():
            self._router.update(finish=(self.sim.restarts, wasted_share(self.sim)))
        hose = self._router.interaction.hose
        if not self._spraying:
            if hose.sprayed_from:
                self._router.update(hose=replace(hose, sprayed_from=None))
            return
        hose, droplets = hose.spray(self.sim.scene, self.sim.tick, self._context.nozzle_ticks)
        self._router.update(hose=hose)
        try:
            if droplets and not self._context.state.puzzle:
                self.sim.apply(droplets)
        except SceneError as error:
            self._router.tell(str(error))
            self.handle(Blur())

    def snapshot(self) -> EditorState:
        return EditorState(self._router.interaction, self._context.state, self._context.step)

    def restore(self, state: EditorState) -> None:
        self._router.interaction, self._context.state, self._context.step = (
            state.interaction,
            state.context,
            state.step,
        )

    @property
    def tool(self) -> str:
        return self._router.interaction.tool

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
        interaction = self._router.interaction
        return (
            interaction.pressed
            or interaction.hose_key
            or bool(interaction.gesture or interaction.slider)
        )

    @property
    def hint(self) -> str:
        """One line on what the pointer does now."""
        gesture = self._router.interaction.gesture
        return gesture.hint if gesture and gesture.hint else TOOLS[self.tool].hint

    @property
    def notice(self) -> Message | None:
        return self._router.interaction.notice

    @property
    def clipboard(self) -> str:
        """What was last copied, as the text of a scene file."""
        copied = self._router.interaction.copied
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
        finish = self._router.interaction.finish
        return finish[1] if finish and finish[0] == self.sim.restarts else None

    def allows(self, tool: str) -> bool:
        return self._router.allows(tool)

    def overlay(self) -> Overlay:
        overlay, interaction = self._tool_overlay(), self._router.interaction
        switches = self._router.switches.handles(
            None if interaction.gesture else interaction.pointer
        )
        return replace(overlay, handles=(*overlay.handles, *switches)) if switches else overlay

    def _tool_overlay(self) -> Overlay:
        interaction, context = self._router.interaction, self._context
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
        interaction = self._router.interaction
        return interaction.pointer is not None and (
            interaction.hose_key or isinstance(interaction.gesture, Spraying)
        )
