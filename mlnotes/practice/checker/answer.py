"""A number as someone typed it. Its digits say how closely it has to match."""

import math
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

from mlnotes._checks import InputError, in_quotes
from mlnotes._language import say
from mlnotes.tables.reading.numbers import ASCII_FORMS, parse_typed

CHARACTERS_ALLOWED = 60
BARE_DIGIT = 1e-4  # the precision at which a lone digit, such as 0 or 1, is judged
NOISE = 1e-9  # two routes to one number agree to about this share of it


@dataclass(frozen=True)
class Answer:
    """A typed number. `unit` is the worth of its last digit, or 0 for an exact fraction."""

    text: str
    value: float
    unit: float

    def is_rounded(self, result: float) -> bool:
        """Whether the result rounds to this number. An exact half may go either way."""
        return abs(result - self.value) <= self._precision / 2 + _noise(result)

    def is_truncated(self, result: float) -> bool:
        """Whether cutting the result's digits off gives this number."""
        lost = abs(result) - abs(self.value)
        return result * self.value >= 0 and 0 <= lost < self._precision - _noise(result)

    @property
    def is_rough(self) -> bool:
        """Whether it has only one significant digit, or none."""
        return abs(self.value) < 9.5 * self.unit

    @property
    def is_bare(self) -> bool:
        """Whether it is too short to be a rounded result: one whole digit, 0.0 or 0.00."""
        return (self.is_rough and self.unit >= 1) or (self.value == 0 and self.decimals in (1, 2))

    @property
    def decimals(self) -> int:
        return round(-math.log10(self.unit)) if self.unit else 0

    @property
    def digits(self) -> int:
        """The number of significant digits. A fraction has none."""
        return len(f"{abs(self.value) / self.unit:.0f}".lstrip("0")) if self.unit else 0

    @property
    def _precision(self) -> float:
        if not self.is_bare:
            return self.unit
        return BARE_DIGIT * self.unit if self.value else BARE_DIGIT

    def beside(self, result: float) -> str:
        """The result, with enough decimals to compare with this number."""
        if abs(result) >= 1e12 or 1e-12 < abs(result) < 1e-6:
            return f"{result:.6e}".replace("-", "−", 1 if result < 0 else 0)
        places = min(max(self.decimals + 2, 4), 12)
        text = f"{round(result, places) + 0.0:.{places}f}".replace("-", "−")
        is_exact = abs(result - round(result, places)) <= _noise(result)
        return text.rstrip("0").rstrip(".") if is_exact else text


def read_number(given: Any, name: str = "", field: str = "answer") -> Answer:
    """Read 0.650, −1,5, 1.2e-3, 37.5% or 3/8. Only text keeps its trailing zeros."""
    name = name or say("Your answer", context="subject")
    if isinstance(given, bool) or not isinstance(given, str | Real | Decimal):
        cause = say("must be one number, such as '0.650', but it is {given!r}.", given=given)
        raise InputError(cause, subject=name, field=field)
    typed = str(given).strip()
    if not typed:
        raise InputError(
            say("is empty."), say("Type a number, such as 0.650."), subject=name, field=field
        )
    # A Chinese keyboard types 。 for a full stop, and so for a decimal point.
    text = typed.removesuffix("。").replace("。", ".").translate(ASCII_FORMS).lower()
    text = text.removesuffix("bits").removesuffix("bit").removesuffix("比特").strip()
    number = parse_typed(text, ".")
    if "," in text and (with_comma := parse_typed(text, ",")):
        if number and number.places == 0 and not number.unit and "e" not in text:
            raise InputError(
                say("{name}, {typed}, can be read in two ways.", name=name, typed=in_quotes(typed)),
                say(
                    "Type {decimal} or {whole}.",
                    decimal=text.replace(",", "."),
                    whole=text.replace(",", ""),
                ),
                field=field,
            )
        number = with_comma
    if number and len(text) <= CHARACTERS_ALLOWED:
        unit = 0.0 if number.places is None else float(f"1e{-number.places}")
        if math.isfinite(number.value + unit):
            return Answer(typed, float(number.value), unit)
    raise InputError(
        say(
            "{name}, {typed}, cannot be read as a number.",
            name=name,
            typed=in_quotes(typed[:CHARACTERS_ALLOWED]),
        ),
        say("Type one such as 0.650, −1.2, 3/8 or 37.5%."),
        field=field,
    )


def _noise(result: float) -> float:
    return NOISE * abs(result) + 1e-14
