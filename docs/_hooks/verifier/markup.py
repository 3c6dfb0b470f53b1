"""Read a page's Markdown into its Python blocks, its formulas, its marks and its bare prose.

Nothing here runs code. Masked text keeps its length, so an offset always gives the right line.
"""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from _hooks.verifier import digits, tables
from _hooks.verifier.faults import Fault

FENCE = re.compile(r"^(?P<indent>[ \t>]*)(?P<ticks>`{3,}|~{3,})[ \t]*(?P<info>.*)$", re.M)
NOT_RUN = {"console", "markdown", "bash", "sh", "yaml", "toml", "json", "csv", "r", "diff", "po"}
OPTION = re.compile(r'(\w+)(?:="([^"]*)")?(?:\s+|$)')
OPTIONS = ("hide", "alt", "frames", "start", "panels", "raises", "warns", "timeout")
COUNTS = ("start", "panels", "timeout")
FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
INLINE = re.compile(
    r"(?P<unread><!--.*?-->|<(script|style)\b.*?</\2>)"
    r"|(?<![\\`])(?P<ticks>`+)(?!`)(?P<code>(?:(?!\n\s*\n).)+?)(?<!`)(?P=ticks)(?!`)"
    r"|(?P<mark>(?<!\\text)(?<!\\mathrm)(?:\{given\}|\{check(?=[\s}]))|\{=(?!\}))",
    re.S,
)
FORMULA = re.compile(
    r"\\.|\$\$(?P<display>(?:\\.|[^\\$])+?)\$\$"
    r"|\$(?!\s)(?P<inline>(?:\\.|(?!\n\s*\n)[^\\$])+?)(?<!\s)\$|(?P<stray>\$)",
    re.S,
)


@dataclass
class Block:
    """A fenced block of Python. `start` and `end` are offsets, and `line` is the fence's."""

    start: int
    end: int
    line: int
    indent: str
    code: str
    options: dict[str, str] = field(default_factory=dict)


class Formula(NamedTuple):
    """The offsets of what stands between the dollars."""

    start: int
    end: int
    is_display: bool


@dataclass
class Mark:
    """What a pair of braces says about the text before it. With no expression, it is `{given}`.

    Its kind is "numbers", "claim", "value", "formula", or "check" for a formula's `{check}`.
    `numbers` are those that it could cover: one, a list, a row or a table.
    """

    start: int
    end: int
    line: int
    kind: str
    expression: str = ""
    shown: str = ""
    numbers: list[re.Match[str]] = field(default_factory=list)
    is_table: bool = False


class Source:
    """One page. `prose` is its text with code, comments and expressions blanked out."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks: list[Block] = []
        self.marks: list[Mark] = []
        self.faults: list[Fault] = []
        self.cuts: list[tuple[int, int]] = []  # the mark-up that a reader never sees
        self.formulas: list[Formula] = []
        self._verbatim: list[tuple[int, int]] = []  # the insides of `text` blocks
        self._characters = list(text)
        self.body_start = front.end() if (front := FRONT_MATTER.match(text)) else 0
        self._blank(0, self.body_start)
        self._read_fences()
        self._read_marks()
        for block in self.blocks:
            self._read_options(block)
        self.prose = "".join(self._characters)

    def line(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def find(self, fragment: str) -> int:
        """The first line that holds a fragment of the built page, or else 1."""
        return self.line(max(self.text.find(fragment.strip().partition("\n")[0]), 0))

    def clean(self, start: int, end: int) -> str:
        """That stretch of the text as a reader sees it."""
        kept = []
        for cut_start, cut_end in sorted(self.cuts):
            if start <= cut_start and cut_end <= end:
                kept.append(self.text[start:cut_start])
                start = cut_end
        return "".join(kept) + self.text[start:end]

    def _read_fences(self) -> None:
        position = self.body_start
        while fence := FENCE.search(self.text, position):
            indent, ticks, info = fence["indent"], fence["ticks"], fence["info"].strip()
            position = fence.end()
            if ticks in info:  # code within a line, not a fence
                continue
            closer = re.compile(rf"^{re.escape(indent)}{ticks}[ \t]*$", re.M)
            if not (end := closer.search(self.text, position)):
                self._fault(fence.start(), f"This block has no closing {ticks} at the same indent.")
                continue
            position, language = end.end(), info.partition(" ")[0]
            if language == "python":
                lines = self.text[fence.end() + 1 : end.start()].splitlines()
                code = "\n".join(line[len(indent) :] for line in lines)
                self.blocks.append(
                    Block(fence.start(), position, self.line(fence.start()), indent, code)
                )
                self._blank(fence.start(), fence.start("info"))  # alt text is prose
                self._blank(fence.end(), position)
                continue
            if language == "text":
                self._verbatim.append((fence.end(), end.start()))
                self._blank(*fence.span())
                self._blank(*end.span())
                continue
            self._blank(fence.start(), position)
            if language not in NOT_RUN:
                self._fault(
                    fence.start(),
                    f"A block that opens with {ticks}{language} is never run. "
                    f"Open it with {ticks}python, or with {ticks}text if it is not code.",
                )

    def _read_marks(self) -> None:
        text, position, braces = "".join(self._characters), 0, []
        while found := INLINE.search(text, position):
            start, position = found.span()
            if found["mark"]:
                position, expression = self._read_expression(text, found)
                braces += [] if expression is None else [(start, position, expression)]
            elif found["code"] and digits.is_decimal(found["code"]):
                continue  # backticks round a bare number do not excuse it
            self._blank(start, position)
        bare = "".join(self._characters)
        for start, end in self._verbatim:
            self._blank(start, end)
        self.formulas = [
            Formula(*found.span(found.lastgroup), found.lastgroup == "display")
            for found in FORMULA.finditer("".join(self._characters))
            if found.lastgroup in ("display", "inline")
        ]
        for start, end, expression in braces:
            self._add_mark(bare, start, end, expression)
        for start, end in self._verbatim:  # of such a block, only the decimals count as prose
            for decimal in digits.DECIMAL.finditer(bare, start, end):
                self._characters[decimal.start() : decimal.end()] = decimal[0]

    def _read_expression(self, text: str, found: re.Match[str]) -> tuple[int, str | None]:
        """An expression ends at the first brace before which it parses."""
        if found[0] == "{given}":
            return found.end(), ""
        paragraph = text[found.end() :].partition("\n\n")[0]
        for brace in re.finditer(r"\}", paragraph):
            inside = paragraph[: brace.start()].strip()
            expression = f"dict({inside})" if found[0] == "{check" else f"({inside})"
            with suppress(SyntaxError, MemoryError, RecursionError):  # the last two: deep nesting
                body = ast.parse(expression, mode="eval").body
                if found[0] != "{check" or isinstance(body, ast.Call):
                    return found.end() + brace.end(), expression
        message = f"The expression after {found[0]} is not valid Python, or has no closing brace."
        self._fault(found.start(), message)
        return found.end(), None

    def _add_mark(self, text: str, start: int, end: int, expression: str) -> None:
        mark = Mark(start, end, self.line(start), "numbers", expression)
        gap = len(text[:start].rstrip())  # where the white space before the mark begins
        in_formula = any(f.start <= start < f.end for f in self.formulas)
        if expression.startswith("dict("):
            mark.kind = "check" if in_formula else ""
        elif expression and (opening := self._opening_bracket(start)) is not None:
            self.cuts += [(opening, opening + 1), (start - 1, start)]
            mark.start, mark.shown = opening, " ".join(self.clean(opening, start).split())
            mark.kind = "claim" if mark.shown else "value"
        elif numbers := digits.list_before(text, start):
            mark.numbers, mark.shown = numbers, numbers[-1][0]
        elif in_formula:
            mark.kind = "formula"
        elif rows := tables.rows_before(text, start):
            mark.numbers, mark.is_table = tables.numbers(text, *rows), True
        else:
            mark.kind = ""
        self.cuts.append(
            (gap if mark.is_table or mark.kind in ("formula", "check") else start, end)
        )
        if not mark.kind:
            places = "a number, a [claim], a table or its row, or stand inside a formula"
            self._fault(start, f"A mark must come straight after {places}.")
            return
        if (
            expression
            and mark.kind != "check"
            and digits.only_restates(mark.shown, ast.parse(expression))
        ):
            self._fault(start, f"{expression} only restates what is typed, so it checks nothing.")
        self.marks.append(mark)

    def _opening_bracket(self, end: int) -> int | None:
        if self._characters[end - 1] != "]":
            return None
        depth = 0
        for position in range(end - 1, self.text.rfind("\n\n", 0, end), -1):
            depth += {"]": 1, "[": -1}.get(self._characters[position], 0)
            if depth == 0:
                return position
        return None

    def _read_options(self, block: Block) -> None:
        info = self.clean(block.start, self.text.index("\n", block.start))
        rest = info.partition("python")[2].strip()
        while option := OPTION.match(rest):
            name, value = option[1], option[2] or ""
            if name not in OPTIONS or (name in COUNTS and not value.isdigit()):
                break
            block.options[name], rest = value, rest[option.end() :]
        if rest:
            self._fault(
                block.start,
                f"Cannot read the option {rest.split()[0]}. A python block always runs, and its "
                f'options are {", ".join(OPTIONS)}, written as alt="…".',
            )

    def _blank(self, start: int, end: int) -> None:
        self._characters[start:end] = [c if c == "\n" else "\0" for c in self.text[start:end]]

    def _fault(self, offset: int, message: str) -> None:
        self.faults.append(Fault(self.line(offset), message))
