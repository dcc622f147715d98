"""What is known of single words before any column is seen, as arrays that kernels can search."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import polars as pl

from joinwright.text.kernels import Array, kernel, mix
from joinwright.text.normalise import plain
from joinwright.text.numbering import Numbering, numbering_of
from joinwright.text.tokens import tokenise

UNRELATED, SYNONYM, NICKNAME, OPPOSED = range(4)


class Relations(NamedTuple):
    """How pairs of words relate, as an open-addressing hash table."""

    keys: Array
    kinds: Array


class Lexicon(NamedTuple):
    """A word's `meaning` is the hash of the word that it always stands for."""

    words: Numbering
    meaning: Array
    kind: Array
    relations: Relations


def word_hashes(words: Iterable[str]) -> dict[str, int]:
    """The hash of each entry that is a single token. The empty word has the hash 0."""
    distinct = sorted(set(words))
    tokens = tokenise(plain(pl.Series(distinct, dtype=pl.String)))
    single = np.flatnonzero(np.diff(tokens.first) == 1)
    hashes = tokens.hash[tokens.first[single]].tolist()
    return {"": 0} | dict(zip((distinct[at] for at in single), hashes, strict=True))


def make_lexicon(
    synonyms: Sequence[Sequence[str]],
    nicknames: Sequence[Sequence[str]],
    opposites: Sequence[Sequence[str]],
    kinds: Mapping[str, int],
) -> Lexicon:
    """Within each group of words, every two are synonyms, nicknames or opposites."""
    by_relation = {NICKNAME: nicknames, SYNONYM: synonyms, OPPOSED: opposites}
    listed = (word for groups in by_relation.values() for group in groups for word in group)
    hashed = word_hashes([*listed, *kinds])
    uses = Counter(word for group in synonyms for word in set(group))
    meaning = {word: word for word in hashed}
    for group in synonyms:
        # `St` may be a street or a saint, and `S` anything: those only relate to their synonyms.
        sure = [w for w in group if w in hashed and uses[w] == 1 and not _is_one_letter(w)]
        meaning.update((word, sure[0]) for word in sure)
    # Even so, `St` is no avenue.
    unsure = [(w, group[0]) for group in synonyms for w in group if uses[w] > 1 and len(w) > 1]
    readings = {(short, word) for group in synonyms for short in group for word in group}
    by_relation[OPPOSED] = [
        *opposites,
        *(
            (short, other)
            for short, word in unsure
            for group in opposites
            if word in group
            for other in group
            if (short, other) not in readings
        ),
    ]
    related = {
        pair: relation
        for relation, groups in by_relation.items()
        for group in groups
        # Prefixes are looked up as they are spelt, and words by their meaning.
        for forms in (group, [meaning.get(word, word) for word in group])
        for pair in combinations(sorted({hashed[form] for form in forms if form in hashed}), 2)
    }
    entries = sorted((hashed[w], hashed[meaning[w]], kinds.get(w, 0)) for w in hashed)
    words, meanings, word_kinds = np.array(entries, np.uint64).T.copy()
    room = 4 << len(related).bit_length()
    relations = Relations(np.zeros(room, np.uint64), np.zeros(room, np.uint8))
    _record(relations, np.array([(*pair, kind) for pair, kind in related.items()], np.uint64))
    return Lexicon(numbering_of(words), meanings, word_kinds.astype(np.uint8), relations)


def _is_one_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii() and word.isalpha()


@kernel
def _slot(relations: Relations, first: np.uint64, second: np.uint64) -> tuple[np.int64, np.uint64]:
    key = mix(mix(0, min(first, second)), max(first, second))
    last = len(relations.keys) - 1
    at = np.int64(key & np.uint64(last))
    while relations.kinds[at] and relations.keys[at] != key:
        at = (at + 1) & last
    return at, key


@kernel
def _record(relations: Relations, rows: Array) -> None:
    for row in range(len(rows)):
        at, key = _slot(relations, rows[row, 0], rows[row, 1])
        relations.keys[at], relations.kinds[at] = key, rows[row, 2]


@kernel
def relation(relations: Relations, first: np.uint64, second: np.uint64) -> int:
    return relations.kinds[_slot(relations, first, second)[0]]
