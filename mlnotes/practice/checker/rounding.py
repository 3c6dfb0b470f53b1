"""Early rounding: which figures of a calculation are shortened, and to how many decimals."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mlnotes._language import later, say, sentences, with_commas
from mlnotes._text import counted
from mlnotes.practice.checker.slips import COMMON, FINE_DETAIL, RARE, TRUNCATION, Slip

# The stages at which a figure can be rounded, in the order of the working.
STAGES = SHARES, MEANS, LOGS, TERMS, LINES, WEIGHTS, PRODUCTS, TOTAL, RESULT = (
    later("the proportions", context="stage"),
    later("the means", context="stage"),
    later("the logarithms", context="stage"),
    later("the terms of each sum", context="stage"),
    later("the figures carried from line to line", context="stage"),
    later("the branches' weights", context="stage"),
    later("the weighted terms", context="stage"),
    later("the weighted average", context="stage"),
    later("the result", context="stage"),
)
RULES = {
    "half up": later("Rounding {what} to {decimals} changes the last digits."),
    "half even": later(
        "Rounding {what} to {decimals}, with halves rounded as Python does, changes the last "
        "digits."
    ),
    "cut": later("Cutting {what} to {decimals} changes the last digits."),
}


class Rounding(NamedTuple):
    """One way to round. People round a half up, and Python rounds it to an even digit."""

    places: int
    stages: frozenset[str]
    rule: str = "half up"  # or "half even", or "cut"

    def __call__(self, figures: Any) -> Any:
        if self.rule == "half even":
            rounded = [round(figure, self.places) for figure in np.ravel(figures).tolist()]
            return np.reshape(rounded, np.shape(figures))
        scale = 10.0**self.places
        kept = np.floor(np.abs(figures) * scale + (0 if self.rule == "cut" else 0.5) + 1e-9)
        return np.sign(figures) * kept / scale

    def slip(self, rarity: int) -> Slip:
        *others, last = (say(stage, context="stage") for stage in STAGES if stage in self.stages)
        first = with_commas(others)
        what = say("{first} and {last}", context="stage", first=first, last=last) if first else last
        change = say(RULES[self.rule], what=what, decimals=counted(self.places, "decimal"))
        name = TRUNCATION.name if self.rule == "cut" else later("early rounding", context="mistake")
        words = sentences([change, say("Keep two spare digits until the end.")])
        return Slip(name, "rounding", words, self, rarity=rarity)


def early_rounding(stages: Collection[str], places: Sequence[int]) -> Iterator[Slip]:
    """The ways of carrying too few digits through a calculation that has these stages."""
    rarities: dict[frozenset[str], int] = {}
    for habit, rarity in _habits():
        if rounded := frozenset(habit.intersection(stages)):
            rarities.setdefault(rounded, rarity)
    for rule, (rounded, rarity), d in product(["half up", "half even"], rarities.items(), places):
        yield Rounding(d, rounded, rule).slip(rarity)
    for d in places:
        yield Rounding(d, frozenset({LINES, TOTAL}.intersection(stages)), "cut").slip(RARE)


def _habits() -> Iterator[tuple[set[str], int]]:
    """The sets of stages at which someone might round, each with its rarity, commonest first."""
    # Most often a calculator does each line, and its result is copied down.
    yield from ((habit, COMMON) for habit in ({LINES}, {LINES, TOTAL}))
    choices = [[set(), stages] for stages in ({SHARES, MEANS}, {LOGS}, {TERMS}, {WEIGHTS})]
    details = [set[str]().union(*chosen) for chosen in product(*choices)]
    for lines in ({LINES}, {LINES, TOTAL}, {LINES, PRODUCTS}):
        yield from ((lines | detail, FINE_DETAIL) for detail in details)
    for habit in ({SHARES, MEANS}, {SHARES, MEANS, WEIGHTS}, {RESULT}, {LINES, TOTAL, RESULT}):
        yield habit, FINE_DETAIL
    yield from ((habit, RARE) for habit in ({TOTAL}, {PRODUCTS}, *details))
