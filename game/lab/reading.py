"""What the instruments read from one droplet at one instant."""

import math
from typing import NamedTuple

import esper

from game.components import Position, Velocity
from game.engine import queries
from game.engine.simulation import Simulation
from game.lab.closed_form import DropletState, Law
from game.scene.params import Vec


class Size(NamedTuple):
    mass: float  # kg
    diameter: float  # m


def read(sim: Simulation, droplet: int) -> DropletState | None:
    """Through the droplet's entity. None once it has ended."""
    try:
        entity = sim.entity(droplet)
    except KeyError:
        return None
    with sim.world:
        position = esper.component_for_entity(entity, Position)
        velocity = esper.component_for_entity(entity, Velocity)
    return DropletState((position.x, position.y), (velocity.x, velocity.y))


def held_law(sim: Simulation, start: DropletState, size: Size) -> Law:
    """The law that the engine holds for a tick that begins at `start`, air and fans included."""
    ax, ay, rate = queries.pull_at(sim, start.position, start.velocity, *size)
    return Law((ax, ay), rate)


def free_flight(sim: Simulation, start: DropletState, size: Size) -> tuple[Law, DropletState]:
    """The law and the start that give the coming tick's path, if nothing is in the way."""
    law = held_law(sim, start, size)
    if sim.scene.world.integrator == "exact":
        return law, start
    kick = _kick(sim, law)  # and then a straight line
    (vx, vy), (ax, ay) = start.velocity, law.acceleration(start.velocity)
    return Law((0.0, 0.0), 0.0), DropletState(start.position, (vx + kick * ax, vy + kick * ay))


def push_between(sim: Simulation, start: DropletState, end: DropletState, size: Size) -> Vec:
    """The steady force, beyond those of flight, that would give this tick's change of velocity."""
    law = held_law(sim, start, size)
    kick = _kick(sim, law)
    (vx, vy), (ax, ay) = start.velocity, law.acceleration(start.velocity)
    free = vx + kick * ax, vy + kick * ay
    if same_velocity(end, end._replace(velocity=free)):
        return 0.0, 0.0
    each = size.mass / kick
    return (end.velocity[0] - free[0]) * each, (end.velocity[1] - free[1]) * each


def _kick(sim: Simulation, law: Law) -> float:
    """The seconds for which a tick applies the acceleration that it starts with."""
    seconds = 1 / sim.scene.world.tick_rate
    if sim.scene.world.integrator == "exact":
        return law.gains(seconds)[0]
    return seconds if law.rate * seconds <= 1 else 1 / law.rate


def same_velocity(first: DropletState, second: DropletState) -> bool:
    """But for rounding."""
    return math.dist(first.velocity, second.velocity) <= 1e-9 * (1 + math.hypot(*first.velocity))
