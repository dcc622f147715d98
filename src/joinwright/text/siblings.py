"""Which words the reference itself uses to tell its entries apart.

Where `2009 Cup` stands beside `2010 Cup`, or `Leeds` beside `Leeds East`, one changed or added
word makes another thing. Such siblings share a hash once that word is left out.
"""

from typing import NamedTuple

import numpy as np

from joinwright.text.census import Census
from joinwright.text.kernels import Array
from joinwright.text.numbering import numbered
from joinwright.text.tokens import Tokens


class Siblings(NamedTuple):
    """For each token: how many other texts swap it, and whether one just omits it.

    `by_word` counts, for each word of the census, its tokens that are swapped and those that are
    omitted. `in_all` counts the same for the whole column, and then all of its tokens.
    """

    swapped: Array
    omitted: Array
    by_word: Array
    in_all: tuple[int, int, int]


def hashes_with_gaps(tokens: Tokens) -> tuple[Array, Array]:
    """For each token, a hash of its text without it; and a hash of each whole text."""
    running = np.zeros(len(tokens.hash) + 1, np.uint64)
    np.cumsum(tokens.hash, out=running[1:])
    whole = np.diff(running[tokens.first])
    return np.repeat(whole, np.diff(tokens.first)) - tokens.hash, whole


def siblings_of(tokens: Tokens, census: Census) -> Siblings:
    gaps, whole = hashes_with_gaps(tokens)
    number, numbering = numbered(gaps)
    # Texts of one word have nothing left in common.
    swapped = ((np.bincount(number) - 1) * (numbering.keys != 0)).astype(np.int32)[number]
    is_whole = np.zeros(len(numbering.keys) + 1, np.bool_)
    is_whole[numbering.find(whole)] = True
    omitted = is_whole[number]
    words = [census.words.find(tokens.hash[marks]) for marks in (swapped > 0, omitted)]
    by_word = np.column_stack([np.bincount(some, minlength=len(census.counts)) for some in words])
    return Siblings(swapped, omitted, by_word, (len(words[0]), len(words[1]), len(gaps)))
