"""MkDocs hook: publish Python for the browser, and wire it to the pages that can use it."""

import hashlib
import html
import json
import os
from functools import cache
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from selectolax.lexbor import LexborHTMLParser

from _hooks.site import runtime_files
from _hooks.site.build import voice
from _hooks.verifier import dom
from _hooks.verifier.words import Say

PROJECT = Path(__file__).resolve().parents[3]
CACHE = PROJECT / ".cache" / "runtime"
# In the page from the start, so that nothing moves when the script arrives.
BUTTONS = (
    '<div class="run-bar"><button type="button" data-action="run">{}</button>'
    '<button type="button" data-action="edit">{}</button>'
    '<button type="button" data-action="reset" hidden>{}</button></div>'
)

log = get_plugin_logger("runtime")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    folder, off = _runtime()
    manifest: dict[str, object] = {"off": off}
    if folder:
        name, wheel = runtime_files.own_wheel(PROJECT)
        # Each address changes with its contents, so a browser never runs a stale copy.
        own = f"{hashlib.sha256(wheel).hexdigest()[:12]}/{name}"
        files.append(File.generated(config, f"runtime/{own}", content=wheel))
        sizes = {own: len(wheel)}
        for path in sorted(folder.iterdir()):
            address = f"{folder.name}/{path.name}"
            files.append(File.generated(config, f"runtime/{address}", abs_src_path=str(path)))
            sizes[address] = path.stat().st_size
        manifest = {"pyodide": f"{folder.name}/", "sizes": sizes}
    elif os.environ.get("MLNOTES_FULL"):
        raise PluginError(f"MLNOTES_FULL needs Python for the browser, but {off}")
    else:
        log.info(f"Run buttons and the Practice pages are off in this build: {off}")
    files.append(File.generated(config, "runtime/manifest.json", content=json.dumps(manifest)))
    return files


def on_post_page(output: str, page: Page, config: MkDocsConfig) -> str:
    tree = LexborHTMLParser(output)
    examples, app = tree.css(".example[data-runnable]"), tree.css_first("[data-app]")
    if not (examples or app):
        return output
    say = voice(page)
    for example in examples:
        if code := example.css_first(".highlight"):
            code.insert_after(dom.element(BUTTONS.format(say("Run"), say("Edit"), say("Reset"))))
    sheets = ["run/run.css"]
    if app:
        sheets.append("run/forms.css")
        if Path(config.docs_dir, "assets", own := f"{app.attrs['data-app']}.css").is_file():
            sheets.append(own)
        if off := _runtime()[1]:
            app.insert_before(dom.element(_notice(off, say)))
    assets = get_relative_url("assets/", page.url)
    assert tree.head
    for sheet in sheets:
        tree.head.insert_child(dom.element(f'<link rel="stylesheet" href="{assets}{sheet}">'))
    tree.head.insert_child(dom.element(f'<script src="{assets}run/start.js" defer></script>'))
    return tree.html or ""


@cache  # or `mkdocs serve` would wait for a dead network at every rebuild
def _runtime() -> tuple[Path | None, str]:
    """The folder of the pinned files, or None and the reason."""
    try:
        return runtime_files.pinned_files(CACHE), ""
    except runtime_files.Unavailable as error:
        if said := getattr(error.__cause__, "stderr", None):
            log.info(said.decode(errors="replace").strip())
        return None, str(error)


def _notice(off: str, say: Say) -> str:
    title = say("This page is switched off")
    why = say("This copy of the site was built without Python for the browser: {cause}", cause=off)
    return (
        f'<div class="admonition warning"><p class="admonition-title">{title}</p>'
        f"<p>{html.escape(why)}</p></div>"
    )
