"""`join` on Spark."""

from dataclasses import replace
from numbers import Integral
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from joinwright.errors import InvalidInput
from joinwright.matching import records
from joinwright.matching.exact import BY_VALUE, is_read_by
from joinwright.matching.options import NAMES, Options, require_one_of, text_pairs
from joinwright.matching.remembered import METHOD
from joinwright.spark import frames, searching
from joinwright.spark.assembly import ADDED, assembled, each_alone, in_pairs
from joinwright.spark.job import Job
from joinwright.spark.rankings import Rows
from joinwright.spark.shards import Shards
from joinwright.spark.sides import Side, in_blocks, key_text
from joinwright.spark.verdicts import as_decided
from joinwright.tables.whole import free_names
from joinwright.threads import threaded
from joinwright.verbs.index import listed
from joinwright.verbs.join import HOWS, key_names
from joinwright.verbs.replay import replaying

SHARD_SIZE = 1_000_000
_TABLES = ("the left table", "the right table")


@threaded
@replaying(NAMES)
def join(
    left: DataFrame,
    right: DataFrame,
    on: Any = None,
    *,
    left_on: Any = None,
    right_on: Any = None,
    exact: Any = None,
    how: str = "left",
    suffix: str = "_right",
    prefix: str = "match_",
    shard_size: int = SHARD_SIZE,
    threads: int | None = None,
    **options: Any,
) -> DataFrame:
    """`joinwright.join` for Spark data frames, with the same options, columns and statuses.

    Up to `shard_size` distinct right keys are sent to every executor. More are cut into shards
    of that size. The matching runs at once, and the rows come back in no order.

    >>> orders = spark.createDataFrame([("Lopez, Ana", 12), ("Bo Strand", 30)], ["client", "total"])
    >>> people = spark.createDataFrame([("Ana López", 1), ("Kim Dahl", 2)], ["name", "id"])
    >>> joined = join(orders, people, left_on="client", right_on="name")
    >>> joined.select("total", "id").sort("total").collect()
    [Row(total=12, id=1), Row(total=30, id=None)]
    """
    tables = left, right
    for table, what in zip(tables, _TABLES, strict=True):
        frames.require_frame(table, what)
    require_one_of(how, HOWS, "how")
    if not isinstance(shard_size, Integral) or shard_size < 1:
        raise InvalidInput(f"shard_size must be a whole number from 1 up, not {shard_size!r}.")
    settings = _for_tasks(Options.of(options))
    names = free_names(left.columns, right.columns, [prefix + name for name in ADDED], suffix)
    rows = [frames.numbered(left, "left"), frames.numbered(right, "right")]

    def columns(side: int, wanted: list[Any]) -> list[str]:
        return [rows[side].columns[frames.place_of(tables[side], n, _TABLES[side])] for n in wanted]

    keys = [columns(side, some) for side, some in enumerate(key_names(on, left_on, right_on))]
    equal = [columns(side, listed(exact)) for side in (0, 1)]
    if listed(exact):
        rows = _in_blocks(rows, equal, shard_size)
    by_column = len(keys[0]) == len(keys[1]) > 1 and not settings.needs_one_text
    ours, theirs = (Side.of(rows[at], tables[at].columns, keys[at], by_column) for at in (0, 1))
    within = [left.columns[ours.columns.index(name)] for name in equal[0]]
    return _joined(ours, theirs, within, settings, how, shard_size, threads).toDF(*names)


def _for_tasks(options: Options) -> Options:
    """With examples and aliases as plain pairs, whatever held them."""
    frames.refuse_llm(options.llm, options.model)
    examples = None if options.examples is None else text_pairs(options.examples)
    return replace(options, examples=examples, aliases=text_pairs(options.aliases))


def _in_blocks(rows: list[DataFrame], equal: list[list[str]], shard_size: int) -> list[DataFrame]:
    exact, keyed = [f"exact{at}" for at in range(len(equal[0]))], list(rows)
    for name, *columns in zip(exact, *equal, strict=True):
        dtypes = [frames.polars_type(rows[at].schema[columns[at]].dataType) for at in (0, 1)]
        for at, other in ((0, 1), (1, 0)):
            keyed[at] = keyed[at].withColumn(name, key_text(rows[at], columns[at]))
            if is_read_by(dtypes[at], dtypes[other]):
                typed = rows[other].select(columns[other]).distinct().toDF("typed")
                keyed[at] = _written_like(keyed[at], name, typed, shard_size)
    return list(in_blocks(keyed[0], keyed[1], exact))


def _written_like(rows: DataFrame, name: str, typed: DataFrame, shard_size: int) -> DataFrame:
    """Beside numbers or dates, text is read as such: a CSV's 00731 is a table's 731."""
    how: dict[str, Any] = {"how": "inner", "methods": BY_VALUE.methods, "shard_size": shard_size}
    read = join(rows.select(name).distinct(), typed, left_on=name, right_on="typed", **how)
    read = read.select(name, key_text(read, "typed").alias("read"))
    either = rows.join(read, name, "left").withColumn(name, F.coalesce("read", name))
    return either.select(*rows.columns)


def _joined(
    left: Side,
    right: Side,
    exact: list[str],
    options: Options,
    how: str,
    shard_size: int,
    threads: int | None,
) -> DataFrame:
    right = replace(right, rows=frames.settled(right.rows))
    targets = frames.in_sorted_order(right.distinct(), right.identity, "target")
    values = left.distinct().withColumn("last_resort", F.lit(-1).cast("long"))
    if options.best_guess:
        first = targets.groupBy("block").agg(F.min("target").alias("first"))
        values = values.join(first, "block", "left")
        values = values.withColumn("last_resort", F.coalesce("first", "last_resort")).drop("first")
    values = frames.settled(values)
    (value_count, _), (target_count, repeats) = left.count(values), right.count(targets)
    job = Job(options, (left.dtype, right.dtype), value_count, target_count, threads)

    ranked = _ranked(job, values, targets, left.cells, shard_size)
    methods = records.METHODS if left.by_column else job.methods
    numbers = targets.select(*right.identity, "target")
    right = replace(right, rows=frames.joined(right.rows, numbers, right.identity))
    if options.recipe and options.recipe.verdicts:
        rows, repeats = Rows(values.drop(*left.cells).schema, options), True
        ranked, right = as_decided(job, rows, frames.settled(ranked), left, right, exact, methods)
    if repeats:
        right = replace(right, rows=frames.settled(right.by_content("target").rows))
    else:
        alone = {"size": F.lit(1), "nth": F.lit(0), "differ": F.lit(False)}
        right = replace(right, rows=right.rows.withColumns(alone))
    if options.cardinality == "m:1":
        decided = each_alone(left, ranked)
    else:
        decided = in_pairs(job, left, ranked, right, (*methods, METHOD))
    return assembled(decided, left, right, options, how)


def _ranked(
    job: Job, values: DataFrame, targets: DataFrame, cells: list[str], shard_size: int
) -> DataFrame:
    if not job.values:
        return values.sparkSession.createDataFrame(
            [], Rows(values.drop(*cells).schema, job.options).schema
        )
    if job.targets <= shard_size:
        if cells:
            return searching.rank_records(job, values, targets, cells)
        return searching.rank(job, values, searching.AllTargets(targets))
    if cells:
        raise InvalidInput(
            f"The right table has {job.targets:,} distinct keys. Columns are compared pair by pair "
            f"only against {shard_size:,} or fewer. Raise shard_size, move a column to `exact`, "
            "or join the key columns into one with concat_ws."
        )
    return searching.rank(job, values, Shards(job, targets, shard_size))
