"""What every model shares: its parameters, its input checks and scikit-learn's protocol.

Nothing here subclasses scikit-learn, so that the package needs only NumPy and runs in a browser.
"""

import inspect
import sys
import warnings
from collections.abc import Collection
from typing import Any, Self

import numpy as np

from mlnotes._checks import InputError, all_in_quotes, in_quotes, rereadable, warn
from mlnotes._decimals import narrow_column
from mlnotes._language import say
from mlnotes._moved import renamed
from mlnotes.tables.columns import as_column, missing
from mlnotes.tables.frames import is_numbered, labelled_row
from mlnotes.tables.spelling import number_in, respelled
from mlnotes.tables.table import Table, check_names, has_names, named_columns


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


class DataConversionWarning(UserWarning):
    """Input was reshaped to make sense."""


class ConvergenceWarning(UserWarning):
    """An iterative method reached its iteration cap before it converged."""


class Estimator:
    """A model whose `__init__` only stores its parameters, and whose `fit` checks them."""

    n_features_in_: int
    feature_names_in_: np.ndarray
    _names: list[str]
    _categorical: list[int]
    _numbered: bool  # whether it was fitted on a frame whose columns are labelled 0, 1, 2, …
    _metadata_request: Any

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters that the model was made with."""
        return {name: getattr(self, name) for name in self._defaults()}

    def set_params(self, **params: Any) -> Self:
        """Change parameters, ready for another `fit`."""
        for name, value in params.items():
            if name not in self._defaults():
                raise ValueError(
                    f"Invalid parameter {name!r}: {type(self).__name__} takes "
                    f"{', '.join(self._defaults())}."
                )
            setattr(self, name, value)
        return self

    def get_metadata_routing(self) -> Any:
        """Tell scikit-learn's metadata routing that `fit` and `score` can take `sample_weight`."""
        from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object

        if hasattr(self, "_metadata_request"):  # the name under which scikit-learn clones it
            return get_routing_for_object(self._metadata_request)
        request = MetadataRequest(owner=type(self).__name__)
        for method in (request.fit, request.score):
            method.add_request(param="sample_weight", alias=None)
        return request

    def set_fit_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether scikit-learn's metadata routing is to pass `sample_weight` to `fit`."""
        return self._request("fit", sample_weight)

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether scikit-learn's metadata routing is to pass `sample_weight` to `score`."""
        return self._request("score", sample_weight)

    def _request(self, method: str, alias: bool | str | None) -> Self:
        request = self.get_metadata_routing()
        getattr(request, method).add_request(param="sample_weight", alias=alias)
        self._metadata_request = request
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, default in self._defaults().items()
            if repr(getattr(self, name)) != repr(default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A model that an earlier release pickled lacks the parameters that were added since.
        defaults = {k: v for k, v in self._defaults().items() if v is not inspect.Parameter.empty}
        if "_names" in state:
            defaults["_numbered"] = False
        vars(self).update(defaults | renamed(state))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=True))

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {name: p.default for name, p in inspect.signature(cls).parameters.items()}

    def _learn_columns(self, X: Any, categorical: Any = None, table: Table | None = None) -> Table:
        """Check the training features and remember them for `_match_columns`.

        Pass `table` as well if X has been made into one already.
        """
        table = Table(X if table is None else table, categorical)
        self._numbered = is_numbered(X)
        if len(table) == 0:
            raise InputError(
                say("has no rows (0 samples)."), say("Give at least one."), subject="X"
            )
        self._names, self.n_features_in_ = table.names, len(table.names)
        self._categorical = [j for j, name in enumerate(table) if not table.is_numeric(name)]
        self._blank = [j for j, name in enumerate(table) if _is_blank(table[name])]
        vars(self).pop("feature_names_in_", None)
        if has_names(table):
            self.feature_names_in_ = np.array(table.names, dtype=object)
        return table

    def _match_columns(self, X: Any) -> Table:
        """New examples under the training features: by name if both have names, else by place."""
        self._check_fitted()
        columns = self._columns_in_order(rereadable(X))
        if len(columns) != self.n_features_in_:
            raise InputError(
                say(
                    "has {given} features, but {model} is expecting {n} features as input: "
                    "{names}.",
                    given=len(columns),
                    model=type(self).__name__,
                    n=self.n_features_in_,
                    names=self._names,
                ),
                subject="X",
            )
        for j in self._blank:  # as a rarely known feature can be in a fold; it had no type to learn
            columns[j] = np.full(len(columns[j]), np.nan)
        matched = {}
        for j, (name, values) in enumerate(zip(self._names, columns, strict=True)):
            if j in self._categorical:
                column = as_column(values, name, categorical=True)
                matched[name] = respelled(
                    column, self._categories(j), say("Column {name}", name=in_quotes(name))
                )
            else:
                matched[name] = _still_numeric(values, name)
        return Table(matched, self._categorical)

    def _columns_in_order(self, X: Any) -> list[Any]:
        numbers = [str(j) for j in range(self.n_features_in_)]
        wanted = numbers if self._numbered else self._names
        if _is_one_example(X, wanted):
            X = [X]
        names, columns = named_columns(X)
        is_named = names is not None and hasattr(self, "feature_names_in_")
        if is_numbered(X):
            names = [str(j) for j in range(len(columns))]
        elif names is not None and len(names) == len(wanted):
            # A named tuple has _1 for a name that Python cannot spell, such as "sepal length".
            names = [
                wanted[j] if n == f"_{j}" and n not in wanted else n for j, n in enumerate(names)
            ]
        if names is None or not (is_named or sorted(names) == sorted(wanted)):
            return columns
        check_names(names)
        place = {name: j for j, name in enumerate(names)}
        if absent := [name for name in wanted if name not in place]:
            raise InputError(
                say(
                    "has no column {name}. The model was fitted on {names}.",
                    name=in_quotes(absent[0]),
                    names=all_in_quotes(wanted),
                ),
                subject="X",
            )
        return [columns[place[name]] for name in wanted]

    def _categories(self, j: int) -> Collection[Any]:
        """The categories that feature j held in training."""
        return ()

    def _forget(self) -> None:
        """Drop all that the last fit learnt."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise _familiar(NotFittedError)(
                say(
                    "This {model} is not fitted yet. Call fit(X, y) first.",
                    model=type(self).__name__,
                )
            )

    def __sklearn_is_fitted__(self) -> bool:
        # A fit that stopped on bad input has noted the features and learnt nothing else.
        learnt = {name for name in vars(self) if name.endswith("_")}
        return bool(learnt - {"n_features_in_", "feature_names_in_"})


class Classifier(Estimator):
    """A model that predicts labels."""

    classes_: np.ndarray

    def predict(self, X: Any) -> np.ndarray:
        """The predicted label of each example."""
        raise NotImplementedError

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy: the proportion of examples that are predicted correctly."""
        predicted = self.predict(X)
        right = predicted == check_known_classes(y, len(predicted), self.classes_)
        return float(np.average(right, weights=check_weights(sample_weight, len(predicted))))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags


class Regressor(Estimator):
    """A model that predicts numbers."""

    def predict(self, X: Any) -> np.ndarray:
        """The predicted value of each example."""
        raise NotImplementedError

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R²: one minus the squared error over that of always predicting the mean."""
        predicted = self.predict(X)
        y, weights = check_values(y, len(predicted)), check_weights(sample_weight, len(predicted))
        return weighted_r2(y, predicted, weights)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags


def weighted_r2(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> float:
    """R² of arrays that have been checked."""
    left = np.average((y - predicted) ** 2, weights=weights)
    y = y - y[weights.argmax()]  # so that a constant target has exactly no spread
    total = np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)
    return float(1 - left / total) if total > 0 else float(left == 0)


def as_read_by(model: Estimator, X: Any) -> Table:
    """X as `predict` reads it: with the model's feature names, order and kinds."""
    return model._match_columns(X)


def check_target(y: Any, rows: int) -> np.ndarray:
    """The target: one known value for each example."""
    if y is None:
        raise InputError("The model requires y to be passed, but the target y is None.", field="y")
    y = rereadable(y)
    if not hasattr(y, "dtype") or np.ndim(y) != 1:
        y = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if np.ndim(y) == 2 and y.shape[1] == 1:
        message = "A column-vector y was passed when a 1d array was expected. It was flattened."
        warnings.warn(message, _familiar(DataConversionWarning), stacklevel=4)
        y = y[:, 0]
    column = as_column(y, "y")
    if len(column) != rows:
        raise InputError(
            say("X has {rows} rows and y has {n}.", rows=rows, n=len(column)),
            say("Give one y for each example."),
            field="y",
        )
    unusable = missing(column) if column.dtype == object else ~np.isfinite(column)
    if unusable.any():
        raise InputError(
            say("is missing, NaN or infinite in row {row}.", row=unusable.argmax() + 1),
            say("Drop that row."),
            subject="y",
        )
    return column


def check_known_classes(y: Any, rows: int, classes: np.ndarray) -> np.ndarray:
    """The target of new examples, with its labels written as the model's classes are."""
    known = classes.tolist()
    column = respelled(check_target(y, rows), known, "y")
    labels = dict.fromkeys(column.tolist())
    if labels and {isinstance(c, str) for c in labels}.isdisjoint(
        isinstance(c, str) for c in known
    ):
        warn(
            say(
                "y holds labels such as {label}, but the model's classes are such as {known}, so "
                "none can match. Write y as it was written for fit.",
                label=in_quotes(next(iter(labels))),
                known=in_quotes(known[0]),
            )
        )
    return column


def check_classes(y: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes of a target, and each example's position among them."""
    column = check_target(y, rows)
    if column.dtype.kind == "f" and np.any(fractional := column != np.round(column)):
        raise InputError(
            say(
                "is continuous (row {row} holds {value}).",
                row=fractional.argmax() + 1,
                value=column[fractional.argmax()],
            ),
            say("Use a regressor, or write the classes as text."),
            subject=say("Unknown label type: y"),  # the words that scikit-learn looks for
            field="y",
        )
    if column.dtype == object:
        labels = column.tolist()
        if len({isinstance(label, str) for label in labels}) > 1:
            raise InputError(
                say("mixes text with other values."), say("Write every class as text."), subject="y"
            )
        position = {label: j for j, label in enumerate(sorted(set(labels)))}
        classes = np.array(list(position), dtype=object if isinstance(labels[0], str) else None)
        return classes, np.array([position[label] for label in labels], dtype=np.intp)
    return np.unique(column, return_inverse=True)


def check_values(y: Any, rows: int) -> np.ndarray:
    """A numeric target, as floats."""
    column = check_target(y, rows)
    if column.dtype == object and (text := [isinstance(cell, str) for cell in column]).count(True):
        raise InputError(
            say(
                "holds text ({cell} in row {row}), but regression predicts numbers.",
                cell=in_quotes(column[text.index(True)]),
                row=text.index(True) + 1,
            ),
            say("Convert it with float() or astype(float), or use a classifier."),
            subject="y",
        )
    return column.astype(float, copy=False)


def check_weights(sample_weight: Any, rows: int) -> np.ndarray:
    """One weight for each example. A weight of 2 counts as the example written twice."""
    if sample_weight is None:
        return np.ones(rows)
    try:
        weights = np.array(np.asarray(rereadable(sample_weight)), dtype=float)
    except (TypeError, ValueError):
        raise InputError(
            "must be a list with one number for each example.", subject="sample_weight"
        ) from None
    if weights.shape != (rows,):
        raise InputError(
            f"has shape {weights.shape}, but X has {rows} rows.", subject="sample_weight"
        )
    if np.any(bad := ~np.isfinite(weights) | (weights < 0)):
        raise InputError(
            say("is {weight} in row {row}.", weight=weights[bad.argmax()], row=bad.argmax() + 1),
            say("Weights must be finite and cannot be negative."),
            subject="sample_weight",
        )
    if not weights.any():
        raise InputError(
            say("Every sample_weight is zero."),
            say("At least one example must count."),
            field="sample_weight",
        )
    return weights


def _is_blank(column: np.ndarray) -> bool:
    """Whether every cell is missing. The first cell mostly settles it."""
    return bool(missing(column[:1])[0] and missing(column).all())


def _still_numeric(values: Any, name: str) -> np.ndarray:
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":
        return values
    if (narrow := narrow_column(values)) is not None:
        return narrow
    column = as_column(values, name, categorical=True)
    numbers = [number_in(cell) for cell in column]
    if None in numbers:
        row = numbers.index(None)
        raise InputError(
            say(
                "Column {name} held numbers when the model was fitted, but row {row} holds the "
                "text {cell}.",
                name=in_quotes(name),
                row=row + 1,
                cell=in_quotes(column[row]),
            ),
            say("Give a number."),
            field="X",
        )
    return np.array(numbers, dtype=float)


def _is_one_example(X: Any, names: list[str]) -> bool:
    """Whether X is a labelled row. A Series may instead be a column, labelled by its examples."""
    if hasattr(X, "dtype") and hasattr(X, "keys") and not {*map(str, X.keys())} >= {*names}:
        return False
    row = None if is_numbered([X]) else labelled_row(X)
    return bool(row and all(np.ndim(cell) == 0 for cell in row.values()))


def _familiar(ours: type) -> type:
    """scikit-learn's class of the same name if it is loaded, so that its users can catch it."""
    return getattr(sys.modules.get("sklearn.exceptions"), ours.__name__, ours)
