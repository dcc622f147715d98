"""Where a byte stands in its value, counted in the ways that transformations count."""

import numpy as np

from joinwright.text.kernels import kernel
from joinwright.transformer.serializer import PAD

LOWER, UPPER, DIGIT, SPACE, PUNCTUATION, WIDE_LETTER, WIDE_SIGN, CONTINUATION, MARKER = range(9)
LETTERS, DIGITS, SIGNS, END = range(1, 5)


def _kind(byte: int) -> int:
    if byte >= PAD:
        return MARKER
    if byte >= 0xC0:
        # These two lead bytes open the blocks of dashes, quotes and currency signs.
        return WIDE_SIGN if byte in (0xC2, 0xE2) else WIDE_LETTER
    if byte >= 0x80:
        return CONTINUATION
    char = chr(byte)
    tests = (char.islower(), char.isupper(), char.isdigit(), char.isspace(), True)
    return tests.index(True)


KINDS = np.array([_kind(byte) for byte in range(256)], np.int32)
_GROUPS = np.array([LETTERS, LETTERS, DIGITS, SIGNS, SIGNS, LETTERS, SIGNS, 0, END], np.int32)

# A place is a vector of these counters. A word is a run of letters, of digits or of signs; a chunk
# ends at a space; a field ends at a mark, which is any other sign. NTH_BYTE and NTH_MARK hold a
# byte and how often it has occurred, as in "the second comma".
OFFSET, WORD, IN_WORD, CHUNK, SINCE_SIGN, NTH_BYTE, NTH_MARK, MARK, GROUP = range(9)
COUNTERS = 9


@kernel
def group_of(byte: int, previous_group: int) -> int:
    return previous_group if KINDS[byte] == CONTINUATION else _GROUPS[KINDS[byte]]


@kernel
def advance(place: np.ndarray, seen: np.ndarray, byte: int, group: int) -> None:
    """Move `place` on by one byte. Both it and the tally `seen` are zero at a value's start."""
    kind = KINDS[byte]
    seen[byte] += 1
    place[NTH_BYTE] = byte + 256 * seen[byte]
    if group != place[GROUP]:
        place[GROUP] = group
        place[WORD] += 1
        place[IN_WORD] = 0
    if kind == CONTINUATION:
        return
    place[OFFSET] += 1
    place[IN_WORD] += 1
    place[SINCE_SIGN] = 0 if group == SIGNS else place[SINCE_SIGN] + 1
    if kind == SPACE:
        place[CHUNK] += 1
    elif group == SIGNS:
        place[MARK] = byte
        place[NTH_MARK] = place[NTH_BYTE]
