"""The pieces that refusals are worded from."""

import difflib
from collections.abc import Iterable


def shown(value: object) -> str:
    """A value as a message quotes it: on one line, and short."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # an integer of thousands of digits, or deep nesting
        return "a huge value"
    return text if len(text) <= 60 else text[:57] + "..."


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else the list."""
    words = list(known)
    nearest = difflib.get_close_matches(word[:100].lower(), words, n=1)
    if nearest:
        return f"did you mean {nearest[0]!r}?"
    return f"choose from {', '.join(words[:30])}" if words else "there are none"


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
