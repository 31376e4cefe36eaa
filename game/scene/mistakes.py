"""Names the likely cause when a scene file is not TOML."""

import re

from game.scene.messages import shown
from game.scene.outline import STRING, UNCLOSED, Entry, Outline

_CURLY = "[“”„‟«»‘’‚‛″′]"
_NUMBER = r"[-+]?\d[\d.]*(?:[eE][-+]?\d+)?"

# Tried in order on a value whose strings are blotted out and whose comments are gone.
_IN_VALUES = (
    (_CURLY, 'has a curly quote: use straight ones, as in "text"'),
    (r"\A[-+]?\d{1,3}(,\d{3})+\Z", "has a comma: write 1500 or 1.5, with no comma"),
    (r"\A[-+]?[\d.]*,\d+(\Z|[eE ])", "has a decimal comma: write it with a point, as in 0.5"),
    (r"(?s)\A\[(?=.*;)(?=.*\d,\d)", "has a decimal comma: write lists as [0.5, 1.5]"),
    (UNCLOSED, "has a quote that is not closed"),
    (r"\A\s*\Z", 'has no value; a colour needs quotes, as in "#4fc3f7"'),
    (r"\A\[?\s*\(", "has round brackets: write lists as [1, 2]"),
    (r"[;,]\Z", "ends with a stray comma or semicolon"),
    (";", "has a semicolon: lists take commas, and a comment starts with #"),
    ("//", "has // after it: a comment starts with #"),
    (r"\A\d{1,3}( \d{3})+\Z", "has a space inside its number"),
    (rf"\A{_NUMBER}\s*,", "needs square brackets round a list, as in [1, 2]"),
    (r"(?<![\d.eE_+-])[-+]?0\d", "has a leading zero, or a decimal comma: write 5 or 0.05"),
    (r"\d\.(?!\d)", "has a point with no digit after it: write 5 or 5.0"),
    (rf"\A{_NUMBER}\s*[*/+-]", "holds a sum: write its result"),
    (rf"\A{_NUMBER}\s*(?![eE][-+]?\d)(?:[^\W\d]|[°%])", "has a unit: write the number alone"),
    (r"\A[^\W\d]", 'is text, which needs quotes, as in "text"'),
    (r"[\d\]]\s+[-\d\[]|\]\[", "lacks a comma between two values"),
)


def diagnose(places: Outline, line: int | None, complaint: str) -> tuple[int, str]:
    """The line and the cause of tomllib's `complaint`. No `line` means the end of the file."""
    entries = [entry for entry in places.entries() if line is None or entry.line <= line]
    heading = next((section for section in places.sections if section.line == line), None)
    reason = re.sub(r" \(at .*", "", complaint)
    reason = f"not valid TOML: {reason[:1].lower()}{reason[1:100]}"
    if heading and reason.startswith(("not valid TOML: cannot", "not valid TOML: key")):
        return heading.line, f"[{heading.table[:60]}] is given twice"
    if not entries:
        return line or 1, reason
    entry = entries[-1]
    if not entry.key:
        return entry.line, _stray_line(entry.value.partition("\n")[0].strip())
    if "cannot overwrite" in reason:
        return entry.line, f"{entry.key[:60]}: is given twice"
    return _bad_value(entry, line or entry.line, reason)


def _bad_value(entry: Entry, line: int, reason: str) -> tuple[int, str]:
    key = entry.key[:60]
    bare = re.sub(
        rf"({STRING})|({UNCLOSED})|#.*",
        lambda found: "\0" if found[1] else found[2] or "",
        entry.value,
    )
    if bare.count("[") > bare.count("]") and not re.search(f"{_CURLY}|{UNCLOSED}", bare):
        return entry.line, f"{key}: a [ is not closed"
    if "\\" in entry.value and re.search("escape|hex value", reason):
        return line, f"{key}: has a backslash: write it twice, or use 'single quotes'"
    quoted = f"{shown(entry.value)} " if entry.value and "\n" not in entry.value else ""
    for pattern, cause in _IN_VALUES:
        if re.search(pattern, bare[:5_000]):
            return line, f"{key}: {quoted}{cause}"
    return line, f"{key}: {reason}"


def _stray_line(text: str) -> str:
    if text.startswith(('{"', "{\\rtf")) or text == "{":
        kind = "rich text" if "rtf" in text[:6] else "JSON, perhaps a replay"
        return f"this is {kind}; a scene is plain text, in TOML"
    if re.search(_CURLY, text):
        return f'{shown(text)} has a curly quote: use straight ones, as in "text"'
    if text.startswith(("//", ";", "%", "--")):
        return f"{shown(text)} is not a comment: those start with #"
    if text.startswith("```"):
        return f"{shown(text)} is a Markdown fence: delete it, and the one at the end"
    if text.startswith("["):
        return f"expected a heading such as [world] or [[wall]], alone, not {shown(text)}"
    return f"expected key = value, not {shown(text)}"
