"""The MkDocs hook for what a checked site still needs: its font and its trimmings."""

from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from selectolax.lexbor import LexborHTMLParser

from _hooks.site import font
from _hooks.site.build import state, voice
from _hooks.verifier import dom
from _hooks.verifier.words import CAPTION, Say

FONT = "assets/maths.woff2"
COPY = (
    '<span class="md-code__nav"><button class="md-code__button" '
    'title="{1}" data-md-type="copy" '
    """data-clipboard-target='[data-listing="{0}"] code'></button></span>"""
)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for file in list(files):
        # The theme ships source maps, and stemmers for languages that the site is not in.
        if file.src_uri.endswith(".map") or file.src_uri.startswith("assets/javascripts/lunr/"):
            files.remove(file)
    return files


def on_page_content(content: str, page: Page, **_: Any) -> str:
    tree, say = dom.fragment(content), voice(page)
    _wrap_tables(tree)
    _add_copy_buttons(tree, say)
    _attach_captions(tree, say(CAPTION))
    _label_tabs(tree)
    return tree.html or ""


def on_post_page(output: str, page: Page, **_: Any) -> str:
    tree = LexborHTMLParser(output)
    if tree.css_first("math") and (title := tree.css_first("title")):
        address = "../" * page.url.count("/") + FONT
        preload = f'<link rel="preload" href="{address}" as="font" type="font/woff2" crossorigin>'
        title.insert_after(dom.element(preload))
    say = voice(page)
    for dialog in tree.css(".md-search"):
        dialog.attrs["aria-label"] = say("Search")
    return tree.html or ""


def on_post_build(config: MkDocsConfig) -> None:
    site = Path(config.site_dir)
    assert state.cache
    files = set(site.rglob("*.html")) - set(site.glob("zh/**/*.html"))  # the same formulas again
    pages = (file.read_text(encoding="utf-8") for file in files)
    (site / FONT).write_bytes(font.woff2(pages, state.cache))


def _wrap_tables(tree: LexborHTMLParser) -> None:
    """The theme would wrap a table that has no class by script, which shifts the page."""
    for table in tree.css("table:not([class])"):
        table.attrs["class"] = "data"
        table.replace_with(dom.element(f'<div class="scroll">{table.html}</div>'))


def _add_copy_buttons(tree: LexborHTMLParser, say: Say) -> None:
    """The theme's own would appear only once on screen, too late for the Tab key to find them."""
    for number, place in enumerate(tree.css("pre > span:first-child:empty")):
        assert place.parent
        place.parent.attrs["data-listing"] = str(number)
        place.replace_with(dom.element(COPY.format(number, say("Copy to clipboard"))))


def _attach_captions(tree: LexborHTMLParser, opening: str) -> None:
    """A paragraph that starts with "Figure:" is the caption of the figure before it."""
    figure = None
    for node in tree.css("figure, p"):
        if node.tag == "figure":
            figure = node
        elif figure and (words := node.inner_html or "").startswith(opening):
            caption = f"<figcaption>{words.removeprefix(opening).strip()}</figcaption>"
            figure.insert_child(dom.element(caption))
            node.decompose()
            figure = None


def _label_tabs(tree: LexborHTMLParser) -> None:
    """On paper all tabs are open, and each needs its name above it."""
    for tabs in tree.css(".tabbed-set"):
        rows = {row.attrs.get("class"): list(row.iter()) for row in tabs.iter()}
        names, blocks = rows["tabbed-labels"], rows["tabbed-content"]
        for name, block in zip(names, blocks, strict=True):
            block.attrs["data-label"] = name.text()
