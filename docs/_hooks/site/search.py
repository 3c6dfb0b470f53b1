"""The MkDocs hook that writes the search index, which assets/search-engine.js reads."""

import json
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.pages import Page

from _hooks.site import search_index
from _hooks.site.build import english_path, is_chinese, nav_paths, state

GLOSSARY = "reference/glossary.md"

sections: dict[str, list[search_index.Entry]] = {}  # by the folder of their edition
terms: list[search_index.Entry] = []


def on_pre_build(config: MkDocsConfig) -> None:
    sections.clear()
    terms.clear()


@event_priority(50)
def on_page_context(context: Any, page: Page, config: MkDocsConfig, **_: Any) -> None:
    """Index the page, or use its last entries if it has not changed."""
    source = (
        page.content or "",
        english_path(page.url),
        str(page.title),
        page.meta.get("description", ""),
    )
    if page.url not in state.indexed or state.indexed[page.url][0] != source:
        state.indexed[page.url] = source, search_index.sections(*source)
    edition = "zh" if is_chinese(page.url) else "."
    sections.setdefault(edition, []).extend(state.indexed[page.url][1])
    if page.file.src_uri == GLOSSARY:
        terms.extend(search_index.terms(page.content or "", page.url, _first_lessons(config)))
    page.meta["search"] = {"exclude": True}  # so that the plugin does not index it again


@event_priority(-50)  # after the plugin has written its own, empty, index
def on_post_build(config: MkDocsConfig) -> None:
    """The Chinese index also has the pages that are only in English, such as the API's."""
    english = sections.get(".", [])
    _write(Path(config.site_dir, "search"), english)
    if chinese := sections.get("zh"):
        translated = {entry["location"] for entry in chinese}
        others = [e | {"folder": "../"} for e in english if e["location"] not in translated]
        _write(Path(config.site_dir, "zh", "search"), chinese + others)


def _write(folder: Path, entries: list[search_index.Entry]) -> None:
    # The theme passes on only "config" and "docs". It highlights the words between separators.
    index = {"config": {"separator": r"[\s\-]+", "terms": terms}, "docs": entries}
    text = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
    folder.mkdir(exist_ok=True)
    (folder / "search_index.json").write_text(text, encoding="utf-8")
    # A page opened from a folder may not fetch, so the theme reads the index as a script.
    (folder / "search_index.js").write_text(f"var __index = {text}", encoding="utf-8")


def _first_lessons(config: MkDocsConfig) -> set[str]:
    """The address of the page that opens each chapter."""
    firsts: dict[Path, str] = {}
    for path in nav_paths(config.nav):
        firsts.setdefault(Path(path).parent, path.removesuffix(".md") + ".html")
    return {address for address in firsts.values() if not address.startswith("toolbox/")}
