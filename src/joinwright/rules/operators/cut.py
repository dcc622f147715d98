"""The operator that cuts a text at the matches of a pattern."""

from __future__ import annotations

import typing
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

from joinwright.rules import patterns
from joinwright.rules.operators.logic import enclosed
from joinwright.rules.operators.text import Index, describe, filled, ordinal
from joinwright.rules.patterns import ANY, SPACES, spans, spelled_out
from joinwright.rules.tree import Batch, Node, PolarsWriter, Text

if TYPE_CHECKING:
    from joinwright.rules.sql import SqlWriter

Keep = typing.Literal["match", "field", "before", "after", "from", "through"]

# Unicode sets this noncharacter aside for a program's own use; it fences off matches.
_FENCE = "\uffff"
_BETWEEN_RUNS = {
    patterns.WORD: patterns.SPACE,
    patterns.DIGITS: "[^0-9]",
    patterns.LETTERS: patterns.NOT_LETTER,
    patterns.CODE: patterns.SYMBOL,
}


def cut(text: str, found: patterns.Spans, index: int, keep: Keep) -> str | None:
    count = len(found) + (keep == "field")
    if not -count <= index < count:
        return None
    if keep == "field":
        index %= count
        start = found[index - 1][1] if index else 0
        end = found[index][0] if index < count - 1 else len(text)
    else:
        start, end = found[index]
        if keep == "before":
            start, end = 0, start
        elif keep == "after":
            start, end = end, len(text)
        elif keep == "from":
            end = len(text)
        elif keep == "through":
            start = 0
    return text[start:end].strip(SPACES) or None


class Cut(Node, frozen=True):
    """A match of a pattern, a field between matches, or one side of a match; trimmed."""

    source: Text
    pattern: str
    index: Index
    keep: Keep = "match"

    def python(self, batch: Batch) -> Sequence[Any]:
        pattern, index, keep = self.pattern, self.index, self.keep
        return [cut(t, spans(pattern, t), index, keep) if t else None for t in batch[self.source]]

    def polars(self, of: PolarsWriter) -> pl.Expr:
        if self.keep == "match":
            found = self._match_polars(of(self.source))
            if self.pattern in (*_BETWEEN_RUNS, patterns.NAME):
                return found
        elif self.keep == "field":
            text, literal = of(self.source).str, patterns.literal_of(self.pattern)
            fields = text.split(literal or spelled_out(self.pattern), literal=bool(literal))
            found = fields.list.get(self.index, null_on_oob=True)
        else:
            found = self._side_polars(of)
        return filled(found.str.strip_chars(SPACES))

    def _match_polars(self, text: pl.Expr) -> pl.Expr:
        if self.index == 0:
            return text.str.extract(spelled_out(self.pattern), 0)
        if self.pattern not in _BETWEEN_RUNS or abs(self.index) > 3:
            found = text.str.extract_all(spelled_out(self.pattern))
            return found.list.get(self.index, null_on_oob=True)
        run, gap = self.pattern, _BETWEEN_RUNS[self.pattern]
        if self.index > 0:
            return text.str.extract(spelled_out(f"^{gap}*{f'{run}{gap}+' * self.index}({run})"))
        return text.str.extract(spelled_out(f"({run}){f'{gap}+{run}' * ~self.index}{gap}*\\z"))

    def _side_polars(self, of: PolarsWriter) -> pl.Expr:
        """Where one regex can take in either side, that is several times quicker than a list."""
        text, pattern = of(self.source).str, f"(?:{spelled_out(self.pattern)})"
        at_start, mark = self.keep in ("before", "from"), patterns.literal_of(self.pattern)
        if self.index == 0:
            side = f"{pattern}{ANY}*" if at_start else f"^{ANY}*?{pattern}"
            is_kept = self.keep in ("from", "through")
        elif self.index == -1 and mark and len(mark) == 1:
            side = f"{pattern * at_start}{patterns.none_of(mark)}*\\z"
            is_kept = self._keeps_end
        else:
            parts = text.replace_all(pattern, f"{_FENCE}${{0}}{_FENCE}").str.split(_FENCE).list
            match, edge = self._positions()
            kept = parts.slice(edge) if self._keeps_end else parts.head(_head(parts.len(), edge))
            is_there = parts.get(match, null_on_oob=True).is_not_null()
            return pl.when(is_there).then(kept.list.join(""))
        found = text.extract(side, 0) if is_kept else text.replace(side, "")
        return pl.when(of(self.source).str.contains(pattern)).then(found)

    def sql(self, of: SqlWriter) -> str:
        text, pattern = of(self.source), of.pattern(self.pattern)
        if self.keep == "match" and self.index == 0:
            found = of.call("extract", text, of.pattern(f"({self.pattern})"), "1")
        elif self.keep == "match":
            found = of.item(of.call("matches", text, of.pattern(f"({self.pattern})")), self.index)
        elif self.keep == "field":
            found = of.item(of.call("split", text, pattern), self.index)
        else:
            fenced = of.replace(text, f"({self.pattern})", f"{_FENCE}\\1{_FENCE}")
            found = of.let(of.call("split", fenced, of.text(_FENCE)), self._side_sql(of))
        return of.filled(of.call("trim", found, of.text(SPACES)))

    def _side_sql(self, of: SqlWriter) -> Callable[[str], str]:
        match, edge = self._positions()

        def side(parts: str) -> str:
            size = of.call("size", parts)
            head = str(edge) if edge >= 0 else f"{size} - {-edge}"
            start, end = (f"{head} + 1", size) if self._keeps_end else ("1", head)
            kept = of.call("join", of.call("range", parts, start, end), "''")
            return f"CASE WHEN {size} > {abs(match)} THEN {kept} END"

        return side

    @property
    def _keeps_end(self) -> bool:
        return self.keep in ("after", "from")

    def _positions(self) -> tuple[int, int]:
        """Where the match and the cut lie in the list of gap, match, gap, ..., gap."""
        match = 2 * self.index + (self.index >= 0)
        return match, match + (self.keep in ("after", "through"))

    def __str__(self) -> str:
        place, what, source = ordinal(self.index), describe(self.pattern), enclosed(self.source)
        if self.keep == "field":
            return f"{place} part of {source} split at {what}"
        lead = "" if self.keep == "match" else f"text {self.keep} "
        return f"{lead}{place} {what} of {source}"


def _head(size: pl.Expr, edge: int) -> pl.Expr | int:
    return edge if edge >= 0 else (size.cast(pl.Int64) + edge).clip(0).fill_null(0)
