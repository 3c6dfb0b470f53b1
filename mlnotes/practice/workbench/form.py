"""The workbench's form, and the step for entering a table that the checker shares."""

from typing import Any

from mlnotes import datasets
from mlnotes._language import later, say, speaking, spoken
from mlnotes.practice.forms import render
from mlnotes.practice.workbench.methods import GROUPS, METHODS
from mlnotes.practice.workbench.table import bundled_text
from mlnotes.tables.reading.grid import MAX_BYTES

FIRST_TABLE = "weather_nominal"
FIRST_CHINESE_TABLE = "watermelon.zh"

# In English the menu shows a table's name. Its translation adds what the table is about.
later("cars", context="table")
later("cement", context="table")
later("chickwts", context="table")
later("contact_lenses", context="table")
later("diabetes", context="table")
later("han_computer", context="table")
later("ionosphere", context="table")
later("iris", context="table")
later("kyphosis", context="table")
later("labor", context="table")
later("lihang_loan", context="table")
later("lihang_regression", context="table")
later("loan", context="table")
later("mcycle", context="table")
later("mitchell_temperature", context="table")
later("mtcars", context="table")
later("play", context="table")
later("portland_housing", context="table")
later("shopping", context="table")
later("study", context="table")
later("tan_borrower", context="table")
later("titanic", context="table")
later("tv_constructed", context="table")
later("vote", context="table")
later("watermelon", context="table")
later("watermelon_missing", context="table")
later("watermelon_numeric", context="table")
later("watermelon_train", context="table")
later("watermelon_validation", context="table")
later("weather_constructed", context="table")
later("weather_nominal", context="table")
later("weather_numeric", context="table")


def form(language: str | None = None) -> str:
    with speaking(language):
        table = table_step(FIRST_CHINESE_TABLE if spoken() == "zh" else FIRST_TABLE)
        return render("workbench.html", groups=GROUPS, methods=METHODS.values(), **table)


def table_step(first: str = FIRST_TABLE) -> dict[str, Any]:
    """The values that table.html needs."""
    return {
        "bundled": _bundled(),
        "first_table": first,
        "first_text": bundled_text(first),
        "max_bytes": MAX_BYTES,
    }


def _bundled() -> list[tuple[str, str]]:
    """Each page offers every table, so that any link opens. Those in its language come first."""
    titles = {name: say(name, context="table") for name in datasets.names()}
    if spoken() == "zh":
        chinese = [(f"{name}.zh", titles[name]) for name in datasets.names("zh")]
        return chinese + [(name, f"{title}（英文）") for name, title in titles.items()]
    return [*titles.items(), *((f"{name}.zh", f"{name} (中文)") for name in datasets.names("zh"))]
