"""One droplet's path, recorded tick by tick."""

import math

import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.engine import queries
from game.engine.simulation import Simulation
from game.lab.closed_form import DropletState, Law, Prediction
from game.lab.landing import find_landing
from game.lab.reading import Size, free_flight, push_between, read, same_velocity
from game.lab.release import Split, find_release, split
from game.lab.rotating_frame import RotatingFrame, arm_of
from game.lab.units import fixed
from game.scene.params import Vec

MOST_SAMPLES = 2**16  # past this the older half is forgotten, so a droplet at rest fills no memory

SAMPLE = np.dtype(
    [
        ("tick", "i8"),  # the first at which the sample has happened
        ("time", "f8"),
        ("age", "f8"),
        ("position", "f8", 2),
        ("velocity", "f8", 2),
        ("kinetic", "f8"),
        ("potential", "f8"),  # of gravity, from the origin
        ("from_arm", "f8", 2),  # position from the hub, with the first arm along x; or NaN
        ("predicted", "f8", 2),  # by the closed form; NaN after the first bounce
        ("push", "f8", 2),  # N, of whatever it touched: the mean over the tick that ends here
    ]
)
Samples = NDArray[np.void]


class Flight:
    """Has a sample at each tick, and one each at the release and at the first landing."""

    def __init__(self, sim: Simulation, droplet: int, *, until_bounce: bool = False) -> None:
        """Starts at the simulation's present tick. KeyError if the droplet is not alive."""
        row, first, columns = queries.row_of(sim, droplet), read(sim, droplet), queries.columns(sim)
        if row is None or first is None:
            raise KeyError(droplet)
        self.droplet = droplet
        self.source: str = queries.pools(sim).names[columns.pool[row]]
        self.color: str = queries.pools(sim).colors[columns.pool[row]]
        self.size = Size(float(columns.mass[row]), float(columns.diameter[row]))
        self.first_tick = self.last_tick = sim.tick
        self.open = True  # whether there is more to record
        self.landing: np.void | None = None
        self._free = True  # until the first bounce
        self._until_bounce = until_bounce
        self._before = first
        self.scene, self._restarts = sim.scene, sim.restarts
        self._born = float(columns.born[row]) / sim.scene.world.tick_rate
        self._samples: Samples = np.empty(256, SAMPLE)
        self._count = 0

        age = max(sim.time - self._born, 0.0)
        newborn = age * sim.scene.world.tick_rate < 1 + 1e-6
        arm = arm_of(sim, self.source)
        self.sprinkler = arm.sprinkler if arm else ""  # whose arm `from_arm` is seen from
        moved = float(columns.step_x[row]), float(columns.step_y[row])
        self.release = find_release(sim, first, self.size, age, moved) if newborn else None
        self.split: Split | None = None
        if self.release and arm and arm.sprinkler == self.source:
            self.split = split(self.release, arm.hub)
        law = Law.of(sim.scene.forces, self.size.mass)
        self.prediction = Prediction(0 if self.release else age, self.release or first, law)
        if self.release and age > 1e-12:
            self._add(sim, arm, self.release, age)
        self._add(sim, arm, first, 0.0)

    @property
    def name(self) -> str:
        return f"{self.source or 'droplet'} #{self.droplet}"

    @property
    def thrown(self) -> bool:
        return self.release is not None and math.hypot(*self.release.velocity) >= 5e-4

    @property
    def launch(self) -> str:
        """Its speed and direction at the release, in words; empty if that was not seen."""
        if self.split or not self.release:
            return str(self.split or "")
        vx, vy = self.release.velocity
        speed, angle = math.hypot(vx, vy), math.degrees(math.atan2(vy, vx))
        return f"{fixed(speed)} m/s at {fixed(angle, 1)}°" if self.thrown else "from rest"

    def samples(self, tick: int | None = None) -> Samples:
        """Those that have happened by `tick`, or all."""
        every = self._samples[: self._count]
        if tick is None or tick >= self.last_tick:
            return every
        return every[: np.searchsorted(every["tick"], tick, side="right")]

    def landed_by(self, tick: int) -> Vec | None:
        if self.landing is None or self.landing["tick"] > tick:
            return None
        x, y = self.landing["position"].tolist()
        return x, y

    def predates(self, sim: Simulation) -> bool:
        """Whether the scene has changed or restarted since the flight began."""
        return sim.restarts != self._restarts or sim.scene != self.scene

    def record(self, sim: Simulation) -> None:
        """Takes the next tick's sample, and ignores any other tick."""
        if not self.open or sim.tick != self.last_tick + 1:
            return
        self.last_tick = sim.tick
        now = read(sim, self.droplet) if sim.restarts == self._restarts else None
        arm = arm_of(sim, self.sprinkler) if self.sprinkler else None
        if self._free and sim.restarts == self._restarts:
            self._watch_for_landing(sim, arm, now)
        if now is None or (self._until_bounce and not self._free):
            self.open = False
        else:
            self._add(sim, arm, now, 0.0)
            if not self._free:
                push = push_between(sim, self._before, now, self.size)
                self._samples["push"][self._count - 1] = push
            self._before = now

    def _watch_for_landing(
        self, sim: Simulation, arm: RotatingFrame | None, now: DropletState | None
    ) -> None:
        seconds = 1 / sim.scene.world.tick_rate
        law = Law.of(sim.scene.forces, self.size.mass)
        self.prediction.continue_under(law, sim.time - seconds - self._born)
        held, start = free_flight(sim, self._before, self.size)
        if now is None or not same_velocity(now, held.after(start, seconds)):
            if landing := find_landing(sim, held, start):
                self._add(sim, arm, landing.motion, seconds - landing.seconds)
                self.landing = self._samples[self._count - 1].copy()
            self._free = False

    def _add(
        self, sim: Simulation, arm: RotatingFrame | None, motion: DropletState, ago: float
    ) -> None:
        if self._count == MOST_SAMPLES:
            self._count //= 2
            self._samples[: self._count] = self._samples[self._count : MOST_SAMPLES]
        elif self._count == len(self._samples):
            self._samples = np.concatenate([self._samples, self._samples])
        (x, y), (vx, vy) = motion
        gx, gy = sim.scene.forces.gravity
        age = max(sim.time - self._born - ago, 0.0)
        self._samples[self._count] = (
            sim.tick,
            sim.time - ago,
            age,
            motion.position,
            motion.velocity,
            self.size.mass * (vx * vx + vy * vy) / 2,
            0.0 - self.size.mass * (gx * x + gy * y),
            arm.earlier(ago).from_arm(motion.position) if arm else (math.nan, math.nan),
            self.prediction.at(age).position if self._free else (math.nan, math.nan),
            (0.0, 0.0),
        )
        self._count += 1


def speeds(samples: Samples) -> Floats:
    speed: Floats = np.hypot(*samples["velocity"].T)
    return speed


def gaps(samples: Samples) -> Floats:
    """Metres from the closed form; NaN after the first bounce."""
    gap: Floats = np.hypot(*(samples["position"] - samples["predicted"]).T)
    return gap


def before_bounce(samples: Samples) -> Samples:
    return samples[: np.count_nonzero(~np.isnan(samples["predicted"][:, 0]))]
