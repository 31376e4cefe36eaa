"""The solves of one tick: pressure, viscosity and the density correction."""

import math
from typing import TYPE_CHECKING

import numpy as np

from game.components import Floats, Records
from game.systems.liquid import density_correction, mesh, pressure, velocity, viscosity
from game.systems.liquid.conjugate_gradients import COUPLING, NO_COLUMNS, Equations
from game.systems.liquid.mesh import Mesh, Scratch
from game.systems.liquid.tick import Tick

if TYPE_CHECKING:
    from game.systems.liquid.immersion import Immersion

# The error left in the velocity, as a share of what a tick's forces and squeezing put there. The
# next tick takes it up, but in still water more would show as a tremble.
_PRESSURE_ERROR = 3e-3
_FIRST_ERROR = 0.1  # the same for the first guess, from which only the strain is taken
_VISCOSITY_ERROR = 1e-3, 0.3  # of the change, for a thick and for a thin liquid
_DRIFT_ERROR = 0.2
_CAVITATION_ROUNDS = 4  # the rest is left to later ticks
_THICK = 0.02  # cells² a tick; from here on, viscosity makes much of the flow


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
        diagonal = scratch.take("diagonal", float, size)
        couplings = scratch.take("couplings", COUPLING, len(cut.links))
        count = pressure.assemble(
            cut.pieces, cut.links, sums, pockets, tick, kick, diagonal, couplings
        )
        self._equations = Equations(scratch, "pressure", diagonal, couplings[:count])
        volumes = scratch.take("volumes", float, len(cut.pieces))
        self._sealed = volumes if pressure.find_sealed(cut.pieces, volumes) else None
        self.pressures = scratch.zeros("pressures", float, size)
        self.pressures[waters:] = pockets["pressure"]
        self.flows = scratch.take("flows", mesh.FLOW, len(cut.pieces))

    def run(self) -> None:
        """Viscosity and the swell need a first guess at the flow, and change the pressure."""
        cut, thick = self._mesh, self._tick.diffusion > _THICK
        self._project(*(_PRESSURE_ERROR, _CAVITATION_ROUNDS) if thick else (_FIRST_ERROR, 0))
        self._diffuse(_VISCOSITY_ERROR[not thick])
        velocity.allow_for_swell(cut.pieces, self.flows, self._tick)
        self._project(_PRESSURE_ERROR, _CAVITATION_ROUNDS)
        self._correct_density()

    def _project(self, error: float, rounds: int) -> None:
        cut, pressures, bodies = self._mesh, self.pressures, self._bodies
        if bodies is None:
            self._solve(error, rounds)
        else:
            self._equations.use_columns(bodies.prepare(self._sealed))
            self._solve(error, rounds)
            self._equations.use_columns(NO_COLUMNS)  # the density correction moves no body
            bodies.press(pressures)
        if rounds:
            pressure.let_air_in(cut.pieces, cut.links, self._waters, pressures)
        self.flows.view(np.uint8).fill(0)
        velocity.apply_pressure(
            cut.pieces, cut.faces, cut.links, self._sums, pressures, self._waters, self.flows
        )
        if bodies:
            bodies.close_slits(self.flows)
        velocity.differentiate(cut.pieces, self.flows)

    def _solve(self, error: float, rounds: int) -> None:
        cut, tick, equations, pressures = self._mesh, self._tick, self._equations, self.pressures
        inflow = self._scratch.take("inflow", float, len(pressures))
        squeeze = pressure.find_inflow(
            cut.pieces, cut.faces, cut.links, self._pockets, tick, inflow
        )
        self._balance(inflow)
        enough = error * (self._kick + squeeze) * math.sqrt(self._waters)
        slack = self._kick + squeeze
        for last in reversed(range(rounds + 1)):
            equations.solve(inflow, pressures, 1e-9, enough)
            if self._sealed is not None:
                pressure.set_gauge(cut.pieces, self._sealed, self._per_piece(), pressures)
            if not last:
                break
            # With nothing pinned, no surplus is read.
            surplus = equations.residual(inflow, pressures) if equations.pinned.any() else inflow
            if not pressure.cavitate(cut.pieces, tick, slack, surplus, equations.pinned, pressures):
                break
            equations.factor()
        np.maximum(pressures, -tick.atmosphere, out=pressures)

    def _diffuse(self, error: float) -> None:
        """After a projection, so that the walls do not grip the fall which the pressure undoes."""
        cut, scratch, size = self._mesh, self._scratch, self._waters
        diagonal, forces = scratch.take("masses", float, size), scratch.rows("forces", 2, size)
        couplings = scratch.take("frictions", COUPLING, len(cut.links))
        count = viscosity.assemble_viscosity(
            cut.pieces, cut.faces, cut.links, self.flows, self._tick, diagonal, couplings, forces
        )
        equations = Equations(scratch, "viscosity", diagonal, couplings[:count])
        changes = scratch.rows("changes", 2, size)
        changes.fill(0)
        for force, change in zip(forces, changes, strict=True):
            equations.solve(force, change, error)
        viscosity.slow_links(cut.pieces, cut.links, changes)
        if self._bodies:
            self._bodies.shear(self.flows, changes)

    def _correct_density(self) -> None:
        cut, size = self._mesh, len(self.pressures)
        excess = self._scratch.take("excess", float, size)
        potential, pinned = self._scratch.zeros("potential", float, size), self._equations.pinned
        density_correction.find_excess(
            cut.pieces, self._pockets, pinned, self._tick, self._kick, self.flows, excess
        )
        self._balance(excess)
        self._equations.solve(excess, potential, _DRIFT_ERROR)
        density_correction.apply_drift(
            cut.pieces, cut.faces, cut.links, potential, self._waters, self.flows
        )

    def _balance(self, inflow: Floats) -> None:
        if self._sealed is not None:
            pressure.balance(self._mesh.pieces, self._sealed, self._per_piece(), inflow)

    def _per_piece(self) -> Floats:
        return self._scratch.zeros("per piece", float, len(self._mesh.pieces))
