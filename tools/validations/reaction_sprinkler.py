"""The jet-driven sprinkler against the textbook's balance of angular momentum."""

import numpy as np
from matplotlib.axes import Axes

from tests.data.experiments import JET_SPEED, MASS_FLOW, RADIUS, reaction_omega
from tests.data.published import table


def draw(axes: Axes) -> str:
    torques, fine = np.linspace(0, 4, 17).tolist(), np.linspace(0, 4, 400)
    for alpha in (0, 45, 70):
        free = JET_SPEED * np.cos(np.radians(alpha)) / RADIUS
        (line,) = axes.plot(fine, np.maximum(free - fine / (MASS_FLOW * RADIUS**2), 0), lw=1)
        omegas = [reaction_omega(torque, alpha) for torque in torques]
        axes.plot(
            torques, omegas, "o", ms=4, color=line.get_color(), label=f"Spindrift, α = {alpha}°"
        )
    worked = table("reaction_sprinkler")
    axes.plot(*worked.T, "s", color="black", mfc="none", ms=10, label="Worked example")
    axes.set(xlabel="Friction torque (N·m)", ylabel="Steady omega (rad/s)")
    axes.legend(title="Lines: the textbook's formula")
    return "; ".join(
        f"{torque:g} N·m: {reaction_omega(torque):.2f} rad/s against {omega:g}"
        for torque, omega in worked.tolist()
    )
