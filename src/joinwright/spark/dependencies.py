"""Dependencies for `fill`. Spark counts the votes, and batches of whole groups are judged."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from math import ceil

import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from joinwright.columns.dependencies import find_dependencies
from joinwright.columns.keys import Key, keys_of
from joinwright.columns.sheet import Column, Sheet, read_sheet
from joinwright.columns.spelling import misspellings
from joinwright.spark import frames
from joinwright.spark.sampling import repeated

_BATCH = 200_000
_LARGEST_GROUP = 1_000
_FEWEST_PAIRS = 40


def sheet_of(texts: pl.DataFrame, is_text: Mapping[str, bool]) -> Sheet:
    """From cells that are already text, whatever type they had."""
    sheet = read_sheet(texts, None, None)[0]
    columns = (replace(column, is_text=is_text[column.name]) for column in sheet.columns)
    return replace(sheet, columns=tuple(columns))


def likely_keys(sheet: Sheet, target: Column, told: bool, is_whole: bool) -> dict[Key, int]:
    """The keys that are worth counting in all rows, and among how many each was picked."""
    keys = [key for key in keys_of(sheet) if target not in key.columns]
    found = [Key(dependency.sources) for dependency in find_dependencies(keys, target, told)]
    if not is_whole:
        # A sample has too few rows that share a fine key, such as a customer's number.
        singles = [Key((column,)) for column in sheet.others(target)]
        keys = [*singles, *(key for key in keys if len(key.columns) > 1)]
        found = [key for key in found if len(key.columns) > 1] + [
            key for key in singles if len(key.partners[0]) < _FEWEST_PAIRS or key.may_settle(target)
        ]
    widths = [len(key.columns) for key in keys]
    return {key: widths.count(len(key.columns)) for key in found}


def expected_by_key(
    cells: DataFrame, is_text: list[bool], told: bool, tried: int, is_whole: bool
) -> DataFrame | None:
    """`cells` has the key's columns, then the target. None unless the key settles that.

    Gives the key's columns, `expected` and `confidence`, for the groups that have an empty cell.
    """
    *key, target = cells.columns
    count, filled = F.col("count"), F.col(target).isNotNull()
    counts = (cells if is_whole else cells.dropna(subset=key)).groupBy(*cells.columns).count()
    groups = (
        counts.where(filled)
        .groupBy(*key)
        .agg(F.sum(count).alias("size"), F.max(count).alias("top"))
    )
    size = F.col("size")
    totals = groups.dropna().agg(
        F.sum(size - 1), F.sum(size - F.col("top")), F.sum(F.least(size, F.lit(_LARGEST_GROUP)))
    )
    tested, dissent, rows = totals.collect()[0]
    if not tested or 2 * dissent > tested:
        return None
    if not is_whole:
        # A huge group is scaled down. Rounding by a hash keeps the share of its rare values.
        chance = F.pmod(F.xxhash64(*cells.columns), F.lit(1024)) / 1024
        scaled = F.floor(count * F.least(_LARGEST_GROUP / size, F.lit(1)) + chance)
        counts = counts.join(groups, key).select(*cells.columns, scaled.alias("count"))
    batches = ceil(rows / _BATCH)
    counts = counts.withColumns(
        {
            "count": F.when(filled, count).otherwise(1),
            "group": F.pmod(F.xxhash64(*key), F.lit(batches)),
        }
    )
    judge = partial(_judge, dict(zip(cells.columns, is_text, strict=True)), told, tried)
    schema = ", ".join([*(f"{name} string" for name in key), "expected string, confidence double"])
    found = frames.settled(frames.each_group([counts], batches, judge, schema))
    return None if found.isEmpty() else found.dropna()


def _judge(is_text: dict[str, bool], told: bool, tried: int, counts: pl.DataFrame) -> pl.DataFrame:
    """A batch in which the dependency holds gives at least one row, if only of nulls."""
    sheet = sheet_of(repeated(counts.drop("group")), is_text)
    *key, target = sheet.columns
    schema = {c.name: pl.String for c in key} | {"expected": pl.String, "confidence": pl.Float64}
    found = [pl.DataFrame(schema=schema)]
    for dependency in find_dependencies([Key(tuple(key))], target, told):
        trust = 1 / (1 + tried * (1 / dependency.trust - 1))
        misspelt = misspellings(target).filter(pl.col("confidence") > 0.7)["row"].to_numpy()
        claims = replace(dependency, trust=trust).expect(target.empty)
        claims = claims.filter(~pl.col("expected").is_in(target.text(misspelt).implode()))
        texts = {column.name: column.text(claims["row"].to_numpy()) for column in key}
        found += [pl.DataFrame(texts).hstack(claims["expected", "confidence"]), found[0].clear(1)]
    return pl.concat(found)
