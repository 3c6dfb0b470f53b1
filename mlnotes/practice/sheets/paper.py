"""A worksheet on paper: the questions with room to write, and the key."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from mlnotes._language import say, speaking, spoken
from mlnotes._text import escape_markdown, label
from mlnotes.practice.markup import element
from mlnotes.practice.sheets.words import plain
from mlnotes.tables import Table
from mlnotes.working.steps import Grid, Heading, Step, Text, Working

MARGIN = 0.0151  # rivals differ by more than this, so a choice survives rounding to two decimals


class Task(NamedTuple):
    """One question. `working` is only read if the sheet is kept, and `room` is in millimetres."""

    question: str
    answer: str
    figures: dict[str, float | str]
    working: Iterable[Step]
    room: int


class Draft(NamedTuple):
    """`given` is whatever else the questions need, and is shown after the table."""

    table: Table
    story: str
    tasks: list[Task]
    given: Sequence[Step] = ()
    validation: Table | None = None

    def answers(self) -> dict[str, float | str]:
        return {name: value for task in self.tasks for name, value in task.figures.items()}

    def rounds_cleanly(self) -> bool:
        """Whether no answer ends in an exact half at the fifth decimal, to go either way."""
        figures = [v for task in self.tasks for v in task.figures.values() if isinstance(v, float)]
        return all(abs(abs(value) * 1e4 % 1 - 0.5) > 1e-5 for value in figures)


class Worksheet:
    """What `worksheet` makes. `print` shows the questions, and never the key.

    Attributes:
        table: The table, with the target last.
        validation: The validation set of a sheet on pruning. Otherwise None.
        questions: The story, the table and the questions. Its HTML leaves room to write.
        key: Each question again, with its answer and its working.
        answers: The answers by name, unrounded, for marking. They are in English on every sheet.

    Examples:
        >>> from mlnotes.practice import worksheet
        >>> sheet = worksheet("least squares", seed=1)
        >>> list(sheet.answers)[-3:]
        ['RSS', 'prediction', 'R²']
    """

    def __init__(self, title: str, draft: Draft, answers: dict[str, float | str]) -> None:
        self.table: Table = _plain(draft.table)
        self.validation: Table | None = draft.validation and _plain(draft.validation)
        self.answers: dict[str, float | str] = answers
        opening: list[Step] = [Text(draft.story), numbered(self.table), *draft.given]
        asked = [
            Asked(i, task.question, task.room, spoken()) for i, task in enumerate(draft.tasks, 1)
        ]
        self.questions: Working = Working([Heading(title), *opening, *asked])
        self.key: Working = Working(
            [Heading(say("{title}: the key", title=title)), *opening, *_key(draft.tasks)]
        )

    def __repr__(self) -> str:
        return self.questions.to_text()

    def _repr_html_(self) -> str:
        return self.questions.to_html()


@dataclass(frozen=True)
class Asked:
    """A numbered question, with blank paper under it."""

    number: int
    words: str
    room: int
    language: str = "en"

    def to_text(self) -> str:
        with speaking(self.language):
            return Text(f"{self.number}. {self.words}").to_text()

    def to_markdown(self) -> str:
        return f"{self.number}. {escape_markdown(self.words)}"

    def to_html(self) -> str:
        number = element("b", f"{self.number}.")
        style = f"break-inside:avoid;padding-bottom:{self.room}mm"
        return element("p", number, " ", self.words, class_="asked", style=style)


@dataclass(frozen=True)
class Answered:
    """The short answer, set in bold so that a marker can find it."""

    words: str
    language: str = "en"

    @property
    def lead(self) -> str:
        with speaking(self.language):
            return say("Answer: ", context="sheet")

    def to_text(self) -> str:
        with speaking(self.language):
            return Text(self.lead + self.words).to_text()

    def to_markdown(self) -> str:
        return f"**{self.lead}{escape_markdown(self.words)}**"

    def to_html(self) -> str:
        return element("p", element("b", self.lead + self.words), class_="answered")


def numbered(table: Table) -> Grid:
    rows = [[i, *map(label, row.values())] for i, row in enumerate(table.rows(), 1)]
    return Grid([say("row", context="sheet"), *table.names], rows)


def clauses(parts: Iterable[str]) -> str:
    return say("; ", context="sheet").join(parts)


def all_apart(scores: Iterable[float]) -> bool:
    """Whether no two scores tie, or nearly tie."""
    return all(b - a > MARGIN for a, b in pairwise(sorted(scores)))


def clear_winner(scores: Iterable[float]) -> bool:
    """Whether the highest score is well ahead of the next."""
    return all_apart(sorted(scores)[-2:])


def _plain(table: Table) -> Table:
    """The table with ordinary text in place of each `Word`."""
    return Table({name: [*map(plain, table[name].tolist())] for name in table.names})


def _key(tasks: list[Task]) -> Iterator[Step]:
    yield Text(
        say("Each result comes from unrounded parts, so your last digit may differ by a little.")
    )
    for number, task in enumerate(tasks, 1):
        yield Heading(say("Question {number}", number=number), 2)
        yield Text(task.question)
        yield from task.working
        yield Answered(task.answer, spoken())
