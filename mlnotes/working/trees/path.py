"""Words for one example's path from the root to its prediction."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from mlnotes._checks import check_number
from mlnotes._language import say, sentences
from mlnotes._text import ITEMS_SHOWN, figures, label, listed, number
from mlnotes.tables import Table
from mlnotes.tables.frames import column_labels, labelled_row
from mlnotes.trees.core.examples import UNSEEN, Examples, Feature
from mlnotes.trees.core.grow import predict
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.routes import Parts, descend
from mlnotes.trees.core.splits import NO_BRANCH
from mlnotes.trees.core.text import leaf_means
from mlnotes.trees.core.tree import Tree
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Heading, Text
from mlnotes.working.trees.growth import Steps, contents

NODES_SHOWN = 40


def example_path(model: Tree, row: Any) -> Steps:
    example, route = one_example(model, row), model.fit_record().route
    visits = list(descend(model.root_, example, route))
    yield Heading(say("The path of one example"))
    for node, here, parts in visits[:NODES_SHOWN]:
        yield Text(_turn(node, here, parts) if node.children else _arrival(node, here))
    if len(visits) > NODES_SHOWN:
        yield Text(
            say("It visits {n} more nodes, which are not shown.", n=len(visits) - NODES_SHOWN)
        )
    ends = [(here.weight, node) for node, here, parts in visits if NO_BRANCH in parts]
    value = predict(model.root_, example, route)[example.rows[0]]
    if model.root_.classes is None:
        yield Text(
            say(
                "The prediction is {mean}.",
                mean=leaf_means(model.root_).get(value) or figures(value),
            )
        )
        return
    best = model.fit_record().likeliest(value)
    name = label(model.root_.classes[best])
    if 1 < len(ends) <= ITEMS_SHOWN:
        terms = [Formula("{} × {}", share, node.value[best]) for share, node in ends]
        yield Formula("P({}) = {} = {}", name, Formula.join(" + ", terms), value[best])
    yield Text(
        say(
            "The prediction is {name}, with probability {probability}.",
            name=name,
            probability=number(value[best]),
        )
    )


def one_example(model: Tree, row: Any) -> Examples:
    return example_in(model.fit_record(), row)


def example_in(record: Any, row: Any) -> Examples:
    """The example that `row` names or holds, given the record of a tree or an ensemble."""
    if isinstance(row, Integral):
        data = record.examples.data
        check_number(row, "row", at_least=0, below=data.values.shape[1], whole=True)
        return Examples(data, np.array([row]), None, np.ones(1))
    if isinstance(row, Mapping | Table):
        example = record.encode(row)
    elif labelled_row(row) is not None:
        example = record.encode([row])
    else:
        is_flat = column_labels(row) is None and np.ndim(np.array(row, dtype=object)) == 1
        example = record.encode([list(row)] if is_flat else row)
    if len(example) != 1:
        raise ValueError(say("row must be one example, but it holds {n}.", n=len(example)))
    return example


def _turn(node: Node, example: Examples, parts: Parts) -> str:
    assert node.split is not None
    fact, conditions = _fact(node.split.feature, example), node.conditions
    if (branch := node.split.branches(example)[0]) != NO_BRANCH:
        return say(
            "{fact}, so take the branch {condition}.", fact=fact, condition=conditions[branch]
        )
    stuck = say("{fact}, for which there is no branch.", fact=fact)
    return sentences([stuck, _without_a_branch(node, example, parts)])


def _without_a_branch(node: Node, example: Examples, parts: Parts) -> str:
    if NO_BRANCH in parts:
        return say("Stop at this node, which holds {contents}.", contents=contents(node))
    if len(parts) > 1:
        shares = [
            say(
                "{share} to {condition}",
                share=number(p.weight / example.weight),
                condition=node.conditions[i],
            )
            for i, p in parts.items()
        ]
        return say(
            "Divide it among the branches as the training set was: {shares}.", shares=listed(shares)
        )
    [condition] = [node.conditions[i] for i in parts]
    for surrogate in node.surrogates or []:
        if (side := surrogate.split.branches(example)[0]) != NO_BRANCH:
            stand_in = surrogate.split.conditions()[side]
            return say(
                "By the surrogate {stand_in}, take the branch {condition}.",
                stand_in=stand_in,
                condition=condition,
            )
    return say("Take the branch with the most examples, {condition}.", condition=condition)


def _arrival(leaf: Node, example: Examples) -> str:
    is_whole, share = example.weight == 1, number(example.weight)
    if leaf.weight:
        return say(
            "The example reaches a leaf that holds {contents}."
            if is_whole
            else "A fraction of {share} reaches a leaf that holds {contents}.",
            share=share,
            contents=contents(leaf),
        )
    if is_whole:
        return say(
            "The example reaches a leaf that has no training examples, so it predicts as its "
            "parent does."
        )
    return say(
        "A fraction of {share} reaches a leaf that has no training examples, so it predicts as "
        "its parent does.",
        share=share,
    )


def _fact(feature: Feature, example: Examples) -> str:
    [x], name = example.values(feature), label(feature.name)
    if np.isnan(x):
        return say("Its {feature} is missing", feature=name)
    if feature.levels is None:
        return say("Its {feature} is {number}", feature=name, number=label(x))
    if x == UNSEEN:
        return say("Its {feature} is a new category", feature=name)
    return say("Its {feature} is {category}", feature=name, category=label(feature.levels[int(x)]))
