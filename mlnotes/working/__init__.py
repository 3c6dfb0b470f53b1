"""The working behind a result, as a student would write it."""

from typing import Any

from mlnotes._language import say, speaking
from mlnotes.working.narrators import narrator_of
from mlnotes.working.steps import Working

__all__ = ["Working", "explain"]


def explain(subject: Any, /, *data: Any, language: str | None = None, **options: Any) -> Working:
    """Show the working of a measure or of a fitted model.

    Args:
        subject: A function of `mlnotes.information` or `mlnotes.discretize`, a classification
            metric of `mlnotes.evaluation`, or a fitted model.
        *data: The function's own arguments, or the `X` and `y` that the model was fitted on.
        language: "zh" for Chinese. By default the working is in English.
        **options: The function's own options, or how much of a model's working to show.

    Returns:
        The working. Print it, or call `to_markdown()` or `to_html()`. Jupyter typesets it.

    Examples:
        >>> from mlnotes.information import gini
        >>> print(explain(gini, [3, 1]))
        Gini impurity
        =============
        <BLANKLINE>
        The counts add up to 4.
        <BLANKLINE>
            G = 1 − (3/4)² − (1/4)² = 0.3750
    """
    with speaking(language):
        if isinstance(subject, type):
            raise ValueError(
                say(
                    "Fit a model first: explain({model}().fit(X, y), X, y).", model=subject.__name__
                )
            )
        if narrator := narrator_of(subject):
            return narrator(subject, *data, **options)
        raise ValueError(
            say(
                "explain has no working for {subject!r}. Pass a measure and its arguments, as in "
                "explain(entropy, [4, 5]), or a fitted mlnotes model, as in explain(model, X, y).",
                subject=subject,
            )
        )
