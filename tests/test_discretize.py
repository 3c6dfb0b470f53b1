import numpy as np
import pandas as pd
import pytest
from pytest import approx

from mlnotes import explain
from mlnotes.datasets import load
from mlnotes.discretize import chimerge, cutting, equal_frequency, equal_width, mdl, tally

DEGREES = load("shopping")["temperature"]
METHODS = {
    "equal_width": lambda x: equal_width(x, 2),
    "equal_frequency": lambda x: equal_frequency(x, 2),
    "mdl": lambda x: mdl(x, ["a", "b"][: len(x)] or ["a"]),
    "chimerge": lambda x: chimerge(x, ["a", "b"][: len(x)] or ["a"], 0.5),
}
every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


def test_the_temperatures_of_the_notes():
    assert equal_width(DEGREES, 3) == [13, 22]
    assert equal_frequency(DEGREES, 3) == [16.5, 22.5]


def test_equal_values_stay_together():
    assert equal_frequency([0] * 9 + [1], 4) == [0.5]
    assert equal_frequency([1, 2, 3], 100) == [1.5, 2.5]
    assert equal_frequency([1, 2, 3], 2) == [1.5]


@every_method
@pytest.mark.parametrize("x", [[5], [5, 5], [5, None]])
def test_one_value_has_no_cuts(method, x):
    assert method(x) == []


@every_method
@pytest.mark.parametrize("x", [[1e308, 1.5e308], [-1.5e308, 1.5e308]])
def test_huge_values_do_not_overflow(method, x):
    assert method(x) == [approx(x[0] / 2 + x[1] / 2)]


@every_method
def test_a_cut_parts_neighbouring_floats(method):
    low, high = 1 + 2**-52, 1 + 2**-51
    assert method([low, high]) == [low]


@every_method
@pytest.mark.parametrize(
    ("x", "message"),
    [
        (["cold", "hot"], "'cold' in row 1"),
        ([1, np.inf], "infinite in row 2"),
        ([None, None], "no known values"),
        ([], "no known values"),
        ([[1], [2]], "row 1"),
        (np.ones((2, 1)), "flat list"),
    ],
)
def test_bad_columns_are_refused(method, x, message):
    with pytest.raises(ValueError, match=message):
        method(x)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: equal_width([1, 2], 0), "bins must be"),
        (lambda: equal_width([1, 2], 10**9), "bins must be"),
        (lambda: equal_frequency([1, 2], 2.5), "bins must be"),
        (lambda: equal_frequency([1, 2], 2, [1]), "sample_weight has 1"),
        (lambda: equal_frequency([1, 2], 2, [1, -1]), "negative"),
        (lambda: chimerge([1, 2], ["a", "b"], 5), "alpha must be"),
        (lambda: mdl([1, 2], ["a"]), "y has 1"),
        (lambda: mdl([1, 2], ["a", None]), "row 2"),
        (lambda: mdl(range(5000), range(5000)), "fewer classes"),
    ],
)
def test_bad_settings_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_missing_rows_are_left_out():
    x, y = pd.Series([1, 2, None, 3, 7, 8, 9], dtype="Int64"), pd.Series(list("aacabbb"))
    assert equal_width(x, 2) == equal_frequency(x, 2) == mdl(x, y) == chimerge(x, y) == [5]


def test_one_class_has_no_cuts():
    assert mdl([1, 2, 3], ["a"] * 3) == chimerge([1, 2, 3], ["a"] * 3) == []


def test_mdl_takes_the_lowest_of_tied_cuts_and_states_its_cost():
    [trial] = cutting(tally([1, 2, 3, 4], list("abba")))
    assert (trial.cut, trial.accepted) == (1.5, False)
    assert trial.cost == approx((np.log2(3) + np.log2(7) - 2 + 2 * 0.9182958) / 4)


@pytest.mark.parametrize(
    ("method", "setting", "phrases"),
    [
        (equal_width, 3, ["(31 − 4) / 3 = 9", "13 < x ≤ 22      5"]),
        (equal_frequency, 3, ["12/3 = 4", "16.5 < x ≤ 22.5      4"]),
        (equal_frequency, 12, ["leaves 10 of 12 bins"]),
        (mdl, DEGREES > 20, ["at 19.5", "so the cut is made", "x > 19.5"]),
        (mdl, load("shopping")["shopping"], ["stay together", "no cuts"]),
        (chimerge, DEGREES > 20, ["Bins left: 2", "4 to 18", "12.00", "x > 19.5"]),
    ],
)
def test_the_working_shows_the_arithmetic(method, setting, phrases):
    text = " ".join(explain(method, DEGREES, setting).to_text().split("\n"))
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_a_long_working_says_what_it_leaves_out():
    x, y = [None, *range(400)], np.random.default_rng(0).integers(2, size=401)
    text = str(explain(chimerge, x=x, y=y, alpha=0.1))
    assert "1 of 401" in text
    assert "Only the last 20 of" in text
    assert len(text.splitlines()) < 100


def test_a_long_cut_is_rounded_unless_a_value_lies_beside_it():
    assert "4.3333 < x ≤ 7.6667 " in str(explain(equal_width, [1, 2, None, 11], 3))
    assert "4.33333333333 < x ≤ 7.6667 " in str(explain(equal_width, [1, 4.33332, 11], 3))
    assert "x ≤ 1234.567 " in str(explain(equal_width, [0, 2469.134], 2))
