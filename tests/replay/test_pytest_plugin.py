import os
import subprocess
import sys
from pathlib import Path

from tests.replay.plays import append, swap

ROOT = Path(__file__).parents[2]
PLUGIN = "pytest_spindrift"


def run_pytest(folder, *options):
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, (ROOT, ROOT / "tools"))),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    command = [sys.executable, "-m", "pytest", "-p", PLUGIN, "-q", "-rA", *options]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_a_project_that_does_not_ask_gets_no_tests_and_no_imports(played):
    (played.parent / "pytest.ini").write_text("[pytest]\n")
    (played.parent / "test_light.py").write_text(
        "import sys\n"
        "def test_light():\n"
        "    assert not {'numba', 'numpy', 'msgspec', 'esper', 'pygame'} & set(sys.modules)\n"
    )
    result = run_pytest(played.parent)
    assert result.returncode == 0 and "1 passed" in result.stdout, result.stdout


def test_a_project_keeps_a_game_of_its_own(tmp_path):
    (tmp_path / "game.py").write_text("LIVES = 3\n")
    (tmp_path / "test_mine.py").write_text("import game\ndef test_mine(): assert game.LIVES\n")
    assert "1 passed" in run_pytest(tmp_path).stdout


def test_a_project_that_asks_runs_each_replay_both_ways(played, scripted):
    (played.parent / "pytest.ini").write_text("[pytest]\nspindrift_replays = true\n")
    swap(played, '"type":"press","x":-1.0', '"type":"press","x":-2.0')
    append(scripted, "oops\n")
    output = run_pytest(played.parent).stdout
    assert "3 failed, 1 passed" in output and "PASSED played.replay::edits" in output
    assert "spindrift replay played.replay --tick 10" in output
    assert "scripted.replay, line 9" in output and "Traceback" not in output


def test_a_flag_asks_too(played):
    (played.parent / "pytest.ini").write_text("[pytest]\n")
    output = run_pytest(played.parent, "--spindrift-replays", "--collect-only").stdout
    assert "played.replay::edits\nplayed.replay::inputs" in output
