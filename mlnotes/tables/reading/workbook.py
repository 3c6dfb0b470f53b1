"""The rows of one sheet of an xlsx workbook, as the spreadsheet shows them."""

import datetime
import io
import posixpath
import warnings
import zipfile
import zlib
from itertools import islice
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from mlnotes._checks import Action, Fault, InputError, all_in_quotes, check_choice
from mlnotes._language import say
from mlnotes.tables.reading.grid import MAX_COLUMNS, MAX_LINES, Cell, Grid, Row, check_size, tidy

MAX_UNPACKED_BYTES = 50_000_000
DAMAGED = (zipfile.BadZipFile, zlib.error, LookupError, OSError, SyntaxError, TypeError, EOFError)


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_grid(data: bytes, sheet: str | None = None) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        check_size(unpacked, MAX_UNPACKED_BYTES, say("bytes when unpacked", context="limit"))
        # openpyxl warns about styles and extensions, which do not touch the cells.
        with warnings.catch_warnings(action="ignore"):
            return _read_sheet(data, sheet)
    except (*DAMAGED, expat.ExpatError) as error:
        raise InputError(
            say("The file is damaged, or is not an xlsx workbook."),
            say("Save it again as xlsx or CSV."),
            field="file",
        ) from error


def _read_sheet(data: bytes, name: str | None) -> Grid:
    sheets, cautions = _sheets(data, formulas=False), []
    if name is None:
        tables = [title for title, sheet in sheets.items() if _shows_a_table(sheet)]
        name = [*tables, *sheets][0]
        if len(tables) > 1:
            cause = say(
                "The workbook has tables on the sheets {sheets}, and the first was read.",
                sheets=all_in_quotes(tables),
            )
            choose = Action(
                say("Choose with sheet={sheet!r}.", sheet=tables[1]), "sheet", tables[1]
            )
            cautions.append(Fault(cause, choose, field="sheet"))
    check_choice(name, "sheet", list(sheets))
    rows, unset = [], set()
    for line, cells in enumerate(sheets[name].iter_rows(), 1):
        row = Row(line, [_as_cell(cell.value) for cell in cells])
        if reach := row.reach:
            check_size(line, MAX_LINES, say("lines", context="limit"))
            check_size(reach, MAX_COLUMNS, say("columns", context="limit"))
            rows.append(Row(line, row.cells[:reach]))
        unset |= {cell.coordinate for cell in cells[:MAX_COLUMNS] if _is_unset(cell)}
    if unset:
        _check_formulas(_sheets(data, formulas=True)[name], unset)
    width = max((len(row.cells) for row in rows), default=0)
    for row in rows:
        row.cells.extend([""] * (width - len(row.cells)))
    _fill_merged_cells(_merged_areas(data, name), rows)
    return Grid(rows, None, cautions)


def _sheets(data: bytes, formulas: bool) -> dict[str, Any]:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(data), read_only=True, data_only=not formulas)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs record the wrong size
    return {sheet.title: sheet for sheet in book.worksheets}


def _shows_a_table(sheet: Any) -> bool:
    top = islice(sheet.iter_rows(values_only=True), 100)
    full_rows = sum(len(row) - row.count(None) > 1 for row in top)
    return sheet.sheet_state == "visible" and full_rows > 1


def _as_cell(value: Any) -> Cell:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        return value if abs(value) < 2**63 else float(value)
    return tidy(str(value))


def _is_unset(cell: Any) -> bool:
    """Whether the file lists a cell but gives it no value, as for a formula never calculated."""
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")


def _check_formulas(sheet: Any, unset: set[str]) -> None:
    for cells in sheet.iter_rows():
        for cell in cells:
            if cell.data_type == "f" and cell.coordinate in unset:
                raise InputError(
                    say(
                        "Cell {coordinate} holds a formula whose result was never saved.",
                        coordinate=cell.coordinate,
                    ),
                    say("Open the workbook in a spreadsheet program and save it again."),
                )


def _merged_areas(data: bytes, name: str) -> list[str]:
    """Such as "A2:A3". openpyxl lists them only if it holds every cell of the book in memory."""
    areas = []

    def note(tag: str, attributes: dict[str, str]) -> None:
        if tag.endswith(" mergeCell"):
            areas.append(attributes["ref"])

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        xml = archive.read(_sheet_path(archive, name))
    if b"mergeCell" in xml:  # most sheets have none, and need not be parsed again
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = note
        parser.Parse(xml, True)
    return areas


def _sheet_path(archive: zipfile.ZipFile, name: str) -> str:
    """The archive links to its workbook, and the workbook links to each sheet by an id."""
    book = _linked(archive, "", "Type", "officeDocument")
    sheets = ElementTree.fromstring(archive.read(book)).iterfind(".//{*}sheet")
    attributes = {sheet.get("name"): sheet.attrib for sheet in sheets}[name]
    ids = [value for key, value in attributes.items() if key.endswith("}id")]
    return _linked(archive, book, "Id", ids[0])


def _linked(archive: zipfile.ZipFile, part: str, key: str, value: str) -> str:
    """The path that one of a part's links leads to. A type is known by the end of its URL."""
    folder, file = posixpath.split(part)
    links = ElementTree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{file}.rels")))
    targets = {link.attrib[key].rpartition("/")[2]: link.attrib["Target"] for link in links}
    return posixpath.normpath(posixpath.join("/", folder, targets[value])).lstrip("/")


def _fill_merged_cells(areas: list[str], rows: list[Row]) -> None:
    """A label merged over several rows belongs to each of them, but is stored only in the first."""
    from openpyxl.utils import range_boundaries

    position = {row.line: i for i, row in enumerate(rows)}
    for area in areas:
        left, top, right, bottom = range_boundaries(area)
        if left is None or top not in position or len(rows[position[top]].filled) < 2:
            continue  # a title
        first = rows[position[top]].cells
        for row in rows[position[top] : position[top] + bottom - top + 1]:
            if row.line <= bottom:
                for j in range(left - 1, min(right, len(first))):
                    row.cells[j] = first[left - 1]
