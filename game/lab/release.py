"""How a droplet left its nozzle."""

import math
from typing import NamedTuple

from game.engine.simulation import Simulation
from game.lab.closed_form import DropletState, Law
from game.lab.reading import Size, held_law, same_velocity
from game.lab.units import fixed
from game.scene.params import Vec

_FORGOTTEN = 10.0  # drag rate × time, past which the velocity says too little about the start
_MOST_GUESSES = 60


class Split(NamedTuple):
    """A sprinkler's release velocity, along its arm and across it."""

    hub: Vec
    outward: Vec  # unit vector
    radial: float  # m/s, outward
    tangential: float  # m/s, anticlockwise

    @property
    def speed(self) -> float:
        return math.hypot(self.radial, self.tangential)

    @property
    def from_radial(self) -> float:
        """Degrees from the line of the arm, 0 to 90."""
        return math.degrees(math.atan2(abs(self.tangential), abs(self.radial)))

    def __str__(self) -> str:
        return f"{fixed(self.speed)} m/s at {fixed(self.from_radial, 1)}° from radial"


def find_release(
    sim: Simulation, first: DropletState, size: Size, age: float, moved: Vec
) -> DropletState | None:
    """Takes back the part of a tick that a newborn has flown, in which it `moved` so far.

    None if drag has wiped out the start, or if the droplet did not fly freely. The air's drag
    depends on the velocity that is sought, so each guess gives a better one.
    """
    if age < 1e-12:
        return first
    nozzle = first.position[0] - moved[0], first.position[1] - moved[1]
    slack = 1e-9 + 1e-6 * math.hypot(*moved)  # the move is kept in single precision
    guess = first
    for _ in range(_MOST_GUESSES):
        better = _taken_back(held_law(sim, guess, size), first, age, sim.scene.world.integrator)
        if better is None:
            break
        if same_velocity(guess, better):
            return better if math.dist(better.position, nozzle) <= slack else None
        guess = better
    return None


def _taken_back(law: Law, first: DropletState, age: float, integrator: str) -> DropletState | None:
    if integrator == "exact":
        return law.after(first, -age) if law.rate * age < _FORGOTTEN else None
    kept = 1 - law.rate * age
    if kept < 1e-6:
        return None
    (x, y), (vx, vy) = first
    velocity = ((vx - law.push[0] * age) / kept, (vy - law.push[1] * age) / kept)
    return DropletState((x - vx * age, y - vy * age), velocity)


def split(release: DropletState, hub: Vec) -> Split | None:
    """None at the hub, where no direction is radial."""
    (x, y), (vx, vy) = release
    radius = math.dist((x, y), hub)
    if radius < 1e-9:
        return None
    ux, uy = (x - hub[0]) / radius, (y - hub[1]) / radius
    return Split(hub, (ux, uy), vx * ux + vy * uy, vy * ux - vx * uy)
