"""What a search knows of a whole reference, counted by Spark: its words, siblings and terms."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from joinwright.methods import column
from joinwright.methods.indexed import whole_reference
from joinwright.spark import frames
from joinwright.spark.broadcast import Shared
from joinwright.spark.job import Job
from joinwright.text.census import Census
from joinwright.text.index import Whole
from joinwright.text.numbering import numbering_of
from joinwright.text.siblings import Siblings, hashes_with_gaps
from joinwright.text.terms import space_for, terms_of

_TOKENS = "target long, place int, word long, gap long, whole long, is_new boolean"


@dataclass(frozen=True)
class Totals:
    targets: int
    siblings: tuple[int, int, int]

    def informed(self, some: column.Column, marks: pl.Series, words: pl.DataFrame) -> column.Column:
        """Some targets, which then give the scorer the figures of them all."""
        numbering = numbering_of(words["word"].to_numpy().view(np.uint64))
        census = Census(numbering, words["count"].to_numpy().astype(np.int32), self.targets)
        tokens = marks.explode().drop_nulls().struct.unnest()
        swapped, omitted = (tokens[name].to_numpy(writable=True) for name in ("swapped", "omitted"))
        by_word = words["swaps", "omissions"].to_numpy()
        siblings = Siblings(swapped, omitted, by_word, self.siblings)
        return some.given(column.census, census).given(column.siblings, siblings)


@dataclass(frozen=True)
class Statistics:
    """`targets` adds each one's `words`, and its tokens' `marks`. `words` has a row for each."""

    targets: DataFrame
    words: DataFrame
    totals: Totals

    @classmethod
    def of(cls, job: Job, targets: DataFrame) -> "Statistics":
        def tokens_of(some: pl.DataFrame) -> pl.DataFrame:
            tokens = job.column(some, 1).tokens
            gaps, whole = hashes_with_gaps(tokens)
            text = np.repeat(np.arange(some.height), np.diff(tokens.first))
            hashes = {"word": tokens.hash, "gap": gaps, "whole": whole[text]}
            found = pl.DataFrame({name: part.view(np.int64) for name, part in hashes.items()})
            found = found.with_columns(target=some["target"].gather(text)).with_row_index("place")
            return found.with_columns(is_new=pl.struct("target", "word").is_first_distinct())

        targets = targets.select("target", "text", "block")
        tokens = frames.settled(frames.each_batch(targets, tokens_of, _TOKENS, job.threads))
        gaps = tokens.where("gap != 0").groupBy("gap").count().where("count > 1")
        wholes = tokens.select(F.col("whole").alias("gap"), F.lit(True).alias("omitted")).distinct()
        marks = {
            "swapped": F.coalesce(F.col("count") - 1, F.lit(0)).cast("int"),
            "omitted": F.col("omitted").isNotNull(),
        }
        tokens = tokens.join(gaps, "gap", "left").join(wholes, "gap", "left").withColumns(marks)
        tokens = frames.settled(tokens.drop("gap", "whole", "count"))

        swaps, omissions = F.count_if(F.col("swapped") > 0), F.count_if("omitted")
        words = tokens.groupBy("word").agg(
            F.count_if("is_new").alias("count"), swaps.alias("swaps"), omissions.alias("omissions")
        )
        by_target = tokens.groupBy("target").agg(
            F.collect_set("word").alias("words"),
            F.array_sort(F.collect_list(F.struct("place", *marks))).alias("marks"),
        )
        in_all = tokens.agg(swaps, omissions, F.count("*")).collect()[0]
        return cls(
            frames.settled(targets.join(by_target, "target", "left")),
            frames.settled(words),
            Totals(job.targets, (in_all[0], in_all[1], in_all[2])),
        )

    def of_words(self, job: Job, values: DataFrame, targets: DataFrame) -> DataFrame:
        """For each `group`, the figures of the words in its values and in its targets."""

        def words_of(some: pl.DataFrame) -> pl.DataFrame:
            tokens = job.column(some, 0).tokens
            group = np.repeat(some["group"].to_numpy(), np.diff(tokens.first))
            return pl.DataFrame({"group": group, "word": tokens.hash.view(np.int64)}).unique()

        texts = values.select("group", "text", "block")
        ours = frames.each_batch(texts, words_of, "group int, word long", job.threads)
        theirs = targets.select("group", F.explode("words"))
        return ours.union(theirs).distinct().join(self.words, "word")


@dataclass(frozen=True)
class TermCounts:
    """How many targets have each term, so that a part's index finds what the whole's would."""

    shared: Shared
    targets: int

    @classmethod
    def of(cls, job: Job, targets: DataFrame, tokens: int) -> "TermCounts":
        space = space_for(tokens)

        def count(some: pl.DataFrame) -> pl.DataFrame:
            own, found = job.column(some, 1), []
            for grams in (False, True):
                terms = terms_of(own.tokens, np.arange(len(own)), own.blocks, grams, space)
                found.append(pl.Series("term", terms.ids + grams * space).value_counts())
            return pl.concat(found)

        counted = frames.each_batch(
            targets.select("text", "block"), count, "term int, count long", job.threads
        )
        found = frames.collected(
            counted.groupBy("term").agg(F.sum("count").cast("int").alias("count"))
        )
        counts = np.zeros((2, space), np.int32)
        counts.ravel()[found["term"].to_numpy()] = found["count"].to_numpy()
        return cls(Shared.of(pl.DataFrame(counts, orient="col"), targets), job.targets)

    def informed(self, some: column.Column) -> column.Column:
        wholes = self.shared.prepared(
            lambda table: [Whole.of(counts.to_numpy(), self.targets) for counts in table]
        )
        for grams, whole in zip((False, True), wholes, strict=True):
            some.given(whole_reference, whole, grams)
        return some
