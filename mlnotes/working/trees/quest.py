"""Words for QUEST."""

import math

import numpy as np

from mlnotes._language import later, say, sentences
from mlnotes._text import ITEMS_SHOWN, amount, counted, label, listed, number
from mlnotes.significance import Significance
from mlnotes.trees.core.examples import Examples, Feature
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.splits import TIE
from mlnotes.trees.quest.discriminant import Cut
from mlnotes.trees.quest.model import QUEST
from mlnotes.trees.quest.screening import Scores, most_significant, significance
from mlnotes.working.formula import Formula
from mlnotes.working.narrators import narrates
from mlnotes.working.steps import Grid, Heading, Text
from mlnotes.working.trees import counts, tree_narrator
from mlnotes.working.trees.growth import Steps, tie_note
from mlnotes.working.trees.significance import (
    chi_square,
    class_means,
    f_test,
    from_log,
    shortened,
)


def introduce(model: QUEST) -> Steps:
    yield Heading("QUEST")
    yield Text(
        say(
            "First choose a feature, by the F test of its class means if it is numeric, or by the "
            "χ² test if it is categorical (expected counts are in brackets). Then fit a normal "
            "density to each of two groups of classes, and cut where the densities cross."
        )
    )


def compare(model: QUEST, node: Node, examples: Examples) -> Steps:
    choice, numbers, cut = node.decision.considered
    feature, tests = examples.data.features[choice.feature], len(choice.scores)
    yield from _round(choice.scores, examples, spread=False)
    yield from _judgement(model.alpha, tests, choice.by in ("anova", "chi-square"))
    if choice.spreads:
        yield Text(
            say("Try Levene's test: the F test of each example's distance from its class mean.")
        )
        yield from _round(choice.spreads, examples, spread=True)
        yield from _judgement(model.alpha, tests + len(choice.spreads), choice.by == "levene")
    if choice.by == "default":
        yield Text(
            say(
                "Fall back on the smallest p of the first tests, that of {feature}.",
                feature=label(feature.name),
            )
        )
    deciding = choice.spreads if choice.by == "levene" else choice.scores
    log_p = {j: significance(*deciding[j]).log_p for j in sorted(deciding)}
    tied = [j for j in log_p if log_p[j] <= log_p[choice.feature] + TIE]
    yield from tie_note([label(examples.data.features[j].name) for j in tied])
    if len(numbers) == 2:
        yield Text(say("It has two categories here, so there is only one way to split it."))
    else:
        yield from _crimcoords(numbers, feature, examples)
        yield from _cut(cut, node)
    if missing := examples.weights @ np.isnan(examples.values(feature)):
        yield Text(
            say(
                "The larger branch also takes the {examples} with a missing value.",
                examples=counted(missing, "example"),
            )
        )


def _round(scores: Scores, examples: Examples, spread: bool) -> Steps:
    """One test of each feature."""
    positions = sorted(scores)
    tests = [significance(*scores[j]) for j in positions]
    winner = positions.index(most_significant(scores)[0])
    features = [examples.data.features[j] for j in positions]
    for feature, test in counts.worked_out(list(zip(features, tests, strict=True)), winner):
        yield from _test(feature, examples, test, spread)
    rows = [
        [
            features[i].name,
            "Levene" if spread else "F" if features[i].is_numeric else "χ²",
            round(tests[i].statistic, 12),
            ", ".join(amount(max(df, 0)) for df in tests[i].df),
            from_log(tests[i].log_p),
        ]
        for i in counts.leading([-test.log_p for test in tests], winner)
    ]
    yield Grid(
        [say("feature"), say("test", context="significance"), say("statistic"), say("df"), "p"],
        rows,
    )
    yield from counts.left_out(len(tests))


def _test(feature: Feature, examples: Examples, test: Significance, spread: bool) -> Steps:
    name, classes = label(feature.name), examples.data.classes
    if not feature.is_numeric:
        table = examples.crosstab(feature)[:-1]
        present = np.flatnonzero(table.any(axis=1))
        names = [label((feature.levels or ())[code]) for code in present]
        yield from chi_square(name, names, table[present], classes, test)
        return
    known = examples.take(np.flatnonzero(~np.isnan(examples.values(feature))))
    x = known.values(feature)
    if spread:
        with np.errstate(all="ignore"):
            x = abs(x - class_means(x, known.y, known.weights)[known.y])
        name = say("{feature}, from its mean", feature=name)
    yield from f_test(name, x, known.y, known.weights, list(map(label, classes)), test)


def _judgement(alpha: float, tests: int, passed: bool) -> Steps:
    yield Formula(say("significance level = {}/{} = {}"), label(alpha), tests, alpha / tests)
    yield Text(
        say(
            "The smallest p is below the significance level."
            if passed
            else "No p is below that level."
        )
    )


def _crimcoords(numbers: dict[int, float], feature: Feature, examples: Examples) -> Steps:
    if not numbers:
        return
    yield Text(say("Give each category the number that sets the class means furthest apart."))
    table, levels = examples.crosstab(feature), feature.levels or ()
    rows = [
        [label(levels[code]), counts.tally(table[[code]]), numbers[code]]
        for code in sorted(numbers, key=numbers.__getitem__)[:ITEMS_SHOWN]
    ]
    header = [feature.name, counts.tally_heading(examples.data.classes), say("CRIMCOORD")]
    yield Grid(header, shortened(rows, len(numbers)))


def _cut(cut: Cut, node: Node) -> Steps:
    names = {code: label(node.classes[code]) for code in cut.class_means}
    sides = [listed([names[c] for c in names if (c in cut.first) == a]) for a in (True, False)]
    if len(names) > 2:
        means = listed(
            [
                say("{name} {mean}", context="class", name=names[c], mean=number(mean))
                for c, mean in cut.class_means.items()
            ]
        )
        equal = math.isclose(
            cut.normals[0].mean, cut.normals[1].mean, abs_tol=1e-12 * abs(cut.high)
        )
        how = say(
            "As they are equal, the majority class stands alone."
            if equal
            else "2-means groups them."
        )
        yield Text(sentences([say("The class means are: {means}.", means=means), how]))
    rows = [[side, *bell] for side, bell in zip(sides, cut.normals, strict=True)]
    yield Grid([say("superclass"), say("mean"), say("variance"), say("prior")], rows)
    if cut.roots:
        places = say(" and ", context="numbers").join(map(number, sorted(cut.roots)))
        yield Text(
            say("The two normal densities, each times its prior, cross at {places}.", places=places)
        )
    yield Text(say(_where_to_cut(cut), threshold=number(cut.threshold)))


def _where_to_cut(cut: Cut) -> str:
    if cut.rule == "root":
        return later(
            "Cut at the crossing nearer to the means, {threshold}."
            if len(cut.roots) > 1
            else "Cut at that crossing, {threshold}."
        )
    if cut.rule == "flat":
        return later(
            "A superclass has no variance, so it has no density. Cut midway between its value and "
            "the next, at {threshold}."
        )
    if cut.roots:
        return later(
            "The nearer crossing leaves one side empty, so cut midway between the means, at "
            "{threshold}."
        )
    return later("The densities do not cross, so cut midway between the means, at {threshold}.")


narrates(QUEST)(tree_narrator(introduce, compare))
