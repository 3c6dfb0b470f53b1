"""The working of gradient descent: its first steps in full, and how it ended."""

from itertools import islice

import numpy as np

from mlnotes._checks import check_number
from mlnotes._language import later, say, sentences
from mlnotes._text import counted, figures
from mlnotes.regression import GradientDescent
from mlnotes.regression.descent import Update, loss
from mlnotes.regression.gradient_descent import SETTLED
from mlnotes.regression.inputs import TrainingSet
from mlnotes.regression.landscape import Landscape
from mlnotes.working.formula import Formula, in_units
from mlnotes.working.narrators import narrates
from mlnotes.working.regression import phrases
from mlnotes.working.regression.frame import titled
from mlnotes.working.regression.phrases import FEATURES_SHOWN, Steps, factor, symbol, tidy
from mlnotes.working.steps import Heading, Text

TERMS_SHOWN = 8


@narrates(GradientDescent)
@titled(later("Gradient descent"))
def first_steps(model: GradientDescent, training: TrainingSet, steps: int = 3) -> Steps:
    check_number(steps, "steps", at_least=0, at_most=1000, whole=True)
    landscape, updates, tol = model.replay(training)
    has_ones = model.fit_intercept and not landscape.scaled
    if landscape.scaled:
        yield from _scaling(training.names, landscape)
    if landscape.mixtures is None:
        yield phrases.legend(training.names, has_ones)
    else:
        yield Text(
            say(
                "These features are so correlated that descent would still crawl. So replace them "
                "by {n} uncorrelated linear combinations of them, with one θ for each.",
                n=landscape.X.shape[1],
            )
        )
    if training.weights is not None:
        yield Text(say(phrases.RELATIVE))
        yield Text(say(phrases.WEIGHTED))
    start = loss(landscape.X, landscape.y, np.zeros(landscape.X.shape[1]))
    yield Text(
        say(
            "Start with every θ at 0, where J = {loss}. The learning rate is η = {rate}, and batch "
            "descent needs it below 2/λmax = {limit}.",
            loss=figures(start),
            rate=figures(model.learning_rate_),
            limit=figures(landscape.limit),
        )
    )
    for count, update in enumerate(islice(updates, steps), 1):
        yield Heading(say("Step {n}", n=count), 2)
        yield from one_step(update, landscape, first=0 if has_ones else 1)
    yield Heading(say("The end", context="of descent"), 2)
    yield Text(_ending(model, tol))
    yield phrases.fitted_line(model, training)
    yield in_units("J = {}", tidy(model.loss_curve_[-1], 1e-12 * model.loss_curve_[0]))


def one_step(update: Update, landscape: Landscape, first: int) -> Steps:
    X, y = landscape.X[update.rows], landscape.y[update.rows]
    predicted = X @ update.before
    errors = tidy(predicted - y, y)
    gradient = tidy(update.gradient, np.abs(y) @ np.abs(X) / len(y))
    numbers = np.arange(1, len(landscape.y) + 1)[update.rows]
    rows = list(islice(zip(numbers, predicted, y, errors, strict=True), TERMS_SHOWN + 1))
    yield phrases.shortened([say("example"), "h", "y", "h − y"], rows, TERMS_SHOWN)
    yield Text(
        say("Each partial derivative is the mean of the errors times that feature's values.")
    )
    shown = range(min(X.shape[1], FEATURES_SHOWN))
    for j in shown:
        name = Formula("∂J / ∂{}", symbol("θ", j + first))
        pairs = islice(zip(errors, X[:, j], strict=True), TERMS_SHOWN)
        terms = [Formula("{} × {}", factor(error), factor(value)) for error, value in pairs]
        total = Formula.join(" + ", terms + [Formula("…")] * (len(y) > TERMS_SHOWN))
        yield in_units("{} = ({}) / {} = {}", name, total, len(y), gradient[j])
    yield Text(say("Move every θ against the gradient, all from the same old values."))
    for j in shown:
        after = tidy(update.theta[j], update.before[j])
        parts = update.before[j], update.rate, factor(gradient[j]), after
        yield in_units("{} ← {} − {} × {} = {}", symbol("θ", j + first), *parts)
    if X.shape[1] > FEATURES_SHOWN:
        yield Text(say("The other {n} move in the same way.", n=X.shape[1] - FEATURES_SHOWN))
    now = tidy(loss(landscape.X, landscape.y, update.theta), 1e-12 * np.mean(landscape.y**2))
    yield Text(say("Over all the examples, the loss is now J = {loss}.", loss=figures(now)))


def _scaling(names: list[str], landscape: Landscape) -> Steps:
    if landscape.data.has_intercept:
        how = say("subtract the mean and divide by the standard deviation")
        scale = say("standard deviation")
    else:
        how = say("with no intercept, only divide by the root mean square")
        scale = say("root mean square")
    yield Text(
        say(
            "No learning rate was given, so first standardise the features and y: {how}. The steps "
            "below are in these units.",
            how=how,
        )
    )
    rows = list(zip(names, landscape.data.x_means, landscape.x_scales, strict=True))
    target = ("y", float(landscape.data.y_mean), landscape.y_scale)
    header = [say("variable"), say("subtract", context="amount subtracted"), scale]
    yield phrases.shortened(header, [target, *rows])


def _ending(model: GradientDescent, tol: float) -> str:
    epochs = counted(model.n_iter_, "epoch")
    if model.stopped_by_ == "max_iter":
        why = say(
            "Descent stops at its cap of {epochs}, which does not show that it has converged.",
            epochs=epochs,
        )
    elif model.stopped_by_ == "loss":
        why = say(
            "After {epochs}, the loss is within {share:.1%} of its minimum.",
            epochs=epochs,
            share=max(SETTLED.values()),
        )
    elif model.stopped_by_ == "step":
        why = say("After {epochs}, no entry of the step is above {tol:g}.", epochs=epochs, tol=tol)
    else:
        why = say(
            "After {epochs}, no entry of the gradient is above {tol:g}.", epochs=epochs, tol=tol
        )
    return sentences([why, say("In the data's own units, the fit is")])
