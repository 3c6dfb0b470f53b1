"""The Python that reproduces a result. The reader's words enter it only as quoted strings."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

from mlnotes import datasets
from mlnotes._language import say, spoken
from mlnotes.practice.workbench.method import Method
from mlnotes.practice.workbench.table import Source, bundled_text


def script(source: Source, method: Method, body: list[str], imports: Sequence[str] = ()) -> str:
    """The imports, the lines that make `table`, and then the body."""
    names, reading = _reading(source)
    names = sorted(names if imports else [*names, "explain"])
    lines = [
        *(["from collections import Counter", ""] if method.takes == "counts" else []),
        *([f"from mlnotes import {', '.join(names)}"] if names else []),
        *(["from mlnotes.datasets import load"] if "read_table" not in names else []),
        *(imports or [f"from {method.module} import {method.name}"]),
    ]
    lines.sort(key=lambda line: line.startswith("from mlnotes"))  # other packages come first
    return "\n".join([*lines, "", *reading, *_preparing(source), *body]) + "\n"


def literal(value: Any) -> str:
    """A value as Python, in double quotes."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{literal(k)}: {literal(v)}' for k, v in value.items())}}}"
    return 'float("inf")' if value == math.inf else repr(value)


def arguments(*plain: str, **named: Any) -> str:
    return ", ".join([*plain, *(f"{name}={literal(value)}" for name, value in named.items())])


def explaining(*plain: str, **named: Any) -> str:
    """The line that prints a working, in the page's language."""
    language = {} if spoken() == "en" else {"language": spoken()}
    return f"print(explain({arguments(*plain, **named, **language)}))"


def _reading(source: Source) -> tuple[list[str], list[str]]:
    """The names to import from mlnotes, and the lines that read the table."""
    text, options = source.recipe
    if _is_bundled(source.bundled, text) and not source.options:
        name, _, language = source.bundled.partition(".")
        table = f"load({arguments(literal(name), **{'language': language} if language else {})})"
        if marked := source.having("categories"):
            return ["Table"], [f"table = Table({arguments(table, categorical=marked)})"]
        return [], [f"table = {table}"]
    note = ["# " + say("Your table, with plain numbers, and ? for a missing value.")]
    note *= text != source.text
    text = text.replace("\\", "\\\\").replace('""', '"\\"').replace("\r", "\\r")
    quoted = '"""\\\n' + text.removesuffix("\n") + '\n"""'
    return ["read_table"], [*note, f"table = read_table({arguments(quoted, **options)})"]


def _is_bundled(name: str, text: str) -> bool:
    """A link may name a bundled table and yet hold another, so the text decides."""
    stem, _, language = name.partition(".")
    is_known = language in ("", "zh") and stem in datasets.names(language or "en")
    return is_known and bundled_text(name) == text


def _preparing(source: Source) -> Iterator[str]:
    """The steps of `Source.tables`."""
    if left_out := source.having("out"):
        yield f"table = table.drop({arguments(*map(literal, left_out))})"
    if source.held_out:
        comment = say("the validation examples' rows, counted from 0")
        yield f"held_out = {source.held_out}  # {comment}"
        yield "validation = table[held_out]"
        yield "table = table[[i for i in range(len(table)) if i not in held_out]]"
    for name in map(literal, source.having("counts")):
        for part in ["table", "validation"] if source.held_out else ["table"]:
            yield f"rows = [i for i, count in enumerate({part}[{name}]) for _ in range(int(count))]"
            yield f"{part} = {part}[rows].drop({name})"
