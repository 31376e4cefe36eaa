"""A whole scene: an immutable value that is always valid and within the limits."""

import copy
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeVar, cast

from game.base.errors import SceneError
from game.scene import listing, rule_checks
from game.scene.assignments import RESERVED_NAMES
from game.scene.item_store import ItemStore
from game.scene.items import ITEMS, Item, Rule, Water
from game.scene.lab import Lab
from game.scene.liquid_limits import check_liquid, droplets_in, spacing_of
from game.scene.messages import counted, shown, suggestion
from game.scene.params import Names, Number, Text
from game.scene.settings import Air, Forces, Liquid, Puzzle, World
from game.scene.spelling import clean_key, clean_text
from game.scene.table import ParamError, Table, param, params_of
from game.scene.usage import excess, usage

FORMAT = 1
_ITEMS_SHOWN = 20

SETTINGS: dict[str, type[Table]] = {
    kind.table: kind for kind in (World, Forces, Air, Liquid, Puzzle, Lab)
}

Kind = TypeVar("Kind", bound=Item)


class ShownParam(NamedTuple):
    """A parameter that a scene shows when it opens. One widget sets it on all of `parts`."""

    target: str  # as written: an item, a table, or a kind of item for every one of that kind
    key: str
    parts: tuple[str, ...]


def _checked_control(entry: str) -> str:
    """Its owner is not looked for: that may be removed or renamed at any time."""
    target, _, written = entry.rpartition(".")
    if not target:
        raise ParamError("controls", f"{shown(entry)} needs an owner and a key, as in 'jet.speed'")
    target = target.lower() if target.lower() in RESERVED_NAMES else target
    owners = [TABLES[target]] if target in TABLES else []
    owners += [] if target in RESERVED_NAMES else ITEMS.values()
    keys = [key for owner in owners for key in params_of(owner) if key != "controls"]
    key = clean_key(written)
    if key not in keys:
        nearest = suggestion(key, dict.fromkeys(keys))
        raise ParamError("controls", f"{shown(entry)} names no parameter; {nearest}")
    return f"{target}.{key}"


class _StoredItems:
    """`Scene.items`, which is listed only when asked for. Asked of the class, it is the default."""

    def __get__(self, scene: "Scene | None", _: type) -> tuple[Item, ...]:
        return () if scene is None else scene._store.in_order


@dataclass(frozen=True, kw_only=True)
class Scene(Table):
    """Everything a run starts from. Items are grouped by kind, and keep their order within it."""

    table = "scene"
    title: str = param(Text(200), "Shown in the window and the gallery.", "")
    description: str = param(Text(5_000), "What it shows, and what to try.", "")
    seed: int = param(
        Number(0, 2**63 - 1, slider=(0, 100), whole=True),
        "Fixes every random draw. Changing it restarts.",
        0,
        advanced=True,
    )
    controls: Sequence[str] = param(
        Names(100),
        'On screen when it opens, such as ["jet.speed", "forces.wind"]. A kind of item, as in '
        '"plane.elasticity", is one control for all of that kind.',
        (),
    )
    world: World = field(default_factory=World)
    forces: Forces = field(default_factory=Forces)
    air: Air | None = None
    liquid: Liquid | None = None
    puzzle: Puzzle | None = None
    lab: Lab | None = None
    items: Sequence[Item] = cast(Sequence[Item], _StoredItems())
    _store: ItemStore = field(init=False, repr=False, compare=False)
    _used: Counter[str] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, kind in SETTINGS.items():
            value = getattr(self, name)
            if not isinstance(value, kind) and (value is not None or kind in (World, Forces)):
                raise ParamError(name, f"expected a {kind.__name__}, not {shown(value)}")
        items = list(self.items)
        used, by_name = listing.tally(items), listing.named(items)
        listing.check_references(items, by_name)
        del self.__dict__["items"]
        self.__dict__.update(_store=ItemStore.of(by_name.values()), _used=used)
        self.__dict__.update(controls=tuple(dict.fromkeys(map(_checked_control, self.controls))))
        self._check_liquid()
        for rule in self.rules:
            try:
                rule_checks.rehearse(rule, self)
            except ParamError as error:
                place = [at for at, item in enumerate(items) if isinstance(item, Rule)]
                raise listing.ItemError(
                    error.key, error.cause, place[self.place_of(rule.name)]
                ) from None

    def changed(self, values: Mapping[str, Any]) -> Self:
        """Its own keys bear on no item, so those are not checked again."""
        checked = self.from_values(values)
        return self._copy(**{key: getattr(checked, key) for key in values})

    def __repr__(self) -> str:
        """Its tables, and a line for each of its first items."""
        tables = [getattr(self, name) for name in SETTINGS]
        lines = [*(repr(each) for each in tables if each), *map(repr, self.items[:_ITEMS_SHOWN])]
        if len(self.items) > _ITEMS_SHOWN:
            lines.append(f"and {len(self.items) - _ITEMS_SHOWN:,} more")
        title = f" {self.title!r}" if self.title else ""
        return "\n  ".join([f"<Scene{title}, with {counted(len(self.items), 'item')}>", *lines])

    __iter__ = None  # or Python would iterate by asking for the item named 0

    def __contains__(self, name: object) -> bool:
        return name in self._store

    def __getitem__(self, name: str) -> Item:
        name = clean_text(name) if isinstance(name, str) else name
        if name not in self._store:
            if name in SETTINGS:
                raise SceneError(f"{name!r} is a table, scene.{name}, and not an item")
            nearest = suggestion(str(name), [*self._store, *SETTINGS])
            raise SceneError(f"nothing is named {shown(name)}; {nearest}")
        return self._store[name]

    def of(self, kind: type[Kind]) -> list[Kind]:
        """The items of one kind, in order."""
        return [item for item in self.items if isinstance(item, kind)]

    @property
    def rules(self) -> list[Rule]:
        return cast(list[Rule], list(self._store.of_table(Rule.table)))

    def find(self, name: str, kind: type[Kind]) -> Kind | None:
        """The item of that name, if there is one and it is of that kind."""
        return item if name in self and isinstance(item := self[name], kind) else None

    def has(self, kind: type[Item]) -> bool:
        return bool(self._store.count(kind.table))

    def part(self, name: str) -> Table:
        """An item by its name, a table such as "forces", or the "scene" itself."""
        if name == self.table:
            return self
        if name in self or name not in SETTINGS:
            return self[name]
        table: Table | None = getattr(self, name)
        if table is None:
            raise SceneError(f"the scene has no [{name}] table")
        return table

    def parts_named(self, target: str) -> tuple[str, ...]:
        """The names that `target` stands for: itself, every item of a kind, or none at all."""
        if target in ITEMS and target not in self:
            return tuple(item.name for item in self._store.of_table(target))
        table = target in SETTINGS and getattr(self, target) is not None
        return (target,) if table or target == self.table or target in self else ()

    def live_controls(self) -> list[ShownParam]:
        """The entries of `controls` whose owners are in the scene now."""
        split = (entry.rpartition(".") for entry in self.controls)
        controls = (ShownParam(target, key, self.parts_named(target)) for target, _, key in split)
        return [
            control
            for control in controls
            if control.parts and control.key in params_of(type(self.part(control.parts[0])))
        ]

    def referrers(self, name: str) -> list[Item]:
        """The items that name this one."""
        table = self[name].table
        kinds = (kind.table for kind in ITEMS.values() if kind.may_name(table))
        return [item for kind in kinds for item in self._store.naming(name, kind)]

    def naming_items(self) -> list[Item]:
        """The items that name any other."""
        kinds = (kind for kind in ITEMS.values() if any(map(kind.may_name, ITEMS)))
        items = (item for kind in kinds for item in self._store.of_table(kind.table))
        return [item for item in items if item.references()]

    def place_of(self, name: str) -> int:
        """How many items of its kind stand before this one."""
        return self._store.place_of(self[name])

    def free_name(self, table: str) -> str:
        """A name for a new item, such as wall-3."""
        return next(listing.free_names(table, self, self._store.count(table) + 1))

    @property
    def pool_slots(self) -> int:
        return self._used["pool slots"] + self.poured

    def with_table(self, name: str, table: Table | None) -> Self:
        return self._copy(**{name: table})

    def with_item(self, item: Item, place: int | None = None) -> Self:
        """With one more named item: at `place` among its kind, or else last."""
        listing.check_name(item.name, self)
        count = self._store.count(item.table)
        return self._spliced(None, item, count if place is None else min(max(place, 0), count))

    def without_item(self, name: str) -> Self:
        """Items that are bound to it go too, and others cease to name it."""
        scene = self
        for item in reversed(self.referrers(name)):  # one is bound only to those before it
            if any(kind.binding for _, kind, other in item.references() if other == name):
                scene = scene.without_item(item.name)
        referrers, scene = scene.referrers(name), scene._spliced(scene[name], None)
        for item in referrers:
            scene = scene._spliced(item, item.renaming({name: None}))
        return scene

    def with_item_replaced(self, name: str, item: Item) -> Self:
        if not item.name:
            raise ParamError("name", "may not be empty")
        if item.name != name:
            listing.check_name(item.name, self)
        scene = self._spliced(self[name], item)
        for other in self.referrers(name) if item.name != name else ():
            scene = scene._spliced(other, other.renaming({name: item.name}))
        return scene

    def check_rules(self, edited: Item | None) -> None:
        """Refuses an edit, of this item or of anything else, that has made a rule wrong."""
        for rule in self.rules:
            try:
                if edited and edited.name in rule.named:
                    rule.check_references(self._store)
                if rule is edited:
                    rule_checks.rehearse(rule, self)
                else:
                    rule_checks.rehearse_again(rule, self, edited)
            except ParamError as error:
                if rule is edited:
                    raise
                raise SceneError(f"that would break {rule.name}.{error}") from None

    def _spliced(self, old: Item | None, new: Item | None, place: int = 0) -> Self:
        """Checks only what changes. The new item takes the old one's place, or else `place`."""
        store, used = self._store, self._used.copy()
        if old is not None:
            store = store.spliced(old.table, store.place_of(old), 1, [new] if new else [])
            used.subtract(usage(old))
        elif new is not None:
            store = store.spliced(new.table, place, 0, [new])
        if new is not None:
            new.check_references(store)
            used.update(usage(new))
        return self._copy(_store=store, _used=used)

    def _copy(self, **fields: Any) -> Self:
        scene = copy.copy(self)
        scene.__dict__.update(fields)
        if passed := excess(scene._used):
            raise SceneError(passed)
        scene._check_liquid()
        return scene

    @property
    def poured(self) -> int:
        """The most droplets that the bodies of water start with."""
        bodies = (cast(Water, item) for item in self._store.of_table(Water.table))
        spacing = spacing_of(self.liquid)
        return sum(droplets_in(body, spacing) for body in bodies)

    def _check_liquid(self) -> None:
        check_liquid(self.world, self.liquid, self.poured, self._used["pool slots"])


TABLES: dict[str, type[Table]] = {Scene.table: Scene, **SETTINGS, **ITEMS}
