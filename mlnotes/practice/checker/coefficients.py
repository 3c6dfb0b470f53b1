"""A linear model on a table, and the one coefficient of it that is asked about."""

from numbers import Integral
from typing import Any

import numpy as np

from mlnotes._checks import Action, InputError, check_choice, in_quotes, with_actions
from mlnotes._language import say
from mlnotes._text import subscript
from mlnotes.regression.inputs import training_data
from mlnotes.tables import Table
from mlnotes.working.steps import Text

COLUMNS_ALLOWED = 12


class Model:
    """The numbers of a regression. `j` is the coefficient's subscript: 0 for the intercept."""

    def __init__(self, table: Table, target: str, coefficient: Any, fit_intercept: bool) -> None:
        check_choice(fit_intercept, "fit_intercept", (True, False))
        self.names = [name for name in table.names if name != target]
        if not 0 < len(self.names) <= COLUMNS_ALLOWED:
            raise InputError(
                say(
                    "A regression here takes 1 to {limit} features besides the target, but there "
                    "are {count}.",
                    limit=COLUMNS_ALLOWED,
                    count=len(self.names),
                ),
                say("Choose the features of your model."),
                field="table",
            )
        self.X, self.y = numbers(table, self.names), numbers(table, [target])[:, 0]
        self.has_intercept, self.target = bool(fit_intercept), target
        self.j = self._subscript(coefficient)
        self.words = (
            say("the slope of {name}", name=self.names[self.j - 1])
            if self.j
            else say("the intercept")
        )

    def key(self) -> Text:
        slopes = [
            say("θ{j} is the slope of {name}", j=subscript(j), name=name)
            for j, name in enumerate(self.names, 1)
        ]
        first = say("θ₀ is the intercept" if self.has_intercept else "There is no intercept")
        meanings = say("; ", context="list").join([first, *slopes])
        return Text(
            say("{meanings}. The table has m = {m} examples.", meanings=meanings, m=len(self.y))
        )

    def _subscript(self, coefficient: Any) -> int:
        if coefficient is None and len(self.names) == 1:
            return 1
        known: dict[Any, int] = {"intercept": 0} if self.has_intercept else {}
        known |= {name: j for j, name in enumerate(self.names, 1)}
        is_whole = isinstance(coefficient, Integral) and not isinstance(coefficient, bool)
        if is_whole and (not self.has_intercept) <= coefficient <= len(self.names):
            return int(coefficient)
        check_choice(coefficient, "coefficient", list(known))
        return known[coefficient]


def numbers(table: Table, names: list[str]) -> np.ndarray:
    """Those columns as a matrix, or an error that names the cell which is no number."""
    for name in names:
        for row, cell in enumerate([] if table.is_numeric(name) else table[name], 1):
            if not isinstance(cell, bool | None):
                raise InputError(
                    say(
                        "Column {name} holds text or categories ({cell} in row {row}), but this "
                        "check needs numbers.",
                        name=in_quotes(name),
                        cell=in_quotes(cell),
                        row=row,
                    ),
                    *with_actions(
                        say("{drop}, or give each category but one a 0/1 column of its own."),
                        drop=Action(say("Drop the column"), "drop", name),
                    ),
                    field="X",
                )
    return training_data(table[names], np.zeros(len(table))).X
