"""Getting Python to the browser, and what happens when that cannot be done."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.hosting import hosted

DOCS = Path(__file__).parents[2] / "docs"
LESSON = "information/information-gain.html"
PAGE = """\
# A page

<div class="example" data-runnable>
<div class="highlight"><pre><code>print(1)</code></pre></div>
</div>

<div data-app="nothing"></div>
"""


def test_a_reader_who_never_clicks_downloads_none_of_it(page, python_url):
    asked = []
    page.on("request", lambda request: asked.append(request.url.removeprefix(python_url)))
    page.goto(python_url + LESSON, wait_until="networkidle")
    assert [url for url in asked if "run/" in url and url.endswith(".js")] == [
        "assets/run/start.js"
    ]
    page.goto(python_url + "practice/workbench.html", wait_until="networkidle")
    page.mouse.wheel(0, 300)
    page.wait_for_timeout(700)
    assert not [url for url in asked if url.startswith("runtime/") or "run/worker" in url]


@pytest.mark.parametrize(
    ("address", "control"),
    [("practice/workbench.html", "#wb-text"), (LESSON, '[data-action="edit"]:visible')],
)
def test_python_starts_when_the_reader_shows_intent(page, python_url, address, control):
    page.context.route("**/*.wasm", lambda route: None)  # the download never ends
    page.goto(python_url + address, wait_until="networkidle")
    with page.context.expect_event("request", lambda request: "runtime/" in request.url):
        page.locator(control).first.click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("Downloading Python…")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()


def test_a_failed_download_can_be_tried_again(page, python_url):
    page.context.route("**/*.wasm", lambda route: route.abort())
    page.goto(python_url + LESSON)
    example = page.locator(".example[data-runnable]:visible").first
    example.get_by_role("button", name="Run").click()
    expect(example.get_by_role("status")).to_contain_text("could not be downloaded")
    page.context.unroute("**/*.wasm")
    example.get_by_role("button", name="Try again").click()
    expect(example.get_by_role("progressbar")).to_be_visible()
    expect(example.get_by_role("status")).to_have_text("Ran in your browser.")


def test_what_is_done_before_the_script_arrives_is_not_lost(page, python_url):
    held = []
    page.route("**/assets/workbench.js", lambda route: held.append(route))
    page.goto(python_url + "practice/workbench.html")
    page.fill("#wb-text", "a,b\n1,2")
    page.get_by_role("button", name="Show the working").click()
    held[0].continue_()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("#wb-bundled")).to_have_value("")


def test_from_a_folder_it_says_how_to_start_a_server(page, site):
    page.goto((site / LESSON).as_uri())
    page.get_by_role("button", name="Run").first.click()
    expect(page.locator(".run-notice")).to_contain_text("python -m http.server")
    page.goto((site / "practice/workbench.html").as_uri())
    expect(page.locator(".run-notice")).to_contain_text("python -m http.server")


def build(project, **environment):
    """Build a site of one page with an empty cache. Its PATH is the project's own bin folder."""
    hooks = project / "docs/_hooks"
    shutil.copytree(DOCS / "assets/run", project / "docs/assets/run")
    shutil.copy(DOCS / "assets/say.js", project / "docs/assets")
    shutil.copytree(DOCS / "_hooks", hooks)
    (project / "docs/index.md").write_text(PAGE, encoding="utf-8")
    settings = {"site_name": "x", "plugins": [], "hooks": ["docs/_hooks/site/runtime.py"]}
    settings["extra_javascript"] = ["assets/say.js"]
    settings["theme"] = {"name": "mkdocs", "highlightjs": False}
    (project / "mkdocs.yml").write_text(json.dumps(settings), encoding="utf-8")
    paths = {"PATH": str(project / "bin"), "PYTHONPATH": str(project / "docs")}
    return subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--strict"],
        cwd=project,
        env=os.environ | paths | {"MLNOTES_FULL": "", "PYTHONIOENCODING": "utf-8"} | environment,
        capture_output=True,
        encoding="utf-8",
    )


def test_without_npm_the_site_builds_and_says_what_is_off(tmp_path, page):
    built = build(tmp_path)
    assert built.returncode == 0 and "Install Node.js" in built.stderr
    with hosted(tmp_path / "site") as address:
        page.goto(address)
        expect(page.locator(".admonition")).to_contain_text("Install Node.js")
        page.get_by_role("button", name="Run").click()
        expect(page.get_by_role("status")).to_contain_text("Install Node.js")


def test_without_npm_the_publishing_build_fails(tmp_path):
    built = build(tmp_path, MLNOTES_FULL="1")
    assert built.returncode != 0 and "npm was not found" in built.stderr


@pytest.mark.parametrize(
    ("npm", "reason"), [("exit 1", "could not download"), ("echo x > a.tgz", "wrong checksum")]
)
def test_a_bad_download_is_reported_and_not_cached(tmp_path, npm, reason):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/npm.cmd").write_text(f"{npm}\n", encoding="utf-8")  # for Windows
    (tmp_path / "bin/npm").write_text(f"#!/bin/sh\n{npm}\n", encoding="utf-8")
    (tmp_path / "bin/npm").chmod(0o755)
    built = build(tmp_path)
    assert built.returncode == 0 and reason in built.stderr
    assert not list((tmp_path / ".cache/runtime").iterdir())
