"""Validation examples: either some of the table's own rows, by number, or a second table."""

import re
from dataclasses import dataclass

from mlnotes._checks import InputError
from mlnotes._language import say
from mlnotes.tables.reading import layout, text
from mlnotes.tables.reading.grid import Cell, quoted
from mlnotes.tables.reading.layout import Cells
from mlnotes.tables.reading.numbers import ASCII_FORMS

ROW_NUMBERS = re.compile(r"[{\[(【]?[0-9,、; \u3000]+[}\])】]?")


@dataclass
class Joined(Cells):
    """The table with the validation examples under it, so that both are read in the same way."""

    n_training: int = 0

    def place(self, name: str, cell: Cell) -> str:
        row = self.columns[name].index(cell) - self.n_training
        return super().place(name, cell) if row < 0 else say("validation example {n}", n=row + 1)


def held_out(typed: str, n_rows: int) -> list[int]:
    """The positions, from 0, of the rows that were named. There are none if a table was typed."""
    typed = typed.translate(ASCII_FORMS)
    if not ROW_NUMBERS.fullmatch(typed.strip()):
        return []
    rows = sorted({int(number[:18]) for number in re.findall("[0-9]+", typed)})
    if wrong := [row for row in rows if not 1 <= row <= n_rows]:
        raise _refusal(
            say("name row {row}, but the table's rows are 1 to {last}.", row=wrong[0], last=n_rows)
        )
    if len(rows) == n_rows:
        raise _refusal(say("take every row of the table, which leaves none to train on."))
    return [row - 1 for row in rows]


def joined(training: Cells, typed: str, optional: dict[str, str], delimiter: str | None) -> Joined:
    """`optional` holds the columns that the second table may lack, and a cell to fill each with."""
    try:
        columns = _columns(typed, training.names, delimiter)
    except InputError as error:
        raise _refusal(say("could not be read. {error}", error=error)) from error
    if lacking := [name for name in training.names if name not in columns | optional]:
        raise _refusal(
            say(
                "have no column {name}. Start with the table's line of names.",
                name=quoted(lacking[0]),
            )
        )
    n_more = len(next(iter(columns.values())))
    both = {
        name: column + (columns[name] if name in columns else (optional[name],) * n_more)
        for name, column in training.columns.items()
    }
    lines = training.lines + [0] * n_more
    return Joined(
        both, lines, training.delimiter, training.cautions, n_training=len(training.lines)
    )


def _columns(typed: str, names: list[str], delimiter: str | None) -> dict[str, tuple[Cell, ...]]:
    """Rows cut from the table may come without its line of names."""
    grid = text.read_grid(typed, delimiter)
    first = next((row for row in grid.rows if row.reach), None)
    if first is None or len(set(first.cells) & set(names)) > len(first.filled) / 2:
        return layout.find_table(grid, header=True).columns
    columns = layout.find_table(grid, header=False).columns
    return dict(zip(names, columns.values(), strict=True)) if len(columns) == len(names) else {}


def _refusal(cause: str) -> InputError:
    return InputError(cause, subject="validation")
