"""A huge scene file with its repetitions left out, so that a mistake in it is found at once.

Only walls and droplets come by the thousand, and a program writes them all alike. Leaving out whole
tables adds no mistake, so what is wrong with the abridged text is wrong with the file. A mistake
that it loses is left for the full reading.
"""

import bisect
import re
from collections import Counter
from dataclasses import dataclass, field

from game.scene.items import Droplet, Wall
from game.scene.outline import LONG_STRING, STRING, UNCLOSED
from game.scene.scene import RESERVED_NAMES, Scene
from game.scene.usage import usage

_FEWEST = 5_000  # brackets; a file with fewer is read in full in a blink

_ANY_HEADING = r"[ \t]*+\[\[?[ \t]*+[A-Za-z][\w -]*+\]"
# Long quotes that never close take the rest of the text, or each would search all of it.
_QUOTED = rf"""{LONG_STRING}|(?:"{{3}}|'{{3}})[\s\S]*+|{STRING}|{UNCLOSED}"""
_SECTION = re.compile(rf"""(?:[^"'#\n]++|\n(?!{_ANY_HEADING})|{_QUOTED}|#.*+)*+\n?""")
_HEADING = re.compile(r"(?i)[ \t]*\[+[ \t]*(wall|droplet)[ \t]*\]")
_NAME = re.compile(r"""\nname *= *["']([\w -]{1,100})["']""")
_IN_LIST = r"\s*+-?{}(?:\.\d++)?(?:e-\d++)?(?=\s*[],])"
# What may differ between tables that are right or wrong together, and what stands for it.
_ALIKE = [
    (re.compile(pattern, re.ASCII), mark)
    for pattern, mark in (
        (r"(?<=[\[,])" + _IN_LIST.format(r"(?:0|[1-9]\d{0,2}+)"), "n"),  # in range even as a speed
        (r"(?<=[\[,])" + _IN_LIST.format(r"[1-9]\d{3,5}+"), "N"),  # in range as a coordinate
        (r"\.0*+[1-9]\d*+", ".5"),
        (r'"#[0-9a-fA-F]{6}"', "colour"),
        (r"#[^\n\0]*+", ""),
    )
]


@dataclass
class Abridged:
    pieces: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # the first line of each piece
    skipped: list[int] = field(default_factory=list)  # lines of the file left out above each
    copies: dict[str, list[int]] = field(
        default_factory=dict
    )  # by table: how many like each are gone

    def line_in_file(self, line: int) -> int:
        return line and line + self.skipped[bisect.bisect(self.starts, line) - 1]

    def usage_in_all(self, scene: Scene) -> Counter[str]:
        """What the whole file takes, if the pieces read as `scene`."""
        used = Counter({"pool slots": scene.pool_slots})
        used["wall segments"] = sum(wall.segments for wall in scene.of(Wall))
        for table, items in (("wall", scene.of(Wall)), ("droplet", scene.of(Droplet))):
            if len(items) == len(copies := self.copies.get(table, [])):
                for item, count in zip(items, copies, strict=True):
                    used.update({thing: count * each for thing, each in usage(item).items()})
        return used


def abridged(text: str) -> Abridged | None:
    """None if it would save little. `text` holds no null character."""
    if text.count("[") < _FEWEST:
        return None
    sections = _SECTION.findall(text)
    shapes = _NAME.sub("name", "\0".join(sections))
    for pattern, mark in _ALIKE:
        shapes = pattern.sub(mark, shapes)
    names = Counter(_NAME.findall(text))
    doubtful = {name for name, count in names.items() if count > 1} | names.keys() & RESERVED_NAMES
    short = Abridged()
    seen: dict[str, tuple[list[int], int]] = {}  # where the copies of each shape are counted
    line, skipped = 1, 0
    for section, shape in zip(sections, shapes.split("\0"), strict=True):
        if shape in seen and (not doubtful or doubtful.isdisjoint(_NAME.findall(section))):
            copies, at = seen[shape]
            copies[at] += 1
            skipped += section.count("\n")
            continue
        if heading := _HEADING.match(section):
            copies = short.copies.setdefault(heading[1].lower(), [])
            seen[shape] = copies, len(copies)
            copies.append(0)
        short.pieces.append(section)
        short.starts.append(line)
        short.skipped.append(skipped)
        line += section.count("\n")
    return short if 2 * len(short.pieces) < len(sections) else None
