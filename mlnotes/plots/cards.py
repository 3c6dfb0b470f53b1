"""What a drawing of a tree says: a card for each node, a key to the classes, and a note."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mlnotes._checks import check_number
from mlnotes._language import say, sentences
from mlnotes._text import amount, counted, figures, label
from mlnotes.plots.palette import PALETTE, PAPER, class_colour, tint
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.text import leaf_means, support
from mlnotes.trees.core.tree import Tree

USUAL_LEAVES, MAX_LEAVES = 100, 500
CLASSES_COUNTED, CLASSES_NAMED = 5, 14


class Card(NamedTuple):
    """One box: the branch into it, its words, its bar of (colour, share), and the cards below."""

    depth: int
    branch: str
    text: list[str]
    shares: list[tuple[str, float]]
    fill: str
    dashed: bool
    children: list[int]


class Deck(NamedTuple):
    """The cards level by level, (colour, name) for each class, and what has been left out."""

    cards: list[Card]
    key: list[tuple[str, str]]
    note: str
    summary: str

    def texts(self) -> list[str]:
        on_cards = [text for card in self.cards for text in (card.branch, *card.text)]
        return [*on_cards, *(name for _, name in self.key), self.note]


def deal(model: Any, max_depth: int | None) -> Deck:
    """A card for each node, down to `max_depth` or as far as there is room."""
    root = _root(model, max_depth)
    room = USUAL_LEAVES if max_depth is None else MAX_LEAVES
    deepest = min(_deepest_that_fits(root, room), room if max_depth is None else max_depth)
    means = [leaf.value for leaf in root.leaves()] if root.classes is None else [0.0]
    limits, texts = (min(means), max(means)), leaf_means(root)

    cards, waiting = [], [(root, "", 0)]
    for node, branch, depth in waiting:
        shown = list(zip(node.children, node.labels, strict=True))[:room] if depth < deepest else []
        children = list(range(len(waiting), len(waiting) + len(shown)))
        waiting += [(child, words, depth + 1) for child, words in shown]
        cut_off = bool(node.children and not shown)
        text = _words(node, texts) + [say("… {n} leaves", n=len(node.leaves()))] * cut_off
        cards.append(Card(depth, branch, text, _bar(node), _fill(node, *limits), cut_off, children))

    note = _note(model, cards)
    return Deck(cards, _key(root), note, sentences([_summary(model), note]))


def _deepest_that_fits(root: Node, room: int) -> int:
    """The greatest depth at which cutting the tree leaves at most `room` ends. At least 1."""
    ends = 1
    for depth, level in enumerate(root.levels()):
        ends += sum(len(node.children) - 1 for node in level if node.children)
        if ends > room:
            return max(depth, 1)
    return depth


def _words(node: Node, means: Mapping[float, str]) -> list[str]:
    size = counted(node.weight, "example") if node.weight else say("no examples")
    if node.classes is None:
        mean = means.get(node.value) or figures(node.value)
        return (
            [label(node.feature), say("mean {mean}", mean=mean), size]
            if node.children
            else [mean, size]
        )
    title = label(node.feature if node.children else node.prediction)
    if node.weight and len(node.classes) <= CLASSES_COUNTED:
        return [title, " : ".join(map(amount, node.counts.tolist()))]
    if node.error and not node.children:
        return [title, support(node)]
    return [title, size]


def _bar(node: Node) -> list[tuple[str, float]]:
    if node.classes is None or not node.weight:
        return []
    return [(class_colour(j), share) for j, share in enumerate(node.value.tolist()) if share > 0]


def _fill(node: Node, lowest: float, highest: float) -> str:
    """A leaf is tinted by its class, or by how high its mean is."""
    if node.children:
        return PAPER
    if node.classes is None:
        return tint(PALETTE[0], 0.06 + 0.36 * (node.value - lowest) / (highest - lowest or 1))
    return tint(class_colour(node.classes.tolist().index(node.prediction)), 0.16)


def _key(root: Node) -> list[tuple[str, str]]:
    classes = [] if root.classes is None else root.classes.tolist()
    key = [(class_colour(j), label(name)) for j, name in enumerate(classes[:CLASSES_NAMED])]
    others = len(classes) - len(key)
    return key + [(PAPER, say("{others} more reuse these colours", others=others))] * (others > 0)


def _note(model: Tree, cards: list[Card]) -> str:
    notes = []
    if any(card.dashed for card in cards):
        notes.append(
            say(
                "Drawn to depth {drawn} of {depth}. The whole tree has {leaves} leaves.",
                drawn=cards[-1].depth,
                depth=model.depth_,
                leaves=model.n_leaves_,
            )
        )
    if 0 < len(cards[0].children) < len(model.root_.children):
        shown, branches = len(cards[0].children), len(model.root_.children)
        notes.append(
            say(
                "Only the first {shown} of the root's {branches} branches are drawn.",
                shown=shown,
                branches=branches,
            )
        )
    if len(getattr(model, "trees_", ())) > 1:
        notes.append(say("This is the first of the boosted trees."))
    if getattr(model, "rules", False):
        notes.append(say("The model predicts by rules drawn from this tree."))
    return sentences(notes)


def _summary(model: Tree) -> str:
    if not model.root_.children:
        return say(
            "A decision tree of one leaf, which predicts {prediction}.",
            prediction=label(model.root_.prediction),
        )
    return say(
        "A decision tree of {leaves} leaves. Its root tests {feature}.",
        leaves=model.n_leaves_,
        feature=model.root_.feature,
    )


def _root(model: Any, max_depth: int | None) -> Node:
    if not isinstance(model, Tree):
        raise ValueError(
            f"Only a fitted tree of mlnotes.trees can be drawn, such as C45().fit(X, y), "
            f"and this is a {type(model).__name__}. For a pipeline or a search, pass its tree."
        )
    model.fit_record()  # refuses a tree that has not been fitted
    if max_depth is not None:
        check_number(max_depth, "max_depth", at_least=0, whole=True)
    return model.root_
