"""The decision tree that textbooks teach, with none of a real program's refinements."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlnotes._checks import InputError, all_in_quotes, check_choice, in_quotes
from mlnotes._language import say
from mlnotes.tables.columns import positions
from mlnotes.trees.candidates import every_split
from mlnotes.trees.core.criteria import ENTROPY, ERROR, GINI, Criterion
from mlnotes.trees.core.examples import Examples, Feature
from mlnotes.trees.core.gain import Candidate
from mlnotes.trees.core.grow import grow
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.routes import share_if_missing
from mlnotes.trees.core.splits import Decision, first_best, first_highest
from mlnotes.trees.core.tree import FitRecord, TreeClassifier
from mlnotes.trees.pruning.validation import Validation, post_prune, pre_prune

IMPURITIES = {"gain": ENTROPY, "gain_ratio": ENTROPY, "gini": GINI, "error": ERROR}


@dataclass(frozen=True)
class Rules:
    """The choices in which one book differs from another.

    Attributes:
        criterion: One of `IMPURITIES`.
        binary: Whether categories are divided into two groups.
        features: Every feature, in the order in which they win ties.
        classes: The code of every class, in the order in which they win ties.
    """

    criterion: str
    binary: bool
    features: Sequence[Feature]
    classes: np.ndarray

    def choose_split(self, examples: Examples) -> Decision:
        """Find each feature's best split, and take the best of those, even if it gains nothing."""
        splits = (every_split(examples, f, self.impurity, self.binary) for f in self.features)
        candidates = [of_feature.best() for of_feature in splits if of_feature]
        if not candidates:
            return Decision.leaf("its examples agree in every feature")
        best = first_best(candidates, by=self.score)
        measure = "gain ratio" if self.criterion == "gain_ratio" else "gain"
        return Decision(best.split, candidates, f"no feature has a greater {measure}")

    def score(self, candidate: Candidate) -> float:
        return candidate.gain_ratio if self.criterion == "gain_ratio" else candidate.gain

    def majority(self, proportions: np.ndarray) -> Any:
        """The code of the class with the greatest proportion, along the last axis."""
        return self.classes[first_highest(proportions[..., self.classes])]

    @property
    def impurity(self) -> Criterion:
        return IMPURITIES[self.criterion]


@dataclass(frozen=True)
class TextbookRecord(FitRecord):
    """The record of a fit, with its rules and its validation examples, if it had any."""

    rules: Rules
    validation: Examples | None

    def likeliest(self, proportions: np.ndarray) -> Any:
        return self.rules.majority(proportions)


class TextbookTree(TreeClassifier):
    """The classification tree of textbooks and their exercises, which gives their answers.

    A categorical feature gets a branch for every value in the training set, and a numeric one is
    cut at a midpoint. An example with a missing value goes down every branch, with a fractional
    weight. A node is split until it is pure or its examples agree in every feature.

    Args:
        criterion: "gain" for information gain, "gain_ratio", "gini", or "error" for the
            misclassification error.
        binary: Divide a feature's categories into two groups, in the best of all possible ways.
        prune: "pre" or "post", to prune by accuracy on the validation set that `fit` is given.
        prune_ties: In post-pruning, also prune where validation accuracy would stay the same.
            Pre-pruning never makes such a split.
        feature_order: Features that win ties, in order, by name or position. The others follow in
            the table's order.
        class_order: Classes that win a tied majority, in order. The others follow as in `classes_`.
        max_depth: The most splits on any path, or None for no limit.
        categorical: Numeric columns to read as categories: names, positions or "all".

    Examples:
        >>> from mlnotes.datasets import load
        >>> print(TextbookTree("gini", binary=True).fit(*load("tan_borrower").split()))
        marital_status = married: no (4)
        marital_status in {divorced, single}
        |   home_owner = no
        |   |   income ≤ 77.5: no (1)
        |   |   income > 77.5: yes (3)
        |   home_owner = yes: no (2)
    """

    _route = staticmethod(share_if_missing)

    def __init__(
        self,
        criterion: str = "gain",
        binary: bool = False,
        prune: str | None = None,
        prune_ties: bool = False,
        feature_order: Any = None,
        class_order: Any = None,
        max_depth: int | None = None,
        categorical: Any = None,
    ) -> None:
        self.criterion = criterion
        self.binary = binary
        self.prune = prune
        self.prune_ties = prune_ties
        self.feature_order = feature_order
        self.class_order = class_order
        self.max_depth = max_depth
        self.categorical = categorical

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, X_val: Any = None, y_val: Any = None
    ) -> Self:
        """Grow the tree, and prune it on the validation set `X_val`, `y_val` if `prune` is set.

        A weight of 2 counts a training example twice.
        """
        super().fit(X, y, sample_weight)
        try:
            self._validation = self._validation_examples(X_val, y_val)
        except Exception:
            # A fit that fails must not leave an unpruned tree behind.
            del self.root_, self.grown_, self.pruning_, self.classes_
            raise
        if self.prune and self._validation:
            validation = Validation(self._validation, self._route, self._rules.majority)
            self.root_ = self.grown_.copy()
            if self.prune == "pre":
                self.pruning_ = list(pre_prune(self.root_, validation))
            else:
                self.pruning_ = list(post_prune(self.root_, validation, self.prune_ties))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest label of each example. `class_order` settles a tie."""
        proportions = self.predict_proba(X)
        return self.classes_[self._rules.majority(proportions)]

    def fit_record(self) -> TextbookRecord:
        """What `explain` needs to know of the fit. Its fields may change between releases."""
        shared = vars(super().fit_record())
        return TextbookRecord(**shared, rules=self._rules, validation=self._validation)

    def _grow(self, examples: Examples) -> Node:
        features, classes = self._features_in_order(examples), self._classes_in_order(examples)
        self._rules = rules = Rules(self.criterion, bool(self.binary), features, classes)
        self._criterion = rules.impurity
        root = grow(examples, rules.choose_split, self._route, self.max_depth)
        for node in root.walk():
            node.chosen = int(rules.majority(node.value))
        return root

    def _check_settings(self) -> None:
        check_choice(self.criterion, "criterion", tuple(IMPURITIES))
        check_choice(self.prune, "prune", (None, "pre", "post"))
        for name in ("binary", "prune_ties"):
            check_choice(getattr(self, name), name, (True, False))

    def _features_in_order(self, examples: Examples) -> list[Feature]:
        names = [feature.name for feature in examples.features]
        named = _as_list(self.feature_order, "feature_order")
        first = [j for name in named for j in positions(names, [name], "feature_order")]
        return [examples.features[j] for j in dict.fromkeys([*first, *range(len(names))])]

    def _classes_in_order(self, examples: Examples) -> np.ndarray:
        classes, named = examples.data.classes.tolist(), _as_list(self.class_order, "class_order")
        if unknown := [name for name in named if name not in classes]:
            cause = say(
                "lists {name}, but the classes are {classes}.",
                name=in_quotes(unknown[0]),
                classes=all_in_quotes(classes),
            )
            raise InputError(cause, subject="class_order")
        return np.array([classes.index(name) for name in dict.fromkeys([*named, *classes])])

    def _validation_examples(self, X_val: Any, y_val: Any) -> Examples | None:
        if X_val is None and y_val is None and not self.prune:
            return None
        if X_val is None or y_val is None:
            need = f"{self.prune.capitalize()}-pruning needs" if self.prune else "Give"
            raise InputError(
                f"{need} validation examples and their classes.",
                "Pass both X_val and y_val to fit.",
                field="X_val" if X_val is None else "y_val",
            )
        try:
            validation = self._new_examples(X_val, y_val)
        except ValueError as error:
            raise InputError(
                say("In the validation set: {error}", error=error), field="X_val"
            ) from error
        if (validation.y < 0).all():
            raise InputError(
                say(
                    "holds none of the training set's classes, which are {classes}.",
                    classes=all_in_quotes(self.classes_.tolist()),
                ),
                say("Write the classes in the same way in both."),
                subject="y_val",
            )
        return validation


def _as_list(order: Any, setting: str) -> list[Any]:
    if isinstance(order, set | frozenset):
        raise InputError("is a set, which has no order.", "Give a list.", subject=setting)
    if isinstance(order, Iterable) and not isinstance(order, str):
        return list(order)
    return [] if order is None else [order]
