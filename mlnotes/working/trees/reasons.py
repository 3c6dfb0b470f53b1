"""The reasons that a fit records for its decisions, in the present language.

A model keeps them in English, so that it can be explained in any language, whenever it was fitted.
Each is recognised here by its wording, with {n} in place of its number.
"""

import re

from mlnotes._language import later, say

FOR_A_SPLIT = (
    later("it has the greatest gain"),
    later("it has the best gain ratio"),
    later("it has the best gain ratio of the eligible tests"),
    later("no feature has a greater gain"),
    later("no feature has a greater gain ratio"),
    later("it lowers the impurity most"),
    later("it lowers the impurity most, of the features drawn"),
    later("it has the smallest p-value"),
    later("it has the smallest adjusted p-value"),
    later("it has the smallest p-value, though no test is significant"),
    later("its class means differ most significantly"),
    later("its categories differ most significantly"),
    later("its spread differs most significantly between the classes"),
)
FOR_A_LEAF = (
    later("its examples all have the same target"),
    later("its examples agree in every feature"),
    later("its majority class holds at least {n} of its examples"),
    later("it is at the greatest depth allowed"),
    later("it has not been grown"),
    later("it has fewer than {n} examples"),
    later("it has too few examples for two branches of {n}"),
    later("no training example comes here, so it predicts as its parent does"),
    later("no feature has any gain"),
    later("no feature can tell its classes apart"),
    later("no test has any gain"),
    later("no test that is allowed has any gain"),
    later(
        "values within {n} of each other are too close to cut between, and no test that is "
        "allowed has any gain"
    ),
    later("no split leaves {n} or more examples on each side"),
    later("no p-value is {n} or less"),
    later("no adjusted p-value is {n} or less"),
)
AGAINST_A_TEST = (
    later("fewer than two branches have {n} or more examples"),
    later("no gain is left after the penalty"),
    later("values within {n} of each other are too close to cut between"),
)


def in_words(reason: str) -> str:
    """A recorded reason, as a clause that can follow "because"."""
    for wording in (*FOR_A_SPLIT, *FOR_A_LEAF, *AGAINST_A_TEST):
        pattern = r"(?P<n>\S+)".join(map(re.escape, wording.split("{n}")))
        if found := re.fullmatch(pattern, reason):
            return say(wording, **found.groupdict())
    return reason
