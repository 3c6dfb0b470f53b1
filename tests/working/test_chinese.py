"""The workings of the measures, binnings, metrics and regressions, in Chinese."""

import math
import pickle
import re
import warnings
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest

from mlnotes import discretize, evaluation, explain, information, regression
from mlnotes._language import speaking
from mlnotes._text import width
from mlnotes.working.formula import Formula
from mlnotes.working.steps import LINE_WIDTH, Text
from tests.chinese import HAN

SYMBOLS = {"exp", "ln", "log", "max", "iter", "coef", "Wy"}

rng = np.random.default_rng(0)
WEATHER, PLAY, THREE = list("晴晴阴雨雨雨阴晴"), list("否否是是是否是否"), list("甲乙丙甲乙丙甲乙")
GUESS, SCORES = list("甲甲乙甲乙乙乙甲"), [0.1, 0.4, 0.4, 0.8, 0.7, 0.2, 0.9, 0.3]
PROBABILITIES = rng.dirichlet([1, 1, 1], 8)
HOURS, MARKS = [1, 2, 3, 4, 5, 6, 7, 8], [2, 3, 5, 4, 6, 9, 8, 12]
WEIGHTS = [1, 2, 1, 1, 3, 1, 1, 2]
MANY = list(range(120))
TABLES = {
    "numbers": {"时长": HOURS, "睡眠": [7, 5, 8, 6, 6, 9, 7, 8]},
    "categories": {"时长": HOURS, "天气": WEATHER},
    "deficient": {"时长": HOURS, "两倍": [2 * h for h in HOURS], "常数": [1] * 8},
    "wide": {f"特征{c}": rng.normal(size=8) for c in "子丑寅卯辰巳午未申酉戌亥天地"},
}


def measures():
    for base in (2, math.e, 10, 3):
        yield information.self_information, (0.25,), {"base": base}
    for measure in (information.entropy, information.gini, information.misclassification):
        yield measure, ([4, 0, 5],), {}
    for measure in (information.cross_entropy, information.kl_divergence):
        yield measure, ([1, 3], [2, 5]), {}
    for measure in (information.label_entropy, information.split_information):
        yield measure, (WEATHER,), {}
    for x, y in [(WEATHER, PLAY), (["晴"] * 8, PLAY), (MANY, MANY)]:
        yield information.gain_ratio, (x, y), {}
    yield information.conditional_entropy, (WEATHER, PLAY), {}
    yield information.information_gain, (WEATHER, PLAY), {}


def binnings():
    for x, bins in [([*HOURS, None], 3), ([1, 1, 1, 1], 2), (MANY, 30)]:
        yield discretize.equal_width, (x, bins), {}
        yield discretize.equal_frequency, (x, bins), {}
    yield discretize.equal_frequency, (HOURS, 2), {"sample_weight": WEIGHTS}
    for x, y in [(HOURS, PLAY), (HOURS, sorted(PLAY)), (MANY, [i // 5 for i in MANY])]:
        yield discretize.mdl, (x, y), {}
        yield discretize.chimerge, (x, y), {}


def metrics():
    for normalize in (None, "true", "pred", "all"):
        yield evaluation.confusion_matrix, (PLAY, PLAY[::-1]), {"normalize": normalize}
    for score in (evaluation.precision_score, evaluation.recall_score, evaluation.f1_score):
        yield score, (PLAY, PLAY[::-1]), {"pos_label": "是"}
        yield score, (THREE, GUESS), {"average": "micro", "labels": ["丁"]}
        for average in ("macro", "weighted", "micro", None):
            yield score, (THREE, GUESS), {"average": average}
        yield score, (THREE, GUESS), {"average": "macro", "zero_division": math.nan}
    auc = evaluation.roc_auc_score
    for data in [(PLAY, SCORES), (["是"] * 8, SCORES), ([i % 2 for i in MANY], MANY)]:
        yield auc, data, {}
    for way, average in [("ovr", "macro"), ("ovr", "micro"), ("ovo", "weighted")]:
        yield auc, (THREE, PROBABILITIES), {"multi_class": way, "average": average}
    yield auc, (GUESS, PROBABILITIES), {"multi_class": "ovr", "labels": list("甲乙丙")}


CALLS = [*measures(), *binnings(), *metrics()]
MODELS = [
    (regression.LinearRegression(), MARKS, {}),
    (regression.LinearRegression(fit_intercept=False), MARKS, {}),
    (regression.PolynomialRegression(degree=2), MARKS, {}),
    (regression.LocallyWeighted(tau=2), MARKS, {}),
    (regression.GradientDescent(max_iter=5), MARKS, {"steps": 1}),
    (regression.GradientDescent(tol=0.1, fit_intercept=False), MARKS, {"steps": 1}),
    (regression.GradientDescent(0.001, 2, tol=0.1, stop="step"), MARKS, {"steps": 1}),
    (regression.Ridge(), MARKS, {}),
    (regression.Lasso(alpha=0.1), MARKS, {}),
    (regression.ElasticNet(alpha=0.1, max_iter=1), MARKS, {}),
    (regression.ElasticNetCV(l1_ratio=[0.5, 1], alphas=4, cv=2), MARKS, {}),
    (regression.Stepwise(direction="forward"), MARKS, {"rounds": 2}),
    (regression.Stepwise(criterion="f"), MARKS, {}),
    (regression.LogisticRegression(), PLAY, {"learning_rate": 0.1, "steps": 2}),
    (regression.LogisticRegression(C=math.inf), sorted(PLAY), {}),
    (regression.LogisticRegression(max_iter=1), THREE, {}),
]


def english_in(text):
    return set(re.findall(r"(?<![A-Za-z])[A-Za-z][a-z]+(?![A-Za-z])", text)) - SYMBOLS


def numbers_in(working):
    text = str(working).replace("ones", "1")  # Chinese writes "a column of ones" with a figure
    return Counter(re.findall(r"−?\d+(?:\.\d+)?", text))


@pytest.fixture(scope="module")
def cases():
    """The arguments of `explain`. Every model is fitted in English."""
    found = list(CALLS)
    with warnings.catch_warnings(action="ignore"):
        for model, y, options in MODELS:
            for name, X in TABLES.items():
                weights = WEIGHTS if name == "categories" else None
                fitted = type(model)(**model.get_params()).fit(X, y, sample_weight=weights)
                found.append((fitted, (), options))
    return found


@pytest.mark.filterwarnings("ignore::mlnotes.regression.RankWarning")
def test_the_chinese_has_the_numbers_of_the_english(cases):
    for subject, data, options in cases:
        english, chinese = (explain(subject, *data, language=s, **options) for s in ("en", "zh"))
        assert numbers_in(chinese) == numbers_in(english), chinese


@pytest.mark.filterwarnings("ignore::mlnotes.regression.RankWarning")
def test_no_english_bypasses_the_catalogue(cases, pseudo_chinese):
    for subject, data, options in cases:
        working = explain(subject, *data, language="zh", **options)
        assert not english_in(str(working)), working


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: explain(3, language="zh"),
        lambda: explain(information.information_gain, WEATHER, PLAY[1:], language="zh"),
        lambda: explain(discretize.equal_width, WEATHER, 2, language="zh"),
        lambda: explain(evaluation.roc_auc_score, PLAY, [math.inf] * 8, language="zh"),
        lambda: explain(regression.Ridge().fit([[1], [2]], [1, 2]), [[1]], language="zh"),
        lambda: explain(regression.Ridge().fit([[1], [2]], [1, 2]), 1, 2, 3, 4, language="zh"),
    ],
)
def test_errors_are_translated(mistake, pseudo_chinese):
    with pytest.raises(ValueError, match="文") as caught:
        mistake()
    assert not english_in(re.sub(r"\w+_\w+", "", str(caught.value)))


@pytest.mark.parametrize(
    "arguments",
    [
        (regression.Ridge(),),
        (regression.Ridge().fit([[1], [2]], [1, 2]), [[1, 2]], [1]),
        (regression.Ridge().fit([[1], [2]], [1, 2]), [[1], [2]], [1]),
        (information.entropy, {"是": 1}),
        (information.entropy, [[1, 2], [3, 4]]),
        (information.information_gain, "是否", "是否"),
    ],
)
def test_errors_that_quote_python_are_translated_too(arguments, pseudo_chinese):
    with pytest.raises(ValueError, match="文"):
        explain(*arguments, language="zh")


def test_an_undefined_score_gives_no_warning_in_chinese_either(pseudo_chinese):
    with warnings.catch_warnings(action="error"):
        explain(evaluation.precision_score, [0, 1], [0, 0], language="zh")


def test_a_working_keeps_its_language():
    working = explain(information.information_gain, MANY, MANY, language="zh")
    with speaking("zh"):
        text = str(working)
    assert HAN.search(text)
    assert str(working) == str(pickle.loads(pickle.dumps(working))) == text


def test_a_run_of_chinese_is_one_name_in_a_formula():
    formula = Formula("熵 = 正例数/总数")
    assert r"\text{熵} = \frac{\text{正例数}}{\text{总数}}" in formula.to_markdown()
    fraction = ElementTree.fromstring(formula.to_html()).find(".//mfrac")
    assert [part.text for part in fraction] == ["正例数", "总数"]


@pytest.mark.parametrize("offset", range(30))
def test_chinese_is_wrapped_by_width(offset):
    words = "字" * offset + "按“天气”划分（见 learning_rate），增益为 −0.2467。" * 6
    with speaking("zh"):
        paragraph = Text(words)
    lines = paragraph.to_text().splitlines()
    assert "".join(lines).replace(" ", "") == words.replace(" ", "")
    assert all(LINE_WIDTH - 20 < width(line) <= LINE_WIDTH for line in lines[:-1])
    assert not any(line[0] in "，。）” " or line[-1] in "（“ " for line in lines)
    for whole in ("learning_rate", "−0.2467"):
        assert sum(line.count(whole) for line in lines) == 6


def test_english_that_quotes_chinese_is_broken_only_at_spaces():
    assert Text("Take " + "晴，" * 50).to_text() == "Take\n" + "晴，" * 50
