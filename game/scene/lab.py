"""The instruments that a scene opens with."""

from dataclasses import dataclass

from game.scene.params import Choice, Flag, Text
from game.scene.table import Table, param

COLORINGS = ("none", "speed", "age", "source", "size", "pressure")
PLOTS = ("none", "droplet", "drain", "probe", "body")
LAWS = ("none", "hydrostatics", "torricelli", "wave", "boyle", "archimedes", "wheel")
GAUGES = ("count", "volume")


@dataclass(frozen=True, kw_only=True)
class Lab(Table):
    """Opens the scene with instruments on. They only look: the run is the same without them."""

    table = "lab"
    follow: str = param(
        Text(100), "A body; or an emitter, whose droplets are followed one by one.", ""
    )
    trails: bool = param(Flag(), "A trail from each source, taken afresh after a change.", False)
    arrows: bool = param(
        Flag(), "Arrows for the forces on what is followed, and a droplet's velocity.", True
    )
    theory: bool = param(Flag(), "Draws the closed form over the path, and the law's.", True)
    two_views: bool = param(Flag(), "Adds the view from a sprinkler's turning arm.", False)
    ruler: bool = param(Flag(), "Starts with the ruler in hand.", False)
    color_by: str = param(Choice(COLORINGS), "What the droplets' colour shows.", "none")
    plots: str = param(Choice(PLOTS), "What the live plots show.", "none")
    law: str = param(Choice(LAWS), "A textbook law to draw and plot beside the run.", "none")
    gauges: str = param(Choice(GAUGES), "What a drain's gauges and plots measure.", "count")
