"""A fitted model's prediction for an example that the reader has typed."""

from typing import Any

import numpy as np

from mlnotes import explain
from mlnotes._checks import InputError, in_quotes
from mlnotes._language import say, with_commas
from mlnotes._text import figures, label
from mlnotes.practice.workbench.habits import UNITS
from mlnotes.practice.workbench.method import typed_label, typed_number
from mlnotes.practice.workbench.script import explaining, literal
from mlnotes.practice.workbench.solve import TERMS_SHOWN, Question, Solution
from mlnotes.regression import LocallyWeighted, LogisticRegression
from mlnotes.regression.inputs import NumericModel
from mlnotes.tables import Table
from mlnotes.tables.reading.grid import tidy
from mlnotes.tables.reading.values import MISSING
from mlnotes.working.formula import in_units
from mlnotes.working.steps import Grid, Heading, Step, Text

SUGGESTIONS = 50


def row_fields(question: Question) -> list[dict[str, Any]]:
    """A field for each feature, which starts at the first example's value."""
    X = question.table[question.others]
    return [
        {
            "name": name,
            "unit": say(UNITS.get(question.source.shorthands[name].unit or "", "")),
            "start": label(X[name][0]),
            "suggestions": [] if X.is_numeric(name) else list(_levels(X, name))[:SUGGESTIONS],
        }
        for name in X
    ]


def predict(question: Question, model: Any, typed: list[str]) -> Solution:
    X, y = question.table.split(question.target)
    shorthands = question.source.shorthands
    row = {
        name: _value(X, name, str(shorthands[name].spelt_out(tidy(cell))))
        for name, cell in zip(X, typed, strict=True)
    }
    absent = [name for name in row if row[name] is None]
    if absent and isinstance(model, NumericModel):
        wanted = say("Type a number.") if X.is_numeric(absent[0]) else say("Choose a category.")
        raise InputError(
            say("Regression needs a value for {name}.", name=in_quotes(absent[0])), wanted
        )
    [answer] = model.predict([row])
    has_classes = hasattr(model, "classes_")
    given = with_commas(f"{name} = {label(value)}" for name, value in row.items())
    predicted = label(answer) if has_classes else figures(answer)
    summary: list[Step] = [
        Text(
            say(
                "For {given}, {target} is predicted to be {predicted}.",
                given=given,
                target=question.target,
                predicted=predicted,
            )
        )
    ]
    summary += [
        Text(
            say(
                "No training example has {name} = {value}. Check the spelling.",
                name=name,
                value=label(value),
            )
        )
        for name, value in row.items()
        if value is not None and not X.is_numeric(name) and label(value) not in _levels(X, name)
    ]
    if has_classes:
        shares = zip(map(label, model.classes_), model.predict_proba([row])[0], strict=True)
        likeliest = sorted(shares, key=lambda pair: -pair[1])[:TERMS_SHOWN]
        summary.append(Grid([question.target, say("probability")], likeliest))
    code = [f"row = {literal(row)}", "print(model.predict([row]))"]
    if isinstance(model, LogisticRegression):
        code.append(explaining("model, X, y, row=row"))
        return Solution(summary, _last_section(list(explain(model, X, y, row=row))), code)
    if hasattr(model, "coef_"):
        return Solution(summary, _substitution(model, row, answer), code)
    keyword = "query" if isinstance(model, LocallyWeighted) else "row"
    code.append(explaining(f"model, X, y, {keyword}=row"))
    example: dict[str, Any] = {keyword: row}
    return Solution(summary, [explain(model, X, y, **example)], code)


def _last_section(steps: list[Step]) -> list[Step]:
    """The prediction alone, from a working that tells the whole fit first."""
    return steps[max(i for i, step in enumerate(steps) if isinstance(step, Heading)) :]


def _levels(X: Table, name: str) -> dict[str, Any]:
    return {label(cell): cell for cell in dict.fromkeys(X[name].tolist()) if cell is not None}


def _value(X: Table, name: str, cell: str) -> Any:
    if cell in MISSING:
        return None
    if not X.is_numeric(name):
        return typed_label(cell, _levels(X, name))
    value = typed_number(cell)
    if isinstance(value, str) or not np.isfinite(value):
        raise InputError(
            say(
                "Column {name} holds numbers, but {cell} is not one.",
                name=in_quotes(name),
                cell=in_quotes(cell),
            )
        )
    return value


def _substitution(model: Any, row: dict[str, Any], answer: float) -> list[Step]:
    """h = θ₀ + θ₁ × x₁ + …, with the numbers written in."""
    if len(model.coef_) > TERMS_SHOWN:
        return []
    [x] = model.features_of([row])
    with np.errstate(all="ignore"):
        values = np.prod(x**model.powers_, axis=1) if hasattr(model, "powers_") else x
    if not np.isfinite(values).all():
        return []
    template, numbers = "h = {}", [model.intercept_]
    for theta, value in zip(model.coef_, values, strict=True):
        template += (" − {} × " if theta < 0 else " + {} × ") + ("({})" if value < 0 else "{}")
        numbers += [abs(theta), value]
    return [in_units(template + " = {}", *numbers, answer)]
