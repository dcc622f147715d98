"""What the encoder is told about a prompt: traits of each byte, and relations of each pair.

A network of this size would spend its whole training on learning to count and to compare bytes.
Given those facts, it only has to learn which of them the examples bear out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from joinwright.text.kernels import kernel
from joinwright.transformer import places
from joinwright.transformer.places import COUNTERS, KINDS, advance, group_of
from joinwright.transformer.serializer import PAD

# Rows of `Reading.facts`. A segment is one input or output with the marker that ends it. A piece
# is a stretch of an example's output that also stands in its input.
FORWARD, BACKWARD = 0, COUNTERS
FOLDED, PREVIOUS, NEXT, SEGMENT, EXAMPLE, ROLE = range(2 * COUNTERS, 2 * COUNTERS + 6)
# These say where a byte stands in its input. A byte of a piece takes them from its origin.
FROM_START, FROM_END, AFTER_NTH, BEFORE_NTH, IN_NTH_WORD = range(ROLE + 1, ROLE + 6)
COMPARED = IN_NTH_WORD + 1
BYTE, KIND, PIECE, BEFORE_IN_PIECE, AFTER_IN_PIECE, ORIGIN = range(COMPARED, COMPARED + 6)
FACTS = ORIGIN + 1
INPUT, OUTPUT, VALUE, NOTHING = range(4)

# The first planes say that two bytes agree on a fact; these follow.
ADJACENT_BEFORE, ADJACENT_AFTER, EARLIER, COPIED, RUN_OF_4, MIRRORED, PADDING = range(
    COMPARED, COMPARED + 7
)
RELATIONS = PADDING + 1

# The facts that are embedded, each with its number of embeddings. Larger counts share the last.
_COUNTED = {places.OFFSET: 64, places.WORD: 32, places.IN_WORD: 16, places.CHUNK: 12}
TRAITS = {
    **{way + fact: size for way in (FORWARD, BACKWARD) for fact, size in _COUNTED.items()},
    **dict.fromkeys((BYTE, PREVIOUS, NEXT, FORWARD + places.MARK, BACKWARD + places.MARK), 256),
    KIND: 9,
    ROLE: 4,
    PIECE: 10,
    BEFORE_IN_PIECE: 8,
    AFTER_IN_PIECE: 8,
}


class Reading(NamedTuple):
    """A batch of prompts, padded to one length."""

    spellings: np.ndarray  # prompt, case, position
    facts: np.ndarray  # prompt, fact, position
    traits: np.ndarray  # prompt, position, trait
    relations: np.ndarray  # prompt, position, relation, other position


def read(prompts: Sequence[tuple[bytes, bytes, bytes]], length: int) -> Reading:
    """Describe prompts, each given as its three `spellings`."""
    padded = bytearray().join(s.ljust(length, bytes([PAD])) for three in prompts for s in three)
    spellings = np.frombuffer(padded, np.uint8).reshape(len(prompts), 3, length)
    facts = np.zeros((len(prompts), FACTS, length), np.int32)
    relations = np.zeros((len(prompts), length, RELATIONS, length), np.uint8)
    ends, tally = np.empty(length, np.int64), np.empty(COUNTERS + 256, np.int32)
    for row, (tokens, _, _) in enumerate(prompts):
        _describe(spellings[row], ends, tally, facts[row])
        _relate(facts[row], len(tokens), relations[row])
        relations[row, :, PADDING, len(tokens) :] = 1
    return Reading(spellings, facts, embedding_rows(facts.transpose(0, 2, 1), TRAITS), relations)


def embedding_rows(facts: np.ndarray, traits: dict[int, int]) -> np.ndarray:
    """Each trait's row in one table that holds the embeddings of all."""
    sizes = np.array(list(traits.values()))
    return np.ascontiguousarray(
        np.minimum(facts[..., list(traits)], sizes - 1) + sizes.cumsum() - sizes
    )


@kernel
def segment_ends(tokens: np.ndarray, room: np.ndarray) -> np.ndarray:
    """The place after each marker, written into `room`."""
    count = 0
    for i in range(len(tokens)):
        room[count] = i + 1
        count += tokens[i] > PAD
    return room[:count]


@kernel
def _describe(
    spellings: np.ndarray, room: np.ndarray, tally: np.ndarray, facts: np.ndarray
) -> None:
    tokens = spellings[0]
    ends = segment_ends(tokens, room)
    for i in range(facts.shape[1]):
        facts[BYTE, i], facts[FOLDED, i] = tokens[i], spellings[1, i]
        facts[KIND, i], facts[ROLE, i], facts[ORIGIN, i] = KINDS[tokens[i]], NOTHING, -1
    for segment in range(1, len(ends)):
        start, stop = ends[segment - 1], ends[segment]
        role = (segment - 1) % 2 + (2 if segment >= len(ends) - 2 else 0)
        _count(facts, start, stop, tally)
        for i in range(start, stop):
            facts[SEGMENT, i], facts[EXAMPLE, i], facts[ROLE, i] = segment, (segment + 1) // 2, role
            facts[FROM_START, i] = facts[FORWARD + places.OFFSET, i]
            facts[FROM_END, i] = facts[BACKWARD + places.OFFSET, i]
            facts[IN_NTH_WORD, i] = facts[FORWARD + places.WORD, i]
            if i > start:
                facts[PREVIOUS, i], facts[NEXT, i - 1] = facts[FOLDED, i - 1], facts[FOLDED, i]
                facts[AFTER_NTH, i] = facts[FORWARD + places.NTH_BYTE, i - 1]
                facts[BEFORE_NTH, i - 1] = facts[FORWARD + places.NTH_BYTE, i]
        if role == OUTPUT:
            _find_pieces(facts, ends[segment - 2], start, stop)


@kernel
def _count(facts: np.ndarray, start: int, stop: int, tally: np.ndarray) -> None:
    place, seen = tally[:COUNTERS], tally[COUNTERS:]
    tally[:] = 0
    for i in range(start, stop):
        advance(place, seen, facts[BYTE, i], group_of(facts[BYTE, i], place[places.GROUP]))
        for counter in range(COUNTERS):
            facts[FORWARD + counter, i] = place[counter]
    tally[:] = 0
    for i in range(stop - 1, start - 1, -1):
        advance(place, seen, facts[BYTE, i], facts[FORWARD + places.GROUP, i])
        for counter in range(COUNTERS):
            facts[BACKWARD + counter, i] = place[counter]
        # The group is the same both ways, so this row is free to tell capitals from small letters.
        facts[BACKWARD + places.GROUP, i] = facts[KIND, i]


@kernel
def _find_pieces(facts: np.ndarray, source: int, target: int, stop: int) -> None:
    """Cover an output from the left with the longest stretches of its input."""
    folded = facts[FOLDED]
    at, last, pieces = target, source, 0
    while at < stop:
        origin, size, best = -1, 0, 0
        for i in range(source, target - 1):
            run = 0
            while folded[i + run] == folded[at + run]:  # the two markers differ, and end it
                run += 1
            score = 4 * run + 2 * (facts[FORWARD + places.IN_WORD, i] == 1) + (i >= last)
            if run and score > best:
                origin, size, best = i, run, score
        if size > 1:
            pieces, last = pieces + 1, origin + size
        facts[PIECE, at] = pieces
        for fact in range(FROM_START, COMPARED):
            facts[fact, at] = -1
            for k in range(size):
                facts[fact, at + k] = facts[fact, origin + k]
        for k in range(size):
            facts[ORIGIN, at + k] = origin + k
            for i in (at + k, origin + k):
                if facts[BEFORE_IN_PIECE, i] + facts[AFTER_IN_PIECE, i] <= size:
                    facts[PIECE, i] = pieces
                    facts[BEFORE_IN_PIECE, i], facts[AFTER_IN_PIECE, i] = k + 1, size - k
        at += max(size, 1)


@kernel
def _relate(facts: np.ndarray, length: int, relations: np.ndarray) -> None:
    folded, segment = facts[FOLDED], facts[SEGMENT]
    for i in range(length):
        for fact in range(COMPARED):
            plane, others, own = relations[i, fact], facts[fact], facts[fact, i]
            for j in range(length):
                plane[j] = others[j] == own
        if facts[ORIGIN, i] >= 0:
            relations[i, COPIED, facts[ORIGIN, i]] = relations[facts[ORIGIN, i], COPIED, i] = 1
        for j in range(length):
            if segment[i] == segment[j]:
                relations[i, ADJACENT_BEFORE, j] = j == i - 1
                relations[i, ADJACENT_AFTER, j] = j == i + 1
                relations[i, EARLIER, j] = j < i
            elif folded[i] == folded[j] and folded[i] < PAD:
                run = 1 + _run(folded, i, j, 1, 1) + _run(folded, i, j, -1, -1)
                relations[i, RUN_OF_4, j] = run >= 4
                mirrored = 1 + _run(folded, i, j, 1, -1) + _run(folded, i, j, -1, 1)
                relations[i, MIRRORED, j] = mirrored >= 3


@kernel
def _run(folded: np.ndarray, i: int, j: int, step_i: int, step_j: int) -> int:
    """How many more bytes agree, up to three, when walking on from two positions."""
    for run in range(3):
        i, j = i + step_i, j + step_j
        if folded[i] != folded[j] or folded[i] >= PAD:
            return run
    return 3
