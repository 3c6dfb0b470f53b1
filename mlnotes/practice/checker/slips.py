"""A `Slip` is one mistake. These are the ones that are made in measuring a split."""

from dataclasses import dataclass, field
from typing import Any

from mlnotes._language import later, say

# How rare a mistake is. The rarer, the better the evidence that is needed to name it.
COMMON, OCCASIONAL, FINE_DETAIL, RARE = 1, 2, 3, 4


@dataclass(frozen=True)
class Slip:
    """One departure from the right method.

    Attributes:
        name: What it is called, always in English. Variants of one mistake share a name.
        step: The step at which it is made. Two mistakes at one step exclude each other.
        words: What was done, and what to do. A constant's are translated when they are shown.
        setting: What the calculation uses at that step in place of the right thing.
        variant: A few words that tell it from other mistakes of its name.
        rarity: From `COMMON` to `RARE`.
    """

    name: str
    step: str
    words: str
    setting: Any = field(default=None, compare=False)
    variant: str = ""
    rarity: int = OCCASIONAL

    def title(self) -> str:
        """Its name and its variant, in the present language."""
        name = say(self.name, context="mistake")
        if not self.variant:
            return name
        return say("{name} ({variant})", name=name, variant=self.variant)


TRUNCATION = Slip(
    later("truncation", context="mistake"),
    "last digit",
    later("The last digits were cut off. Round to the nearest instead."),
    rarity=COMMON,
)

NATURAL_LOG = Slip(
    later("natural logarithms", context="mistake"),
    "log",
    later(
        "The logarithms are natural ones (ln, or log in Python), which gives nats. For bits, "
        "divide by ln 2 = 0.6931."
    ),
    "ln",
    rarity=COMMON,
)
COMMON_LOG = Slip(
    later("base-10 logarithms", context="mistake"),
    "log",
    later(
        "The logarithms are to base 10, which is what a calculator's log key gives. For bits, "
        "divide by log₁₀ 2 = 0.3010."
    ),
    "log₁₀",
    rarity=COMMON,
)
LOST_MINUS = Slip(
    later("a lost minus sign", context="mistake"),
    "sign",
    later(
        "The minus in front of the sum is missing. The logarithm of a proportion is negative, and "
        "an entropy never is."
    ),
    rarity=COMMON,
)
BARE_LOGS = Slip(
    later("logarithms without their shares", context="mistake"),
    "measure",
    later("The values of −log p were added up. Entropy is their average: weight each by its p."),
)
SUMMED_CELLS = Slip(
    later("entropy summed over cells", context="mistake"),
    "parent",
    later(
        "The examples were grouped by all the other features, and the groups' entropies added up. "
        "H(Y) comes from the counts of the target alone."
    ),
)
EVEN_PARENT = Slip(
    later("equal classes assumed", context="mistake"),
    "parent",
    later("H(Y) was taken as if the classes were equally common. Use their real counts."),
)
GINI_FOR_ENTROPY = Slip(
    later("Gini in place of entropy", context="mistake"),
    "measure",
    later("This uses Gini impurity, 1 − Σ p², and not entropy."),
)
ENTROPY_FOR_GINI = Slip(
    later("entropy in place of Gini", context="mistake"),
    "measure",
    later("This uses entropy, and not Gini impurity, 1 − Σ p²."),
)
PURITY = Slip(
    later("squares not taken from 1", context="mistake"),
    "measure",
    later("Σ p² is the chance that two draws agree. Gini impurity is 1 minus that."),
    rarity=COMMON,
)
HALF_GINI = Slip(
    later("half the Gini", context="mistake"),
    "measure",
    later("With two classes Gini impurity is 2p(1 − p), and the 2 is missing."),
)
ERROR_RATE = Slip(
    later("misclassification error in place of Gini", context="mistake"),
    "measure",
    later("This is 1 minus the largest proportion. Gini impurity is 1 − Σ p²."),
)

UNWEIGHTED = Slip(
    later("unweighted branches", context="mistake"),
    "weights",
    later(
        "The branches were added up without weights. Multiply each by its proportion of the "
        "examples first."
    ),
    rarity=COMMON,
)
AVERAGED = Slip(
    later("a plain average of the branches", context="mistake"),
    "weights",
    later(
        "The sum was divided by the number of branches, so a small branch counts as much as a "
        "large one. Weight each by its proportion of the examples."
    ),
    rarity=COMMON,
)
SWAPPED_WEIGHTS = Slip(
    later("swapped weights", context="mistake"),
    "weights",
    later("Each branch was given the other's proportion of the examples."),
)
TABLE_DENOMINATOR = Slip(
    later("the wrong denominator in a branch", context="mistake"),
    "shares",
    later(
        "The counts in a branch were divided by all the examples of the table. Divide by the "
        "examples of that branch, so that its proportions add up to 1."
    ),
)
SWAPPED_COLUMNS = Slip(
    later("the columns swapped", context="mistake"),
    "split",
    later(
        "This is H(X | Y). Make the branches from the feature, and count the target inside each."
    ),
)
NOT_SCALED = Slip(
    later("the known examples' share left out", context="mistake"),
    "missing",
    later("This is the gain on the examples whose value is known. Multiply it by their share, ρ."),
    rarity=COMMON,
)
MISSING_AS_VALUE = Slip(
    later("a branch for the missing values", context="mistake"),
    "missing",
    later("Missing was treated as one more value. Work with the examples whose value is known."),
)
KNOWN_DENOMINATOR = Slip(
    later("split information from the known examples only", context="mistake"),
    "missing",
    later(
        "The denominator leaves out the examples with no value. If that is your course's rule, you "
        "are right. Here they count as one more branch, as in C4.5."
    ),
    rarity=COMMON,
)

DECREASE = Slip(
    later("the decrease in place of what is left", context="mistake"),
    "result",
    later("This is how much the split removes. The question asks how much is left after it."),
    rarity=COMMON,
)
NOT_SUBTRACTED = Slip(
    later("the subtraction left out", context="mistake"),
    "result",
    later("This stops at the conditional entropy. Take it away from H(Y) to get the gain."),
    rarity=COMMON,
)
BACKWARDS = Slip(
    later("the subtraction backwards", context="mistake"),
    "result",
    later("H(Y) was taken from H(Y | X). The gain is H(Y) − H(Y | X), and is never negative."),
    rarity=COMMON,
)
ADDED = Slip(
    later("a sum in place of the difference", context="mistake"),
    "result",
    later("H(Y | X) was added to H(Y), as happens when one of the minus signs is lost."),
)

OVER_TARGET = Slip(
    later("the wrong denominator (the labels' entropy)", context="mistake"),
    "ratio",
    later(
        "The gain was divided by the entropy of the labels. Split information is the entropy of "
        "the branch sizes."
    ),
    rarity=COMMON,
)
OVER_CONDITIONAL = Slip(
    later("the wrong denominator (the conditional entropy)", context="mistake"),
    "ratio",
    later(
        "The gain was divided by the conditional entropy. Split information is the entropy of the "
        "branch sizes."
    ),
)
OVER_EQUAL_BRANCHES = Slip(
    later("the wrong denominator (equal branches)", context="mistake"),
    "ratio",
    later(
        "The gain was divided by the logarithm of the number of branches. That is the split "
        "information only when the branches are all the same size."
    ),
)
OVER_BRANCHES = Slip(
    later("the wrong denominator (the number of branches)", context="mistake"),
    "ratio",
    later("The gain was divided by the number of branches, and not by the entropy of their sizes."),
)
UPSIDE_DOWN = Slip(
    later("the ratio upside down", context="mistake"),
    "ratio",
    later("The gain goes on top, and the split information below."),
)
NOT_DIVIDED = Slip(
    later("the division left out", context="mistake"),
    "ratio",
    later("This stops at the gain. Divide by the split information."),
    rarity=COMMON,
)
MIXED_LOGS = [
    Slip(
        later("natural logarithms in the gain only", context="mistake"),
        "log",
        later(
            "The gain uses ln and the other part log₂. The base cancels only if it is the same "
            "above and below."
        ),
        ("ln", "log₂"),
    ),
    Slip(
        later("natural logarithms in the denominator only", context="mistake"),
        "log",
        later(
            "The denominator uses ln and the other part log₂. The base cancels only if it is the "
            "same above and below."
        ),
        ("log₂", "ln"),
    ),
    Slip(
        later("base-10 logarithms in the gain only", context="mistake"),
        "log",
        later(
            "The gain uses log₁₀ and the other part log₂. The base cancels only if it is the same "
            "above and below."
        ),
        ("log₁₀", "log₂"),
    ),
    Slip(
        later("base-10 logarithms in the denominator only", context="mistake"),
        "log",
        later(
            "The denominator uses log₁₀ and the other part log₂. The base cancels only if it is "
            "the same above and below."
        ),
        ("log₂", "log₁₀"),
    ),
]

SAMPLE_VARIANCE = Slip(
    later("m − 1 in place of m", context="mistake"),
    "measure",
    later(
        "The squares were divided by one less than the number of examples (n − 1 in many books), "
        "as pandas' var and a spreadsheet's VAR do. A tree divides by the number of examples."
    ),
    rarity=COMMON,
)
SUM_OF_SQUARES = Slip(
    later("a missing 1/m", context="mistake"),
    "measure",
    later("The squared deviations were added up and not divided by the number of examples."),
)
STANDARD_DEVIATION = Slip(
    later("standard deviation in place of variance", context="mistake"),
    "root",
    later("A square root was taken. The variance is the mean square itself."),
)
TABLE_MEAN = Slip(
    later("the whole table's mean", context="mistake"),
    "mean",
    later(
        "Deviations were measured from the mean of all the examples. Each branch has a mean of its "
        "own."
    ),
)
TOTAL_SQUARES = Slip(
    later("the sum of squares in place of the variance", context="mistake"),
    "weights",
    later(
        "Each variance was weighted by its number of examples, which gives the residual sum of "
        "squares. That ranks splits in the same order. Divide by the number of all the examples to "
        "get the weighted variance."
    ),
    rarity=COMMON,
)
