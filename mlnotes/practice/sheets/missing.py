"""The worksheet on missing values, by the textbook rule of fractional examples."""

from collections.abc import Iterator

from mlnotes._language import later, say
from mlnotes._text import number
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.gains import BITS, is_varied, scores
from mlnotes.practice.sheets.paper import Draft, Task, all_apart, clauses
from mlnotes.practice.sheets.stories import Story, labelled_table
from mlnotes.practice.sheets.words import classes, table_of
from mlnotes.tables import Table
from mlnotes.trees import Node, TextbookTree
from mlnotes.trees.core.gain import Candidate
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Grid, Step, Text
from mlnotes.working.trees import counts
from mlnotes.working.trees.growth import contents

KNOWN_AT_ROOT = 10  # so that every weight is a whole number of tenths
RULES = later(
    "A question mark is a missing value. Find a feature's gain among the examples whose value is "
    "known, and multiply it by their fraction of the weight. At a split, an example whose value "
    "is missing goes down every branch, in the proportions of the known examples."
)


def missing_values_sheet(dice: Dice, story: Story) -> Draft | None:
    columns = story.some(0, dice.pick([1, 2]))
    whole = labelled_table(dice, columns, story.label[0], dice.pick([11, 12]))
    if not is_varied(whole, story):
        return None
    table = _with_missing_values(dice, whole)
    root = TextbookTree().fit(*table.split()).root_
    tests = {test.split.feature.name: test for test in root.decision.considered}
    if len(tests) < 2 or not all(test.sizes.min() > 1 for test in tests.values()):
        return None
    gains = {name: test.gain for name, test in tests.items()}
    if not (all_apart([0, *gains.values()]) and all(all_apart(c.value) for c in root.children)):
        return None
    chosen = tests[root.feature]
    branch = next((i for i, child in enumerate(root.children) if _is_instructive(child)), None)
    if branch is None or chosen.sizes.sum() != KNOWN_AT_ROOT:
        return None
    tasks = [
        *(_gain_task(name, test, root) for name, test in tests.items()),
        _weights_task(table, root, chosen),
        _stump_task(root),
        _branch_task(table, root, branch),
    ]
    return Draft(table, story.told(table, say(RULES), say(BITS)), tasks)


def _with_missing_values(dice: Dice, table: Table) -> Table:
    """One value is lost from one feature and two from the other, in three different examples."""
    cells = {name: table[name].tolist() for name in table.names}
    first, second = dice.shuffled(table.names[:-1])
    for name, row in zip([first, second, second], dice.shuffled(range(len(table))), strict=False):
        cells[name][row] = None
    return table_of(cells)


def _is_instructive(node: Node) -> bool:
    """Whether the node has a split worth making, with a fractional weight and a missing value."""
    if not node.children:
        return False
    [test] = node.decision.considered
    has_both = test.unknown and (test.counts.round(9) % 1).any()
    return bool(has_both and test.sizes.min() > 0 and all_apart([0, test.gain]))


def _gain_task(name: str, test: Candidate, node: Node) -> Task:
    return Task(
        say("Find the information gain of “{name}”.", name=name),
        say("IG({name}) = {gain}.", name=name, gain=number(test.gain)),
        {f"IG({name})": test.gain},
        counts.information_gain(test, node.classes),
        65,
    )


def _weights_task(table: Table, root: Node, test: Candidate) -> Task:
    X, y = table.split()
    lost = [i for i, row in enumerate(X.rows()) if row[str(root.feature)] is None]
    branches = dict(zip(root.labels, root.children, strict=True))

    def working() -> Iterator[Step]:
        missing = say(" and ", context="sheet").join(
            say("row {row} (a {label})", row=i + 1, label=y[i]) for i in lost
        )
        yield Text(
            say(
                "The greater gain is that of {feature}. Its value is missing in {rows}. Each "
                "branch takes the same fraction of such an example as it has of the {known} known "
                "ones.",
                feature=root.feature,
                rows=missing,
                known=KNOWN_AT_ROOT,
            )
        )
        rows = []
        for (name, child), known in zip(branches.items(), test.counts, strict=True):
            sums = [
                f"{k:g} + {total - k:g} = {total:g}" if total > k else f"{k:g}"
                for k, total in zip(known, child.counts, strict=True)
            ]
            rows.append([name, f"{known.sum():g}/{KNOWN_AT_ROOT}", *sums])
        totals = [f"{total:g}" for total in root.counts]
        yield Grid(
            [root.feature, say("fraction", context="sheet"), *classes()],
            [*rows, [say("sum", context="sheet"), "1", *totals]],
        )

    weights: dict[str, float | str] = {
        f"weight({name}, {label})": float(weight)
        for name, child in branches.items()
        for label, weight in zip(root.classes, child.counts, strict=True)
    }
    reaching = clauses(
        say("{name}: {no:g} no and {yes:g} yes", name=name, no=child.counts[0], yes=child.counts[1])
        for name, child in branches.items()
    )
    return Task(
        say(
            "Split on the feature with the greater gain. What weight of no, and what weight of "
            "yes, reaches each branch?"
        ),
        say(
            "Split on {feature}. The weights are {weights}.", feature=root.feature, weights=reaching
        ),
        {"root": str(root.feature)} | weights,
        working(),
        50,
    )


def _stump_task(root: Node) -> Task:
    leaves = dict(zip(root.labels, root.children, strict=True))
    shares = {name: float(leaf.value[1]) for name, leaf in leaves.items()}
    return Task(
        say("Suppose that the tree stops there. What probability of yes does each leaf give?"),
        say("{results}.", context="sheet", results=scores(shares)),
        {f"P(yes | {name})": share for name, share in shares.items()},
        [
            Formula(
                say("P(yes | {}) = {}/{} = {}"), name, leaf.counts[1], leaf.weight, shares[name]
            )
            for name, leaf in leaves.items()
        ],
        30,
    )


def _branch_task(table: Table, root: Node, branch: int) -> Task:
    node = root.children[branch]
    [test] = node.decision.considered
    # A row names the branch, since its condition would give away the root.
    row = table[str(root.feature)].tolist().index(root.labels[branch]) + 1
    return Task(
        say(
            "Now grow the tree further. In the branch that row {row} takes, find the information "
            "gain of the other feature. Count each example by its weight.",
            row=row,
        ),
        say(
            "Where {condition}, IG({feature}) = {gain}.",
            condition=root.conditions[branch],
            feature=node.feature,
            gain=number(test.gain),
        ),
        {"IG in the branch": test.gain},
        [
            Text(
                say(
                    "The branch {condition} holds {contents}.",
                    condition=root.conditions[branch],
                    contents=contents(node),
                )
            ),
            *counts.information_gain(test, node.classes),
        ],
        70,
    )
