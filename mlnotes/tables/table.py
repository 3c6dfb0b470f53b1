"""A small table of named columns, each either numbers or categories."""

from collections import Counter
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np

from mlnotes import _text
from mlnotes._checks import all_in_quotes, in_quotes, rereadable, warn
from mlnotes._language import say
from mlnotes.tables.columns import as_column, is_declared_categorical, positions
from mlnotes.tables.frames import column_labels, is_numbered, raw_columns
from mlnotes.tables.spelling import check_one_spelling, numbers_as_text, numbers_if_written

ROWS_SHOWN = 30


class Table:
    """Named columns of equal length. Text is a category, and None or NaN is missing.

    Args:
        data: A dict of columns, a data frame of any library, a 2-D or structured array, a list
            of rows or another table. Columns without names are called x0, x1, and so on.
        categorical: Names or positions of columns whose numbers are really categories, or "all".

    `table["name"]` is one column, as an array. `table[["a", "b"]]` is a table of those columns.
    A slice, a mask or a list of row numbers gives a table of those rows.

    Examples:
        >>> table = Table({"sky": ["sun", "rain", "sun"], "degrees": [25, 14, None]})
        >>> table[table["sky"] == "sun"]
        sky  degrees
        ---  -------
        sun       25
        sun        ?
    """

    ndim = 2
    _columns: dict[str, np.ndarray]
    _named: bool
    _integers: frozenset[str] = frozenset()  # the names that were given as integers

    def __init__(self, data: Any, categorical: Any = None) -> None:
        self._fill(data, categorical, _as_given)

    def _fill(
        self, data: Any, categorical: Any, convert: Callable[..., np.ndarray], ordinal: Any = None
    ) -> None:
        data = rereadable(data)
        found, columns = named_columns(data)
        given = [f"x{j}" for j in range(len(columns))] if found is None else found
        self._named, self._integers = found is not None, integer_labels(data)
        check_names(given)
        marked = positions(given, categorical, integers=self._integers)
        ordered = positions(given, ordinal, "ordinal", self._integers)
        self._columns = {}
        for j, (name, column) in enumerate(zip(given, columns, strict=True)):
            if isinstance(data, Table) and column.dtype == object:
                self._columns[name] = column
            elif j in marked or is_declared_categorical(column):
                self._columns[name] = as_column(column, name, categorical=True)
                check_one_spelling(dict.fromkeys(self._columns[name]), f"Column {name!r}")
            elif j in ordered:
                self._columns[name] = as_column(column, name)
            else:
                self._columns[name] = convert(as_column(column, name), name)
            if len(column) != len(columns[0]):
                raise ValueError(
                    f"Column {name!r} has {len(column)} rows, but {given[0]!r} has "
                    f"{len(columns[0])}. Write None for a value that is missing."
                )

    @property
    def names(self) -> list[str]:
        """The column names, in order."""
        return list(self._columns)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self), len(self._columns)

    def is_numeric(self, name: str) -> bool:
        """Whether a column holds numbers, as opposed to categories."""
        return bool(self._column(name).dtype != object)

    def split(self, target: str | None = None) -> tuple["Table", np.ndarray]:
        """The features, and the target: the last column, unless one is named.

        Examples:
            >>> X, y = Table({"sky": ["sun", "rain"], "play": ["yes", "no"]}).split()
            >>> X.names, y.tolist()
            (['sky'], ['yes', 'no'])
        """
        target = self.names[-1] if target is None else target
        return self.drop(target), self._column(target)

    def drop(self, *names: str) -> "Table":
        """The table without those columns."""
        for name in names:
            self._column(name)
        return self._with({n: column for n, column in self._columns.items() if n not in names})

    def rows(self) -> list[dict[str, Any]]:
        """Each row as a dict from column name to value."""
        columns = (column.tolist() for column in self._columns.values())
        return [dict(zip(self.names, row, strict=True)) for row in zip(*columns, strict=True)]

    def to_markdown(self) -> str:
        """The whole table in Markdown."""
        return _text.markdown_table(self.names, self._cells())

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Any:
        return iter(self._columns)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self._column(key)
        if isinstance(key, tuple) and len(key) == 2 and key[1] is Ellipsis:
            key = key[0]  # how scikit-learn asks for the rows of a fold
        if isinstance(key, tuple):
            raise ValueError(
                "Pick columns and rows one after the other: table[['a', 'b']], table['a'][0]."
            )
        if isinstance(key, list) and key and all(isinstance(name, str) for name in key):
            return self._with({name: self._column(name) for name in key})
        rows: Any = [key] if isinstance(key, int | np.integer) else key
        return self._with({name: column[rows] for name, column in self._columns.items()})

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(np.column_stack(list(self._columns.values())), dtype=dtype)

    def __repr__(self) -> str:
        return _text.text_table(self.names, self[:ROWS_SHOWN]._cells()) + self._rows_left_out()

    def _repr_html_(self) -> str:
        return _text.html_table(self.names, self[:ROWS_SHOWN]._cells()) + self._rows_left_out()

    def _column(self, name: str) -> np.ndarray:
        if not isinstance(name, str) or name not in self._columns:
            raise ValueError(
                say(
                    "There is no column {name}. The columns are {names}.",
                    name=in_quotes(name),
                    names=all_in_quotes(self.names),
                )
            )
        return self._columns[name]

    def _with(self, columns: dict[str, np.ndarray]) -> "Table":
        """A table of columns that are already checked, and that keep their types."""
        check_names(list(columns))
        table = Table.__new__(Table)
        table._columns, table._named, table._integers = columns, self._named, self._integers
        return table

    def _cells(self) -> list[list[str]]:
        return [[_text.label(cell) for cell in row.values()] for row in self.rows()]

    def _rows_left_out(self) -> str:
        return "\n" + say("… {rows} rows in all", rows=len(self)) if len(self) > ROWS_SHOWN else ""


def named_columns(data: Any) -> tuple[list[str] | None, list[Any]]:
    """The names (None if the user gave none) and the unchecked columns of any kind of table."""
    if isinstance(data, Table):
        return data.names if data._named else None, list(data._columns.values())
    return raw_columns(data)


def numeric_table(data: Any) -> Table:
    """A table for a method that takes only numbers, so that "2.5" can only mean 2.5."""
    table = Table.__new__(Table)
    table._fill(data, None, lambda column, _: numbers_if_written(column))
    return table


def ordinal_table(data: Any, categorical: Any, ordinal: Any) -> Table:
    """A table in whose `ordinal` columns text such as "10" is meant as a category."""
    table = Table.__new__(Table)
    table._fill(data, categorical, _as_given, ordinal)
    return table


def integer_labels(data: Any) -> frozenset[str]:
    """The names of the columns that the user labelled with integers."""
    if isinstance(data, Table):
        return data._integers
    labels = () if is_numbered(data) else column_labels(data) or ()
    return frozenset(str(label) for label in labels if isinstance(label, Integral))


def _as_given(column: np.ndarray, name: str) -> np.ndarray:
    if column.dtype == object and (caution := numbers_as_text(column, name)):
        warn(caution)
    return column


def has_names(table: Table) -> bool:
    """Whether the user named the columns, so that they can be matched by name."""
    return table._named


def check_names(names: list[str]) -> None:
    if not names:
        raise ValueError(say("The table has no columns. Give at least one besides the target."))
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise ValueError(
            say(
                "{times} columns are called {name}. Give each its own name.",
                times=times,
                name=in_quotes(name),
            )
        )
