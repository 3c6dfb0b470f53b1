"""The Chinese copy of a page that has been checked. It has no code, marks or data of its own."""

import ast
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from mkdocs.utils.meta import get_data

from _hooks.translation import figures, passages
from _hooks.translation.catalogue import Entry
from _hooks.translation.translator import Translator
from _hooks.verifier.checked import CheckedPage
from _hooks.verifier.jobs import Job
from _hooks.verifier.outputs import Output

PLACE = re.compile(r"^([ >]*)\0(\d+)\0$", re.M)
SPEAKERS = {"explain", "diagnose", "worksheet", "form"}  # what the package can say in Chinese


@dataclass
class ChinesePage(CheckedPage):
    """`text` is the Chinese Markdown, with a numbered place for each block."""

    text: str = ""
    meta: dict[str, object] = field(default_factory=dict)
    wanted: list[Entry] = field(default_factory=list)

    def markdown(self, show: Callable[[int, Output], str] | None = None) -> str:
        def block(place: re.Match[str]) -> str:
            number = int(place[2])
            text = (show or self._for_the_site)(number, self.outputs[number])
            return textwrap.indent(text, place[1])

        return PLACE.sub(block, self.text)


def translate(
    page: CheckedPage, translator: Translator, spoken: Mapping[int, Output]
) -> ChinesePage:
    """`spoken` has the outputs, by number, of the blocks that were run again in Chinese."""
    meta, ids = dict(get_data(page.source.text)[1]), set[str]()
    meta |= {
        key: translator.plain(str(meta[key])) for key in ("title", "description") if key in meta
    }
    text = passages.rewritten(page.markdown(lambda number, _: f"\0{number}\0"), translator, ids)
    outputs = [
        _described(spoken.get(number) or _printed(output, translator, ids), translator)
        for number, output in enumerate(page.outputs)
    ]
    return ChinesePage(
        f"zh/{page.path}", page.source, outputs, tally=page.tally, say=translator.say,
        text=text, meta=meta, wanted=translator.wanted,
    )  # fmt: skip


def in_chinese(job: Job) -> Job | None:
    """The block with `language="zh"` in its calls of the package, if it has any that take it."""
    ours = {name.rpartition(".")[2] for name in job.imports if name.startswith("mlnotes.")}
    if not ours & SPEAKERS:
        return None
    calls = [
        node
        for node in ast.walk(job.tree)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ours & SPEAKERS
        if all(keyword.arg != "language" for keyword in node.keywords)
    ]
    lines = job.code.encode().split(b"\n")  # the parser counts bytes
    for row, end in sorted(
        ((c.end_lineno or 0, c.end_col_offset or 0) for c in calls), reverse=True
    ):
        head, tail = lines[row - 1][: end - 1], lines[row - 1][end - 1 :]
        is_open = b"".join([*lines[: row - 1], head]).rstrip().endswith((b"(", b","))
        lines[row - 1] = head + (b"" if is_open else b", ") + b'language="zh"' + tail
    return (
        Job(job.line, b"\n".join(lines).decode(), job.block) if calls and not job.absent else None
    )


def _printed(output: Output, translator: Translator, ids: set[str]) -> Output:
    """What a hidden block wrote and drew. An example shows exactly what its code gives."""
    if "hide" not in output.options or in_chinese(output.job):
        return output
    readouts = len(output.figures) if output.is_slider else 0
    texts = [translator.label(text) for text in output.texts[:readouts]]
    texts += [passages.rewritten(text, translator, ids) for text in output.texts[readouts:]]
    drawn = [figures.relabelled(svg, translator.label) for svg in output.figures]
    return replace(output, texts=texts, figures=drawn, as_drawn=output.figures)


def _described(output: Output, translator: Translator) -> Output:
    words = {key: text for key, text in output.options.items() if key in ("alt", "frames")}
    translated = {key: translator.plain(text) for key, text in words.items()}
    return replace(output, translated=translated, say=translator.say)
