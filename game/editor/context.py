"""What the tools work on: the simulation, the selection and the undo step that is open."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from game.base.errors import SceneError
from game.editor import assemblies, puzzles
from game.editor.assemblies import Held
from game.editor.differences import changed_values, edits_between
from game.editor.history import Destination, History
from game.editor.inputs import STARTS_ATTEMPTS_AFRESH, SWEEPS_GRIPS, SWEEPS_NOZZLES, UNDOES_SPINS
from game.editor.masses import adding_liquid
from game.editor.picking import Picker
from game.engine import queries
from game.scene import proportions
from game.scene.edits import Add, Edit, Move, Restart, Set, Turn
from game.scene.items import Item
from game.scene.scene import Scene
from game.scene.settings import Puzzle
from game.scene.shapes import Polyline
from game.scene.transform import Transform

if TYPE_CHECKING:
    from game.engine.simulation import Simulation

# A dragged wall reaches the pointer in this much of the player's time: longer than the gap between
# two frames, so that it never stops and starts, which would shake the water that it carries.
_WALL_SECONDS = 0.05
_NOZZLE_SECONDS = 1 / 30  # the same for where water is born, which should keep closer
_PIXELS_ACROSS = 700  # of a scene, until the first pointer event says


@dataclass(frozen=True)
class ContextState:
    scale: float  # metres a pixel, as of the last pointer event
    revision: int  # of the editor that it acts as
    selection: tuple[str, ...] = ()
    grid: bool = False
    speed: float = 1.0  # of time; 0 when paused
    puzzle: Scene | None = None  # the puzzle being played, without the player's parts
    rearranged: bool = False  # its parts have changed since the attempt began
    history: History = field(default_factory=History)


@dataclass(frozen=True)
class OpenStep:
    """How things stood before the edits that have not yet been made into an undo step."""

    scene: Scene
    state: ContextState
    turns_back: tuple[Turn, ...] = ()  # for the walls that it has set spinning


class EditContext:
    """Every edit goes through here, so that the puzzle's rules and undo miss none."""

    def __init__(self, sim: "Simulation", revision: int) -> None:
        self.sim = sim
        self.picker = Picker(sim)
        self.poses = self.picker.poses
        self.state = ContextState(
            scale=proportions.size(sim.scene) / _PIXELS_ACROSS,
            revision=revision,
            puzzle=sim.scene if sim.scene.puzzle else None,
        )
        self.step: OpenStep | None = None
        self._selected: tuple[Scene, tuple[str, ...], list[Item]] = sim.scene, (), []

    @property
    def scene(self) -> Scene:
        return self.sim.scene

    @property
    def settled_scene(self) -> Scene:
        """The scene before whatever is under way."""
        return self.step.scene if self.step else self.scene

    @property
    def locked(self) -> Container[str]:
        return self.state.puzzle or ()

    @property
    def selected(self) -> list[Item]:
        """Cached, since a frame asks several times and thousands may be selected."""
        scene, names = self.scene, self.state.selection
        if self._selected[0] is not scene or self._selected[1] is not names:
            self._selected = scene, names, [scene[name] for name in names if name in scene]
        return list(self._selected[2])

    def select(self, names: Iterable[str]) -> None:
        scene, locked = self.scene, self.locked
        free = (name for name in names if name in scene and name not in locked)
        self.state = replace(self.state, selection=tuple(dict.fromkeys(free)))

    def apply(self, edits: Sequence[Edit]) -> None:
        """Makes all of these edits, as part of the open step, or raises SceneError and none."""
        if not edits:
            return
        if self.state.puzzle:
            puzzles.check(self.state.puzzle, self.scene, edits)
        self._open_step()
        self._note_spins(edits)
        before = self.scene
        self._run(edits)
        self._start_attempt(before)

    def put(self, items: Iterable[Item], *, sweep: bool = False) -> None:
        """Adds named items, or changes those of the same names to match.

        With `sweep`, walls push the water on their way and emitters leave a trail, if time runs.
        They never do in a puzzle, where a bowl could carry the water to its bucket.
        """
        sweep = sweep and not self.state.puzzle
        ticks = (self._ticks_in(_WALL_SECONDS), self.nozzle_ticks) if sweep else (0, 0)
        self.apply([edit for item in items for edit in self._edits_to(item, *ticks)])

    @property
    def nozzle_ticks(self) -> int:
        """In how many ticks the births of a dragged nozzle reach the pointer. 0 is a jump."""
        return self._ticks_in(_NOZZLE_SECONDS) if self.state.revision >= SWEEPS_NOZZLES else 0

    @property
    def grip_ticks(self) -> int:
        """The same for the pull on a body, which is thrown at the speed that this gives it."""
        return self._ticks_in(_WALL_SECONDS) if self.state.revision >= SWEEPS_GRIPS else 0

    def _ticks_in(self, seconds: float) -> int:
        """Of the player's time. None pass in a pause."""
        speed = self.state.speed
        return max(round(seconds * speed * self.scene.world.tick_rate), 1) if speed else 0

    def hold(self, items: Sequence[Item]) -> Held:
        return assemblies.hold(self.scene, items, self.poses)

    def transform(self, held: Held, transform: Transform, *, sweep: bool = False) -> None:
        """Moves, turns, scales or mirrors items. Their joints go with them."""
        names = {item.name for item in held.items}
        images = (self._transformed(item, transform) for item in held.items)
        carried = (item.changed(item.shape.carried(item, transform, names)) for item in held.linked)
        self.put([*images, *carried], sweep=sweep)

    def _transformed(self, item: Item, transform: Transform) -> Item:
        """A polyline keeps the angle that it has turned through; its image has the reverse."""
        image, pose = transform.of(item), self.poses(item.name)
        if transform.mirrored and pose.degrees and isinstance(image.shape, Polyline):
            return Transform(degrees=-2 * pose.degrees, about=image.shape.anchor(image)).of(image)
        return image

    def place(self, item: Item) -> None:
        """Puts an item that a tool has made, and selects it."""
        if item.needs_liquid and self.scene.liquid is None:
            self.apply(adding_liquid(self.scene))
        self.put([item])
        self.select([item.name])

    def become(self, scene: Scene, puzzle: Scene | None) -> None:
        """Replaces the scene and the puzzle being played, whatever the rules, and ends the step."""
        self._open_step()
        self._arrive(Destination(edits_between(self.scene, scene), self.state.selection, puzzle))
        self.commit()

    def note_solution(self, text: str) -> None:
        """Changes the `solution` of the puzzle being played, and lets the attempt go on."""
        assert self.state.puzzle is not None
        self._open_step()
        self._run([Set(Puzzle.table, {"solution": text})])
        puzzle = self.state.puzzle.with_table(Puzzle.table, self.scene.puzzle)
        self.state = replace(self.state, puzzle=puzzle)

    def commit(self) -> None:
        """Closes the open step. In a puzzle, an attempt with the new parts starts from scratch."""
        if self.state.rearranged:
            self.state = replace(self.state, rearranged=False)
            if self.state.puzzle and self.sim.time:
                self.sim.apply(Restart())
        step, self.step = self.step, None
        if step is None:
            return
        self.select(self.state.selection)
        was, now = step.state, self.state
        forward = edits_between(step.scene, self.scene)
        if forward or was.puzzle is not now.puzzle:
            back = (*edits_between(self.scene, step.scene), *step.turns_back)
            before = Destination(back, was.selection, was.puzzle)
            after = Destination(forward, now.selection, now.puzzle)
            self.state = replace(now, history=now.history.with_step(before, after))

    def abandon(self) -> None:
        """Takes back the open step."""
        if step := self.step:
            self.become(step.scene, step.state.puzzle)
            self._run(step.turns_back)
            self.select(step.state.selection)

    def travel(self, move: tuple[History, Destination] | None) -> None:
        """Undoes or redoes. Walls jump to their places, so that no water is flung."""
        if move is not None:
            self._arrive(move[1])
            self.state = replace(self.state, history=move[0])

    def _edits_to(self, item: Item, wall_ticks: int, nozzle_ticks: int) -> list[Edit]:
        if item.name not in self.scene:
            return [Add(item)]
        values = changed_values(self.scene[item.name], item)
        if wall_ticks and isinstance(item.shape, Polyline) and "points" in values:
            return [Move(item.name, values["points"], item.values()["pivot"], wall_ticks)]
        if nozzle_ticks and item.swept and values.keys() == {"position"}:
            return [Move(item.name, [values["position"]], None, nozzle_ticks)]
        if item.shape.drifts and self.poses(item.name).moved:  # even the same points put it back
            values = {key: getattr(item, key) for key in item.shape.keys} | values
        return [Set(item.name, values)] if values else []

    def _open_step(self) -> None:
        self.step = self.step or OpenStep(self.scene, self.state)

    def _note_spins(self, edits: Sequence[Edit]) -> None:
        """Where a wall stands as it is set spinning: stopping it would not bring it back."""
        if self.step is None or self.state.revision < UNDOES_SPINS:
            return
        was, noted = self.step.scene, {turn.target for turn in self.step.turns_back}
        spun = (edit.target for edit in edits if isinstance(edit, Set) and edit.values.get("omega"))
        walls = (was[name] for name in spun if name in was and name not in noted)
        turns = [
            Turn(wall.name, self.poses(wall.name).degrees)
            for wall in walls
            if isinstance(wall.shape, Polyline) and not wall.values()["omega"]
        ]
        if turns:
            self.step = replace(self.step, turns_back=(*self.step.turns_back, *turns))

    def _arrive(self, destination: Destination) -> None:
        before = self.scene
        self._run(destination.edits)
        if destination.puzzle is not self.state.puzzle:
            self.state = replace(self.state, puzzle=destination.puzzle)
            if destination.puzzle:
                self.sim.apply(Restart())  # water that the author poured must not count
        self._start_attempt(before)
        self.select(destination.selection)

    def _start_attempt(self, before: Scene) -> None:
        """On every change of a part, within a drag too."""
        if self.state.puzzle and before.items is not self.scene.items:
            afresh = self.state.revision >= STARTS_ATTEMPTS_AFRESH
            self.state = replace(self.state, rearranged=afresh)
            names = (bucket.name for bucket in puzzles.buckets(self.scene))
            caught = [name for name in names if queries.drain_bins(self.sim, name).any()]
            self._run(puzzles.fresh_attempt(self.scene, caught))

    def _run(self, edits: Sequence[Edit]) -> None:
        start = self.scene
        try:
            self._run_in_any_order(edits)
        except SceneError:
            self._run_in_any_order(edits_between(self.scene, start))
            raise

    def _run_in_any_order(self, edits: Sequence[Edit]) -> None:
        """One edit may need a later one first: a wider world needs its coarser liquid."""
        while edits:
            refused: list[tuple[Edit, SceneError]] = []
            for edit in edits:
                try:
                    self.sim.apply(edit)
                except SceneError as error:
                    refused.append((edit, error))
            if len(refused) == len(edits):
                raise refused[0][1]
            edits = [edit for edit, _ in refused]
