"""What the tests of the answer checker and of the worksheets share."""

import contextlib

import pytest

from tests.node_tools import npm_package

SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
# The form is live once its script, which is imported after the page loads, has been run.
STARTED = """async () => {
    const site = document.querySelector("script[src$='assets/site.js']").src;
    await import(new URL(`${document.querySelector("[data-app]").dataset.app}.js`, site));
}"""
AUDIT = """async () => (await axe.run("[data-app]")).violations
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"""


@contextlib.contextmanager
def on_a_phone(browser, address):
    """A page 360 px wide, on which no script may fail."""
    size = {"width": 360, "height": 740}
    with browser.new_context(viewport=size, reduced_motion="reduce") as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(address)
        page.evaluate(STARTED)
        yield page
        assert not faults


def assert_accessible(page):
    """No axe violation of any weight in either scheme, and no sideways scroll."""
    folder = npm_package("axe-core") or pytest.skip("npm is not on PATH")
    page.add_script_tag(path=folder / "axe.min.js")
    page.add_style_tag(content="* { transition: none !important }")
    for scheme in ("slate", "default"):
        page.evaluate("scheme => document.body.dataset.mdColorScheme = scheme", scheme)
        page.evaluate(SETTLED)
        assert page.evaluate(AUDIT) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
