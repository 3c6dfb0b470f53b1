"""The one grower and the one predictor."""

import warnings
from collections import Counter
from collections.abc import Callable

import numpy as np

from mlnotes._checks import in_quotes
from mlnotes._language import say
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.routes import Route, descend
from mlnotes.trees.core.splits import NO_BRANCH, Decision

PURE = Decision.leaf("its examples all have the same target")
DEEPEST = Decision.leaf("it is at the greatest depth allowed")
MOST_EMPTY = 5  # leaves that no example reaches, for each example, before there is a warning


def grow(
    examples: Examples,
    choose_split: Callable[[Examples], Decision],
    route: Route,
    max_depth: int | None = None,
) -> Node:
    """Split the examples, then split each subset in the same way, until every node is a leaf."""
    root = Node.of(examples)
    waiting = [(root, examples)]  # in place of recursion, which a deep tree would overflow
    while waiting:
        node, examples = waiting.pop()
        if node.error == 0:
            node.decision = PURE
        elif examples.depth == max_depth:
            node.decision = DEEPEST
        else:
            node.decision = choose_split(examples)
        if node.decision.split is None:
            continue  # a leaf
        subsets = route(node, examples, learning=True)
        for branch in range(node.decision.split.n_branches):
            if branch in subsets:
                child = Node.of(subsets[branch])
                waiting.append((child, subsets[branch]))
            else:
                child = node.empty_child()
            node.children.append(child)
    return numbered(root)


def warn_if_mostly_empty(root: Node, examples: Examples) -> None:
    """Say so if a branch for every category has made a tree far larger than its training set."""
    empty = Counter(n.feature for n in root.walk() for child in n.children if not child.weight)
    if empty.total() > max(1000, MOST_EMPTY * len(examples)):
        warnings.warn(
            say(
                "The tree grew {leaves:,} leaves that no example reaches, because {name} has so "
                "many categories. Drop that feature if it is a name or an ID, pool its rare "
                "categories, or use CART.",
                leaves=empty.total(),
                name=in_quotes(empty.most_common(1)[0][0]),
            ),
            stacklevel=5,
        )


def numbered(root: Node) -> Node:
    """Give each node its place in the printed order, as its id."""
    for place, node in enumerate(root.walk()):
        node.id = place
    return root


def predict(root: Node, examples: Examples, route: Route) -> np.ndarray:
    """Each example's class shares, shape (examples, classes), or its mean, shape (examples,).

    An example that is shared among several leaves gets their weighted average.
    """
    visits = descend(root, examples, route)
    ends = [(node, parts[NO_BRANCH]) for node, _, parts in visits if NO_BRANCH in parts]
    rows = np.concatenate([part.rows for _, part in ends])
    weights = np.concatenate([part.weights for _, part in ends])
    sizes = [len(part) for _, part in ends]
    values = np.array([node.value for node, _ in ends]).reshape(len(ends), -1)
    m = examples.data.values.shape[1]
    totals = [np.bincount(rows, weights * value.repeat(sizes), m) for value in values.T]
    return totals[0] if root.classes is None else np.array(totals).T
