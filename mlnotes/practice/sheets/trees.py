"""What the worksheets on trees share: the splits on offer, the finished tree and a new example."""

from collections.abc import Callable, Iterator
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np

from mlnotes._language import say
from mlnotes._text import label, listed, number
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.paper import Task
from mlnotes.practice.sheets.stories import Story
from mlnotes.practice.sheets.words import plain
from mlnotes.tables import Table
from mlnotes.trees import Node
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.routes import descend
from mlnotes.trees.core.splits import NO_BRANCH, Grouping
from mlnotes.working.steps import Step, Text, Verbatim
from mlnotes.working.trees.growth import contents, name_of, split_name


class Fork(NamedTuple):
    """A node that splits, with the training examples that reach it."""

    node: Node
    examples: Examples
    table: Table


def forks(model: Any, table: Table) -> list[Fork]:
    fit = model.fit_record()
    visits = descend(model.root_, fit.examples, fit.route, True)
    return [
        Fork(node, examples, table[examples.rows]) for node, examples, _ in visits if node.children
    ]


def is_workable(model: Any) -> bool:
    """Whether the tree has two or three splits, and no leaf that is empty or needs a vote."""
    splits = sum(bool(node.children) for node in model.root_.walk())
    return splits in (2, 3) and all(leaf.weight and not leaf.error for leaf in model.root_.leaves())


def two_way_splits(table: Table, name: str) -> dict[str, np.ndarray]:
    """Each way of cutting a feature in two, with the examples that it sends left."""
    x, values = table[name], sorted(set(table[name].tolist()))
    if table.is_numeric(name):
        return {f"{name} ≤ {label((a + b) / 2)}": x <= a for a, b in pairwise(values)}
    # With at most three categories, every division sets one of them against the rest.
    return {f"{name} = {v}": x == v for v in (values if len(values) > 2 else values[:-1])}


def finish_task(model: Any, table: Table, compare: Callable[[Fork], Iterator[Step]]) -> Task:
    root, *others = forks(model, table)

    def working() -> Iterator[Step]:
        yield from _branches(root.node)
        for fork in others:
            yield Text(
                say(
                    "{node} holds {contents}.",
                    node=name_of(root.node, fork.node.id, True),
                    contents=contents(fork.node),
                )
            )
            yield from compare(fork)
            yield Text(say("Split it on {test}.", test=asked(fork.node)))
            yield from _branches(fork.node)
        yield Verbatim(str(model))

    below = say(" and ", context="quoted").join(asked(fork.node) for fork in others)
    return Task(
        say("Split each mixed branch in the same way, until every leaf is pure. Draw the tree."),
        say(
            "Below the root, the tree tests {tests}. It has {leaves} leaves.",
            tests=below,
            leaves=model.n_leaves_,
        ),
        {"leaves": model.n_leaves_, "tree": str(model)},
        working(),
        125,
    )


def prediction_task(dice: Dice, model: Any, table: Table, story: Story) -> Task | None:
    """A new example that goes to one of the deepest leaves, and needs no special rule."""
    X, root = table.split()[0], model.root_
    known, cuts = X.rows(), {node.threshold for node in root.walk()}
    rows = (dict(zip(X, row, strict=True)) for row in product(*(story.columns[n] for n in X)))
    fresh = [row for row in rows if row not in known and not cuts & set(row.values())]
    for row in dice.shuffled(fresh):
        new = {name: [plain(value)] for name, value in row.items()}
        path, leaf = follow(root, model.fit_record().encode(new))
        if leaf.children or len(path) < len(list(root.levels())) - 1:
            continue
        predicted = model.predict(new).item()
        described = listed([f"{name} = {value}" for name, value in row.items()])
        way = say(", then ", context="quoted").join(path)
        shown = predicted if leaf.classes is not None else number(predicted)
        return Task(
            say(
                "A new {example} has {values}. What does the tree predict?",
                example=story.row,
                values=described,
            ),
            say("{name} = {value}.", context="sheet", name=table.names[-1], value=shown),
            {"prediction": predicted},
            [
                Text(
                    say(
                        "Follow {path}. That leaf holds {contents}.",
                        path=way,
                        contents=contents(leaf),
                    )
                )
            ],
            15,
        )
    return None


def asked(node: Node) -> str:
    """A node's test, named as `two_way_splits` names it if it sets one thing against the rest."""
    assert node.split is not None
    if isinstance(node.split, Grouping):
        sizes = [len(group) for group in node.split.groups]
        if max(sizes) > 1:
            return node.conditions[sizes.index(1)]
    return split_name(node.split)


def _branches(node: Node) -> Iterator[Step]:
    for condition, child in zip(node.conditions, node.children, strict=True):
        if not child.children:
            yield Text(
                say(
                    "The branch {condition} is pure ({contents}), so it is a leaf.",
                    condition=condition,
                    contents=contents(child),
                )
            )


def follow(node: Node, example: Examples) -> tuple[list[str], Node]:
    """The branches that an example takes, and where it stops: early, if a node has none for it."""
    path = []
    while node.split and (branch := node.split.branches(example)[0]) != NO_BRANCH:
        path.append(node.conditions[branch])
        node = node.children[branch]
    return path, node
