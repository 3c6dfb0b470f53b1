"""The reader's table: from the text in the box to typed columns."""

import csv
import io
import re
import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.resources import files
from typing import Any

import numpy as np

from mlnotes import datasets, read_table
from mlnotes._checks import InputError, in_quotes
from mlnotes._language import say, with_commas
from mlnotes._text import label
from mlnotes.practice.wording import in_the_pages_words, reworded
from mlnotes.practice.workbench import habits, validation
from mlnotes.tables import Table
from mlnotes.tables.reading import layout, source, text, values
from mlnotes.tables.reading.layout import Cells

ROWS_SHOWN = 6
MOST_EXAMPLES = 200_000


@dataclass
class Source:
    """The text in the box, and what the reader has said about it.

    `as_found` names the columns that would be set aside, but that the reader has put back.
    """

    text: str
    reading: dict[str, str] = field(default_factory=dict)
    categorical: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    bundled: str = ""
    counts: list[str] = field(default_factory=list)
    as_found: list[str] = field(default_factory=list)
    validation: str = ""

    def read(self) -> Table:
        """The training examples. `cautions` has what there is to say about them."""
        return self.tables[0]

    @cached_property
    def tables(self) -> tuple[Table, Table | None]:
        """The training and the validation examples. `script` writes these same steps as code."""
        typed, options = self.recipe
        with warnings.catch_warnings(action="ignore"):
            whole = read_table(io.StringIO(typed), **options)
        if len(self.having("out", "counts")) == len(whole.names):
            raise InputError(say("No column is in use."), say("Put some back."))
        whole = whole.drop(*self.having("out"))
        if not self.held_out:
            return self._repeated(whole), None
        training = np.delete(np.arange(len(whole)), self.held_out)
        return self._repeated(whole[training]), self._repeated(whole[self.held_out])

    @cached_property
    def recipe(self) -> tuple[str, dict[str, Any]]:
        """The arguments with which `read_table` reads what the workbench does."""
        marked = self.having("categories", "out")  # a fault in an unused column stops nothing
        options = self.options | ({"categorical": marked} if marked else {})
        cells = self._with_validation()
        if cells.columns == self.cells.columns:
            return self.text, options
        delimiter = cells.delimiter if cells.delimiter in (",", ";") else "\t"
        written = io.StringIO()
        rows = ([cell or "?" for cell in row] for row in zip(*cells.columns.values(), strict=True))
        csv.writer(written, delimiter=delimiter, lineterminator="\n").writerows(
            [cells.names, *rows]
        )
        return written.getvalue(), options | {"delimiter": delimiter, "header": 1}

    @cached_property
    def held_out(self) -> list[int]:
        """Where the validation examples are, among the rows of `recipe`."""
        n_rows = len(self.cells.lines)
        named = validation.held_out(self.validation, n_rows)
        return named or list(range(n_rows, len(self._with_validation().lines)))

    @property
    def options(self) -> dict[str, Any]:
        """The reading options that are arguments of `read_table`."""
        options: dict[str, Any] = {name: typed for name, typed in self.reading.items() if typed}
        options.pop("dash", None)
        if options.get("delimiter") == "tab":
            options["delimiter"] = "\t"
        if options.get("header", "").strip().isdecimal():
            options["header"] = int(options["header"]) or False
        if "missing" in options:
            options["missing"] = [word.strip() for word in re.split("[,，、]", options["missing"])]
        return options

    @cached_property
    def cells(self) -> Cells:
        """The table as it was typed."""
        typed = source.as_text(source.contents(io.StringIO(self.text)), None)
        grid = text.read_grid(typed, self.options.get("delimiter"))
        cells = layout.find_table(grid, self.options.get("header"))
        return replace(cells, cautions=grid.cautions + cells.cautions)

    @cached_property
    def set_aside(self) -> dict[str, str]:
        return habits.set_aside(self.cells)

    @cached_property
    def roles(self) -> dict[str, str]:
        """Each column's role: "out", "counts", "categories", or "" to read it as it is found."""
        roles = dict(self.set_aside)
        for role, names in [
            ("", self.as_found),
            ("categories", self.categorical),
            ("counts", self.counts),
            ("out", self.left_out),
        ]:
            roles |= dict.fromkeys(names, role)
        return {name: roles.get(name, "") for name in self.cells.names}

    def having(self, *roles: str) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]

    @cached_property
    def shorthands(self) -> dict[str, habits.Shorthand]:
        missing = values.MISSING | set(self.options.get("missing", ()))
        found = {
            name: habits.shorthand_of(column, missing, as_numbers=self.roles[name] != "categories")
            for name, column in self.cells.columns.items()
        }
        if self.reading.get("dash") == "category":
            return {name: habit._replace(dash_is_missing=False) for name, habit in found.items()}
        return found

    def spelt_out(self, cells: Cells) -> Cells:
        columns = {}
        for name, column in cells.columns.items():
            meanings = {cell: self.shorthands[name].spelt_out(cell) for cell in set(column)}
            columns[name] = tuple(map(meanings.__getitem__, column))
        return replace(cells, columns=columns)

    def reader(self, cells: Cells) -> values.ColumnReader:
        options = self.options
        return values.ColumnReader(cells, options.get("decimal"), options.get("missing", ()))

    def cautions(self) -> list[str]:
        """Whatever was guessed or looks wrong. It is said beside the table, and with the answer."""
        reader = self.reader(self.spelt_out(self.cells))
        for name in self.having(""):
            try:
                reader.read(name)
            except ValueError:
                continue  # it is an error, and is shown as one
        return [*self._guesses(), *map(reworded, self.cells.cautions + reader.cautions)]

    def _guesses(self) -> list[str]:
        guesses = [
            say(
                "Column {name} labels the rows, so it is left out. Its menu can put it back.",
                name=in_quotes(name),
            )
            for name in self.having("out")
            if self.set_aside.get(name) == "out"
        ]
        guesses += [
            say(
                "Column {name} is read as counts: each row stands for that many examples.",
                name=in_quotes(name),
            )
            for name in self.having("counts")
        ]
        dashed = []
        for name in self.having("", "categories", "counts"):
            dash_is_missing, unit = self.shorthands[name]
            if unit:
                guesses.append(
                    say(
                        "Column {name} is read in {unit}.",
                        name=in_quotes(name),
                        unit=say(habits.UNITS[unit]),
                    )
                )
            elif unit == "":
                guesses.append(
                    say(
                        "In column {name}, K is 1,000, 万 is 10,000 and M is 1,000,000.",
                        name=in_quotes(name),
                    )
                )
            if dash_is_missing and not habits.DASHES.isdisjoint(self.cells.columns[name]):
                dashed.append(in_quotes(name))
        if dashed:
            names = with_commas(dashed)
            guesses.append(
                say(
                    "A dash in {names} is read as a missing value. If it is a category, say so "
                    "under “Reading options”.",
                    names=names,
                )
            )
        return guesses

    def _with_validation(self) -> Cells:
        """The cells with no shorthand, and under them any validation examples typed as a table."""
        alone = self.spelt_out(self.cells)
        if not self.validation.strip() or validation.held_out(self.validation, len(alone.lines)):
            return alone
        optional = dict.fromkeys(self.having("out"), "?") | dict.fromkeys(
            self.having("counts"), "1"
        )
        delimiter = self.options.get("delimiter")
        both = self.spelt_out(validation.joined(self.cells, self.validation, optional, delimiter))
        before, after = self.reader(alone), self.reader(both)
        for name in self.having("", "counts"):
            if (after.read(name).dtype == object) > (before.read(name).dtype == object):
                cause = say(
                    "have text in column {name}, where the table has numbers.", name=in_quotes(name)
                )
                raise InputError(cause, subject="validation")
        return both

    def _repeated(self, table: Table) -> Table:
        for name in self.having("counts"):
            self.check_counts(name, table[name])
            table = table[np.repeat(np.arange(len(table)), table[name].astype(np.intp))].drop(name)
        return table

    def check_counts(self, name: str, counts: np.ndarray) -> None:
        if len(self.having("counts")) > 1:
            raise InputError(
                say("Column {name} is one of several columns of counts.", name=in_quotes(name)),
                say("Choose one."),
            )
        if counts.dtype == object or not np.all((counts >= 0) & (counts == np.floor(counts))):
            raise InputError(
                say(
                    "Column {name} must hold a whole number of examples in every row.",
                    name=in_quotes(name),
                )
            )
        if not 0 < (total := counts.sum(dtype=float)) <= MOST_EXAMPLES:
            raise InputError(
                say(
                    "Column {name} adds up to {total:,.0f} examples.",
                    name=in_quotes(name),
                    total=total,
                ),
                say("The workbench takes from 1 to {most:,}.", most=MOST_EXAMPLES),
            )


def bundled_text(name: str) -> str:
    return files(datasets).joinpath(f"{name}.csv").read_text(encoding="utf-8")


def preview(**given: Any) -> dict[str, Any]:
    """Each column's type and first cells. A faulty column is shown too, to be corrected."""
    table = Source(**given)
    with in_the_pages_words():
        reader = table.reader(table.spelt_out(table.cells))
    untouched = replace(table, categorical=[]) if table.categorical else table
    as_found = untouched.reader(untouched.spelt_out(table.cells)) if table.categorical else reader
    columns = [_preview_column(name, table, reader, as_found) for name in table.cells.names]
    return {"columns": columns, "rows": len(table.cells.lines), "cautions": table.cautions()}


def _preview_column(
    name: str, table: Source, reader: values.ColumnReader, as_found: values.ColumnReader
) -> dict[str, Any]:
    """`found` is the type of the cells. `usual` is the column's, until the reader picks one."""
    role, found, error = table.roles[name], "unclear", ""
    shown = list(table.cells.columns[name][:ROWS_SHOWN])
    try:
        column = as_found.read(name)
        found = "categories" if column.dtype == object else "numbers"
        shown = column[:ROWS_SHOWN].tolist()
        if role == "counts":
            table.check_counts(name, column)
    except ValueError as fault:
        error = "" if role in ("out", "categories") else reworded(fault)
    if role == "categories":
        shown = reader.read(name, categorical=True)[:ROWS_SHOWN].tolist()
    return {
        "name": name,
        "found": found,
        "usual": table.set_aside.get(name, found),
        "type": role or found,
        "cells": [label(cell) for cell in shown],
        "error": error,
    }
