"""Text that is not really categories. Dummy coding would accept it, and fit nonsense."""

import re
from typing import Any

import numpy as np

from mlnotes._checks import Action, InputError, in_quotes, warn
from mlnotes._language import say, sentences
from mlnotes.regression.dummies import missing_category
from mlnotes.tables.reading.numbers import FEW_LEVELS, MISSING, PADDED, is_number

MANY_CATEGORIES, MOST_CATEGORIES = 50, 1000
MOST_DISTINCT = 0.9  # categories for each example
WITH_UNIT = re.compile(r"([^\w\s<>≤≥]{1,2}|[A-Z]{3} )? ?\d[\d.,' ]*(\D{1,16}[23]?)?")
IN_PARTS = re.compile(r"\d{4}-\d\d-\d\d.*|\d+( ?([:/'’]|ft|h|min) ?\d+)+\D{0,4}")
RANK_OR_RANGE = re.compile(r"\d+(st|nd|rd|th)\b.*|[\d.,]+ ?([-–~…]|\.\.+|to) ?\d.*")


def check_categories(column: np.ndarray, name: str, is_declared: bool) -> None:
    """Refuse what is surely a mistake, and warn of what may be.

    A column whose type `is_declared` to be categorical may hold any labels.
    """
    cells = column.tolist()
    distinct = list(dict.fromkeys(cells))
    texts = [cell for cell in distinct if isinstance(cell, str)]
    for cell in distinct:
        if cell is None or (isinstance(cell, str) and cell.strip() in MISSING):
            raise missing_category(name, cells.index(cell) + 1)
    are_numbers = not is_declared and _check_quantities(cells, texts, name)
    _check_count(len(distinct), len(cells), name, is_quiet=is_declared or are_numbers)
    if not is_declared:
        _check_spelling(texts, name)


def _check_quantities(cells: list[Any], texts: list[str], name: str) -> bool:
    """Whether numbers seem to have become text, through a unit, a comma or a typo."""
    quantities = [text for text in texts if _is_quantity(text.strip())]
    if len(quantities) < 2 and not any(is_number(text.strip()) for text in quantities):
        return False
    odd = next((text for text in texts if not _is_plain(text)), quantities[0])
    cause = say(
        "Column {name} holds text ({odd} in row {row}), but its values look like numbers.",
        name=in_quotes(name),
        odd=in_quotes(odd),
        row=cells.index(odd) + 1,
    )
    remedy = say(
        "Make each a plain number, with no unit or comma. If they are categories, start each with "
        "a word, or use pandas' category type."
    )
    if len(quantities) > min(FEW_LEVELS, len(cells) / 2):
        raise InputError(cause, remedy, field="X")
    outcome = say("Each value was taken as a category, with a coefficient of its own.")
    warn(sentences([cause, outcome, remedy]))
    return True


def _check_count(categories: int, m: int, name: str, is_quiet: bool) -> None:
    if categories > MOST_CATEGORIES or (m > 2 and categories > MOST_DISTINCT * m):
        raise InputError(
            say(
                "Column {name} holds text or categories with {categories} different values in "
                "{m} rows, as names, IDs or dates would. A coefficient for each would only "
                "memorise the examples.",
                name=in_quotes(name),
                categories=categories,
                m=m,
            ),
            Action(say("Drop the column"), "drop", name),
            say(", or merge its rare categories."),
            field="X",
        )
    if not is_quiet and categories > min(MANY_CATEGORIES, max(m / 2, 4)):
        warn(
            say(
                "Column {name} holds text or categories with {categories} different values in "
                "{m} rows, and each gets a coefficient. If these are names, IDs or dates, drop the "
                "column. Otherwise consider merging its rare categories.",
                name=in_quotes(name),
                categories=categories,
                m=m,
            )
        )


def _check_spelling(texts: list[str], name: str) -> None:
    first: dict[str, str] = {}
    for text in texts:
        # In a short code, such as the genotypes Aa and AA, capitals can carry the meaning.
        key = text.strip().casefold() if len(text.strip()) > 2 else text.strip()
        if (other := first.setdefault(key, text)) != text:
            warn(
                say(
                    "Column {name} holds both {other} and {text}, which count as two "
                    "categories. If they are one, write them alike.",
                    name=in_quotes(name),
                    other=in_quotes(other),
                    text=in_quotes(text),
                )
            )
            return


def _is_quantity(text: str) -> bool:
    """12, 1,5, 12 kg, 1:30 or a date, but not 007, 1st or 18-25."""
    if IN_PARTS.fullmatch(text):
        return True
    if PADDED.fullmatch(text) or RANK_OR_RANGE.fullmatch(text):
        return False
    return is_number(text) or bool(WITH_UNIT.fullmatch(text))


def _is_plain(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d*\.?\d+", text.strip()))
