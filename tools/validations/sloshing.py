"""The surface in a swayed tank against Faltinsen's measurements."""

from matplotlib.axes import Axes

from tests.data import sloshing
from tests.data.published import table


def draw(axes: Axes) -> str:
    when, heights = table("faltinsen_2000").T
    figures = []
    for spacing in (0.0125, 0.025):
        times, surface = sloshing.elevations(spacing)
        axes.plot(times, surface, lw=1.3, label=f"Spindrift, spacing {spacing} m")
        size = surface.std() / sloshing.measured(times).std() - 1
        figures.append(f"{spacing}: r = {sloshing.correlation(times, surface):.3f}, {size:+.0%}")
    axes.plot(when, heights, "s", color="black", mfc="none", label="Faltinsen and others (2000)")
    axes.set(xlabel="Time (s)", ylabel="Surface by the wall (m)", ylim=(-0.15, 0.3))
    axes.legend(loc="upper center")
    return "; ".join(figures)
