"""The metrics' input checks."""

from collections.abc import Sized
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mlnotes._checks import InputError, check_labels, rereadable
from mlnotes._language import say, spoken
from mlnotes.estimator import check_weights
from mlnotes.tables.spelling import respelled


class Labels(NamedTuple):
    """A column of labels: the distinct ones, and each example's place among them."""

    classes: list[Any]
    codes: np.ndarray

    def places(self, classes: list[Any]) -> np.ndarray:
        """Each example's place in another list of classes, or −1 if its class is not there."""
        place = {label: j for j, label in enumerate(classes)}
        return np.array([place.get(label, -1) for label in self.classes])[self.codes]

    def spelt_as(self, other: "Labels", name: str) -> "Labels":
        """These labels written as the other's are, where one has 2 and the other "2"."""
        if set(self.classes) <= set(other.classes):
            return self
        column = np.array(self.classes, dtype=object)[self.codes]
        return read_labels(respelled(column, other.classes, name).tolist(), name)


def quoted(label: Any) -> str:
    """A class as a sentence names it. Chinese quotes a class that is a number, too."""
    return f"“{label}”" if spoken() == "zh" else repr(label)


def read_labels(column: Any, name: str) -> Labels:
    if getattr(column, "shape", ())[1:] == (1,):
        column = np.asarray(column)[:, 0]
    classes, codes = check_labels(column, name)
    classes = [label.item() if isinstance(label, np.generic) else label for label in classes]
    for label in classes:
        if not isinstance(label, str) and not (isinstance(label, Real) and label % 1 == 0):
            raise InputError(
                say("holds {label!r}, which is not a class.", label=label),
                say("A class is text or a whole number. Compare scores with a threshold first."),
                subject=name,
            )
    return Labels(classes, codes)


def sorted_classes(**columns: Labels) -> list[Any]:
    """Every class that occurs. Text cannot be sorted among numbers, so a mixture is refused."""
    kinds = {
        isinstance(label, str): say("{label!r} in {name}", label=label, name=name)
        for name, column in columns.items()
        for label in column.classes
    }
    if len(kinds) > 1:
        raise InputError(
            say(
                "The classes mix text with numbers: {text} and {number}.",
                text=kinds[True],
                number=kinds[False],
            ),
            say("Write them all in the same way."),
        )
    return sorted({label for column in columns.values() for label in column.classes})


def read_predictions(
    y_true: Any, y_pred: Any, labels: Any, sample_weight: Any
) -> tuple[list[Any], Labels, Labels, np.ndarray]:
    """The classes to report on, the actual and predicted labels, and the weights."""
    actual = read_labels(y_true, "y_true")
    predicted = read_labels(y_pred, "y_pred").spelt_as(actual, "y_pred")
    check_length(predicted.codes, "y_pred", actual)
    classes = sorted_classes(y_true=actual, y_pred=predicted)
    if labels is not None:
        classes = read_chosen(labels, actual)
    return classes, actual, predicted, read_weights(sample_weight, actual)


def read_chosen(labels: Any, actual: Labels) -> list[Any]:
    """The argument `labels`, in the order given."""
    chosen = read_labels(labels, "labels").spelt_as(actual, "labels")
    sorted_classes(y_true=actual, labels=chosen)
    if len(chosen.classes) < len(chosen.codes):
        raise InputError(
            say("names a class twice."), say("List each class once."), subject="labels"
        )
    return chosen.classes


def read_scores(y_score: Any, actual: Labels) -> np.ndarray:
    """One finite number for each example, or one row of them."""
    try:
        scores = np.asarray(rereadable(y_score), dtype=float)
    except (TypeError, ValueError):
        raise InputError(
            say("must hold numbers."),
            say("Pass scores, such as predict_proba's."),
            subject="y_score",
        ) from None
    if scores.ndim not in (1, 2):
        raise InputError(
            say("must have a score, or a row of them, per example."), subject="y_score"
        )
    check_length(scores, "y_score", actual)
    if not np.isfinite(scores).all():
        row = np.argwhere(~np.isfinite(scores))[0, 0] + 1
        raise InputError(say("is missing or infinite in row {row}.", row=row), subject="y_score")
    return scores[:, 0] if scores.shape[1:] == (1,) else scores


def read_weights(sample_weight: Any, actual: Labels) -> np.ndarray:
    if isinstance(sample_weight, Sized):
        check_length(sample_weight, "sample_weight", actual)
    return check_weights(sample_weight, len(actual.codes))


def check_length(column: Sized, name: str, actual: Labels) -> None:
    if len(column) != len(actual.codes):
        raise InputError(
            say("has {n} rows and y_true has {m}.", n=len(column), m=len(actual.codes)),
            say("Give one for each example."),
            subject=name,
        )
