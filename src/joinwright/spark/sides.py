"""One table of a join: from its rows to its distinct keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from joinwright.errors import InvalidInput
from joinwright.matching.distinct import LONGEST_KEY, key_texts
from joinwright.spark import frames
from joinwright.spark.texts import refuse_nested, text_of

# The last ranges are format characters that Java 17 does not yet know.
_VISIBLE = r"[^\p{IsWhite_Space}\p{Cf}\u0890\u0891\x{13439}-\x{1343f}]"


@dataclass(frozen=True)
class Side:
    """`rows` holds the table's `columns`, whose own `names` are kept apart.

    It adds `texts`, one for each of the `keys`; their whole `text`; and the `block`. That is null
    in a blank row.
    """

    rows: DataFrame
    names: list[str]
    columns: list[str]
    keys: list[str]
    texts: list[str]
    by_column: bool = False

    @classmethod
    def of(cls, rows: DataFrame, names: list[str], keys: list[str], by_column: bool) -> "Side":
        """`rows` starts with the table's columns, and may have a `block`."""
        texts = {f"text{at}": key_text(rows, name) for at, name in enumerate(keys)}
        whole = F.nullif(F.concat_ws(" ", *texts), F.lit("")) if len(keys) > 1 else F.col("text0")
        block = F.col("block") if "block" in rows.columns else F.lit(0)
        keyed = rows.withColumns(texts).withColumn("text", whole)
        keyed = keyed.withColumn("block", F.when(F.col("text").isNotNull(), block))
        return cls(keyed, names, rows.columns[: len(names)], keys, list(texts), by_column)

    @property
    def identity(self) -> list[str]:
        """The columns that tell keys apart, and sort them."""
        return [*(self.texts if self.by_column else ["text"]), "block"]

    @property
    def cells(self) -> list[str]:
        """Where keys are compared column by column, `distinct` has each in its own type."""
        return [f"cell{at}" for at in range(len(self.keys))] if self.by_column else []

    @property
    def dtype(self) -> pl.DataType:
        if len(self.keys) > 1:
            return pl.String()
        return frames.polars_type(self.rows.schema[self.keys[0]].dataType)

    def distinct(self) -> DataFrame:
        """Each key, and the `size` of its rows."""
        kinds = self.rows.schema
        cells = (
            F.min(key if _is_typed(frames.polars_type(kinds[key].dataType)) else text).alias(cell)
            for key, text, cell in zip(self.keys, self.texts, self.cells, strict=False)
        )
        by = dict.fromkeys([*self.identity, "text"])
        filled = self.rows.where(F.col("block").isNotNull())
        return filled.groupBy(*by).agg(F.count("*").alias("size"), *cells)

    def count(self, keys: DataFrame) -> tuple[int, bool]:
        """How many these distinct keys are, and whether any repeats. One too long is refused."""
        lengths = (F.max(F.length(name)) for name in self.identity[:-1])
        count, largest, *longest = keys.agg(F.count("*"), F.max("size"), *lengths).collect()[0]
        if count and (length := max(filter(None, longest))) > LONGEST_KEY:
            raise InvalidInput(
                f"A key has {length:,} characters, and may have {LONGEST_KEY:,}. Match on a "
                "shorter column, or cut this one."
            )
        return count, bool(count) and largest > 1

    def by_content(self, key: str) -> "Side":
        """Adds the `size` of each row's `key`, which `nth` of its rows this is in the order of
        their content, and whether they `differ`.
        """
        rows = self.rows
        texts = {f"content{at}": text_of(rows, name) for at, name in enumerate(self.columns)}
        keyed = rows.where(F.col(key).isNotNull()).withColumns(texts)
        together = Window.partitionBy(key)
        in_order = together.orderBy(*texts)
        figures = {"nth": F.row_number().over(in_order) - 1, "rank": F.rank().over(in_order)}
        whole = {"size": F.count("*").over(together), "differ": F.max("rank").over(together) > 1}
        keyed = keyed.withColumns(figures).withColumns(whole).drop(*texts, "rank")
        blank = rows.where(F.col(key).isNull())
        return replace(self, rows=keyed.unionByName(blank, allowMissingColumns=True))


def key_text(rows: DataFrame, name: str) -> Column:
    refuse_nested(rows, name, "keys")
    text = text_of(rows, name, key_texts)
    return F.when(text.rlike(_VISIBLE), text)


def in_blocks(
    left: DataFrame, right: DataFrame, exact: Sequence[str]
) -> tuple[DataFrame, DataFrame]:
    """Both tables have the texts named in `exact`. They get the `block` of a single machine."""
    blocks = frames.in_sorted_order(right.select(*exact).distinct(), exact, "block").dropna()
    is_filled = F.array_size(F.array_compact(F.array(*exact))) == len(exact)
    # All that the right table lacks have one block, beyond its own.
    block = F.when(is_filled, F.coalesce("block", F.lit(min(right.count(), 2**31 - 2))))
    left, right = (
        rows.join(blocks, list(exact), "left").select(
            *rows.columns, block.cast("int").alias("block")
        )
        for rows in (left, right)
    )
    return left, right


def _is_typed(dtype: pl.DataType) -> bool:
    return dtype.is_numeric() or dtype.is_temporal()
