"""Words for C5.0's voters: its rules, its boosted trials, and how they classify one example."""

from typing import Any

import numpy as np

from mlnotes._language import later, say
from mlnotes._text import ITEMS_SHOWN, amount, counted, label, listed, number
from mlnotes.trees.c50.boosting import Trial
from mlnotes.trees.c50.model import C50
from mlnotes.trees.c50.rules import Rule, RuleSet
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.splits import first_highest
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Grid, Heading, Text, Verbatim
from mlnotes.working.trees.growth import LINES_SHOWN, Steps, totals, votes_for
from mlnotes.working.trees.path import example_path, one_example

STOPS = {
    "accurate": later("Trial {n} has almost no weighted error, so boosting stops."),
    "weak": later(
        "Trial {n} has a weighted error of 50% or more, so it gets no vote and boosting stops."
    ),
    "weak from the start": later(
        "Trial {n} has a weighted error of 50% or more, so boosting does not begin."
    ),
}


def rules(model: C50) -> Steps:
    rule_set = model.fit_record().members[0].rule_set
    assert rule_set is not None
    yield Heading(say("Rules"), 2)
    if not rule_set.drafts:
        yield Text(
            say(
                "A tree with no split gives no rules. The prediction is always {name}.",
                name=label(rule_set.default.prediction),
            )
        )
        return
    yield Text(
        say(
            "The path to each node is a rule, with confidence (correct + 1)/(covered + 2). A "
            "condition is dropped if the confidence does not fall without it."
        )
    )
    shortened = [draft for draft in rule_set.drafts if len(draft) > 1]
    for first, *_, last in shortened[:ITEMS_SHOWN]:
        yield Text(say("“{before}” becomes “{after}”.", before=_short(first), after=_short(last)))
        yield _confidence(say("before", context="shortening a rule"), first)
        yield _confidence(say("after", context="shortening a rule"), last)
    if len(shortened) > ITEMS_SHOWN:
        yield Text(say("{rules} in all can be shortened.", rules=counted(len(shortened), "rule")))
    yield Text(
        say(
            "That leaves {rules}. One is kept only if it saves more bits in encoding the errors "
            "than it takes to encode (minimum description length). Rules kept: {kept}.",
            rules=counted(len(rule_set.candidates), "different rule"),
            kept=len(rule_set.rules),
        )
    )
    yield from _lines(str(rule_set).splitlines())


def boosting(model: C50) -> Steps:
    yield Heading(say("Boosting"), 2)
    yield Text(
        say(
            "After each trial, a weight of a = (right − wrong)/4 moves to the misclassified "
            "examples, which share it in proportion to their initial weights. The other weights "
            "are scaled down, so that the total stays the same. Right and wrong are the weights "
            "classified correctly and incorrectly."
        )
    )
    trials = model.fit_record().trials
    rows = [_summary(i, trial, trial is trials[-1]) for i, trial in enumerate(trials, 1)]
    size = say("rules" if trials[0].member.rule_set else "leaves", context="count")
    yield Grid(
        [
            say("trial", context="boosting"),
            size,
            say("right", context="weight"),
            say("wrong", context="weight"),
            "a",
        ],
        rows[:LINES_SHOWN],
    )
    if len(rows) > LINES_SHOWN:
        yield Text(
            say(
                "Only the first {shown} of the {total} trials are listed.",
                shown=LINES_SHOWN,
                total=len(rows),
            )
        )
    if trials[-1].stop and (len(trials) < model.trials or trials[-1].stop == "weak"):
        yield Text(say(STOPS[trials[-1].stop], n=len(trials)))
    if len(model.trees_) > 1:
        yield Text(
            say(
                "The {n} trials vote, each with its confidence in its prediction.",
                n=len(model.trees_),
            )
        )


def prediction(model: C50, row: Any) -> Steps:
    """The example's path, or the votes for it, and then the costs."""
    example, record = one_example(model, row), model.fit_record()
    shares = record.probabilities(example)[0]
    if record.is_one_tree:
        *path, verdict = example_path(model, row)
        yield from path
    else:
        yield Heading(say("The votes for one example"))
        rule_set = record.members[0].rule_set if len(record.members) == 1 else None
        yield from _firing(rule_set, example) if rule_set else _ballots(model, example)
        yield Text(totals(model.classes_, record.votes(example)[0]))
        best = first_highest(shares)
        name, share = label(model.classes_[best]), number(shares[best])
        verdict = Text(
            say(
                "The prediction is {name}, whose share of the votes is {share}.",
                name=name,
                share=share,
            )
        )
    if record.costs is None:
        yield verdict
        return
    if not record.is_one_tree:
        yield Text(
            say("Each total is divided by its class's weight, and they are scaled to add to 1.")
        )
    expected = shares @ record.costs.matrix
    shown = np.sort(expected.argsort(kind="stable")[:ITEMS_SHOWN])
    rows = [[label(model.classes_[j]), shares[j], expected[j]] for j in shown]
    yield Grid([say("class"), say("probability"), say("expected cost")], rows)
    cheapest = label(model.classes_[record.costs.cheapest(shares)])
    yield Text(say("The prediction is {name}, which has the least expected cost.", name=cheapest))


def _firing(rule_set: RuleSet, example: Examples) -> Steps:
    if fired := [str(rule) for rule in rule_set.rules if rule.covers(example)[0]]:
        yield Text(say("Each rule that covers the example votes with its confidence."))
        yield from _lines(fired)
    else:
        yield Text(
            say(
                "No rule covers the example, so the default rule's class proportions are the votes."
            )
        )


def _ballots(model: C50, example: Examples) -> Steps:
    members = model.fit_record().members
    rows = [
        [i, listed([votes_for(c, v) for c, v in votes if v > 0])]
        for i, member in enumerate(members[:LINES_SHOWN], 1)
        for votes in [zip(model.classes_, member.ballot(example)[0], strict=True)]
    ]
    yield Grid(
        [say("trial", context="boosting"), say("vote", context="boosting")],
        rows + [["…", "…"]] * (len(members) > LINES_SHOWN),
    )


def _summary(i: int, trial: Trial, is_last: bool) -> list[Any]:
    right, wrong = trial.weights @ ~trial.wrong, trial.weights @ trial.wrong
    member = trial.member
    size = len(member.rule_set.rules if member.rule_set else member.root.leaves())
    return [i, size, right, wrong, "–" if is_last else (right - wrong) / 4]


def _short(rule: Rule) -> str:
    conditions = listed([str(c) for c in rule.conditions], say(" and ", context="conditions"))
    return say(
        "if {conditions} then {name}",
        context="draft of a rule",
        conditions=conditions,
        name=label(rule.prediction),
    )


def _confidence(when: str, rule: Rule) -> Formula:
    parts = rule.correct, rule.covered, rule.confidence
    return Formula(when + " = ({} + 1) / ({} + 2) = {}", *parts)


def _lines(lines: list[str]) -> Steps:
    yield Verbatim("\n".join(lines[:LINES_SHOWN]))
    if len(lines) > LINES_SHOWN:
        yield Text(say("{n} more lines are not shown.", n=amount(len(lines) - LINES_SHOWN)))
