"""The order of a line that mixes directions: the implicit part of Unicode's bidirectional
algorithm (UAX #9). Marks that override a direction are taken as neutral."""

import re
import unicodedata
from collections.abc import Sequence

_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "1", "AN": "1", "CS": ".", "ET": "%", "NSM": "'"}


def embedding_levels(text: str) -> list[int]:
    """One for each character. An odd level reads right to left; the first letter sets the base."""
    classes = "".join(_CLASSES.get(unicodedata.bidirectional(each), " ") for each in text)
    if "R" not in classes:
        return [0] * len(text)
    base = "L" if "L" in classes.partition("R")[0] else "R"
    line = base + classes + base
    line = re.sub(r"(.)'+", lambda mark: mark[1] * len(mark[0]), line)  # W1: accents
    line = re.sub(r"%*+1(?:\.?1)*%*", lambda number: "1" * len(number[0]), line)  # W4, W5
    line = re.sub(r"L[^R]*", lambda latin: latin[0].replace("1", "L"), line)  # W7
    line = re.sub(r"(?<=L)[^LR1]+(?=L)", lambda gap: "L" * len(gap[0]), line)  # N1
    line = re.sub(r"(?<=[R1])[^LR1]+(?=[R1])", lambda gap: "R" * len(gap[0]), line)
    levels = {"L": 0 if base == "L" else 2, "R": 1, "1": 2}
    return [levels.get(each, levels[base]) for each in line[1:-1]]  # N2, I1, I2


def visual_order(levels: Sequence[int]) -> list[int]:
    """The indices of runs with those levels, from left to right (L2)."""
    order = list(range(len(levels)))
    for level in (2, 1):
        reversed_here = "".join("x" if levels[at] >= level else " " for at in order)
        for span in re.finditer("x+", reversed_here):
            order[span.start() : span.end()] = order[span.start() : span.end()][::-1]
    return order
