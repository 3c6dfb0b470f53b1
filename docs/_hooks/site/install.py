"""The MkDocs hook that publishes the package with the site, and shows the line that installs it."""

import hashlib
import html
import re
import shutil
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from hatchling.builders.sdist import SdistBuilder
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from _hooks.site.build import is_lesson, state
from _hooks.site.takeaway import other_packages

PROJECT = Path(__file__).resolve().parents[3]
ARCHIVE = "mlnotes.tar.gz"  # a wheel's name must hold its version, so its address would not last
PLACE = '<div class="install"></div>'
FIRST_EXAMPLE = re.compile(
    r'^(?=`````python exec="1" block="\d+"$|## Summary$|## .* \{#summary\}$)|\Z', re.M
)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    files.append(File.generated(config, ARCHIVE, content=archive(PROJECT)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: Any) -> str:
    """A lesson shows the line where it is first needed, above its first example."""
    if PLACE in markdown or not is_lesson(page.file.src_uri):
        return markdown
    return FIRST_EXAMPLE.sub(f"\n\n{PLACE}\n\n", markdown, count=1)


def on_page_content(content: str, page: Page, config: MkDocsConfig, **_: Any) -> str:
    # Without `site_url`, only the reader's browser knows the address: see assets/install.js.
    relative = get_relative_url(ARCHIVE, page.url)
    unknown = "" if config.site_url else f' data-archive="{relative}"'
    checked = state.pages[page.file.src_uri]
    others = checked.say(", ").join(f"<b>{name}</b>" for name in other_packages(checked))
    needs = checked.say("Some of this page's code also needs: {others}.", others=others)
    also = f"<p>{needs}</p>" if others else ""
    how = checked.say("To run the code on your own machine or in Colab, install our package:")
    line = (
        f'<div class="install" data-search-exclude><p>{how}</p>'
        f"<pre><span></span><code{unknown}>pip install {html.escape(address(config))}</code></pre>"
        f"{also}</div>"
    )
    return content.replace(PLACE, line)


def address(config: MkDocsConfig) -> str:
    """What to give pip. With no `site_url`, it is right in the folder that holds the site."""
    return quote(config.site_url or "./", safe=":/%[]") + ARCHIVE


def archive(project: Path) -> bytes:
    """The package's source archive, whose version changes whenever its code or data do."""
    files = [project / "pyproject.toml", *sorted((project / "mlnotes").rglob("*"))]
    contents = hashlib.sha256()
    for file in files:
        if file.is_file() and "__pycache__" not in file.parts:
            contents.update(file.relative_to(project).as_posix().encode() + file.read_bytes())
    return _built(project, contents.hexdigest()[:10])


@lru_cache(maxsize=1)
def _built(project: Path, stamp: str) -> bytes:
    """pip leaves an installed copy alone if the versions are equal, so the stamp joins ours."""
    with tempfile.TemporaryDirectory() as scratch:
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(project / "mlnotes", Path(scratch, "mlnotes"), ignore=ignore)
        for name in ("README.md", "LICENSE"):
            shutil.copy(project / name, scratch)
        settings = (project / "pyproject.toml").read_text(encoding="utf-8")
        stamped = re.sub(r'(?m)^(version = "[^"]*)', rf"\1+{stamp}", settings, count=1)
        Path(scratch, "pyproject.toml").write_text(stamped, encoding="utf-8")
        [built] = SdistBuilder(scratch).build(directory=scratch, versions=["standard"])
        return Path(built).read_bytes()
