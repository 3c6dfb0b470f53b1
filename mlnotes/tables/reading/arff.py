"""Weka's ARFF: a line that declares each attribute, and then the rows."""

import re

from mlnotes._checks import InputError
from mlnotes._language import say
from mlnotes.tables.reading.grid import MAX_COLUMNS, Cell, Grid, Row, check_size, quoted, tidy

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]++)\s*(.+)", re.I)
TYPE = re.compile(r"(numeric|real|integer)\b|\{|string\b|date\b", re.I)
TOKEN = re.compile(rf"{QUOTED}|%.*|,|[^\s,%]+")


def is_arff(lines: list[str]) -> bool:
    first = next((line for line in map(str.strip, lines) if line and line[0] != "%"), "")
    return bool(re.match(r"@(relation|attribute)\s", first, re.I))


def read_grid(lines: list[str]) -> Grid:
    """The attributes' names, as a header on the line of @data, and the rows under it."""
    names: list[Cell] = []
    nominal, rows = set(), list[Row]()
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line[0] == "%":
            continue
        if rows:
            rows.append(Row(number, _cells(line, number)))
        elif line.lower().startswith("@data") and names:
            rows.append(Row(number, names))
        elif (attribute := ATTRIBUTE.fullmatch(line)) and (kind := TYPE.match(attribute[2])):
            names.append(name := _unquoted(attribute[1]))
            check_size(len(names), MAX_COLUMNS, say("columns", context="limit"))
            if not kind[1]:
                nominal.add(name)
        elif not line.lower().startswith("@relation"):
            raise InputError(
                say(
                    "Line {line} of this ARFF file, {text}, is not understood.",
                    line=number,
                    text=quoted(line),
                ),
                say("Above @data, declare each attribute as numeric, {nominal}, string or date."),
            )
    if not rows:
        raise InputError(say("This ARFF file has no @data line."), say("Put one above the rows."))
    return Grid(rows, ",", header=rows[0].line, nominal=nominal)


def _cells(line: str, number: int) -> list[Cell]:
    tokens = [token for token in TOKEN.findall(line) if token[0] not in "%,"]
    if any(token[0] == "{" for token in tokens):
        raise InputError(
            say(
                "Line {line} of this ARFF file is sparse or has a weight, which is not supported.",
                line=number,
            ),
            say("Save the data from Weka as CSV."),
        )
    return [_unquoted(token) for token in tokens]


def _unquoted(token: str) -> str:
    return tidy(re.sub(r"\\(.)", r"\1", token[1:-1]) if re.fullmatch(QUOTED, token) else token)
