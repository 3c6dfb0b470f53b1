"""The workbench on a Chinese page: the same numbers, no English, and a Chinese keyboard's marks."""

import html
import re
from collections import Counter

import pytest

from mlnotes._language import speaking
from mlnotes.datasets import load
from mlnotes.plots import tree_svg
from mlnotes.practice import snippet
from mlnotes.practice.workbench import report
from mlnotes.practice.workbench.form import form
from mlnotes.practice.workbench.methods import METHODS
from mlnotes.practice.workbench.table import bundled_text, preview
from mlnotes.trees import CARTClassifier, CARTRegressor
from tests.chinese import numbers

MELONS = bundled_text("watermelon.zh")
MEASURED = bundled_text("watermelon_numeric.zh")
LINE = "时长,睡眠,成绩\n1,7,2\n2,5,4\n3,8,5\n4,6,4\n5,9,7\n6,5,6\n"
CURVE = "时长,及格\n1,0\n2,0\n3,1\n4,0\n5,1\n6,1\n"
JUDGED = "得分,预测,真实\n0.9,1,1\n0.7,1,0\n0.4,0,1\n0.2,0,0\n"
SIZES = "尺码,售出\n" + "小,否\n中,否\n大,是\n" * 8
PRINTED = "编号,收入,婚否,结果\n1,125K,是,甲\n2,70K,-,乙\n3,90K,否,甲\n4,60K,是,乙\n"
NAMES = {"Python", "Markdown", "JavaScript", "Lasso", "AdaBoost", "ChiMerge", "Unicode", "max"}
NAMES |= {"log", "mlnotes", "discretize"}


def asking(method, text, validation="", **options):
    return {
        "source": {"text": text},
        "method": method,
        "options": options,
        "validation": validation,
    }


def usual(method):
    tables = {"predictions": JUDGED, "scores": JUDGED, "options": LINE, "bins": MEASURED}
    is_regression = "regression" in method.module or "Regressor" in method.name
    text = CURVE if "Logistic" in method.name else LINE if is_regression else MELONS
    few = {option.name: "3" for option in method.options if option.name == "n_estimators"}
    return asking(method.name, tables.get(method.takes, text), **few)


REQUESTS = [
    *map(usual, METHODS.values()),
    asking("TextbookTree", MELONS, "4, 5, 8", prune="post", binary=True),
    asking("C50", MELONS, trials="3", rules=True),
    asking("GradientDescent", LINE, learning_rate="5", batch_size="2"),
    asking("LinearRegression", CURVE),
    asking("Stepwise", LINE, direction="forward", criterion="bic"),
    asking("f1_score", JUDGED, average="micro"),
    asking("information_gain", MEASURED),
    asking("C45", PRINTED),
    asking("CHAID", "年龄,购买\n" + "1,否\n2,是\n3,否\n?,丙\n" * 20),
]
REFUSED = [
    asking("ID3", LINE),
    asking("TextbookTree", MELONS, prune="pre"),
    asking("TextbookTree", MELONS, "99"),
    asking("TextbookTree", MELONS, "甲,乙\n丙,丁"),
    asking("TextbookTree", MELONS, class_order="好"),
    asking("CHAID", SIZES, ordinal="尺码"),
    asking("CHAID", SIZES, ordinal="尺码: 小 < 大"),
    asking("RandomForestClassifier", MELONS, n_estimators="9999"),
    asking("GradientBoostingRegressor", LINE, learning_rate="1e60"),
    asking("f1_score", JUDGED, pos_label="好"),
    asking("f1_score", MELONS),
    asking("roc_auc_score", MELONS),
    asking("mdl", MELONS),
    asking("information_gain", PRINTED),
]


@pytest.fixture(autouse=True)
def nothing_cached():
    """A result in the pseudo-language must not answer for the real one."""
    yield
    report._solved.cache_clear()


def text_of(markup):
    labels = re.findall(r'label="([^"]*)"', markup)
    return html.unescape(" ".join([re.sub("<[^>]*>", " ", markup), *labels]))


def shown(request, language):
    """The workbench's own words. Those of `explain` have their own tests."""
    with speaking(language):
        result = report.result(request)
        parts = [result["given"], result["summary"], *result["cautions"]]
        parts += [svg["svg"] for svg in result["figures"]]
        if row := [field["start"] for field in result["fields"]]:
            parts.append(report.prediction(request, row)["html"].split("\n")[0])
    return text_of(" ".join([*parts, *re.findall("# (.*)", result["code"])]))


def refusal(request, language):
    with speaking(language), pytest.raises(ValueError) as caught:
        report.result(request)
    return str(caught.value).removeprefix(getattr(caught.value, "field", ""))


def english(text):
    return set(re.findall(r"(?<![\w.])[A-Za-z][a-z]{2,}(?![\w=])", text, re.ASCII)) - NAMES


@pytest.mark.parametrize("asked", REQUESTS, ids=lambda asked: asked["method"])
def test_the_numbers_are_those_of_the_english(asked):
    assert numbers(shown(asked, "zh")) == numbers(shown(asked, "en"))


@pytest.mark.parametrize("asked", REQUESTS, ids=lambda asked: asked["method"])
def test_no_english_bypasses_translation(asked, pseudo_chinese):
    assert not english(shown(asked, "zh"))


@pytest.mark.parametrize("asked", REFUSED, ids=lambda asked: asked["method"])
def test_refusals_are_translated(asked, pseudo_chinese):
    assert english(refusal(asked, "en"))
    assert not english(refusal(asked, "zh"))


def test_the_form_and_the_preview_are_translated(pseudo_chinese):
    assert not english(text_of(form(language="zh")))
    with speaking("zh"):
        cautions = preview(text=PRINTED)["cautions"]
    assert len(cautions) == 3
    assert not english(" ".join(cautions))


def test_both_forms_have_the_same_fields_and_values_so_a_link_opens_on_either():
    def controls(language):
        return Counter(re.findall(r' (?:id|name|value|data-\w+)="[^"]*"', form(language)))

    assert controls("zh") == controls("en")
    assert '"watermelon.zh" selected' in form("zh")
    assert '"weather_nominal" selected' in form()


@pytest.mark.parametrize("asked", REQUESTS[::4], ids=lambda asked: asked["method"])
def test_the_code_asks_for_the_pages_language(asked):
    assert "language" not in report.result(asked)["code"]
    with speaking("zh"):
        code = report.result(asked)["code"]
    assert code.count('language="zh"))') == code.count("explain(")
    assert not re.search(r"^\w+Error: ", snippet.run(code), re.M)


def test_a_download_declares_its_language(pseudo_chinese):
    asked = asking("ID3", MELONS)
    assert '<html lang="en">' in report.document(asked, None, "html")
    with speaking("zh"):
        page = report.document(asked, ["青绿"] * 6, "html")
    assert '<html lang="zh">' in page
    assert not english(" ".join(re.findall("<h2>(.*)</h2>", page)))
    assert "<figure>" in page


@pytest.mark.parametrize(
    ("method", "text", "option", "plain", "wide"),
    [
        ("Ridge", LINE, "alpha", "0.5", "０．５"),
        ("Ridge", LINE, "alpha", "0.5", "0。5"),
        ("Ridge", LINE, "alpha", "1/2", "１／２"),
        ("label_entropy", MELONS, "base", "e", "ｅ"),
        ("CARTClassifier", MELONS, "ccp_alpha", "cv", "ｃｖ"),
        ("TextbookTree", MELONS, "validation", "1,2,13", "１，２、１３"),
        ("TextbookTree", MELONS, "validation", "(4 5)", "（４\u3000５）"),
        ("TextbookTree", MELONS, "feature_order", "脐部, 根蒂", "脐部、根蒂"),
        ("TextbookTree", CURVE, "class_order", "1, 0", "１，０"),
        ("CHAID", SIZES, "ordinal", "尺码: 小 < 中 < 大", "尺码：小＜中＜大；"),
        ("recall_score", JUDGED, "pos_label", "0", "０"),
    ],
)
def test_full_width_typing_gives_the_same_result(method, text, option, plain, wide):
    first, second = (report.result(asking(method, text, **{option: t})) for t in (plain, wide))
    assert (first["working"], first["code"]) == (second["working"], second["code"])


def test_a_full_width_mark_can_be_part_of_a_category():
    text = SIZES.replace("小", "＜小")
    code = report.result(asking("CHAID", text, ordinal="尺码: ＜小 < 中 < 大"))["code"]
    assert '["＜小", "中", "大"]' in code


def test_full_width_commas_separate_the_words_for_missing():
    table = preview(text="甲,乙\n无,是\n未知,否\n3,是\n", reading={"missing": "无，未知"})
    assert table["columns"][0]["cells"] == ["?", "?", "3"]


def test_an_example_prints_english_but_the_runner_speaks_the_pages_language(pseudo_chinese):
    code = "import mlnotes.information as i, mlnotes\nprint(mlnotes.explain(i.gini, [3, 1]))\n"
    printed = snippet.run(code + "i.gini([])")
    with speaking("zh"):
        assert snippet.run(code + "i.gini([])") == printed
        assert "文" in snippet.run("import absent_library")
        assert "文" in snippet.run("while True: print(1000 * '1')")


@pytest.mark.parametrize(("tree", "data"), [(CARTClassifier, "iris"), (CARTRegressor, "cars")])
def test_a_drawing_is_in_the_present_language(tree, data, pseudo_chinese):
    table = load(data)
    model = tree().fit(*table.split())
    own = english(" ".join([*table.names, *map(str, table[table.names[-1]])]))
    assert english(text_of(tree_svg(model, max_depth=2))) - own
    with speaking("zh"):
        assert not english(text_of(tree_svg(model, max_depth=2))) - own
