"""Significance tests, written out as they would be by hand."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mlnotes._language import say
from mlnotes._text import ITEMS_SHOWN, amount, number
from mlnotes.significance import Significance
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Grid, Text
from mlnotes.working.trees.growth import Steps


def chi_square(
    title: str, names: Sequence[str], observed: np.ndarray, classes: Any, test: Significance
) -> Steps:
    """From a table of counts with no empty row to its χ² and its p-value."""
    present = observed.any(axis=0)
    observed, classes = observed[:, present], classes[present]
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0) / observed.sum())
    rows = [
        [name, *(f"{amount(o)} ({amount(e)})" for o, e in cells[:ITEMS_SHOWN])]
        for name, cells in zip(names[:ITEMS_SHOWN], np.dstack([observed, expected]), strict=False)
    ]
    yield Grid([title, *classes[:ITEMS_SHOWN]], shortened(rows, len(names)))
    cells = zip(observed.flat[: ITEMS_SHOWN + 1], expected.flat, strict=False)
    terms = [Formula("({} − {})²/{}", o, e, e) for o, e in cells]
    yield Formula("χ² = {} = {}", added(terms), round(test.statistic, 12))
    yield p_value(test)


def f_test(
    name: str, x: np.ndarray, y: np.ndarray, weights: np.ndarray, classes: Any, test: Significance
) -> Steps:
    """From each class's mean and sum of squares to F and its p-value."""
    codes, y = np.unique(y, return_inverse=True)
    with np.errstate(all="ignore"):
        sizes, means = np.bincount(y, weights), class_means(x, y, weights)
        squares = np.bincount(y, weights * (x - means[y]) ** 2)
        overall = sizes @ means / sizes.sum()
        between, within = sizes @ (means - overall) ** 2, squares.sum()
    if test.df[1] <= 0:
        yield Text(
            say(
                "There are too few examples to test {name}, so its p-value is taken to be 1.",
                name=name,
            )
        )
        return
    if np.isfinite(between + within):
        # What is 0 on paper is shown as 0, and not as what rounding has left.
        between, squares = between * (test.statistic > 0), squares * (test.statistic < math.inf)
        rows = [
            [str(classes[code]), amount(sizes[i]), means[i], squares[i]]
            for i, code in enumerate(codes[:ITEMS_SHOWN])
        ]
        yield Grid(
            [name, say("count"), say("mean"), say("sum of squares")], shortened(rows, len(codes))
        )
        pairs = zip(sizes[: ITEMS_SHOWN + 1], means, strict=False)
        centre = Formula("({})" if overall < 0 else "{}", overall)
        terms = [Formula("{} × ({} − {})²", size, mean, centre) for size, mean in pairs]
        yield Formula(say("between = {} = {}"), added(terms), between)
        parts = between, test.df[0], squares.sum(), test.df[1], test.statistic
        yield Formula("F = ({}/{}) / ({}/{}) = {}", *parts)
    else:
        yield Formula("F({}) = {}", name, test.statistic)
    yield p_value(test)


def class_means(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.bincount(y, weights * x) / np.maximum(np.bincount(y, weights), 1e-300)


def p_value(test: Significance) -> Text:
    df, p = say(" and ", context="numbers").join(map(amount, test.df)), from_log(test.log_p)
    if test.df == (1,):
        return Text(say("With {df} degree of freedom, p = {p}.", df=df, p=p))
    return Text(say("With {df} degrees of freedom, p = {p}.", df=df, p=p))


def from_log(log: float) -> str:
    """The number with this natural logarithm, in figures."""
    value = antilog(log)
    return value if isinstance(value, str) else number(value)


def antilog(log: float) -> float | str:
    """The number with this natural logarithm: as text, if no float could hold it."""
    if abs(log) < 700 or math.isinf(log):
        return math.exp(log)
    power, rest = divmod(round(log / math.log(10), 6), 1)
    return f"{min(10**rest, 9.999):.3f}e{power:+.0f}"


def added(terms: list[Formula]) -> Formula:
    return Formula.join(" + ", terms[:ITEMS_SHOWN] + [Formula("…")] * (len(terms) > ITEMS_SHOWN))


def shortened(rows: list[list[Any]], total: int) -> list[list[Any]]:
    """The rows of a table, and a row of dots if there were more."""
    return rows + [["…"] * len(rows[0])] * (total > len(rows))
