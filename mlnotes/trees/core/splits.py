"""The two kinds of split, and the decision that picks one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from mlnotes._decimals import as_written
from mlnotes._language import say
from mlnotes._moved import reworded
from mlnotes._text import in_full, label
from mlnotes.discretize import halfway
from mlnotes.trees.core.examples import Examples, Feature

NO_BRANCH = -1
TIE = 1e-10  # scores this close are equal on paper, and differ only by rounding
NAMES_SHOWN = 20  # of the categories in one branch

Item = TypeVar("Item")


@dataclass(slots=True)
class Threshold:
    """Branch 0 if x ≤ threshold, else branch 1.

    Printing may round the threshold by `slack`, which moves no training example. New examples are
    compared with the threshold as it is printed, so that the printed tree is the tree.
    """

    feature: Feature
    threshold: float
    slack: float = 0.0
    _printed: float = field(init=False, repr=False, compare=False)  # unset until it is needed

    n_branches = 2

    @classmethod
    def between(cls, feature: Feature, low: float, high: float) -> "Threshold":
        """The split at the midpoint of two values, with as much slack as their gap allows."""
        middle = halfway(low, high)
        return cls(feature, middle, float(high) / 8 - float(low) / 8 if low < middle else 0.0)

    @property
    def printed(self) -> float:
        """The threshold as it is printed."""
        if not hasattr(self, "_printed"):
            self._printed = float(self.rounded())
        return self._printed

    def on_paper(self) -> float:
        """The threshold without its rounding error: 0.4 midway between 0.1 and 0.7."""
        return self.printed if self._is_exactly(self.printed) else self.threshold

    def branches(self, examples: Examples) -> np.ndarray:
        """Each example's branch, or NO_BRANCH if its value is missing."""
        x = examples.values(self.feature)
        branch = (x > self.printed).view(np.int8)
        if examples.data.has_missing:
            branch[np.isnan(x)] = NO_BRANCH
        return branch

    def labels(self) -> list[str]:
        """A few words for each branch."""
        return [f"≤ {self.rounded()}", f"> {self.rounded()}"]

    def conditions(self) -> list[str]:
        """Each branch as a statement about the feature."""
        return [f"{label(self.feature.name)} {words}" for words in self.labels()]

    def rounded(self) -> str:
        """The threshold to six figures. More if ten give it exactly, or to stay within `slack`."""
        whole_digits = len(str(round(abs(self.threshold))))
        for digits in range(max(6, whole_digits + 1) if whole_digits < 16 else 6, 18):
            text = f"{self.threshold + 0.0:.{digits}g}"
            if abs(float(text) - self.threshold) <= self.slack:
                break
        longer = f"{self.threshold + 0.0:.10g}"
        return longer if digits < 10 and self._is_exactly(float(longer)) else text

    def _is_exactly(self, decimal: float) -> bool:
        noise = 1e-15 * abs(self.threshold) + 4e-15 * self.slack  # of adding the two neighbours
        return abs(decimal - self.threshold) <= min(noise, self.slack)


@dataclass(slots=True)
class ValueThreshold(Threshold):
    """A threshold at a training value. `twin` is the same number in the other width of float."""

    twin: float | None = None

    @classmethod
    def at(cls, feature: Feature, value: float, training: np.ndarray) -> "ValueThreshold":
        """The split at that value. 0.1 has the twin 0.10000000149, unless that is in the data."""
        narrow = np.array([value if abs(value) < 1e38 else np.nan], dtype=np.float32)
        forms = [narrow.item(), as_written(narrow).item()]
        has_twin = value in forms and not (training == max(forms)).any()
        return cls(feature, value, twin=max(forms) if has_twin else None)

    def branches(self, examples: Examples) -> np.ndarray:
        branch = Threshold.branches(self, examples)
        if self.twin is not None:
            branch[examples.values(self.feature) == self.twin] = 0
        return branch


@dataclass(slots=True)
class Grouping:
    """One branch for each group of category codes.

    The code `feature.n_levels` stands for a missing value, so missing can be a category like any
    other. A category that is in no group has no branch.
    """

    feature: Feature
    groups: Sequence[Sequence[int]]

    threshold = None

    @property
    def n_branches(self) -> int:
        return len(self.groups)

    def branches(self, examples: Examples) -> np.ndarray:
        """Each example's branch, or NO_BRANCH if its category is in no group."""
        branch_of = np.full(self.feature.n_levels + 2, NO_BRANCH)  # the last is for UNSEEN
        codes = [code for group in self.groups for code in group]
        branch_of[codes] = [i for i, group in enumerate(self.groups) for _ in group]
        return branch_of[examples.codes(self.feature)]

    def labels(self) -> list[str]:
        """A few words for each branch."""
        return [", ".join(self._names(group, NAMES_SHOWN)) for group in self.groups]

    def conditions(self) -> list[str]:
        """Each branch as a statement about the feature."""
        return [self.condition(group, NAMES_SHOWN) for group in self.groups]

    def condition(self, group: Sequence[int], most: int | None = None) -> str:
        """A group as a statement that names every category, or at `most` so many."""
        name, names = label(self.feature.name), self._names(group, most)
        if list(group) == [self.feature.n_levels]:
            return say("{name} is missing", name=name)
        if self.feature.cuts is not None:
            return f"{name} " + say(" or ", context="interval").join(names)
        if len(names) == 1:
            return f"{name} = {names[0]}"
        return say("{name} in {group}", name=name, group=f"{{{', '.join(names)}}}")

    def _names(self, group: Sequence[int], most: int | None = None) -> list[str]:
        known = [code for code in group if code < self.feature.n_levels]
        missing = [say("(missing)")] * (len(group) - len(known))
        if self.feature.cuts is not None:
            return _intervals(self.feature.cuts, sorted(known)) + missing
        names = [label((self.feature.levels or ())[code]) for code in known[:most]]
        more = [say("… {n} more", n=len(known) - len(names))] if len(names) < len(known) else []
        return names + more + missing


Split = Threshold | Grouping


@dataclass(slots=True)
class Decision:
    """What was decided at a node.

    Attributes:
        split: The split, or None for a leaf.
        considered: Every feature's score, in whatever form the algorithm's working reads.
        reason: Why, as a clause that can follow "because".
    """

    split: Split | None
    considered: Any = ()
    reason: str = ""

    @classmethod
    def leaf(cls, reason: str, considered: Any = ()) -> "Decision":
        return cls(None, considered, reason)

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        fields = state[1]
        self.split, self.considered = fields["split"], fields["considered"]
        self.reason = reworded(fields["reason"])


def one_branch_each(feature: Feature, missing: bool = False) -> Grouping:
    """The multiway split: a branch for every category, and perhaps one for missing values."""
    return Grouping(feature, _singletons(feature.n_levels + missing))


def first_best(items: Iterable[Item], by: Callable[[Item], float], tie: float = TIE) -> Item:
    """The item with the highest score. Of those that tie, the first."""
    best, *others = items
    for item in others:
        if by(item) > by(best) + tie:
            best = item
    return best


def first_highest(scores: np.ndarray, tie: float = TIE) -> Any:
    """The position of the highest score along the last axis. Of those that tie, the first."""
    if scores.ndim == 1:
        return (scores >= scores[scores.argmax()] - tie).argmax()
    return (scores >= scores.max(axis=-1, keepdims=True) - tie).argmax(axis=-1)


@lru_cache(maxsize=256)
def _singletons(n: int) -> tuple[tuple[int], ...]:
    return tuple((code,) for code in range(n))  # shared, since n can be large and nodes are many


def _intervals(cuts: Sequence[float], bins: list[int]) -> list[str]:
    """Runs of neighbouring bins, each as one interval."""
    firsts = [i for i in bins if i - 1 not in bins]
    lasts = [i for i in bins if i + 1 not in bins]
    words = []
    for first, last in zip(firsts, lasts, strict=True):
        above = [f"> {in_full(cuts[first - 1])}"] if first > 0 else []
        up_to = [f"≤ {in_full(cuts[last])}"] if last < len(cuts) else []
        words.append(say(" and ", context="interval").join(above + up_to) or say("is known"))
    return words
