"""Turn whatever a user calls a column into an array of numbers or of categories."""

import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Set
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from mlnotes._checks import (
    InputError,
    all_in_quotes,
    decoded,
    in_quotes,
    is_missing,
    keep_as_categories,
    rereadable,
    with_actions,
)
from mlnotes._decimals import as_written, narrow_column
from mlnotes._language import say

NUMBER = (Real, Decimal)


class CellError(InputError, TypeError):
    """A cell that is neither text nor a number. scikit-learn expects a TypeError for that."""


def as_column(values: Any, name: str, categorical: bool = False) -> np.ndarray:
    """Numbers as int64 or floats (NaN if missing); categories as objects (None if missing)."""
    categorical |= is_declared_categorical(values)
    values = rereadable(values)
    if (narrow := narrow_column(values)) is not None:
        if not categorical:
            return narrow  # a tree must know that the float32 0.1 stands for 0.1
        values = as_written(narrow)
    if hasattr(values, "__array__"):
        is_pandas_type = hasattr(getattr(values, "dtype", None), "na_value")
        # pandas' own types keep their integers and their missing values only as objects.
        values = np.asarray(values, dtype=object if is_pandas_type else None)
    is_column = isinstance(values, Collection) and getattr(values, "ndim", 1) == 1
    if not is_column or isinstance(values, str | bytes | Mapping | Set):
        raise ValueError(f"Column {name!r} must be a flat list with one value for each row.")
    if isinstance(values, np.ndarray):
        if values.dtype.kind == "c":
            raise ValueError(f"Complex data not supported: column {name!r} must hold real numbers.")
        if values.dtype.kind in "mM":
            raise CellError(f"Column {name!r} holds dates or times.", "Make them numbers or text.")
        if values.dtype.kind in "iuf" and not categorical:
            return values.astype(
                np.int64 if np.can_cast(values.dtype, np.int64) else float, copy=False
            )
        values = values.tolist()
    cells = [_as_cell(cell, name, row) for row, cell in enumerate(values, 1)]
    kinds = set(map(type, cells))
    if categorical or kinds & {str, bool}:
        if not categorical and str in kinds and kinds & {int, float}:
            raise _mixed_column(cells, name)
        return np.array(cells, dtype=object)
    fits_integers = kinds == {int} and -(2**63) <= min(cells) <= max(cells) < 2**63
    return np.array(cells, dtype=np.int64 if fits_integers else float)


def is_declared_categorical(values: Any) -> bool:
    """Whether a column has the type that pandas, polars or Arrow keeps for categories."""
    if isinstance(values, np.ndarray):
        return False
    kind = values.dtype if hasattr(values, "dtype") else getattr(values, "type", "")
    return str(kind).lower().startswith(("categor", "enum", "dictionary"))


def positions(
    names: list[str], chosen: Any, setting: str = "categorical", integers: Collection[str] = ()
) -> set[int]:
    """The columns that a setting picks: None, "all", or a list of names or positions.

    `integers` are the names that were given as integers, and so could be taken for positions.
    """
    if chosen is None:
        return set()
    if isinstance(chosen, str) and chosen == "all":
        return set(range(len(names)))
    found = set()
    several = isinstance(chosen, Iterable) and not isinstance(chosen, str)
    for column in chosen if several else [chosen]:
        is_position = isinstance(column, Integral) and not isinstance(column, bool)
        in_range = is_position and -len(names) <= int(column) < len(names)
        if is_position and str(column) in integers:
            if in_range and (other := names[int(column)]) != str(column):
                raise InputError(
                    f"lists {column}, which is ambiguous: it is the label of one column, and the "
                    f"position of the column labelled {other}.",
                    f"Write the label as text: {str(column)!r} or {other!r}.",
                    subject=setting,
                )
            found.add(names.index(str(column)))
        elif in_range:
            found.add(int(column) % len(names))
        elif column in names:
            found.add(names.index(column))
        else:
            raise InputError(
                say(
                    "lists {column}, but the columns are {names}.",
                    column=in_quotes(column),
                    names=all_in_quotes(names),
                ),
                subject=setting,
            )
    return found


def missing(column: np.ndarray) -> np.ndarray:
    """Which rows of a table's column are missing."""
    if column.dtype == object:
        return np.array([cell is None for cell in column], dtype=bool)
    return np.isnan(column)


def _as_cell(cell: Any, name: str, row: int) -> Any:
    if isinstance(cell, str):
        return str(cell)
    if isinstance(cell, bytes):
        return decoded(cell, f"Column {name!r}", row)
    if is_missing(cell):
        return None
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if isinstance(cell, int) and abs(cell) > sys.float_info.max:
        raise ValueError(
            say(
                "Column {name} holds too large a number in row {row}. Rescale it.",
                name=in_quotes(name),
                row=row,
            )
        )
    if isinstance(cell, NUMBER):
        return int(cell) if isinstance(cell, Integral) else float(cell)
    if type(cell).__name__ == "Interval":  # a bin made by pandas' cut or qcut
        return str(cell)
    raise CellError(
        f"Column {name!r} holds {cell!r} in row {row}.",
        "Each cell of the argument must be a string or a real number, or None if it is missing.",
    )


def _mixed_column(cells: list[Any], name: str) -> InputError:
    is_text = {row: isinstance(cell, str) for row, cell in enumerate(cells) if cell is not None}
    usual = Counter(is_text.values()).most_common(1)[0][0]
    odd = next(row for row, text in is_text.items() if text != usual)
    return InputError(
        say(
            "Column {name} mixes text and numbers: row {row} holds {cell}.",
            name=in_quotes(name),
            row=odd + 1,
            cell=in_quotes(cells[odd]),
        ),
        *with_actions(
            say("Correct that cell, or {keep} if these are all categories."),
            keep=keep_as_categories([name]),
        ),
    )
