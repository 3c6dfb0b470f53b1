"""Every method that the workbench offers. The form, the fit and the code all follow this list."""

from mlnotes import discretize, ensembles, evaluation, information, regression, trees
from mlnotes._language import later
from mlnotes.practice.workbench.method import Method, Option


def _choice(name: str, label: str, *choices: str) -> Option:
    """A menu that in English shows the values themselves."""
    return Option(name, label, "choice", choices=choices, words=choices)


BASE = Option("base", later("Base of the logarithm"), hint=later("2 for bits, e for nats"))
EACH = Option(
    "x",
    later("Feature"),
    "column",
    choices=("",),
    words=(later("Each in turn", context="choice"),),
    start="",
)
COLUMN = Option("x", later("Feature to bin"), "column", start="")
P = Option(
    "p",
    later("True distribution"),
    "column",
    later("Counts or probabilities, one row for each outcome"),
    start="",
)
Q = Option("q", later("Assumed distribution"), "column", start="")
BINS = Option("bins", later("Number of bins"), start=3)
DEPTH = Option("max_depth", later("Maximum depth"), hint=later("Empty for no limit"))
PRUNE = Option("prune", later("Prune"), "flag")
INTERCEPT = Option("fit_intercept", later("Fit an intercept"), "flag")
PENALTY = Option("alpha", later("Penalty α"))
SPLIT = Option(
    "min_samples_split",
    later("Minimum examples to split"),
    hint=later("Lower it for a small table"),
)
CASES = Option("min_cases", later("Minimum examples in a branch"))
CONFIDENCE = Option("confidence", later("Confidence factor"), hint=later("A lower one prunes more"))
LEVELS = Option(
    "levels",
    later("Levels to work out"),
    hint=later("Empty for as many as stay readable"),
    start="",
    of_explain="max_depth",
)
STEPS = Option("steps", later("Steps to work out"), start=3, of_explain="steps")
SWEEPS = Option("sweeps", later("Sweeps to work out"), start=2, of_explain="sweeps")
CART = (
    DEPTH,
    Option("min_samples_split", later("Minimum examples to split")),
    Option("min_samples_leaf", later("Minimum examples in a leaf")),
    Option("ccp_alpha", later("Complexity parameter α"), hint=later("Or cv, to cross-validate")),
    LEVELS,
)
TEXTBOOK = (
    Option(
        "criterion",
        later("Choose splits by"),
        "choice",
        choices=("gain", "gain_ratio", "gini", "error"),
        words=(
            later("Information gain", context="choice"),
            later("Gain ratio", context="choice"),
            later("Gini impurity", context="choice"),
            later("Misclassification error", context="choice"),
        ),
    ),
    Option(
        "prune",
        later("Pruning"),
        "choice",
        later("Judged on the validation examples"),
        choices=("", "pre", "post"),
        words=(
            later("None", context="choice"),
            later("Pre-pruning", context="choice"),
            later("Post-pruning", context="choice"),
        ),
    ),
    DEPTH,
    LEVELS,
    Option(
        "feature_order",
        later("Features that win ties"),
        "names",
        later("The feature_order, with commas between"),
    ),
    Option(
        "class_order",
        later("Classes that win ties"),
        "names",
        later("The class_order, for a tied majority"),
    ),
    Option(
        "binary",
        later("Two-way splits only"),
        "flag",
        later("Categories go into two groups, as in CART"),
    ),
    Option(
        "prune_ties",
        later("Prune on a tie"),
        "flag",
        later("When validation accuracy stays the same"),
    ),
    Option(
        "validation",
        later("Validation examples"),
        "table",
        later(
            "A second table with the same columns, or the rows of your table to hold out, counted "
            "from 1, as in 4, 5, 8"
        ),
        start="",
    ),
)
ROUNDS = Option("rounds", later("Rounds to work out"), start=3, of_explain="rounds", most=20)
BOOSTING = (
    Option("n_estimators", later("Number of rounds")),
    Option("learning_rate", later("Learning rate")),
)
GRADIENT_BOOSTING = (*BOOSTING, Option("max_depth", later("Maximum depth")), ROUNDS)
PREDICTED = Option(
    "y_pred", later("Predicted classes"), "column", later("The target holds the actual"), start=""
)
POSITIVE = Option(
    "pos_label", later("Positive class"), "text", later("Empty for the last in order"), start=""
)
AVERAGE = Option(
    "average",
    later("Average over classes"),
    "choice",
    choices=("", "macro", "weighted", "micro"),
    words=(
        later("Macro, if more than two", context="choice"),
        later("Macro", context="choice"),
        later("Weighted", context="choice"),
        later("Micro", context="choice"),
    ),
    start="",
)
SCORING = (PREDICTED, POSITIVE, AVERAGE)
METRICS = "evaluation/classification-metrics"


def _forest(features_hint: str) -> tuple[Option, ...]:
    return (
        Option("n_estimators", later("Number of trees")),
        Option("max_features", later("Features tried at a node"), hint=features_hint, start=""),
        DEPTH,
        Option("random_state", later("Seed"), start=0),
        Option("rounds", later("Trees to work out"), start=3, of_explain="rounds", most=20),
        Option("oob_score", later("Out-of-bag score"), "flag", start=True),
    )


GROUPS = {
    later("Trees"): [
        Method(
            trees.TextbookTree, later("Textbook decision tree"), "textbooks/index", options=TEXTBOOK
        ),
        Method(
            trees.ID3,
            "ID3",
            "trees/id3",
            options=(
                DEPTH,
                Option(
                    "purity", later("Stop at purity"), hint=later("The majority class's proportion")
                ),
                LEVELS,
            ),
        ),
        Method(
            trees.C45,
            "C4.5",
            "trees/c45",
            options=(
                CONFIDENCE,
                CASES,
                LEVELS,
                PRUNE,
                Option("raise_subtrees", later("Raise subtrees"), "flag"),
                Option(
                    "textbook",
                    later("Textbook version"),
                    "flag",
                    later("Plain gain ratio, without the program's extra rules"),
                ),
            ),
        ),
        Method(
            trees.C50,
            "C5.0",
            "trees/c50",
            options=(
                Option("trials", later("Boosting trials"), hint=later("1 for no boosting")),
                CONFIDENCE,
                CASES,
                LEVELS,
                Option("rules", later("Make rules"), "flag"),
                Option("subsets", later("Group categories"), "flag"),
                Option("winnow", later("Winnow the features"), "flag"),
                Option("global_pruning", later("Prune globally"), "flag"),
            ),
        ),
        Method(
            trees.CARTClassifier,
            later("CART classification"),
            "trees/cart-classification",
            options=(
                _choice(
                    "criterion",
                    later("Impurity"),
                    later("gini", context="choice"),
                    later("entropy", context="choice"),
                ),
                *CART,
            ),
        ),
        Method(
            trees.CARTRegressor, later("CART regression"), "trees/cart-regression", options=CART
        ),
        Method(
            trees.CHAID,
            "CHAID",
            "trees/chaid",
            options=(
                Option("alpha_merge", later("Significance level to merge")),
                Option("alpha_split", later("Significance level to split")),
                SPLIT,
                DEPTH,
                Option(
                    "ordinal", later("Ordered categories"), "orders", later("size: S < M < L; …")
                ),
                LEVELS,
                Option("bonferroni", later("Bonferroni correction"), "flag"),
            ),
        ),
        Method(
            trees.QUEST,
            "QUEST",
            "trees/quest",
            options=(Option("alpha", later("Significance level α")), SPLIT, DEPTH, LEVELS, PRUNE),
        ),
    ],
    later("Regression"): [
        Method(
            regression.LinearRegression,
            later("Least squares"),
            "regression/least-squares",
            options=(INTERCEPT,),
        ),
        Method(
            regression.GradientDescent,
            later("Gradient descent"),
            "regression/gradient-descent",
            options=(
                Option(
                    "learning_rate",
                    later("Learning rate η"),
                    hint=later("Empty scales the features and picks one"),
                ),
                Option(
                    "batch_size", later("Batch size"), hint=later("Empty for all, 1 for stochastic")
                ),
                Option(
                    "max_iter",
                    later("Maximum epochs"),
                    hint=later("Empty to run until it converges"),
                ),
                STEPS,
                Option("shuffle", later("Shuffle the batches"), "flag"),
                INTERCEPT,
            ),
        ),
        Method(
            regression.PolynomialRegression,
            later("Polynomial regression"),
            "regression/polynomial",
            options=(Option("degree", later("Degree")),),
        ),
        Method(
            regression.LocallyWeighted,
            later("Locally weighted regression"),
            "regression/locally-weighted",
            options=(Option("tau", later("Bandwidth τ"), hint=later("In the features' units")),),
        ),
        Method(
            regression.Stepwise,
            later("Stepwise regression"),
            "regression/stepwise",
            options=(
                _choice(
                    "direction",
                    later("Direction"),
                    later("both", context="choice"),
                    later("forward", context="choice"),
                    later("backward", context="choice"),
                ),
                _choice(
                    "criterion",
                    later("Criterion"),
                    later("aic", context="choice"),
                    later("bic", context="choice"),
                    later("f", context="choice"),
                ),
                Option("p_enter", later("p-value to enter"), hint=later("For the f criterion")),
                Option("p_remove", later("p-value to leave"), hint=later("For the f criterion")),
            ),
        ),
        Method(regression.Ridge, later("Ridge"), "regression/ridge", options=(PENALTY, INTERCEPT)),
        Method(regression.Lasso, "Lasso", "regression/lasso", options=(PENALTY, SWEEPS, INTERCEPT)),
        Method(
            regression.ElasticNet,
            later("Elastic net"),
            "regression/elastic-net",
            options=(PENALTY, Option("l1_ratio", later("L1 ratio ρ")), SWEEPS, INTERCEPT),
        ),
        Method(
            regression.LogisticRegression,
            later("Logistic regression"),
            "regression/logistic",
            options=(
                Option("C", later("Inverse penalty C"), hint=later("inf for no penalty")),
                Option(
                    "learning_rate",
                    later("Learning rate η"),
                    hint=later("Give one to see gradient descent from θ = 0"),
                    start="",
                    of_explain="learning_rate",
                ),
                Option(
                    "steps",
                    later("Steps to work out"),
                    hint=later("At that rate"),
                    start=1,
                    of_explain="steps",
                    most=50,
                ),
                INTERCEPT,
            ),
        ),
    ],
    later("Ensembles"): [
        Method(
            ensembles.RandomForestClassifier,
            later("Random forest classification"),
            "ensembles/random-forests",
            options=_forest(later("Empty for the square root of their number")),
        ),
        Method(
            ensembles.RandomForestRegressor,
            later("Random forest regression"),
            "ensembles/random-forests",
            options=_forest(later("Empty for all")),
        ),
        Method(
            ensembles.AdaBoostClassifier,
            "AdaBoost",
            "ensembles/adaboost",
            options=(*BOOSTING, ROUNDS),
        ),
        Method(
            ensembles.GradientBoostingClassifier,
            later("Gradient boosting classification"),
            "ensembles/gradient-boosting",
            options=GRADIENT_BOOSTING,
        ),
        Method(
            ensembles.GradientBoostingRegressor,
            later("Gradient boosting regression"),
            "ensembles/gradient-boosting",
            options=GRADIENT_BOOSTING,
        ),
    ],
    later("Metrics"): [
        Method(
            evaluation.confusion_matrix,
            later("Confusion matrix and accuracy"),
            METRICS,
            "predictions",
            (PREDICTED,),
        ),
        Method(evaluation.precision_score, later("Precision"), METRICS, "predictions", SCORING),
        Method(evaluation.recall_score, later("Recall"), METRICS, "predictions", SCORING),
        Method(evaluation.f1_score, later("F1 score"), METRICS, "predictions", SCORING),
        Method(
            evaluation.roc_auc_score,
            later("ROC curve and AUC"),
            METRICS,
            "scores",
            (
                Option(
                    "y_score", later("Scores"), "column", later("Higher means positive"), start=""
                ),
                POSITIVE,
            ),
        ),
    ],
    later("Information"): [
        Method(
            information.label_entropy, later("Entropy"), "information/entropy", "labels", (BASE,)
        ),
        Method(
            information.conditional_entropy,
            later("Conditional entropy"),
            "information/information-gain",
            "columns",
            (EACH, BASE),
        ),
        Method(
            information.information_gain,
            later("Information gain"),
            "information/information-gain",
            "columns",
            (EACH, BASE),
        ),
        Method(
            information.split_information,
            later("Split information"),
            "information/gain-ratio",
            "columns",
            (EACH, BASE),
        ),
        Method(
            information.gain_ratio,
            later("Gain ratio"),
            "information/gain-ratio",
            "columns",
            (EACH,),
        ),
        Method(information.gini, later("Gini impurity"), "information/gini", "counts"),
        Method(
            information.misclassification,
            later("Misclassification error"),
            "information/gini",
            "counts",
        ),
        Method(
            information.cross_entropy,
            later("Cross-entropy"),
            "information/cross-entropy",
            "options",
            (P, Q, BASE),
        ),
        Method(
            information.kl_divergence,
            later("KL divergence"),
            "information/cross-entropy",
            "options",
            (P, Q, BASE),
        ),
        Method(
            information.self_information,
            later("Self-information"),
            "information/self-information",
            "options",
            (
                Option("probability", later("Probability"), hint=later("Such as 1/6"), start=0.25),
                BASE,
            ),
        ),
    ],
    later("Binning"): [
        Method(
            discretize.equal_width,
            later("Equal width"),
            "trees/splitting-and-binning",
            "bins",
            (COLUMN, BINS),
        ),
        Method(
            discretize.equal_frequency,
            later("Equal frequency"),
            "trees/splitting-and-binning",
            "bins",
            (COLUMN, BINS),
        ),
        Method(discretize.mdl, "MDL", "trees/splitting-and-binning", "bins", (COLUMN,)),
        Method(
            discretize.chimerge,
            "ChiMerge",
            "trees/splitting-and-binning",
            "bins",
            (COLUMN, Option("alpha", later("Significance level α"))),
        ),
    ],
}
METHODS = {method.name: method for group in GROUPS.values() for method in group}
