"""The pictures of a fitted model, and of a binned feature."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from mlnotes._language import say
from mlnotes._text import label
from mlnotes.estimator import Regressor
from mlnotes.metrics.roc import roc_curve
from mlnotes.plots import tree_svg
from mlnotes.practice.workbench.chart import Axis, Chart, shortened
from mlnotes.regression import LogisticRegression
from mlnotes.tables import Table

CURVE_POINTS = 200
CLASSES_DRAWN = 10


class Figure(NamedTuple):
    svg: str
    caption: str


def of_model(
    model: Any, X: Table, y: np.ndarray, target: str, scored: tuple[np.ndarray, np.ndarray]
) -> list[Figure]:
    """`scored` holds some examples' predictions, and their true values."""
    figures = []
    if hasattr(model, "root_"):
        figures.append(Figure(tree_svg(model), _which_tree(model)))
    if isinstance(model, Regressor):
        x, y = X[X.names[0]], y.astype(float)
        if len(X.names) == 1 and x.dtype != object and np.isfinite(x).all():
            figures.append(_curve(model, X.names[0], x, y, target))
        else:
            figures.append(_predicted_against_actual(scored[0], scored[1].astype(float), target))
    if len(getattr(model, "loss_curve_", [])) > 2:
        figures.append(_losses(np.asarray(model.loss_curve_, dtype=float)))
    if len(getattr(model, "train_score_", [])) > 2:
        rounds, losses = np.arange(len(model.train_score_)) + 1, model.train_score_
        chart = Chart(
            Axis(say("round", context="axis"), rounds), Axis(say("training loss"), losses)
        ).line(rounds, losses)
        figures.append(_figure(chart, say("The training loss after each round.")))
    if isinstance(model, LogisticRegression) and len(model.classes_) == 2:
        name, *others = X.names
        if not others and X.is_numeric(name):
            figures.append(_sigmoid(model, name, X[name].astype(float), y))
    return figures


def of_roc(positive: np.ndarray, scores: np.ndarray) -> Figure:
    _, tp, fp = roc_curve(positive, scores, np.ones(len(scores)))
    drawn = np.linspace(0, len(tp) - 1, min(len(tp), 2 * CURVE_POINTS)).round().astype(int)
    tpr, fpr = tp[drawn] / tp[-1], fp[drawn] / fp[-1]
    chart = Chart(Axis(say("false positive rate"), fpr), Axis(say("true positive rate"), tpr))
    chart.line(fpr, tpr).points(fpr, tpr)
    return _figure(chart, say("The ROC curve. The AUC is the area under it."))


def of_bins(name: str, x: np.ndarray, y: np.ndarray | None, cuts: list[float]) -> Figure:
    known = ~np.isnan(x)
    labels = [""] * len(x) if y is None else [label(cell) for cell in y]
    classes = sorted(set(labels))
    if len(classes) > CLASSES_DRAWN:
        labels, classes = [""] * len(x), [""]
    heights = np.array([classes.index(cell) for cell in labels])
    chart = Chart(Axis(name, x[known]), Axis("", heights, [shortened(c, 14) for c in classes]))
    chart.points(x[known], heights[known])
    for cut in cuts:
        chart.line([cut, cut], [-1, len(classes)])
    return _figure(chart, say("Each example's {name} as a dot, and each cut as a line.", name=name))


def of_divergence(losses: np.ndarray) -> Figure:
    steps = np.unique(np.linspace(0, len(losses) - 1, CURVE_POINTS).round().astype(int))
    heights = np.log10(np.maximum(losses[steps], 1e-300))
    chart = Chart(
        Axis(say("step", context="count of updates"), steps),
        Axis(say("log₁₀ of the loss J"), heights),
    ).line(steps, heights)
    return _figure(chart, say("The loss after each step. One unit up is ten times the loss."))


def _which_tree(model: Any) -> str:
    if (voters := len(getattr(model, "trees_", []))) > 1:
        return say("The first of the {voters} trees that boosting grew.", voters=voters)
    return (
        say("The tree that the rules came from.")
        if getattr(model, "rules", False)
        else say("The fitted tree.")
    )


def _curve(model: Any, name: str, x: np.ndarray, y: np.ndarray, target: str) -> Figure:
    along = np.linspace(float(x.min()), float(x.max()), CURVE_POINTS)
    with warnings.catch_warnings(action="ignore"):  # they would be about examples that nobody typed
        curve = model.predict({name: along})
    reach = np.ptp(y) / 2  # a wild curve may leave the frame, but may not flatten the data
    seen = np.concatenate([y, np.clip(curve, y.min() - reach, y.max() + reach)])
    chart = Chart(Axis(name, x), Axis(target, seen)).points(x, y).line(along, curve)
    return _figure(
        chart, say("The examples as dots, and the fitted {target} as a line.", target=target)
    )


def _sigmoid(model: LogisticRegression, name: str, x: np.ndarray, y: np.ndarray) -> Figure:
    along, positive = np.linspace(x.min(), x.max(), CURVE_POINTS), model.classes_[1]
    heights = (y == positive).astype(float)
    title = say("probability of {positive}", positive=label(positive))
    chart = Chart(Axis(name, x), Axis(title, heights)).points(x, heights)
    chart.line(along, model.predict_proba({name: along})[:, 1])
    return _figure(
        chart,
        say("The examples as dots at 0 and 1, and the fitted {title} as a line.", title=title),
    )


def _predicted_against_actual(fitted: np.ndarray, y: np.ndarray, target: str) -> Figure:
    both = np.concatenate([fitted, y])
    ends = [both.min(), both.max()]
    chart = Chart(Axis(say("predicted {target}", target=target), both), Axis(target, both))
    chart.points(fitted, y).line(ends, ends)
    return _figure(
        chart,
        say("The true {target} against the prediction. On the line they agree.", target=target),
    )


def _losses(losses: np.ndarray) -> Figure:
    epochs = np.unique(np.geomspace(1, len(losses), 2 * CURVE_POINTS).round().astype(int)) - 1
    chart = Chart(Axis(say("epoch", context="axis"), epochs), Axis(say("loss J"), losses)).line(
        epochs, losses[epochs]
    )
    return _figure(chart, say("The loss after each epoch."))


def _figure(chart: Chart, caption: str) -> Figure:
    return Figure(chart.to_svg(caption), caption)
