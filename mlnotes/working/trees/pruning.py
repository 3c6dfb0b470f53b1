"""Words for the records that pruning leaves."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from mlnotes._language import later, say, sentences
from mlnotes._text import amount, counted, figures, number
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.tree import Tree
from mlnotes.trees.pruning.cost_complexity import CrossValidation, Subtree
from mlnotes.trees.pruning.pessimistic import MARGIN, Collapse, Comparison, estimated_errors
from mlnotes.trees.pruning.reduced_error import Trial
from mlnotes.working.formula import Formula, in_units
from mlnotes.working.narrators import narrates, narrator_of
from mlnotes.working.steps import Grid, Heading, Text, Working
from mlnotes.working.trees.growth import Steps, name_of

STEPS_SHOWN = 20

Words = Callable[[Any, Node], Steps]


def pruning(model: Tree) -> Steps:
    """Each step from the tree as grown to the finished tree."""
    if not model.pruning_:
        return
    yield Heading(say("Pruning"), 2)
    for _, (first, *rest) in groupby(model.pruning_, type):
        if narrator := narrator_of(first):
            yield from narrator(first, rest, model.grown_)
        else:  # these records are already sentences
            yield from (Text(str(step)) for step in [first, *rest])
    alpha = getattr(model, "ccp_alpha_", None)
    if alpha and model.root_.children and isinstance(model.pruning_[-1], Subtree):
        yield Text(
            say("At α = {alpha}, pruning any more would raise the cost.", alpha=figures(alpha))
        )
    yield Text(
        say(
            "Leaves: {grown} as grown, {leaves} after pruning.",
            grown=len(model.grown_.leaves()),
            leaves=model.n_leaves_,
        )
    )


def pruning_step(kind: type, preface: str = "", **values: Any) -> Callable[[Words], Words]:
    """Make the narrator of a run of records of one kind, from the words for one record.

    The preface is a message, and the values fill its slots.
    """

    def register(words: Words) -> Words:
        @narrates(kind)
        def narrate(first: Any, rest: Sequence[Any] = (), grown: Node | None = None) -> Working:
            if grown is None:
                raise ValueError(say('Pass the whole tree, as in explain(model, part="pruning").'))
            run, notes = [first, *rest], [say(preface, **values)] if preface else []
            if (n := len(run)) > STEPS_SHOWN:
                notes += [
                    say(
                        "There are {n} such steps. Only the last {shown} are shown.",
                        n=n,
                        shown=STEPS_SHOWN,
                    )
                ]
            shown = [line for step in run[-STEPS_SHOWN:] for line in words(step, grown)]
            return Working([*map(Text, notes), *shown])

        return words

    return register


@pruning_step(Collapse)
def _collapse(step: Collapse, grown: Node) -> Steps:
    yield Text(
        say(
            "{node} becomes a leaf. Its subtree makes {errors}, and a leaf makes {as_leaf}.",
            node=name_of(grown, step.node, capital=True),
            errors=counted(step.as_subtree, "training error"),
            as_leaf=amount(step.as_leaf),
        )
    )


@pruning_step(
    Comparison,
    later(
        "A leaf with m examples and e errors is expected to make m × U(e, m) errors, where U is "
        "an upper confidence limit on its error rate. Work from the bottom up. The simpler tree "
        "is chosen unless it is worse by more than {margin}."
    ),
    margin=MARGIN,
)
def _comparison(step: Comparison, grown: Node) -> Steps:
    yield Text(say("At {node}:", node=name_of(grown, step.node)))
    yield _estimate(say("leaf"), [(step.weight, step.errors)], step.confidence, step.as_leaf)
    yield _estimate(say("subtree"), step.leaves, step.confidence, step.as_subtree)
    if step.as_branch < float("inf"):
        yield Formula(say("largest branch with all examples = {}"), step.as_branch)
    verdicts = {
        "prune": say("Replace the subtree by a leaf."),
        "raise": say("Raise the largest branch into its place, and prune that again."),
        "keep": say("Keep the subtree."),
    }
    yield Text(verdicts[step.verdict])


@pruning_step(
    Subtree,
    later(
        "The cost of a tree is its risk, R, plus the complexity parameter, α, for each leaf. A "
        "subtree is pruned once α reaches the risk it saves per extra leaf. Prune the one with "
        "the smallest such α, the weakest link, and repeat."
    ),
)
def _subtree(step: Subtree, grown: Node) -> Steps:
    for link in step.cut[:3]:
        yield Text(say("Prune at {node}.", node=name_of(grown, link.node)))
        parts = link.as_leaf, link.as_subtree, link.n_leaves, link.strength
        yield in_units("α = ({} − {}) / ({} − 1) = {}", *parts)
    if len(step.cut) > 3:
        yield Text(
            say("Prune {links} with the same α.", links=counted(len(step.cut) - 3, "more link"))
        )
    risk = (figures if grown.classes is None else number)(step.risk)
    size = counted(step.n_leaves, "leaf", say("leaves", context="count"))
    yield Text(
        say(
            "From α = {alpha}, the best tree has {size} and R = {risk}.",
            alpha=figures(step.alpha),
            size=size,
            risk=risk,
        )
    )


@pruning_step(CrossValidation)
def _cross_validation(step: CrossValidation, grown: Node) -> Steps:
    yield Text(
        say(
            "Each subtree's error is estimated by {folds}-fold cross-validation (CV), with its "
            "standard error (SE).",
            folds=step.folds,
        )
    )
    last, written = len(step.path), figures if grown.classes is None else number
    shown = sorted({step.best, step.chosen, *range(max(0, last - STEPS_SHOWN), last)})
    yield Grid(
        [say("leaves", context="count"), say("from α"), say("risk"), say("CV error"), say("SE")],
        [
            [
                tree.n_leaves,
                figures(tree.alpha),
                *map(written, (tree.risk, step.errors[i], step.standard_errors[i])),
            ]
            for i in shown
            for tree in [step.path[i]]
        ],
    )
    if len(shown) < last:
        yield Text(
            say("Only {shown} of the {total} subtrees are listed.", shown=len(shown), total=last)
        )
    least, chosen = step.errors[step.best], step.path[step.chosen]
    yield Formula(
        say("limit = {} + {} = {}"), *map(written, (least, step.limit - least, step.limit))
    )
    yield Text(
        say(
            "That is the lowest CV error, plus the allowed multiple of its SE. The smallest tree "
            "within the limit is the one of size {size}, at α = {alpha}.",
            size=chosen.n_leaves,
            alpha=figures(chosen.alpha),
        )
    )


@pruning_step(
    Trial,
    later(
        "Work from the bottom up, counting errors on the validation set. A split stays only if it "
        "does better than a leaf."
    ),
)
def _trial(step: Trial, grown: Node) -> Steps:
    node, examples = (
        name_of(grown, step.node, capital=True),
        counted(step.weight, "validation example"),
    )
    verdict = say(
        "The error is {as_leaf} as a leaf and {as_subtree} as a subtree, so it is pruned."
        if step.pruned
        else "The error is {as_leaf} as a leaf and {as_subtree} as a subtree, so it is kept.",
        as_leaf=number(step.as_leaf),
        as_subtree=number(step.as_subtree),
    )
    yield Text(sentences([say("{node} gets {examples}.", node=node, examples=examples), verdict]))


def _estimate(
    name: str, leaves: Sequence[tuple[float, float]], confidence: float, total: float
) -> Formula:
    leaves = [(n, e) for n, e in leaves if n > 0]
    if not leaves:
        return Formula(name + " = {}", total)
    symbols = [Formula("{} × U({}, {})", n, e, n) for n, e in leaves]
    figures = [Formula("{} × {}", n, estimated_errors(n, e, confidence) / n) for n, e in leaves]
    sums = Formula.join(" + ", symbols), Formula.join(" + ", figures)
    return Formula(name + " = {} = {} = {}", *sums, total)
