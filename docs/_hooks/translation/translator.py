"""Look up each piece of one page in its catalogue, and note which entries the page needs."""

import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from _hooks.translation import agreement
from _hooks.translation.catalogue import Entry
from _hooks.verifier.markup import FORMULA
from _hooks.verifier.words import CAPTION, Say

# What stands round the words of a passage, and is not for a translator to type again.
FRAMES = [
    re.compile(r"(\[)([^\[\]]*)(\]\([^()\s]*\)(?:<br><small>.*</small>)?)"),
    re.compile(r"(\*\*)([^*]*)(\*\*)"),
]
LISTING = re.compile(r"(Source|Test): (<code>.*</code>)")
TERM = re.compile(r'\[([^\]]*)\](\(\S*\))(.*) · <span lang="zh">([^，<]*)([^<]*)</span>')
DEFINITION = re.compile(r'(?:(.*)<br> ?)?<span lang="zh">(.*)</span>')
WORDS_IN_A_FORMULA = re.compile(r"(\\text\{ ?)([^{}]*[^{} .,:])")


@dataclass
class Translator:
    """`shared` has the entries that are kept in other catalogues, which may or may not be done."""

    path: str
    own: Mapping[Entry, str]
    shared: Mapping[Entry, str | None]
    say: Say
    translated_pages: Collection[str]
    wanted: list[Entry] = field(default_factory=list)

    def plain(self, english: str) -> str:
        """For an attribute, where nothing can be marked."""
        return self._find(english) or english

    def passage(self, english: str) -> str:
        chinese = agreement.ADDRESS.sub(self._link, self._passage(english))
        return FORMULA.sub(lambda found: self.formula(found[0]), chinese)

    def pseudocode(self, english: str) -> str:
        return self._find(english, "listing") or english

    def formula(self, latex: str) -> str:
        def in_chinese(found: re.Match[str]) -> str:
            return found[1] + re.sub(
                r"[\\{}$%&#_^~]", "", self._find(found[2], "formula") or found[2]
            )

        return WORDS_IN_A_FORMULA.sub(in_chinese, latex)

    def label(self, english: str) -> str:
        """What code wrote in a figure or under it. Its numbers come from the run, through slots."""
        numbers: dict[str, str] = {}

        def slot(found: re.Match[str]) -> str:
            if not found[1]:
                return found[0]
            numbers[name := f"{{{len(numbers)}}}"] = found[1]
            return name

        template = agreement.NUMBER.sub(slot, english.strip())
        if chinese := self._find(template, "figure"):
            return re.sub(r"\{\d+\}", lambda name: numbers.get(name[0], name[0]), chinese)
        return english

    def _passage(self, english: str) -> str:
        if english.startswith(CAPTION):
            return self.say(CAPTION) + self._passage(english.removeprefix(CAPTION).strip())
        if listing := LISTING.fullmatch(english):
            is_test = listing[1] == "Test"
            return self.say("Test: {name}" if is_test else "Source: {name}", name=listing[2])
        # The glossary is written in both languages, so they only change places.
        if term := TERM.fullmatch(english):
            return f'[{term[4]}]{term[2]}{term[5]} · <span lang="en">{term[1]}{term[3]}</span>'
        if both := DEFINITION.fullmatch(english):
            return f'{both[2]}<br><span lang="en">{both[1]}</span>' if both[1] else ""
        for frame in FRAMES:
            if framed := frame.fullmatch(english):
                return framed[1] + self._passage(framed[2]) + framed[3]
        chinese = self._find(english)
        return f"<span class=untranslated lang=en>{english}</span>" if chinese is None else chinese

    def _find(self, english: str, context: str | None = None) -> str | None:
        if not re.search(
            "[A-Za-z][a-z]|TRUE|FALSE", re.sub(r"&#?\w+;", "", agreement.words(english))
        ):
            return english  # numbers, symbols, code and initials
        if (entry := Entry(english, context)) in self.shared and entry not in self.own:
            return self.shared[entry]
        self.wanted.append(entry)
        return self.own.get(entry)

    def _link(self, link: re.Match[str]) -> str:
        """What has no Chinese copy is one folder further up."""
        target = link[1].partition("#")[0]
        page = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), target))
        if not target or ":" in target or page in self.translated_pages:
            return link[0]
        root = "../" * (self.path.count("/") + 1)
        return f"]({root}{page}{link[1].removeprefix(target)})"
