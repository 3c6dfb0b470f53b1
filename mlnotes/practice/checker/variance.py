"""The variance of a target, or the weighted variance that a split leaves, worked by hand."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mlnotes._language import say
from mlnotes.practice.checker import slips
from mlnotes.practice.checker.coefficients import numbers
from mlnotes.practice.checker.pen import Pen, listed, signed
from mlnotes.practice.checker.rounding import MEANS, TERMS
from mlnotes.practice.checker.splits import Question, Split, combine, left_out, shown, subtract
from mlnotes.practice.checker.thresholds import running_variance
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Grid, Step


class Variance:
    places: tuple[int, ...] = (4, 3, 2, 1)
    running = staticmethod(running_variance)

    def __init__(self, question: Question) -> None:
        self.question, self.split = question, question.split
        self.title = say("The variance of {question}", question=question.words)
        self.y = numbers(question.table, [question.target])[question.known, 0]
        self.slips = [
            *question.slips,
            slips.SAMPLE_VARIANCE,
            slips.SUM_OF_SQUARES,
            slips.STANDARD_DEVIATION,
        ]
        if question.column is not None:
            self.slips += [slips.TOTAL_SQUARES, slips.TABLE_MEAN, slips.DECREASE]

    def right(self) -> float:
        means = _means(self.split, self.y)
        return float(np.mean((self.y - means[self.split.branch]) ** 2))

    def work(self, pen: Pen) -> float:
        if self.question.column is None:
            return self.before(pen)
        if pen.makes(slips.DECREASE):
            return subtract(pen, say("decrease"), self.before(pen), self.after(pen))
        return self.after(pen)

    def facts(self) -> Iterator[Step]:
        sizes, means = self.split.sizes, _means(self.split, self.y)
        yield from self.question.notes
        rows = [[name, sizes[v], means[v]] for v, name in shown(self.split.names)]
        yield Grid([say("branch"), say("examples"), say("mean")], rows)
        yield from left_out(len(sizes))

    def before(self, pen: Pen) -> float:
        whole = Split([say("all examples")], np.zeros_like(self.split.branch))
        return float(pen.carry(self.variances(pen, whole, ["Var(Y)"])[0]))

    def after(self, pen: Pen) -> float:
        split = pen.setting("split", self.split)
        names = [f"Var(Y | {name})" for _, name in shown(split.names)]
        return combine(pen, "Var(Y | X)", split.sizes, self.variances(pen, split, names))

    def variances(self, pen: Pen, split: Split, names: list[str]) -> np.ndarray:
        sizes, means = split.sizes, _means(split, self.y)
        if pen.makes(slips.TABLE_MEAN):
            means = np.full(len(sizes), self.y.mean())
        means = pen.carry(means, MEANS)
        squares = pen.carry((self.y - means[split.branch]) ** 2, TERMS)
        # A branch with one example has no spread, whatever it is divided by.
        divisors = np.maximum(sizes - pen.makes(slips.SAMPLE_VARIANCE), 1)
        divisors = np.ones(len(sizes)) if pen.makes(slips.SUM_OF_SQUARES) else divisors
        values = np.bincount(split.branch, squares) / divisors
        values = np.sqrt(values) if pen.makes(slips.STANDARD_DEVIATION) else values

        def arithmetic(v: int) -> Formula:
            y, mean = self.y[split.branch == v], signed(means[v])
            total = listed(" + ", lambda i: Formula("({} − {})²", y[i], mean), len(y))
            if divisors[v] != 1:
                total = Formula("1/{} × ({})", divisors[v], total)
            return Formula("√({})", total) if pen.makes(slips.STANDARD_DEVIATION) else total

        for v, name in enumerate(names):
            pen.write(name, values[v], partial(arithmetic, v))
        return values


def _means(split: Split, y: np.ndarray) -> np.ndarray:
    return np.bincount(split.branch, y) / split.sizes
