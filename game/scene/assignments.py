"""A change to a parameter written as text, such as jet.speed=12."""

import re
from typing import Any, NamedTuple, Self

from game.base.errors import SceneError
from game.scene.params import Bounds, Circles, Names, Points, Polylines, Vector
from game.scene.spelling import clean_key, clean_text, spell, unspell
from game.scene.table import Param

# Never grows: an older scene may name an item as a later table is named. The item then comes first.
RESERVED_NAMES = frozenset({
    "scene", "world", "forces", "air", "liquid", "puzzle", "lab",
    "spout", "sprinkler", "wall", "plane", "droplet", "drain", "fan", "water",
})  # fmt: skip


class Assignment(NamedTuple):
    target: str  # an item, a table, or a kind of item for all of that kind
    key: str
    text: str  # of the value

    @classmethod
    def parse(cls, written: str) -> Self:
        """With no owner, the key is the scene's own."""
        found = re.fullmatch(r"(?s)(?:([^.=]+)\.)?([^.=]+)=(.*)", clean_text(written))
        if not found:
            raise SceneError("expected NAME.KEY=VALUE, such as jet.speed=12")
        target = (found[1] or "scene").strip()
        target = target.lower() if target.lower() in RESERVED_NAMES else target
        return cls(target, clean_key(found[2]), found[3].strip())

    @classmethod
    def of(cls, target: str, key: str, value: Any) -> Self:
        return cls(target, key, value if isinstance(value, str) else spell(value))

    def __str__(self) -> str:
        return f"{self.target}.{self.key}={self.text}"

    def value(self, declared: Param | None) -> Any:
        """Quotes and outer brackets are optional, since a shell makes them hard to type."""
        text = self.text
        if declared is None:
            return text
        if declared.unset and text.lower() in ("", "none", declared.unset):
            return None
        if not isinstance(declared.kind, Vector | Bounds | Points | Polylines | Circles | Names):
            spelled = unspell(text) if text.startswith(('"', "'")) else None
            return text if spelled is None else spelled
        listed = unspell(text)
        if isinstance(listed, list):
            return listed
        inner = text.strip("[]()")
        return [word.strip() for word in inner.split(",")] if inner else []
