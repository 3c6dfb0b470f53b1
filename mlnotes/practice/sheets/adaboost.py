"""The worksheet on one round of AdaBoost."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlnotes._language import say
from mlnotes._text import listed, number
from mlnotes.ensembles.adaboost import AdaBoostClassifier, reweighted
from mlnotes.information import gini
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.paper import MARGIN, Draft, Task, all_apart
from mlnotes.practice.sheets.stories import Story, labelled_table
from mlnotes.practice.sheets.words import classes
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Grid, Step, Text


class Stump(NamedTuple):
    """A split on one feature. `wrong` marks the examples that it misclassifies."""

    feature: str
    rule: str
    wrong: np.ndarray
    impurity: float

    def error(self, weights: np.ndarray) -> float:
        return float(weights[self.wrong].sum())


def adaboost_sheet(dice: Dice, story: Story) -> Draft | None:
    columns = {name: (values[0], values[-1]) for name, values in story.some(0, 1, 2).items()}
    table = labelled_table(dice, columns, story.label[0], dice.pick([10, 11, 12]))
    X, y = table.split()
    stumps = [stump for name in X if (stump := _stump(name, X[name], y))]
    equal = np.full(len(y), 1 / len(y))
    if len(stumps) < 3 or not all_apart(stump.error(equal) for stump in stumps):
        return None
    best, *others = sorted(stumps, key=lambda stump: stump.error(equal))
    # Textbooks choose a stump by its error and programs by Gini impurity, so both must agree.
    if best.wrong.sum() < 2 or any(s.impurity < best.impurity + MARGIN for s in others):
        return None
    model = AdaBoostClassifier(n_estimators=1).fit(X, y)
    error, alpha = model.estimator_errors_.item(), model.estimator_weights_.item()
    weights = reweighted(equal, best.wrong, alpha)
    following = min(stumps, key=lambda stump: stump.error(weights))
    if following is best or not all_apart(stump.error(weights) for stump in stumps):
        return None
    tasks = [
        Task(
            say(
                "Give every example the same weight. For each feature, make the stump that "
                "predicts the majority class on each side, and find its weighted error ε. Which "
                "stump wins?"
            ),
            say(
                "{errors}. The stump on {feature} wins.",
                errors=_errors(stumps, equal),
                feature=best.feature,
            ),
            {f"ε({s.feature})": s.error(equal) for s in stumps} | {"stump": best.feature},
            [Text(say("Each weight is 1/{m}.", m=len(y))), *_weighing(stumps, equal)],
            60,
        ),
        Task(
            say("Find its vote, α = ln((1 − ε)/ε)."),
            say("α = {alpha}.", alpha=number(alpha)),
            {"α": alpha},
            _vote(best, alpha),
            25,
        ),
        _update_task(best, error, alpha, weights),
        Task(
            say(
                "Find the weighted error of the same three stumps under the new weights. Which of "
                "them is best now? What do you notice about the first winner?"
            ),
            say(
                "{errors}. The stump on {feature} is now best, and the first winner is no better "
                "than chance.",
                errors=_errors(stumps, weights),
                feature=following.feature,
            ),
            {f"new ε({s.feature})": s.error(weights) for s in stumps}
            | {"best afterwards": following.feature},
            [
                *_weighing(stumps, weights),
                Text(
                    say(
                        "The update always leaves half of the weight on the winner's mistakes, so "
                        "the next round has to learn something new."
                    )
                ),
            ],
            50,
        ),
    ]
    task = say("Work one round of AdaBoost with decision stumps, to four decimals.")
    return Draft(table, story.told(table, task), tasks)


def _stump(feature: str, x: np.ndarray, y: np.ndarray) -> Stump | None:
    """None unless the two sides have clear majorities, and of different classes."""
    sides = {value: Counter(y[x == value]) for value in sorted(set(x))}
    says = {value: side.most_common(1)[0][0] for value, side in sides.items()}
    no, yes = classes()
    if len(set(says.values())) < 2 or any(side[yes] == side[no] for side in sides.values()):
        return None
    rule = listed([f"{value} → {label}" for value, label in says.items()])
    impurity = sum(side.total() * gini(list(side.values())) for side in sides.values()) / len(y)
    return Stump(feature, rule, y != [says[value] for value in x], impurity)


def _errors(stumps: list[Stump], weights: np.ndarray) -> str:
    return listed([f"ε({s.feature}) = {number(s.error(weights))}" for s in stumps])


def _weighing(stumps: list[Stump], weights: np.ndarray) -> Iterator[Step]:
    rows = [
        [s.feature, s.rule, listed([str(i + 1) for i in np.flatnonzero(s.wrong)])] for s in stumps
    ]
    yield Grid(
        [
            say("feature", context="sheet"),
            say("stump", context="sheet"),
            say("rows that it gets wrong"),
        ],
        rows,
    )
    for stump in stumps:
        alike = Counter(weights[stump.wrong].tolist())
        terms = Formula.join(" + ", [Formula("{} × {}", n, w) for w, n in alike.items()])
        yield Formula("ε({}) = {} = {}", stump.feature, terms, stump.error(weights))


def _vote(stump: Stump, alpha: float) -> Iterator[Step]:
    m, wrong = len(stump.wrong), int(stump.wrong.sum())
    yield Formula(
        "α = ln((1 − {}/{}) / ({}/{})) = ln({}/{}) = {}", *[wrong, m] * 2, m - wrong, wrong, alpha
    )
    yield Text(
        say(
            "This is the α of SAMME and of scikit-learn. Many textbooks use half of it, {half}, "
            "and also multiply the weights of the correct examples by exp(−α). Their new weights "
            "and their predictions are the same as these.",
            half=number(alpha / 2),
        )
    )


def _update_task(stump: Stump, error: float, alpha: float, weights: np.ndarray) -> Task:
    m, growth = len(weights), float(np.exp(alpha))
    Z = 1 - error + error * growth
    heavy, light = weights[stump.wrong][0].item(), weights[~stump.wrong][0].item()
    return Task(
        say(
            "Multiply the weight of each mistake by exp(α), and divide all the weights by their "
            "sum Z. What are the new weights?"
        ),
        say(
            "Each mistake has weight {heavy}, and each other example {light}.",
            heavy=number(heavy),
            light=number(light),
        ),
        {"weight of a mistake": heavy, "weight of the others": light},
        [
            Formula("exp(α) = {}", growth),
            Formula("Z = {} + {} × {} = {}", 1 - error, error, growth, Z),
            Formula(say("weight of a mistake = 1/{} × {} / {} = {}"), m, growth, Z, heavy),
            Formula(say("weight of the others = 1/{} × 1 / {} = {}"), m, Z, light),
        ],
        50,
    )
