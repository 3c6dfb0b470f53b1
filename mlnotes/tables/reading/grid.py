"""Rows of cells as they stand in a file, and the limits on their number."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from mlnotes._checks import Fault, InputError, in_quotes
from mlnotes._language import say

MAX_BYTES = 20_000_000
MAX_LINES = 200_000
MAX_COLUMNS = 1_000
ROWS_SAMPLED = 200
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a"))

Cell = str | int | float  # only a workbook holds numbers that need no parsing


class Row(NamedTuple):
    """The cells of one row, and the line of the file on which it starts."""

    line: int
    cells: list[Cell]

    @property
    def reach(self) -> int:
        """The number of cells up to the last that is filled."""
        reach = len(self.cells)
        while reach and self.cells[reach - 1] == "":
            reach -= 1
        return reach

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell != ""]


@dataclass
class Grid:
    """Every row of a file, titles and blank rows included. A workbook has no delimiter.

    ARFF also states which line is the `header`, and which columns are `nominal`.
    """

    rows: list[Row]
    delimiter: str | None
    cautions: list[Fault] = field(default_factory=list)
    header: int | None = None
    nominal: set[str] = field(default_factory=set)


def tidy(cell: str) -> str:
    """A cell without stray spaces or invisible marks, so that what looks equal is equal."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", cell.translate(INVISIBLE))
    return " ".join(cell.split())


def quoted(cell: Cell) -> str:
    """A cell as a message shows it."""
    return in_quotes(cell if len(str(cell)) <= 60 else f"{str(cell)[:57]}…")


def check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(
            say(
                "The table has more than {limit:,} {unit}, which is the limit.",
                limit=limit,
                unit=unit,
            ),
            say("Use a part of it, or open it with pandas: every model takes a DataFrame."),
        )
