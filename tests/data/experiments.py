"""The published experiments, done in a simulation. The tests and the plots share them."""

from collections.abc import Iterable

from game.engine.simulation import Simulation
from game.scene.items import Droplet, Sprinkler
from game.scene.scene import Scene
from game.scene.settings import Air, Forces, World

MASS_FLOW, JET_SPEED, RADIUS = 1.0, 16.67, 0.2  # kg/s, m/s, m


def terminal_speeds(millimetres: Iterable[float], tick_rate: int = 120) -> list[float]:
    """Of drops of these diameters, after falling for ten seconds in still air."""
    drops = [Droplet(position=(0, 0), diameter=size / 1000) for size in millimetres]
    world = World(bounds=(-1, -200, 1, 1), tick_rate=tick_rate)
    sim = Simulation(Scene(world=world, air=Air(), items=drops))
    sim.step(10 * tick_rate)
    return [-float(vy) for vy in sim.droplets().velocity[:, 1]]


def reaction_omega(torque: float, alpha: float = 0.0) -> float:
    """The steady rate of turn, from rest. `alpha` is in degrees from the backward tangent."""
    rate = 1200
    sprinkler = Sprinkler(
        name="arm",
        position=(0, 0),
        length=2 * RADIUS,
        speed=JET_SPEED,
        rate=rate,
        mass=MASS_FLOW / (2 * rate),
        nozzle_angle=alpha - 90,
        drive="jets",
        omega=0,
        friction_torque=torque,
    )
    world, forces = World(bounds=(-1, -1, 1, 1)), Forces(gravity=(0, 0))
    sim = Simulation(Scene(world=world, forces=forces, items=[sprinkler]))
    sim.step(360)  # twelve times the 0.25 s that it takes to respond
    return float(sim.summary()["rotors"]["arm"]["omega"])
