"""Check some pages without building the rest: python docs/_hooks/check.py docs/index.md"""

import argparse
import logging
import os
import sys
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1]
CATALOGUES = DOCS.parent / "translations" / "zh"
sys.path[0] = str(DOCS)

from mkdocs.commands.build import build  # noqa: E402
from mkdocs.config import load_config  # noqa: E402
from mkdocs.exceptions import Abort  # noqa: E402

from _hooks.site.build import state  # noqa: E402


def main() -> int:
    parser = argparse.ArgumentParser(description="Check some pages, and build a preview of them.")
    parser.add_argument(
        "pages", nargs="+", type=Path, help="pages under docs/, or their catalogues"
    )
    parser.add_argument("--site-dir", type=Path, default=DOCS.parent / ".cache" / "preview")
    arguments = parser.parse_args()
    for page in arguments.pages:
        if page.suffix == ".po" and page.resolve().is_relative_to(CATALOGUES):
            page = DOCS / page.resolve().relative_to(CATALOGUES).with_suffix(".md")
        if not (page.suffix == ".md" and page.is_file() and page.resolve().is_relative_to(DOCS)):
            parser.error(f"{page} is not a Markdown file under {DOCS}")
        state.only.add(page.resolve().relative_to(DOCS).as_posix())
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    site = arguments.site_dir.resolve()
    config = load_config(str(DOCS.parent / "mkdocs.yml"), site_dir=str(site))
    try:
        build(config)
    except Abort:
        return 1
    for path in sorted(path for path, page in state.pages.items() if page.source.text):
        print(f"{state.pages[path].summary()}\n{(site / path).with_suffix('.html').as_uri()}")
    return 0


if __name__ == "__main__":
    os.environ["NO_MKDOCS_2_WARNING"] = "1"
    sys.exit(main())
