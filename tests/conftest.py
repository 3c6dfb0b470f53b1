"""Settings for the whole suite."""

import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

matplotlib.use("Agg")

# Seeded and without deadlines, so that a run's result depends on the code alone.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With MLNOTES_FULL=1 everything is meant to be installed, so a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("MLNOTES_FULL"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in a full run: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The whole site, built once for all of pytest's processes, or the one at MLNOTES_SITE."""
    if built := os.environ.get("MLNOTES_SITE"):
        return Path(built).resolve()
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "site"
    log = folder.with_suffix(".faults")
    with FileLock(folder.with_suffix(".lock")):
        if not log.exists():
            command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
            root = Path(__file__).parents[1]
            settings = os.environ | {"PYTHONIOENCODING": "utf-8"}
            build = subprocess.run(
                command, cwd=root, env=settings, capture_output=True, encoding="utf-8"
            )
            log.write_text(build.stderr if build.returncode else "", encoding="utf-8")
    if faults := log.read_text(encoding="utf-8"):
        pytest.fail(f"The site does not build:\n{faults}", pytrace=False)
    return folder


@pytest.fixture(scope="session")
def pseudo_catalogue():
    """Each of the package's messages, with 文 for every word."""
    from _hooks.translation import messages

    words = re.compile(r"(\{[^{}]*\})|(?<![\w.])[A-Za-z][a-z]+(?!\w)")
    entries = messages.in_folder(Path(__file__).parents[1] / "mlnotes", ".py", ".html")
    return {(e.context, e.english): words.sub(lambda m: m[1] or "文", e.english) for e in entries}


@pytest.fixture
def pseudo_chinese(pseudo_catalogue, monkeypatch):
    """English that still shows has bypassed `say`. The real catalogue may lag behind."""
    monkeypatch.setattr("mlnotes._language._translations", lambda language: pseudo_catalogue)
