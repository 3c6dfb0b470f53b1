"""One step of batch gradient descent, worked by hand."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from mlnotes._checks import InputError, check_number
from mlnotes._language import say, with_commas
from mlnotes._text import counted, subscript
from mlnotes.practice.checker import regression_slips as slips
from mlnotes.practice.checker.answer import read_number
from mlnotes.practice.checker.coefficients import Model
from mlnotes.practice.checker.pen import SHOWN, Pen, listed, signed
from mlnotes.practice.checker.rounding import PRODUCTS, TERMS
from mlnotes.practice.checker.splits import left_out
from mlnotes.regression.descent import descend
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Grid, Step, Text

LARGEST = 1e30


class DescentStep:
    places: tuple[int, ...] = (4, 3, 2)

    def __init__(self, model: Model, learning_rate: Any, theta: Any) -> None:
        self.model, self.y = model, model.y
        self.title = say("One descent step for {coefficient}", coefficient=model.words)
        subject = say("The learning rate")
        self.rate = read_number(learning_rate, subject, "learning_rate").value
        check_number(self.rate, subject, above=0, below=LARGEST, field="learning_rate")
        self.first = int(not model.has_intercept)  # the subscript of the first coefficient
        self.X = np.column_stack([np.ones(len(self.y)), model.X])[:, self.first :]
        self.place = model.j - self.first
        self.theta = self._start(theta)
        self.slips = [slips.NO_MEAN, slips.NO_HALF, slips.KEPT_HALF]
        self.slips += [slips.UPHILL, slips.GRADIENT_ONLY, slips.CHANGE_ONLY, slips.NO_RATE]
        self.slips += [slips.ONE_LESS, slips.FIRST_ROW] if len(self.y) > 1 else []
        self.slips += [slips.ONE_AT_A_TIME] if self.place else []
        self.slips += [slips.NO_FACTOR] if model.j else []

    def right(self) -> float:
        return float(next(descend(self.X, self.y, self.rate, start=self.theta)).theta[self.place])

    def work(self, pen: Pen) -> float:
        theta = self.theta.copy()
        if pen.makes(slips.ONE_AT_A_TIME):
            for place in range(self.place):
                theta[place] = pen.carry(self.step(pen, theta, place))
        return self.step(pen, theta, self.place)

    def facts(self) -> Iterator[Step]:
        yield self.model.key()
        yield Text(say("The loss is J = RSS/(2m). Its gradient gⱼ is the mean of (h − y) × xⱼ."))
        yield Formula("η = {}", self.rate)
        yield Formula("θ = {}", self.theta)
        h = self.X @ self.theta
        rows = np.column_stack([self.model.X, self.y, h, h - self.y])[:SHOWN]
        yield Grid([*self.model.names, self.model.target, "h", "h − y"], rows.round(12).tolist())
        yield from left_out(len(h))

    def step(self, pen: Pen, theta: np.ndarray, place: int) -> float:
        j, old = subscript(place + self.first), theta[place]
        slope = self.gradient(pen, theta, place, f"g{j}")
        is_last = place == self.place
        if is_last and pen.makes(slips.GRADIENT_ONLY):
            return slope
        slope, rate = pen.carry(slope), 1 if pen.makes(slips.NO_RATE) else self.rate
        sign, change = ("+", rate * slope) if pen.makes(slips.UPHILL) else ("−", -rate * slope)
        change = pen.carry(change, PRODUCTS)
        factors, product = (rate, signed(slope)), sign + " {} × {}"
        if is_last and pen.makes(slips.CHANGE_ONLY):
            return pen.write(f"Δθ{j}", change, lambda: Formula(product, *factors))
        return pen.write(f"θ{j}", old + change, lambda: Formula("{} " + product, old, *factors))

    def gradient(self, pen: Pen, theta: np.ndarray, place: int, name: str) -> float:
        m = 1 if pen.makes(slips.FIRST_ROW) else len(self.y)
        errors = pen.carry(self.X[:m] @ theta - self.y[:m], TERMS)
        is_bare = pen.makes(slips.NO_FACTOR) or place + self.first == 0
        x = np.ones(m) if is_bare else self.X[:m, place]
        top = 2 if pen.makes(slips.NO_HALF) else 1
        bottom = 1 if pen.makes(slips.NO_MEAN) else m - pen.makes(slips.ONE_LESS)
        bottom *= 2 if pen.makes(slips.KEPT_HALF) else 1

        def term(i: int) -> Formula:
            error = signed(errors[i])
            return error if is_bare else Formula("{} × {}", error, signed(x[i]))

        def arithmetic() -> Formula:
            total = listed(" + ", term, m)
            factor = Formula("{}/{}", top, bottom) if bottom > 1 else Formula("{}", top)
            return total if top == bottom == 1 else Formula("{} × ({})", factor, total)

        return pen.write(name, top * (errors @ x) / bottom, arithmetic)

    def _start(self, theta: Any) -> np.ndarray:
        count = self.X.shape[1]
        if theta is None:
            return np.zeros(count)
        several = isinstance(theta, Iterable) and not isinstance(theta, str)
        given = list(theta) if several else [theta]
        if len(given) != count:
            order = [say("the intercept")][self.first :] + self.model.names
            raise InputError(
                say(
                    "The starting θ needs {numbers} ({order}), but it has {given}.",
                    numbers=counted(count, "number"),
                    order=with_commas(order),
                    given=len(given),
                ),
                field="theta",
            )
        start = [
            read_number(entry, say("An entry of the starting θ"), "theta").value for entry in given
        ]
        check_number(
            max(map(abs, start)), say("The size of the starting θ"), below=LARGEST, field="theta"
        )
        return np.array(start)
