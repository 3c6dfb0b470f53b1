"""Each Chinese page of the real site is its English page with other words in it."""

import ast
import re

import nbformat
import pytest

from _hooks.verifier import dom
from tests.chinese import HAN
from tests.site.pages import LESSONS, TRANSLATED, examples

PARTS = "h1, h2, h3, h4, p, li, dt, figure, img, table, tr, td, pre, summary, div.maths"


def article(site, page):
    return dom.without((site / page).read_text("utf-8"), "[data-app]").css_first("article")


def program(code):
    return ast.dump(ast.parse(re.sub(r'(, )?language="zh"', "", code)))


@pytest.mark.parametrize("page", TRANSLATED)
def test_both_have_the_same_parts_and_anchors(site, page):
    english, chinese = article(site, page), article(site, f"zh/{page}")
    assert [part.tag for part in chinese.css(PARTS)] == [part.tag for part in english.css(PARTS)]
    assert [part.id for part in chinese.css("[id]")] == [part.id for part in english.css("[id]")]


@pytest.mark.parametrize("page", TRANSLATED)
def test_both_show_the_same_code_and_results(site, page):
    pairs = zip(examples(site, page), examples(site, f"zh/{page}"), strict=True)
    for (code, printed), (our_code, our_printed) in pairs:
        assert program(our_code) == program(code)
        if our_code == code:
            assert our_printed == printed
        else:
            assert set(re.findall(r"\d+\.\d+", our_printed)) == set(
                re.findall(r"\d+\.\d+", printed)
            )


@pytest.mark.parametrize("page", TRANSLATED)
def test_no_markdown_is_left_unread(site, page):
    text = dom.without(article(site, f"zh/{page}").html, "code, pre, math").text()
    assert re.findall(r".{0,20}(?:\*\*|\]\(|\{#|\\[a-z]+|\$\S+\$).{0,20}", text) == []


@pytest.mark.parametrize("page", [page for page in TRANSLATED if page in LESSONS])
def test_the_notebook_has_the_same_code_and_chinese_prose(site, page):
    name = f"downloads/{re.sub('[/-]', '_', page.removesuffix('.html'))}.ipynb"
    english, chinese = (nbformat.read(folder / name, 4) for folder in (site, site / "zh"))
    nbformat.validate(chinese)
    prose = "".join(cell.source for cell in chinese.cells if cell.cell_type == "markdown")
    assert HAN.search(prose)
    ours, theirs = (
        [program(cell.source) for cell in book.cells[1:] if cell.cell_type == "code"]
        for book in (chinese, english)
    )
    assert ours == theirs
