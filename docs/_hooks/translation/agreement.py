"""What a translation must keep: the numbers, formulas, code, links and mark-up of its English."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from _hooks.verifier.markup import FORMULA

CODE = re.compile(r"(`+)(.+?)(?<!`)\1(?!`)")
ADDRESS = re.compile(r"\]\(((?:[^()\s]|\([^()\s]*\))+)\)")
MARK_UP = re.compile(r"</?[a-z][^<>]*>|\{:? *[.#][^{}]*\}")
SLOT = re.compile(r"\{\w*(?:![rs])?(?::[^{}]*)?\}")
NUMBERED_SLOT = re.compile(r"\{\d+\}")  # on a page, {sunny} is a set
# The digits of a name, as in C4.5, F1 or x_1, are not a number.
NUMBER = re.compile(
    r"[A-Za-z_]\d+(?:\.\d+)*"
    r"|((?:(?<![A-Za-z0-9)\]}])[-−])?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))"
    r"(?:\.\d+)*(?:/\d+(?!\.?\d))?(?:[eE][-−+]?\d+)?%?)"
)
UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
MONTHS = "January February March April May June July August September October November December"
SPELT = {word: value for value, word in enumerate(UNITS.split())}
SPELT |= {word: 10 * value for value, word in enumerate(TENS.split(), 2)}
SPELT |= {word: value for value, word in enumerate(MONTHS.split(), 1)}
SPELT |= {"hundred": 100, "thousand": 1000, "zeros": 0, "ones": 1}
# Chinese counts in ten thousands, so 16 million is 1600 万.
SCALES = {"million": 10**6, "billion": 10**9, "万": 10**4, "亿": 10**8}
SCALED = re.compile(rf"(\d+(?:,\d{{3}})*(?:\.\d+)?) ?({'|'.join(SCALES)})")


def differences(english: str, chinese: str, slot: re.Pattern[str] = SLOT) -> list[str]:
    """Each is the end of a sentence that starts "The Chinese…"."""
    if not re.search(r"[\d$`\]<{\\\n]", english + chinese):
        return []  # half of all entries are plain words, and every build reads them
    before, after, found = _kept(english, slot), _kept(chinese, slot), []
    for kind in before:
        lost, added = before[kind] - after[kind], after[kind] - before[kind]
        if kind == "number":  # Chinese writes 以 2 为底 where English has "base two"
            added -= Counter(_spelt_out(english))
        if kind == "code":  # it may give the English name of a feature, as the code prints it
            added = Counter({code: 1 for code in added if _numbers(code)})
        if lost and added:
            found.append(f"has the {kind} {', '.join(added)} in place of {', '.join(lost)}")
        elif lost or added:
            found.append(f"{'loses' if lost else 'adds'} the {kind} {', '.join(lost or added)}")
    if chinese.count("\n") != english.count("\n"):
        found.append("has another number of lines")
    return found


def words(text: str) -> str:
    """The text without its code, formulas, addresses and tags."""
    text = FORMULA.sub(lambda found: " " if found.lastgroup else found[0], CODE.sub(" ", text))
    return MARK_UP.sub(" ", ADDRESS.sub("]", text))


def _kept(text: str, slot: re.Pattern[str]) -> dict[str, Counter[str]]:
    """A symbol, a piece of code or a named slot may be repeated where English says "it"."""
    prose = CODE.sub(" ", text)
    formulas = [found[0] for found in FORMULA.finditer(prose) if found.lastgroup]
    slots = slot.findall(words(text))
    return {
        "number": Counter(_numbers(slot.sub(" ", words(text)))),
        "formula": Counter(f for f in formulas if re.search(r"\d\.\d", f)) | Counter(set(formulas)),
        "code": Counter({found[0] for found in CODE.finditer(text)}),
        "link": Counter(ADDRESS.findall(prose)),
        "mark-up": Counter(MARK_UP.findall(FORMULA.sub(" ", prose))),
        "slot": Counter(name for name in slots if name == "{}") | Counter(set(slots)),
    }


def _numbers(text: str) -> list[str]:
    text = SCALED.sub(lambda n: f"{Decimal(n[1].replace(',', '')) * SCALES[n[2]]:,.0f}", text)
    return [number.replace("-", "−") for number in NUMBER.findall(text) if number]


def _spelt_out(english: str) -> Iterator[str]:
    for word, unit in re.findall(rf"([A-Za-z]+)(?:-({UNITS.replace(' ', '|')})\b)?", english):
        if (value := SPELT.get(word, SPELT.get(word.lower()))) is not None:
            yield str(value + SPELT.get(unit, 0))
        elif unit:
            yield str(SPELT[unit])
