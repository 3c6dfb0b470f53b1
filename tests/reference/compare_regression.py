"""Our regressions beside R's, scikit-learn's and NIST's. Each comparison returns its worst gap."""

import numpy as np
from scipy.optimize import brentq

from mlnotes import Table
from mlnotes import regression as r
from tests.reference.cases import COMMITTED, Agreement, Case, cases

SUMMARY = [
    *("coefficients", "standard_errors", "t_values", "p_values", "rss", "df_residual"),
    *("residual_sd", "r_squared", "adj_r_squared", "f_statistic"),
]


def gap(ours, theirs):
    """The largest relative difference, or the absolute one where theirs is 0."""
    ours, theirs = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    if ours.shape != theirs.shape or np.isnan(ours).any():
        return np.inf
    return float(np.max(np.abs(ours - theirs) / np.where(theirs == 0, 1, np.abs(theirs))))


def fit_gap(model, intercept, coefficients, scales=1.0):
    """The gap in θ. Coefficients are measured against the largest, as some are 0 or nearly."""
    size = np.abs(coefficients).max() or 1.0
    difference = np.abs(model.coef_ / scales - coefficients).max() / size
    return max(float(difference), gap(model.intercept_, intercept))


def arrays(case):
    X, y = case.split()
    return np.asarray(X, dtype=float), y


def standardised(X, ddof=0):
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=ddof)


def summary_gap(model, results):
    summary = model.summary()
    return max(gap(getattr(summary, name), results[name]) for name in SUMMARY if name in results)


def lm(case):
    X, y = case.split()
    model, results = r.LinearRegression().fit(X, y), case["results"]
    if model.summary().terms != results["terms"]:
        return np.inf
    return max(summary_gap(model, results), gap(model.predict(X), results["predictions"]))


def descent(case):
    """The defaults, on unscaled columns."""
    intercept, *coefficients = case["results"]["coefficients"]
    return fit_gap(r.GradientDescent().fit(*case.split()), intercept, coefficients)


def prostate(case):
    """As in The Elements of Statistical Learning: scale all the rows, then keep the training."""
    (X, y), train = arrays(case), case.table()["train"] == 1
    return standardised(X, ddof=1)[train], y[train]


def esl(case):
    """The book's Table 3.2."""
    return summary_gap(r.LinearRegression().fit(*prostate(case)), case["results"])


def esl_shrunk(case):
    """Ridge and the lasso of Table 3.3. Its lasso is set by a share of least squares' L1 norm."""
    (X, y), ridge, lasso = prostate(case), case["results"]["ridge"], case["results"]["lasso"]
    budget = lasso["l1_fraction"] * np.abs(r.LinearRegression().fit(X, y).coef_).sum()
    alpha = brentq(lambda a: np.abs(r.Lasso(a).fit(X, y).coef_).sum() - budget, 0.01, 1)
    fits = [(r.Ridge(ridge["lambda"]).fit(X, y), ridge), (r.Lasso(alpha).fit(X, y), lasso)]
    return max(gap([m.intercept_, *m.coef_], theirs["coefficients"]) for m, theirs in fits)


def polynomial(case):
    grid, gaps = np.array(case["results"]["grid"])[:, None], []
    for fit in case["results"]["fits"]:
        model = r.PolynomialRegression(fit["degree"]).fit(*case.split())
        gaps += [summary_gap(model, fit), gap(model.predict(grid), fit["grid_predictions"])]
    return max(gaps)


def local(case):
    grid = np.array(case["results"]["grid"])[:, None]
    return max(
        gap(r.LocallyWeighted(fit["tau"]).fit(*case.split()).predict(grid), fit["grid_predictions"])
        for fit in case["results"]["fits"]
    )


def step(case):
    """Infinite unless every round makes the same move."""
    options = {name: value for name, value in case["options"].items() if name != "rows"}
    model = r.Stepwise(**{"criterion": "f", **options}).fit(*case.split())
    results, moves = case["results"], [record.chosen for record in model.history_[:-1]]
    ours = [f"{'+' if move.action == 'add' else '-'} {move.column}" for move in moves]
    theirs = [entry["step"] for entry in results["path"] if entry["step"]]
    if ours != theirs or model.selected_ != results["selected"]:
        return np.inf
    if model.criterion == "f":
        path, fields = [(move.f, np.exp(move.log_p)) for move in moves], ("f", "p")
    else:
        path, fields = [(one.rss, one.score) for one in model.history_], ("rss", "criterion")
    expected = [[entry[field] for field in fields] for entry in results["path"]]
    return max(gap(path, expected), summary_gap(model, results))


def from_glmnet(strength, mixing, y):
    """The alpha and l1_ratio that equal glmnet's lambda and alpha."""
    l1, l2 = strength * mixing, strength * (1 - mixing) / np.std(y)
    return l1 + l2, l1 / (l1 + l2)


def glmnet(case):
    (X, y), options, results = arrays(case), case["options"], case["results"]
    scales = X.std(axis=0) if options["standardize"] else 1.0
    gaps = []
    for strength, *theta in zip(
        results["lambda"], results["intercepts"], results["coefficients"], strict=True
    ):
        model = r.ElasticNet(*from_glmnet(strength, options["alpha"], y)).fit(X / scales, y)
        same_zeros = np.array_equal(model.coef_ == 0, np.array(theta[1]) == 0)
        gaps.append(fit_gap(model, *theta, scales) if same_zeros else np.inf)
    if "lambda_max" in results:
        top = r.enet_path(X / scales, y, l1_ratio=options["alpha"], alphas=1).alphas[0]
        gaps.append(gap(top, results["lambda_max"]))
    return max(gaps)


def lars(case):
    """The path at each of its corners, which lars finds by another algorithm."""
    (X, y), results = arrays(case), case["results"]
    path = r.lasso_path(standardised(X), y, alphas=results["lambda_glmnet_scale"])
    theirs = np.array(results["coefficients"]) * X.std(axis=0)
    return float(np.abs(path.coefs.T - theirs).max() / np.abs(theirs).max())


def mass_ridge(case):
    (X, y), results = arrays(case), case["results"]
    fits = zip(results["lambda"], results["intercepts"], results["coefficients"], strict=True)
    scales = X.std(axis=0)
    return max(fit_gap(r.Ridge(alpha).fit(X / scales, y), *theta, scales) for alpha, *theta in fits)


def sklearn(case):
    X, y = arrays(case)
    X = standardised(X) if case["options"]["standardize"] else X
    make = {
        "sklearn_ridge": lambda fit: r.Ridge(fit["alpha"]),
        "sklearn_enet": lambda fit: r.ElasticNet(fit["alpha"], fit["l1_ratio"]),
        "sklearn_sgd": lambda fit: r.GradientDescent(
            case["options"]["learning_rate"], 1, fit["epochs"], tol=None, shuffle=False
        ),
    }[case.kind]
    return max(
        fit_gap(make(fit).fit(X, y), fit["intercept"], fit["coefficients"])
        for fit in case["results"]["fits"]
    )


def nist_digits(case):
    """Correct digits in the worst coefficient and the worst standard error, for R and for us."""
    (X, y), options, certified = arrays(case), case["options"], case["results"]
    powers = X ** np.arange(1, options["degree"] + 1) if options["degree"] > 1 else X
    fits = {"LinearRegression": r.LinearRegression(options["intercept"]).fit(Table(powers), y)}
    if options["intercept"]:
        fits["PolynomialRegression"] = r.PolynomialRegression(options["degree"]).fit(X, y)
    results = {name: vars(model.summary()) for name, model in fits.items()}
    results["R"] = Case(case.path.with_name(f"lm__{case.data}.json"))["results"]
    return {
        name: [
            -np.log10(max(gap(result[field], certified[field]), 1e-15))
            for field in ("coefficients", "standard_errors")
        ]
        for name, result in results.items()
    }


# The method, the other program, its cases, the comparison, and the largest gap that is allowed.
# R's predictions were recorded to ten digits, and glmnet's own answers are good to about nine.
COMPARISONS = [
    ("Least squares and its summary", "R lm", "lm__[!n]*", lm, 1e-9),
    ("Batch gradient descent, defaults", "R lm", "lm__[!n]*", descent, 1e-5),
    ("Stochastic descent", "scikit-learn SGDRegressor", "sklearn_sgd__*", sklearn, 1e-10),
    ("Polynomial regression", "R lm", "polynomial__*", polynomial, 1e-8),
    ("Locally weighted regression", "R lm with weights", "lwr_gaussian__*", local, 1e-8),
    ("Stepwise, move for move", "R step, add1 and drop1", "step_*", step, 1e-9),
    ("Ridge", "scikit-learn Ridge", "sklearn_ridge__*", sklearn, 1e-9),
    ("Ridge", "R MASS::lm.ridge", "ridge_mass__*", mass_ridge, 1e-9),
    ("Lasso path", "R lars", "lars_lasso__*", lars, 1e-7),
    ("Lasso, ridge and elastic net", "R glmnet", "glmnet_*", glmnet, 1e-7),
    ("Lasso and elastic net", "scikit-learn ElasticNet", "sklearn_enet__*", sklearn, 1e-7),
]


def agreement():
    """The results are bare numbers, which vary by machine and so could not be translated."""
    rows = []
    for method, program, pattern, compare, _ in COMPARISONS:
        gaps = [compare(case) for case in cases(pattern, COMMITTED)]
        rows.append(Agreement(method, program, len(gaps), f"{max(gaps):.0e}"))
    return rows


def accuracy():
    rows = []
    digits = [nist_digits(case) for case in cases("nist_certified__*", COMMITTED)]
    for name, method in [
        ("LinearRegression", "Least squares"),
        ("PolynomialRegression", "Polynomial regression"),
    ]:
        pairs = [(found[name][0], found["R"][0]) for found in digits if name in found]
        ours, theirs = np.min(pairs, axis=0)
        closeness = f"{ours:.1f} (R: {theirs:.1f})"
        rows.append(Agreement(method, "NIST certified values", len(pairs), closeness))
    return rows
