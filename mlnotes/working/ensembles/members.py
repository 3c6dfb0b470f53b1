"""Words for one tree of an ensemble."""

from mlnotes._language import say
from mlnotes._text import figures
from mlnotes.ensembles.members import Member, offers_tried
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.node import Node
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Grid, Text
from mlnotes.working.trees import cart, tree_narrator
from mlnotes.working.trees.growth import Steps, all_named, finished_tree


def introduce(tree: Member) -> Steps:
    yield from cart.introduce(tree)
    yield Text(
        say("This tree belongs to an ensemble, which chose its examples, weights and targets.")
    )


def compare(tree: Member, node: Node, examples: Examples) -> Steps:
    """An ensemble keeps no losing splits, so the same search is run again."""
    record, draw = tree.fit_record(), tree.plan.draw
    offers = offers_tried(examples, draw, record.criterion, record.min_leaf)
    if draw:
        drawn = draw.at(examples)[: draw.size]
        features = all_named(examples.features[j].name for j in drawn)
        yield Text(
            say(
                "The features drawn are {features}. A tie goes to the first drawn.",
                features=features,
            )
        )
        if offers[0].split.feature.index not in drawn:
            yield Text(
                say("None of them can split these examples, so more are drawn until one can.")
            )
    unit = record.criterion.unit(examples)
    rows = [[o.split.conditions()[0], figures(round(o.decrease, 13) * unit)] for o in offers]
    yield Grid([say("best split"), say("decrease", context="impurity")], rows)


def conclude(tree: Member) -> Steps:
    yield from finished_tree(tree)
    if tree.root_ is not tree.grown_:
        yield Text(
            say("Each leaf now holds the step that gradient boosting takes for its examples.")
        )


narrates(Member)(tree_narrator(introduce, compare, conclude))
