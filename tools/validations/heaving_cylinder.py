"""A half-immersed cylinder that is lifted and let go, against Maskell and Ursell's theory."""

from matplotlib.axes import Axes

from tests.systems.bodies.pools import heaving_cylinder


def draw(axes: Axes) -> str:
    figures = []
    for spacings in (8, 16):
        times, heights = heaving_cylinder(spacings)
        axes.plot(times, heights, lw=1.3, label=f"Spindrift, spacing a/{spacings}")
        trough = int(heights.argmin())
        extremes = (trough, trough + int(heights[trough:].argmax()))
        found = ", ".join(f"{heights[at]:.3f} at {times[at]:.2f}" for at in extremes)
        figures.append(f"a/{spacings}: {found}")
    theory = (3.72, 7.22), (-0.641, 0.305)
    axes.plot(*theory, "s", color="black", mfc="none", label="Linear theory's extremes")
    axes.set(xlabel="Time, t √(g / a)", ylabel="Height, y / y₀")
    axes.legend()
    return "; ".join(figures)
