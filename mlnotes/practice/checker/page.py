"""The Python behind the page "Why is my answer different?". Only that page calls it."""

import re
import warnings
from collections import defaultdict
from typing import Any

from mlnotes._checks import InputError
from mlnotes._language import later, say, speaking, spoken
from mlnotes._text import label
from mlnotes.datasets import load
from mlnotes.practice.checker.answer import read_number
from mlnotes.practice.checker.diagnosis import Diagnosis
from mlnotes.practice.checker.quantities import QUANTITIES, pose
from mlnotes.practice.forms import render
from mlnotes.practice.wording import reworded
from mlnotes.practice.workbench.form import FIRST_TABLE, table_step
from mlnotes.practice.workbench.table import Source
from mlnotes.tables import Table
from mlnotes.tables.reading.numbers import ASCII_FORMS

WORDS = {
    "entropy": later("Entropy"),
    "conditional entropy": later("Conditional entropy"),
    "gain": later("Information gain"),
    "gain ratio": later("Gain ratio"),
    "gini": later("Gini impurity"),
    "split variance": later("Split variance"),
    "descent step": later("A descent step"),
    "ridge": later("A ridge coefficient"),
    "lasso": later("A lasso coefficient"),
}
FIELDS = {"answer", "target"}.union(*(takes for _, takes, _ in QUANTITIES.values()))
SUBJECTS = {
    "column": later("The feature"),
    "coefficient": later("The coefficient"),
    "target": later("The target"),
}


def check(source: dict[str, Any], quantity: str, typed: dict[str, Any]) -> dict[str, Any]:
    """The diagnosis as HTML, or a complaint and the field that it is about."""
    try:
        given = Source(**source)
        table = given.read()
        options = _options(table, quantity, typed)
        with warnings.catch_warnings(record=True, action="always") as caught:
            # The reader has chosen the columns, so none is left out here as `diagnose` might.
            problem = pose(table, quantity, options.pop("target"), options)
            found = Diagnosis(problem, read_number(typed["answer"]))
    except ValueError as error:
        field = error.field if isinstance(error, InputError) and error.field in FIELDS else None
        subjects = {name: say(words) for name, words in SUBJECTS.items()}
        return {"error": reworded(error, subjects), "field": field}
    cautions = [*given.cautions(), *(str(warning.message) for warning in caught or [])]
    return {"html": found.to_html(), "right": found.right, "cautions": cautions}


def _options(table: Table, quantity: str, typed: dict[str, Any]) -> dict[str, Any]:
    _, takes, needs = QUANTITIES[quantity]
    target = typed.get("target") or table.names[-1]
    options = {
        name: value.strip() if isinstance(value, str) and name != "column" else value
        for name, value in typed.items()
        if name in takes
    }
    options = {name: value for name, value in options.items() if value != "" or name == needs}
    if options.get("column") == "":
        if table.names == [target]:
            raise InputError(
                say("The table has no feature to split on."), say("Add one."), field="column"
            )
        options["column"] = table.drop(target).names[0]
    if "coefficient" in takes:
        options.setdefault("coefficient", 1)
    if "theta" in options:
        options["theta"] = _entries(options["theta"])
    if "group" in options and options.get("column") in table:
        options["group"] = _group(options["group"], set(map(label, table[options["column"]])))
    return options | {"target": target}


def _entries(typed: str) -> list[str]:
    """A comma between two digits is a decimal mark, unless nothing else separates the numbers."""
    text = typed.translate(ASCII_FORMS).replace("、", ";").strip("[]()【】 ")
    return re.split(r"\s*;\s*|,?\s+" if re.search(r"[;\s]", text) else ",", text)


def _group(
    typed: str, values: set[str], marks: tuple[str, ...] = ("[,，]", "[、;；]")
) -> list[str]:
    """The categories in a list. A category may itself hold one of the marks that separate them."""
    if typed in values:
        return [typed]
    if not marks:
        return [plain if (plain := typed.translate(ASCII_FORMS)) in values else typed]
    parts = re.split(marks[0], typed)
    return [name for part in parts for name in _group(part.strip(), values, marks[1:])]


def form(language: str | None = None) -> str:
    """The page's form. It starts with the workbench's own step for entering a table."""
    used_by, needed_by = defaultdict(list), defaultdict(list)
    for quantity, (_, takes, needs) in QUANTITIES.items():
        needed_by[needs].append(quantity)
        for option in takes:
            used_by[option].append(quantity)
    with speaking(language):
        is_chinese = spoken() == "zh"
        first = load("play", language="zh") if is_chinese else load(FIRST_TABLE)
        return render(
            "checker.html",
            quantities={name: say(words) for name, words in WORDS.items()},
            first_quantity="gain",
            used_by=used_by,
            needed_by=needed_by,
            names=first.names,
            **table_step("play.zh" if is_chinese else FIRST_TABLE),
        )
