"""The site's own words, such as those of a page's footer. Each page says them in its language."""

from collections.abc import Callable

Say = Callable[..., str]


def in_english(message: str, /, *, context: str | None = None, **values: object) -> str:
    return message.format(**values) if values else message


def later(message: str) -> str:
    """Mark a constant for translation."""
    return message


CAPTION = later("Figure:")
