"""The bodies' places in the schedule. Both systems are there only while a scene has a body."""

import esper


class BodySystem(esper.Processor):
    """Moves the bodies, and adds their edges to the kinematic walls that droplets meet."""

    def process(self) -> None:
        from game.systems.bodies.tick import move_bodies

        move_bodies()


class ImpactSystem(esper.Processor):
    """Sweeps the droplets that are near a body, and gives the body each hit's impulse."""

    def process(self) -> None:
        from game.systems.bodies.tick import take_hits

        take_hits()
