"""Which function puts which measure, model or record into words.

This is the only dispatch behind `explain`. A narrator registers itself with `@narrates`, in the
module of `mlnotes.working` that mirrors its subject's: `mlnotes.trees.cart.model.CART` is narrated
in `mlnotes.working.trees.cart`. So a new method adds that one file, and no list has to name it.
"""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from inspect import isfunction
from typing import Any, TypeVar

from mlnotes.working.steps import Working

Narrator = Callable[..., Working]
Decorated = TypeVar("Decorated", bound=Narrator)

_narrators: dict[Any, Narrator] = {}


def narrates(*subjects: Any) -> Callable[[Decorated], Decorated]:
    """Name the functions or classes that a narrator explains. It gets `explain`'s arguments."""

    def register(narrator: Decorated) -> Decorated:
        narrator.__qualname__ = "explain"  # the name that Python's error for a wrong option gives
        _narrators.update(dict.fromkeys(subjects, narrator))
        return narrator

    return register


def narrator_of(subject: Any) -> Narrator | None:
    """The narrator of a function, or of a model's class or its nearest parent that has one."""
    for kind in [subject] if isfunction(subject) else type(subject).__mro__:
        _import_mirror(str(kind.__module__))
        if kind in _narrators:
            return _narrators[kind]
    return None


def _import_mirror(module: str) -> None:
    """Import the narrators of one module only, since a browser compiles whatever it imports."""
    package, *parts = module.split(".")
    if package != "mlnotes":
        return
    mirror = import_module("mlnotes.working")
    for part in parts:
        name = f"{mirror.__name__}.{part}"
        if not hasattr(mirror, "__path__") or find_spec(name) is None:
            return
        mirror = import_module(name)
