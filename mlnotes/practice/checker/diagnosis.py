"""The verdict on an answer, in words, with the working behind it."""

from collections.abc import Iterable, Iterator

import numpy as np

from mlnotes import _text
from mlnotes._language import say, sentences
from mlnotes.practice.checker import search
from mlnotes.practice.checker.answer import Answer
from mlnotes.practice.checker.pen import Pen, Problem, tidy
from mlnotes.practice.checker.search import Reading
from mlnotes.practice.checker.slips import TRUNCATION, Slip
from mlnotes.working.steps import Heading, Step, Text, Working

WORKINGS_SHOWN = 3


class Diagnosis(Working):
    """What `diagnose` found. Print it, or call `to_markdown()` or `to_html()`.

    Attributes:
        right: Whether the right answer rounds to the number typed.
        value: The right answer.
        slips: Each explanation of the number, likeliest first, as a tuple of the names of its
            mistakes. It is empty if the answer is right, or if nothing fits.
        confident: False if the mistakes listed could fit by coincidence, or if the answer is wrong
            and nothing fits.
        verdict: The finding, in a sentence or two.

    Examples:
        >>> from mlnotes.datasets import load
        >>> from mlnotes.practice import diagnose
        >>> found = diagnose(load("play"), "entropy", "0.687")
        >>> found.right, round(found.value, 4), found.slips, found.confident
        (False, 0.9911, [('natural logarithms',)], True)
    """

    def __init__(self, problem: Problem, answer: Answer, notes: Iterable[Step] = ()) -> None:
        tried = search.attempts(problem)
        self._problem, self._answer, self._tried = problem, answer, tried
        self.value: float = tried[0].result
        self.right: bool = answer.is_rounded(self.value)
        self._readings = [] if self.right else search.readings(tried, answer)
        self.slips: list[tuple[str, ...]] = [reading.names for reading in self._readings]
        self.confident: bool = self.right or (
            bool(self._readings) and search.is_confident(tried, answer, self._readings[0])
        )
        self.verdict: str = self._verdict()
        opening: list[Step] = [Heading(problem.title), Text(self.verdict), *notes]
        super().__init__([*opening, *self._findings(), *self._workings()])

    def _verdict(self) -> str:
        typed, value = self._answer.text, self._answer.beside(self.value)
        if self.right:
            is_exact = search.same(self._answer.value, self.value)
            more = "" if is_exact else say("With more digits it is {value}.", value=value)
            return sentences([say("{typed} is right.", typed=typed), more])
        if not self._readings:
            return say(
                "The answer is {value}. No common mistake gives {typed}.", value=value, typed=typed
            )
        best = self._readings[0]
        finding = say(
            "The answer is {value}. You get {typed} with {mistakes}."
            if best.method
            else "The answer is {value}. The right method gives {typed} with {mistakes}.",
            value=value,
            typed=typed,
            mistakes=_words(best),
        )
        return sentences([finding, "" if self.confident else say("That could be a coincidence.")])

    def _findings(self) -> Iterator[Step]:
        answer, readings = self._answer, self._readings
        if self.right:
            yield from self._doubts()
            return
        if answer.is_bare:
            yield Text(
                say(
                    "{typed} is taken to be exact. If you rounded it, type more digits.",
                    typed=answer.text,
                )
            )
        if not readings:
            if search.is_within_rounding(self._tried, answer):
                cause = say("It is close enough for rounding on the way to be the cause.")
            else:
                cause = say("A miscount or an error in the arithmetic is the likeliest cause.")
            yield Text(
                say(
                    "{cause} Check that the question below is the one that you were set, then "
                    "compare it with your own working line by line.",
                    cause=cause,
                )
            )
            return
        yield from (Text(say(slip.words)) for slip in readings[0].slips)
        if len(readings) > 1:
            if all(search.same(reading.result, readings[0].result) for reading in readings):
                why = say(
                    "On this table they give the same number, so only your working can choose."
                )
            else:
                why = say("More digits may tell them apart.")
            yield Text(
                say(
                    "{count} explanations fit {typed}, likeliest first. {why}",
                    count=len(readings),
                    typed=answer.text,
                    why=why,
                )
            )
            yield from self._listed(readings)
        if not self.confident:
            yield Text(
                say(
                    "This match could be due to chance: at this precision, other nearby numbers "
                    "have an explanation too. Type every digit that you have, and compare the "
                    "working with your own."
                )
            )

    def _doubts(self) -> Iterator[Step]:
        if lookalikes := search.lookalikes(self._tried, self._answer):
            yield Text(
                say(
                    "With so few digits, these mistakes give the same number. Type more to be sure."
                )
            )
            yield from self._listed(lookalikes)
        elif self._answer.is_rough and not search.same(self._answer.value, self.value):
            yield Text(say("So few digits are a weak check. Type more to be sure."))

    def _listed(self, readings: list[Reading]) -> Iterator[Step]:
        for number, reading in enumerate(readings, 1):
            yield Text(
                say(
                    "({number}) With {mistakes}: {result}.",
                    number=number,
                    mistakes=_words(reading),
                    result=self._answer.beside(reading.result),
                )
            )

    def _workings(self) -> Iterator[Step]:
        right = self._worked(())
        yield Heading(say("The right working"), 2)
        yield from self._problem.facts()
        yield from right.steps()
        simplest = [r for r in self._readings if len(r.slips) == len(self._readings[0].slips)]
        for place, reading in enumerate(simplest[:WORKINGS_SHOWN]):
            yield Heading(say("The working with {mistakes}", mistakes=_words(reading)), 2)
            yield from (Text(say(slip.words)) for slip in reading.slips if place)
            if reading.slips != (TRUNCATION,):
                slipped = self._worked(reading.slips)
                yield from slipped.steps()
                yield from _parting(right.figures(), slipped.figures())
                if not search.same(last := [*slipped.figures().values()][-1], reading.result):
                    yield from _last_rounding(reading, last, self._answer)
            if TRUNCATION in reading.slips:
                yield Text(
                    say(
                        "{result} is cut to {typed}.",
                        result=self._answer.beside(reading.result),
                        typed=self._answer.text,
                    )
                )

    def _worked(self, slips: tuple[Slip, ...]) -> Pen:
        with np.errstate(all="ignore"):
            self._problem.work(pen := Pen(slips))
        return pen


def _words(reading: Reading) -> str:
    *others, last = dict.fromkeys(slip.title() for slip in reading.slips)
    if not others:
        return last
    first = say(", ", context="mistakes").join(others)
    return say("{first} and {last}", context="mistakes", first=first, last=last)


def _last_rounding(reading: Reading, last_line: float, answer: Answer) -> Iterator[Step]:
    """The rounding of the last line, which no later line would show."""
    for slip in reading.slips:
        if slip.step == "rounding" and search.same(slip.setting(last_line), reading.result):
            yield Text(
                say(
                    "{before} is shortened to {after}.",
                    before=answer.beside(last_line),
                    after=answer.beside(reading.result),
                )
            )


def _parting(right: dict[str, float], slipped: dict[str, float]) -> Iterator[Step]:
    written = {name: _text.number(tidy(value)) for name, value in right.items()}
    odd = [
        name for name, value in slipped.items() if written.get(name) != _text.number(tidy(value))
    ]
    if odd and len(slipped) > 1:
        yield Text(
            say("The first line that differs from the right working is {line}.", line=odd[0])
        )
