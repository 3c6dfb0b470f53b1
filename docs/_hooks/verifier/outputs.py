"""What a block printed and drew, as HTML."""

import html
import json
import re
import sys
from dataclasses import dataclass, field, replace

from _hooks.runner.cache import digest
from _hooks.runner.execute import FIGURE
from _hooks.runner.pool import Result
from _hooks.verifier.faults import Fault
from _hooks.verifier.jobs import Job
from _hooks.verifier.words import Say, in_english

SVG = re.compile(r"<svg\b.*?</svg>", re.S)
IN_THE_BROWSER = {"numpy", "mlnotes", *sys.stdlib_module_names} - {"subprocess", "tkinter"}
ONLY_NATIVE = {"matplotlib", "chardet", "openpyxl", "scipy", "pandas", "sklearn"}
SMALLEST_SCALE = 0.66  # a figure scrolls sideways before its labels shrink below this
LARGEST_SCALE = 1.35  # and fills the text's width unless its labels would grow above this


@dataclass
class Output:
    """A block's text, with `texts[i]` printed before `figures[i]` and the last after them all."""

    job: Job
    texts: list[str] = field(default_factory=lambda: [""])
    figures: list[str] = field(default_factory=list)
    runs_in_browser: bool = False
    translated: dict[str, str] = field(default_factory=dict)  # options, in the page's language
    say: Say = in_english
    as_drawn: list[str] | None = None  # the figures with their code's own labels, if those differ

    @classmethod
    def of(cls, job: Job, result: Result) -> "Output":
        text, figures = result["output"], result["figures"]
        if job.block and "hide" in job.block.options and not figures:
            text, figures = SVG.sub(FIGURE, text), SVG.findall(text)
        portable = job.libraries <= IN_THE_BROWSER and not ONLY_NATIVE & set(result["loaded"])
        return cls(job, text.split(FIGURE, len(figures)), figures, portable)

    @property
    def options(self) -> dict[str, str]:
        return (self.job.block.options if self.job.block else {}) | self.translated

    @property
    def start(self) -> int:
        return int(self.options.get("start", 0))

    @property
    def panels(self) -> int:
        return max(int(self.options.get("panels", 1)), 1)

    @property
    def views(self) -> list[tuple[str, list[str]]]:
        """Each set of panels that is seen together, with what was printed before it."""
        sets = [slice(i, i + self.panels) for i in range(0, len(self.figures), self.panels)]
        return [("".join(self.texts[:-1][those]), self.figures[those]) for those in sets]

    @property
    def is_slider(self) -> bool:
        return "frames" in self.options and len(self.views) > self.start

    @property
    def stills(self) -> list[str]:
        """The figures for a medium that has no slider."""
        return self.views[self.start][1] if self.is_slider else self.figures

    @property
    def stills_as_drawn(self) -> list[str]:
        return replace(self, figures=self.as_drawn or self.figures).stills

    def faults(self) -> list[Fault]:
        described = bool(self.options.get("alt", "").strip())
        problems = {
            'A figure needs alt text: add alt="…" to the fence.': self.figures and not described,
            "The block has alt text but shows no figure. Call plt.show().": (
                described and not self.figures
            ),
            "An interactive figure needs a label, two frames or more, and a start among them.": (
                "frames" in self.options
                and not (self.options["frames"] and len(self.views) > max(self.start, 1))
            ),
            f"The block shows {len(self.figures)} figures, which do not make sets of "
            f"{self.panels} panels.": len(self.figures) % self.panels,
        }
        return [Fault(self.job.line, message) for message, found in problems.items() if found]

    def parts(self, site_root: str) -> list[tuple[str, str]]:
        """The output in order, as ("text", what was printed) and ("html", a figure)."""
        parts = []
        if self.is_slider:
            parts.append(("html", self._slider(site_root)))
        else:
            for text, panels in self.views:
                figure = f"<figure>{self._images(panels, site_root)}</figure>"
                parts += [("text", text), ("html", figure)]
        parts.append(("text", self.texts[-1]))
        return [(kind, part) for kind, part in parts if part.strip()]

    def to_html(self, site_root: str) -> str:
        if self.job.absent:
            needs = self.say(" and ").join(self.job.absent)
            why = self.say("Not run in this build, because {needs} is not installed.", needs=needs)
            return f'<p class="not-run">{why}</p>'
        return "".join(
            _printed(part) if kind == "text" else part for kind, part in self.parts(site_root)
        )

    def _images(self, panels: list[str], site_root: str) -> str:
        alt, images = self.options.get("alt") or "Figure", ""
        for number, svg in enumerate(panels, 1):
            width, height = _size(svg)
            words = alt if number == 1 else self.say("Panel {n} of the same figure.", n=number)
            least, most = round(width * SMALLEST_SCALE), round(width * LARGEST_SCALE)
            images += (
                f'<div class="scroll"><img src="{site_root}{figure_path(svg)}" loading="lazy" '
                f'alt="{html.escape(words)}" width="{width}" height="{height}" '
                f'style="min-width:{least}px;max-width:{most}px"></div>'
            )
        return f'<div class="panels">{images}</div>' if panels[1:] else images

    def _slider(self, site_root: str) -> str:
        frames = [
            [*(site_root + figure_path(svg) for svg in panels), text.strip()]
            for text, panels in self.views
        ]
        lines = max(frame[-1].count("\n") + 1 for frame in frames)
        return (
            f'<figure class="frames" data-frames="{html.escape(json.dumps(frames))}">'
            f"{self._images(self.stills, site_root)}"
            f'<div class="controls"><label>{html.escape(self.options["frames"])}'
            f'<input type="range" max="{len(frames) - 1}" value="{self.start}" autocomplete="off">'
            f'</label><output style="min-height:{lines}lh">{_one_line(frames[self.start][-1])}'
            "</output></div></figure>"
        )


def figure_path(svg: str) -> str:
    return f"figures/{digest(svg)[:12]}.svg"


def _printed(text: str) -> str:
    # An error or a warning is one long sentence, and reads better wrapped than scrolled.
    wrap = ' class="message"' if re.search(r"(?m)^\w+(Error|Warning): ", text) else ""
    return f'<div class="output"><pre{wrap}><code>{html.escape(text)}</code></pre></div>'


def _one_line(text: str) -> str:
    return html.escape(text).replace("\n", "&#10;")


def _size(svg: str) -> tuple[int, int]:
    """In CSS pixels, so that the page keeps room for the figure before it loads."""
    tag, pixels = svg[: svg.index(">")], []
    for side, default in (("width", 460), ("height", 300)):
        found = re.search(rf'\s{side}="([\d.]+)(pt|px)?"', tag)
        pixels.append(float(found[1]) * (4 / 3 if found[2] == "pt" else 1) if found else default)
    return round(pixels[0]), round(pixels[1])
