"""Search as a student meets it: the theme's box, in Chromium, on the built site."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.search_queries import IN_CHINESE, LESSONS, OTHER_PAGES
from tests.browser.test_site import UNFOLD

# Types each query, waits for the theme to redraw its list, and reads the results.
ASK = """async (queries) => {
    const box = document.querySelector("input[name=query]");
    const count = document.querySelector(".md-search-result__meta");
    const type = (words) => new Promise((done) => {
        const observer = new MutationObserver(() => done(observer.disconnect()));
        observer.observe(count, { childList: true });
        box.value = words;
        box.dispatchEvent(new InputEvent("input", { bubbles: true }));
    });
    const answers = [];
    for (const words of queries) {
        await type(words === box.value ? words + " " : words);
        answers.push([...document.querySelectorAll(".md-search-result__item")].map((item) => {
            const best = [...item.querySelectorAll(":scope > a")].at(-1);
            const excerpt = best.querySelector("p")?.textContent;
            return { address: best.pathname + best.hash, excerpt };
        }));
    }
    return answers;
}"""


def search(page, words):
    page.locator("input[name=query]").press_sequentially(words)


def asking(browser, address):
    """Maps each query to its results. One page load serves them all."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        search(page, "tree")
        expect(page.locator(".md-search-result__item").first).to_be_visible(timeout=60_000)
        yield lambda *queries: dict(zip(queries, page.evaluate(ASK, list(queries)), strict=True))


@pytest.fixture(scope="module")
def ask(browser, base_url):
    yield from asking(browser, base_url)


@pytest.fixture(scope="module")
def ask_in_chinese(browser, base_url):
    yield from asking(browser, base_url + "zh/trees/id3.html")


def misses(ask, queries, path):
    """The queries that do not have the page in their first two results."""
    answers = ask(*queries.split("; "))
    tops = {words: [found["address"] for found in all_[:2]] for words, all_ in answers.items()}
    return {words: top for words, top in tops.items() if f"/{path}.html" not in str(top)}


@pytest.fixture(scope="module")
def index(site):
    return json.loads((site / "search/search_index.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("path", LESSONS | OTHER_PAGES)
def test_a_query_finds_its_page_in_the_first_two_results(ask, path):
    assert misses(ask, (LESSONS | OTHER_PAGES)[path], path) == {}


@pytest.mark.parametrize("path", IN_CHINESE)
def test_a_chinese_phrase_finds_its_chinese_page(ask_in_chinese, path):
    assert misses(ask_in_chinese, IN_CHINESE[path], f"zh/{path}") == {}


def test_the_chinese_edition_answers_in_chinese_and_finds_the_english_api(ask_in_chinese):
    answers = ask_in_chinese("relative entropy", "CARTClassifier", "决策树", "饕餮")
    term, name = answers["relative entropy"][0], answers["CARTClassifier"][0]
    assert term["address"].endswith("/zh/information/cross-entropy.html#kl-divergence")
    assert term["excerpt"].startswith("KL 散度：")
    assert "/reference/api/trees.html" in name["address"] and "/zh/" not in name["address"]
    assert max(len(found["excerpt"] or "") for found in answers["决策树"]) <= 320
    assert answers["饕餮"] == []


@pytest.mark.parametrize("edition", ["", "zh/"])
def test_every_name_in_the_glossary_finds_its_heading_first(page, base_url, site, edition):
    index = json.loads((site / edition / "search/search_index.json").read_text(encoding="utf-8"))
    page.goto(base_url + edition)
    page.add_script_tag(url=base_url + "assets/search-engine.js")
    lost = """(text) => {
        const { docs, config: { terms } } = JSON.parse(text);
        const search = createSearch(docs, terms);
        return terms.flatMap(({ names, locations }) =>
            names.filter((name) => search(name)[0]?.[0].location !== locations[0]));
    }"""
    assert len(index["config"]["terms"]) > 200
    assert page.evaluate(lost, json.dumps(index)) == []


def test_every_term_has_a_chinese_name_and_two_definitions(index):
    for term in index["config"]["terms"]:
        assert re.search("[\u4e00-\u9fff]", term["names"][-1]), term
        assert term["english"].endswith("."), term
        assert term["chinese"].endswith("。"), term


def test_every_lesson_has_a_term_in_the_glossary(index):
    pages = {section["location"].split("#")[0] for section in index["docs"]}
    others = ("reference/", "practice/", "contributing/", "index.")
    taught = {term["locations"][0].split("#")[0] for term in index["config"]["terms"]}
    assert {page for page in pages if not page.startswith(others)} - taught == set()


def test_a_term_leads_to_its_heading_and_shows_its_definition(ask):
    english, chinese = (results[0] for results in ask("relative entropy", "相对熵").values())
    assert english["address"].endswith("cross-entropy.html#kl-divergence")
    assert english["excerpt"].startswith("KL divergence: ")
    assert chinese["address"] == english["address"]
    assert chinese["excerpt"].startswith("KL 散度：")


def test_a_lesson_shows_its_description_and_excerpts_are_short(ask, index):
    answers = ask("lasso", "worked example", "variance")
    [lasso] = [entry for entry in index["docs"] if entry["location"] == "regression/lasso.html"]
    assert answers["lasso"][0]["excerpt"].startswith(lasso["text"].split("\n")[0])
    lengths = [len(found["excerpt"] or "") for results in answers.values() for found in results]
    assert max(lengths) <= 320


def test_odd_queries_find_nothing_and_break_nothing(ask):
    answers = ask("zzzzqqqq", "(*[\\", "what is the", "<b>lasso</b>")
    assert [bool(results) for results in answers.values()] == [False, False, False, True]


def test_nothing_loads_until_someone_searches(page, base_url):
    asked = []
    page.on("request", lambda request: asked.append(request.url.rsplit("/", 1)[1]))
    page.goto(base_url + "information/entropy.html", wait_until="networkidle")
    assert [name for name in asked if "search" in name] == ["search.js"]
    search(page, "lasso")
    page.locator(".md-search-result a[href*='regression/lasso.html']").first.click(timeout=60_000)
    assert {"search_index.json", "search-engine.js"} <= set(asked)
    expect(page.locator("h1 mark")).to_have_text(re.compile("lasso", re.I), timeout=60_000)


@pytest.mark.usefixtures("base_url")
def test_the_folder_reads_and_searches_without_a_server(page, site):
    page.context.set_offline(True)
    page.goto((site / "index.html").as_uri())
    search(page, "entropy")
    page.locator(".md-search-result a[href*='information/entropy.html']").first.click(
        timeout=60_000
    )
    page.wait_for_url(re.compile("entropy.html"))
    page.evaluate(UNFOLD)
    assert page.evaluate("document.fonts.load('1em \"Site Math\"').then((fonts) => fonts.length)")
