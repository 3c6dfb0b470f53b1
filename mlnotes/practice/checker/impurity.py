"""Entropy, conditional entropy, gain, gain ratio and Gini impurity, worked by hand."""

from collections.abc import Iterator

import numpy as np

from mlnotes import information
from mlnotes._checks import InputError
from mlnotes._language import later, say
from mlnotes.practice.checker import slips
from mlnotes.practice.checker.measures import entropies, ginis
from mlnotes.practice.checker.pen import SHOWN, Pen, listed, signed
from mlnotes.practice.checker.rounding import TOTAL, WEIGHTS
from mlnotes.practice.checker.slips import Slip
from mlnotes.practice.checker.splits import (
    Question,
    Split,
    combine,
    left_out,
    share,
    shown,
    subtract,
)
from mlnotes.practice.checker.thresholds import running_entropy, running_gini
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Grid, Step

COUNTS_ALLOWED = 10_000
ENTROPY_SLIPS = [
    slips.NATURAL_LOG,
    slips.COMMON_LOG,
    slips.LOST_MINUS,
    slips.BARE_LOGS,
    slips.GINI_FOR_ENTROPY,
]


class Impurity:
    """What the five share: the class counts, and their impurity before and after the split."""

    name, letter = later("entropy", context="quantity"), "H"
    places: tuple[int, ...] = (4, 3, 2)
    running = staticmethod(running_entropy)

    def __init__(self, question: Question) -> None:
        self.question, self.split = question, question.split
        self.title = say(
            "The {quantity} of {question}",
            quantity=say(self.name, context="quantity"),
            question=question.words,
        )
        everyone = Split.by_value(question.table, question.target)
        self.classes = Split(everyone.names, everyone.branch[question.known])
        self.x, self.y = self.split.branch, self.classes.branch
        self.counts = {split: _crosstab(split.branch, self.classes) for split in question.splits}
        self.totals = self.counts[self.split].sum(axis=0)
        self.missing = everyone.sizes - self.totals  # by class, like the totals
        self.cells = _mixed_cells(question, everyone)
        self.slips = [*question.slips, *self.own_slips()]
        self.slips += [slips.MISSING_AS_VALUE] if self.missing.any() else []
        self.slips += [slips.TABLE_DENOMINATOR] if question.column is not None else []

    def own_slips(self) -> list[Slip]:
        cells = [slips.SUMMED_CELLS] if len(self.cells) else []
        return [*ENTROPY_SLIPS, slips.EVEN_PARENT, *cells]

    def facts(self) -> Iterator[Step]:
        yield from self.question.notes
        counts = self.counts[self.split]
        rows = [[name, *counts[v, :SHOWN], counts[v].sum()] for v, name in shown(self.split.names)]
        if len(counts) > 1:
            rows.append(
                [
                    say("all known" if self.missing.any() else "all examples"),
                    *self.totals[:SHOWN],
                    len(self.y),
                ]
            )
        yield Grid([say("counts"), *self.classes.names[:SHOWN], say("total")], rows)
        yield from left_out(max(counts.shape))

    def before(self, pen: Pen) -> float:
        """The impurity of all the examples."""
        name, counts = f"{self.letter}(Y)", self.totals
        if pen.makes(slips.MISSING_AS_VALUE):
            counts = counts + self.missing
        if pen.makes(slips.SUMMED_CELLS):
            names = [
                say("H(cell {number})", number=number)
                for number, _ in enumerate(self.cells[:SHOWN], 1)
            ]
            parts = pen.carry(self.measure(pen, names, self.cells))
            return pen.write(
                name, parts.sum(), lambda: listed(" + ", lambda v: signed(parts[v]), len(parts))
            )
        counts = np.ones_like(counts) if pen.makes(slips.EVEN_PARENT) else counts
        return float(pen.carry(self.measure(pen, [name], counts[None])[0]))

    def after(self, pen: Pen) -> float:
        """The impurity that the split leaves."""
        (branches, counts), letter = self.branches(pen), self.letter
        names = [f"{letter}(Y | {n})" for _, n in shown(branches)]
        name = f"{letter}(Y | X)"
        if pen.makes(slips.SWAPPED_COLUMNS):
            present = np.flatnonzero(counts.any(axis=0))
            names = [f"H(X | {self.classes.names[k]})" for k in present[:SHOWN]]
            counts, name = counts.T[present], "H(X | Y)"
        total = len(self.y) if pen.makes(slips.TABLE_DENOMINATOR) else 0
        return combine(pen, name, counts.sum(axis=1), self.measure(pen, names, counts, total))

    def branches(self, pen: Pen) -> tuple[list[str], np.ndarray]:
        """The name of each branch that this pen makes, and its class counts."""
        split = pen.setting("split", self.split)
        if pen.makes(slips.MISSING_AS_VALUE):
            return [*split.names, say("missing")], np.vstack([self.counts[split], self.missing])
        return split.names, self.counts[split]

    def measure(self, pen: Pen, names: list[str], counts: np.ndarray, total: int = 0) -> np.ndarray:
        """The impurity of each row of counts."""
        is_gini = self.letter == "G" and not pen.makes(slips.ENTROPY_FOR_GINI)
        if is_gini or pen.makes(slips.GINI_FOR_ENTROPY):
            return ginis(pen, names, counts, total)
        return entropies(pen, names, counts, total, _logs(pen)[0])


class Entropy(Impurity):
    def right(self) -> float:
        return information.label_entropy(self.y)

    def work(self, pen: Pen) -> float:
        return self.before(pen)


class ConditionalEntropy(Impurity):
    name = later("conditional entropy", context="quantity")

    def own_slips(self) -> list[Slip]:
        return [*ENTROPY_SLIPS, slips.DECREASE, slips.SWAPPED_COLUMNS]

    def right(self) -> float:
        return information.conditional_entropy(self.x, self.y)

    def work(self, pen: Pen) -> float:
        if pen.makes(slips.DECREASE):
            return subtract(pen, "IG(X)", self.before(pen), self.after(pen))
        return self.after(pen)


class Gain(Impurity):
    name = later("information gain", context="quantity")

    def own_slips(self) -> list[Slip]:
        scale = [slips.NOT_SCALED] if self.missing.any() else []
        return [*super().own_slips(), slips.NOT_SUBTRACTED, slips.BACKWARDS, slips.ADDED, *scale]

    def right(self) -> float:
        return float(self.question.known.mean()) * information.information_gain(self.x, self.y)

    def work(self, pen: Pen) -> float:
        if pen.makes(slips.NOT_SUBTRACTED):
            return self.after(pen)
        if (
            not self.missing.any()
            or pen.makes(slips.NOT_SCALED)
            or pen.makes(slips.MISSING_AS_VALUE)
        ):
            return self.difference(pen, "IG(X)")
        gain = pen.carry(self.difference(pen, say("IG(known)")), TOTAL)
        known, m = len(self.y), len(self.question.table)
        pen.write("ρ", known / m, lambda: Formula("{}/{}", known, m))
        return pen.write(
            "IG(X)",
            pen.carry(known / m, WEIGHTS) * gain,
            lambda: Formula("{} × {}", share(pen, known, m, WEIGHTS), signed(gain)),
        )

    def difference(self, pen: Pen, name: str) -> float:
        before, after = self.before(pen), self.after(pen)
        if pen.makes(slips.ADDED):
            return pen.write(
                name, before + after, lambda: Formula("{} + {}", before, signed(after))
            )
        if pen.makes(slips.BACKWARDS):
            before, after = after, before
        return subtract(pen, name, before, after)


class GainRatio(Gain):
    name = later("gain ratio", context="quantity")

    def own_slips(self) -> list[Slip]:
        denominators = [slips.OVER_TARGET, slips.OVER_CONDITIONAL, slips.OVER_EQUAL_BRANCHES]
        denominators += [slips.OVER_BRANCHES, slips.UPSIDE_DOWN, slips.NOT_DIVIDED]
        missing = [slips.NOT_SCALED, slips.KNOWN_DENOMINATOR] if self.missing.any() else []
        return [*denominators, *slips.MIXED_LOGS, *ENTROPY_SLIPS, slips.EVEN_PARENT, *missing]

    def right(self) -> float:
        if len(self.split.names) == 1:
            return 0.0
        # The examples whose value is missing count as one more branch.
        return super().right() / information.entropy([*self.split.sizes, self.missing.sum()])

    def work(self, pen: Pen) -> float:
        gain = super().work(pen)
        if pen.makes(slips.NOT_DIVIDED):
            return gain
        top, bottom = pen.carry(gain, TOTAL), pen.carry(self.denominator(pen))
        if len(self.split.names) == 1 and not self.missing.any():
            return pen.write("GR(X)", 0, lambda: Formula("{}", say("0/0, which is taken to be 0")))
        if pen.makes(slips.UPSIDE_DOWN):
            top, bottom = bottom, top
        ratio = top / bottom if abs(bottom) > 1e-12 else np.nan
        return pen.write("GR(X)", ratio, lambda: Formula("{}/{}", signed(top), signed(bottom)))

    def denominator(self, pen: Pen) -> float:
        sizes = self.counts[pen.setting("split", self.split)].sum(axis=1)
        if self.missing.any() and not pen.makes(slips.KNOWN_DENOMINATOR):
            sizes = np.append(sizes, self.missing.sum())
        if pen.makes(slips.OVER_TARGET):
            return pen.figures()["H(Y)"]
        if pen.makes(slips.OVER_CONDITIONAL):
            return pen.figures()["H(Y | X)"]
        if pen.makes(slips.OVER_BRANCHES):
            return len(sizes)
        sizes = np.ones_like(sizes) if pen.makes(slips.OVER_EQUAL_BRANCHES) else sizes
        return float(entropies(pen, ["SI(X)"], sizes[None], 0, _logs(pen)[1])[0])


class Gini(Impurity):
    """The Gini impurity of the target, or the weighted impurity that a split leaves."""

    name, letter = later("Gini impurity", context="quantity"), "G"
    running = staticmethod(running_gini)

    def own_slips(self) -> list[Slip]:
        half = [slips.HALF_GINI] if len(self.classes.names) == 2 else []
        decrease = [slips.DECREASE] if self.question.column is not None else []
        return [slips.PURITY, *half, slips.ENTROPY_FOR_GINI, slips.ERROR_RATE, *decrease]

    def right(self) -> float:
        impurities = [information.gini(counts) for counts in self.counts[self.split]]
        return float(np.average(impurities, weights=self.split.sizes))

    def work(self, pen: Pen) -> float:
        if pen.makes(slips.DECREASE):
            return subtract(pen, say("decrease"), self.before(pen), self.after(pen))
        return self.before(pen) if self.question.column is None else self.after(pen)


def _logs(pen: Pen) -> tuple[str, str]:
    """The logarithm that is used on the labels, and the one on the branch sizes."""
    log = pen.setting("log", "log₂")
    return (log, log) if isinstance(log, str) else log


def _crosstab(branch: np.ndarray, classes: Split) -> np.ndarray:
    shape = int(branch.max()) + 1, len(classes.names)
    if shape[0] * shape[1] > COUNTS_ALLOWED:
        raise InputError(
            say(
                "{branches:,} branches and {classes:,} classes make more than {limit:,} counts.",
                branches=shape[0],
                classes=shape[1],
                limit=COUNTS_ALLOWED,
            ),
            say("Check that the target holds classes, and that the feature is not an ID."),
        )
    counts = np.zeros(shape)
    np.add.at(counts, (branch, classes.branch), 1)
    return counts


def _mixed_cells(question: Question, classes: Split) -> np.ndarray:
    """The class counts of each mixed group of examples that agree in every feature."""
    table = question.table
    others = [name for name in table.names if name != question.target]
    if not others or len(table) * max(len(others), len(classes.names)) > COUNTS_ALLOWED:
        return np.empty((0, 0))
    cells: dict[str, int] = {}
    branch = [cells.setdefault(repr(row), len(cells)) for row in table[others].rows()]
    counts = _crosstab(np.array(branch), classes)
    return counts[np.count_nonzero(counts, axis=1) > 1]
