"""Numbers, phrases and tables as text, Markdown and HTML. A user's words stay words in each."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from mlnotes._checks import is_missing
from mlnotes._language import say, spoken

Rows = Sequence[Sequence[str]]

ITEMS_SHOWN = 12  # of any list within a sentence or a cell


def label(value: Any) -> str:
    """A cell of data as it was typed: 3 and not 3.0, and ? where it is missing."""
    if is_missing(value):
        return "?"
    if isinstance(value, float | np.floating):
        # Sixteen or seventeen figures are a calculation's, unless they reach the decimal point.
        is_typed = float(f"{value:.15g}") == value or 1e11 <= abs(float(value)) < 1e17
        return in_full(float(str(value))) if is_typed else f"{value:.12g}"
    return " ".join(str(value).splitlines())


def in_full(value: float) -> str:
    """A number with every digit that it takes to read it back."""
    text = f"{value + 0.0:.12g}"
    return text if float(text) == value else repr(value).removesuffix(".0")


class Numeral(str):
    """A number that has been written out. A formula sets it as a number, and not as words."""


def number(value: float) -> Numeral:
    """A score, such as a gain or a probability: to four decimals, unless it is below 0.001."""
    return _written(value, 4) if 1e-3 <= abs(value) < 0.1 else figures(value)


def figures(value: float, more: int = 0) -> Numeral:
    """A result in the data's units: to four decimals and four significant figures, or `more`."""
    size = abs(float(value))
    if size == np.inf:
        return Numeral("∞" if value > 0 else "−∞")
    if size and not 5e-4 <= size < 1e15:
        return Numeral(re.sub("^-", "−", f"{value:.{3 + more}e}"))
    return _written(value, 4 + (size < 0.1) + (size < 0.01) + (size < 0.001) + more)


def told_apart(values: Iterable[float]) -> dict[float, Numeral]:
    """`figures` of each value, with more digits wherever different values would read the same."""
    texts = {value: figures(value) for value in sorted(set(values))}
    different = [(a, b) for a, b in pairwise(texts) if b - a > 1e-13 * max(-a, b)]
    for more in range(1, 12):
        alike = {texts[a] for a, b in different if texts[a] == texts[b]}
        if not alike:
            break
        texts |= {value: figures(value, more) for value, text in texts.items() if text in alike}
    return texts


def _written(value: float, decimals: int) -> Numeral:
    value = float(value)
    if abs(value - round(value)) <= min(1e-12 * abs(value), 10.0**-decimals / 2):
        text = str(round(value))
    else:
        steady = float(f"{value:.14g}")  # so that rounding error cannot tip a half
        known = 14 - len(str(int(abs(value)))) if abs(value) >= 1 else decimals
        is_whole = known <= 0 or steady.is_integer()
        text = str(round(value)) if is_whole else f"{steady:.{min(decimals, known)}f}"
        if (point := text.find(".")) >= 0:
            text = text[: point + 5] + text[point + 5 :].rstrip("0")
    return Numeral(text.replace("-", "−"))


def amount(weight: float) -> str:
    """A count or a weight, with up to two decimals."""
    return f"{round(weight, 2):.12g}" if weight >= 0.1 else f"{weight:.2g}"


def counted(n: float, noun: str, plural: str = "", write: Callable[[float], str] = amount) -> str:
    """As in "1 error" and "2.5 errors". Give the plural if it is irregular."""
    if spoken() != "en":  # Chinese has no plural, and each noun has its own measure word
        return say(f"{{n}} {noun}", n=write(n))
    return f"1 {noun}" if write(n) == "1" else f"{write(n)} {plural or noun + 's'}"


def listed(items: Sequence[str], between: str = "") -> str:
    """The items joined, with dots in place of all but the first few."""
    between = between or say(", ", context="list")
    return between.join([*items[:ITEMS_SHOWN], *["…"] * (len(items) > ITEMS_SHOWN)])


def subscript(n: int) -> str:
    """The small figures of θ₁₂."""
    return str(n).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def width(text: str) -> int:
    """The columns that text fills in a terminal, where a Chinese character takes two."""
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def escape_markdown(text: str) -> str:
    """Text that Markdown will show as it is, on one line."""
    # Character references work in every dialect; which backslash escapes work differs.
    special = r"[\\`*\[\]{}<>|$&~^#]|(?<![^\W_])_|_(?![^\W_])|(?<=\d)[.)](?=\s)"
    special += r"|^[-+=:!?](?=\S*\s|--)"
    text = " ".join(text.splitlines()).strip()
    return re.sub(special, lambda match: f"&#{ord(match[0])};", text)


def text_table(header: Sequence[str], rows: Rows) -> str:
    widths = [max(map(width, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * size for size in widths]
    right = _numeric_columns(header, rows)

    def line(cells: Sequence[str]) -> str:
        gaps = [" " * (size - width(cell)) for cell, size in zip(cells, widths, strict=True)]
        padded = zip(cells, gaps, right, strict=True)
        return "  ".join(gap + cell if flush else cell + gap for cell, gap, flush in padded)

    return "\n".join(line(cells).rstrip() for cells in [header, rule, *rows])


def markdown_table(header: Sequence[str], rows: Rows) -> str:
    rule = ["--:" if flush else ":--" for flush in _numeric_columns(header, rows)]
    head, *body = [[escape_markdown(cell) for cell in cells] for cells in [header, *rows]]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [head, rule, *body])


def html_table(header: Sequence[str], rows: Rows) -> str:
    sides = ["right" if flush else "left" for flush in _numeric_columns(header, rows)]

    def line(cells: Sequence[str], tag: str) -> str:
        return "".join(
            f'<{tag} style="text-align:{side}">{html.escape(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )

    body = "".join(f"<tr>{line(cells, 'td')}</tr>" for cells in rows)
    return f"<table><thead><tr>{line(header, 'th')}</tr></thead><tbody>{body}</tbody></table>"


def _numeric_columns(header: Sequence[str], rows: Rows) -> list[bool]:
    numeric = re.compile(r"[-−+]?(\d[\d./e+-]*%?|∞)|[?…–]?")
    return [all(numeric.fullmatch(row[j]) for row in rows) for j in range(len(header))]
