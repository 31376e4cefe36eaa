"""A session with instruments on it, and the scenes that the lab's tests share."""

from game.editor.inputs import Change
from game.lab.instruments import Instruments
from game.replay.session import Session
from game.scene.items import Plane, Spout, Sprinkler
from game.scene.scene import Scene
from game.scene.settings import Forces, World

G = 9.81


class Rig:
    def __init__(self, scene):
        self.session = Session(scene, journal=False)
        self.sim = self.session.sim
        self.lab = Instruments(self.sim, self.session.retrace)

    def run(self, seconds):
        for _ in range(round(seconds * self.sim.scene.world.tick_rate)):
            self.session.step()
        self.lab.refresh()

    def seek(self, tick):
        self.session.seek(tick)
        self.lab.refresh()

    def change(self, target, key, value):
        self.session.handle(Change((target,), key, value))

    def follow_oldest(self):
        self.lab.follow(int(self.sim.droplets().id[0]))
        return self.lab.tracker.followed


def throw(angle=30, *, others=(), forces=None, air=None, lab=None, **world):
    """A jet at 10 m/s from the origin, on a floor."""
    jet = Spout(name="jet", position=(0, 0), speed=10, angle=angle, rate=7)
    floor = Plane(point=(0, 0), normal=(0, 1))
    return Scene(
        world=World(bounds=(-12, -1, 12, 9), **world),
        forces=forces or Forces(),
        air=air,
        lab=lab,
        items=[jet, floor, *others],
    )


def spin(lab=None, **values):
    """Length 1 m, omega 2 rad/s and water at 3 m/s, seen from above."""
    arm = Sprinkler(name="arm", position=(0.5, -0.25), length=1, omega=2, speed=3, rate=7)
    world, forces = World(bounds=(-5, -5, 5, 5)), Forces(gravity=(0, 0))
    return Scene(world=world, forces=forces, lab=lab, items=[arm.changed(values)])
