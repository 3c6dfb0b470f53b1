"""The site's pages, and the examples on them as a reader copies them."""

import html
import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
PAGES = sorted(
    file.relative_to(DOCS).with_suffix(".html").as_posix() for file in DOCS.rglob("*.md")
)
CATALOGUES = DOCS.parent / "translations/zh"
TRANSLATED = [page for page in PAGES if (CATALOGUES / page).with_suffix(".po").is_file()]
CHAPTERS = "information", "regression", "trees", "evaluation", "ensembles", "projects", "toolbox"
LESSONS = [page for page in PAGES if page.partition("/")[0] in CHAPTERS]
FRAMEWORKS = {"toolbox/tensorflow.html", "toolbox/keras.html", "toolbox/pytorch.html"}


def examples(site, page):
    """Each example's code and what the page says that it prints."""
    content = (site / page).read_text(encoding="utf-8")
    for example in content.split('<div class="example"')[1:]:
        code = re.search(r"<code>(.*?)</code>", example, re.S)[1]
        printed = re.findall(r'<div class="output"><pre[^>]*><code>(.*?)</code>', example, re.S)
        yield html.unescape(re.sub(r"<[^>]*>", "", code)), html.unescape("".join(printed))
