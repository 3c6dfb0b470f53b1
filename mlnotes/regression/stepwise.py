"""Stepwise regression: least squares on features that are chosen one at a time."""

import math
import warnings
from functools import partial
from typing import Any, Self

import numpy as np

from mlnotes._checks import Action, InputError, all_in_quotes, check_choice, check_number
from mlnotes._language import say
from mlnotes.regression.factor_subsets import FactorSubsets
from mlnotes.regression.linear import Centred, LinearModel
from mlnotes.regression.rank import RankWarning
from mlnotes.regression.selection import Chooser, Subsets, by_criterion, by_f_test, rounds
from mlnotes.regression.solver import solve, warn_if_deficient
from mlnotes.regression.summary import Summary, summarise

ACTIONS = {"forward": ("add",), "backward": ("drop",), "both": ("add", "drop")}
MANY_FEATURES = 10  # a search among fewer gives no warning about chance
LEVEL = 0.05


class Stepwise(LinearModel):
    """Add or drop one feature a round, for as long as a criterion says that it helps.

    A categorical feature enters or leaves with all its dummy variables, and pays for each.

    Args:
        direction: "forward" adds to the empty model, "backward" drops from the full one, and
            "both" may do either.
        criterion: "aic", "bic", or "f" for partial F tests.
        start: Where "both" begins: "empty" or "full".
        p_enter: With "f", a feature enters if its p-value is below this.
        p_remove: With "f", a feature leaves if its p-value is above this.

    Attributes:
        selected_: The names of the chosen features, in the order in which they entered.
        coef_: One coefficient for each of `terms_`, and 0 for those left out.
        intercept_: θ₀.
        history_: A record of each round: `selected`, `rss`, `score` (BIC if that is the
            criterion, else AIC), the `moves` tried and the one `chosen`.

    Examples:
        >>> from mlnotes.datasets import load
        >>> Stepwise(criterion="bic").fit(*load("cement").split()).selected_
        ['x1', 'x2']
    """

    def __init__(
        self,
        direction: str = "both",
        criterion: str = "aic",
        start: str = "empty",
        p_enter: float = 0.05,
        p_remove: float = 0.10,
    ) -> None:
        self.direction = direction
        self.criterion = criterion
        self.start = start
        self.p_enter = p_enter
        self.p_remove = p_remove

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Choose the features, then fit them by least squares."""
        self._check_settings()
        X, y, weights = self._training_data(X, y, sample_weight)
        self._check_weights_are_counts("Stepwise selection")
        whole = Centred(X, y, weights=weights)
        penalty = math.log(whole.m) if self.criterion == "bic" else 2.0
        coding = self._coding
        subsets = (
            FactorSubsets(whole, coding, penalty)
            if coding.factors
            else Subsets(whole, self._names, penalty)
        )
        start = self._first_model(subsets)
        self.history_ = list(rounds(subsets, start, ACTIONS[self.direction], self._chooser()))
        self.selected_ = list(self.history_[-1].selected)
        columns, terms = coding.columns, coding.terms
        features = [j for name in self.selected_ for j in columns[name]]
        names = [terms[j] for j in features]
        data = Centred(X[:, features], y, weights=weights)
        solution = solve(data)
        warn_if_deficient(solution, names)  # two categorical features can overlap in part
        self.intercept_, self.coef_ = float(solution.theta[0]), np.zeros(X.shape[1])
        self.coef_[features] = solution.theta[1:]
        self._summary = summarise(solution, data, names)
        self._warn_of_chance(subsets)
        return self

    def summary(self) -> Summary:
        """The summary of the chosen model. Its p-values ignore the search, and are too small."""
        self._check_fitted()
        return self._summary

    def _warn_of_chance(self, subsets: Subsets) -> None:
        """Among many features and few examples, some fit well by chance. Bonferroni shows which."""
        m, n = subsets.m, self.n_features_in_
        if n < max(MANY_FEATURES, m / 2):
            return
        drops = subsets.moves(self.selected_)[1]
        p = {move.column: math.exp(move.log_p) for move in drops if move.action == "drop"}
        for move in (step.chosen for step in self.history_):
            if move and move.action == "add" and move.column in p:
                p[move.column] = max(p[move.column], math.exp(move.log_p))
        if doubtful := sum(n * value > LEVEL for value in p.values()):
            warnings.warn(
                say(
                    "Stepwise selection chose {chosen} of {n} features from only {m} examples, and "
                    "{doubtful} of them did no better than the best of {n} could do by chance. The "
                    "model probably overfits, and its R² and p-values are too good. Cross-validate "
                    "the whole search, add examples, or use LassoCV.",
                    chosen=len(p),
                    n=n,
                    m=m,
                    doubtful=doubtful,
                ),
                RankWarning if n >= m else UserWarning,  # with n ≥ m, many models fit exactly
                stacklevel=3,
            )

    def _chooser(self) -> Chooser:
        if self.criterion == "f":
            return partial(by_f_test, p_enter=self.p_enter, p_remove=self.p_remove)
        return by_criterion

    def _first_model(self, subsets: Subsets) -> list[str]:
        if self.direction == "forward" or (self.direction, self.start) == ("both", "empty"):
            return []
        kept = subsets.independent()
        if subsets.size(kept) + 1 >= subsets.m:
            raise InputError(
                say(
                    "With {m} sample(s) and {n} feature(s) the full model fits exactly, so no "
                    "feature can be judged.",
                    m=subsets.m,
                    n=len(self._names),
                ),
                Action(say("Use direction='forward'"), "direction", "forward"),
                say(", or add examples."),
            )
        if redundant := [name for name in self._names if name not in kept]:
            warnings.warn(
                say(
                    "The design is rank-deficient. The full model leaves out {redundant}, which "
                    "are constant or follow from earlier features.",
                    redundant=all_in_quotes(redundant),
                ),
                RankWarning,
                stacklevel=3,
            )
        return kept

    def _check_settings(self) -> None:
        check_choice(self.direction, "direction", ACTIONS)
        check_choice(self.criterion, "criterion", ("aic", "bic", "f"))
        check_choice(self.start, "start", ("empty", "full"))
        check_number(self.p_enter, "p_enter", above=0, at_most=1)
        check_number(self.p_remove, "p_remove", above=0, at_most=1)
        if (self.criterion, self.direction) == ("f", "both") and self.p_enter > self.p_remove:
            raise ValueError(
                say(
                    "p_enter ({p_enter}) is above p_remove ({p_remove}), so a feature could enter "
                    "and leave for ever. Make p_remove at least as large.",
                    p_enter=self.p_enter,
                    p_remove=self.p_remove,
                )
            )
