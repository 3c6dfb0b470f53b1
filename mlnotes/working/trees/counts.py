"""Counts and impurities, written out as they would be by hand."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlnotes._language import say
from mlnotes._text import ITEMS_SHOWN, amount, label, listed
from mlnotes.impurity import entropy
from mlnotes.trees.core.criteria import Criterion
from mlnotes.trees.core.examples import Examples, Feature
from mlnotes.trees.core.gain import Candidate
from mlnotes.trees.core.scan import scan
from mlnotes.trees.core.splits import Threshold
from mlnotes.working.formula import Formula
from mlnotes.working.information import entropy_formula, weighted_formula
from mlnotes.working.steps import Grid, Text
from mlnotes.working.trees.growth import Steps, split_name

WORKED_IN_FULL = 6  # with more candidates than this, only the winner's arithmetic is written out
CANDIDATES_SHOWN = 40
CUTS_SHOWN = 15


def information_gain(test: Candidate, classes: Any) -> Steps:
    """From a candidate's counts to its gain."""
    name, taken = split_name(test.split), np.flatnonzero(test.sizes)
    conditions, known = test.split.conditions(), test.counts.sum(axis=0)
    yield class_table(name, test.split.labels(), test.counts, classes)
    for i in taken[:ITEMS_SHOWN]:
        if np.count_nonzero(test.counts[i]) > 1:
            yield entropy_formula(Formula("H({})", conditions[i]), test.counts[i])
    entropies = [entropy_of(test.counts[i]) for i in taken]
    yield weighted_formula(Formula("H(Y | {})", name), test.sizes[taken].tolist(), entropies)
    parts = entropy_of(known), np.average(entropies, weights=test.sizes[taken])
    if not test.unknown:
        yield Formula("IG({}) = {} − {} = {}", name, *parts, test.plain_gain)
        return
    yield Text(
        say(
            "The value is missing for a weight of {weight}. The gain is found among the examples "
            "with a known value, and multiplied by their fraction of the total.",
            weight=amount(test.unknown),
        )
    )
    yield entropy_formula(Formula(say("H(known)")), known)
    share = known.sum(), test.weight
    yield Formula("IG({}) = {}/{} × ({} − {}) = {}", name, *share, *parts, test.plain_gain)


def class_table(title: str, branches: Sequence[str], counts: np.ndarray, classes: Any) -> Grid:
    """The weight of each class in each branch, and the branch's entropy."""
    shown = np.flatnonzero(counts.sum(axis=0))[:ITEMS_SHOWN]
    rows = [
        [branch, *map(amount, row[shown]), amount(row.sum()), entropy_of(row)]
        for branch, row in zip(branches[:ITEMS_SHOWN], counts, strict=False)
    ]
    more = [["…"] * len(rows[0])] * (len(branches) > ITEMS_SHOWN)
    return Grid([title, *classes[shown], say("count"), say("entropy")], rows + more)


def every_cut(
    examples: Examples, feature: Feature, criterion: Criterion, score: str, allowed: Any = None
) -> Steps:
    """The score of each midpoint of a numeric feature, if there are few enough to list."""
    cuts = scan(examples, np.array([feature.index]), criterion.terms(examples))
    real = np.flatnonzero(cuts.low[0] < cuts.high[0])
    if not 1 < len(real) <= CUTS_SHOWN:
        return
    scores = criterion.decrease(cuts.left, cuts.total)[0].round(13) * criterion.unit(examples)
    x, rows = examples.values(feature), []
    for i in real:
        cut = Threshold.between(feature, cuts.low[0, i], cuts.high[0, i])
        sides = examples.weights @ (x <= cut.threshold), examples.weights @ (x > cut.threshold)
        barred = allowed is not None and not allowed[i]
        rows.append([cut.rounded(), *map(amount, sides), "–" if barred else scores[i]])
    yield Grid(
        [
            say("cut of {feature}", feature=label(feature.name)),
            say("count ≤"),
            say("count >"),
            score,
        ],
        rows,
    )
    if allowed is not None and not allowed[real].all():
        yield Text(
            say(
                "A dash marks a cut that is not allowed, because one side is too small or the two "
                "values are too close."
            )
        )


def tally(counts: np.ndarray) -> str:
    """Class weights by branch in one cell, as "2:3 | 4:0"."""
    return listed([listed([amount(n) for n in row], ":") for row in counts], " | ")


def tally_heading(classes: Any) -> str:
    return listed([label(name) for name in classes], ":")


def leading(scores: Sequence[float], winner: int | None) -> list[int]:
    """The positions of the candidates to list: all of them, unless they are very many."""
    ranked = sorted(range(len(scores)), key=lambda i: (i != winner, -scores[i]))
    return sorted(ranked[:CANDIDATES_SHOWN])


def left_out(candidates: int) -> Steps:
    if candidates > CANDIDATES_SHOWN:
        yield Text(
            say(
                "Only the best {shown} of the {total} features are listed.",
                shown=CANDIDATES_SHOWN,
                total=candidates,
            )
        )


def worked_out(candidates: Sequence[Any], winner: int | None) -> list[Any]:
    """The candidates whose arithmetic is written out."""
    if len(candidates) <= WORKED_IN_FULL:
        return list(candidates)
    return [] if winner is None else [candidates[winner]]


def winner_among(tests: Sequence[Candidate], split: Any) -> int | None:
    return next((i for i, test in enumerate(tests) if test.split is split), None)


def entropy_of(counts: np.ndarray) -> float:
    return round(float(entropy(counts)), 13) + 0.0
