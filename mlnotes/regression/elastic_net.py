"""The elastic net: the lasso's penalty and ridge's together (Zou and Hastie 2005)."""

import warnings
from typing import Any, Self

import numpy as np

from mlnotes._checks import check_number
from mlnotes._language import say
from mlnotes.estimator import ConvergenceWarning, _familiar
from mlnotes.regression.active_set import Problem, sweeps
from mlnotes.regression.inputs import training_data
from mlnotes.regression.linear import Centred, LinearModel, Path, relative
from mlnotes.regression.penalties import penalty_grid


def minimise(
    problem: Problem, alpha: float, l1_ratio: float, start: np.ndarray, tol: float, max_iter: int
) -> tuple[np.ndarray, int]:
    """Sweep until the optimality conditions hold. Returns θ and the number of sweeps."""
    for number, sweep in enumerate(sweeps(problem, alpha, l1_ratio, start), 1):
        if sweep.violation <= tol:
            break
        if number == max_iter:
            warnings.warn(
                say(
                    "Coordinate descent stopped at max_iter={max_iter} with alpha={alpha:g}, "
                    "before it converged: the optimality conditions are out by {violation:.2g}, "
                    "and tol={tol:g}. Raise max_iter or alpha, or drop nearly identical features.",
                    max_iter=max_iter,
                    alpha=alpha,
                    violation=sweep.violation,
                    tol=tol,
                ),
                _familiar(ConvergenceWarning),
                stacklevel=3,
            )
            break
    return sweep.theta, number


def alpha_max(problem: Problem, l1_ratio: float) -> float:
    """The least α at which every coefficient is zero: at θ = 0, no |z| is above the threshold."""
    return float(np.abs(problem.moments).max()) / l1_ratio


class ElasticNet(LinearModel):
    """Minimise RSS/(2m) + α ρ Σ|θⱼ| + α (1 − ρ)/2 Σθⱼ², by coordinate descent.

    The intercept is not penalised. The features are used as they are, so standardise them first
    if their units differ.

    Args:
        alpha: The penalty's strength.
        l1_ratio: ρ, from 0 (ridge, with an α that is m times this one) to 1 (the lasso).
        tol: How nearly the optimality (KKT) conditions must hold, on the scale of a correlation.
        max_iter: The most sweeps. Stopping there gives a `ConvergenceWarning`.
        fit_intercept: Whether to fit θ₀.

    Attributes:
        coef_: One coefficient for each feature. Those that are dropped are exactly 0.
        intercept_: θ₀.
        n_iter_: The number of sweeps.

    Examples:
        >>> model = ElasticNet(alpha=1, l1_ratio=0.5).fit([[-1], [0], [1]], [99, 100, 101])
        >>> model.coef_.round(4).tolist()
        [0.1429]
    """

    def __init__(
        self,
        alpha: float = 1.0,
        l1_ratio: float = 0.5,
        tol: float = 1e-10,
        max_iter: int = 1000,
        fit_intercept: bool = True,
    ) -> None:
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.tol = tol
        self.max_iter = max_iter
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the coefficients with the least penalised loss."""
        check_number(self.alpha, "alpha", at_least=0)
        _check_settings(self.l1_ratio, self.tol, self.max_iter)
        X, y, weights = self._training_data(X, y, sample_weight)
        data = Centred(X, y, self.fit_intercept, relative(weights))
        start = np.zeros(X.shape[1])
        self.coef_, self.n_iter_ = minimise(
            Problem(data), self.alpha, self.l1_ratio, start, self.tol, self.max_iter
        )
        self.intercept_ = data.intercept(self.coef_)
        return self


def enet_path(
    X: Any,
    y: Any,
    *,
    l1_ratio: float = 0.5,
    alphas: Any = 100,
    eps: float = 1e-3,
    tol: float = 1e-10,
    max_iter: int = 1000,
    fit_intercept: bool = True,
    sample_weight: Any = None,
) -> Path:
    """The elastic net's coefficients over a range of penalties.

    The arguments and the result are those of `lasso_path`, with `l1_ratio` as in `ElasticNet`.

    Examples:
        >>> enet_path([[-1], [0], [1]], [99, 100, 101], alphas=[2, 1]).coefs.round(4).tolist()
        [[0.0, 0.1429]]
    """
    _check_settings(l1_ratio, tol, max_iter)
    _, X, y, weights = training_data(X, y, sample_weight, fit_intercept)
    data = Centred(X, y, fit_intercept, relative(weights))
    problem = Problem(data)
    # Pure ridge never reaches zero, so its path starts where a thousandth part of L1 would.
    grid = penalty_grid(alphas, alpha_max(problem, l1_ratio or 1e-3), eps)
    theta, coefs = np.zeros(problem.n), np.empty((problem.n, len(grid)))
    for place, alpha in enumerate(grid):
        # Each fit starts from the one before, which is already close.
        theta, _ = minimise(problem, alpha, l1_ratio, theta, tol, max_iter)
        coefs[:, place] = theta
    return Path(grid, coefs, data.y_mean - data.x_means @ coefs)


def _check_settings(l1_ratio: float, tol: float, max_iter: int) -> None:
    check_number(l1_ratio, "l1_ratio", at_least=0, at_most=1)
    check_number(tol, "tol", at_least=0)
    check_number(max_iter, "max_iter", at_least=1, whole=True)
