"""Run an example from a page, in the browser, and give back what it printed."""

import contextlib
import io
import linecache
import sys
import tempfile
import traceback
import types
import warnings
from collections.abc import Iterator

import numpy as np

from mlnotes._language import say, speaking

FILENAME = "<example>"
CHARACTERS_ALLOWED = 100_000


class TooMuchOutput(BaseException):
    """Not an Exception, so that the example's own `except` does not swallow it."""


class Output(io.StringIO):
    """Ends a loop that prints for ever before it fills the memory."""

    def write(self, text: str) -> int:
        room = max(CHARACTERS_ALLOWED - self.tell(), 0)
        super().write(text[:room])
        if len(text) > room:
            raise TooMuchOutput
        return len(text)


def run(code: str, edited: bool = False) -> str:
    """What the code prints, with each warning and error as `Name: message`, as on the page."""
    output = Output()
    linecache.cache[FILENAME] = (len(code), None, code.splitlines(keepends=True), FILENAME)
    with _fresh_start(output) as namespace:
        try:
            with speaking("en"):  # the code prints what it would anywhere, on a Chinese page too
                exec(compile(code, FILENAME, "exec", dont_inherit=True), namespace)
        except TooMuchOutput:
            note = say("… stopped after {most:,} characters.", most=CHARACTERS_ALLOWED)
            return f"{output.getvalue()}\n{note}\n"
        except BaseException as error:
            return output.getvalue() + _describe(error, edited)
    return output.getvalue()


@contextlib.contextmanager
def _fresh_start(output: Output) -> Iterator[dict[str, object]]:
    """An empty folder and an empty `__main__`. Settings that an example changes are put back."""
    main, usual_main = types.ModuleType("__main__"), sys.modules["__main__"]
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
        warnings.catch_warnings(action="default"),
        np.printoptions(),
        np.errstate(),
    ):
        warnings.showwarning = lambda message, category, *_: print(
            f"{category.__name__}: {message}"
        )
        sys.modules["__main__"] = main
        try:
            yield vars(main)
        finally:
            sys.modules["__main__"] = usual_main


def _describe(error: BaseException, edited: bool) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == FILENAME]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        lines, message = [error.lineno], error.msg
    if isinstance(error, ModuleNotFoundError):
        message = say(
            "No module named {name!r} in the browser, which has NumPy, mlnotes and the standard "
            "library. Copy the code to run it on your own computer.",
            name=error.name,
        )
    where = say(" (line {line})", line=lines[-1]) if edited and lines else ""
    return f"{type(error).__name__}: {message[:CHARACTERS_ALLOWED]}{where}\n"
