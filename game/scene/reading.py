"""Scene files in: the only outcomes are a scene, or a SceneError with file, line and cause."""

import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from game.base import limits
from game.base.errors import InputError, SceneError
from game.base.files import PathLike, decode, read_limited
from game.scene.catalog import bundled_puzzles, bundled_scenes
from game.scene.counting import past_a_limit
from game.scene.data import DataError, scene_from_data
from game.scene.messages import suggestion
from game.scene.mistakes import diagnose
from game.scene.outline import Outline, outline
from game.scene.scene import Scene
from game.scene.spelling import clean_key


def load_scene(source: PathLike) -> Scene:
    """Read a scene from a file, or a bundled scene or puzzle by its name."""
    path = locate_scene(source)
    try:
        data = read_limited(path, limits.SCENE_BYTES)
    except InputError as error:
        raise SceneError(str(error)) from None
    return scene_from_text(decode(data), str(path))


def locate_scene(source: PathLike) -> Path:
    """The file that `source` means. A file of that name comes before a bundled scene."""
    name = os.fspath(source)
    # os.path answers False where Path raises, as for a name that is too long.
    exists, is_folder = os.path.exists(name), os.path.isdir(name)  # noqa: PTH110, PTH112
    if exists and not is_folder:
        return Path(name)
    bundled = bundled_scenes() | bundled_puzzles()
    unnumbered = {re.sub(r"^\d+-", "", each): path for each, path in bundled.items()}
    if found := bundled.get(name.lower()) or unnumbered.get(name.lower()):
        return found
    if os.path.isfile(f"{name}.toml"):  # noqa: PTH113
        return Path(f"{name}.toml")
    if is_folder:
        raise SceneError(f"{name} is a folder, not a scene file")
    if Path(name).name != name or name.lower().endswith(".toml"):
        raise SceneError(f"{name}: there is no such file")
    raise SceneError(f"no file or bundled scene is named {name!r}; {suggestion(name, bundled)}")


def scene_from_text(text: str, origin: str = "scene") -> Scene:
    """`origin` names the text in messages."""
    if "\0" in text:
        raise SceneError(f"{origin}: this is not a text file; a scene is plain text, in TOML")

    def refusal(line: int, cause: str) -> SceneError:
        return SceneError(f"{origin}, line {line}: {cause}" if line else f"{origin}: {cause}")

    if passed := past_a_limit(text):
        raise refusal(*passed)
    places = outline(text)
    data = _parse(places, refusal)
    try:
        return scene_from_data(data)
    except DataError as error:
        raise refusal(_line_of(places, error), str(error)) from None


def _parse(places: Outline, refusal: Callable[[int, str], SceneError]) -> dict[str, Any]:
    try:
        return tomllib.loads(places.text())
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = int(found[1]) if found else None
        raise refusal(*diagnose(places, line, str(error))) from None
    except RecursionError:
        deepest = max(places.entries(), key=lambda entry: len(re.findall(r"[\[{]", entry.value)))
        raise refusal(deepest.line, "brackets are nested too deeply") from None
    except ValueError:  # Python refuses to read an integer of thousands of digits
        lines = (entry.line for entry in places.entries() if re.search(r"[\d_]{640}", entry.value))
        raise refusal(next(lines, 0), "a number has too many digits") from None


def _line_of(places: Outline, error: DataError) -> int:
    """The line of the key at fault, or else of its table; 0 if the scene as a whole is."""
    sections = [section for section in places.sections if section.table == error.table]
    section = sections[error.index] if error.index < len(sections) else None
    if section and error.key and (entry := section.entry(error.key)):
        return entry.line
    if section and section.table:
        nested = (each for each in places.sections if each.table == f"{error.table}.{error.key}")
        return next(nested, section).line
    # What is left is an unknown table, or one written inline or with dotted keys.
    named = [(entry.key, entry.line) for entry in places.sections[0].entries]
    named += [(section.table, section.line) for section in places.sections[1:]]
    wanted = error.table or error.key
    exact = [line for name, line in named if clean_key(name) == f"{error.table}.{error.key}"]
    near = [line for name, line in named if clean_key(name.split(".")[0].strip("\"'")) == wanted]
    return next(iter(exact + near), 0)
