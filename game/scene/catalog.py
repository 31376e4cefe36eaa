"""The scenes and puzzles that come with the game."""

from pathlib import Path

from game.base.files import PathLike

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the assets inside the package; a checkout has them beside it.
ASSETS = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parent / "assets"


def bundled_scenes() -> dict[str, Path]:
    """Each scene's file by its name, in the gallery's order."""
    return _listed(ASSETS / "scenes")


def bundled_puzzles() -> dict[str, Path]:
    """Each puzzle's file by its name, in the order of play."""
    return _listed(ASSETS / "puzzles")


def puzzle_chapters() -> dict[Path, str]:
    """Each chapter's title by its first puzzle. chapters.txt gives the number that it starts at."""
    lines = (ASSETS / "puzzles" / "chapters.txt").read_text(encoding="utf-8").splitlines()
    starts = [line.split(maxsplit=1) for line in lines]
    firsts: dict[str, Path] = {}
    for name, path in bundled_puzzles().items():
        firsts.setdefault([title for number, title in starts if number <= name][-1], path)
    return {path: title for title, path in firsts.items()}


def is_bundled(path: PathLike) -> bool:
    return ASSETS in Path(path).resolve().parents


def _listed(folder: Path) -> dict[str, Path]:
    """First those that the folder's order.txt names, then the rest by name."""
    found = {path.stem: path for path in sorted(folder.glob("*.toml"))}
    order = folder / "order.txt"
    first = order.read_text(encoding="utf-8").split() if order.exists() else []
    return {name: found[name] for name in (*first, *found) if name in found}
