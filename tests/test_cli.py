import csv
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

import game
from game.__main__ import main as start
from game.commands import cli
from game.scene.catalog import bundled_puzzles, bundled_scenes

ROOT = Path(__file__).parents[1]
THROW = '[[droplet]]\nname = "=1+1"\nposition = [0, 5]\nvelocity = [2, 0]\n'
STREAM = '[[spout]]\nname = "=1+1"\nposition = [0, 5]\nangle = 0\nspeed = 2\nrate = 10\n'


@pytest.fixture
def spindrift(tmp_path, monkeypatch, capfd):
    """Runs a command line in an empty folder. Gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as ended:
            cli.main(shlex.split(line))
        return ended.value.code, *capfd.readouterr()

    return run


def child(*arguments):
    command = [sys.executable, "-m", "game", *arguments]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and a full device")
@pytest.mark.parametrize(
    ("line", "status"),
    [("scenes >&- <&-", 0), ("run nil 2>&-", 2), ("run nil 2>/dev/full", 2), ("-h >/dev/full", 2)],
)
def test_a_closed_or_full_stream_gives_the_right_status_and_no_traceback(line, status):
    command = f"{shlex.quote(sys.executable)} -m game {line}"
    done = subprocess.run(command, shell=True, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (status, "")
    assert "Traceback" not in done.stderr


def test_a_run_needs_no_standard_streams(spindrift, monkeypatch):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, None)
    Path("throw.toml").write_text(THROW)
    assert spindrift("run throw.toml --ticks 1 --csv drop.csv")[0] == 0
    assert len(Path("drop.csv").read_text().splitlines()) == 2
    sys.stdout.close()
    sys.stderr.close()


@pytest.mark.parametrize("argument", ["--help", "scenes"])
def test_help_and_the_list_load_neither_numba_nor_pygame(argument):
    command = [sys.executable, "-X", "importtime", "-m", "game", argument]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    loaded = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert "typer" in loaded
    assert not loaded & {"numba", "pygame"}


def test_scenes_lists_every_bundled_name(spindrift):
    status, out, _ = spindrift("scenes")
    assert status == 0
    assert re.findall(r"(?m)^  (\S+)", out) == [*bundled_scenes(), *bundled_puzzles()]


def test_json_is_the_summary_of_the_changed_scene(spindrift):
    sim = game.Simulation(game.load_scene("fountain").changed({"seed": 7}))
    sim.set("middle", speed=3)
    sim.step(60)
    status, out, err = spindrift("run fountain --seconds 0.5 --json --seed 7 --set middle.speed=3")
    assert (status, err) == (0, "")
    assert json.loads(out) == sim.summary()


def test_the_plain_summary_has_the_counts_and_the_rotor(spindrift):
    _, out, _ = spindrift("run sprinkler --ticks 50")
    assert "0.5 s (50 ticks)" in out
    assert "14 emitted" in out  # two outlets, each after 1/15 s, 2/15 s, ... 7/15 s
    assert "arm: 90°" in out


def test_the_plain_summary_has_the_bodies_and_the_joints(spindrift):
    wheel = game.Body(name="wheel", circles=[(1, 2, 0.5)], omega=3)
    axle = game.Hinge(name="axle", body="wheel", position=(1, 2))
    game.save_scene(game.Scene(items=[wheel, axle]), "mill.toml")
    _, out, _ = spindrift("run mill.toml --ticks 0")
    assert "wheel: at (1, 2) m, turned 0° at 3 rad/s" in out
    assert "axle: 0 N, 0 W" in out


def test_csv_rows_follow_the_parabola(spindrift):
    Path("throw.toml").write_text(THROW)
    assert spindrift("run throw.toml --ticks 100 --every 30 --csv out.csv")[0] == 0
    header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert header == ["time", "id", "source", "x", "y", "vx", "vy", "age"]
    for t, row in zip((0.25, 0.5, 0.75), rows, strict=True):
        expected = [t, 2 * t, 5 - 9.81 * t * t / 2, 2, -9.81 * t, t]
        assert [float(cell) for cell in (row[0], *row[3:])] == pytest.approx(expected, abs=1e-9)


def test_csv_on_standard_output_stands_alone_and_a_name_stays_text(spindrift):
    Path("stream.toml").write_text(STREAM)
    _, out, err = spindrift("run stream.toml --seconds 0.25 --csv - --semicolons")
    _, *rows = csv.reader(out.splitlines(), delimiter=";")
    assert [(row[0], row[2]) for row in rows] == [("0,25", "'=1+1")] * 2
    assert "checksum" in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fountian", "did you mean 'fountain'"),
        ("rnu fountain", "rnu"),
        ("run", "SCENE"),
        ("run fountain --fast", "--fast"),
        ("run bad.toml", "bad.toml, line 2: speed: '1,5' has a decimal comma"),
        ("play bad.toml", "bad.toml, line 2"),
        ("render bad.toml -o old.png", "bad.toml, line 2"),
        ("run fountain --seconds nan", "--seconds: 'nan' is out of range"),
        ("run fountain --seconds 1,5", "comma"),
        ("run fountain --seconds 1e6", "the limit is 100,000,000"),
        ("run fountain --ticks -1", "--ticks"),
        ("run fountain --ticks 1 --seconds 1", "not both"),
        ("run fountain --every 2", "needs --csv"),
        ("run fountain --every 0 --csv old.png", "--every"),
        ("run fountain --csv gone/out.csv", "folder does not exist"),
        ("run fountain --csv .", "is a folder"),
        ("run good.toml --csv good.toml", "is the scene itself"),
        ("good.toml --record ./good.toml", "is the scene itself"),
        ("run fountain --seed 1.5", "--seed: expected a whole number"),
        ("run fountain --set speed", "NAME.KEY=VALUE"),
        ("run fountain --set midle.speed=1", "did you mean 'middle'"),
        ("run fountain --set middle.sped=1", "did you mean 'speed'"),
        ("run fountain --set wall.friction=1", "has no wall"),
        ("run '[red]\x1b[2J.toml'", "[red]\\x1b[2J.toml: there is no such file"),
        ("render fountain -o old.png --size 8193x10", "8,192"),
        ("render fountain -o old.png --size big", "1280x720"),
        ("render fountain -o old.png --theme pink", "'dark' or 'light'"),
        ("render fountain -o old.png --from -1", "--from"),
        ("render fountain -o old.png --from 9e6", "--from 9e+06: the limits"),
        ("render fountain -o out.bmp", ".png"),
        ("render a.replay -o old.png --seed 1", "as it was recorded"),
        ("render gone.replay -o old.png", "gone.replay"),
        ("replay gone.replay --tick -1", "--tick"),
        ("verify .", "replay"),
        ("verify . --loose --update", "not both"),
    ],
)
def test_bad_input_gets_one_message_and_status_2_and_harms_no_file(spindrift, line, cause):
    files = {"bad.toml": "[[spout]]\nspeed = 1,5", "good.toml": THROW, "old.png": "old"}
    for name, text in files.items():
        Path(name).write_text(text)
    status, out, err = spindrift(line)
    assert (status, out) == (2, "")
    assert cause in err
    assert err.lower().count("error") == 1
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


@pytest.mark.parametrize(
    ("line", "title", "seed"),
    [
        ("--seed 3", "Welcome to Spindrift", 3),
        ("Fountain", "Fountain", 0),
    ],
)
def test_with_no_command_it_plays(spindrift, monkeypatch, line, title, seed):
    opened = []
    monkeypatch.setattr("game.ui.launch.play", lambda scene, *_, **__: opened.append(scene))
    assert spindrift(line)[0] == 0
    assert [(scene.title, scene.seed) for scene in opened] == [(title, seed)]


def test_verify_goes_on_past_a_failure_and_ends_with_the_worst_status(spindrift):
    sim = game.Simulation(game.load_scene("sprinkler"))
    with sim.record("good.replay"):
        sim.step(20)
    expectation = '{"expect": "counts.alive", "min": 1000}\n'
    Path("differs.replay").write_text(Path("good.replay").read_text() + expectation)
    Path("damaged.replay").write_text("junk\n")
    assert spindrift("verify good.replay")[0] == 0
    status, out, _ = spindrift("verify differs.replay good.replay")
    assert (status, "good.replay" in out) == (1, True)
    status, out, err = spindrift("verify .")
    assert (status, "good.replay" in out, "damaged.replay" in err) == (2, True, True)


def test_render_from_begins_there(spindrift):
    sim = game.Simulation(game.load_scene("sprinkler"))
    with sim.record("run.replay"):
        sim.step(60)
    for line in ("sprinkler -o a.png --from 0.5", "sprinkler -o b.png --seconds 0.5"):
        assert spindrift(f"render {line} --size 64x36")[0] == 0
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
    assert spindrift("render run.replay -o end.gif --from 0.4 --size 64x36")[0] == 0
    with Image.open("end.gif") as gif:
        assert gif.n_frames == 5
    assert "ends at 0.6 seconds" in spindrift("render run.replay -o end.gif --from 1")[2]


def test_the_examples_in_the_manual_run(spindrift):
    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?m)^spindrift (.*)", manual)
    assert [spindrift(line)[0] for line in examples] == [0, 0, 0, 0]
    with Image.open("fountain.png") as picture:
        assert picture.size == (640, 360)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")
@pytest.mark.parametrize(("how", "status"), [("pipe", 141), ("interrupt", 130)])
def test_a_stopped_run_is_quiet(how, status):
    with child("run", "fountain", "--seconds", "1e4", "--every", "1", "--csv", "-") as process:
        try:
            assert process.stdout.read(100_000).startswith(b"time,id")
            if how == "pipe":
                process.stdout.close()
            else:
                process.send_signal(signal.SIGINT)
                process.stdout.read()
            assert (process.wait(60), process.stderr.read()) == (status, b"")
        finally:
            process.kill()


STUCK = """
import ctypes, sys
from game.__main__ import main
from game.commands import cli, signals
from game.base.files import writing_whole

def stuck():
    with writing_whole(sys.argv[1]):
        lock, libc = ctypes.create_string_buffer(256), ctypes.CDLL(None)
        libc.pthread_mutex_init(lock, None)
        libc.pthread_mutex_lock(lock)
        print("stuck", flush=True)
        libc.pthread_mutex_lock(lock)  # like a kernel, it frees the GIL and heeds no signal

cli.main, signals._GRACE = stuck, float(sys.argv[2])
main()
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and threads")
@pytest.mark.parametrize(("presses", "grace"), [(2, 600), (1, 0.1)])
def test_ctrl_c_stops_a_tick_that_never_ends_and_leaves_no_draft(tmp_path, presses, grace):
    command = [sys.executable, "-c", STUCK, tmp_path / "out.csv", str(grace)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            for _ in range(presses):
                time.sleep(0.2)
                process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130 and not list(tmp_path.iterdir())
        finally:
            process.kill()


def test_wildcards_and_the_home_folder_are_expanded_for_windows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b[1].replay", "a.replay"):
        Path(name).touch()
    words = cli.expanded(["*.replay", "b[1].*", "no*", "forces.wind=[1,2]", "~"])
    assert words == ["a.replay", *["b[1].replay"] * 2, "no*", "forces.wind=[1,2]", str(Path.home())]


def test_an_interrupt_while_it_loads_is_quiet_too(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    with pytest.raises(SystemExit) as stop, monkeypatch.context() as patch:
        patch.setattr("builtins.__import__", interrupted)
        start()
    assert stop.value.code == 130


def test_track_writes_a_time_series_in_place_of_the_droplets(spindrift):
    Path("s.toml").write_text(STREAM)
    line = "run s.toml --seconds 1 --every 60 --track counts.emitted --track solved"
    status, rows, summary = spindrift(line)
    assert (status, rows) == (0, "time,counts.emitted,solved\n0.5,5,0\n1.0,10,0\n")
    assert "checksum" in summary
    assert spindrift(line + " --csv t.csv")[0] == 0
    assert Path("t.csv").read_text() == rows
    status, _, error = spindrift("run s.toml --track counts.emited --csv t.csv")
    assert (status, Path("t.csv").read_text()) == (2, rows)
    assert "--track: " in error and "did you mean 'emitted'" in error
