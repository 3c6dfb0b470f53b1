"""The main pages in an installed Firefox, which lays out formulas differently from Chromium.

Puppeteer drives it, because Playwright sends commands that Firefox ESR does not know.
"""

import json
import shutil
import subprocess

import pytest

from tests.hosting import hosted
from tests.node_tools import npm_package

pytestmark = pytest.mark.xdist_group("firefox")

WITH_FORMULAS = [
    "information/entropy.html",
    "information/information-gain.html",
    "regression/least-squares.html",
    "trees/c45.html",
    "reference/notation.html",
    "zh/information/entropy.html",
]
OTHERS = ["index.html", "practice/workbench.html", "practice/worksheets.html"]
PHONE = 360
# No name resolves, so neither a page nor Firefox itself can reach another host.
OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
UNFOLD = """async () => {
    document.querySelectorAll("details").forEach((fold) => (fold.open = true));
    await document.fonts.load('1em "Site Math"');
}"""
# On one line, no part of a formula starts to the left of the part before it.
FORMULAS = """() => [...document.querySelectorAll("article math")].map((formula) => {
    const parts = [...formula.children].map((part) => part.getBoundingClientRect());
    const seen = parts.filter(({ width }) => width);
    return [formula.textContent, seen.some((part, i) => i && part.left < seen[i - 1].left)];
})"""
# Each line that comes in is an address and the steps to take there. Each line out is the result.
DRIVER = """(async () => {
    const [puppeteer, options] = process.argv.slice(1);
    const browser = await require(puppeteer).launch(JSON.parse(options));
    for await (const line of require("readline").createInterface({ input: process.stdin })) {
        const { url, width, steps } = JSON.parse(line);
        const page = await browser.newPage();
        try {
            page.setDefaultTimeout(150_000);
            await page.setViewport({ width, height: 800 });
            await page.goto(url);
            console.log(JSON.stringify({ value: await eval(`(async () => { ${steps} })()`) }));
        } catch (error) {
            console.log(JSON.stringify({ error: String(error) }));
        }
        await page.close();
    }
    await browser.close();
})()"""


@pytest.fixture(scope="module")
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not on PATH")
    puppeteer = npm_package("puppeteer-core") or pytest.skip("npm is not on PATH")
    options = {"browser": "firefox", "executablePath": program, "extraPrefsFirefox": OFFLINE}
    command = ["node", "-e", DRIVER, puppeteer, json.dumps(options)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as driver:
        yield driver


@pytest.fixture(scope="module")
def visit(firefox, site):
    """Open a page, run some JavaScript that has Puppeteer's `page`, and give what it returns."""

    def visit(path, steps, width=1280):
        request = {"url": address + path, "width": width, "steps": steps}
        print(json.dumps(request), file=firefox.stdin, flush=True)
        answer = json.loads(firefox.stdout.readline() or pytest.fail("Firefox has stopped"))
        assert "error" not in answer, answer["error"]
        return answer["value"]

    with hosted(site) as address:
        yield visit


def on_a_phone(visit, path, measure):
    steps = f"await page.evaluate({UNFOLD}); return page.evaluate({measure})"
    return visit(path, steps, PHONE)


@pytest.mark.parametrize("path", WITH_FORMULAS)
def test_formulas_stay_on_one_line(visit, path):
    found = on_a_phone(visit, path, FORMULAS)
    assert found
    assert [text for text, is_broken in found if is_broken] == []


@pytest.mark.parametrize("path", WITH_FORMULAS + OTHERS)
def test_a_page_does_not_scroll_sideways(visit, path):
    assert on_a_phone(visit, path, "() => document.documentElement.scrollWidth") <= PHONE


def test_chinese_punctuation_is_full_width(visit):
    measure = """() => {
        const line = document.querySelector("article p").appendChild(document.createElement("b"));
        line.style.display = "inline-block";
        const width = (text) => ((line.textContent = text), line.offsetWidth);
        return ["熵，熵。熵", "熵熵熵熵熵"].map(width);
    }"""
    punctuated, plain = on_a_phone(visit, "zh/information/entropy.html", measure)
    assert punctuated == plain


def test_search_finds_a_lesson(visit):
    steps = """
        await page.type("input[name=query]", "lasso");
        const link = ".md-search-result a[href*='regression/lasso.html']";
        const found = await page.waitForSelector(link, { visible: true });
        return found.evaluate((link) => link.textContent);
    """
    assert "lasso" in visit("index.html", steps).lower()


def test_a_slider_moves_its_figure_and_numbers(visit):
    steps = """
        const shown = () => page.$eval("figure.frames", (figure) =>
            [figure.querySelector("img").src, figure.querySelector("output").textContent]);
        const before = await shown();
        await page.focus("figure.frames input");
        await page.keyboard.press("ArrowRight");
        return [before, await shown()];
    """
    (image, readout), (new_image, new_readout) = visit("information/entropy.html", steps)
    assert new_image != image
    assert new_readout != readout


def test_the_run_button_prints_what_the_build_printed(visit, site):
    if off := json.loads((site / "runtime/manifest.json").read_text(encoding="utf-8")).get("off"):
        pytest.skip(f"The site has no Python for the browser: {off}")
    steps = """
        const example = await page.$("article > .example[data-runnable]");
        const text = (output) => output.textContent.trim();
        const built = await example.$eval(".output", text);
        await (await example.$("[data-action=run]")).click();
        const live = await example.waitForSelector(".output[data-live]");
        return [built, await live.evaluate(text)];
    """
    built, live = visit("information/information-gain.html", steps)
    assert live == built != ""
