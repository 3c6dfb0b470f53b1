"""The branches that a question makes, and the ways of combining a figure from each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlnotes._checks import InputError, all_in_quotes, check_labels, in_quotes, is_missing
from mlnotes._language import later, say, with_commas
from mlnotes._text import counted, label
from mlnotes.practice.checker import slips
from mlnotes.practice.checker.answer import read_number
from mlnotes.practice.checker.coefficients import numbers
from mlnotes.practice.checker.pen import SHOWN, Pen, listed, signed
from mlnotes.practice.checker.rounding import PRODUCTS, SHARES, TOTAL, WEIGHTS
from mlnotes.practice.checker.slips import COMMON, FINE_DETAIL, Slip
from mlnotes.practice.checker.thresholds import Running, candidates, running_variance
from mlnotes.tables import Table
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Step, Text

GROUPINGS_TRIED = 6  # one value against the rest, in a feature of up to this many values
THRESHOLDS_TRIED = 30  # the other thresholds, of a feature with up to this many


@dataclass(eq=False)
class Split:
    """The name of each branch, and each example's branch."""

    names: list[str]
    branch: np.ndarray

    @classmethod
    def by_value(cls, table: Table, column: str) -> "Split":
        values, branch = check_labels(
            table[column], say("Feature {column}", column=in_quotes(column))
        )
        return cls([label(value) for value in values], branch)

    @classmethod
    def in_two(cls, first: np.ndarray, names: list[str]) -> "Split":
        return cls(names, np.where(first, 0, 1))

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.branch)


class Question:
    """A target, and perhaps a split of its examples.

    Attributes:
        known: Whether each example has a value of the feature. The branches hold only those.
        split: The split that is asked about. With no feature, all the examples are one branch.
        slips: The mistakes that can be made in forming the branches and in weighting them.
        splits: The right split, and every other that a mistake would make.
        notes: What was assumed, for the reader.
    """

    def __init__(
        self,
        table: Table,
        target: str,
        running: Running,
        column: str | None = None,
        threshold: Any = None,
        group: Any = None,
    ) -> None:
        self.table, self.target, self.column = table, target, column
        if column is None:
            self.words = say("{target}", context="question", target=target)
        else:
            self.words = say("{target}, split by {column}", target=target, column=column)
        self.known = np.ones(len(table), bool)
        self.notes: list[Step] = []
        is_given = threshold is not None or group is not None
        others: list[Slip]
        if column is None:
            if is_given:
                raise InputError(
                    say("A threshold or a group needs a feature to split."),
                    say("Name one."),
                    field="column",
                )
            self.split, others = Split([say("all examples")], np.zeros(len(table), np.intp)), []
        else:
            feature = self._known_values(column)
            if not is_given and feature.is_numeric(column) and np.ptp(feature[column]):
                self.split, others = self._at_best_threshold(feature, column, running)
            else:
                self.split, others = _split_of(feature, column, threshold, group)
        self.splits = [self.split, *(slip.setting for slip in others)]
        swapped = [slips.SWAPPED_WEIGHTS] if len(self.split.names) == 2 else []
        weights = [] if column is None else [slips.UNWEIGHTED, slips.AVERAGED, *swapped]
        self.slips = [*weights, *others]

    def _known_values(self, column: str) -> Table:
        cells = self.table[column]
        self.known = ~np.array([is_missing(cell) for cell in cells])
        if not self.known.any():
            raise InputError(
                say("Every value of feature {column} is missing.", column=in_quotes(column)),
                say("Choose another."),
                field="column",
            )
        if missing := int(np.sum(~self.known)):
            self.notes.append(
                Text(
                    say(
                        "The value of {column} is missing in {examples}, so the working uses the "
                        "other {known}.",
                        column=column,
                        examples=counted(missing, "example"),
                        known=self.known.sum(),
                    )
                )
            )
        categorical = None if self.table.is_numeric(column) else [column]
        return Table({column: cells[self.known]}, categorical)

    def _at_best_threshold(
        self, feature: Table, column: str, running: Running
    ) -> tuple[Split, list[Slip]]:
        """The split that leaves the least impurity. A tie goes to the lowest threshold."""
        if running is running_variance:
            y = numbers(self.table, [self.target])[:, 0]
        else:
            y = Split.by_value(self.table, self.target).branch
        left = candidates(feature[column], y[self.known], running)
        least = min(left.values()) + 1e-12 * max(left.values())
        best = next((t for t in left if left[t] <= least), min(left, key=left.__getitem__))
        self.words = say(
            "{target}, split by {column} ≤ {threshold}",
            target=self.target,
            column=column,
            threshold=label(best),
        )
        self.notes.append(
            Text(
                say(
                    "No threshold was given, so {column} is split at the midpoint that leaves the "
                    "least impurity, which is {threshold}.",
                    column=column,
                    threshold=label(best),
                )
            )
        )
        others = []
        if 1 < len(left) <= THRESHOLDS_TRIED:
            words = say(
                "Each value was given a branch of its own, but a numeric feature is split in two. "
                "If its numbers are only labels, mark the feature as categorical."
            )
            each = Split.by_value(feature, column)
            others.append(
                Slip(
                    later("a branch for each value", context="mistake"),
                    "split",
                    words,
                    each,
                    rarity=COMMON,
                )
            )
            for t in (t for t in left if t != best):
                words = say(
                    "This splits at {threshold}. If that is the question, give the threshold.",
                    threshold=label(t),
                )
                split = _at_threshold(feature, column, t)[0]
                others.append(
                    Slip(
                        later("another threshold", context="mistake"),
                        "split",
                        words,
                        split,
                        label(t),
                        FINE_DETAIL,
                    )
                )
        return _at_threshold(feature, column, best)[0], others


def combine(pen: Pen, name: str, sizes: np.ndarray, figures: np.ndarray) -> float:
    """One figure for the split from one for each branch: rightly, their weighted average."""
    figures, tops, bottom = pen.carry(figures), sizes, sizes.sum()
    if pen.makes(slips.UNWEIGHTED):
        return pen.write(
            name, figures.sum(), lambda: listed(" + ", lambda v: signed(figures[v]), len(sizes))
        )
    if pen.makes(slips.AVERAGED):
        tops, bottom = np.ones(len(sizes)), len(sizes)
    elif pen.makes(slips.SWAPPED_WEIGHTS):
        tops = sizes[::-1]
    elif pen.makes(slips.TOTAL_SQUARES):
        bottom = 1

    def term(v: int) -> Formula:
        return Formula("{} × {}", share(pen, tops[v], bottom, WEIGHTS), signed(figures[v]))

    products = pen.carry(pen.carry(tops / bottom, WEIGHTS) * figures, PRODUCTS)
    total = pen.write(name, products.sum(), lambda: listed(" + ", term, len(sizes)))
    return float(pen.carry(total, TOTAL))


def subtract(pen: Pen, name: str, a: float, b: float) -> float:
    return pen.write(name, a - b, lambda: Formula("{} − {}", a, signed(b)))


def share(pen: Pen, top: float, bottom: float, stage: str = SHARES) -> Formula:
    """A share as the pen writes it: a fraction, or the decimal that it was rounded to."""
    carried = pen.carry(top / bottom, stage)
    is_fraction = carried == top / bottom and bottom != 1
    return Formula("{}/{}", top, bottom) if is_fraction else Formula("{}", carried)


def shown(names: list[str]) -> Iterator[tuple[int, str]]:
    """The branches that get a line of their own."""
    return enumerate(names[:SHOWN])


def left_out(count: int) -> Iterator[Step]:
    if count > SHOWN:
        yield Text(say("Only the first {shown} are shown. All are counted.", shown=SHOWN))


def _split_of(table: Table, column: str, threshold: Any, group: Any) -> tuple[Split, list[Slip]]:
    """The split that was asked for, and the mistakes that would make a different one."""
    each = Split.by_value(table, column)
    if threshold is not None and group is not None:
        raise InputError(
            say("Give a threshold or a group of categories, but not both."), field="threshold"
        )
    if threshold is not None:
        return _at_threshold(
            table, column, read_number(threshold, say("The threshold"), "threshold").value
        )
    if group is not None:
        words = say("Each value was given a branch of its own. The question has two branches.")
        multiway = Slip(later("a branch for each value", context="mistake"), "split", words, each)
        return _grouped(each, column, group), [multiway] if 2 < len(each.names) <= SHOWN else []
    if not 2 < len(each.names) <= GROUPINGS_TRIED:
        return each, []
    two_way = []
    for name in each.names:
        words = say(
            "{name} was set against the rest, as CART does. If that is the question, name the "
            "group.",
            name=in_quotes(name),
        )
        two_way.append(
            Slip(
                later("a two-way split", context="mistake"),
                "split",
                words,
                _grouped(each, column, name),
                name,
            )
        )
    return each, two_way


def _at_threshold(table: Table, column: str, t: float) -> tuple[Split, list[Slip]]:
    if not table.is_numeric(column):
        raise InputError(
            say("Feature {column} holds categories.", column=in_quotes(column)),
            say("Give a group, not a threshold."),
            field="threshold",
        )
    x, at = table[column], label(t)
    if not x.min() <= t < x.max():
        raise InputError(
            say(
                "The threshold {at} puts every example on one side. Feature {column} runs from "
                "{low} to {high}.",
                at=at,
                column=in_quotes(column),
                low=label(x.min()),
                high=label(x.max()),
            ),
            field="threshold",
        )
    split = Split.in_two(x <= t, [f"≤ {at}", f"> {at}"])
    if t == x.min() or t not in x:
        return split, []
    words = say(
        "Examples equal to {at} went with the larger values. The test here is x ≤ {at}.", at=at
    )
    strict = Split.in_two(x < t, [f"< {at}", f"≥ {at}"])
    return split, [Slip(later("< in place of ≤", context="mistake"), "split", words, strict)]


def _grouped(each: Split, column: str, group: Any) -> Split:
    several = isinstance(group, Iterable) and not isinstance(group, str)
    chosen = list(dict.fromkeys(map(label, group if several else [group])))
    for name in chosen:
        if name not in each.names:
            raise InputError(
                say(
                    "Feature {column} has no value {name}. Its values are {values}.",
                    column=in_quotes(column),
                    name=in_quotes(name),
                    values=all_in_quotes(each.names[:20]),
                ),
                field="group",
            )
    if not 0 < len(chosen) < len(each.names):
        raise InputError(
            say("The group puts every example on one side."),
            say("Choose some values of {column}, not all.", column=in_quotes(column)),
            field="group",
        )
    inside = np.isin(each.branch, [each.names.index(name) for name in chosen])
    name = with_commas(chosen)
    return Split.in_two(
        inside,
        [name, say("not {name}" if len(chosen) == 1 else "the rest", context="branch", name=name)],
    )
