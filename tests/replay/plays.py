"""Small scenes and recordings that the replay tests share."""

import json
import warnings

from game import Simulation
from game.editor.inputs import Action, Motion, Press, Release
from game.replay.session import Session
from game.replay.verify import verify
from game.scene.items import Drain, Plane, Spout, Wall
from game.scene.scene import Scene
from game.scene.settings import World

SCALE = 0.0125  # metres a pixel

# At 20 ticks a second there is a check every 10 ticks, and a snapshot every 20.
GARDEN = Scene(
    title="Garden",
    seed=7,
    world=World(tick_rate=20),
    items=[
        Spout(name="jet", position=(0, 1), rate=60, speed=4, angle_spread=10, jitter=0.3, pool=400),
        Wall(name="shelf", points=[(5.25, 7.5), (6.75, 7.125)]),  # no water comes near it
        Plane(name="floor", point=(0, 0), normal=(0, 1), friction=0.5),
        Drain(name="bucket", bounds=(-0.25, 0.125, 0.25, 0.5), bins=2),
    ],
)


def scripted(path):
    """Records 45 ticks of the garden through the Python API, with edits at ticks 12 and 25."""
    sim = Simulation(GARDEN)
    with sim.record(path):
        sim.step(12)
        sim.set("jet", speed=5.5)
        sim.step(13)
        sim.set("shelf", elasticity=0.625)
        sim.step(20)
    return sim


def played(path):
    """Records 45 ticks of a player, who draws a wall over the jet from tick 12 to 15."""
    session = Session(GARDEN, record=path, journal=False)
    run(session, 12)
    drag(session, "wall", (-1, 1.5), (1, 1.75))
    run(session, 30)
    session.close()
    return session


def run(session, ticks):
    for _ in range(ticks):
        session.step()


def click(session, tool, point):
    for input in (Action(tool), Press(*point, SCALE), Release(*point, SCALE)):
        session.handle(input)


def drag(session, tool, start, stop):
    """Takes three ticks."""
    session.handle(Action(tool))
    session.handle(Press(*start, SCALE))
    for part in (1 / 3, 2 / 3, 1):
        session.step()
        x, y = (a + (b - a) * part for a, b in zip(start, stop, strict=True))
        session.handle(Motion(x, y, SCALE))
    session.handle(Release(*stop, SCALE))


def verify_both_ways(path):
    """Passes only if everything was compared. Gives the report of the run with inputs."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        verify(path)
        return verify(path, input=True)


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_rows(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


def append(path, text):
    with path.open("ab") as file:
        file.write(text if isinstance(text, bytes) else text.encode())


def swap(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
