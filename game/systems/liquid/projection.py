"""The solves of one tick: pressure, viscosity and the density correction."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from game.components import Floats, Records
from game.numerics import threads
from game.systems.liquid import density_correction, mesh, pressure, velocity, viscosity
from game.systems.liquid.conjugate_gradients import Equations, Graph
from game.systems.liquid.mesh import Mesh
from game.systems.liquid.multigrid import COUPLING
from game.systems.liquid.scratch import Scratch
from game.systems.liquid.tick import Tick

if TYPE_CHECKING:
    from game.systems.liquid.immersion import Immersion

# The error left in the velocity, as a share of what a tick's forces put there and of how roughly
# the water is squeezed. The next tick takes it up, but in still water more would show as a tremble.
_STILL_ERROR, _ROUGH_ERROR = 2e-3, 0.03
_FINEST_ERROR = 1e-6  # of the pressure: about what single precision holds
_VISCOSITY_ERROR = 1e-3  # of the change
_CORRECTION_ERROR = 0.25  # of the drift and of the swell
_UNKNOWN_WORK = 8  # in rows of free flight: to judge whether threads will pay
_CAVITATION_ROUNDS = 4  # the rest is left to later ticks


class Projection:
    """Makes the droplets' velocity incompressible, and leaves the result in `flows`."""

    def __init__(
        self,
        scratch: Scratch,
        cut: Mesh,
        sums: Records,
        waters: int,
        pockets: Records,
        tick: Tick,
        kick: float,
        bodies: "Immersion | None" = None,
    ) -> None:
        self._bodies = bodies
        self._scratch, self._mesh, self._sums = scratch, cut, sums
        self._waters, self._pockets, self._tick, self._kick = waters, pockets, tick, kick
        size = waters + len(pockets)
        ground, places = scratch.take("ground", float, size), scratch.take("at", np.uint32, size)
        couplings = scratch.take("couplings", COUPLING, len(cut.links))
        count = pressure.assemble(
            cut.pieces, cut.links, sums, pockets, tick, kick, ground, couplings, places
        )
        self._graph = Graph(ground, couplings[:count], places)
        self._equations = Equations(scratch.part("pressure"), self._graph)
        self.pressures = scratch.zeros("pressures", float, size)
        self.pressures[waters:] = pockets["pressure"]
        self.flows = scratch.take("flows", mesh.FLOW, len(cut.pieces))
        self._sealed: Floats | None = None

    def run(self) -> None:
        threads.both(_UNKNOWN_WORK * self._waters, self._survey, self._equations.build)
        if self._bodies:
            self._bodies.join(self._equations, self._sealed)
        self._project()
        self._diffuse()
        self._correct_density()

    def _survey(self) -> None:
        """What needs no equations."""
        cut, scratch, (ground, couplings, _) = self._mesh, self._scratch, self._graph
        np.frombuffer(self.flows, np.uint8).fill(0)
        volumes = scratch.take("volumes", float, len(cut.pieces))
        opens = scratch.take("opens", np.bool_, len(ground))
        if pressure.find_sealed(
            cut.pieces, cut.links, ground, couplings, self._waters, opens, volumes
        ):
            self._sealed = volumes
        if self._bodies:
            self._bodies.meet(cut, self._sums, self._waters, self._tick)

    def _project(self) -> None:
        cut, pressures, bodies = self._mesh, self.pressures, self._bodies
        if bodies:
            bodies.press()
        self._solve()
        if bodies:
            bodies.press(pressures)
        pressure.let_air_in(cut.pieces, cut.shore, self._waters, pressures)
        velocity.apply_pressure(cut.pieces, cut.faces, cut.links, self._sums, pressures, self.flows)
        if bodies:
            bodies.close_slits(self.flows)
        velocity.differentiate(cut.pieces, viscosity.least_area(self._tick), self.flows)

    def _solve(self) -> None:
        cut, tick, equations, pressures = self._mesh, self._tick, self._equations, self.pressures
        inflow = self._scratch.take("inflow", float, len(pressures))
        squeeze = pressure.find_inflow(
            cut.pieces, cut.faces, cut.links, self._pockets, tick, inflow
        )
        self._balance(inflow)
        slack = self._kick + squeeze  # about one cell's head
        rough = squeeze * squeeze / slack if squeeze else 0.0
        enough = (_STILL_ERROR * self._kick + _ROUGH_ERROR * rough) * math.sqrt(self._waters)
        lack = inflow
        if pressures.any():
            lack = equations.residual(inflow, pressures)
        for last in reversed(range(_CAVITATION_ROUNDS + 1)):
            equations.solve(lack, pressures, _FINEST_ERROR, enough)
            if self._sealed is not None:
                pressure.set_gauge(cut.pieces, self._sealed, self._per_piece(), pressures)
            pins = equations.pinned.any()
            if not last or not (pins or pressures.min() <= -slack):
                break
            surplus = equations.residual(inflow, pressures) if pins else inflow
            if not pressure.cavitate(cut.pieces, tick, slack, surplus, equations.pinned, pressures):
                break
            lack = equations.residual(inflow, pressures)
            equations.build()
        np.maximum(pressures, -tick.atmosphere, out=pressures)

    def _diffuse(self) -> None:
        """After a projection, so that the walls do not grip the fall which the pressure undoes."""
        cut, scratch, size = self._mesh, self._scratch, self._waters
        layers, changes = (
            scratch.take("layers", viscosity.LAYER, size),
            scratch.rows("slip", 2, size),
        )
        couplings, thick = (
            scratch.take("frictions", COUPLING, len(cut.links)),
            self._tick.diffusion > viscosity.THICK,
        )
        inner = cut.links[: len(cut.links) - len(cut.shore)]
        count = viscosity.assemble_viscosity(
            cut.pieces, cut.faces, inner, self.flows, self._tick, layers, couplings
        )
        viscosity.first_guess(layers, changes)
        if thick:
            graph = Graph(layers["mass"].astype(float), couplings[:count], self._graph.places)
            equations = Equations(scratch.part("viscosity"), graph, masses=True)
            equations.build()
            for force, change in zip(layers["sums"].T.astype(float, "C"), changes, strict=False):
                equations.improve(force, change, _VISCOSITY_ERROR)
        if self._bodies:
            self._bodies.shear(self.flows, changes)
        if thick:
            viscosity.slow_links(cut.links, changes)
            np.frombuffer(self.flows, np.uint8).fill(0)
            self._project()
        else:
            viscosity.slow_pieces(cut.pieces, changes, self.flows)

    def _correct_density(self) -> None:
        cut, equations, flows = self._mesh, self._equations, self.flows
        rows = self._scratch.rows("corrections", 4, len(self.pressures))
        rows.fill(0)
        excess, growth, drift, swell = rows
        state = self._pockets, equations.pinned, self._tick, self._kick
        density_correction.find_excess(cut.pieces, *state, flows, excess, growth)
        self._balance(excess)
        self._balance(growth)
        enough = _STILL_ERROR * self._kick * math.sqrt(self._waters)
        threads.both(
            _UNKNOWN_WORK * self._waters,
            partial(equations.solve, growth, swell, _CORRECTION_ERROR, enough),
            partial(equations.solve_untied, excess, drift, _CORRECTION_ERROR),  # it moves no body
        )
        self.pressures += swell
        if self._bodies:
            self._bodies.press(self.pressures)
        density_correction.apply_corrections(cut.pieces, cut.faces, cut.links, drift, swell, flows)

    def _balance(self, inflow: Floats) -> None:
        if self._sealed is not None:
            pressure.balance(self._mesh.pieces, self._sealed, self._per_piece(), inflow)

    def _per_piece(self) -> Floats:
        return self._scratch.zeros("per piece", float, len(self._mesh.pieces))
