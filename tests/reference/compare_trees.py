"""ID3, C4.5 and CART beside Weka, rpart and scikit-learn.

Each comparison returns the names of the things that differ, so an empty list means agreement.
"""

import numpy as np

from mlnotes.evaluation import cross_predict
from mlnotes.tables.columns import missing
from mlnotes.trees import C45, ID3, CARTClassifier, CARTRegressor
from tests.reference.cases import COMMITTED, FOLDER, Agreement, cases

# A fully grown tree on this table meets two habits of rpart that we do not copy. See test_trees.py.
RPART_HABITS = "rpart_full__cu_summary"


def id3(case):
    (X, y), expected = case.split(), case["results"]
    model = ID3().fit(X, y)
    gains = {test.split.feature.name: test.gain for test in model.root_.decision.considered}
    return failed(
        root=model.root_.feature == expected["root"]["feature"],
        gains=close([gains[name] for name in X], [expected["root_gains"][name] for name in X]),
        leaves=model.n_leaves_ == expected["n_leaves"],
        predictions=model.predict(X).tolist() == expected["predictions"],
    )


def j48_model(case):
    options = case["options"]
    raising = bool(options.get("subtree_raising"))
    return C45(options.get("cf") or 0.25, options["min_cases"], options["pruned"], raising)


def j48(case):
    (X, y), expected = case.split(), case["results"]
    model = j48_model(case).fit(X, y)
    confidence = expected.get("predicted_class_probability")
    return failed(
        tree=same_tree(model.root_, expected["tree"]),
        leaves=model.n_leaves_ == expected["n_leaves"],
        predictions=model.predict(X).tolist() == expected["predictions"],
        probabilities=not confidence or close(model.predict_proba(X).max(axis=1), confidence, 1e-6),
    )


def j48_held_out(case):
    X, y = case.split()
    errors = np.sum(cross_predict(j48_model(case), X, y) != y)
    return failed(errors=errors == case["results"]["cv10_errors"])


def j48_root_scores(case):
    tests = C45(prune=False).fit(*case.split()).grown_.decision.considered
    ours = {t.split.feature.name: [t.gain, t.gain_ratio] for t in tests if not t.flaw}
    theirs = {name: score for name, score in case["results"]["scores"].items() if score}
    return failed(
        admissible=ours.keys() == theirs.keys(),
        scores=all(close(ours.get(n), [s["gain"], s["gain_ratio"]]) for n, s in theirs.items()),
    )


def same_tree(node, expected):
    children = expected.get("children", [])
    return (
        close(node.counts, expected["counts"], 1e-7)
        and (node.feature, node.threshold) == (expected.get("feature"), expected.get("threshold"))
        and len(node.children) == len(children)
        and all(map(same_tree, node.children, children))
    )


def rpart_rows(case):
    """The rows to predict, and which of them R fits on: it drops any that has no value at all."""
    X, y = case.split()
    gaps = np.array([missing(X[name]) for name in X])
    if case["options"]["rows"] == "complete":
        X, y, gaps = X[~gaps.any(axis=0)], y[~gaps.any(axis=0)], gaps[:, ~gaps.any(axis=0)]
    return X, y, ~gaps.all(axis=0)


def rpart_model(case, **more):
    options = case["options"]
    sizes = {"min_samples_split": options["minsplit"], "min_samples_leaf": options["minbucket"]}
    if options["split"] == "anova":
        return CARTRegressor(**sizes, **more)
    criterion = {"gini": "gini", "information": "entropy"}[options["split"]]
    return CARTClassifier(criterion, ccp_risk="error", **sizes, **more)


def rpart(case):
    (X, y, fitted), expected, cp = rpart_rows(case), case["results"], case["options"]["cp"]
    full = rpart_model(case).fit(X[fitted], y[fitted])
    root_risk = full.root_.error / full.root_.weight
    model = full.pruned(cp * root_risk)
    path = [tree for tree in full.pruning_path()[::-1] if tree.n_leaves <= model.n_leaves_]
    exact = case["cp_table_is_exact_weakest_link"]
    table = expected["cp_table"] if exact else case["weakest_link_recomputed"]
    nodes = [(node.weight, node.error) for node in model.root_.walk()]
    return failed(
        predictions=same_predictions(model.predict(X), expected["predictions"]),
        leaves=model.n_leaves_ == expected["n_leaves"],
        nodes=close(
            np.sort(nodes, axis=0),
            np.sort([(n["n"], n["risk"]) for n in expected["nodes"]], axis=0),
        ),
        sizes=[tree.n_leaves - 1 for tree in path] == [row["nsplit"] for row in table],
        risks=close([tree.risk / root_risk for tree in path], [row["rel_error"] for row in table]),
        alphas=close([t.alpha / root_risk for t in path[:-1]], [row["CP"] for row in table[:-1]]),
    )


def rpart_held_out(case):
    """The held-out errors. Numbers are negated, since rpart tests x < t and we test x ≤ t."""
    X, y, fitted = rpart_rows(case)
    mirrored = {name: -X[name][fitted] if X.is_numeric(name) else X[name][fitted] for name in X}
    nominal = [name for name in X if not X.is_numeric(name)]
    model = rpart_model(case, ccp_alpha="cv", categorical=nominal).fit(mirrored, y[fitted])
    found, root_risk = model.cross_validation_, model.root_.error / model.root_.weight
    table = case["results"]["cp_table"][:-1]  # the last row's α is set by cp, not by the tree
    return failed(
        errors=close(found.errors[::-1][: len(table)] / root_risk, [r["xerror"] for r in table]),
        spreads=close(
            found.standard_errors[::-1][: len(table)] / root_risk, [r["xstd"] for r in table]
        ),
    )


def sklearn(case):
    (X, y), expected, settled = case.split(), case["results"], case["same_for_20_seeds"]
    kind = CARTClassifier if "Classifier" in case["program"] else CARTRegressor
    model = kind(**case["options"]).fit(X, y)
    # scikit-learn lists a step for each link that it cuts. We cut links that tie in one step.
    alphas, risks = np.array(expected["ccp_alphas"]), np.array(expected["ccp_impurities"])
    last_of_tie = np.append(~np.isclose(alphas[1:], alphas[:-1], rtol=1e-9, atol=1e-12), True)
    path = [(tree.alpha, tree.risk) for tree in model.pruning_path()]
    root = expected["root"]
    same_root = model.root_.feature == root["feature"] and close(
        model.root_.threshold, root["threshold"], 1e-6
    )
    return failed(
        tree=not settled["tree"] or (same_root and model.n_leaves_ == expected["n_leaves"]),
        predictions=not settled["predictions"]
        or same_predictions(model.predict(X), expected["predictions"]),
        path=not settled["ccp_alphas"] or close(path, np.c_[alphas, risks][last_of_tie]),
    )


def rpart_cases(folder=FOLDER):
    """Those whose flags show no tie."""
    return [
        case
        for case in cases("rpart_*", folder)
        if all(case["same_when_reversed"].values()) and repr(case) != RPART_HABITS
    ]


def sklearn_cases(folder=FOLDER):
    """Those of which at least one part does not depend on scikit-learn's seed."""
    found = cases("sklearn_depth3__*", folder) + cases("sklearn_leaf5__*", folder)
    return [case for case in found if any(case["same_for_20_seeds"].values())]


def j48_cases(folder=FOLDER):
    return [case for case in cases("j48_*", folder) if case.kind != "j48_root_scores"]


def same_predictions(ours, theirs):
    return close(ours, theirs) if ours.dtype.kind == "f" else ours.tolist() == theirs


def close(ours, theirs, tolerance=1e-8):
    same_shape = np.shape(ours) == np.shape(theirs)
    return same_shape and np.allclose(ours, theirs, rtol=tolerance, atol=tolerance)


def failed(**checks):
    return [name for name, passed in checks.items() if not passed]


def agreement():
    rows = [
        ("ID3", "Weka Id3", id3, cases("id3__*", COMMITTED), "gains, size and predictions"),
        ("C4.5", "Weka J48", j48, j48_cases(COMMITTED), "tree, node for node"),
        ("CART", "rpart", rpart, rpart_cases(COMMITTED), "nodes, predictions and pruning table"),
        ("CART", "scikit-learn", sklearn, sklearn_cases(COMMITTED), "predictions and pruning path"),
    ]
    notes = {
        "rpart": "; one more, a full tree, differs in where it sends examples with missing values"
    }
    table = []
    for method, program, compare, found, what in rows:
        same = sum(not compare(case) for case in found)
        closeness = f"the same {what} in {same} of {len(found)}{notes.get(program, '')}"
        table.append(Agreement(method, program, len(found), closeness))
    return table
