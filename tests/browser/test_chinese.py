"""The Chinese edition as a reader uses it: the switch, and the practice tools on a phone.

Its words may lag behind the English, so these tests ask for Chinese and for the right numbers.
"""

import re

import pytest
from playwright.sync_api import expect

from mlnotes._language import speaking
from mlnotes.practice.sheets.page import sheet
from mlnotes.practice.workbench.link import fragment
from tests.browser.practice import SETTLED, assert_accessible, on_a_phone
from tests.browser.test_checker import ask
from tests.chinese import HAN
from tests.practice.test_workbench_homework import BORROWERS


def switch(page):
    """Without scrolling to the link, as Playwright would, which would move the reader's place."""
    with page.expect_event("load"):  # a form that rewrites its address also counts as navigating
        page.locator("a.language").dispatch_event("click")
    page.evaluate(SETTLED)


@pytest.mark.parametrize("width", [360, 1280])
def test_the_switch_keeps_the_paragraph_its_fold_and_the_sliders(page, base_url, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(base_url + "information/entropy.html")
    slider, paragraph = page.get_by_role("slider").first, page.locator(".solution p").nth(1)
    slider.press("End")
    end = slider.input_value()
    paragraph.evaluate("p => { p.closest('details').open = true; p.scrollIntoView() }")
    page.evaluate("scrollBy(0, -60)")
    top = paragraph.bounding_box()["y"]
    for language, folder in [("zh", "zh/"), ("en", "")]:
        switch(page)
        assert page.url == f"{base_url}{folder}information/entropy.html#exercises"
        expect(page.locator("html")).to_have_attribute("lang", language)
        expect(paragraph).to_be_in_viewport()
        assert paragraph.bounding_box()["y"] == pytest.approx(top, abs=60)
        expect(slider).to_have_value(end)


def test_the_navigation_stays_in_chinese(page, base_url):
    page.goto(base_url + "zh/information/entropy.html")
    page.locator(".md-footer__link--next").click()
    assert page.url == base_url + "zh/information/cross-entropy.html"
    page.locator(".md-header a.md-logo").click()
    assert page.url == base_url + "zh/index.html"


def test_an_example_runs_and_prints_what_the_page_showed(page, python_url):
    page.goto(python_url + "zh/trees/id3.html")
    example = page.locator(".example[data-runnable]", has_text='language="zh"').first
    example.evaluate("e => { while ((e = e.parentElement)) e.open = true }")
    built = example.locator(".output").text_content()
    assert HAN.search(built)
    example.locator(".run-bar button").first.click()
    expect(example.locator(".output[data-live]")).to_have_text(built)


def test_the_workbench_answers_objects_and_keeps_its_table_when_switched(browser, python_url):
    address = python_url + "zh/practice/workbench.html" + fragment(BORROWERS, method="C45")
    with on_a_phone(browser, address) as page:
        summary, working = page.locator("#wb-summary"), page.locator("#wb-working")
        expect(summary).to_contain_text(HAN)
        expect(working).to_contain_text(HAN)
        numbers = set(re.findall(r"0\.\d{4}", working.text_content()))
        assert numbers
        assert_accessible(page)
        switch(page)
        expect(summary).to_contain_text("The tree has")
        assert set(re.findall(r"0\.\d{4}", working.text_content())) == numbers
        switch(page)
        expect(summary).to_contain_text(HAN)
        page.select_option("#wb-method", "CARTRegressor")
        page.locator("#wb-question button.primary").click()
        expect(page.locator("#wb-question-error")).to_contain_text(HAN)


def test_a_table_that_is_not_yet_in_the_address_survives_the_switch(browser, python_url):
    with on_a_phone(browser, python_url + "practice/workbench.html") as page:
        page.clock.install()
        page.clock.pause_at("2100-01-01")  # so that the address is never brought up to date
        page.fill("#wb-text", BORROWERS)
        assert "#" not in page.url
        page.locator("a.language").dispatch_event("click")
        expect(page.locator("html")).to_have_attribute("lang", "zh")
        expect(page.locator("#wb-text")).to_have_value(BORROWERS)


def test_the_checker_reads_a_table_typed_with_a_chinese_keyboard(browser, python_url):
    table = "天气，打球\n晴，是\n晴，是\n雨，是\n雨，否\n"
    with on_a_phone(browser, python_url + "zh/practice/why-different.html") as page:
        assert HAN.search(ask(page, table, "entropy", "０．５６２３"))
        expect(page.locator("#wb-diagnosis")).to_contain_text("0.8113")
        assert_accessible(page)
        ask(page, table, "entropy", "不知道")
        expect(page.locator("#wb-question-error")).to_contain_text("。")


def test_a_worksheet_keeps_its_seed_when_switched(browser, python_url):
    with on_a_phone(browser, python_url + "practice/worksheets.html?topic=c45&seed=12") as page:
        title = page.locator("#ws-questions h3")
        expect(title).to_have_text("C4.5, sheet 12")
        switch(page)
        expect(title).to_contain_text("12")
        with speaking("zh"):
            assert f">{title.text_content()}<" in sheet("c45", "12")["questions"]
        expect(page.locator("#ws-questions table").first).to_contain_text(HAN)
        page.locator("#ws-fold summary").click()
        assert_accessible(page)
        page.fill("#ws-seed", "1.5")
        page.press("#ws-seed", "Enter")
        expect(page.locator("#ws-error")).to_contain_text(HAN)
