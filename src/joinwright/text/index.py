"""An inverted index that finds each query's most similar documents without comparing all pairs.

A query reads the postings of its rarest terms up to a budget, and only the documents that lead
after that are compared with it in full. So its cost does not grow with the number of documents.
"""

from typing import Any, NamedTuple

import numpy as np

from joinwright.errors import InvalidInput
from joinwright.text.intrinsics import prefetch
from joinwright.text.kernels import Array, kernel
from joinwright.threads import in_chunks, in_turn

# Past the runner-up, a document with less of the best one's score is not worth returning.
_FAR_BEHIND = 0.4
_AHEAD = 16
# For more documents than this, their sums do not stay in the processor's cache.
_CACHED = 200_000
_NEVER = 1 << 62
_MOST_BILLED = 1 << 29


class Terms(NamedTuple):
    """Text `t` holds the distinct terms `ids[first[t]:first[t + 1]]`, each below `space`."""

    ids: Array
    first: Array
    space: int


class Index(NamedTuple):
    """The term `t` is in the documents `postings[start[t]:start[t + 1]]`.

    `blocks` is empty if all documents are in block 0. `billed` is `start`, or that of a `Whole`.
    """

    terms: Terms
    blocks: Array
    postings: Array
    start: Array
    billed: Array
    weight: Array
    inverse_norm: Array


class Whole(NamedTuple):
    """The terms of more documents than an index holds, by which it is to choose and weigh them."""

    billed: Array
    weight: Array

    @classmethod
    def of(cls, counts: Array, documents: int) -> "Whole":
        """Past what one machine would hold, a budget buys postings in proportion."""
        scale = -(-int(counts.sum(dtype=np.int64)) // _MOST_BILLED) or 1
        billed = np.zeros(len(counts) + 2, np.uint32)
        np.cumsum(-(-counts // scale), out=billed[1:-1])
        return cls(billed, _weights(counts, documents))


class _Scratch(NamedTuple):
    """`sums` has an item for each document and `asked` a bit for each term; both are left zero."""

    sums: Array
    asked: Array
    order: Array
    chosen: Array
    touched: Array
    scores: Array
    leaders: Array
    leader_scores: Array


def build(terms: Terms, blocks: Array, whole: Whole | None = None) -> Index:
    """Index documents. A query only ever finds those of its own block."""
    documents = len(blocks)
    if len(terms.ids) >= 1 << 32:
        raise InvalidInput("These targets are too many for one machine. Use joinwright.spark.")
    # Kept one place along while filling, which moves each term's start to the next one's.
    start = np.zeros(terms.space + 2, np.uint32)
    in_turn(lambda part: _count(terms.ids[part], start[2:]), len(terms.ids), 1 << 23)
    billed, weight = whole or (start, _weights(start[2:], documents))
    np.cumsum(start, out=start)
    postings, inverse_norm = np.empty(len(terms.ids), np.int32), np.zeros(documents, np.float32)
    index = Index(
        terms, blocks if blocks.any() else blocks[:0], postings, start, billed, weight, inverse_norm
    )
    in_turn(lambda part: _fill(index, start[1:], part.start, part.stop), documents, 65_536)
    return index


def _weights(counts: Array, documents: int) -> Array:
    each = np.arange(counts.max() + 1, dtype=np.float32).clip(1)
    return (np.log1p(np.float32(documents) / each) ** 2)[counts]


def search(index: Index, queries: Terms, blocks: Array, width: int, budget: int) -> Array:
    """Each query's `width` best documents by TF-IDF cosine, best first, padded with -1."""
    found = np.full((len(blocks), width), -1, np.int32)
    longest = int(np.diff(queries.first).max(initial=0))
    compared = 3 * width + 4

    def work(part: slice) -> None:
        scratch = _Scratch(
            sums=np.zeros(len(index.inverse_norm), np.float32),
            asked=np.zeros(index.terms.space // 8 + 1, np.uint8),
            order=np.empty(longest, np.int64),
            chosen=np.empty(longest, np.int64),
            touched=np.empty(budget + 1, np.int32),
            scores=np.empty(budget + 1, np.float32),
            leaders=np.empty(compared, np.int32),
            leader_scores=np.empty(compared, np.float32),
        )
        _search(index, queries, blocks, part.start, part.stop, scratch, found)

    list(in_chunks(work, len(blocks), max(512, len(index.inverse_norm) // 256)))
    return found


@kernel
def _count(ids: Array, counts: Array) -> None:
    for term in ids:
        counts[term] += 1


@kernel
def _fill(index: Index, cursor: Array, start: int, stop: int) -> None:
    ids, last = index.terms.ids, len(index.terms.ids) - 1
    for document in range(start, stop):
        norm = 1e-6
        for at in range(index.terms.first[document], index.terms.first[document + 1]):
            prefetch(cursor, ids[min(at + 2 * _AHEAD, last)])
            prefetch(index.postings, cursor[ids[min(at + _AHEAD, last)]])
            term = ids[at]
            index.postings[cursor[term]] = document
            cursor[term] += 1
            norm += index.weight[term]
        index.inverse_norm[document] = norm**-0.5


@kernel
def _keep_best(items: Array, scores: Array, count: int, room: int, item: int, score: float) -> int:
    """Insert into a list that is sorted by score, then by item, and holds `room` at most."""
    at = count
    while at and (scores[at - 1] < score or (scores[at - 1] == score and items[at - 1] > item)):
        if at < room:
            items[at], scores[at] = items[at - 1], scores[at - 1]
        at -= 1
    if at < room:
        items[at], scores[at] = item, score
    return min(count + 1, room)


@kernel
def _choose(index: Index, terms: Array, scratch: _Scratch) -> int:
    """List the rarest terms whose postings fit the budget, each beside its size; count them."""
    order, budget = scratch.order[: len(terms)], len(scratch.touched) - 1
    for at in range(len(terms)):
        billed = np.int64(index.billed[terms[at] + 1] - index.billed[terms[at]])
        order[at] = billed << 32 | terms[at]
    count, previous, room = 0, np.int64((1 << 32) - 1), budget
    while budget > 0:
        rarest: Any = np.int64(_NEVER)
        for at in range(len(order)):
            rarest = min(rarest, order[at] if order[at] > previous else _NEVER)
        if rarest == _NEVER or (rarest >> 32 > budget and count):
            break
        term = rarest & 0xFFFFFFFF
        size: Any = min(np.int64(index.start[term + 1] - index.start[term]), room)
        prefetch(index.weight, term)
        for at in range(0, size, 16):
            prefetch(index.postings, index.start[term] + at)
        scratch.chosen[count] = size << 32 | term
        count, previous, budget, room = count + 1, rarest, budget - (rarest >> 32), room - size
    return count


@kernel
def _probe(index: Index, chosen: Array, block: int, scratch: _Scratch) -> Any:
    """Score each document that has some of the chosen terms by those alone; count them."""
    sums, touched = scratch.sums, np.uint64(0)
    for entry in chosen[: len(chosen) * (len(sums) > _CACHED)]:
        start = index.start[entry & 0xFFFFFFFF]
        for listed in index.postings[start : start + (entry >> 32)]:
            prefetch(sums, listed)
    for entry in chosen:
        start, weight = index.start[entry & 0xFFFFFFFF], index.weight[entry & 0xFFFFFFFF]
        for listed in index.postings[start : start + (entry >> 32)]:
            document = np.uint32(listed)  # unsigned, which spares the test for a negative index
            prefetch(index.inverse_norm, document)
            scratch.touched[touched] = document
            touched += np.uint64(sums[document] == 0)
            sums[document] += weight
    for at in range(touched):
        document = np.uint32(scratch.touched[at])
        scratch.scores[at], sums[document] = sums[document] * index.inverse_norm[document], 0
    if len(index.blocks):
        for at in range(touched):
            scratch.scores[at] *= index.blocks[scratch.touched[at]] == block
    return np.int64(touched) if len(index.blocks) or block == 0 else 0


@kernel
def _floor(scores: Array, room: int) -> Any:
    """A score that `room` of these exceed, and few more; or 0. Counting is faster than sorting."""
    low, high, above = np.float32(0), np.float32(0), len(scores)
    guess = scores[0] if above else low
    for _ in range(10):
        if 2 * above <= 3 * room:
            break
        count = np.int32(0)
        for at in range(len(scores)):
            count = np.int32(count + (scores[at] > guess))
        if count >= room:
            low, above = guess, int(count)
        else:
            high = guess
        guess = np.float32((low + high) / 2 if high else low * 2)
    return low


@kernel
def _lead(index: Index, touched: int, scratch: _Scratch) -> int:
    """List the documents with the best scores, and count them."""
    leaders, scores, count = scratch.leaders, scratch.leader_scores, 0
    floor, kept = _floor(scratch.scores[:touched], len(leaders)), np.uint64(0)
    for at in range(touched):
        scratch.touched[kept], scratch.scores[kept] = scratch.touched[at], scratch.scores[at]
        kept += np.uint64(scratch.scores[at] > floor)
    for at in range(kept):
        if count < len(leaders) or scratch.scores[at] > scores[-1]:
            document, score = scratch.touched[at], scratch.scores[at]
            prefetch(index.terms.first, document)
            count = _keep_best(leaders, scores, count, len(leaders), document, score)
    return count


@kernel
def _compare(index: Index, terms: Array, count: int, scratch: _Scratch, out: Array) -> None:
    """Put the best of the leaders in `out`, now by all their terms."""
    asked, ids, first, scores = scratch.asked, index.terms.ids, index.terms.first, scratch.scores
    for document in scratch.leaders[:count]:
        for at in range(first[document], first[document + 1], 16):
            prefetch(ids, at)
    for term in terms:
        prefetch(index.weight, term)
        asked[term >> 3] |= 1 << (term & 7)
    kept = 0
    for document in scratch.leaders[:count]:
        shared = np.float32(0)
        for listed in ids[first[document] : first[document + 1]]:
            term = np.uint64(listed)
            has = (asked[term >> np.uint64(3)] >> (term & np.uint64(7))) & np.uint64(1)
            # Only the query's own weights are in the cache.
            shared += index.weight[term * has] * np.float32(np.int32(has))
        kept = _keep_best(
            out, scores, kept, len(out), document, shared * index.inverse_norm[document]
        )
    for rank in range(2, kept):
        if scores[rank] < _FAR_BEHIND * scores[0]:
            out[rank] = -1
    for term in terms:
        asked[term >> 3] = 0


@kernel
def _search(
    index: Index,
    queries: Terms,
    blocks: Array,
    start: int,
    stop: int,
    scratch: _Scratch,
    out: Array,
) -> None:
    for query in range(start, stop):
        terms = queries.ids[queries.first[query] : queries.first[query + 1]]
        for term in queries.ids[queries.first[query + 1] : queries.first[min(query + 2, stop)]]:
            prefetch(index.start, term)
        chosen = scratch.chosen[: _choose(index, terms, scratch)]
        count = _lead(index, _probe(index, chosen, blocks[query], scratch), scratch)
        _compare(index, terms, count, scratch, out[query])
