import ast
import re
from collections import Counter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "game"
LAYERS = [
    "base",
    "scene",
    "components",
    "numerics",
    "storage",
    "systems",
    "engine",
    "editor",
    "replay",
    "lab",
    "render",
    "ui",
    "api",
    "commands __main__ __init__",
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
LOWEST_USER = {"pygame": RANK["render"], "pygame_gui": RANK["ui"], "typer": RANK["commands"]}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("part", RANK)
def test_imports_run_one_way(part):
    for path in [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]:
        for top, *rest in imports(path):
            if top == "game" and rest:
                assert RANK[rest[0]] <= RANK[part], f"{path} imports game.{rest[0]}"
            assert LOWEST_USER.get(top, 0) <= RANK[part], f"{path} imports {top}"


def test_every_part_has_a_layer():
    parts = {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    }
    assert parts == set(RANK)


def test_only_what_steps_a_film_touches_a_simulation():
    for path in PACKAGE.glob("render/**/*.py"):
        if path.name not in ("film.py", "thumbnail_painter.py"):
            engine = {name[2] for name in imports(path) if name[:2] == ["game", "engine"]}
            assert engine <= {"frame", "probes"}, path
            assert ".sim." not in path.read_text(encoding="utf-8"), path


def test_no_two_classes_share_a_name():
    """The public Simulation is the engine's, with more methods."""
    sources = (path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    names = Counter(name for text in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", text))
    assert [name for name, count in names.items() if count > 1] == ["Simulation"]
