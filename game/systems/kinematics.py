"""Poses what moves and cannot be pushed back: walls that turn, and what the pointer drags."""

import math

import esper
import numpy as np

from game.components import Anchor, Emitter, KinematicMove, Position, Records, WallOutline
from game.numerics.jit import kernel
from game.scene.scene import Scene
from game.storage.bodies import Grip, grab
from game.storage.emitters import emitter_arrays
from game.storage.packing import changed
from game.storage.walls import WallIndex
from game.storage.world import singleton, the
from game.systems.collision.colliders import kinematic_segments
from game.systems.collision.grid import build_grid
from game.systems.collision.kinematic_walls import CAPSULE, NO_KINEMATIC_WALLS, KinematicWalls, pose

_STAGE_DEGREES = 6.0  # the most a wall turns in a stage; its chords then sag by 0.14% of the radius
_MOST_POSES = 2_000_000  # past this many segments × stages, stages grow to the next size
_LONGEST_STAGE_DEGREES = 45.0
_CELLS = 2_048  # their grid is built every tick


class PosedWalls:
    """The kinematic walls through this tick, for the systems that water meets them in."""

    walls = NO_KINEMATIC_WALLS


class KinematicSystem(esper.Processor):
    def process(self) -> None:
        _advance_moves()
        _advance_grips()
        singleton(PosedWalls).walls = posed(kinematic_segments(), emitter_arrays().rotors)


def _advance_moves() -> None:
    for entity, (move, position) in esper.get_components(KinematicMove, Position):
        arrived = move.ticks_left == 0
        move.before = move.now
        if not arrived:
            share = (move.target - move.now) / move.ticks_left
            move.ticks_left -= 1
            move.now = move.now + share if move.ticks_left else move.target
        position.rows = Anchor(*move.now[-1].tolist())
        if emitter := esper.try_component(entity, Emitter):
            record = emitter.record[0]
            record["x"], record["y"] = move.now[0]
            record["moved_x"], record["moved_y"] = move.now[0] - move.before[0]
        if arrived:
            esper.remove_component(entity, KinematicMove)
        if wall := esper.try_component(entity, WallOutline):
            changed(KinematicMove)
            if arrived:  # it may be static again
                singleton(WallIndex).discard(wall.name)
                singleton(WallIndex).add(entity)


def _advance_grips() -> None:
    for entity, grip in esper.get_component(Grip):
        if grip.ticks_left:
            for field, target in zip(("ax", "ay"), grip.target, strict=True):
                grip.record[field] += (target - grip.record[field]) / grip.ticks_left
            grip.ticks_left -= 1
        elif grip.released:
            grab(entity, None, None)


@kernel
def _furthest_turn(rotors: Records) -> float:
    """Of a wall or a body in this tick, in degrees."""
    turn = 0.0
    for rotor in rotors:
        turn = max(turn, abs(rotor.turn) if rotor.emitter < 0 else 0.0)
    return turn


def posed(segments: Records, rotors: Records) -> KinematicWalls:
    """The segments through the tick that the rotors have just made."""
    if not len(segments):
        return NO_KINEMATIC_WALLS
    world = the(Scene).world
    turn = _furthest_turn(rotors)
    stages = min(math.ceil(turn / _STAGE_DEGREES), _MOST_POSES // len(segments))
    stages = max(stages, math.ceil(turn / _LONGEST_STAGE_DEGREES), 1)
    poses, capsules = np.empty((stages + 1, len(segments), 4)), np.empty((len(segments), CAPSULE))
    pose(segments, rotors, 1 / world.tick_rate, poses, capsules)
    grid = build_grid(capsules, world.bounds, max(_CELLS, 4 * len(segments)))
    return KinematicWalls(segments, poses, capsules, grid)
