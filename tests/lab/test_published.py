import math

import pytest

from tests.data.experiments import JET_SPEED, MASS_FLOW, RADIUS, reaction_omega, terminal_speeds
from tests.data.published import table


@pytest.mark.parametrize("tick_rate", [30, 120])
def test_terminal_speeds_are_within_5_percent_of_gunn_and_kinzer(tick_rate):
    rows = table("gunn_kinzer_1949")
    sizes, measured = rows[rows[:, 0] >= 0.8].T
    assert (sizes.min(), sizes.max()) == (0.8, 5.8)
    assert terminal_speeds(sizes, tick_rate) == pytest.approx(measured.tolist(), rel=0.05)


@pytest.mark.parametrize(("torque", "omega"), table("reaction_sprinkler").tolist())
def test_the_reaction_sprinkler_is_within_1_percent_of_the_textbook(torque, omega):
    stalled = 0.01 * JET_SPEED / RADIUS  # 1% of the free rate, since nothing is within 1% of zero
    assert abs(reaction_omega(torque) - omega) < (0.01 * omega or stalled)


def test_slanted_nozzles_drive_it_by_their_tangential_part():
    expected = JET_SPEED * math.cos(math.radians(60)) / RADIUS - 0.5 / (MASS_FLOW * RADIUS**2)
    assert reaction_omega(0.5, alpha=60) == pytest.approx(expected, rel=0.01)
