"""The ROC curve, and the area under it."""

import math
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from mlnotes._checks import InputError, check_choice, warn
from mlnotes._language import say
from mlnotes.metrics.inputs import (
    quoted,
    read_chosen,
    read_labels,
    read_scores,
    read_weights,
    sorted_classes,
)


class Curve(NamedTuple):
    """The true and false positives at each threshold. A score at the threshold is positive."""

    thresholds: np.ndarray
    tp: np.ndarray
    fp: np.ndarray


def roc_curve(positive: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> Curve:
    """Lower the threshold from infinity through each score. Tied examples cross it together."""
    distinct, place = np.unique(scores, return_inverse=True)
    positives = np.bincount(place, weights * positive)
    negatives = np.bincount(place, weights * ~positive)
    return Curve(
        thresholds=np.append(np.inf, distinct[::-1]),
        tp=np.append(0, positives[::-1].cumsum()),
        fp=np.append(0, negatives[::-1].cumsum()),
    )


def area(curve: Curve) -> float:
    """Add up the trapezoids under the curve. There is no curve unless both classes occur."""
    if curve.tp[-1] == 0 or curve.fp[-1] == 0:
        return math.nan
    tpr, fpr = curve.tp / curve.tp[-1], curve.fp / curve.fp[-1]
    return float(np.diff(fpr) @ (tpr[:-1] + tpr[1:]) / 2)


class Comparison(NamedTuple):
    """One curve, the classes that it compares, and its weight in an average of areas."""

    name: str
    curve: Curve
    weight: float = 1.0


def roc_auc_score(
    y_true: Any,
    y_score: Any,
    *,
    average: str | None = "macro",
    sample_weight: Any = None,
    multi_class: str = "raise",
    labels: Any = None,
) -> Any:
    """The area under the ROC curve: the chance that a positive example outscores a negative one.

    A tie counts as half. If there is no such pair, the result is NaN, with a warning.

    Args:
        y_true: The actual class of each example. Of two classes, the last in sorted order is
            the positive one.
        y_score: With two classes, each example's score for the positive one, such as
            `predict_proba(X)[:, 1]`. With more, all of `predict_proba(X)`.
        average: With more than two classes, "macro" is the mean of the areas, and "weighted"
            weights them by the sizes of the classes. "ovr" also takes None, for an array of the
            areas, and "micro", for one curve through every probability.
        sample_weight: How many times each example counts.
        multi_class: With more than two classes, compare each with the rest ("ovr"), or with each
            other one ("ovo", Hand and Till 2001).
        labels: With more than two classes, the class of each column. By default they are sorted.

    Examples:
        >>> roc_auc_score([0, 0, 1, 1], [0.2, 0.6, 0.6, 0.9])
        0.875
    """
    compared = comparisons(y_true, y_score, average, sample_weight, multi_class, labels)
    areas = np.array([area(each.curve) for each in compared])
    if np.isnan(areas).any():
        warn(
            say(
                "The AUC of {comparison} is undefined (NaN), because it needs both positive and "
                "negative examples.",
                comparison=compared[np.isnan(areas).argmax()].name,
            )
        )
    if average is None and len(areas) > 1:
        return areas
    weights = np.array([each.weight for each in compared])
    return float(np.average(areas[weights > 0], weights=weights[weights > 0]))


def comparisons(
    y_true: Any,
    y_score: Any,
    average: str | None,
    sample_weight: Any,
    multi_class: str,
    labels: Any,
) -> list[Comparison]:
    """The curves whose areas `roc_auc_score` averages. Two classes have only one."""
    check_choice(average, "average", ["macro", "weighted", "micro", None])
    check_choice(multi_class, "multi_class", ["raise", "ovr", "ovo"])
    actual = read_labels(y_true, "y_true")
    classes = sorted_classes(y_true=actual)
    scores, weights = read_scores(y_score, actual), read_weights(sample_weight, actual)
    if len(classes) <= 2 and scores.ndim == 1:
        name = _against(classes[1], classes[0]) if len(classes) == 2 else quoted(classes[0])
        return [Comparison(name, roc_curve(actual.places(classes[-1:]) == 0, scores, weights))]

    if labels is not None:
        classes = read_chosen(labels, actual)
    y = actual.places(classes)
    _check_probabilities(scores, y, len(classes))
    if multi_class == "raise":
        raise InputError(
            say("must be 'ovr' or 'ovo' for more than two classes."), subject="multi_class"
        )
    if multi_class == "ovo":
        check_choice(average, say("With multi_class='ovo', average"), ["macro", "weighted"])
    compare = _one_against_one if multi_class == "ovo" else _one_against_rest
    if average == "micro":
        positive = y[:, None] == np.arange(len(classes))
        curve = roc_curve(positive.ravel(), scores.ravel(), weights.repeat(len(classes)))
        return [Comparison(say("every actual class against every other class"), curve)]
    compared = compare(classes, y, scores, weights)
    return compared if average == "weighted" else [c._replace(weight=1.0) for c in compared]


def _one_against_rest(
    classes: list[Any], y: np.ndarray, scores: np.ndarray, weights: np.ndarray
) -> list[Comparison]:
    curves = [roc_curve(y == j, scores[:, j], weights) for j in range(len(classes))]
    return [
        Comparison(say("{label} against the rest", label=quoted(label)), curve, curve.tp[-1])
        for label, curve in zip(classes, curves, strict=True)
    ]


def _one_against_one(
    classes: list[Any], y: np.ndarray, scores: np.ndarray, weights: np.ndarray
) -> list[Comparison]:
    """Each pair of the classes that occur has two curves, one from each class's probabilities."""
    compared = []
    for j, k in permutations(np.unique(y[weights > 0]), 2):
        pair = (y == j) | (y == k)
        curve = roc_curve(y[pair] == j, scores[pair, j], weights[pair])
        name = _against(classes[j], classes[k])
        compared.append(Comparison(name, curve, weights[pair].sum()))
    return compared or _one_against_rest(classes, y, scores, weights)  # one class: all undefined


def _against(positive: Any, negative: Any) -> str:
    return say(
        "{positive} against {negative}", positive=quoted(positive), negative=quoted(negative)
    )


def _check_probabilities(scores: np.ndarray, y: np.ndarray, k: int) -> None:
    if np.any(y < 0):
        raise InputError(
            say("lacks the class of row {row} of y_true.", row=y.argmin() + 1), subject="labels"
        )
    if scores.shape[1:] == (2,) and k <= 2:
        raise InputError(
            say("has two columns, but two classes need only the positive one's."),
            say("Pass predict_proba(X)[:, 1]."),
            subject="y_score",
        )
    if scores.shape[1:] != (k,):
        raise InputError(
            say(
                "has shape {shape}, but needs a column for each of {k} classes.",
                shape=scores.shape,
                k=k,
            ),
            say("Pass predict_proba(X), with labels=model.classes_ if y_true lacks a class."),
            subject="y_score",
        )
    if not np.allclose(1, scores.sum(axis=1)):
        raise InputError(
            say("must hold probabilities that add up to 1 in each row."), subject="y_score"
        )
