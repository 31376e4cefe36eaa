"""The window's side of a puzzle: picking one, its budget, the hint, and the finish."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary, WeakSet

from game.base.errors import InputError
from game.editor import clipboard
from game.editor.controls import CONTROLS
from game.editor.inputs import Action, Arrange
from game.editor.puzzles import Allowance, PuzzleStatus, buckets
from game.engine import queries
from game.replay.session import Session
from game.scene.catalog import bundled_puzzles, puzzle_chapters
from game.scene.data import scene_to_data
from game.scene.reading import scene_from_text
from game.scene.scene import Scene
from game.ui.accumulator import Accumulator
from game.ui.dialogs.gallery import Gallery
from game.ui.file_commands import FileCommands
from game.ui.panels.finish import Finish
from game.ui.preferences import Progress, Solution
from game.ui.rows import BarRow, Buttons, HeadingRow, Note, Push, Readout, Row
from game.ui.shell import Shell
from game.ui.widgets.theme import Role

_FULL = "Every bucket is full"
_MOST_BUCKETS = 12  # listed


def _allowances(status: PuzzleStatus) -> list[tuple[str, Allowance, str]]:
    listed = [
        ("Walls", status.walls, ""),
        ("Length", status.length, " m"),
        ("Fans", status.fans, ""),
    ]
    return [each for each in listed if each[1].most]


def _amount(value: float | None) -> str:
    return f"{round(value or 0, 2):g}"


def _arrangement(parts: str, origin: str) -> Arrange:
    return Arrange(scene_to_data(scene_from_text(parts, origin)))


def _solving(puzzle: Scene, solution: str) -> Session:
    """A run of the puzzle with its own solution in place."""
    given, session = _arrangement(solution, "the puzzle's solution"), Session(puzzle, journal=False)
    session.handle(given)
    if refusal := session.editor.notice:
        session.close()
        raise InputError(f"The puzzle's solution no longer fits it. {refusal.text}")
    return session


class Puzzles:
    def __init__(self, shell: Shell, file_commands: FileCommands) -> None:
        self._shell = shell
        self._file_commands = file_commands
        self._levels = list(bundled_puzzles().values())
        self._hinted: WeakSet[Session] = WeakSet()
        self._solved: Session | None = None  # while it stays solved
        self._verdict = _FULL
        self._kept: WeakKeyDictionary[Session, Solution | None] = WeakKeyDictionary()
        self.since_solved: float | None = None  # s

    def pick(self) -> None:
        best = self._progress().scores
        scores = {path: best[path.stem] for path in self._levels if path.stem in best}
        title = f"Puzzles  ·  {len(scores)} of {len(self._levels)} solved"
        theme, close = self._shell.theme, self._shell.close_dialog
        self._shell.open_dialog(
            Gallery(
                title,
                self._levels,
                theme,
                self._file_commands.open,
                close,
                scores,
                puzzle_chapters(),
            )
        )

    def hint(self) -> None:
        puzzle = self._shell.scene.puzzle
        if puzzle is None or not puzzle.hint:
            raise InputError("This puzzle has no hint" if puzzle else "Only a puzzle has a hint")
        self._hinted.add(self._shell.own)
        if self._shell.editor.authoring or self._shell.demonstration is not None:
            self._shell.notices.say(puzzle.hint, "warning")

    def review(self, elapsed: float) -> bool:
        """Returns whether the puzzle has just been solved."""
        shell, status = self._shell, self._shell.editor.puzzle
        if status is None or not status.solved:
            self._solved = self.since_solved = None
        elif self._solved is not shell.session or self.since_solved is None:
            self._solved, self.since_solved = shell.session, 0.0
            theirs = shell.session is shell.own and not shell.own.in_past
            self._verdict = self._won(status) if theirs else _FULL
            return True
        else:
            self.since_solved += elapsed
        return False

    def go_on(self) -> bool:
        """To the next puzzle, if the player has solved this one. Returns whether they had."""
        onward = None if self._shell.editor.busy else self._onward()
        if onward is not None:
            onward.press()
        return onward is not None

    def rows(self) -> Iterator[Row]:
        shell = self._shell
        author = partial(shell.handle, Action("author"))
        if shell.editor.authoring:
            yield HeadingRow("Making a puzzle")
            yield Note(
                "Give a drain a goal, set the budget under Puzzle, and save: one file to share."
            )
            yield Buttons((Push("Try it", author, key=CONTROLS["author"].key, primary=True),))
        status = shell.editor.puzzle
        if status is None:
            return
        if self.since_solved is not None:
            yield Finish(status.score, self._verdict, self._onward(), self.since_solved)
        yield HeadingRow("Fill every bucket")
        for bucket in buckets(shell.scene)[:_MOST_BUCKETS]:
            goal = bucket.goal or 1
            caught = min(int(queries.drain_bins(shell.session.sim, bucket.name).sum()), goal)
            role: Role = "good" if caught == goal else "accent"
            yield BarRow(bucket.name, f"{caught:,} of {goal:,}", caught / goal, role)
        yield HeadingRow("You have left")
        for label, allowance, unit in _allowances(status):
            left = f"{_amount(allowance.spare)} of {_amount(allowance.most)}{unit}"
            yield BarRow(label, left, allowance.spare / (allowance.most or 1), "warning")
        if not status.settled:
            yield Note("The attempt starts when you let go, or finish the wall.")
        else:
            yield Readout("Water wasted", f"{status.wasted:.0%}")
            if not status.solved:
                yield Readout("Score, at this rate", f"{status.score:,}")
        if shell.demonstration is not None:
            return
        shown = bool(self._own_solution() or self._recording())
        pushes = [
            Push("Hint", self.hint, bool(status.hint), key=CONTROLS["hint"].key, icon="bulb"),
            Push("Show me", self._show_me, shown, "Watch a solution", icon="eye"),
        ]
        if status.original and (best := self._best()):
            help = f"Put back the parts that scored {best.score:,}"
            pushes.append(Push("My best", partial(self._put_back, best), help=help))
        yield Buttons(tuple(pushes))
        if shell.own in self._hinted:
            yield Note(status.hint, "warning")
        if self._level() is None or not status.original:
            pushes = [Push("Edit this puzzle", author, key=CONTROLS["author"].key)]
            if status.solved and not shown:
                pushes.append(Push("Keep for “Show me”", self._keep_as_solution))
            yield Buttons(tuple(pushes))

    def _level(self) -> Path | None:
        source = self._shell.own.source
        return next((path for path in self._levels if source and path == source.resolve()), None)

    def _recording(self) -> Path | None:
        source = self._shell.own.source
        replay = source.with_suffix(".replay") if source else None
        return replay if replay and replay.is_file() else None

    def _own_solution(self) -> str:
        puzzle = self._shell.own.sim.scene.puzzle
        return puzzle.solution if puzzle else ""

    def _show_me(self) -> None:
        shell = self._shell
        if solution := self._own_solution():
            shell.demonstration = _solving(shell.own.editor.document, solution)
        elif recording := self._recording():
            shell.demonstration = Session.watch(recording)
        shell.accumulator = Accumulator()

    def _best(self) -> Solution | None:
        """Read once for each puzzle that is opened, since the panel asks many times a second."""
        if (own := self._shell.own) not in self._kept:
            level = self._level()
            self._kept[own] = self._progress().solutions.get(level.stem) if level else None
        return self._kept[own]

    def _put_back(self, best: Solution) -> None:
        self._shell.handle(_arrangement(best.parts, str(Progress.path())))

    def _onward(self) -> Push | None:
        if self._solved is not self._shell.own or self._shell.own.watching:
            return None
        level, key = self._level(), CONTROLS["finish"].key
        later = self._levels[self._levels.index(level) + 1 :] if level else []
        if later:
            return Push(
                "Next puzzle", partial(self._file_commands.open, later[0]), key=key, primary=True
            )
        return Push("All puzzles", self.pick, key=key, primary=True)

    def _won(self, status: PuzzleStatus) -> str:
        """Saves the score and the parts, and says how they compare."""
        shell, level = self._shell, self._level()
        if not status.original:
            return self._keep_as_solution()
        if level is None:
            return _FULL
        progress = self._progress()
        best, kept = progress.scores.get(level.stem), progress.solutions.get(level.stem)
        progress.scores[level.stem] = max(status.score, best or 0)
        if kept is None or status.score > kept.score:
            kept = Solution(status.score, clipboard.text_of(shell.editor.parts))
        progress.solutions[level.stem] = self._kept[shell.own] = kept
        try:
            progress.save()
        except InputError as error:
            shell.notices.complain(error)
        if best is None:
            return _FULL
        return "A new best!" if status.score > best else f"Your best is {best:,}"

    def _keep_as_solution(self) -> str:
        editor = self._shell.editor
        if editor.busy or clipboard.text_of(editor.parts) == self._own_solution():
            return _FULL
        self._shell.handle(Action("keep-solution"))
        return "Kept for “Show me”"

    def _progress(self) -> Progress:
        """Read afresh, since another window may have added to it."""
        try:
            return Progress.load()
        except InputError as error:
            self._shell.notices.complain(error)
            return Progress()
