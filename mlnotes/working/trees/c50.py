"""Words for C5.0: winnowing, the first tree, and then its rules and the boosting."""

import copy
import math
from dataclasses import replace
from typing import Any

import numpy as np

from mlnotes._checks import check_choice, check_number
from mlnotes._language import later, say, sentences
from mlnotes._text import ITEMS_SHOWN, amount, counted, label, listed, number
from mlnotes.trees.c45 import CLOSE, GAIN_SLACK
from mlnotes.trees.c50 import grouping
from mlnotes.trees.c50.global_pruning import Allowance, Merger, Offer
from mlnotes.trees.c50.model import C50
from mlnotes.trees.c50.search import NEAR_TIE
from mlnotes.trees.c50.winnowing import Winnowing
from mlnotes.trees.core.examples import Examples, Feature
from mlnotes.trees.core.gain import Candidate
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.splits import Grouping
from mlnotes.working.formula import Formula
from mlnotes.working.information import entropy_formula
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Grid, Heading, Text, Working
from mlnotes.working.trees import c45, check_training_data, counts, voting
from mlnotes.working.trees.growth import (
    Steps,
    all_named,
    finished_tree,
    growth,
    name_of,
    split_name,
)
from mlnotes.working.trees.pruning import pruning, pruning_step


@narrates(C50)
def narrate(
    model: C50,
    X: Any = None,
    y: Any = None,
    sample_weight: Any = None,
    *,
    max_depth: int | None = None,
    part: str = "all",
    row: Any = None,
) -> Working:
    """As for any tree. `part` may also be "winnowing", "rules" or "boosting"."""
    record = model.fit_record()
    parts = {
        "winnowing": winnowing(record.winnowing) if record.winnowing else None,
        "growth": growth(model, record.weighted, compare, max_depth),
        "pruning": _pruning(model),
        "rules": voting.rules(model) if record.members[0].rule_set else None,
        "boosting": voting.boosting(model) if model.trials > 1 else None,
    }
    offered = {name: steps for name, steps in parts.items() if steps is not None}
    check_choice(part, "part", ("all", *offered))
    if max_depth is not None:
        check_number(max_depth, "max_depth", at_least=1, whole=True)
    check_training_data(record, X, y, sample_weight)
    if row is not None:
        return Working(voting.prediction(model, row))
    chosen = [step for name in offered if part in ("all", name) for step in offered[name]]
    return Working([*introduce(model), *chosen])


def introduce(model: C50) -> Steps:
    record = model.fit_record()
    yield Heading("C5.0")
    rule = say(
        "Each node is split by the test with the best gain ratio, GR: its information gain, IG, "
        "divided by its split information, SI. Only tests with enough gain are eligible."
    )
    subsets = say("Categories may share a branch.") * record.chooser.subsets
    first = say("The tree that is worked out is that of the first trial.") * (len(model.trees_) > 1)
    yield Text(sentences([rule, subsets, first]))
    if costs := record.costs:
        pairs = zip(model.classes_, costs.factors, strict=True)
        factors = [say("{name} × {factor}", name=label(c), factor=number(f)) for c, f in pairs]
        yield Text(
            say(
                "Misclassification costs are given, so each training example is weighted by its "
                "class: {factors}. The prediction is the class of least expected cost.",
                factors=listed(factors),
            )
        )


def winnowing(found: Winnowing) -> Steps:
    yield Heading(say("Winnowing"), 2)
    yield Text(
        say(
            "A trial tree is grown on half the examples. It makes {errors} on the other half. A "
            "feature is dropped if the tree never tests it, or does better when its values are "
            "treated as missing.",
            errors=counted(found.errors, "error"),
        )
    )
    if rows := [[feature.name, amount(errors)] for feature, errors in found.without.items()]:
        yield Grid(
            [say("without", context="a feature"), say("errors", context="count")],
            rows[: counts.CANDIDATES_SHOWN],
        )
    if len(rows) > counts.CANDIDATES_SHOWN:
        yield Text(
            say(
                "Only {shown} of the {total} are listed.",
                shown=counts.CANDIDATES_SHOWN,
                total=len(rows),
            )
        )
    if found.errors_after is None:
        yield Text(say("That would leave no feature, so all are kept."))
        return
    verdict = say("Kept: {names}.", names=all_named(feature.name for feature in found.kept))
    if found.errors_after > found.errors + CLOSE:
        verdict = say("That is worse, so all the features are kept.")
    errors = counted(found.errors_after, "error")
    yield Text(sentences([say("A tree grown on the rest makes {errors}.", errors=errors), verdict]))


def compare(model: C50, node: Node, examples: Examples) -> Steps:
    tests, chooser = node.decision.considered, model.fit_record().chooser
    winner, admissible = counts.winner_among(tests, node.split), [t for t in tests if not t.flaw]
    yield entropy_formula(Formula("H(Y)"), node.counts)
    for test in counts.worked_out(tests, winner):
        if chooser.subsets and not test.split.feature.is_numeric:
            yield from groupings(test.split.feature, examples, chooser.min_cases)
        yield from c45.gain_ratio(test, examples, chooser, _penalty)
    least, winnowed = chooser.least_gain(admissible, examples), copy.copy(examples.data)
    winnowed.features = chooser.features
    yield from c45.comparison_table(
        tests, winner, replace(examples, data=winnowed), least - GAIN_SLACK, chooser
    )
    if math.isfinite(least) and least == chooser.average_gain(admissible):
        yield Text(
            say("The average gain of the admissible tests is {average}.", average=number(least))
        )
    elif math.isfinite(least):
        yield Text(
            say(
                "The average is not used here. The minimum gain allowed is {minimum}.",
                minimum=number(least),
            )
        )
    if winner is None:
        return
    best, rivals = tests[winner], [t for t in admissible if t.gain >= least - GAIN_SLACK]
    top = max(t.gain_ratio for t in rivals) * (1 - NEAR_TIE)
    if len(close := [label(t.split.feature.name) for t in rivals if t.gain_ratio >= top]) > 1:
        yield Text(
            say(
                "These tie, to within {tolerance:.1%}: {names}. The tie goes to the fewest "
                "branches, then to the greatest gain, then to the first feature.",
                tolerance=NEAR_TIE,
                names=all_named(close),
            )
        )
    yield from c45.after_the_choice(best, lowered=True)


def groupings(feature: Feature, examples: Examples, least: float) -> Steps:
    """Each stage of the merging, with its scores."""
    table = examples.crosstab(feature)
    present = np.flatnonzero(table[:-1].any(axis=1))
    if len(present) > grouping.MOST_CATEGORIES:
        yield Text(say("{feature} has too many categories to group.", feature=label(feature.name)))
    elif len(present) > 2:
        stages = list(grouping.stages(table[present], table[-1].sum(), least - CLOSE))
        rule = say(
            "Merge the two groups of {feature} that lose the least gain, and repeat. Each "
            "grouping's gain is reduced by a penalty, and the best gain ratio wins.",
            feature=label(feature.name),
        )
        shortened = say("The last {shown} stages are shown.", shown=ITEMS_SHOWN)
        yield Text(sentences([rule, shortened * (len(stages) > ITEMS_SHOWN)]))
        yield Grid(
            [say("groups", context="categories"), say("gain"), say("penalty"), "SI", "GR"],
            [
                [listed(split.labels(), " | "), s.plain_gain, s.charge, s.split_information, ratio]
                for s in stages[-ITEMS_SHOWN:]
                for split in [Grouping(feature, [present[group].tolist() for group in s.groups()])]
                for ratio in [s.gain_ratio if s.allowed else "–"]
            ],
        )


def _penalty(test: Candidate) -> Steps:
    name, bits = split_name(test.split), test.penalty * test.weight
    if not test.cuts:
        yield Text(
            say(
                "The penalty is the {bits} bits needed to specify this grouping.", bits=number(bits)
            )
        )
    elif bits < math.log2(test.cuts) - CLOSE:
        yield Text(
            say(
                "It is the best of {cuts}, but the feature's range is only {ratio} times the gap "
                "at the cut, so the penalty is {bits} bits.",
                cuts=counted(test.cuts, "allowed cut"),
                ratio=number(2**bits),
                bits=number(bits),
            )
        )
    else:
        yield from c45.cut_penalty(test)
        return
    yield Formula("IG({}) = {} − {}/{} = {}", name, test.plain_gain, bits, test.weight, test.gain)


def _pruning(model: C50) -> Steps:
    record = model.fit_record()
    yield from pruning(model)
    yield from finished_tree(model)
    if record.costs and record.is_one_tree:
        yield Text(
            say(
                "Its leaves show unweighted counts, and each predicts the class of least expected "
                "cost."
            )
        )


@pruning_step(Allowance)
def _allowance(step: Allowance, grown: Node) -> Steps:
    yield Text(
        say(
            "Global pruning comes next. The tree makes {errors}, and may add one standard error "
            "to that.",
            errors=counted(step.errors, "training error"),
        )
    )
    parts = step.errors, step.errors, step.weight, step.allowance
    yield Formula(say("allowance = √({} × (1 − {}/{})) = {}"), *parts)


@pruning_step(Offer)
def _offer(step: Offer, grown: Node) -> Steps:
    node, others = name_of(grown, step.nodes[0]), len(step.nodes) - 1
    if others:
        words = later(
            "The weakest subtree is at {node}, in a tie with {others}. Removing them saves "
            "{leaves} and adds {errors}, with {left} of the allowance left."
        )
    else:
        words = later(
            "The weakest subtree is at {node}. Removing it saves {leaves} and adds {errors}, with "
            "{left} of the allowance left."
        )
    offer = say(
        words,
        node=node,
        others=counted(others, "other"),
        leaves=counted(step.saved_leaves, "leaf", "leaves"),
        errors=counted(step.added_errors, "error"),
        left=number(step.left),
    )
    if step.taken:
        verdict = say("Remove them." if others else "Remove it.", context="subtree")
    else:
        verdict = say("That exceeds the allowance, so stop.")
    yield Text(sentences([offer, verdict]))


@pruning_step(Merger)
def _merger(step: Merger, grown: Node) -> Steps:
    name, _, categories = step.condition.partition(" in {")  # the record is in English
    yield Text(
        say(
            "At {node}, the leaves for {condition} predict the same class, so they merge.",
            node=name_of(grown, step.node),
            condition=say("{name} in {group}", name=name, group="{" + categories),
        )
    )
