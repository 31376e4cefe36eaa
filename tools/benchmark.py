"""Times Spindrift beside its peers and against its targets.

    python tools/benchmark.py [--quick] [--against CHECKOUT] [TOPIC ...]

Machines differ and drift, so what counts is each ratio, taken within one run.
"""

import argparse
import importlib
import pkgutil
import platform
import sys
from pathlib import Path
from types import ModuleType

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from game.engine import warmup
from game.numerics import threads
from tools import benchmarks
from tools.benchmarks.report import Bench, Row


def topics() -> dict[str, ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    modules = {name: importlib.import_module(f"{benchmarks.__name__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "measure")}


def line(row: Row) -> str:
    verdict = {None: "", True: f"met: {row.target}", False: f"MISSED: {row.target}"}[row.met]
    return f"  {row.measure:<58}{row.value:>9.2f} {row.unit:<13} {verdict}".rstrip()


def main() -> int:
    known = topics()
    parser = argparse.ArgumentParser(description="Time Spindrift beside its peers.")
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(known))
    parser.add_argument("--quick", action="store_true", help="fewer ticks, for a first look")
    parser.add_argument(
        "--against", type=Path, metavar="CHECKOUT", help="time its launch too, in turn with ours"
    )
    options = parser.parse_args()
    for name in options.topics:
        if name not in known:
            parser.error(f"no topic is named {name!r}; choose from {', '.join(known)}")
    if options.against and not (options.against / "game" / "__main__.py").is_file():
        parser.error(f"{options.against} is not a checkout of Spindrift")

    for rehearsal in warmup.REHEARSALS:
        rehearsal.run()
    bench = Bench(quick=options.quick, against=options.against and options.against.resolve())
    print(f"{platform.machine()}, {threads.available()} threads, Python {sys.version.split()[0]}")
    print(f"A numpy step (flight, a million droplets) takes {bench.numpy_step * 1e3:.2f} ms")
    missed = False
    for name in options.topics or known:
        print(f"\n{name}", flush=True)
        for row in known[name].measure(bench):
            print(line(row), flush=True)
            missed |= row.met is not None and not row.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
