"""The MkDocs hook that puts the verifier in front of every page."""

import sys
from pathlib import Path
from typing import Any

import markdown_exec
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

sys.path.insert(0, str(Path(__file__).parents[2]))  # MkDocs loads a hook as a lone file

from _hooks.runner.cache import Cache
from _hooks.site import build
from _hooks.verifier import dom, faults, links, maths
from _hooks.verifier.checked import CheckedPage, check
from _hooks.verifier.outputs import figure_path

UNRUN_CODE = '[class="language-python highlight"]:not(.example *)'
OUTPUT = "<output-of-the-example>"

highlighted: dict[str, str] = {}  # by code, so that the two editions share the work


def on_startup(command: str, dirty: bool) -> None:
    build.state.serving = command == "serve"


def on_config(config: MkDocsConfig) -> None:
    formatters: Any = markdown_exec.formatters
    formatters["python"] = _format_block
    highlighted.clear()


@event_priority(50)
def on_files(files: Files, config: MkDocsConfig) -> Files:
    root, state = Path(config.config_file_path).parent, build.state
    order = {path: place for place, path in enumerate(build.nav_paths(config.nav))}
    pages = sorted(files.documentation_pages(), key=lambda f: order.get(f.src_uri, len(order)))
    texts = {file.src_uri: file.content_string for file in pages}
    for path in texts.keys() - (state.only or texts.keys()):
        texts[path] = ""
    state.cache = Cache(root)
    state.pages = check(texts, root, state.cache)
    drawn = {svg for page in state.pages.values() for out in page.outputs for svg in out.figures}
    for svg in drawn:
        files.append(File.generated(config, figure_path(svg), content=svg))
    return files


def on_page_markdown(markdown: str, page: Page, **_: Any) -> str:
    build.state.current = checked = build.state.pages[page.file.src_uri]
    return checked.markdown()


def on_page_content(content: str, page: Page, **_: Any) -> str:
    checked = build.state.pages[page.file.src_uri]
    content, found = maths.render(content, checked.source)
    if not any("formula" in f.message or "Stray" in f.message for f in checked.faults):
        checked.faults += found
    if "::: " not in checked.source.prose and not build.is_chinese(checked.path):
        checked.faults += _unrun_code(content, checked)
    return content


@event_priority(-50)  # after cross-references are resolved
def on_env(env: Any, config: MkDocsConfig, files: Files) -> None:
    state = build.state
    site: dict[str, set[str] | None] = {file.dest_uri: None for file in files}
    pages = [file.page for file in files.documentation_pages() if file.page]
    pages = [page for page in pages if not build.is_chinese(page.file.src_uri)]
    for page in pages:
        is_built = not state.only or page.file.src_uri in state.only
        known = links.anchors(page.content or "") if is_built else build.headings(page.file)
        site[page.file.dest_uri] = known
    for page in pages:
        checked, content = state.pages[page.file.src_uri], page.content or ""
        checked.faults += links.check(page.file.dest_uri, content, checked.source, site)
        page.meta["checked"] = None if checked.faults else checked.summary()
        page.meta["not_run"] = sorted({name for out in checked.outputs for name in out.job.absent})
        page.content = faults.banner(checked.faults) + content if checked.faults else content


@event_priority(-100)
def on_post_build(config: MkDocsConfig) -> None:
    # A Chinese page has its English page's links and formulas, so their faults are told once.
    pages = [page for page in build.state.pages.values() if not build.is_chinese(page.path)]
    files = {f"{Path(config.docs_dir).name}/{page.path}": page.faults for page in pages}
    files |= build.state.other_faults
    for file, found in files.items():
        faults.report(file, found)
    count = sum(len(set(found)) for found in files.values())
    if count and not build.state.serving:
        raise PluginError(f"{count} fault{'s' * (count > 1)} found.")


def _format_block(code: str, extra: dict[str, str], **options: Any) -> str:
    """markdown-exec's formatter for Python. The block has already run, in a process of its own."""
    page = build.state.current
    assert page
    if "block" not in extra:  # printed by a hidden block, and so never run
        page.faults.append(faults.Fault(page.source.find(code), "This Python block was never run."))
        return ""
    output = page.outputs[int(extra["block"])]
    if "part" in extra:  # a hidden block's figure
        return output.parts(page.site_root)[int(extra["part"])][1]
    if code not in highlighted:
        options |= {"html": True, "source": "above", "update_toc": False}
        html = markdown_exec.base_format(
            language="python", run=lambda *_, **__: OUTPUT, code=code, **options
        )
        highlighted[code] = str(html)
    body = highlighted[code].replace(OUTPUT, output.to_html(page.site_root))
    runnable = " data-runnable" if output.runs_in_browser else ""
    return f'<div class="example"{runnable}>{body}</div>'


def _unrun_code(content: str, page: CheckedPage) -> list[faults.Fault]:
    """Markdown takes any over-indented text for code, and shows it without running it."""
    message = "This indented text is shown as code that was never run. Fence it, or indent it less."
    texts = [code.text() for code in dom.fragment(content).css(UNRUN_CODE)]
    lines = [page.source.find(text.strip()[:30]) for text in texts]
    known = {fault.line for fault in page.faults}
    return [faults.Fault(line, message) for line in lines if line - 1 not in known]
