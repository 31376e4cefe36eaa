"""Scene files in: the only outcomes are a scene, or a SceneError with file, line and cause."""

import functools
import os
import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from game import limits
from game.errors import InputError, SceneError
from game.files import PathLike, decode, read_limited
from game.scene.catalog import bundled_puzzles, bundled_scenes
from game.scene.data import DataError, part_from_data, scene_from_data
from game.scene.mistakes import diagnose
from game.scene.outline import Outline, Section, outline
from game.scene.params import clean_key, suggestion
from game.scene.scene import Scene
from game.scene.usage import COUNTED_AS, excess

__all__ = ["load_scene", "locate_scene", "part_from_data", "scene_from_data", "scene_from_text"]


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
    bundled = bundled_puzzles() | bundled_scenes()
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
    places = outline(text, functools.partial(_refuse_early, origin, Counter()))
    data = _parse(places, origin)
    try:
        return scene_from_data(data)
    except DataError as error:
        raise _refusal(origin, _line_of(places, error), str(error)) from None


def _refusal(origin: str, line: int, cause: str) -> SceneError:
    return SceneError(f"{origin}, line {line}: {cause}" if line else f"{origin}: {cause}")


def _refuse_early(origin: str, used: Counter[str], section: Section) -> None:
    """Counts from the text alone, since parsing a file far past a limit would take a while."""
    if section.table in COUNTED_AS:
        used[COUNTED_AS[section.table]] += 1
    if section.table == "wall" and (points := section.entry("points")):
        in_comments = sum(comment.count("[") for comment in points.inner_comments())
        used["wall segments"] += max(points.value.count("[") - in_comments - 2, 0)
    if passed := excess(used):
        raise _refusal(origin, section.line, passed)
    for name, line in [(section.table, section.line), *((e.key, e.line) for e in section.entries)]:
        if name.count(".") > 8:  # tomllib's time and memory grow as the square of the dots
            raise _refusal(origin, line, "this name has too many dots")


def _parse(places: Outline, origin: str) -> dict[str, Any]:
    try:
        return tomllib.loads(places.text())
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = int(found[1]) if found else None
        raise _refusal(origin, *diagnose(places, line, str(error))) from None
    except RecursionError:
        deepest = max(places.entries(), key=lambda entry: len(re.findall(r"[\[{]", entry.value)))
        raise _refusal(origin, deepest.line, "brackets are nested too deeply") from None
    except ValueError:  # Python refuses to read an integer of thousands of digits
        lines = (entry.line for entry in places.entries() if re.search(r"[\d_]{640}", entry.value))
        raise _refusal(origin, next(lines, 0), "a number has too many digits") from None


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
