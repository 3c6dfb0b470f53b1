"""List what is out of date in the Chinese edition: python docs/_hooks/translate.py"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parents[1]
sys.path[0] = str(DOCS)

from mkdocs.utils.yaml import yaml_load  # noqa: E402

from _hooks.runner.cache import Cache  # noqa: E402
from _hooks.translation import catalogue, messages  # noqa: E402
from _hooks.translation.catalogue import Entry  # noqa: E402
from _hooks.translation.edition import COMMON, INTERFACE, PACKAGE, Edition, catalogue_of  # noqa: E402
from _hooks.verifier import faults  # noqa: E402
from _hooks.verifier.checked import check  # noqa: E402

ONLY_IN_ENGLISH = ("reference/api/", "contributing/architecture.md", "contributing/write-a-page.md")


def main() -> int:
    parser = argparse.ArgumentParser(description="List the English that has no Chinese.")
    parser.add_argument("--update", action="store_true", help="also put it into the catalogues")
    parser.add_argument(
        "--project", type=Path, default=DOCS.parent, help="the folder of mkdocs.yml"
    )
    arguments = parser.parse_args()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    root = arguments.project.resolve()
    files = sorted((root / "docs").rglob("*.md"))
    texts = {f.relative_to(root / "docs").as_posix(): f.read_text("utf-8-sig") for f in files}
    texts = {path: text for path, text in texts.items() if not path.startswith(ONLY_IN_ENGLISH)}

    cache, edition = Cache(root), Edition(root, texts)
    english = check(texts, root, cache)
    wrong = {f"docs/{path}": page.faults for path, page in english.items()} | edition.faults()
    for file, found in wrong.items():
        faults.report(file, found)
    if any(wrong.values()):  # an update would drop the entries of whatever failed to run
        return 1

    pages = edition.pages(english, cache)
    wanted = {catalogue_of(path): page.wanted for path, page in pages.items()}
    wanted[INTERFACE] = list(_interface(root))
    wanted[PACKAGE] = list(messages.in_folder(root / "mlnotes", ".py", ".html"))
    wanted = {file: list(dict.fromkeys(entries)) for file, entries in wanted.items()}
    behind = 0
    for file, entries in wanted.items():
        if arguments.update:
            catalogue.update(root / file, entries)
        done = catalogue.read(root / file, is_page=file not in (INTERFACE, PACKAGE)).chinese
        for entry in (entry for entry in entries if entry not in done):
            print(f"{file}: {' '.join(entry.english.split())[:80]}")
            behind += 1
    for found in sorted((root / "translations").rglob("*.po")):
        if (file := found.relative_to(root).as_posix()) not in wanted:
            print(f"{file}: Its page is gone. Rename this file or delete it.")
    print(f"Out of date: {behind:,} of {sum(map(len, wanted.values())):,} entries.")
    return 0


def _interface(root: Path) -> Iterator[Entry]:
    with (root / "mkdocs.yml").open("rb") as file:
        settings = yaml_load(file)
    toggles = [option["toggle"]["name"] for option in settings["theme"]["palette"]]
    yield from (Entry(title, "navigation") for title in [*_titles(settings["nav"]), *toggles])
    yield from COMMON
    yield from messages.in_folder(DOCS / "_hooks", ".py", ".html")
    yield from messages.in_folder(root / "docs/assets", ".js")


def _titles(nav: Any) -> Iterator[str]:
    for item in nav if isinstance(nav, list) else []:
        for title, inside in item.items() if isinstance(item, dict) else []:
            yield from (title, *_titles(inside))


if __name__ == "__main__":
    sys.exit(main())
