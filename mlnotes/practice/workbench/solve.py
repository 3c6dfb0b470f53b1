"""Apply one method to the reader's table, and note the Python that does the same."""

import warnings
from collections import Counter
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlnotes import explain
from mlnotes._checks import InputError, check_labels, in_quotes
from mlnotes._language import say, sentences, with_commas
from mlnotes._text import counted, figures, label, number
from mlnotes.ensembles.ensemble import Ensemble
from mlnotes.estimator import Classifier
from mlnotes.evaluation import confusion_matrix
from mlnotes.practice.wording import in_the_pages_words
from mlnotes.practice.workbench import metrics
from mlnotes.practice.workbench.diverging import Divergence
from mlnotes.practice.workbench.figures import Figure, of_bins, of_model, of_roc
from mlnotes.practice.workbench.limits import check_size
from mlnotes.practice.workbench.method import Method, typed_label
from mlnotes.practice.workbench.script import arguments, explaining, literal
from mlnotes.practice.workbench.table import Source
from mlnotes.regression import DivergenceError, LocallyWeighted
from mlnotes.tables import Table
from mlnotes.working.steps import Grid, Heading, Step, Text

COLUMNS_WORKED = 12
LOCAL_ROWS = 250
TERMS_SHOWN = 30


@dataclass
class Question:
    """A method, the options as they were typed, and the table to use it on."""

    method: Method
    typed: dict[str, Any]
    source: Source
    target: str

    @property
    def table(self) -> Table:
        return self.source.read()

    @property
    def settings(self) -> dict[str, Any]:
        return self.method.settings(self.typed)

    @property
    def others(self) -> list[str]:
        return [name for name in self.table if name != self.target]


@dataclass
class Solution:
    """The answer in brief, its working, and the lines of Python that print that working."""

    summary: list[Step]
    working: list[Step]
    code: list[str]
    figures: list[Figure] = field(default_factory=list)
    model: Any = None
    imports: list[str] = field(default_factory=list)  # in place of the method's own


def solve(question: Question) -> Solution:
    solvers = {
        "model": _fit,
        "columns": _measure_columns,
        "labels": _measure_target,
        "counts": _measure_target,
        "options": _measure_options,
        "bins": _bin,
        "predictions": _score_predictions,
        "scores": _score_ranking,
    }
    with _naming(y=question.target):
        return solvers[question.method.takes](question)


def _fit(question: Question) -> Solution:
    method, target = question.method, question.target
    extent: dict[str, Any] = dict(method.extent(question.typed))
    X, y = question.table.split(target)
    settings, validation = _with_the_tables_labels(question.settings, y), _validation(question)
    code = [f"X, y = table.split({literal(target)})"]
    model = method.subject(**settings)
    check_size(model, X, y, target)
    try:
        model.fit(X, y, **validation)
    except DivergenceError:
        if model.learning_rate is None:
            raise
        return _diverged(Divergence(model, X, y, **extent), code)
    every = 1
    if isinstance(model, LocallyWeighted):
        every = -(-len(y) // LOCAL_ROWS)  # it fits a line for each example, so judge it on fewer
        [extent["query"]] = X[len(y) // 2].rows()
    actual, fitted = y[::every], model.predict(X[::every])
    verdict = sentences([_size(model), _goodness(model, actual, fitted, len(y))])
    summary = [Text(verdict), *_coefficients(model, X.names)]
    summary += _about_the_ensemble(model, X.names) if isinstance(model, Ensemble) else []
    data = ", ".join(["X, y", *(f"{name}={name}" for name in validation)])
    code += [f"X_val, y_val = validation.split({literal(target)})"] if validation else []
    code += [
        f"model = {method.name}({arguments(**settings)}).fit({data})",
        explaining("model, X, y", **extent),
    ]
    if validation:
        right = model.predict(validation["X_val"]) == validation["y_val"]
        summary.append(
            Text(
                say(
                    "It gets {right} of the {m} validation examples right.",
                    right=right.sum(),
                    m=len(right),
                )
            )
        )
        code.append(f"print({literal(say('Validation accuracy:'))}, model.score(X_val, y_val))")
    if "query" in extent:
        summary.append(Text(say("One query is worked below. For another, predict a new example.")))
    drawn = of_model(model, X, y, target, (fitted, actual))
    return Solution(summary, [explain(model, X, y, **extent)], code, drawn, model)


def _validation(question: Question) -> dict[str, Any]:
    """The arguments of `fit` that hold the validation examples."""
    _, examples = question.source.tables
    if examples is not None:
        return dict(zip(("X_val", "y_val"), examples.split(question.target), strict=True))
    if question.method.validates and question.settings.get("prune"):
        raise InputError(
            say("are needed for pruning."), say("Give some below."), subject="validation"
        )
    return {}


def _with_the_tables_labels(settings: dict[str, Any], y: np.ndarray) -> dict[str, Any]:
    """A class is typed as text, but may be a number in the table."""
    if "class_order" not in settings:
        return settings
    classes = {label(value): value for value in set(y.tolist())}
    typed = settings["class_order"]
    return settings | {"class_order": [typed_label(name, classes) for name in typed]}


def _diverged(divergence: Divergence, code: list[str]) -> Solution:
    warnings.warn(divergence.caution(), stacklevel=1)
    return Solution(
        divergence.summary(),
        list(divergence.working()),
        code + divergence.code(),
        [divergence.figure()],
        imports=["import numpy as np", "from mlnotes.regression.descent import descend, loss"],
    )


def _size(model: Any) -> str:
    if (voters := len(getattr(model, "trees_", []))) > 1:
        return say("The model is a vote of {voters} classifiers.", voters=voters)
    if getattr(model, "rules", False):
        return say("The model is a set of rules, {n} in all.", n=len(model.rules_))
    if isinstance(model, Ensemble):
        return say("The model combines {trees}.", trees=counted(_trees_in(model), "tree"))
    if leaves := getattr(model, "n_leaves_", None):
        return say("The tree has {leaves}.", leaves=counted(leaves, "leaf", "leaves"))
    return ""


def _goodness(model: Any, y: np.ndarray, fitted: np.ndarray, rows: int) -> str:
    if isinstance(model, Classifier):
        right = np.sum(fitted == y)
        return say("It gets {right} of its {m} training examples right.", right=right, m=len(y))
    y = y.astype(float)
    left, total = np.sum((y - fitted) ** 2), np.sum((y - y.mean()) ** 2)
    left = left if left > 1e-24 * (y @ y) else 0  # an exact fit, but for rounding
    examples = say(
        "{some} of the {m} training examples" if len(y) < rows else "the {m} training examples",
        some=len(y),
        m=rows,
    )
    if not total > 0:
        return say("On {examples}, the RSS is {rss}.", examples=examples, rss=figures(left))
    r2 = number(round(1 - left / total, 12))
    return say(
        "On {examples}, the RSS is {rss} and R² is {r2}.",
        examples=examples,
        rss=figures(left),
        r2=r2,
    )


def _coefficients(model: Any, names: list[str]) -> list[Step]:
    if not hasattr(model, "coef_"):
        return []
    terms = [say("intercept"), *getattr(model, "terms_", names)]
    theta = np.column_stack([np.atleast_1d(model.intercept_), np.atleast_2d(model.coef_)])
    header = [say("coefficient")]
    if isinstance(model, Classifier):  # with two classes, only the second has coefficients
        header = [
            say("coefficient for {name}", name=label(c)) for c in model.classes_[-len(theta) :]
        ]
    rows = [[term, *map(figures, row)] for term, row in zip(terms, theta.T, strict=True)]
    more = [["…"] * (1 + len(header))] if len(rows) > TERMS_SHOWN else []
    return [Grid([say("term", context="of a model"), *header], [*rows[:TERMS_SHOWN], *more])]


def _trees_in(ensemble: Any) -> int:
    """Gradient boosting has a row of trees for each round."""
    return np.array(ensemble.estimators_, dtype=object).size


def _about_the_ensemble(model: Any, names: list[str]) -> list[Step]:
    steps: list[Step] = []
    if np.isfinite(score := getattr(model, "oob_score_", np.nan)):
        words = say(
            "Its out-of-bag accuracy, a fairer guide to new examples, is {score}."
            if isinstance(model, Classifier)
            else "Its out-of-bag R², a fairer guide to new examples, is {score}.",
            score=number(score),
        )
        steps.append(Text(words))
    ranked = sorted(zip(names, model.feature_importances_, strict=True), key=lambda pair: -pair[1])
    return [*steps, Grid([say("feature"), say("importance")], ranked[:TERMS_SHOWN])]


def _score_predictions(question: Question) -> Solution:
    method, table, target = question.method, question.table, question.target
    name = _beside_the_target(question, "y_pred") or metrics.predictions_column(table, target)
    classes = metrics.classes_in(table, target, name)
    is_matrix = method.subject is confusion_matrix
    settings = {} if is_matrix else metrics.averaging(classes, **question.settings)
    with _naming(y_true=target, y_pred=name):
        result = method.subject(table[target], table[name], **settings)
    if is_matrix:
        right, m = result.trace(), len(table)
        found = say(
            "{right} of the {m} predictions are right, so the accuracy is {accuracy}.",
            right=right,
            m=m,
            accuracy=number(right / m),
        )
    else:
        found = say(
            "{metric}, {how}: {score}.",
            metric=say(method.label),
            how=metrics.described(settings),
            score=number(result),
        )
    where = say(
        "The actual classes are in {target}, and the predicted in {name}.", target=target, name=name
    )
    return Solution(
        [Text(sentences([where, found]))],
        [explain(method.subject, table[target], table[name], **settings)],
        [explaining(method.name, _column(target), _column(name), **settings)],
    )


def _score_ranking(question: Question) -> Solution:
    method, table, target = question.method, question.table, question.target
    numeric = [name for name in question.others if table.is_numeric(name)]
    finest = max(numeric, key=lambda name: len(np.unique(table[name])), default=None)
    name = _beside_the_target(question, "y_score") or finest
    if name not in numeric:
        raise InputError(
            say("must be a column of numbers."), subject=say("The scores"), field="y_score"
        )
    classes = metrics.classes_in(table, target)
    positive, actual = metrics.ranked(table[target], classes, **question.settings)
    with _naming(y_score=name):
        auc = method.subject(actual, table[name])
    summary = Text(
        say(
            "The scores are in {name}. The positive class is {positive}, which the working calls "
            "True. AUC: {auc}.",
            name=name,
            positive=label(positive),
            auc=number(auc),
        )
    )
    code = [
        f"is_positive = {_column(target)} == {literal(positive)}",
        explaining(method.name, "is_positive", _column(name)),
    ]
    working = explain(method.subject, actual, table[name])
    return Solution([summary], [working], code, [of_roc(actual, table[name].astype(float))])


def _beside_the_target(question: Question, option: str) -> str:
    """The column that an option names, if it names one."""
    name: str = question.typed.get(option, "")
    if name == question.target:
        raise InputError(
            say("Column {name} is the target.", name=in_quotes(name)),
            say("Choose another."),
            field=option,
        )
    return name


def _measure_columns(question: Question) -> Solution:
    method, table, settings = question.method, question.table, question.settings
    names = [question.typed["x"]] if question.typed.get("x") else question.others
    if not names:
        raise InputError(say("The table has no column besides the target."), say("Add a feature."))
    targets = [question.target] if method.needs_target else []
    scores, working = [], list[Step]()
    for name in names:
        columns = [table[name], *(table[target] for target in targets)]
        with _naming(x=name):
            scores.append([name, round(method.subject(*columns, **settings), 12)])
        if len(scores) <= COLUMNS_WORKED:
            _, *steps = explain(method.subject, *columns, **settings)
            title = say("{measure}, with X = {name}", measure=say(method.label), name=name)
            working += [Heading(title), *steps]
    summary: list[Step] = [Grid([say("feature"), say(method.label).lower()], scores)]
    if numeric := [name for name in names if table.is_numeric(name)]:
        which = with_commas(numeric)
        summary.append(
            Text(say("Each distinct number in {names} counts as a branch.", names=which))
        )
    if len(names) > COLUMNS_WORKED:
        summary.append(
            Text(
                say(
                    "The first {shown} are worked below. Choose any other above.",
                    shown=COLUMNS_WORKED,
                )
            )
        )
    call = explaining(method.name, "table[name]", *map(_column, targets), **settings)
    code = [f"for name in {literal(names[:COLUMNS_WORKED])}:", '    print(f"X = {name}")']
    return Solution(summary, working, [*code, f"    {call}"])


def _measure_target(question: Question) -> Solution:
    y, code = question.table[question.target], _column(question.target)
    if question.method.takes == "labels":
        return _measure(question, [(code, y)])
    check_labels(y, "y")
    counts = Counter(y.tolist())
    solution = _measure(question, [(f"list(Counter({code}).values())", list(counts.values()))])
    shown = [[label(value), count] for value, count in counts.items()][:TERMS_SHOWN]
    solution.working.insert(0, Grid([question.target, say("examples")], shown))
    return solution


def _measure_options(question: Question) -> Solution:
    keys = [option.name for option in question.method.options if option.kind == "column"]
    names = [_numeric_column(question, key, i) for i, key in enumerate(keys)]
    with _naming(**dict(zip(keys, names, strict=True))):
        return _measure(question, [(_column(name), question.table[name]) for name in names])


def _measure(question: Question, given: list[tuple[str, Any]]) -> Solution:
    """One number. `given` pairs each argument's code with its value."""
    method, settings, data = question.method, question.settings, [value for _, value in given]
    result = method.subject(*data, **settings)
    code = explaining(method.name, *(code for code, _ in given), **settings)
    summary = Text(say("{label}: {value}", label=say(method.label), value=number(result)))
    return Solution([summary], [explain(method.subject, *data, **settings)], [code])


def _bin(question: Question) -> Solution:
    method, table, settings = question.method, question.table, question.settings
    name = _numeric_column(question, "x", 0)
    names = [name, question.target] if method.needs_target else [name]
    columns = [table[name] for name in names]
    with _naming(x=name):
        cuts = method.subject(*columns, **settings)
    shown = [*map(label, cuts[:TERMS_SHOWN]), *["…"] * (len(cuts) > TERMS_SHOWN)]
    where = with_commas(shown)
    summary = Text(
        say("Cut {name} at {where}.", name=name, where=where)
        if cuts
        else say("No cut is made in {name}.", name=name)
    )
    code = explaining(method.name, *map(_column, names), **settings)
    y = table[question.target] if method.needs_target else None
    figure = of_bins(name, table[name].astype(float), y, cuts)
    return Solution([summary], [explain(method.subject, *columns, **settings)], [code], [figure])


def _numeric_column(question: Question, option: str, place: int) -> str:
    """The column that an option names, or else the table's first or second column of numbers."""
    table = question.table
    numeric = [name for name in table if table.is_numeric(name)]
    name = question.typed.get(option) or (numeric[place] if place < len(numeric) else None)
    if name is None or name not in numeric:
        cause = say(
            "must be a column of numbers, but the table has too few."
            if name is None
            else "must be a column of numbers, but {name} holds categories.",
            name=in_quotes(name),
        )
        raise InputError(cause, subject=option)
    return name


def _column(name: str) -> str:
    return f"table[{literal(name)}]"


def _naming(**columns: str) -> AbstractContextManager[None]:
    """Where a message speaks of an argument such as x or y, name the reader's own column."""
    return in_the_pages_words(
        {field: say("Column {name}", name=in_quotes(name)) for field, name in columns.items()}
    )
