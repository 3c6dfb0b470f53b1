"""Words for gradient boosting."""

from itertools import islice
from typing import Any

import numpy as np

from mlnotes._language import say, sentences
from mlnotes._text import counted, figures, label, listed, number
from mlnotes.ensembles.gradient_boosting import BoostingRecord, GradientBoosting, Round
from mlnotes.ensembles.losses import LogLoss
from mlnotes.ensembles.members import Member
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.routes import descend
from mlnotes.trees.core.splits import first_highest
from mlnotes.working.ensembles import (
    CLASSES_SHOWN,
    LINES_SHOWN,
    ensemble_narrator,
    first_rows,
    per_example,
    rest_left_out,
    top_of,
)
from mlnotes.working.formula import Formula, in_units
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Heading, Text
from mlnotes.working.trees.growth import Steps, name_of


def training(model: GradientBoosting, rounds: int) -> Steps:
    record = model.fit_record()
    yield Heading(say("Gradient boosting"))
    yield from _start(model, record)
    for t, step in enumerate(islice(record.rounds(), rounds), 1):
        yield Heading(say("Round {n}", n=t), 2)
        drawn = step.trees[0].plan.sample().rows
        if len(drawn) < len(record.examples):
            which = listed([str(row + 1) for row in drawn])
            yield Text(
                say(
                    "This round learns from {examples}: {which}.",
                    examples=counted(len(drawn), "example"),
                    which=which,
                )
            )
        for k, name in enumerate(_scored_classes(model)[:CLASSES_SHOWN]):
            if len(step.trees) > 1:
                yield Text(
                    say(
                        "The tree for {name}, where y is 1 for that class and otherwise 0:",
                        name=name,
                    )
                )
            yield from _tree(record, step, k)
        if len(step.trees) > CLASSES_SHOWN:
            yield Text(say("Only the first {shown} classes are shown.", shown=CLASSES_SHOWN))
        before, after = (
            figures(np.average(record.loss.score(record.Y, F), weights=record.examples.weights))
            for F in (step.before, step.after)
        )
        yield Text(
            say(
                "The mean log loss goes from {before} to {after}."
                if isinstance(record.loss, LogLoss)
                else "The mean squared error goes from {before} to {after}.",
                before=before,
                after=after,
            )
        )
    yield from rest_left_out(rounds, len(model.estimators_))


def _scored_classes(model: Any) -> list[str]:
    """What each tree of a round is for."""
    names = [label(name) for name in getattr(model, "classes_", ["F"])]
    return names[1:] if len(names) == 2 else names


def _start(model: GradientBoosting, record: BoostingRecord) -> Steps:
    weights, start, names = record.examples.weights, record.start, _scored_classes(model)
    totals, m = weights @ record.Y, weights.sum()
    update = say("Then F becomes F + {rate} × h.", rate=label(record.learning_rate))
    if not isinstance(record.loss, LogLoss):
        rounds = say(
            "The prediction F starts at the mean target. Each round fits a tree h to the "
            "residuals r = y − F, which are the negative gradient of the loss ½(y − F)²."
        )
        yield Text(sentences([rounds, update]))
        yield in_units("F₀ = {}/{} = {}", totals[0], m, start[0])
        return
    rounds = say(
        "Each round fits a tree h to the residuals r = y − p, which are the negative gradient of "
        "the log loss."
    )
    if len(start) == 1:
        scores = say(
            "Let y be 1 for {name} and otherwise 0. F is the log-odds of {name}, so its "
            "probability is p = 1/(1 + exp(−F)).",
            name=names[0],
        )
        leaves = say("Each leaf takes one Newton step, Σr / Σp(1 − p).")
        yield Text(sentences([scores, rounds, leaves, update]))
        yield Formula("F₀ = ln({}/{}) = {}", totals[0], m - totals[0], start[0])
        return
    scores = say(
        "Each class has a score F and trees of its own, and the probabilities p are the softmax "
        "of the scores."
    )
    leaves = say("Each leaf takes one Newton step, Σr / Σp(1 − p), times (K − 1)/K for K classes.")
    yield Text(sentences([scores, rounds, leaves, update]))
    yield Text(say("The scores start at the logarithms of the classes' shares, less their mean."))
    rows = zip(names, totals / m, start.round(13), strict=True)
    header = [say("score", context="of a class"), say("share"), "F₀"]
    yield from first_rows(header, rows, len(names), counted(len(names), "score"))


def _tree(record: BoostingRecord, step: Round, k: int) -> Steps:
    columns = {"y": record.Y[:, k], "F": step.before[:, k]}
    if isinstance(record.loss, LogLoss):
        columns["p"] = record.Y[:, k] - step.residuals[:, k]
    columns |= {"r": step.residuals[:, k], "h": step.step[:, k], say("new F"): step.after[:, k]}
    size = max(abs(values).max() for values in columns.values())
    yield top_of(step.trees[k])
    yield from _leaves(record, step.trees[k], size)
    written = {name: map(figures, _clean(values, size)) for name, values in columns.items()}
    yield from per_example(record.examples, written)


def _leaves(record: BoostingRecord, tree: Member, size: float) -> Steps:
    if tree.n_leaves_ > LINES_SHOWN // 2:
        return
    fit, loss = tree.fit_record(), record.loss
    for node, here, _ in descend(tree.root_, fit.examples, fit.route, learning=True):
        if node.children:
            continue
        total, value = _clean(np.array([here.weights @ here.y, node.value]), size)
        yield Text(say("At {node}:", node=name_of(tree.root_, node.id)))
        if not isinstance(loss, LogLoss):
            yield in_units("h = {}/{} = {}", total, here.weight, value)
        elif curvature := here.weights @ loss.curvature(here.y):
            factor = Formula("{}/{} × ", loss.K - 1, loss.K) if loss.K > 2 else Formula("")
            yield in_units("h = {}{}/{} = {}", factor, total, curvature, value)
        else:
            yield Text(say("Every p is 0 or 1 already, so h is 0."))


def _clean(values: np.ndarray, size: float) -> np.ndarray:
    """Without the rounding error of a difference that is 0 on paper."""
    return np.where(abs(values) < 1e-14 * size, 0.0, values)


def prediction(model: Any, example: Examples) -> Steps:
    record, names = model.fit_record(), _scored_classes(model)
    h = np.array([[tree.outputs(example)[0] for tree in trees] for trees in model.estimators_])
    F = record.start + record.learning_rate * h.sum(axis=0)
    shown = np.sort(np.argsort(-F, kind="stable")[:CLASSES_SHOWN])
    heads = ["h"] if len(F) == 1 else [say("h for {name}", name=names[k]) for k in shown]
    yield Heading(say("The sum of the trees for one example"))
    rows = ([t, *map(figures, outputs[shown])] for t, outputs in enumerate(h, 1))
    yield from first_rows(
        [say("round", context="boosting"), *heads], rows, len(h), counted(len(h), "round")
    )
    for k in shown:
        score = Formula("F") if len(F) == 1 else Formula("F({})", names[k])
        parts = record.start[k], record.learning_rate, h[:, k].sum(), F[k]
        yield in_units("{} = {} + {} × ({}) = {}", score, *parts)
    if not isinstance(record.loss, LogLoss):
        yield Text(say("The prediction is {mean}.", mean=figures(F[0])))
        return
    [p] = record.loss.probabilities(F[None])
    if len(F) == 1:
        yield Formula("P({}) = 1/(1 + exp({})) = {}", names[0], -F[0], p[1])
    else:
        yield Text(say("The probabilities are the softmax of these scores."))
    best = first_highest(p)
    name = label(model.classes_[best])
    yield Text(
        say(
            "The prediction is {name}, with probability {probability}.",
            name=name,
            probability=number(p[best]),
        )
    )


narrates(GradientBoosting)(ensemble_narrator(training, prediction))
