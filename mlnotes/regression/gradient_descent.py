"""Gradient descent as a model: what it descends on, when it stops and when it gives up."""

import warnings
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple, Self

import numpy as np

from mlnotes._checks import check_choice, check_number
from mlnotes._language import say, sentences
from mlnotes.estimator import ConvergenceWarning, _familiar
from mlnotes.regression.descent import Update, descend, gradient, loss, safe_schedule
from mlnotes.regression.inputs import TrainingSet, Weights
from mlnotes.regression.landscape import Landscape
from mlnotes.regression.linear import LinearModel

BLOWN_UP = 1e6  # times the loss at the start
HISTORY_IN_FULL = 10_000
# With small batches the gradient stays noisy long after the loss has settled. After each of these
# epochs, a loss that is within that share of its minimum counts as converged.
SETTLED = {100: 1e-4, 500: 1e-3}


class DivergenceError(ValueError):
    """The learning rate is so large that the steps make the loss grow."""


class Epoch(NamedTuple):
    """Where descent stood after `number` passes through the examples, in the data's own units."""

    number: int
    theta: np.ndarray  # the intercept comes first, if there is one
    loss: float


class Replay(NamedTuple):
    """A fit's descent once more, from its first update."""

    landscape: Landscape
    updates: Iterator[Update]
    tol: Any  # the number that "auto" stood for, or None


class GradientDescent(LinearModel):
    """Least squares by repeated steps against the gradient, starting from θ = 0.

    Args:
        learning_rate: η. With a number, each step is exactly θ ← θ − η∇J on the raw features.
            With None, the features and y are standardised and a safe rate is chosen. Features
            so correlated that descent would crawl even then are also decorrelated.
        batch_size: Examples for each step: None for all (batch), 1 for stochastic, or a mini-batch.
        max_iter: The most epochs. None is 200,000 for batch descent and 1,000 otherwise.
        tol: How small the gradient or the step must be. "auto" is 1e-8 for batch descent (1e-10
            once standardised) and 1e-3 otherwise. Small batches at a chosen rate also stop once
            the loss is within 0.1% of its minimum. None runs `max_iter` epochs with no warning.
        fit_intercept: Whether to fit θ₀.
        shuffle: Whether each epoch takes its batches in a new random order.
        random_state: The seed of that order.
        stop: What `tol` limits: every entry of the full "gradient", or of an epoch's "step".
        decay: Epoch t, from 0, uses the rate η/(1 + decay × t). None is a constant rate if you
            gave `learning_rate`, and is otherwise chosen with it.

    Attributes:
        coef_: One coefficient for each feature, in the data's own units.
        intercept_: θ₀.
        n_iter_: The number of epochs.
        stopped_by_: "gradient", "step", "loss" or "max_iter".
        learning_rate_: The rate of the first epoch.
        loss_curve_: J at the start and after each epoch.
        history_: Records of `number`, `theta` and `loss`, at the start and after each epoch.
            Past epoch 10,000 it keeps every hundredth, and the last.

    Raises:
        DivergenceError: From `fit`, if the rate is too large. The message gives 2/λmax.

    Examples:
        >>> X, y = [[1], [2], [3], [4], [5]], [2, 3, 5, 4, 6]
        >>> model = GradientDescent(learning_rate=0.1).fit(X, y)
        >>> model.history_[1].theta.round(4).tolist(), model.history_[-1].theta.round(4).tolist()
        ([0.4, 1.38], [1.3, 0.9])
    """

    def __init__(
        self,
        learning_rate: float | None = None,
        batch_size: int | None = None,
        max_iter: int | None = None,
        tol: float | str | None = "auto",
        fit_intercept: bool = True,
        shuffle: bool = True,
        random_state: Any = 0,
        stop: str = "gradient",
        decay: float | None = None,
    ) -> None:
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.shuffle = shuffle
        self.random_state = random_state
        self.stop = stop
        self.decay = decay

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Descend until a stopping rule is met."""
        self._check_settings()
        landscape = self._landscape(*self._training_data(X, y, sample_weight))
        self._plan(landscape)
        with np.errstate(over="ignore", invalid="ignore"):  # overflow is reported as divergence
            history, losses, rule = self._walk(landscape)
        self.history_, self.loss_curve_, self.stopped_by_ = history, np.array(losses), rule
        self.n_iter_, self.learning_rate_ = history[-1].number, self._rate
        theta = history[-1].theta
        self.intercept_ = float(theta[0]) if self.fit_intercept else 0.0
        self.coef_ = theta[int(self.fit_intercept) :].copy()
        if rule == "max_iter" and self._tol is not None:
            self._warn_of_cap()
        return self

    def replay(self, training: TrainingSet) -> Replay:
        """The updates that `fit` made on `training_set()`, for `explain`."""
        landscape = self._landscape(training.X, training.y, training.weights)
        updates = takewhile(lambda update: update.epoch <= self.n_iter_, self._updates(landscape))
        return Replay(landscape, updates, self._tol)

    def _walk(self, landscape: Landscape) -> tuple[list[Epoch], list[float], str]:
        theta = np.zeros(landscape.X.shape[1])
        losses = [loss(landscape.X, landscape.y, theta) * landscape.y_scale**2]
        history = [Epoch(0, landscape.in_raw_units(theta), losses[0])]
        rule, epochs = None, (update for update in self._updates(landscape) if update.ends_epoch)
        while rule is None:
            update = next(epochs)
            step, theta = update.theta - theta, update.theta
            losses.append(loss(landscape.X, landscape.y, theta) * landscape.y_scale**2)
            self._check_progress(losses, landscape)
            watched = step if self.stop == "step" else gradient(landscape.X, landscape.y, theta)
            rule = self._rule_met(watched, update.epoch)
            if rule != self.stop and self._has_settled(losses[-1], update.epoch, landscape):
                rule = "loss"
            if rule or update.epoch <= HISTORY_IN_FULL or update.epoch % 100 == 0:
                history.append(Epoch(update.epoch, landscape.in_raw_units(theta), losses[-1]))
        return history, losses, rule

    def _rule_met(self, watched: np.ndarray, epoch: int) -> str | None:
        """The three stopping rules: a small gradient, a small step, or enough epochs."""
        if self._tol is not None and np.abs(watched).max() <= self._tol:
            return self.stop
        return "max_iter" if epoch == self._cap else None

    def _has_settled(self, J: float, epoch: int, landscape: Landscape) -> bool:
        if self._is_batch or self.tol != "auto" or not landscape.scaled:
            return False
        shares = [share for after, share in SETTLED.items() if epoch > after]
        return bool(shares) and (1 + max(shares)) * landscape.least_loss >= J

    def _landscape(self, X: np.ndarray, y: np.ndarray, weights: Weights) -> Landscape:
        return Landscape(X, y, weights, self.fit_intercept, scaled=self.learning_rate is None)

    def _updates(self, landscape: Landscape) -> Iterator[Update]:
        rng = np.random.default_rng(self._seed) if self.shuffle else None
        return descend(landscape.X, landscape.y, self._rate, self.batch_size, self._decay, rng)

    def _plan(self, landscape: Landscape) -> None:
        """Settle everything that was left to be chosen."""
        self._is_batch = self.batch_size is None or self.batch_size >= len(landscape.y)
        if self.learning_rate is None:
            self._rate, decay = safe_schedule(landscape.X, self.batch_size)
        else:
            self._rate, decay = float(self.learning_rate), 0.0
        self._decay = decay if self.decay is None else float(self.decay)
        cap, tol = (
            (200_000, 1e-10 if landscape.scaled else 1e-8) if self._is_batch else (1000, 1e-3)
        )
        self._cap, self._tol = self.max_iter or cap, tol if isinstance(self.tol, str) else self.tol
        seed = self.random_state
        is_whole = isinstance(seed, int | np.integer)
        self._seed = seed if is_whole else np.random.default_rng(seed).integers(2**31)

    def _check_progress(self, losses: list[float], landscape: Landscape) -> None:
        blown_up = not losses[-1] <= BLOWN_UP * losses[0]  # written so that NaN counts too
        stalled = self._is_batch and not self._decay and 0 < losses[-2] <= losses[-1]
        if not (blown_up or stalled):
            return
        if not blown_up and self._rate < landscape.limit:
            return  # only rounding, at the minimum
        cause = say(
            "Descent diverges at learning_rate={rate:g}: the loss went from {before:.6g} to "
            "{after:.6g} in epoch {epoch}. Batch descent on these features needs a rate below "
            "2/λmax = {limit:.6g}.",
            rate=self._rate,
            before=losses[-2],
            after=losses[-1],
            epoch=len(losses) - 1,
            limit=landscape.limit,
        )
        batches = ""
        if not self._is_batch:
            safe = 2 / np.max(np.sum(landscape.X**2, axis=1))
            batches = say(
                "Smaller batches can diverge below that, but not below {safe:.6g}.", safe=safe
            )
        remedy = say("Lower learning_rate, or leave it out.")
        raise DivergenceError(sentences([cause, batches, remedy]))

    def _warn_of_cap(self) -> None:
        if self._is_batch and self.learning_rate:
            remedy = say("Raise max_iter, or leave learning_rate out.")
        elif self._is_batch:
            remedy = say("Raise max_iter.")
        elif self._decay:
            remedy = say("Raise max_iter or tol.")
        else:
            remedy = say("At a constant rate small batches only come near the minimum: set decay.")
        cause = say(
            "Descent stopped at max_iter={max_iter} before the {watched} fell to tol={tol:g}, so "
            "it has not converged.",
            max_iter=self._cap,
            watched=say("step" if self.stop == "step" else "gradient", context="what tol limits"),
            tol=self._tol,
        )
        warnings.warn(sentences([cause, remedy]), _familiar(ConvergenceWarning), stacklevel=3)

    def _check_settings(self) -> None:
        if self.learning_rate is not None:
            check_number(self.learning_rate, "learning_rate", above=0)
        for name in ("batch_size", "max_iter"):
            if getattr(self, name) is not None:
                check_number(getattr(self, name), name, at_least=1, whole=True)
        if self.tol is not None and self.tol != "auto":
            check_number(self.tol, "tol", at_least=0)
        if self.decay is not None:
            check_number(self.decay, "decay", at_least=0)
        if not isinstance(self.random_state, np.random.Generator | np.random.RandomState | None):
            check_number(self.random_state, "random_state", at_least=0, whole=True)
        check_choice(self.stop, "stop", ("gradient", "step"))
        check_choice(self.shuffle, "shuffle", (True, False))
