"""The worksheet on classification metrics."""

from collections.abc import Iterator

import numpy as np

from mlnotes._language import say
from mlnotes._text import number
from mlnotes.evaluation import (
    accuracy,
    confusion_matrix,
    f1_score,
    precision_score,
    recall_score,
    roc_auc_score,
)
from mlnotes.metrics.roc import roc_curve
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.gains import DECIMALS
from mlnotes.practice.sheets.paper import Draft, Task, all_apart
from mlnotes.practice.sheets.stories import Story
from mlnotes.practice.sheets.words import classes
from mlnotes.tables import Table
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Grid, Step, Text

THRESHOLD, LOWER = 50, 30
SCORES = [score for score in range(5, 100, 5) if score not in (THRESHOLD, LOWER)]


def metrics_sheet(dice: Dice, story: Story) -> Draft | None:
    scores = np.array(dice.shuffled(SCORES)[:10])
    actual = np.array([score + dice.noise(45) > THRESHOLD for score in scores])
    predicted = scores >= THRESHOLD
    matrix = confusion_matrix(actual, predicted, labels=[True, False])
    if not (matrix.all() and actual[(scores >= LOWER) & ~predicted].any()):
        return None
    precision, recall = precision_score(actual, predicted), recall_score(actual, predicted)
    lower_precision = precision_score(actual, scores >= LOWER)
    if not (all_apart([precision, recall]) and all_apart([precision, lower_precision])):
        return None
    if scores.min() > LOWER or roc_auc_score(actual, scores) < 0.61:
        return None
    (tp, fn), (fp, tn) = matrix.tolist()
    right, f1 = accuracy(actual, predicted), f1_score(actual, predicted)
    tasks = [
        Task(
            say(
                "Predict yes if the score is at least {threshold}. Write down the confusion "
                "matrix.",
                threshold=THRESHOLD,
            ),
            say("TP = {tp}, FN = {fn}, FP = {fp} and TN = {tn}.", tp=tp, fn=fn, fp=fp, tn=tn),
            {"TP": float(tp), "FN": float(fn), "FP": float(fp), "TN": float(tn)},
            _outcomes(actual, scores, THRESHOLD),
            45,
        ),
        Task(
            say("Find the accuracy, the precision and the recall."),
            say(
                "Accuracy is {accuracy}, precision {precision} and recall {recall}.",
                accuracy=number(right),
                precision=number(precision),
                recall=number(recall),
            ),
            {"accuracy": right, "precision": precision, "recall": recall},
            [
                Formula(
                    say("accuracy = (TP + TN)/m = ({} + {})/{} = {}"), tp, tn, len(actual), right
                ),
                *_precision_and_recall(actual, predicted),
            ],
            40,
        ),
        Task(
            say("Find the F1 score."),
            say("F1 = {f1}.", f1=number(f1)),
            {"F1": f1},
            [
                Text(say("It is the harmonic mean of precision P and recall R.")),
                Formula("F₁ = (2 × P × R)/(P + R) = (2 × TP)/(2 × TP + FP + FN)"),
                Formula("F₁ = {}/({} + {} + {}) = {}", 2 * tp, 2 * tp, fp, fn, f1),
            ],
            25,
        ),
        _lower_task(actual, scores, precision),
        _auc_task(actual, scores),
    ]
    table = Table({say("score", context="sheet"): scores.tolist(), story.label[0]: _labels(actual)})
    task = say(
        "A classifier gave each {example} a score out of 100, where a higher score means that yes "
        "is more likely. The positive class is yes.",
        example=story.row,
    )
    return Draft(table, story.told(table, task, say(DECIMALS)), tasks)


def _labels(are_positive: np.ndarray) -> list[str]:
    no, yes = classes()
    return [yes if is_positive else no for is_positive in are_positive]


def _outcomes(actual: np.ndarray, scores: np.ndarray, threshold: int) -> Iterator[Step]:
    predicted = scores >= threshold
    outcomes = [
        ("T" if truth == said else "F") + ("P" if said else "N")
        for truth, said in zip(actual, predicted, strict=True)
    ]
    words = _labels(actual), _labels(predicted)
    rows = zip(range(1, len(scores) + 1), scores.tolist(), *words, outcomes, strict=True)
    yield Grid(
        [
            say("row", context="sheet"),
            say("score", context="sheet"),
            say("actual", context="sheet"),
            say("predicted", context="sheet"),
            say("outcome", context="sheet"),
        ],
        rows,
    )
    tp, fn, fp, tn = (f"{cell} = {outcomes.count(cell)}" for cell in ("TP", "FN", "FP", "TN"))
    no, yes = classes()
    yield Grid(
        [
            say("actual", context="sheet"),
            say("predicted yes", context="sheet"),
            say("predicted no", context="sheet"),
        ],
        [[yes, tp, fn], [no, fp, tn]],
    )


def _precision_and_recall(actual: np.ndarray, predicted: np.ndarray) -> Iterator[Step]:
    (_, fp), (fn, tp) = confusion_matrix(actual, predicted).tolist()
    precision, recall = precision_score(actual, predicted), recall_score(actual, predicted)
    yield Formula(say("precision = TP/(TP + FP) = {}/({} + {}) = {}"), tp, tp, fp, precision)
    yield Formula(say("recall = TP/(TP + FN) = {}/({} + {}) = {}"), tp, tp, fn, recall)


def _lower_task(actual: np.ndarray, scores: np.ndarray, before: float) -> Task:
    predicted = scores >= LOWER
    precision, recall = precision_score(actual, predicted), recall_score(actual, predicted)
    return Task(
        say(
            "Lower the threshold to {threshold}. What happens to precision and to recall?",
            threshold=LOWER,
        ),
        say(
            "Precision rises to {precision}, and recall rises to {recall}."
            if precision > before
            else "Precision falls to {precision}, and recall rises to {recall}.",
            precision=number(precision),
            recall=number(recall),
        ),
        {f"precision at {LOWER}": precision, f"recall at {LOWER}": recall},
        [
            *_outcomes(actual, scores, LOWER),
            *_precision_and_recall(actual, predicted),
            Text(say("A lower threshold can never reduce recall. Precision can move either way.")),
        ],
        45,
    )


def _auc_task(actual: np.ndarray, scores: np.ndarray) -> Task:
    thresholds, tp, fp = roc_curve(actual, scores, np.ones(len(scores)))
    positives, negatives, auc = tp[-1], fp[-1], roc_auc_score(actual, scores)
    names = ["∞", *(f"{threshold:g}" for threshold in thresholds[1:])]
    points = zip(names, tp, fp, tp / positives, fp / negatives, strict=True)
    heights = Formula.join(" + ", [Formula("{}", above) for above in tp[1:][np.diff(fp) > 0]])
    return Task(
        say("Lower the threshold through every score, and draw the ROC curve. Find the AUC."),
        say("AUC = {auc}.", auc=number(auc)),
        {"AUC": auc},
        [
            Grid([say("threshold", context="sheet"), "TP", "FP", "TPR", "FPR"], points),
            Text(
                say(
                    "Plot TPR against FPR. Each negative adds a strip of width 1/{negatives:g}, "
                    "whose height is the number of positives that score above it, over "
                    "{positives:g}. So the area is the proportion of positive–negative pairs that "
                    "are ranked correctly.",
                    negatives=negatives,
                    positives=positives,
                )
            ),
            Formula("AUC = ({})/({} × {}) = {}", heights, positives, negatives, auc),
        ],
        85,
    )
