"""What the workbench knows about a method: how to call it, and how to read its options."""

import inspect
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from mlnotes._checks import InputError, check_number
from mlnotes._language import say
from mlnotes.tables.reading.numbers import ASCII_FORMS, parse_typed


@dataclass(frozen=True)
class Option:
    """A parameter. It starts at the method's own default, or at `start` if there is none.

    Its label, hint and words are kept in English, and go through `say` when they are shown.
    """

    name: str
    label: str
    kind: Literal["number", "text", "flag", "choice", "column", "orders", "names", "table"] = (
        "number"
    )
    hint: str = ""
    choices: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # for each choice
    start: Any = None
    of_explain: str = ""  # its name there, if it is an argument of `explain` and not of the method
    most: float = math.inf  # of the working's steps or rounds

    @property
    def menu(self) -> dict[str, str]:
        """Each choice, with its words in the present language."""
        words = (say(words, context="choice") for words in self.words)
        return dict(zip(self.choices, words, strict=True))

    def read(self, typed: Any) -> Any:
        """The value of what was typed. The method itself refuses one that makes no sense."""
        if self.kind == "orders" and typed.strip():
            return _orders(typed)
        if self.kind == "text":
            return typed.strip()
        if self.kind == "names":
            return _names(typed) or ""
        return typed_number(typed.strip()) if self.kind in ("number", "orders") else typed


@dataclass(frozen=True)
class Method:
    """A function or a model, and what it takes from the table.

    That is "labels" (the target), "counts" (of the target's labels), "columns" (each column, with
    the target if the function has a `y`), "options" (nothing but those), "bins", "model", or
    the target and one other column: "predictions" or "scores".
    """

    subject: Callable[..., Any]
    label: str
    lesson: str
    takes: str = "model"
    options: tuple[Option, ...] = ()

    @property
    def name(self) -> str:
        return self.subject.__name__

    @property
    def module(self) -> str:
        if self.is_metric:
            return "mlnotes.evaluation"
        return ".".join(self.subject.__module__.split(".")[:2])

    @property
    def is_metric(self) -> bool:
        return self.takes in ("predictions", "scores")

    @property
    def needs_target(self) -> bool:
        return self.takes in ("model", "counts") or self.is_metric or "y" in self._parameters

    @property
    def validates(self) -> bool:
        return any(option.kind == "table" for option in self.options)

    def default(self, option: Option) -> Any:
        return self._parameters[option.name].default if option.start is None else option.start

    def settings(self, typed: dict[str, Any]) -> dict[str, Any]:
        """The arguments to pass: those that are required, and those that were changed."""
        settings: dict[str, Any] = {}
        for option in self.options:
            if option.kind in ("column", "table") or option.of_explain:
                continue
            value = option.read(typed.get(option.name, ""))
            value = self.default(option) if value == "" else value
            if option.start == "":  # whatever is typed is passed, as max_features=1 is not 1.0
                settings |= {option.name: value} if value != "" else {}
            elif value != self._parameters[option.name].default:
                settings[option.name] = value
        return settings

    def extent(self, typed: dict[str, Any]) -> dict[str, Any]:
        """The arguments of `explain` that say how much of the working to show."""
        extent = {}
        for option in self.options:
            if option.of_explain and (value := option.read(typed.get(option.name, ""))) != "":
                if option.of_explain != "learning_rate":  # the others are counts
                    check_number(value, option.name, at_least=1, at_most=option.most, whole=True)
                extent[option.of_explain] = value
        return extent

    @property
    def _parameters(self) -> Any:
        return inspect.signature(self.subject).parameters


def typed_number(text: str) -> Any:
    """2, 0.5, 0,5, 1/2, e or inf as a number. Anything else stays text, such as cv."""
    text = text.translate(ASCII_FORMS).replace("。", ".")  # as a Chinese keyboard types them
    if number := parse_typed(text, ".") or parse_typed(text, ","):
        return number.value
    return {"e": math.e, "inf": math.inf, "∞": math.inf}.get(text, text)


def typed_label(text: str, labels: Mapping[str, Any]) -> Any:
    """The value of a class or category, even if typed as １ for 1. An unknown one stays text."""
    return labels.get(text, labels.get(text.translate(ASCII_FORMS), text))


def _names(text: str) -> list[str]:
    """Names with commas between them, or a list copied from the working, such as ['a', 'b']."""
    if re.fullmatch(r"\s*\[\s*['\"].*['\"]\s*\]\s*", text):
        return [name for _, name in re.findall(r"(['\"])(.*?)\1", text)]
    return [name.strip() for name in re.split("[,，、]", text) if name.strip()]


def _orders(text: str) -> dict[str, list[Any]]:
    """A full-width mark counts too, except where it is plainly part of a name, as in ＜30 < 40."""
    features = filter(str.strip, re.split(r";|；(?=[^<＜]*[:：]|\s*$)", text))
    parts = [part.partition(":" if ":" in part else "：") for part in features]
    if not all(order for _, _, order in parts):
        raise InputError(
            say("must name a feature and its order, as in size: S < M < L."), subject="ordinal"
        )
    return {
        name.strip(): [level.strip() for level in order.split("<" if "<" in order else "＜")]
        for name, _, order in parts
    }
