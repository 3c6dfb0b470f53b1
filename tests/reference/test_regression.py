"""The regressions against results recorded from R and scikit-learn, and NIST's certified ones."""

import pytest

from tests.reference import compare_regression as compare
from tests.reference.cases import FOLDER, cases

CHECKS = [
    pytest.param(comparison, case, allowed, id=f"{comparison.__name__}-{case}")
    for _, _, pattern, comparison, allowed in compare.COMPARISONS
    for case in cases(pattern)
]
# The prostate data cannot be redistributed, so only a fuller folder has this table.
if any((FOLDER / "expected").glob("esl_table_3_2__*")):
    CHECKS += [pytest.param(compare.esl, case, 1e-9, id="esl") for case in cases("esl_table_3_2*")]
    CHECKS += [
        pytest.param(compare.esl_shrunk, case, 1e-9, id="esl") for case in cases("esl_table_3_3*")
    ]


@pytest.mark.parametrize(("comparison", "case", "allowed"), CHECKS)
def test_agrees(comparison, case, allowed):
    assert comparison(case) <= allowed


@pytest.mark.parametrize("case", cases("nist_certified__*"), ids=repr)
def test_nist_is_within_one_digit_of_r(case):
    digits = compare.nist_digits(case)
    coefficients, errors = digits.pop("R")
    for ours in digits.values():
        assert ours[0] >= coefficients - 1
        assert ours[1] >= errors - 1


def test_the_agreement_page_gets_a_row_for_each_comparison():
    rows = compare.agreement() + compare.accuracy()
    assert len(rows) == len(compare.COMPARISONS) + 2
    assert all(row.cases > 0 and "inf" not in row.closeness for row in rows)
