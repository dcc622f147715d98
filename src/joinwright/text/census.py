"""A column's words: what each means, and how many texts hold it."""

from typing import NamedTuple

import numpy as np
import polars as pl

from joinwright.text.kernels import Array, kernel, offsets
from joinwright.text.lexicon import Lexicon
from joinwright.text.numbering import Numbering, numbered, numbering_of
from joinwright.text.tokens import CODE, NUMBER, Tokens, tokenise
from joinwright.threads import in_chunks

_TEXTS_AT_ONCE = 8192


class Census(NamedTuple):
    """Of a column's `size` texts, `counts` hold each of the `words`."""

    words: Numbering
    counts: Array
    size: int


def read_words(texts: pl.Series, lexicon: Lexicon) -> Tokens:
    """The tokens as the lexicon has them: synonyms share a hash, and listed words have a kind."""

    def read(part: slice) -> Tokens:
        tokens = tokenise(texts[part])
        entries = lexicon.words.find(tokens.hash)
        listed = np.flatnonzero(entries >= 0)
        tokens.hash[listed] = lexicon.meaning[entries[listed]]
        kind, own = lexicon.kind[entries[listed]], tokens.kind[listed]
        # In `4A` or `12ST` the letters are part of a code, whatever they would mean alone.
        tokens.kind[listed] = np.where((kind == 0) | ((own == CODE) & (kind != NUMBER)), own, kind)
        return tokens

    return _one_after_another(list(in_chunks(read, max(len(texts), 1), _TEXTS_AT_ONCE)))


def _one_after_another(parts: list[Tokens]) -> Tokens:
    if len(parts) == 1:
        return parts[0]
    chars, start, first, *by_token = zip(*parts, strict=True)
    bounds = (offsets(np.concatenate(list(map(np.diff, runs)))) for runs in (start, first))
    return Tokens(np.concatenate(chars), *bounds, *map(np.concatenate, by_token))


def census_of(tokens: Tokens) -> Census:
    word, (words, _) = numbered(tokens.hash)
    counts = np.zeros(len(words), np.int32)
    _count(word, tokens.first, np.full(len(words), -1, np.int32), counts)
    return Census(numbering_of(words), counts, len(tokens.first) - 1)


@kernel
def _count(word: Array, first: Array, seen_in: Array, counts: Array) -> None:
    for text in range(len(first) - 1):
        for token in range(first[text], first[text + 1]):
            counts[word[token]] += seen_in[word[token]] != text
            seen_in[word[token]] = text
