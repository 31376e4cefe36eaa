import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.ui.accumulator import SPEEDS, Accumulator


def test_a_ten_second_frame_runs_a_few_ticks_and_leaves_no_backlog():
    clock = Accumulator()
    assert 1 <= clock.advance(10.0, 120) <= 6
    assert [clock.advance(1 / 60, 120) for _ in range(600)] == [2] * 600
    assert not clock.slow


@given(st.lists(st.floats(0, 0.05), max_size=200), st.sampled_from(SPEEDS), st.integers(10, 10_000))
def test_ticks_and_the_remainder_add_up_to_the_time_that_passed(frames, speed, tick_rate):
    clock = Accumulator(speed=speed)
    ticks = sum(clock.advance(frame, tick_rate) for frame in frames)
    assert 0 <= clock.alpha < 1
    assert ticks + clock.alpha == pytest.approx(sum(frames) * speed * tick_rate, abs=1e-6)


def test_time_that_passes_while_paused_is_not_owed():
    clock = Accumulator(paused=True)
    assert clock.advance(5.0, 120) == 0
    assert clock.alpha == 1
    clock.paused = False
    assert clock.advance(1 / 60, 120) == 2


def test_a_slow_machine_is_noticed_and_so_is_its_recovery():
    clock = Accumulator()
    for _ in range(150):
        clock.drop(clock.advance(1 / 30, 120) // 2, 120)
    assert clock.slow
    assert clock.kept == pytest.approx(0.5, abs=0.02)
    for _ in range(300):
        clock.advance(1 / 60, 120)
    assert not clock.slow


def test_long_frames_alone_make_a_slow_machine():
    clock = Accumulator()
    for _ in range(30):
        clock.advance(0.2, 120)
    assert clock.kept == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(("step", "end"), [(1, 8), (-1, 1 / 16)])
def test_speed_stops_at_its_ends(step, end):
    clock = Accumulator()
    for _ in range(10):
        clock.change_speed(step)
    assert clock.speed == end
