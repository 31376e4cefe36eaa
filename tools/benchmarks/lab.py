"""What the instruments cost a tick of the fountain, and how long a click takes."""

import statistics
import time
from collections.abc import Iterator

import game
from game.lab.instruments import Instruments
from game.replay.session import Session
from tools.benchmarks.report import Bench, Row, at_most, seconds_each


def _flowing() -> Session:
    session = Session(game.load_scene("fountain"), journal=False)
    for _ in range(600):
        session.step()
    return session


def _against(bare: Session, watched: Session, lab: Instruments, ticks: int) -> float:
    """The two run the same ticks in turns, so that a busy machine slows both.

    Whichever goes second finds its branches already predicted, so each goes first half the time.
    """

    def frame() -> None:
        watched.step()
        lab.refresh()

    ratios = []
    for _ in range(ticks):
        first, second, third, fourth = (
            seconds_each(work, 2) for work in (frame, bare.step, bare.step, frame)
        )
        ratios.append((first + fourth) / (second + third))
    return statistics.median(ratios)


def measure(bench: Bench) -> Iterator[Row]:
    bare, watched = _flowing(), _flowing()
    lab = Instruments(watched.sim, watched.retrace)
    idle = _against(bare, watched, lab, bench.ticks)
    yield at_most("A tick with the instruments unused", idle, "× bare", 1.05)

    start = time.perf_counter()
    lab.follow(int(watched.sim.droplets().id[0]))
    yield Row("Recovering the oldest droplet's flight", time.perf_counter() - start, "s")

    lab.switch(follow=watched.sim.scene.of(game.Spout)[0].name, plots="droplet")
    following = _against(bare, watched, lab, bench.ticks)
    yield Row("A tick with a droplet followed", following, "× bare")
