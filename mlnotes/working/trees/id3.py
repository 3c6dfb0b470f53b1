"""Words for ID3."""

from mlnotes._language import say
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.splits import TIE
from mlnotes.trees.id3 import ID3
from mlnotes.working.formula import Formula
from mlnotes.working.information import entropy_formula
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Grid, Heading, Text
from mlnotes.working.trees import counts, tree_narrator
from mlnotes.working.trees.growth import Steps, split_name, tie_note


def introduce(model: ID3) -> Steps:
    yield Heading("ID3")
    yield Text(
        say("Each node is split on the feature with the greatest information gain, IG, in bits.")
    )


def compare(model: ID3, node: Node, examples: Examples) -> Steps:
    tests = node.decision.considered
    gains, winner = [test.gain for test in tests], counts.winner_among(tests, node.split)
    yield entropy_formula(Formula("H(Y)"), node.counts)
    for test in counts.worked_out(tests, winner):
        yield from counts.information_gain(test, node.classes)
    yield Grid(
        [say("feature"), counts.tally_heading(node.classes), say("gain")],
        [
            [split_name(tests[i].split), counts.tally(tests[i].counts), gains[i]]
            for i in counts.leading(gains, winner)
        ],
    )
    yield from counts.left_out(len(tests))
    if winner is not None:
        yield from tie_note([split_name(t.split) for t in tests if t.gain >= gains[winner] - TIE])


narrates(ID3)(tree_narrator(introduce, compare))
