"""The working of the methods that solve normal equations: plain, polynomial and weighted."""

from typing import Any

import numpy as np

from mlnotes._language import later, say
from mlnotes._text import label, number
from mlnotes.regression import LinearRegression, LocallyWeighted, PolynomialRegression
from mlnotes.regression.inputs import Coded, TrainingSet, Weights
from mlnotes.working.formula import in_units
from mlnotes.working.narrators import narrates
from mlnotes.working.regression import phrases
from mlnotes.working.regression.frame import titled
from mlnotes.working.regression.phrases import FEATURES_SHOWN, ROWS_SHOWN, Steps, products
from mlnotes.working.steps import Text, named


@narrates(LinearRegression)
@titled(later("Least squares"))
def linear(model: LinearRegression, training: TrainingSet) -> Steps:
    _, X, y, weights = training
    yield phrases.legend(training.names, model.fit_intercept)
    yield from _normal_equations(X, y, weights, model.fit_intercept)
    if model.rank_ < X.shape[1]:
        yield Text(
            say(
                "The features have rank {rank}, not {n}, so the equations have many solutions. "
                "This one has the smallest coefficients.",
                rank=model.rank_,
                n=X.shape[1],
            )
        )
    else:
        yield Text(say("Solving them gives the fit."))
    yield phrases.fitted_line(model, training)
    yield from phrases.residuals(y, model.predict(Coded(X)), weights)


@narrates(PolynomialRegression)
@titled(later("Polynomial regression"))
def polynomial(model: PolynomialRegression, training: TrainingSet) -> Steps:
    _, X, y, weights = training
    yield Text(say("Treat each power as a feature of its own. The rest is least squares."))
    yield phrases.legend(model.terms_)
    with np.errstate(all="ignore"):
        largest = np.prod(np.abs(X).max(axis=0) ** model.powers_, axis=1)
    if len(largest) < FEATURES_SHOWN and np.all(largest < 1e100):
        powers = np.prod(X[:, None, :] ** model.powers_, axis=2)
        yield from _normal_equations(powers, y, weights, has_intercept=True)
        theta = phrases.paper_theta(model.intercept_, model.coef_, powers, y)
    else:
        if weights is not None:
            yield Text(say(phrases.WEIGHTED))
        yield Text(say("The normal equations XᵀXθ = Xᵀy are too large to write out."))
        theta = np.append(model.intercept_, model.coef_)
    if model.rank_ < len(model.terms_):
        yield Text(
            say("These examples do not fix every coefficient. This is one of many solutions.")
        )
    else:
        yield Text(say("Solving them gives the fit."))
    yield phrases.line(theta, model.terms_, largest[None], y)
    yield from phrases.residuals(y, model.predict(Coded(X)), weights)


@narrates(LocallyWeighted)
@titled(later("Locally weighted regression"))
def local(model: LocallyWeighted, training: TrainingSet, query: Any = None) -> Steps:
    _, X, y, sample_weight = training
    point, tau, fit = model.line_at(Coded(X[[len(X) // 2]]) if query is None else query)
    offsets = X - point
    if model.coding_.factors:
        yield Text(
            say("Each feature in which two examples have different categories adds 1 to d².")
        )
        offsets = offsets @ model.coding_.equidistant()
    squared = np.sum(offsets**2, axis=1)
    counted = np.arange(len(X)) if sample_weight is None else np.flatnonzero(sample_weight)
    yield _query(training.names, point, len(X) // 2 + 1 if query is None else None)
    yield in_units("w = exp(−d² / (2τ²)) = exp(−d² / (2 × {}²))", tau)
    if sample_weight is not None:
        yield Text(say("Each w is then multiplied by the example's sample weight."))
    nearest = np.exp(-float(squared[counted].min()) / tau / tau / 2)
    if nearest < 1e-3:
        yield Text(say("All are tiny. Divide them by the largest, which does not change the line."))
    weights = phrases.tidy(fit.weights, fit.weights.max()) * (nearest if nearest >= 1e-3 else 1)
    shown = np.sort(np.argsort(squared, kind="stable")[:ROWS_SHOWN])
    rows = [[i + 1, y[i], squared[i], number(weights[i])] for i in shown]
    yield phrases.shortened([say("example"), "y", "d²", "w"], rows)
    if len(X) > ROWS_SHOWN:
        yield Text(
            say(
                "These are the {shown} nearest of {m} examples. All are counted.",
                shown=ROWS_SHOWN,
                m=len(X),
            )
        )
    yield phrases.legend(training.names)
    yield Text(say("The weighted normal equations XᵀWXθ = XᵀWy count each example w times."))
    design = phrases.with_ones(X)
    if design.shape[1] > FEATURES_SHOWN:
        yield phrases.too_many(design.shape[1])
    else:
        weighted = weights[:, None] * design
        yield from phrases.equations(products(weighted, design), products(weighted, y))
    if fit.rank < X.shape[1]:
        yield Text(
            say("Too few examples have weight to fix the line, so take the flattest best fit.")
        )
    else:
        yield Text(say("Solving them gives this query's own line."))
    yield phrases.line(phrases.paper_theta(fit.intercept, fit.coef, X, y), training.names, X, y)
    yield Text(say("Its value at the query is the prediction."))
    yield in_units(say("h(query) = {}"), phrases.tidy(fit.prediction, np.abs(y).max()))


def _query(names: list[str], point: np.ndarray, example: int | None) -> Text:
    values = [f"{named(name)} = {label(value)}" for name, value in zip(names, point, strict=True)]
    at = say(", ", context="between clauses").join(values)
    if example is not None:
        at = say("{point} (example {n}; pass query= for another)", point=at, n=example)
    return Text(
        say("The query is {point}. An example at distance d from it has the weight", point=at)
    )


def _normal_equations(X: np.ndarray, y: np.ndarray, weights: Weights, has_intercept: bool) -> Steps:
    design = phrases.with_ones(X) if has_intercept else X
    if weights is not None:
        yield Text(say(phrases.WEIGHTED))
        design, y = np.sqrt(weights)[:, None] * design, np.sqrt(weights) * y
    yield Text(_zero_gradient(has_intercept, is_weighted=weights is not None))
    if design.shape[1] > FEATURES_SHOWN:  # XᵀX can be far larger than the table
        yield phrases.too_many(design.shape[1])
        return
    gram, moments = products(design, design), products(design, y)
    yield from phrases.matrices(gram, moments)
    yield Text(say("Written out, these are the normal equations."))
    yield from phrases.equations(gram, moments, first=0 if has_intercept else 1)


def _zero_gradient(has_intercept: bool, is_weighted: bool) -> str:
    if not has_intercept:
        return say("The gradient of the loss is zero when XᵀXθ = Xᵀy.")
    if is_weighted:
        return say(
            "The gradient of the loss is zero when XᵀXθ = Xᵀy, where X started with a column of "
            "ones."
        )
    return say(
        "The gradient of the loss is zero when XᵀXθ = Xᵀy, where X starts with a column of ones."
    )
