"""`fill` on Spark: relations are found in a sample, and applied to every row."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from joinwright.columns.affinity import affinity
from joinwright.columns.cells import put_cells
from joinwright.columns.filling import find_values
from joinwright.columns.formula_search import find_formula, with_second_opinions
from joinwright.columns.formulas import FEWEST_ROWS, Formula
from joinwright.columns.modelled import MOST_VALUES, model_claims
from joinwright.columns.options import Options
from joinwright.columns.sheet import Column, Sheet, comparable_text, names_in
from joinwright.errors import InvalidInput
from joinwright.progress import note
from joinwright.spark import frames, rules
from joinwright.spark.claims import Claims
from joinwright.spark.dependencies import expected_by_key, likely_keys, sheet_of
from joinwright.spark.sampling import sample
from joinwright.spark.texts import text_of, unless_blank
from joinwright.threads import threaded
from joinwright.transformer import load_predictor
from joinwright.verbs.fill import fill as ordinary
from joinwright.verbs.replay import replaying
from joinwright.verbs.replay_fill import columns_read, keep_rule, kept_formula


@threaded
@replaying()
def fill(
    table: DataFrame,
    column: str | None = None,
    *,
    using: Any = None,
    indicator: str | None = None,
    min_confidence: float = 0.6,
    model: Any = "auto",
    day_first: bool | None = None,
    decimal: str | None = None,
    recipe: Any = None,
    threads: int | None = None,
) -> DataFrame:
    """`joinwright.fill` for a Spark data frame, with the same options.

    >>> names = ["Ada Lovelace", "Alan Turing", "Grace Hopper", "Tony Hoare"]
    >>> logins = ["a.lovelace", "a.turing", "g.hopper", None]
    >>> staff = spark.createDataFrame(zip(names, logins), ["name", "login"])
    >>> fill(staff, "login", indicator="filled").where("filled").collect()
    [Row(name='Tony Hoare', login='t.hoare', filled=True)]
    """
    frames.require_frame(table, "the table")
    options = Options(min_confidence, using is not None, day_first, decimal)
    # With no rows, the ordinary verb only checks its arguments.
    header = pl.DataFrame(schema=dict.fromkeys(table.columns, pl.String))
    ordinary(header, column, using=using, indicator=indicator, model=model)
    if model not in ("auto", "rules", "transformer"):
        model = load_predictor(model)
    place = frames.place_of(table, column)
    wanted = table.columns if using is None else [column, *names_in(using)]
    places = sorted({frames.place_of(table, name) for name in wanted})

    cells = frames.numbered(table, "c")
    texts = {f"t{at}": unless_blank(text_of(cells, f"c{at}", comparable_text)) for at in places}
    names = {table.columns[at]: f"t{at}" for at in places}
    is_text = {table.columns[at]: _is_text(table.schema[at].dataType) for at in places}
    claims = Claims(cells.withColumns(texts), names, f"t{place}")
    task = _Task(claims, is_text, table.columns[place], options, model)

    read = columns_read(recipe, task.sheet, using) if recipe else ()
    if formula := recipe and kept_formula(recipe, read, task.target, model):
        claims = claims.by_formula(formula)
    else:
        claims, formula = _find_claims(task)
        read = read or (formula.sources if formula else ())
        if formula and recipe and not recipe.rule:
            keep_rule(recipe, formula)
    rows = claims.rows.withColumn("output", claims.agreed(min_confidence))
    if recipe and recipe.verdicts:
        if not read:
            raise InvalidInput(
                "Name the columns that the recipe's decisions speak of with `using`."
            )
        answer = F.struct("output", F.lit(1.0).alias("confidence"), F.lit("").alias("method"))
        decided = rules.as_decided(recipe, claims.names(read), answer)["output"]
        rows = rows.withColumn("output", F.when(claims.is_empty, decided))

    rows = _typed(rows, f"c{place}", claims.target)
    written = F.col("output").isNotNull()
    filled = F.when(written, F.col("output")).otherwise(F.col(f"c{place}"))
    columns = [F.col(name) for name in cells.columns]
    columns[place] = filled.alias(f"c{place}", metadata=table.schema[place].metadata)
    if indicator is None:
        return rows.select(*columns).toDF(*table.columns)
    return rows.select(*columns, written).toDF(*table.columns, indicator)


def _is_text(dtype: T.DataType) -> bool:
    return isinstance(dtype, T.StringType | T.NullType) or not isinstance(dtype, T.AtomicType)


@dataclass(frozen=True)
class _Task:
    claims: Claims
    is_text: dict[str, bool]
    column: str
    options: Options
    model: Any

    @cached_property
    def sampled(self) -> tuple[pl.DataFrame, bool]:
        """Filled and empty rows apart, since either may be rare; and whether they are all."""
        texts, empty = self.claims.rows.select(*self.claims.texts.values()), self.claims.is_empty
        parts = [sample(texts.where(~empty)), sample(texts.where(empty))]
        rows = pl.concat(part.rows for part in parts)
        rows.columns = list(self.claims.texts)
        return rows, all(part.is_whole for part in parts)

    @cached_property
    def sheet(self) -> Sheet:
        return sheet_of(self.sampled[0], self.is_text)

    @property
    def target(self) -> Column:
        return self.sheet[self.column]


def _find_claims(task: _Task) -> tuple[Claims, Formula | None]:
    """Dependencies first, a rule for the cells that they leave, and the model if no rule fits."""
    claims, target, options, formula = task.claims, task.target, task.options, None
    if len(target.empty) and len(target.filled) >= FEWEST_ROWS:
        claims = _by_dependencies(task)
        if not claims.still_empty(options.min_confidence).isEmpty():
            near = affinity(target, task.sheet.others(target))
            if task.model in ("auto", "rules"):
                formula = find_formula(target, near, options, eager=True)
            sources = near.by_text if task.model == "auto" else near.ranked
            if formula:
                formula = with_second_opinions(formula, options)
                note(str(formula))
                claims = claims.by_formula(formula)
            elif task.model != "rules" and sources:
                claims = _by_model(task, claims, sources[0])
    if not claims.made:
        find_values(task.sheet, target, options, task.model)  # says why, if a cell is empty
    return claims, formula


def _by_dependencies(task: _Task) -> Claims:
    claims, told, is_whole = task.claims, task.options.told, task.sampled[1]
    for key, tried in likely_keys(task.sheet, task.target, told, is_whole).items():
        columns = (*key.columns, task.target)
        cells = task.claims.rows.select(*claims.names(columns))
        is_text = [column.is_text for column in columns]
        if (table := expected_by_key(cells, is_text, told, tried, is_whole)) is not None:
            claims = claims.looked_up(claims.names(key.columns), table)
    return claims


def _by_model(task: _Task, claims: Claims, source: Column) -> Claims:
    (name,) = claims.names([source])
    open_ = claims.still_empty(task.options.min_confidence).select(name).dropna().distinct()
    values = frames.collected(open_.orderBy(name).limit(MOST_VALUES + 1))[name]
    # The values to write go below the sample's rows, whose order picks the examples.
    known = pl.concat([source.values, values]).unique().sort()
    longer = Column(source.name, source.place, known, source.codes, source.is_text)
    codes = longer.encode(pl.concat([source.decode(source.codes), values]))
    longer = Column(source.name, source.place, known, codes, source.is_text)
    rows = np.arange(len(source.codes), len(codes))
    found = model_claims(
        longer, task.target, rows, "transformer" if task.model == "auto" else task.model
    )
    if found is None:
        return claims
    table = found.select(longer.text(found["row"].to_numpy()).alias(name), "expected", "confidence")
    return claims.looked_up([name], frames.distributed(table, claims.rows))


def _typed(rows: DataFrame, column: str, text: str) -> DataFrame:
    """With `output` in the column's type, and null where that cannot hold it."""
    dtype, output = rows.schema[column].dataType, F.col("output")
    if isinstance(dtype, T.NullType):
        return rows
    if isinstance(dtype, T.StringType):
        return rows.withColumn("output", output.cast(dtype))
    if not isinstance(dtype, T.AtomicType):
        return rows.withColumn("output", F.lit(None).cast(dtype))

    def parse(texts: pl.Series, like: pl.Series) -> pl.Series:
        filled, empty = texts.is_not_null(), like.clear(len(like)).to_frame("cells")
        return put_cells(empty, "cells", filled.arg_true().to_numpy(), texts.filter(filled))[0][
            "cells"
        ]

    # A value that the column already holds is copied, with the digits that its text leaves out.
    held = rows.groupBy(F.col(text).alias("output")).agg(F.min(column).alias("held"))
    parsed = frames.by_polars(parse, dtype, output, F.col(column))
    return rows.join(held, "output", "left").withColumn("output", F.coalesce("held", parsed))
