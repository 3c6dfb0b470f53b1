"""Words for AdaBoost."""

import numpy as np

from mlnotes._language import say, sentences
from mlnotes._text import ITEMS_SHOWN, counted, label, listed, number
from mlnotes.ensembles.adaboost import LARGEST_POWER, AdaBoostClassifier, Round, reweighted
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.splits import first_highest
from mlnotes.trees.core.tree import Tree
from mlnotes.working.ensembles import (
    ensemble_narrator,
    first_rows,
    names,
    per_example,
    rest_left_out,
    top_of,
)
from mlnotes.working.formula import Formula
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Heading, Text
from mlnotes.working.trees.growth import Steps, totals


def training(model: AdaBoostClassifier, rounds: int) -> Steps:
    record, K = model.fit_record(), len(model.classes_)
    examples = record.examples
    yield Heading("AdaBoost")
    yield Text(
        say(
            "Each round fits a weak learner to the weighted examples. Its error ε is the weight "
            "of its mistakes, and the smaller that is, the larger its vote α. The weight of each "
            "mistake is then multiplied by exp(α), and all are divided by their sum Z."
        )
    )
    if K == 2:
        yield Text(
            say(
                "Many textbooks halve α, and also multiply the other weights by exp(−α). Their "
                "new weights and their predictions are the same as these."
            )
        )
    for t, step in enumerate(record.rounds[:rounds], 1):
        yield Heading(say("Round {n}", n=t), 2)
        yield from _round(model, step)
    yield from rest_left_out(rounds, len(record.rounds))
    voting = [step for step in record.rounds[:rounds] if step.alpha > 0]
    votes = np.zeros((len(examples), K))
    for step in voting:
        votes[np.arange(len(examples)), step.predicted] += step.alpha
    winners = first_highest(votes / votes.sum(axis=1, keepdims=True))
    yield Heading(say("The vote after {rounds}", rounds=counted(len(voting), "round")), 2)
    yield Text(
        say("A class scores the sum of α over the learners that predict it. The highest wins.")
    )
    shown = np.arange(K)[:ITEMS_SHOWN]
    scores = {
        say("for {name}", context="votes", name=name): votes[:, k]
        for k, name in enumerate(names(model, shown))
    }
    columns = {"y": names(model, examples.y), **scores, say("prediction"): names(model, winners)}
    yield from per_example(examples, columns)
    yield Text(
        say(
            "It gets {n} of the {total} examples wrong.",
            n=(winners != examples.y).sum(),
            total=len(examples),
        )
    )


def _round(model: AdaBoostClassifier, step: Round) -> Steps:
    record, K = model.fit_record(), len(model.classes_)
    examples, wrong = record.examples, step.predicted != record.examples.y
    if isinstance(step.learner, Tree):
        yield top_of(step.learner)
    if step.error == 0:
        yield Text(
            say(
                "It makes no mistake, so α would be infinite. Boosting stops, and as in "
                "scikit-learn the learner gets a vote of 1."
            )
        )
        return
    mistakes = [str(row + 1) for row in examples.rows[wrong]]
    yield Text(
        say(
            "It gets {examples} wrong: {which}.",
            examples=counted(len(mistakes), "example"),
            which=listed(mistakes),
        )
    )
    if 1 < len(mistakes) <= ITEMS_SHOWN:
        terms = Formula.join(" + ", [Formula("{}", w) for w in step.weights[wrong]])
        yield Formula("ε = {} = {}", terms, step.error)
    else:
        yield Formula("ε = {}", step.error)
    if step.alpha == 0:
        yield Text(
            say(
                "Guessing has an error of {error}, and this is no better. The learner is dropped, "
                "and boosting stops.",
                error=number(1 - 1 / K),
            )
        )
        return
    vote = Formula("ln((1 − {})/{})", step.error, step.error)
    if K > 2:
        vote = Formula("{} + ln({} − 1)", vote, K)
    if record.learning_rate != 1:
        vote = Formula("{} × ({})", record.learning_rate, vote)
    yield Formula("α = {} = {}", vote, step.alpha)
    factor = np.exp(min(step.alpha, LARGEST_POWER))
    Z = 1 - step.error + step.error * factor
    yield Formula("exp(α) = {}", factor)
    yield Formula("Z = {} + {} × {} = {}", 1 - step.error, step.error, factor, Z)
    columns = {
        "y": names(model, examples.y),
        say("predicted", context="class"): names(model, step.predicted),
        say("weight"): step.weights,
        say("multiplied", context="weight"): step.weights * np.where(wrong, factor, 1),
        say("new weight"): reweighted(step.weights, wrong, step.alpha),
    }
    yield from per_example(examples, columns)


def prediction(model: AdaBoostClassifier, example: Examples) -> Steps:
    ballots = np.concatenate(list(model.fit_record().ballots(example)))
    alphas = model.estimator_weights_[: len(ballots)]
    votes = np.bincount(ballots, alphas, len(model.classes_))
    yield Heading(say("The votes for one example"))
    rows = zip(range(1, len(ballots) + 1), names(model, ballots), alphas, strict=True)
    yield from first_rows(
        [say("round", context="boosting"), say("prediction"), "α"],
        rows,
        len(ballots),
        counted(len(ballots), "round"),
    )
    name = label(model.classes_[first_highest(votes / votes.sum())])
    yield Text(
        sentences([totals(model.classes_, votes), say("The prediction is {name}.", name=name)])
    )


narrates(AdaBoostClassifier)(ensemble_narrator(training, prediction))
