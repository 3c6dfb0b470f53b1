"""The worksheets on gradient descent and least squares."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from mlnotes._language import say, sentences
from mlnotes._text import label, listed, number
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.gains import DECIMALS
from mlnotes.practice.sheets.paper import Draft, Task, all_apart
from mlnotes.practice.sheets.stories import Trend, trend_table
from mlnotes.regression import LinearRegression
from mlnotes.regression.descent import Update, curvatures, descend, loss
from mlnotes.working.formula import Formula
from mlnotes.working.regression import phrases
from mlnotes.working.regression.phrases import factor, symbol
from mlnotes.working.steps import Grid, Step, Text

RATE, RASH_RATE = 0.1, 0.5  # with five examples, two steps at RATE are exact in four decimals


def descent_sheet(dice: Dice, trend: Trend) -> Draft | None:
    table = trend_table(dice, trend, range(6))
    X, y = phrases.with_ones(table[trend.x]), table[trend.y].astype(float)
    first, second = islice(descend(X, y, RATE), 2)
    single, rash = next(descend(X, y, RATE, batch_size=1)), next(descend(X, y, RASH_RATE))
    sizes = np.abs([*first.theta, *second.gradient, *single.theta])
    start, after, overshot = (loss(X, y, t) for t in (first.before, first.theta, rash.theta))
    is_instructive = after < start < overshot and all_apart([0, *sizes])
    if not (is_instructive and _leans_rightly(X[:, 1], y, trend)):
        return None
    tasks = [
        Task(
            say("Start at θ₀ = θ₁ = 0. Find the loss."),
            say("J = {loss}.", loss=number(start)),
            {"J at the start": start},
            _loss(X, y, first.before),
            25,
        ),
        _step_task(
            say("Take one step of batch descent, with η = {rate}.", rate=RATE),
            "step 1",
            first,
            X,
            y,
        ),
        Task(
            say("Find the loss after that step. Has it fallen?"),
            say("Yes, from {before} to {after}.", before=number(start), after=number(after)),
            {"J after step 1": after},
            _loss(X, y, first.theta),
            45,
        ),
        _step_task(say("Take a second step, at the same learning rate."), "step 2", second, X, y),
        _step_task(
            say(
                "Go back to the start. Take one stochastic step at the same learning rate, on the "
                "first example alone."
            ),
            "one row",
            single,
            X,
            y,
        ),
        Task(
            say(
                "Go back to the start, and take one batch step with η = {rate}. Find the loss. "
                "What has gone wrong?",
                rate=RASH_RATE,
            ),
            say(
                "J rises to {loss}. The step overshoots: on this table the learning rate must be "
                "below 2/λmax = {limit}.",
                loss=number(overshot),
                limit=number(2 / curvatures(X)[1]),
            ),
            {"J after the long step": overshot},
            [
                Text(say("The gradient is that of question 2.")),
                *_move(rash),
                *_loss(X, y, rash.theta),
            ],
            60,
        ),
    ]
    model = say("The model is h = θ₀ + θ₁x, and the loss is J = Σ(h − y)²/(2m).")
    return Draft(table, _story(trend, model), tasks)


def least_squares_sheet(dice: Dice, trend: Trend) -> Draft | None:
    table = trend_table(dice, trend, range(1, 9))
    x, y = table[trend.x].astype(float), table[trend.y].astype(float)
    unseen = [value for value in range(int(x.min()), int(x.max())) if value not in x]
    if not (unseen and _leans_rightly(x, y, trend)):
        return None
    model = LinearRegression().fit(x[:, None], y)
    theta = np.array([model.intercept_, *model.coef_])
    fitted, new = model.predict(x[:, None]), dice.pick(unseen)
    is_short = np.allclose(theta, theta.round(1), rtol=0, atol=1e-9)
    if not (is_short and all_apart([0, *np.abs(theta)]) and np.sum(abs(y - fitted) > 0.01) > 3):
        return None
    rss, predicted = float(np.sum((y - fitted) ** 2)), model.predict([[new]]).item()
    tasks = [
        *_fit_tasks(x, y, theta),
        Task(
            say("Find each residual, y − h, and check that they add up to 0. Then find the RSS."),
            say("RSS = {rss}.", rss=number(rss)),
            {"RSS": rss},
            _residuals(x, y, fitted, rss),
            65,
        ),
        Task(
            say("What does the line predict at x = {x}?", x=new),
            say("h = {h}.", h=number(predicted)),
            {"prediction": predicted},
            [Formula("h = {} + {} × {} = {}", theta[0], factor(theta[1]), new, predicted)],
            25,
        ),
        _explained_task(y, rss),
    ]
    return Draft(table, _story(trend, say("The model is h = θ₀ + θ₁x.")), tasks)


def _story(trend: Trend, model: str) -> str:
    names = say("Write x for “{x}” and y for “{y}”.", x=trend.x, y=trend.y)
    return sentences([trend.opening, names, model, say(DECIMALS)])


def _leans_rightly(x: np.ndarray, y: np.ndarray, trend: Trend) -> bool:
    return bool(y.min() > 0 and trend.direction * (len(x) * (x @ y) - x.sum() * y.sum()) > 0)


def _errors(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> tuple[Grid, np.ndarray]:
    h = (X @ theta).round(10)
    return Grid(["x", "y", "h", "h − y"], zip(X[:, 1], y, h, h - y, strict=True)), h - y


def _loss(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Iterator[Step]:
    grid, errors = _errors(X, y, theta)
    squares = Formula.join(" + ", [Formula("{}²", factor(error)) for error in errors])
    yield grid
    yield Formula("J = 1/{} × ({}) = {}", 2 * len(y), squares, loss(X, y, theta))


def _move(update: Update) -> Iterator[Step]:
    for j, (old, slope, new) in enumerate(
        zip(update.before, update.gradient, update.theta, strict=True)
    ):
        yield Formula(
            "{} ← {} − {} × {} = {}", symbol("θ", j), old, update.rate, factor(slope), new
        )


def _step_task(question: str, name: str, update: Update, X: np.ndarray, y: np.ndarray) -> Task:
    X, y = X[update.rows], y[update.rows]

    def working() -> Iterator[Step]:
        errors = _errors(X, y, update.before)[1]
        yield Text(
            say("At the old θ, h − y is {errors}.", errors=listed([number(e) for e in errors]))
        )
        sums = [
            [factor(error) for error in errors],
            [Formula("{} × {}", factor(e), x) for e, x in zip(errors, X[:, 1], strict=True)],
        ]
        for j, terms in enumerate(sums):
            total = Formula.join(" + ", terms)
            total = Formula("1/{} × ({})", len(y), total) if len(y) > 1 else total
            yield Formula("∂J / ∂{} = {} = {}", symbol("θ", j), total, update.gradient[j])
        yield from _move(update)

    first, second = update.theta.tolist()
    answer = say("θ₀ = {first} and θ₁ = {second}.", first=number(first), second=number(second))
    figures: dict[str, float | str] = {f"θ₀ ({name})": first, f"θ₁ ({name})": second}
    return Task(question, answer, figures, working(), 65 if len(y) > 1 else 35)


def _fit_tasks(x: np.ndarray, y: np.ndarray, theta: np.ndarray) -> list[Task]:
    columns = {"x": x, "y": y, "x²": x * x, "xy": x * y}
    totals = {f"Σ{name}": float(column.sum()) for name, column in columns.items()}
    m, (sx, sy, sxx, sxy) = len(x), totals.values()
    rows = [[i, *row] for i, row in enumerate(zip(*columns.values(), strict=True), 1)]
    sums = Task(
        say("Find Σx, Σy, Σx² and Σxy, and write down the two normal equations."),
        say(
            "{m}θ₀ + {sx}θ₁ = {sy} and {sx}θ₀ + {sxx}θ₁ = {sxy}.",
            m=m,
            sx=label(sx),
            sy=label(sy),
            sxx=label(sxx),
            sxy=label(sxy),
        ),
        dict(totals),
        [
            Grid(
                [say("row", context="sheet"), *columns],
                [*rows, [say("sum", context="sheet"), *totals.values()]],
            ),
            Text(say("The equations are mθ₀ + (Σx)θ₁ = Σy and (Σx)θ₀ + (Σx²)θ₁ = Σxy.")),
        ],
        75,
    )
    slope = m, sxy, sx, sy, m, sxx, sx, m * sxy - sx * sy, m * sxx - sx**2, theta[1]
    solve = Task(
        say("Solve them for θ₀ and θ₁."),
        say("θ₀ = {first} and θ₁ = {second}.", first=number(theta[0]), second=number(theta[1])),
        {"θ₀": float(theta[0]), "θ₁": float(theta[1])},
        [
            Text(
                say(
                    "Take {sx} times the first from {m} times the second, to eliminate θ₀.",
                    sx=label(sx),
                    m=m,
                )
            ),
            Formula("θ₁ = ({} × {} − {} × {})/({} × {} − {}²) = {}/{} = {}", *slope),
            Text(say("Put that back into the first.")),
            Formula("θ₀ = ({} − {} × {})/{} = {}", sy, sx, factor(theta[1]), m, theta[0]),
        ],
        70,
    )
    return [sums, solve]


def _residuals(x: np.ndarray, y: np.ndarray, fitted: np.ndarray, rss: float) -> Iterator[Step]:
    left = (y - fitted).round(10)
    rows = [[i, *row] for i, row in enumerate(zip(x, y, fitted, left, left**2, strict=True), 1)]
    total = [say("sum", context="sheet"), "", "", "", round(left.sum(), 9), rss]
    yield Grid([say("row", context="sheet"), "x", "y", "h", "y − h", "(y − h)²"], [*rows, total])


def _explained_task(y: np.ndarray, rss: float) -> Task:
    deviations = (y - y.mean()).round(10)
    tss = float(deviations @ deviations)
    squares = Formula.join(" + ", [Formula("{}²", factor(d)) for d in deviations])
    return Task(
        say(
            "Find R² = 1 − RSS/TSS, where TSS is the sum of the squared deviations of y from its "
            "mean."
        ),
        say("R² = {value}.", value=number(1 - rss / tss)),
        {"R²": 1 - rss / tss},
        [
            Text(say("The mean of y is {mean}.", mean=number(y.mean()))),
            Formula("TSS = {} = {}", squares, tss),
            Formula("R² = 1 − {}/{} = {}", rss, tss, 1 - rss / tss),
        ],
        50,
    )
