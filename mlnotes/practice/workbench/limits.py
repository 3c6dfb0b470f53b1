"""What is too much for a browser, where Python runs on one core and several times slower."""

from typing import Any

import numpy as np

from mlnotes._checks import InputError, check_number, in_quotes
from mlnotes._language import say
from mlnotes.ensembles import GradientBoostingClassifier
from mlnotes.ensembles.ensemble import Ensemble
from mlnotes.ensembles.forest import Forest
from mlnotes.regression import LogisticRegression
from mlnotes.regression.inputs import NumericModel
from mlnotes.tables import Table

MOST_CLASSES = 30
MOST_TREES = 500
MOST_VALUES = 2_000_000  # of the table, counted once for each tree that is grown on it
DEEP_TREE = 20  # a forest's many nodes cost as much as this many features, however few there are
MOST_COEFFICIENTS = 500


def check_size(model: Any, X: Table, y: np.ndarray, target: str) -> None:
    """Refuse a fit that would take minutes, before it starts."""
    scores = 1
    if isinstance(model, LogisticRegression | Ensemble) and hasattr(model, "predict_proba"):
        check_classes(k := len(set(y.tolist())), target)
        if k > 2 and isinstance(model, LogisticRegression | GradientBoostingClassifier):
            scores = k  # each class has its own coefficients, or its own tree in every round
    if isinstance(model, Ensemble):
        width = max(len(X.names), DEEP_TREE if isinstance(model, Forest) else 1)
        _check_trees(model.n_estimators, scores, len(X) * width)
    elif isinstance(model, NumericModel):
        categories = {name: len(set(X[name].tolist())) for name in X if not X.is_numeric(name)}
        if categories or isinstance(model, LogisticRegression):
            _check_coefficients(scores, len(X.names), categories)


def check_classes(k: int, name: str) -> None:
    if k > MOST_CLASSES:
        raise InputError(
            say(
                "Column {name} has {k:,} different values, and each would be a class. The limit "
                "for this method here is {most}.",
                name=in_quotes(name),
                k=k,
                most=MOST_CLASSES,
            ),
            say("Choose a column of classes, or a method for regression."),
        )


def _check_trees(rounds: Any, trees_each: int, values: int) -> None:
    check_number(rounds, "n_estimators", at_least=1, whole=True)
    most = max(1, min(MOST_TREES, MOST_VALUES // max(values, 1)) // trees_each)
    if rounds > most:
        raise InputError(
            say(
                "With this table, a browser has time for {most:,} at most, not {rounds:,}.",
                most=most,
                rounds=rounds,
            ),
            say("Ask for fewer trees or rounds, or use the package in Python."),
            field="n_estimators",
        )


def _check_coefficients(scores: int, features: int, categories: dict[str, int]) -> None:
    count = scores * (1 + features + sum(k - 2 for k in categories.values()))
    if count > MOST_COEFFICIENTS:
        widest = max(categories, key=categories.__getitem__, default=None)
        remedy = say("Leave out some features, or use the package in Python.")
        if widest:
            remedy = say(
                "Leave out some features, such as {name} with its {k:,} categories, or use the "
                "package in Python.",
                name=in_quotes(widest),
                k=categories[widest],
            )
        raise InputError(
            say(
                "The model would have {count:,} coefficients, and the limit here is {most}.",
                count=count,
                most=MOST_COEFFICIENTS,
            ),
            remedy,
        )
