"""The window, opened by a program."""

from game.api import arguments
from game.engine.simulation import Simulation
from game.replay.recording import refuse_user_systems


def play(sim: Simulation) -> None:
    """Open the window on a simulation, and return when the player leaves."""
    from game.ui import launch  # loads pygame

    refuse_user_systems(arguments.simulation(sim), "play")  # a rewind would not put them back
    launch.play(sim)
