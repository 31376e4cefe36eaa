"""Changes to a scene written as text, such as jet.speed=12."""

import re
from typing import Any

from game.base.errors import SceneError
from game.scene import edits
from game.scene.items import ITEMS
from game.scene.params import Bounds, Names, Param, Points, Vector, clean_key, clean_text, params_of
from game.scene.scene import RESERVED_NAMES, SETTINGS, Scene
from game.scene.spelling import unspell


def overridden(scene: Scene, assignment: str) -> Scene:
    """The scene with `owner.key=value` applied.

    The owner is an item, a table, which is added if the scene lacks it, or a kind of item for
    all of that kind. With no owner, the key is the scene's own.
    """
    found = re.fullmatch(r"(?s)(?:([^.=]+)\.)?([^.=]+)=(.*)", clean_text(assignment))
    if not found:
        raise SceneError("expected NAME.KEY=VALUE, such as jet.speed=12")
    target, key, text = (found[1] or "scene").strip(), clean_key(found[2]), found[3].strip()
    target = target.lower() if target.lower() in RESERVED_NAMES else target
    if target in SETTINGS and not scene.parts_named(target):
        scene = scene.with_table(target, SETTINGS[target]())
    if target in ITEMS and not scene.parts_named(target):
        raise SceneError(f"the scene has no {target}")
    for name in scene.parts_named(target) or (target,):
        declared = params_of(type(scene.part(name))).get(key)
        value = _value(declared, text) if declared else text
        scene, _ = edits.apply(scene, edits.Set(name, {key: value}))
    return scene


def _value(declared: Param, text: str) -> Any:
    """Quotes and outer brackets are optional, since a shell makes them hard to type."""
    if declared.unset and text.lower() in ("", "none", declared.unset):
        return None
    if not isinstance(declared.kind, Vector | Bounds | Points | Names):
        spelled = unspell(text) if text.startswith(('"', "'")) else None
        return text if spelled is None else spelled
    listed = unspell(text)
    if isinstance(listed, list):
        return listed
    inner = text.strip("[]()")
    return [word.strip() for word in inner.split(",")] if inner else []
