"""C5.0's last two steps: global pruning, and the merging of leaves that agree."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mlnotes._language import speaking
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.splits import Grouping

CLOSE = 1e-6


class Allowance(NamedTuple):
    """The tree's training errors, out of `weight`, and their standard error."""

    errors: float
    weight: float
    allowance: float


class Offer(NamedTuple):
    """The weakest subtrees: what cutting them would add and save, and what is left to spend."""

    nodes: list[int]
    added_errors: float
    saved_leaves: int
    left: float
    taken: bool


class Merger(NamedTuple):
    """Leaves of one node that predict the same class became one, reached by `condition`."""

    node: int
    condition: str


def prune_globally(root: Node) -> Iterator[Allowance | Offer]:
    """Remove the weakest subtrees until one standard error of the training errors is spent.

    Subtrees that are equally weak go together or not at all, since nothing tells them apart.
    """
    m, errors = root.weight, sum(leaf.error for leaf in root.leaves())
    budget = math.sqrt(errors * max(1 - errors / m, 0))  # one standard error
    if root.children:
        yield Allowance(errors, m, budget)
    while root.children:
        weakest, added_errors, saved_leaves = weakest_subtrees(root)
        affordable = added_errors <= budget + CLOSE
        yield Offer([node.id for node in weakest], added_errors, saved_leaves, budget, affordable)
        if not affordable:
            return
        for node in weakest:
            node.children = []
        budget -= added_errors


def weakest_subtrees(root: Node) -> tuple[list[Node], float, int]:
    """The weakest links, with the errors that cutting them adds and the leaves that it saves."""
    effects = _effects(root)
    weakest = _weakest(root, effects)
    return weakest, sum(effects[n][0] for n in weakest), sum(effects[n][1] for n in weakest)


def merge_leaves(root: Node) -> Iterator[Merger]:
    """Give one branch to the categories of a node that lead to leaves of the same class."""
    for node in root.bottom_up():
        if not isinstance(split := node.split, Grouping):
            continue
        alike: dict[object, list[int]] = {}
        for i, child in enumerate(node.children):
            alike.setdefault(child if child.children else child.prediction, []).append(i)
        if 1 < len(alike) < len(node.children):
            sets = list(alike.values())
            groups = [sorted(code for i in same for code in split.groups[i]) for same in sets]
            node.decision = replace(node.decision, split=Grouping(split.feature, groups))
            node.children = [_joined([node.children[i] for i in same]) for same in sets]
            for same, group in zip(sets, groups, strict=True):
                if len(same) > 1:
                    with speaking("en"):  # a fitted model is the same in every language
                        condition = split.condition(group)
                    yield Merger(node.id, condition)


def _effects(root: Node) -> dict[Node, tuple[float, int]]:
    """For each split, the errors added and the leaves saved if it became a leaf."""
    errors: dict[Node, float] = {}
    leaves: dict[Node, int] = {}
    for node in root.bottom_up():
        errors[node] = sum(errors[c] for c in node.children) if node.children else node.error
        leaves[node] = sum(leaves[c] for c in node.children) + _empty_leaves(node) or 1
    return {n: (max(n.error - errors[n], 0.0), leaves[n] - 1) for n in errors if n.children}


def _empty_leaves(node: Node) -> int:
    """One for the categories that are absent here. We draw no such leaf, but the program does."""
    split = node.split
    return int(isinstance(split, Grouping) and sum(map(len, split.groups)) < split.feature.n_levels)


def _weakest(root: Node, effects: dict[Node, tuple[float, int]]) -> list[Node]:
    """The splits that add the fewest errors for each leaf saved, but none that is under another."""
    rates = {node: added / saved for node, (added, saved) in effects.items()}
    least, weakest, waiting = min(rates.values()), [], [root]
    while waiting:
        node = waiting.pop()
        if rates.get(node, math.inf) <= least + CLOSE:
            weakest.append(node)
        else:
            waiting += reversed(node.children)
    return weakest


def _joined(leaves: list[Node]) -> Node:
    first, *others = leaves
    for leaf in others:
        first.counts, first.weight = first.counts + leaf.counts, first.weight + leaf.weight
        first.error += leaf.error
    if others and first.weight:
        first.value = first.counts / first.weight
    return first
