"""Run, Edit and Reset on the examples. The tests share one page, since Python starts slowly."""

import difflib

import pytest
from playwright.sync_api import expect

LESSON = "information/information-gain.html"
EXAMPLES = """html => [...new DOMParser().parseFromString(html, "text/html")
    .querySelectorAll(".example")].map(example => ({
        code: example.querySelector(".highlight code")?.textContent ?? "",
        printed: [...example.querySelectorAll(".output code")].map(o => o.textContent).join(""),
        runnable: example.hasAttribute("data-runnable"),
        buttons: example.querySelectorAll(".run-bar").length,
    }))"""
RUN = """async ([client, code]) =>
    (await import(client)).call("mlnotes.practice.snippet:run", { code })"""


@pytest.fixture(scope="module")
def lesson(browser, python_url):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(python_url + LESSON)
        yield page


@pytest.fixture
def example(lesson):
    example = lesson.locator(".example[data-runnable]:visible").first
    yield example
    if button(example, "Reset").is_visible():
        button(example, "Reset").click()
        expect(button(example, "Reset")).to_be_hidden()  # a press is handled a moment later


@pytest.fixture(scope="module")
def all_examples(lesson, site):
    pages = {path: path.read_text(encoding="utf-8") for path in sorted(site.rglob("*.html"))}
    return [
        found | {"page": path.relative_to(site).as_posix()}
        for path, html in pages.items()
        if 'class="example"' in html
        for found in lesson.evaluate(EXAMPLES, html)
    ]


def button(example, name):
    return example.get_by_role("button", name=name, exact=True)


def run_edited(example, code):
    if button(example, "Edit").is_visible():
        button(example, "Edit").click()
    example.get_by_role("textbox").fill(code)
    button(example, "Run").click()


def test_stop_ends_an_endless_loop_and_the_page_lives_on(example):
    run_edited(example, "while True: pass")
    expect(example.get_by_role("status")).to_contain_text("Python…")
    expect(example.get_by_role("status")).to_have_text("Running…")
    button(example, "Stop").click()
    expect(example.get_by_role("status")).to_have_text("Stopped.")
    expect(button(example, "Run")).to_be_focused()
    run_edited(example, "print(6 * 7)")
    expect(example.locator(".output")).to_have_text("42")


def test_run_prints_what_the_page_showed(example):
    built = example.locator(".output").inner_text()
    button(example, "Run").click()
    expect(example.locator(".output[data-live]")).to_have_text(built)


def test_edit_by_keyboard_then_reset(lesson, example):
    before = example.inner_text()
    button(example, "Edit").press("Enter")
    example.get_by_role("textbox").clear()
    lesson.keyboard.type("for i in (1, 0):\nprint('<b>', 1 // i)")
    lesson.keyboard.press("Control+Enter")
    output = example.locator(".output[data-live]")
    expect(output).to_have_text("<b> 1\nZeroDivisionError: division by zero (line 2)")
    lesson.keyboard.press("Tab")
    expect(button(example, "Run")).to_be_focused()
    button(example, "Reset").press("Enter")
    expect(output).to_have_count(0)
    assert example.inner_text().split() == before.split()


def test_endless_printing_stays_in_a_box(lesson, example):
    run_edited(example, "while True: print(1)")
    output = example.locator(".output[data-live]")
    expect(output).to_contain_text("stopped after")
    assert output.bounding_box()["height"] < lesson.viewport_size["height"]


def test_reset_undoes_what_an_edit_did_to_a_module(example):
    built = example.locator(".output").inner_text()
    run_edited(example, "import builtins\nprint('broken')\nbuiltins.print = None")
    expect(example.locator(".output[data-live]")).to_have_text("broken")
    button(example, "Reset").click()
    button(example, "Run").click()
    expect(example.locator(".output[data-live]")).to_have_text(built)


def test_only_runnable_examples_have_buttons(all_examples):
    assert all(example["buttons"] == example["runnable"] for example in all_examples)
    others = [example for example in all_examples if "import matplotlib" in example["code"]]
    assert others and not any(example["buttons"] for example in others)


def test_every_runnable_example_prints_what_it_printed_at_build_time(
    lesson, python_url, all_examples
):
    # The two editions share most of their examples, which need to run only once.
    runnable, faults = {(e["code"], e["printed"]): e for e in all_examples if e["runnable"]}, []
    for example in runnable.values():
        printed = lesson.evaluate(RUN, [python_url + "assets/run/python.js", example["code"]])
        built, live = (text.strip("\n").splitlines() for text in (example["printed"], printed))
        if changes := list(difflib.unified_diff(built, live, "build", "browser", n=0, lineterm="")):
            faults.append("\n".join([example["page"], example["code"], *changes]))
    assert runnable
    assert not faults, "\n\n".join(faults)
