"""A checked lesson as a run of prose and code, for a notebook or a script."""

import re
import textwrap
from collections.abc import Callable, Iterator

from _hooks.verifier.checked import CheckedPage
from _hooks.verifier.outputs import Output

CELL = re.compile(r"^[ >]*\0(\d+)\0$", re.M)
BOX = re.compile(r'(?P<sign>!!!|\?\?\?\+?|===\+?) *(?P<kind>\w*) *(?:"(?P<title>.*)")?\s*')
PRINTED_TREE = re.compile(r"^( *)print\((.*)\.to_svg\(\)\)$", re.M)
ON_PYPI = {
    "keras": "keras tensorflow",
    "pandas": "pandas",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "tensorflow": "tensorflow",
    "torch": "torch",
}


def script(page: CheckedPage, address: str) -> str:
    """In the percent format, which editors run cell by cell and Python runs whole."""
    first = page.say("Install what this script needs:")
    cells = [f"# {first}\n# pip install {requirements(page, address)}"]
    cells += [f"# %%\n{style}" for style in [figure_style(page)] if style]
    for part in parts(page, lambda output: ""):
        if isinstance(part, str):
            lines = (f"# {line}".rstrip() for line in part.splitlines())
            cells.append("\n".join(["# %% [markdown]", *lines]))
        else:
            cells.append("# %%\n" + code(part))
    return "\n\n".join(cells) + "\n"


def requirements(page: CheckedPage, address: str) -> str:
    return " ".join([address, *other_packages(page)])


def other_packages(page: CheckedPage) -> list[str]:
    """The libraries that the page uses and our package does not bring."""
    used = {name for out in page.outputs if _is_taken(out) for name in out.job.libraries}
    return sorted({name for library in used & ON_PYPI.keys() for name in ON_PYPI[library].split()})


def figure_style(page: CheckedPage) -> str:
    """Code that gives figures the colours which the lesson's words refer to, if it has any."""
    from mlnotes.plots.palette import PALETTE

    if not any(output.figures for output in page.outputs):
        return ""
    return (
        "import matplotlib.pyplot as plt\n\n"
        f"colours = {list(PALETTE)}\n"
        'plt.rc("axes", prop_cycle=plt.cycler(color=colours))\n'
        'plt.rcParams["figure.constrained_layout.use"] = True'
    )


def parts(page: CheckedPage, pictures: Callable[[Output], str]) -> Iterator[str | Output]:
    """Prose and blocks in turn. `pictures` writes the figures of a block that stays in a fold."""

    def stand_in(number: int, output: Output) -> str:
        return f"\0{number}\0" if _is_taken(output) else output.texts[0]

    def as_text(cell: re.Match[str]) -> str:
        output = page.outputs[int(cell[1])]
        printed = "".join(output.texts).rstrip()
        listing = f"```python\n{code(output)}\n```\n\n"
        return listing + (f"```text\n{printed}\n```\n\n" if printed else "") + pictures(output)

    text = "\n".join(_unboxed(page.markdown(stand_in).splitlines(), as_text))
    text = re.sub(r'<span class="anchor".*?</span>\n| ?\{:? *#[\w-]+ *\}', "", text)
    text = re.sub(r"\[([^\[\]]*)\]\((?!https?:|data:)[^)\s]*\)", r"\1", text)  # no site at hand
    text = re.sub(
        r"(?m)^`````(\{.python .listing\})?", lambda m: "```python" if m[1] else "```", text
    )
    for position, piece in enumerate(CELL.split(text)):
        if position % 2:
            yield page.outputs[int(piece)]
        elif piece.strip():
            yield re.sub(r"\n{3,}", "\n\n", textwrap.dedent(piece).strip())


def code(output: Output) -> str:
    """The block, changed only where the site does something for it that Python does not."""
    text = output.job.code
    if "hide" in output.options and PRINTED_TREE.search(text):
        imports = "import matplotlib.pyplot as plt\nfrom mlnotes.plots import plot_tree\n"
        text = imports + PRINTED_TREE.sub(r"\1plot_tree(\2)\n\1plt.show()", text)
    if error := output.options.get("raises"):  # it must not stop the cells after it
        text = (
            f"try:\n{textwrap.indent(text, '    ')}\n"
            f"except Exception as error:  # {error}, on purpose\n"
            '    print(f"{type(error).__name__}: {error}")'
        )
    return text


def _is_taken(output: Output) -> bool:
    """Examples and figures go with the reader. A block that only writes the page does not."""
    return "hide" not in output.options or bool(output.figures)


def _unboxed(lines: list[str], as_text: Callable[[re.Match[str]], str]) -> Iterator[str]:
    """Jupyter has folds but no boxes or tabs, and a fold cannot hold a cell."""
    position = 0
    while position < len(lines):
        line, position = lines[position], position + 1
        if not (box := BOX.fullmatch(line)):
            yield line
            continue
        start = position
        while position < len(lines) and not lines[position][:4].strip():
            position += 1
        body = "\n".join(_unboxed([line[4:] for line in lines[start:position]], as_text))
        title = box["title"] or box["kind"].capitalize()
        if box["kind"] == "solution" or (box["sign"] == "???" and not CELL.search(body)):
            yield f"\n<details><summary>{title}</summary>\n\n{CELL.sub(as_text, body)}\n"
            yield "</details>\n"
        else:
            yield f"\n**{title}**\n\n{body}"
