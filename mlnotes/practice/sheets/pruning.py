"""The worksheet on pruning: reduced-error pruning, and one weakest-link step, on the same tree."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from mlnotes._language import say
from mlnotes._text import counted, listed, number
from mlnotes.practice.sheets import trees
from mlnotes.practice.sheets.dice import Dice
from mlnotes.practice.sheets.gains import DECIMALS, is_varied, no_yes
from mlnotes.practice.sheets.paper import Draft, Task, all_apart, clauses, clear_winner, numbered
from mlnotes.practice.sheets.stories import Story, labelled_table
from mlnotes.practice.sheets.words import classes, plain
from mlnotes.tables import Table
from mlnotes.trees import ID3, Node
from mlnotes.trees.core.text import outcome
from mlnotes.trees.pruning.cost_complexity import by_error, weakest_links
from mlnotes.trees.pruning.links import Link
from mlnotes.trees.pruning.reduced_error import Trial
from mlnotes.working.formula import Formula
from mlnotes.working.steps import Grid, Step, Text, Verbatim

LETTERS = "ABC"
VALIDATION_SIZE = 6
VALIDATION_TRIES = 20  # a good tree is rare, so it gets several validation sets
NOISE = 0.15
Names = dict[int, str]  # the letter of each internal node, by its id


def pruning_sheet(dice: Dice, story: Story) -> Draft | None:
    table = labelled_table(dice, story.some(0, 1, 2), story.label[0], dice.pick([10, 11, 12]))
    if not (_can_be_fitted(table) and is_varied(table, story)):
        return None
    model = ID3().fit(*table.split())
    nodes = [node for node in model.root_.walk() if node.children]
    if len(nodes) != len(LETTERS) or not trees.is_workable(model):
        return None
    links = [_link(node, len(table)) for node in nodes]
    strengths = [link.strength for link in links]
    has_majorities = all(2 * node.error < node.weight for node in nodes)
    if not (has_majorities and all_apart(strengths) and min(strengths) < strengths[0]):
        return None
    if not all(clear_winner(test.gain for test in node.decision.considered) for node in nodes):
        return None
    validation = _validation_set(dice, story, model)
    if validation is None:
        return None
    names = dict(zip([node.id for node in nodes], LETTERS, strict=True))
    alpha = dice.pick([a for a in (0.01, 0.02, 0.06, 0.1, 0.12) if all_apart([a, min(strengths)])])
    given: list[Step] = [
        Text(
            say("ID3 grew this tree from them. A leaf shows its class and its number of examples.")
        ),
        _drawing(model.root_, names),
        Text(say("These {n} further examples are the validation set.", n=len(validation))),
        numbered(validation),
    ]
    tasks = [
        _validation_task(model, validation),
        _reduced_error_task(model, validation, names),
        _weakest_link_task(model, links, names),
        _cost_task(model, alpha, names),
    ]
    rules = say("A pruned node predicts the majority class of its training examples.")
    return Draft(table, story.told(table, rules, say(DECIMALS)), tasks, given, validation)


def _link(node: Node, m: int) -> Link:
    leaves = node.leaves()
    return Link(node.id, node.error / m, sum(leaf.error for leaf in leaves) / m, len(leaves))


def _can_be_fitted(table: Table) -> bool:
    """Whether one class leads, and no two examples differ in their class alone."""
    rows, (no, yes) = {tuple(row.values()) for row in table.rows()}, no_yes(table.split()[1])
    return no != yes and len({row[:-1] for row in rows}) == len(rows)


def _validation_set(dice: Dice, story: Story, model: Any) -> Table | None:
    """Examples that need no special rule, and prune some of the tree without a tie at any node."""
    columns, root = story.some(0, 1, 2), model.root_
    rows = [dict(zip(columns, row, strict=True)) for row in product(*columns.values())]
    stops = [(row, _stop(model, row)) for row in rows]
    usable = [(row, stop) for row, stop in stops if not stop.children]
    no, yes = classes()
    opposite = {no: yes, yes: no}
    for _ in range(VALIDATION_TRIES):
        drawn = dice.shuffled(usable)[:VALIDATION_SIZE]
        # The labels are those of a smaller tree, with some noise, so the full tree has overfitted.
        spurious = dice.pick([node for node in root.walk() if node.children][1:])
        truth = [(spurious if leaf in spurious.leaves() else leaf).prediction for _, leaf in drawn]
        y = [opposite[label] if dice.share() < NOISE else label for label in truth]
        X = {name: [plain(row[name]) for row, _ in drawn] for name in columns}
        *below, top = trials = _trials(model.reduced_error_pruned(X, y))
        is_decided = all(trial.as_leaf != trial.as_subtree for trial in trials)
        if is_decided and any(trial.pruned for trial in below) and not top.pruned:
            return Table(X | {story.label[0]: y})
    return None


def _trials(pruned: Any) -> list[Trial]:
    return [step for step in pruned.pruning_ if isinstance(step, Trial)]


def _follow(model: Any, row: dict[str, Any]) -> tuple[list[str], Node]:
    example = model.fit_record().encode({name: [plain(value)] for name, value in row.items()})
    return trees.follow(model.root_, example)


def _stop(model: Any, row: dict[str, Any]) -> Node:
    return _follow(model, row)[1]


def _drawing(root: Node, names: Names) -> Verbatim:
    def lines(node: Node, way: str, depth: int) -> Iterator[str]:
        if not node.children:
            yield way + outcome(node)
            return
        no, yes = node.counts
        yield way + say("node {name} ({no:g} no, {yes:g} yes)", name=names[node.id], no=no, yes=yes)
        for condition, child in zip(node.conditions, node.children, strict=True):
            yield from lines(child, f"{'|   ' * depth}{condition}: ", depth + 1)

    return Verbatim("\n".join(lines(root, "", 1)))


def _validation_task(model: Any, validation: Table) -> Task:
    X, y = validation.split()
    said = model.predict(X)
    errors = int((said != y).sum())
    rows = [
        [
            i + 1,
            listed(_follow(model, row)[0]),
            said[i],
            y[i],
            say("wrong", context="sheet") * int(said[i] != y[i]),
        ]
        for i, row in enumerate(X.rows())
    ]
    return Task(
        say("Classify each validation example with the full tree. How many errors does it make?"),
        say("{errors}.", context="sheet", errors=counted(errors, "error")),
        {"validation errors": errors},
        [
            Grid(
                [
                    say("row", context="sheet"),
                    say("path", context="sheet"),
                    say("tree says", context="sheet"),
                    validation.names[-1],
                    say("result", context="sheet"),
                ],
                rows,
            )
        ],
        35,
    )


def _reduced_error_task(model: Any, validation: Table, names: Names) -> Task:
    pruned = model.reduced_error_pruned(*validation.split())
    trials, nodes = _trials(pruned), {node.id: node for node in model.root_.walk()}
    stops = [_stop(model, row) for row in validation.split()[0].rows()]
    figures: dict[str, float | str] = {}
    working: list[Step] = [Text(say("Each step uses the tree as the earlier steps have left it."))]
    rows, verdicts = [], []
    for trial in trials:
        node, name = nodes[trial.node], names[trial.node]
        reaching = listed([str(i) for i, stop in enumerate(stops, 1) if stop in node.leaves()])
        verdict = say("prune", context="sheet") if trial.pruned else say("keep", context="sheet")
        rows.append([name, reaching, trial.as_subtree, node.prediction, trial.as_leaf, verdict])
        verdicts.append(
            say("prune {name}", context="sheet", name=name)
            if trial.pruned
            else say("keep {name}", context="sheet", name=name)
        )
        figures[f"verdict({name})"] = verdict
    header = [
        say("node", context="sheet"),
        say("examples", context="numbers"),
        say("subtree errors", context="sheet"),
        say("leaf says", context="sheet"),
        say("leaf errors", context="sheet"),
        say("verdict", context="sheet"),
    ]
    working += [Grid(header, rows), _drawing(pruned.root_, names)]
    errors = trials[-1].as_subtree
    return Task(
        say(
            "Apply reduced-error pruning. From the bottom up, compare the validation errors of "
            "each subtree with those of a leaf in its place. Draw the tree that is left, and "
            "count its validation errors."
        ),
        say(
            "In order: {verdicts}. The tree has {leaves} and makes {errors}.",
            verdicts=listed(verdicts),
            leaves=counted(pruned.n_leaves_, "leaf", "leaves"),
            errors=counted(errors, "error"),
        ),
        figures | {"leaves": pruned.n_leaves_, "validation errors after pruning": errors},
        working,
        75,
    )


def _weakest_link_task(model: Any, links: list[Link], names: Names) -> Task:
    m, strengths = model.root_.weight, {names[link.node]: link.strength for link in links}
    weakest = min(links, key=lambda link: link.strength)
    values = clauses(
        say("{score} for {name}", context="node", score=number(round(g, 12)), name=name)
        for name, g in strengths.items()
    )

    def working() -> Iterator[Step]:
        yield Text(say("The full tree's leaves are pure, so every subtree has a risk of 0."))
        for link in links:
            name, errors = names[link.node], round(link.as_leaf * m)
            yield Text(
                say(
                    "As a leaf, {name} makes {errors}. Its subtree has {leaves} leaves.",
                    name=name,
                    errors=counted(errors, "training error"),
                    leaves=link.n_leaves,
                )
            )
            parts = errors, m, round(link.as_subtree * m), m, link.n_leaves, link.strength
            yield Formula("g({}) = ({}/{} − {}/{})/({} − 1) = {}", name, *parts)

    return Task(
        say(
            "Go back to the full tree, for cost-complexity pruning. The risk R counts training "
            "errors as a share of all {m:g} examples. For each internal node t, find g(t): the "
            "risk that its subtree saves for each leaf that it adds. Which node is the weakest "
            "link?",
            m=m,
        ),
        say("g is {values}. The weakest link is {name}.", values=values, name=names[weakest.node]),
        {f"g({name})": g for name, g in strengths.items()} | {"weakest link": names[weakest.node]},
        working(),
        55,
    )


def _cost_task(model: Any, alpha: float, names: Names) -> Task:
    m, (full, cut, *_) = model.root_.weight, weakest_links(model.root_, by_error)
    subtrees = {"full": full, "pruned": cut}
    costs = {name: tree.risk + alpha * tree.n_leaves for name, tree in subtrees.items()}
    cheaper = min(costs, key=costs.__getitem__)
    called = {"full": say("full", context="subtree"), "pruned": say("pruned", context="subtree")}

    def working() -> Iterator[Step]:
        yield _drawing(model.root_.copy(cut={link.node for link in cut.cut}), names)
        for name, tree in subtrees.items():
            parts = round(tree.risk * m), m, alpha, tree.n_leaves, costs[name]
            yield Formula(say("cost({}) = {}/{} + {} × {} = {}"), called[name], *parts)
        yield Text(
            say(
                "The costs are equal at α = g = {g}, and {alpha} is above it."
                if alpha > cut.alpha
                else "The costs are equal at α = g = {g}, and {alpha} is below it.",
                g=number(cut.alpha),
                alpha=alpha,
            )
        )

    return Task(
        say(
            "Prune the weakest link. At α = {alpha}, find the cost R(T) + α|T| of the full tree "
            "and of the pruned one, where |T| is the number of leaves. Which costs less?",
            alpha=alpha,
        ),
        say(
            "The full tree costs {full} and the pruned one {pruned}, so the {cheaper} tree costs "
            "less.",
            full=number(costs["full"]),
            pruned=number(costs["pruned"]),
            cheaper=called[cheaper],
        ),
        {f"cost({name})": cost for name, cost in costs.items()} | {"cheaper": cheaper},
        working(),
        45,
    )
