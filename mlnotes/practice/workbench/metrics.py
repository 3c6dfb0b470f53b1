"""A metric's arguments, from the target and a column of predictions or of scores."""

from typing import Any

import numpy as np

from mlnotes._checks import InputError, check_labels, in_quotes
from mlnotes._language import say
from mlnotes._text import label, listed
from mlnotes.practice.workbench.limits import check_classes
from mlnotes.practice.workbench.method import typed_label
from mlnotes.tables import Table


def classes_in(table: Table, *names: str) -> dict[str, Any]:
    """Each class as it is written, in sorted order, with its value."""
    classes: dict[str, Any] = {}
    for name in names:
        check_labels(table[name], say("Column {name}", name=in_quotes(name)))
        check_classes(len(values := set(table[name].tolist())), name)
        classes = {label(value): value for value in values} | classes
    return dict(sorted(classes.items(), key=lambda pair: (isinstance(pair[1], str), pair[1])))


def predictions_column(table: Table, target: str) -> str:
    """The first other column that shares a class with the target, and has the fewest others."""
    actual = set(map(label, set(table[target].tolist())))
    cells = {name: set(map(label, set(table[name].tolist()))) for name in table if name != target}
    strangers = {name: len(found - actual) for name, found in cells.items() if found & actual}
    if not strangers:
        raise InputError(
            say("No other column holds the classes of {target}.", target=in_quotes(target)),
            say("A metric needs the actual classes as the target, and a column of predicted ones."),
            field="y_pred",
        )
    return min(strangers, key=strangers.__getitem__)


def positive_class(classes: dict[str, Any], typed: str) -> Any:
    """The class that was typed. Otherwise "+", or the last in order, as 1 and yes are."""
    if not typed:
        return classes.get("+", [*classes.values()][-1])
    positive = typed_label(typed, classes)
    if label(positive) not in classes:
        raise InputError(
            say(
                "is {typed}, but the classes are {classes}.",
                typed=in_quotes(typed),
                classes=listed(list(classes)),
            ),
            subject=say("The positive class"),
            field="pos_label",
        )
    return positive


def averaging(classes: dict[str, Any], pos_label: str = "", average: str = "") -> dict[str, Any]:
    """The arguments that score one class, or that average over them all."""
    if average and pos_label:
        raise InputError(
            say("An average has no positive class."),
            say("Clear one of the two."),
            field="pos_label",
        )
    if average or (len(classes) > 2 and not pos_label):
        return {"average": average or "macro"}
    positive = positive_class(classes, pos_label)
    if len(classes) > 2:
        return {"labels": [positive], "average": "macro"}
    return {"pos_label": positive}


def described(settings: dict[str, Any]) -> str:
    """What `averaging` chose, in words."""
    if "pos_label" in settings or "labels" in settings:
        [positive] = settings.get("labels") or [settings["pos_label"]]
        return say("with {positive} as the positive class", positive=label(positive))
    averages = {
        "macro": say("as a macro average"),
        "weighted": say("as a weighted average"),
        "micro": say("as a micro average"),
    }
    return averages[settings["average"]]


def ranked(y: np.ndarray, classes: dict[str, Any], pos_label: str = "") -> tuple[Any, np.ndarray]:
    """The positive class of a ROC curve, and which examples belong to it."""
    if len(classes) < 2:
        raise InputError(say("holds only one class."), say("A ROC curve needs two."), subject="y")
    if len(classes) > 2 and not pos_label:
        raise InputError(
            say("There are {k} classes.", k=len(classes)),
            say("Name the positive one, to compare it with the rest."),
            field="pos_label",
        )
    positive = positive_class(classes, pos_label)
    return positive, y == positive
