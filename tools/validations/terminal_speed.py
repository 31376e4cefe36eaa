"""Raindrops against Gunn and Kinzer's measurements."""

import numpy as np
from matplotlib.axes import Axes

from tests.data.experiments import terminal_speeds
from tests.data.published import table


def draw(axes: Axes) -> str:
    sizes, measured = table("gunn_kinzer_1949").T
    fine = np.linspace(0.05, 6, 120)
    axes.fill_between(sizes, 0.95 * measured, 1.05 * measured, color="0.88", label="±5%")
    axes.plot(sizes, measured, "o", color="black", ms=4, label="Gunn and Kinzer (1949)")
    axes.plot(fine, terminal_speeds(fine), label="Spindrift")
    axes.set(xlabel="Diameter (mm)", ylabel="Terminal speed (m/s)", xlim=(0, 6), ylim=(0, 10))
    axes.legend(loc="lower right")
    errors = np.array(terminal_speeds(sizes)) / measured - 1
    ranges = {"0.8 to 5.8 mm": sizes >= 0.8, "0.2 to 0.7 mm": (sizes >= 0.2) & (sizes < 0.8)}
    ranges["under 0.2 mm"] = sizes < 0.2
    return "; ".join(
        f"{name}: {errors[rows].min():+.1%} to {errors[rows].max():+.1%}"
        for name, rows in ranges.items()
    )
