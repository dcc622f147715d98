"""Features of what two texts share."""

import numpy as np

from joinwright.matching.features.traits import (
    COUNT,
    IDF,
    IN_TARGETS,
    IN_VALUES,
    RARITY,
    put,
    squash,
)
from joinwright.text.align import JOINED, LINKS, LOOSE, NICKNAME, SHORTENED, TYPO, Side
from joinwright.text.corpus import Corpus, length, spelled
from joinwright.text.distance import LONGEST, compare
from joinwright.text.kernels import Array, kernel
from joinwright.text.tokens import CODE, GIVEN_NAME, NUMBER, UPPER

_SIZES, _WEAKEST, _SPELLING = LINKS + 6, LINKS + 8, LINKS + 18
FEATURES = _SPELLING + 7


@kernel
def describe_links(
    corpus: Corpus, words: Array, a: Side, b: Side, table: Array, out: Array
) -> None:
    _shared(corpus, words, a, b, out)
    for at, size in enumerate((corpus.sizes[0], corpus.sizes[1] + 1)):
        out[_SIZES + at] = min(np.log1p(size), 11) / 8
    _weakest_link(corpus, words, a, b, out[_WEAKEST:])
    _spelling(corpus, a, b, table, out[_SPELLING:])


@kernel
def _shared(corpus: Corpus, words: Array, a: Side, b: Side, out: Array) -> None:
    """How many links there are of each kind, how telling they are, and whether they keep order."""
    top_telling = telling = longest_code = steps_back = steps_on = 0.0
    fewest_targets, code, previous = 3.0, 0, -1
    for at, link in enumerate(a.link):
        out[link] += 1
        in_code = corpus.kind[a.first + at] in (NUMBER, CODE) or link == JOINED
        code = code + length(corpus, a.first + at) if link and in_code else 0
        if not link:
            continue
        trait = words[corpus.word[b.first + a.partner[at]]]
        specific = trait[IDF] * trait[RARITY] * a.quality[at]
        top_telling, telling = max(top_telling, specific), telling + specific
        longest_code = max(longest_code, code / 3)
        steps_back += a.partner[at] < previous
        steps_on += previous >= 0 and a.partner[at] == previous + 1
        fewest_targets, previous = min(fewest_targets, trait[COUNT + IN_TARGETS]), a.partner[at]
    put(out[LINKS:], (top_telling, telling, longest_code, steps_back, steps_on, fewest_targets))
    for at in range(LINKS + 5):
        out[at] = squash(out[at])


@kernel
def _weakest_link(corpus: Corpus, words: Array, a: Side, b: Side, out: Array) -> None:
    """A misspelling is seldom a word that others use too."""
    weakest, quality = -1, 1.0
    for at, link in enumerate(a.link):
        if link in (TYPO, SHORTENED, LOOSE, NICKNAME) and a.quality[at] < quality:
            weakest, quality = at, a.quality[at]
    if weakest < 0:
        return
    x, y = a.first + weakest, b.first + a.partner[weakest]
    ours, first, second = words[corpus.word[x]], spelled(corpus, x), spelled(corpus, y)
    shorter = min(len(first), len(second))
    out[0], out[1] = 1 - quality, 3 / shorter
    out[2], out[3] = ours[COUNT + IN_TARGETS], ours[COUNT + IN_VALUES]
    out[4], out[5] = 1 - ours[RARITY], words[corpus.word[y], IDF]
    _shared_ends(first, second, out[6:])
    out[8] = corpus.flags[x] & corpus.flags[y] & UPPER != 0
    out[9] = corpus.kind[x] == corpus.kind[y] == GIVEN_NAME


@kernel
def _shared_ends(first: Array, second: Array, out: Array) -> None:
    shorter, start, end = min(len(first), len(second)), 0, 0
    while start < shorter and first[start] == second[start]:
        start += 1
    while end < shorter and first[-1 - end] == second[-1 - end]:
        end += 1
    out[0], out[1] = start / shorter, end / shorter


@kernel
def _spelling(corpus: Corpus, a: Side, b: Side, table: Array, out: Array) -> None:
    """Compare the texts as runs of characters, which a misplaced space does not disturb."""
    first = corpus.chars[corpus.start[a.first] : corpus.start[a.first + len(a.link)]]
    second = corpus.chars[corpus.start[b.first] : corpus.start[b.first + len(b.link)]]
    if not len(first) or not len(second):
        return
    _shared_ends(first, second, out)
    first, second = first[:LONGEST], second[:LONGEST]
    edits, common = compare(first, second, table)
    lost = min(len(first), len(second)) - common
    put(out[2:], (edits / max(len(first), len(second)), squash(float(edits))))
    put(out[4:], (common / len(first), common / len(second), squash(float(lost))))
