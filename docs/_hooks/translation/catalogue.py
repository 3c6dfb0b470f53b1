"""A gettext catalogue: what it translates, what is wrong in it, and bringing it up to date."""

import codecs
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog, pofile

from _hooks.translation import agreement
from _hooks.verifier.faults import Fault

HEADER = """msgid ""
msgstr ""
"Project-Id-Version: mlnotes\\n"
"Language: zh_CN\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Content-Transfer-Encoding: 8bit\\n"

"""
SOUND_LINE = re.compile(rb'\s*(#.*|(msg\w+ +)?"([^"\\]|\\.)*+")?\s*')


class Entry(NamedTuple):
    """Something to translate. The context tells apart two uses of the same English."""

    english: str
    context: str | None = None


@dataclass
class Catalogue:
    """The translations that may be used. An entry that is fuzzy or has a fault is not one."""

    chinese: dict[Entry, str] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)


def read(file: Path, is_page: bool = False) -> Catalogue:
    return _checked(file.read_bytes(), is_page) if file.is_file() else Catalogue()


def update(file: Path, entries: Iterable[Entry]) -> None:
    """Make the file hold just these entries. A changed one keeps its old Chinese, as fuzzy."""
    catalog, wanted = _parsed(file.read_bytes() if file.is_file() else b""), Catalog()
    for entry in entries:
        wanted.add(entry.english, context=entry.context)
    catalog.update(wanted)
    write(file, catalog)


def write(file: Path, catalog: Catalog) -> None:
    """With no dates, line numbers or wrapping, so that a correction changes one line."""
    for message in catalog:
        message.flags &= {"fuzzy"}  # Babel takes "5% of" and "{x}" for format strings
    body = io.BytesIO()
    pofile.write_po(body, catalog, 0, omit_header=True, ignore_obsolete=True, no_location=True)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(HEADER.encode() + body.getvalue().rstrip() + b"\n")


@lru_cache(maxsize=256)
def _checked(content: bytes, is_page: bool) -> Catalogue:
    # Babel would drop the last character of a line whose closing quote is missing, and say nothing.
    lines = content.removeprefix(codecs.BOM_UTF8).splitlines()
    if broken := [n for n, line in enumerate(lines, 1) if not SOUND_LINE.fullmatch(line)]:
        advice = 'The text must stand between two " marks. Inside them, write “ and ”, or \\".'
        return Catalogue(faults=[Fault(number, advice) for number in broken])
    try:
        messages = _parsed(content)
    except (pofile.PoFileError, ValueError, LookupError) as error:
        line = getattr(error, "lineno", 0) + 1
        return Catalogue(faults=[Fault(line, f"This is not a gettext catalogue in UTF-8: {error}")])
    catalogue, slot = Catalogue(), agreement.NUMBERED_SLOT if is_page else agreement.SLOT
    for message in messages:
        if not (message.id and message.string) or message.fuzzy:
            continue
        english, chinese = str(message.id), str(message.string)
        if problems := agreement.differences(english, chinese, slot):
            opening = english if len(english) <= 60 else f"{english[:60]}…"
            words = f'The Chinese for "{opening}" {", and ".join(problems)}.'
            catalogue.faults.append(Fault(message.lineno or 1, words))
        else:
            catalogue.chinese[Entry(english, message.context)] = chinese
    return catalogue


def _parsed(content: bytes) -> Catalog:
    return pofile.read_po(io.StringIO(content.decode("utf-8-sig")), abort_invalid=True)
