"""Words for CART."""

import numpy as np

from mlnotes._language import later, say
from mlnotes._text import ITEMS_SHOWN, amount, figures, label, told_apart
from mlnotes.trees.cart.model import CART
from mlnotes.trees.cart.search import Offer, allowed_cuts, best_splits
from mlnotes.trees.core.criteria import Criterion, Entropy, Gini, SquaredError
from mlnotes.trees.core.examples import Examples, Feature
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.scan import scan
from mlnotes.trees.core.splits import TIE, Split, Threshold
from mlnotes.working.formula import Formula, in_units
from mlnotes.working.information import entropy_formula, weighted_formula
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Grid, Heading, Text
from mlnotes.working.trees import counts, tree_narrator
from mlnotes.working.trees.growth import Steps, tie_note

MEASURES = {
    Gini: ("G", later("Gini impurity")),
    Entropy: ("H", later("entropy")),
    SquaredError: ("V", later("variance of the target")),
}


def introduce(model: CART) -> Steps:
    symbol, measure = MEASURES[type(model.fit_record().criterion)]
    yield Heading("CART")
    yield Text(
        say(
            "Find the best binary split of each feature, and make the one that lowers the "
            "{measure}, {symbol}, most. Each side is weighted by its fraction of the examples.",
            measure=say(measure),
            symbol=symbol,
        )
    )


def compare(model: CART, node: Node, examples: Examples) -> Steps:
    record = model.fit_record()
    # A large tree cannot afford to keep every losing split, so the same search is run again.
    criterion, offers = record.criterion, best_splits(examples, record.criterion, record.min_leaf)
    scores, unit = node.decision.considered, criterion.unit(examples)
    features = np.flatnonzero(np.isfinite(scores)).tolist()
    assert node.split is not None
    winner = features.index(node.split.feature.index)
    decreases = (scores.round(13) * unit).tolist()
    if node.classes is None:
        decreases = list(map(figures, decreases))
    yield _impurity(Formula(_symbol(criterion)), node, criterion)
    for j in counts.worked_out(features, winner):
        yield from _search(offers[j], examples, criterion, record.min_leaf)
        yield from _decrease(offers[j].split, decreases[j], examples, criterion)
    shown = [features[i] for i in counts.leading(scores[features].tolist(), winner)]
    heading = say("count, mean") if node.classes is None else counts.tally_heading(node.classes)
    yield Grid(
        [say("best split"), heading, say("decrease", context="impurity")],
        [
            [offers[j].split.conditions()[0], _tally(offers[j].split, examples), decreases[j]]
            for j in shown
        ],
    )
    yield from counts.left_out(len(features))
    tied = np.flatnonzero(scores >= scores.max() - TIE)
    yield from tie_note([label(examples.data.features[j].name) for j in tied])
    if scores.max() <= TIE:
        yield Text(
            say("No split lowers the impurity. One is made anyway, since those below it may.")
        )
    if (node.split.branches(examples) < 0).any():
        yield from _surrogates(node)


def _search(offer: Offer, examples: Examples, criterion: Criterion, min_leaf: int) -> Steps:
    split = offer.split
    if isinstance(split, Threshold):
        cuts = scan(examples, np.array([split.feature.index]), criterion.terms(examples))
        allowed = allowed_cuts(cuts, min_leaf)[0]
        yield from counts.every_cut(
            examples, split.feature, criterion, say("decrease", context="impurity"), allowed
        )
    elif len(present := [code for group in split.groups for code in group]) > 2:
        how = _how_divided(offer.search, by_mean=examples.data.classes is None)
        yield Text(say(how, n=len(present), feature=label(split.feature.name)))
        if offer.search == "ordering" and len(present) <= ITEMS_SHOWN:
            yield _in_order(split.feature, present, examples)


def _how_divided(search: str, by_mean: bool) -> str:
    if search == "exhaustive":
        return later("The {n} categories of {feature} are divided in every possible way.")
    if search == "greedy":
        return later(
            "The {n} categories of {feature} are too many to divide in every way, so a good "
            "division is found, perhaps not the best."
        )
    if by_mean:
        return later(
            "The {n} categories of {feature} are put in order of their means, and each cut of "
            "that order is tried."
        )
    return later(
        "The {n} categories of {feature} are put in order of their class proportions, and each "
        "cut of that order is tried."
    )


def _in_order(feature: Feature, present: list[int], examples: Examples) -> Grid:
    codes, classes = examples.codes(feature), examples.data.classes
    groups = {
        code: Node.of(examples.take(np.flatnonzero(codes == code))) for code in sorted(present)
    }
    if classes is None:
        key, keys = say("mean"), {code: group.value for code, group in groups.items()}
    else:
        last = examples.y[codes < feature.n_levels].max()
        key = say("share of {name}", name=label(classes[last]))
        keys = {code: group.value[last] for code, group in groups.items()}
    names = [label(level) for level in feature.levels or ()]
    rows = [[names[code], amount(groups[code].weight), keys[code]] for code in groups]
    return Grid([feature.name, say("count"), key], sorted(rows, key=lambda row: row[-1]))


def _decrease(
    split: Split, decrease: float | str, examples: Examples, criterion: Criterion
) -> Steps:
    symbol, sides, conditions = _symbol(criterion), _sides(split, examples), split.conditions()
    yield Text(say("Try {condition}.", condition=conditions[0]))
    for condition, side in zip(conditions, sides, strict=True):
        yield _impurity(Formula(symbol + "({})", condition), side, criterion)
    weights, impurities = [side.weight for side in sides], list(map(criterion.impurity, sides))
    yield weighted_formula(Formula(symbol + say("(split)")), weights, impurities)
    known = examples.take(np.flatnonzero(split.branches(examples) >= 0))
    parts = criterion.impurity(Node.of(known)), np.average(impurities, weights=weights), decrease
    written = in_units if examples.data.classes is None else Formula
    if len(known) == len(examples):
        yield written(say("decrease = {} − {} = {}"), *parts)
    else:
        yield Text(
            say(
                "Examples with a missing value are left out, so the decrease is multiplied by the "
                "fraction that remains."
            )
        )
        yield _impurity(Formula(symbol + say("(known)")), Node.of(known), criterion)
        yield written(
            say("decrease = {}/{} × ({} − {}) = {}"), known.weight, examples.weight, *parts
        )


def _impurity(name: Formula, node: Node, criterion: Criterion) -> Formula:
    result = criterion.impurity(node)
    if node.classes is None:
        return in_units("{} = RSS/m = {}/{} = {}", name, node.error, node.weight, result)
    if isinstance(criterion, Entropy):
        return entropy_formula(name, node.counts)
    squares = [Formula("({}/{})²", count, node.weight) for count in node.counts if count > 0]
    squares = squares[:ITEMS_SHOWN] + [Formula("…")] * (len(squares) > ITEMS_SHOWN)
    return Formula("{} = 1 − {} = {}", name, Formula.join(" − ", squares), result)


def _surrogates(node: Node) -> Steps:
    if not node.surrogates:
        yield Text(
            say(
                "This split has no surrogate, so an example with a missing value takes the larger "
                "branch."
            )
        )
        return
    yield Text(
        say(
            "An example with a missing value follows the first of these surrogate splits that "
            "applies to it, or else takes the larger branch."
        )
    )
    yield Grid(
        [
            say("surrogate for {condition}", condition=node.conditions[0]),
            say("agreement", context="surrogate"),
        ],
        [[s.split.conditions()[s.flipped], s.agreement] for s in node.surrogates],
    )


def _tally(split: Split, examples: Examples) -> str:
    sides = _sides(split, examples)
    if examples.data.classes is None:
        means = told_apart(side.value for side in sides)
        return " | ".join(f"{amount(side.weight)}, {means[side.value]}" for side in sides)
    return counts.tally(np.array([side.counts for side in sides]))


def _sides(split: Split, examples: Examples) -> list[Node]:
    branch = split.branches(examples)
    return [Node.of(examples.take(np.flatnonzero(branch == i))) for i in (0, 1)]


def _symbol(criterion: Criterion) -> str:
    return MEASURES[type(criterion)][0]


narrates(CART)(tree_narrator(introduce, compare))
