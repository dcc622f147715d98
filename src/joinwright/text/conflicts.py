"""Differences that make two aligned texts two things, however alike the rest of them is."""

import numpy as np

from joinwright.text import lexicon
from joinwright.text.align import (
    JOINED,
    LOOSE,
    SAME,
    SHORTENED,
    TYPO,
    Side,
    Workspace,
    align,
    relation_of,
    side_of,
    workspace,
)
from joinwright.text.corpus import Corpus, length, spelled
from joinwright.text.kernels import Array, hash_of, kernel
from joinwright.text.order import order_conflicts
from joinwright.text.tokens import (
    BRACKETED,
    CODE,
    FILLER,
    GENERIC,
    GIVEN_NAME,
    GLUED,
    HYPHENED,
    IDEOGRAPH,
    MAILBOX,
    NUMBER,
    QUALIFIER,
    SIGN,
    SYMBOL,
    UPPER,
    WORD,
)

_MOST_COMPARED = 24
_FEW = 2
_SHORT = 4


@kernel
def conflicts(corpus: Corpus, a: Side, b: Side) -> bool:
    others = _open_words(corpus, a) + _open_words(corpus, b)
    return (
        _stray_marker(corpus, a, others)
        or _stray_marker(corpus, b, others)
        or order_conflicts(corpus, a, b)
        or _other_street(corpus, a, b)
        or _other_mailbox(corpus, a, b)
        or _other_mailbox(corpus, b, a)
        or _clash(corpus, a, b, others)
    )


@kernel
def _is_marker(corpus: Corpus, token: int) -> bool:
    return corpus.kind[token] in (NUMBER, CODE, SIGN, SYMBOL, QUALIFIER)


@kernel
def _open_words(corpus: Corpus, side: Side) -> int:
    count = 0
    for at in range(len(side.link)):
        slight = corpus.kind[side.first + at] in (FILLER, GENERIC)
        count += not (side.link[at] or slight or _is_marker(corpus, side.first + at))
    return count


@kernel
def _stray_marker(corpus: Corpus, side: Side, other_words: int) -> bool:
    """One text adds a sign, or adds nothing but a number, a letter or a word like `South`."""
    size = len(side.link)
    for at in range(size):
        token = side.first + at
        kind, flags = corpus.kind[token], corpus.flags[token]
        if side.link[at]:
            continue
        if kind == SIGN:
            owner = at - 1 if flags & GLUED or at + 1 == size else at + 1
            if owner >= 0 and side.link[owner]:
                return True
        if other_words or flags & BRACKETED:
            continue
        # A letter between two words is a middle initial, which people do leave out.
        attached = at + 1 == size or (flags | corpus.flags[token + 1]) & GLUED
        if kind in (NUMBER, QUALIFIER) or (kind == CODE and attached):
            return True
    return False


@kernel
def _clash(corpus: Corpus, a: Side, b: Side, other_words: int) -> bool:
    """Each text has its own number, letter or symbol in one place, or they hold opposites."""
    compared = 0
    for i in range(len(a.link)):
        x = a.first + i
        if a.link[i] in (TYPO, SHORTENED, LOOSE):
            y = b.first + a.partner[i]
            if _opposed_heads(corpus, x, y) or _two_names(corpus, x, y):
                return True
            if not other_words and a.link[i] == TYPO and _two_acronyms(corpus, a, x, y):
                return True
        elif not a.link[i] and compared < _MOST_COMPARED:
            compared += 1
            for j in range(len(b.link)):
                y = b.first + j
                if b.link[j]:
                    continue
                placed = other_words <= _FEW or _same_place(a, b, i, j)
                if placed and relation_of(corpus, x, y) == lexicon.OPPOSED:
                    return True
                if placed and _rival_markers(corpus, x, y, other_words):
                    return True
                only_change = 0 < other_words <= _FEW and _same_place(a, b, i, j)
                if only_change and (
                    _rival_names(corpus, x, y)
                    or _rival_names(corpus, y, x)
                    or _two_acronyms(corpus, a, x, y)
                    or (_is_label(corpus, x, 1) and _is_label(corpus, y, 0))
                    or (corpus.kind[x] == corpus.kind[y] == IDEOGRAPH and len(a.link) <= _SHORT)
                ):
                    return True
    return False


@kernel
def _rival_markers(corpus: Corpus, x: int, y: int, other_words: int) -> bool:
    if not (_is_marker(corpus, x) and _is_marker(corpus, y)):
        return False
    one_letter = min(length(corpus, x), length(corpus, y)) == 1
    return corpus.kind[x] == corpus.kind[y] or (one_letter and not other_words)


@kernel
def _rival_names(corpus: Corpus, x: int, y: int) -> bool:
    """A given name or an initial, where the other text has another name."""
    named = corpus.kind[x] == GIVEN_NAME or (corpus.kind[x] == CODE and length(corpus, x) == 1)
    return named and corpus.kind[y] in (WORD, GIVEN_NAME)


@kernel
def _two_names(corpus: Corpus, x: int, y: int) -> bool:
    """Look-alike given names that are both known, or that end as `Maria` and `Mario` do."""
    known = (corpus.kind[x] == GIVEN_NAME) + (corpus.kind[y] == GIVEN_NAME)
    endings = spelled(corpus, x)[-1], spelled(corpus, y)[-1]
    gendered = min(endings) == ord("a") and max(endings) == ord("o")
    return known == 2 or (known == 1 and gendered)


@kernel
def _two_acronyms(corpus: Corpus, a: Side, x: int, y: int) -> bool:
    """Equally short runs of capitals, that are not just shouting: `Acme UK`, `SKU-ABCD`."""
    if not corpus.flags[x] & corpus.flags[y] & UPPER or corpus.kind[x] != corpus.kind[y]:
        return False
    if corpus.flags[x] & corpus.flags[y] & HYPHENED and length(corpus, x) == length(corpus, y):
        return length(corpus, x) <= _SHORT
    has_small_letters = False
    for token in range(a.first, a.first + len(a.link)):
        has_small_letters |= not corpus.flags[token] & UPPER
    return has_small_letters and length(corpus, x) == length(corpus, y) < _SHORT


@kernel
def _is_label(corpus: Corpus, token: int, own: int) -> bool:
    """A word in most of its own column and none of the other, as `Police` beside `Fire`."""
    size, counts = corpus.sizes[own], corpus.counts[corpus.word[token]]
    return corpus.kind[token] == WORD and counts[1 - own] == 0 and counts[own] >= max(2, size / 2)


@kernel
def _other_street(corpus: Corpus, a: Side, b: Side) -> bool:
    """One house number and one town do not make `4 Elm Road` and `4 Oak Road` one address."""
    return _has_own_street(corpus, a) and _has_own_street(corpus, b)


@kernel
def _has_own_street(corpus: Corpus, side: Side) -> bool:
    """Whether a number comes first, then a name that the other text lacks, then a kind of road."""
    if len(side.link) < 3 or corpus.kind[side.first] != NUMBER:
        return False
    named = False
    for at in range(1, min(len(side.link), _SHORT + 1)):
        kind = corpus.kind[side.first + at]
        if kind == GENERIC and named:
            return True
        if kind in (WORD, GIVEN_NAME, GENERIC):
            if side.link[at] and side.link[at] != LOOSE:
                return False
            named = True
    return False


@kernel
def _end_apart(corpus: Corpus, x: int, y: int, end: int) -> bool:
    return spelled(corpus, x)[end] != spelled(corpus, y)[end]


@kernel
def _other_mailbox(corpus: Corpus, a: Side, b: Side) -> bool:
    """Two e-mail addresses may differ by a typo inside a name, but not at its ends."""
    if not (
        len(a.link) and len(b.link) and corpus.flags[a.first] & corpus.flags[b.first] & MAILBOX
    ):
        return False
    for at, link in enumerate(a.link):
        x, y = a.first + at, b.first + a.partner[at]
        if corpus.flags[x] & MAILBOX and link not in (SAME, JOINED):
            return link != TYPO or _end_apart(corpus, x, y, 0) or _end_apart(corpus, x, y, -1)
    return False


@kernel
def _same_place(a: Side, b: Side, i: int, j: int) -> bool:
    after_same = i > 0 and j > 0 and a.partner[i - 1] == j - 1
    before_same = i + 1 < len(a.link) and a.partner[i + 1] == j + 1
    return after_same or before_same


@kernel
def _opposed_heads(corpus: Corpus, x: int, y: int) -> bool:
    """One stem behind opposite prefixes, as in `hypertension` and `hypotension`."""
    first, second = spelled(corpus, x), spelled(corpus, y)
    for stem in range(1, min(len(first), len(second)) + 1):
        if first[len(first) - stem] != second[len(second) - stem]:
            break
        if stem >= 4 and max(len(first), len(second)) - stem <= 5:
            heads = hash_of(first, 0, len(first) - stem), hash_of(second, 0, len(second) - stem)
            if lexicon.relation(corpus.relations, heads[0], heads[1]) == lexicon.OPPOSED:
                return True
    return False


def verdicts(corpus: Corpus) -> Array:
    """For a corpus of pairs: a row that says which conflict at all, and one that says in which
    each text has its own number, letter or symbol.
    """
    out = np.zeros((2, corpus.targets), np.bool_)
    _verdicts(corpus, workspace(corpus), out)
    return out


@kernel
def _verdicts(corpus: Corpus, space: Workspace, out: Array) -> None:
    for pair in range(corpus.targets):
        a = side_of(corpus, corpus.targets + pair, space, np.int64(0))
        b = side_of(corpus, pair, space, len(a.link))
        align(corpus, a, b, space.table)
        out[0, pair], out[1, pair] = conflicts(corpus, a, b), _clash(corpus, a, b, np.int64(0))
