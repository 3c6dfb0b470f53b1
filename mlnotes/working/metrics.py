"""Words for the classification metrics. Every count and score comes from the metric itself."""

import inspect
import math
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlnotes._checks import rereadable
from mlnotes._language import later, say, sentences
from mlnotes._text import label, number
from mlnotes.metrics import confusion, roc
from mlnotes.metrics.confusion import Counts, Metric
from mlnotes.metrics.inputs import read_predictions
from mlnotes.working.formula import Formula
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Grid, Heading, Step, Text, Working, named

ROWS_SHOWN = 20
Steps = Iterator[Step]
SCORES: dict[Any, tuple[str, Metric]] = {
    confusion.precision_score: (later("precision"), confusion.precision),
    confusion.recall_score: (later("recall"), confusion.recall),
    confusion.f1_score: ("F1", confusion.f1),
}


def _call(function: Callable[..., Any], data: Any, options: Any) -> tuple[Any, dict[str, Any]]:
    """The result, and every argument by name. Bad input is refused in the metric's own words."""
    bound = inspect.signature(function).bind(*data, **options)
    bound.apply_defaults()
    given = {name: rereadable(value) for name, value in bound.arguments.items()}
    with warnings.catch_warnings():
        # The working itself says what is undefined. Other warnings recur as it reads the data.
        warnings.simplefilter("ignore")
        return function(**given), given


@narrates(confusion.confusion_matrix)
def _confusion_matrix(function: Callable[..., Any], /, *data: Any, **options: Any) -> Working:
    result, given = _call(function, data, options)
    normalize = given.pop("normalize")
    classes, matrix = read_predictions(**given)[0], function(**given)
    steps: list[Step] = [
        Heading(say("Confusion matrix")),
        Text(say("Each row is an actual class, and each column a predicted class.")),
        _matrix(classes, matrix),
    ]
    if len(classes) == 2:
        (tn, fp), (fn, tp) = matrix
        steps += _four_cells(classes[1], Counts(tp, fp, fn), tn)
    if total := matrix.sum():
        right = matrix.trace()
        steps.append(Text(say("The correct predictions are on the diagonal.")))
        steps.append(Formula(say("accuracy = {}/{} = {}"), right, total, right / total))
    if normalize:
        totals = {
            "true": say("its row's total"),
            "pred": say("its column's total"),
            "all": say("the grand total"),
        }
        steps.append(
            Text(
                say(
                    "Divide each count by {total}. An undefined 0/0 is shown as 0.",
                    total=totals[normalize],
                )
            )
        )
        steps.append(_matrix(classes, result))
    return Working(steps)


def _matrix(classes: list[Any], matrix: np.ndarray) -> Grid:
    header = [
        say("actual", context="class"),
        *(say("predicted {label}", label=label(c)) for c in classes),
    ]
    return Grid(header, ([label(c), *row] for c, row in zip(classes, matrix, strict=True)))


def _four_cells(positive: Any, counts: Counts, tn: float | None = None) -> Steps:
    yield Text(say("Take {label} as the positive class.", label=label(positive)))
    yes, no = say("positive", context="class"), say("negative", context="class")
    rows = [
        [say("true positives, TP"), yes, yes, counts.tp],
        [say("false positives, FP"), no, yes, counts.fp],
        [say("false negatives, FN"), yes, no, counts.fn],
    ]
    if tn is not None:
        rows.append([say("true negatives, TN"), no, no, tn])
    classes = say("actual", context="class"), say("predicted", context="class")
    yield Grid(
        [say("outcome", context="of a prediction"), *classes, say("count", context="of examples")],
        rows,
    )


@narrates(*SCORES)
def _score(function: Callable[..., Any], /, *data: Any, **options: Any) -> Working:
    result, given = _call(function, data, options)
    name, metric = SCORES[function]
    zero_division, average = given.pop("zero_division"), given["average"]
    counts = confusion.class_counts(**given)
    steps: list[Step] = [Heading(say(name).capitalize())]
    if average == "binary":
        [(positive, row)] = counts.items()
        steps += [*_four_cells(positive, row), *_ratio(metric, row, named(label(positive)), result)]
    else:
        scores = confusion.averaged(
            metric, counts, None, 0 if zero_division == "warn" else zero_division
        )
        steps += _each_class(say(name), metric, counts)
        if average == "micro":
            steps.append(Text(say("The micro average adds up each column of counts first.")))
            steps += _ratio(metric, confusion.pooled(counts), say("any of these classes"), result)
        else:
            steps += _over_classes(metric, counts, scores, average, result)
    return Working(steps)


def _ratio(metric: Metric, counts: Counts, positive: str, result: float) -> Steps:
    tp, fp, fn = counts
    if math.isnan(metric(*counts)):
        yield _undefined(metric, positive, result)
    elif metric is confusion.precision:
        yield Formula(say("precision = TP/(TP + FP) = {}/({} + {}) = {}"), tp, tp, fp, result)
    elif metric is confusion.recall:
        yield Formula(say("recall = TP/(TP + FN) = {}/({} + {}) = {}"), tp, tp, fn, result)
    else:
        template = "F₁ = (2 × TP)/(2 × TP + FP + FN) = (2 × {})/(2 × {} + {} + {}) = {}"
        yield Formula(template, tp, tp, fp, fn, result)
        if tp:
            p, r = confusion.precision(*counts), confusion.recall(*counts)
            yield Text(
                say(
                    "This is the harmonic mean of precision, {precision}, and recall, {recall}.",
                    precision=number(p),
                    recall=number(r),
                )
            )


def _undefined(metric: Metric, positive: str, value: float) -> Text:
    if math.isnan(value):
        outcome = say("It is NaN, which a mean leaves out.")
    else:
        outcome = say("It counts as {value:g}.", value=value)
    return Text(sentences([say(confusion.UNDEFINED[metric], classes=positive), outcome]))


def _each_class(name: str, metric: Metric, counts: dict[Any, Counts]) -> Steps:
    yield Text(say("Take each class in turn as the positive one, and all the others as negative."))
    rows = [[label(c), *row, _shown(metric(*row))] for c, row in counts.items()]
    yield Grid([say("class"), "TP", "FP", "FN", name], rows)


def _over_classes(
    metric: Metric, counts: dict[Any, Counts], scores: np.ndarray, average: str | None, result: Any
) -> Steps:
    for (positive, row), score in zip(counts.items(), scores, strict=True):
        if math.isnan(metric(*row)):
            yield _undefined(metric, named(label(positive)), score)
    kept = ~np.isnan(scores)
    if average and kept.any():
        sizes = np.array([row.tp + row.fn for row in counts.values()])
        yield from _mean(average, scores[kept], sizes[kept], result)


def _mean(average: str, scores: np.ndarray, sizes: np.ndarray, result: float) -> Steps:
    if average == "weighted" and sizes.any():
        yield Text(say("Weight each score by its number of actual examples."))
        terms = [Formula("{} × {}", *term) for term in zip(sizes, scores, strict=True)]
        total = sizes.sum()
    else:
        terms, total = [Formula("{}", score) for score in scores], len(scores)
    template = say(
        "weighted average = ({}) / {} = {}"
        if average == "weighted"
        else "macro average = ({}) / {} = {}"
    )
    yield Formula(template, Formula.join(" + ", terms), total, result)


@narrates(roc.roc_auc_score)
def _auc(function: Callable[..., Any], /, *data: Any, **options: Any) -> Working:
    result, given = _call(function, data, options)
    compared = roc.comparisons(**given)
    title = Heading(say("Area under the ROC curve"))
    if len(compared) == 1:
        return Working([title, *_curve(compared[0])])
    areas = np.array([roc.area(each.curve) for each in compared])
    rows = [
        [each.name, each.curve.tp[-1], each.curve.fp[-1], _shown(area)]
        for each, area in zip(compared, areas, strict=True)
    ]
    steps: list[Step] = [
        title,
        Text(say("Each comparison ranks the examples by the probability of its first class.")),
        Grid(
            [say("comparison", context="of classes"), say("positives"), say("negatives"), "AUC"],
            rows,
        ),
    ]
    if np.isnan(areas).any():
        steps.append(Text(say("An AUC is undefined without both positive and negative examples.")))
    if given["average"] and not math.isnan(result):
        weights = np.array([each.weight for each in compared])
        steps += _mean(given["average"], areas[weights > 0], weights[weights > 0], result)
    return Working(steps)


def _curve(compared: roc.Comparison) -> Steps:
    thresholds, tp, fp = compared.curve
    area, pairs = roc.area(compared.curve), tp[-1] * fp[-1]
    if math.isnan(area):
        yield Text(
            say("The AUC is undefined, because it needs both positive and negative examples.")
        )
        return
    yield Text(
        say(
            "Compare {comparison}. Positives: {positives}. Negatives: {negatives}. Lower the "
            "threshold through each score, and predict positive at or above it.",
            comparison=compared.name,
            positives=number(tp[-1]),
            negatives=number(fp[-1]),
        )
    )
    shown = np.linspace(0, len(tp) - 1, min(len(tp), ROWS_SHOWN + 1)).round().astype(int)
    rows = [
        [label(thresholds[i]) if i else "∞", tp[i], fp[i], tp[i] / tp[-1], fp[i] / fp[-1]]
        for i in shown
    ]
    yield Grid([say("threshold"), "TP", "FP", "TPR", "FPR"], rows)
    if len(shown) < len(tp):
        yield Text(
            say(
                "Only {shown} of {total} thresholds are shown. All of them are used.",
                shown=len(shown),
                total=len(tp),
            )
        )
    won, tied = float(np.diff(fp) @ tp[:-1]), float(np.diff(fp) @ np.diff(tp))
    yield Text(
        say(
            "The area under these points is the proportion of pairs of a positive and a negative "
            "in which the positive scores higher, with a tie as half. Pairs: {pairs}. Ranked "
            "correctly: {won}. Tied: {tied}.",
            pairs=number(pairs),
            won=number(won),
            tied=number(tied),
        )
    )
    yield Formula("AUC = ({} + {}/2) / ({} × {}) = {}", won, tied, tp[-1], fp[-1], area)


def _shown(score: float) -> float | str:
    return say("undefined") if math.isnan(score) else score
