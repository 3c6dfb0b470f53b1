"""From a file that the reader has chosen to text that they can see and correct."""

import base64
import codecs
import csv
import io
import re
from typing import Any

from mlnotes._language import later, say
from mlnotes.practice.wording import in_the_pages_words, reworded
from mlnotes.tables.reading import source, workbook
from mlnotes.tables.reading.grid import Cell

ENCODINGS = {
    "utf-8": "Unicode",
    "gb18030": later("Simplified Chinese, GBK"),
    "big5": later("Traditional Chinese"),
    "shift_jis": later("Japanese"),
    "euc_kr": later("Korean"),
    "cp1252": later("Western European"),
    "cp1250": later("Central European"),
    "cp1251": later("Cyrillic"),
}
FOREIGN_WORD = re.compile(r"[A-Za-z]{0,8}[^\x00-\x7f][^\x00-\x40|]{0,11}")


def open_file(data: str, encoding: str = "", sheet: str = "") -> dict[str, Any]:
    """A file, given in base 64. If its encoding was guessed, `encodings` starts with the guess."""
    contents = base64.b64decode(data)
    with in_the_pages_words():
        if not workbook.is_workbook(contents):
            read = source.decode(contents, encoding.strip() or None)
            # Bytes that read as UTF-8, or that start with UTF-16's mark, leave nothing to guess.
            is_sure = encoding.strip() or read.encoding.lower().startswith(("utf", "ascii"))
            encodings = [] if is_sure else _readings(contents, read.encoding)
            return {"text": read.text, "cautions": [], "encodings": encodings}
        grid = workbook.read_grid(contents, sheet.strip() or None)
    rows, written = {row.line: list(map(_plainly, row.cells)) for row in grid.rows}, io.StringIO()
    lines = (rows.get(line, []) for line in range(1, max(rows, default=0) + 1))
    csv.writer(written, delimiter="\t", lineterminator="\n").writerows(lines)
    cautions = list(map(reworded, grid.cautions))
    return {"text": written.getvalue(), "cautions": cautions, "encodings": []}


def _readings(contents: bytes, guess: str) -> list[dict[str, str]]:
    """Each encoding in which the file can be read, with a word as that encoding reads it."""
    readings = []
    for name in dict.fromkeys([codecs.lookup(guess).name, *ENCODINGS]):
        try:
            word = FOREIGN_WORD.search(contents.decode(name))
        except UnicodeError:
            continue
        words = name
        if name in ENCODINGS:
            words = say("{encoding} ({script})", encoding=name, script=say(ENCODINGS[name]))
        if word:
            words = say("{label}: {value}", label=word[0], value=words)
        readings.append({"name": name, "words": words})
    return readings


def _plainly(cell: Cell) -> str:
    """A workbook's cell as text. Its 1.234 gets a further 0, so as never to be read as 1234."""
    decimals = str(cell).partition(".")[2] if isinstance(cell, float) else ""
    return f"{cell}0" if len(decimals) == 3 else str(cell)
