"""The closed forms made safe for large tables and for dependent or badly scaled features.

The methods are those of Golub and Van Loan, Matrix Computations, chapter 5.
"""

import warnings
from typing import Any, NamedTuple

import numpy as np

from mlnotes._checks import in_quotes
from mlnotes._language import say
from mlnotes._text import listed
from mlnotes.regression.closed_form import least_squares, ridge
from mlnotes.regression.linear import Centred
from mlnotes.regression.rank import Dependence, RankWarning, rank_tolerance

WELL_CONDITIONED = 1e6  # the normal equations then lose at most six of sixteen digits
BLOCK_ROWS = 1024


class Solution(NamedTuple):
    """A least-squares fit, with what its standard errors need. θ starts with the intercept."""

    theta: np.ndarray
    rank: int  # of the features, after any centring
    rss: float
    spread: np.ndarray  # the covariance of θ is σ² · spread · spreadᵀ
    determined: np.ndarray  # which entries of θ are the same in every best fit
    dependence: Dependence | None = None  # if the rank is not full


def solve(data: Centred) -> Solution:
    """Minimise ‖y − Xθ‖², on a table that is first reduced to n + 1 rows."""
    m, n = data.n_rows, data.X.shape[1]
    triangle = triangulate(data.X, data.y)
    R, rotated_y = triangle[:n, :n], triangle[:n, n]
    # Rank is judged on features of one size, or a feature in small units would pass for zero.
    singular_values = np.linalg.svd(R / data.sizes, compute_uv=False)
    rank = int(np.sum(singular_values > rank_tolerance(m, n)))
    if rank == n:
        coef, inverse = least_squares(R, rotated_y), np.linalg.inv(R)
        determined, dependence = np.ones(n + 1, dtype=bool), None
    else:
        dependence = Dependence(R, data.sizes, rank, rank_tolerance(m, n))
        coef, inverse = dependence.shortest_solution(rotated_y)
        determined = dependence.determined(data.x_means)
    rss = float(np.sum((triangle[:, n] - triangle[:, :n] @ coef) ** 2))
    theta = np.append(data.intercept(coef), coef)
    return Solution(theta, rank, rss, _spread(data, inverse), determined, dependence)


def triangulate(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The R of [X y] = QR: at most n + 1 rows, on which every θ has the RSS that it had before."""
    # A block of rows at a time stays in the processor's cache, and Q is never stored.
    block = max(BLOCK_ROWS, 8 * X.shape[1])
    triangle: Any = np.empty((0, X.shape[1] + 1))
    for start in range(0, len(X), block):
        rows = np.column_stack([X[start : start + block], y[start : start + block]])
        triangle = np.linalg.qr(np.vstack([triangle, rows]), mode="r")
    return triangle


def _spread(data: Centred, inverse: np.ndarray) -> np.ndarray:
    """How noise in y reaches θ: through the coefficients, and through ȳ to the intercept."""
    through_mean = np.zeros(len(inverse) + 1)
    through_mean[0] = data.has_intercept / np.sqrt(data.m)
    return np.column_stack([through_mean, np.vstack([-data.x_means @ inverse, inverse])])


def warn_if_deficient(solution: Solution, names: list[str]) -> None:
    if solution.rank < len(names):
        free = [name for name, ok in zip(names, solution.determined[1:], strict=True) if not ok]
        features = listed([*map(in_quotes, free[:8]), *["…"] * (len(free) > 8)])
        warnings.warn(
            say(
                "The design is rank-deficient: {n} feature(s), but rank {rank}. The data do not "
                "fix the coefficients of {features}, so this is the best fit of minimum norm. Drop "
                "features that are constant or follow from others, add examples, or use a ridge "
                "penalty.",
                n=len(names),
                rank=solution.rank,
                features=features,
            ),
            RankWarning,
            stacklevel=3,
        )


def solve_ridge(data: Centred, alpha: float) -> np.ndarray:
    """Solve (XᵀX + αI)θ = Xᵀy, by a route that suits the table's shape and conditioning."""
    m, n = data.X.shape
    if alpha == 0:
        return solve(data).theta[1:]
    if n > m:
        # The answer is a mixture of the rows, so the same problem can be posed in m columns.
        Q, R = np.linalg.qr(data.X.T)
        return Q @ _by_extra_rows(R.T, data.y, alpha)
    matrix = data.gram + alpha * np.eye(n)
    if data.is_small and _is_well_conditioned(matrix):
        return ridge(data.X, data.y, alpha)
    # A large table's XᵀX is formed once for a whole path. Scaling it takes out the features' units.
    scales = np.sqrt(np.diag(matrix))
    balanced = matrix / scales / scales[:, None]
    if _is_well_conditioned(balanced):
        return np.linalg.solve(balanced, data.moments / scales) / scales
    return _by_extra_rows(data.X, data.y, alpha)


def _is_well_conditioned(matrix: np.ndarray) -> bool:
    least, greatest = np.linalg.eigvalsh(matrix)[[0, -1]]
    return bool(greatest < WELL_CONDITIONED * least)


def _by_extra_rows(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    """Ridge is least squares with n more rows, each of which asks √α·θⱼ to be 0."""
    n, triangle = X.shape[1], triangulate(X, y)
    rows = np.vstack([triangle, np.sqrt(alpha) * np.eye(n, n + 1)])
    return solve(Centred(rows[:, :n], rows[:, n], fit_intercept=False)).theta[1:]
