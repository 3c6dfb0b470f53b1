"""From a topic and a seed to a sheet."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mlnotes._checks import check_choice, check_number
from mlnotes._language import later, say, speaking, spoken
from mlnotes.practice.sheets import (
    adaboost,
    cart,
    gains,
    lines,
    logistic,
    metrics,
    missing,
    penalties,
    pruning,
    quinlan,
)
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.paper import Draft, Worksheet
from mlnotes.practice.sheets.stories import chances, planes, stories, trends

LARGEST_SEED = 999_999_999_999


class Topic(NamedTuple):
    """`draft` draws one table, and gives None if it is not fit for a sheet."""

    title: str
    draft: Callable[[Dice, Any], Draft | None]
    stories: Callable[[], Sequence[Any]]


TOPICS = {
    "entropy": Topic(later("Entropy and gain", context="sheet"), gains.entropy_and_gain, stories),
    "id3": Topic(later("ID3", context="sheet"), quinlan.id3_sheet, stories),
    "c45": Topic(later("C4.5", context="sheet"), quinlan.c45_sheet, stories),
    "cart": Topic(
        later("CART classification", context="sheet"), cart.classification_sheet, stories
    ),
    "cart-regression": Topic(
        later("CART regression", context="sheet"), cart.regression_sheet, stories
    ),
    "pruning": Topic(later("Pruning", context="sheet"), pruning.pruning_sheet, stories),
    "missing-values": Topic(
        later("Missing values", context="sheet"), missing.missing_values_sheet, stories
    ),
    "descent": Topic(later("Gradient descent", context="sheet"), lines.descent_sheet, trends),
    "least-squares": Topic(
        later("Least squares", context="sheet"), lines.least_squares_sheet, trends
    ),
    "ridge": Topic(later("Ridge regression", context="sheet"), penalties.ridge_sheet, planes),
    "lasso": Topic(later("The lasso", context="sheet"), penalties.lasso_sheet, planes),
    "logistic": Topic(
        later("Logistic regression", context="sheet"), logistic.logistic_sheet, chances
    ),
    "metrics": Topic(
        later("Classification metrics", context="sheet"), metrics.metrics_sheet, stories
    ),
    "adaboost": Topic(later("AdaBoost", context="sheet"), adaboost.adaboost_sheet, stories),
}


def worksheet(topic: str, seed: int = 1, *, language: str | None = None) -> Worksheet:
    """A small table, questions on it, and a worked key. The same seed gives the same sheet.

    Args:
        topic: "entropy", "id3", "c45", "cart", "cart-regression", "pruning", "missing-values",
            "descent", "least-squares", "ridge", "lasso", "logistic", "metrics" or "adaboost". Case
            and punctuation are ignored, so "C4.5" will do.
        seed: A whole number of up to twelve digits.
        language: "en" for English, which is the default, or "zh" for Chinese. The Chinese sheet is
            the English one translated, table and all, so a mixed class can share a seed. `answers`
            is the same in both, and stays in English.

    Examples:
        >>> sheet = worksheet("id3", seed=7)
        >>> sheet.table.names, sheet.answers["root"]
        (['condition', 'photo', 'frame', 'sold'], 'condition')
    """
    names = {_letters(words): name for name in TOPICS for words in (name, TOPICS[name].title)}
    name = names.get(_letters(str(topic)), topic)
    with speaking(language):
        check_choice(name, "topic", list(TOPICS))
        check_number(seed, "seed", at_least=0, at_most=LARGEST_SEED, whole=True)
        english, translated = _drafts(TOPICS[name], Dice(f"{name} {int(seed)}"))
        title = say("{topic}, sheet {seed}", topic=title_of(name), seed=int(seed))
        return Worksheet(title, translated, english.answers())


def title_of(topic: str) -> str:
    return say(TOPICS[topic].title, context="sheet")


def _drafts(topic: Topic, dice: Dice) -> tuple[Draft, Draft]:
    """The first draft that is fit, in English, and the same draws in the present language."""
    place = dice.pick(range(len(topic.stories())))
    with speaking("en"):
        story, english = topic.stories()[place], None
        while not (english and english.rounds_cleanly()):
            dice.mark()
            english = topic.draft(dice, story)
    if spoken() == "en":
        return english, english
    dice.rewind()
    translated = topic.draft(dice, topic.stories()[place])
    assert translated is not None
    return english, translated


def _letters(words: str) -> str:
    return re.sub(r"[\W_]", "", words.lower())
