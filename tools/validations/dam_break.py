"""The front of a collapsing column against Martin and Moyce's measurements."""

import numpy as np
from matplotlib.axes import Axes

from tests.data.dam_break import front
from tests.data.published import table


def draw(axes: Axes) -> str:
    times, measured = table("martin_moyce_1952").T
    fine, figures = np.linspace(0, 3.4, 100), []
    band = 0.9 * measured, 1.25 * measured
    axes.fill_between(times, *band, color="0.9", label="10% behind to 25% ahead")
    for spacing in (0.01, 0.025, 0.05):
        axes.plot(fine, front(spacing, fine), lw=1.3, label=f"Spindrift, spacing a/{1 / spacing:g}")
        lead = front(spacing, times) / measured - 1
        figures.append(f"a/{1 / spacing:g}: {lead.min():+.1%} to {lead.max():+.1%}")
    axes.plot(times, measured, "s", color="black", mfc="none", label="Martin and Moyce (1952)")
    axes.set(xlabel="Time, T = t √(2g / a)", ylabel="Front, Z = x / a")
    axes.legend()
    return "; ".join(figures)
