"""How textbooks print a table: with row numbers, with counts, with 125K, with - for "missing".

`read_table` guesses none of this. The workbench can, as it shows each guess and lets it be undone.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mlnotes._language import later
from mlnotes.tables.reading.grid import Cell
from mlnotes.tables.reading.layout import Cells
from mlnotes.tables.reading.numbers import is_number
from mlnotes.tables.reading.suspects import ID_NAME
from mlnotes.tables.reading.values import MISSING_NUMBER

DASHES = {"-", "–", "—", "−", "－"}
SIGNS = re.compile(r"[-−/]*[+＋±][-−/+＋]*")
SUFFIXED = re.compile(r"(.*\d) ?([KkM万])")
POWERS = {"": 0, "K": 3, "万": 4, "M": 6}
UNITS = {"K": later("thousands (K)"), "万": later("ten thousands (万)"), "M": later("millions (M)")}
ROW_NAME = re.compile(
    r"(day|instance|example|sample|record|case|obs|observation|customer|patient|student|person"
    r"|item|row|s\.?|sl\.?|sr\.?|样本|样例|实例)[ _]?(#|no\.?|number|号)?",
    re.I,
)
COUNT_NAME = re.compile(r"counts?|freq|frequency|(number|no\.) of \w+|计数|频数|人数|样本数", re.I)
VARIABLE_NAME = re.compile(r"[a-z]_?[\d₀-₉]*", re.I)


class Shorthand(NamedTuple):
    """What one column's cells stand for. `unit` is None unless they are numbers such as 125K."""

    dash_is_missing: bool = False
    unit: str | None = None

    def spelt_out(self, cell: Cell) -> Cell:
        """The cell as `read_table` would have it."""
        if self.dash_is_missing and cell in DASHES:
            return "?"
        if self.unit is None or not (parts := _suffixed(cell)):
            return cell
        power = POWERS[parts[1]] - POWERS[self.unit]
        return f"{parts[0]}e{power}" if power else parts[0]


def shorthand_of(column: Sequence[Cell], missing: set[str], *, as_numbers: bool) -> Shorthand:
    others = {str(cell) for cell in column} - missing - DASHES
    known = [cell for cell in others if not MISSING_NUMBER.fullmatch(cell)]
    are_numbers = all(is_number(cell) or _suffixed(cell) for cell in known)
    # Beside + a dash is a class. Beside a single word it is that word's opposite.
    is_label = any(map(SIGNS.fullmatch, others)) or (len(others) == 1 and not are_numbers)
    if not (as_numbers and are_numbers and any(map(_suffixed, known))):
        return Shorthand(not is_label)
    # Where every number has the same suffix it stays as the unit, so a cut is 97.5 as in the book.
    suffixes = {parts[1] if (parts := _suffixed(cell)) else "" for cell in known if cell != "0"}
    return Shorthand(not is_label, suffixes.pop() if len(suffixes) == 1 else "")


def _suffixed(cell: Cell) -> tuple[str, str] | None:
    parts = SUFFIXED.fullmatch(str(cell))
    return (parts[1], parts[2].upper()) if parts and is_number(parts[1]) else None


def set_aside(cells: Cells) -> dict[str, str]:
    """The columns that are not features: "out" for labels of the rows, "counts" for counts."""
    aside = {name: "out" for name in cells.names if _labels_the_rows(name, cells)}
    rest = [name for name in cells.names if name not in aside]
    for name in filter(COUNT_NAME.fullmatch, rest):
        others = [cells.columns[other] for other in rest if other != name]
        # Beside measurements, a count is more likely a feature or the target.
        if others and _whole_numbers(cells.columns[name]) and all(map(_is_categorical, others)):
            return aside | {name: "counts"}
    return aside if rest else {}


def _labels_the_rows(name: str, cells: Cells) -> bool:
    column = cells.columns[name]
    if len(set(column)) < len(column) or len(column) < 2:
        return False
    numbers = _whole_numbers(column)
    are_words = not any(is_number(cell) or _suffixed(cell) for cell in column)
    if ID_NAME.fullmatch(name):
        return bool(numbers) or are_words
    # In a table of two columns, 1, 2, 3, … is more likely the x of a regression.
    if name != cells.names[0] or len(cells.names) < 3:
        return False
    if are_words:
        return len(column) >= 5 or bool(ROW_NAME.fullmatch(name))
    if ROW_NAME.fullmatch(name):
        return bool(numbers)
    counts_up = len(numbers) >= 8 and numbers == list(range(1, len(numbers) + 1))
    has_classes = _is_categorical(cells.columns[cells.names[-1]])
    return counts_up and has_classes and not VARIABLE_NAME.fullmatch(name)


def _whole_numbers(column: Sequence[Cell]) -> list[int]:
    """The column's numbers if all are whole, or else none."""
    are_whole = all(re.fullmatch("[0-9]{1,18}", str(cell)) for cell in column)
    return [int(cell) for cell in column] if are_whole else []


def _is_categorical(column: Sequence[Cell]) -> bool:
    return set(column) <= {"0", "1"} or not any(map(is_number, set(column)))
