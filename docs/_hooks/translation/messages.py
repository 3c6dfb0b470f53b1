"""Find the messages that code gives to `say`, in Python, in templates and in JavaScript."""

import ast
from collections.abc import Iterator
from pathlib import Path

import jinja2
from babel.messages.extract import extract_from_file
from jinja2 import nodes

from _hooks.translation.catalogue import Entry

MARKERS = ("say", "later")


def in_folder(folder: Path, *endings: str) -> Iterator[Entry]:
    readers = {".py": _in_python, ".html": _in_template, ".js": _in_javascript}
    for file in sorted(folder.rglob("*"), key=Path.as_posix):
        if file.suffix in endings:
            yield from readers[file.suffix](file)


def _in_python(file: Path) -> Iterator[Entry]:
    """Babel's own reader does not look inside f-strings."""
    tree = ast.parse(file.read_text(encoding="utf-8"))
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = ast.unparse(call.func).rpartition(".")[2]
        named = {keyword.arg: keyword.value for keyword in call.keywords}
        if name in MARKERS and call.args:
            context = next(_literals(named.get("context")), None)
            yield from (Entry(text, context) for text in _literals(call.args[0]))
        elif name == "counted" and call.args[1:]:
            yield from (Entry(f"{{n}} {noun}") for noun in _literals(call.args[1]))


def _literals(node: ast.expr | None) -> Iterator[str]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value:
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (*_literals(node.body), *_literals(node.orelse))


def _in_template(file: Path) -> Iterator[Entry]:
    for call in jinja2.Environment().parse(file.read_text(encoding="utf-8")).find_all(nodes.Call):
        if getattr(call.node, "name", "") in MARKERS and isinstance(call.args[0], nodes.Const):
            context = [named.value.as_const() for named in call.kwargs if named.key == "context"]
            yield Entry(call.args[0].value, *context)


def _in_javascript(file: Path) -> Iterator[Entry]:
    for _, message, *_ in extract_from_file("javascript", file, dict.fromkeys(MARKERS, (1,))):
        yield Entry(str(message))
