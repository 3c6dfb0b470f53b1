"""Every answer is worked out again here from the table alone, without the package."""

import hashlib
import math
import os
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise
from statistics import fmean, pvariance

import numpy as np
import pytest

from mlnotes.practice import worksheet
from mlnotes.practice.sheets import page
from mlnotes.practice.sheets.topics import TOPICS
from mlnotes.trees import TextbookTree

SEEDS = range(int(os.environ.get("MLNOTES_SHEETS", 20)))
MARGIN = 0.015
sheet_of = cache(worksheet)


def labels(rows):
    return [list(row.values())[-1] for row in rows]


def entropy(values):
    return -sum(n / len(values) * math.log2(n / len(values)) for n in Counter(values).values())


def gini(values):
    return 1 - sum((n / len(values)) ** 2 for n in Counter(values).values())


def branches(rows, test):
    return {side: [row for row in rows if test(row) == side] for side in map(test, rows)}


def left(rows, test, measure):
    return sum(len(b) * measure(labels(b)) for b in branches(rows, test).values()) / len(rows)


def gain(rows, test):
    return entropy(labels(rows)) - left(rows, test, entropy)


def ratio(rows, test):
    return gain(rows, test) / entropy([test(row) for row in rows])


def splits(rows, two_way=False):
    """Every test that separates the rows, by name."""
    found = {}
    for name in list(rows[0])[:-1]:
        values = sorted({row[name] for row in rows})
        if isinstance(values[0], int):
            for t in (fmean(pair) for pair in pairwise(values)):
                found[f"{name} ≤ {t:g}"] = lambda row, n=name, t=t: row[n] <= t
        elif two_way:
            for v in values if len(values) > 2 else values[1:]:
                found[f"{name} = {v}"] = lambda row, n=name, v=v: row[n] == v
        elif len(values) > 1:
            found[name] = lambda row, n=name: row[n]
    return found


def winner(scores):
    ranked = sorted(scores, key=scores.get, reverse=True)
    assert len(ranked) == 1 or scores[ranked[0]] - scores[ranked[1]] > MARGIN
    return ranked[0]


def apart(scores):
    assert all(b - a > MARGIN for a, b in pairwise(sorted(scores.values())))
    return scores


def gains(rows):
    return {name: gain(rows, test) for name, test in splits(rows).items()}


def ratios(rows):
    tests, by_gain = splits(rows), gains(rows)
    if cuts := {name: score for name, score in by_gain.items() if "≤" in name}:
        best = winner(cuts)
        assert all(ratio(rows, tests[best]) > ratio(rows, tests[cut]) - 1e-9 for cut in cuts)
        tests = {name: test for name, test in tests.items() if name not in cuts or name == best}
    scores = {name: ratio(rows, test) for name, test in tests.items()}
    assert by_gain[winner(scores)] > fmean(by_gain[name] for name in tests) - 1e-9
    return scores


def purities(rows, measure=gini):
    return {name: -left(rows, test, measure) for name, test in splits(rows, True).items()}


def grown(rows, scores, new):
    """The number of leaves, and the label at the new row's leaf if that is in this subtree."""
    if len(set(labels(rows))) == 1:
        return 1, labels(rows)[0]
    test = splits(rows, scores is purities)[winner(scores(rows))]
    below = {side: grown(part, scores, new) for side, part in branches(rows, test).items()}
    return sum(leaves for leaves, _ in below.values()), below.get(test(new), (0, None))[1]


def new_row(sheet):
    described = re.search(r"A new \w+ has (.*?)\. What", " ".join(str(sheet).split()))[1]
    pairs = (part.split(" = ") for part in described.split(", "))
    row = {name: int(value) if value.isdigit() else value for name, value in pairs}
    assert row not in sheet.table.split()[0].rows()
    return row


def named(symbol, scores, sign=1):
    return {f"{symbol}({name})": sign * score for name, score in scores.items()}


def whole_tree(sheet, rows, scores):
    leaves, prediction = grown(rows, scores, new_row(sheet))
    assert (
        3 <= leaves <= 7 and len(re.findall(r": (yes|no) \(\d\)", sheet.answers["tree"])) == leaves
    )
    answers = {"root": winner(apart(scores(rows))), "leaves": leaves, "prediction": prediction}
    return answers | {"tree": sheet.answers["tree"]}


def solve_entropy(sheet, rows):
    y, scores = labels(rows), apart(gains(rows))
    surprises = {label: -math.log2(count / len(y)) for label, count in Counter(y).items()}
    after = {f"Y | {name}": left(rows, test, entropy) for name, test in splits(rows).items()}
    answers = {"H(Y)": entropy(y), "better": winner(scores), "IG(row)": entropy(y)}
    return answers | named("I", surprises) | named("H", after) | named("IG", scores)


def solve_id3(sheet, rows):
    return (
        {"H(Y)": entropy(labels(rows))} | named("IG", gains(rows)) | whole_tree(sheet, rows, gains)
    )


def solve_c45(sheet, rows):
    cuts = apart({name: score for name, score in gains(rows).items() if "≤" in name})
    answers = {"H(Y)": entropy(labels(rows)), "threshold": winner(cuts)} | named("IG", cuts)
    return answers | named("GR", ratios(rows)) | whole_tree(sheet, rows, ratios)


def solve_cart(sheet, rows):
    before, scores = gini(labels(rows)), purities(rows)
    answers = {"G": before, "decrease": before + max(scores.values())} | named("G", scores, -1)
    return answers | whole_tree(sheet, rows, purities)


def solve_cart_regression(sheet, rows):
    before, scores = pvariance(labels(rows)), apart(purities(rows, pvariance))
    test = splits(rows, True)[winner(scores)]
    means = {side: fmean(labels(part)) for side, part in branches(rows, test).items()}
    answers = {"V": before, "root": winner(scores), "decrease": before + max(scores.values())}
    leaves = [name for name in sheet.answers if name.startswith("mean(")]
    answers |= {name: means[name == f"mean({winner(scores)})"] for name in leaves}
    assert len(leaves) == 2
    return answers | named("V", scores, -1) | {"prediction": means[test(new_row(sheet))]}


def solve_descent(sheet, rows):
    points, rate = [tuple(row.values()) for row in rows], Fraction(1, 10)

    def loss(a, b):
        return sum((a + b * x - y) ** 2 for x, y in points) / Fraction(2 * len(points))

    def step(a, b, rate, batch=points):
        errors = [((a + b * x - y) * rate / len(batch), x) for x, y in batch]
        return a - sum(e for e, _ in errors), b - sum(e * x for e, x in errors)

    first = step(0, 0, rate)
    thetas = {
        "step 1": first,
        "step 2": step(*first, rate),
        "one row": step(0, 0, rate, points[:1]),
    }
    answers = {f"θ{'₀₁'[j]} ({name})": t[j] for name, t in thetas.items() for j in (0, 1)}
    assert all((value * 10_000).denominator == 1 for value in answers.values())
    losses = loss(*first), loss(0, 0), loss(*step(0, 0, Fraction(1, 2)))
    assert list(losses) == sorted(losses)
    names = "J after step 1", "J at the start", "J after the long step"
    return answers | dict(zip(names, losses, strict=True))


def solve_least_squares(sheet, rows):
    x, y = np.array([[Fraction(value) for value in row.values()] for row in rows]).T
    dx, dy = x - x.sum() / len(x), y - y.sum() / len(y)
    slope = (dx @ dy) / (dx @ dx)
    intercept, rss = (y.sum() - slope * x.sum()) / len(x), ((dy - slope * dx) ** 2).sum()
    assert (slope * 10).denominator == (intercept * 10).denominator == 1 and slope and rss
    new = int(re.search(r"at x = (\d)", str(sheet))[1])
    sums = {"Σx": x.sum(), "Σy": y.sum(), "Σx²": x @ x, "Σxy": x @ y, "θ₀": intercept, "θ₁": slope}
    return sums | {"RSS": rss, "prediction": intercept + slope * new, "R²": 1 - rss / (dy @ dy)}


def majority(rows):
    (label, most), *others = Counter(labels(rows)).most_common()
    assert all(count < most for _, count in others)
    return label


def solve_pruning(sheet, rows):
    m, validation, letters = len(rows), sheet.validation.rows(), iter("ABC")
    answers, links = {}, {}

    def visit(rows, held_out):
        """The leaves and validation errors of the full subtree, and then of the pruned one."""
        as_leaf = sum(label != majority(rows) for label in labels(held_out))
        if len(set(labels(rows))) == 1:
            return np.array([1, as_leaf, 1, as_leaf])
        name, test = next(letters), splits(rows)[winner(gains(rows))]
        parts = branches(rows, test)
        assert all(test(row) in parts for row in held_out)
        below = sum(visit(parts[v], [r for r in held_out if test(r) == v]) for v in sorted(parts))
        links[name] = sum(label != majority(rows) for label in labels(rows)) / m, below[0] - 1
        assert as_leaf != below[3]
        answers[f"verdict({name})"] = "prune" if as_leaf < below[3] else "keep"
        return np.array([*below[:2], 1, as_leaf]) if as_leaf < below[3] else below

    size, before, leaves, after = visit(rows, validation)
    assert 1 < leaves < size and len(links) == 3 and len(validation) == 6
    g = apart({name: risk / extra for name, (risk, extra) in links.items()})
    weakest, alpha = min(g, key=g.get), float(asked(sheet, r"At α = ([\d.]+),")[0])
    risk, extra = links[weakest]
    costs = {"full": alpha * size, "pruned": risk + alpha * (size - extra)}
    assert weakest != "A" and abs(costs["full"] - costs["pruned"]) > MARGIN
    answers |= {"validation errors": before, "validation errors after pruning": after}
    answers |= {"leaves": leaves, "weakest link": weakest, "cheaper": min(costs, key=costs.get)}
    return answers | named("g", g) | named("cost", costs)


def solve_missing_values(sheet, rows):
    *features, target = rows[0]

    def weight(examples, **values):
        return sum(w for row, w in examples if values.items() <= row.items())

    def mass(examples):
        """The weight times the entropy."""
        total, parts = weight(examples), [weight(examples, **{target: c}) for c in ("no", "yes")]
        return -sum(part * math.log2(part / total) for part in parts if part)

    def scaled_gain(examples, name):
        known = [(row, w) for row, w in examples if row[name] is not None]
        assert len(known) < len(examples)
        values = {row[name] for row, _ in known}
        after = sum(mass([(row, w) for row, w in known if row[name] == v]) for v in values)
        return (mass(known) - after) / weight(examples)

    scores = {name: scaled_gain([(row, 1) for row in rows], name) for name in features}
    root, children = winner(apart(scores | {"nothing": 0})), {}
    answers = named("IG", scores) | {"root": root}
    sizes = Counter(row[root] for row in rows if row[root] is not None)
    for value, size in sizes.items():
        shares = {value: 1, None: Fraction(size, sizes.total())}
        children[value] = child = [(row, shares[row[root]]) for row in rows if row[root] in shares]
        no, yes = (weight(child, **{target: c}) for c in ("no", "yes"))
        assert no != yes and (10 * no).denominator == (10 * yes).denominator == 1
        answers |= {f"weight({value}, no)": no, f"weight({value}, yes)": yes}
        answers[f"P(yes | {value})"] = yes / (no + yes)
    [other] = set(features) - {root}
    row = rows[int(asked(sheet, r"that row (\d+) takes")[0]) - 1]
    answers["IG in the branch"] = scaled_gain(children[row[root]], other)
    assert answers["IG in the branch"] > MARGIN
    return answers


def asked(sheet, pattern):
    return re.findall(pattern, " ".join(str(sheet).split()))


def centred(rows):
    """The means, the centred columns and their sums of products, all exact."""
    cells = np.array([[Fraction(value) for value in row.values()] for row in rows])
    means = cells.sum(axis=0) / len(rows)
    assert all(mean.denominator == 1 for mean in means)
    x1, x2, y = columns = (cells - means).T
    sums = {"Σx₁²": x1 @ x1, "Σx₂²": x2 @ x2, "Σx₁x₂": x1 @ x2, "Σx₁y": x1 @ y, "Σx₂y": x2 @ y}
    assert 0 < (x1 @ x2) ** 2 < (x1 @ x1) * (x2 @ x2)
    return means, columns, sums


def coefficients(theta, note=""):
    return {f"θ₁{note}": theta[0], f"θ₂{note}": theta[1]}


def solve_ridge(sheet, rows):
    means, (x1, x2, y), sums = centred(rows)
    alpha, X = int(asked(sheet, r"Take α = (\d+)")[0]), np.array([x1, x2], dtype=float).T
    # Ridge is least squares with an extra example for each feature.
    theta, least = (
        np.linalg.lstsq(np.vstack([X, a**0.5 * np.eye(2)]), [*map(float, y), 0, 0])[0]
        for a in (alpha, 0)
    )
    assert theta == pytest.approx(theta.round(2)) and min(abs(theta)) > MARGIN
    rss = sum((y - X @ theta) ** 2)
    answers = {"θ₀": means[2] - means[:2] @ theta, "Σθ²": theta @ theta, "RSS": rss}
    answers |= {"objective": rss + alpha * theta @ theta, "Σθ² (least squares)": least @ least}
    return sums | answers | coefficients(theta) | coefficients(least, " (least squares)")


def solve_lasso(sheet, rows):
    means, (x1, x2, y), sums = centred(rows)
    m, (weak, strong) = len(rows), map(Fraction, asked(sheet, r"α = (\d+(?:\.\d+)?)"))

    def best(x, rest, alpha):
        """The minimum is at the kink, or where the slope is zero on one side of it."""
        assert abs(abs(x @ rest / m) - alpha) > MARGIN
        places = [0, *((x @ rest + side * m * alpha) / (x @ x) for side in (-1, 1))]
        found = min(places, key=lambda t: sum((rest - t * x) ** 2) / (2 * m) + alpha * abs(t))
        assert (100 * found).denominator == 1
        return found

    def swept(alpha, second=0):
        first = best(x1, y - second * x2, alpha)
        return first, best(x2, y - first * x1, alpha)

    theta = swept(strong)
    assert swept(strong, theta[1]) == theta and theta.count(0) == 1
    assert all(swept(weak))
    z = {"z₁ at the start": x1 @ y / m, "z₂ at the start": x2 @ y / m}
    answers = {"s₁": x1 @ x1 / m, "s₂": x2 @ x2 / m, "α_max": max(map(abs, z.values()))}
    answers |= {"θ₀": means[2] - means[:2] @ theta, "dropped": list(rows[0])[theta.index(0)]}
    return sums | z | answers | coefficients(theta) | coefficients(swept(weak), " (one sweep)")


def solve_logistic(sheet, rows):
    points = [tuple(row.values()) for row in rows]
    [start] = asked(sheet, r"Start at θ₀ = (\S+) and θ₁ = (\S+)\. ")
    a, b = (float(value.replace("−", "-")) for value in start)
    rate, new = float(asked(sheet, r"η = (\d\.\d+)")[0]), int(asked(sheet, r"at x = (\d)")[0])

    def h(a, b, x):
        return 1 / (1 + math.exp(-a - b * x))

    def loss(a, b):
        return -fmean(math.log(h(a, b, x) if y else 1 - h(a, b, x)) for x, y in points)

    tiny = 1e-5  # slopes by finite differences, which owe nothing to the gradient's formula
    da = (loss(a + tiny, b) - loss(a - tiny, b)) / (2 * tiny)
    db = (loss(a, b + tiny) - loss(a, b - tiny)) / (2 * tiny)
    theta = a - rate * da, b - rate * db
    chance, in_order = h(*theta, new), [y for _, y in sorted(points)]
    assert sum(p != q for p, q in pairwise(in_order)) > 1 and new not in dict(points)
    assert min(abs(da), abs(db), abs(chance - 0.5), loss(a, b) - loss(*theta)) > MARGIN
    answers = {f"h (row {i})": h(a, b, x) for i, (x, _) in enumerate(points, 1)}
    answers |= {"J at the start": loss(a, b), "J after the step": loss(*theta)}
    answers |= {"∂J/∂θ₀": da, "∂J/∂θ₁": db, "θ₀": theta[0], "θ₁": theta[1]}
    return answers | {"probability": chance, "prediction": chance > 0.5}


def solve_metrics(sheet, rows):
    scores = [row["score"] for row in rows]
    yes, no = (
        [s for s, y in zip(scores, labels(rows), strict=True) if y == c] for c in ("yes", "no")
    )
    assert len({*scores, 30, 50}) == len(rows) + 2
    (tp, fp), (more_tp, more_fp) = (
        [sum(s > threshold for s in side) for side in (yes, no)] for threshold in (50, 30)
    )
    counts = {"TP": tp, "FP": fp, "FN": len(yes) - tp, "TN": len(no) - fp}
    p, r, lower_p = tp / (tp + fp), tp / len(yes), more_tp / (more_tp + more_fp)
    assert all(counts.values()) and more_tp > tp and min(abs(p - r), abs(p - lower_p)) > MARGIN
    assert ("Precision rises" in str(sheet.key)) == (lower_p > p)
    answers = {"precision": p, "recall": r, "F1": 2 * p * r / (p + r)}
    answers |= {"precision at 30": lower_p, "recall at 30": more_tp / len(yes)}
    answers |= {"AUC": fmean(a > b for a in yes for b in no)}
    assert 0.6 < answers["AUC"] < 1
    return counts | answers | {"accuracy": (tp + counts["TN"]) / len(rows)}


def solve_adaboost(sheet, rows):
    """In the textbooks' form, with half the vote and both kinds of weight changed."""
    tests, wrong = splits(rows), {}
    for name, test in tests.items():
        says = {side: majority(part) for side, part in branches(rows, test).items()}
        assert sorted(says.values()) == ["no", "yes"]
        wrong[name] = np.array([says[test(row)] for row in rows]) != labels(rows)
    errors = apart({name: mistakes.mean() for name, mistakes in wrong.items()})
    best = min(errors, key=errors.get)
    assert best == winner({name: -left(rows, test, gini) for name, test in tests.items()})
    half = math.log((1 - errors[best]) / errors[best]) / 2
    assert f"half of it, {half:.4f}" in " ".join(str(sheet.key).split())
    weights = np.exp(np.where(wrong[best], half, -half))
    weights /= weights.sum()
    after = apart({name: weights @ mistakes for name, mistakes in wrong.items()})
    assert len(after) == 3 and min(after.values()) < after[best] == pytest.approx(0.5)
    answers = {"stump": best, "α": 2 * half, "best afterwards": min(after, key=after.get)}
    answers |= {"weight of a mistake": weights.max(), "weight of the others": weights.min()}
    return answers | named("ε", errors) | named("new ε", after)


@pytest.mark.parametrize("topic", TOPICS)
def test_the_answers_are_right_and_free_of_ties(topic):
    solve = globals()["solve_" + topic.replace("-", "_")]
    for seed in SEEDS:
        sheet = sheet_of(topic, seed)
        solved = solve(sheet, sheet.table.rows())
        expected = {
            k: v if isinstance(v, str) else pytest.approx(float(v)) for k, v in solved.items()
        }
        assert sheet.answers == expected, seed
        assert len(sheet.table) <= 12


@pytest.mark.parametrize("topic", TOPICS)
def test_the_key_answers_each_question_and_the_sheet_gives_none_away(topic):
    for seed in SEEDS:
        sheet = sheet_of(topic, seed)
        key = sheet.key.to_html()
        questions = re.findall(r"</b> (.*?)</p>", sheet.questions.to_html())
        answered = re.findall("Answer: (.*?)</b>", key)
        assert len(questions) == len(answered) >= 4
        assert all(f"<p>{q}</p>" in key for q in questions)
        printed = re.findall(r"-?\d+(?:\.\d+)?", " ".join(answered).replace("−", "-"))
        for value in sheet.answers.values():
            if not isinstance(value, str):
                assert round(value, 4) in map(float, printed), seed
        assert "Answer" not in str(sheet) and not re.search(r"\de-\d|\bnan\b", str(sheet.key))


@pytest.mark.parametrize("topic", TOPICS)
def test_each_seed_gives_a_fresh_table(topic):
    assert len({str(sheet_of(topic, seed).table) for seed in range(20)}) == 20


@pytest.mark.parametrize(
    ("topic", "digest"),
    [
        ("entropy", "cfb825a83009"),
        ("id3", "251a04e2b817"),
        ("c45", "0e93c0fab179"),
        ("cart", "31053c03b9cc"),
        ("cart-regression", "1712ed17939c"),
        ("descent", "a0adf4f6b7c7"),
        ("least-squares", "b81e635b894e"),
        ("pruning", "8a8952544eac"),
        ("missing-values", "1f44c8cae6c0"),
        ("ridge", "a2ee533da25e"),
        ("lasso", "f7332bd39dbc"),
        ("logistic", "84669c5df2a5"),
        ("metrics", "a48baf87af3f"),
        ("adaboost", "e041af9da31a"),
    ],
)
def test_a_seed_names_its_sheet_for_ever(topic, digest):
    # Handouts and links carry seeds. If this fails, mend the code and leave the digest alone.
    sheets = [sheet_of(topic, seed) for seed in range(20)]
    answers = [v for sheet in sheets for v in sheet.answers.values()]
    figures = [v if isinstance(v, str) else round(v * 10_000) for v in answers]
    contents = repr([[sheet.table.rows() for sheet in sheets], figures])
    assert hashlib.sha256(contents.encode()).hexdigest()[:12] == digest


def test_the_textbook_tree_prunes_a_sheet_as_its_key_does():
    for seed in SEEDS:
        sheet = sheet_of("pruning", seed)
        X_val, y_val = sheet.validation.split()
        model = TextbookTree(prune="post").fit(*sheet.table.split(), X_val=X_val, y_val=y_val)
        assert model.n_leaves_ == sheet.answers["leaves"], seed


def test_the_page_is_given_no_key_unless_it_wants_one():
    whole = page.sheet("lasso", "3")
    assert "Answer" in whole.pop("key")
    assert page.sheet("lasso", "3", with_key=False) == whole


def test_topics_are_named_loosely_and_seeds_strictly():
    assert str(worksheet("C4.5", np.int32(3))) == str(sheet_of("c45", 3))
    assert str(worksheet("Least squares", 3)) == str(sheet_of("least-squares", 3))
    with pytest.raises(ValueError, match="topic must be one of 'entropy'"):
        worksheet("chaid")
    for seed in (-1, 1.5, "7", None, True, 10**12):
        with pytest.raises(ValueError, match=r"seed must be a whole number.* most 999999999999,"):
            worksheet("id3", seed)
