"""Polynomial regression: least squares on powers, which is still linear in the coefficients."""

import math
import warnings
from typing import Any, Self

import numpy as np

from mlnotes._checks import check_number
from mlnotes._language import say
from mlnotes.regression.dummies import Coding
from mlnotes.regression.inputs import NumericRegressor, Weights
from mlnotes.regression.linear import Centred, centre
from mlnotes.regression.rank import RankWarning
from mlnotes.regression.solver import solve
from mlnotes.regression.summary import Summary, summarise

MAX_DEGREE, MAX_TERMS = 100, 2000
MOST_HELD = 2**20  # values of the terms, above which they are made a block of examples at a time


class Basis:
    """Chebyshev polynomials of each feature, after the feature is moved into [−1, 1].

    They make the same curves as 1, x, x², …. But raw powers look so much alike that rounding
    cannot tell them apart, and these do not.
    """

    def __init__(self, X: np.ndarray, powers: np.ndarray) -> None:
        low, high = X.min(axis=0), X.max(axis=0)
        self.middles, self.radii = (low + high) / 2, np.where(high > low, (high - low) / 2, 1.0)
        self.degree, self.powers = int(powers.max()), powers

    def evaluate(self, X: np.ndarray) -> np.ndarray:
        """One column for each term, starting with the constant."""
        terms = np.ones((len(X), len(self.powers)))
        for t, powers in zip(((X - self.middles) / self.radii).T, self.powers.T, strict=True):
            terms *= np.polynomial.chebyshev.chebvander(t, self.degree)[:, powers]
        return terms

    def to_raw_powers(self) -> np.ndarray:
        """The matrix that turns coefficients of these terms into coefficients of raw powers."""
        change = np.ones((len(self.powers), len(self.powers)))
        for middle, radius, powers in zip(self.middles, self.radii, self.powers.T, strict=True):
            change *= _multiplied_out(middle, radius, self.degree)[np.ix_(powers, powers)]
        return change


def centred_terms(basis: Basis, X: np.ndarray, y: np.ndarray, weights: Weights) -> Centred:
    """The terms and y, centred. Those of a large table are reduced to a triangle as they are made.

    With the constant term first, the first row of R in [terms y] = QR holds the means, and the
    other rows are the R of the centred table.
    """
    if len(blocks := _blocks(basis, len(X))) == 1:
        return Centred(basis.evaluate(X)[:, 1:], y, weights=weights)
    weights = np.ones(len(y)) if weights is None else weights
    y, y_mean = centre(y, weights)
    R: Any = np.empty((0, len(basis.powers) + 1))
    for rows in blocks:
        block = np.sqrt(weights[rows, None]) * np.column_stack([basis.evaluate(X[rows]), y[rows]])
        R = np.linalg.qr(np.vstack([R, block]), mode="r")
    data = Centred(R[1:, 1:-1], R[1:, -1], fit_intercept=False)
    data.has_intercept, data.x_means, data.y_mean = True, R[0, 1:-1] / R[0, 0], y_mean
    data.m, data.n_rows = float(weights.sum()), len(y)
    return data


def _blocks(basis: Basis, m: int) -> list[slice]:
    size = max(MOST_HELD // len(basis.powers), len(basis.powers))
    return [slice(start, start + size) for start in range(0, max(m, 1), size)]


def powers_up_to(degree: int, coding: Coding) -> np.ndarray:
    """Each term's power of each column: 1, then a, b, then a², ab, b², and so on.

    A term has at most one dummy variable of each feature, since d² = d, and two of them give 0.
    """
    n, columns = len(coding.terms), coding.columns
    follows = list(range(n))  # the first column that may come after each, in a term
    for name in coding.factors:
        for j in columns[name]:
            follows[j] = columns[name][-1] + 1
    terms: list[list[int]] = [[]]
    for term in terms:  # which grows, a degree at a time
        if len(term) < degree:
            terms += [[*term, j] for j in range(follows[term[-1]] if term else 0, n)]
    return np.array([np.bincount(np.array(term, dtype=np.intp), minlength=n) for term in terms])


def count_terms(degree: int, coding: Coding) -> int:
    """How many rows `powers_up_to` would have, apart from the constant's."""
    numeric = len(coding.features) - len(coding.factors)
    by_degree = [1] + [math.comb(numeric + d - 1, d) for d in range(1, degree + 1)]
    for factor in coding.factors.values():
        for d in range(degree, 0, -1):
            by_degree[d] += len(factor.coded) * by_degree[d - 1]
    return sum(by_degree) - 1


def _multiplied_out(middle: float, radius: float, degree: int) -> np.ndarray:
    """Column k holds the raw coefficients of Tₖ(t), where t = (x − middle)/radius."""
    T = np.eye(degree + 1)
    for k in range(1, degree + 1):
        times_t = (np.roll(T[:, k - 1], 1) - middle * T[:, k - 1]) / radius
        T[:, k] = times_t if k == 1 else 2 * times_t - T[:, k - 2]
    return T


class PolynomialRegression(NumericRegressor):
    """The least-squares polynomial. With several features it includes their products.

    A dummy variable is multiplied by other features, but is not raised to a power.

    Args:
        degree: The highest total power, from 0 to 100. There can be at most 2,000 terms.

    Attributes:
        coef_: The coefficients of the raw powers: of x, x², … for one feature. `predict` does
            not use them, and so stays accurate where adding up raw powers would not.
        intercept_: The constant term.
        powers_: For each entry of `coef_`, its power of each numeric feature or dummy variable.
        terms_: For each entry of `coef_`, its name, such as "a^2 b".

    Examples:
        >>> model = PolynomialRegression(2).fit([[0], [1], [2], [3]], [1, 6, 17, 34])
        >>> round(model.intercept_, 6), model.coef_.round(6).tolist()
        (1.0, [2.0, 3.0])
    """

    def __init__(self, degree: int = 2) -> None:
        self.degree = degree

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The first release stored the names, which now follow from the powers.
        super().__setstate__({name: value for name, value in state.items() if name != "terms_"})

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit in a well-conditioned basis, then multiply the answer out into raw powers."""
        X, y, weights = self._training_data(X, y, sample_weight)
        if weights is not None:  # an example that does not count must not stretch the basis
            X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        basis = Basis(X, powers_up_to(self._checked_degree(), self._coding))
        data = centred_terms(basis, X, y, weights)
        data.sizes = np.full(data.X.shape[1], math.sqrt(data.m))  # every term lies in [−1, 1]
        solution = solve(data)
        with np.errstate(all="ignore"):
            change = basis.to_raw_powers()
            raw = solution._replace(
                theta=change @ solution.theta,
                spread=change @ solution.spread,
                determined=np.full(len(change), solution.determined.all()),
            )
        self._check_answer(raw.theta, solution.rank)
        self._basis, self._theta = basis, solution.theta
        self.intercept_, self.coef_ = float(raw.theta[0]), raw.theta[1:]
        self.powers_ = basis.powers[1:]
        self._summary = summarise(raw, data, self.terms_)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The polynomial's value at each example."""
        X = self._new_rows(X)
        with np.errstate(all="ignore"):
            blocks = _blocks(self._basis, len(X))
            predictions = np.concatenate([self._basis.evaluate(X[b]) @ self._theta for b in blocks])
        if not (finite := np.isfinite(predictions)).all():
            raise ValueError(
                say(
                    "Row {row} is so far from the training set that the polynomial overflows "
                    "there. Check its units, or lower the degree.",
                    row=finite.argmin() + 1,
                )
            )
        return predictions

    @property
    def terms_(self) -> list[str]:
        """The name of each entry of `coef_`."""
        names = self.coding_.terms
        return [_term_name(names, powers) for powers in self.powers_]

    @property
    def rank_(self) -> int:
        """The number of independent terms, not counting the constant."""
        self._check_fitted()
        return self._summary.df_model

    def summary(self) -> Summary:
        """Standard errors, t and p values of the raw powers' coefficients, with R² and F."""
        self._check_fitted()
        self._check_weights_are_counts("summary()")
        return self._summary

    def _checked_degree(self) -> int:
        check_number(self.degree, "degree", at_least=0, at_most=MAX_DEGREE, whole=True)
        terms = count_terms(int(self.degree), self._coding)
        if terms > MAX_TERMS:
            raise ValueError(
                say(
                    "Degree {degree} in {n} features makes {terms} terms, and the limit is "
                    "{limit}. Lower the degree, or drop features.",
                    degree=self.degree,
                    n=self.n_features_in_,
                    terms=terms,
                    limit=MAX_TERMS,
                )
            )
        return int(self.degree)

    def _check_answer(self, theta: np.ndarray, rank: int) -> None:
        if not np.isfinite(theta).all():
            raise ValueError(
                say(
                    "At degree {degree} the coefficients of the raw powers overflow. Change the "
                    "features' units, or lower the degree.",
                    degree=self.degree,
                )
            )
        if rank + 1 < len(theta):
            warnings.warn(
                say(
                    "The design is rank-deficient: degree {degree} has {n} coefficients, but the "
                    "examples fix only {fixed}. Many polynomials fit equally well, and this is one "
                    "of them. Lower the degree, or add new examples.",
                    degree=self.degree,
                    n=len(theta),
                    fixed=rank + 1,
                ),
                RankWarning,
                stacklevel=3,
            )


def _term_name(names: list[str], powers: np.ndarray) -> str:
    used = [(name, power) for name, power in zip(names, powers, strict=True) if power]
    return " ".join(name if power == 1 else f"{name}^{power}" for name, power in used)
