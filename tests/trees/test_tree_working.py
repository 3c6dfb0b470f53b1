import pandas as pd
import pytest

from mlnotes import explain
from mlnotes.datasets import load
from mlnotes.trees import C45, ID3, CARTClassifier, CARTRegressor


def words(model, *data, **options):
    return " ".join(str(explain(model, *data, **options)).split())


@pytest.mark.parametrize(
    ("model", "data", "lines"),
    [
        (ID3(), "play", ["3/9 × 0 + 6/9 × 0.6500 = 0.4333", "rain 0:3 | 5:1 0.5577"]),
        (
            C45(),
            "weather_numeric",
            [
                "GR(outlook) = 0.2467/1.5774 = 0.1564",
                "0.1518 − log₂(7) / 14 = −0.0487",
                "84 13 1 –",
                "the gain is below average: windy",
                "leaf = 14 × U(5, 14) = 14 × 0.4829 = 6.7611",
            ],
        ),
        (C45(), "labor", ["goes down every branch", "Replace the subtree by a leaf"]),
        (
            CARTClassifier(max_depth=1),
            "kyphosis",
            ["19/81 × 0.4875 + 62/81 × 0.1748 = 0.2482", "0.3317 − 0.2482 = 0.0835"],
        ),
        (CARTClassifier(max_depth=1), "vote", ["decrease = 424/435 ×", "surrogate splits"]),
        (CARTRegressor(max_depth=1), "chickwts", ["feed count mean", "horsebean 10 160.2000"]),
        (
            CARTClassifier(max_depth=3, ccp_alpha="cv", ccp_risk="error"),
            "kyphosis",
            ["α = (0.2099 − 0.1728) / (2 − 1) = 0.0370", "limit = 0.2099 + 0.0452 = 0.2551"],
        ),
    ],
)
def test_the_arithmetic_is_written_out(model, data, lines):
    X, y = load(data).split()
    working = words(model.fit(X, y), X, y)
    assert [line for line in lines if line not in working] == []


def test_a_large_tree_is_cut_short_and_says_so():
    model = CARTRegressor().fit(*load("diabetes").split())
    assert words(model).count("Split on") == 7
    assert words(model, max_depth=1).count("Split on") == 1
    assert f"leaves out {model.n_leaves_ - 2} deeper splits" in words(model, max_depth=1)
    assert "Only the top is shown" in words(model)


def test_other_data_is_refused():
    X, y = load("play").split()
    model = ID3().fit(X, y)
    for data in [(X[:5], y[:5]), (X, y[::-1]), (X[::-1], y), (X, y, [2] * 9)]:
        with pytest.raises(ValueError, match="not the examples that the tree was fitted on"):
            explain(model, *data)


@pytest.mark.parametrize(
    ("model", "line"),
    [
        (ID3(categorical="all"), "Stop at this node"),
        (C45(), "P(no) = 0.2857 × 0 + 0.3571 × 1 + 0.3571 × 1 = 0.7143"),
        (CARTClassifier(), "Take the branch with the most examples"),
    ],
)
def test_a_path_says_what_became_of_a_row_with_no_branch(model, line):
    X, y = load("weather_numeric").split()
    X = X.drop("temperature") if isinstance(model, ID3) else X
    row = {"outlook": "foggy", "temperature": None, "humidity": 90, "windy": "TRUE"}
    if isinstance(model, CARTClassifier):
        row |= {"humidity": None, "windy": None}
    working = words(model.fit(X, y), row=row)
    assert line in working
    assert f"The prediction is {model.predict(row)[0]}" in working


def test_a_row_can_be_given_in_any_form():
    X, y = load("iris").split()
    model, row = CARTClassifier().fit(X, y), X.rows()[70]
    forms = [70, row, list(row.values()), X[70], pd.Series(row), pd.DataFrame([row])]
    assert len({words(model, row=form) for form in forms}) == 1
    with pytest.raises(ValueError, match="row must be"):
        explain(model, row=150)


@pytest.mark.parametrize("kind", [ID3, C45, CARTClassifier])
def test_a_users_words_stay_words(kind):
    working = explain(kind().fit({"<b>{}": ["<i>", "$x$"] * 3}, ["<u>", "b"] * 3))
    for text in (working.to_html(), working.to_markdown().split("```")[0]):
        assert not any(tag in text for tag in ("<b>", "<i>", "<u>"))


def test_a_regression_trees_working_is_in_the_targets_own_units():
    model = CARTRegressor(max_depth=1).fit({"x": [1, 2, 3, 4]}, [0, 20, 100, 120])
    assert "decrease = 2600 − 100 = 2500" in words(model)
    assert "x ≤ 2.5 2, 10 | 2, 110 2500" in words(model)


@pytest.mark.parametrize("pair", [(1.0000001, 1.0000002), (-5.0000002, -5.0000001), (1e9, 1e9 + 1)])
def test_a_printed_threshold_keeps_each_row_on_its_side(pair):
    [left, _] = CARTClassifier().fit({"x": pair}, [0, 1]).root_.labels
    assert pair[0] < float(left.removeprefix("≤ ")) < pair[1]


def test_a_misspelt_option_is_blamed_on_explain():
    with pytest.raises(TypeError, match=r"^explain\(\) got an unexpected keyword argument 'lang'"):
        explain(ID3().fit(*load("play").split()), lang="zh")
