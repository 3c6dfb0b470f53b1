"""The worksheets on CART, for classes and for numbers."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from mlnotes._language import say
from mlnotes._text import listed, number
from mlnotes.information import gini
from mlnotes.practice.sheets import trees
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.gains import DECIMALS, is_varied, no_yes, scores
from mlnotes.practice.sheets.paper import Draft, Task, all_apart, clear_winner
from mlnotes.practice.sheets.stories import Story, labelled_table, measured_table
from mlnotes.tables import Table
from mlnotes.trees import CARTClassifier, CARTRegressor, Node
from mlnotes.working.formula import Formula
from mlnotes.working.information import weighted_formula
from mlnotes.working.steps import Step, Text
from mlnotes.working.trees.growth import contents

_gini = cache(gini)  # hundreds of tables may be drawn, and the same few counts recur


def classification_sheet(dice: Dice, story: Story) -> Draft | None:
    table = labelled_table(dice, story.some(3, 0), story.label[0], dice.pick([8, 9, 10]))
    if not (is_varied(table, story) and _has_no_ties(table)):
        return None
    model = CARTClassifier().fit(*table.split())
    if not trees.is_workable(model):
        return None
    if not all(
        clear_winner(-s for s in _scores(f.table).values()) for f in trees.forks(model, table)
    ):
        return None
    rest = trees.finish_task(model, table, lambda fork: _every_split(fork.table))
    last = trees.prediction_task(dice, model, table, story)
    tasks = [
        *_root_tasks(table, model.root_, say("Gini impurity", context="sheet")),
        rest._replace(room=100),
    ]
    return last and Draft(table, story.told(table, say(DECIMALS)), [*tasks, last])


def regression_sheet(dice: Dice, story: Story) -> Draft | None:
    table = measured_table(dice, story.some(3, 0), story.amount[0], 6)
    if not (is_varied(table, story) and table.split()[1].mean() % 1 == 0 and _has_no_ties(table)):
        return None
    model = CARTRegressor(max_depth=1).fit(*table.split())
    root = model.root_
    if min(child.weight for child in root.children) < 2:
        return None
    means = {
        words: child.value for words, child in zip(root.conditions, root.children, strict=True)
    }
    leaves = Task(
        say("Stop after that one split. What does each leaf predict?"),
        say("{results}.", context="sheet", results=scores(means)),
        {f"mean({words})": mean for words, mean in means.items()},
        [
            Text(
                say(
                    "The leaf {condition} holds {contents}.",
                    condition=words,
                    contents=contents(child),
                )
            )
            for words, child in zip(root.conditions, root.children, strict=True)
        ],
        25,
    )
    last = trees.prediction_task(dice, model, table, story)
    rules = say("Divide each variance by the number of examples in it.")
    tasks = [*_root_tasks(table, root, say("variance", context="sheet")), leaves]
    return last and Draft(table, story.told(table, rules, say(DECIMALS)), [*tasks, last])


def _has_no_ties(table: Table) -> bool:
    return all_apart(_scores(table).values())


def _root_tasks(table: Table, root: Node, measure: str) -> list[Task]:
    y, (numeric, category, target) = table.split()[1], table.names
    symbol, before, offers = _symbol(y), _impurity(y), _scores(table)
    whole = Task(
        say(
            "Find {symbol}, the {measure} of the target “{target}”.",
            symbol=symbol,
            measure=measure,
            target=target,
        ),
        say("{name} = {value}.", context="sheet", name=symbol, value=number(before)),
        {symbol: before},
        [
            Text(say("There are {contents}.", contents=contents(root))),
            _impurity_formula(Formula(symbol), y),
        ],
        25,
    )
    cuts = say(
        "Find the weighted {measure} left by a split at each midpoint of “{feature}”.",
        measure=measure,
        feature=numeric,
    )
    groups = say(
        "Do the same for each way of dividing the values of “{feature}” into two groups.",
        feature=category,
    )
    best = trees.asked(root)
    decrease = before - offers[best]
    choice = Task(
        say(
            "Which split does CART make at the root, and by how much does the {measure} decrease?",
            measure=measure,
        ),
        say(
            "It splits on {test}, and the decrease is {decrease}.",
            test=best,
            decrease=number(decrease),
        ),
        {"root": best, "decrease": decrease},
        [
            Text(
                say(
                    "Of those {n} splits, {test} has the lowest weighted {measure}.",
                    n=len(offers),
                    test=best,
                    measure=measure,
                )
            ),
            Formula(say("decrease = {} − {} = {}"), before, offers[best], decrease),
        ],
        18,
    )
    return [
        whole,
        _column_task(table, numeric, cuts),
        _column_task(table, category, groups),
        choice,
    ]


def _column_task(table: Table, name: str, question: str) -> Task:
    one = table[[name, table.names[-1]]]
    offers, symbol = _scores(one), _symbol(one.split()[1])
    figures: dict[str, float | str] = {f"{symbol}({test})": s for test, s in offers.items()}
    room = 100 if table.is_numeric(name) else 70
    return Task(
        question,
        say("{results}.", context="sheet", results=scores(offers)),
        figures,
        _every_split(one),
        room,
    )


def _splits(table: Table) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The targets on each side of every split."""
    X, y = table.split()
    tests = (test for name in X for test in trees.two_way_splits(X, name).items())
    return {test: (y[left], y[~left]) for test, left in tests}


def _scores(table: Table) -> dict[str, float]:
    return {
        test: sum(len(side) * _impurity(side) for side in sides) / len(table)
        for test, sides in _splits(table).items()
    }


def _every_split(table: Table) -> Iterator[Step]:
    symbol = _symbol(table.split()[1])
    for test, sides in _splits(table).items():
        left, right = map(_listed, sides)
        yield Text(
            say(
                "The test {test} sends {left} to the left, and {right} to the right.",
                test=test,
                left=left,
                right=right,
            )
        )
        for name, side in zip(
            [say("left", context="sheet"), say("right", context="sheet")], sides, strict=True
        ):
            yield _impurity_formula(Formula(symbol + "({})", name), side)
        sizes, impurities = list(map(len, sides)), list(map(_impurity, sides))
        yield weighted_formula(Formula(symbol + "({})", test), sizes, impurities)


def _impurity(y: np.ndarray) -> float:
    return _gini(tuple(no_yes(y))) if y.dtype == object else float(np.var(y))


def _impurity_formula(name: Formula, y: np.ndarray) -> Formula:
    if y.dtype == object:
        squares = [Formula("({}/{})²", count, len(y)) for count in no_yes(y) if count]
        return Formula("{} = 1 − {} = {}", name, Formula.join(" − ", squares), _impurity(y))
    total = Formula.join(" + ", [Formula("({} − {})²", value, y.mean()) for value in y])
    return Formula("{} = 1/{} × ({}) = {}", name, len(y), total, _impurity(y))


def _listed(y: np.ndarray) -> str:
    if y.dtype == object:
        no, yes = no_yes(y)
        return say("{no} no and {yes} yes", no=no, yes=yes)
    return say(
        "{values} (mean {mean})", values=listed([str(value) for value in y]), mean=number(y.mean())
    )


def _symbol(y: np.ndarray) -> str:
    return "G" if y.dtype == object else "V"
