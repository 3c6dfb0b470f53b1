"""The rules that keep the Chinese edition right, on a small site that is built for real."""

import json
import subprocess
import sys

import pytest
from babel.messages import Catalog
from selectolax.lexbor import LexborHTMLParser

from _hooks.translation import catalogue
from tests.site.project import ROOT, build, environment, make_project

LESSON = """---
description: A lesson on coins.
---

# Coins

```python
import pathlib
from mlnotes.information import entropy

with pathlib.Path(RUNS).open("a", encoding="utf-8") as runs:
    runs.write("run ")
h = entropy([1, 3])
```

The entropy $H$ is 0.8113{=h} bits,
after 4{given} tosses.

## A fair coin

See [the notes](../notes.md) and [the start](#coins).

```python hide alt="A line."
import matplotlib.pyplot as plt

plt.plot([0, 1])
plt.title(f"after {2 + 2} tosses")
plt.show()
```

Figure: It rises.

```python
from mlnotes import explain
from mlnotes.information import gini

print(explain(gini, [3, 1]))
```
"""
RESULT = "The entropy $H$ is 0.8113 bits, after 4 tosses."
CHINESE = {
    "A lesson on coins.": "硬币一课。",
    "Coins": "硬币",
    RESULT: "抛 4 次之后，熵 $H$ 为 0.8113 比特。",
    "A fair coin": "均匀硬币",
    "See [the notes](../notes.md) and [the start](#coins).": (
        "见[笔记](../notes.md)和[开头](#coins)。"
    ),
    "It rises.": "逐渐上升。",
    "A line.": "一条直线。",
}
PAGE, CATALOGUE = "information/coins", "translations/zh/information/coins.po"


def write(project, lesson=LESSON, chinese=CHINESE):
    text = lesson.replace("RUNS", repr(str(project / "runs")))
    (project / f"docs/{PAGE}.md").write_text(text, encoding="utf-8")
    entries = Catalog()
    for english, words in chinese.items():
        entries.add(english, words)
    entries.add("after {0} tosses", "抛 {0} 次后", context="figure")
    catalogue.write(project / CATALOGUE, entries)


def built(project, path):
    return LexborHTMLParser((project / "site" / path).read_text(encoding="utf-8"))


def out_of_date(project, *flags):
    command = [sys.executable, ROOT / "docs/_hooks/translate.py", "--project", project, *flags]
    listed = subprocess.check_output(command, env=environment(), encoding="utf-8")
    return [line for line in listed.splitlines() if line.startswith(CATALOGUE)]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    pages = {"index.md": "# Home", "notes.md": "# Notes", f"{PAGE}.md": ""}
    project = make_project(tmp_path_factory.mktemp("bilingual"), pages)
    # A catalogue of our own, so that no change to the package's English can fail these tests.
    entries = Catalog()
    entries.add("Gini impurity", "基尼不纯度")
    catalogue.write(project / "mlnotes/translations/zh.po", entries)
    return project


pytestmark = pytest.mark.xdist_group("bilingual")


def test_one_source_and_one_run_make_both_editions(project):
    write(project)
    result = build(project, "--strict")
    assert result.returncode == 0, result.stderr
    assert (project / "runs").read_text(encoding="utf-8") == "run "

    english, chinese = built(project, f"{PAGE}.html"), built(project, f"zh/{PAGE}.html")
    assert chinese.css_first("html").attrs["lang"] == "zh"
    assert english.css_first("html").attrs["lang"] == "en"
    assert chinese.css_first("meta[name=description]").attrs["content"] == "硬币一课。"
    assert "为 0.8113 比特" in chinese.text() and not chinese.css(".untranslated")
    assert chinese.css_first("#a-fair-coin").text().startswith("均匀硬币")
    for part in ("math", ".example code"):
        assert chinese.css_first(part).text() == english.css_first(part).text()

    image = chinese.css_first("figure img")
    drawing = (project / "site/zh/information" / image.attrs["src"]).read_text(encoding="utf-8")
    assert image.attrs["alt"] == "一条直线。" and "抛 4 次后" in drawing
    assert chinese.css_first("figcaption").text() == "逐渐上升。"

    working = chinese.css(".example")[-1].text()
    assert 'explain(gini, [3, 1], language="zh")' in working and "基尼不纯度" in working
    notebook = json.loads((project / "site/zh/downloads/information_coins.ipynb").read_bytes())
    assert any("熵 $H$ 为 0.8113 比特" in cell["source"] for cell in notebook["cells"])


def test_only_a_translated_page_has_the_switch_and_a_chinese_copy(project):
    write(project)
    assert build(project, "--strict").returncode == 0
    english, chinese = built(project, f"{PAGE}.html"), built(project, f"zh/{PAGE}.html")
    assert english.css_first("a.language").attrs["href"] == f"../zh/{PAGE}.html"
    assert chinese.css_first("a.language").attrs["href"] == f"../../{PAGE}.html"
    assert not built(project, "notes.html").css("a.language")
    assert not (project / "site/zh/notes.html").exists()
    assert chinese.css('article a[href="../../notes.html"]')


@pytest.mark.parametrize(
    ("chinese", "fault"),
    [
        ("抛 4 次之后，熵 $H$ 为 0.8118 比特。", "has the number 0.8118 in place of 0.8113"),
        ("抛几次之后，熵 $H$ 为 0.8113 比特。", "loses the number 4"),
        ("抛 4 次之后，熵 $H$ 为 0.8113 比特，小于 1。", "adds the number 1"),
    ],
)
def test_a_wrong_number_in_chinese_fails_the_build_and_names_the_entry(project, chinese, fault):
    write(project, chinese=CHINESE | {RESULT: chinese})
    result = build(project, "--quiet")
    lines = (project / CATALOGUE).read_text(encoding="utf-8").splitlines()
    line = lines.index(f'msgid "{RESULT}"') + 1
    assert result.returncode
    assert f'{CATALOGUE}:{line}: The Chinese for "{RESULT}" {fault}.' in result.stderr


def test_an_english_correction_builds_is_marked_and_is_listed(project):
    write(project)
    assert out_of_date(project) == []
    corrected = LESSON.replace("[1, 3]", "[1, 4]").replace("0.8113", "0.7219")
    write(project, corrected.replace("4{given}", "5{given}"))
    result = build(project, "--strict")
    assert result.returncode == 0, result.stderr

    chinese = built(project, f"zh/{PAGE}.html")
    [marked] = chinese.css(".untranslated")
    assert marked.attrs["lang"] == "en" and "0.7219 bits" in marked.text() and marked.css("math")
    assert "0.8113" not in chinese.text() and "均匀硬币" in chinese.text()
    new = "The entropy $H$ is 0.7219 bits, after 5 tosses."
    assert out_of_date(project) == [f"{CATALOGUE}: {new}"]

    # The old Chinese is kept for the translator. It is neither shown nor checked.
    assert out_of_date(project, "--update") == [f"{CATALOGUE}: {new}"]
    kept = f'#, fuzzy\nmsgid "{new}"\nmsgstr "{CHINESE[RESULT]}"'
    assert kept in (project / CATALOGUE).read_text(encoding="utf-8")
    assert build(project, "--strict").returncode == 0
    assert "0.8113" not in built(project, f"zh/{PAGE}.html").text()


def test_a_wrong_english_number_is_reported_once(project):
    write(project, LESSON.replace("0.8113", "0.8114"))
    result = build(project, "--quiet")
    assert result.stderr.count("0.8114 should be 0.8113") == 1 and "1 fault found" in result.stderr
