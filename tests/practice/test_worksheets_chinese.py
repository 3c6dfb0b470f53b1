"""A Chinese sheet is the English sheet of the same seed, in other words."""

import html
import io
import pickle
import re
from functools import cache
from itertools import count

import pytest

from mlnotes import read_table
from mlnotes._language import speaking
from mlnotes.practice import diagnose, worksheet
from mlnotes.practice.sheets import page
from mlnotes.practice.sheets.stories import chances, planes, stories, trends
from mlnotes.practice.sheets.topics import TOPICS
from mlnotes.practice.sheets.words import classes
from tests.chinese import HAN

SEEDS = range(3)
NUMBER = r"−?(?<![A-Z])\d+(?:\.\d+)?"
SYMBOLS = {"log", "ln", "exp", "max", "det", "xy", "AdaBoost", "JavaScript"}
english_sheet = cache(worksheet)


def shown(markup):
    return html.unescape(re.sub("<[^>]*>", " ", markup))


def english_in(markup):
    return set(re.findall("[A-Za-z]+[a-z]", shown(markup))) - SYMBOLS


def arithmetic(sheet):
    """The numbers of the formulas and the tables, in order, and the shapes of the trees."""
    key = sheet.key.to_html()
    numbers = re.findall(NUMBER, shown(" ".join(re.findall("<math.*?</math>|<td.*?</td>", key))))
    return numbers, re.findall(r"^[| ]*", "\n".join(re.findall("(?s)<pre>(.*?)</pre>", key)), re.M)


def pattern(table):
    """Each number as it is, and each word as the first row that holds it."""
    columns = [table[name].tolist() for name in table.names]
    return [[(cells.index(c),) if isinstance(c, str) else c for c in cells] for cells in columns]


@pytest.fixture
def backwards(pseudo_chinese, pseudo_catalogue, monkeypatch):
    """Pseudo-Chinese in which a table's words differ, and sort in the reverse of their English."""
    lists = [key for key in pseudo_catalogue if re.fullmatch(r"[a-z ]+([:,] [a-z\d ]+)+", key[1])]
    names = [
        key for key in pseudo_catalogue if key[0] == "sheet" and key[1].replace(" ", "").isalpha()
    ]
    found = {word for _, text in lists + names for word in re.findall("[a-z]+", text)}
    signs = dict(zip(sorted(found), map(chr, count(0x9000, -1)), strict=False))
    signs |= {"no": "否", "yes": "是"}
    for key in lists + names:
        spelt = re.sub(r"\b[a-z]+", lambda word: signs[word[0]], key[1])
        monkeypatch.setitem(pseudo_catalogue, key, re.sub("[A-Z][a-z]+", "文", spelt))


@pytest.mark.parametrize("topic", TOPICS)
def test_a_seed_gives_the_same_rows_numbers_and_answers_in_both_languages(topic):
    for seed in SEEDS:
        english, chinese = english_sheet(topic, seed), worksheet(topic, seed, language="zh")
        assert chinese.answers == english.answers
        assert pattern(chinese.table) == pattern(english.table)
        if english.validation is not None:
            assert pattern(chinese.validation) == pattern(english.validation)
        for half in ("questions", "key"):
            one, other = (shown(getattr(sheet, half).to_html()) for sheet in (english, chinese))
            assert sorted(re.findall(NUMBER, one)) == sorted(re.findall(NUMBER, other))
            assert HAN.search(other)


@pytest.mark.parametrize("topic", TOPICS)
def test_no_english_is_left_and_the_order_does_not_depend_on_the_words(topic, backwards):
    for seed in SEEDS:
        sheet = worksheet(topic, seed, language="zh")
        assert not english_in(sheet.questions.to_html() + sheet.key.to_html()), seed
        assert arithmetic(sheet) == arithmetic(english_sheet(topic, seed)), seed


def test_the_words_of_each_story_stay_distinct_and_no_sorts_before_yes():
    with speaking("zh"):
        for story in stories():
            assert len({*story.columns, story.label[0], story.amount[0]}) == 6
            assert [len(set(values)) for values in story.columns.values()] == [3, 2, 2, 6]
        assert all(trend.x != trend.y for trend in trends() + chances())
        assert all(len({*plane.directions, plane.y}) == 3 for plane in planes())
        no, yes = classes()
    assert no < yes


def test_a_sheet_keeps_its_language_and_holds_ordinary_text():
    english = str(english_sheet("pruning", 1))  # by default, which is English only out here
    with speaking("zh"):
        sheet = worksheet("pruning", 1)
        key = sheet.key.to_text(), sheet.key.to_markdown(), sheet.key.to_html()
        assert str(worksheet("pruning", 1, language="en")) == english
    later = pickle.loads(pickle.dumps(sheet)).key
    assert (later.to_text(), later.to_markdown(), later.to_html()) == key
    rows = sheet.table.rows() + sheet.validation.rows()
    assert {type(text) for row in rows for text in [*row, *row.values()]} == {str}


@pytest.mark.filterwarnings("ignore:.*(编号|row)")
@pytest.mark.parametrize(
    ("topic", "quantity"), [("entropy", "entropy"), ("least-squares", "ridge")]
)
def test_the_checker_takes_a_sheets_table_with_its_row_numbers(topic, quantity):
    sheet = worksheet(topic, 1, language="zh")
    table = read_table(io.StringIO(str(sheet).split("\n\n")[2]))
    assert table.drop(table.names[0]).rows() == sheet.table.rows()
    name, options = ("θ₁", {"alpha": 0}) if quantity == "ridge" else ("H(Y)", {})
    assert diagnose(table, quantity, f"{sheet.answers[name]:.4f}", **options).right


def test_the_page_has_no_english(backwards):
    assert not english_in(page.form("entropy", 1, language="zh"))
    with speaking("zh"), pytest.raises(ValueError, match="文") as caught:
        page.sheet("entropy", "-1")
    assert not english_in(str(caught.value)) and caught.value.field == "seed"
