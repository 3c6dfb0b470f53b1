"""From whatever the user passed to its bytes or its text."""

import os
import re
from typing import Any, NamedTuple

from mlnotes._checks import Action, Fault, InputError, with_actions
from mlnotes._language import say
from mlnotes.tables.reading.grid import MAX_BYTES, check_size, quoted

NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x19]")
NOT_ASCII = re.compile(rb"[\x80-\xff]")
BLOCK = 100_000  # bytes; chardet may look at no more than two of these
DOUBTFUL = 0.09  # chardet 7 is less sure than this when only a few bytes are not ASCII


def contents(file: Any) -> str | bytes:
    """What a path, an open file, bytes or pasted text holds."""
    if isinstance(file, os.PathLike) or (isinstance(file, str) and _is_path(file)):
        with open(os.path.expanduser(file), "rb") as opened:
            file = opened.read(MAX_BYTES + 1)
    elif hasattr(file, "read"):
        file = file.read(MAX_BYTES + 1)
    if not isinstance(file, str | bytes | bytearray | memoryview):
        raise ValueError(
            f"read_table takes a path, an open file, bytes or text, not a {type(file).__name__}. "
            "For data that is already in Python, use Table(data)."
        )
    check_size(len(file), MAX_BYTES, say("bytes", context="limit"))
    return file if isinstance(file, str) else bytes(file)


class GuessedEncoding(Fault, UserWarning):
    """chardet had little to go on. `encoding` is its guess, which the file was read with."""

    encoding: str


class Decoded(NamedTuple):
    """A file's text, the encoding that was given or guessed, and any doubt about the guess."""

    text: str
    encoding: str
    cautions: list[GuessedEncoding]


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    import chardet

    doubtful = False
    if not encoding:
        guess = chardet.detect(_past_plain_start(data))
        encoding, doubtful = guess["encoding"], guess["confidence"] < DOUBTFUL
    if encoding is None:
        raise _not_a_table(say("The file is not text or an xlsx workbook."))
    try:
        text = _checked(data.decode(encoding))
    except (UnicodeError, LookupError) as error:
        raise InputError(
            say("The file cannot be read as {encoding} ({error}).", encoding=encoding, error=error),
            *with_actions(say("Save it as UTF-8, or {name_it}."), name_it=_name_encoding("gbk")),
            field="encoding",
        ) from None
    return Decoded(text, encoding, [_doubt(text, encoding)] if doubtful and text else [])


def as_text(data: str | bytes, encoding: str | None) -> str:
    return _checked(data) if isinstance(data, str) else decode(data, encoding).text


def _checked(text: str) -> str:
    if found := NOT_TEXT.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise _not_a_table(
            say(
                "The file is not text or an xlsx workbook: line {line} holds the control character "
                "{character!r}.",
                line=line,
                character=found[0],
            )
        )
    return text


def _doubt(text: str, encoding: str) -> GuessedEncoding:
    word = next((word for word in re.findall(r'[^\t\r\n ,;|"]+', text) if not word.isascii()), "")
    if word:
        cause = say(
            "The file was read as {encoding}, which is only a guess, and gives text such as "
            "{word}.",
            encoding=encoding,
            word=quoted(word),
        )
    else:
        cause = say("The file was read as {encoding}, which is only a guess.", encoding=encoding)
    remedy = say("If that is garbled, save it as UTF-8, or {name_it}.")
    doubt = GuessedEncoding(
        cause, *with_actions(remedy, name_it=_name_encoding("gbk")), field="encoding"
    )
    doubt.encoding = encoding
    return doubt


def _not_a_table(cause: str) -> InputError:
    remedy = say("Save it as CSV or xlsx, without a password. If it is text, {name_it}.")
    return InputError(cause, *with_actions(remedy, name_it=_name_encoding("utf-16")), field="file")


def _name_encoding(example: str) -> Action:
    return Action(
        say('name its encoding, as in encoding="{example}"', example=example), "encoding", example
    )


def _past_plain_start(data: bytes) -> bytes:
    """The data without its opening blocks of ASCII, which say nothing about the encoding."""
    first = NOT_ASCII.search(data)
    return data[first.start() // BLOCK * BLOCK :] if first else data


def _is_path(text: str) -> bool:
    """A table has several lines. One line is a path, unless it is plainly a lone row."""
    if "\n" in text or "\r" in text or not text.strip():
        return False
    return os.path.exists(text) or not re.search(r"[,;|\t][^./\\]*$", text[-300:])
