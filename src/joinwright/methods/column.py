"""One side of a lookup, which keeps all that is derived from it for the next one."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, Self, TypeVar

import polars as pl

from joinwright.methods.words import PLACEHOLDERS, lexicon
from joinwright.text import normalise
from joinwright.text.census import Census, census_of, read_words
from joinwright.text.corpus import Excerpt
from joinwright.text.kernels import Array
from joinwright.text.siblings import Siblings, siblings_of
from joinwright.text.tokens import Tokens
from joinwright.threads import in_parallel

T = TypeVar("T")

_WORTH_THREADS = 5000


@dataclass(frozen=True, eq=False)
class Keeping:
    """Something from which other things are derived once, even if several threads ask."""

    _made: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)
    _locks: dict[Hashable, Lock] = field(default_factory=dict, init=False, repr=False)

    def once(self, make: Callable[..., T], *arguments: Hashable) -> T:
        """`make(self, *arguments)`, kept for the next call."""
        key = make, *arguments
        if key not in self._made:
            with self._locks.setdefault(key, Lock()):
                if key not in self._made:
                    self._made[key] = make(self, *arguments)
        return self._made[key]

    def given(self, make: Callable[..., object], made: object, *arguments: Hashable) -> Self:
        """Take `made` for what `once(make, *arguments)` would give."""
        self._made[make, *arguments] = made
        return self


@dataclass(frozen=True, eq=False)
class Column(Keeping):
    """Distinct, non-blank texts in sorted order. A text only matches within its block."""

    texts: pl.Series
    blocks: Array
    decimal: str | None = None

    def __len__(self) -> int:
        return len(self.texts)

    def part(self, rows: Array) -> "Column":
        return Column(self.texts.gather(rows), self.blocks[rows], self.decimal)

    def rewritten(self, texts: pl.Series) -> "Column":
        return Column(texts.fill_null(""), self.blocks)

    def prepare(self, needs: Iterable[Callable[["Column"], Any]]) -> None:
        """Make side by side what is derived from the tokens."""
        missing = [need for need in needs if (need,) not in self._made]
        if missing and len(self.tokens.hash) > _WORTH_THREADS:
            list(in_parallel(self.once, missing))

    def excerpt(self, texts: Array) -> Excerpt:
        return Excerpt(self.tokens, self.once(census), texts)

    @property
    def plain(self) -> pl.Series:
        return self.once(_plain)

    @property
    def folded(self) -> pl.Series:
        return self.once(_folded)

    @property
    def tokens(self) -> Tokens:
        return self.once(_tokens)

    @property
    def has_blocks(self) -> bool:
        return self.once(_has_blocks)

    @property
    def is_placeholder(self) -> Array:
        return self.once(_is_placeholder)


def census(column: Column) -> Census:
    return census_of(column.tokens)


def siblings(column: Column) -> Siblings:
    return siblings_of(column.tokens, column.once(census))


def _plain(column: Column) -> pl.Series:
    return normalise.plain(column.texts)


def _folded(column: Column) -> pl.Series:
    return normalise.caseless(column.plain)


def _tokens(column: Column) -> Tokens:
    return read_words(column.plain, lexicon())


def _has_blocks(column: Column) -> bool:
    return bool(column.blocks.any())


def _is_placeholder(column: Column) -> Array:
    return column.folded.is_in(PLACEHOLDERS).to_numpy()
