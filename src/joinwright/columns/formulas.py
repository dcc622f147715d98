"""Columns that a rule computes from others, as a login from a name or a total from a price."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from joinwright.columns import departures
from joinwright.columns.claims import claims, listed
from joinwright.columns.sheet import BLANK, Array, Column
from joinwright.columns.spelling import look_alike
from joinwright.rules import Rule
from joinwright.threads import in_chunks

FEWEST_ROWS = 3
TRIED_ROWS = 2_000
LONGEST = 500
#: Patterns that Polars and Spark read alike.
OUTLINE = (
    (r"[0-9]+(?:[.,][0-9]+)*", "9"),
    (r"\p{L}*[\p{L}&&[^\x00-\x7f]]\p{L}*", "é"),
    ("[A-Za-z]+", "a"),
)
_LONG_RECORD = 30
_JUDGED_ROWS = 300
_ROWS_AT_ONCE = 65_536


@dataclass(frozen=True, eq=False)
class Formula:
    """A rule tied to columns. A rule that was stored earlier makes one without any learning.

    A cell is not filled where one of the `second_opinions` would fill it otherwise. `lucky` are
    the filled rows that the rule gets right, and that one learned without them got wrong.
    """

    sources: tuple[Column, ...]
    target: Column
    rule: Rule
    second_opinions: "tuple[Formula, ...]" = ()
    lucky: tuple[int, ...] = ()

    def inputs(self, rows: Array) -> pl.DataFrame:
        return side_by_side(self.sources, rows)

    def outputs(self, rows: Array) -> pl.Series:
        return self._mapped(self.rule.apply, rows) if len(rows) else pl.Series(dtype=pl.String)

    def outlines(self, rows: Array) -> pl.Series:
        return self._mapped(outlines, rows)

    def expect(self, rows: Array) -> pl.DataFrame:
        return self._claims(self._answers(rows))

    def objections(self) -> pl.DataFrame:
        tried = self._trial(self.target.filled).filter(pl.col("output").is_not_null())
        broken = tried.filter(~pl.col("right"))
        rows = broken["row"].to_numpy()
        values, inputs = self.target.text(rows), self.inputs(rows)
        broken = broken.filter(~departures.say_more(values, broken["output"], inputs))
        rows = broken["row"].to_numpy()
        excess = max(len(rows) - 1, 0) / max(tried.height, 1)
        strictness = np.full(len(rows), 0.95 - 3 * excess)
        if self._is_copy:
            # A delivery address is mostly the billing address, and may well not be.
            strictness[~look_alike(self.target.text(rows), broken["output"])] = 0.8 - 15 * excess
        # Where rows of one kind all break the rule, or nearly none exist, the rule is at fault.
        record = self._record(tried, rows)
        familiar = record["right"] / (record["tried"] - 0.5)
        confidence = strictness.clip(0) * np.minimum(familiar.to_numpy() / 0.9, 1)
        return self._claims(broken.with_columns(confidence=confidence * (1 - 1 / tried.height)))

    def confirms(self, rows: Array) -> Array:
        return self._trial(rows)["right"].to_numpy() & (not self._is_copy)

    @cached_property
    def tried(self) -> pl.DataFrame:
        """The rule's outputs on a sample of the filled rows, and whether each is right."""
        tried = self._trial(self.target.filled[:TRIED_ROWS])
        missed = (~tried["right"] & tried["output"].is_not_null()).arg_true()
        values = self.target.text(tried["row"].gather(missed).to_numpy()).str.head(LONGEST)
        outputs = tried["output"].str.head(LONGEST)
        usual = outputs.drop_nulls().head(_JUDGED_ROWS)
        variants = departures.are_variants(values, outputs.gather(missed), usual)
        return tried.with_columns(
            variant=_flags(tried.height, missed, variants), lucky=pl.col("row").is_in(self.lucky)
        )

    @cached_property
    def right(self) -> int:
        return int(self.tried["right"].sum())

    @cached_property
    def wrong(self) -> int:
        return self.tried["output"].count() - self.right

    def is_borne_out(self) -> bool:
        """By three rows or more, and not just by those that hold the column's commonest value."""
        answered = self.tried.drop_nulls("output")
        codes = self.target.codes[answered["row"].to_numpy()]
        unusual = answered["right"].filter(codes != self.target.counts.argmax())
        return (
            self.right >= FEWEST_ROWS
            and self.wrong <= self.right / 2
            and answered.filter("right")["output"].n_unique() > 1
            and 2 * unusual.sum() > len(unusual)
        )

    def _mapped(self, compute: Callable[[pl.DataFrame], pl.Series], rows: Array) -> pl.Series:
        """In chunks, which threads can share and Ctrl-C can come between."""
        if len(rows) <= _ROWS_AT_ONCE:
            return compute(self.inputs(rows))
        parts = in_chunks(lambda some: compute(self.inputs(rows[some])), len(rows), _ROWS_AT_ONCE)
        return pl.concat(list(parts), rechunk=True)

    def _answers(self, rows: Array) -> pl.DataFrame:
        answers = pl.DataFrame({"row": rows, "output": self.outputs(rows)})
        answers = answers.filter(pl.col("output").str.strip_chars() != "")
        for other in self.second_opinions:
            theirs = other.outputs(answers["row"].to_numpy())
            answers = answers.filter((theirs == answers["output"]).fill_null(True))
        if self.foreign_marks:
            answers = answers.filter(~pl.col("output").str.contains(self.foreign_marks))
        if self.tried["numbered"].any():
            taken = self.target.encode(answers["output"]) != BLANK
            answers = answers.filter(~pl.Series(taken) & answers["output"].is_unique())
        rows = answers["row"].to_numpy()
        if not len(rows):
            return answers.with_columns(confidence=0.0)
        least, weight = self.standing(self._record(self.tried.drop_nulls("output"), rows))
        confidence = self._mapped(self.rule.confidences, rows)
        return answers.with_columns(confidence=pl.max_horizontal(confidence, least) * weight)

    def standing(self, record: pl.DataFrame) -> tuple[pl.Series, pl.Series]:
        """For each record of a kind of row: the least confidence, and a factor for the whole."""
        right, tried = record["right"], record["tried"]
        # A stray mistake among the examples is forgiven; a kind of row that keeps failing is not.
        weight = ((right + 1) / (tried + 1) / 0.85).clip(0, 1)
        # Variants show that the cells depend on something that the table does not hold.
        in_its_kind = (record["variant"] - (right >= FEWEST_ROWS).cast(pl.Int64)) / tried.clip(1)
        overall = (int(self.tried["variant"].sum()) - 1) / max(self.right + self.wrong, 1)
        weight *= (1 - 3 * in_its_kind.clip(max(overall, 0))).clip(0)
        weight *= (1 - 2 * record["lucky"] / tried.clip(1)).clip(0)
        if self._is_copy:
            weight *= max(0, 1 - 5 * max(self.wrong - 1, 0) / (self.right + 1))
            # That a few rows of one kind needed no change says nothing of another kind.
            if self.right < _LONG_RECORD and self.kinds(self.tried).height == 1:
                weight *= 1 - 0.5 * (tried == 0)
        # A long record outweighs the learner's doubts, and 108 is no stranger among 2.2 and 9.75.
        is_proven = (tried >= _LONG_RECORD) | (not self.target.is_text)
        return is_proven * right / (tried + 2), weight

    def kinds(self, tried: pl.DataFrame) -> pl.DataFrame:
        """For each `kind` of input, how many rows were `tried` and how many bear each flag."""
        return tried.group_by(kind=self.outlines(tried["row"].to_numpy())).agg(
            pl.col(pl.Boolean).sum(), tried=pl.len()
        )

    def _trial(self, rows: Array) -> pl.DataFrame:
        values, outputs = self.target.text(rows), self.outputs(rows)
        right = (values == outputs).fill_null(False)
        differing = (values != outputs).arg_true()
        values, others = values.gather(differing), outputs.gather(differing)
        numbered = departures.are_numbered(values, others, self.target)
        excused = numbered | departures.are_rounded_otherwise(values, others)
        return pl.DataFrame(
            {
                "row": rows,
                "output": outputs,
                "right": right.scatter(differing, excused),
                "numbered": _flags(len(rows), differing, numbered),
            }
        )

    def _record(self, tried: pl.DataFrame, rows: Array) -> pl.DataFrame:
        """For each of `rows`, how the rule did on the tried rows whose inputs look the same."""
        kinds = self.kinds(tried if len(rows) else tried.clear())
        wanted = self.outlines(rows).to_frame("kind")
        return wanted.join(kinds, on="kind", how="left", maintain_order="left").fill_null(0)

    @cached_property
    def foreign_marks(self) -> str | None:
        """Among logins or addresses, a pattern for the marks that none of them has.

        No example then says what becomes of an accent or a hyphen, and it may well be dropped.
        """
        cells = self.target.text(self.target.filled[:TRIED_ROWS])
        is_plain = cells.str.contains("^[!-@_a-z]*[a-z][!-@_a-z]*$")
        if cells.is_empty() or not is_plain.all():
            return None
        marks = "".join(f"\\x{ord(mark):02x}" for mark in sorted(set("".join(cells))))
        return f"[^a-z0-9{marks}]"

    @cached_property
    def _is_copy(self) -> bool:
        rows = self.tried["row"].to_numpy()
        same = (self.tried["output"] == self.sources[0].text(rows)).all()
        return len(self.sources) == 1 and bool(same)

    def _claims(self, answers: pl.DataFrame) -> pl.DataFrame:
        reason = f"the other rows make {self.target.name} from {listed(self.sources)} by a rule"
        rows, outputs = answers["row"].to_numpy(), answers["output"]
        return claims(
            self.target, rows, outputs, answers["confidence"], reason, "rule", self.sources
        )

    def __str__(self) -> str:
        return f"{self.target.name} is made from {listed(self.sources)}: {self.rule}"


def side_by_side(sources: tuple[Column, ...], rows: Array) -> pl.DataFrame:
    return pl.DataFrame({str(at): source.text(rows) for at, source in enumerate(sources)})


def outlines(inputs: pl.DataFrame) -> pl.Series:
    """Each row's outline, in which accents, apostrophes and extra words show."""
    outline = pl.concat_str(pl.all().fill_null(""), separator="\t").str.head(LONGEST)
    for pattern, mark in OUTLINE:
        outline = outline.str.replace_all(pattern, mark)
    return inputs.select(outline).to_series()


def _flags(length: int, places: pl.Series, flags: pl.Series) -> pl.Series:
    return pl.repeat(False, length, eager=True).scatter(places, flags)
