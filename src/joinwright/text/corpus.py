"""Some texts of two columns side by side, with what the columns and the lexicon say of each word.

A corpus holds only the texts that are about to be compared, so its cost does not depend on the
columns' sizes, and it fits the processor's cache.
"""

from typing import NamedTuple

import numpy as np

from joinwright.text.census import Census
from joinwright.text.intrinsics import prefetch
from joinwright.text.kernels import Array, kernel
from joinwright.text.lexicon import Lexicon, Relations
from joinwright.text.numbering import numbered, pick
from joinwright.text.tokens import Tokens

_AHEAD = 8


class Corpus(NamedTuple):
    """The texts of `targets` targets and then those of the values, laid out as in `Tokens`.

    `word` numbers the tokens so that synonyms share a number. That number indexes `meaning` (a
    hash), `in_targets` (its number in their census, or -1), `listed` (whether the lexicon has the
    word) and `counts` (how many targets, and how many values, hold it, in whole columns of these
    `sizes`). `origin` is each token's place in its own column.
    """

    chars: Array
    start: Array
    first: Array
    kind: Array
    flags: Array
    origin: Array
    word: Array
    meaning: Array
    in_targets: Array
    listed: Array
    counts: Array
    sizes: tuple[int, int]
    relations: Relations
    targets: int


class Excerpt(NamedTuple):
    """Some `texts` of a column."""

    tokens: Tokens
    census: Census
    texts: Array


def make_corpus(targets: Excerpt, values: Excerpt, lexicon: Lexicon) -> Corpus:
    sides = targets, values
    ends = [(side.tokens.first[side.texts], side.tokens.first[side.texts + 1]) for side in sides]
    count = sum((stop - first).sum() for first, stop in ends)
    room = sum(
        (side.tokens.start[stop] - side.tokens.start[first]).sum()
        for side, (first, stop) in zip(sides, ends, strict=True)
    )
    out = Tokens.room_for(room, count, len(targets.texts) + len(values.texts))
    origin = np.empty(count, np.int64)
    _copy(targets.tokens, *ends[0], 0, out, origin)
    _copy(values.tokens, *ends[1], len(targets.texts), out, origin)
    word, (meaning, _) = numbered(out.hash)
    known = [side.census.words.find(meaning) for side in sides]
    counts = [pick(side.census.counts, at) for side, at in zip(sides, known, strict=True)]
    return Corpus(
        out.chars,
        out.start,
        out.first,
        out.kind,
        out.flags,
        origin,
        word,
        meaning,
        in_targets=known[0],
        listed=lexicon.words.find(meaning) >= 0,
        counts=np.column_stack(counts),
        sizes=(targets.census.size, values.census.size),
        relations=lexicon.relations,
        targets=len(targets.texts),
    )


@kernel
def _copy(
    source: Tokens, firsts: Array, stops: Array, texts_before: int, out: Tokens, origin: Array
) -> None:
    count = out.first[texts_before]
    for text in range(len(firsts)):
        soon = firsts[min(text + _AHEAD, len(firsts) - 1)]
        prefetch(source.chars, source.start[soon])
        prefetch(source.chars, source.start[soon] + 16)
        prefetch(source.hash, soon)
        prefetch(source.kind, soon)
        prefetch(source.flags, soon)
        shift = out.start[count] - source.start[firsts[text]]
        chars = source.chars[source.start[firsts[text]] : source.start[stops[text]]]
        copy = out.chars[out.start[count] :]
        for at in range(len(chars)):
            copy[at] = chars[at]
        for token in range(firsts[text], stops[text]):
            out.hash[count], origin[count] = source.hash[token], token
            out.kind[count], out.flags[count] = source.kind[token], source.flags[token]
            count += 1
            out.start[count] = source.start[token + 1] + shift
        out.first[texts_before + text + 1] = count


@kernel
def spelled(texts: Corpus | Tokens, token: int) -> Array:
    return texts.chars[texts.start[token] : texts.start[token + 1]]


@kernel
def length(texts: Corpus | Tokens, token: int) -> int:
    return texts.start[token + 1] - texts.start[token]


@kernel
def points_somewhere(texts: Corpus | Tokens, token: int) -> bool:
    """Whether the token is `to`, which makes the order of the words around it matter."""
    chars = spelled(texts, token)
    return len(chars) == 2 and chars[0] == ord("t") and chars[1] == ord("o")
