"""The list of bundled scenes and puzzles."""

import re
import shutil
import sys
import textwrap

from game.scene.catalog import bundled_puzzles, bundled_scenes
from game.scene.reading import load_scene


def listing() -> str:
    """A line for each: its name, its title and, on a terminal, what fits of its description."""
    groups = {"Scenes": bundled_scenes(), "Puzzles": bundled_puzzles()}
    scenes = {name: load_scene(path) for group in groups.values() for name, path in group.items()}
    names = max(map(len, scenes), default=0)
    titles = max((len(scene.title) for scene in scenes.values()), default=0)
    available = (
        shutil.get_terminal_size().columns - names - titles - 6 if sys.stdout.isatty() else 999
    )
    lines = []
    for heading, group in groups.items():
        lines.append(heading)
        for name in group:
            first = re.split(r"(?<=[.?!])\s", scenes[name].description)[0]
            about = textwrap.shorten(first, available, placeholder="…") if available >= 20 else ""
            lines.append(f"  {name:<{names}}  {scenes[name].title:<{titles}}  {about}".rstrip())
        lines.append("")
    return "\n".join([*lines, "Open one with: spindrift NAME"])
