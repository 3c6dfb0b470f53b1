"""The checker, and the messages about its tables, say in Chinese what they say in English."""

import html
import pickle
import re
import warnings

import pytest

from mlnotes._checks import InputError, check_number
from mlnotes._language import say, speaking
from mlnotes.datasets import load
from mlnotes.practice import diagnose
from mlnotes.practice.checker import page, search
from mlnotes.practice.checker.quantities import pose
from mlnotes.practice.wording import reworded
from mlnotes.tables import Table, read_table
from tests.chinese import HAN, numbers

PLAY, TV = load("play", "zh"), load("tv_constructed", "zh")
GAPS = Table({"色": [*"甲甲甲乙乙丙丙丙", None, None], "好": list("是是否否否是否是是否")})
LINE = Table({"甲": [1, 2, 4, 5, 7, 9], "乙": [3, 1, 4, 2, 7, 5], "丙": [3, 4, 9, 8, 16, 15]})
QUESTIONS = [
    (PLAY, "entropy", {}),
    (PLAY, "conditional entropy", {"column": "是否热"}),
    (GAPS, "gain", {"column": "色"}),
    (GAPS, "gain ratio", {"column": "色", "group": "甲"}),
    (PLAY, "gini", {"column": "是否下雨"}),
    (LINE, "split variance", {"column": "甲"}),
    (LINE, "split variance", {"column": "甲", "threshold": 4}),
    (TV, "split variance", {"column": "职业", "group": "上班族"}),
    (LINE, "descent step", {"coefficient": "乙", "learning_rate": 0.013, "theta": [1, 0.3, 2]}),
    (LINE, "ridge", {"coefficient": 0, "alpha": 1.7}),
    (LINE, "lasso", {"coefficient": "甲", "alpha": 0.7, "fit_intercept": False}),
]
SYMBOLS = {"log", "ln", "Var", "soft", "xlsx", "gbk", "utf", "data", "False"}
FAULTY_TABLES = [
    "\n",
    "甲,乙\n",
    "甲,乙\n1,2\n3\n4,5",
    "甲,乙\n1,2,3\n4,5\n6,7",
    "甲,乙\n是,否\n甲,乙\n否,是",
    "1,2\n3,4\n5,6",
    "甲,甲\n1,2\n3,4",
    "甲,,乙\n1,2,3\n4,5,6",
    "甲,乙\n1,2\n3,4\n合计,6",
    "甲,乙\n1,2\n3,4\n\n注释",
    "甲,乙\n1,2\n2,3\n3,4\n4,0。5",
    "甲\t乙\n1,500\t是\n2,500\t否",
    "甲,乙\n5%,是\n6元,否",
    "甲,乙\n是,1\n是。,2\n否,3",
    "甲,乙\n,1\n,2",
    "甲,乙\n01,是\n02,否\n02,是",
    "编号,乙\n1,是\n2,否\n3,是",
    "甲,乙\n1斤,是\n2斤,是\n3斤,否\n4斤,否\n5斤,是",
    "甲,乙\nNA,是\n1,NA\n2,否\n3,是",
    '甲,乙\n"是,1\n否,2',
    "甲,乙\n1,\x01",
    "@attribute 甲 real\n",
    b"PK\x03\x04",
]
FAULTY_QUESTIONS = [
    ("gain", {"answer": ""}),
    ("gain", {"answer": "（0.5）"}),
    ("gain", {"answer": "1，500"}),
    ("gain", {"column": "丙"}),
    ("gain", {"threshold": "99"}),
    ("gain", {"group": "丁"}),
    ("gain", {"threshold": "4", "group": "1"}),
    ("gini", {"threshold": "4"}),
    ("descent step", {"learning_rate": "-1"}),
    ("descent step", {"learning_rate": "1", "theta": "1；2"}),
    ("ridge", {"alpha": "-2"}),
]


def english_in(text):
    return set(re.findall(r"(?<![A-Za-z])[A-Za-z][a-z]+(?![A-Za-z])", text)) - SYMBOLS


def answers(table, quantity, options):
    """The right answer, one that nothing explains, and those of a spread of single mistakes."""
    right, *others = search.attempts(pose(table, quantity, None, options))
    results = {reading.names: reading.result for reading in others if len(reading.slips) == 1}
    return [f"{right.result:.1f}", "7", *(f"{x:.5f}" for x in [*results.values()][::6])]


def complaints(file):
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            read_table(file)
        except InputError as error:
            return f"{error}\n{reworded(error)}"
    return "\n".join(str(warning.message) for warning in caught)


def checked(quantity, table=LINE, **typed):
    needed = {"column": ""} if quantity == "gain" else {}
    return page.check({"text": table.to_markdown()}, quantity, {"answer": "0.55"} | needed | typed)


@pytest.mark.parametrize(("table", "quantity", "options"), QUESTIONS)
def test_the_finding_and_the_numbers_are_those_of_the_english(table, quantity, options):
    for answer in answers(table, quantity, options)[2:]:
        english = diagnose(table, quantity, answer, **options)
        chinese = diagnose(table, quantity, answer, **options, language="zh")
        assert (chinese.slips, chinese.confident) == (english.slips, english.confident)
        assert numbers(str(chinese)) == numbers(str(english))


@pytest.mark.parametrize(("table", "quantity", "options"), QUESTIONS)
def test_no_word_of_a_diagnosis_bypasses_translation(table, quantity, options, pseudo_chinese):
    for answer in answers(table, quantity, options):
        assert not english_in(str(diagnose(table, quantity, answer, **options, language="zh")))
    with speaking("zh"):
        for slip in pose(table, quantity, None, options).slips:
            assert not english_in(f"{slip.title()} {say(slip.words)}")


@pytest.mark.parametrize("file", FAULTY_TABLES)
def test_complaints_about_a_table_are_translated(file, pseudo_chinese):
    with speaking("zh"):
        message = complaints(file)
    assert "文" in message and not english_in(message)


@pytest.mark.parametrize("file", FAULTY_TABLES)
def test_complaints_about_a_table_keep_their_numbers(file):
    english = complaints(file)
    with speaking("zh"):
        assert numbers(complaints(file)) == numbers(english)


@pytest.mark.parametrize(("quantity", "typed"), FAULTY_QUESTIONS)
def test_complaints_about_a_question_name_the_same_field(quantity, typed, pseudo_chinese):
    english = checked(quantity, **typed)
    with speaking("zh"):
        chinese = checked(quantity, **typed)
    assert chinese["field"] == english["field"] is not None
    assert not english_in(chinese["error"])


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (("学习率", "为空。", "请输入。"), "学习率为空。请输入。"),
        (("alpha", "为空。", "CSV 也可以。"), "alpha 为空。CSV 也可以。"),
        (("特征“色”", "为空。", ""), "特征“色”为空。"),
        (("Column '色'", "is empty.", "Fill it."), "Column '色' is empty. Fill it."),
    ],
)
def test_a_message_has_spaces_only_where_its_language_does(parts, message):
    subject, cause, remedy = parts
    assert str(InputError(cause, remedy, subject=subject)) == message


def test_an_error_keeps_its_language(pseudo_chinese):
    with pytest.raises(InputError) as raised, speaking("zh"):
        check_number(-1, "学习率", above=0)
    assert not english_in(str(pickle.loads(pickle.dumps(raised.value))))
    assert raised.value.field == ""


@pytest.mark.parametrize(
    "typed", ["０．９９１", "0。991", "0.991。", "0，991", "９９．１％", "0.991 比特"]
)
def test_a_chinese_keyboards_numbers_are_read(typed):
    assert diagnose(PLAY, "entropy", typed, language="zh").right


@pytest.mark.parametrize(
    "theta",
    ["（１，－０．５，２）", "1、-0。5、2", "【1；-0.5；2】", "1， -0.5， 2", "1 ; -0.5 ; 2"],
)
def test_a_chinese_keyboards_lists_of_numbers_are_read(theta):
    plain = checked("descent step", learning_rate="0.1", theta="1; -0.5; 2")
    assert checked("descent step", learning_rate="０．１", theta=theta)["html"] == plain["html"]


@pytest.mark.parametrize("group", ["1、2", "1；2", "１，２"])
def test_a_chinese_keyboards_groups_are_read(group):
    assert checked("gain", group=group)["html"] == checked("gain", group="1, 2")["html"]


def test_a_category_may_hold_a_separator():
    table = Table({"色": ["红、黄", "红", "黄", "蓝"], "好": list("是否否是")})
    assert checked("gain", table, group="红、黄，蓝", answer="1")["right"]


def test_the_chinese_form_has_a_chinese_table_and_no_english(pseudo_chinese):
    form = page.form(language="zh")
    assert all(f'<option value="{name}">' in form for name in PLAY.names)
    question = form[form.index('<form id="wb-question"') :]
    assert not english_in(html.unescape(re.sub("<[^>]*>", " ", question)))
    assert "文" not in page.form().replace("中文", "")


def test_the_catalogue_gives_chinese():
    assert HAN.search(diagnose(load("play"), "entropy", "0.687", language="zh").to_html())
