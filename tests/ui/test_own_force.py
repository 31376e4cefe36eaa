import runpy
from pathlib import Path

import esper
import pytest

import game
from game.ui import loop
from tests.ui.player import key_events

EXAMPLE = Path(__file__).parents[2] / "docs/examples/own_force.py"


def test_the_example_is_played_rewound_recorded_and_verified(monkeypatch, tmp_path, capsys):
    def play_for_a_while(window):
        session = window.shell.own
        while session.tick < 100:
            window.frame([], 1 / 60)
        session.seek(30)
        window.frame(list(key_events("F9")), 0)
        window.close()

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(loop, "run", play_for_a_while)
    example = runpy.run_path(str(EXAMPLE))
    assert "whirl.replay: ok" in capsys.readouterr().out
    [played] = (tmp_path / "home").rglob("fountain-*.replay")
    assert game.verify(played, input=True, setup=example["add_whirl"]).ticks >= 100
    with pytest.raises(game.ReplayMismatch):
        game.verify(played, setup=lambda sim: None)


def test_a_processor_that_no_setup_added_is_refused():
    class Idle(esper.Processor):
        def process(self):
            pass

    sim = game.Simulation(game.Scene())
    with sim.ecs():
        esper.add_processor(Idle())
    with pytest.raises(ValueError, match="unless a setup adds it"):
        game.play(sim)
