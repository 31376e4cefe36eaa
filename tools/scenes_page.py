"""Rewrites the reference in docs/scenes.md. Run it after changing a parameter's declaration."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from game.scene import params  # noqa: E402
from game.scene.items import ITEMS, Item, Source  # noqa: E402
from game.scene.scene import SETTINGS, Scene  # noqa: E402
from game.scene.spelling import spell  # noqa: E402
from game.scene.table import (  # noqa: E402
    Param,
    Table,
    params_of,
)

PAGE = ROOT / "docs" / "scenes.md"
MARK = "<!-- `python tools/scenes_page.py` writes everything below this line. -->\n"


def accepted(kind: params.Kind) -> str:
    match kind:
        case params.Number():
            return kind.span() + (", whole" if kind.whole else "")
        case params.Vector():
            return f"[{', '.join(kind.names)}], each {kind.each.span()}"
        case params.Bounds():
            return f"[left, bottom, right, top] in {kind.each.unit}"
        case params.Points():
            return f"[[x, y], ...] in {kind.each.unit}"
        case params.Polylines():
            return f"[[[x, y], ...], ...] in {kind.each.unit}"
        case params.Circles():
            return f"[[x, y, radius], ...] in {kind.each.unit}"
        case params.Choice():
            return " or ".join(f'`"{option}"`' for option in kind.options)
        case params.Flag():
            return "`true` or `false`"
        case params.Reference():
            return f"the name of a {' or '.join(kind.tables)}"
        case params.Text():
            return f"text, up to {kind.longest:,} characters"
        case params.Color():
            return '`"#rrggbb"`'
        case params.Motions():
            return "[[x, y, vx, vy], ...] in m and m/s"
        case params.Names():
            return f"a list of up to {kind.most}"


def table(declared: Iterable[Param]) -> str:
    rows = ["| Key | Takes | Default | Meaning |", "|---|---|---|---|"]
    for each in declared:
        default = "**required**" if each.required else each.unset or f"`{spell(each.default)}`"
        rows.append(f"| `{each.key}` | {accepted(each.kind)} | {default} | {each.help} |")
    return "\n".join(rows)


def section(heading: str, kind: type[Table], *shared: type[Table]) -> str:
    """Leaves out the keys that it has just as the classes in `shared` do."""
    stated = [each for base in shared for each in params_of(base).values()]
    own = [each for each in params_of(kind).values() if each not in stated]
    about = (kind.__doc__ or "").splitlines()[0]
    if Source in shared:
        about += " It takes an emitter's keys too."
    return f"### {heading}\n\n{about}\n\n{table(own)}"


def generated() -> Iterator[str]:
    yield "## Reference"
    yield f"### The top of the file\n\n{table(params_of(Scene).values())}"
    for name, setting in SETTINGS.items():
        yield section(f"`[{name}]`", setting)
    yield f"### Any item\n\n{table(params_of(Item).values())}"
    yield section("Any emitter", Source, Item)
    for name, kind in ITEMS.items():
        yield section(f"`[[{name}]]`", kind, Source if issubclass(kind, Source) else Item)


def page() -> str:
    opening = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return f"{opening}{MARK}\n" + "\n\n".join(generated()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
