"""Input checks shared by the whole package, kept here so that the ideas stay in plain view."""

import math
import sys
import warnings
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Set, ValuesView
from decimal import Decimal
from numbers import Integral, Real
from string import Formatter
from typing import Any, NamedTuple

import numpy as np

from mlnotes._language import later, say, sentences, spoken, with_commas


class Action(NamedTuple):
    """A part of a remedy that a program can act on, or that a form can put in its own words."""

    words: str
    name: str
    value: Any = None


class Fault:
    """What is wrong with some input, and what to do about it. `str` gives the whole message.

    The parts are translated when the fault is made, so it keeps the language of that moment.

    Attributes:
        cause: What is wrong. If there is a `subject`, this is the rest of its sentence.
        remedy: What to do, as pieces of text and `Action`s, in reading order.
        subject: The message's name for the thing at fault, which a form may replace.
        field: The argument at fault, or "" if that is not known. A subject such as `y` names it.
        row: The row at fault, from 1, if only the subject says which it is, as `p[3]` does.
    """

    def __init__(
        self,
        cause: str,
        *remedy: str | Action,
        subject: str = "",
        field: str = "",
        row: int | None = None,
    ) -> None:
        self.cause, self.remedy, self.subject, self.row = cause, remedy, subject, row
        self.field = field or (subject if subject.isascii() and subject.isidentifier() else "")

    def __str__(self) -> str:
        remedy = "".join(part if isinstance(part, str) else part.words for part in self.remedy)
        return sentences([self.subject, self.cause, remedy])


class InputError(Fault, ValueError):
    """A fault that stops the calculation."""

    def __init__(self, cause: str, *remedy: str | Action, **about: Any) -> None:
        super().__init__(cause, *remedy, **about)
        self.args = (str(self),)  # as any ValueError has; pickle restores the attributes itself


def warn(warning: Fault | str) -> None:
    """Warn at the line that called the package, however deep inside it the fault was found."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("mlnotes."):
        frame, level = frame.f_back, level + 1
    warnings.warn(str(warning), stacklevel=level)


def with_actions(remedy: str, **values: Any) -> Iterator[str | Action]:
    """A sentence as the pieces of a remedy, with each `Action` left whole in its slot."""
    for words, slot, _, _ in Formatter().parse(remedy):
        if words:
            yield words
        if slot:
            yield values[slot] if isinstance(values[slot], Action) else str(values[slot])


def in_quotes(value: Any) -> str:
    """Its `repr`, except that in Chinese text takes Chinese quotation marks."""
    return f"“{value}”" if isinstance(value, str) and spoken() == "zh" else repr(value)


def all_in_quotes(values: Iterable[Any]) -> str:
    """A list of names or values, as a message shows it."""
    return say("[{values}]", values=with_commas(map(in_quotes, values)))


def keep_as_categories(columns: list[str] | str) -> Action:
    return Action(say("pass categorical={columns!r}", columns=columns), "categorical", columns)


def is_missing(cell: Any) -> bool:
    """None, NaN, and pandas' NA and NaT. The words "None" and "NA" are ordinary text."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return True
    return isinstance(cell, float | np.floating | Decimal | np.datetime64) and bool(cell != cell)


def rereadable(values: Any) -> Any:
    """A generator as a list, so that it can be read twice, and a masked array with None in it."""
    if isinstance(values, np.ma.MaskedArray):
        return values.tolist()
    if hasattr(values, "to_pylist") and not hasattr(values, "columns"):  # Arrow wraps each cell
        return values.to_pylist()
    return list(values) if isinstance(values, Iterator | ValuesView) else values


def decoded(cell: bytes, subject: str, row: int) -> str | None:
    """A label given as bytes, as by SciPy's loadarff, which leaves ? where one is missing."""
    try:
        return None if cell == b"?" else cell.decode("utf-8")
    except UnicodeError:
        raise InputError(
            f"holds the bytes {cell!r} in row {row}, which are not UTF-8.",
            "Decode them first.",
            subject=subject,
        ) from None


def check_number(
    value: Any,
    name: str,
    *,
    at_least: float = -math.inf,
    above: float = -math.inf,
    at_most: float = math.inf,
    below: float = math.inf,
    whole: bool = False,
    field: str = "",
) -> None:
    """Refuse a setting that is not a finite number in the range given."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and at_least <= value <= at_most and above < value < below):
        bounds = [
            (later("at least {bound}"), at_least),
            (later("above {bound}"), above),
            (later("at most {bound}"), at_most),
            (later("below {bound}"), below),
        ]
        limits = [say(words, bound=f"{n:.15g}") for words, n in bounds if math.isfinite(n)]
        kind = say("a whole number" if whole else "a finite number")
        wanted = say(", ", context="conditions").join([kind, *limits])
        raise InputError(
            say("must be {wanted}, but it is {value!r}.", wanted=wanted, value=value),
            subject=name,
            field=field,
        )


def check_choice(value: Any, name: str, choices: Collection[Any]) -> None:
    """Refuse a setting that is not one of those offered."""
    if not isinstance(value, Hashable) or value not in choices:
        offered = with_commas(map(in_quotes, choices))
        raise InputError(
            say(
                "must be one of {offered}, but it is {value}.",
                offered=offered,
                value=in_quotes(value),
            ),
            subject=name,
        )


def check_base(base: float) -> float:
    check_number(base, "base", above=1)
    return float(base)


def check_probability(probability: float) -> float:
    check_number(probability, "probability", at_least=0, at_most=1)
    return float(probability)


def shares(counts: Any, name: str = "p") -> np.ndarray:
    """Counts or probabilities, as probabilities that add up to 1."""
    if isinstance(counts, Mapping):
        raise InputError(
            say("is a mapping."),
            say("Pass its counts: list({name}.values()).", name=name),
            subject=name,
        )
    given = np.asarray(rereadable(counts), object)
    if given.ndim != 1:
        raise InputError(
            say(
                "must be a flat list with one count or probability for each outcome, "
                "such as [4, 5], but it has {n} dimensions.",
                n=given.ndim,
            ),
            subject=name,
        )
    if given.size == 0:
        raise InputError(
            say("is empty."), say("Give at least one count or probability."), subject=name
        )
    for position, entry in enumerate(given):
        if flaw := _flaw_of_count(entry):
            raise InputError(*flaw, subject=f"{name}[{position}]", field=name, row=position + 1)
    p = given.astype(float)
    if p.max() == 0:
        raise InputError(
            say("is all zeros."), say("At least one outcome must be possible."), subject=name
        )
    p = np.ldexp(p, -np.frexp(p.max())[1])  # exact, and huge counts cannot overflow the total
    return p / p.sum()


def _flaw_of_count(entry: Any) -> tuple[str, str] | None:
    """The cause and the remedy, if this cannot be a count or a probability."""
    if isinstance(entry, bool | np.bool_) or not isinstance(entry, Real | Decimal):
        return (
            say("is {entry}, not a count or a probability.", entry=in_quotes(entry)),
            say("For a column of labels, count them first or use label_entropy."),
        )
    if isinstance(entry, int) and abs(entry) > sys.float_info.max:
        return say("is too large."), say("Divide the counts by their total.")
    if not 0 <= float(entry) < math.inf:
        return (
            say(
                "is {entry}. Counts and probabilities must be finite and cannot be negative or "
                "NaN.",
                entry=entry,
            ),
            say("If these are samples, count them first."),
        )
    return None


def shares_of_both(p: Any, q: Any) -> tuple[np.ndarray, np.ndarray]:
    """Two distributions over the same outcomes."""
    # pandas' value_counts() sorts by count, so two of them can list the outcomes differently.
    outcomes = [list(given.keys()) for given in (p, q) if hasattr(given, "keys")]
    p, q = shares(p, "p"), shares(q, "q")
    if len(p) != len(q):
        raise InputError(
            say("has {p} outcomes and q has {q}.", p=len(p), q=len(q)),
            say("List the same outcomes in the same order, with 0 for any that is absent."),
            subject="p",
        )
    if len(outcomes) == 2 and outcomes[0] != outcomes[1]:
        raise InputError(
            "The indexes of p and q do not list the same outcomes in the same order.",
            "Line them up first: p, q = p.align(q, fill_value=0).",
            field="q",
        )
    return p, q


def check_labels(column: Any, name: str) -> tuple[list[Hashable], np.ndarray]:
    """A column's distinct labels in order of first appearance, and each row's place among them."""
    column = rereadable(column)
    is_column = isinstance(column, Collection) and len(getattr(column, "shape", [0])) == 1
    if not is_column or isinstance(column, str | bytes | Mapping | Set):
        kind = type(column).__name__
        if hasattr(column, "shape"):
            kind = say("{kind} of shape {shape}", kind=kind, shape=column.shape)
        raise InputError(
            say(
                "must be one column of labels, such as a list or table['rain'], "
                "but it is a {kind}.",
                kind=kind,
            ),
            subject=name,
        )
    if len(column) == 0:
        raise InputError(say("is empty."), say("Give at least one row."), subject=name)
    places: dict[Hashable, int] = {}
    codes = []
    for row, label in enumerate(column.tolist() if isinstance(column, np.ndarray) else column, 1):
        if isinstance(label, bytes):
            label = decoded(label, name, row)
        try:
            codes.append(places.setdefault(label, len(places)))
        except TypeError:
            raise InputError(
                f"holds {label!r} in row {row}.", "A label is text or a number.", subject=name
            ) from None
    for label, place in places.items():
        if is_missing(label) or (isinstance(label, tuple) and any(map(is_missing, label))):
            raise InputError(
                say("is missing (None or NaN) in row {row}.", row=codes.index(place) + 1),
                say("Drop that row, or give it a label of its own such as 'unknown'."),
                subject=name,
            )
    return list(places), np.array(codes, dtype=np.intp)
