"""What the window remembers between launches: settings, and progress through the puzzles."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

import msgspec
import platformdirs

from game.base.errors import InputError
from game.base.files import decode, read_limited, write_whole

FORMAT = 1
TEXT_SIZES = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0)
_MOST_BYTES = 2**20


class _Versioned(msgspec.Struct):
    format: int = FORMAT


class _Remembered(_Versioned):
    file_name: ClassVar[str]

    @classmethod
    def path(cls) -> Path:
        return platformdirs.user_config_path("spindrift", False).resolve() / cls.file_name

    @classmethod
    def load(cls) -> Self:
        """Raises InputError if the file is damaged, or comes from a newer release."""
        if not cls.path().exists():
            return cls()
        cls._refuse_newer()
        try:
            return msgspec.json.decode(cls._text(), type=cls)
        except (msgspec.MsgspecError, RecursionError) as error:
            raise InputError(f"{cls.path()}: {error}") from None

    def save(self) -> None:
        """Raises InputError if it cannot. A damaged file is kept beside the new one."""
        self._refuse_newer()
        path = self.path()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                self.load()
            except InputError:
                path.replace(path.with_suffix(".damaged"))
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        write_whole(path, msgspec.json.format(msgspec.json.encode(self)) + b"\n")

    @classmethod
    def _text(cls) -> str:
        return decode(read_limited(cls.path(), _MOST_BYTES, cls.file_name))

    @classmethod
    def _refuse_newer(cls) -> None:
        try:
            written = msgspec.json.decode(cls._text(), type=_Versioned).format
        except (InputError, msgspec.MsgspecError, RecursionError):
            return
        if written > FORMAT:
            raise InputError(f"{cls.path()} has format {written}: upgrade Spindrift to use it")


class Settings(_Remembered):
    file_name = "settings.json"
    theme: Literal["dark", "light"] = "dark"
    # Times the size that suits the window.
    text_size: Annotated[float, msgspec.Meta(ge=TEXT_SIZES[0], le=TEXT_SIZES[-1])] = 1.0
    folder: str = ""  # where a file was last opened or saved


class Solution(msgspec.Struct):
    score: int
    parts: str  # the text of a scene file


class Progress(_Remembered):
    file_name = "progress.json"
    scores: dict[str, int] = msgspec.field(default_factory=dict)  # the best, by puzzle
    # The best that is known. A score from an earlier release has none, and may be higher.
    solutions: dict[str, Solution] = msgspec.field(default_factory=dict)

    @classmethod
    def path(cls) -> Path:
        return platformdirs.user_data_path("spindrift", False).resolve() / cls.file_name
