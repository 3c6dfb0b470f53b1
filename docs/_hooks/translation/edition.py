"""The whole Chinese edition: a copy of each page that has a catalogue in `translations/zh/`."""

from collections.abc import Collection, Mapping
from pathlib import Path

from _hooks.runner import pool
from _hooks.runner.cache import Cache
from _hooks.translation import catalogue
from _hooks.translation.catalogue import Catalogue, Entry
from _hooks.translation.page import ChinesePage, in_chinese, translate
from _hooks.translation.translator import Translator
from _hooks.verifier import listings
from _hooks.verifier.checked import CheckedPage
from _hooks.verifier.faults import Fault
from _hooks.verifier.outputs import Output

INTERFACE, PACKAGE = "translations/zh/interface.po", "mlnotes/translations/zh.po"
# Every lesson has these, so they are translated once, with the site's own words.
COMMON = [Entry(words) for words in ("Summary", "Exercises", "Solution", "References")]


def catalogue_of(path: str) -> str:
    return f"translations/zh/{path.removesuffix('.md')}.po"


class Edition:
    def __init__(self, root: Path, paths: Collection[str]) -> None:
        self.root = root
        self.interface = catalogue.read(root / INTERFACE)
        self.catalogues = {path: catalogue.read(root / catalogue_of(path), True) for path in paths}
        self.translated = [path for path, found in self.catalogues.items() if found.chinese]

    def say(self, message: str, /, *, context: str | None = None, **values: object) -> str:
        message = self.interface.chinese.get(Entry(message, context), message)
        return message.format(**values) if values else message

    def faults(self) -> dict[str, list[Fault]]:
        """By file. They come from the catalogues alone, so no English edit can cause one."""
        files: dict[str, Catalogue] = {catalogue_of(path): c for path, c in self.catalogues.items()}
        files |= {INTERFACE: self.interface, PACKAGE: catalogue.read(self.root / PACKAGE)}
        return {file: found.faults for file, found in files.items()}

    def pages(self, english: Mapping[str, CheckedPage], cache: Cache) -> dict[str, ChinesePage]:
        """The Chinese copy of each of these pages, by its English path."""
        spoken, done = self._run_in_chinese(english, cache), dict[str, ChinesePage]()
        # The index of properties comes last, because it borrows the lessons' titles.
        for path in sorted(english, key=lambda path: _is_the_index(english[path])):
            shared = {entry: self.interface.chinese.get(entry) for entry in COMMON}
            for other, page in done.items() if _is_the_index(english[path]) else []:
                if any(listings.properties(page.source)):
                    shared |= {e: self.catalogues[other].chinese.get(e) for e in page.wanted}
            own = self.catalogues[path].chinese
            translator = Translator(path, own, shared, self.say, self.translated)
            done[path] = translate(english[path], translator, spoken[path])
        return done

    def _run_in_chinese(
        self, english: Mapping[str, CheckedPage], cache: Cache
    ) -> dict[str, dict[int, Output]]:
        """A block that does not work in Chinese keeps its English output."""
        work = [
            (path, number, job)
            for path, page in english.items()
            for number, output in enumerate(page.outputs)
            if (job := in_chinese(output.job))
        ]
        results = pool.run_all([job.request() for *_, job in work], self.root, cache)
        spoken: dict[str, dict[int, Output]] = {path: {} for path in english}
        for (path, number, job), result in zip(work, results, strict=True):
            if not result["faults"]:
                spoken[path][number] = Output.of(job, result)
        return spoken


def _is_the_index(page: CheckedPage) -> bool:
    return "\n@properties" in page.source.prose
