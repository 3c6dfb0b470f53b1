"""Words for a random forest."""

from typing import Any

import numpy as np

from mlnotes._language import later, say, sentences
from mlnotes._text import counted, figures, label, listed, number
from mlnotes.ensembles.forest import Forest, RandomForestClassifier
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.splits import first_highest
from mlnotes.working.ensembles import (
    CLASSES_SHOWN,
    ensemble_narrator,
    first_rows,
    names,
    per_example,
    rest_left_out,
    top_of,
)
from mlnotes.working.formula import Formula, in_units
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Heading, Text
from mlnotes.working.trees.growth import Steps


def training(model: Forest, rounds: int) -> Steps:
    record, trees = model.fit_record(), model.estimators_
    yield Heading(say("Random forest"))
    grow = say(
        "Grow {trees}, each on a bootstrap sample: {draws} with replacement."
        if record.sample_size
        else "Grow {trees}, each on the whole training set.",
        trees=counted(len(trees), "tree"),
        draws=counted(record.sample_size or 0, "draw"),
    )
    rule = say(
        "A node tries {n} of the {features}, drawn at random. The forest predicts the mean of the "
        "trees' predictions.",
        n=record.max_features,
        features=counted(model.n_features_in_, "feature"),
    )
    yield Text(sentences([grow, rule]))
    for t, tree in enumerate(trees[:rounds], 1):
        yield Heading(say("Tree {n}", n=t), 2)
        if record.sample_size:
            yield _bag(tree.plan.sample(), record.examples)
        yield top_of(tree)
    yield from rest_left_out(rounds, len(trees), of_trees=True)
    if hasattr(model, "oob_score_"):
        yield from _out_of_bag(model, record.examples)
    yield Heading(say("Feature importances"), 2)
    yield Text(
        say("These are the features' shares of the fall in impurity, averaged over the trees.")
    )
    shares = model.feature_importances_
    order = np.argsort(-shares, kind="stable")
    rows = ([record.examples.features[j].name, shares[j]] for j in order)
    yield from first_rows(
        [say("feature"), say("importance")], rows, len(order), counted(len(order), "feature")
    )


def _bag(sample: Examples, examples: Examples) -> Text:
    drawn = [str(row + 1) for row in sample.rows.repeat(sample.weights.astype(int))]
    left_out = [str(row + 1) for row in np.setdiff1d(examples.rows, sample.rows)]
    return Text(
        say(
            "The examples drawn are {drawn}. That leaves {n} of the {total} out of bag: {left_out}."
            if left_out
            else "The examples drawn are {drawn}. That leaves {n} of the {total} out of bag.",
            drawn=listed(drawn),
            n=len(left_out),
            total=len(examples),
            left_out=listed(left_out),
        )
    )


def _out_of_bag(model: Any, examples: Examples) -> Steps:
    yield Heading(say("Out-of-bag score"), 2)
    yield Text(say("Each example is predicted by only those trees whose samples left it out."))
    voters = sum(~np.isin(examples.rows, tree.plan.sample().rows) for tree in model.estimators_)
    if isinstance(model, RandomForestClassifier):
        shares = model.oob_decision_function_[examples.rows]
        y, guesses = names(model, examples.y), names(model, first_highest(shares))
        result = later("The accuracy of these predictions is {score}.")
    else:
        y = [label(value) for value in examples.y]
        result = later("The R² of these predictions is {score}.")
        guesses = [figures(v) for v in np.nan_to_num(model.oob_prediction_[examples.rows])]
    guesses = [guess if n else "–" for guess, n in zip(guesses, np.array(voters), strict=True)]
    yield from per_example(
        examples, {"y": y, say("trees", context="count"): voters, say("prediction"): guesses}
    )
    if np.isnan(model.oob_score_):
        yield Text(say("No example was ever left out, so there is no score."))
    else:
        yield Text(say(result, score=number(model.oob_score_)))


def prediction(model: Forest, example: Examples) -> Steps:
    outputs = np.array([tree.outputs(example)[0] for tree in model.estimators_])
    n, total = len(outputs), outputs.sum(axis=0)
    yield Heading(say("The forest's prediction for one example"))
    if not isinstance(model, RandomForestClassifier):
        yield from first_rows(
            [say("tree"), say("prediction")],
            enumerate(map(figures, outputs), 1),
            n,
            counted(n, "tree"),
        )
        yield in_units(say("mean = {}/{} = {}"), total, n, total / n)
        yield Text(say("The prediction is {mean}.", mean=figures(total / n)))
        return
    shown = np.sort(np.argsort(-total, kind="stable")[:CLASSES_SHOWN])
    yield Text(say("Each tree gives the class shares of the leaf that the example reaches."))
    rows = ([t, *shares[shown]] for t, shares in enumerate(outputs, 1))
    yield from first_rows([say("tree"), *names(model, shown)], rows, n, counted(n, "tree"))
    for name, votes in zip(names(model, shown), total[shown], strict=True):
        yield Formula("P({}) = {}/{} = {}", name, votes, n, votes / n)
    yield Text(
        say("The prediction is {name}.", name=label(model.classes_[first_highest(total / n)]))
    )


narrates(Forest)(ensemble_narrator(training, prediction))
