"""Random forests (Breiman 2001): average many trees, which chance has made different."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from mlnotes._checks import InputError, check_choice, check_number, warn
from mlnotes._language import say
from mlnotes._text import counted
from mlnotes.ensembles.ensemble import Ensemble, EnsembleRecord, normalised
from mlnotes.ensembles.members import Grower, Member, MemberClassifier, MemberRegressor, Plan
from mlnotes.ensembles.sampling import FeatureDraw, Urn, count_or_share, features_to_try, seeds_from
from mlnotes.estimator import Classifier, Regressor, weighted_r2
from mlnotes.tables import Table
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.splits import first_highest


def random_forest(
    urn: Urn, grower: Grower, seeds: list[int], sample_size: int | None, max_features: int
) -> Iterator[Member]:
    """Grow each tree on a bootstrap sample, trying a few random features at each node."""
    plans = []
    for seed in seeds:
        sample = partial(urn.bootstrap, sample_size, seed) if sample_size else urn.examples
        plans.append(Plan(sample, FeatureDraw(max_features, urn.ranks, seed)))
    return grower.trees(plans)


def out_of_bag(trees: list[Member], data: Examples) -> np.ndarray:
    """Predict each example by the trees whose samples left it out. NaN if there are none."""
    totals = np.zeros((len(data), *np.shape(trees[0].root_.value)))
    voters = np.zeros(len(data))
    for tree in trees:
        left_out = np.delete(data.rows, tree.plan.sample().rows)
        if len(left_out):
            totals[left_out] += tree.outputs(data.take(left_out))
            voters[left_out] += 1
    return (totals.T / np.where(voters > 0, voters, np.nan)).T


@dataclass(frozen=True)
class ForestRecord(EnsembleRecord):
    """A forest's record, with the size of a bootstrap sample (None without them) and of a draw."""

    sample_size: int | None
    max_features: int


class Forest(Ensemble):
    """What the two random forests share.

    Attributes:
        estimators_: The trees.
        oob_score_: With `oob_score`, the accuracy or R² of the out-of-bag predictions.
    """

    criterion: str
    max_depth: int | None
    min_samples_split: float
    min_samples_leaf: float
    max_features: float | str | None
    bootstrap: bool
    oob_score: bool
    n_jobs: int | None
    random_state: Any
    max_samples: float | None
    _member: ClassVar[Any]

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of the fall in impurity, averaged over the trees."""
        self._check_fitted()
        return normalised(np.sum([tree.feature_importances_ for tree in self.estimators_], axis=0))

    @property
    def estimators_samples_(self) -> list[np.ndarray]:
        """The positions of the examples in each tree's sample, once for each time drawn."""
        self._check_fitted()
        samples = (tree.plan.sample() for tree in self.estimators_)
        return [s.rows.repeat(s.weights.astype(int) if self._sample_size else 1) for s in samples]

    def fit_record(self) -> ForestRecord:
        """What `explain` needs to know of the fit. Its fields may change between releases."""
        self._check_fitted()
        return ForestRecord(self._examples, self._new_examples, self._sample_size, self._n_tried)

    def _fit(self, table: Table, y: Any, sample_weight: Any) -> None:
        self._check_settings()
        limits = self.max_depth, self.min_samples_split, self.min_samples_leaf
        template = self._member(self.criterion, *limits)
        self._examples = examples = template.read(table, y, sample_weight)
        urn, seeds = Urn(examples), seeds_from(self.random_state, self.n_estimators)
        size = count_or_share(self.max_samples, "max_samples", urn.size)
        self._sample_size = size if self.bootstrap else None
        self._n_tried = features_to_try(self.max_features, self.n_features_in_)
        grower = Grower(template, examples)
        trees = random_forest(urn, grower, seeds, self._sample_size, self._n_tried)
        self.estimators_ = list(self._with_progress(trees, "Tree"))
        if self.oob_score:
            self._score_out_of_bag(len(table))

    def _check_settings(self) -> None:
        check_choice(self.bootstrap, "bootstrap", (True, False))
        check_choice(self.oob_score, "oob_score", (True, False))
        if self.n_jobs is not None:
            check_number(self.n_jobs, "n_jobs", whole=True)
        if not self.bootstrap and (self.oob_score or self.max_samples is not None):
            raise InputError(
                "needs bootstrap samples.",
                "Pass bootstrap=True.",
                subject="oob_score" if self.oob_score else "max_samples",
            )

    def _score_out_of_bag(self, m: int) -> None:
        examples = self._examples
        everyone = Examples(examples.data, np.arange(m), None, np.ones(m))
        predicted = out_of_bag(self.estimators_, everyone)
        is_known = ~np.isnan(predicted.reshape(m, -1)[examples.rows, 0])
        if not is_known.all():
            warn(
                say(
                    "Every tree was grown on {examples} of the {m}, which therefore have no "
                    "out-of-bag prediction (NaN) and are left out of oob_score_. Use more trees.",
                    examples=counted(int((~is_known).sum()), "example"),
                    m=len(examples),
                )
            )
        scored = examples.take(is_known.nonzero()[0])
        self._keep_out_of_bag(predicted)
        self.oob_score_ = self._rate(predicted[scored.rows], scored) if len(scored) else np.nan

    def _keep_out_of_bag(self, predicted: np.ndarray) -> None:
        raise NotImplementedError

    def _rate(self, predicted: np.ndarray, examples: Examples) -> float:
        raise NotImplementedError

    def _average(self, X: Any) -> np.ndarray:
        examples = self._new_examples(X)
        total: Any = sum(tree.outputs(examples) for tree in self.estimators_)
        return total / len(self.estimators_)


class RandomForestClassifier(Forest, Classifier):
    """A random forest that averages the class shares of its trees.

    Args:
        n_estimators: The number of trees.
        criterion: "gini" or "entropy".
        max_depth: The most splits on any path, or None for no limit.
        min_samples_split: The fewest examples that a node needs to be split. A float is a share.
        min_samples_leaf: The fewest examples that a split may leave on a side. A float is a share.
        max_features: How many features a node tries: a count, a share, "sqrt" or "log2". None
            tries them all, which is bagging. If none of those drawn can split, more are drawn.
        bootstrap: Whether each tree gets a bootstrap sample, rather than the whole training set.
        oob_score: Whether to predict each example by the trees that never saw it, and score that.
        n_jobs: Accepted, so that scikit-learn's code runs. The fit always uses one core.
        random_state: A seed, which makes the fit repeatable.
        verbose: 1 prints the progress of the fit, and 2 prints it after every tree.
        max_samples: The size of a bootstrap sample: a count, or a share of the training set.
        categorical: Numeric columns to read as categories: names, positions or "all".

    Attributes:
        oob_decision_function_: With `oob_score`, each example's out-of-bag class shares.

    Examples:
        >>> from mlnotes.datasets import load
        >>> X, y = load("iris").split()
        >>> forest = RandomForestClassifier(oob_score=True, random_state=0).fit(X, y)
        >>> forest.score(X, y), round(forest.oob_score_, 1) >= 0.9
        (1.0, True)
    """

    _member = MemberClassifier

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        max_features: float | str | None = "sqrt",
        bootstrap: bool = True,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: Any = None,
        verbose: int = 0,
        max_samples: float | None = None,
        categorical: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose
        self.max_samples = max_samples
        self.categorical = categorical

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest label of each example. On a tie, the first in `classes_`."""
        likeliest = first_highest(self.predict_proba(X))
        return self.classes_[likeliest]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The mean of the trees' class shares, in the order of `classes_`."""
        return self._average(X)

    def _fit(self, table: Table, y: Any, sample_weight: Any) -> None:
        super()._fit(table, y, sample_weight)
        self.classes_ = self._examples.data.classes

    def _keep_out_of_bag(self, predicted: np.ndarray) -> None:
        self.oob_decision_function_ = predicted

    def _rate(self, predicted: np.ndarray, examples: Examples) -> float:
        return float(np.average(first_highest(predicted) == examples.y, weights=examples.weights))


class RandomForestRegressor(Forest, Regressor):
    """A random forest that averages the predictions of its trees.

    The parameters are those of `RandomForestClassifier`. The only criterion is "squared_error". As
    in scikit-learn, every node tries all the features unless `max_features` says otherwise.

    Attributes:
        oob_prediction_: With `oob_score`, each example's out-of-bag prediction.

    Examples:
        >>> X, y = {"x": [1, 2, 3, 4]}, [1, 2, 8, 10]
        >>> forest = RandomForestRegressor(3, random_state=0).fit(X, y)
        >>> each = [tree.predict(X) for tree in forest.estimators_]
        >>> np.allclose(forest.predict(X), np.mean(each, axis=0))
        True
    """

    _member = MemberRegressor

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        max_features: float | str | None = 1.0,
        bootstrap: bool = True,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: Any = None,
        verbose: int = 0,
        max_samples: float | None = None,
        categorical: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose
        self.max_samples = max_samples
        self.categorical = categorical

    def predict(self, X: Any) -> np.ndarray:
        """The mean of the trees' predictions."""
        return self._average(X)

    def _keep_out_of_bag(self, predicted: np.ndarray) -> None:
        self.oob_prediction_ = predicted

    def _rate(self, predicted: np.ndarray, examples: Examples) -> float:
        return weighted_r2(examples.y, predicted, examples.weights)
