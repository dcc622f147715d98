"""Two ways to describe a text to the index: by its words, or by its character grams."""

import numpy as np

from joinwright.text.corpus import spelled
from joinwright.text.index import Terms
from joinwright.text.kernels import Array, hash_of, kernel, mix
from joinwright.text.tokens import NUMBER, Tokens
from joinwright.threads import in_turn

_SHORT_WORD = 4


def space_for(tokens: int) -> int:
    """How many different terms to make room for, given how many tokens the targets have."""
    return 1 << min(max(tokens.bit_length() + 1, 16), 24)


def terms_of(tokens: Tokens, texts: Array, blocks: Array, grams: bool, space: int) -> Terms:
    """The terms of some of a column's texts. No two blocks share a term, bar collisions."""
    ends = tokens.first[texts + 1], tokens.first[texts]
    words = ends[0] - ends[1]
    chars = tokens.start[ends[0]] - tokens.start[ends[1]]
    room = 2 * chars + 7 * words if grams else 4 * words
    terms = Terms(np.empty(room.sum(), np.int32), np.zeros(len(texts) + 1, np.int64), space)
    hashes = np.empty(room.max(initial=0), np.uint64)
    seen = np.zeros(space, np.bool_)

    def collect(part: slice) -> None:
        out = terms._replace(first=terms.first[part.start : part.stop + 1])
        _collect(tokens, texts[part], blocks[part], grams, hashes, seen, out)

    in_turn(collect, len(texts), 65_536)
    return terms._replace(ids=terms.ids[: terms.first[-1]])


@kernel
def _word_terms(tokens: Tokens, text: int, out: Array) -> int:
    """Each word, each two neighbours, and both ends of a word: one typo spares one end."""
    count = 0
    for token in range(tokens.first[text], tokens.first[text + 1]):
        word, chars = tokens.hash[token], spelled(tokens, token)
        out[count] = word
        count += 1
        if token > tokens.first[text]:
            out[count] = mix(word, tokens.hash[token - 1] >> np.uint64(1))
            count += 1
        if len(chars) > 3 and tokens.kind[token] != NUMBER:
            end = min(4, len(chars) // 2)
            out[count] = mix(hash_of(chars, 0, end), 0)
            out[count + 1] = mix(hash_of(chars, len(chars) - end, len(chars)), 1)
            count += 2
    return count


@kernel
def _gram_terms(tokens: Tokens, text: int, out: Array) -> int:
    """Each word and its grams of three and four characters; of two as well if it is short."""
    count = 0
    for token in range(tokens.first[text], tokens.first[text + 1]):
        chars = spelled(tokens, token)
        out[count] = tokens.hash[token]
        count += 1
        window = np.uint64(ord(" "))
        for at in range(len(chars) + 1):
            char = chars[at] if at < len(chars) else ord(" ")
            window = window << np.uint64(16) ^ np.uint64(char)
            for size in range(2 if len(chars) <= _SHORT_WORD else 3, min(at + 2, 4) + 1):
                out[count] = window << np.uint64(64 - 16 * size) >> np.uint64(64 - 16 * size)
                count += 1
    return count


@kernel
def _collect(
    tokens: Tokens, texts: Array, blocks: Array, grams: bool, hashes: Array, seen: Array, out: Terms
) -> None:
    size = out.first[0]
    for row, text in enumerate(texts):
        count = _gram_terms(tokens, text, hashes) if grams else _word_terms(tokens, text, hashes)
        seed = mix(0, blocks[row])
        for at in range(count):
            term = np.int64(mix(seed, hashes[at]) >> np.uint64(40)) & (out.space - 1)
            out.ids[size] = term
            size += not seen[term]
            seen[term] = True
        for at in range(out.first[row], size):
            seen[out.ids[at]] = False
        out.first[row + 1] = size
