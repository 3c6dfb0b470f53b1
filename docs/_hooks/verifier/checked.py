"""Check a set of pages, and write each as the Markdown that is finally rendered.

This is the verifier's whole interface. It knows nothing of MkDocs.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from _hooks.runner import pool
from _hooks.runner.cache import Cache
from _hooks.verifier import digits, formulas, listings, maths, unmarked
from _hooks.verifier.faults import Fault, is_full_build
from _hooks.verifier.jobs import Job, plan
from _hooks.verifier.markup import Mark, Source
from _hooks.verifier.outputs import Output
from _hooks.verifier.words import Say, in_english, later

Edit = tuple[int, int, str]
CHECKED = {
    "example": later("{n} examples"),
    "number": later("{n} numbers"),
    "sum": later("{n} sums"),
    "formula": later("{n} formulas"),
    "claim": later("{n} claims"),
}
UNCHECKED = {
    "input": later("{n} inputs"),
    "displayed formula": later("{n} displayed formulas"),
    "skipped item": later("{n} skipped items"),
}


@dataclass
class CheckedPage:
    """A page with the outputs of its blocks, its tally and its faults."""

    path: str
    source: Source
    outputs: list[Output] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)
    faults: list[Fault] = field(default_factory=list)
    covered: set[tuple[int, int]] = field(default_factory=set)  # the spans of the marked numbers
    unrounded: dict[int, float] = field(default_factory=dict)  # their sizes, by where they end
    say: Say = in_english

    @property
    def site_root(self) -> str:
        return "../" * self.path.count("/")

    def summary(self) -> str:
        """The quiet line at the foot of the page."""
        checked, unchecked = self._counted(CHECKED), self._counted(UNCHECKED)
        if not checked:
            return self.say("Not checked: {these}.", these=unchecked) if unchecked else ""
        rest = self.say("{these} and the reasoning", these=unchecked)
        return self.say(
            "Checked when this page was built: {checked}. Not checked: {rest}.",
            checked=checked,
            rest=rest if unchecked else self.say("the reasoning"),
        )

    def markdown(self, show: Callable[[int, Output], str] | None = None) -> str:
        """The page without its marks, and with each block replaced by what `show` makes of it."""
        edits = list(self.edits)
        for number, output in enumerate(self.outputs):
            block = output.job.block
            assert block
            text = (show or self._for_the_site)(number, output)
            edits.append((block.start, block.end, textwrap.indent(text, block.indent)))
        pieces, position = [], self.source.body_start
        for start, end, text in sorted(edits):
            if start >= position:
                pieces += [self.source.clean(position, start), text]
                position = end
        return "".join(pieces) + self.source.clean(position, len(self.source.text))

    def _counted(self, things: dict[str, str]) -> str:
        return self.say(", ").join(
            self.say(words, n=f"{n:,}").removesuffix("s" * (n == 1))
            for thing, words in things.items()
            if (n := self.tally[thing])
        )

    def _for_the_site(self, number: int, output: Output) -> str:
        fence = f'`````python exec="1" block="{number}"'
        if "hide" not in output.options:
            return f"{fence}\n{output.job.code}\n`````"
        if output.job.absent:
            return output.to_html(self.site_root) if "alt" in output.options else ""
        # Printed Markdown joins the page itself, so that its headings and links are ordinary ones.
        parts = [
            part if kind == "text" else f'{fence} part="{position}"\n`````'
            for position, (kind, part) in enumerate(output.parts(self.site_root))
        ]
        return "\n" + "\n\n".join(parts) + "\n" if parts else ""


def check(texts: dict[str, str], root: Path, cache: Cache) -> dict[str, CheckedPage]:
    """Check every page, running all their blocks together."""
    sources = {path: Source(text) for path, text in texts.items()}
    pages = {path: CheckedPage(path, source) for path, source in sources.items()}
    work: list[tuple[CheckedPage, Job]] = []
    for page in pages.values():
        jobs, faults = plan(page.source)
        page.covered = {n.span() for mark in page.source.marks for n in mark.numbers}
        work += [(page, job) for job in jobs]
        page.faults += [*page.source.faults, *faults]
        page.faults += [*maths.check(page.source), *listings.untested(page.source)]
        _expand_directives(page, sources, root)
    results = iter(pool.run_all([job.request() for _, job in work if not job.absent], root, cache))
    for page, job in work:
        if job.absent:
            _skip(page, job)
        else:
            _record(page, job, next(results))
    for page in pages.values():
        _check_the_rest(page)
    return pages


def _check_the_rest(page: CheckedPage) -> None:
    """With every mark's value known: the sums, and the numbers that nothing has checked."""
    source = page.source
    page.tally["input"] += sum(len(mark.numbers) for mark in source.marks if not mark.expression)
    found = formulas.check_arithmetic(source, page.unrounded)
    page.tally += found.tally
    # A formula that is mistyped, or holds a wrong number, has been reported already.
    reported = {fault.line for fault in page.faults}
    for (start, end), faults in found.faults:
        if reported.isdisjoint(range(source.line(start) - 1, source.line(end) + 1)):
            page.faults += faults
    page.faults += unmarked.check(source, [*page.covered, *found.covered])


def _expand_directives(page: CheckedPage, sources: dict[str, Source], root: Path) -> None:
    for box in listings.properties(page.source):
        anchor = f'{box.indent}<span class="anchor" id="{box.anchor}"></span>\n\n'
        page.edits.append((box.start, box.start, "\n" + anchor))
    for found in listings.DIRECTIVE.finditer(page.source.prose):
        try:
            if found["verb"] == "properties":
                text = listings.index(sources, page.path)
            else:
                text = listings.listing(found["verb"], found["name"], root)
        except LookupError as error:
            page.faults.append(Fault(page.source.line(found.start()), str(error)))
        else:
            page.edits.append((*found.span(), textwrap.indent("\n" + text, found["indent"])))


def _skip(page: CheckedPage, job: Job) -> None:
    page.outputs.append(Output(job))
    page.tally["skipped item"] += 1 + len(job.marks) + len(job.formulas)
    page.edits += [(m.start, m.end, "(not run)") for m in job.marks if m.kind == "value"]
    if is_full_build():
        page.faults.append(Fault(job.line, f"The block was not run: install {job.absent[0]}."))


def _record(page: CheckedPage, job: Job, result: pool.Result) -> None:
    for line, message in result["faults"]:
        page.faults.append(Fault(job.line + (line if job.block else 0), message))
    if job.block:
        page.outputs.append(output := Output.of(job, result))
        page.faults += [] if result["faults"] else output.faults()
        page.tally["example"] += "hide" not in output.options
        page.faults += unmarked.in_strings(output)
    elif job.is_docstrings and (count := re.search(r"(\d+)\n\Z", result["output"])):
        page.tally["example"] += int(count[1])
    if result["faults"]:
        return
    for mark, outcome in zip(job.marks, result["values"], strict=False):
        _record_mark(page, mark, outcome)
    for formula, outcome in zip(job.formulas, result["values"][len(job.marks) :], strict=True):
        page.faults += formula.faults(page.source, outcome, job.line if job.block else None)
        page.tally["formula"] += 1


def _record_mark(page: CheckedPage, mark: Mark, outcome: pool.Result) -> None:
    expression, value = " ".join(mark.expression[1:-1].split()), outcome.get("value")
    if "error" in outcome:
        page.faults.append(Fault(mark.line, f"{expression} {outcome['error']}"))
    elif mark.kind == "value":
        page.edits.append((mark.start, mark.end, outcome["value"]))
    elif mark.kind == "claim":
        page.tally["claim"] += 1
        if not value:
            page.faults.append(Fault(mark.line, f'The claim "{mark.shown}" is false: {expression}'))
    else:
        _record_numbers(page, mark, expression, outcome["value"])


def _record_numbers(page: CheckedPage, mark: Mark, expression: str, values: list[float]) -> None:
    source, numbers = page.source, mark.numbers
    if not mark.is_table:  # of a list, the mark covers as many numbers as it has values
        numbers = numbers[-len(values) :]
        page.covered.difference_update(number.span() for number in mark.numbers[: -len(values)])
    elif len(numbers) != len(values):
        numbers = [number for number in numbers if not unmarked.is_label(source, number.start())]
    if len(numbers) != len(values):
        message = f"{len(numbers)} numbers are typed, but {expression} has {len(values)}"
        shown = ", ".join(f"{value:.6g}" for value in values[:40])
        page.faults.append(Fault(mark.line, f"{message}: {shown}"))
        return
    hedged = digits.is_hedged(source.prose, numbers[0].start())
    for number, value in zip(numbers, values, strict=True):
        page.tally["number"] += 1
        page.unrounded[number.end()] = abs(value)
        if right := digits.correction(number[0], value, hedged):
            gives = "gives" if values[1:] else "is"
            message = f"{number[0]} should be {right}: {expression} {gives} {value:.10g}"
            page.faults.append(Fault(source.line(number.start()), message))
