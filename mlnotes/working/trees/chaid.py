"""Words for CHAID."""

import math

import numpy as np

from mlnotes._language import later, say, sentences
from mlnotes._text import ITEMS_SHOWN, label, listed, number
from mlnotes.trees.chaid.merging import Group
from mlnotes.trees.chaid.model import CHAID
from mlnotes.trees.chaid.search import Merged
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.splits import TIE, Grouping
from mlnotes.working.formula import Formula
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Grid, Heading, Text
from mlnotes.working.trees import counts, tree_narrator
from mlnotes.working.trees.growth import Steps, all_named, tie_note
from mlnotes.working.trees.significance import antilog, chi_square, from_log

MAY_MERGE = {
    "nominal": later("Any two may merge."),
    "ordinal": later("They are in order, so only neighbours may merge."),
    "floating": later("Only neighbours may merge, but missing values may join any group."),
}


def introduce(model: CHAID) -> Steps:
    yield Heading("CHAID")
    merging = say(
        "For each feature, merge the two categories that are most alike, for as long as their "
        "p-value is above {alpha:g} and more than two groups remain. Then test the groups against "
        "the class.",
        alpha=model.alpha_merge,
    )
    adjusting = say(
        "That p-value is multiplied by the number of ways to form that many groups (the "
        "Bonferroni adjustment)."
    )
    choosing = say(
        "The smallest p-value wins, if it is {alpha:g} or less. Expected counts are shown in "
        "brackets.",
        alpha=model.alpha_split,
    )
    yield Text(sentences([merging, adjusting if model.bonferroni else "", choosing]))
    features = model.fit_record().examples.data.features
    if binned := [label(c.name) for c in features if c.cuts is not None]:
        yield Text(
            say(
                "These features are numeric, and were first binned: {names}.",
                names=all_named(binned),
            )
        )


def compare(model: CHAID, node: Node, examples: Examples) -> Steps:
    features: list[Merged] = node.decision.considered
    scores = [-found.log_adjusted_p for found in features]
    tied = [i for i, score in enumerate(scores) if score >= max(scores) - TIE]
    for found in counts.worked_out(features, tied[0]):
        yield from _merging(found, node)
        yield from _test(found, node, model.bonferroni)
    header = [
        say("feature"),
        say("groups", context="count"),
        "χ²",
        say("df"),
        "p",
        say("ways", context="to group"),
        say("adj. p"),
    ]
    rows = [_summary(features[i]) for i in counts.leading(scores, tied[0])]
    shown = len(header) if model.bonferroni else -2
    yield Grid(header[:shown], [row[:shown] for row in rows])
    yield from counts.left_out(len(features))
    if node.split:
        yield from tie_note([label(features[i].feature.name) for i in tied])


def _merging(found: Merged, node: Node) -> Steps:
    name, c = label(found.feature.name), len(found.counts)
    if not found.merges:
        yield Text(
            say("{name} has only two categories here, so there is nothing to merge.", name=name)
        )
        return
    yield Text(
        sentences(
            [say("{name} has {n} categories here.", name=name, n=c), say(MAY_MERGE[found.scale])]
        )
    )
    if len(found.merges) > ITEMS_SHOWN:
        yield Text(
            say(
                "Only the last {shown} of {total} rounds are shown.",
                shown=ITEMS_SHOWN,
                total=len(found.merges),
            )
        )
    rows = [
        [
            f"{_name(found, first)} | {_name(found, second)}",
            counts.tally(_table(found, [first, second])),
            round(test.statistic, 12),
            from_log(test.log_p),
            say("merge" if merged else "stop", context="merging"),
        ]
        for first, second, test, merged in found.merges[-ITEMS_SHOWN:]
    ]
    yield Grid(
        [
            say("most alike"),
            counts.tally_heading(node.classes),
            "χ²",
            "p",
            say("so", context="verdict"),
        ],
        rows,
    )


def _test(found: Merged, node: Node, bonferroni: bool) -> Steps:
    names = [_name(found, group) for group in found.groups]
    table = _table(found, found.groups)
    yield from chi_square(label(found.feature.name), names, table, node.classes, found.test)
    if bonferroni and found.multiplier > 1:
        ways = math.log(found.multiplier)
        yield Text(
            say(
                "There are {ways} ways to put them in {groups} groups.",
                ways=from_log(ways),
                groups=len(names),
            )
        )
        parts = list(map(antilog, (ways, found.test.log_p, found.log_adjusted_p)))
        if found.log_adjusted_p > 0:
            yield Formula(say("adjusted p = min(1, {} × {}) = 1"), *parts[:2])
        else:
            yield Formula(say("adjusted p = {} × {} = {}"), *parts)


def _summary(found: Merged) -> list[str]:
    statistic, (df,), log_p = found.test
    logs = log_p, math.log(found.multiplier), min(found.log_adjusted_p, 0)
    figures = len(found.groups), round(statistic, 12), df
    return [found.feature.name, *map(number, figures), *map(from_log, logs)]


def _table(found: Merged, groups: list[Group]) -> np.ndarray:
    return np.array([sum(found.counts[code] for code in group) for group in groups])


def _name(found: Merged, group: Group) -> str:
    if found.feature.cuts is not None:
        known = [code for code in group if code < found.feature.n_levels]
        # Bins that are empty here are filled in, so that the group reads as one interval.
        group = (*group, *range(min(known, default=0), max(known, default=0)))
        return Grouping(found.feature, [sorted(set(group))]).labels()[0]
    return listed(Grouping(found.feature, [[code] for code in sorted(group)]).labels())


narrates(CHAID)(tree_narrator(introduce, compare))
