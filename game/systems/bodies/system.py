"""The bodies' places in the schedule. Both systems are there only while a scene has a body."""

import esper


class BodySystem(esper.Processor):
    """Moves the bodies, and adds their edges to the kinematic walls that droplets meet."""

    def __init__(self) -> None:
        from game.systems.bodies.tick import move_bodies

        self._tick = move_bodies

    def process(self) -> None:
        self._tick()


class ImpactSystem(esper.Processor):
    """Sweeps the droplets that are near a body, and gives the body each hit's impulse."""

    def __init__(self) -> None:
        from game.systems.bodies.tick import take_hits

        self._tick = take_hits

    def process(self) -> None:
        self._tick()
