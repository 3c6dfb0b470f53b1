"""A lesson as a Jupyter notebook, whose figures show before anything is run."""

import base64
import json
import re
from collections.abc import Iterator
from importlib.metadata import distribution
from typing import Any

from resvg_py import svg_to_bytes

from _hooks.runner.cache import Cache
from _hooks.site import takeaway
from _hooks.verifier.checked import CheckedPage
from _hooks.verifier.outputs import Output

Cell = dict[str, Any]


def notebook(page: CheckedPage, address: str, cache: Cache) -> str:
    cells = [{"id": f"cell-{i}", **cell} for i, cell in enumerate(_cells(page, address, cache))]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    book = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
    return json.dumps(book, ensure_ascii=False, indent=1)


def _cells(page: CheckedPage, address: str, cache: Cache) -> Iterator[Cell]:
    def pictures(output: Output) -> list[str]:
        return [_png(svg, cache) for svg in output.stills_as_drawn]

    def in_a_fold(output: Output) -> str:
        alt = re.sub(r"[\[\]]", "", output.options.get("alt", ""))
        return "".join(f"![{alt}](data:image/png;base64,{png})\n\n" for png in pictures(output))

    yield _code(f"%pip install --quiet {takeaway.requirements(page, address)}")
    if style := takeaway.figure_style(page):
        yield _code(style)
    for part in takeaway.parts(page, in_a_fold):
        if isinstance(part, str):
            yield _prose(part)
            continue
        alt = part.options.get("alt", "")
        shown = [{"image/png": png, "text/plain": alt} for png in pictures(part)]
        yield _code(takeaway.code(part), shown)
        if "hide" in part.options and part.texts[-1].strip():
            yield _prose(part.texts[-1].strip())


def _prose(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def _code(text: str, shown: list[dict[str, str]] | None = None) -> Cell:
    outputs = [{"output_type": "display_data", "metadata": {}, "data": d} for d in shown or []]
    cell = {"source": text, "execution_count": None, "outputs": outputs}
    return {"cell_type": "code", "metadata": {}, **cell}


def _png(svg: str, cache: Cache) -> str:
    """In base 64. JupyterLab shows no SVG in a notebook that came from elsewhere."""
    if (png := cache.get(["png", svg])) is None:
        fonts = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")
        drawn = svg_to_bytes(
            svg_string=svg,
            background="white",
            dpi=96,
            zoom=1.25,
            font_dirs=[str(fonts)],
            sans_serif_family="DejaVu Sans",
            skip_system_fonts=not re.search("[\u3000-\u9fff]", svg) and "DejaVu" in svg,
        )
        png = base64.b64encode(bytes(drawn)).decode()
        cache.put(["png", svg], png)
    return png
