"""CSV that opens rightly in a spreadsheet."""

import codecs
import csv
import io
import math
from collections.abc import Iterable, Sequence
from typing import BinaryIO

Cell = float | int | str | None


class CsvWriter:
    """Writes rows as they come. Numbers keep every digit, and text is never a formula.

    `semicolons` is for spreadsheets in countries that write a decimal comma. `bom` marks the
    file as UTF-8, which Excel needs for any letter outside ASCII.
    """

    def __init__(
        self, file: BinaryIO, header: Sequence[str], *, semicolons: bool = False, bom: bool = False
    ) -> None:
        self._file = file
        self._semicolons = semicolons
        if bom:
            file.write(codecs.BOM_UTF8)
        self.write([header])

    def write(self, rows: Iterable[Sequence[Cell]]) -> None:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=";" if self._semicolons else ",", lineterminator="\n")
        writer.writerows(map(self._cell, row) for row in rows)
        self._file.write(text.getvalue().encode())

    def _cell(self, value: Cell) -> str:
        if isinstance(value, str):
            return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value
        if value is None or not math.isfinite(value):
            return ""
        return str(value).replace(".", ",") if self._semicolons else str(value)
