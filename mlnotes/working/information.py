"""Words for the measures of `mlnotes.information`. Every result comes from the measure itself."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mlnotes import information as measures
from mlnotes._checks import rereadable, shares
from mlnotes._language import later, say
from mlnotes._text import label, subscript
from mlnotes.working.formula import Formula
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Grid, Heading, Step, Text, Working

TERMS_SHOWN = 12
Steps = Iterator[Step]
Words = Callable[..., Steps]


def _measure(subject: Callable[..., float], title: str) -> Callable[[Words], Words]:
    """Make a measure's narrator from its steps, which take the measure's own arguments."""

    def register(words: Words) -> Words:
        @narrates(subject)
        def narrate(measure: Callable[..., float], /, *data: Any, **options: Any) -> Working:
            data = tuple(map(rereadable, data))
            options = {name: rereadable(given) for name, given in options.items()}
            measure(*data, **options)  # bad input is refused in the measure's own words
            return Working([Heading(say(title)), *words(*data, **options)])

        return words

    return register


def entropy_formula(name: Formula, counts: Sequence[float], base: float = 2) -> Formula:
    """name = −(1/6) log₂(1/6) − (5/6) log₂(5/6) = 0.6500."""
    terms = [Formula("({}) {}({})", p, _log(base), p) for p in _shares(counts, skip_zeros=True)]
    return Formula("{} = −{} = {}", name, _sum(" − ", terms), measures.entropy(counts, base))


def gini_formula(name: Formula, counts: Sequence[float]) -> Formula:
    """name = 1 − (1/6)² − (5/6)² = 0.2778."""
    squares = [Formula("({})²", share) for share in _shares(counts)]
    return Formula("{} = 1 − {} = {}", name, _sum(" − ", squares), measures.gini(counts))


def error_formula(name: Formula, counts: Sequence[float]) -> Formula:
    """name = 1 − 5/6 = 0.1667."""
    largest = _shares(counts)[int(np.argmax(list(counts)))]
    return Formula("{} = 1 − {} = {}", name, largest, measures.misclassification(counts))


def weighted_formula(name: Formula, sizes: Sequence[float], values: Sequence[float]) -> Formula:
    """name = 6/9 × 0.6500 + 3/9 × 0 = 0.4333."""
    total = sum(sizes)
    terms = [Formula("{}/{} × {}", m, total, value) for m, value in zip(sizes, values, strict=True)]
    return Formula("{} = {} = {}", name, _sum(" + ", terms), np.average(values, weights=sizes))


@_measure(measures.self_information, later("Self-information"))
def _self_information(probability: float, base: float = 2) -> Steps:
    result = measures.self_information(probability, base)
    yield Formula("I = −{}({}) = {}", _log(base), probability, result)
    yield _unit(base)


@_measure(measures.entropy, later("Entropy"))
def _entropy(p: Any, base: float = 2) -> Steps:
    yield from _total(p)
    yield entropy_formula(Formula("H"), list(p), base)
    yield _unit(base)


@_measure(measures.cross_entropy, later("Cross-entropy"))
def _cross_entropy(p: Any, q: Any, base: float = 2) -> Steps:
    terms = [Formula("({}) {}({})", a, _log(base), b) for a, b in _possible_pairs(p, q)]
    yield Text(say("Weight each outcome's self-information under q by its probability under p."))
    yield Formula("H(p, q) = −{} = {}", _sum(" − ", terms), measures.cross_entropy(p, q, base))
    yield _unit(base)


@_measure(measures.kl_divergence, later("KL divergence"))
def _kl_divergence(p: Any, q: Any, base: float = 2) -> Steps:
    *cross, unit = _cross_entropy(p, q, base)
    yield from cross
    yield Text(say("Subtract the entropy of p."))
    yield entropy_formula(Formula("H(p)"), list(p), base)
    parts = measures.cross_entropy(p, q, base), measures.entropy(p, base)
    result = measures.kl_divergence(p, q, base)
    yield Formula("KL(p ‖ q) = H(p, q) − H(p) = {} − {} = {}", *parts, result)
    yield from _rounding_note(*parts, result)
    yield unit


@_measure(measures.gini, later("Gini impurity"))
def _gini(p: Any) -> Steps:
    yield from _total(p)
    yield gini_formula(Formula("G"), p)


@_measure(measures.misclassification, later("Misclassification error"))
def _misclassification(p: Any) -> Steps:
    yield from _total(p)
    yield Text(say("Predicting the majority class is wrong for the examples of every other class."))
    yield error_formula(Formula("E"), p)


@_measure(measures.label_entropy, later("Entropy of the labels"))
def _label_entropy(y: Any, base: float = 2) -> Steps:
    yield from _entropy_of_values(y, say("label"), Formula("H(Y)"), base)
    yield _unit(base)


@_measure(measures.split_information, later("Split information"))
def _split_information(x: Any, base: float = 2) -> Steps:
    yield from _entropy_of_values(x, say("branch"), Formula("SI(X)"), base)
    yield _unit(base)


@_measure(measures.conditional_entropy, later("Conditional entropy"))
def _conditional_entropy(x: Any, y: Any, base: float = 2) -> Steps:
    groups = {value: Counter(labels) for value, labels in measures.branches(x, y).items()}
    classes = list(Counter(y))
    sizes = [counts.total() for counts in groups.values()]
    entropies = [measures.entropy(list(counts.values()), base) for counts in groups.values()]
    yield Text(say("Count the labels in each branch, and find each branch's entropy."))
    shown, columns = list(groups.items())[:TERMS_SHOWN], classes[:TERMS_SHOWN]
    yield Grid(
        [say("branch"), *columns, say("count", context="of examples"), say("weight")],
        [
            [label(value), *(counts[c] for c in columns), size, f"{size}/{len(y)}"]
            for (value, counts), size in zip(shown, sizes, strict=False)
        ],
    )
    if max(len(groups), len(classes)) > TERMS_SHOWN:
        yield Text(
            say(
                "There are {branches} branches and {k} labels. At most {shown} of each are shown; "
                "all are counted.",
                branches=len(groups),
                k=len(classes),
                shown=TERMS_SHOWN,
            )
        )
    for value, counts in shown:
        present = [counts[c] for c in classes if c in counts]
        yield entropy_formula(Formula("H(Y | {})", label(value)), present, base)
    yield Text(say("Weight each branch by its fraction of the examples."))
    yield weighted_formula(Formula("H(Y | X)"), sizes, entropies)
    yield _unit(base)


@_measure(measures.information_gain, later("Information gain"))
def _information_gain(x: Any, y: Any, base: float = 2) -> Steps:
    yield Text(say("Start with the labels of all the examples."))
    yield from _entropy_of_values(y, say("label"), Formula("H(Y)"), base)
    *after, unit = _conditional_entropy(x, y, base)
    yield from after
    parts = measures.label_entropy(y, base), measures.conditional_entropy(x, y, base)
    gain = measures.information_gain(x, y, base)
    yield Formula("IG(X) = H(Y) − H(Y | X) = {} − {} = {}", *parts, _tidy(gain))
    yield from _rounding_note(*parts, gain)
    yield unit


@_measure(measures.gain_ratio, later("Gain ratio"))
def _gain_ratio(x: Any, y: Any) -> Steps:
    *gain, _ = _information_gain(x, y)
    yield from gain
    yield Text(say("Split information is the entropy of the branch sizes."))
    yield entropy_formula(Formula("SI(X)"), list(Counter(x).values()))
    split = measures.split_information(x)
    if split == 0:
        yield Text(
            say("With one branch the split information is 0, so the ratio is taken to be 0.")
        )
        return
    parts = _tidy(measures.information_gain(x, y)), split, _tidy(measures.gain_ratio(x, y))
    yield Formula("GR(X) = IG(X) / SI(X) = {}/{} = {}", *parts)


def _entropy_of_values(values: Any, kind: str, name: Formula, base: float) -> Steps:
    counts = Counter(values)
    rows = [[label(value), count, f"{count}/{len(values)}"] for value, count in counts.items()]
    more = [["…", "…", "…"]] if len(rows) > TERMS_SHOWN else []
    yield Grid(
        [kind, say("count", context="of examples"), say("share", context="proportion")],
        rows[:TERMS_SHOWN] + more,
    )
    yield entropy_formula(name, list(counts.values()), base)


def _total(p: Any) -> Steps:
    if _shown_as_fractions(total := sum(map(float, p))):
        yield Text(say("The counts add up to {total}.", total=label(total)))
    if min(p) == 0:
        yield Text(say("An outcome that never happens adds nothing."))


def _shares(counts: Any, skip_zeros: bool = False) -> list[Formula]:
    """Counts as fractions of their total, and probabilities as they are."""
    total = sum(map(float, counts))
    return [
        Formula("{}/{}", count, total) if _shown_as_fractions(total) else Formula("{}", share)
        for count, share in zip(counts, shares(counts), strict=True)
        if count > 0 or not skip_zeros
    ]


def _shown_as_fractions(total: float) -> bool:
    return total < 1e10 and not math.isclose(total, 1, rel_tol=1e-6)  # float32 has seven digits


def _possible_pairs(p: Any, q: Any) -> list[tuple[Formula, Formula]]:
    return [(a, b) for count, a, b in zip(p, _shares(p), _shares(q), strict=True) if count > 0]


def _sum(sign: str, terms: list[Formula]) -> Formula:
    if len(terms) > TERMS_SHOWN:
        terms = [*terms[: TERMS_SHOWN - 1], Formula("…"), terms[-1]]
    return Formula.join(sign, terms)


def _log(base: float) -> Formula:
    named = {2: "log₂", math.e: "ln", 10: "log₁₀"}
    if base in named:
        return Formula(named[base])
    if base == int(base):
        return Formula("log" + subscript(int(base)))
    return Formula("log")


def _unit(base: float) -> Text:
    named = {
        2: say("The result is in bits."),
        math.e: say("The result is in nats."),
        10: say("The result is in hartleys."),
    }
    return Text(named.get(base) or say("The result is in units of base {base}.", base=label(base)))


def _tidy(result: float) -> float:
    return round(result, 12)  # a gain of 0 on paper can come out as 1e-16


def _rounding_note(first: float, second: float, difference: float) -> Steps:
    if abs(round(first, 4) - round(second, 4) - round(difference, 4)) > 5e-5:
        yield Text(say("The last digit differs from the figures shown, which are rounded."))
