"""What the tables are about. Every example is made up, but leans the way that a real one would."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mlnotes._language import later, say, sentences
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.words import classes, plain, table_of, words
from mlnotes.tables import Table

Columns = Mapping[str, Sequence[Any]]


class Story(NamedTuple):
    """Each feature's values run from the least promising to the most.

    The features are one of three categories, two of two, and one of numbers. A target is its
    name, and the words that end the opening sentence. `row` is what one example is called: in
    Chinese, with its measure word.
    """

    opening: str
    row: str
    columns: Columns
    label: tuple[str, str]
    amount: tuple[str, str]

    def some(self, *places: int) -> Columns:
        names = list(self.columns)
        return {names[place]: self.columns[names[place]] for place in places}

    def told(self, table: Table, *rules: str) -> str:
        ending = dict([self.label, self.amount])[table.names[-1]]
        opening = self.opening.format(m=len(table))
        story = say("{opening}, and noted {ending}.", opening=opening, ending=ending)
        return sentences([story, *rules])


def stories() -> list[Story]:
    return [
        Story(
            say("A ferry's captain kept a log of {m} crossings"),
            say("crossing", context="sheet"),
            _features(
                later("sea: rough, choppy, calm"),
                later("load: full, light"),
                later("tide: against, behind"),
                later("headwind: 30, 25, 20, 15, 10, 5"),
            ),
            (say("punctual", context="sheet"), say("whether each was punctual")),
            (say("speed", context="sheet"), say("the average speed of each, in knots")),
        ),
        Story(
            say("A gardener sowed {m} trays of basil"),
            say("tray", context="sheet"),
            _features(
                later("light: shade, dappled, sun"),
                later("soil: clay, loam"),
                later("seed: old, fresh"),
                later("degrees: 12, 14, 16, 18, 20, 22"),
            ),
            (say("sprouted", context="sheet"), say("which had sprouted after a week")),
            (say("seedlings", context="sheet"), say("how many seedlings came up in each")),
        ),
        Story(
            say("A baker ran a stall on {m} days"),
            say("day", context="sheet"),
            _features(
                later("weather: rain, cloud, sun"),
                later("pitch: lane, square"),
                later("time: midweek, weekend"),
                later("hours: 3, 4, 5, 6, 7, 8"),
            ),
            (say("sold out", context="sheet"), say("whether the cakes sold out")),
            (say("cakes", context="sheet"), say("how many cakes were sold")),
        ),
        Story(
            say("A tutor asked {m} students about their lectures and revision"),
            say("student", context="sheet"),
            _features(
                later("lectures: few, some, most"),
                later("mock: skipped, sat"),
                later("notes: borrowed, own"),
                later("hours: 2, 4, 6, 8, 10, 12"),
            ),
            (say("passed", context="sheet"), say("who passed the test")),
            (say("mark", context="sheet"), say("each one's mark out of 20")),
        ),
        Story(
            say("A repair shop advertised {m} used bicycles"),
            say("bicycle", context="sheet"),
            _features(
                later("condition: poor, fair, good"),
                later("photo: blurred, sharp"),
                later("frame: steel, alloy"),
                later("price: 140, 120, 100, 80, 60, 40"),
            ),
            (say("sold", context="sheet"), say("which were sold within a week")),
            (say("enquiries", context="sheet"), say("how many enquiries each one drew")),
        ),
        Story(
            say("A birdwatcher made {m} visits to a river"),
            say("visit", context="sheet"),
            _features(
                later("time: noon, dusk, dawn"),
                later("water: muddy, clear"),
                later("path: busy, quiet"),
                later("minutes: 10, 20, 30, 40, 50, 60"),
            ),
            (say("kingfisher", context="sheet"), say("whether a kingfisher appeared")),
            (say("species", context="sheet"), say("how many species were seen")),
        ),
    ]


class Trend(NamedTuple):
    """A story for a straight line, which rises (1) or falls (−1)."""

    opening: str
    x: str
    y: str
    direction: int


def trends() -> list[Trend]:
    return [
        _trend(
            say("Five students noted their hours of revision and their marks."),
            later("hours, mark"),
            1,
        ),
        _trend(
            say("Five seedlings were measured, in centimetres, at different ages."),
            later("weeks, height"),
            1,
        ),
        _trend(
            say("A courier timed five rounds, in minutes, and counted the stops."),
            later("stops, minutes"),
            1,
        ),
        _trend(say("A shop values five laptops, in hundreds of pounds."), later("age, value"), -1),
        _trend(
            say("Five candles of one kind were measured, in centimetres."),
            later("hours lit, length"),
            -1,
        ),
        _trend(
            say("A choir counted its new members in five terms."), later("concerts, members"), 1
        ),
    ]


def chances() -> list[Trend]:
    """Stories of a target that is 0 or 1."""
    return [
        _trend(
            say("Five students noted their hours of revision, and who passed."),
            later("hours, passed"),
            1,
        ),
        _trend(
            say("Five cuttings were checked for roots at different ages."),
            later("weeks, rooted"),
            1,
        ),
        _trend(
            say("A courier counted the stops on five rounds, and which ran late."),
            later("stops, late"),
            1,
        ),
        _trend(say("A shop tested the batteries of five used laptops."), later("age, working"), -1),
        _trend(say("A choir invited five singers from near and far."), later("miles, joined"), -1),
    ]


class Plane(NamedTuple):
    """A story for two features, with each of which the target rises (1) or falls (−1)."""

    opening: str
    directions: Mapping[str, int]
    y: str


def planes() -> list[Plane]:
    return [
        _plane(
            say("Five students noted their revision and marks."), later("hours, papers, mark"), 1, 1
        ),
        _plane(
            say("Five seedlings were measured, in centimetres."),
            later("weeks, feeds, height"),
            1,
            1,
        ),
        _plane(say("A courier timed five rounds."), later("stops, miles, minutes"), 1, 1),
        _plane(
            say("A shop values five laptops, in hundreds of pounds."),
            later("age, faults, value"),
            -1,
            -1,
        ),
        _plane(
            say("A café counted its sales on five days."), later("sunshine, showers, ices"), 1, -1
        ),
        _plane(
            say("An agent lets five flats, in hundreds of pounds."),
            later("miles, rooms, rent"),
            -1,
            1,
        ),
    ]


def labelled_table(dice: Dice, columns: Columns, target: str, m: int) -> Table:
    cells, promise = _rows(dice, columns, m)
    no, yes = classes()
    return table_of(cells | {target: [yes if p + dice.noise(0.25) > 0.5 else no for p in promise]})


def measured_table(dice: Dice, columns: Columns, target: str, m: int) -> Table:
    cells, promise = _rows(dice, columns, m)
    return table_of(cells | {target: [round(5 + 12 * p + dice.noise(3)) for p in promise]})


def trend_table(dice: Dice, trend: Trend, xs: Sequence[int]) -> Table:
    x = dice.shuffled(xs)[:5]
    slope, least = 0.6 + 1.2 * dice.share(), 2 + 3 * dice.share()
    steps = [value if trend.direction > 0 else max(xs) - value for value in x]
    return Table({trend.x: x, trend.y: [round(least + slope * s + dice.noise(1.5)) for s in steps]})


def plane_table(dice: Dice, plane: Plane) -> Table:
    """Five examples in which every column has a whole mean, so that centring is easy."""
    cells: dict[str, list[int]] = {}
    trend = [float(dice.pick(range(7, 13)))] * 5
    for name, direction in plane.directions.items():
        x: list[int] = []
        while sum(x) % 5 or len(set(x)) < 4:
            x = [dice.pick(range(1, 8)) for _ in range(5)]
        cells[name], slope = x, direction * (0.3 + dice.share())
        trend = [t + slope * (value - sum(x) // 5) for t, value in zip(trend, x, strict=True)]
    while True:
        y = [round(t + dice.noise(1.5)) for t in trend]
        if sum(y) % 5 == 0:
            return Table(cells | {plane.y: y})


def _features(*lists: str) -> Columns:
    return {
        plain(name): [int(v.english) if v.english.isdigit() else v for v in values]
        for name, *values in map(words, lists)
    }


def _trend(opening: str, names: str, direction: int) -> Trend:
    x, y = map(plain, words(names))
    return Trend(opening, x, y, direction)


def _plane(opening: str, names: str, *directions: int) -> Plane:
    *features, y = map(plain, words(names))
    return Plane(opening, dict(zip(features, directions, strict=True)), y)


def _rows(dice: Dice, columns: Columns, m: int) -> tuple[dict[str, list[Any]], list[float]]:
    """The features, and how promising each example is, from 0 to 1."""
    cells, promise, total = {}, [0.0] * m, 0.0
    for name, values in columns.items():
        places = [dice.pick(range(len(values))) for _ in range(m)]
        cells[name], weight = [values[place] for place in places], 0.5 + dice.share()
        promise = [
            p + weight * at / (len(values) - 1) for p, at in zip(promise, places, strict=True)
        ]
        total += weight
    return cells, [p / total for p in promise]
