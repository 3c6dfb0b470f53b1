"""Decide whether each column holds numbers or categories, and refuse to guess between them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from mlnotes._checks import (
    Action,
    Fault,
    InputError,
    check_choice,
    in_quotes,
    keep_as_categories,
    with_actions,
)
from mlnotes._language import say
from mlnotes.tables.reading import suspects
from mlnotes.tables.reading.grid import Cell, quoted, tidy
from mlnotes.tables.reading.layout import Cells
from mlnotes.tables.reading.numbers import (
    FEW_LEVELS,
    MISSING,
    MISSING_NUMBER,
    Number,
    is_number,
    parse,
)


class ColumnReader:
    """Gives the columns of one table their types, and collects cautions about them."""

    def __init__(self, cells: Cells, decimal: str | None, missing: str | Iterable[str]) -> None:
        check_choice(decimal, "decimal", (None, ".", ","))
        several = isinstance(missing, Iterable) and not isinstance(missing, str)
        words = {tidy(str(word)) for word in (missing if several else [missing])}
        self.cells, self.decimal, self.missing = cells, decimal, MISSING | words
        self.cautions: list[Fault] = []

    def read(self, name: str, categorical: bool = False) -> np.ndarray:
        """A column's values: objects if they are categories, else numbers."""
        counts, categorical = self._counts(name), categorical or name in self.cells.nominal
        values = _as_marked(counts) if categorical else self._as_found(name, counts)
        column = [values.get(cell) for cell in self.cells.columns[name]]
        self.cautions += suspects.cautions(name, column, self.cells, settled=categorical)
        kinds = set(map(type, column))
        if categorical or str in kinds:
            return np.array(column, dtype=object)
        return np.array(column, dtype=np.int64 if kinds == {int} else float)

    def _as_found(self, name: str, counts: Counter[Cell]) -> dict[Cell, Any]:
        known = Counter({c: n for c, n in counts.items() if not MISSING_NUMBER.fullmatch(str(c))})
        decimal = self.decimal or self._own_decimal[name]
        mark = decimal or self._usual_decimal or ("," if self.cells.delimiter == ";" else ".")
        numbers = {cell: number for cell in known if (number := parse(cell, mark))}
        if numbers and len(numbers) == len(known):
            if not (decimal or self._usual_decimal):
                self._check_one_reading(name, numbers)
            self._check_one_unit(name, numbers)
            return {cell: number.value for cell, number in numbers.items()}
        self._check_no_typo(name, known, numbers)
        self._check_spelling(name, counts)
        self._caution_on_na(name, [cell for cell in counts if cell not in known])
        return {cell: str(cell) for cell in counts}

    def _counts(self, name: str) -> Counter[Cell]:
        counts = Counter(self.cells.columns[name])
        return Counter({cell: n for cell, n in counts.items() if str(cell) not in self.missing})

    @cached_property
    def _own_decimal(self) -> dict[str, str | None]:
        """The decimal mark that most of each column's cells prove, as 2,5 does and 2,500 cannot."""
        return {name: _proven_decimal(column) for name, column in self.cells.columns.items()}

    @cached_property
    def _usual_decimal(self) -> str | None:
        proven = set(self._own_decimal.values()) - {None}
        return proven.pop() if len(proven) == 1 else None

    @cached_property
    def _na_among_numbers(self) -> set[Cell]:
        found: set[Cell] = set()
        for column in map(set, self.cells.columns.values()):
            words = {c for c in column if not (parse(c, ".") or parse(c, ","))} - self.missing
            if words < column - self.missing and all(
                MISSING_NUMBER.fullmatch(str(c)) for c in words
            ):
                found |= words
        return found

    def _check_one_reading(self, name: str, numbers: dict[Cell, Number]) -> None:
        doubtful = self._doubtful_marks([cell for cell in numbers if isinstance(cell, str)])
        for cell in numbers:
            if isinstance(cell, str) and any(mark in cell for mark in doubtful):
                low, high = sorted(n.value for mark in ".," if (n := parse(cell, mark)))
                raise InputError(
                    say(
                        "Column {name} holds {cell} in {place}, which could be {low} or {high}.",
                        name=quoted(name),
                        cell=in_quotes(cell),
                        place=self.cells.place(name, cell),
                        low=low,
                        high=high,
                    ),
                    Action(say('Give the decimal mark: decimal="." or decimal=",".'), "decimal"),
                    field="decimal",
                )

    def _doubtful_marks(self, cells: list[str]) -> str:
        """The marks that could be grouping thousands, in a column where no cell settles it."""
        if self.cells.delimiter == ";":  # semicolons are used where the comma is the decimal mark
            return "."
        # Nobody writes 5.000 beside 800, or only 5.000 and 5.500, to mean decimals.
        pointed = [cell for cell in cells if "." in cell]
        padded = len(pointed) < len(cells) and any(cell.endswith("0") for cell in pointed)
        like_thousands = padded or all(cell.endswith("00") for cell in pointed)
        return ".," if like_thousands and self.cells.delimiter != "," else ","

    def _check_one_unit(self, name: str, numbers: dict[Cell, Number]) -> None:
        units = {number.unit: cell for cell, number in reversed(numbers.items()) if number.value}
        if len(units) > 1:
            first, second, *_ = sorted(units.values(), key=self.cells.columns[name].index)
            raise InputError(
                say(
                    "Column {name} holds {first} in {place} but {second} in {other_place}.",
                    name=quoted(name),
                    first=in_quotes(first),
                    place=self.cells.place(name, first),
                    second=in_quotes(second),
                    other_place=self.cells.place(name, second),
                ),
                say("Write every number in one unit."),
            )

    def _check_no_typo(self, name: str, known: Counter[Cell], numbers: dict[Cell, Number]) -> None:
        words = [cell for cell in known if cell not in numbers]
        share_of_words = sum(known[word] for word in words) / max(known.total(), 1)
        plainly_words = share_of_words > 1 / 2 and len(words) > len(numbers)
        # Such as 2, 3, 4, "5 or more": a few levels, each of which comes up again.
        levels = len(known) <= FEW_LEVELS and min(known.values(), default=0) > 1
        if not numbers or plainly_words or (levels and share_of_words > 1 / (2 * len(known))):
            return
        odd = words[0] if share_of_words <= 1 / 2 or len(numbers) > 1 else next(iter(numbers))
        first = [column[0] for column in self.cells.columns.values()]
        like_units = odd == self.cells.columns[name][0] and sum(map(bool, first)) > 1
        like_units = like_units and not any(map(is_number, first))
        raise InputError(
            say(
                "Column {name} mixes numbers and text: {place} holds {cell}.",
                name=quoted(name),
                place=self.cells.place(name, odd),
                cell=quoted(odd),
            ),
            *with_actions(
                say(
                    "Correct that cell, write ? if it is missing, or {keep} if these are all "
                    "categories."
                ),
                keep=keep_as_categories([name]),
            ),
            say(" If line {line} holds units, delete it.", line=self.cells.lines[0])
            if like_units
            else "",
        )

    def _check_spelling(self, name: str, counts: Counter[Cell]) -> None:
        spellings: dict[str, Cell] = {}
        for cell, _ in counts.most_common():
            plain = unicodedata.normalize("NFKC", str(cell)).casefold().rstrip(".。") or str(cell)
            if (usual := spellings.setdefault(plain, cell)) != cell:
                same_letters = str(cell).casefold() == str(usual).casefold()
                how = say(
                    "case" if same_letters else "a full stop or the form of a character",
                    context="spelling",
                )
                raise InputError(
                    say(
                        "Column {name} holds {cell} in {place} but {usual} in {other_place}, which "
                        "differ only in {how}.",
                        name=quoted(name),
                        cell=quoted(cell),
                        place=self.cells.place(name, cell),
                        usual=quoted(usual),
                        other_place=self.cells.place(name, usual),
                        how=how,
                    ),
                    *with_actions(
                        say("Spell them alike, or {keep} to keep both."),
                        keep=keep_as_categories([name]),
                    ),
                )

    def _caution_on_na(self, name: str, words: list[Cell]) -> None:
        for word in words:
            if word in self._na_among_numbers:
                cause = say(
                    "Column {name} holds {word} in {place}, which was read as a category, though "
                    'among this table\'s numbers it means "missing".',
                    name=quoted(name),
                    word=in_quotes(word),
                    place=self.cells.place(name, word),
                )
                mark = Action(say("Pass missing={word!r}", word=word), "missing", word)
                remedy = with_actions(say("{mark} if it does here too."), mark=mark)
                self.cautions.append(Fault(cause, *remedy))


def _as_marked(counts: Counter[Cell]) -> dict[Cell, Any]:
    """Categories that were asked for. Plain numbers stay numbers, so that they sort as such."""
    numbers = {cell: parse(cell, ".") for cell in counts}
    if all(number and str(number.value) == str(cell) for cell, number in numbers.items()):
        return {cell: number.value for cell, number in numbers.items() if number}
    return {cell: str(cell) for cell in counts}


def _proven_decimal(column: Iterable[Cell]) -> str | None:
    votes: Counter[str] = Counter()
    for cell in dict.fromkeys(column):
        if isinstance(cell, str) and re.search("[.,．，]", cell):
            marks = [mark for mark in ".," if parse(cell, mark)]
            votes.update(marks if len(marks) == 1 else [])
            if votes.total() > 100:
                break
    return votes.most_common(1)[0][0] if votes else None
