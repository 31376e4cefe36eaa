"""New, open, save and leave, in such a way that no work is lost."""

import re
import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import platformdirs
import pygame

from game.base.errors import InputError
from game.editor.inputs import Action, Blur, Reload
from game.render.export import save_picture
from game.replay.journal import LostWork, lost_work
from game.replay.session import Session
from game.scene.catalog import is_bundled
from game.scene.data import scene_to_data
from game.scene.proportions import fitting_liquid
from game.scene.reading import load_scene
from game.scene.scene import Scene
from game.scene.writing import save_scene
from game.ui.accumulator import Accumulator
from game.ui.dialogs.file_picker import FilePicker
from game.ui.dialogs.question import Question
from game.ui.rows import Push
from game.ui.scene_file import SceneFile
from game.ui.shell import Shell

_DISK = "the file on disk"  # the topic of notices about it


def short(path: Path) -> str:
    """A path as a person would write it."""
    if sys.platform == "win32":  # where few programs know ~, and the Store's Python redirects
        return str(path.resolve())
    home = Path.home()
    return str("~" / path.relative_to(home) if home in path.parents else path)


class FileCommands:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.replay: Path | None = None  # the last one opened
        self._file = SceneFile(shell.own.source)

    @property
    def name(self) -> str:
        source = self._shell.own.source
        if source is None:
            return self.replay.name if self.replay and self._shell.own.watching else "Untitled"
        return source.stem if is_bundled(source) else source.name

    def new(self) -> None:
        self._unless_unsaved(lambda: self._begin(Scene(liquid=fitting_liquid(Scene())), None))

    def ask_open(self) -> None:
        suffixes = (".toml", ".replay")
        self._pick(FilePicker("Open a scene or a replay", self._folder(), suffixes, self._open))

    def open(self, path: Path) -> None:
        """A broken file shows its error, and the current scene goes on."""
        try:
            self._open(path)
        except InputError as error:
            self._shell.notices.say(str(error), "bad", topic=_DISK, stays=True)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        source = self._shell.own.source
        if self._edits_lie_ahead:
            self._ask_which_moment(lambda: self.save(then))
        elif source is None or is_bundled(source):
            self.save_as(then)
        elif not self._file.changed:
            self._save_in_place(source, then)
        else:
            self._ask(
                f"{source.name} has changed on disk",
                "Another program changed it while you worked. Saving here would undo that.",
                Push("Replace it", lambda: self._save_in_place(source, then)),
                Push("Save as…", lambda: self.save_as(then), primary=True),
            )

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if self._edits_lie_ahead:
            self._ask_which_moment(lambda: self.save_as(then))
            return
        source = self._shell.own.source
        copy = source is not None and is_bundled(source)
        title = re.sub(r"\W+", "-", self._shell.own.sim.scene.title.lower()).strip("-")[:60]
        name = source.name if source else f"{title or 'scene'}.toml"

        def write(path: Path) -> None:
            self._write(path)
            then()

        heading = "Save your own copy" if copy else "Save the scene"
        self._pick(FilePicker(heading, self._folder(), (".toml",), write, name))

    def save_with_water(self) -> None:
        """The scene starts again from this moment, as the file will when it is opened."""
        shell, before = self._shell, self._shell.editor.notice
        shell.handle(Action("keep-water"))
        if shell.editor.notice is before:  # else it was refused
            self.save()

    def ask_save_path(self, title: str, name: str, write: Callable[[Path], None]) -> None:
        def report(path: Path) -> None:
            write(path)
            self._shell.notices.say(f"Saved {short(path)}", "good")

        self.ask_path(title, name, report)

    def ask_path(self, title: str, name: str, use: Callable[[Path], None]) -> None:
        self._pick(FilePicker(title, self._folder(), (Path(name).suffix,), use, name))

    def save_replay(self) -> None:
        path = self._shell.session.save()
        self._shell.notices.say(f"Saved the replay as {short(path)}", "good")

    def save_picture(self, picture: pygame.Surface) -> None:
        """Under a name that is free, among the player's pictures."""
        folder = platformdirs.user_pictures_path() / "Spindrift"
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
        stem = f"{Path(self.name).stem}-{datetime.now():%Y%m%d-%H%M%S}"
        path, number = folder / f"{stem}.png", 1
        while path.exists():
            number += 1
            path = folder / f"{stem}-{number}.png"
        save_picture(picture, path)
        self._shell.notices.say(f"Saved {short(path)}", "good")

    def leave(self) -> None:
        def leave() -> None:
            self._shell.leaving = True

        self._unless_unsaved(leave)

    def offer_lost_work(self) -> None:
        found = lost_work()
        if not found:
            return
        work = found[0]

        def discard() -> None:
            work.forget()
            self.offer_lost_work()

        name = work.source.stem if work.source else work.scene.title or "Untitled"
        self._ask(
            "Get your work back?",
            f"Spindrift stopped on {work.time:%d %B at %H:%M} with unsaved changes to “{name}”.",
            Push("Discard", discard),
            Push("Restore", lambda: self._restore(work), primary=True),
            way_out="Later",
        )

    def look_at_disk(self, elapsed: float) -> None:
        """Reload the scene if its file has changed, once the writer has finished."""
        shell = self._shell
        free = not (shell.session.watching or shell.own.editor.busy)
        if free and self._file.has_news(elapsed):
            self._reload(despite_work=False)

    @property
    def _edits_lie_ahead(self) -> bool:
        """Whether time is rewound to before some of the player's own edits."""
        own = self._shell.own
        rewound = own.in_past and not own.watching
        return rewound and any(last >= own.tick for _, last in own.marks)

    def _ask_which_moment(self, save: Callable[[], object]) -> None:
        """Either answer makes that moment the present, so that file and session agree."""
        own = self._shell.own

        def latest() -> None:
            own.seek(own.end)
            save()

        def shown() -> None:
            own.take_over()
            save()

        self._ask(
            "Time is rewound",
            "You made edits after this moment. Saving the scene as it is shown goes on from here "
            "without them, and keeps them in a replay.",
            Push("Save as shown", shown),
            Push("Save the latest", latest, primary=True),
        )

    def _reload(self, despite_work: bool) -> None:
        session, notices = self._shell.own, self._shell.notices
        try:
            scene = self._file.read()
        except InputError as error:
            notices.say(f"{error}\nThe scene goes on as it was.", "bad", topic=_DISK, stays=True)
            return
        if scene is None:
            return
        if session.unsaved and not despite_work:
            words = f"{self.name} has changed on disk, but you have unsaved changes here."
            offer = Push(
                "Reload", lambda: self._reload(despite_work=True), help="Undo takes it back"
            )
            notices.say(words, "warning", topic=_DISK, stays=True, offer=offer)
            return
        self._shell.handle(Reload(scene_to_data(scene)))
        session.mark_saved(session.source)
        self._file.accept()
        notices.say(f"Reloaded {self.name}", topic=_DISK)

    def _open(self, path: Path) -> None:
        if path.suffix.lower() == ".replay":
            watched = Session.watch(path)
            self._unless_unsaved(lambda: self._watch(watched, path))
        else:
            load_scene(path)  # refused before anything is asked; read again in case it is saved
            self._unless_unsaved(lambda: self._begin(load_scene(path), path))

    def _watch(self, session: Session, path: Path) -> None:
        own = self._shell.own
        own.close()
        if own.record is not None:
            self._shell.notices.say(f"The recording in {short(own.record)} ends here", "warning")
        self.replay = path
        self._adopt(session)

    def _restore(self, work: LostWork) -> None:
        self._begin(work.scene, work.source, unsaved=True)
        if work.scene.puzzle is not None:  # only its maker has unsaved changes to one
            self._shell.handle(Action("author"))
        work.forget()
        self._file.disown_if_newer(work.time)

    def _begin(self, scene: Scene, source: Path | None, unsaved: bool = False) -> None:
        self._adopt(self._shell.own.then(scene, source=source, unsaved=unsaved))

    def _adopt(self, session: Session) -> None:
        self._shell.end_demonstration()
        self._shell.own, self._shell.accumulator = session, Accumulator()
        self._shell.notices.withdraw(_DISK)
        self._file = SceneFile(session.source)

    def _save_in_place(self, path: Path, then: Callable[[], object]) -> None:
        try:
            self._write(path)
        except InputError as error:
            self._ask(
                "The scene was not saved",
                f"Spindrift {error}.\nThe file is as it was, and your work is still here.",
                Push("Save elsewhere…", lambda: self.save_as(then), primary=True),
            )
        else:
            then()

    def _write(self, path: Path) -> None:
        session = self._shell.own
        if is_bundled(path):
            raise InputError("That folder holds Spindrift's own scenes. Choose another.")
        if session.editor.busy and not session.in_past:
            self._shell.handle(Blur())
        save_scene(session.editor.document, path, like=session.source)
        session.mark_saved(path)
        self._file = SceneFile(path)
        self._shell.notices.say(f"Saved {short(path)}", "good", topic=_DISK)

    def _unless_unsaved(self, go_on: Callable[[], object]) -> None:
        if not self._shell.own.unsaved:
            self._shell.close_dialog()
            go_on()
            return
        self._ask(
            f"Save your changes to “{self.name}”?",
            "If you do not, they are lost.",
            Push("Don't save", go_on, key="D"),
            Push("Save", lambda: self.save(go_on), primary=True),
        )

    def _ask(self, title: str, words: str, *answers: Push, way_out: str = "Cancel") -> None:
        self._shell.open_dialog(Question(title, words, answers, self._shell.close_dialog, way_out))

    def _pick(self, picker: FilePicker) -> None:
        def done(folder: Path | None) -> None:
            if self._shell.dialog is picker:
                self._shell.close_dialog()
            if folder is not None and str(folder) != self._shell.settings.folder:
                self._shell.settings.folder = str(folder).encode(errors="replace").decode()
                self._shell.save_settings()

        picker.done = done
        self._shell.open_dialog(picker)

    def _folder(self) -> Path:
        source, last = self._shell.own.source, self._shell.settings.folder
        own = [source.resolve().parent] if source and not is_bundled(source) else []
        choices = [*own, *([Path(last)] if last else []), Path.cwd()]
        return next((folder for folder in choices if folder.is_dir()), Path.home())
