"""Play, test or check this checkout. It needs only Python 3.11, and sets up the rest in .venv.

usage: python tools/dev.py COMMAND [ARGUMENTS]

  play       open the sandbox; takes the arguments of `spindrift play`
  spindrift  any other command, as in: spindrift run fountain --json
  test       run the tests; takes pytest's arguments
  lint       run ruff and mypy
  wheel      build a wheel, install it outside the checkout and try it
  setup      only install what these need
  python     run the environment's Python, as in: python tools/benchmark.py
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST = (3, 11)


def call(*command: str | Path, cwd: Path | None = None) -> int:
    """Runs a command to its end. Ctrl+C reaches it too, and it decides how to stop."""
    process = subprocess.Popen(command, cwd=cwd)
    while True:
        try:
            status = process.wait()
        except KeyboardInterrupt:
            continue
        return status if status >= 0 else 128 - status


def works(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def make_environment() -> None:
    """Also mends one that is broken, or that uv made with no pip."""
    if works(PYTHON, "-m", "pip", "--version") or works(PYTHON, "-m", "ensurepip"):
        return
    note(f"Making a virtual environment in {VENV}")
    if call(sys.executable, "-m", "venv", "--clear", VENV):
        shutil.rmtree(VENV, ignore_errors=True)
        sys.exit("Could not make it. On Debian and Ubuntu: sudo apt install python3-venv")


def set_up(developing: bool) -> None:
    """Installs the project unless this pyproject.toml has been installed from this folder."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    wanted = hashlib.sha256(recipe).hexdigest()
    stamp = VENV / "spindrift-installed"
    installed = stamp.read_text() if stamp.exists() and PYTHON.exists() else ""
    if installed == f"{wanted} dev" or (installed == wanted and not developing):
        return
    make_environment()
    note("Installing what Spindrift needs. This happens once, and takes about a minute.")
    pip = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    # Compiling every module of the development tools would double the wait.
    project = ("--no-compile", "--editable", ".[dev]") if developing else ("--editable", ".")
    if call(PYTHON, *pip, *project, cwd=ROOT):
        sys.exit("The install failed; pip's reason is above. Run this again to go on.")
    stamp.write_text(f"{wanted} dev" if developing else wanted)


def test(arguments: list[str]) -> int:
    whole_suite = ["--numprocesses", str(min(os.cpu_count() or 1, 4)), "--quiet"]
    return call(PYTHON, "-m", "pytest", *(arguments or whole_suite), cwd=ROOT)


def lint(arguments: list[str]) -> int:
    checks = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",))
    return max(call(PYTHON, "-m", *check, *arguments, cwd=ROOT) for check in checks)


def main(command: str = "--help", *rest: str) -> int:
    arguments = list(rest)
    commands: dict[str, Callable[[], int]] = {
        "play": lambda: call(PYTHON, "-m", "game", "play", *arguments),
        "spindrift": lambda: call(PYTHON, "-m", "game", *arguments),
        "test": lambda: test(arguments),
        "lint": lambda: lint(arguments),
        "wheel": lambda: call(PYTHON, ROOT / "tools/try_wheel.py", *arguments),
        "setup": lambda: 0,
        "python": lambda: call(PYTHON, *arguments),
    }
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    if command not in commands:
        note(f"There is no command {command!r}; choose from {', '.join(commands)}.")
        return 2
    if sys.version_info < OLDEST:
        sys.exit(f"Spindrift needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    set_up(developing=command not in ("play", "spindrift"))
    return commands[command]()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
