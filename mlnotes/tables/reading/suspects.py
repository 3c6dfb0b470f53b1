"""Columns that can be read, but that are probably not what a model should be given."""

import re
from collections.abc import Iterator
from typing import Any

from mlnotes._checks import Action, Fault, in_quotes, keep_as_categories, with_actions
from mlnotes._language import say
from mlnotes.tables.reading.grid import quoted
from mlnotes.tables.reading.layout import Cells
from mlnotes.tables.reading.numbers import PADDED

ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|rid|tid|no\.?|nr\.?|#|index|row|number)|.*[a-z]I[dD]|.*(编号|序号|学号)"
    # What R, pandas and others call the row numbers that they save.
    r"|(?i:row[._ ]?(names?|n[or]|num(ber)?|index|id)|unnamed: ?0(\.\d+)?|level_0|idx|\.\.\.1)"
    r"|__index_level_0__"
)
WITH_UNIT = re.compile(r"[-−]?[\d.,]+ ?([^\d.,]{1,8})")


def cautions(name: str, column: list[Any], cells: Cells, settled: bool) -> Iterator[Fault]:
    """What to say about a column. If the user `settled` its type, that is not questioned."""
    known = [value for value in column if value is not None]
    drop = Action(say("Drop it"), "drop", name)
    if not known:
        yield Fault(
            say("Column {name} has no values.", name=quoted(name)),
            *with_actions(say("{drop}, or fill it in."), drop=drop),
        )
    elif not settled and (unit := _shared_unit(known)):
        yield Fault(
            say(
                "Column {name} was read as categories, because {cell} in {place} is not a plain "
                "number.",
                name=quoted(name),
                cell=quoted(known[0]),
                place=cells.place(name, known[0]),
            ),
            say("To use it as numbers, move {unit} into the column's name.", unit=in_quotes(unit)),
        )
    elif _is_like_an_id(name, known, cells):
        yield Fault(
            say(
                "Column {name} looks like an ID: almost no two rows share a value. A tree can "
                "split on it perfectly and learn nothing.",
                name=quoted(name),
            ),
            *with_actions(say("{drop} before you fit."), drop=drop),
        )
    elif not settled and not isinstance(known[0], str):
        padded = (c for c in cells.columns[name] if isinstance(c, str) and PADDED.fullmatch(c))
        if code := next(padded, None):
            yield Fault(
                say(
                    "Column {name} holds {code} in {place}, which was read as a number.",
                    name=quoted(name),
                    code=quoted(code),
                    place=cells.place(name, code),
                ),
                *with_actions(say("If these are codes, {keep}."), keep=keep_as_categories([name])),
            )


def _shared_unit(known: list[Any]) -> str | None:
    """The kg of 5 kg, 7 kg, 12 kg, if there are too many values for them to be named levels."""
    values = set(known)
    if len(values) < 5 or not isinstance(known[0], str):
        return None
    units = {match[1] if (match := WITH_UNIT.fullmatch(value)) else None for value in values}
    return units.pop() if len(units) == 1 else None


def _is_like_an_id(name: str, known: list[Any], cells: Cells) -> bool:
    if len(set(known)) < 0.95 * len(known) or len(known) < 3:
        return False
    if isinstance(known[0], str):
        return len(known) >= 5 or bool(ID_NAME.fullmatch(name))
    if ID_NAME.fullmatch(name):
        return True
    # In a table of two columns, 1, 2, 3, … is more likely the x of a regression.
    beside_others = len(cells.columns) > 2 and name == next(iter(cells.columns))
    if name == "X" and known == sorted(known) and all(isinstance(n, int) for n in known):
        # R's name for them, once they are read back. Some rows may have been dropped.
        return beside_others and len(known) >= 8 and known[-1] - known[0] < 1.5 * len(known)
    return beside_others and len(known) >= 8 and known == [known[0] + i for i in range(len(known))]
