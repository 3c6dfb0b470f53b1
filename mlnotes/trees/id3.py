"""ID3 (Quinlan 1986): split on the feature with the greatest information gain."""

from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from mlnotes._checks import Action, InputError, check_number, in_quotes, keep_as_categories
from mlnotes._language import say
from mlnotes.tables import Table
from mlnotes.trees.core.examples import Examples, Feature
from mlnotes.trees.core.gain import Candidate
from mlnotes.trees.core.grow import grow, warn_if_mostly_empty
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.splits import TIE, Decision, Grouping, first_best, one_branch_each
from mlnotes.trees.core.tree import TreeClassifier

MOST_ABSENT = 50  # categories that get a branch at a node where no example has them


def choose_split(examples: Examples, purity: float = 1.0) -> Decision:
    """Split on the feature with the highest information gain."""
    if purity < 1 and examples.class_weights().max() / examples.weight >= purity - TIE:
        share = f"{purity * 100:g}% of its examples"
        return Decision.leaf(f"its majority class holds at least {share}")
    candidates = [multiway_split(examples, feature) for feature in examples.features]
    # A feature that was used higher up has only one value here, so it cannot be used again.
    candidates = [candidate for candidate in candidates if candidate.n_subsets > 1]
    if not candidates:
        return Decision.leaf("its examples agree in every feature")
    best = first_best(candidates, by=attrgetter("gain"))
    if best.gain <= TIE:
        return Decision.leaf("no feature has any gain", candidates)
    return Decision(best.split, candidates, "it has the greatest gain")


def multiway_split(examples: Examples, feature: Feature) -> Candidate:
    """A branch for each value. Missing values, if there are any, get a branch of their own."""
    counts = examples.crosstab(feature)
    present = np.flatnonzero(counts.any(axis=1))
    if feature.n_levels - len(present) > MOST_ABSENT:
        # An example with no branch gets this node's prediction, just as an empty leaf would give.
        return Candidate(Grouping(feature, present[:, None].tolist()), counts[present])
    split = one_branch_each(feature, missing=bool(counts[-1].any()))
    return Candidate(split, counts[: split.n_branches])


class ID3(TreeClassifier):
    """Quinlan's ID3: multiway splits on categories, chosen by information gain, and no pruning.

    Args:
        purity: Stop where the majority class holds at least this share of a node's examples.
        max_depth: The most splits on any path, or None for no limit.
        categorical: Numeric columns to read as categories: names, positions or "all".

    Examples:
        >>> from mlnotes.datasets import load
        >>> print(ID3().fit(*load("weather_nominal").split()))
        outlook = overcast: yes (4)
        outlook = rainy
        |   windy = FALSE: yes (3)
        |   windy = TRUE: no (2)
        outlook = sunny
        |   humidity = high: no (3)
        |   humidity = normal: yes (2)
    """

    def __init__(
        self, purity: float = 1.0, max_depth: int | None = None, categorical: Any = None
    ) -> None:
        self.purity = purity
        self.max_depth = max_depth
        self.categorical = categorical

    def _grow(self, examples: Examples) -> Node:
        choose = partial(choose_split, purity=self.purity)
        root = grow(examples, choose, self._route, self.max_depth)
        warn_if_mostly_empty(root, examples)
        return root

    def _check_settings(self) -> None:
        check_number(self.purity, "purity", above=0, at_most=1)

    def _columns(self, table: Table, counted: np.ndarray) -> list[Feature]:
        if numeric := [name for name in table.names if table.is_numeric(name)]:
            marked = "all" if len(numeric) > 5 else numeric
            raise InputError(
                say(
                    "ID3 splits only on categories, but column {name} holds numbers.",
                    name=in_quotes(numeric[0]),
                ),
                Action(say("Bin it first (see mlnotes.discretize)"), "bin", numeric[0]),
                say(", or ", context="remedy"),
                keep_as_categories(marked),
                say(" if each number is a category. C4.5 and CART find thresholds by themselves."),
                field="X",
            )
        return super()._columns(table, counted)
