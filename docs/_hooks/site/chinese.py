"""The MkDocs hook that adds the Chinese edition under zh/. It shares the English one's assets."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page
from selectolax.lexbor import LexborHTMLParser

from _hooks.site.build import english_path, is_chinese, state, voice
from _hooks.translation.edition import Edition, catalogue_of
from _hooks.translation.page import ChinesePage
from _hooks.verifier import faults
from _hooks.verifier.outputs import figure_path

edition: Edition
navigation: Navigation


@event_priority(25)  # after the English pages have been checked
def on_files(files: Files, config: MkDocsConfig) -> Files:
    global edition
    assert state.cache
    edition = Edition(Path(config.config_file_path).parent, state.pages)
    state.other_faults = edition.faults()
    english = {path: page for path in edition.translated if (page := state.pages[path]).source.text}
    pages = edition.pages(english, state.cache).values()
    state.pages |= {page.path: page for page in pages}
    added = {page.path: "" for page in pages}
    added |= {figure_path(svg): svg for p in pages for out in p.outputs for svg in out.figures}
    if pages:
        words = {english: zh for (english, use), zh in edition.interface.chinese.items() if not use}
        added["zh/words.js"] = f"var WORDS = {json.dumps(words, ensure_ascii=False)}"
    for path in sorted(added.keys() - files.src_uris.keys()):
        outside = InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, path, content=added[path], inclusion=outside))
    return files


def on_nav(nav: Navigation, config: MkDocsConfig, files: Files) -> None:
    """The same navigation, in Chinese. A page that has no Chinese copy is linked in English."""
    global navigation
    pages: list[Page] = []

    def copy(item: Any, parent: Section | None) -> Any:
        twin: Any
        title = item.title and edition.say(item.title, context="navigation")
        if item.is_section:
            twin = Section(title, [])
            twin.children = [copy(child, twin) for child in item.children]
        elif item.is_page and (file := files.get_file_from_path(f"zh/{item.file.src_uri}")):
            twin = file.page
            pages.append(twin)
            if title:
                twin.title = title
        else:
            twin = Link(title or item.url, item.url)
        twin.parent = parent
        return twin

    navigation = Navigation([copy(item, None) for item in nav], pages)
    navigation.homepage = next((p for p in pages if p.url == "zh/index.html"), nav.homepage)
    config.extra["chinese_home"] = "index.md" in edition.translated and "zh/index.html"
    for before, after in pairwise(pages):
        before.next_page, after.previous_page = after, before


def on_page_markdown(markdown: str, page: Page, **_: Any) -> None:
    if isinstance(checked := state.pages[page.file.src_uri], ChinesePage):
        page.meta = dict(checked.meta)


@event_priority(-60)  # after the English pages' faults are all known
def on_env(env: Any, config: MkDocsConfig, files: Files) -> None:
    config.theme["language"] = "en"
    for page in (file.page for file in files.documentation_pages() if file.page):
        path = page.file.src_uri
        other = english_path(path) if is_chinese(path) else f"zh/{path}"
        if not (twin := files.get_file_from_path(other)):
            continue
        page.meta["twin"] = twin.url
        if is_chinese(path):
            assert twin.page
            own = state.other_faults[catalogue_of(other)]
            is_sound = twin.page.meta["checked"] is not None and not own
            page.meta["checked"] = state.pages[path].summary() if is_sound else None
            page.meta["not_run"] = twin.page.meta["not_run"]
            page.meta["edit"] = catalogue_of(other)
            page.meta["is_behind"] = 'class="untranslated"' in (page.content or "")
            page.content = (faults.banner(own) if own else "") + (page.content or "")


def on_page_context(context: Any, page: Page, config: MkDocsConfig, **_: Any) -> Any:
    chinese = is_chinese(page.file.src_uri)
    config.theme["language"] = "zh" if chinese else "en"
    return context | {"say": voice(page)} | ({"nav": navigation} if chinese else {})


def on_post_page(output: str, page: Page, **_: Any) -> str:
    """What the theme takes from settings that serve both editions."""
    if not is_chinese(page.file.src_uri):
        return output
    tree = LexborHTMLParser(output)
    for name in ("title", "aria-label"):
        for node in tree.css(f"[data-md-component=palette] [{name}]"):
            node.attrs[name] = edition.say(node.attrs[name] or "", context="navigation")
    for link in tree.css("a.headerlink"):
        link.attrs["title"] = edition.say("Permanent link")
    # The theme looks for the search index, and for the pages that it finds, under `base`.
    script = tree.css_first("#__config")
    assert script
    base = "../" * (page.url.count("/") - 1) or "."
    script.inner_html = json.dumps(json.loads(script.text()) | {"base": base.rstrip("/")})
    return tree.html or ""
