"""The mistakes that are made in a descent step, and in ridge and the lasso."""

from mlnotes._language import later, say
from mlnotes.practice.checker.slips import COMMON, Slip

NO_MEAN = Slip(
    later("a missing 1/m", context="mistake"),
    "mean",
    later(
        "The gradient was summed over the examples and not averaged. That is right for the loss "
        "RSS/2. The loss here is RSS/(2m)."
    ),
    rarity=COMMON,
)
ONE_LESS = Slip(
    later("m − 1 in place of m", context="mistake"),
    "mean",
    later("The sum was divided by one less than the number of examples."),
)
FIRST_ROW = Slip(
    later("the first row only", context="mistake"),
    "mean",
    later(
        "This is a stochastic step, on the first example. A batch step averages over all the "
        "examples."
    ),
)
NO_HALF = Slip(
    later("a missing ½", context="mistake"),
    "half",
    later(
        "The gradient is twice as large. That is right for a loss with no ½, such as the mean "
        "squared error. Here the ½ cancels the 2 that comes from the square."
    ),
    rarity=COMMON,
)
KEPT_HALF = Slip(
    later("a ½ left in the gradient", context="mistake"),
    "half",
    later("The ½ of the loss was kept. It cancels against the 2 that comes from the square."),
)
UPHILL = Slip(
    later("a step uphill", context="mistake"),
    "sign",
    later("The step has the wrong sign. With errors h − y subtract it, and with y − h add it."),
    rarity=COMMON,
)
NO_FACTOR = Slip(
    later("errors not multiplied by x", context="mistake"),
    "factor",
    later(
        "The intercept's gradient was used. For a slope, multiply each error by its example's "
        "value."
    ),
)
ONE_AT_A_TIME = Slip(
    later("one coefficient at a time", context="mistake"),
    "order",
    later(
        "The errors were worked out again after earlier coefficients had moved. Every component of "
        "the gradient must use the same old θ."
    ),
)
NO_RATE = Slip(
    later("no learning rate", context="mistake"),
    "result",
    later("The whole gradient was subtracted. Multiply it by η first."),
)
GRADIENT_ONLY = Slip(
    later("the gradient in place of the new value", context="mistake"),
    "result",
    later("This stops at the gradient. Multiply it by η and take it from the old value."),
)
CHANGE_ONLY = Slip(
    later("the change in place of the new value", context="mistake"),
    "result",
    later("This is the change. Add it to the old value."),
)

PENALISED_INTERCEPT = Slip(
    later("a penalised intercept", context="mistake"),
    "intercept",
    later(
        "The intercept was shrunk with the slopes, as happens when the column of ones is treated "
        "like any other. Centre the features, and leave the intercept out of the penalty."
    ),
    rarity=COMMON,
)
NO_INTERCEPT = Slip(
    later("no intercept", context="mistake"),
    "intercept",
    later(
        "The sums use the raw values, which forces the fit through the origin. Take each feature's "
        "mean away first."
    ),
)
AN_INTERCEPT = Slip(
    later("an intercept", context="mistake"),
    "intercept",
    later("The features were centred, which fits an intercept. This model has none."),
)
NO_PENALTY = Slip(
    later("no penalty", context="mistake"),
    "penalty",
    later("This is plain least squares: α was never used."),
    0.0,
)
NOT_RESCALED = Slip(
    later("α taken straight off the slope", context="mistake"),
    "penalty",
    later(
        "The least-squares slope was moved towards 0 by α itself. That holds only for uncorrelated "
        "features of variance 1. Shrink the covariance by α, and then divide by the variance."
    ),
    0.0,
)


def standardised() -> list[Slip]:
    """A variance may be divided by m or by m − 1, and the slopes may be scaled back or not."""
    found = []
    for back in (True, False):
        for lost, divisor in enumerate(["m", "m − 1"]):
            words = say(
                "Each feature was standardised (its variance has the divisor {divisor}) before the "
                "fit, and the slopes scaled back. That is common practice, but it changes each "
                "slope's penalty. Here the features are not scaled."
                if back
                else "Each feature was standardised (its variance has the divisor {divisor}) "
                "before the fit. That is common practice, but it changes each slope's penalty. "
                "Here the features are not scaled.",
                divisor=divisor,
            )
            variant = say("by {divisor}, scaled back" if back else "by {divisor}", divisor=divisor)
            found.append(
                Slip(
                    later("standardised columns", context="mistake"),
                    "scale",
                    words,
                    (lost, back),
                    variant,
                )
            )
    return found
