"""Four ways to cut a numeric feature into bins.

Each returns the sorted cut points. A value equal to a cut belongs to the bin below it, so
`np.searchsorted(cuts, x)` numbers the bins from 0. Examples where `x` is missing are left out.
"""

import heapq
import math
from collections.abc import Hashable, Iterable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes._checks import InputError, check_labels, check_number, in_quotes, shares
from mlnotes._decimals import as_written, is_narrow
from mlnotes._language import say
from mlnotes.information import Column, entropy
from mlnotes.significance import log_chi_square_tail
from mlnotes.tables.columns import as_column
from mlnotes.tables.spelling import numbers_if_written

__all__ = ["chimerge", "equal_frequency", "equal_width", "mdl"]

MAX_BINS = 1_000_000
MAX_CELLS = 20_000_000  # distinct values × classes
TIE = 1e-12
# Added to every count, as R's chiM does, so that no expected count is zero.
PADDING = 0.0001


def equal_width(x: ArrayLike, bins: int) -> list[float]:
    """Cut the range of `x` into `bins` parts of the same length. A constant feature has no cuts.

    Examples:
        >>> equal_width([4, 6, 8, 15, 18, 18, 18, 21, 24, 25, 28, 31], bins=3)
        [13.0, 22.0]
    """
    check_number(bins, "bins", at_least=1, at_most=MAX_BINS, whole=True)
    column = as_column(x, "x")
    values = np.unique(numbers(column))
    values = values[~np.isnan(values)]
    low, high = float(values[0]), float(values[-1])
    cuts = np.array(_evenly_between(low, high, int(bins)))
    # A computed value, such as 3 × 0.1, can lie a rounding error above the cut that it is on.
    noise = 4 * float(np.finfo(column.dtype if is_narrow(column) else float).eps)
    noise = min(noise * max(abs(low), abs(high)), (high / 1000 - low / 1000) / bins)
    with np.errstate(over="ignore"):
        nearest = values[np.searchsorted(values, cuts + noise, side="right") - 1]
    cuts = np.maximum(cuts, nearest)
    cuts = np.minimum(cuts, math.nextafter(high, low))  # rounding must not empty the top bin
    return _for_searching(column, {cut for cut in cuts.tolist() if low <= cut < high})


def equal_frequency(x: ArrayLike, bins: int, sample_weight: ArrayLike | None = None) -> list[float]:
    """Cut `x` into `bins` parts that hold as nearly as possible the same number of examples.

    Cut i goes midway across the gap that has nearest to i/bins of the examples below it, the lower
    gap on a tie. Equal values are never parted, so many repeats can leave fewer bins than asked.
    An example of weight 2 counts as two.

    Examples:
        >>> equal_frequency([4, 6, 8, 15, 18, 18, 18, 21, 24, 25, 28, 31], bins=3)
        [16.5, 22.5]
    """
    check_number(bins, "bins", at_least=1, at_most=MAX_BINS, whole=True)
    column = as_column(x, "x")
    x = numbers(column)
    weights = row_shares(sample_weight, len(x))
    counted = ~np.isnan(x) & (weights > 0)
    values, places = np.unique(x[counted], return_inverse=True)
    if len(values) < 2:
        return []
    below = np.cumsum(np.bincount(places, weights[counted]))[:-1] / weights[counted].sum()
    between = (below[:-1] + below[1:]) / 2  # past this, the next gap is the nearer
    gaps = np.unique(np.searchsorted(between, np.arange(1, bins) / bins - TIE))
    return _for_searching(column, [midpoint(values[gap], values[gap + 1]) for gap in gaps])


def mdl(x: ArrayLike, y: Column) -> list[float]:
    """Cut where the gain is highest, for as long as a cut saves more bits than it costs.

    This is the minimum description length rule of Fayyad and Irani (1993).

    Examples:
        >>> mdl([1, 2, 3, 4, 5, 6], ["no", "no", "no", "yes", "yes", "yes"])
        [3.5]
        >>> mdl([1, 2, 3, 4, 5, 6], ["no", "yes", "no", "yes", "no", "yes"])
        []
    """
    x = as_column(x, "x")
    return _for_searching(x, [trial.cut for trial in cutting(tally(x, y)) if trial.accepted])


def chimerge(x: ArrayLike, y: Column, alpha: float = 0.05) -> list[float]:
    """Give each value a bin, then merge neighbours until all differ at level `alpha` (Kerber 1992).

    The chi-square test has one degree of freedom fewer than there are classes. As in R's `chiM`,
    0.0001 is added to every count, which also settles most ties. The lowest pair wins the rest.

    Examples:
        >>> chimerge([1, 2, 3, 4, 5, 6], ["no", "no", "no", "yes", "yes", "yes"], alpha=0.05)
        [3.5]
    """
    check_number(alpha, "alpha", above=0, below=1)
    x = as_column(x, "x")
    return _for_searching(x, [pair.cut for pair in merging(tally(x, y), alpha) if not pair.merged])


class Tally(NamedTuple):
    """The sorted distinct values, and in `below[i]` the class counts of the first i of them."""

    values: np.ndarray
    classes: list[Hashable]
    below: np.ndarray

    def bin(self, start: int, stop: int) -> "Bin":
        counts = self.below[stop] - self.below[start]
        return Bin(float(self.values[start]), float(self.values[stop - 1]), counts)


class Bin(NamedTuple):
    """A run of neighbouring values: the least, the greatest, and the count of each class."""

    low: float
    high: float
    counts: np.ndarray


class Trial(NamedTuple):
    """The best cut of one bin, its gain, and what it costs in bits for each example."""

    left: Bin
    right: Bin
    cut: float
    gain: float
    delta: float
    cost: float
    accepted: bool


class Pair(NamedTuple):
    """Two neighbouring bins, how far their classes differ, and whether they were merged."""

    left: Bin
    right: Bin
    cut: float
    chi_square: float
    log_p: float
    merged: bool


def cutting(table: Tally) -> Iterator[Trial]:
    """Try the best cut of the whole feature, then of both sides of each cut that is accepted."""
    waiting = [(0, len(table.values))]
    while waiting:
        start, stop = waiting.pop()
        if stop - start < 2 or np.count_nonzero(table.bin(start, stop).counts) < 2:
            continue
        between = table.below[start + 1 : stop]
        left_over = _bits(between - table.below[start]) + _bits(table.below[stop] - between)
        edge = start + 1 + int(np.argmax(left_over <= left_over.min() * (1 + TIE)))
        trial = weigh_cut(table.bin(start, edge), table.bin(edge, stop))
        yield trial
        if trial.accepted:
            waiting += [(edge, stop), (start, edge)]


def weigh_cut(left: Bin, right: Bin) -> Trial:
    """Accept a cut if its information gain exceeds its cost, (log(m − 1) + Δ) / m."""
    whole_and_parts = left.counts + right.counts, left.counts, right.counts
    m, m1, m2 = (float(counts.sum()) for counts in whole_and_parts)  # examples
    k, k1, k2 = (int(np.count_nonzero(counts)) for counts in whole_and_parts)  # classes present
    H, H1, H2 = (entropy(counts) for counts in whole_and_parts)
    gain = max(H - (m1 * H1 + m2 * H2) / m, 0.0)
    delta = math.log2(3**k - 2) - (k * H - k1 * H1 - k2 * H2)
    cost = (math.log2(m - 1) + delta) / m
    cut = midpoint(left.high, right.low)
    return Trial(left, right, cut, gain, delta, cost, accepted=gain > cost)


def merging(table: Tally, alpha: float) -> Iterator[Pair]:
    """Merge the neighbours with the least χ², until every pair differs at level `alpha`."""
    neighbours = Neighbours(table)  # at first, each distinct value is a bin
    df, alike = len(table.classes) - 1, True
    for left, right, statistic in neighbours.least_chi_square_first():
        log_p = log_chi_square_tail(statistic, df) if df else 0.0
        # Once the most alike pair has p < α, so have the rest. They are only reported.
        alike = alike and log_p >= math.log(alpha)
        yield Pair(left, right, midpoint(left.high, right.low), statistic, log_p, merged=alike)
        if alike:
            neighbours.merge_last_pair()


class Neighbours:
    """The pairs of neighbouring bins, in a heap by χ², so that a merge rescores only two."""

    def __init__(self, table: Tally) -> None:
        self._table, self._edge = table, 0
        # For each edge between two bins, where the one starts and the other stops.
        self._reach = {edge: (edge - 1, edge + 1) for edge in range(1, len(table.values))}
        self._heap = sorted(map(self._entry, self._reach))

    def least_chi_square_first(self) -> Iterator[tuple[Bin, Bin, float]]:
        """Each pair with its χ², including the new pairs that merges make on the way."""
        while self._heap:
            statistic, edge, (start, stop) = heapq.heappop(self._heap)
            if self._reach.get(edge) == (start, stop):  # or else one of the two has since grown
                self._edge = edge
                yield self._table.bin(start, edge), self._table.bin(edge, stop), statistic

    def merge_last_pair(self) -> None:
        """Merge the two bins that were yielded last."""
        start, stop = self._reach.pop(self._edge)
        if start in self._reach:
            self._reach[start] = self._reach[start][0], stop
            heapq.heappush(self._heap, self._entry(start))
        if stop in self._reach:
            self._reach[stop] = start, self._reach[stop][1]
            heapq.heappush(self._heap, self._entry(stop))

    def _entry(self, edge: int) -> tuple[float, int, tuple[int, int]]:
        start, stop = self._reach[edge]
        statistic = chi_square(np.diff(self._table.below[[start, edge, stop]], axis=0))
        return round(statistic, 10), edge, (start, stop)


def chi_square(counts: np.ndarray) -> float:
    """Σ (observed − expected)² / expected, over a table with a row for each bin."""
    observed = counts + PADDING
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0) / observed.sum())
    return float(((observed - expected) ** 2 / expected).sum())


def midpoint(low: float, high: float) -> float:
    """Halfway as it is on paper: 0.4 for 0.1 and 0.7, where floats give 0.39999999999999997."""
    [middle] = _evenly_between(float(low), float(high), 2)
    return middle if low <= middle < high else float(low)


def halfway(low: float, high: float) -> float:
    """Halfway, or `low` itself when the two are so close that halfway rounds up to `high`."""
    middle = float(low) / 2 + float(high) / 2  # low + high could overflow
    return middle if low <= middle < high else float(low)


def tally(x: ArrayLike, y: Column) -> Tally:
    x, (labels, codes) = numbers(x), check_labels(y, "y")
    if len(x) != len(codes):
        raise ValueError(
            say("x has {m} rows and y has {n}. Give one label for each.", m=len(x), n=len(codes))
        )
    known = ~np.isnan(x)
    values, rows = np.unique(x[known], return_inverse=True)
    present, columns = np.unique(codes[known], return_inverse=True)
    if len(values) * len(present) > MAX_CELLS:
        raise InputError(
            say(
                "has {values:,} values and y has {classes:,} classes, and at most {limit:,} "
                "combinations can be counted.",
                values=len(values),
                classes=len(present),
                limit=MAX_CELLS,
            ),
            say("Round x, or group y into fewer classes."),
            subject="x",
        )
    counts = np.zeros((len(values) + 1, len(present)))
    np.add.at(counts, (rows + 1, columns), 1)
    return Tally(values, [labels[code] for code in present], counts.cumsum(axis=0))


def numbers(x: Any) -> np.ndarray:
    """The column as floats, with NaN where it is missing."""
    column = numbers_if_written(as_column(x, "x"))
    if column.dtype == object:
        for row, cell in enumerate(column, 1):
            if isinstance(cell, str):
                raise InputError(
                    say("holds {cell} in row {row}.", cell=in_quotes(cell), row=row),
                    say("Only numbers can be binned."),
                    subject="x",
                )
    column = as_written(column)
    if np.isinf(column).any():
        row = int(np.argmax(np.isinf(column))) + 1
        raise InputError(
            say("is infinite in row {row}.", row=row),
            say("Give a finite number, or None if missing."),
            subject="x",
        )
    if np.isnan(column).all():
        raise InputError(say("has no known values."), say("Give at least one number."), subject="x")
    return column


def row_shares(sample_weight: Any, rows: int) -> np.ndarray:
    weights = np.ones(rows) if sample_weight is None else shares(sample_weight, "sample_weight")
    if len(weights) != rows:
        raise ValueError(
            say(
                "x has {rows} rows and sample_weight has {n}. Give one each.",
                rows=rows,
                n=len(weights),
            )
        )
    return weights


def _evenly_between(low: float, high: float, parts: int) -> list[float]:
    """The points that divide the range, worked out exactly from its ends as they are written."""
    (a, b), (c, d) = (Decimal(repr(end)).as_integer_ratio() for end in (low, high))
    return [(a * d * (parts - i) + c * b * i) / (b * d * parts) for i in range(1, parts)]


def _for_searching(column: np.ndarray, cuts: Iterable[float]) -> list[float]:
    """The cuts in order. The float32 0.1 is above 0.1, so for such data a cut rises to meet it."""
    found = np.array(sorted(cuts))
    if is_narrow(column):
        narrow = found.astype(column.dtype)
        found = np.where(as_written(narrow) == found, np.maximum(found, narrow), found)
    return list(found.tolist())


def _bits(counts: np.ndarray) -> np.ndarray:
    """For each row of counts, its total times its entropy."""
    surprise = np.log2(counts.sum(axis=1, keepdims=True) / np.maximum(counts, 1))
    return (counts * surprise).sum(axis=1)
