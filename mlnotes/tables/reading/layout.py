"""Find the table among a file's rows: its header, its body, and what is neither."""

import re
from collections import Counter
from dataclasses import dataclass, field

from mlnotes._checks import Action, Fault, InputError, check_number, with_actions
from mlnotes._language import say
from mlnotes.tables.reading.comments import is_stray_comment, without_comments
from mlnotes.tables.reading.grid import ROWS_SAMPLED, Cell, Grid, Row, quoted
from mlnotes.tables.reading.numbers import heads_numbers, holds_numbers, is_number, means_missing

NO_VALUE = re.compile(r"[-–—.*]{1,2}|none|missing|unknown", re.I)  # as `missing=` may declare
TOTAL = re.compile(r"((grand )?totals?|sum|合计|总计)[:：]?", re.I)
RULE = re.compile(r"(?=.*[-=]{3})[-= ]+")  # as under the names of a printed table


@dataclass
class Cells:
    """A table whose cells have no types yet."""

    columns: dict[str, tuple[Cell, ...]]
    lines: list[int]
    delimiter: str | None
    cautions: list[Fault]
    nominal: set[str] = field(default_factory=set)

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    def place(self, name: str, cell: Cell) -> str:
        """Where a column first holds that cell."""
        row = self.columns[name].index(cell)
        return say("row {row} (line {line})", row=row + 1, line=self.lines[row])


def find_table(grid: Grid, header: int | bool | None = None) -> Cells:
    rows = [row for row in grid.rows if row.reach]
    if not rows:
        raise InputError(
            say("The table is empty."), say("Give a line of column names, then a line a row.")
        )
    header = grid.header or header
    if header is None or header is False:
        rows = without_comments(rows, grid.delimiter, has_header=header is None)
    top, body = _header_and_body(rows, header, grid.delimiter)
    width = top.reach
    body = [row for row in body if not is_stray_comment(row, width, grid.delimiter)]
    if body and RULE.fullmatch(" ".join(map(str, body[0].filled))):
        body = body[1:]
    if not body:
        raise InputError(
            say(
                "The table has column names, on line {line}, but no rows under them.", line=top.line
            )
        )
    cautions: list[Fault] = []
    body = _without_total(_without_notes(body, top, cautions), cautions)
    if header is not False and not grid.header:
        top = _with_row_labels(top, body, grid.delimiter)
    _check_rows(body, top, grid.delimiter)
    if header is None:
        _check_not_repeated(top, body)
        _check_is_header(top, body, cautions)
    columns = _named_columns(top, body, cautions)
    return Cells(columns, [row.line for row in body], grid.delimiter, cautions, grid.nominal)


def _header_and_body(
    rows: list[Row], header: int | bool | None, delimiter: str | None
) -> tuple[Row, list[Row]]:
    if header is False:
        width = max(row.reach for row in rows if len(row.cells) == len(rows[0].cells))
        return Row(0, [f"x{j}" for j in range(width)]), rows
    if header is None:
        start = 0 if delimiter == " " else _title_rows(rows[:ROWS_SAMPLED])
    elif header is True:
        start = 0
    else:
        check_number(header, "header", at_least=1, whole=True)
        lines = [row.line for row in rows]
        if header not in lines:
            raise InputError(
                say("is {header}, but no row of the table starts on that line.", header=header),
                subject="header",
            )
        start = lines.index(header)
    return rows[start], rows[start + 1 :]


def _title_rows(rows: list[Row]) -> int:
    """How many rows stand above the header. A title is narrower than the table."""
    reaches = Counter(row.reach for row in rows)
    width = max(reaches, key=lambda reach: (reaches[reach] * min(reach, 3), reach))
    wide = [i for i, row in enumerate(rows) if row.reach >= width and not _is_title(row, width)]
    if not wide or (full := wide[0]) == len(rows) - 1:
        return 0
    # A narrow row of several cells could be a header with a name left out, so it takes evidence.
    set_apart = full > 0 and rows[full].line > rows[full - 1].line + 1
    if (set_apart and _could_be_names(rows[full])) or heads_numbers(rows[full], rows[full + 1 :]):
        return full
    return next(i for i, row in enumerate(rows) if i == full or not _is_title(row, width))


def _is_title(row: Row, width: int) -> bool:
    return len(row.filled) == 1 and (width > 2 or row.reach < width)


def _could_be_names(row: Row) -> bool:
    return not any(map(is_number, row.filled))


def _with_row_labels(top: Row, body: list[Row], delimiter: str | None) -> Row:
    """The header with a blank first name, if it is one short, as R writes and pandas prints it."""
    width = top.reach + 1
    if not all(row.reach <= width <= len(row.cells) for row in body):
        return top
    labels = tuple(row.cells[0] for row in body)
    mostly_full = 2 * sum(row.reach == width for row in body) > len(body)
    # Over nothing but words, a short line with a comma in it may as well be a title.
    evident = delimiter in (" ", "\t") or any(map(is_number, body[0].cells))
    if mostly_full and evident and _are_row_labels(labels) and not heads_numbers(body[0], body[1:]):
        return Row(top.line, ["", *top.cells]) if top.cells[0] != "" else top
    return top


def _without_notes(body: list[Row], top: Row, cautions: list[Fault]) -> list[Row]:
    """The rows, without any lines of words that are set apart below them."""
    end = len(body)
    while end > 1 and top.reach > 1 and len(words := body[end - 1].filled) == 1:
        if is_number(words[0]):
            break
        end -= 1
    apart = [i for i in range(end, len(body)) if body[i].line > body[i - 1].line + 1]
    if apart and len(body[0].filled) > 1:
        note, body = body[apart[0]], body[: apart[0]]
        cautions.append(
            Fault(
                say(
                    "Line {line}, {text}, looks like a note, so the table ends above it.",
                    line=note.line,
                    text=quoted(note.filled[0]),
                )
            )
        )
    if end < len(body) and len(top.filled) > 2:
        cautions.append(
            Fault(
                say(
                    "Row {row} (line {line}) holds only {text}.",
                    row=len(body),
                    line=body[-1].line,
                    text=quoted(body[-1].filled[0]),
                ),
                say("It was read as data, so delete it if it is a note."),
            )
        )
    return body


def _without_total(body: list[Row], cautions: list[Fault]) -> list[Row]:
    *others, last = body
    label, *sums = last.filled
    is_total = TOTAL.fullmatch(str(label)) and sums and all(map(is_number, sums))
    if not (is_total and others) or any(label in row.cells for row in others):
        return body
    cautions.append(
        Fault(
            say(
                "Line {line}, {text}, looks like a total, so it was left out.",
                line=last.line,
                text=quoted(label),
            )
        )
    )
    return others


def _check_rows(body: list[Row], top: Row, delimiter: str | None) -> None:
    width = top.reach
    for number, row in enumerate(body, 1):
        if len(row.cells) >= width >= row.reach:
            continue
        where = say("Row {row} (line {line})", row=number, line=row.line)
        if len(row.cells) < width:
            raise InputError(
                say(
                    "{where} has {cells} of the {width} cells, so it ends before column {name}.",
                    where=where,
                    cells=len(row.cells),
                    width=width,
                    name=quoted(top.cells[len(row.cells)]),
                ),
                say("Write ? for a value that is missing."),
            )
        if delimiter:
            remedy = say(
                'Remove the extra cell, put a cell that contains {delimiter!r} in "quotes", or '
                "name its column.",
                delimiter=delimiter,
            )
        else:
            remedy = say("Remove the extra cell, or name its column.")
        as_header = with_actions(
            say(" If this line holds the names, {header}."), header=_header(row.line)
        )
        raise InputError(
            say(
                "{where} has {cells} cells, but there are {width} column names: {cell} lies past "
                "the last column, {name}.",
                where=where,
                cells=row.reach,
                width=width,
                cell=quoted(row.cells[row.reach - 1]),
                name=quoted(top.cells[width - 1]),
            ),
            remedy,
            *(as_header if number == 1 else []),
        )


def _check_not_repeated(top: Row, body: list[Row]) -> None:
    names = top.cells[: top.reach]
    for number, row in enumerate(body, 1):
        if row.cells[: len(names)] == names and len(names) > 1 and _could_be_names(top):
            raise InputError(
                say("Row {row} (line {line}) repeats the column names.", row=number, line=row.line),
                *with_actions(
                    say(
                        "Delete it. If it is data, {header}, or {no_header} if line {line} is data "
                        "too."
                    ),
                    header=_header(top.line),
                    no_header=Action(say("header=False"), "header", False),
                    line=top.line,
                ),
            )


def _check_is_header(top: Row, body: list[Row], cautions: list[Fault]) -> None:
    """Refuse a first row that looks like the others, since taking it for names would lose it."""
    named = [j for j, cell in enumerate(top.cells) if cell not in ("", "?")]
    telling, alike = _likeness(top, body, named)
    if telling and alike and (len(telling) > 1 or holds_numbers(body, telling[0])):
        raise InputError(*_like_data(top, telling[0]), field="header")
    # A missing value is no evidence either way, for NA can also be a name. Na is sodium.
    blank = [
        j
        for j, cell in enumerate(top.cells)
        if (means_missing(cell) or NO_VALUE.fullmatch(str(cell))) and cell not in ("", "Na")
    ]
    if not blank:
        return
    telling, alike = _likeness(top, body, [j for j in named if j not in blank])
    if alike and (telling or any(holds_numbers(body, j) for j in blank)):
        if len(set(top.filled)) < len(top.filled):
            raise InputError(*_like_data(top, blank[0]), field="header")
        cause = say(
            "Line {line} was read as the column names, but it looks like data with a missing "
            "value, {cell}.",
            line=top.line,
            cell=quoted(top.cells[blank[0]]),
        )
        remedy = with_actions(say("If it is data, {no_header}."), no_header=_header(False))
        cautions.append(Fault(cause, *remedy, field="header"))


def _likeness(top: Row, body: list[Row], columns: list[int]) -> tuple[list[int], bool]:
    """The columns that can tell a name from a value, and whether all of them start with a value."""
    if telling := [j for j in columns if holds_numbers(body, j)]:
        return telling, all(is_number(top.cells[j]) for j in telling)
    labels = {j: {row.cells[j] for row in body} for j in columns}
    telling = [j for j in columns if len(labels[j]) < len(body) or top.cells[j] in labels[j]]
    return telling, all(top.cells[j] in labels[j] for j in telling)


def _like_data(top: Row, j: int) -> tuple[str, *tuple[str | Action, ...]]:
    return (
        say(
            "Line {line} looks like data and not like column names: column {column} starts with "
            "{cell}.",
            line=top.line,
            column=j + 1,
            cell=quoted(top.cells[j]),
        ),
        *with_actions(
            say("Add a line of names, or {no_header}. If these are the names, {header}."),
            no_header=_header(False),
            header=_header(top.line),
        ),
    )


def _header(line: int | bool) -> Action:
    return Action(say("pass header={line}", line=line), "header", line)


def _named_columns(top: Row, body: list[Row], cautions: list[Fault]) -> dict[str, tuple[Cell, ...]]:
    names = [str(cell) for cell in top.cells[: top.reach]]
    columns: dict[str, tuple[Cell, ...]] = {}
    under = zip(*(row.cells[: len(names)] for row in body), strict=True)
    for j, (name, cells) in enumerate(zip(names, under, strict=True)):
        if name in columns:
            raise InputError(
                say(
                    "Columns {first} and {column} are both called {name} in the header row (line "
                    "{line}).",
                    first=names.index(name) + 1,
                    column=j + 1,
                    name=quoted(name),
                    line=top.line,
                ),
                say("Give each its own name."),
            )
        if name:
            columns[name] = cells
        elif j == 0 and _are_row_labels(cells):  # as pandas and R write them
            cautions.append(
                Fault(say("Column 1 has no name and labels the rows, so it was left out."))
            )
        elif any(cell != "" for cell in cells):
            raise InputError(
                say(
                    "Column {column} has no name in the header row (line {line}).",
                    column=j + 1,
                    line=top.line,
                )
            )
    return columns


def _are_row_labels(cells: tuple[Cell, ...]) -> bool:
    labels = (str(cell).isdigit() or not is_number(cell) for cell in cells)
    return "" not in cells and len(set(cells)) == len(cells) and all(labels)
