"""Where the order of tokens tells two texts apart, though word order mostly does not."""

from joinwright.text.align import SAME, Side
from joinwright.text.corpus import Corpus, points_somewhere
from joinwright.text.kernels import kernel
from joinwright.text.tokens import CODE, IDEOGRAPH, NUMBER, SLASHED

# A Chinese or Korean name: a family name, and two characters whose order matters.
_NAME = 3


@kernel
def order_conflicts(corpus: Corpus, a: Side, b: Side) -> bool:
    for at in range(len(a.link) - 1):
        if a.link[at] and (_relabelled(corpus, a, b, at) or _turned_round(corpus, a, b, at)):
            return True
    return _swapped_in_place(corpus, a, b)


@kernel
def _relabelled(corpus: Corpus, a: Side, b: Side, at: int) -> bool:
    """One word before two shared numbers, as in `3 Elm Road Flat 12` and `Flat 3, 12 Elm Road`."""
    i, j = at + 1, a.partner[at] + 1
    if j == len(b.link) or not a.link[i] == b.link[j] == SAME:
        return False
    x, y = a.first + i, b.first + j
    labels = corpus.kind[x - 1] != NUMBER and corpus.kind[x] == corpus.kind[y] == NUMBER
    return labels and corpus.word[x] != corpus.word[y]


@kernel
def _turned_round(corpus: Corpus, a: Side, b: Side, at: int) -> bool:
    """`EUR/USD` against `USD/EUR`, or `Leeds to York` against `York to Leeds`."""
    here, following = a.partner[at], a.partner[at + 1]
    if not 0 <= following < here:
        return False
    if corpus.flags[a.first + at + 1] & corpus.flags[b.first + here] & SLASHED:
        return following == here - 1
    return at > 0 and a.partner[at - 1] > here and points_somewhere(corpus, a.first + at)


@kernel
def _swapped_in_place(corpus: Corpus, a: Side, b: Side) -> bool:
    """The same numbers or letters in each other's places, as in `Lot 3-12` and `Lot 12-3`."""
    if len(a.link) != len(b.link):
        return False
    swapped = False
    for at in range(len(a.link)):
        x, y = a.first + at, b.first + at
        if corpus.word[x] == corpus.word[y]:
            continue
        in_a_name = corpus.kind[x] == IDEOGRAPH and len(a.link) == _NAME and a.partner[0] == 0
        if corpus.kind[x] == corpus.kind[y] and (corpus.kind[x] in (NUMBER, CODE) or in_a_name):
            swapped |= a.link[at] == SAME and b.link[at] == SAME
        elif a.partner[at] != at:
            return False
    return swapped
