"""What the decoder is told at each step: how the output so far relates to each prompt byte.

Every relation speaks of a prompt byte as the candidate to be written next.
"""

from typing import NamedTuple

import numpy as np

from joinwright.text.kernels import kernel
from joinwright.transformer import places, reading
from joinwright.transformer.places import COUNTERS, KINDS, advance, group_of
from joinwright.transformer.reading import Reading, embedding_rows, segment_ends
from joinwright.transformer.serializer import PAD, SOS

# The output's state: its place, then these. The cursor is where copying from the value left off.
PIECE, IN_PIECE, BYTE, KIND, CURSOR = range(COUNTERS, COUNTERS + 5)
STATE = CURSOR + 1
TRAITS = {
    places.OFFSET: 64,
    places.WORD: 32,
    places.IN_WORD: 16,
    places.CHUNK: 12,
    places.MARK: 256,
    PIECE: 10,
    IN_PIECE: 16,
    BYTE: 256,
    KIND: 9,
}

# Kept for each prompt byte: how many bytes before it, and after it in reverse, spell the output's
# end; the cost of editing its segment up to it into the output; whether it has been copied.
RUN, OLD_RUN, MIRROR, COST, USED = range(5)

# The first planes say that the output and the byte before agree on a counter; these follow.
SAME_PIECE, RUN_OF_1, RUN_OF_2, RUN_OF_3, RUN_OF_5, LONGEST_RUN = range(COUNTERS, COUNTERS + 6)
RESUMES, MIRROR_OF_1, MIRROR_OF_3, CHEAPEST, COPIED = range(LONGEST_RUN + 1, LONGEST_RUN + 6)
LAST_COPIED, AT_CURSOR, SKIPS_ONE, AHEAD, NEXT_WORD = range(COPIED + 1, COPIED + 6)
IN_VALUE, IN_OUTPUT, STARTS_WORD, AFTER_PIECE, AS_DEEP_IN_PIECE = range(
    NEXT_WORD + 1, NEXT_WORD + 6
)
# The byte before stands in its input as the last byte copied stands in the value, by each count.
ALIKE = AS_DEEP_IN_PIECE + 1
_LIKENESSES = (
    reading.FROM_START,
    reading.FROM_END,
    reading.BEFORE_NTH,
    reading.IN_NTH_WORD,
    reading.NEXT,
)
PADDING = ALIKE + len(_LIKENESSES)
RELATIONS = PADDING + 1


class Draft(NamedTuple):
    """A batch of outputs being written. Each array has one row per prompt."""

    spellings: np.ndarray
    facts: np.ndarray
    state: np.ndarray
    seen: np.ndarray
    trails: np.ndarray


def begin(prompts: Reading) -> Draft:
    rows, _, length = prompts.facts.shape
    shapes = (rows, STATE), (rows, 256), (rows, USED + 1, length)
    return Draft(prompts.spellings, prompts.facts, *(np.zeros(s, np.int32) for s in shapes))


def write(draft: Draft, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Append tokens to each output, SOS first. Returns the traits and relations after each."""
    states = np.zeros((*tokens.shape, STATE), np.int32)
    relations = np.zeros((*tokens.shape, RELATIONS, draft.facts.shape[2]), np.uint8)
    relations[:, :, PADDING] = draft.spellings[:, :1] == PAD
    room = np.empty(draft.facts.shape[2], np.int64)
    _write(*draft, tokens.astype(np.int32), room, states, relations)
    return embedding_rows(states, TRAITS), relations


@kernel
def _write(
    spellings: np.ndarray,
    facts: np.ndarray,
    state: np.ndarray,
    seen: np.ndarray,
    trails: np.ndarray,
    tokens: np.ndarray,
    room: np.ndarray,
    states: np.ndarray,
    relations: np.ndarray,
) -> None:
    for row in range(len(tokens)):
        ends = segment_ends(spellings[row, 0], room)
        own = state[row]
        for step in range(tokens.shape[1]):
            byte = tokens[row, step]
            if byte == PAD:
                break
            own[BYTE], own[KIND] = byte, KINDS[byte]
            if byte == SOS:
                own[CURSOR] = ends[-3]
            else:
                advance(own, seen[row], byte, group_of(byte, own[places.GROUP]))
            for segment in range(1, len(ends) - 1):
                start, stop = ends[segment - 1], ends[segment]
                _extend_runs(spellings[row], trails[row], byte, start, stop)
                _extend_costs(facts[row], trails[row, COST], own, start, stop)
                if segment == len(ends) - 2:
                    _move_cursor(facts[row], trails[row], own, start, stop, relations[row, step])
            for segment in range(1, len(ends) - 1):
                start, stop = ends[segment - 1], ends[segment]
                _relate(facts[row], trails[row], own, start, stop, relations[row, step])
            for counter in range(STATE):
                states[row, step, counter] = own[counter]


@kernel
def _extend_runs(
    spellings: np.ndarray, trails: np.ndarray, byte: int, start: int, stop: int
) -> None:
    for j in range(stop - 1, start, -1):
        same = (
            spellings[0, j - 1] == byte
            or spellings[1, j - 1] == byte
            or spellings[2, j - 1] == byte
        )
        trails[OLD_RUN, j] = trails[RUN, j - 1]
        trails[RUN, j] = trails[RUN, j - 1] + 1 if same else 0
    for j in range(start, stop - 1):
        follows = j + 2 < stop and trails[RUN, j + 2] > 0
        trails[MIRROR, j] = trails[MIRROR, j + 1] + 1 if follows else 0


@kernel
def _extend_costs(
    facts: np.ndarray, cost: np.ndarray, state: np.ndarray, start: int, stop: int
) -> None:
    """One more row of an edit distance in which words stretch cheaply and signs do not."""
    groups, group = facts[reading.FORWARD + places.GROUP], state[places.GROUP]
    insert = 4 if group == places.SIGNS else 2
    diagonal = cost[start]
    cost[start] = 0 if state[BYTE] == SOS else cost[start] + insert
    for j in range(start + 1, stop):
        best = cost[j - 1] + (4 if groups[j - 1] == places.SIGNS else 1)
        if state[BYTE] != SOS:
            if facts[reading.BYTE, j - 1] == state[BYTE]:
                swap = 0
            else:
                swap = 2 if facts[reading.KIND, j - 1] == state[KIND] else 4
            best = min(best, cost[j] + insert, diagonal + swap)
        diagonal, cost[j] = cost[j], best


@kernel
def _move_cursor(
    facts: np.ndarray,
    trails: np.ndarray,
    state: np.ndarray,
    start: int,
    stop: int,
    planes: np.ndarray,
) -> None:
    starts_word, groups = (
        facts[reading.FORWARD + places.IN_WORD],
        facts[reading.FORWARD + places.GROUP],
    )
    cursor, found, best = state[CURSOR], start, 0
    for j in range(start + 1, stop):
        score = (
            8 * trails[RUN, j]
            + 4 * (j == cursor + 1)
            + 2 * (starts_word[j - 1] == 1)
            + (j > cursor)
        )
        if score > best:
            found, best = j, score
    run = trails[RUN, found]
    state[IN_PIECE] = state[IN_PIECE] + 1 if run > state[IN_PIECE] else min(run, 1)
    state[PIECE] += state[IN_PIECE] == 2
    # One byte alone may be a literal that the value happens to hold, unless it is an initial.
    initial = starts_word[found - 1] == 1 and groups[found - 1] == places.LETTERS
    if run > 1 or (run and (found == cursor + 1 or initial)):
        cursor = state[CURSOR] = found
        trails[USED, found - run : found] = 1
    next_word = True
    for j in range(start, stop):
        planes[LAST_COPIED, j], planes[AT_CURSOR, j] = j == cursor - 1, j == cursor
        planes[SKIPS_ONE, j], planes[AHEAD, j] = j == cursor + 1, j >= cursor
        if next_word and j >= cursor and starts_word[j] == 1 and groups[j] != places.SIGNS:
            planes[NEXT_WORD, j], next_word = 1, False


@kernel
def _relate(
    facts: np.ndarray,
    trails: np.ndarray,
    state: np.ndarray,
    start: int,
    stop: int,
    planes: np.ndarray,
) -> None:
    for counter in range(COUNTERS + 1):
        before = facts[reading.PIECE if counter == PIECE else reading.FORWARD + counter]
        planes[counter, start] = state[counter] == 0
        for j in range(start + 1, stop):
            planes[counter, j] = before[j - 1] == state[counter]
    for n, fact in enumerate(_LIKENESSES):
        for j in range(start + 1, stop):
            planes[ALIKE + n, j] = facts[fact, j - 1] == facts[fact, state[CURSOR] - 1]
    for j in range(start + 1, stop):
        planes[AFTER_PIECE, j] = facts[reading.AFTER_IN_PIECE, j - 1] == 1
        planes[AS_DEEP_IN_PIECE, j] = facts[reading.BEFORE_IN_PIECE, j - 1] == state[IN_PIECE]
    longest, cheapest = 1, trails[COST, start]
    for j in range(start, stop):
        longest, cheapest = max(longest, trails[RUN, j]), min(cheapest, trails[COST, j])
    for j in range(start, stop):
        run, role = trails[RUN, j], facts[reading.ROLE, j]
        planes[RUN_OF_1, j], planes[RUN_OF_2, j] = run >= 1, run >= 2
        planes[RUN_OF_3, j], planes[RUN_OF_5, j] = run >= 3, run >= 5
        planes[LONGEST_RUN, j], planes[RESUMES, j] = run == longest, trails[OLD_RUN, j] >= 2
        planes[MIRROR_OF_1, j], planes[MIRROR_OF_3, j] = (
            trails[MIRROR, j] >= 1,
            trails[MIRROR, j] >= 3,
        )
        planes[CHEAPEST, j], planes[COPIED, j] = trails[COST, j] == cheapest, trails[USED, j]
        planes[IN_VALUE, j], planes[IN_OUTPUT, j] = role == reading.VALUE, role == reading.OUTPUT
        planes[STARTS_WORD, j] = facts[reading.FORWARD + places.IN_WORD, j] == 1
