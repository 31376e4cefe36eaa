"""A part of a recording, run again on a simulation of its own."""

from game.engine.simulation import Simulation
from game.replay.keyframes import Keyframe
from game.replay.log import Log
from game.replay.player import Player


class Rerun:
    """Applies the recorded edits from a keyframe on. It has no editor, and so no selection."""

    def __init__(self, like: Simulation, keyframe: Keyframe, log: Log) -> None:
        self.sim = like.twin()
        self.sim.restore(keyframe.snapshot)
        self._player = Player(self.sim, None, log, keyframe.cursor)

    def step(self) -> None:
        self._player.catch_up()
        self.sim.step(1)
