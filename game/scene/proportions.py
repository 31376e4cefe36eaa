"""Sizes and speeds for new things, so that they suit a scene 0.6 m wide as well as one of 16 m."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from game.base import limits
from game.scene.geometry import norm, to_figures
from game.scene.settings import Liquid

if TYPE_CHECKING:
    from game.scene.scene import Scene

_JET_HEIGHT = 0.2  # of the scene's size, for a jet that points straight up
_WEIGHTLESS = 0.1  # m/s²: less gravity than this is taken as none
_ORDINARY_SIDE = 0.1  # of the scene's size
_FAN_SIDE = 1 / 6  # of the scene's size, for a fan that a puzzle gives
_DROPLETS_ACROSS = 160  # of liquid: fine enough to pour, coarse enough for real time
_FLOOD = 0.012  # the share of the world that emitters should fill with liquid in a second


def size(scene: Scene) -> float:
    """The side of a square as large as the world, in metres."""
    left, bottom, right, top = scene.world.bounds
    return max(math.sqrt((right - left) * (top - bottom)), 1e-4)


def ordinary_side(scene: Scene) -> float:
    """Of a box that is placed by a click."""
    return to_figures(_ORDINARY_SIDE * size(scene), 2)


def jet_speed(scene: Scene) -> float:
    """Fast enough to rise against gravity, or with none to cross the scene in two seconds."""
    gravity = norm(scene.forces.gravity)
    rising = math.sqrt(2 * gravity * _JET_HEIGHT * size(scene))
    speed = rising if gravity > _WEIGHTLESS else size(scene) / 2
    return min(to_figures(speed, 2), limits.SPEED / 4)


def pull(scene: Scene) -> float:
    """The strength of gravity, or with none an acceleration that suits the scene as well."""
    gravity = norm(scene.forces.gravity)
    return gravity if gravity > _WEIGHTLESS else size(scene) / 4


def fan_strength(scene: Scene) -> float:
    """An acceleration that beats gravity, or bends a jet when there is none."""
    bending = 3 * jet_speed(scene) * jet_speed(scene) / size(scene)
    return min(to_figures(max(2 * norm(scene.forces.gravity), bending), 2), 1e3)


def largest_fan_side(puzzle: Scene) -> float:
    return to_figures(_FAN_SIDE * size(puzzle), 2)


def fitting_liquid(scene: Scene) -> Liquid:
    """Finer where the emitters flow fast, or their droplets would flood the world at once."""
    rate = sum(item.droplets_a_second for item in scene.items)
    across = min(max(math.sqrt(rate / _FLOOD), _DROPLETS_ACROSS), 4 * _DROPLETS_ACROSS)
    left, bottom, right, top = scene.world.bounds
    finest = 2 * max(right - left, top - bottom) / limits.LIQUID_SPACINGS
    spacing = to_figures(max(size(scene) / across, finest), 1)
    return Liquid(spacing=min(max(spacing, 1e-5), 1e4))
