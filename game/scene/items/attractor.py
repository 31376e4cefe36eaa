"""A point that pulls as a planet does."""

from dataclasses import dataclass

from game.base import limits
from game.scene.items.item import Item
from game.scene.params import Number, Vec, Vector, param


@dataclass(frozen=True, kw_only=True)
class Attractor(Item):
    """Pulls towards itself with strength / r², as a planet does. A negative one repels."""

    table = "attractor"
    position: Vec = param(Vector(), "Its centre.")
    strength: float = param(
        Number(-1e15, 1e15, "m³/s²", slider=(-100, 100)),
        "The acceleration that it gives 1 m away.",
        10.0,
    )
    radius: float = param(
        Number(1e-6, limits.COORDINATE, "m"), "Inside this, the pull falls linearly to zero.", 0.2
    )

    @property
    def anchor(self) -> Vec:
        return self.position
