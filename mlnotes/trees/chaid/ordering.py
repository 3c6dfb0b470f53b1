"""Put the categories of CHAID's ordinal features in order, and cut its numbers into bins."""

import re
from collections.abc import Collection, Mapping, Set
from dataclasses import replace
from typing import Any

import numpy as np

from mlnotes._checks import in_quotes
from mlnotes._language import say
from mlnotes.discretize import equal_frequency
from mlnotes.tables.columns import positions
from mlnotes.tables.table import Table, integer_labels
from mlnotes.trees.core.examples import Examples, Feature
from mlnotes.trees.core.splits import Threshold


def stated_orders(ordinal: Any, table: Table, columns: list[Any]) -> dict[int, Any]:
    """The position of each ordinal feature, with its order if the user or pandas has given one."""
    orders: dict[int, Any] = {}
    names, integers = table.names, integer_labels(table)
    if not isinstance(ordinal, Mapping):
        ordinal = {names[j]: None for j in positions(names, ordinal, "ordinal", integers)}
    for key, order in ordinal.items():
        [j] = positions(names, [key], "ordinal", integers)
        dtype: Any = getattr(columns[j], "dtype", None)
        if order is None and getattr(dtype, "ordered", type(dtype).__name__ == "Enum"):
            order = [str(c) if type(c).__name__ == "Interval" else c for c in dtype.categories]
        orders[j] = None if order is None else _checked(order, names[j])
    return orders


def ordered(feature: Feature, order: list[Any] | None) -> Feature:
    """A categorical feature with its categories in the order given, or else sorted."""
    levels = feature.levels or ()
    if order is None:
        return replace(feature, levels=tuple(sorted(levels, key=_reading_order)))
    if unlisted := set(levels).difference(order):
        raise ValueError(
            say(
                "Column {name} holds {category}, which is not in its order, {order!r}. List "
                "every category in ordinal, from lowest to highest.",
                name=in_quotes(feature.name),
                category=in_quotes(min(unlisted, key=_reading_order)),
                order=order,
            )
        )
    return replace(feature, levels=tuple(order))


def binned(feature: Feature, examples: Examples, bins: int) -> Feature:
    """A numeric feature in `bins` bins of equal weight, or one for each value if that is fewer."""
    x = examples.values(feature)
    values = np.unique(x[~np.isnan(x)])
    gaps = np.arange(len(values) - 1)
    if len(values) > bins:
        cuts = equal_frequency(x, bins, examples.weights)
        gaps = np.searchsorted(values, cuts, side="right") - 1
    # Rounded as it will be printed, so that the printed tree is the tree.
    midpoints = [Threshold.between(feature, values[i], values[i + 1]) for i in gaps]
    return feature.binned([float(midpoint.rounded()) for midpoint in midpoints])


def _checked(order: Any, name: str) -> list[Any]:
    is_list = isinstance(order, Collection) and not isinstance(order, str | Set | Mapping)
    cells = np.array(order if is_list else None, dtype=object)
    if cells.ndim != 1 or len(set(cells.tolist()) - {None}) != len(cells):
        raise ValueError(
            say(
                "The order of column {name} is {order!r}. List each category once, from lowest "
                "to highest, as in ['low', 'medium', 'high']. Leave out missing values.",
                name=in_quotes(name),
                order=order,
            )
        )
    return list(cells.tolist())


def _reading_order(level: Any) -> tuple[Any, ...]:
    """Numbers by size, even if written as text. Then words, with "size 2" before "size 10"."""
    if not isinstance(level, str) or re.fullmatch(r"[-+]?\d*\.?\d+", level):
        return 0, float(level)
    parts = re.split(r"(\d+)", level)
    return 1, [float(part) if i % 2 else part for i, part in enumerate(parts)]
