"""Drives an editor as a person would: through inputs alone."""

from game.editor.editor import Editor
from game.editor.inputs import Action, Motion, Press, Release
from game.engine.simulation import Simulation
from game.scene.items import Wall
from game.scene.scene import Scene
from game.scene.settings import Forces

PIXEL = 0.01  # m
WEIGHTLESS = Forces(gravity=(0, 0))


class Player:
    def __init__(self, *items, scale=PIXEL, **tables):
        self.sim = Simulation(Scene(items=items, **tables))
        self.editor = Editor(self.sim)
        self.scale = scale
        self.edits = []
        self.sim.observers.append(self)

    def edited(self, edit):
        self.edits.append(edit)

    def ticked(self):
        pass

    @property
    def scene(self):
        return self.sim.scene

    @property
    def walls(self):
        return [wall.points for wall in self.scene.of(Wall)]

    @property
    def notice(self):
        return self.editor.notice.text if self.editor.notice else ""

    def send(self, *inputs):
        for event in inputs:
            self.editor.handle(event)
            self.editor.overlay()
        return self

    def do(self, *names, shift=False):
        return self.send(*(Action(name, shift) for name in names))

    def press(self, point, **keys):
        return self.send(Press(*point, self.scale, **keys))

    def move(self, *points, **keys):
        return self.send(*(Motion(*point, self.scale, **keys) for point in points))

    def release(self, point, **keys):
        return self.send(Release(*point, self.scale, **keys))

    def click(self, *points, **keys):
        for point in points:
            self.press(point, **keys).release(point, **keys)
        return self

    def double_click(self, point):
        return self.click(point).press(point, double=True).release(point)

    def drag(self, start, *points, **keys):
        return self.press(start, **keys).move(*points, **keys).release(points[-1], **keys)

    def handle(self, kind):
        return next(each.position for each in self.editor.overlay().handles if each.kind == kind)

    def wait(self, ticks):
        for _ in range(ticks):
            self.editor.before_tick()
            self.sim.step()
        return self
