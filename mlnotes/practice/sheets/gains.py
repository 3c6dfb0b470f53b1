"""The worksheet on entropy and gain."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from mlnotes import information as measures
from mlnotes._language import later, say
from mlnotes._text import counted, number
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.paper import Draft, Task, all_apart, clauses
from mlnotes.practice.sheets.stories import Story, labelled_table
from mlnotes.practice.sheets.words import classes
from mlnotes.tables import Table
from mlnotes.working.formula import Formula
from mlnotes.working.information import entropy_formula, weighted_formula
from mlnotes.working.steps import Grid, Step, Text

BITS = later("Work in bits, to four decimals.")
DECIMALS = later("Work to four decimals.")


def entropy_and_gain(dice: Dice, story: Story) -> Draft | None:
    columns = story.some(dice.pick([1, 2]), 0)
    table = labelled_table(dice, columns, story.label[0], dice.pick([8, 9, 10, 12]))
    X, y = table.split()
    if not is_varied(table, story) or 2 * no_yes(y)[1] == len(y):
        return None
    gains = {name: measures.information_gain(X[name], y) for name in X}
    if not all_apart([0, *gains.values(), measures.label_entropy(y)]):
        return None
    best = max(gains, key=gains.__getitem__)
    choice = Task(
        say("Find the information gain of each feature. Which is the better one to split on?"),
        say("{gains}. Split on {feature}.", gains=scores(gains), feature=best),
        {f"IG({name})": gain for name, gain in gains.items()} | {"better": best},
        _gains(X, y),
        30,
    )
    tasks = [_surprise(table), entropy_task(table), *(_conditional(table, name) for name in X)]
    return Draft(table, story.told(table, say(BITS)), [*tasks, choice, _row_number(y)])


def is_varied(table: Table, story: Story) -> bool:
    """Whether each category comes twice or more, each label thrice, and the trend is believable."""
    X, y = table.split()
    is_label = not table.is_numeric(table.names[-1])
    if is_label and min(no_yes(y)) < 3:
        return False
    outcome = (y == classes()[1] if is_label else y).astype(np.int64)
    for name in X:
        values, counts = story.columns[name], Counter(X[name].tolist())
        if not (
            4 <= len(counts) <= 5 if X.is_numeric(name) else min(counts[v] for v in values) > 1
        ):
            return False
        promise = np.array([values.index(value) for value in X[name]])
        if len(y) * (promise @ outcome) < promise.sum() * outcome.sum():  # negative covariance
            return False
    return True


def entropy_task(table: Table) -> Task:
    target, y = table.names[-1], table.split()[1]
    entropy, counts = measures.label_entropy(y), no_yes(y)
    working: list[Step] = [
        Text(
            say(
                "Of the {m} examples, {no} are no and {yes} are yes.",
                m=len(y),
                no=counts[0],
                yes=counts[1],
            )
        ),
        entropy_formula(Formula("H(Y)"), counts),
    ]
    question = say("Find H(Y), the entropy of the target “{target}”.", target=target)
    answer = say("H(Y) = {bits}.", bits=counted(entropy, "bit", write=number))
    return Task(question, answer, {"H(Y)": entropy}, working, 25)


def no_yes(y: np.ndarray) -> list[int]:
    return [int(np.sum(y == name)) for name in classes()]


def scores(by_name: dict[str, float]) -> str:
    return clauses(
        say("{score} for {name}", context="sheet", score=number(round(score, 12)), name=name)
        for name, score in by_name.items()
    )


def _surprise(table: Table) -> Task:
    m, counts = len(table), dict(zip(classes(), no_yes(table.split()[1]), strict=True))
    bits: dict[str, float] = {name: measures.self_information(n / m) for name, n in counts.items()}
    return Task(
        say(
            "An example is picked at random. Find the self-information of a no under “{target}”, "
            "and that of a yes.",
            target=table.names[-1],
        ),
        say("{bits}. The rarer label carries more bits.", bits=scores(bits)),
        {f"I({name})": value for name, value in bits.items()},
        [
            Formula("I({}) = −log₂({}/{}) = {}", name, count, m, bits[name])
            for name, count in counts.items()
        ],
        20,
    )


def _conditional(table: Table, name: str) -> Task:
    x, y = table[name], table.split()[1]
    left = measures.conditional_entropy(x, y)

    def working() -> Iterator[Step]:
        counts = {value: no_yes(y[x == value]) for value in dict.fromkeys(x)}
        yield Grid(
            [name, *classes(), say("examples", context="sheet")],
            [[v, *c, sum(c)] for v, c in counts.items()],
        )
        for value, pair in counts.items():
            yield entropy_formula(Formula("H(Y | {})", value), pair)
        sizes, entropies = map(sum, counts.values()), map(measures.entropy, counts.values())
        yield weighted_formula(Formula("H(Y | {})", name), list(sizes), list(entropies))

    return Task(
        say(
            "Split the examples by “{name}”. Find the entropy of each branch, and then H(Y | "
            "{name}).",
            name=name,
        ),
        say("H(Y | {name}) = {bits} bits.", name=name, bits=number(left)),
        {f"H(Y | {name})": left},
        working(),
        65,
    )


def _gains(X: Table, y: np.ndarray) -> Iterator[Step]:
    for name in X:
        parts = measures.label_entropy(y), measures.conditional_entropy(X[name], y)
        yield Formula("IG({}) = {} − {} = {}", name, *parts, measures.information_gain(X[name], y))


def _row_number(y: np.ndarray) -> Task:
    gain = measures.information_gain(range(len(y)), y)
    working: list[Step] = [
        Text(
            say("Every branch holds one example, so every branch is pure and no entropy is left.")
        ),
        Formula(
            "IG({}) = {} − 0 = {}", say("row", context="sheet"), measures.label_entropy(y), gain
        ),
    ]
    return Task(
        say(
            "Without taking another logarithm, find the gain of splitting on the row number. "
            "Would that be a good feature?"
        ),
        say(
            "{gain} bits, the most possible. It is useless: a new example has a new number.",
            gain=number(gain),
        ),
        {"IG(row)": gain},
        working,
        25,
    )
