"""Words for the binning methods. Every cut and score comes from the method itself."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from mlnotes import discretize
from mlnotes._checks import rereadable
from mlnotes._language import later, say
from mlnotes._text import label, listed, number
from mlnotes.discretize import Bin, Pair, Tally, Trial
from mlnotes.information import entropy
from mlnotes.working.formula import Formula
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Grid, Heading, Step, Text, Working

ROWS_SHOWN = 20
Steps = Iterator[Step]
Words = Callable[..., Steps]


def _binning(subject: Callable[..., list[float]], title: str) -> Callable[[Words], Words]:
    """Make a method's narrator from its steps, which take the cuts and the method's arguments."""

    def register(words: Words) -> Words:
        @narrates(subject)
        def narrate(method: Callable[..., list[float]], /, *data: Any, **options: Any) -> Working:
            data = tuple(map(rereadable, data))
            options = {name: rereadable(given) for name, given in options.items()}
            cuts = method(*data, **options)  # bad input is refused in the method's own words
            x = discretize.numbers(data[0] if data else options["x"])
            steps = [*_left_out(x), *words(cuts, *data, **options), *_bins(x, cuts)]
            return Working([Heading(say(title)), *steps])

        return words

    return register


@_binning(discretize.equal_width, later("Bins of equal width"))
def _equal_width(cuts: list[float], x: Any, bins: int) -> Steps:
    x = discretize.numbers(x)
    low, high = float(np.nanmin(x)), float(np.nanmax(x))
    yield Text(say("The values run from {low} to {high}.", low=label(low), high=label(high)))
    if cuts:
        yield Formula(say("width = ({} − {}) / {} = {}"), high, low, bins, cuts[0] - low)
        yield Text(say("Start at the smallest value, and cut after each width."))


@_binning(discretize.equal_frequency, later("Bins of equal frequency"))
def _equal_frequency(cuts: list[float], x: Any, bins: int, sample_weight: Any = None) -> Steps:
    x = discretize.numbers(x)
    weights = np.ones(len(x)) if sample_weight is None else np.array(list(sample_weight), float)
    counted = ~np.isnan(x) & (weights > 0)
    x, weights = x[counted], weights[counted]
    template = say(
        "examples in each bin = {}/{} = {}"
        if sample_weight is None
        else "weight in each bin = {}/{} = {}"
    )
    yield Formula(template, weights.sum(), bins, weights.sum() / bins)
    if cuts:
        yield Text(say("Sort the values, and cut midway across the gap nearest to each multiple."))
        rows = [
            [label(x[x <= cut].max()), label(x[x > cut].min()), label(cut), weights[x <= cut].sum()]
            for cut in cuts[:ROWS_SHOWN]
        ]
        gap = say("gap from"), say("to", context="end of a gap")
        yield Grid(
            [*gap, say("cut", context="cut point"), say("below", context="count below a cut")], rows
        )
        yield from _only_some(len(cuts), later("Only the first {n} of {total} cuts are shown."))
    if len(cuts) + 1 < bins:
        yield Text(
            say(
                "Equal values are never separated, which leaves {n} of {bins} bins.",
                n=len(cuts) + 1,
                bins=bins,
            )
        )


@_binning(discretize.mdl, later("Cuts by minimum description length"))
def _mdl(cuts: list[float], x: Any, y: Any) -> Steps:
    table = _sorted_tally(x, y)
    trials = list(discretize.cutting(table))
    yield Text(say("Counts are written as {classes}.", classes=_counts(table.classes)))
    for trial in trials[:ROWS_SHOWN]:
        yield from _trial(trial)
    yield from _only_some(len(trials), later("Only the first {n} of {total} trials are shown."))
    yield Heading(say("Result"), 2)
    yield Text(say("A bin with only one class or only one value is not tried."))


def _trial(trial: Trial) -> Steps:
    left, right = trial.left.counts, trial.right.counts
    whole = Bin(trial.left.low, trial.right.high, left + right)
    m, m1, m2 = whole.counts.sum(), left.sum(), right.sum()
    k, k1, k2 = (int(np.count_nonzero(counts)) for counts in (whole.counts, left, right))
    h, h1, h2 = map(entropy, (whole.counts, left, right))
    yield Heading(say("Values {span}", span=_span(whole)), 2)
    yield Text(
        say(
            "The cut with the highest gain is at {cut}. It splits {whole} into {left} and {right}.",
            cut=label(trial.cut),
            whole=_counts(whole.counts),
            left=_counts(left),
            right=_counts(right),
        )
    )
    yield Formula("IG = {} − {}/{} × {} − {}/{} × {} = {}", h, m1, m, h1, m2, m, h2, trial.gain)
    terms = 3**k if k < 20 else f"3^{k}", k, h, k1, h1, k2, h2, trial.delta
    yield Formula("Δ = log₂({} − 2) − ({} × {} − {} × {} − {} × {}) = {}", *terms)
    yield Formula(say("cost = (log₂({}) + {}) / {} = {}"), m - 1, trial.delta, m, trial.cost)
    yield Text(
        say(
            "The gain exceeds the cost, so the cut is made."
            if trial.accepted
            else "The gain does not exceed the cost, so these values stay together."
        )
    )


@_binning(discretize.chimerge, later("ChiMerge"))
def _chimerge(cuts: list[float], x: Any, y: Any, alpha: float = 0.05) -> Steps:
    table = _sorted_tally(x, y)
    pairs = list(discretize.merging(table, alpha))
    merges = [pair for pair in pairs if pair.merged]
    free = len(list(takewhile(_same_shares, merges)))
    yield Text(
        say(
            "Start with a bin for each distinct value: {n} in all. Counts are written as "
            "{classes}. Degrees of freedom: {df}. Each count is raised by {padding} to find χ², "
            "which also settles most ties.",
            n=len(table.values),
            classes=_counts(table.classes),
            df=len(table.classes) - 1,
            padding=discretize.PADDING,
        )
    )
    if free:
        yield Text(
            say(
                "Neighbours with the same class proportions have χ² = 0, and merge first. Bins "
                "left: {n}.",
                n=len(table.values) - free,
            )
        )
    if merges := merges[free:]:
        yield Text(
            say(
                "Merge the pair with the smallest χ², for as long as p is at least {alpha}.",
                alpha=alpha,
            )
        )
        yield _pairs(merges[-ROWS_SHOWN:])
        yield from _only_some(len(merges), later("Only the last {n} of {total} merges are shown."))
    if apart := sorted((pair for pair in pairs if not pair.merged), key=lambda pair: pair.cut):
        yield Text(
            say("Every remaining pair has p below {alpha}, so the merging stops.", alpha=alpha)
        )
        yield _pairs(apart[:ROWS_SHOWN])
        yield from _only_some(len(apart), later("Only the first {n} of {total} pairs are shown."))


def _sorted_tally(x: Any, y: Any) -> Tally:
    """With the classes in alphabetical order, as a tree's working has them."""
    values, classes, below = discretize.tally(x, y)
    order = sorted(range(len(classes)), key=lambda j: label(classes[j]))
    return Tally(values, [classes[j] for j in order], below[:, order])


def _same_shares(pair: Pair) -> bool:
    left, right = pair.left.counts, pair.right.counts
    return np.array_equal(left * right.sum(), right * left.sum())


def _pairs(pairs: Sequence[Pair]) -> Grid:
    def cells(pair: Pair) -> list[str]:
        sides = [text for b in (pair.left, pair.right) for text in (_span(b), _counts(b.counts))]
        p = math.exp(pair.log_p)
        return [*sides, f"{pair.chi_square:.2f}", f"{p:.3f}" if p >= 0.001 else "< 0.001"]

    counts = say("counts", context="of each class")
    return Grid([say("lower bin"), counts, say("upper bin"), counts, "χ²", "p"], map(cells, pairs))


def _ends(x: np.ndarray, cuts: list[float]) -> list[str]:
    """The cuts. A long decimal is rounded, unless that could confuse it with a neighbour."""

    def written(cut: float) -> str:
        if len(label(cut)) <= 12:
            return label(cut)
        short = float(f"{cut:.5g}")
        others = np.r_[x, [other for other in cuts if other != cut]]
        is_clear = np.abs(others - cut).min() > 10 * abs(short - cut)
        return label(short if is_clear else cut)

    return [written(cut) for cut in cuts]


def _bins(x: np.ndarray, cuts: list[float]) -> Steps:
    if not cuts:
        yield Text(say("There are no cuts: all the values share one bin."))
        return
    sizes = np.bincount(np.searchsorted(cuts, x[~np.isnan(x)]), minlength=len(cuts) + 1)
    ends = _ends(x[~np.isnan(x)], cuts[: ROWS_SHOWN + 1])
    between = [f"{ends[i - 1]} < x ≤ {ends[i]}" for i in range(1, len(ends))]
    names = [f"x ≤ {ends[0]}", *between, f"x > {ends[-1]}"][:ROWS_SHOWN]
    yield Text(say("The cuts give these bins."))
    yield Grid(
        [say("bin", context="interval"), say("count", context="of examples")],
        zip(names, sizes, strict=False),
    )
    yield from _only_some(len(sizes), later("Only the first {n} of {total} bins are shown."))


def _left_out(x: np.ndarray) -> Steps:
    if missing := int(np.isnan(x).sum()):
        yield Text(
            say("Missing values are left out: {missing} of {m}.", missing=number(missing), m=len(x))
        )


def _only_some(total: int, message: str) -> Steps:
    if total > ROWS_SHOWN:
        yield Text(say(message, n=ROWS_SHOWN, total=total))


def _span(values: Bin) -> str:
    low, high = label(values.low), label(values.high)
    return low if low == high else say("{low} to {high}", low=low, high=high)


def _counts(counts: Any) -> str:
    return listed([label(count) for count in counts], ":")
