"""The language that the package speaks. Its Chinese is in `translations/zh.po`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
# Chinese has no space after its punctuation, before it, or between two of its characters.
UNSPACED = re.compile("[。，；：？！）”].|.[，“（]|[一-鿿]{2}")

_language = ContextVar("language", default="en")


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Inside this, `say` uses that language. None keeps the present one."""
    if language is not None and language not in LANGUAGES:
        raise ValueError(f"language must be 'en' or 'zh', not {language!r}.")
    before = _language.set(language or _language.get())
    try:
        yield
    finally:
        _language.reset(before)


def spoken() -> str:
    return _language.get()


def say(message: str, /, *, context: str | None = None, **values: object) -> str:
    """The message in the present language, with the values put in as `str.format` would.

    `context` tells apart two senses of the same English. What has no translation stays English.
    """
    if spoken() != "en":
        message = _translations(spoken()).get((context, message), message)
    return message.format(**values) if values else message


def later(message: str, /, *, context: str | None = None) -> str:
    """Mark a constant for translation. It stays English until it is given to `say`."""
    return message


def with_commas(items: Iterable[str]) -> str:
    """The items of a list, which Chinese separates with a mark of its own."""
    return say(", ", context="list").join(items)


def sentences(parts: Iterable[str]) -> str:
    """The parts that are not empty, with a space between them wherever one belongs."""
    text = ""
    for part in filter(None, parts):
        text += part if not text or UNSPACED.match(text[-1] + part[0]) else f" {part}"
    return text


@cache
def _translations(language: str) -> dict[tuple[str | None, str], str]:
    import polib

    file = Path(__file__).with_name("translations") / f"{language}.po"
    entries = polib.pofile(str(file), encoding="utf-8").translated_entries()
    return {(entry.msgctxt, entry.msgid): entry.msgstr for entry in entries}
