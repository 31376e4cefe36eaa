"""The shapes that an item can have. A shape names the parameters that say where the item is.

Picking, moving, turning, mirroring, snapping, handles and the placing tool follow from it.
"""

from game.scene.shapes.arrows import ACCELERATION, Aim, Arms, Arrow, Normal, Radius, VectorArrow
from game.scene.shapes.basic import HalfPlane, Point, Rectangle
from game.scene.shapes.feature import Feature, Handed, Heading, Mouth
from game.scene.shapes.figure import Figure
from game.scene.shapes.joints import Link, Pin, Rail
from game.scene.shapes.polyline import Polyline
from game.scene.shapes.shape import Shape

__all__ = [
    "ACCELERATION", "Aim", "Arms", "Arrow", "Feature", "Figure", "HalfPlane", "Handed", "Heading",
    "Link", "Mouth", "Normal", "Pin", "Point", "Polyline", "Radius", "Rail", "Rectangle", "Shape",
    "VectorArrow",
]  # fmt: skip
