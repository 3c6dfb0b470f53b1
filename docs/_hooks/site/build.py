"""What the MkDocs hooks share during a build."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from markdown.extensions.toc import slugify
from mkdocs.structure.files import File
from mkdocs.structure.pages import Page

from _hooks.runner.cache import Cache
from _hooks.verifier import listings
from _hooks.verifier.checked import CheckedPage
from _hooks.verifier.faults import Fault
from _hooks.verifier.markup import Source
from _hooks.verifier.words import Say, in_english


@dataclass
class State:
    serving: bool = False
    only: set[str] = field(default_factory=set)  # if any, the other pages are left empty
    cache: Cache | None = None
    pages: dict[str, CheckedPage] = field(default_factory=dict)
    other_faults: dict[str, list[Fault]] = field(default_factory=dict)  # by file, outside docs/
    rendered: dict[str, tuple[Any, dict[str, Any]]] = field(default_factory=dict)
    indexed: dict[str, tuple[Any, list[Any]]] = field(default_factory=dict)
    current: CheckedPage | None = None


state = State()


def voice(page: Page) -> Say:
    """What says the site's own words in this page's language."""
    checked = state.pages.get(page.file.src_uri)
    return checked.say if checked else in_english


def is_chinese(path: str) -> bool:
    return path.startswith("zh/")


def english_path(path: str) -> str:
    return path.removeprefix("zh/")


def is_lesson(path: str) -> bool:
    chapters = "information", "regression", "trees", "evaluation", "ensembles", "projects"
    return english_path(path).partition("/")[0] in (*chapters, "toolbox")


def nav_paths(nav: Any) -> Iterator[str]:
    """The pages of the navigation, in reading order."""
    if isinstance(nav, str):
        yield nav
    else:
        for entry in nav.values() if isinstance(nav, dict) else nav or []:
            yield from nav_paths(entry)


def headings(file: File) -> set[str] | None:
    """The anchors of a page that was left empty, or None if only building it would tell."""
    source = Source(file.content_string)
    if "::: " in source.prose or re.search(r"print\(f?.(\\n)?#", source.text):
        return None
    titles = [
        source.clean(*found.span(1)) for found in re.finditer(r"^#+ (.*)", source.prose, re.M)
    ]
    named = re.findall(r'(?:\{:? *#|id=")([\w-]+)', source.prose)
    boxes = [box.anchor for box in listings.properties(source)]
    return {*(slugify(title, "-") for title in titles), *named, *boxes}
