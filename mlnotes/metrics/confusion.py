"""The confusion matrix, and the scores that are ratios of its counts."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mlnotes._checks import InputError, check_choice, warn
from mlnotes._language import later, say, sentences
from mlnotes._text import listed
from mlnotes.metrics.inputs import quoted, read_predictions
from mlnotes.tables.spelling import respelled


class Counts(NamedTuple):
    """The true positives, false positives and false negatives of one class."""

    tp: float
    fp: float
    fn: float


def count(actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> Counts:
    """`actual` and `predicted` say whether each example is positive, and is predicted to be."""
    return Counts(
        tp=weights[actual & predicted].sum(),
        fp=weights[~actual & predicted].sum(),
        fn=weights[actual & ~predicted].sum(),
    )


def precision(tp: float, fp: float, fn: float) -> float:
    """The proportion of the predicted positives that are positive."""
    return ratio(tp, tp + fp)


def recall(tp: float, fp: float, fn: float) -> float:
    """The proportion of the actual positives that are found."""
    return ratio(tp, tp + fn)


def f1(tp: float, fp: float, fn: float) -> float:
    """The harmonic mean of precision and recall, in a form that needs neither to be defined."""
    return ratio(2 * tp, 2 * tp + fp + fn)


def ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan


Metric = Callable[[float, float, float], float]
UNDEFINED: dict[Metric, str] = {
    precision: later(
        "Precision is undefined (0/0) because no example is predicted to be {classes}."
    ),
    recall: later("Recall is undefined (0/0) because no example is actually {classes}."),
    f1: later("F1 is undefined (0/0) because no example is, or is predicted to be, {classes}."),
}


def confusion_matrix(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    sample_weight: Any = None,
    normalize: str | None = None,
) -> np.ndarray:
    """Count the examples of each actual class (the rows) by predicted class (the columns).

    Args:
        y_true: The actual class of each example.
        y_pred: The predicted class of each example.
        labels: The classes to count, in order. By default, all that occur, sorted.
        sample_weight: How many times each example counts.
        normalize: Divide by the total of each row ("true"), of each column ("pred") or of "all".

    Examples:
        >>> confusion_matrix([0, 0, 0, 1, 1], [0, 0, 1, 1, 1])
        array([[2, 1],
               [0, 2]])
    """
    axes = {"true": 1, "pred": 0, "all": None}
    check_choice(normalize, "normalize", [*axes, None])
    classes, actual, predicted, weights = read_predictions(y_true, y_pred, labels, sample_weight)
    row, column = actual.places(classes), predicted.places(classes)
    if np.all(row < 0):
        raise InputError(
            say("names none of y_true's classes: {classes}.", classes=_named(actual.classes)),
            subject="labels",
        )
    counted = (row >= 0) & (column >= 0)
    matrix = np.zeros((len(classes), len(classes)))
    np.add.at(matrix, (row[counted], column[counted]), weights[counted])
    if normalize is None:
        is_whole = np.all(weights % 1 == 0) and matrix.max() < 2**53
        return matrix.astype(np.int64) if is_whole else matrix
    totals = matrix.sum(axis=axes[normalize], keepdims=True)
    if not totals.all():
        warn(
            say(
                "Some proportions are undefined (0/0) because their total is zero. They are set to "
                "0."
            )
        )
    return matrix / np.where(totals > 0, totals, 1)


def precision_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: Any = None,
    zero_division: str | float = "warn",
) -> Any:
    """TP / (TP + FP): the proportion of the predicted positives that are positive.

    Args:
        y_true: The actual class of each example.
        y_pred: The predicted class of each example.
        labels: The classes to score, in order, unless `average` is "binary". By default, all.
        pos_label: The positive class, if `average` is "binary".
        average: "binary" scores `pos_label` alone. Otherwise each class is positive in turn. None
            gives an array of their scores, "macro" the mean, and "weighted" the mean weighted by
            the size of each class. "micro" adds up their counts and scores the totals.
        sample_weight: How many times each example counts.
        zero_division: What 0/0 counts as: 0, 1, or `np.nan`, which a mean leaves out. "warn"
            gives 0 and a warning.

    Examples:
        >>> precision_score(["spam", "ham", "spam"], ["spam", "spam", "ham"], pos_label="spam")
        0.5
    """
    counts = class_counts(y_true, y_pred, labels, pos_label, average, sample_weight)
    return averaged(precision, counts, average, zero_division)


def recall_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: Any = None,
    zero_division: str | float = "warn",
) -> Any:
    """TP / (TP + FN): the proportion of the actual positives that are found.

    The arguments are those of `precision_score`.

    Examples:
        >>> recall_score([1, 1, 1, 1, 0], [1, 1, 1, 0, 0])
        0.75
    """
    counts = class_counts(y_true, y_pred, labels, pos_label, average, sample_weight)
    return averaged(recall, counts, average, zero_division)


def f1_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: Any = None,
    zero_division: str | float = "warn",
) -> Any:
    """2 TP / (2 TP + FP + FN): the harmonic mean of precision and recall.

    The arguments are those of `precision_score`.

    Examples:
        >>> f1_score([1, 1, 1, 0], [1, 0, 0, 0])
        0.5
    """
    counts = class_counts(y_true, y_pred, labels, pos_label, average, sample_weight)
    return averaged(f1, counts, average, zero_division)


def class_counts(
    y_true: Any, y_pred: Any, labels: Any, pos_label: Any, average: str | None, sample_weight: Any
) -> dict[Any, Counts]:
    """The counts of each class that is to be scored, with that class as the positive one."""
    check_choice(average, "average", ["binary", "macro", "weighted", "micro", None])
    chosen = None if average == "binary" else labels
    classes, actual, predicted, weights = read_predictions(y_true, y_pred, chosen, sample_weight)
    if average == "binary":
        classes = [_positive_class(pos_label, classes)]
    elif pos_label not in (1, None):
        warn(
            say(
                "pos_label is ignored when average={average!r}. Use labels=[{pos_label!r}].",
                average=average,
                pos_label=pos_label,
            )
        )
    row, column = actual.places(classes), predicted.places(classes)
    return {label: count(row == j, column == j, weights) for j, label in enumerate(classes)}


def averaged(
    metric: Metric, counts: dict[Any, Counts], average: str | None, zero_division: Any
) -> Any:
    """The metric of each class, or one number for them all."""
    fallback = _fallback(zero_division)
    rows = [pooled(counts)] if average == "micro" else list(counts.values())
    scores = np.array([metric(*row) for row in rows])
    if zero_division == "warn" and np.isnan(scores).any():
        undefined = [label for label, row in counts.items() if math.isnan(metric(*row))]
        reason = say(UNDEFINED[metric], classes=_named(undefined, say(" or ", context="list")))
        warn(sentences([reason, say("It counts as 0. Set zero_division to choose its value.")]))
    scores[np.isnan(scores)] = fallback
    if average is None:
        return scores
    kept = ~np.isnan(scores)
    sizes = np.array([row.tp + row.fn for row in rows])[kept]
    weights = sizes if average == "weighted" and sizes.any() else np.ones(len(sizes))
    return ratio(scores[kept] @ weights, weights.sum())


def pooled(counts: dict[Any, Counts]) -> Counts:
    return Counts(*np.sum(list(counts.values()), axis=0))


def _positive_class(pos_label: Any, classes: list[Any]) -> Any:
    if len(classes) > 2:
        raise InputError(
            say(
                "is 'binary', but there are {k} classes: {classes}.",
                k=len(classes),
                classes=_named(classes),
            ),
            say("Choose 'macro', 'weighted', 'micro' or None."),
            subject="average",
        )
    is_class = isinstance(pos_label, str | Real | np.bool_)
    if is_class:
        [pos_label] = respelled(np.array([pos_label], dtype=object), classes, "pos_label")
    if not is_class or (len(classes) == 2 and pos_label not in classes):
        raise InputError(
            say(
                "is {pos_label!r}, which is not among the classes: {classes}.",
                pos_label=pos_label,
                classes=_named(classes),
            ),
            say("Name the positive one, as in pos_label={label!r}.", label=classes[-1]),
            subject="pos_label",
        )
    return pos_label


def _fallback(zero_division: Any) -> float:
    if not (isinstance(zero_division, float) and math.isnan(zero_division)):
        check_choice(zero_division, "zero_division", ["warn", 0, 1, math.nan])
    return 0.0 if zero_division == "warn" else float(zero_division)


def _named(classes: list[Any], between: str = "") -> str:
    return listed([quoted(label) for label in classes], between)
