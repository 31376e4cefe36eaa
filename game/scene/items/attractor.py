"""A point that pulls as a planet does."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from game.base import limits
from game.scene import proportions, shapes
from game.scene.geometry import to_figures
from game.scene.items.item import Item, Quota
from game.scene.params import Flag, Number, Vec, Vector
from game.scene.placing import ToolGroup, ToolSpec, icon_ring
from game.scene.table import param

if TYPE_CHECKING:
    from game.scene.scene import Scene


@dataclass(frozen=True, kw_only=True)
class Attractor(Item):
    """Pulls towards itself with strength / r², as a planet does. A negative one repels."""

    table = "attractor"
    quota = Quota("attractors", 1_000)
    shape = shapes.Point("position", shapes.Radius("radius"))
    tools = (
        ToolSpec(
            "attractor",
            "A",
            ToolGroup.FORCES,
            help="Click to place a point that pulls, drag to size it",
            hint="Press to place an attractor, and drag out its radius",
            icon=icon_ring(12, 12, 3) + "M19.5 8A8.5 8.5 0 1 1 14 3.7" + icon_ring(17.3, 5.3, 1),
        ),
    )

    position: Vec = param(Vector(), "Its centre.")
    strength: float = param(
        Number(-1e15, 1e15, "m³/s²", slider=(-100, 100)),
        "The acceleration that it gives 1 m away.",
        10.0,
    )
    radius: float = param(
        Number(1e-6, limits.COORDINATE, "m"), "Inside this, the pull falls linearly to zero.", 0.2
    )
    on: bool = param(Flag(), "Whether it pulls.", True)

    @classmethod
    def starting_values(cls, scene: "Scene", direction: float) -> dict[str, Any]:
        """A new spout's jet can circle it, an eighth of the scene away."""
        size, speed = proportions.size(scene), proportions.jet_speed(scene)
        strength = min(speed * speed * size / 8, 1e15)
        return {"strength": to_figures(strength, 2), "radius": to_figures(size / 40, 1)}
