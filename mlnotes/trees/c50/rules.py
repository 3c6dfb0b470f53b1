"""C5.0's rule sets: read rules off a tree, shorten them, drop some, and let the rest vote."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mlnotes._language import say
from mlnotes._text import amount, label
from mlnotes.trees.core.examples import Examples
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.splits import TIE, Grouping, Split, Threshold, first_highest
from mlnotes.trees.core.text import rule_text, tested_paths

THEORY_WEIGHT = 0.5  # features overlap, so a rule's plain length overstates it (Quinlan 1993)


class Condition(NamedTuple):
    """One branch of one split. A missing value meets no condition."""

    split: Split
    branch: int

    def holds(self, examples: Examples) -> np.ndarray:
        return self.split.branches(examples) == self.branch

    def __str__(self) -> str:
        return self.split.conditions()[self.branch]


@dataclass(frozen=True, eq=False)
class Rule:
    """If all the conditions hold, vote for a class.

    Attributes:
        conditions: What an example must meet.
        code: The position of the class among the classes.
        prediction: The class.
        covered: The weight of the training examples that meet the conditions.
        correct: The part of that weight which is in the class.
    """

    conditions: tuple[Condition, ...]
    code: int
    prediction: object
    covered: float
    correct: float

    @property
    def confidence(self) -> float:
        return laplace(self.correct, self.covered)

    def covers(self, examples: Examples) -> np.ndarray:
        return np.all([condition.holds(examples) for condition in self.conditions], axis=0)

    def __str__(self) -> str:
        result = say(
            "{name} ({right} of {total}, confidence {confidence:.3f})",
            name=label(self.prediction),
            right=amount(self.correct),
            total=amount(self.covered),
            confidence=self.confidence,
        )
        return rule_text([str(condition) for condition in self.conditions], result)


class RuleSet:
    """The rules drawn from one tree.

    Attributes:
        drafts: For each node below the root, its rule as read off the tree and after each cut.
        candidates: The different rules that the drafts end as.
        rules: Those that were kept, class by class, the most confident first.
        default: A leaf that sums up the training examples which no rule covers, or all if none.
    """

    def __init__(self, root: Node, examples: Examples) -> None:
        self.drafts = [list(shorten(path, node, examples)) for node, path in _paths(root)]
        different = {_identity(draft[-1]): draft[-1] for draft in self.drafts}
        self.candidates = [rule for rule in different.values() if rule.correct > 0]
        self.rules = sorted(
            select(self.candidates, examples), key=lambda r: (r.code, -r.confidence)
        )
        uncovered = np.flatnonzero(~self._tally(examples)[0].any(axis=1))
        self.default = Node.of(examples.take(uncovered) if len(uncovered) else examples)

    def votes(self, examples: Examples) -> np.ndarray:
        """Each example's total confidence for each class. The default votes if no rule does."""
        votes = self._tally(examples)[0]
        votes[~votes.any(axis=1)] = self.default.value
        return votes

    def ballot(self, examples: Examples) -> np.ndarray:
        """The whole set's vote in a committee: its class, with its best rule's confidence."""
        votes, best = self._tally(examples)
        silent = ~votes.any(axis=1)
        votes[silent] = best[silent] = self.default.value
        return best * (np.arange(votes.shape[1]) == first_highest(votes)[:, None])

    def _tally(self, examples: Examples) -> tuple[np.ndarray, np.ndarray]:
        total, best = np.zeros((2, len(examples), len(examples.data.classes)))
        for rule in self.rules:
            vote = rule.covers(examples) * rule.confidence
            total[:, rule.code] += vote
            best[:, rule.code] = np.maximum(best[:, rule.code], vote)
        return total, best

    def __str__(self) -> str:
        default = label(self.default.prediction)
        last = say("otherwise {result}" if self.rules else "always {result}", result=default)
        return "\n".join([*map(str, self.rules), last])


def laplace(correct: Any, covered: Any) -> Any:
    """Accuracy, as if one more example had been right and one more wrong."""
    return (correct + 1) / (covered + 2)


def shorten(conditions: list[Condition], node: Node, examples: Examples) -> Iterator[Rule]:
    """Drop the condition whose loss helps most, for as long as the confidence does not fall."""
    majority_class = int(first_highest(node.value))
    coverage = Coverage(conditions, majority_class, examples)
    while True:
        correct, covered = coverage.counts()
        rule = Rule(tuple(coverage.conditions), majority_class, node.prediction, covered, correct)
        yield rule
        confidences = laplace(*coverage.counts_without_each())  # (correct + 1) / (covered + 2)
        best = first_highest(confidences)
        if len(rule.conditions) == 1 or confidences[best] < rule.confidence - TIE:
            return
        coverage.drop(best)


class Coverage:
    """The examples that meet some conditions. Each condition is tested only once."""

    def __init__(self, conditions: list[Condition], code: int, examples: Examples) -> None:
        self.conditions = list(conditions)
        self._weights = np.array([examples.weights * (examples.y == code), examples.weights])
        self._fails = ~np.array([condition.holds(examples) for condition in conditions])
        self._failures = self._fails.sum(axis=0, dtype=np.int32)
        self._counts = self._weights[:, self._failures == 0].sum(axis=1)

    def counts(self) -> list[float]:
        """The weight of the covered examples that are in the class, and of all that are covered."""
        return list(self._counts.tolist())

    def counts_without_each(self) -> np.ndarray:
        """The same if each condition in turn were dropped, shape (2, conditions)."""
        # Dropping a condition lets in the examples that fail it and no other.
        near = np.flatnonzero(self._failures == 1)
        return self._counts[:, None] + self._weights[:, near] @ self._fails[:, near].T

    def drop(self, position: int) -> None:
        del self.conditions[position]
        self._failures -= self._fails[position]
        self._fails = np.delete(self._fails, position, axis=0)
        self._counts = self._weights[:, self._failures == 0].sum(axis=1)


def select(rules: list[Rule], examples: Examples) -> list[Rule]:
    """Take a rule out, or put it back, whenever that shortens the description of the classes.

    The description is the rules, and then a list of the examples that they get wrong or do not
    cover.
    """
    rules = sorted(rules, key=lambda rule: rule.confidence)
    covered = [np.flatnonzero(rule.covers(examples)) for rule in rules]
    votes = np.zeros((len(examples), len(examples.data.classes)))
    for rule, rows in zip(rules, covered, strict=True):
        votes[rows, rule.code] += rule.confidence
    kept, wrong = [True] * len(rules), _wrong(votes, examples.y)
    errors, weight, changed = float(examples.weights @ wrong), examples.weight, True
    while changed:
        changed = False
        for i, (rule, rows) in enumerate(zip(rules, covered, strict=True)):
            sign, trial = -1 if kept[i] else 1, votes[rows]
            trial[:, rule.code] += sign * rule.confidence
            now_wrong = _wrong(trial, examples.y[rows])
            new_errors = max(errors + examples.weights[rows] @ (now_wrong - wrong[rows]), 0.0)
            change = exception_bits(new_errors, weight) - exception_bits(errors, weight)
            if change + sign * rule_bits(rule, examples) < -1e-6:
                votes[rows], wrong[rows], errors = trial, now_wrong, new_errors
                kept[i], changed = not kept[i], True
    return [rule for rule, keep in zip(rules, kept, strict=True) if keep]


def rule_bits(rule: Rule, examples: Examples) -> float:
    """The bits to name the features and the values, in any order. A number has about √m cuts."""
    choices = [
        c.split.feature.n_levels or math.sqrt(max(examples.weight, 4)) for c in rule.conditions
    ]
    bits = sum(math.log2(len(examples.data.features) * values) for values in choices)
    orders = math.log2(math.factorial(len(choices)))
    return THEORY_WEIGHT * max(bits - orders, 1)


def exception_bits(errors: float, weight: float) -> float:
    """The bits to list that many examples: log₂ C(weight + errors, errors), which only rises."""
    nats = math.lgamma(weight + errors + 1) - math.lgamma(weight + 1) - math.lgamma(errors + 1)
    return nats / math.log(2)


def _wrong(votes: np.ndarray, y: np.ndarray) -> np.ndarray:
    return ((first_highest(votes) != y) | (votes.max(axis=1) < TIE)).astype(float)


def _paths(root: Node) -> Iterator[tuple[Node, list[Condition]]]:
    for node, path in tested_paths(root):
        if path and node.weight:
            yield node, [_condition(split, taken) for split, taken in path.values()]


def _condition(split: Split, taken: Any) -> Condition:
    if isinstance(split, Threshold):
        return Condition(split, taken)
    return Condition(Grouping(split.feature, [tuple(taken)]), 0)


def _identity(rule: Rule) -> tuple[int, frozenset[Any]]:
    return rule.code, frozenset(
        (s.feature.index, branch, s.groups[0] if isinstance(s, Grouping) else s.threshold)
        for s, branch in rule.conditions
    )
