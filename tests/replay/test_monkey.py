"""A seeded monkey plays with every tool and kind of item. It takes them from their registries.

To search further: SPINDRIFT_MONKEYS=200 python tools/dev.py test tests/replay/test_monkey.py
"""

import math
import os
import random

import pytest

from game.editor import inputs
from game.editor.controls import CONTROLS, TOOLS
from game.editor.inspection import sections
from game.replay.session import Session
from game.scene import params
from game.scene.data import scene_to_data
from game.scene.items import ITEMS
from game.scene.reading import scene_from_text
from game.scene.scene import Scene
from game.scene.settings import World
from game.scene.writing import scene_to_text
from tests.replay.plays import SCALE, verify_both_ways
from tests.test_kinds import items_for

WORLD = World(bounds=(-4, 0, 4, 6), tick_rate=30)
SPACING = 0.1  # m; the editor's own choice would pour up to 25 times as many droplets
ACTIONS = [name for name, row in CONTROLS.items() if not row.window and name not in TOOLS]
# These set how much there is to simulate, and their sliders reach far past a quick test.
COSTLY = {"rate", "pool", "spacing", "tick_rate", "bounds", "arms"}


class Monkey:
    def __init__(self, seed, record):
        self.chance = random.Random(seed)
        self.session = Session(Scene(world=WORLD, seed=seed), record=record, journal=False)
        self.checksums = {}  # by tick, before that tick's edits
        self.tools, self.kinds, self.rewinds = set(), set(), 0

    def play(self):
        turns = [(self.use, tool) for tool in TOOLS]
        turns += [(self.paste, kind) for kind in ITEMS.values()]
        others = [self.drag, self.drag, self.act, self.act, self.tune, self.tune, self.switch]
        for turn, subject in self.chance.sample(turns, len(turns)):
            turn(subject)
            for other in self.chance.sample([*others, self.rewind, self.rewind], 2):
                self.wait()
                other()
            self.send(inputs.Action("hose-off"))

    def send(self, *events):
        for event in events:
            self.session.handle(event)
            self.session.editor.overlay()
        self.kinds |= {item.table for item in self.session.sim.scene.items}

    def wait(self):
        liquid = self.session.sim.scene.liquid
        if liquid and liquid.spacing < SPACING and not self.session.editor.busy:
            self.send(inputs.Change(("liquid",), "spacing", SPACING), inputs.Action("restart"))
        for _ in range(self.chance.choice([0, 1, 3])):
            self.session.step()
            if not self.session.in_past:
                self.checksums[self.session.tick] = self.session.sim.checksum()

    def somewhere(self):
        """Often on a handle or an item."""
        near = [handle.position for handle in self.session.editor.overlay().handles]
        near += [item.anchor for item in self.session.sim.scene.items if item.anchor]
        if near and self.chance.random() < 0.5:
            return self.chance.choice(near)
        return self.chance.uniform(-3, 3), self.chance.uniform(0.5, 5)

    def use(self, tool):
        self.send(inputs.Action(tool))
        self.tools.add(self.session.editor.tool)
        for _ in range(self.chance.randint(1, 3)):
            self.stroke()
        self.send(inputs.Action("finish"))

    def stroke(self):
        keys = {key: self.chance.random() < 0.15 for key in ("shift", "ctrl")}
        x, y = self.somewhere()
        self.send(inputs.Press(x, y, SCALE, double=self.chance.random() < 0.1, **keys))
        for _ in range(self.chance.choice([0, 2, 3])):
            x, y = x + self.chance.uniform(-0.6, 0.6), y + self.chance.uniform(-0.6, 0.6)
            self.send(inputs.Motion(x, y, SCALE, **keys))
            self.wait()
        if self.chance.random() < 0.15:  # with the button still down
            self.chance.choice([self.act, self.rewind])()
        self.send(inputs.Release(x, y, SCALE, **keys))

    def paste(self, kind):
        copied = scene_to_data(Scene(items=items_for(kind)))
        self.send(inputs.Motion(*self.somewhere(), SCALE), inputs.Paste(copied))

    def drag(self):
        self.send(inputs.Action("select"))
        self.stroke()

    def act(self):
        self.send(inputs.Action(self.chance.choice(ACTIONS), self.chance.random() < 0.2))

    def switch(self):
        name = self.chance.choice(["box", "air", "liquid"])
        self.send(inputs.Switch(name, self.chance.random() < 0.6))

    def tune(self):
        fields = [field for each in sections(self.session.editor) for field in each.fields]
        field = self.chance.choice([each for each in fields if each.key not in COSTLY])
        if field.slider:
            values = [field.at(self.chance.random()) for _ in range(2)]
            self.send(field.change(values[0], held=True), field.change(values[1]))
        elif isinstance(field.kind, params.Flag):
            self.send(field.change(not field.value))
        elif isinstance(field.kind, params.Choice):
            self.send(field.change(self.chance.choice(field.kind.options)))
        elif isinstance(field.kind, params.Text):
            names = [item.name for item in self.session.sim.scene.items]
            self.send(field.change(self.chance.choice(["new name", *names])))

    def rewind(self):
        """Back a little, to find the run as it was. An edit from there starts a new future."""
        session = self.session
        session.seek(session.tick - self.chance.randint(1, 8))
        self.rewinds += session.in_past
        if not any(first <= session.tick <= last for first, last in session.marks):
            assert session.sim.checksum() == self.checksums.get(
                session.tick, session.sim.checksum()
            )
        if self.chance.random() < 0.5:
            session.seek(session.end)
        elif self.chance.random() < 0.3:
            session.switch_future()
            session.continue_seek(math.inf)
            self.checksums.clear()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SPINDRIFT_MONKEYS", "2"))))
def test_whatever_a_monkey_plays_verifies_both_ways_and_saves(seed, tmp_path):
    monkey = Monkey(seed, record := tmp_path / "monkey.replay")
    monkey.play()
    monkey.session.close()
    assert monkey.tools == set(TOOLS) and monkey.kinds == set(ITEMS) and monkey.rewinds
    old_futures = sorted(tmp_path.glob("*-old-*.replay"))
    for path in (record, *old_futures[:1]):
        assert verify_both_ways(path).inputs
    scene = monkey.session.sim.scene
    assert scene_from_text(scene_to_text(scene)) == scene
