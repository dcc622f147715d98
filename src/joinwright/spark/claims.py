"""The rows of a table to fill, with what each relation says that an empty cell should hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from joinwright.columns import formulas, sheet
from joinwright.columns.filling import MARGIN
from joinwright.spark import frames, rules
from joinwright.spark.texts import unless_blank


@dataclass(frozen=True)
class Claims:
    """`texts` says which column of `rows` holds the text of each of the table's columns.

    Each of the columns in `made` is a struct of `expected` and `confidence`, or null.
    """

    rows: DataFrame
    texts: Mapping[str, str]
    target: str
    made: tuple[str, ...] = ()

    @property
    def is_empty(self) -> Column:
        return F.col(self.target).isNull()

    def names(self, columns: Sequence[sheet.Column]) -> list[str]:
        return [self.texts[column.name] for column in columns]

    def looked_up(self, key: Sequence[str], table: DataFrame) -> "Claims":
        """With the claims of a table that has the key's columns, `expected` and `confidence`."""
        table = table.select(
            *(F.col(name).alias(f"key_{name}") for name in key), "expected", "confidence"
        )
        same = [F.col(name) == F.col(f"key_{name}") for name in key]
        return self._adding(self.rows.join(table, same, "left"), F.col("expected"))

    def by_formula(self, formula: formulas.Formula) -> "Claims":
        inputs, output = self.names(formula.sources), F.col("output")
        made = F.when(self.is_empty, rules.output_of(formula.rule.program, inputs))
        sound = unless_blank(output).isNotNull()
        for other in formula.second_opinions:
            theirs = rules.output_of(other.rule.program, self.names(other.sources))
            sound &= F.coalesce(theirs == output, F.lit(True))
        if formula.foreign_marks:
            sound &= ~output.rlike(formula.foreign_marks)
        rows = self.rows.withColumn("output", made).withColumn("output", F.when(sound, output))
        if formula.tried["numbered"].any():
            rows = self._without_clashes(rows)

        kinds = formula.kinds(formula.tried.drop_nulls("output"))
        least, weight = formula.standing(kinds)
        standing = pl.DataFrame({"kind": kinds["kind"], "least": least, "weight": weight})
        unknown = [part.item() for part in formula.standing(kinds.clear(1).fill_null(0))]
        kind = F.when(output.isNotNull(), rules.outline(inputs, formulas.OUTLINE, formulas.LONGEST))
        rows = rules.with_confidence(rows, formula.rule, inputs).withColumn("kind", kind)
        rows = rows.join(frames.distributed(standing, rows), "kind", "left")
        confidence = F.greatest("confidence", F.coalesce("least", F.lit(unknown[0])))
        confidence *= F.coalesce("weight", F.lit(unknown[1]))
        return self._adding(rows.withColumn("confidence", confidence), output)

    def agreed(self, min_confidence: float) -> Column:
        """The best answer, unless it is too unsure or another comes close."""
        if not self.made:
            return F.lit(None).cast("string")
        best = F.array_max(F.array(*(f"{claim}.confidence" for claim in self.made)))
        close = F.array(
            *(
                F.when(claim.confidence > best - MARGIN, claim.expected)
                for claim in map(F.col, self.made)
            )
        )
        is_clear = F.array_min(close) == F.array_max(close)
        return F.when(is_clear & (best >= float(min_confidence)), F.array_min(close))

    def still_empty(self, min_confidence: float) -> DataFrame:
        return self.rows.where(self.is_empty & self.agreed(min_confidence).isNull())

    def _adding(self, rows: DataFrame, expected: Column) -> "Claims":
        name = f"claim{len(self.made)}"
        claim = F.struct(expected.alias("expected"), "confidence")
        claim = F.when(self.is_empty & expected.isNotNull(), claim).alias(name)
        return replace(self, rows=rows.select(*self.rows.columns, claim), made=(*self.made, name))

    def _without_clashes(self, rows: DataFrame) -> DataFrame:
        """In a column that numbers its clashes, a value is to stand once."""
        cells = rows.groupBy(F.coalesce(self.target, "output").alias("output")).count()
        once = F.when(F.col("count") == 1, F.col("output"))
        return rows.join(cells, "output", "left").withColumn("output", once)
