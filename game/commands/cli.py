"""The `spindrift` command. Each command imports what it needs, so --help waits for nothing."""

import contextlib
import difflib
import functools
import glob
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from game.base.errors import InputError, SceneError
from game.base.files import writing_whole
from game.base.spreadsheet import CsvWriter
from game.commands import flags
from game.commands.listing import listing
from game.commands.terminal import (
    BAD_INPUT,
    DIFFERS,
    complain,
    long_work,
    prepare_streams,
    reporting,
    say,
)
from game.scene.params import Choice
from game.scene.reading import locate_scene

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # no boxes: an error stays one line that can be searched and copied
    context_settings={"help_option_names": ["-h", "--help"]},
)

_SCENE = Argument(metavar="SCENE", help="A file, or a bundled scene's name.")
SceneName = Annotated[str, _SCENE]

_COLUMNS = ("time", "id", "source", "x", "y", "vx", "vy", "age")
_STDOUT = Path("/dev/stdout")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        try:
            say(f"spindrift {metadata.version('spindrift-sandbox')}")
        except metadata.PackageNotFoundError:
            say("spindrift (a checkout that is not installed)")
        raise typer.Exit


@app.callback()
def _spindrift(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A 2D water sandbox. `spindrift` alone, or with a scene, opens the window."""


@app.command()
@reporting()
def play(
    scene: Annotated[str | None, _SCENE] = None,
    record: Annotated[Path | None, Option(metavar="FILE", help="Write the replay here.")] = None,
    seed: flags.Seed = None,
    changes: flags.Changes = None,
) -> None:
    """Open the sandbox."""
    if scene is None and seed is None and not changes:
        from game.ui import launch

        launch.play_opening(record)
        return
    path = locate_scene("welcome" if scene is None else scene)  # whose items --set may name
    opened = flags.read_scene(path, seed, changes)
    flags.refuse_overwriting("--record", record, path)
    from game.ui import launch

    launch.play(opened, path, record=record)


@app.command()
@reporting()
def run(
    scene: SceneName,
    seconds: Annotated[str | None, Option(metavar="S", help="How long; 5 unless given.")] = None,
    ticks: Annotated[str | None, Option(metavar="N", help="How long, in ticks.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the summary as JSON.")] = False,
    csv: Annotated[
        Path | None,
        Option(metavar="FILE", readable=False, help="Write the droplets; - is standard output."),
    ] = None,
    track: Annotated[
        list[str] | None,
        Option(
            metavar="PATH",
            help="Write this number of the summary at each tick. Repeatable.",
        ),
    ] = None,
    every: Annotated[str | None, Option(metavar="N", help="Write rows every N ticks.")] = None,
    semicolons: Annotated[
        bool, Option("--semicolons", help="CSV with semicolons and decimal commas.")
    ] = False,
    seed: flags.Seed = None,
    changes: flags.Changes = None,
) -> None:
    """Run a scene with no window, and print a summary."""
    path = locate_scene(scene)
    opened = flags.read_scene(path, seed, changes)
    count = flags.read_ticks(opened, seconds, ticks, default=5)
    interval = flags.read("--every", flags.INTERVAL, every)
    csv = csv or (Path("-") if track else None)
    if csv is None and (interval or semicolons):
        raise InputError(f"{'--every' if interval else '--semicolons'} needs --csv FILE")
    flags.refuse_overwriting("--csv", csv, path)
    piped = csv in (Path("-"), _STDOUT)
    with contextlib.ExitStack() as stack:
        file = (
            None if csv is None else stack.enter_context(writing_whole(_STDOUT if piped else csv))
        )
        progress = stack.enter_context(long_work("Running", quiet=piped and sys.stdout.isatty()))
        from game.commands.run import run_scene, summary_text, track_scene

        bom = not piped and not all(item.name.isascii() for item in opened.items)
        table = functools.partial(CsvWriter, file, semicolons=semicolons, bom=bom) if file else None
        if track and table:
            summary = track_scene(opened, count, track, table, interval or 1, progress)
        else:
            summary = run_scene(
                opened, count, table(_COLUMNS) if table else None, interval, progress
            )
    say(json.dumps(summary) if as_json else summary_text(summary, opened), aside=piped)


@app.command()
@reporting()
def render(
    source: Annotated[str, Argument(metavar="SCENE|REPLAY", help="What to draw.")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="A .png, .gif or .mp4 file.")
    ],
    seconds: Annotated[
        str | None, Option(metavar="S", help="A picture's moment, or a video's length.")
    ] = None,
    start: Annotated[
        str | None, Option("--from", metavar="S", help="Begin this many seconds in.")
    ] = None,
    size: Annotated[str | None, Option(metavar="WxH", help="In pixels, as in 1280x720.")] = None,
    theme: Annotated[str, Option(metavar="dark|light", help="The colours.")] = "dark",
    seed: flags.Seed = None,
    changes: flags.Changes = None,
) -> None:
    """Write a picture or a video of a scene or a replay, with no window."""
    span, pixels = flags.read("--seconds", flags.SECONDS, seconds), flags.read_size(size)
    begin = flags.read("--from", flags.SECONDS, start)
    theme = flags.read("--theme", Choice(("dark", "light")), theme)
    if _is_replay(source) and (seed is not None or changes):
        raise InputError("--seed and --set change a scene; a replay is drawn as it was recorded")
    scene = None if _is_replay(source) else flags.read_scene(locate_scene(source), seed, changes)
    with long_work("Drawing") as progress:
        from game.render.export import export

        drawn = Path(source) if scene is None else scene
        export(
            drawn, output, start=begin, seconds=span, size=pixels, theme=theme, progress=progress
        )
    say(f"wrote {output}")


@app.command()
@reporting()
def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="A .replay file.")],
    tick: Annotated[str, Option(metavar="N", help="Start at this tick.")] = "0",
) -> None:
    """Watch a recording."""
    start = flags.read("--tick", flags.TICKS, tick)
    from game.ui import launch

    launch.watch(file, start)


@app.command()
@reporting()
def verify(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Recordings, or folders.")],
    inputs: Annotated[
        bool, Option("--input", help="Also drive the editor with the recorded inputs.")
    ] = False,
    loose: Annotated[bool, Option("--loose", help="Compare expectations only.")] = False,
    update: Annotated[
        bool, Option("--update", help="Rewrite the checks, never an expectation.")
    ] = False,
) -> None:
    """Check recordings, a line each."""
    if loose and update:
        raise InputError("give --loose or --update, not both")
    from game.replay.reading import find_replays
    from game.replay.verify import ReplayMismatch, examine

    status = 0
    for path in find_replays(paths):
        try:
            with long_work(path.name) as progress:
                report = examine(path, input=inputs, loose=loose, update=update, progress=progress)
        except ReplayMismatch as mismatch:
            say(str(mismatch))
            status = max(status, DIFFERS)
        except InputError as error:
            complain(error)
            status = BAD_INPUT
        else:
            say(str(report))
    raise typer.Exit(status)


@app.command()
@reporting()
def scenes() -> None:
    """List the bundled scenes and puzzles."""
    say(listing())


def _is_replay(source: str) -> bool:
    return source.lower().endswith(".replay")


def _with_command(arguments: Sequence[str]) -> list[str]:
    """`spindrift SCENE` means play, and `spindrift FILE.replay` means replay."""
    commands = [each.callback.__name__ for each in app.registered_commands if each.callback]
    first = arguments[0] if arguments else ""
    if first in (*commands, "-h", "--help", "--version"):
        return list(arguments)
    if first == "help":
        return [*arguments[1:], "--help"]
    if _is_replay(first):
        return ["replay", *arguments]
    if not first.startswith("-") and difflib.get_close_matches(first, commands, cutoff=0.65):
        try:
            locate_scene(first)
        except SceneError:
            return list(arguments)  # a mistyped command, which typer corrects
    return ["play", *arguments]


def expanded(arguments: Sequence[str]) -> list[str]:
    """With `~`, `*` and `?` as a Unix shell takes them. The shells of Windows leave that to us."""
    words = []
    for word in map(os.path.expanduser, arguments):
        pattern = word.replace("[", "[[]")  # brackets are for lists, as in --set
        found = glob.glob(pattern) if {"*", "?"} & set(word) else []  # noqa: PTH207
        words += sorted(found) or [word]
    return words


def main(arguments: Sequence[str] | None = None) -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    prepare_streams()
    if arguments is None:
        arguments = expanded(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]
    with reporting():  # --help and --version run outside any command
        app(_with_command(arguments), prog_name="spindrift")
