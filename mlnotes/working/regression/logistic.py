"""The working of logistic regression: the model, its loss, the steps and one prediction."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlnotes._checks import InputError, check_number
from mlnotes._language import later, say, sentences
from mlnotes._text import counted, figures, label, listed, number, subscript
from mlnotes.regression import LogisticRegression
from mlnotes.regression.inputs import TrainingSet
from mlnotes.regression.logistic import SEPARATIONS, Replay
from mlnotes.regression.logistic_loss import sigmoid, softmax
from mlnotes.working.formula import Formula, in_units
from mlnotes.working.narrators import narrates
from mlnotes.working.regression import phrases
from mlnotes.working.regression.frame import titled
from mlnotes.working.regression.phrases import FEATURES_SHOWN, ROWS_SHOWN, Steps, factor, symbol
from mlnotes.working.steps import Grid, Heading, Text, named

TERMS_SHOWN, CLASSES_SHOWN = 8, 6
NEWTON = later(
    "Each step is θ ← θ − A⁻¹∇J, where A is the Hessian, the matrix of J's second derivatives. "
    "A step that would not lower J is halved until it does."
)


@narrates(LogisticRegression)
@titled(later("Logistic regression"))
def logistic(
    model: LogisticRegression,
    training: TrainingSet,
    row: Any = None,
    learning_rate: float | None = None,
    steps: int = 1,
) -> Steps:
    check_number(steps, "steps", at_least=0, at_most=1000, whole=True)
    fit, classes = model.replay(training), [label(name) for name in model.classes_]
    if learning_rate is None and steps != 1:
        raise InputError(
            say("counts steps of gradient descent."), say("Give a learning_rate."), subject="steps"
        )
    if learning_rate is not None:
        check_number(learning_rate, "learning_rate", above=0)
        if len(classes) > 2:
            raise InputError(
                say("is for two classes only."),
                say("Leave it out.", context="an argument"),
                subject="learning_rate",
            )
    x = fit.training.X[0] if row is None else model.features_of([row])[0]

    yield from _model_and_loss(fit, classes)
    if len(classes) == 2:
        yield from _by_hand(fit, learning_rate, steps)
    yield Heading(say("Newton's method"), 2)
    yield from _newton(fit, len(classes))
    yield Heading(say("The fitted model"), 2)
    yield from _coefficients(model, fit.training, classes)
    yield Heading(say("A prediction"), 2)
    yield Text(
        say("Take the first training example." if row is None else "Take the example given.")
    )
    yield from _prediction(model, x, classes)


def _model_and_loss(fit: Replay, classes: list[str]) -> Steps:
    if len(classes) == 2:
        yield Text(
            say(
                "Write y = 1 for class {positive} and y = 0 for class {negative}. The sigmoid "
                "turns an example's score z into h, the probability that y is 1. Its log loss is "
                "L.",
                positive=classes[1],
                negative=classes[0],
            )
        )
        yield Formula("z = θᵀx")
        yield Formula("h = σ(z) = 1 / (1 + exp(−z))")
        yield Formula("L = −y ln(h) − (1 − y) ln(1 − h)")
    else:
        yield Text(
            say(
                "Each of the {k} classes ({classes}) has its own θ, and so its own score z. The "
                "softmax turns the scores into probabilities. An example's log loss is L.",
                k=len(classes),
                classes=listed([named(name) for name in classes]),
            )
        )
        yield Formula("z = θᵀx")
        yield Formula("hⱼ = exp(zⱼ) / Σ exp(z)")
        yield Formula(say("L = −ln(h of the true class)"))
    yield phrases.legend(fit.training.names, fit.fit_intercept)
    if fit.training.weights is not None:
        yield Text(say("An example with sample weight w counts w times in every sum, and in m."))
    m = _weights(fit).sum()
    if np.isinf(fit.C):
        yield Text(say("There is no penalty, so the fit minimises the mean log loss."))
        yield in_units("J = (Σ L) / m = (Σ L) / {}", m)
    else:
        yield Text(say("The fit minimises the mean log loss plus a penalty on every θ but θ₀."))
        yield in_units("J = (Σ L + Σ θ² / (2C)) / m = (Σ L + Σ θ² / {}) / {}", 2 * fit.C, m)


def _by_hand(fit: Replay, rate: float | None, steps: int) -> Steps:
    """The gradient at θ = 0, and the steps of gradient descent if there is a learning rate."""
    X, y, weights = fit.training.X, fit.training.y, _weights(fit)
    X, first = (phrases.with_ones(X), 0) if fit.fit_intercept else (X, 1)
    theta = np.zeros(X.shape[1])
    is_penalised = np.arange(first, first + len(theta)) > 0
    for count in range(1, 2 if rate is None else steps + 1):
        yield Heading(
            say("The gradient at θ = 0" if rate is None else "Gradient step {n}", n=count), 2
        )
        z = X @ theta
        h, penalty = sigmoid(z), theta * is_penalised / fit.C
        errors = weights * (h - y)
        error_name = "h − y" if fit.training.weights is None else "w(h − y)"
        header = [say("example"), "z", "h", "y", error_name]
        rows = list(zip(range(1, TERMS_SHOWN + 2), z, h, y, errors, strict=False))
        yield phrases.shortened(header, rows, TERMS_SHOWN)
        how = say("Each partial derivative is the mean of the errors times that feature's values.")
        yield Text(sentences([how, say("The penalty adds θ/C to the sum.") * bool(penalty.any())]))
        gradient = (phrases.products(X, errors) + penalty) / weights.sum()
        shown = range(min(len(theta), FEATURES_SHOWN))
        for j in shown:
            pairs = zip(errors[:TERMS_SHOWN], X[:, j], strict=False)
            terms = [Formula("{} × {}", factor(error), factor(value)) for error, value in pairs]
            terms += [Formula("…")] * (len(y) > TERMS_SHOWN)
            terms += [factor(penalty[j])] * bool(penalty[j])
            parts = symbol("θ", j + first), Formula.join(" + ", terms), weights.sum(), gradient[j]
            yield in_units("∂J / ∂{} = ({}) / {} = {}", *parts)
        if rate is not None:
            before, theta = theta, phrases.tidy(theta - rate * gradient, theta)
            if not np.all(np.abs(theta) < 1e100):
                raise InputError(
                    say("makes descent diverge."), say("Lower it."), subject="learning_rate"
                )
            yield Text(say("Move every θ against the gradient, all from the same old values."))
            for j in shown:
                move = before[j], rate, factor(gradient[j]), theta[j]
                yield in_units("{} ← {} − {} × {} = {}", symbol("θ", j + first), *move)
        if len(theta) > FEATURES_SHOWN:
            yield Text(say("The other {n} follow in the same way.", n=len(theta) - FEATURES_SHOWN))


def _newton(fit: Replay, k: int) -> Steps:
    yield Text(
        say(
            "The fit uses the curvature as well as the gradient, so it needs no learning rate. It "
            "starts from θ = 0, where every class has probability 1/{k} and J = ln {k}.",
            k=k,
        )
    )
    yield Text(say(NEWTON))
    n = len(fit.training.names)
    shown = range(not fit.fit_intercept, n + 1) if k == 2 and n <= 4 else range(0)
    rows: list[list[Any]] = [[0, *[0] * len(shown), np.log(k)]]
    for count, step in enumerate(fit.steps, 1):
        theta = _on_paper(step.intercept, step.coef, fit.training.X)[0] if shown else np.empty(0)
        rows.append([count, *theta[shown.start :], step.loss])
    header = [say("step", context="number of a step"), *[f"θ{subscript(j)}" for j in shown], "J"]
    cells: list[list[str]] = [[figures(cell) for cell in row] for row in rows]
    if len(cells) > ROWS_SHOWN:
        cells[ROWS_SHOWN - 2 : -1] = [["…"] * len(header)]
    yield Grid(header, cells)
    if step.ending in SEPARATIONS:
        why = say("So J has no minimum, and the size of the coefficients below means nothing.")
        yield Text(sentences([say(SEPARATIONS[step.ending]), why]))
    elif step.ending == "minimum":
        yield Text(
            say(
                "After {steps} the gradient is zero. J is convex, so this is its minimum.",
                steps=counted(count, "step"),
            )
        )
    else:
        yield Text(
            say(
                "The fit stops after {steps}, before it has converged.",
                steps=counted(count, "step"),
            )
        )


def _coefficients(model: LogisticRegression, training: TrainingSet, classes: list[str]) -> Steps:
    theta = _on_paper(model.intercept_, model.coef_, training.X)
    terms = [say("intercept"), *training.names]
    if len(classes) == 2:
        yield Text(
            say(
                "Adding 1 to a feature, with the others fixed, multiplies the odds of class "
                "{positive} by exp(θ). For the intercept, it is the odds when all are 0.",
                positive=classes[1],
            )
        )
        with np.errstate(over="ignore"):
            rows = list(zip(terms, _usable(theta[0], training.X), np.exp(theta[0]), strict=True))
        yield phrases.shortened([say("term", context="of a model"), "θ", "exp(θ)"], rows, 100)
        return
    yield Text(
        say("Only differences between scores matter, so each term's θs are made to add up to 0.")
    )
    columns = [_usable(column, training.X) for column in theta[:CLASSES_SHOWN]]
    header = [say("term", context="of a model"), *classes[:CLASSES_SHOWN]]
    yield phrases.shortened(header, list(zip(terms, *columns, strict=True)), 100)
    if len(classes) > CLASSES_SHOWN:
        yield Text(say("The coefficients of all {k} classes are in coef_.", k=len(classes)))


def _prediction(model: LogisticRegression, x: np.ndarray, classes: list[str]) -> Steps:
    theta = _on_paper(model.intercept_, model.coef_, x[None])
    z = phrases.products(theta.T, np.append(1, x))
    if len(classes) == 2:
        yield in_units("z = {} = {}", _score(theta[0], x), z[0])
        yield Formula("h = 1 / (1 + exp({})) = {}", figures(-z[0]), float(sigmoid(z[0])))
        predicted = classes[int(x @ model.coef_[0] + model.intercept_[0] > 0)]
        yield Text(_verdict(z[0], predicted))
        return
    h, order = softmax(z), np.argsort(-z, kind="stable")
    yield in_units("z({}) = {} = {}", classes[order[0]], _score(theta[order[0]], x), z[order[0]])
    powers = np.exp(z - z.max())
    yield Text(
        say(
            "Score the other classes in the same way. Subtracting the top score changes no "
            "probability, and keeps exp small. Then divide by the total, {total}.",
            total=figures(powers.sum()),
        )
    )
    rows = [[classes[j], z[j], powers[j], number(h[j])] for j in order[: ROWS_SHOWN + 1]]
    yield phrases.shortened([say("class"), "z", say("exp(z − top)"), "h"], rows)
    yield Text(say("Predict the most probable class, {label}.", label=classes[order[0]]))


def _verdict(z: float, predicted: str) -> str:
    if z == 0:
        return say(
            "That is exactly 0.5. The classes tie, up to rounding error. Predict {predicted}.",
            predicted=predicted,
        )
    if z > 0:
        return say("That is above 0.5. Predict {predicted}.", predicted=predicted)
    return say("That is below 0.5. Predict {predicted}.", predicted=predicted)


def _score(theta: np.ndarray, x: np.ndarray) -> Formula:
    def terms() -> Iterator[Formula]:
        intercept, *coefficients = _usable(theta[: ROWS_SHOWN + 1], x[None, :ROWS_SHOWN])
        yield Formula("{}", intercept)
        for text, value in zip(coefficients, x, strict=False):
            yield Formula("({}) × {}" if text[0] == "−" else "{} × {}", text, factor(value))
        if len(x) > ROWS_SHOWN:
            yield Formula("…")

    return Formula.join(" + ", terms())


def _on_paper(intercepts: np.ndarray, coef: np.ndarray, X: np.ndarray) -> np.ndarray:
    """A row of θ for each score, with 0 where a term adds only rounding error to it."""
    theta = np.column_stack([intercepts, coef])
    sizes = np.append(1, np.abs(X).max(axis=0))
    return np.where((np.abs(theta) * sizes < 1e-12) & (sizes > 0), 0.0, theta)


def _usable(theta: np.ndarray, X: np.ndarray) -> list[Any]:
    """θ with enough digits to give a score to about three decimals."""
    return phrases.usable(theta, X, np.array([0.0, 1.0]))


def _weights(fit: Replay) -> np.ndarray:
    weights = fit.training.weights
    return np.ones(len(fit.training.y)) if weights is None else weights
