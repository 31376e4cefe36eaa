"""The pressure of a dam break on a wall against Lobovský's measurements."""

from matplotlib.axes import Axes

from tests.data import impact


def draw(axes: Axes) -> str:
    figures, measured = [], impact.MEASURED
    for spacing in (0.005, 0.01):
        times, pressure = impact.pressures(spacing)
        axes.plot(times, pressure, lw=1.3, label=f"Spindrift, spacing {spacing} m")
        found = ", ".join(f"{value:.2f}" for value in impact.figures(times, pressure))
        figures.append(f"{spacing}: {found}")
    axes.plot(measured.arrival, 0.3, "s", color="black", mfc="none", label="Measured arrival")
    axes.axhline(measured.peak, color="black", ls=":", label="Measured peak")
    axes.hlines(measured.plateau, 3.5, 5.5, color="black", ls="--", label="Measured mean")
    axes.set(xlabel="Time, t √(g / H)", ylabel="Pressure / ρ g H", xlim=(2, 5.5))
    axes.legend(title="Lobovský and others (2014)")
    return "; ".join(figures)
