"""A force of your own, with its own component: recorded, verified, and played in the window."""

from dataclasses import dataclass

import esper

import game


@dataclass
class Whirl:
    x: float
    y: float
    strength: float = 0.0  # it builds up, and a rewind winds it back


class WhirlSystem(esper.Processor):
    def process(self, dt: float) -> None:
        for _, whirl in esper.get_component(Whirl):
            whirl.strength = min(whirl.strength + 6 * dt, 12)
            for _, (at, push) in esper.get_components(game.Position, game.Acceleration):
                dx, dy = at.x - whirl.x, at.y - whirl.y
                spin = whirl.strength / (1 + dx * dx + dy * dy)
                push.x -= spin * dy
                push.y += spin * dx


def add_whirl(sim: game.Simulation) -> None:
    esper.create_entity(Whirl(x=0, y=4))
    esper.add_processor(WhirlSystem(), priority=375)


scene = game.load_scene("fountain")
sim = game.Simulation(scene, setup=add_whirl)
with sim.record("whirl.replay"):
    sim.step(240)
print(game.verify("whirl.replay", setup=add_whirl))

game.play(game.Simulation(scene, setup=add_whirl))
