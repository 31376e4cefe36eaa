"""What a player does, in terms that do not depend on the window, the keyboard or the clock.

Replays hold these as JSON, such as {"type": "press", "x": 1.5, "y": 2.0, "scale": 0.0125}, so a
tag here never changes, and a new field needs a default. Given the same scene, ticks and inputs,
the editor makes the same edits.
"""

from typing import Annotated, Any

from msgspec import Meta, Struct

# Raised whenever the same inputs would make different edits. An editor can act as any revision
# from the first on, so that a recording's inputs always make the edits that they made.
FIRST_REVISION = 1
SCALES_AND_SNAPS_TO_SIDES = 2
SWEEPS_NOZZLES = 2
UNDOES_SPINS = 2
BOX_SKIPS_THE_UNSEEN = 2
STARTS_ATTEMPTS_AFRESH = 2
SWEEPS_GRIPS = 3
KEEPS_BODIES_MOVING = 3
PICKS_THE_SEEN_FIRST = 3
REVISION = 3

# Wider than a scene's limits, since a view that is zoomed far out reaches past them.
_Metres = Annotated[float, Meta(ge=-1e12, le=1e12)]


class _Input(Struct, frozen=True, tag=str.lower, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Pointer(_Input, frozen=True):
    """Where the pointer is in the scene, and which modifier keys are down."""

    x: _Metres
    y: _Metres
    scale: Annotated[float, Meta(ge=1e-15, le=1e9)]  # metres a pixel, for picking and snapping
    shift: bool = False
    ctrl: bool = False
    alt: bool = False


class Press(Pointer, frozen=True):
    """The main button went down over the scene."""

    double: bool = False  # the second press of a double click


class Motion(Pointer, frozen=True):
    """The pointer moved, or the view or a modifier changed under it."""


class Release(Pointer, frozen=True):
    """The main button came up, anywhere."""


class Leave(_Input, frozen=True):
    """The pointer left the scene with no button down."""


class Blur(_Input, frozen=True):
    """The window lost the focus. Whatever was held is let go where it is."""


class Action(_Input, frozen=True):
    """A key or a button, by its name in the table of controls."""

    name: str
    shift: bool = False


class Speed(_Input, frozen=True, tag="clock"):
    """How fast time runs from now on: 1 at first, 0 when paused. Dragged walls keep pace."""

    speed: Annotated[float, Meta(ge=0, le=1e3)]


class Revision(_Input, frozen=True):
    """The revision to act as from now on. It marks where a player took over an older recording."""

    number: Annotated[int, Meta(ge=FIRST_REVISION, le=REVISION)]


class Select(_Input, frozen=True):
    """Selects items by name, as a list does."""

    names: tuple[str, ...]


class Change(_Input, frozen=True):
    """Gives one parameter of some items, of a table or of the "scene" a value.

    A slider sends `held` changes while it is dragged, then a last one that is not. Together they
    are one undo step.
    """

    targets: tuple[str, ...]
    key: str
    value: Any
    held: bool = False
    index: Annotated[int, Meta(ge=0, le=3)] | None = None  # one number of a vector or a box


class Switch(_Input, frozen=True):
    """Turns the "box", or a table that a scene may lack, such as "air", on or off."""

    name: str
    on: bool


class Paste(_Input, frozen=True):
    """Adds the items of a scene, given as the data of a scene file, at the pointer."""

    scene: dict[str, Any]


class Arrange(_Input, frozen=True):
    """Puts the items of a scene in place of the player's parts in a puzzle."""

    scene: dict[str, Any]


class Reload(_Input, frozen=True):
    """The scene's file changed on disk, and now holds this data."""

    scene: dict[str, Any]


Input = (
    Press
    | Motion
    | Release
    | Leave
    | Blur
    | Action
    | Speed
    | Revision
    | Select
    | Change
    | Switch
    | Paste
    | Arrange
    | Reload
)


def starts_something(given: Input) -> bool:
    """False of those that only follow the pointer, or end what was under way."""
    return not isinstance(given, Motion | Leave | Release | Blur)
