"""The working of trees and ensembles in Chinese: the same numbers, and no English."""

import pickle
import re
from functools import cache

import numpy as np
import pytest

from mlnotes import explain
from mlnotes._language import speaking
from mlnotes.ensembles import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from mlnotes.trees import C45, C50, CHAID, ID3, QUEST, CARTClassifier, CARTRegressor, TextbookTree
from tests.chinese import numbers

SYMBOLS = {"log", "ln", "exp", "min", "inf", "Levene"}
PYTHON_NAMES = {
    "max_depth",
    "feature_order",
    "class_order",
    "prune_ties",
    "True",
    "False",
    "AdaBoost",
}


def examples(kind, m=90, seed=0):
    """A noisy table with Chinese names, and a target of two or three classes or of numbers."""
    random = np.random.default_rng(seed)
    colour, size = random.integers(5, size=m), random.integers(2, size=m)
    weight = random.integers(12, size=m)
    score = (colour % 3) + size + weight / 6 + random.normal(0, 0.7, m)
    X = {
        "颜色": ["红橙黄绿蓝"[i] for i in colour],
        "大小": ["小大"[i] for i in size],
        "个头": ["小大"[i] for i in size],
        "重量": weight.astype(float).tolist(),
    }
    if kind == "categories":
        X["重量"] = ["轻中重"[i // 4] for i in weight]
    if kind == "missing":
        for name in ("颜色", "大小", "重量"):
            X[name] = [None if random.random() < 0.15 else value for value in X[name]]
    if kind == "numbers":
        return X, score.round(1)
    return X, ["甲乙丙"[i] for i in np.digitize(score, [1.8, 3] if kind == "three" else [2.3])]


def fit(model, kind, m=90):
    return model.fit(*examples(kind, m))


def validated(**options):
    X_val, y_val = examples("categories", 12, seed=1)
    return TextbookTree(**options).fit(*examples("categories", 40), X_val=X_val, y_val=y_val)


def too_close_to_cut():
    with pytest.warns(UserWarning, match="C4.5"):
        return C45().fit({"重量": np.arange(8) * 1e-6}, list("甲甲甲甲乙乙乙乙"))


MODELS = {
    "ID3": lambda: fit(ID3(), "categories"),
    "ID3, stopped early": lambda: fit(ID3(purity=0.8, max_depth=2), "categories"),
    "ID3, pruned": lambda: fit(ID3(), "categories").reduced_error_pruned(
        *examples("categories", 30, seed=1)
    ),
    "C4.5": lambda: fit(C45(), "missing"),
    "C4.5, textbook": lambda: fit(C45(textbook=True), "three"),
    "C4.5, close values": too_close_to_cut,
    "C5.0": lambda: fit(C50(winnow=True), "missing"),
    "C5.0, ungrouped": lambda: fit(C50(subsets=False), "three", 200),
    "C5.0, merged leaves": lambda: fit(C50(), "three", 200),
    "C5.0, rules": lambda: fit(C50(rules=True), "two"),
    "C5.0, no rules": lambda: fit(C50(rules=True, min_cases=50), "two"),
    "C5.0, boosted": lambda: fit(C50(trials=3), "three"),
    "C5.0, costs": lambda: fit(C50(trials=2, costs=[[0, 1], [3, 0]]), "two"),
    "CART": lambda: fit(CARTClassifier(min_samples_leaf=4, ccp_alpha=0.01), "missing"),
    "CART, entropy": lambda: fit(CARTClassifier("entropy", min_samples_split=20), "three"),
    "CART, regression": lambda: fit(CARTRegressor(max_depth=3, ccp_alpha="cv", cv=3), "numbers"),
    "CHAID": lambda: fit(CHAID(), "missing", 200),
    "CHAID, unadjusted": lambda: fit(CHAID(bonferroni=False), "three"),
    "QUEST": lambda: fit(QUEST(cv=3), "missing"),
    "QUEST, three classes": lambda: fit(QUEST(prune=False), "three"),
    "textbook": lambda: fit(TextbookTree(), "two", 30),
    "textbook, gain ratio": lambda: fit(TextbookTree("gain_ratio"), "missing", 30),
    "textbook, Gini": lambda: fit(TextbookTree("gini", True, feature_order=["个头"]), "three", 30),
    "textbook, error": lambda: fit(TextbookTree("error"), "categories", 30),
    "textbook, pre-pruned": lambda: validated(prune="pre"),
    "textbook, post-pruned": lambda: validated(prune="post"),
    "textbook, ties pruned": lambda: validated(prune="post", prune_ties=True),
    "AdaBoost": lambda: fit(AdaBoostClassifier(n_estimators=25), "two"),
    "SAMME": lambda: fit(AdaBoostClassifier(n_estimators=3, learning_rate=0.5), "three"),
    "forest": lambda: fit(RandomForestClassifier(25, oob_score=True, random_state=0), "three"),
    "forest, regression": lambda: fit(
        RandomForestRegressor(25, max_depth=2, oob_score=True, random_state=0), "numbers"
    ),
    "forest, whole set": lambda: fit(
        RandomForestClassifier(2, bootstrap=False, random_state=0), "missing"
    ),
    "a forest's tree": lambda: fitted("forest").estimators_[0],
    "gradient boosting": lambda: fit(
        GradientBoostingRegressor(n_estimators=4, subsample=0.5, random_state=0), "numbers"
    ),
    "gradient boosting, two": lambda: fit(GradientBoostingClassifier(n_estimators=2), "two"),
    "gradient boosting, three": lambda: fit(GradientBoostingClassifier(n_estimators=2), "three"),
    "a boosted tree": lambda: np.ravel(fitted("gradient boosting, two").estimators_)[0],
}


@cache
def fitted(name):
    return MODELS[name]()


def working(model, language):
    """The fit, and the predictions for training examples and for one with nothing known."""
    options = [{}, {"row": 0}, {"row": 5}]
    if "颜色" in getattr(model, "feature_names_in_", ()):
        options.append({"row": {"颜色": "紫", "大小": None, "个头": "大", "重量": None}})
    return "\n".join(str(explain(model, language=language, **each)) for each in options)


def english_in(text):
    words = re.findall(r"[A-Za-z_]*[A-Za-z][a-z][A-Za-z_]*", text)
    return set(words) - SYMBOLS - PYTHON_NAMES


@pytest.mark.parametrize("name", MODELS)
def test_the_numbers_are_the_same(name):
    english, chinese = working(fitted(name), "en"), working(fitted(name), "zh")
    assert chinese != english
    assert numbers(chinese) == numbers(english)


@pytest.mark.parametrize("name", MODELS)
def test_every_word_can_be_translated(name, pseudo_chinese):
    assert not english_in(working(fitted(name), "zh"))


@pytest.mark.parametrize("name", MODELS)
def test_a_model_does_not_keep_the_language_that_it_was_fitted_in(name):
    expected = working(fitted(name), "en")
    with speaking("zh"):
        model = pickle.loads(pickle.dumps(MODELS[name]()))
    assert working(model, "en") == expected


@pytest.mark.parametrize("name", ["ID3", "forest"])
def test_refusals_can_be_translated(name, pseudo_chinese):
    X, y = examples("categories", 5)
    X["重量"] = [None] * 5
    for data, options in [((X, y), {}), ((), {"row": X})]:
        with pytest.raises(ValueError, match="文") as refusal:
            explain(fitted(name), *data, language="zh", **options)
        assert not english_in(str(refusal.value))
