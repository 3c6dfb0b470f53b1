"""A formula that is written once, as a student would type it, and shown in three notations."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from mlnotes import _text
from mlnotes.working.steps import CHINESE, LINE_WIDTH

ROOM = LINE_WIDTH - 8  # what the deepest indent leaves
SUBSCRIPTS, SUPERSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘₐₓₑ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ"
TOKEN = re.compile(
    rf"(?P<slot>\{{\}})|(?P<sub>[{SUBSCRIPTS}]+)|(?P<sup>[{SUPERSCRIPTS}]+)"
    r"|(?P<number>[0-9]+(?:\.[0-9]+)?)|(?P<name>[A-Za-z]+(?: [A-Za-z]{2,})*|[Α-Ωα-ω])"
    rf"|(?P<chinese>[{CHINESE}]+)|(?P<space> +)|(?P<sign>.)"
)
LATEX_SIGNS = {
    "−": "-", "×": r"\times", "·": r"\cdot", "≤": r"\le", "≥": r"\ge", "≈": r"\approx",
    "<": r"\lt", ">": r"\gt", "|": r"\vert", "∞": r"\infty", "…": r"\dots", "%": r"\%",
    "(": r"\left(", ")": r"\right)", "←": r"\leftarrow", "→": r"\to", "∇": r"\nabla",
    "±": r"\pm", "≠": r"\ne", "√": r"\surd", "‖": r"\Vert", "∂": r"\partial",
}  # fmt: skip
# Renderers disagree about escapes inside \text, so these are written outside it.
LATEX_UNSAFE = {
    **{c: "\\" + c for c in "$%#&_{}"},
    "\\": r"\backslash", "^": r"\wedge", "~": r"\sim", "<": r"\lt", ">": r"\gt",
    "|": r"\vert", "*": r"\ast", "[": r"\lbrack", "]": r"\rbrack", "`": r"\prime",
}  # fmt: skip


class Piece(NamedTuple):
    """One symbol, number or fraction in all three notations."""

    text: str
    latex: str
    mathml: str


class Formula:
    """A line of arithmetic, such as `Formula("H({}) = {}/{} × {}", "play", 6, 9, 0.65)`.

    Each `{}` takes a number, a vector or matrix, another formula, or a user's words, which stay
    words. A slash with no spaces round it makes a stacked fraction of its two neighbours. Scripts
    are typed as such: log₂, θ₀, x², Xᵀ. Brackets must pair up. A run of Chinese is one name.
    """

    def __init__(self, template: str, *values: Any) -> None:
        if template.count("{}") != len(values):
            raise TypeError(f"{template!r} does not have {len(values)} slots")
        self.pieces = _arrange(template, iter(values))

    @classmethod
    def join(cls, sign: str, terms: Iterable["Formula"]) -> "Formula":
        """The terms with a sign between them, as in `Formula.join(" + ", terms)`."""
        terms = list(terms)
        return cls(sign.join(["{}"] * len(terms)), *terms)

    def to_text(self) -> str:
        lines = [_joined(line).text for line in self._lines()]
        return "    " + "\n      ".join(_wrapped(line.strip()) for line in lines)

    def to_markdown(self) -> str:
        lines = [_joined(line).latex for line in self._lines()]
        if len(lines) == 1:
            return f"$$\n{lines[0]}\n$$"
        rows = " \\\\\n&".join([lines[0] + " &" + lines[1], *lines[2:]])
        return f"$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$"

    def to_html(self) -> str:
        # One element for each "= …", so that a narrow screen can break the line between them.
        parts = (_joined(part).mathml for part in self._parts())
        maths = " ".join(f'<math displaystyle="true">{part}</math>' for part in parts)
        return f'<p class="formula" style="overflow-x:auto">{maths}</p>'

    def _parts(self) -> list[list[Piece]]:
        parts: list[list[Piece]] = [[]]
        for piece in self.pieces:
            if piece.latex == "=":
                parts.append([])
            parts[-1].append(piece)
        return parts

    def _lines(self) -> list[list[Piece]]:
        fits = _text.width(_joined(self.pieces).text) <= ROOM
        return [self.pieces] if fits else self._parts()


def in_units(template: str, *values: Any) -> Formula:
    """A formula of numbers in the data's units, which need significant figures however small."""
    written = np.frompyfunc(_text.figures, 1, 1)
    return Formula(template, *(v if isinstance(v, str | Formula) else written(v) for v in values))


def _arrange(template: str, values: Iterator[Any]) -> list[Piece]:
    """Read a template, folding brackets, scripts and fractions into single pieces."""
    open_groups: list[list[Piece]] = [[]]
    for token in TOKEN.finditer(template):
        kind, text = token.lastgroup, token[0]
        if text == "(":
            open_groups.append([])
        elif text == ")":
            inside = _fractions(open_groups.pop())
            open_groups[-1].append(_joined([_sign("("), *inside, _sign(")")]))
        elif kind in ("sub", "sup"):
            open_groups[-1].append(_scripted(open_groups[-1].pop(), kind, text))
        elif kind == "slot":
            open_groups[-1].append(_value(next(values)))
        elif kind == "number":
            open_groups[-1].append(Piece(text, text, f"<mn>{text}</mn>"))
        elif kind == "name":
            latex = text if len(text) == 1 else rf"\text{{{text}}}"
            open_groups[-1].append(Piece(text, latex, f"<mi>{text}</mi>"))
        elif kind == "chinese":
            open_groups[-1].append(_words(text))
        elif kind == "space":
            open_groups[-1].append(Piece(" ", "", ""))
        else:
            open_groups[-1].append(_sign(text))
    [pieces] = open_groups
    return _fractions(pieces)


def _fractions(pieces: list[Piece]) -> list[Piece]:
    done: list[Piece] = []
    for piece in pieces:
        if len(done) > 1 and done[-1].latex == "/" and done[-2].latex and piece.latex:
            _, top = done.pop(), done.pop()
            piece = Piece(
                f"{top.text}/{piece.text}",
                rf"\frac{{{top.latex}}}{{{piece.latex}}}",
                f"<mfrac>{top.mathml}{piece.mathml}</mfrac>",
            )
        done.append(piece)
    return done


def _value(value: Any) -> Piece:
    if isinstance(value, Formula):
        return _joined(value.pieces)
    if isinstance(value, str) and not isinstance(value, _text.Numeral):
        return _words(_text.label(value))
    if np.ndim(value) > 0:
        return _matrix(np.asarray(value))
    text = value if isinstance(value, str) else _text.number(value)
    digits, _, power = text.partition("e")
    latex = digits.replace("−", "-").replace("∞", r"\infty")
    if not power:
        return Piece(text, latex, f"<mn>{text}</mn>")
    ten = f"<msup><mn>10</mn><mn>{_text.number(int(power))}</mn></msup>"
    mathml = f"<mrow><mn>{digits}</mn><mo>×</mo>{ten}</mrow>"
    return Piece(text, rf"{latex} \times 10^{{{int(power)}}}", mathml)


def _words(words: str) -> Piece:
    runs = re.findall(f"[^{re.escape(''.join(LATEX_UNSAFE))}]+|.", words)
    latex = "".join(
        f"{{{LATEX_UNSAFE[run]}}}" if run in LATEX_UNSAFE else rf"\text{{{run}}}" for run in runs
    )
    return Piece(words, latex or r"\text{}", f"<mtext>{html.escape(words)}</mtext>")


def _matrix(array: np.ndarray) -> Piece:
    """A matrix, or a vector as a column."""
    rows = [[_value(entry) for entry in row] for row in array.reshape(len(array), -1)]
    lines = [", ".join(entry.text for entry in row) for row in rows]
    text = ", ".join(lines if array.ndim == 1 else [f"[{line}]" for line in lines])
    latex = r" \\ ".join(" & ".join(entry.latex for entry in row) for row in rows)
    cells = ["".join(f"<mtd>{entry.mathml}</mtd>" for entry in row) for row in rows]
    table = "".join(f"<mtr>{row}</mtr>" for row in cells)
    return Piece(
        f"[{text}]",
        rf"\begin{{bmatrix}} {latex} \end{{bmatrix}}",
        f"<mrow><mo>[</mo><mtable>{table}</mtable><mo>]</mo></mrow>",
    )


def _scripted(base: Piece, kind: str, script: str) -> Piece:
    plain = unicodedata.normalize("NFKC", script)
    mark, tag = ("_", "msub") if kind == "sub" else ("^", "msup")
    return Piece(
        base.text + script,
        rf"{{{base.latex}}}{mark}{{\mathrm{{{plain.replace('−', '-')}}}}}",
        f"<{tag}>{base.mathml}<mn>{plain}</mn></{tag}>",
    )


def _sign(sign: str) -> Piece:
    form = ' form="infix"' if sign == "=" else ""
    return Piece(sign, LATEX_SIGNS.get(sign, sign), f"<mo{form}>{html.escape(sign)}</mo>")


def _joined(pieces: list[Piece]) -> Piece:
    return Piece(
        "".join(piece.text for piece in pieces),
        " ".join(piece.latex for piece in pieces if piece.latex),
        f"<mrow>{''.join(piece.mathml for piece in pieces)}</mrow>",
    )


def _wrapped(line: str) -> str:
    """Break a long sum before a plus or a minus."""
    lines = [""]
    for term in re.split(r"(?= [+−] )(?![^()]{0,16}\))", line):  # but keep (a − b) whole
        if lines[-1] and _text.width(lines[-1] + term) > ROOM:
            lines.append("")
        lines[-1] += term
    return "\n       ".join(lines)
