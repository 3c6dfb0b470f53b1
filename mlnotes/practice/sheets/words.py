"""A table's words in the sheet's language, in the order that they have in English."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Self

from mlnotes._language import say
from mlnotes.tables import Table


class Word(str):
    """A translation that sorts as its English does.

    Trees sort their categories. With these, the branches come in the same order, and ties go the
    same way, in every language.
    """

    english: str

    @classmethod
    def of(cls, translation: str, english: str) -> Self:
        word = cls(translation)
        word.english = english
        return word

    def __lt__(self, other: str) -> bool:
        return self.english < getattr(other, "english", other)

    def __str__(self) -> str:
        return self  # a table keeps `str` of each cell


def words(message: str) -> list[Word]:
    """The words of a list such as "sea: rough, calm". It is translated whole, for their sense."""
    translated, english = (re.split("[:,] |[：、]", text) for text in (say(message), message))
    return [Word.of(*pair) for pair in zip(translated, english, strict=True)]


def table_of(columns: Mapping[str, Sequence[Any]]) -> Table:
    """A table in which the words are categories, and keep their order."""
    worded = [name for name, cells in columns.items() if any(isinstance(c, Word) for c in cells)]
    return Table(columns, categorical=worded)


def plain(cell: Any) -> Any:
    """Ordinary text in place of a `Word`."""
    return str.__str__(cell) if isinstance(cell, Word) else cell


def classes() -> tuple[str, str]:
    """The negative class and the positive one. They sort in this order, as 否 and 是 do."""
    return say("no", context="sheet"), say("yes", context="sheet")
