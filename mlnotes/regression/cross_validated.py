"""Ridge, the lasso and the elastic net, with the penalty that predicts validation examples best."""

import warnings
from collections.abc import Callable, Iterable
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np

from mlnotes._checks import check_number
from mlnotes.estimator import ConvergenceWarning, _familiar
from mlnotes.evaluation import folds
from mlnotes.regression.elastic_net import enet_path
from mlnotes.regression.lasso import lasso_path
from mlnotes.regression.linear import Centred, LinearModel, Path, centre
from mlnotes.regression.ridge import ridge_path

WORTHWHILE = 0.01  # a rise in the validation R² for which the range of penalties is widened
PROBES, MOST_WIDENINGS = 8, 4

Fold = tuple[np.ndarray, np.ndarray]


class Search(NamedTuple):
    """The fits to all the examples, and their validation errors by penalty (rows) and fold."""

    path: Path
    errors: np.ndarray

    @property
    def least_error(self) -> float:
        return float(self.errors.mean(axis=1).min())


class Validation(NamedTuple):
    """The examples and their folds. `fit_path` takes X, y, `alphas` and `sample_weight`."""

    fit_path: Callable[..., Path]
    X: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    splits: list[Fold]

    def search(self, alphas: Any) -> Search:
        """Score every penalty on every fold."""
        fit_path, X, y, weights, splits = self
        whole, errors = fit_path(X, y, alphas=alphas, sample_weight=weights), []
        for train, held_out in splits:
            path = fit_path(X[train], y[train], alphas=whole.alphas, sample_weight=weights[train])
            predicted = X[held_out] @ path.coefs + path.intercepts
            w = weights[held_out]
            errors.append(w @ (y[held_out, None] - predicted) ** 2 / w.sum())
        return Search(whole, np.transpose(errors))

    def beyond(self, found: Search, negligible: float) -> Search | None:
        """A search of a few penalties outside those tried, if one of them is clearly better.

        At the penalty `negligible`, not even the feature in the smallest units is shrunk.
        """
        alphas, best = found.path.alphas, found.errors.mean(axis=1).argmin()
        probes: list[float] = []
        if alphas[-1] > 0 and (best == len(alphas) - 1 or alphas[-1] > 10 * negligible):
            weakest = max(min(negligible, alphas[-1] / 1000), 1e-300)
            probes += np.geomspace(alphas[-1], weakest, PROBES + 1)[1:].tolist()
        if best == 0 and alphas[0] > 0:
            probes += [alphas[0] * 10**k for k in (1, 2, 4)]
        if not probes:
            return None
        with warnings.catch_warnings():  # the user did not ask for these fits
            warnings.simplefilter("ignore", _familiar(ConvergenceWarning))
            probed = self.search(probes)
        variance = np.average(centre(self.y, self.weights)[0] ** 2, weights=self.weights)
        return probed if found.least_error - probed.least_error > WORTHWHILE * variance else None


class CrossValidated(LinearModel):
    """A penalised model that chooses its own α. Subclasses say which paths to search."""

    alphas: Any
    cv: Any
    random_state: int | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Score every penalty on every fold, then keep the best one's fit to all the examples."""
        X, y, weights = self._training_data(X, y, sample_weight)
        paths = self._paths(Centred(X, y, weights=weights))
        weights = np.ones(len(y)) if weights is None else weights
        splits = self._folds(X, y, weights)
        found = [
            self._search(Validation(fit_path, X, y, weights, splits), negligible)
            for fit_path, negligible in paths
        ]
        winner = int(np.argmin([search.least_error for search, _ in found]))
        (whole, errors), better = found[winner]
        best, simplest = best_and_simplest(errors)
        self.alpha_, self.alpha_1se_ = float(whole.alphas[best]), float(whole.alphas[simplest])
        self.coef_, self.intercept_ = whole.coefs[:, best].copy(), float(whole.intercepts[best])
        self._keep([search for search, _ in found], winner)
        if better is not None and better.least_error < errors[best].mean() - _standard_error(
            errors[best]
        ):
            alpha = better.path.alphas[better.errors.mean(axis=1).argmin()]
            warnings.warn(
                f"The best alpha lies beyond the edge of the grid: alpha={alpha:.3g} has a "
                f"validation error of {better.least_error:.4g}, against "
                f"{errors[best].mean():.4g} for the chosen alpha={self.alpha_:.3g}. Widen the "
                "range of alphas, and standardise the features if their scales differ.",
                stacklevel=2,
            )
        return self

    def _search(self, validation: Validation, negligible: float) -> tuple[Search, Search | None]:
        """The search to keep, and any better one outside it. Only our own grid may be widened."""
        found = validation.search(self.alphas)
        better = validation.beyond(found, negligible)
        for _ in range(MOST_WIDENINGS if isinstance(self.alphas, Integral) else 0):
            if better is None or self.alphas == 1:
                break
            tried = np.append(found.path.alphas, better.path.alphas)
            found = validation.search(np.geomspace(tried.max(), tried.min(), int(self.alphas)))
            better = validation.beyond(found, negligible)
        return found, better

    def _folds(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> list[Fold]:
        if hasattr(self.cv, "split") and not isinstance(self.cv, str):
            splits = list(self.cv.split(X, y))
        elif isinstance(self.cv, Iterable) and not isinstance(self.cv, str):
            splits = list(self.cv)
            check_number(len(splits), "The number of folds in cv", at_least=2)
        else:
            check_number(self.cv, "cv", at_least=2, whole=True)
            if self.cv > len(y):
                raise ValueError(
                    f"cv={self.cv} folds cannot be made of {len(y)} sample(s). Lower cv."
                )
            splits = folds(len(y), self.cv, self.random_state)
        for fold, (train, held_out) in enumerate(splits, 1):
            if not (weights[train].any() and weights[held_out].any()):
                raise ValueError(
                    f"Fold {fold} has no example with a sample_weight above zero to train or to "
                    "validate on. Drop the examples of weight zero, or change cv."
                )
        return splits

    def _keep(self, searches: list[Search], winner: int) -> None:
        self.alphas_, self.mse_path_ = searches[winner].path.alphas, searches[winner].errors

    def _paths(self, data: Centred) -> list[tuple[Callable[..., Path], float]]:
        """Each path function to try, with a penalty that is negligible for every feature."""
        raise NotImplementedError


def negligible_for_net(data: Centred, l1_ratio: float) -> float:
    """An α at which neither part of the penalty shrinks any feature by more than a thousandth."""
    s_x, s_y = np.sqrt(smallest_variation(data) / data.m), np.sqrt(data.y @ data.y / data.m) or 1.0
    return float(1e-3 / (l1_ratio / s_x / s_y + (1 - l1_ratio) / s_x**2))


def smallest_variation(data: Centred) -> float:
    """The sum of squares of the feature that varies least, among those that vary."""
    varying = data.squares[data.squares > (1e-12 * data.sizes) ** 2]
    return float(varying.min()) if varying.size else 1.0


def best_and_simplest(errors: np.ndarray) -> tuple[int, int]:
    """The row of least mean error, and the first row within one standard error of it."""
    errors = errors / (errors.max() or 1.0)
    means = errors.mean(axis=1)
    best = int(means.argmin())
    return best, int(np.argmax(means <= means[best] + _standard_error(errors[best])))


def _standard_error(errors: np.ndarray) -> float:
    """That of the mean of the folds' errors. One fold gives no estimate of it."""
    scale = errors.max() or 1.0  # or the squares could overflow
    return scale * (errors / scale).std(ddof=1) / np.sqrt(len(errors)) if len(errors) > 1 else 0.0


class LassoCV(CrossValidated):
    """The lasso, with α chosen by cross-validation.

    Args:
        alphas: The penalties to try, or how many, as in `lasso_path`. If one outside that range
            is clearly better, a count is spread over a wider range, and a list gives a warning.
        cv: A number of interleaved folds: example i is validated in fold i mod `cv`, whereas
            scikit-learn's folds are consecutive. Or a list of (training, validation) positions,
            or a scikit-learn splitter.
        random_state: A seed, to shuffle the examples before they are dealt into folds.

    Attributes:
        alpha_: The penalty with the least mean validation error.
        alpha_1se_: The strongest penalty within one standard error of that.
        alphas_: The penalties tried, strongest first.
        mse_path_: The validation mean squared error, by penalty (rows) and fold (columns).
        coef_: The coefficients at `alpha_`, fitted to all the examples.
        intercept_: θ₀.

    Examples:
        >>> from mlnotes.datasets import load
        >>> LassoCV(alphas=[10, 0.1]).fit(*load("study").split()).alpha_
        0.1
    """

    def __init__(self, alphas: Any = 100, cv: Any = 5, random_state: int | None = None) -> None:
        self.alphas = alphas
        self.cv = cv
        self.random_state = random_state

    def _paths(self, data: Centred) -> list[tuple[Callable[..., Path], float]]:
        return [(lasso_path, negligible_for_net(data, 1.0))]


class RidgeCV(CrossValidated):
    """Ridge, with α chosen by cross-validation. Arguments and attributes are as in `LassoCV`.

    Examples:
        >>> from mlnotes.datasets import load
        >>> RidgeCV(alphas=[100, 1]).fit(*load("study").split()).alpha_
        1.0
    """

    def __init__(self, alphas: Any = 50, cv: Any = 5, random_state: int | None = None) -> None:
        self.alphas = alphas
        self.cv = cv
        self.random_state = random_state

    def _paths(self, data: Centred) -> list[tuple[Callable[..., Path], float]]:
        return [(ridge_path, 1e-5 * smallest_variation(data))]


class ElasticNetCV(CrossValidated):
    """The elastic net, with α chosen by cross-validation as in `LassoCV`.

    `l1_ratio` may be a list to choose from. `mse_path_` then has one more axis in front, for the
    ratios, and so has `alphas_` unless the penalties were given. `l1_ratio_` is the one chosen.

    Examples:
        >>> from mlnotes.datasets import load
        >>> ElasticNetCV(alphas=[10, 0.1]).fit(*load("study").split()).alpha_
        0.1
    """

    def __init__(
        self, l1_ratio: Any = 0.5, alphas: Any = 100, cv: Any = 5, random_state: int | None = None
    ) -> None:
        self.l1_ratio = l1_ratio
        self.alphas = alphas
        self.cv = cv
        self.random_state = random_state

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The first release took one ratio, and did not record it as the one chosen.
        super().__setstate__(
            ({"l1_ratio_": state["l1_ratio"]} if "alpha_" in state else {}) | state
        )

    def _paths(self, data: Centred) -> list[tuple[Callable[..., Path], float]]:
        return [
            (partial(enet_path, l1_ratio=rho), negligible_for_net(data, rho))
            for rho in self._ratios()
        ]

    def _keep(self, searches: list[Search], winner: int) -> None:
        super()._keep(searches, winner)
        self.l1_ratio_ = self._ratios()[winner]
        if len(searches) > 1:
            self.mse_path_ = np.array([search.errors for search in searches])
            if isinstance(self.alphas, Integral):
                self.alphas_ = np.array([search.path.alphas for search in searches])

    def _ratios(self) -> list[float]:
        ratios = np.atleast_1d(np.array(self.l1_ratio, dtype=object)).tolist()
        if not ratios:
            raise ValueError("l1_ratio is empty. Give a number from 0 to 1, or a list of them.")
        for ratio in ratios:
            check_number(ratio, "l1_ratio", at_least=0, at_most=1)
        return [float(ratio) for ratio in ratios]
