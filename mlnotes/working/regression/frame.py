"""What every regression's working starts with: the check of its arguments, and a heading."""

import inspect
from collections.abc import Callable
from typing import Any

from mlnotes._language import later, say
from mlnotes._text import listed
from mlnotes.working.narrators import Narrator
from mlnotes.working.regression.phrases import Steps, dummy_coding
from mlnotes.working.steps import Heading, Working


def titled(title: str) -> Callable[[Callable[..., Steps]], Narrator]:
    """Make a narrator from a generator of steps. It gets the model and its training set."""

    def frame(steps: Callable[..., Steps]) -> Narrator:
        offered = list(inspect.signature(steps).parameters)[2:]

        def narrate(
            model: Any, /, *data: Any, sample_weight: Any = None, **options: Any
        ) -> Working:
            if len(data) > (3 if sample_weight is None else 2):
                raise ValueError(
                    say("Pass a fitted regression and its data: explain(model, X, y).")
                )
            if unknown := [name for name in options if name not in offered]:
                message = (
                    later("The working of {model} has no option {option!r}. It takes {offered}.")
                    if offered
                    else later("The working of {model} has no option {option!r}. It takes none.")
                )
                name = type(model).__name__
                raise ValueError(
                    say(message, model=name, option=unknown[0], offered=listed(offered))
                )
            weights = {} if sample_weight is None else {"sample_weight": sample_weight}
            training = model.training_set(*data, **weights)
            coding = dummy_coding(model.coding_)
            return Working([Heading(say(title)), *coding, *steps(model, training, **options)])

        return narrate

    return frame
