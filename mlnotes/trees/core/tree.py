"""What every tree model shares: the checks at the door, prediction, and ways to show it."""

import copy
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlnotes._checks import check_number
from mlnotes._language import say
from mlnotes.estimator import (
    Classifier,
    Estimator,
    Regressor,
    check_classes,
    check_values,
    check_weights,
)
from mlnotes.tables import Table
from mlnotes.trees.core import routes
from mlnotes.trees.core.criteria import ENTROPY, Criterion
from mlnotes.trees.core.examples import Data, Examples, Feature, describe_features, new_examples
from mlnotes.trees.core.grow import predict
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.splits import TIE, first_highest
from mlnotes.trees.core.text import rules_text, tree_text
from mlnotes.trees.core.weights import as_counts, warn_if_light
from mlnotes.trees.pruning.reduced_error import prune_by_held_out_error

LARGEST = 1e100  # of a target or a weight, so that weight × target² cannot overflow
MOST_COUNTS = 50_000_000  # classes × examples, which a threshold scan holds at once
FEW_CLASSES = 100  # up to this many are accepted, however many examples there are


@dataclass(frozen=True)
class FitRecord:
    """What a fit keeps besides the tree, from which its working can be written out.

    Attributes:
        examples: The training examples.
        route: How the method sends examples down the branches of a node.
        encode: Turns a new `X`, and perhaps `y`, into examples coded as the training examples are.
    """

    examples: Examples
    route: routes.Route
    encode: Callable[..., Examples]

    def likeliest(self, proportions: np.ndarray) -> Any:
        """The position of the class that is predicted from these proportions."""
        return first_highest(proportions)


class Tree(Estimator):
    """A decision tree.

    Attributes:
        root_: The root `Node` of the finished tree.
        grown_: The root of the tree as it was before any pruning.
        pruning_: A record of each step that led from `grown_` to `root_`.
    """

    # An algorithm writes `_grow`, and overrides as it needs: `_check_settings`, `_route`,
    # `_criterion`, `_columns`, `_least_weight` and `_prune`. `_examples` is the training set.

    categorical: Any
    max_depth: int | None
    root_: Node
    grown_: Node
    pruning_: list[Any]
    _examples: Examples
    _criterion: Criterion = ENTROPY  # for the importances
    _route = staticmethod(routes.stop_at_node)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree, and prune it if the method does. A weight of 2 counts an example twice."""
        self._forget()  # a fit that fails must not leave the last tree behind
        if self.max_depth is not None:
            check_number(self.max_depth, "max_depth", at_least=0, whole=True)
        self._check_settings()
        self._examples = self._training_examples(X, y, sample_weight)
        grown = self._grow(self._examples)
        self.root_, self.pruning_ = self._prune(grown, self._examples)
        self.grown_ = grown
        if self._least_weight():
            is_stunted = self.root_.error > 0 and not self.root_.children and self.max_depth != 0
            warn_if_light(self._examples.weights, is_stunted)
        return self

    @property
    def n_leaves_(self) -> int:
        """The number of leaves, including any that no training example reaches."""
        self._check_fitted()
        return len(self.root_.leaves())

    @property
    def depth_(self) -> int:
        """The number of splits on the longest path."""
        self._check_fitted()
        return sum(1 for _ in self.root_.levels()) - 1

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of the fall in weighted impurity. All 0 if there is no fall."""
        self._check_fitted()
        falls, impurity = np.zeros(self.n_features_in_), self._criterion.impurity
        for node in self.root_.walk():
            if node.split:
                before = node.weight * impurity(node)
                fall = before - sum(child.weight * impurity(child) for child in node.children)
                falls[node.split.feature.index] += fall if fall > TIE * before else 0
        return falls / falls.sum() if falls.any() else falls

    def fit_record(self) -> FitRecord:
        """What `explain` needs to know of the fit. Its fields may change between releases."""
        self._check_fitted()
        return FitRecord(self._examples, self._route, self._new_examples)

    def to_text(self, max_depth: int | None = None) -> str:
        """The tree, indented, as `print` shows it. "yes (4 of 5)" is a leaf with one error."""
        self._check_fitted()
        if max_depth is not None:
            check_number(max_depth, "max_depth", at_least=1, whole=True)
        return tree_text(self.root_, max_depth)

    def to_rules(self) -> str:
        """The tree as one if-then rule for each leaf."""
        self._check_fitted()
        return rules_text(self.root_)

    def to_svg(self) -> str:
        """A drawing of the tree, which Jupyter shows by itself."""
        from mlnotes.plots import tree_svg  # only now, since `plots` imports this module

        self._check_fitted()
        return tree_svg(self)

    def first_splits(self, k: int) -> Self:
        """A copy that keeps only the first `k` splits, counted level by level from the root."""
        self._check_fitted()
        check_number(k, "k", at_least=0, whole=True)
        splits = [node.id for level in self.root_.levels() for node in level if node.children]
        note = f"Only the first {k} of the {len(splits)} splits are kept, level by level."
        return self._with_root(self.root_.copy(cut=set(splits[k:])), [note] if splits[k:] else [])

    def reduced_error_pruned(self, X: Any, y: Any) -> Self:
        """A copy without the splits that do not lower the error on these validation examples."""
        if y is None:
            raise ValueError("Reduced-error pruning needs y, the targets of the held-out rows.")
        held_out = self._new_examples(X, y)
        root = self.root_.copy()
        return self._with_root(root, list(prune_by_held_out_error(root, held_out, self._route)))

    def __str__(self) -> str:
        return self.to_text() if self.__sklearn_is_fitted__() else repr(self)

    def _repr_svg_(self) -> str | None:
        return self.to_svg() if self.__sklearn_is_fitted__() else None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _check_settings(self) -> None:
        """Refuse parameters that make no sense."""

    def _columns(self, table: Table, counted: np.ndarray) -> list[Feature]:
        """How to read each column. Override it to bin numbers or to order categories."""
        return describe_features(table, counted)

    def _least_weight(self) -> float:
        """The weight that a node needs to be split. 0 if only the ratios of the weights matter."""
        return 0.0

    def _grow(self, examples: Examples) -> Node:
        raise NotImplementedError

    def _prune(self, grown: Node, examples: Examples) -> tuple[Node, list[Any]]:
        """The finished tree, and a record of each step. `grown` must be left as it is."""
        return grown, []

    def _targets(self, y: Any, rows: int) -> tuple[Any, np.ndarray]:
        """The classes (None in regression), and the targets as codes or numbers."""
        raise NotImplementedError

    def _training_examples(self, X: Any, y: Any, sample_weight: Any) -> Examples:
        table = self._learn_columns(X, self.categorical)
        classes, y = self._targets(y, len(table))
        weights = check_weights(sample_weight, len(table))
        if not 1 / LARGEST <= weights.max() <= LARGEST:
            raise ValueError(f"The largest sample_weight is {weights.max():g}. Rescale them.")
        counted = weights.nonzero()[0]
        data = Data(table, self._columns(table, counted), classes)
        weights = as_counts(weights[counted]) if self._least_weight() >= 1 else weights[counted]
        return Examples(data, counted, y[counted], weights)

    def _categories(self, j: int) -> tuple[Any, ...]:
        return self._examples.data.features[j].levels or ()

    def _new_examples(self, X: Any, y: Any = None) -> Examples:
        table, known = self._match_columns(X), self._examples.data
        return new_examples(table, y, known, known.classes, lambda y, m: self._targets(y, m)[1])

    def _values(self, X: Any) -> np.ndarray:
        examples = self._new_examples(X)
        return predict(self.root_, examples, self._route)

    def _with_root(self, root: Node, steps: Iterable[Any]) -> Self:
        """A copy of the model with its tree pruned further, by those steps."""
        twin = copy.copy(self)
        twin.root_, twin.pruning_ = root, [*self.pruning_, *steps]
        return twin


class TreeClassifier(Tree, Classifier):
    """A tree that predicts labels."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree, and prune it if the method does. A weight of 2 counts an example twice."""
        super().fit(X, y, sample_weight)
        self.classes_ = self._examples.data.classes
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest label of each example. On a tie, the first in `classes_`."""
        likeliest = first_highest(self.predict_proba(X))
        return self.classes_[likeliest]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The class shares of each example's leaf, in the order of `classes_`."""
        return self._values(X)

    def _targets(self, y: Any, rows: int) -> tuple[Any, np.ndarray]:
        classes, codes = check_classes(y, rows)
        if len(classes) > FEW_CLASSES and len(classes) * rows > MOST_COUNTS:
            raise ValueError(
                say(
                    "y has {k} classes in {rows} rows, which is too many to count. If y is a "
                    "quantity, use CARTRegressor. Otherwise merge the rare classes.",
                    k=len(classes),
                    rows=rows,
                )
            )
        return classes, codes


class TreeRegressor(Tree, Regressor):
    """A tree that predicts numbers."""

    def predict(self, X: Any) -> np.ndarray:
        """The mean target of each example's leaf."""
        return self._values(X)

    def _targets(self, y: Any, rows: int) -> tuple[Any, np.ndarray]:
        y = check_values(y, rows)
        row = int(abs(y).argmax())
        if y[row] != 0 and not 1 / LARGEST <= abs(y[row]) <= LARGEST:
            raise ValueError(
                say(
                    "The largest y is {value:g}, in row {row}, which is too extreme to square. "
                    "Rescale y.",
                    value=y[row],
                    row=row + 1,
                )
            )
        return None, y
