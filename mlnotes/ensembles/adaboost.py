"""AdaBoost (Freund and Schapire 1997), in the form for any number of classes, SAMME.

SAMME (Zhu, Zou, Rosset and Hastie 2009) gives a vote twice the weight ½ ln((1 − ε)/ε) of many
textbooks, and reweights only the mistakes. With two classes the weights and predictions agree.
"""

import copy
import inspect
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np

from mlnotes._checks import InputError, check_number
from mlnotes._language import say
from mlnotes.ensembles.ensemble import Ensemble, EnsembleRecord
from mlnotes.ensembles.members import Grower, Member, MemberClassifier, Plan
from mlnotes.ensembles.sampling import seeds_from
from mlnotes.estimator import Classifier
from mlnotes.regression.logistic_loss import softmax
from mlnotes.tables import Table
from mlnotes.trees.cart.model import CARTClassifier
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.splits import TIE, first_highest

LIGHTEST = np.finfo(float).eps  # no weight is allowed to vanish
LARGEST_POWER = 700  # of e that a float can hold


class Round(NamedTuple):
    """One round: the weights it began with, its learner, and how that learner did.

    `predicted` holds positions among the classes. An `alpha` of 0 means that it gets no vote.
    """

    weights: np.ndarray
    learner: Any
    predicted: np.ndarray
    error: float
    alpha: float


def adaboost(
    y: np.ndarray,
    weights: np.ndarray,
    K: int,
    fit_learner: Callable[[np.ndarray], tuple[Any, np.ndarray]],
    learning_rate: float,
) -> Iterator[Round]:
    """Fit a weak learner, give it a vote, and raise the weights of the examples it gets wrong."""
    weights = weights / weights.sum()
    while True:
        learner, predicted = fit_learner(weights)
        wrong = predicted != y
        error = float(weights[wrong].sum())
        if error == 0 or error >= 1 - 1 / K - TIE:  # perfect, or no better than chance
            yield Round(weights, learner, predicted, error, alpha=float(error == 0))
            return
        alpha = learning_rate * float(np.log((1 - error) / error) + np.log(K - 1))
        yield Round(weights, learner, predicted, error, alpha)
        weights = reweighted(weights, wrong, alpha)


def reweighted(weights: np.ndarray, wrong: np.ndarray, alpha: float) -> np.ndarray:
    """Multiply the weights of the mistakes by e^α, and scale all to add up to 1 again."""
    raised = weights * np.exp(min(alpha, LARGEST_POWER) * wrong)
    return np.maximum(raised / raised.sum(), LIGHTEST)


@dataclass(frozen=True)
class AdaBoostRecord(EnsembleRecord):
    """AdaBoost's record, with every round, and a way to find each voter's class for examples."""

    rounds: list[Round]
    learning_rate: float
    ballots: Callable[[Examples], Iterator[np.ndarray]]


class AdaBoostClassifier(Ensemble, Classifier):
    """A weighted vote of weak learners, each fitted with more weight on the last one's mistakes.

    Boosting stops early at a learner that makes no mistake, which gets a vote of 1 as in
    scikit-learn, or at one that is no better than chance, which is dropped.

    Args:
        estimator: The weak learner: any classifier whose `fit` takes `sample_weight`. None is a
            decision stump, `CARTClassifier(max_depth=1)`.
        n_estimators: The most rounds.
        learning_rate: A factor on each learner's vote α.
        random_state: A seed for learners that have a `random_state`. Stumps need none.
        verbose: 1 prints the progress of the fit, and 2 prints it after every round.
        categorical: Numeric columns to read as categories: names, positions or "all".

    Attributes:
        estimators_: The learners that vote.
        estimator_weights_: Each round's vote α. It is 0 for the rounds after an early stop.
        estimator_errors_: Each round's weighted error ε. It is 1 for those rounds.

    Examples:
        >>> X, y = {"x": range(10)}, [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]
        >>> model = AdaBoostClassifier(n_estimators=3).fit(X, y)
        >>> model.estimator_errors_.round(4).tolist(), model.score(X, y)
        ([0.3, 0.2143, 0.1818], 1.0)
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 50,
        learning_rate: float = 1.0,
        random_state: Any = None,
        verbose: int = 0,
        categorical: Any = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.random_state = random_state
        self.verbose = verbose
        self.categorical = categorical

    def predict(self, X: Any) -> np.ndarray:
        """The label with the most votes. On a tie, the first in `classes_`."""
        winners = first_highest(self._votes(X))
        return self.classes_[winners]

    def decision_function(self, X: Any) -> np.ndarray:
        """Each class's votes for, less 1/(K − 1) of those against, as a share of all the votes.

        With two classes it is one number: the second class's score less the first's.
        """
        return _decision(self._votes(X))

    def predict_proba(self, X: Any) -> np.ndarray:
        """The softmax of the scores over K − 1. These rank well, but lie close to 1/K."""
        return _probabilities(self._votes(X))

    def staged_predict(self, X: Any) -> Iterator[np.ndarray]:
        """`predict` after each round."""
        return (self.classes_[first_highest(votes)] for votes in self._staged_votes(X))

    def staged_decision_function(self, X: Any) -> Iterator[np.ndarray]:
        """`decision_function` after each round."""
        return map(_decision, self._staged_votes(X))

    def staged_predict_proba(self, X: Any) -> Iterator[np.ndarray]:
        """`predict_proba` after each round."""
        return map(_probabilities, self._staged_votes(X))

    @property
    def feature_importances_(self) -> np.ndarray:
        """The learners' importances, averaged by their votes."""
        self._check_fitted()
        each = [learner.feature_importances_ for learner in self.estimators_]
        return np.average(each, axis=0, weights=self.estimator_weights_[: len(each)])

    def fit_record(self) -> AdaBoostRecord:
        """What `explain` needs to know of the fit. Its fields may change between releases."""
        self._check_fitted()
        own = self._rounds, self._learning_rate, self._ballots
        return AdaBoostRecord(self._examples, self._new_examples, *own)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters, and with `deep` the learner's too, as in `estimator__max_depth`."""
        inner = self.estimator.get_params() if deep and _is_model(self.estimator) else {}
        return super().get_params() | {f"estimator__{name}": v for name, v in inner.items()}

    def set_params(self, **params: Any) -> Self:
        """Change parameters, or the learner's, ready for another `fit`."""
        own = {name: v for name, v in params.items() if not name.startswith("estimator__")}
        super().set_params(**own)
        if inner := {n.removeprefix("estimator__"): v for n, v in params.items() if n not in own}:
            if not _is_model(self.estimator):
                raise InputError(
                    f"is {self.estimator!r}, which has no parameters to set.",
                    "Pass one, such as CARTClassifier(max_depth=1).",
                    subject="estimator",
                )
            self.estimator.set_params(**inner)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if _is_model(self.estimator) and hasattr(self.estimator, "__sklearn_tags__"):
            tags.input_tags.allow_nan = self.estimator.__sklearn_tags__().input_tags.allow_nan
        return tags

    def _fit(self, table: Table, y: Any, sample_weight: Any) -> None:
        check_number(self.learning_rate, "learning_rate", above=0)
        self._learning_rate = self.learning_rate
        fit_learner = self._read(table, y, sample_weight)
        examples, K = self._examples, len(self.classes_)
        rounds = adaboost(examples.y, examples.weights, K, fit_learner, self.learning_rate)
        self._rounds = list(self._with_progress(islice(rounds, self.n_estimators), "Round"))
        voting = [step for step in self._rounds if step.alpha > 0]
        if not voting:
            raise InputError(
                say(
                    "The first weak learner has an error of {error:.4g}, which is no better than "
                    "chance, so there is nothing to boost.",
                    error=self._rounds[0].error,
                ),
                say("Use a stronger one, such as estimator=CARTClassifier(max_depth=2)."),
                field="estimator",
            )
        unused = self.n_estimators - len(voting)
        self.estimators_ = [step.learner for step in voting]
        self.estimator_weights_ = np.array([step.alpha for step in voting] + [0.0] * unused)
        self.estimator_errors_ = np.array([step.error for step in voting] + [1.0] * unused)

    def _read(self, table: Table, y: Any, sample_weight: Any) -> Callable[..., Any]:
        """Learn the training set. Returns the function that fits a learner to some weights."""
        learner = CARTClassifier(max_depth=1) if self.estimator is None else self.estimator
        _check_learner(learner)
        seeds = iter(seeds_from(self.random_state, self.n_estimators))
        is_ours = type(learner) is CARTClassifier and learner.categorical is None
        is_member = is_ours and learner.ccp_alpha == 0 and learner.ccp_risk == "impurity"
        template = MemberClassifier(**learner.get_params() if is_member else {})
        self._examples = template.read(table, y, sample_weight)
        self.classes_ = self._examples.data.classes
        if is_member:
            return partial(self._fit_tree, Grower(template, self._examples))
        return partial(self._fit_copy, _as_table(self._examples), seeds)

    def _fit_tree(self, grower: Grower, weights: np.ndarray) -> tuple[Any, np.ndarray]:
        [tree] = grower.trees([Plan(replace(self._examples, weights=weights))])
        return tree, first_highest(tree.outputs(self._examples))

    def _fit_copy(
        self, X: Table, seeds: Iterator[int], weights: np.ndarray
    ) -> tuple[Any, np.ndarray]:
        learner = copy.deepcopy(self.estimator)
        if self.random_state is not None and "random_state" in learner.get_params():
            learner.set_params(random_state=next(seeds) % 2**32)
        learner.fit(X, self.classes_[self._examples.y], sample_weight=weights)
        return learner, self.classes_.searchsorted(learner.predict(X))

    def _ballots(self, examples: Examples) -> Iterator[np.ndarray]:
        table = None if isinstance(self.estimators_[0], Member) else _as_table(examples)
        for learner in self.estimators_:
            if table is None:
                yield first_highest(learner.outputs(examples))
            else:
                yield self.classes_.searchsorted(learner.predict(table))

    def _staged_votes(self, X: Any) -> Iterator[np.ndarray]:
        """Each class's share of the votes so far, shape (examples, classes)."""
        ballots = self._ballots(self._new_examples(X))
        votes: Any = 0.0
        for alpha, ballot in zip(self.estimator_weights_, ballots, strict=False):
            votes = votes + alpha * (ballot[:, None] == np.arange(len(self.classes_)))
            yield votes / votes.sum(axis=1, keepdims=True)

    def _votes(self, X: Any) -> np.ndarray:
        return deque(self._staged_votes(X), maxlen=1)[0]


def _as_table(examples: Examples) -> Table:
    """Examples for a learner that reads its own input. A category that is new becomes missing."""
    columns: dict[str, Any] = {}
    for feature in examples.features:
        if feature.levels is None:
            columns[feature.name] = examples.values(feature)
        else:
            columns[feature.name] = np.array([*feature.levels, None], object)[
                examples.codes(feature)
            ]
    return Table(columns, [feature.index for feature in examples.data.categorical])


def _scores(votes: np.ndarray) -> np.ndarray:
    return votes - (1 - votes) / max(1, votes.shape[1] - 1)


def _decision(votes: np.ndarray) -> np.ndarray:
    scores = _scores(votes)
    if votes.shape[1] != 2:
        return scores
    difference = scores[:, 1] - scores[:, 0]
    return np.where(abs(difference) <= 2 * TIE, 0.0, difference)  # a tie, as `predict` sees it


def _probabilities(votes: np.ndarray) -> np.ndarray:
    return softmax(_scores(votes) / max(1, votes.shape[1] - 1))


def _is_model(learner: Any) -> bool:
    return hasattr(learner, "get_params") and not isinstance(learner, type)


def _check_learner(learner: Any) -> None:
    fit = getattr(learner, "fit", None) if _is_model(learner) else None
    is_regressor = any("Regressor" in kind.__name__ for kind in type(learner).__mro__)
    if fit is None or is_regressor or "sample_weight" not in inspect.signature(fit).parameters:
        raise InputError(
            f"must be a classifier whose fit takes sample_weight, but it is {learner!r}.",
            "Pass one such as CARTClassifier(max_depth=2).",
            subject="estimator",
        )
