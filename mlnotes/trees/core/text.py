"""A tree in words: indented, or as one rule for each leaf."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mlnotes._language import say
from mlnotes._text import amount, figures, label, told_apart
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.splits import Split, Threshold

# What a path says of each feature: {(feature, side): (split, branch)}, in the order first asked.
Path = dict[tuple[int, int | None], tuple[Split, Any]]


def tree_text(root: Node, max_depth: int | None = None) -> str:
    """One line for each branch, indented by its depth."""
    means = leaf_means(root)
    if not root.children:
        return outcome(root, means)
    lines = []
    waiting = _branches(root, 1)
    while waiting:
        condition, node, depth = waiting.pop()
        line = "|   " * (depth - 1) + condition
        if not node.children:
            line += f": {outcome(node, means)}"
        elif max_depth is not None and depth >= max_depth:
            line += ": " + say("… {n} leaves", n=len(node.leaves()))
        else:
            waiting += _branches(node, depth + 1)
        lines.append(line)
    return "\n".join(lines)


def rules_text(root: Node) -> str:
    """One rule for each leaf."""
    means, rules = leaf_means(root), []
    for node, path in tested_paths(root):
        if not node.children:
            conditions = [_condition(split, taken) for split, taken in path.values()]
            rules.append(rule_text(conditions, outcome(node, means)))
    return "\n".join(rules)


def rule_text(conditions: Sequence[str], result: str) -> str:
    if not conditions:
        return say("always {result}", result=result)
    joined = say(" and ", context="conditions").join(conditions)
    return say("if {conditions} then {result}", conditions=joined, result=result)


def leaf_means(root: Node) -> Mapping[float, str]:
    """A regression tree's predictions, each with enough digits to tell it from the others."""
    return told_apart(leaf.value for leaf in root.leaves()) if root.classes is None else {}


def paths(root: Node) -> Iterator[tuple[Node, Sequence[str]]]:
    """Each node and the conditions that lead to it, less any that a later one makes needless."""
    for node, path in tested_paths(root):
        yield node, [_condition(split, taken) for split, taken in path.values()]


def tested_paths(root: Node) -> Iterator[tuple[Node, Path]]:
    """The same, with each condition as a split and the branch or the categories taken."""
    waiting: list[tuple[Node, Path]] = [(root, {})]
    while waiting:
        node, path = waiting.pop()
        yield node, path
        if split := node.split:
            steps = [(child, _extended(path, split, i)) for i, child in enumerate(node.children)]
            waiting += reversed(steps)


def outcome(node: Node, means: Mapping[float, str] | None = None) -> str:
    """A prediction and its support: "yes (4)", or "yes (4 of 5)" if some examples disagree."""
    if node.classes is None:
        return f"{means[node.value] if means else figures(node.value)} ({amount(node.weight)})"
    return f"{label(node.prediction)} ({support(node)})"


def support(node: Node) -> str:
    right, total = amount(node.weight - node.error), amount(node.weight)
    return (
        say("{right} of {total}", context="leaf", right=right, total=total) if node.error else total
    )


def _branches(node: Node, depth: int) -> list[tuple[str, Node, int]]:
    pairs = zip(node.conditions, node.children, strict=True)
    return [(condition, child, depth) for condition, child in pairs][::-1]


def _extended(path: Path, split: Split, branch: int) -> Path:
    if isinstance(split, Threshold):
        return path | {(split.feature.index, branch): (split, branch)}
    key, group = (split.feature.index, None), split.groups[branch]
    if key in path:
        possible = set(path[key][1])
        group = [code for code in group if code in possible] or group
    return path | {key: (split, group)}


def _condition(split: Split, taken: Any) -> str:
    return split.conditions()[taken] if isinstance(split, Threshold) else split.condition(taken)
