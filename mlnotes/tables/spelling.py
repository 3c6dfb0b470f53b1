"""One value can arrive as 2 or "2", as True or "TRUE", depending on what read the file."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any

import numpy as np

from mlnotes._checks import Fault, InputError, in_quotes, keep_as_categories, warn, with_actions
from mlnotes._decimals import as_written
from mlnotes._language import say
from mlnotes.tables.reading.numbers import FEW_LEVELS, PADDED, is_number, means_missing, parse
from mlnotes.tables.reading.suspects import ID_NAME

TRUTH = {"true": True, "false": False}


def respelled(column: np.ndarray, known: Iterable[Any], subject: str) -> np.ndarray:
    """The column, with each cell that stands for a known category written as that category is."""
    categories, cells = dict.fromkeys(known), column.tolist()
    strangers = [cell for cell in dict.fromkeys(cells) if cell not in categories]
    if not strangers:
        return column
    spellings = defaultdict(list)
    for category in categories:
        spellings[_meaning(category)].append(category)
    changes = {}
    for cell in strangers:
        meaning = _meaning(cell)
        matches = spellings.get(meaning) or spellings.get(_float32_twin(meaning), [])
        if isinstance(cell, str) and not isinstance(meaning, bool):  # "007" is not "7"
            matches = [match for match in matches if not isinstance(match, str)]
        if len(matches) > 1:
            raise InputError(
                say(
                    "holds {cell} in row {row}, which could be the category {first} or {second}.",
                    cell=in_quotes(cell),
                    row=cells.index(cell) + 1,
                    first=in_quotes(matches[0]),
                    second=in_quotes(matches[1]),
                ),
                say("Give it as text, spelt as it was at first."),
                subject=subject,
            )
        if matches:
            changes[cell] = matches[0]
    return np.array([changes.get(cell, cell) for cell in cells], object) if changes else column


def numbers_if_written(column: np.ndarray) -> np.ndarray:
    """Text as floats, if it is all numbers. Any other column is returned as it is."""
    if column.dtype != object or not any(
        isinstance(c, str) and is_number(c.strip()) for c in column
    ):
        return column
    numbers = [number_in(cell) for cell in column]
    return column if None in numbers else np.array(numbers, dtype=float)


def numbers_as_text(column: np.ndarray, name: str) -> Fault | None:
    """What to say about a column of categories that look like numbers."""
    cells, numbers, words = column.tolist(), list[str](), list[str]()
    for cell in dict.fromkeys(cells):
        if isinstance(cell, str) and not means_missing(text := cell.strip()):
            is_quantity = is_number(text) and not PADDED.fullmatch(text)
            (numbers if is_quantity else words).append(cell)
        if len(words) > 2:
            return None
    # Such as a header among the rows, or "unknown" among many numbers, and unlike 2, 4, "5more".
    stray = len(numbers) > FEW_LEVELS or (len(numbers) > 3 and sum(map(cells.count, words)) == 1)
    is_harmless = set(numbers) <= {"0", "1"} or ID_NAME.fullmatch(name)  # numbers would not help
    if is_harmless or (words and not stray):
        return None
    if words:
        cause = say(
            "Column {name} holds numbers as text, such as {number} beside {word} in row {row}, so "
            "each is a category.",
            name=in_quotes(name),
            number=in_quotes(numbers[0]),
            word=in_quotes(words[0]),
            row=cells.index(words[0]) + 1,
        )
    else:
        cause = say(
            "Column {name} holds numbers as text, such as {number}, so each is a category.",
            name=in_quotes(name),
            number=in_quotes(numbers[0]),
        )
    remedy = say(
        "Convert them with float() or astype(float), or open the file with read_table. If they are "
        "categories, {keep}."
    )
    return Fault(cause, *with_actions(remedy, keep=keep_as_categories([name])))


def check_one_spelling(labels: Collection[Any], subject: str) -> None:
    """Warn of 2 beside "2", which comes of joining tables that were read in different ways."""
    others = [label for label in labels if isinstance(label, Real)]
    texts = {text.lower(): text for text in labels if isinstance(text, str)} if others else {}
    for label in others:
        if text := texts.get(str(label).lower()) or texts.get(str(label).removesuffix(".0")):
            warn(
                f"{subject} holds both {label} and the text {text!r}, which count as two "
                "categories. If they are one, write them alike."
            )
            return


def _meaning(cell: Any) -> Any:
    """The number or truth value that a reader of files could make of a cell, or else the cell."""
    if isinstance(cell, str):
        number = parse(cell.strip(), ".") or parse(cell.strip(), ",")
        return number.value if number else TRUTH.get(cell.strip().lower(), cell)
    return cell


def _float32_twin(value: Any) -> Any:
    """The float32 0.1 can arrive as 0.1 or, once widened, as 0.100000001. Each gives the other."""
    if not (isinstance(value, float) and abs(value) < 1e38):
        return value
    narrow = np.array([value], dtype=np.float32)
    written, widened = as_written(narrow).item(), narrow.item()
    return {written: widened, widened: written}.get(value, value)


def number_in(cell: Any) -> float | None:
    """NaN if the cell is missing, and None if it is not plainly a number: 1,500 is not."""
    if not isinstance(cell, str):
        return np.nan if cell is None else cell
    if means_missing(text := cell.strip()):
        return np.nan
    number = parse(text, ".")
    return (
        number.value if number and not number.unit and "," not in text else TRUTH.get(text.lower())
    )
