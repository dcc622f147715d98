"""An inverted index that finds each query's most similar documents without comparing all pairs.

A query reads the postings of its rarest terms up to a budget, and only the documents that lead
after that are compared with it in full. So its cost does not grow with the number of documents.
"""

from typing import NamedTuple

import numpy as np

from joinwright.text.kernels import Array, kernel, offsets
from joinwright.threads import in_chunks

# Past the runner-up, a document with less of the best one's score is not worth returning.
_FAR_BEHIND = 0.4


class Terms(NamedTuple):
    """Text `t` holds the distinct terms `ids[first[t]:first[t + 1]]`, each below `space`."""

    ids: Array
    first: Array
    space: int


class Index(NamedTuple):
    terms: Terms
    blocks: Array
    postings: Array
    start: Array
    weight: Array
    inverse_norm: Array


class _Scratch(NamedTuple):
    score: Array
    touched: Array
    asked: Array
    order: Array
    leaders: Array
    leader_scores: Array


def build(terms: Terms, blocks: Array) -> Index:
    """Index documents. A query only ever finds those of its own block."""
    documents = len(blocks)
    counts = np.zeros(terms.space, np.int32)
    _count(terms.ids, counts)
    weight = np.log1p(np.float32(documents) / np.maximum(counts, 1).astype(np.float32)) ** 2
    postings, inverse_norm = np.empty(len(terms.ids), np.int32), np.zeros(documents, np.float32)
    index = Index(terms, blocks, postings, offsets(counts), weight, inverse_norm)
    _fill(index, index.start.copy())
    return index


def search(index: Index, queries: Terms, blocks: Array, width: int, budget: int) -> Array:
    """Each query's `width` best documents by TF-IDF cosine, best first, padded with -1."""
    found = np.full((len(blocks), width), -1, np.int32)
    longest = int(np.diff(queries.first).max(initial=0))
    compared = 3 * width + 4

    def work(part: slice) -> None:
        scratch = _Scratch(
            score=np.zeros(len(index.blocks), np.float32),
            touched=np.empty(budget + 1, np.int32),
            asked=np.zeros(index.terms.space, np.bool_),
            order=np.empty(longest, np.int64),
            leaders=np.empty(compared, np.int32),
            leader_scores=np.empty(compared, np.float32),
        )
        _search(index, queries, blocks, part.start, part.stop, scratch, found)

    list(in_chunks(work, len(blocks), max(512, len(index.blocks) // 64)))
    return found


@kernel
def _count(ids: Array, counts: Array) -> None:
    for term in ids:
        counts[term] += 1


@kernel
def _fill(index: Index, cursor: Array) -> None:
    for document in range(len(index.blocks)):
        norm = 1e-6
        for at in range(index.terms.first[document], index.terms.first[document + 1]):
            term = index.terms.ids[at]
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
def _probe(index: Index, terms: Array, scratch: _Scratch) -> int:
    """Add up the rarest terms' weights for each document that has them; count the documents."""
    order, known = scratch.order, 0
    for term in terms:
        size = index.start[term + 1] - index.start[term]
        if size:
            order[known] = size << 32 | term
            known += 1
    budget, touched = len(scratch.touched) - 1, 0
    for turn in range(known):
        rarest = turn
        for at in range(turn + 1, known):
            if order[at] < order[rarest]:
                rarest = at
        size, term = order[rarest] >> 32, order[rarest] & 0xFFFFFFFF
        order[rarest] = order[turn]
        if size > budget and turn:
            break
        size = min(size, budget)
        budget -= size
        weight = index.weight[term]
        for at in range(index.start[term], index.start[term] + size):
            document = index.postings[at]
            scratch.touched[touched] = document
            touched += scratch.score[document] == 0
            scratch.score[document] += weight
    return touched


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
    leaders, scores, room = scratch.leaders, scratch.leader_scores, len(scratch.leaders)
    for query in range(start, stop):
        terms = queries.ids[queries.first[query] : queries.first[query + 1]]
        count = 0
        for at in range(_probe(index, terms, scratch)):
            document = scratch.touched[at]
            score = scratch.score[document] * index.inverse_norm[document]
            scratch.score[document] = 0
            if (count < room or score > scores[-1]) and index.blocks[document] == blocks[query]:
                count = _keep_best(leaders, scores, count, room, document, score)
        for term in terms:
            scratch.asked[term] = True
        kept = 0
        for rank in range(count):
            document, shared = leaders[rank], np.float32(0)
            for at in range(index.terms.first[document], index.terms.first[document + 1]):
                term = index.terms.ids[at]
                shared += index.weight[term] * np.float32(scratch.asked[term])
            score = shared * index.inverse_norm[document]
            kept = _keep_best(out[query], scores, kept, out.shape[1], document, score)
        for rank in range(2, kept):
            if scores[rank] < _FAR_BEHIND * scores[0]:
                out[query, rank] = -1
        for term in terms:
            scratch.asked[term] = False
