"""The steps that a working is made of. Each can be shown as text, Markdown or HTML."""

import html
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from mlnotes import _text
from mlnotes._language import say, spoken

LINE_WIDTH = 78
CHINESE = r"“”\u3001-\u303f\u3400-\u9fff\uff01-\uff60"  # its characters and its punctuation
# One Chinese character, or a number or Latin word, with the punctuation that must stay beside it.
UNBREAKABLE = re.compile(
    rf"\s*[（“‘《(]*(?:[^\s{CHINESE}]+|\S)[，。、：；？！）”’》…—,.:;?!)%]*",
)


class Step(Protocol):
    """One heading, paragraph, table or formula."""

    def to_text(self) -> str: ...
    def to_markdown(self) -> str: ...
    def to_html(self) -> str: ...


class Working:
    """A calculation written out step by step, by `explain`. `print` shows it as plain text.

    Examples:
        >>> from mlnotes import explain
        >>> from mlnotes.information import gini
        >>> explain(gini, [3, 1]).to_markdown().splitlines()[0]
        '### Gini impurity'
    """

    def __init__(self, steps: Iterable[Step]) -> None:
        self._steps = tuple(steps)

    def __iter__(self) -> Iterator[Step]:
        """The steps, so that one working can be part of another."""
        return iter(self._steps)

    def to_text(self) -> str:
        """The working as plain text."""
        return "\n\n".join(step.to_text() for step in self._steps)

    def to_markdown(self) -> str:
        """The working as Markdown, with formulas in LaTeX between `$$`."""
        return "\n\n".join(step.to_markdown() for step in self._steps)

    def to_html(self) -> str:
        """The working as a fragment of HTML, with formulas in MathML. It needs no script."""
        return "\n".join(step.to_html() for step in self._steps)

    __repr__ = to_text
    _repr_html_ = to_html


@dataclass(frozen=True)
class Heading:
    """The title of a working (level 1), or of a part of it."""

    words: str
    level: int = 1

    def to_text(self) -> str:
        return f"{self.words}\n{('=' if self.level == 1 else '-') * _text.width(self.words)}"

    def to_markdown(self) -> str:
        return f"{'#' * (self.level + 2)} {_text.escape_markdown(self.words)}"

    def to_html(self) -> str:
        return f"<h{self.level + 2}>{html.escape(self.words)}</h{self.level + 2}>"


@dataclass(frozen=True)
class Text:
    """A paragraph of plain words."""

    words: str
    language: str = field(default="en", init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", spoken())

    def to_text(self) -> str:
        if self.language == "zh":
            return _filled_by_width(self.words)
        return textwrap.fill(self.words, LINE_WIDTH, break_long_words=False, break_on_hyphens=False)

    def to_markdown(self) -> str:
        return _text.escape_markdown(self.words)

    def to_html(self) -> str:
        return f"<p>{html.escape(self.words)}</p>"


@dataclass(frozen=True)
class Verbatim:
    """Lines whose indentation matters, such as a printed tree."""

    lines: str

    def to_text(self) -> str:
        return self.lines

    def to_markdown(self) -> str:
        fence = "```"
        while fence in self.lines:
            fence += "`"
        return f"{fence}text\n{self.lines}\n{fence}"

    def to_html(self) -> str:
        return f"<pre>{html.escape(self.lines)}</pre>"


class Grid:
    """A table. Text is shown as it is, and numbers as computed results."""

    def __init__(self, header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> None:
        self.header = [_text.label(name) for name in header]
        self.rows = [
            [_text.label(cell) if isinstance(cell, str) else _text.number(cell) for cell in row]
            for row in rows
        ]

    def to_text(self) -> str:
        return _text.text_table(self.header, self.rows)

    def to_markdown(self) -> str:
        return _text.markdown_table(self.header, self.rows)

    def to_html(self) -> str:
        return _text.html_table(self.header, self.rows)


def named(name: str) -> str:
    """A user's name for something, as it stands in a sentence. Chinese puts it in quotes."""
    return say("{name}", context="a user's name in a sentence", name=name)


def _filled_by_width(words: str) -> str:
    """Wrap Chinese, which has no spaces between its words and takes two columns a character."""
    lines = [""]
    for piece in UNBREAKABLE.findall(" ".join(words.splitlines())):
        if lines[-1] and _text.width(lines[-1] + piece) > LINE_WIDTH:
            lines.append("")
        lines[-1] += piece if lines[-1] else piece.lstrip()
    return "\n".join(lines)
