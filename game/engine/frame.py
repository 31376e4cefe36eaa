"""A frame: all that drawing needs of one moment, as a value that cannot change the run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import Columns, DrainCounts, Floats, KinematicMove, Rotor, WallOutline
from game.engine.probes import volume_of
from game.engine.simulation import Simulation
from game.scene.items import Drain
from game.scene.scene import Scene
from game.storage import walls
from game.storage.extraction import extract, extracts, frozen
from game.storage.world import the
from game.systems.bodies.readings import body_records

State = TypeVar("State")


@dataclass(frozen=True, eq=False)
class Frame:
    """Its arrays are read-only, and stay as they are when the simulation goes on."""

    scene: Scene  # with what its rules have set
    tick: int
    time: float  # s since the restart, at the end of the last tick
    alive: int
    droplets: Columns  # the live rows
    pool_colors: tuple[str, ...]  # indexed by `droplets.pool`
    states: Mapping[type, Mapping[str, Any]]

    def of(self, kind: type[State]) -> Mapping[str, State]:
        """The items' states of one kind, by name. `storage.extraction` registers the kinds."""
        return self.states[kind]

    def time_at(self, alpha: float) -> float:
        """`alpha` of the way through the last tick."""
        return self.time - (1 - alpha) / self.scene.world.tick_rate


def take_frame(sim: Simulation) -> Frame:
    """It copies no droplet, unless it is still held when the simulation next changes them."""
    table = sim.entities.table
    table.watch()
    # Inside a tick or a block of `ecs`, the columns can be written at any moment.
    lender = table.copy() if sim.world.is_open else table
    with sim.world:
        states = extract()
    return Frame(
        sim.running_scene,
        sim.tick,
        sim.time,
        len(table),
        lender.lend(),
        tuple(table.pools.colors),
        states,
    )


class RotorPose(NamedTuple):
    angle: float = 0.0  # degrees
    turn: float = 0.0  # degrees gained in the last tick

    def angle_at(self, alpha: float) -> float:
        return self.angle - self.turn * (1 - alpha)


@extracts(RotorPose)
def _rotor_poses() -> dict[str, RotorPose]:
    return {each.name: RotorPose(each.angle, each.turn) for _, each in esper.get_component(Rotor)}


class WallPose(NamedTuple):
    """Only a wall that may have left its points in the scene has one in a frame."""

    before: Floats  # its outline a tick ago, not yet turned
    now: Floats
    rotor: RotorPose
    closed: bool

    def points(self, alpha: float = 1.0) -> Floats:
        outline = self.now + (self.before - self.now) * (1 - alpha)
        return walls.turned(outline, self.rotor.angle_at(alpha))

    def segments(self, alpha: float = 1.0) -> Floats:
        return walls.segment_ends(self.points(alpha), self.closed)


def wall_pose(wall: WallOutline, move: KinematicMove | None, rotor: Rotor | None) -> WallPose:
    before, now = (move.before, move.now) if move else (wall.outline, wall.outline)
    turned = RotorPose(rotor.angle, rotor.turn) if rotor else RotorPose()
    return WallPose(frozen(before), frozen(now), turned, wall.closed)


@extracts(WallPose)
def _wall_poses() -> dict[str, WallPose]:
    # There can be very many walls, so the search starts from those that move.
    moves, rotors = dict(esper.get_component(KinematicMove)), dict(esper.get_component(Rotor))
    return {
        wall.name: wall_pose(wall, moves.get(entity), rotors.get(entity))
        for entity in moves | rotors
        if (wall := esper.try_component(entity, WallOutline))
    }


class Departed(NamedTuple):
    """Marks a body that has left the world for good, and is no longer moved."""


@extracts(Departed)
def _departed() -> dict[str, Departed]:
    names, records = body_records()
    return {names[row]: Departed() for row in np.flatnonzero(records["gone"])}


class Catch(NamedTuple):
    """What a drain has caught."""

    counts: NDArray[np.int64]  # droplets in each bin
    volumes: Floats  # m³


def catch_of(scene: Scene, caught: DrainCounts) -> Catch:
    return Catch(frozen(caught.counts), frozen(volume_of(scene, caught.counts, caught.masses)))


@extracts(Catch)
def _catches() -> dict[str, Catch]:
    drains = esper.get_components(Drain, DrainCounts)
    return {drain.name: catch_of(the(Scene), caught) for _, (drain, caught) in drains}
