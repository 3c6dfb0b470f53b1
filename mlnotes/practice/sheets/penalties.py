"""The worksheets on ridge regression and the lasso."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlnotes._language import say, sentences
from mlnotes._text import number, subscript
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.gains import DECIMALS
from mlnotes.practice.sheets.paper import Draft, Task, all_apart, clauses
from mlnotes.practice.sheets.stories import Plane, plane_table
from mlnotes.regression import Lasso, LinearRegression, Ridge
from mlnotes.regression.coordinate_descent import Visit, soft_threshold, sweep
from mlnotes.tables import Table
from mlnotes.working.formula import Formula
from mlnotes.working.regression.phrases import factor, symbol
from mlnotes.working.steps import Grid, Step, Text

PRODUCTS = {"x₁²": (0, 0), "x₂²": (1, 1), "x₁x₂": (0, 1), "x₁y": (0, 2), "x₂y": (1, 2)}


class Data:
    """A table of two features and a target, with its means taken off."""

    def __init__(self, table: Table) -> None:
        self.table, self.m = table, len(table)
        self.raw = np.column_stack([table[name] for name in table.names]).astype(float)
        self.means = self.raw.mean(axis=0)
        self.centred = self.raw - self.means
        self.X, self.y = self.centred[:, :2], self.centred[:, 2]
        self.XtX, self.Xty = self.X.T @ self.X, self.X.T @ self.y

    def fit(self, model: Any) -> Any:
        return model.fit(self.raw[:, :2], self.raw[:, 2])

    def is_fit_for(self, plane: Plane) -> bool:
        """Whether the features are correlated but distinct, and each leans as the story says."""
        (a, b), (_, c) = self.XtX
        leans = np.all(self.Xty * list(plane.directions.values()) > 0)
        return bool(leans and self.raw.min() > 0 and a * c <= 10 * b * b <= 8 * a * c)


def ridge_sheet(dice: Dice, plane: Plane) -> Draft | None:
    data, alpha = Data(plane_table(dice, plane)), dice.pick(range(1, 11))
    if not data.is_fit_for(plane):
        return None
    ridge = data.fit(Ridge(alpha))
    if not (_is_short(ridge.coef_) and all_apart([0, *np.abs(ridge.coef_)])):
        return None
    residuals = np.abs(data.y - data.X @ ridge.coef_)
    if np.any((residuals > 1e-9) & (residuals < 0.025)):  # its square would print as a power of ten
        return None
    least = data.fit(LinearRegression()).coef_
    is_exact = np.allclose(data.X @ least, data.y)
    if is_exact or not (all_apart([0, *np.abs(least)]) and all_apart([0, ridge.intercept_])):
        return None
    solve = Task(
        say(
            "Take α = {alpha}. Write down the equations (XᵀX + αI)θ = Xᵀy, and solve them.",
            alpha=alpha,
        ),
        say("{results}.", context="sheet", results=_coefficients(ridge.coef_)),
        _named(ridge.coef_),
        _solve(data, alpha, ridge.coef_),
        70,
    )
    tasks = [
        _centre_task(data),
        solve,
        _intercept_task(say("Find the intercept θ₀."), data, ridge),
        _objective_task(data, alpha, ridge.coef_),
        _shrinkage_task(data, least, ridge.coef_),
    ]
    return _draft(data, plane, say("Ridge regression minimises RSS + α(θ₁² + θ₂²)."), tasks)


def lasso_sheet(dice: Dice, plane: Plane) -> Draft | None:
    data = Data(plane_table(dice, plane))
    if not (data.is_fit_for(plane) and all_apart(np.abs(data.Xty) / data.m)):
        return None
    alphas = dice.shuffled([tenths / 10 for tenths in range(1, 21)])
    weak = next((alpha for alpha in alphas if _keeps_both(data, alpha)), None)
    strong = weak and next((a for a in alphas if a > weak and _drops_one(data, a)), None)
    if not (weak and strong):
        return None
    lasso = data.fit(Lasso(strong))
    if not all_apart([0, lasso.intercept_]):
        return None
    theta = np.array([visit.after for visit in _visits(data, weak, 1)])
    dropped = data.table.names[int(np.argmin(np.abs(lasso.coef_)))]
    one_sweep = Task(
        say(
            "Take α = {alpha:g}, and start at θ₁ = θ₂ = 0. Make one sweep of coordinate descent: "
            "update θ₁, and then θ₂.",
            alpha=weak,
        ),
        say(
            "{coefficients}. Both features are in, and further sweeps would adjust them.",
            coefficients=_coefficients(theta),
        ),
        _named(theta, " (one sweep)"),
        _sweeps(data, weak, 1),
        60,
    )
    converged = Task(
        say(
            "Start again from zero with α = {alpha:g}, and sweep until nothing changes. Which "
            "feature does the lasso drop?",
            alpha=strong,
        ),
        say(
            "{coefficients}. The lasso drops {feature}.",
            coefficients=_coefficients(lasso.coef_),
            feature=dropped,
        ),
        _named(lasso.coef_) | {"dropped": dropped},
        _sweeps(data, strong, 2),
        85,
    )
    tasks = [
        _centre_task(data),
        _covariance_task(data),
        one_sweep,
        converged,
        _intercept_task(say("Find the intercept θ₀ of that last fit."), data, lasso),
        _alpha_max_task(data),
    ]
    return _draft(data, plane, say("The lasso minimises RSS/(2m) + α(|θ₁| + |θ₂|)."), tasks)


def _draft(data: Data, plane: Plane, objective: str, tasks: list[Task]) -> Draft:
    x1, x2, y = data.table.names
    model = say(
        "Write x₁ for “{x1}”, x₂ for “{x2}” and y for “{y}”. The model is h = θ₀ + θ₁x₁ + θ₂x₂.",
        x1=x1,
        x2=x2,
        y=y,
    )
    rules = say("The intercept is not penalised. Many books write λ for α.")
    story = sentences([plane.opening, model, objective, rules, say(DECIMALS)])
    return Draft(data.table, story, tasks)


def _is_short(values: Any) -> bool:
    return np.allclose(values, np.round(values, 2), rtol=0, atol=1e-9)


def _named(theta: np.ndarray, note: str = "") -> dict[str, float | str]:
    return {f"θ{subscript(j)}{note}": value for j, value in enumerate(theta.tolist(), 1)}


def _coefficients(theta: np.ndarray) -> str:
    return say("θ₁ = {first} and θ₂ = {second}", first=number(theta[0]), second=number(theta[1]))


def _listed(figures: dict[str, float]) -> str:
    return clauses(f"{name} = {number(value)}" for name, value in figures.items())


def _centre_task(data: Data) -> Task:
    products = np.column_stack(
        [data.centred[:, i] * data.centred[:, j] for i, j in PRODUCTS.values()]
    )
    sums = {f"Σ{name}": float(total) for name, total in zip(PRODUCTS, products.sum(0), strict=True)}
    cells = np.hstack([data.centred, products])
    rows = [[i, *row] for i, row in enumerate(cells, 1)]
    x1, x2, y = map(number, data.means)
    return Task(
        say(
            "Centre the features and the target by subtracting their means. With the centred "
            "values, find Σx₁², Σx₂², Σx₁x₂, Σx₁y and Σx₂y."
        ),
        say("{results}.", context="sheet", results=_listed(sums)),
        dict(sums),
        [
            Text(say("The means of x₁, x₂ and y are {x1}, {x2} and {y}.", x1=x1, x2=x2, y=y)),
            Grid(
                [say("row", context="sheet"), "x₁", "x₂", "y", *PRODUCTS],
                [*rows, [say("sum", context="sheet"), *cells.sum(axis=0)]],
            ),
        ],
        65,
    )


def _intercept_task(question: str, data: Data, model: Any) -> Task:
    (x1, x2, y), (first, second) = data.means, map(factor, model.coef_)
    return Task(
        question,
        say("θ₀ = {intercept}.", intercept=number(model.intercept_)),
        {"θ₀": float(model.intercept_)},
        [
            Text(
                say("The fit passes through the means, so subtract their prediction from y's mean.")
            ),
            Formula("θ₀ = {} − {} × {} − {} × {} = {}", y, first, x1, second, x2, model.intercept_),
        ],
        22,
    )


def _solve(data: Data, alpha: float, theta: np.ndarray) -> Iterator[Step]:
    (a, b), (_, c) = data.XtX + alpha * np.eye(2)
    (p, q), determinant = data.Xty, a * c - b * b
    if alpha:
        yield Text(
            say("The sums of squares are the diagonal of XᵀX. Add {alpha} to each.", alpha=alpha)
        )
    yield Formula("{} θ₁ + {} θ₂ = {}", a, factor(b), p)
    yield Formula("{} θ₁ + {} θ₂ = {}", b, c, q)
    yield Text(
        say("Eliminate each unknown in turn. Both fractions have the determinant below them.")
    )
    yield Formula("det = {} × {} − {}² = {}", a, c, factor(b), determinant)
    for j, (diagonal, own, other) in enumerate([(c, p, q), (a, q, p)]):
        top = Formula("({} × {} − {} × {})", diagonal, *map(factor, (own, b, other)))
        parts = top, determinant, diagonal * own - b * other, determinant, theta[j]
        yield Formula("{} = {}/{} = {}/{} = {}", symbol("θ", j + 1), *parts)


def _objective_task(data: Data, alpha: float, theta: np.ndarray) -> Task:
    h = (data.means[2] + data.X @ theta).round(10)
    residuals = data.raw[:, 2] - h
    rss, penalty = float(residuals @ residuals), float(alpha * theta @ theta)
    rows = [[i + 1, data.raw[i, 2], h[i], left, left**2] for i, left in enumerate(residuals)]
    return Task(
        say("Find the RSS of that fit, and the value of the objective that ridge has minimised."),
        say(
            "RSS = {rss}, and the objective is {objective}.",
            rss=number(rss),
            objective=number(rss + penalty),
        ),
        {"RSS": rss, "objective": rss + penalty},
        [
            Grid(
                [say("row", context="sheet"), "y", "h", "y − h", "(y − h)²"],
                [*rows, [say("sum", context="sheet"), "", "", "", rss]],
            ),
            Formula(
                say("objective = {} + {} × ({}) = {}"), rss, alpha, _squares(theta), rss + penalty
            ),
        ],
        60,
    )


def _shrinkage_task(data: Data, least: np.ndarray, ridge: np.ndarray) -> Task:
    before, after = float(least @ least), float(ridge @ ridge)
    return Task(
        say(
            "Solve the equations again with α = 0, which is least squares. Compare θ₁² + θ₂² for "
            "the two fits."
        ),
        say(
            "{coefficients}. Ridge shrinks θ₁² + θ₂² from {before} to {after}.",
            coefficients=_coefficients(least),
            before=number(before),
            after=number(after),
        ),
        _named(least, " (least squares)") | {"Σθ² (least squares)": before, "Σθ²": after},
        [
            *_solve(data, 0, least),
            Text(say("For least squares, and then for ridge:")),
            Formula("θ₁² + θ₂² = {} = {}", _squares(least), before),
            Formula("θ₁² + θ₂² = {} = {}", _squares(ridge), after),
        ],
        65,
    )


def _squares(theta: np.ndarray) -> Formula:
    return Formula("{}² + {}²", *map(factor, theta))


def _visits(data: Data, alpha: float, sweeps: int) -> list[Visit]:
    theta = np.zeros(2)
    return [visit for _ in range(sweeps) for visit in sweep(data.X, data.y, theta, alpha)]


def _is_tidy(visits: list[Visit], alpha: float) -> bool:
    """Whether each coefficient has two decimals, and no z is close to zero or to the threshold."""
    return all(_is_short(v.after) and all_apart([0, abs(v.z), alpha]) for v in visits)


def _keeps_both(data: Data, alpha: float) -> bool:
    visits = _visits(data, alpha, 1)
    return all(visit.after for visit in visits) and _is_tidy(visits, alpha)


def _drops_one(data: Data, alpha: float) -> bool:
    """Whether the first sweep leaves one feature out, and the second changes nothing."""
    visits = _visits(data, alpha, 2)
    first, second = np.reshape([visit.after for visit in visits], (2, 2))
    return np.count_nonzero(first) == 1 and _is_tidy(visits, alpha) and np.allclose(first, second)


def _covariance_task(data: Data) -> Task:
    s, z, shared = data.XtX.diagonal() / data.m, data.Xty / data.m, data.XtX[0, 1] / data.m

    def working() -> Iterator[Step]:
        for j in range(2):
            yield Formula("{} = {}/{} = {}", symbol("s", j + 1), data.XtX[j, j], data.m, s[j])
        yield Text(
            say("Each z is the feature's covariance with what the other feature leaves of y.")
        )
        yield Formula("z₁ = (Σx₁y − θ₂ Σx₁x₂)/m = {} − {} θ₂", z[0], factor(shared))
        yield Formula("z₂ = (Σx₂y − θ₁ Σx₁x₂)/m = {} − {} θ₁", z[1], factor(shared))

    variances = {"s₁": float(s[0]), "s₂": float(s[1])}
    term = f"{'−' if shared > 0 else '+'} {number(abs(shared))}"
    return Task(
        say(
            "Coordinate descent sets each θ to S(z, α)/s. Here S is soft-thresholding, s is the "
            "feature's variance, and z is its covariance with the partial residual; both divide "
            "by m = {m}. Find s₁ and s₂. Write z₁ in terms of θ₂, and z₂ in terms of θ₁.",
            m=data.m,
        ),
        say(
            "{variances}. z₁ = {z1} {term}θ₂ and z₂ = {z2} {term}θ₁.",
            variances=_listed(variances),
            z1=number(z[0]),
            term=term,
            z2=number(z[1]),
        ),
        {**variances, "z₁ at the start": float(z[0]), "z₂ at the start": float(z[1])},
        working(),
        40,
    )


def _sweeps(data: Data, alpha: float, sweeps: int) -> Iterator[Step]:
    other, shared = 0.0, factor(data.XtX[0, 1] / data.m)
    for turn, (j, z, after) in enumerate(_visits(data, alpha, sweeps)):
        if turn == 2:
            yield Text(say("Sweep again."))
        s, alone = data.XtX[j, j] / data.m, data.Xty[j] / data.m
        yield Formula("{} = {} − {} × {} = {}", symbol("z", j + 1), alone, shared, factor(other), z)
        parts = Formula("S({}, {})", z, alpha), s, soft_threshold(z, alpha), s, after
        yield Formula("{} ← {}/{} = {}/{} = {}", symbol("θ", j + 1), *parts)
        other = after
    if sweeps > 1:
        yield Text(say("That sweep changed nothing, so this is the minimum."))


def _alpha_max_task(data: Data) -> Task:
    sizes = np.abs(data.Xty) / data.m
    return Task(
        say("What is the smallest α at which the lasso sets both coefficients to zero?"),
        say("α = {alpha}.", alpha=number(sizes.max())),
        {"α_max": float(sizes.max())},
        [
            Text(
                say(
                    "With θ₁ = θ₂ = 0, a coefficient stays at zero as long as its |z| is at most α."
                )
            ),
            Formula("α = max({}, {}) = {}", *sizes, sizes.max()),
        ],
        22,
    )
