"""The worksheets on ID3 and C4.5."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from mlnotes import information as measures
from mlnotes._language import say
from mlnotes.practice.sheets import trees
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.gains import BITS, entropy_task, is_varied, no_yes, scores
from mlnotes.practice.sheets.paper import Draft, Task, all_apart, clear_winner
from mlnotes.practice.sheets.stories import Story, labelled_table
from mlnotes.practice.sheets.trees import Fork
from mlnotes.tables import Table
from mlnotes.trees import C45, ID3
from mlnotes.working.formula import Formula
from mlnotes.working.information import entropy_formula
from mlnotes.working.steps import Grid, Step, Text
from mlnotes.working.trees import c45, counts, id3
from mlnotes.working.trees.growth import split_name


def id3_sheet(dice: Dice, story: Story) -> Draft | None:
    table = labelled_table(dice, story.some(0, 1, 2), story.label[0], dice.pick([9, 10, 11]))
    if not is_varied(table, story):
        return None
    model = ID3().fit(*table.split())
    if not trees.is_workable(model):
        return None
    gains = [[t.gain for t in fork.node.decision.considered] for fork in trees.forks(model, table)]
    if not (all_apart([0, *gains[0]]) and all(map(clear_winner, gains))):
        return None
    root = model.root_
    by_column = {split_name(test.split): test.gain for test in root.decision.considered}
    first = Task(
        say("Find the information gain of each feature. Which does ID3 put at the root?"),
        say("{gains}. The root tests {feature}.", gains=scores(by_column), feature=root.feature),
        {f"IG({name})": gain for name, gain in by_column.items()} | {"root": str(root.feature)},
        (
            s
            for test in root.decision.considered
            for s in counts.information_gain(test, root.classes)
        ),
        100,
    )
    rest = trees.finish_task(
        model, table, lambda fork: id3.compare(model, fork.node, fork.examples)
    )
    last = trees.prediction_task(dice, model, table, story)
    tasks = [entropy_task(table), first, rest]
    return last and Draft(table, story.told(table, say(BITS)), [*tasks, last])


def c45_sheet(dice: Dice, story: Story) -> Draft | None:
    columns = story.some(0, dice.pick([1, 2]), 3)
    table = labelled_table(dice, columns, story.label[0], dice.pick([8, 9, 10]))
    if not is_varied(table, story):
        return None
    model = C45(textbook=True, prune=False).fit(*table.split())
    if not trees.is_workable(model):
        return None
    forks = trees.forks(model, table)
    if not all(map(_is_beyond_dispute, forks)):
        return None
    root, tests = forks[0], model.root_.decision.considered
    ratios = {split_name(test.split): test.gain_ratio for test in tests}
    cuts = [measures.information_gain(left, table.split()[1]) for left in _cuts(table).values()]
    if not (all_apart([0, *ratios.values()]) and all_apart(cuts)):
        return None
    first = Task(
        say(
            "Find the gain, the split information and the gain ratio of each feature, with that "
            "threshold for the numeric one. Which test goes at the root?"
        ),
        say(
            "The gain ratios are {ratios}. The root tests {test}.",
            ratios=scores(ratios),
            test=trees.asked(root.node),
        ),
        {f"GR({name})": ratio for name, ratio in ratios.items()} | {"root": trees.asked(root.node)},
        (step for test in tests for step in c45.gain_ratio(test, root.examples)),
        108,
    )
    rest = trees.finish_task(model, table, _ratios_below)
    last = trees.prediction_task(dice, model, table, story)
    rules = say(
        "Use the textbook C4.5: thresholds at midpoints, the best gain ratio, and no pruning."
    )
    tasks = [entropy_task(table), _threshold_task(table), first, rest._replace(room=100)]
    return last and Draft(table, story.told(table, rules, say(BITS)), [*tasks, last])


def _is_beyond_dispute(fork: Fork) -> bool:
    """Whether there is no tie, and the choices on which textbooks differ make no difference."""
    tests = [test for test in fork.node.decision.considered if not test.flaw]
    best = max(tests, key=lambda test: test.gain_ratio)
    passes_guard = best.gain >= fmean(test.gain for test in tests) - 1e-9
    y, cuts = fork.table.split()[1], _cuts(fork.table).values()
    gains = [measures.information_gain(left, y) for left in cuts]
    ratios = [measures.gain_ratio(left, y) for left in cuts]
    one_cut = not gains or ratios[int(np.argmax(gains))] > max(ratios) - 1e-9
    is_clear = clear_winner(gains) and clear_winner(test.gain_ratio for test in tests)
    return passes_guard and one_cut and is_clear


def _ratios_below(fork: Fork) -> Iterator[Step]:
    yield entropy_formula(Formula("H(Y)"), fork.node.counts)
    for test in fork.node.decision.considered:
        yield from c45.gain_ratio(test, fork.examples)


def _cuts(table: Table) -> dict[str, np.ndarray]:
    return trees.two_way_splits(table, table.names[-2])


def _threshold_task(table: Table) -> Task:
    y, cuts = table.split()[1], _cuts(table)
    gains = {name: measures.information_gain(left, y) for name, left in cuts.items()}
    best = max(gains, key=gains.__getitem__)

    def working() -> Iterator[Step]:
        yield Text(say("Sort the values, and count the labels on each side of every midpoint."))
        sides = {name: (no_yes(y[left]), no_yes(y[~left])) for name, left in cuts.items()}
        yield Grid(
            [say("test", context="sheet"), say("no : yes if true"), say("no : yes if false")],
            [[name, *(f"{no} : {yes}" for no, yes in pair)] for name, pair in sides.items()],
        )
        mixed = {tuple(sorted(side)) for pair in sides.values() for side in pair if min(side)}
        yield Text(say("A pure side has no entropy. These are the mixed ones, in either order."))
        for side in sorted(mixed):
            yield entropy_formula(Formula("H({} : {})", *side), side)
        for name, pair in sides.items():
            terms = [Formula("{}/{} × {}", sum(s), len(y), measures.entropy(s)) for s in pair]
            before, gain = measures.label_entropy(y), round(gains[name], 12)
            yield Formula("IG({}) = {} − {} − {} = {}", name, before, *terms, gain)

    return Task(
        say(
            "Find the gain of a split at each midpoint of “{feature}”. Which is best?",
            feature=table.names[-2],
        ),
        say("{gains}. The best is {test}.", gains=scores(gains), test=best),
        {f"IG({name})": gain for name, gain in gains.items()} | {"threshold": best},
        working(),
        95,
    )
