"""Which droplets are watched, and keeping their flights in step with a run that can be rewound."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from game.engine import queries
from game.engine.simulation import Simulation
from game.lab.flight import Flight
from game.lab.forces import jostle_ticks
from game.scene.items import Droplet, Source

# Gives another simulation at each tick until now, from the one asked for or an earlier one.
Retrace = Callable[[int], Iterator[Simulation]]

MOST_PINS = 12
MOST_TRAILS = 6
_LOOK_BACK = 5.0  # s, for trails that are whole as soon as they are switched on
_LINGER = 0.4  # s that a finished flight stays before the next is followed
_AFTER_LANDING = 1.5  # s
_RETRACE_TICKS = 5_000  # of a small scene: about a second's wait
_DROPLETS_A_TICK = 10_000  # that double a small scene's tick
_LIQUID_DROPLETS_A_TICK = 300


class Tracker:
    def __init__(self, sim: Simulation, retrace: Retrace) -> None:
        self.sim = sim
        self.followed: Flight | None = None
        self.source = ""  # whose next droplet is followed when this one is done
        self.pinned: list[Flight] = []
        self.trails: dict[str, Flight] = {}  # by source
        self.tracing = False
        self._retrace = retrace
        self._rewritten: int | None = None  # the followed droplet, after its past was edited

    @property
    def busy(self) -> bool:
        """Whether it needs to hear of ticks and edits."""
        return bool(self.followed or self.source or self.tracing or self.pinned or self._rewritten)

    def flights(self) -> list[Flight]:
        """Each one once, the followed one first."""
        every = [self.followed, *self.trails.values(), *self.pinned]
        return list(dict.fromkeys(flight for flight in every if flight))

    def follow(self, droplet: int | None) -> None:
        """Follows a live droplet, with its path since birth unless that takes too long to rerun."""
        self.source, self._rewritten = "", None
        self.followed = None if droplet is None else self._since_birth(droplet)

    def trace_sources(self, on: bool) -> None:
        if on == self.tracing:
            return
        self.tracing = on
        self.trails.clear()
        seconds = min(_LOOK_BACK, self.sim.time)
        first = self.sim.tick - round(seconds * self.sim.scene.world.tick_rate)
        for past in self._past(first, self.sim.tick) if on else ():
            for flight in self.trails.values():
                flight.record(past)
            if past.scene == self.sim.scene:
                self._start_trails(past)

    def pin(self) -> int:
        """Keeps the followed trail, or with none the sources' trails. Returns how many are new."""
        chosen = [self.followed] if self.followed else self.trails.values()
        new = [flight for flight in chosen if flight not in self.pinned]
        self.pinned = [*self.pinned, *new][-MOST_PINS:]
        return len(new)

    def ticked(self) -> None:
        for flight in self.flights():
            flight.record(self.sim)
        if self.tracing:
            self._start_trails(self.sim)
        if self.source and self._wants_next():
            self.followed = _newborn(self.sim, self.source) or self.followed

    def edited(self) -> None:
        """An edit in the past starts a new future: only a pinned flight keeps the old one."""
        tick = self.sim.tick
        for flight in self.pinned:
            flight.open &= flight.last_tick <= tick
        if self.followed and self.followed.last_tick > tick:
            self._rewritten = self.followed.droplet if self.followed.first_tick <= tick else None
            self.followed = None
        self.trails = {
            source: flight
            for source, flight in self.trails.items()
            if flight.last_tick <= tick and source in self.sim.scene
        }

    def catch_up(self) -> None:
        """Fills in what a jump in time has skipped. Call it between ticks, before reading."""
        if self._rewritten is not None:
            self.followed, self._rewritten = self._since_birth(self._rewritten), None
        if (old := self.followed) and old.first_tick > self.sim.tick:  # a part of its life, unseen
            self.followed = self._since_birth(old.droplet) or old
        behind = [each for each in self.flights() if each.open and each.last_tick < self.sim.tick]
        if not behind:
            return
        first = min(flight.last_tick for flight in behind) + 1
        for past in self._past(first, first):
            for flight in behind:
                flight.record(past)
            if not any(each.open for each in behind):
                break
        for flight in behind:
            if flight.open and flight.last_tick < self.sim.tick:
                flight.open = False
                if flight is self.followed and queries.row_of(self.sim, flight.droplet) is not None:
                    self.followed = Flight(self.sim, flight.droplet)

    def _wants_next(self) -> bool:
        flight, tick = self.followed, self.sim.tick
        if flight is None or flight.first_tick > tick or flight.predates(self.sim):
            return True
        rate = self.sim.scene.world.tick_rate
        if flight.landing is not None and tick - flight.landing["tick"] > _AFTER_LANDING * rate:
            return True
        return not flight.open and tick - flight.last_tick > _LINGER * rate

    def _start_trails(self, sim: Simulation) -> None:
        sources = [source.name for source in sim.scene.of(Source) if source.on]
        sources += [droplet.name for droplet in sim.scene.of(Droplet)]
        for source in sources[:MOST_TRAILS]:
            old = self.trails.get(source)
            wanted = old is None or old.first_tick > sim.tick or old.predates(sim)
            if wanted and (flight := _newborn(sim, source, until_bounce=True)):
                self.trails[source] = flight

    def _since_birth(self, droplet: int) -> Flight | None:
        sim, row = self.sim, queries.row_of(self.sim, droplet)
        if row is None:
            return None
        age = sim.time * sim.scene.world.tick_rate - float(queries.columns(sim).born[row])  # ticks
        whole = math.ceil(age - 1e-6)
        lately = min(whole, jostle_ticks(sim))  # enough to measure the push of what it touches
        return self._rerun(droplet, whole) or self._rerun(droplet, lately) or Flight(sim, droplet)

    def _rerun(self, droplet: int, ticks: int) -> Flight | None:
        """Its flight over the last so many ticks. None if that would take too long."""
        now, flight = self.sim.tick, None
        for past in self._past(max(now - ticks, 0), now):
            if flight:
                flight.record(past)
            elif queries.row_of(past, droplet) is not None:
                flight = Flight(past, droplet)
        return flight if flight and flight.last_tick == now else None

    def _past(self, first: int, needed: int) -> Iterator[Simulation]:
        """The run again from tick `first`, for as long as anyone would wait.

        Gives nothing if that would not reach the tick `needed`.
        """
        share = _LIQUID_DROPLETS_A_TICK if self.sim.scene.liquid else _DROPLETS_A_TICK
        most = _RETRACE_TICKS / (1 + self.sim.counts.alive / share)
        if needed - first > most:
            return
        for spent, past in enumerate(self._retrace(first)):
            if spent + max(needed - past.tick, 0) > most:
                return
            if past.tick >= first:
                yield past


def _newborn(sim: Simulation, source: str, *, until_bounce: bool = False) -> Flight | None:
    """The flight of the first droplet that `source` released in the last tick."""
    columns = queries.columns(sim)
    rows = np.flatnonzero(columns.born > sim.time * sim.scene.world.tick_rate - 1 - 1e-6)
    pools = [pool for pool, name in enumerate(queries.pools(sim).names) if name == source]
    rows = rows[np.isin(columns.pool[rows], pools)] if len(rows) else rows
    if not len(rows):
        return None
    return Flight(sim, int(columns.id[rows].min()), until_bounce=until_bounce)
