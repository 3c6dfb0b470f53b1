"""The door of every regression: whatever the user gave, as a matrix of finite numbers."""

import zlib
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from mlnotes._checks import InputError, check_choice, in_quotes, rereadable
from mlnotes._language import say, sentences
from mlnotes.estimator import Estimator, Regressor, check_values, check_weights
from mlnotes.regression.dummies import Coding, Factor, treatment_coding
from mlnotes.regression.text_checks import check_categories
from mlnotes.tables.columns import is_declared_categorical
from mlnotes.tables.table import Table, check_names, named_columns, numeric_table

# Regression squares its numbers and multiplies the squares, which must not overflow or vanish.
LARGEST, SMALLEST = 1e100, 1e-100

LARGEST_WEIGHT = 1e30
MOST_KEPT = 100_000  # values of X. A larger table would cost too much to copy into the model.

Weights = np.ndarray | None  # None if every example counts once


class TrainingSet(NamedTuple):
    """What a model was fitted on. X is the design matrix, and the names are of its columns."""

    names: list[str]
    X: np.ndarray
    y: np.ndarray
    weights: Weights


class Coded(NamedTuple):
    """Rows of the design matrix, to pass to a model in place of examples."""

    X: np.ndarray


class NumericModel(Estimator):
    """A model that computes with numbers. Text is dummy-coded, and True and False are 1 and 0."""

    _factors: dict[str, Factor]

    @property
    def coding_(self) -> Coding:
        """How the features became the columns of the design matrix."""
        self._check_fitted()
        return self._coding

    @property
    def terms_(self) -> list[str]:
        """A name for each coefficient: a numeric feature's own, or one such as colour[red]."""
        return self.coding_.terms

    def features_of(self, X: Any) -> np.ndarray:
        """Examples as numbers, with each categorical feature as its dummy variables."""
        return self._new_rows(X)

    def training_set(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> TrainingSet:
        """The data of the fit, for `explain`. Whatever is passed must be what `fit` was given.

        The model keeps a copy of X and y if X has at most 100,000 values.
        """
        self._check_fitted()
        if X is None and y is None and self._kept is not None:
            X, y = (array.copy() for array in self._kept)
        elif X is None or y is None:
            why = "" if self._kept else say("This model keeps no copy of its training set.")
            raise ValueError(
                sentences([why, say("Pass both X and y, as in explain(model, X, y).")])
            )
        else:
            X = self._new_rows(X, self._weights)
            y = check_values(self._target(y, len(X)), len(X))
        weights = np.ones(len(y)) if self._weights is None else self._weights
        if _fingerprint(X, y) != self._fingerprint or not (
            sample_weight is None or np.array_equal(check_weights(sample_weight, len(y)), weights)
        ):
            raise ValueError(
                say(
                    "This is not the data that the model was fitted on. Pass the same X, y and "
                    "sample_weight as to fit, in the same order."
                )
            )
        return TrainingSet(
            self._coding.terms, X, y, None if self._weights is None else weights.copy()
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The first release kept neither the training set nor any weights.
        added = {"_kept": None, "_weights": None} if "_fingerprint" in state else {}
        super().__setstate__(added | ({"_factors": {}} if "_names" in state else {}) | state)

    @property
    def _coding(self) -> Coding:
        return Coding(self._names, self._factors)

    def _categories(self, j: int) -> Collection[Any]:
        return self._factors[self._names[j]].categories

    def _training_data(
        self, X: Any, y: Any, sample_weight: Any
    ) -> tuple[np.ndarray, np.ndarray, Weights]:
        self._forget()  # a fit that fails must not leave the last one's answer
        has_intercept = getattr(self, "fit_intercept", True)
        check_choice(has_intercept, "fit_intercept", (True, False))
        X = rereadable(X)
        table = self._learn_columns(X, table=numeric_table(X))
        y = self._target(y, len(table))
        (_, X, y, self._weights), coding = _design(X, table, y, sample_weight, has_intercept)
        self._factors = coding.factors
        self._categorical = [j for j, name in enumerate(table) if name in coding.factors]
        self._fingerprint = _fingerprint(X, y)
        self._kept = (X.copy(), y.copy()) if X.size <= MOST_KEPT else None
        return X, y, self._weights

    def _new_rows(self, X: Any, weights: Weights = None) -> np.ndarray:
        if isinstance(X, Coded):
            return X.X
        table = self._match_columns(X)
        counted = weights > 0 if weights is not None and len(weights) == len(table) else None
        return _as_matrix(X, table, self._coding, smallest=0, counted=counted)

    def _target(self, y: Any, rows: int) -> Any:
        """y as numbers. A classifier gives each example's position among the classes."""
        return y

    def _check_weights_are_counts(self, what: str) -> None:
        if self._weights is not None and (fractional := self._weights % 1 != 0).any():
            raise ValueError(
                f"{what} needs the number of examples, so each sample_weight must be a whole "
                f"count, but row {fractional.argmax() + 1} has {self._weights[fractional][0]:g}."
            )


class NumericRegressor(NumericModel, Regressor):
    """A `NumericModel` that predicts numbers."""


def training_data(
    X: Any, y: Any, sample_weight: Any = None, has_intercept: bool = True
) -> TrainingSet:
    """The design matrix, y and the weights, or an error that says what to fix."""
    X = rereadable(X)
    table = numeric_table(X)
    if len(table) == 0:
        raise ValueError(say("X has no rows (0 samples). Give at least one."))
    return _design(X, table, y, sample_weight, has_intercept)[0]


def training_weights(sample_weight: Any, m: int) -> Weights:
    """One weight for each example. A weight of 2 counts as the example written twice."""
    if sample_weight is None:
        return None
    weights = check_weights(sample_weight, m)
    if not 1 / LARGEST_WEIGHT <= weights.max() <= LARGEST_WEIGHT:
        raise ValueError(
            say("The largest sample_weight is {weight:g}. Rescale them.", weight=weights.max())
        )
    return None if np.all(weights == 1) else weights


def _design(
    X: Any, table: Table, y: Any, sample_weight: Any, has_intercept: bool
) -> tuple[TrainingSet, Coding]:
    weights = training_weights(sample_weight, len(table))
    counted = np.full(len(table), True) if weights is None else weights > 0
    categorical = {name: table[name][counted] for name in _categorical_features(X, table)}
    coding = Coding(table.names, treatment_coding(categorical, bool(has_intercept)))
    check_names(coding.terms)
    X, y = _as_matrix(X, table, coding, SMALLEST, counted), check_values(y, len(table))
    _check_range(y, "y", SMALLEST)
    return TrainingSet(coding.terms, X, y, weights), coding


def _categorical_features(X: Any, table: Table) -> list[str]:
    names = [
        name
        for name in table
        if not table.is_numeric(name) and not all(isinstance(c, bool | None) for c in table[name])
    ]
    given = dict(zip(table, named_columns(X)[1], strict=True)) if names else {}
    for name in names:
        check_categories(table[name], name, is_declared_categorical(given[name]))
    return names


def _as_matrix(
    X: Any, table: Table, coding: Coding, smallest: float, counted: np.ndarray | None
) -> np.ndarray:
    if type(X) is np.ndarray and X.dtype.kind in "iuf" and not coding.factors:
        matrix = X.astype(float, copy=False)  # copying a large array would cost more than the fit
    else:
        columns: list[np.ndarray] = []
        for name in table:
            factor = coding.factors.get(name)
            columns += [*factor.encode(table[name], counted).T] if factor else [table[name]]
        matrix = np.array(columns, dtype=float).T
    with np.errstate(all="ignore"):
        squares = np.einsum("ij,ij->j", matrix, matrix)
    usual = (squares >= len(matrix) * smallest**2) & (squares <= LARGEST**2)
    names = coding.terms
    for j in np.flatnonzero(~usual):
        _check_range(matrix[:, j], say("Column {name}", name=in_quotes(names[j])), smallest)
    return matrix


def _check_range(column: np.ndarray, what: str, smallest: float) -> None:
    row = int(np.argmax(np.abs(column)))  # the first NaN, if there is one
    size = abs(column[row])
    if np.isnan(size):
        raise InputError(
            say("is missing (None or NaN) in row {row}.", row=row + 1),
            say("Drop that row, or fill in a value."),
            subject=what,
        )
    if np.isinf(size):
        raise InputError(
            say("is infinite in row {row}.", row=row + 1),
            say("Drop that row, or correct it."),
            subject=what,
        )
    if size > LARGEST or 0 < size < smallest:
        raise InputError(
            say("reaches {value:g} in row {row}.", value=column[row], row=row + 1),
            say(
                "Change its units, so that its largest value lies between {smallest:g} and "
                "{largest:g} in size.",
                smallest=SMALLEST,
                largest=LARGEST,
            ),
            subject=what,
        )


def _fingerprint(X: np.ndarray, y: np.ndarray) -> tuple[int, int]:
    sample = slice(None, None, 1 + len(y) // 1000)
    return len(y), zlib.crc32(np.column_stack([X[sample], y[sample]]).tobytes())
