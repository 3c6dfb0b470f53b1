"""A small site in a scratch folder, with the real configuration, hooks and theme."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).parents[2]
HOOKS = ("verify", "chinese", "install", "downloads", "finish", "search", "reload")

PROPERTY_TESTS = """
@given(integers())
def test_real_property(n):
    assert n == n

def test_plain_example():
    assert True
"""


def make_project(folder, pages):
    """`pages` maps paths under docs/ to their Markdown."""
    hooks = ROOT / "docs/_hooks"
    settings = {
        "INHERIT": str(ROOT / "mkdocs.yml"),
        "nav": list(pages),
        "theme": {"custom_dir": str(hooks / "theme")},
        "hooks": [str(hooks / "site" / f"{name}.py") for name in HOOKS],
    }
    (folder / "mkdocs.yml").write_text(json.dumps(settings, ensure_ascii=False), encoding="utf-8")
    shutil.copytree(ROOT / "mlnotes", folder / "mlnotes")
    shutil.copytree(ROOT / "docs/assets", folder / "docs/assets")
    (folder / "translations").mkdir()
    (folder / "tests/properties").mkdir(parents=True)
    (folder / "tests/properties/test_all.py").write_text(PROPERTY_TESTS, encoding="utf-8")
    for path, text in pages.items():
        (folder / "docs" / path).parent.mkdir(exist_ok=True)
        (folder / "docs" / path).write_text(text, encoding="utf-8")
    return folder


def mkdocs(*arguments):
    return [sys.executable, "-m", "mkdocs", *arguments]


def environment(**settings):
    own = {name: value for name, value in os.environ.items() if not name.startswith("MLNOTES_")}
    return own | {"GITHUB_ACTIONS": "", "PYTHONIOENCODING": "utf-8"} | settings


def build(folder, *flags, **settings):
    return subprocess.run(
        mkdocs("build", *flags),
        cwd=folder,
        env=environment(**settings),
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )


def reported(result, page):
    """The line and message of each fault that a build printed for a page."""
    found = re.findall(rf"^docs/{re.escape(page)}:(\d+): (.*)", result.stderr, re.M)
    return [(int(line), message) for line, message in found]


@contextmanager
def serving(folder):
    """Start the server, and give a function that waits until a page holds some words."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def wait_for(words, page=""):
        deadline = time.monotonic() + 240
        while time.monotonic() < deadline and server.poll() is None:
            with suppress(OSError), urlopen(f"http://{address}/{page}", timeout=240) as response:
                if words in (text := response.read().decode()):
                    return text
            time.sleep(0.1)
        raise AssertionError(f"The page never said {words!r}")

    command = mkdocs("serve", "-q", "-a", address)
    with subprocess.Popen(command, cwd=folder, env=environment()) as server:
        try:
            yield wait_for
        finally:
            server.terminate()
