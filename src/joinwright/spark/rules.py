"""A rule's output and confidence as native Spark expressions."""

from collections.abc import Iterable, Sequence

import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from joinwright.errors import UnsupportedRule
from joinwright.recipe import Recipe
from joinwright.recipe.outputs import corrected
from joinwright.rules import Rule, confidence
from joinwright.rules.patterns import spelled_out
from joinwright.rules.tree import Node
from joinwright.spark.frames import by_polars

ANSWER = T.StructType().add("output", "string").add("confidence", "double").add("method", "string")


def output_of(program: Node, inputs: Sequence[str]) -> Column:
    rule = Rule(program, len(inputs))
    try:
        return F.expr(rule.to_sql(*inputs, dialect="spark"))
    except UnsupportedRule:
        return by_polars(
            lambda *cells: rule.apply(_side_by_side(cells)), T.StringType(), *map(F.col, inputs)
        )


def with_confidence(frame: DataFrame, rule: Rule, inputs: Sequence[str]) -> DataFrame:
    """Adds the `confidence` in the frame's `output`, which the rule gave."""
    evidence, output, shape = rule._evidence, F.col("output"), F.col("outline")
    steps = [(spelled_out(pattern), mark) for pattern, mark in confidence.OUTLINE]
    known, longest = evidence.input_shapes, confidence.LONGEST_OUTLINE
    doubts = confidence.Doubts(
        _bit(~shape.isin(*known)),
        _bit(~outline(["output"], steps, longest).isin(*evidence.output_shapes)),
        [_bit(output_of(rival, inputs) != output) for _, rival in evidence.rivals],
        [
            _bit(F.length(shape) - F.length(F.replace(shape, F.lit(mark))) > most * len(mark))
            for mark, most in confidence.most_separators(rule.program, known).items()
        ],
    )
    if new := confidence.new_marks(rule.program, known):
        words = F.regexp_replace(shape, confidence.WITHIN_WORDS, "a")
        doubts = doubts._replace(
            new_mark=_bit(shape.rlike(new)), new_mark_between_words=_bit(words.rlike(new))
        )
    chance = confidence.chance(evidence, rule.support, rule.example_count, doubts)
    outlined = frame.withColumn(
        "outline", F.when(output.isNotNull(), outline(inputs, steps, longest))
    )
    return outlined.withColumn("confidence", F.when(output.isNotNull(), chance)).drop("outline")


def outline(columns: Sequence[str], steps: Iterable[tuple[str, str]], longest: int) -> Column:
    text = F.concat_ws("\t", *(F.coalesce(name, F.lit("")) for name in columns)).substr(1, longest)
    for pattern, mark in steps:
        text = F.regexp_replace(text, pattern, mark)
    return text


def as_decided(recipe: Recipe, inputs: Sequence[str], answer: Column) -> Column:
    """A column of `ANSWER`s, as the recipe's decisions correct it."""

    def correct(answers: pl.Series, *cells: pl.Series) -> pl.Series:
        return corrected(recipe, _side_by_side(cells), answers.struct.unnest()).to_struct()

    return by_polars(correct, ANSWER, answer, *map(F.col, inputs))


def _bit(holds: Column) -> Column:
    return F.when(holds, 1.0).otherwise(0.0)


def _side_by_side(cells: Sequence[pl.Series]) -> pl.DataFrame:
    return pl.DataFrame({str(at): column for at, column in enumerate(cells)})
