"""Locally weighted regression: a new line for each query, fitted mostly to the examples near it."""

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from mlnotes._checks import check_number
from mlnotes._language import say
from mlnotes.regression.inputs import Coded, NumericRegressor, Weights
from mlnotes.regression.kernel import kernel_weights
from mlnotes.regression.linear import Centred
from mlnotes.regression.rank import RankWarning
from mlnotes.regression.solver import solve, warn_if_deficient


class LocalLine(NamedTuple):
    """The weighted least-squares line of one query."""

    weights: np.ndarray  # the kernel gives the nearest example 1
    intercept: float
    coef: np.ndarray
    prediction: float
    rank: int


class Query(NamedTuple):
    """A point, the kernel's width there, and the line that predicts it."""

    point: np.ndarray
    tau: float
    line: LocalLine


def local_line(
    X: np.ndarray, y: np.ndarray, query: np.ndarray, tau: float, sample_weight: Weights = None
) -> LocalLine:
    """Weight the examples by their distance from the query, fit a line, and predict with it."""
    weights = kernel_weights(X, query, tau, sample_weight)
    nearest = X[weights.argmax()]  # measuring from here keeps the digits of large features
    height, coef, rank = weighted_least_squares(X - nearest, y, weights)
    prediction = height + (query - nearest) @ coef
    return LocalLine(weights, height - nearest @ coef, coef, prediction, rank)


def weighted_least_squares(
    X: np.ndarray, y: np.ndarray, w: np.ndarray
) -> tuple[float, np.ndarray, int]:
    """Minimise Σ wᵢ (yᵢ − h(xᵢ))², which is least squares on rows multiplied by √wᵢ."""
    rows = np.argsort(-w)[: np.count_nonzero(w)]  # QR is most accurate with the heaviest first
    X, y, w = X[rows], y[rows], w[rows]
    x_mean, y_mean = w @ X / w.sum(), w @ y / w.sum()
    root = np.sqrt(w)
    fit = solve(Centred(root[:, None] * (X - x_mean), root * (y - y_mean), fit_intercept=False))
    coef = fit.theta[1:]
    return y_mean - x_mean @ coef, coef, fit.rank


class LocallyWeighted(NumericRegressor):
    """Predict with a line that is refitted for each query, with Gaussian weights on the examples.

    It keeps the training examples and has no coefficients of its own. Where too few examples have
    any weight to fix the line, `predict` takes the flattest best line and gives a `RankWarning`.

    Args:
        tau: The kernel's width τ, in the features' units. Standardise features whose units differ.
            Any two categories of a feature are a distance 1 apart.

    Examples:
        >>> model = LocallyWeighted(tau=0.5).fit([[0], [1], [2], [3]], [0, 1, 4, 9])
        >>> model.predict([[1.5]]).round(2).tolist()
        [2.54]
    """

    def __init__(self, tau: float = 1.0) -> None:
        self.tau = tau

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Remember the examples. The work is done by `predict`."""
        check_number(self.tau, "tau", above=0)
        X, y, weights = self._training_data(X, y, sample_weight)
        overall = solve(Centred(X, y, weights=weights))
        warn_if_deficient(overall, self._coding.terms)
        self._X, self._y, self._tau = X.copy(), y.copy(), float(self.tau)
        self._kept = self._X, self._y  # however large, since every prediction needs them
        self.rank_ = overall.rank
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The height of each example's own line at that example."""
        queries = self._new_rows(X)
        predictions, deficient = np.empty(len(queries)), []
        for row, query in enumerate(queries):
            line = self._line(query)
            predictions[row] = line.prediction
            if line.rank < self.rank_:
                deficient.append(row + 1)
        if deficient:
            warnings.warn(
                say(
                    "At tau={tau:g}, too few points hold all the weight to fix a line for {n} of "
                    "the queries, first in row {row}. The flattest best line was used. Raise tau, "
                    "or standardise the features.",
                    tau=self._tau,
                    n=len(deficient),
                    row=deficient[0],
                ),
                RankWarning,
                stacklevel=2,
            )
        return predictions

    def line_at(self, query: Any) -> Query:
        """One query's own line, for `explain`. The query is a number, a list, a dict or a table."""
        is_table = isinstance(query, Mapping | Coded) or np.ndim(query) == 2
        rows = self._new_rows(query if is_table else [list(query) if np.ndim(query) else [query]])
        if len(rows) != 1:
            raise ValueError(say("query has {n} rows. Give one, such as query=[2.5].", n=len(rows)))
        return Query(rows[0], self._tau, self._line(rows[0]))

    def _line(self, query: np.ndarray) -> LocalLine:
        if not self._factors:
            return local_line(self._X, self._y, query, self._tau, self._weights)
        A = self._coding.equidistant()  # so that the choice of baseline changes no prediction
        line = local_line(self._X @ A, self._y, query @ A, self._tau, self._weights)
        return line._replace(coef=A @ line.coef)
