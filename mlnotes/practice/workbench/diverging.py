"""Gradient descent at a rate that is too large. There is no fit to show, but there are steps."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlnotes._language import say, sentences
from mlnotes._text import figures, subscript
from mlnotes.practice.workbench.figures import Figure, of_divergence
from mlnotes.practice.workbench.script import arguments
from mlnotes.regression import GradientDescent
from mlnotes.regression.descent import Update, descend, loss
from mlnotes.regression.inputs import training_data
from mlnotes.regression.landscape import Landscape
from mlnotes.tables import Table
from mlnotes.working.regression import phrases
from mlnotes.working.regression.descent import one_step
from mlnotes.working.steps import Grid, Heading, Step, Text

AT_EACH_END = 5  # steps listed
MOST_STEPS = 10_000
PLAINLY_GROWN = 100  # times the loss at the start
TOO_LARGE = 1e100  # one more step could overflow


class Divergence:
    """The steps from θ = 0 until the loss has plainly grown. `steps` of them are worked in full."""

    def __init__(self, model: GradientDescent, X: Table, y: np.ndarray, steps: int = 3) -> None:
        self.names, design, y, _ = training_data(X, y, has_intercept=model.fit_intercept)
        self.model, self.n_worked, self.is_coded = model, steps, self.names != X.names
        self.landscape = Landscape(design, y, None, model.fit_intercept, scaled=False)
        self.losses = [self._loss(np.zeros(self.landscape.X.shape[1]))]
        self.updates = list(self._walk())
        steps_taken = range(1, len(self.updates) + 1)
        self.listed = sorted({*steps_taken[:AT_EACH_END], *steps_taken[-AT_EACH_END:]})

    def _walk(self) -> Iterator[Update]:
        model, X, y = self.model, self.landscape.X, self.landscape.y
        rng = np.random.default_rng(model.random_state) if model.shuffle else None
        with np.errstate(over="ignore", invalid="ignore"):
            for step, update in enumerate(descend(X, y, self.rate, model.batch_size, rng=rng), 1):
                now = self._loss(update.theta)
                if not np.isfinite(now) or update.epoch > (model.max_iter or MOST_STEPS):
                    return
                self.losses.append(now)
                yield update
                is_enough = step >= max(self.n_worked, AT_EACH_END)
                has_grown = now > PLAINLY_GROWN * self.losses[0]
                if (is_enough and has_grown) or now > TOO_LARGE or step == MOST_STEPS:
                    return

    @property
    def rate(self) -> float:
        return float(self.model.learning_rate or 0)

    def _loss(self, theta: np.ndarray) -> float:
        return loss(self.landscape.X, self.landscape.y, theta)

    def caution(self) -> str:
        smaller = say("Smaller batches may need less still.") if self.model.batch_size else ""
        diverges = say(
            "Descent diverges at η = {rate:g}. Batch descent on these features needs a rate "
            "below 2/λmax = {limit:.6g}.",
            rate=self.rate,
            limit=self.landscape.limit,
        )
        return sentences([diverges, smaller, say("Lower the learning rate, or leave it empty.")])

    def summary(self) -> list[Step]:
        first = 0 if self.model.fit_intercept else 1
        shown = min(self.landscape.X.shape[1], phrases.FEATURES_SHOWN)
        thetas = [f"θ{subscript(first + j)}" for j in range(shown)]
        rows: list[list[Any]] = [[0, *[0] * shown, self.losses[0]]]
        for step in self.listed:
            if step > 1 and step - 1 not in self.listed:
                rows.append(["…"] * (shown + 2))
            rows.append([step, *self.updates[step - 1].theta[:shown], self.losses[step]])
        return [
            Text(
                say(
                    "There is no fit: the steps overshoot the minimum, so the loss does not settle."
                )
            ),
            Grid([say("step", context="count of updates"), *thetas, say("loss J")], rows),
        ]

    def working(self) -> Iterator[Step]:
        yield Heading(say("Gradient descent"))
        yield phrases.legend(self.names, self.model.fit_intercept)
        yield Text(say("Start with every θ at 0, where J = {loss}.", loss=figures(self.losses[0])))
        for step, update in enumerate(self.updates[: self.n_worked], 1):
            yield Heading(say("Step {step}", step=step), 2)
            yield from one_step(update, self.landscape, first=0 if self.model.fit_intercept else 1)

    def figure(self) -> Figure:
        return of_divergence(np.array(self.losses))

    def code(self) -> list[str]:
        """`fit` would refuse this rate, so the code takes the steps itself."""
        batches = {"batch_size": self.model.batch_size} if self.model.batch_size else {}
        call = arguments("X, y", rate=self.rate, **batches)
        if batches and self.model.shuffle:
            call += f", rng=np.random.default_rng({self.model.random_state})"
        ones = "np.ones(len(y)), " if self.model.fit_intercept else ""
        coding = [
            "from mlnotes.regression.inputs import training_data",
            f"X = training_data(X, y, has_intercept={self.model.fit_intercept}).X  # "
            + say("dummy coding"),
        ]
        return [
            *(coding if self.is_coded else []),
            f"X = np.column_stack([{ones}np.asarray(X, dtype=float)])",
            f"for step, update in zip(range(1, {len(self.updates) + 1}), descend({call})):",
            f"    if step in {self.listed}:",
            "        print(step, update.theta, loss(X, y, update.theta))",
        ]
