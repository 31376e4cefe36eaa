"""The words that tell one trail from another, and from its closed form."""

import math

from game.lab.flight import Flight, Samples, speeds
from game.lab.units import brief, fixed
from game.scene.items import Fan
from game.scene.scene import Scene


def trail_caption(flight: Flight, free: Samples, now: Scene) -> str:
    """A thrown droplet is told by its launch, and a dropped one by the speed that it reaches.

    A trail from an earlier run adds what was different then.
    """
    if flight.split:
        words = str(flight.split)
    elif flight.release and flight.thrown:
        vx, vy = flight.release.velocity
        words = f"{brief(math.hypot(vx, vy))} m/s at {brief(math.degrees(math.atan2(vy, vx)), 1)}°"
    else:
        words = f"{flight.source or flight.name}: {fixed(speeds(free)[-1], 2)} m/s"
    then, present = _conditions(flight.scene), _conditions(now)
    return ", ".join([words, *(each for each in then if each not in present)])


def gap_caption(scene: Scene) -> str:
    """Air and fans have no closed form, so with them the gap to it shows what they have done."""
    causes = {
        "air": scene.air and scene.air.density,
        "fans": scene.of(Fan),
        "Euler": scene.world.integrator == "euler",
    }
    named = [name for name, acts in causes.items() if acts]
    return f"due to {', '.join(named)}" if named else "to closed form"


def _conditions(scene: Scene) -> list[str]:
    forces, air = scene.forces, scene.air
    words = [
        scene.world.integrator,
        f"{scene.world.tick_rate:g} ticks/s",
        f"gravity {math.hypot(*forces.gravity):g} m/s²",
        f"wind {math.hypot(*forces.wind):g} N",
        f"drag {forces.drag:g} kg/s",
    ]
    if air is None or not air.density:
        return [*words, "no air"]
    speed = math.hypot(*air.velocity)
    return [*words, f"air {air.density:g} kg/m³", f"breeze {speed:g} m/s"]
