"""What the page asks for: a result, a prediction, or both as a file to keep."""

import json
import warnings
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from mlnotes._language import say, sentences, spoken
from mlnotes._text import label, width
from mlnotes.practice.markup import Markup, element, joined
from mlnotes.practice.wording import in_the_pages_words
from mlnotes.practice.workbench.methods import METHODS
from mlnotes.practice.workbench.predict import predict, row_fields
from mlnotes.practice.workbench.script import script
from mlnotes.practice.workbench.solve import Question, Solution, solve
from mlnotes.practice.workbench.table import Source
from mlnotes.tables import Table
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Grid, Heading, Step, Text, Verbatim, Working

ROWS_KEPT = 200
WIDEST_FORMULA = 60  # ems
EMS_PER_LETTER = 0.6  # a little generous
HEAD = Markup("""\
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.6 sans-serif }
table { border-block: 1.5px solid; border-collapse: collapse; margin: 1em 0 }
th, td { padding: 0.2em 0.7em; border-top: 1px solid #ddd }
pre { padding: 0.8em; background: #f5f4f0 }
pre, .scroll, figure { overflow-x: auto }
figure { margin: 1em 0 }
math { margin: 0.25em 0 }
@media screen { .on-paper { display: none } }
@media print {
  .on-screen { display: none }
  body { margin: 0; padding: 0 }
  pre, .scroll, figure, .formula { overflow: visible !important }
  pre, th, td { white-space: pre-wrap; overflow-wrap: anywhere }
  figure > svg { max-width: 100%; max-height: 20cm; height: auto }
  .fitted { font-size: min(1em, 88vw / var(--ems)) }
}
</style>
""")


def result(request: dict[str, Any]) -> dict[str, Any]:
    source, question, solution, cautions = _solved(json.dumps(request), spoken())
    return {
        "given": _html(_given(question)),
        "cautions": cautions,
        "summary": _html(solution.summary),
        "figures": [figure._asdict() for figure in solution.figures],
        "working": _html(solution.working),
        "code": script(source, question.method, solution.code, solution.imports),
        "fields": row_fields(question) if solution.model else [],
    }


def prediction(request: dict[str, Any], row: list[str]) -> dict[str, Any]:
    source, question, solution, _ = _solved(json.dumps(request), spoken())
    predicted, cautions = _watched(predict, question, solution.model, row)
    return {
        "cautions": cautions,
        "html": _html(predicted.summary + predicted.working),
        "code": script(source, question.method, solution.code + predicted.code),
    }


def document(request: dict[str, Any], row: list[str] | None, form: str, install: str = "") -> str:
    """The whole working as "md", or as one "html" file that needs nothing else.

    `install` is the command that installs the package, which only the page knows.
    """
    source, question, solution, cautions = _solved(json.dumps(request), spoken())
    outcome = say("Result", context="report")
    parts: dict[str, list[Step]] = {
        say("The table", context="report"): _given(question),
        outcome: [*map(Text, cautions), *solution.summary],
        say("Working", context="report"): solution.working,
    }
    code = solution.code
    if row:
        predicted, cautions = _watched(predict, question, solution.model, row)
        parts[say("Prediction", context="report")] = [
            *map(Text, cautions),
            *predicted.summary,
            *predicted.working,
        ]
        code = code + predicted.code
    listings = [install, script(source, question.method, code, solution.imports).rstrip()]
    parts["Python"] = [Verbatim(listing) for listing in listings if listing]
    sections = {name: [Heading(name, 0), *steps] for name, steps in parts.items()}
    title = say(question.method.label)
    if form == "md":
        steps = [step for section in sections.values() for step in section]
        return f"# {title}\n\n{Working(steps).to_markdown()}\n"
    body = {name: _html(section) for name, section in sections.items()}
    figures = (
        element("figure", Markup(svg), element("figcaption", caption))
        for svg, caption in solution.figures
    )
    body[outcome] = joined(body[outcome], *figures)
    heads = element("title", title), element("h1", title)
    opening = Markup(f'<!doctype html>\n<html lang="{spoken()}">\n')
    return joined(opening, HEAD, *heads, *body.values(), Markup("\n</html>\n"))


@lru_cache(maxsize=1)  # a prediction or a download follows a result, and need not fit again
def _solved(request: str, language: str = "en") -> tuple[Source, Question, Solution, list[str]]:
    """`language` is the present one, and is given only so that the cache tells them apart."""
    asked = json.loads(request)
    method = METHODS[asked["method"]]
    validation = asked.get("validation", "") if method.validates else ""
    source = Source(**asked["source"], validation=validation)
    with in_the_pages_words():
        table = source.read()
    target = asked.get("target") or table.names[-1]
    question = Question(method, asked.get("options", {}), source, target)
    solution, cautions = _watched(solve, question)
    return source, question, solution, cautions + source.cautions()


def _watched(work: Callable[..., Solution], *given: Any) -> tuple[Solution, list[str]]:
    """A solution, and the warnings given on the way to it."""
    with warnings.catch_warnings(record=True, action="always") as caught, in_the_pages_words():
        solution = work(*given)
    return solution, list(dict.fromkeys(str(warning.message) for warning in caught or []))


def _given(question: Question) -> list[Step]:
    """The examples as they were used, and the question, for a reader who cannot see the forms."""
    method, (training, validation) = question.method, question.source.tables
    said = [say("Method: {method}.", method=say(method.label))]
    said += [say("Target: {target}.", target=question.target)] if method.needs_target else []
    for option in method.options:
        typed = question.typed.get(option.name, "")
        if option.name in question.settings or (option.kind == "column" and typed):
            flags = {True: say("yes", context="flag"), False: say("no", context="flag")}
            value = (option.menu | flags).get(typed, typed)
            said.append(say("{label}: {value}.", label=say(option.label), value=value))
    steps = [Text(sentences(said)), *_table(training)]
    return (
        steps
        if validation is None
        else [*steps, Text(say("Validation examples:")), *_table(validation)]
    )


def _table(table: Table) -> list[Step]:
    rows = [list(map(label, row.values())) for row in table[:ROWS_KEPT].rows()]
    note = [
        Text(say("These are the first {shown} of {rows} rows.", shown=ROWS_KEPT, rows=len(table)))
    ]
    return [Grid(table.names, rows), *(note if len(table) > ROWS_KEPT else [])]


def _html(steps: Iterable[Step]) -> Markup:
    return Markup("\n".join(map(_step_html, steps)))


def _step_html(step: Step) -> str:
    """A table or formula scrolls on a phone. On paper it cannot, so it shrinks by its width."""
    if isinstance(step, Working):
        return _html(step)
    if isinstance(step, Heading | Text | Verbatim):
        return step.to_html()
    text = step.to_text()
    # A formula breaks only before "=", though its plain text may be wrapped anywhere.
    lines = " ".join(text.split()).split(" = ") if isinstance(step, Formula) else text.splitlines()
    ems = EMS_PER_LETTER * max(map(width, lines)) + 2
    html = step.to_html()
    if isinstance(step, Formula) and ems > WIDEST_FORMULA:  # it would shrink too far to be read
        typeset = element("div", Markup(html), class_="on-screen")
        return joined(typeset, element("pre", text, class_="on-paper"))
    if isinstance(step, Grid):  # a reader's "<" is escaped, so only our own tag can match
        html = element(
            "div", Markup(html.replace("<table>", '<table class="data">')), class_="scroll"
        )
    return element("div", Markup(html), class_="fitted", style=f"--ems: {ems:.0f}")
