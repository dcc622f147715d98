"""Hashes under which two ways of writing one text are equal."""

import numpy as np

from joinwright.text.corpus import length, points_somewhere, spelled
from joinwright.text.kernels import Array, hash_of, kernel, mix
from joinwright.text.tokens import FILLER, GENERIC, GIVEN_NAME, GLUED, NUMBER, SLASHED, WORD, Tokens

#: Without spaces and punctuation; as a bag of words; the text itself if it could be an acronym;
#: its words' initials; those without `of`, `the` and the like.
SQUEEZED, UNORDERED, ACRONYM, INITIALS, MAIN_INITIALS = range(5)
NONE = 0

_LONGEST_ACRONYM = 10


def of_texts(tokens: Tokens) -> Array:
    """A row for each kind of signature, and a column for each text."""
    out = np.zeros((5, len(tokens.first) - 1), np.uint64)
    _sign(tokens, out)
    return out


@kernel
def _sign(tokens: Tokens, out: Array) -> None:
    for text in range(len(tokens.first) - 1):
        first, stop = tokens.first[text], tokens.first[text + 1]
        squeezed = ordered = bag = initials = main = np.uint64(0)
        words = main_words = numbers = 0
        directed = False
        for token in range(first, stop):
            kind, chars = tokens.kind[token], spelled(tokens, token)
            if token > first and kind == tokens.kind[token - 1] == NUMBER:
                squeezed = mix(squeezed, 0)  # or 1-12 would be 11-2
            for char in chars:
                squeezed = mix(squeezed, char)
            # Only words may move: the order of numbers, letters and signs tells things apart.
            meaning = tokens.hash[token]
            if kind in (WORD, FILLER, GENERIC, GIVEN_NAME) and not tokens.flags[token] & GLUED:
                bag += meaning
            else:
                ordered = mix(ordered, meaning)
            numbers += kind == NUMBER
            directed |= tokens.flags[token] & SLASHED != 0 or points_somewhere(tokens, token)
            initials, words = mix(initials, chars[0]), words + 1
            if kind != FILLER:
                main, main_words = mix(main, chars[0]), main_words + 1
        if words:
            out[SQUEEZED, text] = squeezed
        # With two numbers, moving a word may change which one it labels.
        if words and numbers < 2 and not directed:
            out[UNORDERED, text] = mix(ordered, bag)
        if (
            words == 1
            and tokens.kind[first] != NUMBER
            and length(tokens, first) <= _LONGEST_ACRONYM
        ):
            out[ACRONYM, text] = hash_of(spelled(tokens, first), 0, length(tokens, first))
        if 1 < words <= _LONGEST_ACRONYM:
            out[INITIALS, text] = initials
        if 1 < main_words < words:
            out[MAIN_INITIALS, text] = main
