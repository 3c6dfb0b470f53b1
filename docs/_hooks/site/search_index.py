"""What search knows about a page: its sections, and the glossary's terms that each one teaches."""

import re
from typing import Any
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from _hooks.site.plain_maths import plain
from _hooks.verifier import dom

Entry = dict[str, Any]

UNSEARCHED = (
    "[data-search-exclude], .headerlink, .doc-labels, .doc-section-title,"
    " form, svg, script, style, output, "
    "details.source, details.test, li > small, dl:has(dt [lang])"
)
HEADINGS = {"h1", "h2", "h3", "h4"}
PROSE = {"li", "dd", "figcaption"}
LABELS = {"table", "summary", "dt", "label"}
CODE_NAME = re.compile(r"\b[A-Za-z]\w*(?:[._][A-Za-z]\w*)+|\b[A-Z]+[a-z]+[A-Z]\w*")
LONGEST_FORMULA = 90  # characters; a longer one would crowd the words out of an excerpt


def sections(html: str, url: str, title: str, description: str) -> list[Entry]:
    """The page's own entry, then one for each heading.

    `text` is prose, a paragraph to a line, and excerpts come from it. `keywords` holds the words
    of tables and the names in code, which are searched but never shown.
    """
    tree = dom.without(html, UNSEARCHED)
    _flatten_maths(tree)
    for line_break in tree.css("br"):
        line_break.replace_with(" ")
    entries = [{"location": url, "title": title, "text": description, "keywords": ""}]

    def read(node: LexborNode) -> None:
        entry = entries[-1]
        if node.tag == "h1":
            entries[0]["title"] = _words(node)
        elif node.tag in HEADINGS and node.id:
            location = f"{url}#{node.id}"
            entries.append(
                {"location": location, "title": _words(node), "text": "", "keywords": ""}
            )
        elif node.tag == "pre":
            entry["keywords"] += " " + " ".join(CODE_NAME.findall(node.text()))
        elif node.tag in LABELS or "admonition-title" in (node.attrs.get("class") or ""):
            entry["keywords"] += " " + node.text(separator=" ")
        elif node.tag == "p" or (node.tag in PROSE and not node.css_first("p, pre, table")):
            entry["text"] = _continued(entry["text"], _words(node))
        else:
            for child in node.iter():
                read(child)

    read(dom.element(f"<div>{tree.html or ''}</div>"))
    for entry in entries:
        words = dict.fromkeys(entry["keywords"].split())
        entry["keywords"] = " ".join(word for word in words if re.search(r"[^\W\d]", word))
    return entries


def terms(glossary: str, url: str, first_lessons: set[str]) -> list[Entry]:
    """The glossary's entries. A term's link leads to its lesson, and its definition's to others.

    A term that opens a chapter, such as "decision tree", yields to any other in the same query.
    """
    tree = dom.fragment(glossary)
    _flatten_maths(tree)
    found = []
    for term, definition in zip(tree.css("dt"), tree.css("dd"), strict=True):
        links = [link.attrs["href"] for node in (term, definition) for link in node.css("a")]
        locations = [urljoin(url, link) for link in links]
        names = re.split("[,，·]", re.sub(r"\(.*?\)|（.*?）", "", _words(term)))
        chinese = "".join(_words(span) for span in definition.css("[lang=zh]"))
        found.append(
            {
                "names": [name.strip() for name in names],
                "locations": locations,
                "opensChapter": not first_lessons.isdisjoint(locations[:1]),
                "english": _words(definition).removesuffix(chinese).split("See also")[0].strip(),
                "chinese": chinese,
            }
        )
    return found


def _flatten_maths(tree: LexborHTMLParser) -> None:
    for formula in tree.css("math"):
        text = plain(formula)
        if formula.attrs.get("display") == "block":
            text = text if len(text) <= LONGEST_FORMULA else "…"
            paragraph = dom.element("<p>\u2060</p>")  # marks it as the end of the sentence before
            paragraph.insert_child(text)
            formula.replace_with(paragraph)
        else:
            formula.replace_with(text)


def _continued(text: str, paragraph: str) -> str:
    """A displayed formula, and the "where…" after it, belong to the sentence that led to it."""
    is_where = paragraph[:1].islower() or paragraph.startswith("其中")
    runs_on = paragraph.startswith("\u2060") or (is_where and not text.endswith((".", "。")))
    return (text + (" " if runs_on else "\n") + paragraph.replace("\u2060", "")).strip()


def _words(node: LexborNode) -> str:
    return " ".join(node.text().split())
