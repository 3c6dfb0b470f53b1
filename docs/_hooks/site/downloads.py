"""The MkDocs hook that offers each lesson as a notebook and as a script."""

import json
import re

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from _hooks.site import install, notebooks, takeaway
from _hooks.site.build import english_path, is_chinese, is_lesson, state, voice


def on_files(files: Files, config: MkDocsConfig) -> Files:
    assert state.cache
    address = install.address(config)
    for path, page in state.pages.items():
        if not (is_lesson(path) and page.source.text):
            continue
        texts = {
            "ipynb": notebooks.notebook(page, address, state.cache),
            "py": takeaway.script(page, address),
        }
        for ending, text in texts.items():
            name = f"{_stem(path)}.{ending}"
            files.append(File.generated(config, name, content=text))
            # A page read from a folder may load a script, but may not fetch or save a file.
            files.append(File.generated(config, f"{name}.js", content=f"save({json.dumps(text)})"))
    return files


def on_page_context(context: dict[str, object], page: Page, **_: object) -> None:
    if is_lesson(path := page.file.src_uri):
        say = voice(page)
        page.meta["downloads"] = [
            (say("Download as a notebook"), f"{_stem(path)}.ipynb"),
            (say("Download as a script"), f"{_stem(path)}.py"),
        ]


def _stem(path: str) -> str:
    """With its chapter in its name, a saved `re.py` or `numpy.py` cannot shadow the library."""
    folder = "zh/downloads/" if is_chinese(path) else "downloads/"
    return folder + re.sub(r"\W", "_", english_path(path).removesuffix(".md"))
