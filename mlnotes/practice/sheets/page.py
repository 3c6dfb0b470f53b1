"""The Python behind the Worksheets page. Only that page calls it."""

import unicodedata

from mlnotes._checks import InputError
from mlnotes._language import say, speaking
from mlnotes.practice.forms import render
from mlnotes.practice.markup import Markup
from mlnotes.practice.sheets.topics import LARGEST_SEED, TOPICS, title_of, worksheet


def sheet(topic: str, seed: str, with_key: bool = True) -> dict[str, str]:
    """A sheet's questions as HTML, and its key if that is wanted, for a seed as it was typed."""
    digits = unicodedata.normalize("NFKC", seed).strip()
    if not (digits.isdecimal() and len(digits) <= len(str(LARGEST_SEED))):
        raise InputError(
            say("must be a whole number of up to twelve digits, such as 42."),
            subject=say("The seed"),
            field="seed",
        )
    made = worksheet(topic, int(digits))
    key = {"key": Markup(made.key.to_html())} if with_key else {}
    return {"questions": Markup(made.questions.to_html()), **key, "seed": str(int(digits))}


def form(topic: str, seed: int, *, language: str | None = None) -> str:
    """The page's form, with this sheet already under it."""
    with speaking(language):
        topics = [(name, title_of(name)) for name in TOPICS]
        return render("worksheets.html", topics=topics, topic=topic, **sheet(topic, str(seed)))
