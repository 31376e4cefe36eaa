"""Collects replays as tests, in a project that asks for it.

pytest loads this in every project wherever Spindrift is installed, so it imports nothing of ours
until a replay runs. It is installed outside the package, as a project may have its own `game`.
"""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

_OPTION = "spindrift_replays"


def pytest_addoption(parser: pytest.Parser) -> None:
    what = "run each *.replay file as a Spindrift test"
    parser.addini(_OPTION, what, type="bool", default=False)
    parser.addoption("--spindrift-replays", action="store_true", help=what)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    config = parent.config
    if file_path.suffix.lower() != ".replay":
        return None
    if not (config.getini(_OPTION) or config.getoption(_OPTION)):
        return None
    return ReplayFile.from_parent(parent, path=file_path)


class ReplayFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        """Two tests, so that a failure tells a change in the physics from one in the editor."""
        for name in ("edits", "inputs"):
            yield ReplayTest.from_parent(self, name=name, callobj=_verify)


@pytest.fixture
def spindrift_setup() -> Callable[[Any], object] | None:
    """The setup for replays that were recorded with one. Override it in a conftest.py."""
    return None


def _verify(
    request: pytest.FixtureRequest, spindrift_setup: Callable[[Any], object] | None
) -> None:
    from game.replay.verify import examine

    here, path = Path.cwd(), request.path
    path = path.relative_to(here) if path.is_relative_to(here) else path  # for a short message
    for note in examine(path, input=request.node.name == "inputs", setup=spindrift_setup).notes:
        warnings.warn_explicit(note, UserWarning, str(path), 0)  # 1 would quote the scene


class ReplayTest(pytest.Function):
    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException]) -> Any:  # type: ignore[override]
        from game.base.errors import InputError
        from game.replay.verify import ReplayMismatch

        if isinstance(excinfo.value, ReplayMismatch | InputError):
            return str(excinfo.value)
        return super().repr_failure(excinfo)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name} by its {self.name}"
