"""What the two columns, and tables at large, say of each word."""

from typing import NamedTuple

import numpy as np

from joinwright.text.corpus import Corpus
from joinwright.text.kernels import Array, kernel
from joinwright.text.numbering import pick
from joinwright.text.siblings import Siblings

# The columns of `Traits.words`. `COUNT` and `SHARE` are logarithms, and have a column for the
# targets and then one for the values. The last two say how often the word tells siblings apart.
IDF, RARITY, COUNT, SHARE, SWAPPED, OMITTED = 0, 1, 2, 4, 6, 7
IN_TARGETS, IN_VALUES = 0, 1


class Traits(NamedTuple):
    """A row of traits for each word of a corpus, what `Siblings` says of its targets' tokens, and
    how crowded with siblings the whole reference is.
    """

    words: Array
    swapped: Array
    omitted: Array
    swaps: float
    omissions: float


def traits_of(corpus: Corpus, rarity: Array, siblings: Siblings) -> Traits:
    """`rarity` says how unusual each word is in tables at large, which a small one cannot show."""
    counts, sizes = corpus.counts.T.astype(np.float32, "C"), np.array(corpus.sizes, np.float32)
    idf = np.log((sizes.sum() + 4) / np.maximum(counts[0] + counts[1], 2))
    telling = pick(siblings.by_word, corpus.in_targets).T.astype(np.float32, "C")
    traits = [
        idf / np.log(sizes.sum() / 2 + 2) + 0.01,
        rarity,
        np.log1p(counts) / 4,
        np.log((counts + 0.1) / (sizes[:, None] + 10)) / 8,
        np.sqrt(telling / (counts[IN_TARGETS] + 1)),
    ]
    words = np.ascontiguousarray(np.vstack(traits).T, np.float32)
    tokens = corpus.origin[: corpus.first[corpus.targets]]
    swaps, omissions = ((some / (siblings.in_all[2] + 10)) ** 0.5 for some in siblings.in_all[:2])
    return Traits(words, siblings.swapped[tokens], siblings.omitted[tokens], swaps, omissions)


@kernel
def squash(count: float) -> float:
    """Keep a count within the range that training saw."""
    return 2 * count / (count + 3)


@kernel
def put(out: Array, features: tuple[float, ...]) -> None:
    for at, feature in enumerate(features):
        out[at] = feature
