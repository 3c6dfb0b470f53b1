"""Gradient boosting (Friedman 2001): gradient descent in which each step is a regression tree."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mlnotes._checks import InputError, check_choice, check_number
from mlnotes._language import say
from mlnotes.ensembles.ensemble import Ensemble, EnsembleRecord, normalised
from mlnotes.ensembles.losses import LogLoss, Loss, SquaredError
from mlnotes.ensembles.members import Grower, Member, MemberRegressor, Plan
from mlnotes.ensembles.sampling import FeatureDraw, Urn, features_to_try, seeds_from
from mlnotes.estimator import Classifier, Regressor, check_classes
from mlnotes.tables import Table
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.splits import first_highest

DIVERGED = 1e120  # residuals beyond this are about to overflow when they are squared


class Round(NamedTuple):
    """One round: the old scores, their residuals, its trees, their outputs and the new scores."""

    before: np.ndarray
    residuals: np.ndarray
    trees: list[Member]
    step: np.ndarray
    after: np.ndarray


def gradient_boost(
    examples: Examples,
    Y: np.ndarray,
    loss: Loss,
    fit_trees: Callable[[np.ndarray], list[Member]],
    learning_rate: float,
) -> Iterator[Round]:
    """Start from a constant. Then fit a tree to the negative gradient, and take a small step."""
    F = np.tile(loss.best_constant(Y, examples.weights), (len(Y), 1))
    while True:
        residuals = loss.negative_gradient(Y, F)
        trees = fit_trees(residuals)  # one, or with more than two classes one for each
        for tree in trees:
            tree.set_values(loss.leaf_value)
        step = np.column_stack([tree.outputs(examples) for tree in trees])
        before, F = F, F + learning_rate * step
        yield Round(before, residuals, trees, step, F)


@dataclass(frozen=True)
class BoostingRecord(EnsembleRecord):
    """Gradient boosting's record.

    Attributes:
        Y: The targets, with a column for each tree of a round.
        loss: What was minimised.
        learning_rate: The factor on each step.
        start: The constant scores before the first round.
        rounds: Runs the rounds again, one at a time, since the fit does not store their scores.
    """

    Y: np.ndarray
    loss: Loss
    learning_rate: float
    start: np.ndarray
    rounds: Callable[[], Iterator[Round]]


class GradientBoosting(Ensemble):
    """What the two gradient boosters share.

    Attributes:
        estimators_: The regression trees, with a row for each round. There is one column, or with
            more than two classes one for each.
        train_score_: After each round, the loss on that round's examples. As in scikit-learn it is
            the mean squared error, or the mean log loss, doubled if there are two classes.
    """

    loss: str
    learning_rate: float
    subsample: float
    min_samples_split: float
    min_samples_leaf: float
    max_depth: int | None
    random_state: Any
    max_features: float | str | None
    _Y: np.ndarray
    _loss: Loss

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of the fall in the residuals' squared error, over all the trees."""
        self._check_fitted()
        falls = np.zeros(self.n_features_in_)
        for tree in self.estimators_.flat:
            fall = tree.root_.error - sum(leaf.error for leaf in tree.root_.leaves())
            falls += tree.feature_importances_ * fall / tree.root_.weight
        return normalised(falls)

    def fit_record(self) -> BoostingRecord:
        """What `explain` needs to know of the fit. Its fields may change between releases."""
        self._check_fitted()
        own = self._Y, self._loss, self._learning_rate, self._start, self._rounds
        return BoostingRecord(self._examples, self._new_examples, *own)

    def _fit(self, table: Table, y: Any, sample_weight: Any) -> None:
        check_number(self.learning_rate, "learning_rate", at_least=0)
        check_number(self.subsample, "subsample", above=0, at_most=1)
        limits = self.max_depth, self.min_samples_split, self.min_samples_leaf
        self._template = MemberRegressor("squared_error", *limits)
        self._read(table, y, sample_weight)
        self._learning_rate, self._subsample = self.learning_rate, self.subsample
        self._n_tried = features_to_try(self.max_features, self.n_features_in_)
        self._seeds = seeds_from(self.random_state, self.n_estimators)
        self._start = self._loss.best_constant(self._Y, self._examples.weights)
        trees = np.empty((self.n_estimators, self._Y.shape[1]), dtype=object)
        scores = np.empty(self.n_estimators)
        for t, step in enumerate(self._with_progress(self._rounds(), "Round")):
            if not abs(step.after).max() < DIVERGED and isinstance(self._loss, SquaredError):
                raise InputError(
                    say("is so large that the predictions diverge by round {t}.", t=t + 1),
                    say("Use one of at most 1."),
                    subject="learning_rate",
                )
            trees[t], scores[t] = step.trees, self._train_score(step)
        self.estimators_, self.train_score_ = trees, scores

    def _read(self, table: Table, y: Any, sample_weight: Any) -> None:
        """Set `_examples`, `_Y` and `_loss`."""
        raise NotImplementedError

    def _rounds(self) -> Iterator[Round]:
        examples = self._examples
        is_random = self._subsample < 1 or self._n_tried < len(examples.features)
        grower, urn = Grower(self._template, examples), Urn(examples) if is_random else None
        fit_trees = partial(self._fit_trees, grower, urn, iter(self._seeds))
        rounds = gradient_boost(examples, self._Y, self._loss, fit_trees, self._learning_rate)
        return (next(rounds) for _ in self._seeds)

    def _fit_trees(
        self, grower: Grower, urn: Urn | None, seeds: Iterator[int], residuals: np.ndarray
    ) -> list[Member]:
        samples = [replace(self._examples, y=column) for column in residuals.T]
        if urn is None:
            return list(grower.trees([Plan(sample) for sample in samples]))
        seed = next(seeds)
        drawn = urn.subsample(self._subsample, seed)
        plans = [
            Plan(sample.take(drawn), FeatureDraw(self._n_tried, urn.ranks, own))
            for sample, own in zip(samples, seeds_from(seed, len(samples)), strict=True)
        ]
        return list(grower.trees(plans))

    def _train_score(self, step: Round) -> float:
        sample = step.trees[0].plan.sample()
        losses = self._loss.score(self._Y, step.after)
        losses = losses[self._examples.rows.searchsorted(sample.rows)]
        is_deviance = isinstance(self._loss, LogLoss) and self._loss.K == 2
        return float(np.average(losses, weights=sample.weights)) * (2 if is_deviance else 1)

    def _staged_scores(self, X: Any) -> Iterator[np.ndarray]:
        examples = self._new_examples(X)
        F = self._start
        for trees in self.estimators_:
            step = np.column_stack([tree.outputs(examples) for tree in trees])
            F = F + self._learning_rate * step
            yield F

    def _scores(self, X: Any) -> np.ndarray:
        return deque(self._staged_scores(X), maxlen=1)[0]


class GradientBoostingRegressor(GradientBoosting, Regressor):
    """A sum of small trees, each fitted to the residuals of those before it.

    Args:
        loss: "squared_error".
        learning_rate: The shrinkage ν, a factor on each tree's output.
        n_estimators: The number of rounds.
        subsample: The share of the examples that each round draws, without replacement.
        min_samples_split: The fewest examples that a node needs to be split. A float is a share.
        min_samples_leaf: The fewest examples that a split may leave on a side. A float is a share.
        max_depth: The most splits on any path of a tree, or None for no limit.
        random_state: A seed, which matters only with `subsample` or `max_features`.
        max_features: How many features a node tries: a count, a share, "sqrt", "log2" or None.
        verbose: 1 prints the progress of the fit, and 2 prints it after every round.
        categorical: Numeric columns to read as categories: names, positions or "all".

    Examples:
        >>> X, y = {"x": [1, 2, 3, 4]}, [1, 3, 8, 12]
        >>> model = GradientBoostingRegressor(n_estimators=2, learning_rate=0.5, max_depth=1)
        >>> [F.round(2).tolist() for F in model.fit(X, y).staged_predict(X)]
        [[4.0, 4.0, 8.0, 8.0], [3.33, 3.33, 7.33, 10.0]]
    """

    def __init__(
        self,
        *,
        loss: str = "squared_error",
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        subsample: float = 1.0,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        max_depth: int | None = 3,
        random_state: Any = None,
        max_features: float | str | None = None,
        verbose: int = 0,
        categorical: Any = None,
    ) -> None:
        self.loss = loss
        self.learning_rate = learning_rate
        self.n_estimators = n_estimators
        self.subsample = subsample
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_depth = max_depth
        self.random_state = random_state
        self.max_features = max_features
        self.verbose = verbose
        self.categorical = categorical

    def predict(self, X: Any) -> np.ndarray:
        """The mean target, plus `learning_rate` times the sum of the trees' outputs."""
        return self._scores(X)[:, 0]

    def staged_predict(self, X: Any) -> Iterator[np.ndarray]:
        """`predict` after each round."""
        return (F[:, 0].copy() for F in self._staged_scores(X))

    def _read(self, table: Table, y: Any, sample_weight: Any) -> None:
        check_choice(self.loss, "loss", ["squared_error"])
        self._examples = self._template.read(table, y, sample_weight)
        self._Y, self._loss = self._examples.y[:, None], SquaredError()


class GradientBoostingClassifier(GradientBoosting, Classifier):
    """A sum of small regression trees that gives the log-odds, or a score for each class.

    The parameters are those of `GradientBoostingRegressor`. The only loss is "log_loss".

    Examples:
        >>> X, y = {"x": [1, 2, 3, 4]}, ["no", "no", "yes", "yes"]
        >>> model = GradientBoostingClassifier(n_estimators=1, learning_rate=0.5).fit(X, y)
        >>> model.decision_function(X).tolist()
        [-1.0, -1.0, 1.0, 1.0]
    """

    _loss: LogLoss

    def __init__(
        self,
        *,
        loss: str = "log_loss",
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        subsample: float = 1.0,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        max_depth: int | None = 3,
        random_state: Any = None,
        max_features: float | str | None = None,
        verbose: int = 0,
        categorical: Any = None,
    ) -> None:
        self.loss = loss
        self.learning_rate = learning_rate
        self.n_estimators = n_estimators
        self.subsample = subsample
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_depth = max_depth
        self.random_state = random_state
        self.max_features = max_features
        self.verbose = verbose
        self.categorical = categorical

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest label of each example. On a tie, the first in `classes_`."""
        return self._likeliest(self._scores(X))

    def decision_function(self, X: Any) -> np.ndarray:
        """The log-odds of the second class, or with more than two classes the score of each."""
        F = self._scores(X)
        return F[:, 0] if F.shape[1] == 1 else F

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, in the order of `classes_`."""
        F = self._scores(X)
        return self._loss.probabilities(F)

    def staged_predict(self, X: Any) -> Iterator[np.ndarray]:
        """`predict` after each round."""
        return map(self._likeliest, self._staged_scores(X))

    def staged_decision_function(self, X: Any) -> Iterator[np.ndarray]:
        """`decision_function` after each round. As in scikit-learn, two classes give a column."""
        return (F.copy() for F in self._staged_scores(X))

    def staged_predict_proba(self, X: Any) -> Iterator[np.ndarray]:
        """`predict_proba` after each round."""
        return (self._loss.probabilities(F) for F in self._staged_scores(X))

    def _likeliest(self, F: np.ndarray) -> np.ndarray:
        return self.classes_[first_highest(self._loss.probabilities(F))]

    def _read(self, table: Table, y: Any, sample_weight: Any) -> None:
        check_choice(self.loss, "loss", ["log_loss"])
        self.classes_, codes = check_classes(y, len(table))
        self._examples = self._template.read(table, codes, sample_weight)
        if np.ptp(self._examples.y) == 0:
            raise InputError(
                say("has only one class among the examples that count."),
                say("Gradient boosting needs two or more."),
                subject="y",
            )
        K = len(self.classes_)
        indicators = (self._examples.y[:, None] == np.arange(K)).astype(float)
        self._Y, self._loss = indicators[:, 1:] if K == 2 else indicators, LogLoss(K)
