"""A join as a step in a scikit-learn pipeline."""

from collections.abc import Sequence
from importlib import import_module
from os import PathLike
from typing import Any, Self

import numpy as np
import polars as pl

import joinwright as jw
from joinwright.errors import InvalidInput, JoinwrightError, MissingExtra
from joinwright.tables.frames import frame_like, kind_of
from joinwright.tables.whole import as_table, column_names, read_column

try:
    from sklearn import exceptions, get_config
    from sklearn.base import BaseEstimator, TransformerMixin
except ModuleNotFoundError as error:
    raise MissingExtra("The scikit-learn transformer", "sklearn") from error

__all__ = ["Joiner", "NotFitted"]

_NOT_OPTIONS = ("reference", "add_match_info", "examples", "recipe")
_MATCH_INFO_COLUMNS = 4


class NotFitted(JoinwrightError, exceptions.NotFittedError):
    """A `Joiner` was used before `fit`."""


class Joiner(TransformerMixin, BaseEstimator):
    """Add the columns of `reference` to each row, by keys that need not be equal.

    Each row of `X` comes back once, in order, with empty cells where nothing matched. The options
    are those of `join`, and None leaves one to the recipe or to its default. Without
    `add_match_info`, the four `match_` columns are left out.

    `fit` indexes the reference, reads the recipe, and learns a rule from the examples.

    >>> towns = pl.DataFrame({"town": ["Saint-Étienne", "Leeds"], "height": [516, 63]})
    >>> joiner = Joiner(towns, left_on="city", right_on="town", add_match_info=False)
    >>> joiner.fit_transform(pl.DataFrame({"city": ["LEEDS", "Oslo"]})).rows()
    [('LEEDS', 'Leeds', 63), ('Oslo', None, None)]
    """

    def __init__(
        self,
        reference: Any,
        on: Any = None,
        *,
        left_on: Any = None,
        right_on: Any = None,
        exact: Any = None,
        suffix: str | None = None,
        prefix: str | None = None,
        add_match_info: bool = True,
        examples: Any = None,
        min_confidence: float | None = None,
        best_guess: bool | None = None,
        methods: str | Sequence[str] | None = None,
        model: Any = None,
        day_first: bool | None = None,
        decimal: str | None = None,
        semantic: bool | str | PathLike[str] | None = None,
        selector: str | PathLike[str] | None = None,
        aliases: Any = None,
        edit_bounds: tuple[int, int] | None = None,
        recipe: Any = None,
        threads: int | None = None,
    ) -> None:
        self.reference = reference
        self.on = on
        self.left_on = left_on
        self.right_on = right_on
        self.exact = exact
        self.suffix = suffix
        self.prefix = prefix
        self.add_match_info = add_match_info
        self.examples = examples
        self.min_confidence = min_confidence
        self.best_guess = best_guess
        self.methods = methods
        self.model = model
        self.day_first = day_first
        self.decimal = decimal
        self.semantic = semantic
        self.selector = selector
        self.aliases = aliases
        self.edit_bounds = edit_bounds
        self.recipe = recipe
        self.threads = threads

    def fit(self, X: Any, y: Any = None) -> Self:
        """Prepare the reference. `y` is not read."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Prepare the reference, and join `X` to it. `y` is not read."""
        table, index, recipe = as_table(X, "X"), self._index(), self._own_recipe()
        joined = self._join(table, index, recipe)
        self.index_, self.recipe_ = index, recipe
        self.feature_names_in_, self.feature_names_out_ = _names(table), _names(joined)
        self.n_features_in_ = len(self.feature_names_in_)
        return joined

    def transform(self, X: Any) -> Any:
        """`X` with the reference's columns beside it."""
        table = as_table(X, "X")
        self._require_fitted_on(_names(table))
        # A copy, since a recipe with no rule keeps the next one that is learned.
        return self._join(table, self.index_, self.recipe_.copy())

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The names of the columns that `transform` gives."""
        self._require_fitted_on(input_features)
        return self.feature_names_out_.copy()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _index(self) -> jw.Index:
        if isinstance(self.reference, jw.Index):
            return self.reference
        return jw.Index(as_table(self.reference, "the reference"))

    def _own_recipe(self) -> jw.Recipe:
        if isinstance(self.recipe, jw.Recipe):
            recipe = self.recipe.copy()
        else:
            recipe = jw.Recipe() if self.recipe is None else jw.Recipe.load(self.recipe)
        if self.examples is not None:
            recipe.teach(self.examples)
        return recipe

    def _join(self, table: Any, index: jw.Index, recipe: jw.Recipe) -> Any:
        options = {
            name: value
            for name, value in self.get_params(deep=False).items()
            if value is not None and name not in _NOT_OPTIONS
        }
        # Whatever the recipe says, the rows must stay in step with y.
        joined = jw.join(table, index, how="left", cardinality="m:1", recipe=recipe, **options)
        return self._as_configured(joined if self.add_match_info else _without_match_info(joined))

    def _as_configured(self, table: Any) -> Any:
        """The table as `set_output` asks. scikit-learn's own conversion would lose the types."""
        chosen = getattr(self, "_sklearn_output_config", {})
        library = chosen.get("transform", get_config()["transform_output"])
        if library not in ("pandas", "polars") or library == kind_of(table):
            return table
        frame = pl.DataFrame([read_column(table, name) for name in column_names(table)])
        return frame_like(frame, import_module(library).DataFrame())

    def _require_fitted_on(self, names: Any) -> None:
        if not hasattr(self, "index_"):
            raise NotFitted("This Joiner is not fitted yet. Call fit or fit_transform first.")
        fitted = list(self.feature_names_in_)
        if names is not None and list(names) != fitted:
            raise InvalidInput(
                f"This Joiner was fitted on the columns {fitted}, not {list(names)}. "
                "Give it the same columns in the same order, or fit it again."
            )


def _without_match_info(joined: Any) -> Any:
    """By position, since pandas and PyArrow allow a name twice."""
    width = joined.shape[1] - _MATCH_INFO_COLUMNS
    if kind_of(joined) == "pyarrow":
        return joined.select(range(width))
    return joined.iloc[:, :width] if kind_of(joined) == "pandas" else joined[:, :width]


def _names(table: Any) -> Any:
    return np.array([str(name) for name in column_names(table)], dtype=object)
