"""The working that every tree shares: one node after another, and what was decided at each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from mlnotes._language import say
from mlnotes._text import amount, counted, figures, label, listed, number, told_apart
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.routes import descend
from mlnotes.trees.core.splits import Split, Threshold
from mlnotes.trees.core.text import tree_text
from mlnotes.trees.core.tree import Tree
from mlnotes.working.steps import Heading, Step, Text, Verbatim, named
from mlnotes.working.trees.reasons import in_words

Steps = Iterator[Step]

SPLITS_SHOWN = 12  # unless a depth is asked for
LEAVES_SHOWN = 12  # under one split
LINES_SHOWN = 60  # of the finished tree


def growth(
    model: Tree, training: Examples, compare: Callable[..., Steps], max_depth: int | None
) -> Steps:
    """Each node that had a choice to make, in printed order, down to a depth."""
    levels = list(model.grown_.levels())
    splits = [sum(bool(node.children) for node in level) for level in levels]
    depth = max_depth or _levels_that_fit(splits, SPLITS_SHOWN)
    top = model.grown_.copy(cut={node.id for level in levels[depth : depth + 1] for node in level})
    for node, examples, _ in descend(top, training, model.fit_record().route, True):
        if node is top or (examples.depth < depth and _had_a_choice(node)):
            yield Heading(name_of(model.grown_, node.id, capital=True), 2)
            yield Text(say("It holds {contents}.", contents=contents(node)))
            if _had_a_choice(node):
                yield from compare(model, node, examples)
            yield from _verdict(node)
    if hidden := sum(splits[depth:]):
        yield Text(
            say(
                "The working stops at depth {depth} and leaves out {splits}. Pass a larger "
                "max_depth to see more.",
                depth=depth,
                splits=counted(hidden, "deeper split"),
            )
        )


def finished_tree(model: Tree) -> Steps:
    sizes = [len(level) for level in model.root_.levels()][1:]
    depth = _levels_that_fit(sizes, LINES_SHOWN)
    lines = tree_text(model.root_, depth).splitlines()
    yield Heading(say("The tree"), 2)
    yield Verbatim("\n".join(lines[:LINES_SHOWN] + ["…"] * (len(lines) > LINES_SHOWN)))
    if sum(sizes) > LINES_SHOWN:
        yield Text(
            say(
                "Only the top is shown. print(model) shows all {leaves} leaves.",
                leaves=model.n_leaves_,
            )
        )


def name_of(grown: Node, wanted: int, capital: bool = False) -> str:
    """A node by the way to it, as "the node where outlook = sunny and windy = no"."""
    node, conditions = grown, []
    while node.id != wanted:
        i = max(i for i, child in enumerate(node.children) if child.id <= wanted)
        conditions.append(node.conditions[i])
        node = node.children[i]
    if len(conditions) > 4:
        conditions = ["…", *conditions[-3:]]
    if not conditions:
        return say("The root" if capital else "the root")
    path = say(" and ", context="conditions").join(conditions)
    return say("The node where {path}" if capital else "the node where {path}", path=path)


def contents(node: Node) -> str:
    """As in "14 examples: 5 no, 9 yes"."""
    size = counted(node.weight, "example")
    if node.classes is None:
        return say("{size}, with mean {mean}", size=size, mean=figures(node.value))
    pairs = zip(node.counts, node.classes, strict=True)
    classes = [
        say("{n} {name}", context="class", n=amount(n), name=label(c)) for n, c in pairs if n > 0
    ]
    return say("{size}: {classes}", size=size, classes=listed(classes))


def all_named(names: Iterable[Any]) -> str:
    """A list of the user's own names, as it stands in a sentence."""
    return listed([named(label(name)) for name in names])


def split_name(split: Split) -> str:
    """The feature if it has a branch for each category, or else the first branch's condition."""
    is_multiway = not isinstance(split, Threshold) and all(len(g) == 1 for g in split.groups)
    return (
        label(split.feature.name) if is_multiway or split.n_branches > 2 else split.conditions()[0]
    )


def tie_note(names: Sequence[str]) -> Steps:
    """Say so if several features share the best score."""
    if len(names) > 1:
        yield Text(
            say("These tie: {names}. The tie goes to the first feature.", names=all_named(names))
        )


def votes_for(name: Any, votes: float) -> str:
    return say("{votes} for {name}", votes=number(votes), name=label(name))


def totals(classes: Iterable[Any], votes: Iterable[float]) -> str:
    """The result of a vote among trees or rules, as a sentence."""
    each = [votes_for(*pair) for pair in zip(classes, votes, strict=True)]
    return say("The totals are {votes}.", votes=listed(each))


def _verdict(node: Node) -> Steps:
    if node.split is None:
        yield Text(say("It is {leaf}.", leaf=_leaf(node, [node])))
        return
    test, reason = split_name(node.split), in_words(node.decision.reason)
    yield Text(
        say(
            "Split on {test}, because {reason}." if reason else "Split on {test}.",
            test=test,
            reason=reason,
        )
    )
    leaves = [
        (condition, child)
        for condition, child in zip(node.conditions, node.children, strict=True)
        if not _had_a_choice(child)
    ]
    for condition, leaf in leaves[:LEAVES_SHOWN]:
        yield Text(
            say(
                "The branch {condition} is {leaf}.",
                condition=condition,
                leaf=_leaf(leaf, node.children),
            )
        )
    if len(leaves) > LEAVES_SHOWN:
        yield Text(say("So are {n} more of its branches.", n=len(leaves) - LEAVES_SHOWN))


def _leaf(node: Node, siblings: Sequence[Node]) -> str:
    reason = in_words(node.decision.reason)
    if node.classes is None:
        mean = told_apart(sibling.value for sibling in siblings)[node.value]
        return say("a leaf that predicts {mean}, because {reason}", mean=mean, reason=reason)
    name = label(node.prediction)
    return say("a leaf that predicts {name}, because {reason}", name=name, reason=reason)


def _had_a_choice(node: Node) -> bool:
    considered: Any = node.decision.considered
    return node.decision.split is not None or not isinstance(considered, tuple) or bool(considered)


def _levels_that_fit(sizes: list[int], room: int) -> int:
    total = 0
    for depth, size in enumerate(sizes):
        if (total := total + size) > room:
            return max(depth, 1)
    return max(len(sizes), 1)
