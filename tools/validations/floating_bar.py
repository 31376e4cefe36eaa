"""The tilt at which a square bar floats, against the one of least energy."""

import math

import numpy as np
from matplotlib.axes import Axes

from tests.systems.bodies.pools import floating_bar

_RATIOS = (0.05, 0.1, 0.15, 0.24, 0.35, 0.5, 0.65, 0.76, 0.85, 0.9)


def _theory(ratio: float) -> float:
    """Degrees from level, after Reid (1963). A ratio and one less it float alike."""
    lesser = min(ratio, 1 - ratio)
    if lesser <= 1 / 4:  # two corners are under water
        return math.degrees(math.atan(math.sqrt(max(12 * lesser * (1 - lesser) - 2, 0))))
    if lesser < 9 / 32:  # one is
        return math.degrees(math.asin(16 * lesser / (9 - 16 * lesser))) / 2
    return 45.0


def draw(axes: Axes) -> str:
    fine = np.linspace(0, 1, 1001)
    axes.plot(fine, [_theory(ratio) for ratio in fine], color="black", lw=1, label="Reid (1963)")
    tilts = [floating_bar(ratio, 15) for ratio in _RATIOS]
    axes.plot(_RATIOS, tilts, "o", label="Spindrift, 12 spacings a side")
    axes.set(xlabel="The bar's density over the water's", ylabel="Tilt from level, degrees")
    axes.legend()
    pairs = zip(_RATIOS, tilts, strict=True)
    return "; ".join(f"{ratio}: {tilt:.1f}° for {_theory(ratio):.1f}°" for ratio, tilt in pairs)
