"""A hose: sprays from the pointer, the way that it last moved."""

from dataclasses import dataclass, replace

import numpy as np

from game.editor.context import EditContext
from game.editor.inputs import Pointer, Press
from game.editor.snapping import where
from game.editor.tools.tool import Gesture, Tool
from game.scene import geometry, proportions
from game.scene.edits import AddDroplets
from game.scene.geometry import between, minus, plus
from game.scene.params import Vec
from game.scene.scene import Scene

_LENGTH = 36  # pixels from the nozzle's tail to its mouth; a longer one turns more slowly
_RATE = 480  # droplets a second
_SPREAD = 0.05  # of the speed, along the jet and across it
_LIQUID_ROWS = 3  # droplets abreast in a jet of liquid

# Steps of a sequence that covers a square evenly, from the plastic number. They scatter the
# droplets with no random state to keep.
_STEPS = (0.7548776662466927, 0.5698402909980532)


class HoseTool(Tool):
    def press(self, context: EditContext, pointer: Press) -> Gesture:
        return Spraying()


@dataclass(frozen=True)
class Spraying(Gesture):
    """The button is down. The editor makes the droplets, tick by tick."""


@dataclass(frozen=True)
class Hose:
    """The nozzle trails the pointer like a cart on a string, whether or not it sprays."""

    mouth: Vec | None = None
    direction: Vec = (0.6, 0.8)
    sprayed_from: Vec | None = None  # where the last tick's droplets left

    def tail(self, mouth: Vec, scale: float) -> Vec:
        return plus(mouth, self.direction, -_LENGTH * scale)

    def following(self, pointer: Pointer) -> "Hose":
        mouth = where(pointer)
        pull = minus(mouth, self.tail(self.mouth or mouth, pointer.scale))
        length = geometry.norm(pull)
        direction = geometry.scaled(pull, 1 / length) if length else self.direction
        return replace(self, mouth=mouth, direction=direction)

    def spray(self, scene: Scene, tick: int, lag: int) -> tuple["Hose", AddDroplets | None]:
        """The droplets of one tick, spread along the way that the mouth came since the last.

        The pointer moves once a frame, so they close on it by one part in `lag` a tick.
        """
        if self.mouth is None:
            return self, None
        speed, tick_rate = proportions.jet_speed(scene), scene.world.tick_rate
        width = _LIQUID_ROWS * scene.liquid.spacing if scene.liquid else 0.0
        rate = (
            min(round(_LIQUID_ROWS * _LIQUID_ROWS * speed / width), 4 * _RATE) if width else _RATE
        )
        serials = range(tick * rate // tick_rate, (tick + 1) * rate // tick_rate)
        decimals = geometry.decimals_for(proportions.size(scene) * 1e-5)
        side = (-self.direction[1], self.direction[0])
        start = self.sprayed_from or self.mouth
        end = between(start, self.mouth, 1 / lag) if lag > 1 else self.mouth
        positions, velocities = [], []
        for count, serial in enumerate(serials, 1):
            along, across = (serial * step % 1 - 0.5 for step in _STEPS)
            mouth = between(start, end, count / len(serials))
            jet = geometry.scaled(self.direction, speed * (1 + _SPREAD * along))
            positions.append(geometry.tidy(plus(mouth, side, width * across), decimals))
            velocities.append(geometry.tidy(plus(jet, side, speed * _SPREAD * across), decimals))
        droplets = AddDroplets(np.array(positions), np.array(velocities)) if serials else None
        return replace(self, sprayed_from=end), droplets
