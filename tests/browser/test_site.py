"""The site as a reader meets it: on a phone, in the dark, by keyboard, on paper and offline."""

import re

import pytest
from playwright.sync_api import expect

from tests.node_tools import npm_package
from tests.site.pages import PAGES, TRANSLATED, examples

SAMPLE = ["index.html", "information/entropy.html", "zh/information/entropy.html"]
EVERY_PAGE = [
    address if address in SAMPLE else pytest.param(address, marks=pytest.mark.slow)
    for address in PAGES + [f"zh/{page}" for page in TRANSLATED]
]
UNFOLD = """async () => {
    document.querySelectorAll("details").forEach((fold) => (fold.open = true));
    for (const image of document.images) image.loading = "eager";
    await Promise.all([...document.images].map((image) => image.decode()));
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
AUDIT = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""


@pytest.fixture(scope="session")
def axe():
    folder = npm_package("axe-core") or pytest.skip("npm is not on PATH")
    return folder / "axe.min.js"


@pytest.mark.parametrize("address", EVERY_PAGE)
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_a_page_is_accessible_and_self_contained(page, base_url, axe, address, scheme, width):
    requested, failures = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("response", lambda response: response.ok or failures.append(response.url))
    page.on("pageerror", lambda error: failures.append(error))
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.goto(base_url + address)
    page.evaluate(UNFOLD)
    page.add_script_tag(path=axe)
    assert page.evaluate(AUDIT) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert failures == []
    assert [url for url in requested if not url.startswith((base_url, "data:"))] == []
    assert [url for url in requested if re.search("/runtime/|search_index", url)] == []


def test_the_scheme_follows_the_system_until_the_reader_chooses(page, base_url):
    def shows(scheme):
        expect(page.locator("body")).to_have_attribute("data-md-color-scheme", scheme)

    page.route("**/bundle.*.js", lambda route: route.abort(), times=1)  # it must not wait for this
    page.emulate_media(color_scheme="dark")
    page.goto(base_url)
    shows("slate")
    page.emulate_media(color_scheme="light")
    shows("default")
    page.get_by_title("Switch to dark mode").click()
    shows("slate")
    page.goto(base_url + "information/entropy.html")
    shows("slate")
    page.locator("input[name=__palette]:checked").press("Enter")
    shows("default")


def test_a_slider_moves_its_figure_and_numbers_by_keyboard(page, base_url):
    page.goto(base_url + "information/entropy.html")
    figure = page.locator("figure.frames").first
    image, readout = figure.locator("img"), figure.locator("output")
    before = image.get_attribute("src"), readout.text_content()
    figure.get_by_role("slider").press("ArrowRight")
    assert image.get_attribute("src") != before[0]
    assert readout.text_content() != before[1]
    figure.get_by_role("slider").press("ArrowLeft")
    assert (image.get_attribute("src"), readout.text_content()) == before


def test_a_slider_leaves_a_still_frame_without_javascript(browser, base_url):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(base_url + "information/entropy.html")
        figure = page.locator("figure.frames").first
        expect(figure.locator("img")).to_be_visible()
        expect(figure.locator("output")).not_to_be_empty()
        expect(figure.locator("input")).to_be_hidden()


def test_a_lesson_prints_with_its_folds_open(page, base_url):
    page.goto(base_url + "information/information-gain.html")
    count = "window.folded = document.querySelectorAll('article details:not([open])').length"
    assert page.evaluate(count) > 0
    page.evaluate(f"addEventListener('beforeprint', () => {{ {count} }})")
    page.pdf()
    assert page.evaluate("window.folded") == 0


def test_the_copy_button_gives_the_whole_snippet(page, base_url, site):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(base_url + "information/information-gain.html")
    page.locator(".example [data-md-type=copy]").first.click()
    code, _ = next(examples(site, "information/information-gain.html"))
    assert page.evaluate("navigator.clipboard.readText()").strip() == code.strip()


def test_a_slider_has_its_frames_before_it_is_touched(page, base_url):
    page.goto(base_url + "information/entropy.html")
    figure = page.locator("figure.frames").first
    figure.scroll_into_view_if_needed()
    page.wait_for_function("(f) => f.held?.every((i) => i.complete)", arg=figure.element_handle())
    page.context.set_offline(True)
    figure.get_by_role("slider").press("End")
    assert figure.locator("img").first.evaluate("(i) => i.decode().then(() => i.naturalWidth)")


def test_a_phone_shows_the_last_column_of_a_wide_table(page, base_url):
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto(base_url + "trees/id3.html")
    page.add_style_tag(content="table.data { min-width: 500px }")
    page.set_viewport_size({"width": 361, "height": 800})
    target = page.locator("table.data th:last-child").first
    expect(page.locator("table.data").first).to_have_class(re.compile("pinned"))
    box = target.bounding_box()
    assert box["x"] + box["width"] <= 361


def test_a_phone_wraps_the_working_and_keeps_its_text(page, base_url, site):
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto(base_url + "trees/id3.html")
    page.evaluate(UNFOLD)
    working = page.locator(".example", has_text="explain(").first.locator(".output code")
    expect(working.locator(".sentences").first).to_be_visible()
    assert working.evaluate("(code) => code.scrollWidth / code.clientWidth") < 1.2
    assert working.text_content() in [printed for _, printed in examples(site, "trees/id3.html")]


def test_the_dark_scheme_prints_as_the_light_one(page, base_url):
    inks = """[...document.querySelectorAll("article *")].map((e) => getComputedStyle(e).color)"""
    printed = []
    for scheme in ("light", "dark"):
        page.emulate_media(media="screen", color_scheme=scheme, reduced_motion="reduce")
        page.goto(base_url + "information/entropy.html")
        page.emulate_media(media="print")
        printed.append(page.evaluate(inks))
    assert printed[0] == printed[1]


def test_each_tab_prints_under_its_own_label(page, base_url):
    page.goto(base_url + "trees/id3.html")
    page.emulate_media(media="print")
    page.evaluate(UNFOLD)
    tabs = page.locator(".tabbed-set").first
    names = tabs.locator(".tabbed-labels label").all_text_contents()
    above = (
        "(blocks) => blocks.map((b) => b.offsetHeight && getComputedStyle(b, ':before').content)"
    )
    assert tabs.locator(".tabbed-block").evaluate_all(above) == [f'"{name}"' for name in names]
    expect(tabs.locator(".tabbed-labels")).to_be_hidden()
