"""The working of stepwise selection: every round, with the moves that it weighed."""

import math

from mlnotes._checks import check_number
from mlnotes._language import later, say, with_commas
from mlnotes._text import figures, label, number
from mlnotes.regression import Stepwise
from mlnotes.regression.inputs import TrainingSet
from mlnotes.regression.selection import TIE, Move, Round
from mlnotes.working.formula import in_units
from mlnotes.working.narrators import narrates
from mlnotes.working.regression import phrases
from mlnotes.working.regression.frame import titled
from mlnotes.working.regression.phrases import Steps
from mlnotes.working.steps import Heading, Text, named


@narrates(Stepwise)
@titled(later("Stepwise regression"))
def each_round(model: Stepwise, training: TrainingSet, rounds: int = 30) -> Steps:
    check_number(rounds, "rounds", at_least=0, whole=True)
    m = len(training.y) if training.weights is None else round(training.weights.sum())
    if training.weights is not None:
        yield Text(
            say("An example with sample weight w counts as w examples, in m and in the RSS.")
        )
    yield from _rule(model, m)
    size = 1e-8 * model.history_[0].rss  # so that an exact fit shows an RSS of 0
    for count, record in enumerate(model.history_[:rounds], 1):
        yield Heading(say("Round {n}", n=count), 2)
        rss = figures(phrases.tidy(record.rss, size))
        if features := with_commas(map(named, record.selected)):
            yield Text(
                say("The model holds {features}, and RSS = {rss}.", features=features, rss=rss)
            )
        else:
            yield Text(say("The model holds only the intercept, and RSS = {rss}.", rss=rss))
        if model.criterion == "f":
            yield from _by_f_test(record, model, size)
        else:
            yield from _by_criterion(record, model.criterion.upper(), m, size)
    if len(model.history_) > rounds:
        yield Text(
            say("There are {n} rounds in all. Pass rounds= to see more.", n=len(model.history_))
        )
    yield Heading(say("The chosen model"), 2)
    yield phrases.fitted_line(model, training)


def _rule(model: Stepwise, m: int) -> Steps:
    if model.criterion == "f":
        yield Text(
            say(
                "Test each move by comparing the smaller model with the larger, which has k "
                "parameters. There are m = {m} examples.",
                m=m,
            )
        )
        if model.coding_.factors:
            yield Text(
                say("The two differ by q parameters, since a feature's dummies move together.")
            )
            yield in_units(say("F = ((RSS(smaller) − RSS(larger)) / q) / (RSS(larger) / (m − k))"))
        else:
            yield in_units(say("F = (RSS(smaller) − RSS(larger)) / (RSS(larger) / (m − k))"))
    else:
        yield Text(say("Score a model of k parameters on m = {m} examples. Lower is better.", m=m))
        if model.coding_.factors:
            yield Text(say("A feature's dummy variables move together, and each is a parameter."))
        penalty = "2k" if model.criterion == "aic" else "k ln(m)"
        yield in_units(f"{model.criterion.upper()} = m ln(RSS/m) + {penalty}")


def _by_criterion(record: Round, name: str, m: int, size: float) -> Steps:
    penalty, k = 2 if name == "AIC" else math.log(m), (record.size or len(record.selected)) + 1
    if phrases.tidy(record.rss, size):
        parts = m, record.rss, m, penalty, k, record.score
        yield in_units(name + " = {} ln({}/{}) + {} × {} = {}", *parts)
    else:
        yield Text(say("The fit is exact, so the scores reflect only rounding and the penalty."))
    moves = sorted(record.moves, key=lambda move: round(move.score, 8))
    rows = [[_in_words(v), phrases.tidy(v.rss, size), v.score] for v in moves]
    if rows:
        yield phrases.shortened([say("move", context="in stepwise selection"), "RSS", name], rows)
    if record.chosen is None:
        yield Text(say("No move lowers {name}, so stop.", name=name))
    else:
        yield Text(say("The lowest {name} wins: {verdict}", name=name, verdict=_verdict(record)))


def _by_f_test(record: Round, model: Stepwise, size: float) -> Steps:
    moves = sorted(record.moves, key=lambda move: (move.action == "add", round(move.score, 8)))
    rows = [
        [_in_words(v), phrases.tidy(v.rss, size), number(v.f), number(math.exp(v.log_p))]
        for v in moves
    ]
    if rows:
        yield phrases.shortened(
            [say("move", context="in stepwise selection"), "RSS", "F", "p"],
            rows,
            len(record.selected) + 12,
        )
    if record.chosen is None:
        yield Text(say("No move passes its test and leads to a new model, so stop."))
    elif record.chosen.action == "add":
        yield Text(
            say(
                "The best addition has p below {level}: {verdict}",
                level=label(model.p_enter),
                verdict=_verdict(record),
            )
        )
    else:
        yield Text(
            say(
                "The weakest feature has p above {level}: {verdict}",
                level=label(model.p_remove),
                verdict=_verdict(record),
            )
        )


def _verdict(record: Round) -> str:
    chosen = record.chosen
    assert chosen is not None
    tied = sum(abs(move.score - chosen.score) <= TIE for move in record.moves) > 1
    return say(
        "{move}. It is the first of those that tie." if tied else "{move}.", move=_in_words(chosen)
    )


def _in_words(move: Move) -> str:
    return say("add {feature}" if move.action == "add" else "drop {feature}", feature=move.column)
