"""Rewrite a page's Markdown passage by passage, and leave its structure, code and formulas alone.

A passage is a paragraph, a heading, an item of a list, a cell of a table or the title of a box. The
Markdown has already lost its marks, so a translator sees what a reader sees.
"""

import re
from collections import deque
from collections.abc import Iterator
from typing import Protocol

from markdown.extensions.toc import slugify, unique

from _hooks.translation.agreement import ADDRESS

FENCE = re.compile(r"(?P<indent> *)(?P<ticks>`{3,}|~{3,})(?P<info>[^`]*)")
NOT_PROSE = re.compile(r' *(\0\d+\0|</?div\b.*>|<span class="anchor".*>|\{#[\w-]+\}|<!--.*-->)? *')
HEADING = re.compile(r"(?P<start> *#+ )(?P<words>.*?)(?: *\{:? *#(?P<id>[\w-]+) *\})? *")
BOX = re.compile(
    r'(?P<indent> *)(?P<sign>(?:!!!|\?\?\?|===)\+?)(?P<kinds>(?: +\w+)*)(?: +"(?P<title>.*)")? *'
)
ITEM = re.compile(r" *(?:[-*+] +|\d+\. +|: +)")
CELL = re.compile(r"(?:`[^`]*`|\\.|[^|])+")


class Translator(Protocol):
    def passage(self, english: str) -> str: ...
    def pseudocode(self, english: str) -> str: ...
    def formula(self, latex: str) -> str: ...


def rewritten(markdown: str, translator: Translator, ids: set[str]) -> str:
    """`ids` gathers the page's anchors. Each heading keeps the one that it has in English."""
    lines, done = deque(markdown.split("\n")), list[str]()
    while lines:
        done += _next_part(lines, translator, ids)
    return "\n".join(done)


def _next_part(lines: deque[str], translator: Translator, ids: set[str]) -> Iterator[str]:
    line = lines.popleft()
    if NOT_PROSE.fullmatch(line):
        yield line
    elif fence := FENCE.fullmatch(line):
        indent, closer = fence["indent"], fence["indent"] + fence["ticks"]
        body = list(_until(lines, closer))
        if fence["info"] == "text":
            text = translator.pseudocode("\n".join(row.removeprefix(indent) for row in body))
            body = [indent + row for row in text.split("\n")]
        yield from [line, *body, closer]
    elif line.strip() == "$$":
        yield from [line, *map(translator.formula, _until(lines, line)), line]
    elif heading := HEADING.fullmatch(line):
        words = heading["words"]
        anchor = unique(heading["id"] or slugify(ADDRESS.sub("]", words), "-"), ids)
        yield f"{heading['start']}{translator.passage(words)} {{#{anchor}}}"
    elif box := BOX.fullmatch(line):
        yield from _box(box, lines, translator)
    elif line.lstrip().startswith("|"):
        indent, _, cells = line.partition("|")
        yield f"{indent}|{CELL.sub(lambda cell: _cell(cell[0], translator), cells)}"
    else:
        yield _paragraph(line, lines, translator)


def _until(lines: deque[str], closer: str) -> Iterator[str]:
    while lines and (line := lines.popleft()).rstrip() != closer.rstrip():
        yield line


def _box(box: re.Match[str], lines: deque[str], translator: Translator) -> Iterator[str]:
    kinds, title, sign = box["kinds"].split(), box["title"], box["sign"]
    title = "".join(kinds[:1]).capitalize() if title is None else title
    if (sign, title) == ("===", "中文"):
        sign += "+"  # this tab is the one that starts open
    yield f'{box["indent"]}{sign}{box["kinds"]} "{translator.passage(title)}"'
    if title == "English" or "data" in kinds:  # a table as `load` gives it
        while lines and not lines[0][: len(box["indent"]) + 4].strip():
            yield lines.popleft()


def _cell(cell: str, translator: Translator) -> str:
    words = translator.passage(cell.strip())
    return f" {'&#124;'.join(CELL.findall(words))} " if words != cell.strip() else cell


def _paragraph(first: str, lines: deque[str], translator: Translator) -> str:
    start = ITEM.match(first) or re.match(r"[ >]*", first)
    assert start
    words, is_item = [first[start.end() :]], start.re is ITEM
    while lines and not _ends_a_paragraph(lines[0], is_item):
        words.append(lines.popleft().removeprefix(start[0]))
    return start[0] + translator.passage(" ".join(line.strip() for line in words))


def _ends_a_paragraph(line: str, is_item: bool) -> bool:
    """Outside a list, Markdown lets a line of a paragraph start with "- " or "3. "."""
    if ITEM.match(line):
        return is_item or line.lstrip().startswith(":")
    return any(part.fullmatch(line) for part in (NOT_PROSE, FENCE, HEADING, BOX))
