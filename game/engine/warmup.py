"""Tiny runs that compile or load the engine's kernels ahead of need."""

from collections.abc import Callable
from typing import NamedTuple

from game.engine import queries
from game.engine.simulation import Simulation
from game.engine.vessels import vessel_at
from game.scene.items import Body, Drain, Droplet, Probe, Source, Sprinkler, Wall, Water
from game.scene.scene import Scene
from game.scene.settings import Liquid, World
from game.systems import liquid


class Rehearsal(NamedTuple):
    label: str  # for the progress bar
    run: Callable[[], object]
    cost: float  # roughly its seconds of compiling, so that two processes can share the work
    is_needed: Callable[[Scene], bool] = lambda scene: True


_SPRINKLER = Sprinkler(position=(0, 1), rate=500, lifetime=1)
_WALLS = [Wall(points=[(1, 1), (2, 1)], omega=omega) for omega in (0, 1)]
_POOL = Water(bounds=(-1, 0, 1, 0.5))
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


def _bodies(scene: Scene | None = None) -> None:
    sim = Simulation(scene or Scene())
    boat = Body(polygons=[[(-1, 1), (0, 0), (1, 1), (0, 0.9)]])
    for item in (*_WALLS, _DROPLET, boat, Body(lines=[[(3, 1), (4, 1)]])):
        sim.add(item)
    sim.step(2)


def _floating() -> None:
    _bodies(Scene(liquid=Liquid(), items=[_POOL]))


def _pooling() -> None:
    liquid.warm_up()
    Simulation(Scene(liquid=Liquid(), items=[*_WALLS, _POOL])).step(2)


def has_liquid(scene: Scene) -> bool:
    return scene.liquid is not None


def _is_metered(scene: Scene) -> bool:
    return any(each.supply or each.amount is not None for each in scene.of(Source))


REHEARSALS = (
    Rehearsal("Building walls", _walls, 3),
    Rehearsal("Teaching water to bounce", _bounces, 4),
    Rehearsal("Teaching water to fly", _flight, 4),
    Rehearsal("Opening the taps", _births, 2),
    Rehearsal("Turning the paddles", _chords, 5),
    Rehearsal("Teaching water to pool", _pooling, 18, has_liquid),
    Rehearsal("Weighing the crates", _bodies, 17, lambda scene: scene.has(Body)),
    Rehearsal(
        "Launching the boats", _floating, 13, lambda scene: has_liquid(scene) and scene.has(Body)
    ),
    Rehearsal("Setting the probes", _probes, 1, lambda scene: scene.has(Probe)),
    Rehearsal("Priming the pumps", _pumps, 1, _is_metered),
)
