"""Dummy coding: a categorical feature as columns of zeros and ones, as R's `lm` makes them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mlnotes._checks import InputError, in_quotes
from mlnotes._language import say
from mlnotes._text import label, listed

CATEGORIES_LISTED = 8


def dummy_variables(values: np.ndarray, categories: Sequence[Any]) -> np.ndarray:
    """A column for each category, which is 1 where the feature has that value and 0 elsewhere."""
    return np.column_stack([values == category for category in categories]).astype(float)


class Factor(NamedTuple):
    """A categorical feature. Its first category is the baseline, if it has one."""

    name: str
    categories: tuple[Any, ...]
    has_baseline: bool

    @property
    def coded(self) -> tuple[Any, ...]:
        """The categories that get a dummy variable."""
        return self.categories[self.has_baseline :]

    @property
    def terms(self) -> list[str]:
        return [f"{self.name}[{label(category)}]" for category in self.coded]

    def encode(self, values: np.ndarray, counted: np.ndarray | None = None) -> np.ndarray:
        """The dummy variables. A new category is refused, or it would pass for the baseline."""
        known = {*self.categories}
        for row, cell in enumerate(values.tolist()):
            if cell is None:
                raise missing_category(self.name, row + 1)
            if cell not in known and (counted is None or counted[row]):
                shown = [*map(in_quotes, self.categories[:CATEGORIES_LISTED])]
                categories = listed(shown + ["…"] * (len(known) > CATEGORIES_LISTED))
                raise InputError(
                    say(
                        "Column {name} holds {cell} in row {row}, but no training example had "
                        "that category, so the model has no coefficient for it.",
                        name=in_quotes(self.name),
                        cell=in_quotes(cell),
                        row=row + 1,
                    ),
                    say(
                        "Use one of {categories}, or merge rare categories and fit again.",
                        categories=categories,
                    ),
                    field="X",
                )
        return dummy_variables(values, self.coded)


class Coding(NamedTuple):
    """How the features become the columns of the design matrix. Each stays in its place."""

    features: list[str]
    factors: dict[str, Factor]

    @property
    def terms(self) -> list[str]:
        """A name for each column: a numeric feature's own, or one such as colour[red]."""
        return [term for name in self.features for term in self._terms_of(name)]

    @property
    def columns(self) -> dict[str, list[int]]:
        """The columns that belong to each feature."""
        columns, start = {}, 0
        for name in self.features:
            width = len(self._terms_of(name))
            columns[name], start = list(range(start, start + width)), start + width
        return columns

    def equidistant(self) -> np.ndarray:
        """The matrix A for which, in XA, any two categories of a feature are a distance 1 apart.

        In X itself the baseline is 1 from the others, but they are √2 from each other.
        """
        A, columns = np.eye(len(self.terms)), self.columns
        for name in self.factors:
            block = np.ix_(columns[name], columns[name])
            A[block] = np.linalg.cholesky((A[block] + 1) / 2)
        return A

    def _terms_of(self, name: str) -> list[str]:
        return self.factors[name].terms if name in self.factors else [name]


def treatment_coding(columns: dict[str, np.ndarray], has_intercept: bool) -> dict[str, Factor]:
    """Sort each feature's categories, and make the first its baseline.

    With no intercept, the first feature keeps them all, since its dummies take the intercept's
    place. So does a feature with one category, which is then like any other constant feature.
    """
    factors: dict[str, Factor] = {}
    for name, values in columns.items():
        categories = sorted(set(values.tolist()), key=lambda cell: (isinstance(cell, str), cell))
        has_baseline = (has_intercept or bool(factors)) and len(categories) > 1
        factors[name] = Factor(name, tuple(categories), has_baseline)
    return factors


def missing_category(name: str, row: int) -> InputError:
    return InputError(
        say("is missing in row {row}.", row=row),
        say("Drop that row, or give it a category of its own such as 'unknown'."),
        subject=say("Column {name}", name=in_quotes(name)),
    )
