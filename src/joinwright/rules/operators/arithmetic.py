"""Operators on numbers: 64-bit floats, whose arithmetic is the same in every engine."""

from __future__ import annotations

import math
import operator
import typing
from bisect import bisect_right
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import TYPE_CHECKING, Annotated, Any

import polars as pl
from msgspec import Meta

from joinwright.rules.operators.logic import First
from joinwright.rules.operators.text import describe
from joinwright.rules.patterns import compiled, spans, spelled_out
from joinwright.rules.tree import Batch, Node, Number, Numeric, PolarsWriter, Text

if TYPE_CHECKING:
    from joinwright.rules.sql import SqlWriter

Finite = Annotated[float, Meta(ge=-1e30, le=1e30)]

# Up to here a float holds every digit, with room for the nudge that rounding needs.
LARGEST = 1e14
_PLAIN_NUMBER = r"^(-?(?:[0-9]{1,20}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})(?:[eE][-+]?[0-9][0-9]?)?)\z"
_EPOCH = date(1970, 1, 1)
_FIRST_DAY, _LAST_DAY = (date.min - _EPOCH).days + 7, (date.max - _EPOCH).days - 7


def _each(function: Callable[[Any], Any], values: Sequence[Any]) -> list[Any]:
    return [None if value is None else function(value) for value in values]


def plain(number: float) -> str:
    return f"{number:.12g}"


class Constant(Numeric, frozen=True):
    value: Finite

    def python(self, batch: Batch) -> Sequence[Any]:
        return [float(self.value)] * len(batch.rows)

    def polars(self, of: PolarsWriter) -> pl.Expr:
        return pl.lit(float(self.value), pl.Float64)

    def sql(self, of: SqlWriter) -> str:
        return of.number(self.value)

    def __str__(self) -> str:
        return plain(self.value)


class Parse(Numeric, frozen=True):
    """A text such as "-12.5" or "3e4" as a number."""

    source: Text

    def python(self, batch: Batch) -> Sequence[Any]:
        valid = compiled(_PLAIN_NUMBER).match
        return _each(lambda text: float(text) if valid(text) else None, batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        return of(self.source).str.extract(spelled_out(_PLAIN_NUMBER)).cast(pl.Float64)

    def sql(self, of: SqlWriter) -> str:
        valid = of.call("extract", of(self.source), of.pattern(_PLAIN_NUMBER), "1")
        return of.call("float", of.filled(valid))

    def __str__(self) -> str:
        return f"number({self.source})"


class Tally(Numeric, frozen=True):
    """How often a pattern occurs."""

    source: Text
    pattern: str

    def python(self, batch: Batch) -> Sequence[Any]:
        return _each(lambda text: float(len(spans(self.pattern, text))), batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        return of(self.source).str.count_matches(spelled_out(self.pattern)).cast(pl.Float64)

    def sql(self, of: SqlWriter) -> str:
        found = of.call("matches", of(self.source), of.pattern(f"({self.pattern})"))
        count = of.call("float", of.call("size", found))
        return f"CASE WHEN {of(self.source)} IS NOT NULL THEN {count} END"

    def __str__(self) -> str:
        return f"count(each {describe(self.pattern)} of {self.source})"


class Digits(Node, frozen=True):
    """The digits of a number's whole part; None below zero."""

    source: Number

    def python(self, batch: Batch) -> Sequence[Any]:
        return _each(lambda x: str(int(x)) if 0 <= x < 2 * LARGEST else None, batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        return of(self._fitting).cast(pl.Int64).cast(pl.String)

    def sql(self, of: SqlWriter) -> str:
        return of.call("text", f"CAST({of(self._fitting)} AS BIGINT)")

    @property
    def _fitting(self) -> Node:
        return Floor(Between(self.source, 0, 2 * LARGEST))

    def __str__(self) -> str:
        return f"digits({self.source})"


_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Arithmetic(Numeric, frozen=True):
    left: Number
    sign: typing.Literal["+", "-", "*", "/"]
    right: Number

    def python(self, batch: Batch) -> Sequence[Any]:
        function, undefined = _ARITHMETIC[self.sign], (None, 0) if self.sign == "/" else (None,)
        rows = zip(batch[self.left], batch[self.right], strict=True)
        return [None if a is None or b in undefined else function(a, b) for a, b in rows]

    def polars(self, of: PolarsWriter) -> pl.Expr:
        right = of(self.right)
        if self._may_divide_by_zero:
            right = pl.when(of(self.right) != 0).then(right)
        return _ARITHMETIC[self.sign](of(self.left), right)

    def sql(self, of: SqlWriter) -> str:
        right = f"NULLIF({of(self.right)}, 0)" if self._may_divide_by_zero else of(self.right)
        return f"({of(self.left)} {self.sign} {right})"

    @property
    def _may_divide_by_zero(self) -> bool:
        return self.sign == "/" and not (isinstance(self.right, Constant) and self.right.value)

    def __str__(self) -> str:
        left, right = (
            f"({n})" if isinstance(n, Arithmetic | First) else n for n in (self.left, self.right)
        )
        return f"{left} {self.sign} {right}"


class Floor(Numeric, frozen=True):
    source: Number

    def python(self, batch: Batch) -> Sequence[Any]:
        return _each(lambda x: float(math.floor(x)) if math.isfinite(x) else x, batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        return of(self.source).floor()

    def sql(self, of: SqlWriter) -> str:
        return of.call("floor", of(self.source))

    def __str__(self) -> str:
        return f"floor({self.source})"


class Between(Numeric, frozen=True):
    """The number, if `low <= number < high`."""

    source: Number
    low: Finite = -1e30
    high: Finite = 1e30

    def python(self, batch: Batch) -> Sequence[Any]:
        return _each(lambda x: x if self.low <= x < self.high else None, batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        inside = of(self.source).is_between(float(self.low), float(self.high), closed="left")
        return pl.when(inside).then(of(self.source))

    def sql(self, of: SqlWriter) -> str:
        low, high = of.number(self.low), of.number(self.high)
        inside = f"{of(self.source)} >= {low} AND {of(self.source)} < {high}"
        return f"CASE WHEN {inside} THEN {of(self.source)} END"

    def __str__(self) -> str:
        low = f"{plain(self.low)} <= " if self.low > -1e30 else ""
        return f"{low}{self.source}" + (f" < {plain(self.high)}" if self.high < 1e30 else "")


class Steps(Numeric, frozen=True):
    """The value of the last step that the number has reached; None below the first."""

    source: Number
    steps: tuple[tuple[Finite, Finite], ...]

    def python(self, batch: Batch) -> Sequence[Any]:
        edges, values = zip(*sorted(self.steps), strict=True)
        results = (None, *map(float, values))
        return _each(lambda x: results[bisect_right(edges, x)], batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        result = pl.lit(None, pl.Float64)
        for edge, value in sorted(self.steps):
            result = pl.when(of(self.source) >= float(edge)).then(float(value)).otherwise(result)
        return result

    def sql(self, of: SqlWriter) -> str:
        arms = (
            f"WHEN {of(self.source)} >= {of.number(edge)} THEN {of.number(value)}"
            for edge, value in sorted(self.steps, reverse=True)
        )
        return f"CASE {' '.join(arms)} END"

    def __str__(self) -> str:
        return f"steps({self.source}, {dict(self.steps)})"


class NewYear(Numeric, frozen=True):
    """The days from 1970 to the first of January of a year."""

    year: Number

    def expand(self) -> Node:
        past = minus(Between(self.year, 1, 10_000), 1)
        leap_days = plus(minus(quotient(past, 4), quotient(past, 100)), quotient(past, 400))
        return minus(plus(times(past, 365), leap_days), (_EPOCH - date.min).days)

    def __str__(self) -> str:
        return f"new_year({self.year})"


CalendarPart = typing.Literal["year", "month", "day", "weekday", "yearday", "week", "weekyear"]
_CALENDAR: dict[str, tuple[Callable[[date], int], str, str]] = {
    "year": (lambda day: day.year, "year", "YEAR"),
    "month": (lambda day: day.month, "month", "MONTH"),
    "day": (lambda day: day.day, "day", "DAY"),
    "weekday": (date.isoweekday, "weekday", "ISODOW"),
    "yearday": (lambda day: day.timetuple().tm_yday, "ordinal_day", "DOY"),
    "week": (lambda day: day.isocalendar().week, "week", "WEEK"),
    "weekyear": (lambda day: day.isocalendar().year, "iso_year", "ISOYEAR"),
}


class Calendar(Numeric, frozen=True):
    """A part of the date that lies so many days after 1970 began. Weeks are ISO weeks."""

    days: Number
    part: CalendarPart

    def python(self, batch: Batch) -> Sequence[Any]:
        part = _CALENDAR[self.part][0]
        return _each(lambda days: float(part(_EPOCH + timedelta(days))), batch[self._whole_days])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        day = of(self._whole_days).cast(pl.Int32).cast(pl.Date)
        return getattr(day.dt, _CALENDAR[self.part][1])().cast(pl.Float64)

    def sql(self, of: SqlWriter) -> str:
        return of.call("float", of.calendar(_CALENDAR[self.part][2], of(self._whole_days)))

    @property
    def _whole_days(self) -> Node:
        return Floor(Between(self.days, _FIRST_DAY, _LAST_DAY))

    def __str__(self) -> str:
        return f"{self.part}({self.days})"


def _node(value: Node | float) -> Node:
    return value if isinstance(value, Node) else Constant(value)


def plus(left: Node, right: Node | float) -> Node:
    if not isinstance(right, Node) and right <= 0:
        return minus(left, -right) if right else left
    return Arithmetic(left, "+", _node(right))


def minus(left: Node, right: Node | float) -> Node:
    return left if right == 0 else Arithmetic(left, "-", _node(right))


def times(left: Node, right: Node | float) -> Node:
    return left if right == 1 else Arithmetic(left, "*", _node(right))


def over(left: Node, right: Node | float) -> Node:
    return left if right == 1 else Arithmetic(left, "/", _node(right))


def quotient(whole: Node, divisor: Node | float) -> Node:
    """Floor division of whole numbers; the half keeps it exact where engines use reciprocals."""
    return whole if divisor == 1 else Floor(over(plus(whole, 0.5), divisor))


def remainder(whole: Node, divisor: Node | float) -> Node:
    return minus(whole, times(quotient(whole, divisor), divisor))
