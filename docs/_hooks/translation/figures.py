"""Put other words into a finished figure. Its labels are text, so nothing is drawn again."""

import html
import re
from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from statistics import pvariance

from fontTools.ttLib import TTFont

LINE = re.compile(r"<text(?P<attributes>[^>]*)>(?P<words>[^<]*)</text>")
# Matplotlib makes a group of each label's lines. In our own drawings each line stands alone.
LABEL = re.compile(rf"(?P<lines>(?:\n *{LINE.pattern})+)|<text[^>]*>[^<]*</text>")
ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}


def relabelled(svg: str, translate: Callable[[str], str]) -> str:
    def relabel(label: re.Match[str]) -> str:
        lines = list(LINE.finditer(label[0]))
        english = "\n".join(html.unescape(line["words"]) for line in lines)
        if (chinese := translate(english)) == english:
            return label[0]
        return "".join(
            f"<text{_upright(attributes, words)}>{html.escape(words)}</text>"
            for attributes, words in zip(_anchored(lines), chinese.split("\n"), strict=True)
        )

    # The language makes a browser choose the Chinese forms of characters, and not the Japanese.
    changed = LABEL.sub(relabel, svg)
    return svg if changed == svg else changed.replace("<svg", '<svg xml:lang="zh-Hans"', 1)


def _upright(attributes: str, words: str) -> str:
    """Chinese has no italics, and one character need not lie on its side to fit."""
    if len(words) == 1 and "rotate(-90" in attributes:
        attributes += ' rotate="90" dx="0.12em" dy="-0.88em"'
    return attributes.replace("font-style: italic", "font-style: normal")


def _anchored(lines: list[re.Match[str]]) -> list[str]:
    """Matplotlib places the lines of a label by their left ends, which suits only their own words.

    So find whether their starts, middles or ends are in line, and tie the new words there.
    """
    starts = [re.search(r'transform="translate\((\S+)', line["attributes"]) for line in lines]
    if not all(starts):
        return [line["attributes"] for line in lines]
    spans = [(float(at[1]), _width(line)) for at, line in zip(starts, lines, strict=True) if at]

    def scatter(anchor: str) -> float:
        return pvariance(left + ANCHORS[anchor] * width for left, width in spans)

    anchor = min(["middle", "start", "end"], key=scatter)
    return [
        f'{line["attributes"]} x="{ANCHORS[anchor] * width:.2f}" text-anchor="{anchor}"'
        for line, (_, width) in zip(lines, spans, strict=True)
    ]


def _width(line: re.Match[str]) -> float:
    size = re.search(r"font-size: ([\d.]+)px", line["attributes"])
    advances = _advances("-Bold" if "font-weight: 700" in line["attributes"] else "")
    ems = sum(advances.get(ord(letter), 1) for letter in html.unescape(line["words"]))
    return ems * float(size[1] if size else 11)


@cache
def _advances(weight: str) -> dict[int, float]:
    """The width of each character, in ems, in the font that Matplotlib measured with."""
    file = f"matplotlib/mpl-data/fonts/ttf/DejaVuSans{weight}.ttf"
    with TTFont(distribution("matplotlib").locate_file(file)) as font:
        widths, em = font["hmtx"], font["head"].unitsPerEm
        return {code: widths[glyph][0] / em for code, glyph in font.getBestCmap().items()}
