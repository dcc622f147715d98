"""Operators on text. Each gives None for None, and None in place of an empty result."""

from __future__ import annotations

import re
import typing
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import polars as pl
from msgspec import Meta

from joinwright.rules import patterns
from joinwright.rules.operators.logic import enclosed
from joinwright.rules.patterns import compiled, spans, spelled_out
from joinwright.rules.tree import Batch, Node, PolarsWriter, Text, quoted

if TYPE_CHECKING:
    from joinwright.rules.sql import SqlWriter

Index = Annotated[int, Meta(ge=-100_000, le=100_000)]
Size = Annotated[int, Meta(ge=0, le=100_000)]


def _each(function: Callable[[str], str | None], texts: Sequence[str | None]) -> list[str | None]:
    return [(function(text) or None) if text else None for text in texts]


def filled(text: pl.Expr) -> pl.Expr:
    return text.replace("", None)


def describe(pattern: str) -> str:
    if pattern.endswith(patterns.PLACE_ENDING):
        return "place name or word"
    text = patterns.literal_of(pattern)
    return patterns.NAMES.get(pattern) or (quoted(text) if text else f"/{pattern}/")


def ordinal(index: int) -> str:
    if index < 0:
        return "last" if index == -1 else f"{ordinal(-index - 1)} last"
    ending = {0: "st", 1: "nd", 2: "rd"}.get(index % 10, "th")
    return f"{index + 1}{'th' if index % 100 in (10, 11, 12) else ending}"


class Extract(Node, frozen=True):
    """A group of the pattern's first match."""

    source: Text
    pattern: str
    group: Size = 1

    def python(self, batch: Batch) -> Sequence[Any]:
        search = compiled(self.pattern).search
        return _each(lambda t: m[self.group] if (m := search(t)) else None, batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        return filled(of(self.source).str.extract(spelled_out(self.pattern), self.group))

    def sql(self, of: SqlWriter) -> str:
        found = of.call("extract", of(self.source), of.pattern(self.pattern), str(self.group))
        return of.filled(found)

    def __str__(self) -> str:
        return f"extract({self.source}, /{self.pattern}/)"


class Has(Node, frozen=True):
    """The text, if the pattern occurs in it at least so many times."""

    source: Text
    pattern: str
    times: Size = 1

    def python(self, batch: Batch) -> Sequence[Any]:
        pattern, times = self.pattern, self.times
        return [t if t and len(spans(pattern, t)) >= times else None for t in batch[self.source]]

    def polars(self, of: PolarsWriter) -> pl.Expr:
        text, pattern = of(self.source).str, spelled_out(self.pattern)
        if self.times == 1:
            holds = text.contains(pattern)
        elif self.pattern == patterns.WORD and 1 < self.times < 20:
            holds = text.contains(patterns.GAP.join([pattern] * self.times))
        else:
            holds = text.count_matches(pattern) >= self.times
        return pl.when(holds).then(of(self.source))

    def sql(self, of: SqlWriter) -> str:
        found = of.call("matches", of(self.source), of.pattern(f"({self.pattern})"))
        return f"CASE WHEN {of.call('size', found)} >= {self.times} THEN {of(self.source)} END"

    def __str__(self) -> str:
        source, inner = enclosed(self.source), self.pattern.removeprefix("^").removesuffix("\\z")
        if self.pattern in patterns.NAMES or (
            inner not in patterns.NAMES and not patterns.literal_of(inner)
        ):
            inner = self.pattern
        ends = (self.pattern.startswith(f"^{inner}"), self.pattern.endswith(f"{inner}\\z"))
        verbs = {(True, True): "is", (True, False): "starts with", (False, True): "ends with"}
        what = describe(inner)
        article = ("an " if what[0] in "aeiou" else "a ") * (inner in patterns.NAMES)
        times = f" {self.times} times or more" * (self.times > 1)
        return f"{source} {verbs.get(ends, 'has')} {article}{what}{times}"


class Replace(Node, frozen=True):
    r"""Every match replaced by a template, in which `\1` is a group and `\\` a backslash."""

    source: Text
    pattern: str
    template: Annotated[str, Meta(pattern=r"^(?:[^\\]|\\[1-9\\])*$")]

    def python(self, batch: Batch) -> Sequence[Any]:
        substitute = compiled(self.pattern).sub
        template = respell(self.template, r"\g<{}>", {"\\": "\\\\"})
        return _each(lambda text: substitute(template, text), batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        template = respell(self.template, "${{{}}}", {"$": "$$"})
        # A group keeps Polars from taking a plain pattern, and so its template, literally.
        pattern = f"(?:{spelled_out(self.pattern)})"
        return filled(of(self.source).str.replace_all(pattern, template))

    def sql(self, of: SqlWriter) -> str:
        return of.filled(of.replace(of(self.source), self.pattern, self.template))

    def __str__(self) -> str:
        if not self.template:
            return f"remove({self.source}, each {describe(self.pattern)})"
        return f"replace({self.source}, each {describe(self.pattern)}, {quoted(self.template)})"


def respell(template: str, group: str, escapes: dict[str, str]) -> str:
    """A `Replace` template in an engine's own spelling."""

    def spell(found: re.Match[str]) -> str:
        return group.format(found[1]) if found[1] else escapes.get(found[0][-1], found[0][-1])

    return re.sub(r"\\([1-9])|\\\\|.", spell, template, flags=re.DOTALL)


class Slice(Node, frozen=True):
    """`text[start:stop]`, as in Python."""

    source: Text
    start: Index
    stop: Index | None = None

    def python(self, batch: Batch) -> Sequence[Any]:
        part = slice(self.start, self.stop)
        return [(text[part] or None) if text else None for text in batch[self.source]]

    def polars(self, of: PolarsWriter) -> pl.Expr:
        text = of(self.source)
        if self.start == 0 and self.stop is not None and self.stop > 0:
            return text.str.head(self.stop)
        if self.stop is None:
            return filled(text.str.tail(-self.start)) if self.start else text
        size = of(self.source).str.len_chars().cast(pl.Int64)
        start = self.start if self.start >= 0 else (size + self.start).clip(0)
        return filled(text.str.head(self.stop).str.slice(start))

    def sql(self, of: SqlWriter) -> str:
        def position(index: int) -> str:
            return (
                str(index) if index >= 0 else f"GREATEST(length({of(self.source)}) - {-index}, 0)"
            )

        text = of(self.source)
        if self.stop is not None:
            text = f"left({text}, {position(self.stop)})"
        if self.start:
            text = f"substr({text}, {position(self.start)} + 1)"
        return of.filled(text)

    def __str__(self) -> str:
        def characters(count: int) -> str:
            return "character" if count == 1 else f"{count} characters"

        source = enclosed(self.source)
        if self.start == 0 and self.stop is not None:
            lead = "first" if self.stop > 0 else "all but last"
            return f"{lead} {characters(abs(self.stop))} of {source}"
        if self.stop is None:
            lead = "last" if self.start < 0 else "all but first"
            return f"{lead} {characters(abs(self.start))} of {source}"
        return f"{ordinal(self.start)} to {ordinal(self.stop - 1)} character of {source}"


class Upper(Node, frozen=True):
    source: Text

    def python(self, batch: Batch) -> Sequence[Any]:
        return _each(str.upper, batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        return of(self.source).str.to_uppercase()

    def sql(self, of: SqlWriter) -> str:
        # Databases map one character to one, so those that grow are spelled out first.
        text = of(self.source)
        for character in "ßﬀﬁﬂ":
            text = f"replace({text}, '{character}', '{character.upper()}')"
        return f"upper({text})"

    def __str__(self) -> str:
        return f"upper({self.source})"


class Lower(Node, frozen=True):
    source: Text

    def python(self, batch: Batch) -> Sequence[Any]:
        return _each(str.lower, batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        return of(self.source).str.to_lowercase()

    def sql(self, of: SqlWriter) -> str:
        # Databases drop the dot of İ, and do not know that a Greek word ends in ς.
        dotted = f"replace({of(self.source)}, 'İ', '{'İ'.lower()}')"
        ended = of.replace(dotted, r"([Ά-ώ])Σ([^Ά-ώA-Za-z]|\z)", r"\1ς\2")
        return f"lower({ended})"

    def __str__(self) -> str:
        return f"lower({self.source})"


class Pad(Node, frozen=True):
    source: Text
    width: Size
    fill: Annotated[str, Meta(min_length=1, max_length=1)] = "0"
    side: typing.Literal["left", "right"] = "left"

    def python(self, batch: Batch) -> Sequence[Any]:
        pad = str.rjust if self.side == "left" else str.ljust
        return _each(lambda text: pad(text, self.width, self.fill), batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        text = of(self.source).str
        return (text.pad_start if self.side == "left" else text.pad_end)(self.width, self.fill)

    def sql(self, of: SqlWriter) -> str:
        width = f"CAST(GREATEST(length({of(self.source)}), {self.width}) AS INT)"
        return f"{self.side[0]}pad({of(self.source)}, {width}, {of.text(self.fill)})"

    def __str__(self) -> str:
        return f"pad_{self.side}({self.source}, {self.width}, {quoted(self.fill)})"


class Translate(Node, frozen=True):
    """Each character of `old` replaced by the one at its place in `new`."""

    source: Text
    old: str
    new: str

    def python(self, batch: Batch) -> Sequence[Any]:
        table = str.maketrans(self.old, self.new)
        return _each(lambda text: text.translate(table), batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        return of(self.source).str.replace_many(list(self.old), list(self.new))

    def sql(self, of: SqlWriter) -> str:
        return f"translate({of(self.source)}, {of.text(self.old)}, {of.text(self.new)})"

    def __str__(self) -> str:
        return f"translate({self.source}, {quoted(self.old)}, {quoted(self.new)})"


class Lookup(Node, frozen=True):
    source: Text
    table: tuple[tuple[str, str], ...]
    name: str = ""

    def python(self, batch: Batch) -> Sequence[Any]:
        return _each(dict(self.table).get, batch[self.source])

    def polars(self, of: PolarsWriter) -> pl.Expr:
        table = {key: value for key, value in dict(self.table).items() if value}
        return of(self.source).replace_strict(table, default=None, return_dtype=pl.String)

    def sql(self, of: SqlWriter) -> str:
        arms = (f"WHEN {of.text(k)} THEN {of.text(v)}" for k, v in dict(self.table).items())
        return of.filled(f"CASE {of(self.source)} {' '.join(arms)} END")

    def __str__(self) -> str:
        entries = ", ".join(f"{quoted(key)}: {quoted(value)}" for key, value in self.table[:8])
        more = f", and {len(self.table) - 8} more" if len(self.table) > 8 else ""
        return f"look_up({self.source}, {self.name or '{' + entries + more + '}'})"
