"""Compiling or loading the engine's kernels ahead of need, in stages that a window can show."""

from collections.abc import Callable

from game.engine import queries
from game.engine.simulation import Simulation
from game.engine.vessels import vessel_at
from game.scene.items import Drain, Droplet, Probe, Sprinkler, Wall
from game.scene.scene import Scene
from game.scene.settings import World

_SPRINKLER = Sprinkler(position=(0, 1), rate=500, lifetime=1)
_WALLS = [Wall(points=[(1, 1), (2, 1)], omega=omega) for omega in (0, 1)]
_DROPLET = Droplet(name="drop", position=(0, 1))


def _walls() -> None:
    sim = Simulation(Scene(items=_WALLS))
    sim.step()
    vessel_at(sim, (0, 1), 1)


def _bounces() -> None:
    queries.trace(Simulation(Scene()), (0, 1), (0, 0), 0.01)


def _chords() -> None:
    queries.trace(Simulation(Scene(world=World(integrator="euler"))), (0, 1), (0, 0), 0.01)


def _flight() -> None:
    sim = Simulation(Scene(items=[_DROPLET]))
    queries.forces_on(sim, 0)
    queries.pull_at(sim, (0, 1), (0, 0), 0.001, 0.01)
    sim.step()
    sim.checksum()
    sim.remove(_DROPLET.name)


def _births() -> None:
    Simulation(Scene(items=[_SPRINKLER])).step()


def _pumps() -> None:
    intake = Drain(name="intake", bounds=(0, 0, 1, 1))
    Simulation(Scene(items=[intake, _SPRINKLER.changed({"supply": intake.name})])).step()


def _probes() -> None:
    Simulation(Scene(items=[*_WALLS, _DROPLET, Probe(bounds=(0, 0, 2, 2))])).summary()


CHORDS = ("Turning the paddles", _chords)  # the largest that no other stage needs


def stages() -> list[tuple[str, Callable[[], None]]]:
    return [
        ("Building walls", _walls),
        ("Teaching water to bounce", _bounces),
        CHORDS,
        ("Teaching water to fly", _flight),
        ("Opening the taps", _births),
        ("Priming the pumps", _pumps),
        ("Setting the probes", _probes),
    ]
