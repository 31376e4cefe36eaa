"""A run with no window: its summary, and its droplets or a time series as CSV."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from game.base.errors import InputError
from game.base.spreadsheet import Cell, CsvWriter
from game.commands.terminal import Progress
from game.engine import tracking
from game.engine.simulation import Simulation
from game.scene.messages import counted
from game.scene.scene import Scene

_BATCH = 20_000  # rows turned into text at a time, so that memory stays flat


def run_scene(
    scene: Scene, ticks: int, writer: CsvWriter | None, every: int | None, progress: Progress
) -> dict[str, Any]:
    """Returns the summary. `writer` gets the droplets every so many ticks, or else at the end."""
    sim = Simulation(scene)
    for tick in range(1, ticks + 1):
        sim.step(1)
        if writer and every and tick % every == 0:
            _write_droplets(sim, writer)
        progress(tick, ticks)
    if writer and not every:
        _write_droplets(sim, writer)
    return sim.summary()


def track_scene(
    scene: Scene,
    ticks: int,
    paths: Sequence[str],
    open_table: Callable[[Sequence[str]], CsvWriter],
    every: int,
    progress: Progress,
) -> dict[str, Any]:
    """Returns the summary. The table gets the time and the paths' values every so many ticks."""
    sim, columns = Simulation(scene), tracking.columns_for(paths)
    try:
        rows = tracking.track(sim, columns, ticks)
    except InputError as error:
        raise InputError(f"--track: {error}") from None
    writer = open_table(columns)
    for tick, row in enumerate(rows, 1):
        if tick % every == 0:
            writer.write([row])
        progress(tick, ticks)
    return sim.summary()


def _write_droplets(sim: Simulation, writer: CsvWriter) -> None:
    drops = sim.droplets()
    for start in range(0, len(drops.id), _BATCH):
        batch = slice(start, start + _BATCH)
        rows: Iterator[tuple[Cell, ...]] = zip(
            itertools.repeat(sim.time),
            drops.id[batch].tolist(),
            map(str, drops.source[batch]),
            *drops.position[batch].T.tolist(),
            *drops.velocity[batch].T.tolist(),
            drops.age[batch].tolist(),
        )
        writer.write(rows)


def summary_text(summary: dict[str, Any], scene: Scene) -> str:
    rows = [
        ("time", f"{summary['time']:g} s ({counted(summary['tick'], 'tick')})"),
        ("droplets", ", ".join(f"{n:,} {fate}" for fate, n in summary["counts"].items())),
    ]
    for name, drain in summary["drains"].items():
        bins = f" ({' '.join(map(str, drain['bins']))})" if len(drain["bins"]) > 1 else ""
        rows.append(("drain", f"{name}: {drain['count']:,}{bins}"))
    for name, rotor in summary["rotors"].items():
        rows.append(("rotor", f"{name}: {rotor['angle']:.6g}° at {rotor['omega']:.6g} rad/s"))
    for name, probe in summary.get("probes", {}).items():
        figures = (
            f"level {probe['level']:.6g} m, {probe['volume']:.6g} m³, {probe['pressure']:.6g} Pa"
        )
        flow = f"flow ({probe['flow_x']:.6g}, {probe['flow_y']:.6g}) m³/s"
        rows.append(("probe", f"{name}: {figures}, {flow}"))
    for name, body in summary.get("bodies", {}).items():
        place = f"at ({body['x']:.6g}, {body['y']:.6g}) m"
        turn = f"turned {body['angle']:.6g}° at {body['omega']:.6g} rad/s"
        rows.append(("body", f"{name}: {place}, {turn}"))
    for name, joint in summary.get("joints", {}).items():
        rows.append(("joint", f"{name}: {joint['force']:.6g} N, {joint['power']:.6g} W"))
    if scene.puzzle:
        rows.append(("solved", "yes" if summary["solved"] else "no"))
    rows.append(("checksum", summary["checksum"]))
    return "\n".join(f"{label:<10}{value}" for label, value in rows)
