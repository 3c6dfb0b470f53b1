"""The package's messages name its arguments. On a page, the same remedies name its fields."""

import contextlib
from collections.abc import Iterator, Mapping

from mlnotes._checks import Action, Fault, InputError, in_quotes
from mlnotes._language import later, say

ACTIONS = {
    "bin": later("Replace its numbers by bins"),
    "categorical": later("set the column's type to Categories"),
    "decimal": later("Give the decimal mark under “Reading options”."),
    "direction": later("Set “Direction” to forward"),
    "drop": later("Leave it out"),
    "encoding": later("name its encoding, such as {value}, under “Reading options”"),
    "header": later("set “Line of names” to {value:d}"),
    "missing": later("Add {quoted} to “Words for missing”"),
    "sheet": later("Choose another under “Reading options”."),
}


def reworded(fault: Fault | Exception, subjects: Mapping[str, str] | None = None) -> str:
    """The message for a page. `subjects` gives the page's own name for some of the fields."""
    return str(_for_the_page(fault, subjects or {}) if isinstance(fault, Fault) else fault)


@contextlib.contextmanager
def in_the_pages_words(subjects: Mapping[str, str] | None = None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise _for_the_page(error, subjects or {}) from error


def _for_the_page(fault: Fault, subjects: Mapping[str, str]) -> InputError:
    subject, field, row = fault.subject, fault.field, fault.row
    if subject and field in subjects:
        subject = subjects[field]
        subject = say("{subject}, row {row},", subject=subject, row=row) if row else subject
    remedy = map(_on_the_page, fault.remedy)
    return InputError(fault.cause, *remedy, subject=subject, field=field, row=row)


def _on_the_page(part: str | Action) -> str | Action:
    if isinstance(part, Action) and part.name in ACTIONS:
        words = say(ACTIONS[part.name], value=part.value, quoted=in_quotes(part.value))
        return part._replace(words=words)
    return part
