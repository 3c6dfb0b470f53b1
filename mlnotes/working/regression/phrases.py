"""The pieces that the workings of all the regressions share."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mlnotes._language import later, say, sentences
from mlnotes._text import Numeral, figures, label, subscript
from mlnotes.regression.dummies import Coding
from mlnotes.regression.inputs import TrainingSet, Weights
from mlnotes.regression.linear import LinearModel
from mlnotes.working.formula import Formula, in_units
from mlnotes.working.steps import Grid, Step, Text

Steps = Iterator[Step]
ROWS_SHOWN, FEATURES_SHOWN = 12, 6
RELATIVE = later("Divide the sample weights by their mean, since only their ratios matter here.")
WEIGHTED = later(
    "An example with sample weight w counts w times in the squared error. So multiply its row of "
    "X and its y by √w. From here on, X and y are these."
)


def symbol(letter: str, j: int) -> Formula:
    """θ₀, x₁ and the like."""
    return Formula(letter + subscript(j))


def factor(value: float) -> Formula:
    """A number, in brackets if it is negative, ready to follow a sign."""
    return in_units("({})" if value < 0 else "{}", value)


def tidy(values: Any, sizes: Any) -> Any:
    """0 where a value is only the rounding error of numbers of this size."""
    return np.where(np.abs(values) <= 1e-12 * np.abs(sizes), 0.0, values)[()]


def products(A: np.ndarray, B: np.ndarray) -> Any:
    """AᵀB, with the zeros that it would have on paper."""
    return tidy(A.T @ B, np.abs(A).T @ np.abs(B))


def paper_theta(intercept: float, coef: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The intercept and the coefficients, with the zeros that they would have on paper."""
    theta, sizes = np.append(intercept, coef), np.append(1, np.abs(X).max(axis=0, initial=0))
    return np.where(tidy(theta * sizes, np.abs(y).max()) == 0, 0.0, theta)


def with_ones(X: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), X])


def usable(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> list[Numeral]:
    """θ with enough digits to predict from. Large terms that nearly cancel need many."""
    sizes, allowed = np.append(1, np.abs(X).max(axis=0, initial=0)), 1e-3 * (np.ptp(y) or np.inf)
    texts = []
    for value, size in zip(theta.tolist(), sizes.tolist(), strict=True):
        for more in range(13):
            text = figures(value, more)
            if not abs(float(text.replace("−", "-")) - value) * size > allowed:
                break
        texts.append(text)
    return texts


def line(theta: np.ndarray, names: Sequence[str], X: np.ndarray, y: np.ndarray) -> Step:
    """h = 1.3 + 0.9 × hours, or a table if that would be too long to read."""
    intercept, *coefficients = usable(theta, X, y)
    used = [(name, text) for name, text in zip(names, coefficients, strict=True) if text != "0"]
    if len(used) > ROWS_SHOWN:
        header = [say("term", context="of a model"), say("coefficient")]
        return shortened(header, [(say("intercept"), intercept), *used], 100)
    template = "h = {}" + "".join(f" {'−' if c[0] == '−' else '+'} {{}} × {{}}" for _, c in used)
    parts = (part for name, text in used for part in (Numeral(text.lstrip("−")), name))
    return Formula(template, intercept, *parts)


def fitted_line(model: LinearModel, training: TrainingSet) -> Step:
    names, X, y, _ = training
    return line(paper_theta(model.intercept_, model.coef_, X, y), names, X, y)


def shortened(header: Sequence[str], rows: Sequence[Sequence[Any]], most: int = ROWS_SHOWN) -> Grid:
    """A table of the first rows, with dots for the rest."""
    shown = [[c if isinstance(c, str) else figures(c) for c in row] for row in rows[:most]]
    return Grid(header, [*shown, *[["…"] * len(header)] * (len(rows) > most)])


def residuals(y: np.ndarray, predicted: np.ndarray, weights: Weights) -> Steps:
    size = np.abs(y).max()
    left = tidy(y - predicted, size)
    first = slice(ROWS_SHOWN + 1)
    columns = y[first], tidy(predicted[first], size), left[first], left[first] ** 2
    rows = [[i, *row] for i, row in enumerate(zip(*columns, strict=True), 1)]
    if weights is not None:
        yield Text(say("The residuals are the original targets less the predictions."))
        rows = [[*row, w] for row, w in zip(rows, weights[first], strict=True)]
        yield shortened([say("example"), "y", "h", "y − h", "(y − h)²", "w"], rows)
        rss, twice = weights @ left**2, 2 * weights.sum()
        yield in_units("J = Σ w (y − h)² / (2 Σ w) = {}/{} = {}", rss, twice, rss / twice)
        return
    yield Text(say("The residuals are the targets less the predictions."))
    yield shortened([say("example"), "y", "h", "y − h", "(y − h)²"], rows)
    rss = left @ left
    yield in_units("J = RSS / (2m) = {}/{} = {}", rss, 2 * len(y), rss / (2 * len(y)))


def matrices(gram: np.ndarray, moments: np.ndarray) -> Steps:
    """XᵀX and Xᵀy, if they fit on a line. The equations that follow hold the same numbers."""
    if len(gram) <= 3:
        yield in_units("XᵀX = {}", gram)
        yield in_units("Xᵀy = {}", moments)


def too_many(n: int) -> Text:
    return Text(say("That is {n} equations, which are too many to write out.", n=n))


def equations(matrix: np.ndarray, right: np.ndarray, first: int = 0) -> Steps:
    """A linear system with its numbers in, one equation to a line."""
    for row, total in zip(matrix, right, strict=True):
        signs = "".join(f" {'−' if value < 0 else '+'} {{}} {{}}" for value in row[1:])
        sizes = [row[0], *np.abs(row[1:])]
        parts = [part for j, size in enumerate(sizes, first) for part in (size, symbol("θ", j))]
        yield in_units("{} {}" + signs + " = {}", *parts, total)


def dummy_coding(coding: Coding) -> Steps:
    """What each categorical feature became."""
    for name, factor in list(coding.factors.items())[:ROWS_SHOWN]:
        terms, categories = factor.terms, [label(category) for category in factor.categories]
        if factor.has_baseline:
            rest = say(
                "The baseline, {category}, has none: the others are compared with it.",
                category=categories[0],
            )
        elif len(terms) > 1:
            rest = say("There is no intercept, so every category has one.")
        else:
            rest = say("It has only one category, so it is constant.")
        coded = say(
            "The feature {name} is categorical, so code it with dummy variables, such as {term}, "
            "which is 1 for that category and 0 for any other.",
            name=name,
            term=terms[0],
        )
        yield Text(sentences([coded, rest]))
        if 1 < len(terms) <= 4:
            codes = factor.encode(np.array(factor.categories, dtype=object)).astype(int).tolist()
            yield Grid(
                [name, *terms], [[c, *row] for c, row in zip(categories, codes, strict=True)]
            )
    if len(coding.factors) > ROWS_SHOWN:
        yield Text(say("The other categorical features are coded in the same way."))


def legend(names: Sequence[str], has_intercept: bool = True) -> Text:
    """Which θ belongs to which feature."""
    parts = [say("θ₀ for the intercept")] * bool(has_intercept)
    parts += [say("θ{j} for {name}", j=subscript(j), name=name) for j, name in enumerate(names, 1)]
    shown = say(", ", context="between clauses").join(parts[:ROWS_SHOWN])
    return Text(
        say(
            "Write {symbols}, and so on." if len(parts) > ROWS_SHOWN else "Write {symbols}.",
            symbols=shown,
        )
    )
