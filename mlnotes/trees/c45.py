"""C4.5, release 8 (Quinlan 1993, 1996): gain ratio, thresholds, missing values and pruning."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean
from typing import Any

import numpy as np

from mlnotes._checks import check_choice, check_number, in_quotes
from mlnotes._language import say
from mlnotes.trees.core.criteria import ENTROPY
from mlnotes.trees.core.examples import Examples, Feature
from mlnotes.trees.core.gain import Candidate
from mlnotes.trees.core.grow import grow, warn_if_mostly_empty
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.routes import share_among_branches
from mlnotes.trees.core.scan import Cuts, scan, scan_all
from mlnotes.trees.core.splits import (
    TIE,
    Decision,
    Threshold,
    ValueThreshold,
    first_best,
    first_highest,
    one_branch_each,
)
from mlnotes.trees.core.tree import FitRecord, TreeClassifier
from mlnotes.trees.pruning.pessimistic import collapse, prune_pessimistically

CLOSE = 1e-6  # the program takes numbers this close to be equal
GAIN_SLACK = 1e-3  # a gain this far below the average still counts as average
SMALLEST_GAP = 1e-5  # no cut is made between values closer than this
TOO_CLOSE = f"values within {SMALLEST_GAP:.5f} of each other are too close to cut between"
CROWD = 0.02  # the share of the examples that must be too close to cut, for a warning


@dataclass
class Textbook:
    """C4.5 as courses teach it.

    Attributes:
        training: All the training examples.
        min_cases: The least weight that two branches must each have.
    """

    training: Examples
    min_cases: float = 1

    def choose_split(self, examples: Examples) -> Decision:
        """Split on the feature with the highest gain ratio."""
        candidates = self.candidates(examples)
        contenders = [c for c in candidates if not c.flaw and c.gain > TIE]
        if not contenders:
            return Decision.leaf("no test has any gain", candidates)
        best = first_best(contenders, by=attrgetter("gain_ratio"))
        return Decision(best.split, candidates, "it has the best gain ratio")

    def candidates(self, examples: Examples) -> list[Candidate]:
        """A multiway split for each categorical feature, and a threshold for each numeric one."""
        found = [self.multiway_split(examples, feature) for feature in examples.data.categorical]
        if len(examples) > 1:
            for cuts in scan_all(examples, examples.weights_by_class()):
                found += self.best_thresholds(examples, cuts)
        return sorted(found, key=attrgetter("split.feature.index"))

    def multiway_split(self, examples: Examples, feature: Feature) -> Candidate:
        """A branch for each value in the training set."""
        counts = examples.crosstab(feature)
        candidate = Candidate(one_branch_each(feature), counts[:-1], float(counts[-1].sum()))
        if np.count_nonzero(candidate.sizes > max(self.min_cases - CLOSE, 0)) < 2:
            candidate.flaw = f"fewer than two branches have {self.min_cases:g} or more examples"
        return candidate

    def best_thresholds(self, examples: Examples, cuts: Cuts) -> Iterator[Candidate]:
        """For each numeric feature, the midpoint with the highest information gain."""
        allowed = self.allowed_cuts(cuts)
        gains = ENTROPY.decrease(cuts.left, cuts.total) / examples.weight
        for row, best in enumerate(first_highest(np.where(allowed, gains, -np.inf), CLOSE)):
            if allowed[row, best]:
                feature = examples.features[cuts.features[row]]
                split = Threshold.between(feature, cuts.low[row, best], cuts.high[row, best])
                left, total = cuts.left[:, row, best], cuts.total[:, row, 0]
                unknown = float(examples.weights @ np.isnan(examples.values(feature)))
                counts = np.array([left, np.maximum(total - left, 0)])
                candidate = Candidate(split, counts, unknown, cuts=int(allowed[row].sum()))
                yield self.penalised(candidate, examples)

    def allowed_cuts(self, cuts: Cuts) -> np.ndarray:
        left, known = cuts.left.sum(axis=0), cuts.total.sum(axis=0)
        return (cuts.low < cuts.high) & (np.minimum(left, known - left) >= self.min_cases - CLOSE)

    def penalised(self, candidate: Candidate, examples: Examples) -> Candidate:
        return candidate


class Release8(Textbook):
    """What the real program adds to the textbook's rule."""

    def choose_split(self, examples: Examples) -> Decision:
        """Take the highest gain ratio, but only among the splits of at least average gain."""
        if examples.weight < 2 * self.min_cases - CLOSE:
            return Decision.leaf(f"it has too few examples for two branches of {self.min_cases:g}")
        candidates = self.candidates(examples)
        admissible = [c for c in candidates if not c.flaw]
        # A lopsided split has tiny split information, which would inflate its ratio.
        floor = self.average_gain(admissible) - GAIN_SLACK
        contenders = [c for c in admissible if c.gain >= floor and c.gain_ratio > CLOSE]
        if not contenders:
            return Decision.leaf(self.why_no_split(examples), candidates)
        best = first_best(contenders, by=attrgetter("gain_ratio"), tie=CLOSE)
        best.split = self.lowered(best.split)
        reason = "it has the best gain ratio of the eligible tests"
        return Decision(best.split, candidates, reason)

    def penalised(self, candidate: Candidate, examples: Examples) -> Candidate:
        """Subtract the bits that it takes to name one threshold of those tried (Quinlan 1996)."""
        candidate.penalty = math.log2(candidate.cuts) / examples.weight
        if candidate.gain < CLOSE:
            candidate.flaw = "no gain is left after the penalty"
        return candidate

    def allowed_cuts(self, cuts: Cuts) -> np.ndarray:
        return self.large_enough(cuts) & (cuts.low + SMALLEST_GAP < cuts.high)

    def large_enough(self, cuts: Cuts) -> np.ndarray:
        """Each side needs a tenth of the average class's weight, kept within min_cases and 25."""
        left, known = cuts.left.sum(axis=0), cuts.total.sum(axis=0)
        tenth = 0.1 * known / len(cuts.total)
        least = np.where(tenth <= self.min_cases + CLOSE, self.min_cases, np.minimum(tenth, 25))
        return np.minimum(left, known - left) >= least - CLOSE

    def too_close(self, examples: Examples) -> list[int]:
        """The positions of the features that have a cut which only the smallest gap forbids."""
        found = []
        for cuts in scan_all(examples, examples.weights[None]) if len(examples) > 1 else ():
            if (close := _is_narrow(cuts.low, cuts.high)).any():
                by_class = scan(examples, cuts.features, examples.weights_by_class())
                found += cuts.features[(close & self.large_enough(by_class)).any(axis=1)].tolist()
        return found

    def why_no_split(self, examples: Examples) -> str:
        reason = "no test that is allowed has any gain"
        return f"{TOO_CLOSE}, and {reason}" if self.too_close(examples) else reason

    def average_gain(self, candidates: list[Candidate]) -> float:
        """The mean gain, leaving out features with very many values unless all are like that."""
        many = 0.3 * self.training.weight - CLOSE
        if any(f.is_numeric or f.n_levels < many for f in self.training.features):
            candidates = [c for c in candidates if c.split.feature.n_levels < max(many, 1)]
        return fmean(c.gain for c in candidates) if candidates else math.inf

    def lowered(self, split: Any) -> Any:
        """A threshold is lowered to the nearest value that occurs in the whole training set."""
        if not isinstance(split, Threshold):
            return split
        x = self.training.values(split.feature)
        return ValueThreshold.at(split.feature, float(x[x <= split.threshold + CLOSE].max()), x)


def warn_if_crowded(examples: Examples) -> None:
    """Say so if the smallest gap keeps many examples of different classes together."""
    for feature in (f for f in examples.features if f.is_numeric):
        if _crowd(examples.values(feature), examples.y) >= max(2, CROWD * len(examples)):
            warnings.warn(
                say(
                    "C4.5 and C5.0 never cut between values within {gap:g} of each other, and many "
                    "values of {name} are that close. Rescale the feature by multiplying it by a "
                    "power of ten, or use CART.",
                    gap=SMALLEST_GAP,
                    name=in_quotes(feature.name),
                ),
                stacklevel=5,
            )


def _crowd(x: np.ndarray, y: np.ndarray) -> int:
    """The most examples that the smallest gap ties to other values, in a run of mixed classes."""
    order = x.argsort()
    x, y = x[order], y[order]
    if not (narrow := _is_narrow(x[:-1], x[1:])).any():
        return 0
    joined = x[1:] <= x[:-1] + SMALLEST_GAP
    run = np.append(0, ~joined).cumsum()  # no cut divides a run
    value = np.append(0, ~joined | narrow).cumsum()
    commonest = np.zeros(run[-1] + 1, dtype=np.intp)
    np.maximum.at(commonest, run, np.bincount(value)[value])
    mixed = run[1:][joined & (y[1:] != y[:-1])]
    return int((np.bincount(run) - commonest)[mixed].max(initial=0))


def _is_narrow(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Whether two values differ by more than rounding error, but by too little for a cut."""
    return (low + 1e-14 * abs(low) < high) & (high <= low + SMALLEST_GAP)


@dataclass(frozen=True)
class C45Record(FitRecord):
    """The record of a fit, with the rules by which its splits were chosen."""

    chooser: Textbook


class C45(TreeClassifier):
    """Quinlan's C4.5, release 8. It builds the same trees as Weka's J48.

    Args:
        confidence: The confidence factor of the pruning, up to 0.5. Less prunes more.
        min_cases: A test needs two branches with at least this much weight.
        prune: Whether to prune by pessimistic estimates of error.
        raise_subtrees: Whether pruning may replace a node by its heaviest branch.
        textbook: Grow the plain version that homework asks for: thresholds at midpoints, one
            example a branch (whatever `min_cases` is), no average-gain guard and no threshold
            penalty. Add `prune=False` to see the tree as it is grown.
        categorical: Numeric columns to read as categories: names, positions or "all".
        max_depth: The most splits on any path, or None for no limit.

    Examples:
        >>> from mlnotes.datasets import load
        >>> print(C45().fit(*load("weather_numeric").split()))
        outlook = overcast: yes (4)
        outlook = rainy
        |   windy = FALSE: yes (3)
        |   windy = TRUE: no (2)
        outlook = sunny
        |   humidity ≤ 75: yes (2)
        |   humidity > 75: no (3)
    """

    _route = staticmethod(share_among_branches)

    def __init__(
        self,
        confidence: float = 0.25,
        min_cases: float = 2,
        prune: bool = True,
        raise_subtrees: bool = True,
        textbook: bool = False,
        categorical: Any = None,
        max_depth: int | None = None,
    ) -> None:
        self.confidence = confidence
        self.min_cases = min_cases
        self.prune = prune
        self.raise_subtrees = raise_subtrees
        self.textbook = textbook
        self.categorical = categorical
        self.max_depth = max_depth

    def fit_record(self) -> C45Record:
        """What `explain` needs to know of the fit. Its fields may change between releases."""
        return C45Record(**vars(super().fit_record()), chooser=self._chooser)

    def _grow(self, examples: Examples) -> Node:
        self._chooser = Textbook(examples) if self.textbook else Release8(examples, self.min_cases)
        if not self.textbook:
            warn_if_crowded(examples)
        root = grow(examples, self._chooser.choose_split, self._route, self.max_depth)
        warn_if_mostly_empty(root, examples)
        return root

    def _prune(self, grown: Node, examples: Examples) -> tuple[Node, list[Any]]:
        root = grown.copy()
        steps: list[Any] = [] if self.textbook else list(collapse(root))
        if self.prune:
            steps += prune_pessimistically(root, examples, self.confidence, self.raise_subtrees)
        return root, steps

    def _least_weight(self) -> float:
        return 2 if self.textbook else 2 * self.min_cases

    def _check_settings(self) -> None:
        check_number(self.confidence, "confidence", above=0, at_most=0.5)
        check_number(self.min_cases, "min_cases", above=0)
        for name in ("prune", "raise_subtrees", "textbook"):
            check_choice(getattr(self, name), name, (True, False))
