"""Scene files out. Saving over a hand-written file changes only what the scene changed.

Comments stay, but for those of a table that is gone: the ones inside it and directly above it.

This works on the reader's outline and not with tomlkit, which refuses the spellings that we forgive
([wall] twice, True, .5) and any broken file, and so could not keep those files' comments.
"""

import contextlib
import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from game.base import limits
from game.base.errors import InputError, SceneError
from game.base.files import PathLike, decode, read_limited, write_whole
from game.scene.data import given_values, plain, written_settings
from game.scene.inline import inline_tables, table_of
from game.scene.items import ITEMS, Item
from game.scene.listing import free_names
from game.scene.messages import shown
from game.scene.outline import Entry, TomlSection, outline
from game.scene.scene import FORMAT, SETTINGS, Scene
from game.scene.spelling import clean_text, spell, unspell
from game.scene.table import Param, Table, params_of

# The comments between two tables: those that trail the first, those that stand apart between
# blank lines, and those that lead the second.
_BETWEEN = re.compile(r"((?:[ \t]*#.*\n)*+)((?:.*\n)*[ \t]*\n)((?:.*\n)*)")


def save_scene(scene: Scene, path: PathLike, *, like: PathLike | None = None) -> None:
    """Write a scene, whole or not at all.

    It keeps the comments and layout of the file `like`, which by default is the one it replaces.
    """
    if not isinstance(scene, Scene):
        raise SceneError(f"expected a Scene, such as sim.scene, not {shown(scene)}")
    model, old = Path(path if like is None else like), ""
    with contextlib.suppress(InputError, OSError):
        old = decode(read_limited(model, limits.SCENE_BYTES)) if model.is_file() else ""
    data = scene_to_text(scene, old).encode()
    if len(data) > limits.SCENE_BYTES:
        most = limits.SCENE_BYTES // 2**20
        raise SceneError(f"{path}: too large to save: the limit for a scene file is {most} MB")
    write_whole(path, data)


def scene_to_text(scene: Scene, like: str = "") -> str:
    """The scene as TOML, with the comments and layout of the text `like`."""
    old = outline("" if "\0" in like else like)
    top, *sections = old.sections
    apart = _detach_comments(top, sections)
    by_table: dict[str, list[TomlSection]] = defaultdict(list)
    for section in sections:
        by_table[section.table].append(section)
    inline = {table: form for table, form in inline_tables(top).items() if not by_table[table]}
    known = [*sections, *(each for form in inline.values() for each in form.sections)]
    old_names = {_name(section) for section in known if section.table in ITEMS}
    restated = {
        table
        for table, form in inline.items()
        if (new := _restated(scene, table, form.sections, old_names))
        and form.restate([section for _, section in new])
    }
    _update_top(top, scene, restated)

    # What to write in the place of the section on each line. Line 0 is the top; -1 is the end.
    places: dict[int, list[TomlSection]] = defaultdict(list)
    last_setting = 0
    for table in (*SETTINGS, *ITEMS):
        if table not in restated:
            for line, section in _restated(scene, table, by_table[table], old_names):
                if table in SETTINGS:  # a new one follows the one before it
                    line = last_setting = section.line or last_setting
                places[line].append(section)

    pieces = [top.text(), *(each.text() for each in places[0])]
    for section in sections:
        gap = apart[section.line]
        pieces.append(gap if places[section.line] else re.sub(r"(?m)^\s*\Z", "", gap))
        pieces += (each.text() for each in places[section.line])
    pieces += (each.text() for each in places[-1])
    return "".join(pieces) + (old.ending if old.ending.strip() else "")


def _detach_comments(top: TomlSection, sections: Sequence[TomlSection]) -> dict[int, str]:
    """Hands trailing comments to the table they trail. Returns those that stand apart, by line."""
    apart = {}
    for before, section in zip([top, *sections], sections, strict=False):
        found = _BETWEEN.fullmatch(section.above)
        trailing, apart[section.line], leading = found.groups() if found else ("", "", None)
        if before is top and not top.entries:  # the comment that opens the file
            top.above = trailing if found else section.above
            section.above, apart[section.line] = leading or "", apart[section.line] or "\n"
        elif found:
            before.below, section.above = trailing, leading or ""
    return apart


def _update_top(top: TomlSection, scene: Scene, inline: Container[str]) -> None:
    """The entries of the `inline` tables are up to date already."""
    stamp = top.entry("format")
    if stamp is None and top.entries:  # a person left it out, and that will always mean 1
        _update(top, scene, given_values(scene), inline)
        return
    stamp = stamp or Entry("format", "")
    stamp.value = str(FORMAT)
    at = next((at for at, entry in enumerate(top.entries) if entry is stamp), 0)
    top.entries = [entry for entry in top.entries if entry is not stamp]
    _update(top, scene, given_values(scene), inline)
    top.entries.insert(at, stamp)


def _restated(
    scene: Scene, table: str, old: Sequence[TomlSection], old_names: Container[str]
) -> list[tuple[int, TomlSection]]:
    """The sections that state a table or a kind of item, each with the old line that it takes."""
    if table in ITEMS:
        return list(_restated_items(scene, table, old, old_names))
    setting = getattr(scene, table) if table in SETTINGS else None
    if setting is None or not (old or table in written_settings(scene)):
        return []
    section = old[0] if old else TomlSection(table, above="\n")
    _update(section, setting, given_values(setting))
    return [(section.line, section)]


def _restated_items(
    scene: Scene, table: str, old: Sequence[TomlSection], old_names: Container[str]
) -> Iterator[tuple[int, TomlSection]]:
    """Order matters within a kind, so its items fill its old places in the scene's order."""
    names = {section.line: _name(section) for section in old}
    items, free = scene.of(ITEMS[table]), free_names(table, old_names)
    kept = _matched(items, {names[section.line] or next(free): section for section in old})
    unnamed = _unnamed(scene, table, [name for name in kept if not names[kept[name].line]])
    lines = iter(sorted(section.line for section in kept.values()))
    line = min((section.line for section in kept.values()), default=-1)
    for item in items:
        section = kept.get(item.name) or TomlSection(table, above="\n", listed=True)
        given = given_values(item)
        if item.name in unnamed:
            del given["name"]
        _update(section, item, given)
        line = next(lines) if section.line else line
        yield line, section


def _name(section: TomlSection) -> str:
    entry = section.entry("name")
    name = unspell(entry.value) if entry else ""
    return clean_text(name) if isinstance(name, str) else ""


def _matched(items: Sequence[Item], old: dict[str, TomlSection]) -> dict[str, TomlSection]:
    """Each item's old section: the one of its name or, if it was renamed, of its geometry."""
    found = {item.name: old.pop(item.name) for item in items if item.name in old}
    if old and len(found) < len(items):
        shape = [key for key, declared in params_of(type(items[0])).items() if declared.required]
        by_shape = {
            spell([_value(section, key) for key in shape]): section for section in old.values()
        }
        for item in items:
            if item.name not in found and (
                section := by_shape.pop(spell([getattr(item, key) for key in shape]), None)
            ):
                found[item.name] = section
    return {item.name: found[item.name] for item in items if item.name in found}


def _value(section: TomlSection, key: str) -> Any:
    entry = section.entry(key)
    return unspell(entry.value) if entry else None


def _unnamed(scene: Scene, table: str, candidates: Sequence[str]) -> set[str]:
    """The items that may go on with no name, since reading would give them the ones they have."""
    free = free_names(table, {item.name for item in scene.items} - set(candidates))
    return set(candidates) if all(name == next(free) for name in candidates) else set()


def _update(
    section: TomlSection, part: Table, given: Mapping[str, Any], inline: Container[str] = ()
) -> None:
    """Makes a section's entries state `part`, which needs at least the keys `given`."""
    declared = dict(params_of(type(part)))
    entries, orphans = [], ""
    for entry in section.entries:
        entry.above, orphans = orphans + entry.above, ""
        param = declared.pop(entry.key, None)
        if table_of(entry) in inline or (
            param and _restate(entry, param, getattr(part, entry.key))
        ):
            entries.append(entry)
        else:
            comments = [*entry.inner_comments(), entry.remark.strip()]
            orphans = entry.above + "".join(f"{comment}\n" for comment in comments if comment)
    added = [Entry(key, spell(given[key])) for key in declared if key in given]
    named = [entry for entry in added if entry.key == "name"]
    section.entries = [*named, *entries, *added[len(named) :]]
    section.below = (orphans if orphans.strip() else "") + section.below


def _restate(entry: Entry, param: Param, value: Any) -> bool:
    """Makes an entry state `value`, in its own words if they are right. False if none can."""
    clean = None if value is None else spell(value)
    if entry.value == clean or _states(entry.value, param, value):
        return True
    if clean is None:
        return False
    entry.above += "".join(f"{entry.indent}{comment}\n" for comment in entry.inner_comments())
    entry.value = clean
    return True


def _states(text: str, param: Param, value: Any) -> bool:
    """Whether `text` means `value` with no forgiving: not "5" for 5, nor "EULER" for "euler"."""
    written = unspell(text)
    if written is None or (value is not None and written != plain(value)):
        return False
    try:
        return bool(param.read(written) == value)
    except SceneError:
        return False
