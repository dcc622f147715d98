"""Linking the tokens of two texts, from the surest kind of link to the weakest."""

from typing import NamedTuple

import numpy as np

from joinwright.text import lexicon
from joinwright.text.corpus import Corpus, length, spelled
from joinwright.text.distance import LONGEST, bit_table, compare
from joinwright.text.kernels import Array, kernel
from joinwright.text.tokens import CODE, FILLER, GLUED, IDEOGRAPH, NUMBER, SIGN, SYMBOL

NONE, SAME, JOINED, SYNONYM, ACRONYM, NICKNAME, TYPO, SHORTENED, INITIAL, LOOSE = range(10)
LINKS = 10

# These keep a pair of very long texts from costing the square of their length.
_REACH = 256
_MOST_LOOSE = 24


class Side(NamedTuple):
    """One text's tokens start at `first`. The arrays say how each is linked, and to which."""

    first: int
    link: Array
    partner: Array
    quality: Array


class Workspace(NamedTuple):
    link: Array
    partner: Array
    quality: Array
    table: Array


def workspace(corpus: Corpus) -> Workspace:
    """Room to align any two of the corpus's texts."""
    room = 2 * int(np.diff(corpus.first).max(initial=0))
    link, partner, quality = (np.empty(room, dtype) for dtype in (np.int8, np.int32, np.float32))
    return Workspace(link, partner, quality, bit_table())


@kernel
def side_of(corpus: Corpus, text: int, space: Workspace, offset: int) -> Side:
    first = corpus.first[text]
    stop = offset + corpus.first[text + 1] - first
    return Side(
        first, space.link[offset:stop], space.partner[offset:stop], space.quality[offset:stop]
    )


@kernel
def align(corpus: Corpus, a: Side, b: Side, table: Array) -> None:
    for side in (a, b):
        for at in range(len(side.link)):
            side.link[at], side.partner[at], side.quality[at] = NONE, -1, 0
    if _link_same(corpus, a, b) == min(len(a.link), len(b.link)):
        return
    # The search for typos shows, by a bit for each token, which ones have a loose link to find.
    loose = 0
    for kind in (JOINED, ACRONYM, TYPO, INITIAL, LOOSE):
        tried = 0
        for i in range(len(a.link)):
            if not a.link[i] and tried < _MOST_LOOSE:
                tried += 1
                if kind != LOOSE or loose >> (i & 63) & 1:
                    loose |= _link_best(corpus, a, b, i, kind, table) << (i & 63)


@kernel
def _link(a: Side, b: Side, i: int, j: int, kind: int, quality: float) -> None:
    a.link[i], a.partner[i], a.quality[i] = kind, j, quality
    b.link[j], b.partner[j], b.quality[j] = kind, i, quality


@kernel
def _link_same(corpus: Corpus, a: Side, b: Side) -> int:
    count, resume, size = 0, 0, len(b.link)
    for i in range(len(a.link)):
        word = corpus.word[a.first + i]
        for step in range(min(size, _REACH)):
            j = resume + step - size * (resume + step >= size)
            if corpus.word[b.first + j] == word and not b.link[j]:
                _link(a, b, i, j, SAME, 1.0)
                count, resume = count + 1, j + 1
                break
    return count


@kernel
def _link_best(corpus: Corpus, a: Side, b: Side, i: int, kind: int, table: Array) -> int:
    """Give `a`'s token `i` the best link of one family that `b`'s open tokens offer.

    Returns 1 if it came across a loose one.
    """
    best, best_kind, best_quality, tried, loose = -1, NONE, 0.0, 0, 0
    for j in range(len(b.link)):
        if b.link[j]:
            continue
        tried += 1
        if tried > _MOST_LOOSE:
            break
        x, y = a.first + i, b.first + j
        same_start = corpus.chars[corpus.start[x]] == corpus.chars[corpus.start[y]]
        found, quality = NONE, 0.0
        if kind == JOINED:
            if same_start and _link_joined(corpus, a, b, i, j):
                return 0
        elif kind == ACRONYM:
            if same_start and (
                _link_acronym(corpus, a, b, i, j) or _link_acronym(corpus, b, a, j, i)
            ):
                return 0
        elif kind == INITIAL:
            if same_start and (_is_initial(corpus, x, y) or _is_initial(corpus, y, x)):
                found, quality = INITIAL, 0.5
        else:
            found, quality = _likeness(corpus, x, y, table)
            loose |= found == LOOSE
        if found != NONE and (found != LOOSE or kind == LOOSE) and quality > best_quality:
            best, best_kind, best_quality = j, found, quality
    if best >= 0:
        _link(a, b, i, best, best_kind, best_quality)
    return loose


@kernel
def _is_word(corpus: Corpus, token: int) -> bool:
    return corpus.kind[token] not in (NUMBER, CODE, SIGN, SYMBOL, IDEOGRAPH)


@kernel
def _is_initial(corpus: Corpus, letter: int, word: int) -> bool:
    alone = corpus.kind[letter] == CODE and length(corpus, letter) == 1
    return alone and not corpus.flags[letter] & GLUED and _is_word(corpus, word)


@kernel
def relation_of(corpus: Corpus, x: int, y: int) -> int:
    first, second = corpus.word[x], corpus.word[y]
    if not (corpus.listed[first] and corpus.listed[second]):
        return lexicon.UNRELATED
    return lexicon.relation(corpus.relations, corpus.meaning[first], corpus.meaning[second])


@kernel
def _likeness(corpus: Corpus, x: int, y: int, table: Array) -> tuple[int, float]:
    """How two different tokens may still be one word, and how well they fit, from 0 to 1."""
    known = relation_of(corpus, x, y)
    if known == lexicon.SYNONYM:
        return SYNONYM, 0.95
    if known == lexicon.OPPOSED or not (_is_word(corpus, x) and _is_word(corpus, y)):
        return NONE, 0.0
    short, long = spelled(corpus, x), spelled(corpus, y)
    if len(short) > len(long):
        short, long = long, short
    if len(long) > LONGEST or (
        len(long) > min(len(short) + 4, 2 * len(short)) and short[0] != long[0]
    ):
        return (NICKNAME, 0.8) if known else (NONE, 0.0)
    edits, common = compare(short, long, table)
    quality = 1 - edits / len(long)
    if known:
        return NICKNAME, max(quality, 0.8)
    if edits <= 1 + (len(long) >= 8) and len(long) > 2:
        return TYPO, quality
    if common == len(short) and short[0] == long[0]:
        return SHORTENED, max(quality, 0.55)
    return (LOOSE, quality) if quality >= 0.5 and len(short) > 2 else (NONE, 0.0)


@kernel
def _link_joined(corpus: Corpus, a: Side, b: Side, i: int, j: int) -> bool:
    """Link two runs of open tokens that spell the same thing, spaced in different ways."""
    last_a, last_b, size, splits_digits = i, j, 0, False
    from_a, from_b = corpus.start[a.first + i], corpus.start[b.first + j]
    while corpus.chars[from_a + size] == corpus.chars[from_b + size]:
        size += 1
        ends_a = from_a + size == corpus.start[a.first + last_a + 1]
        ends_b = from_b + size == corpus.start[b.first + last_b + 1]
        if ends_a and ends_b:
            # `555 0141` is `5550141`, but `1-12` is neither `112` nor `11-2`.
            if splits_digits and (size < 6 or (last_a > i and last_b > j)):
                return False
            for k in range(max(last_a - i, last_b - j) + 1):
                _link(a, b, min(i + k, last_a), min(j + k, last_b), JOINED, 1.0)
            return True
        if ends_a or ends_b:
            side = a if ends_a else b
            last_a, last_b = last_a + ends_a, last_b + ends_b
            following = last_a if ends_a else last_b
            if following == len(side.link) or side.link[following]:
                return False
            splits_digits |= corpus.kind[side.first + following] == NUMBER
    return False


@kernel
def _link_acronym(corpus: Corpus, a: Side, b: Side, i: int, j: int) -> bool:
    """Link `a`'s token `i` to the run of words at `j` in `b` whose initials it spells."""
    letters = spelled(corpus, a.first + i)
    if not 2 <= len(letters) <= 10 or corpus.kind[a.first + i] == NUMBER:
        return False
    end = j
    for letter in letters:
        while end < len(b.link) and corpus.chars[corpus.start[b.first + end]] != letter:
            if corpus.kind[b.first + end] != FILLER:
                return False
            end += 1
        if end == len(b.link) or (b.link[end] and corpus.kind[b.first + end] != FILLER):
            return False
        end += 1
    for k in range(j, end):
        if not b.link[k]:
            _link(a, b, i, k, ACRONYM, np.minimum(0.4 + 0.13 * len(letters), 0.95))
    return True
