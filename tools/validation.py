"""Draws the plots of docs/validation.md and prints their figures.

    python tools/validation.py [NAME ...]

Each module in tools/validations/ is one plot: its `draw(axes)` returns a line of figures.
"""

import argparse
import importlib
import sys
from pathlib import Path

from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parent.parent
NAMES = sorted(path.stem for path in (ROOT / "tools" / "validations").glob("[!_]*.py"))


def plot(name: str, folder: Path) -> str:
    figure = Figure(figsize=(7, 4.2), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figures: str = importlib.import_module(f"tools.validations.{name}").draw(axes)
    figure.savefig(folder / f"{name}.png")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw the plots of docs/validation.md.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"no plot is named {min(unknown)!r}; choose from {', '.join(NAMES)}")
    for name in names:
        print(f"{name}: {plot(name, ROOT / 'docs' / 'validation')}")


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    main()
