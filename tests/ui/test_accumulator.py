import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.ui.accumulator import SPEEDS, Accumulator


def test_a_ten_second_frame_runs_a_few_ticks_and_leaves_no_backlog():
    accumulator = Accumulator()
    assert 1 <= accumulator.advance(10.0, 120) <= 6
    assert [accumulator.advance(1 / 60, 120) for _ in range(600)] == [2] * 600
    assert not accumulator.slow


@given(st.lists(st.floats(0, 0.05), max_size=200), st.sampled_from(SPEEDS), st.integers(10, 10_000))
def test_ticks_and_the_remainder_add_up_to_the_time_that_passed(frames, speed, tick_rate):
    accumulator = Accumulator(speed=speed)
    ticks = sum(accumulator.advance(frame, tick_rate) for frame in frames)
    assert 0 <= accumulator.alpha < 1
    assert ticks + accumulator.alpha == pytest.approx(sum(frames) * speed * tick_rate, abs=1e-6)


def test_time_that_passes_while_paused_is_not_owed():
    accumulator = Accumulator(paused=True)
    assert accumulator.advance(5.0, 120) == 0
    assert accumulator.alpha == 1
    accumulator.paused = False
    assert accumulator.advance(1 / 60, 120) == 2


def test_a_slow_machine_is_noticed_and_so_is_its_recovery():
    accumulator = Accumulator()
    for _ in range(150):
        accumulator.drop(accumulator.advance(1 / 30, 120) // 2, 120)
    assert accumulator.slow
    assert accumulator.kept == pytest.approx(0.5, abs=0.02)
    for _ in range(300):
        accumulator.advance(1 / 60, 120)
    assert not accumulator.slow


def test_long_frames_alone_make_a_slow_machine():
    accumulator = Accumulator()
    for _ in range(30):
        accumulator.advance(0.2, 120)
    assert accumulator.kept == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(("step", "end"), [(1, 8), (-1, 1 / 16)])
def test_speed_stops_at_its_ends(step, end):
    accumulator = Accumulator()
    for _ in range(10):
        accumulator.change_speed(step)
    assert accumulator.speed == end
