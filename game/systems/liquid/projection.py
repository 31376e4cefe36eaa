"""The solves of one tick: pressure, viscosity and the density correction."""

import math
from typing import TYPE_CHECKING

import numpy as np

from game.components import Floats, Records
from game.numerics.scratch import Scratch
from game.systems.liquid import density_correction, mesh, pressure, stages, viscosity
from game.systems.liquid.conjugate_gradients import Equations, Graph
from game.systems.liquid.mesh import Mesh
from game.systems.liquid.multigrid import COUPLING
from game.systems.liquid.tick import Tick

if TYPE_CHECKING:
    from game.systems.liquid.immersion import Immersion

# The error left in the velocity, as a share of what a tick's forces put there and of how roughly
# the water is squeezed. The next tick takes it up, but in still water more would show as a tremble.
_STILL_ERROR, _ROUGH_ERROR = 2e-3, 0.03
_FINEST_ERROR = 1e-6  # of the pressure: about what single precision holds
_VISCOSITY_ERROR = 1e-3  # of the change
_SWELL_ERROR, _DRIFT_ERROR = 0.25, 0.1  # of each
_CAVITATION_ROUNDS = 4  # the rest is left to later ticks
_NO_PATCHES = np.zeros(0, mesh.PATCH)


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
        self.pressures = scratch.take("pressures", float, size)
        self._vented = scratch.take("vented", np.bool_, waters)
        given = cut.pieces, cut.links, cut.shore, sums, pockets, tick, kick
        count = pressure.assemble(*given, ground, couplings, places, self.pressures, self._vented)
        self._graph = Graph(ground, couplings[:count], places)
        self._equations = Equations(scratch.part("pressure"), self._graph)
        self.flows = scratch.take("flows", mesh.FLOW, len(cut.pieces))
        self._slip = scratch.rows("slip", 2, waters)  # what viscosity adds to each velocity
        volumes = scratch.take("volumes", float, len(cut.pieces))
        opens = scratch.take("opens", np.bool_, size)
        sealed = pressure.find_sealed(
            cut.pieces, cut.links, *self._graph[:2], waters, opens, volumes
        )
        self._sealed, self._has_pins = volumes if sealed else None, False

    def run(self) -> None:
        cut, bodies = self._mesh, self._bodies
        if bodies:
            bodies.join(cut, self._sums, self._waters, self._tick, self._equations, self._sealed)
        self._project(guessed=len(self._pockets) > 0)
        self._diffuse()
        corrections = self._find_corrections()
        self.pressures += corrections[1]
        stages.finish_flows(cut, self._sums, self._tick, self._slip, corrections, self.flows)
        if bodies:
            bodies.finish(self.pressures)

    def _project(self, *, guessed: bool) -> None:
        pressures, bodies = self.pressures, self._bodies
        self._solve(guessed)
        if bodies:
            bodies.press(pressures)
        given = self._mesh, self._sums, bodies.patches if bodies else _NO_PATCHES, self._waters
        stages.find_flows(*given, self._tick, pressures, self.flows)

    def _solve(self, guessed: bool) -> None:
        cut, tick, equations, pressures = self._mesh, self._tick, self._equations, self.pressures
        inflow = self._scratch.take("inflow", float, len(pressures))
        squeeze = pressure.find_inflow(
            cut.pieces, cut.faces, cut.links, self._pockets, tick, inflow
        )
        self._balance(inflow)
        slack = self._kick + squeeze  # about one cell's head
        rough = squeeze * squeeze / slack if squeeze else 0.0
        enough = (_STILL_ERROR * self._kick + _ROUGH_ERROR * rough) * math.sqrt(self._waters)
        lack = equations.residual(inflow, pressures) if guessed else inflow
        for last in reversed(range(_CAVITATION_ROUNDS + 1)):
            equations.solve(lack, pressures, _FINEST_ERROR, enough)
            if self._sealed is not None:
                pressure.set_gauge(cut.pieces, self._sealed, self._per_piece(), pressures)
            least = pressures[pressures.argmin()]
            if not last or not (self._has_pins or least <= -slack):
                break
            surplus = equations.residual(inflow, pressures) if self._has_pins else inflow
            if not pressure.cavitate(
                self._vented, tick, slack, surplus, equations.pinned, pressures
            ):
                break
            lack, self._has_pins = equations.residual(inflow, pressures), True
            equations.pin()
        if least < -tick.atmosphere:
            np.maximum(pressures, -tick.atmosphere, out=pressures)

    def _diffuse(self) -> None:
        """After a projection, so that the walls do not grip the fall which the pressure undoes."""
        cut, scratch, thick = self._mesh, self._scratch, self._tick.diffusion > viscosity.THICK
        layers = scratch.take("layers", viscosity.LAYER, self._waters)
        couplings = scratch.take("frictions", COUPLING, len(cut.links))
        inner = cut.links[: len(cut.links) - len(cut.shore)]
        count = viscosity.assemble_viscosity(
            cut.pieces, cut.faces, inner, self.flows, self._tick, layers, couplings, self._slip
        )
        if thick:
            graph = Graph(layers["mass"].astype(float), couplings[:count], self._graph.places)
            equations = Equations(scratch.part("viscosity"), graph, masses=True)
            for axis, change in enumerate(self._slip):
                equations.improve(layers["sums"][:, axis].astype(float), change, _VISCOSITY_ERROR)
        if self._bodies:
            self._bodies.shear(self.flows, self._slip)
        if thick:
            viscosity.slow_links(cut.links, self._slip)
            if self._bodies:
                self._bodies.press()
            self._project(guessed=True)

    def _find_corrections(self) -> Floats:
        """The potentials of the drift and of the swell."""
        equations, wanted = self._equations, self._scratch.rows("excess", 2, len(self.pressures))
        state = self._pockets, equations.pinned, self._tick, self._kick
        density_correction.find_excess(self._mesh.pieces, *state, self.flows, wanted)
        excess, growth, corrections = wanted[0], wanted[1], np.zeros(wanted.shape)
        self._balance(excess)
        self._balance(growth)
        enough = _STILL_ERROR * self._kick * math.sqrt(self._waters)
        equations.solve_untied(excess, corrections[0], _DRIFT_ERROR)  # it moves no body
        equations.solve(growth, corrections[1], _SWELL_ERROR, enough)
        return corrections

    def _balance(self, inflow: Floats) -> None:
        if self._sealed is not None:
            pressure.balance(self._mesh.pieces, self._sealed, self._per_piece(), inflow)

    def _per_piece(self) -> Floats:
        return self._scratch.zeros("per piece", float, len(self._mesh.pieces))
