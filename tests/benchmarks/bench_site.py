"""How long the site takes to build, to reload and to test, in a scratch copy of the project."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.site.project import ROOT, build, environment, serving

PAGE = "trees/c45"


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "project"
        ignored = shutil.ignore_patterns(".venv*", "checks", "preview", "__pycache__", "*_cache")
        shutil.copytree(ROOT, copy, ignore=ignored)
        english = shutil.copytree(copy, Path(scratch) / "english")
        shutil.rmtree(english / "translations/zh")
        # In turns, so that a slow spell of the machine falls on both.
        builds = [(_seconds(_build, copy), _seconds(_build, english)) for _ in range(6)]
        (cold, cold_alone), *warm = builds
        return [
            ("Cold build (s)", cold, 120),
            ("Cold build, over English alone", cold / cold_alone, 2),
            ("Build with nothing changed (s)", median(both for both, _ in warm), 0),
            ("The same, over English alone", median(both / alone for both, alone in warm), 2),
            ("Reload after a lesson is saved (s)", _reload(copy), 5),
            ("The README's test command, cold (s)", _seconds(_test, copy), 300),
        ]


def _seconds(action, *arguments):
    start = time.monotonic()
    action(*arguments)
    return time.monotonic() - start


def _build(folder):
    build(folder, "--strict").check_returncode()


def _test(folder):
    shutil.rmtree(folder / ".cache/checks")
    command = [sys.executable, "-m", "pytest", "-q", "-n", "auto"]
    subprocess.run(command, cwd=folder, env=environment(), check=True, stdout=subprocess.DEVNULL)


def _reload(folder):
    """The median of three saves, each of which adds a sentence and an example."""
    file, times = folder / f"docs/{PAGE}.md", []
    original = file.read_text(encoding="utf-8")
    with serving(folder) as wait_for:
        wait_for("Checked when", f"{PAGE}.html")
        for save in range(3):
            time.sleep(10)  # until the server is idle
            added = f"\nSave number {save}.\n\n```python\nprint({save})\n```\n"
            file.write_text(original + added, encoding="utf-8")
            times.append(_seconds(wait_for, f"Save number {save}.", f"{PAGE}.html"))
    file.write_text(original, encoding="utf-8")
    return median(times)
