"""A ridge or lasso coefficient, worked by hand.

The slopes come from the estimators. Each line is the equation that one slope satisfies while the
others are held still, which for a single feature is the whole calculation.
"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlnotes._checks import check_number
from mlnotes._language import later, say
from mlnotes._text import subscript
from mlnotes.practice.checker import regression_slips as slips
from mlnotes.practice.checker.answer import read_number
from mlnotes.practice.checker.coefficients import Model
from mlnotes.practice.checker.pen import Pen, listed, signed
from mlnotes.practice.checker.rounding import MEANS
from mlnotes.practice.checker.slips import COMMON, Slip
from mlnotes.regression import Lasso, Ridge
from mlnotes.regression.coordinate_descent import soft_threshold
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Grid, Step, Text

RIDGE, LASSO = "RSS + α Σθ²", "RSS/(2m) + α Σ|θ|"
# Each objective, with what its λ is worth in the package's: a factor, and a power of m.
CONVENTIONS = {
    RIDGE: [
        (later("RSS/m + λ Σθ², or half of that"), "mλ", 1, 1),
        ("RSS/(2m) + λ Σθ²", "2mλ", 2, 1),
        ("RSS/2 + λ Σθ²", "2λ", 2, 0),
        ("RSS + (λ/2) Σθ²", "λ/2", 0.5, 0),
        ("RSS/m + (λ/2) Σθ²", "mλ/2", 0.5, 1),
    ],
    LASSO: [
        ("RSS + λ Σ|θ|", "λ/(2m)", 0.5, -1),
        ("RSS/2 + λ Σ|θ|", "λ/m", 1, -1),
        ("RSS/m + λ Σ|θ|", "λ/2", 0.5, 0),
    ],
}


class Penalised:
    """What ridge and the lasso share."""

    places: tuple[int, ...] = (4, 3, 2)
    heading: str
    objective: str
    estimator: type[Ridge] | type[Lasso]

    def __init__(self, model: Model, alpha: Any) -> None:
        self.model, self.m = model, len(model.y)
        self.title = say(self.heading, coefficient=model.words)
        self.alpha = read_number(alpha, say("The penalty α"), "alpha").value
        check_number(self.alpha, say("The penalty α"), at_least=0, below=1e100, field="alpha")
        self.slips = [*self.conventions(), slips.NO_PENALTY]
        if model.has_intercept:
            self.slips += [slips.PENALISED_INTERCEPT, slips.NO_INTERCEPT]
        else:
            self.slips += [slips.AN_INTERCEPT]
        self.slips += slips.standardised() if np.ptp(model.X, axis=0).all() else []
        self.slips += [slips.NOT_RESCALED] if self.estimator is Lasso else []

    def conventions(self) -> Iterator[Slip]:
        for objective, worth, factor, power in CONVENTIONS[self.objective]:
            words = say(
                "This minimises {theirs}. If that is your course's objective, you are right. The "
                "one here is {ours}, and the two agree when α = {worth}.",
                theirs=say(objective),
                ours=self.objective,
                worth=worth,
            )
            alpha = self.alpha * factor * float(self.m) ** power
            yield Slip(
                later("another λ convention", context="mistake"),
                "penalty",
                words,
                alpha,
                f"α = {worth}",
                COMMON,
            )

    def right(self) -> float:
        model = self.model
        named = dict(zip(model.names, model.X.T, strict=True))  # so that a warning can name them
        fit = self.estimator(self.alpha, fit_intercept=model.has_intercept).fit(named, model.y)
        return float(fit.coef_[model.j - 1] if model.j else fit.intercept_)

    def facts(self) -> Iterator[Step]:
        model = self.model
        yield model.key()
        yield Formula("α = {}", self.alpha)
        yield Text(
            say(
                "The objective is {objective}, summed over the slopes. Sⱼ is the sum of the "
                "squares of feature j, and Pⱼ the sum of its products with the target, after "
                "each feature's mean is taken away."
                if model.has_intercept
                else "The objective is {objective}, summed over the slopes. Sⱼ is the sum of the "
                "squares of feature j, and Pⱼ the sum of its products with the target.",
                objective=self.objective,
            )
        )
        if len(model.names) > 1:
            yield Text(
                say(
                    "The slopes are solved for together. Each line then checks one of them, with "
                    "the other slopes' parts taken out of its Pⱼ."
                )
            )
        if model.has_intercept:
            means = [*model.X.mean(axis=0), model.y.mean()]
            yield Grid(
                [say("variable"), say("mean")],
                zip([*model.names, model.target], means, strict=True),
            )

    def work(self, pen: Pen) -> float:
        X, y, j = self.model.X, self.model.y, self.model.j
        lost, scales_back = pen.setting("scale", (None, True))
        spreads = np.ones(X.shape[1]) if lost is None else X.std(axis=0, ddof=lost)
        X = (X if scales_back else X - X.mean(axis=0)) / spreads
        centres = self.model.has_intercept != ("intercept" in pen.slips)  # a mistake reverses it
        if pen.makes(slips.PENALISED_INTERCEPT):
            theta = self.slopes(pen, np.column_stack([np.ones(self.m), X]), y, first=0)
        elif centres:
            theta = self.centred(pen, X, y)
        else:
            theta = [0.0, *self.slopes(pen, X, y)]
        if lost is None or not scales_back or j == 0:
            return theta[j]
        slope, spread = pen.carry(theta[j]), pen.carry(spreads[j - 1])
        return pen.write(
            say("in raw units"), np.divide(slope, spread), lambda: Formula("{}/{}", slope, spread)
        )

    def centred(self, pen: Pen, X: np.ndarray, y: np.ndarray) -> list[float]:
        """Slopes from the centred features, and then the intercept from the means."""
        x_means, y_mean = pen.carry(X.mean(axis=0), MEANS), pen.carry(y.mean(), MEANS)
        slopes = self.slopes(pen, X - x_means, y - y_mean)
        carried = pen.carry(np.array(slopes))
        intercept = y_mean - carried @ x_means
        if self.model.j == 0:
            pen.write("θ₀", intercept, lambda: _less_products(y_mean, carried, x_means))
        return [intercept, *slopes]

    def slopes(self, pen: Pen, X: np.ndarray, y: np.ndarray, first: int = 1) -> list[float]:
        alpha = pen.setting("penalty", self.alpha)
        with warnings.catch_warnings(action="ignore"):  # a mistake may well make the fit singular
            theta = self.estimator(alpha, fit_intercept=False).fit(X, y).coef_
        return [self.slope(pen, X, y, theta, j, subscript(j + first)) for j in range(len(theta))]

    def slope(
        self, pen: Pen, X: np.ndarray, y: np.ndarray, theta: np.ndarray, j: int, mark: str
    ) -> float:
        x, others = X[:, j], np.delete(theta, j)
        overlaps = np.delete(x @ X, j)
        if len(others):
            product = pen.write(
                f"P{mark}",
                x @ y - others @ overlaps,
                lambda: _less_products(x @ y, others, overlaps),
            )
        else:
            product = pen.write(f"P{mark}", x @ y, lambda: _products(" + ", x, y))
        squares = pen.write(
            f"S{mark}", x @ x, lambda: listed(" + ", lambda i: Formula("{}²", signed(x[i])), self.m)
        )
        if squares == 0:
            return pen.write(
                f"θ{mark}", 0, lambda: Formula("{}", say("the slope of a constant feature"))
            )
        return self.shrink(pen, f"θ{mark}", product, squares)

    def shrink(self, pen: Pen, name: str, product: float, squares: float) -> float:
        raise NotImplementedError


class RidgeCoefficient(Penalised):
    heading, objective, estimator = later("Ridge: {coefficient}"), RIDGE, Ridge

    def shrink(self, pen: Pen, name: str, product: float, squares: float) -> float:
        p, s, alpha = pen.carry(product), pen.carry(squares), pen.setting("penalty", self.alpha)
        return pen.write(
            name, np.divide(p, s + alpha), lambda: Formula("{}/({} + {})", p, s, alpha)
        )


class LassoCoefficient(Penalised):
    heading, objective, estimator = later("Lasso: {coefficient}"), LASSO, Lasso

    def facts(self) -> Iterator[Step]:
        yield from super().facts()
        yield Text(say("soft(z, α) moves z towards 0 by α, and stops at 0."))

    def shrink(self, pen: Pen, name: str, product: float, squares: float) -> float:
        m, alpha = self.m, pen.setting("penalty", self.alpha)
        if pen.makes(slips.NOT_RESCALED):
            slope = pen.carry(product / squares)
            value = soft_threshold(slope, self.alpha)
            return pen.write(name, value, lambda: Formula("soft({}, {})", slope, self.alpha))
        p, s = pen.carry(product / m), pen.carry(squares / m)
        return pen.write(
            name,
            np.divide(soft_threshold(p, alpha), s),
            lambda: Formula("soft({}/{}, {}) ÷ ({}/{})", p * m, m, alpha, s * m, m),
        )


def _products(sign: str, a: np.ndarray, b: np.ndarray) -> Formula:
    return listed(sign, lambda i: Formula("{} × {}", signed(a[i]), signed(b[i])), len(a))


def _less_products(start: float, a: np.ndarray, b: np.ndarray) -> Formula:
    return Formula("{} − {}", start, _products(" − ", a, b))
