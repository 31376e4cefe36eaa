"""A box that measures."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from game.base import limits
from game.scene import shapes
from game.scene.items.item import Quota
from game.scene.items.regions import Region
from game.scene.params import Bounds, Box, Choice
from game.scene.placing import ToolGroup, ToolSpec
from game.scene.table import param

QUANTITIES = ("level", "volume", "pressure", "velocity", "flow")


@dataclass(frozen=True, kw_only=True)
class Probe(Region):
    """Measures the droplets in its box, and changes nothing."""

    table = "probe"
    quota = Quota("probes", limits.REGIONS)
    shape = shapes.Rectangle("bounds", hollow=True)
    reported_in = "probes"
    reported: ClassVar[Mapping[str, str]] = {
        "level": "m",
        "volume": "m³",
        "pressure": "Pa",
        "count": "",
        "vx": "m/s",
        "vy": "m/s",
        "flow_x": "m³/s",
        "flow_y": "m³/s",
    }
    tools = (
        ToolSpec(
            "probe",
            "I",
            ToolGroup.DRAINS,
            help="Drag a box that measures level, volume, pressure, velocity and flow",
            hint="Drag a box to measure the water in it",
            icon="M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M7.5 15a4.5 4.5 0 0 1 9 0M12 15l2.5-5.5",
        ),
    )

    bounds: Box = param(Bounds(), "The box that it measures.")
    shows: str = param(
        Choice(QUANTITIES), "What is written beside it and plotted. It measures them all.", "level"
    )
