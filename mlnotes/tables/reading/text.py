"""Cut text into rows of cells: at its delimiter, or as a Markdown table or ARFF."""

import csv
import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from mlnotes._checks import InputError
from mlnotes._language import say
from mlnotes.tables.reading import arff
from mlnotes.tables.reading.grid import MAX_COLUMNS, MAX_LINES, Cell, Grid, Row, check_size, tidy
from mlnotes.tables.reading.numbers import is_number, means_missing

# In order of preference: a comma is the likeliest to be part of a cell.
DELIMITERS = "\t;|,；，"
LINES_SAMPLED = 200
FENCE = re.compile(r" *```+\w* *")
COMMENT = re.compile(r"\s*#(.* |#*$)")
RULE_CELL = re.compile(r":?-+:?")
ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|(&#?\w{1,30};)")
EMPHASIS = re.compile(r"(\*\*|`)([^*`]+)\1")


def read_grid(text: str, delimiter: str | None = None) -> Grid:
    if delimiter is not None and not (isinstance(delimiter, str) and _can_delimit(delimiter)):
        raise InputError(
            say(
                'must be one character, such as ";", but it is {delimiter!r}.', delimiter=delimiter
            ),
            subject="delimiter",
        )
    text = text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    check_size(
        text.count("\n") + (not text.endswith("\n")), MAX_LINES, say("lines", context="limit")
    )
    lines = _inside_fence(text.split("\n"))
    if arff.is_arff(lines):
        return arff.read_grid(lines)
    if hint := re.fullmatch(r'"?sep=([^"])"?\s*', lines[0]):  # written for Excel's benefit
        lines[0], delimiter = "", delimiter or hint[1]
    if delimiter in (None, "|") and (rules := _markdown_rules(lines)):
        return Grid(_markdown_rows(lines, rules), "|")
    if delimiter in (None, " ") and (spaced := _spaces_and_tabs(lines)):
        lines, delimiter = spaced, " "
    delimiter = delimiter or _find_delimiter(lines)
    return Grid(list(_delimited_rows(lines, delimiter)), delimiter)


def _inside_fence(lines: list[str]) -> list[str]:
    """Blank what lies outside ``` and ```, as in a chat or a README. Lines keep their numbers."""
    fences = [i for i, line in enumerate(lines) if FENCE.fullmatch(line)]
    if len(fences) != 2 or _markdown_rules(lines):
        return lines
    return [line if fences[0] < i < fences[1] else "" for i, line in enumerate(lines)]


def _can_delimit(delimiter: str) -> bool:
    return len(delimiter) == 1 and delimiter not in '"\r\n'


def _sample(lines: list[str]) -> list[str]:
    """The first lines that hold anything, below any comments."""
    filled = [line for line in lines if line.strip()]
    comments = list(takewhile(COMMENT.match, filled))
    below = filled if comments == ["#"] else filled[len(comments) :]
    return [line[:20_000] for line in (below or filled)[:LINES_SAMPLED]]


def _widths(sample: list[str], delimiter: str) -> list[int]:
    try:
        return [len(cells) for cells in _reader(sample, delimiter)]
    except csv.Error:  # reported, with its line, when the whole text is read
        return [line.count(delimiter) + 1 for line in sample]


def _spaces_and_tabs(lines: list[str]) -> list[str] | None:
    """The lines, to be cut at any white space, if spaces as well as tabs separate their numbers."""
    sample = _sample(lines)
    if not any("\t" in line for line in sample):
        return None
    runs = sum(any(map(_is_run_of_numbers, line.split("\t"))) for line in sample)
    ragged = len(set(_widths(sample[1:], "\t"))) > 1 and all(map(_is_run_of_numbers, sample[1:]))
    if 2 * runs < len(sample) and not ragged:
        return None
    # Names that are cut by tabs just as the cells are, as from a spreadsheet, are one to a cell.
    top, last = ([len(cell.split()) for cell in sample[i].split("\t")] for i in (0, -1))
    if not ragged and len(top) == len(last) and top[:-1] != last[:-1]:
        return None
    for prepare in (str, _last_cell_quoted):
        if len(set(_widths([prepare(line) for line in sample], " "))) == 1:
            return [prepare(line) for line in lines]
    return None


def _is_run_of_numbers(text: str) -> bool:
    """Several numbers, and not one such as 1 234 567 or a pair such as 120 80."""
    words = text.split()
    several = len(words) > 2 or (len(words) == 2 and text.strip() != " ".join(words))
    numbers = several and all(is_number(word) or means_missing(word) for word in words)
    return numbers and not is_number(text.strip())


def _last_cell_quoted(line: str) -> str:
    start, tab, last = line.rpartition("\t")
    return f'{start} "{last}"' if tab and '"' not in last else line


def _find_delimiter(lines: list[str]) -> str:
    """The character that cuts the most rows to one width."""
    sample = _sample(lines)

    def evenness(delimiter: str) -> tuple[float, bool]:
        found = _widths(sample, delimiter)
        cut = Counter(width for width in found if width > 1)
        if not cut or (cut.total() == 1 and found[0] == 1 and len(found) > 2):
            return 0, False
        width, rows = cut.most_common(1)[0]
        return rows / len(found), found[0] == width

    best = max(DELIMITERS, key=evenness)
    if sample and evenness(best)[0] < 0.5 and _widths(sample, best)[0] == 1:
        spaced = evenness(" ")[0] > 0.5 and _widths(sample, " ")[0] > 1
        if spaced or _has_row_numbers(sample):
            return " "
    return best if evenness(best)[0] else ","


def _has_row_numbers(sample: list[str]) -> bool:
    """Whether the rows are numbered under no name, as pandas prints them and R writes them."""
    top, *widths = _widths(sample, " ")
    numbers = [line.split()[0].strip('"') for line in sample[1:]]
    counted = any(numbers == [str(i + first) for i in range(len(numbers))] for first in (0, 1))
    return sample[0][0] in ' "' and counted and set(widths) == {top + 1}


def _reader(lines: list[str], delimiter: str, strict: bool = False) -> Any:
    if delimiter == " ":
        lines = [line.strip().replace("\t", " ") for line in lines]
    ended = (f"{line}\n" for line in lines)
    return csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _delimited_rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    reader, start = _reader(lines, delimiter), 0
    try:
        for cells in reader:
            if cells and "\n" in "".join(cells):
                # A quote that is never closed would swallow the rows after it.
                list(_reader(lines[start : reader.line_num], delimiter, strict=True))
            if len(cells) > MAX_COLUMNS:
                check_size(Row(0, list(cells)).reach, MAX_COLUMNS, say("columns", context="limit"))
            yield Row(start + 1, [tidy(cell) for cell in cells[:MAX_COLUMNS]])
            start = reader.line_num
    except csv.Error:
        raise InputError(
            say(
                'Line {line} has a quotation mark (") that is never closed, or a cell of more than '
                "{limit:,} characters.",
                line=start + 1,
                limit=csv.field_size_limit(),
            ),
            say("Close the quote or remove it."),
        ) from None


def _markdown_rules(lines: list[str]) -> list[int]:
    """Where a line such as |---|--:| lies under the first row of a table."""
    return [
        i
        for i, line in enumerate(lines)
        if i > 0
        and "|" in line
        and "|" in lines[i - 1]
        and (i == 1 or lines[i - 2].count("|") != lines[i - 1].count("|"))
        and all(RULE_CELL.fullmatch(cell.strip()) for cell in line.strip().strip("|").split("|"))
    ]


def _markdown_rows(lines: list[str], rules: list[int]) -> list[Row]:
    if len(rules) > 1:
        raise InputError(
            say("A second table starts on line {line}.", line=rules[1]), say("Keep one table.")
        )
    [rule] = rules
    last = max(i for i, line in enumerate(lines) if "|" in line)
    return [Row(i + 1, _markdown_cells(lines[i])) for i in range(rule - 1, last + 1) if i != rule]


def _markdown_cells(line: str) -> list[Cell]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    check_size(len(cells), MAX_COLUMNS, say("columns", context="limit"))
    return [tidy(_without_markup(cell.strip())) for cell in cells]


def _without_markup(cell: str) -> str:
    if emphasis := EMPHASIS.fullmatch(cell):
        cell = emphasis[2]
    return ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[2]), cell)
