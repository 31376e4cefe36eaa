"""What is plotted, as CSV: a row a sample, in SI units, with the unit in each heading."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.base.files import writing_whole
from game.base.spreadsheet import Cell, CsvWriter
from game.components import Floats
from game.lab.flight import Flight, Samples, gaps, speeds


class Figures(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


_DECIMALS = 11
_FLIGHT = (
    "age (s)",
    "x (m)",
    "y (m)",
    "vx (m/s)",
    "vy (m/s)",
    "speed (m/s)",
    "kinetic energy (J)",
    "potential energy (J)",
    "total energy (J)",
    "closed form x (m)",
    "closed form y (m)",
    "gap (m)",
    "x from arm (m)",
    "y from arm (m)",
    "time (s)",
    "source",
    "droplet",
    "trail",
)


def flight_figures(flights: Sequence[tuple[Flight, Samples]]) -> Figures:
    """One flight after another. `trail` tells them apart, since a rewound run repeats ids."""
    rows: list[Sequence[Cell]] = [
        (*numbers, flight.source, flight.droplet, trail)
        for trail, (flight, samples) in enumerate(flights, 1)
        for numbers in _numbers(samples).tolist()
    ]
    return Figures(_FLIGHT, rows)


def _numbers(samples: Samples) -> Floats:
    kinetic, potential = samples["kinetic"], samples["potential"]
    motion = samples["age"], samples["position"], samples["velocity"], speeds(samples)
    theory = samples["predicted"], gaps(samples)
    energy = kinetic, potential, kinetic + potential
    rest = *theory, samples["from_arm"], samples["time"]
    # Energies keep every digit, since a drop of mist has less than a picojoule.
    return np.column_stack([*map(tidy, motion), *energy, *map(tidy, rest)])


def tidy(values: Floats) -> Floats:
    """Without the last digits' noise, which would make a zero read −2.5e-16."""
    return np.round(values, _DECIMALS) + 0.0


def write_csv(path: Path, figures: Figures, *, semicolons: bool = False) -> None:
    """Marked as UTF-8 only if a name needs it, since the mark trips some scripts."""
    rows = (figures.header, *figures.rows)
    bom = not all(cell.isascii() for row in rows for cell in row if isinstance(cell, str))
    with writing_whole(path) as file:
        CsvWriter(file, figures.header, semicolons=semicolons, bom=bom).write(figures.rows)
