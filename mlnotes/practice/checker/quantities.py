"""The door of the checker: which quantity is meant, and what it needs."""

import re
from typing import Any

from mlnotes._checks import InputError, check_choice, in_quotes
from mlnotes._language import say, speaking, with_commas
from mlnotes.practice.checker.answer import read_number
from mlnotes.practice.checker.coefficients import Model
from mlnotes.practice.checker.descent import DescentStep
from mlnotes.practice.checker.diagnosis import Diagnosis
from mlnotes.practice.checker.impurity import ConditionalEntropy, Entropy, Gain, GainRatio, Gini
from mlnotes.practice.checker.pen import Problem
from mlnotes.practice.checker.penalty import LassoCoefficient, RidgeCoefficient
from mlnotes.practice.checker.splits import Question
from mlnotes.practice.checker.variance import Variance
from mlnotes.tables import Table
from mlnotes.tables.reading.suspects import ID_NAME
from mlnotes.working.steps import Text

ROWS_ALLOWED = 10_000
SPLIT, MODEL = ("column", "threshold", "group"), ("coefficient", "fit_intercept")
# Each quantity's calculation, the options that it takes, and the one that it cannot do without.
QUANTITIES: dict[str, tuple[Any, tuple[str, ...], str | None]] = {
    "entropy": (Entropy, (), None),
    "conditional entropy": (ConditionalEntropy, SPLIT, "column"),
    "gain": (Gain, SPLIT, "column"),
    "gain ratio": (GainRatio, SPLIT, "column"),
    "gini": (Gini, SPLIT, None),
    "split variance": (Variance, SPLIT, None),
    "descent step": (DescentStep, (*MODEL, "learning_rate", "theta"), "learning_rate"),
    "ridge": (RidgeCoefficient, (*MODEL, "alpha"), "alpha"),
    "lasso": (LassoCoefficient, (*MODEL, "alpha"), "alpha"),
}
OTHER_NAMES = {"information gain": "gain", "variance": "split variance", "descent": "descent step"}


def diagnose(
    table: Any,
    quantity: str,
    answer: str | float,
    *,
    target: str | None = None,
    column: str | None = None,
    threshold: float | None = None,
    group: Any = None,
    coefficient: str | int | None = None,
    fit_intercept: bool | None = None,
    learning_rate: float | None = None,
    theta: Any = None,
    alpha: float | None = None,
    language: str | None = None,
) -> Diagnosis:
    """Say whether an answer is right, and if it is not, which mistakes lead to it.

    Args:
        table: A `Table`, a DataFrame or a dict of columns, with the target in it. A regression
            takes every other column as a feature, except a first column of row numbers that is
            named like one, such as "row" or "ID".
        quantity: "entropy", "conditional entropy", "gain", "gain ratio", "gini",
            "split variance", "descent step", "ridge" or "lasso".
        answer: Your number. It is judged to the digits typed, so give it as text if it ends in 0.
            It may be a fraction or a percentage, and may have a decimal comma.
        target: The column to predict. By default the last.
        column: The feature to split on. Without one, "gini" and "split variance" are those of
            all the examples.
        threshold: Split in two, at `column` ≤ `threshold`.
        group: Split in two: this category, or these, against the rest. With neither a threshold
            nor a group, a numeric feature is split at its best threshold, and each category is a
            branch.
        coefficient: A feature's name, "intercept", or the j of θⱼ. By default the only slope.
        fit_intercept: False for a model with no θ₀.
        learning_rate: η, for a descent step.
        theta: Where that step starts, with the intercept first. By default all zeros.
        alpha: The penalty, as `Ridge` and `Lasso` define it.
        language: "en", the default, or "zh" for a diagnosis and error messages in Chinese. The
            names in `slips`, like those of the quantities, are English in both.

    Returns:
        The verdict, every explanation that fits, and the right and the mistaken working.

    Examples:
        >>> from mlnotes.datasets import load
        >>> print(diagnose(load("play"), "conditional entropy", "1.9709", column="hot").verdict)
        The answer is 0.983861. You get 1.9709 with unweighted branches and truncation.
    """
    options: dict[str, Any] = {"column": column, "threshold": threshold, "group": group}
    options |= {"coefficient": coefficient, "fit_intercept": fit_intercept}
    options |= {"learning_rate": learning_rate, "theta": theta, "alpha": alpha}
    given = {name: option for name, option in options.items() if option is not None}
    with speaking(language):
        table, notes = Table(table), []
        if _starts_with_row_numbers(table) and (first := table.names[0]) not in (
            target,
            column,
            coefficient,
        ):
            table = table.drop(first)
            notes.append(
                Text(
                    say("Column {name} numbers the rows, so it is left out.", name=in_quotes(first))
                )
            )
        return Diagnosis(pose(table, quantity, target, given), read_number(answer), notes)


def _starts_with_row_numbers(table: Table) -> bool:
    """Only the name tells row numbers from a feature that runs 1, 2, 3, … A lone feature stays."""
    if len(table.names) < 3 or not ID_NAME.fullmatch(first := table.names[0]):
        return False
    is_whole = not table.is_numeric(first) or not (table[first] % 1).any()
    return is_whole and len(set(table[first])) == len(table)


def pose(table: Table, quantity: str, target: str | None, options: dict[str, Any]) -> Problem:
    """The calculation that was asked for."""
    name = re.sub(r"[\s_-]+", " ", str(quantity).strip().lower())
    name = OTHER_NAMES.get(name, name)
    check_choice(name, "quantity", list(QUANTITIES))
    kind, takes, needs = QUANTITIES[name]
    if spare := [option for option in options if option not in takes]:
        offered = with_commas(["target", *takes])
        raise InputError(
            say("{name!r} takes no {option}.", name=name, option=spare[0]),
            say("Its options are: {offered}.", offered=offered),
            field=spare[0],
        )
    if needs and needs not in options:
        raise InputError(
            say("{name!r} needs {needs}=.", name=name, needs=needs),
            say("Pass the one in your question."),
            field=needs,
        )
    if not 0 < len(table) <= ROWS_ALLOWED:
        raise InputError(
            say(
                "The table has {rows:,} rows. The checker takes from 1 to {limit:,}.",
                rows=len(table),
                limit=ROWS_ALLOWED,
            ),
            field="table",
        )
    target = table.names[-1] if target is None else target
    check_choice(target, "target", table.names)
    if "coefficient" not in takes:
        if "column" in options:
            check_choice(options["column"], "column", [n for n in table.names if n != target])
        return kind(Question(table, target, kind.running, **options))
    model = Model(table, target, options.get("coefficient"), options.get("fit_intercept", True))
    return kind(model, *(options.get(option) for option in takes if option not in MODEL))
