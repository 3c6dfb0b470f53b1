"""Results recorded from other programs, and the tables that they were run on.

A selection is committed beside this file. Set MLNOTES_REFERENCE to a folder with the same layout
(`data/`, `expected/`) to run the same tests over more.
"""

import csv
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mlnotes import Table, datasets

COMMITTED = Path(__file__).parent
FOLDER = Path(os.environ.get("MLNOTES_REFERENCE") or COMMITTED)


class Agreement(NamedTuple):
    """One row of the page "Agreement with other programs"."""

    method: str
    program: str
    cases: int
    closeness: str


def as_markdown(rows, result="Result"):
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return "\n".join([f"| Method | Program | Cases | {result} |", "|---|---|--:|---|", *lines])


@dataclass(frozen=True, repr=False)
class Case:
    """One file, `expected/KIND__DATA.json`."""

    path: Path

    def __repr__(self):
        return self.path.stem

    def __getitem__(self, field):
        return json.loads(self.path.read_text(encoding="utf-8"))[field]

    @property
    def kind(self):
        return self.path.stem.split("__")[0]

    @property
    def data(self):
        return self.path.stem.split("__")[1]

    @property
    def schema(self):
        file = self.path.parents[1] / "data" / "schema.json"
        return json.loads(file.read_text(encoding="utf-8"))[self.data]

    def table(self):
        """Every column, typed as the other program had it."""
        file = self.path.parents[1] / "data" / f"{self.data}.csv"
        if not file.exists():
            file = Path(datasets.__file__).with_name(file.name)
        columns = zip(*csv.reader(file.read_text(encoding="utf-8").splitlines()), strict=True)
        nominal = self.schema["levels"]
        return Table(
            {
                name: [
                    (cell if name in nominal else float(cell)) if cell else None for cell in cells
                ]
                for name, *cells in columns
            },
            categorical=list(nominal),
        )

    def split(self):
        """The features and the target."""
        table, schema = self.table(), self.schema
        return table[schema["features"]], table[schema["target"]]


def cases(pattern, folder=FOLDER):
    """The results whose names match, as in `cases("j48_pruned__*")`."""
    found = [Case(path) for path in sorted((folder / "expected").glob(f"{pattern}.json"))]
    if not found:
        raise FileNotFoundError(f"No reference result matches {pattern} in {folder}")
    return found
