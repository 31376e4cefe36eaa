import threading

import pytest

from game.render.commands import queueing, submit
from game.render.pixels import new_surface
from game.scene.catalog import bundled_scenes
from game.ui.pipeline import Pipeline


@pytest.mark.parametrize("scene", [name for name in bundled_scenes() if name != "storm"])
def test_a_queued_picture_is_the_same_though_it_is_painted_ticks_later(play, scene):
    player = play(scene)
    viewport, session, commands = player.window.viewport, player.shell.session, []
    late, at_once = (new_surface(viewport.area.bottomright) for _ in range(2))
    player.wait(0.3)
    player.keys("Ctrl+A")
    viewport.draw(at_once, 0.5)
    with queueing(commands.append):
        viewport.draw(late, 0.5)
    assert not any(late.get_buffer().raw)
    for _ in range(3):
        session.step()
    for command in commands:
        command()
    assert late.get_buffer().raw == at_once.get_buffer().raw


@pytest.mark.parametrize("coarse", [False, True])
def test_what_is_cached_while_commands_are_queued_is_whole(play, coarse):
    queued, direct = (play("lesson-pressure").window.viewport for _ in range(2))
    late, at_once = (new_surface(direct.area.bottomright) for _ in range(2))
    commands = []
    with queueing(commands.append):
        queued.draw(late, 1.0, coarse=coarse)
    for command in commands:
        command()
    direct.draw(at_once, 1.0, coarse=coarse)
    assert late.get_buffer().raw == at_once.get_buffer().raw


@pytest.fixture
def pipeline():
    pipeline = Pipeline()
    yield pipeline
    pipeline.close()


def test_painting_goes_on_in_order_while_the_run_does(pipeline):
    simulated, log = threading.Event(), []

    def draw():
        submit(lambda: log.append(simulated.wait(60)))
        submit(log.append, "second")

    pipeline.overlap(draw, simulated.set)
    assert log == [True, "second"]


def fail():
    raise MemoryError


@pytest.mark.parametrize(
    ("draw", "simulate"), [(fail, int), (int, fail), (lambda: submit(fail), int)]
)
def test_an_error_on_either_thread_is_raised_and_the_next_frame_is_painted(
    pipeline, draw, simulate
):
    with pytest.raises(MemoryError):
        pipeline.overlap(draw, simulate)
    log = []
    pipeline.overlap(lambda: submit(log.append, "painted"), int)
    assert log == ["painted"]
