"""The parts of the Chinese edition: what must agree, what a passage is, and a figure's labels."""

import re

import pytest
from matplotlib import pyplot as plt
from matplotlib import rc_context

from _hooks.runner.backend import as_svg
from _hooks.translation import agreement, catalogue, figures, messages, passages
from _hooks.translation.catalogue import Entry
from _hooks.translation.page import in_chinese
from _hooks.translation.translator import Translator
from _hooks.verifier.jobs import Job
from _hooks.verifier.words import in_english


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("9 of the 14 days", "14 天中有 9 天"),
        ("It is −0.5, or 3/4, or 5%.", "它是-0.5、3/4 或 5%。"),
        ("Base two, twenty-five times, in July 2018", "2018 年 7 月，以 2 为底，25 次"),
        ("C4.5 scores $x_1$, and it keeps it.", "C4.5 给 $x_1$ 打分，C4.5 保留 $x_1$。"),
        ("Split on outlook.", "按天气（`outlook`）划分。"),
        ("16 million, or 1,700 million", "1600 万，或 17 亿"),
        ("{n} of {name!r}", "{name!r} 中的 {n}"),
    ],
)
def test_a_faithful_translation_agrees(english, chinese):
    assert agreement.differences(english, chinese) == []


@pytest.mark.parametrize(
    ("english", "chinese", "fault"),
    [
        ("0.940 bits", "0.94 比特", "has the number 0.94 in place of 0.940"),
        ("0.5", "０.５", "has the number ０.５ in place of 0.5"),
        ("is −3", "为 3", "has the number 3 in place of −3"),
        ("5%", "5", "has the number 5 in place of 5%"),
        ("3/4", "4/3", "has the number 4/3 in place of 3/4"),
        ("1e-5", "1e5", "has the number 1e5 in place of 1e−5"),
        ("16 million", "16 万", "has the number 160,000 in place of 16,000,000"),
        ("2 and 2", "2", "loses the number 2"),
        ("9 days", "九天", "loses the number 9"),
        ("two days", "3 天", "adds the number 3"),
        ("two days", "2 天 2 夜", "adds the number 2"),
        ("It is small.", "它是 `0.1`。", "adds the code `0.1`"),
        ("$a + b$", "$a - b$", "has the formula $a - b$ in place of $a + b$"),
        ("$p = 0.5$", "$p = 0.5$，$p = 0.5$", "adds the formula $p = 0.5$"),
        ("Call `fit`.", "调用它。", "loses the code `fit`"),
        ("[ID3](id3.md)", "[ID3](c45.md)", "has the link c45.md in place of id3.md"),
        ("Plain.", "<b>粗", "adds the mark-up <b>"),
        ("{n} examples", "若干样本", "loses the slot {n}"),
        ("{} = {}", "{}", "loses the slot {}"),
        ("One line.", "一行\n\n# 标题", "has another number of lines"),
    ],
)
def test_an_unfaithful_one_is_named(english, chinese, fault):
    assert agreement.differences(english, chinese) == [fault]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_catalogue_is_read_as_editors_save_it(tmp_path, encoding, ending):
    wrapped = catalogue.HEADER + 'msgid ""\n"A long "\n"line."\nmsgstr "很长的"\n"一行。"\n'
    (tmp_path / "a.po").write_text(wrapped, encoding=encoding, newline=ending)
    assert catalogue.read(tmp_path / "a.po").chinese == {Entry("A long line."): "很长的一行。"}


@pytest.mark.parametrize(
    "entry",
    [
        'msgid "Tree"\nmsgstr "树"\n'.encode("gbk"),
        'msgid "Tree"\nmsgstr “树”\n'.encode(),
        'msgid "Tree"\nmsgstr "一棵树\n'.encode(),
        'msgid "Tree"\nmsgstr "一棵"树"的"\n'.encode(),
        'msgid "Tree"\nmsgstr "一棵"\n树\n'.encode(),
    ],
    ids=["GBK", "Chinese quotes", "unclosed", "bare quotes", "stray line"],
)
def test_a_damaged_catalogue_is_a_fault(tmp_path, entry):
    (tmp_path / "a.po").write_bytes(catalogue.HEADER.encode() + entry)
    found = catalogue.read(tmp_path / "a.po")
    assert found.faults and not found.chinese


def rewritten(markdown, chinese):
    own = {Entry(*(key if isinstance(key, tuple) else [key])): zh for key, zh in chinese.items()}
    translator = Translator("trees/id3.md", own, {}, in_english, ["trees/id3.md"])
    return passages.rewritten(markdown, translator, set())


@pytest.mark.parametrize(
    ("markdown", "chinese", "expected"),
    [
        ("Two\nlines.", {"Two lines.": "两行。"}, "两行。"),
        ("- One\n  item\n- Two", {"One item": "甲", "Two": "乙"}, "- 甲\n- 乙"),
        ("It is\n3. Yes", {"It is 3. Yes": "是 3"}, "是 3"),
        ("> Said\n> so", {"Said so": "如是说"}, "> 如是说"),
        ("## Go\n## Go", {"Go": "走"}, "## 走 {#go}\n## 走 {#go_1}"),
        ("Go\n{#own}", {"Go": "走"}, "走\n{#own}"),
        ("## Go {#own}", {"Go": "走"}, "## 走 {#own}"),
        ("| **yes** | 1 | `a|b` |", {"yes": "是|否"}, "| **是&#124;否** | 1 | `a|b` |"),
        ("??? solution\n    Yes", {"Solution": "解", "Yes": "是"}, '??? solution "解"\n    是'),
        ("```python\nYes\n```", {"Yes": "是"}, "```python\nYes\n```"),
        ("```text\nGo\n  on\n```", {("Go\n  on", "listing"): "走\n  吧"}, "```text\n走\n  吧\n```"),
        ("$$\n1 \\text{ bits.}\n$$", {("bits", "formula"): "比特"}, "$$\n1 \\text{ 比特.}\n$$"),
        ('=== "English"\n    | no |', {"English": "英文", "no": "否"}, '=== "英文"\n    | no |'),
        ("[Go](../a/b.md#c)", {"Go": "走"}, "[走](../../a/b.md#c)"),
        ("New.", {}, "<span class=untranslated lang=en>New.</span>"),
    ],
)
def test_passages_are_replaced_and_structure_is_kept(markdown, chinese, expected):
    assert rewritten(markdown, chinese) == expected


@pytest.mark.parametrize(
    ("side", "anchor"), [("left", "start"), ("center", "middle"), ("right", "end")]
)
def test_a_label_of_two_lines_keeps_its_alignment(side, anchor):
    figure = plt.figure(figsize=(4, 2))
    figure.text(0.5, 0.5, "a long first line\nshort", ha=side)
    with rc_context({"svg.fonttype": "none"}):
        svg = figures.relabelled(as_svg(figure), lambda english: "甲\n<乙>")
    plt.close(figure)
    lines = re.findall(r'translate\((\S+) \S+\)" x="(\S+)" text-anchor="(\w+)">([^<]*)', svg)
    assert [line[2:] for line in lines] == [(anchor, "甲"), (anchor, "&lt;乙&gt;")]
    assert [float(left) + float(x) for left, x, *_ in lines] == pytest.approx([144, 144], abs=1)


@pytest.mark.parametrize(("chinese", "is_turned"), [("熵", True), ("信息熵", False)])
def test_one_character_stands_upright_and_none_is_italic(chinese, is_turned):
    figure = plt.figure(figsize=(4, 2))
    figure.text(0.5, 0.5, "entropy", rotation=90, style="italic")
    with rc_context({"svg.fonttype": "none"}):
        svg = figures.relabelled(as_svg(figure), lambda english: chinese)
    plt.close(figure)
    assert ('rotate="90"' in svg) == is_turned
    assert "italic" not in svg


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ('explain(f("甲"))', 'explain(f("甲"), language="zh")'),
        ("explain(\n    m,\n)", 'explain(\n    m,\nlanguage="zh")'),
        ('explain(m, language="en")', None),
        ("diagnose(m)", None),  # not the package's
    ],
)
def test_a_call_of_the_package_is_given_the_language(call, expected):
    job = in_chinese(Job(1, f"from mlnotes import explain\n{call}"))
    assert (job and job.code.partition("\n")[2]) == expected


def test_messages_are_found_in_each_kind_of_source(tmp_path):
    sources = {
        "a.py": 'f"{say(\'One\')}"; counted(2, "leaf", "leaves")\n'
        'page.say("Two" if x else "Three", context="c")',
        "b.html": '{{ say("Four") }}',
        "c.js": 'say("Five {n}", { n })',
    }
    for name, text in sources.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert list(messages.in_folder(tmp_path, ".py", ".html", ".js")) == [
        Entry("One"), Entry("{n} leaf"), Entry("Two", "c"), Entry("Three", "c"),
        Entry("Four"), Entry("Five {n}"),
    ]  # fmt: skip
