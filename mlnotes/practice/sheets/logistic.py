"""The worksheet on one gradient step of logistic regression."""

from collections.abc import Iterator

import numpy as np

from mlnotes._language import say, sentences
from mlnotes._text import listed, number
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.gains import DECIMALS
from mlnotes.practice.sheets.paper import MARGIN, Draft, Task, all_apart
from mlnotes.practice.sheets.stories import Trend
from mlnotes.regression.logistic_loss import gradient, loss, sigmoid
from mlnotes.tables import Table
from mlnotes.working.formula import Formula
from mlnotes.working.regression.phrases import factor, symbol, with_ones
from mlnotes.working.steps import Grid, Step, Text

RATE = 0.2


def logistic_sheet(dice: Dice, trend: Trend) -> Draft | None:
    *x, new = dice.shuffled(range(1, 8))[:6]
    labels = [int(trend.direction * (value - 4) + dice.noise(4) > 0) for value in x]
    X, y = with_ones(np.array(x)), np.array(labels, dtype=float)
    start = trend.direction * np.array([dice.pick([-1, -1.5, -2]), dice.pick([0.2, 0.5, 0.8])])
    if sum(labels) not in (2, 3) or not _overlap_and_lean(trend.direction * X[:, 1], y):
        return None
    slopes = gradient(X, y, start)
    theta = start - RATE * slopes
    before, after = loss(X, y, start), loss(X, y, theta)
    z = float(theta @ [1, new])
    is_clear = min(np.abs([*X @ start, *slopes, z])) > 0.09 and all_apart(np.abs(slopes))
    if not (is_clear and before - after > MARGIN and trend.direction * theta[1] > 0.1):
        return None
    h = sigmoid(X @ start)
    first, second = (f"{value:g}".replace("-", "−") for value in start)
    tasks = [
        Task(
            say(
                "Start at θ₀ = {first} and θ₁ = {second}. Find z and h for each example.",
                first=first,
                second=second,
            ),
            say("In order, h is {values}.", values=listed([number(value) for value in h])),
            {f"h (row {i})": value for i, value in enumerate(h.tolist(), 1)},
            _probabilities(X, start),
            50,
        ),
        Task(
            say("Find the log loss J."),
            say("J = {loss}.", loss=number(before)),
            {"J at the start": before},
            _loss(X, y, start),
            40,
        ),
        Task(
            say("Find the gradient of J."),
            say(
                "∂J/∂θ₀ = {first} and ∂J/∂θ₁ = {second}.",
                first=number(slopes[0]),
                second=number(slopes[1]),
            ),
            {"∂J/∂θ₀": float(slopes[0]), "∂J/∂θ₁": float(slopes[1])},
            _gradient(X, h - y, slopes),
            50,
        ),
        Task(
            say("Take one step of batch gradient descent, with η = {rate}.", rate=RATE),
            say("θ₀ = {first} and θ₁ = {second}.", first=number(theta[0]), second=number(theta[1])),
            {"θ₀": float(theta[0]), "θ₁": float(theta[1])},
            [
                Formula("{} ← {} − {} × {} = {}", symbol("θ", j), start[j], RATE, factor(s), t)
                for j, (s, t) in enumerate(zip(slopes, theta, strict=True))
            ],
            25,
        ),
        Task(
            say("Find the log loss after that step. Has it fallen?"),
            say("Yes, from {before} to {after}.", before=number(before), after=number(after)),
            {"J after the step": after},
            [*_probabilities(X, theta), *_loss(X, y, theta)],
            60,
        ),
        _prediction_task(theta, new),
    ]
    model = say(
        "Write x for “{x}” and y for “{y}”, where 1 means yes. The model is h = 1/(1 + exp(−z)), "
        "with z = θ₀ + θ₁x. The loss J is the mean of L = −y ln h − (1 − y) ln(1 − h), with no "
        "penalty.",
        x=trend.x,
        y=trend.y,
    )
    story = sentences([trend.opening, model, say(DECIMALS)])
    return Draft(Table({trend.x: x, trend.y: labels}), story, tasks)


def _overlap_and_lean(x: np.ndarray, y: np.ndarray) -> bool:
    """Whether the ones tend to lie higher, though no threshold separates them from the zeros."""
    ones, zeros = x[y == 1], x[y == 0]
    return bool(ones.mean() > zeros.mean() and ones.min() < zeros.max())


def _probabilities(X: np.ndarray, theta: np.ndarray) -> Iterator[Step]:
    z = X @ theta
    yield Formula("z = {} + {} × x", theta[0], factor(theta[1]))
    yield Grid(["x", "z", "exp(−z)", "h"], zip(X[:, 1], z, np.exp(-z), sigmoid(z), strict=True))


def _loss(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Iterator[Step]:
    h = sigmoid(X @ theta)
    of_label = np.where(y == 1, h, 1 - h)
    each = -np.log(of_label)
    yield Text(
        say("L is −ln of the probability of the true label: h if y is 1, and 1 − h if y is 0.")
    )
    yield Grid(["y", "h", say("probability of y"), "L"], zip(y, h, of_label, each, strict=True))
    total = Formula.join(" + ", [Formula("{}", value) for value in each])
    yield Formula("J = 1/{} × ({}) = {}", len(y), total, loss(X, y, theta))


def _gradient(X: np.ndarray, errors: np.ndarray, slopes: np.ndarray) -> Iterator[Step]:
    yield Text(say("The slope for θ₀ is the mean of h − y. For θ₁ it is the mean of (h − y)x."))
    yield Grid(["x", "h − y", "(h − y)x"], zip(X[:, 1], errors, errors * X[:, 1], strict=True))
    for j, slope in enumerate(slopes):
        total = Formula.join(" + ", [factor(term) for term in errors * X[:, j]])
        yield Formula("∂J / ∂{} = 1/{} × ({}) = {}", symbol("θ", j), len(errors), total, slope)


def _prediction_task(theta: np.ndarray, x: int) -> Task:
    z = theta[0] + theta[1] * x
    h, predicted = float(sigmoid(z)), int(z > 0)
    return Task(
        say(
            "With the new θ, what is the probability that y is 1 at x = {x}? Which class is "
            "predicted?",
            x=x,
        ),
        say(
            "h = {h}, which is above 0.5, so predict 1."
            if predicted
            else "h = {h}, which is below 0.5, so predict 0.",
            h=number(h),
        ),
        {"probability": h, "prediction": float(predicted)},
        [
            Formula("z = {} + {} × {} = {}", theta[0], factor(theta[1]), x, z),
            Formula("h = 1/(1 + exp({})) = {}", -z, h),
        ],
        30,
    )
