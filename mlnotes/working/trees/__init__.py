"""Words for a fitted tree: how it grew, how it was pruned, and how it predicts an example.

A method's module here registers `tree_narrator(introduce, compare)` for its class:

- `introduce(model)` gives the title and says what the method looks for.
- `compare(model, node, examples)` works out the candidate splits at one node.
- `conclude(model)`, if there is one, shows the finished tree and whatever else is left to say.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlnotes._checks import check_choice, check_number
from mlnotes._language import say
from mlnotes.estimator import check_weights
from mlnotes.trees.core.tree import FitRecord, Tree
from mlnotes.trees.core.weights import as_counts
from mlnotes.working.narrators import Narrator
from mlnotes.working.steps import Working
from mlnotes.working.trees.growth import Steps, finished_tree, growth
from mlnotes.working.trees.path import example_path
from mlnotes.working.trees.pruning import pruning


def tree_narrator(
    introduce: Callable[..., Steps],
    compare: Callable[..., Steps],
    conclude: Callable[..., Steps] = finished_tree,
) -> Narrator:
    """The narrator of a method that grows one tree and may prune it."""

    def narrate(
        model: Tree,
        X: Any = None,
        y: Any = None,
        sample_weight: Any = None,
        *,
        max_depth: int | None = None,
        part: str = "all",
        row: Any = None,
    ) -> Working:
        """The working of one tree.

        Args:
            model: A fitted tree.
            X: The training examples. The model keeps them, so they are optional, and only checked.
            y: Their targets.
            sample_weight: Their weights.
            max_depth: How many levels of splits to work out. By default, as many as stay readable.
            part: "growth", "pruning" or "all".
            row: Show one example's path instead: its position in the training set, or its values.
        """
        record = model.fit_record()
        check_choice(part, "part", ("all", "growth", "pruning"))
        if max_depth is not None:
            check_number(max_depth, "max_depth", at_least=1, whole=True)
        check_training_data(record, X, y, sample_weight)
        if row is not None:
            return Working(example_path(model, row))
        steps = list(introduce(model))
        if part != "pruning":
            steps += growth(model, record.examples, compare, max_depth)
        if part != "growth":
            steps += [*pruning(model), *conclude(model)]
        return Working(steps)

    return narrate


def check_training_data(record: FitRecord, X: Any, y: Any, sample_weight: Any = None) -> None:
    """Refuse data that the model was not fitted on, for the working would not be about it."""
    if X is None:
        return
    given, fitted = record.encode(X, y), record.examples
    same = given.data.values.shape == fitted.data.values.shape and np.array_equal(
        given.data.values, fitted.data.values, equal_nan=True
    )
    if same and y is not None:
        same = np.array_equal(given.y[fitted.rows], fitted.y)
    if same and sample_weight is not None:
        weights = check_weights(sample_weight, len(given))
        weights = weights[weights > 0]
        same = any(np.array_equal(w, fitted.weights) for w in (weights, as_counts(weights)))
    if not same:
        raise ValueError(
            say(
                "These are not the examples that the tree was fitted on. Pass the same X and y as "
                "to fit, or use explain(model, row={...}) to follow a new example."
            )
        )
