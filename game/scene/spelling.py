"""Values as TOML text and back, and the one spelling of a key or a name."""

import json
import re
import tomllib
import unicodedata
from typing import Any

_WIDTH = 84  # columns; a longer list of points is wrapped


def spell(value: Any) -> str:
    """A parameter's value as a file writes it. Numbers keep every bit."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, tuple | list):
        return _listed([spell(each) for each in value])
    return repr(value).removesuffix(".0")


def unspell(text: str) -> Any:
    """The value that `text` spells, or None if it spells none."""
    if re.fullmatch(r'"[\w -]*"', text):  # most names; a big scene has thousands
        return text[1:-1]
    try:
        parsed = tomllib.loads(f"value = {text}")
    except (ValueError, RecursionError):
        return None
    return parsed["value"] if len(parsed) == 1 else None


def _quoted(text: str) -> str:
    # JSON's escapes are all TOML's too.
    lines = [json.dumps(line, ensure_ascii=False)[1:-1] for line in text.split("\n")]
    lines = [
        line.replace("\ufeff", "\\ufeff") for line in lines
    ]  # or it reads as a byte-order mark
    return f'"{lines[0]}"' if len(lines) == 1 else '"""\n' + "\n".join(lines) + '"""'


def _listed(words: list[str]) -> str:
    if sum(map(len, words)) + 2 * len(words) <= _WIDTH:
        return f"[{', '.join(words)}]"
    lines = [""]
    for word in words:
        if lines[-1] and len(lines[-1]) + len(word) > _WIDTH:
            lines.append("")
        lines[-1] += f" {word},"
    return "[\n" + "".join(f"   {line}\n" for line in lines) + "]"


def clean_key(key: str) -> str:
    """The one spelling of a key or a table's name."""
    return key.strip().lower().replace("-", "_").replace(" ", "_").replace("colour", "color")


def clean_text(text: str) -> str:
    """The one spelling of a name, which keys a random stream: ü as one character, not two.

    It is also no subclass of str, such as an element of a numpy array, which no replay can hold.
    """
    return unicodedata.normalize("NFC", str.__str__(text))
