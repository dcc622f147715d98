"""A recipe's decisions on Spark. Only the rows that it speaks of come to the driver."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from joinwright.errors import JoinwrightWarning
from joinwright.matching import sides
from joinwright.matching.distinct import Keys
from joinwright.matching.lookup import Lookup
from joinwright.matching.remembered import remembered
from joinwright.recipe import Recipe
from joinwright.spark import frames
from joinwright.spark.job import Job
from joinwright.spark.rankings import Rows, ranking_of, renumbered
from joinwright.spark.sides import Side
from joinwright.spark.texts import text_of
from joinwright.text.kernels import Array


def as_decided(
    job: Job,
    rows: Rows,
    ranked: DataFrame,
    left: Side,
    right: Side,
    exact: list[str],
    methods: tuple[str, ...],
) -> tuple[DataFrame, Side]:
    """The corrected rankings; and the right rows, of which some may now be targets of their own."""
    recipe = job.options.recipe
    assert recipe
    is_named = F.col("text").isin([value.text for value in recipe.verdicts])
    values = _named_values(ranked, left, exact, is_named)
    right = replace(
        right, rows=frames.settled(right.rows.withColumn("row", F.monotonically_increasing_id()))
    )
    targets, cells = _named_targets(recipe, right, values["block"], job.options.best_guess)
    named = _Named(
        rows,
        methods,
        job.targets,
        values,
        targets,
        cells,
        left.texts,
        right.texts,
        exact,
        left.by_column,
    )

    def correct(others: pl.DataFrame) -> pl.DataFrame:
        with warnings.catch_warnings(action="ignore", category=JoinwrightWarning):
            return named.corrected(others)[0][values.height :]

    own, target = named.corrected(values.clear())
    others = frames.each_batch(ranked.where(~is_named), correct, rows.schema, job.threads)
    moved = frames.distributed(targets.select("row", moved=target), ranked)
    moved = right.rows.join(moved, "row", "left").withColumn(
        "target", F.coalesce("moved", "target")
    )
    return others.union(frames.distributed(own, ranked, rows.schema)), replace(right, rows=moved)


def _named_values(
    ranked: DataFrame, left: Side, exact: list[str], is_named: Column
) -> pl.DataFrame:
    cells = {
        f"exact{at}": text_of(left.rows, left.columns[left.names.index(name)])
        for at, name in enumerate(exact)
    }
    texts = [name for name in left.texts if name not in left.identity]
    rows = (
        left.rows.where(is_named)
        .withColumns(cells)
        .select(*left.identity, F.struct("block", *texts, *cells).alias("first"))
    )
    named = (
        frames.joined(ranked.where(is_named), rows, left.identity)
        .groupBy(*ranked.columns)
        .agg(F.min("first").alias("first"))
    )
    found = named.select(*ranked.columns, *(f"first.{name}" for name in (*texts, *cells)))
    return frames.collected(found).sort(left.identity)


def _named_targets(
    recipe: Recipe, right: Side, blocks: pl.Series, best_guess: bool
) -> tuple[pl.DataFrame, dict[str, str]]:
    """The rows, and which of their columns holds each cell that the recipe tells rows apart by."""
    entries = {
        e for verdict in recipe.verdicts.values() for e in verdict.confirmed | verdict.rejected
    }
    names = sorted({name for entry in entries for name, _ in entry.cells} & set(right.names))
    cells = {name: f"cell{at}" for at, name in enumerate(names)}
    texts = (
        text_of(right.rows, right.columns[right.names.index(name)]).alias(cell)
        for name, cell in cells.items()
    )
    rows = right.rows.where(F.col("target").isNotNull())
    is_named = F.col("text").isin([entry.text for entry in entries])
    if best_guess:
        # Where the first target of a block is rejected, the next is the last resort.
        targets = (
            rows.where(F.col("block").isin(blocks.unique().to_list()))
            .select("block", "target")
            .distinct()
        )
        place = F.row_number().over(Window.partitionBy("block").orderBy("target"))
        first = targets.withColumn("place", place).where(F.col("place") <= len(entries) + 1)
        is_named |= F.col("target").isin(frames.collected(first)["target"].to_list())
    found = rows.where(is_named).select("row", "target", "block", *right.texts, *texts)
    return frames.collected(found).sort("target", *cells.values()), cells


@dataclass(frozen=True)
class _Named:
    """The values and the right rows that a recipe speaks of, among `count` targets."""

    rows: Rows
    methods: tuple[str, ...]
    count: int
    values: pl.DataFrame
    targets: pl.DataFrame
    cells: dict[str, str]
    left_texts: list[str]
    right_texts: list[str]
    exact: list[str]
    by_column: bool

    def corrected(self, others: pl.DataFrame) -> tuple[pl.DataFrame, Array]:
        """The rows of the named values and then of others, whom the decisions affect as rivals.

        Also gives each named right row's target.
        """
        values = pl.concat([self.values, others], how="diagonal_relaxed")
        ranking, named = ranking_of(values, self.methods), self.targets["target"].to_numpy()
        numbers, (target, last_resort, named) = renumbered(
            ranking.target, values["last_resort"].to_numpy(), named
        )
        # Every other target gets one row with no cells.
        of_row = np.append(named, np.setdiff1d(np.arange(len(numbers)), named))
        targets = pl.concat([self.targets, self.targets.clear(len(of_row) - len(named))])
        ours, theirs = Keys(np.arange(values.height), values.height), Keys(of_row, len(numbers))
        exact = {name: f"exact{at}" for at, name in enumerate(self.exact)}
        left = self._side(values, ours, self.left_texts, exact)
        right = self._side(targets, theirs, self.right_texts, self.cells)
        lookup = Lookup(ours, theirs, replace(ranking, target=target), last_resort)
        lookup = remembered(lookup, self.rows.options, left, right)

        added = self.count + np.arange(lookup.right.count - len(numbers))
        numbers = np.concatenate([numbers, added, [-1]])
        ranking = replace(lookup.ranking, target=numbers[lookup.ranking.target])
        rows = self.rows.of(values.with_columns(last_resort=numbers[lookup.last_resort]), ranking)
        return rows, numbers[lookup.right.of_row[: len(named)]]

    def _side(
        self, rows: pl.DataFrame, keys: Keys, texts: list[str], cells: dict[str, str]
    ) -> sides.Side:
        table = pl.DataFrame({name: rows[cell] for name, cell in cells.items()})
        blocks = rows["block"].fill_null(-1).to_numpy()
        return sides.Side(
            rows[texts].get_columns(), keys, table, table.get_columns(), blocks, self.by_column
        )
