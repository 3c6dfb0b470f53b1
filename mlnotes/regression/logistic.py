"""Logistic regression: class probabilities whose log-odds are linear in the features."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np

from mlnotes._checks import InputError, check_number, in_quotes, rereadable
from mlnotes._language import later, say, sentences
from mlnotes.estimator import Classifier, ConvergenceWarning, _familiar, check_classes
from mlnotes.regression.inputs import NumericModel, TrainingSet, Weights
from mlnotes.regression.logistic_basis import Basis
from mlnotes.regression.logistic_loss import sigmoid, softmax
from mlnotes.regression.logistic_newton import Step, newton
from mlnotes.regression.rank import RankWarning

SEPARATIONS = {
    "perfect separation": later(
        "Perfect separation: the features separate the classes without error."
    ),
    "quasi-complete separation": later(
        "Quasi-complete separation: the features rule out a class for some of the examples, as "
        "when a category holds only one class, or one class lies apart from the rest."
    ),
}


class SeparationWarning(UserWarning):
    """The features separate the classes, so the unpenalised log loss has no minimum."""


class Replay(NamedTuple):
    """A fit over again, for `explain`."""

    training: TrainingSet  # without the examples of no weight; y is a position in `classes_`
    C: float
    fit_intercept: bool
    steps: Iterator[Step]


class LogisticRegression(NumericModel, Classifier):
    """A linear classifier that minimises the total log loss plus Σ θⱼ²/(2C), by Newton's method.

    Two classes use the sigmoid, and more use the softmax. The intercept is not penalised. The fit
    converges in any units, but the penalty depends on them, so standardise features whose units
    differ.

    Args:
        C: The inverse of the penalty's strength. `np.inf` means no penalty, and then classes that
            can be separated give a `SeparationWarning`.
        fit_intercept: Whether to fit θ₀.
        max_iter: The most steps. Stopping there gives a `ConvergenceWarning`.
        verbose: Whether to print the loss after each step.

    Attributes:
        classes_: The labels, sorted.
        coef_: A row of coefficients for each class. With two classes there is one row, which gives
            the log-odds of the second.
        intercept_: θ₀ for each row of `coef_`.
        n_iter_: The number of steps.

    Examples:
        >>> X, y = [[0], [0], [1], [1], [1], [1]], ["no", "yes", "no", "yes", "yes", "yes"]
        >>> model = LogisticRegression(C=np.inf).fit(X, y)
        >>> model.predict_proba([[1]]).round(6).tolist()
        [[0.25, 0.75]]
        >>> np.exp(model.coef_).round(6).tolist()  # the odds ratio
        [[3.0]]
    """

    def __init__(
        self, C: float = 1.0, fit_intercept: bool = True, max_iter: int = 100, verbose: int = 0
    ) -> None:
        self.C = C
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the coefficients with the least penalised log loss."""
        self._check_settings()
        labels = rereadable(y)
        X, y, weights = self._training_data(X, labels, sample_weight)
        classes = check_classes(labels, len(y))[0]
        present, X, y, weights = _examples_that_count(X, y, weights)
        if len(present) == 1:
            raise InputError(
                say("has only one class, {label}.", label=in_quotes(classes[present].tolist()[0])),
                say("Logistic regression needs examples of at least two, with weights above zero."),
                subject="y",
            )
        self._fitted_with = float(self.C), bool(self.fit_intercept)
        basis = self._basis(X, weights)
        for number, step in enumerate(islice(newton(basis, y, weights), self.max_iter), 1):
            if self.verbose:
                print(f"Step {number}: J = {step.loss:.10g}")
        self._warn_of_trouble(step, number, basis)
        self.classes_, self.n_iter_ = classes[present], number
        self.intercept_, self.coef_ = step.intercept, step.coef
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """Each class's score θᵀx. With two classes, only the second's: its log-odds."""
        z = self._new_rows(X) @ self.coef_.T + self.intercept_
        return z[:, 0] if len(self.classes_) == 2 else z

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, in the order of `classes_`."""
        z = self.decision_function(X)
        return sigmoid(np.column_stack([-z, z])) if z.ndim == 1 else softmax(z)

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class. A tie goes to the first."""
        z = self.decision_function(X)
        return self.classes_[(z > 0).astype(int) if z.ndim == 1 else z.argmax(axis=1)]

    def replay(self, training: TrainingSet) -> Replay:
        """The steps that `fit` took, and the settings that it had, for `explain`."""
        _, X, y, weights = _examples_that_count(training.X, training.y, training.weights)
        steps = islice(newton(self._basis(X, weights), y, weights), self.n_iter_)
        counted = training._replace(X=X, y=y, weights=None if np.all(weights == 1) else weights)
        return Replay(counted, *self._fitted_with, steps)

    def _target(self, y: Any, rows: int) -> np.ndarray:
        return check_classes(y, rows)[1]

    def _basis(self, X: np.ndarray, weights: np.ndarray) -> Basis:
        C, fit_intercept = self._fitted_with
        return Basis(X, 1 / C / weights.sum(), fit_intercept)

    def _check_settings(self) -> None:
        if not (isinstance(self.C, float | np.floating) and np.isposinf(self.C)):
            try:
                check_number(self.C, "C", at_least=1e-100)
            except InputError:
                raise InputError(
                    say(
                        "must be a positive number (at least 1e-100), but it is {value!r}.",
                        value=self.C,
                    ),
                    say("For no penalty, use C=np.inf."),
                    subject="C",
                ) from None
        check_number(self.max_iter, "max_iter", at_least=1, whole=True)

    def _warn_of_trouble(self, last: Step, steps: int, basis: Basis) -> None:
        kind: type[Warning]
        if last.ending in SEPARATIONS:
            kind = SeparationWarning
            outcome = say(
                "With no penalty the loss keeps falling as the coefficients grow, so their size "
                "means nothing. Give C a finite value, such as 1."
            )
            message = sentences([say(SEPARATIONS[last.ending]), outcome])
        elif last.ending != "minimum":
            kind = _familiar(ConvergenceWarning)
            cause = say("Newton's method stopped at step {n}, before it converged.", n=steps)
            remedy = say("Lower C." if last.ending == "stall" else "Raise max_iter, or lower C.")
            message = sentences([cause, remedy])
        elif basis.is_deficient and np.isinf(float(self.C)):
            kind = RankWarning
            message = say(
                "Some features are constant or are linear combinations of others, so many sets of "
                "coefficients fit equally well. The smallest was chosen. Drop the redundant "
                "features, or give C a finite value."
            )
        else:
            return
        warnings.warn(message, kind, stacklevel=3)


def _examples_that_count(
    X: np.ndarray, y: np.ndarray, weights: Weights
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The classes that have any weight, and then X, y and the weights of their examples."""
    if weights is None:
        weights = np.ones(len(y))
    else:
        X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
    present, y = np.unique(y.astype(int), return_inverse=True)
    return present, X, y, weights
