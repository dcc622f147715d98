"""`transform` on Spark: a rule is learned on the driver, and runs as one projection."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from joinwright.errors import InvalidInput
from joinwright.recipe import Recipe
from joinwright.recipe.recipe import kept_examples
from joinwright.rules import Rule
from joinwright.spark import frames, rules
from joinwright.spark.sampling import Sample, sample
from joinwright.spark.texts import refuse_nested, text_of
from joinwright.tables.columns import fitting_names
from joinwright.threads import threaded
from joinwright.transformer.checkpoints import Model
from joinwright.transformer.serializer import MAX_BYTES
from joinwright.verbs.replay import replaying
from joinwright.verbs.transform import Rewriter, prepare

_FIELDS = rules.ANSWER.fieldNames()
Prepare = partial[Rewriter]


@threaded
@replaying()
def transform(
    values: DataFrame,
    examples: Iterable[Any] | None = None,
    *,
    columns: str | list[str] | None = None,
    prefix: str = "",
    model: Model = "auto",
    min_confidence: float = 0.7,
    best_guess: bool = False,
    day_first: bool | None = None,
    decimal: str | None = None,
    context_size: int = 2,
    trials: int = 5,
    recipe: Any = None,
    threads: int | None = None,
) -> DataFrame:
    """`joinwright.transform` for a Spark data frame, with the same options.

    Gives `value`, `output`, `confidence` and `method` for each row, whose columns are the input.
    If `columns` names the input instead, the frame's own columns come back in place of `value`.
    `prefix` goes before the three new names.

    >>> staff = spark.createDataFrame([(7, "Grace Hopper")], ["id", "name"])
    >>> examples = [("Ada Lovelace", "a.lovelace"), ("Alan Turing", "a.turing")]
    >>> transform(staff, examples, columns="name").select("id", "output").collect()
    [Row(id=7, output='g.hopper')]
    """
    frames.require_frame(values, "the values")
    frames.refuse_llm(model)
    table = frames.numbered(values, "c")
    places = _places(values, columns, prefix)
    for at in places:
        refuse_nested(table, f"c{at}", "values")
    texts = {f"t{n}": text_of(table, f"c{at}") for n, at in enumerate(places)}
    rows, inputs = table.withColumns(texts), list(texts)

    examples = None if examples is None else kept_examples(examples)
    ready = partial(
        prepare,
        examples=examples,
        model=model,
        min_confidence=min_confidence,
        best_guess=best_guess,
        day_first=day_first,
        decimal=decimal,
        context_size=context_size,
        trials=trials,
    )
    if model in ("auto", "rules"):
        rows = _by_rule(rows, inputs, ready, recipe)
    else:
        rows = _by_model(rows, inputs, ready, threads)
    if recipe and recipe.verdicts:
        answer = rules.as_decided(recipe, inputs, F.struct(*_FIELDS))
        rows = rows.withColumn("answer", answer).drop(*_FIELDS).select("*", "answer.*")

    sure = F.col("confidence") >= (0 if best_guess else float(min_confidence))
    rows = rows.withColumn("output", F.when(sure, F.col("output")))
    added = [prefix + name for name in _FIELDS]
    if columns is not None:
        return rows.select(*table.columns, *_FIELDS).toDF(*values.columns, *added)
    value = F.array(*inputs) if len(inputs) > 1 else inputs[0]
    return rows.select(value, *_FIELDS).toDF("value", *added)


def _places(values: DataFrame, columns: Any, prefix: str) -> list[int]:
    if columns is None:
        return list(range(len(values.columns)))
    if taken := [
        name for field in _FIELDS for name in fitting_names(values.columns, prefix + field)
    ]:
        raise InvalidInput(f"The table already has a column {taken[0]!r}. Give another prefix.")
    names = columns if isinstance(columns, list | tuple) else [columns]
    if not names:
        raise InvalidInput("`columns` is empty. Name at least one column, or leave it out.")
    return [frames.place_of(values, name) for name in names]


def _by_rule(rows: DataFrame, inputs: list[str], ready: Prepare, recipe: Any) -> DataFrame:
    is_kept = recipe and recipe.rule and not recipe.backwards
    some = Sample(_no_rows(inputs), False) if is_kept else sample(rows.select(*inputs))
    rewriter = ready(some.rows, recipe=recipe)
    rule, options = rewriter.rule, ready.keywords
    rows = _with_answers(rows, inputs, rule)
    may_ask = rule and (rule.support < rule.example_count or options["best_guess"])
    if may_ask and options["model"] == "auto" and options["examples"] and not some.is_whole:
        # The transformer is never asked about more values than a sample holds.
        is_short = F.octet_length(F.concat_ws("", *inputs)) <= MAX_BYTES
        uncovered = sample(rows.where(F.col("output").isNull() & is_short).select(*inputs))
        rewriter = ready(uncovered.rows, recipe=Recipe(rule=rule))
    if rewriter.predicted is None:
        return rows
    return _updated(rows, inputs, frames.distributed(rewriter.predicted, rows))


def _with_answers(rows: DataFrame, inputs: list[str], rule: Rule | None) -> DataFrame:
    if rule is None:
        return rows.withColumns(
            {field.name: F.lit(None).cast(field.dataType) for field in rules.ANSWER}
        )
    rows = rows.withColumn("output", rules.output_of(rule.program, inputs))
    rows = rules.with_confidence(rows, rule, inputs)
    return rows.withColumn("method", F.when(F.col("output").isNotNull(), "rule"))


def _by_model(rows: DataFrame, inputs: list[str], ready: Prepare, threads: int | None) -> DataFrame:
    def predict(some: pl.DataFrame) -> pl.DataFrame:
        predicted = ready(some).predicted
        assert predicted is not None
        return predicted

    schema = frames.schema_of(predict(_no_rows(inputs)))  # bad options are refused before any task
    # A model is so slow that every core is to have a share, however small the data.
    cores = rows.sparkSession.sparkContext.defaultParallelism
    distinct = rows.select(*inputs).distinct().repartition(cores)
    found = frames.settled(frames.each_batch(distinct, predict, schema, threads))
    return _updated(_with_answers(rows, inputs, None), inputs, found)


def _updated(rows: DataFrame, inputs: list[str], predicted: DataFrame) -> DataFrame:
    found = predicted.toDF(*inputs, *(f"found_{name}" for name in _FIELDS))
    either = {name: F.coalesce(name, f"found_{name}") for name in _FIELDS}
    return frames.joined(rows, found, inputs).withColumns(either).select(*rows.columns)


def _no_rows(inputs: list[str]) -> pl.DataFrame:
    return pl.DataFrame(schema=dict.fromkeys(inputs, pl.String))
