"""Words for the textbook tree: every candidate, every validation accuracy and every tie."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from mlnotes._language import later, say, sentences
from mlnotes._text import ITEMS_SHOWN, amount, counted, label, listed
from mlnotes.trees.candidates import MOST_TO_LIST, Splits, every_split
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.gain import Candidate
from mlnotes.trees.core.grow import predict
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.splits import TIE, Grouping, first_best
from mlnotes.trees.pruning.validation import Accuracies
from mlnotes.trees.textbook import Rules, TextbookTree
from mlnotes.working.formula import Formula
from mlnotes.working.information import (
    entropy_formula,
    error_formula,
    gini_formula,
    weighted_formula,
)
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Grid, Heading, Text, Working
from mlnotes.working.trees import counts, tree_narrator
from mlnotes.working.trees.growth import (
    Steps,
    all_named,
    contents,
    finished_tree,
    name_of,
    split_name,
)

ROWS_SHOWN = 200  # of a table, which is far more than anyone works by hand
WORKED_IN_FULL = 10  # with more features than this, only the winner's arithmetic is written out

# For each criterion: the impurity's name, its symbol, and its formula.
MEASURES = {
    "gain": (later("entropy", context="impurity"), "H", entropy_formula),
    "gain_ratio": (later("entropy", context="impurity"), "H", entropy_formula),
    "gini": (later("Gini", context="impurity"), "G", gini_formula),
    "error": (later("error", context="impurity"), "E", error_formula),
}
AIMS = {
    "gain": later(
        "Each node is split on the feature with the greatest information gain: the fall from its "
        "entropy, H, to its branches' weighted entropy."
    ),
    "gain_ratio": later(
        "Each node is split on the feature with the greatest gain ratio: the information gain, "
        "which is the fall in entropy, H, divided by the split information, SI. A feature's own "
        "best split is the one with the greatest gain."
    ),
    "gini": later(
        "Each node is split on the feature with the greatest gain: the fall from its Gini "
        "impurity, G, to its branches' weighted Gini impurity, which books also call the split's "
        "Gini index."
    ),
    "error": later(
        "Each node is split on the feature with the greatest gain: the fall from its "
        "misclassification error, E, to its branches' weighted error."
    ),
}


def introduce(model: TextbookTree) -> Steps:
    aim = AIMS[model.fit_record().rules.criterion]
    yield Heading(say("The textbook tree"))
    yield Text(say(aim))
    if any(isinstance(step, Accuracies) and step.method == "pre" for step in model.pruning_):
        yield Text(
            say("The unpruned tree comes first. Pre-pruning then decides which splits to make.")
        )


def compare(model: TextbookTree, node: Node, examples: Examples) -> Steps:
    rules = model.fit_record().rules
    _, symbol, formula = MEASURES[rules.criterion]
    best = next(test for test in node.decision.considered if test.split is node.split)
    tests = sorted(node.decision.considered, key=lambda test: test.split.feature.index)
    features = [test.split.feature for test in tests]
    offers = [every_split(examples, f, rules.impurity, rules.binary) for f in features]
    yield formula(Formula(symbol + "(Y)"), node.counts)
    for test, splits in zip(tests, offers, strict=True):
        yield from _every_split(splits, examples, _impurity(rules), rules.binary)
        if test is best or len(tests) <= WORKED_IN_FULL:
            yield from _arithmetic(test, rules, node.classes)
    yield from _comparison(tests, rules, node.classes)
    if best.gain <= TIE:
        yield Text(
            say(
                "No feature has any gain. The split is made anyway, since a later one may "
                "separate the classes. If your book stops here, make this node a leaf."
            )
        )
    yield from _above_average(node.decision.considered, best, rules)
    yield from _tie_between_features(model, node)
    yield from _tie_within_feature(offers[tests.index(best)])
    if best.unknown:
        shares = listed([_decimals(size / best.sizes.sum()) for size in best.sizes])
        yield Text(
            say(
                "An example with a missing value goes down every branch, in the proportions "
                "{shares}.",
                shares=shares,
            )
        )


def conclude(model: TextbookTree) -> Steps:
    yield from finished_tree(model)
    yield from _ties_between_classes(model)
    record = model.fit_record()
    if validation := record.validation:
        predicted = record.likeliest(predict(model.root_, validation, record.route))
        wrong = np.flatnonzero(predicted != validation.y)
        accuracy = _accuracy(len(validation) - len(wrong), len(validation))
        score = say("Its validation accuracy is {accuracy}.", accuracy=accuracy)
        mistakes = say(
            "It is wrong in these rows of the validation set: {rows}.", rows=_rows(wrong.tolist())
        )
        yield Text(sentences([score, mistakes * bool(len(wrong))]))
        if unseen := np.flatnonzero(validation.y < 0).tolist():
            yield Text(
                say(
                    "These rows have a class that no training example has: {rows}.",
                    rows=_rows(unseen),
                )
            )


narrates(TextbookTree)(tree_narrator(introduce, compare, conclude))


@narrates(Accuracies)
def pruning(
    first: Accuracies, rest: Sequence[Accuracies] = (), grown: Node | None = None
) -> Working:
    """Each comparison of the whole tree's validation accuracy, in the order made."""
    if grown is None:
        raise ValueError(say('Pass the whole tree, as in explain(model, part="pruning").'))
    run, nodes = [first, *rest], {node.id: node for node in grown.walk()}
    if first.method == "pre":
        rule = say(
            "Work from the root down. Split a node only if the tree's validation accuracy rises, "
            "with the new branches as leaves."
        )
    else:
        rule = say(
            "Work from the deepest node up. Replace a subtree by a leaf if the tree's validation "
            "accuracy rises."
        )
    words = [rule, *(_both_ways(step, nodes[step.node], grown) for step in run[:ROWS_SHOWN])]
    if len(run) > ROWS_SHOWN:
        words.append(
            say(
                "Only the first {shown} of the {total} comparisons are shown.",
                shown=ROWS_SHOWN,
                total=len(run),
            )
        )
    return Working(map(Text, words))


def _both_ways(step: Accuracies, node: Node, grown: Node) -> str:
    if len(step.reaching) > 1:
        gets = later("{node} gets rows {rows} of the validation set.")
    elif step.reaching:
        gets = later("{node} gets row {rows} of the validation set.")
    else:
        gets = later("{node} gets no row of the validation set.")
    reached = say(gets, node=name_of(grown, node.id, capital=True), rows=_rows(step.reaching))
    accuracies = say(
        "As a leaf that predicts {name}, it gives an accuracy of {as_leaf}. Split on {feature}, "
        "it gives {as_split}.",
        name=label(node.prediction),
        as_leaf=_accuracy(step.as_leaf, step.total),
        feature=label(node.feature),
        as_split=_accuracy(step.as_split, step.total),
    )
    return sentences([reached, accuracies, _verdict(step)])


def _verdict(step: Accuracies) -> str:
    is_tie = step.as_leaf == step.as_split
    if step.method == "pre" and is_tie:
        return say(
            "So there is a tie, and it stays a leaf."
            if step.pruned
            else "So there is a tie, and it is split."
        )
    if step.method == "pre":
        return say("So it stays a leaf." if step.pruned else "So it is split.")
    if is_tie:
        return say(
            "So there is a tie, and it becomes a leaf. To keep it, set prune_ties=False."
            if step.pruned
            else "So there is a tie, and the subtree is kept. To prune it, set prune_ties=True."
        )
    return say("So it becomes a leaf." if step.pruned else "So the subtree is kept.")


def _every_split(splits: Splits, examples: Examples, impurity: str, binary: bool) -> Steps:
    """Each threshold or grouping of one feature, if it has a choice."""
    first = splits[0]
    name = label(first.split.feature.name)
    values = sum(map(len, first.split.groups)) if isinstance(first.split, Grouping) else 0
    if binary and values > MOST_TO_LIST:
        yield Text(
            say(
                "The {values} values of {name} have too many groupings to list, so they are "
                "searched as CART does. With more than two classes, that may miss the best.",
                values=values,
                name=name,
            )
        )
    if len(splits) == 1:
        return
    shown = np.sort(np.argsort(-splits.gains.round(12), kind="stable")[:ROWS_SHOWN])
    classes = counts.tally_heading(examples.data.classes)
    yield Grid(
        [
            say("split of {feature}", feature=name),
            classes,
            say("weighted {impurity}", impurity=impurity),
            say("gain"),
        ],
        [
            [test.split.conditions()[0], counts.tally(test.counts), *map(_decimals, scores)]
            for i in shown
            for test, scores in [(splits[i], (splits.impurities[i], splits.gains[i]))]
        ],
    )
    if len(splits) > ROWS_SHOWN:
        yield Text(
            say(
                "Only the best {shown} of its {total} splits are listed.",
                shown=ROWS_SHOWN,
                total=len(splits),
            )
        )


def _arithmetic(test: Candidate, rules: Rules, classes: np.ndarray) -> Steps:
    """From one split's counts to its score."""
    _, symbol, formula = MEASURES[rules.criterion]
    name, taken, known = _name(test, rules), np.flatnonzero(test.sizes), test.counts.sum(axis=0)
    impurities, conditions = rules.impurity.measure(test.counts.T), test.split.conditions()
    present = np.flatnonzero(known)[:ITEMS_SHOWN]
    rows = [
        [words, *row[present], row.sum(), _decimals(value) if row.any() else "–"]
        for words, row, value in zip(test.split.labels(), test.counts, impurities, strict=True)
    ]
    more = [["…"] * len(rows[0])] * (len(rows) > ROWS_SHOWN)
    heading = [test.split.feature.name, *classes[present], say("count"), _impurity(rules)]
    yield Grid(heading, rows[:ROWS_SHOWN] + more)
    for i in taken[:ITEMS_SHOWN]:
        if np.count_nonzero(test.counts[i]) > 1:
            yield formula(Formula(symbol + "({})", conditions[i]), test.counts[i])
    sizes, values = test.sizes[taken].tolist(), impurities[taken].round(13).tolist()
    yield weighted_formula(Formula(symbol + "(Y | {})", name), sizes, values)
    parts = rules.impurity.measure(known), _weighted(test, rules)
    if test.unknown:
        scaled = say(
            "The value is missing for a weight of {weight}. The gain among the other examples is "
            "multiplied by their share of the weight.",
            weight=amount(test.unknown),
        )
        branch = say("The missing values count as one more branch in SI.")
        yield Text(sentences([scaled, branch * (rules.criterion == "gain_ratio")]))
        yield formula(Formula(symbol + say("(known)")), known)
        share = known.sum(), test.weight
        yield Formula(say("gain({}) = {}/{} × ({} − {}) = {}"), name, *share, *parts, test.gain)
    else:
        yield Formula(say("gain({}) = {} − {} = {}"), name, *parts, test.gain)
    if rules.criterion == "gain_ratio":
        yield entropy_formula(Formula("SI({})", name), [*test.sizes, test.unknown])
        ratio = test.gain, test.split_information, test.gain_ratio
        yield Formula(say("gain ratio({}) = {}/{} = {}"), name, *ratio)


def _comparison(tests: Sequence[Candidate], rules: Rules, classes: np.ndarray) -> Steps:
    """Each feature's best split, side by side."""
    by_ratio = rules.criterion == "gain_ratio"
    heading = [say("best split"), counts.tally_heading(classes)]
    heading += [
        say("weighted {impurity}", impurity=_impurity(rules)),
        say("gain"),
        *["SI", say("gain ratio")] * by_ratio,
    ]
    rows = []
    for test in tests:
        scores = [_weighted(test, rules), test.gain]
        scores += [test.split_information, test.gain_ratio] * by_ratio
        rows.append([_name(test, rules), counts.tally(test.counts), *map(_decimals, scores)])
    yield Grid(heading, rows)


def _above_average(tests: Sequence[Candidate], best: Candidate, rules: Rules) -> Steps:
    """Say so if C4.5's guard, which several books mention, would change the choice."""
    average = fmean(test.gain for test in tests)
    if rules.criterion == "gain_ratio" and best.gain < average - TIE:
        other = first_best([t for t in tests if t.gain >= average - TIE], by=rules.score)
        yield Text(
            say(
                "Some books first set aside the features whose gain is below the average, "
                "{average}. They would choose {other} here.",
                average=_decimals(average),
                other=_name(other, rules),
            )
        )


def _tie_between_features(model: TextbookTree, node: Node) -> Steps:
    rules = model.fit_record().rules
    winner, *rivals = _tied_features(node, rules)
    if not rivals:
        return
    # The features that won a tie higher up must keep their lead, or this node would not be grown.
    above = {
        tied[0] for n in _ancestors(model.grown_, node) if (tied := _tied_features(n, rules))[1:]
    }
    ahead = [feature.name for feature in rules.features if feature.name in above]
    order = list(dict.fromkeys([*ahead, rivals[0]]))
    rival = label(rivals[0])
    advice = say("To take {rival} instead, set feature_order={order!r}.", rival=rival, order=order)
    if next(name for name in order if name in [winner, *rivals]) != rivals[0]:
        advice = say(
            "To prefer {rival}, put it first in feature_order. That applies to the ties higher up "
            "as well.",
            rival=rival,
        )
    tied_names = say("These tie: {names}.", names=all_named([winner, *rivals]))
    rule = say(
        "The tie goes to {winner}, which comes first in the table."
        if model.feature_order is None
        else "The tie goes to {winner}, which comes first by feature_order, then the table.",
        winner=label(winner),
    )
    yield Text(sentences([tied_names, rule, advice]))


def _tie_within_feature(splits: Splits) -> Steps:
    tied = np.flatnonzero(splits.gains >= splits.gains.max() - TIE)
    if len(tied) == 1:
        return
    conditions = [all_named([splits.split(i).conditions()[0]]) for i in tied[: ITEMS_SHOWN + 1]]
    names, feature = listed(conditions, say("; ", context="quoted")), splits.split(0).feature
    if feature.is_numeric:
        rule = say(
            "The tie goes to the lowest threshold. To take the highest, change the sign of the "
            "feature's values."
        )
    else:
        rule = say(
            "The tie goes to the first listed. To take another, add it to the table as a "
            "yes-or-no feature, and name that in feature_order."
        )
    tie = say("These splits of {feature} tie: {names}.", feature=label(feature.name), names=names)
    yield Text(sentences([tie, rule]))


def _ties_between_classes(model: TextbookTree) -> Steps:
    """Each tied majority that counts: at a leaf, over an empty branch, or anywhere if pruning."""
    order = model.fit_record().rules.classes
    ties = [
        (node, rivals)
        for node in model.grown_.walk()
        if node.weight and (model.pruning_ or not min([c.weight for c in node.children] or [0]))
        if (rivals := [j for j in order if node.value[j] >= node.value.max() - TIE][1:])
    ]
    for node, rivals in ties[:ROWS_SHOWN]:
        other = node.classes.item(rivals[0])
        yield Text(
            say(
                "{node} holds {contents}. The tie for its majority class goes to {name}. To take "
                "{other} instead, set class_order={order!r}.",
                node=name_of(model.grown_, node.id, capital=True),
                contents=contents(node),
                name=label(node.prediction),
                other=label(other),
                order=[other],
            )
        )
    if len(ties) > ROWS_SHOWN:
        yield Text(
            say(
                "The majority is tied at {nodes}.",
                nodes=counted(len(ties) - ROWS_SHOWN, "more node"),
            )
        )


def _tied_features(node: Node, rules: Rules) -> list[str]:
    """The feature that the node tests, and then any that scored as well."""
    tests = node.decision.considered
    best = next(test for test in tests if test.split is node.decision.split)
    rivals = [t for t in tests if t is not best and rules.score(t) >= rules.score(best) - TIE]
    return [test.split.feature.name for test in [best, *rivals]]


def _ancestors(root: Node, node: Node) -> Iterator[Node]:
    while root.id != node.id:
        yield root
        root = [child for child in root.children if child.id <= node.id][-1]


def _name(test: Candidate, rules: Rules) -> str:
    return test.split.conditions()[0] if rules.binary else split_name(test.split)


def _impurity(rules: Rules) -> str:
    return say(MEASURES[rules.criterion][0], context="impurity")


def _weighted(test: Candidate, rules: Rules) -> float:
    return round(float(np.average(rules.impurity.measure(test.counts.T), weights=test.sizes)), 13)


def _accuracy(right: int, total: int) -> str:
    return f"{right}/{total} = {_decimals(right / total)}"


def _rows(positions: Sequence[int]) -> str:
    return listed([str(row + 1) for row in positions])


def _decimals(value: Any) -> str:
    """Always four, so that a column of scores lines up."""
    return f"{abs(round(float(value), 13)):.4f}"
