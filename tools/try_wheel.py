"""Build the wheel by way of the sdist, install it in a new environment, and use it from there."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

RECORD = """
import game
assert "site-packages" in game.__file__, game.__file__
sim = game.Simulation(game.load_scene("fountain"))
with sim.record("fountain.replay"):
    sim.step(60)
"""
WRONG = """import game
game.Simulation(game.Scene()).step("one")
game.Spout(position=(0, 0), speed="fast")
game.Simulaton
"""


def output(*command: str | Path, cwd: Path, status: int = 0) -> str:
    """What a command prints. It runs with no display, and cannot see the checkout."""
    hidden = ("PYTHONPATH", "DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, timeout=280)
    printed = (done.stdout + done.stderr).decode(errors="replace")
    require(done.returncode == status, f"{command} gave status {done.returncode}:\n{printed}")
    return printed


def require(holds: bool, complaint: str) -> None:
    if not holds:
        sys.exit(f"The wheel is broken: {complaint}")


def check_assets(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    for path in (ROOT / "assets").rglob("*.*"):
        name = path.relative_to(ROOT / "assets").as_posix()
        require(f"game/_assets/{name}" in packed or name.startswith("."), f"it lacks {name}")


def check_commands(scripts: Path, folder: Path) -> None:
    spindrift = scripts / "spindrift"
    require("sprinkler" in output(spindrift, "scenes", cwd=folder), "no scenes are listed")
    summary = json.loads(output(spindrift, "run", "sprinkler", "--json", cwd=folder))
    # Two outlets, 15 droplets a second each, for 5 s.
    require(abs(summary["counts"]["emitted"] - 150) <= 2, f"the sprinkler gave {summary}")
    output(spindrift, "render", "welcome", "-o", "welcome.png", "--seconds", "1", cwd=folder)
    require((folder / "welcome.png").read_bytes()[:4] == b"\x89PNG", "the picture is no PNG")
    output(scripts / "python", "-c", RECORD, cwd=folder)
    output(spindrift, "verify", "fountain.replay", cwd=folder)
    tests = output(scripts / "python", "-m", "pytest", "--spindrift-replays", cwd=folder)
    require("2 passed" in tests, f"pytest did not run the replay:\n{tests}")
    if sys.platform == "linux":
        refusal = output(spindrift, cwd=folder, status=2)
        require("display" in refusal, f"with no display it said: {refusal}")


def check_types(scripts: Path, folder: Path) -> None:
    """A user's program passes mypy, and one with mistakes does not."""
    shutil.copy(ROOT / "docs/examples/own_force.py", folder)
    (folder / "wrong.py").write_text(WRONG)
    mypy = (sys.executable, "-m", "mypy", "--strict", "--python-executable", scripts / "python")
    errors = output(*mypy, "own_force.py", "wrong.py", cwd=folder, status=1)
    found = re.findall(r"^(\S+:\d+): error", errors, re.MULTILINE)
    require(found == ["wrong.py:2", "wrong.py:3", "wrong.py:4"], f"mypy said:\n{errors}")


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        output(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
        (wheel,) = folder.glob("*.whl")
        check_assets(wheel)
        venv.create(folder / "venv", symlinks=os.name != "nt")
        scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        pip = (sys.executable, "-m", "pip", "--python", str(folder / "venv"))
        output(*pip, "install", "--no-compile", wheel, "pytest", cwd=folder)
        check_commands(scripts, folder)
        check_types(scripts, folder)
    print(f"{wheel.name} installs and runs outside the checkout")


if __name__ == "__main__":
    main()
