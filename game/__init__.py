"""Spindrift: a 2D water sandbox. Only the names in `__all__` are public.

They load on first use, so that `spindrift --help` and the pytest plugin do not wait for numba.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from game.api.pictures import film, picture
    from game.api.simulation import Simulation
    from game.api.window import play
    from game.base.errors import SceneError
    from game.components import Acceleration, Emitter, Lifetime, Position, Rotor, Velocity
    from game.replay.verify import ReplayMismatch, verify
    from game.scene.items import (
        Attractor,
        Body,
        Drain,
        Droplet,
        Fan,
        Hinge,
        Label,
        Plane,
        Probe,
        Rule,
        Slider,
        Spout,
        Spring,
        Sprinkler,
        Wall,
        Water,
    )
    from game.scene.lab import Lab
    from game.scene.reading import load_scene
    from game.scene.scene import Scene
    from game.scene.settings import Air, Forces, Liquid, Puzzle, World
    from game.scene.writing import save_scene
    from game.systems.collision.system import CollisionSystem
    from game.systems.emission import EmissionSystem
    from game.systems.force.system import ForceSystem
    from game.systems.recycle import RecycleSystem
    from game.systems.rotation import RotationSystem

__all__ = [
    "Acceleration",
    "Air",
    "Attractor",
    "Body",
    "CollisionSystem",
    "Drain",
    "Droplet",
    "EmissionSystem",
    "Emitter",
    "Fan",
    "ForceSystem",
    "Forces",
    "Hinge",
    "Lab",
    "Label",
    "Lifetime",
    "Liquid",
    "Plane",
    "Position",
    "Probe",
    "Puzzle",
    "RecycleSystem",
    "ReplayMismatch",
    "RotationSystem",
    "Rotor",
    "Rule",
    "Scene",
    "SceneError",
    "Simulation",
    "Slider",
    "Spout",
    "Spring",
    "Sprinkler",
    "Velocity",
    "Wall",
    "Water",
    "World",
    "film",
    "load_scene",
    "picture",
    "play",
    "save_scene",
    "verify",
]

# Any other public name is a kind of item.
_HOMES = {
    "api.pictures": "film picture",
    "api.window": "play",
    "components": "Acceleration Emitter Lifetime Position Rotor Velocity",
    "base.errors": "SceneError",
    "replay.verify": "ReplayMismatch verify",
    "scene.lab": "Lab",
    "scene.reading": "load_scene",
    "scene.scene": "Scene",
    "scene.settings": "Air Forces Liquid Puzzle World",
    "scene.writing": "save_scene",
    "api.simulation": "Simulation",
    "systems.collision.system": "CollisionSystem",
    "systems.emission": "EmissionSystem",
    "systems.force.system": "ForceSystem",
    "systems.recycle": "RecycleSystem",
    "systems.rotation": "RotationSystem",
}


if not TYPE_CHECKING:  # or a type checker would let any misspelt name pass

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'game' has no attribute {name!r}")
        home = next(
            (home for home, names in _HOMES.items() if name in names.split()), "scene.items"
        )
        globals()[name] = getattr(importlib.import_module(f"game.{home}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return list(__all__)
