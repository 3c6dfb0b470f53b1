"""Words for C4.5."""

import math
from collections.abc import Callable

import numpy as np

from mlnotes._language import say, sentences
from mlnotes._text import counted, label, listed, number
from mlnotes.trees.c45 import C45, CLOSE, GAIN_SLACK, TOO_CLOSE, Release8, Textbook
from mlnotes.trees.core.criteria import ENTROPY
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.gain import Candidate
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.scan import scan
from mlnotes.working.formula import Formula
from mlnotes.working.information import entropy_formula
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Grid, Heading, Text
from mlnotes.working.trees import counts, tree_narrator
from mlnotes.working.trees.growth import Steps, all_named, split_name, tie_note
from mlnotes.working.trees.reasons import in_words


def introduce(model: C45) -> Steps:
    plain = not isinstance(model.fit_record().chooser, Release8)
    yield Heading(say("C4.5, the textbook version") if plain else "C4.5")
    rule = say(
        "Each node is split by the test with the best gain ratio, GR: its information gain, IG, "
        "divided by its split information, SI. A numeric feature is cut at the threshold with the "
        "greatest gain."
    )
    guard = "" if plain else say("Only tests of at least average gain are eligible.")
    yield Text(sentences([rule, guard]))


def compare(model: C45, node: Node, examples: Examples) -> Steps:
    tests, chooser = node.decision.considered, model.fit_record().chooser
    plain = not isinstance(chooser, Release8)
    winner, admissible = counts.winner_among(tests, node.split), [t for t in tests if not t.flaw]
    yield entropy_formula(Formula("H(Y)"), node.counts)
    for test in counts.worked_out(tests, winner):
        yield from gain_ratio(test, examples, chooser)
    average = chooser.average_gain(admissible) if isinstance(chooser, Release8) else -math.inf
    yield from comparison_table(tests, winner, examples, average - GAIN_SLACK, chooser)
    if math.isfinite(average):
        yield Text(
            say("The average gain of the admissible tests is {average}.", average=number(average))
        )
    elif admissible and not plain:
        yield Text(
            say(
                "Features with very many categories are left out of the average, and no other "
                "remains."
            )
        )
    if winner is None:
        return
    best = tests[winner]
    rivals = [t for t in admissible if t.gain >= average - GAIN_SLACK]
    tied = [t for t in rivals if abs(t.gain_ratio - best.gain_ratio) <= CLOSE]
    yield from tie_note([label(t.split.feature.name) for t in tied])
    yield from after_the_choice(best, lowered=not plain)


def after_the_choice(best: Candidate, lowered: bool) -> Steps:
    if best.cuts and lowered:
        yield Text(say("The threshold is the midpoint, lowered to a value in the training set."))
    if best.unknown:
        shares = listed([number(size / best.sizes.sum()) for size in best.sizes])
        yield Text(
            say(
                "An example with a missing value goes down every branch, in the proportions "
                "{shares}.",
                shares=shares,
            )
        )


def cut_penalty(test: Candidate) -> Steps:
    yield Text(
        say(
            "It is the best of {cuts}, so its gain is penalised.",
            cuts=counted(test.cuts, "allowed cut"),
        )
    )
    parts = test.plain_gain, test.cuts, test.weight, test.gain
    yield Formula("IG({}) = {} − log₂({}) / {} = {}", split_name(test.split), *parts)


def gain_ratio(
    test: Candidate,
    examples: Examples,
    chooser: Textbook | None = None,
    penalty: Callable[[Candidate], Steps] = cut_penalty,
) -> Steps:
    """From a test's counts to its gain ratio."""
    name = split_name(test.split)
    if test.flaw and not test.cuts:
        return
    if test.cuts:
        feature = test.split.feature
        cuts = scan(examples, np.array([feature.index]), examples.weights_by_class())
        allowed = chooser.allowed_cuts(cuts)[0] if chooser else None
        yield from counts.every_cut(examples, feature, ENTROPY, say("gain"), allowed)
    yield from counts.information_gain(test, examples.data.classes)
    if test.penalty:
        yield from penalty(test)
    if not test.flaw:
        yield entropy_formula(Formula("SI({})", name), [*test.sizes, test.unknown])
        yield Formula(
            "GR({}) = {}/{} = {}", name, test.gain, test.split_information, test.gain_ratio
        )


def comparison_table(
    tests: list[Candidate],
    winner: int | None,
    examples: Examples,
    floor: float,
    chooser: Textbook | None = None,
) -> Steps:
    """Every test's counts and scores, and which are not eligible."""
    shown = [tests[i] for i in counts.leading([t.gain_ratio for t in tests], winner)]
    if shown:
        yield Grid(
            [
                say("test", context="at a node"),
                counts.tally_heading(examples.data.classes),
                "IG",
                "SI",
                "GR",
            ],
            [
                [split_name(t.split), counts.tally(t.counts), t.gain]
                + (["–", "–"] if t.flaw else [t.split_information, t.gain_ratio])
                for t in shown
            ],
        )
    yield from counts.left_out(len(tests))
    out: dict[str, list[str]] = {}
    offered = {test.split.feature.index: test for test in tests}
    close = chooser.too_close(examples) if isinstance(chooser, Release8) else []
    for feature in examples.data.features:
        test = offered.get(feature.index)
        flaw = in_words(test.flaw) if test else say("no cut leaves enough examples on both sides")
        if not test and feature.index in close:
            flaw = in_words(TOO_CLOSE)
        if test and not flaw and test.gain < floor < math.inf:
            flaw = say("the gain is below average")
        out.setdefault(flaw, []).append(label(feature.name))
    for flaw, names in out.items():
        if flaw:
            yield Text(
                say("Not eligible, because {reason}: {names}.", reason=flaw, names=all_named(names))
            )


narrates(C45)(tree_narrator(introduce, compare))
