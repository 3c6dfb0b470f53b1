"""CHAID (Kass 1980): merge each feature's categories, and split on the most significant."""

from dataclasses import replace
from typing import Any

from mlnotes._checks import Action, InputError, check_choice, check_number, in_quotes, rereadable
from mlnotes._language import say
from mlnotes.tables import Table
from mlnotes.tables.frames import is_numbered
from mlnotes.tables.table import named_columns, ordinal_table
from mlnotes.trees.chaid.ordering import binned, ordered, stated_orders
from mlnotes.trees.chaid.search import CHAIDChooser
from mlnotes.trees.core.examples import Data, Examples, Feature
from mlnotes.trees.core.grow import grow
from mlnotes.trees.core.node import Node
from mlnotes.trees.core.tree import TreeClassifier

MAX_CATEGORIES = 200  # the time that merging takes grows as the cube of this


class CHAID(TreeClassifier):
    """Kass's chi-square automatic interaction detector: multiway splits on merged categories.

    Missing is a category of its own, which in an ordered feature may join any group. An example
    whose category has no branch gets the prediction of the node that it has reached. Weights are
    frequencies: they count as examples in every test. A feature may have up to 200 categories.

    Args:
        alpha_merge: Two groups merge if the p-value of their difference is above this.
        alpha_split: A node splits if the best adjusted p-value is no more than this.
        bonferroni: Whether to multiply each p-value by the number of groupings it was picked from.
        ordinal: The features in which only neighbours may merge. Give their orders, as in
            `{"size": ["S", "M", "L"]}`. If you only list the features, their categories are sorted,
            unless pandas knows their order. Numeric features are always ordinal.
        max_depth: The most splits on any path, or None for no limit.
        min_samples_split: The fewest examples that a node needs in order to split.
        bins: How many bins of equal frequency each numeric feature is cut into, before growing. One
            that is listed in `ordinal` gets a bin for each value, up to 200.
        categorical: Numeric columns to read as categories: names, positions or "all".

    Examples:
        >>> from mlnotes.datasets import load
        >>> print(CHAID(max_depth=2).fit(*load("titanic").split()))
        Sex = Female
        |   Class = 1st: Yes (141 of 145)
        |   Class in {2nd, Crew}: Yes (113 of 129)
        |   Class = 3rd: No (106 of 196)
        Sex = Male
        |   Age = Adult: No (1329 of 1667)
        |   Age = Child: No (35 of 64)
    """

    def __init__(
        self,
        alpha_merge: float = 0.05,
        alpha_split: float = 0.05,
        bonferroni: bool = True,
        ordinal: Any = None,
        max_depth: int | None = None,
        min_samples_split: float = 20,
        bins: int = 10,
        categorical: Any = None,
    ) -> None:
        self.alpha_merge = alpha_merge
        self.alpha_split = alpha_split
        self.bonferroni = bonferroni
        self.ordinal = ordinal
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.bins = bins
        self.categorical = categorical

    def _grow(self, examples: Examples) -> Node:
        ordinal = {*self._orders, *(c.index for c in examples.data.features if c.cuts is not None)}
        settings = self.alpha_merge, self.alpha_split, self.bonferroni, self.min_samples_split
        chooser = CHAIDChooser(*settings, ordinal)
        return grow(examples, chooser.choose_split, self._route, self.max_depth)

    def _least_weight(self) -> float:
        return self.min_samples_split

    def _check_settings(self) -> None:
        check_number(self.alpha_merge, "alpha_merge", above=0, at_most=1)
        check_number(self.alpha_split, "alpha_split", above=0, at_most=1)
        check_choice(self.bonferroni, "bonferroni", (True, False))
        check_number(self.min_samples_split, "min_samples_split", at_least=1)
        check_number(self.bins, "bins", at_least=2, at_most=MAX_CATEGORIES, whole=True)

    def _training_examples(self, X: Any, y: Any, sample_weight: Any) -> Examples:
        X = rereadable(X)
        table = ordinal_table(X, self.categorical, self.ordinal)
        self._orders = stated_orders(self.ordinal, table, named_columns(X)[1])
        # Numbers that are given an order of their own are categories.
        table = Table(table, [table.names[j] for j, order in self._orders.items() if order])
        examples = super()._training_examples(table, y, sample_weight)
        self._numbered = is_numbered(X)
        features = [self._as_categories(feature, examples) for feature in examples.data.features]
        return replace(examples, data=Data(table, features, examples.data.classes))

    def _as_categories(self, feature: Feature, examples: Examples) -> Feature:
        listed = feature.index in self._orders
        if feature.is_numeric:
            return binned(feature, examples, MAX_CATEGORIES if listed else self.bins)
        if feature.n_levels > MAX_CATEGORIES:
            raise InputError(
                say(
                    "Column {name} has {k} categories, and CHAID, which compares them in pairs, "
                    "takes at most {most}.",
                    name=in_quotes(feature.name),
                    k=feature.n_levels,
                    most=MAX_CATEGORIES,
                ),
                Action(say("Drop the column"), "drop", feature.name),
                say(
                    " if it is a name or an ID, pool its rare categories as 'other', or use QUEST."
                ),
                field="X",
            )
        return ordered(feature, self._orders[feature.index]) if listed else feature
