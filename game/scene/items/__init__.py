"""The things that a scene has any number of: a file for each kind or family."""

from game.scene.items.attractor import Attractor
from game.scene.items.bodies import Body
from game.scene.items.droplet import DEFAULT_MASS, Droplet, Sized
from game.scene.items.emitters import Source, Spout, Sprinkler
from game.scene.items.item import WATER_COLOR, Item
from game.scene.items.joints import Hinge, Joint, Slider, Spring
from game.scene.items.label import Label
from game.scene.items.probe import Probe
from game.scene.items.regions import Drain, Fan, Region, Water
from game.scene.items.rule import Rule
from game.scene.items.walls import Plane, Wall

__all__ = [
    "DEFAULT_MASS",
    "ITEMS",
    "WATER_COLOR",
    "Attractor",
    "Body",
    "Drain",
    "Droplet",
    "Fan",
    "Hinge",
    "Item",
    "Joint",
    "Label",
    "Plane",
    "Probe",
    "Region",
    "Rule",
    "Sized",
    "Slider",
    "Source",
    "Spout",
    "Spring",
    "Sprinkler",
    "Wall",
    "Water",
]

# A scene keeps its items in this order, so a new kind goes last but for rules, which name any.
ITEMS: dict[str, type[Item]] = {
    kind.table: kind
    for kind in (
        Spout,
        Sprinkler,
        Wall,
        Plane,
        Droplet,
        Drain,
        Fan,
        Water,
        Attractor,
        Probe,
        Label,
        Body,
        Hinge,
        Slider,
        Spring,
        Rule,
    )
}
