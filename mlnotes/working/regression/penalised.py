"""The working of ridge, the lasso and the elastic net, and of choosing their penalty."""

from itertools import islice

import numpy as np

from mlnotes._checks import check_number
from mlnotes._language import later, say, sentences
from mlnotes._text import counted, figures
from mlnotes.regression import ElasticNet, ElasticNetCV, Lasso, Ridge, active_set
from mlnotes.regression.active_set import Problem
from mlnotes.regression.coordinate_descent import Visit
from mlnotes.regression.cross_validated import CrossValidated
from mlnotes.regression.inputs import TrainingSet
from mlnotes.regression.linear import Centred, LinearModel, relative
from mlnotes.working.formula import Formula, in_units
from mlnotes.working.narrators import narrates
from mlnotes.working.regression import phrases
from mlnotes.working.regression.frame import titled
from mlnotes.working.regression.phrases import FEATURES_SHOWN, ROWS_SHOWN, Steps, symbol, tidy
from mlnotes.working.steps import Grid, Heading, Text


@narrates(Ridge)
@titled(later("Ridge regression"))
def ridge(model: Ridge, training: TrainingSet) -> Steps:
    _, X, y, weights = training
    data = Centred(X, y, model.fit_intercept, weights)
    yield from _centring(training, data)
    yield Text(
        say(
            "The penalty adds α = {alpha} to the diagonal: (XᵀX + αI)θ = Xᵀy.",
            alpha=figures(model.alpha),
        )
    )
    if X.shape[1] <= FEATURES_SHOWN:
        gram, moments = phrases.products(data.X, data.X), phrases.products(data.X, data.y)
        yield from phrases.matrices(gram, moments)
        yield from phrases.equations(gram + model.alpha * np.eye(len(gram)), moments, first=1)
    yield Text(say("Solving these equations gives the coefficients."))
    yield from _result(model, data, training)


def first_sweeps(model: ElasticNet, training: TrainingSet, sweeps: int = 2) -> Steps:
    check_number(sweeps, "sweeps", at_least=0, whole=True)
    data = Centred(training.X, training.y, model.fit_intercept, relative(training.weights))
    problem = Problem(data)
    l1, l2 = model.alpha * model.l1_ratio, model.alpha * (1 - model.l1_ratio)
    if training.weights is not None:
        yield Text(say(phrases.RELATIVE))
    yield from _centring(training, data)
    yield Text(
        say(
            "Start with every coefficient at 0, and visit the features in turn. For each, z is its "
            "inner product with the partial residual (what the other features leave of y), divided "
            "by m, and s is the mean of its squares. Soft-thresholding, S, moves z towards 0 by "
            "{l1} and stops at 0.",
            l1=figures(l1),
        )
    )
    if model.l1_ratio == 1:
        yield in_units("θⱼ ← S(z, α) / s")
    else:
        yield in_units("θⱼ ← S(z, αρ) / (s + α(1 − ρ))")
    theta = np.zeros(problem.n)
    records = active_set.sweeps(problem, model.alpha, model.l1_ratio, theta)
    for count, record in enumerate(islice(records, min(sweeps, model.n_iter_)), 1):
        yield Heading(say("Sweep {n}", n=count), 2)
        if len(record.visits) < problem.n:
            yield Text(say("With so many features, visit only those at 0 with the largest |z|."))
        for visit in record.visits[:ROWS_SHOWN]:
            yield _visit(visit, problem, l1, l2)
        if len(record.visits) > ROWS_SHOWN:
            yield Text(
                say("The other {n} visits go the same way.", n=len(record.visits) - ROWS_SHOWN)
            )
        for visit in record.visits:
            theta[visit.feature] = visit.after
        if not np.allclose(theta, record.theta, rtol=1e-9, atol=0):
            yield Text(
                say(
                    "More sweeps would creep towards the best values that keep these signs. Those "
                    "solve a set of linear equations, so go straight there, stopping any at 0 that "
                    "would change sign."
                )
            )
            yield phrases.shortened(
                [say("feature"), "θ"], list(zip(training.names, record.theta, strict=True))
            )
        theta = record.theta.copy()
    yield from _optimality(model, training.names, problem, l1, l2)
    yield from _result(model, data, training)


narrates(Lasso)(titled(later("The lasso"))(first_sweeps))
narrates(ElasticNet)(titled(later("The elastic net"))(first_sweeps))


@narrates(CrossValidated)
@titled(later("Choosing the penalty"))
def cross_validation(model: CrossValidated, training: TrainingSet) -> Steps:
    alphas, means = model.alphas_, model.mse_path_.mean(axis=-1)
    if isinstance(model, ElasticNetCV) and means.ndim == 2:
        lowest = means.min(axis=1)
        yield Text(say("Each ratio ρ gets a search for α of its own."))
        scores = list(zip(model.l1_ratio, lowest, strict=True))
        yield phrases.shortened(["ρ", say("lowest validation error")], scores)
        yield Text(
            say(
                "The lowest is at ρ = {ratio}, whose search follows.",
                ratio=figures(model.l1_ratio_),
            )
        )
        alphas, means = (
            np.broadcast_to(alphas, means.shape)[lowest.argmin()],
            means[lowest.argmin()],
        )
    yield Text(
        say(
            "For each of {n} penalties, hold out each of {k} folds in turn, fit the other "
            "examples, and average the mean squared errors on the folds.",
            n=len(means),
            k=model.mse_path_.shape[-1],
        )
    )
    if training.weights is not None:
        yield Text(say("The fits and each fold's error use the sample weights."))
    notes = {
        model.alpha_1se_: say("within one standard error"),
        model.alpha_: say("lowest", context="error"),
    }
    every = -(-len(means) // ROWS_SHOWN)
    rows = [
        [figures(alpha), figures(mean), notes.get(alpha, "")]
        for place, (alpha, mean) in enumerate(zip(alphas, means, strict=True))
        if place % every == 0 or alpha in notes
    ]
    yield Grid(["α", say("validation error"), say("note", context="remark")], rows)
    yield Text(say("Fit all the examples with α = {alpha}.", alpha=figures(model.alpha_)))
    yield phrases.fitted_line(model, training)


def _visit(visit: Visit, problem: Problem, l1: float, l2: float) -> Formula:
    j = visit.feature
    if problem.mean_squares[j] == 0:
        why = say("since the feature does not vary")
        return Formula(say("{} ← 0, {}"), symbol("θ", j + 1), why)
    z = tidy(visit.z, problem.spreads[j] * problem.y_spread)
    divisor = problem.mean_squares[j] + l2
    parts = z, l1, divisor, visit.after * divisor, divisor, visit.after
    return in_units("{} ← S({}, {}) / {} = {} / {} = {}", symbol("θ", j + 1), *parts)


def _optimality(
    model: ElasticNet, names: list[str], problem: Problem, l1: float, l2: float
) -> Steps:
    yield Heading(say("The check", context="of optimality"), 2)
    took = say("The fit took {sweeps}.", sweeps=counted(model.n_iter_, "sweep"))
    let = say(
        "Let g be a feature's inner product with the residual, divided by m, less {l2} × θ."
        if l2
        else "Let g be a feature's inner product with the residual, divided by m.",
        l2=figures(l2),
    )
    conditions = say(
        "At the minimum, g is ±{l1} if the coefficient is not 0, and no larger in size if it is. "
        "These are the optimality (KKT) conditions.",
        l1=figures(l1),
    )
    yield Text(sentences([took, let, conditions]))
    g = problem.inner_products(model.coef_) - l2 * model.coef_
    g = tidy(g, 100 * problem.spreads * problem.y_spread)
    rows = sorted(zip(names, model.coef_, g, strict=True), key=lambda row: row[1] == 0)
    yield phrases.shortened([say("feature"), "θ", "g"], rows)
    if active_set.violations(problem, model.coef_, l1, l2).max() > model.tol:
        yield Text(say("That does not hold yet: the sweeps stopped at max_iter."))


def _centring(training: TrainingSet, data: Centred) -> Steps:
    yield phrases.legend(training.names, data.has_intercept)
    if data.has_intercept:
        yield Text(
            say(
                "The intercept is not penalised. Set it aside by subtracting every mean."
                if training.weights is None
                else "The intercept is not penalised. Set it aside by subtracting every weighted "
                "mean."
            )
        )
        means = tidy(data.x_means, np.abs(data.X).max(axis=0))
        rows = [
            ("y", tidy(data.y_mean, np.abs(data.y).max())),
            *zip(training.names, means, strict=True),
        ]
        yield phrases.shortened([say("variable"), say("mean", context="average")], rows)
    if training.weights is not None:
        yield Text(say(phrases.WEIGHTED))


def _result(model: LinearModel, data: Centred, training: TrainingSet) -> Steps:
    if data.has_intercept:
        yield Text(say("The intercept puts the line through the point of means."))
    yield phrases.fitted_line(model, training)
