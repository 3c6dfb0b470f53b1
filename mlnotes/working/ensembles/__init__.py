"""Words for the ensembles, and the pieces that their workings share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from mlnotes._checks import InputError, check_number
from mlnotes._language import say
from mlnotes._text import counted, label
from mlnotes.ensembles.ensemble import EnsembleRecord
from mlnotes.estimator import check_weights
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.tree import Tree
from mlnotes.working.narrators import Narrator
from mlnotes.working.steps import Grid, Text, Verbatim, Working
from mlnotes.working.trees.growth import Steps
from mlnotes.working.trees.path import example_in

ROWS_SHOWN = 20  # of a table of examples or of members
LINES_SHOWN = 16  # of one tree
CLASSES_SHOWN = 5


def ensemble_narrator(training: Callable[..., Steps], prediction: Callable[..., Steps]) -> Narrator:
    """`training(model, rounds)` tells the fit, and `prediction(model, example)` one prediction."""

    def narrate(
        model: Any,
        X: Any = None,
        y: Any = None,
        sample_weight: Any = None,
        *,
        rounds: int = 3,
        row: Any = None,
    ) -> Working:
        """The working of an ensemble.

        Args:
            model: A fitted ensemble.
            X: The training examples. The model keeps them, so they are optional, and only checked.
            y: Their targets.
            sample_weight: Their weights.
            rounds: How many rounds, or trees of a forest, to work out.
            row: Show one prediction instead: of a training example's position, or of its values.
        """
        record = model.fit_record()
        check_number(rounds, "rounds", at_least=1, whole=True)
        if X is not None and not _is_training_set(record, X, y, sample_weight):
            raise InputError(
                say("These are not the examples that the model was fitted on."),
                say(
                    "Pass the same X and y as to fit, or use explain(model, row={...}) to follow "
                    "a new example."
                ),
                field="X",
            )
        if row is not None:
            return Working(prediction(model, example_in(record, row)))
        return Working(training(model, rounds))

    return narrate


def per_example(examples: Examples, columns: dict[str, Any]) -> Steps:
    """A table with a line for each example, which is numbered from 1."""
    rows, n = zip(examples.rows + 1, *columns.values(), strict=True), len(examples)
    yield from first_rows([say("example"), *columns], rows, n, counted(n, "example"))


def first_rows(header: Sequence[str], rows: Iterable[Sequence[Any]], n: int, total: str) -> Steps:
    """The top of a table of n rows. `total` counts them in words, as in "30 trees"."""
    yield Grid(header, (row for _, row in zip(range(ROWS_SHOWN), rows, strict=False)))
    if n > ROWS_SHOWN:
        yield Text(
            say("Only the first {shown} of the {total} are listed.", shown=ROWS_SHOWN, total=total)
        )


def top_of(tree: Tree) -> Verbatim:
    lines = tree.to_text(max_depth=3).splitlines()
    return Verbatim("\n".join(lines[:LINES_SHOWN] + ["…"] * (len(lines) > LINES_SHOWN)))


def names(model: Any, codes: np.ndarray) -> list[str]:
    return [label(name) for name in model.classes_[codes.astype(int)].tolist()]


def rest_left_out(shown: int, total: int, of_trees: bool = False) -> Steps:
    if total > shown:
        more = counted(total - shown, "more tree" if of_trees else "more round")
        yield Text(
            say(
                "The working leaves out {more}. Pass a larger number as rounds to see more.",
                more=more,
            )
        )


def _is_training_set(record: EnsembleRecord, X: Any, y: Any, sample_weight: Any) -> bool:
    given, fitted = record.encode(X, y), record.examples
    if not np.array_equal(given.data.values, fitted.data.values, equal_nan=True):
        return False
    if y is not None and not np.array_equal(given.y[fitted.rows], fitted.y):
        return False
    weights = check_weights(sample_weight, len(given))
    return sample_weight is None or np.array_equal(weights[weights > 0], fitted.weights)
