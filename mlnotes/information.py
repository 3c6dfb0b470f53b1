"""Measures of information and impurity (Shannon 1948; Quinlan 1986; Breiman et al. 1984).

A distribution `p` is given as counts or as probabilities: it is divided by its total either way.
A feature `x` or a target `y` is a sequence with one value for each example. Results are in bits
unless `base` says otherwise. The formulas that the trees share are in impurity.py; here their
input is checked.
"""

import math
from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from mlnotes import impurity
from mlnotes._checks import (
    check_base,
    check_labels,
    check_probability,
    rereadable,
    shares,
    shares_of_both,
)
from mlnotes._language import say

__all__ = [
    "conditional_entropy",
    "cross_entropy",
    "entropy",
    "gain_ratio",
    "gini",
    "information_gain",
    "kl_divergence",
    "label_entropy",
    "misclassification",
    "self_information",
    "split_information",
]

Column = Iterable[Hashable]


def self_information(probability: float, base: float = 2) -> float:
    """I = −log p, the surprise of one outcome. That of an impossible outcome is infinite.

    Examples:
        >>> self_information(1 / 8)
        3.0
    """
    p, base = check_probability(probability), check_base(base)
    return math.inf if p == 0 else _in_base(-math.log2(p), base)


def entropy(p: ArrayLike, base: float = 2) -> float:
    """The average surprise of a distribution, −Σ p log p.

    Examples:
        >>> entropy([0.5, 0.25, 0.25])
        1.5
        >>> round(entropy([4, 5]), 4)
        0.9911
    """
    p, base = shares(p), check_base(base)
    return _in_base(impurity.entropy(p), base)


def cross_entropy(p: ArrayLike, q: ArrayLike, base: float = 2) -> float:
    """H(p, q) = −Σ p log q: the average surprise of believing `q` when the truth is `p`.

    It is infinite if `q` rules out something that `p` allows.

    Examples:
        >>> cross_entropy([0.5, 0.25, 0.25], [0.25, 0.25, 0.5])
        1.75
    """
    (p, q), base = shares_of_both(p, q), check_base(base)
    p, q = p[p > 0], q[p > 0]
    if np.any(q == 0):
        return math.inf
    return _in_base(-np.sum(p * np.log2(q)), base)


def kl_divergence(p: ArrayLike, q: ArrayLike, base: float = 2) -> float:
    """D(p‖q) = H(p, q) − H(p) = Σ p log(p/q): the extra surprise of believing `q`, not `p`.

    Examples:
        >>> kl_divergence([0.5, 0.25, 0.25], [0.25, 0.25, 0.5])
        0.25
        >>> kl_divergence([1, 1], [1, 0])
        inf
    """
    p = rereadable(p)  # it is read twice, and may be a generator
    return _never_negative(cross_entropy(p, q, base) - entropy(p, base))


def gini(p: ArrayLike) -> float:
    """The chance that two draws, with replacement, differ in class: 1 − Σ p².

    Examples:
        >>> gini([3, 1])
        0.375
    """
    return float(impurity.gini(shares(p)))


def misclassification(p: ArrayLike) -> float:
    """The error rate of always guessing the majority class, 1 − max p.

    Examples:
        >>> misclassification([3, 1])
        0.25
    """
    return float(1 - shares(p).max())


def label_entropy(y: Column, base: float = 2) -> float:
    """H(Y), the entropy of the class labels.

    Examples:
        >>> label_entropy(["yes", "no", "no", "yes"])
        1.0
    """
    return entropy(_class_counts(y), base)


def conditional_entropy(x: Column, y: Column, base: float = 2) -> float:
    """H(Y | X): the entropy of `y` within each value of `x`, weighted by that value's proportion.

    Examples:
        >>> conditional_entropy(["a", "a", "b", "b"], ["yes", "no", "no", "no"])
        0.5
    """
    subsets = [_class_counts(labels) for labels in branches(x, y).values()]
    return _in_base(impurity.conditional_entropy(subsets), check_base(base))


def information_gain(x: Column, y: Column, base: float = 2) -> float:
    """H(Y) − H(Y | X): how much knowing `x` lowers the entropy of `y`.

    Every distinct value of `x` is a branch, numbers too. To test a threshold, pass `x <= t`.

    Examples:
        >>> from mlnotes.datasets import load
        >>> days = load("play")
        >>> round(information_gain(days["rain"], days["play"]), 4)
        0.5577
    """
    y = rereadable(y)
    subsets = [_class_counts(labels) for labels in branches(x, y).values()]
    return _in_base(impurity.information_gain(_class_counts(y), subsets), check_base(base))


def split_information(x: Column, base: float = 2) -> float:
    """H(X): the entropy of the branch sizes, whatever labels the branches hold.

    Examples:
        >>> split_information(["a", "a", "b", "c"])
        1.5
    """
    _, codes = check_labels(x, "x")
    return entropy(np.bincount(codes), base)


def gain_ratio(x: Column, y: Column) -> float:
    """Information gain over split information. The base cancels, so there is none to give.

    A feature with one value splits nothing. Its ratio would be 0/0, and is taken to be 0.

    Examples:
        >>> from mlnotes.datasets import load
        >>> trips = load("shopping")
        >>> round(gain_ratio(trips["weather"], trips["shopping"]), 4)
        0.0794
    """
    x = rereadable(x)
    return min(impurity.gain_ratio(information_gain(x, y), split_information(x)), 1.0)


def branches(x: Column, y: Column) -> dict[Hashable, list[Hashable]]:
    """The labels that go with each value of `x`, in order of first appearance."""
    (values, x_codes), (classes, y_codes) = check_labels(x, "x"), check_labels(y, "y")
    if len(x_codes) != len(y_codes):
        raise ValueError(
            say(
                "x has {m} rows and y has {n}. Give one label for each row.",
                m=len(x_codes),
                n=len(y_codes),
            )
        )
    groups: dict[Hashable, list[Hashable]] = {value: [] for value in values}
    for i, j in zip(x_codes, y_codes, strict=True):
        groups[values[i]].append(classes[j])
    return groups


def _class_counts(y: Column) -> np.ndarray:
    return np.bincount(check_labels(y, "y")[1])


def _in_base(bits: float, base: float) -> float:
    return float(bits / math.log2(base)) + 0.0  # adding 0.0 turns −0.0 into 0.0


def _never_negative(difference: float) -> float:
    """Two sums that are equal on paper can differ in their last digit, by either sign."""
    return 0.0 if -1e-9 < difference < 0 else difference
