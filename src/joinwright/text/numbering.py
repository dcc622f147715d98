"""Hash tables over 64-bit hashes: built once, and then asked in constant time."""

from typing import NamedTuple

import numpy as np

from joinwright.text.intrinsics import prefetch
from joinwright.text.kernels import Array, kernel, offsets

_AHEAD = 8


class Numbering(NamedTuple):
    """The distinct `keys` as they first appeared. A slot holds a key's number plus one, or 0."""

    keys: Array
    slots: Array

    def find(self, hashes: Array) -> Array:
        """Each hash's number, or -1."""
        numbers = np.empty(len(hashes), np.int32)
        _find(np.require(hashes, np.uint64, ["C", "W"]), self.slots, self.keys, numbers)
        return numbers


def numbered(hashes: Array, spare: float = 0.5) -> tuple[Array, Numbering]:
    numbers, keys = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.uint64)
    slots = np.zeros(1 << int(len(hashes) * (1 + spare)).bit_length(), np.int32)
    count = _intern(np.require(hashes, np.uint64, ["C", "W"]), slots, keys, numbers)
    return numbers, Numbering(keys[:count], slots)


def numbering_of(distinct: Array) -> Numbering:
    """For a table that is asked often, and so is worth more empty slots."""
    return numbered(distinct, spare=3)[1]


def pick(figures: Array, numbers: Array, absent: float = 0) -> Array:
    """The figures of what `find` found."""
    if not len(figures):
        return np.full((len(numbers), *figures.shape[1:]), absent, figures.dtype)
    picked = figures.take(numbers, axis=0)
    picked[np.flatnonzero(numbers < 0)] = absent
    return picked


class Buckets(NamedTuple):
    """The key numbered `k` stood at `places[start[k]:start[k + 1]]`."""

    numbering: Numbering
    start: Array
    places: Array

    @classmethod
    def of(cls, hashes: Array, places: Array) -> "Buckets":
        numbers, numbering = numbered(hashes)
        order = np.argsort(numbers, kind="stable")
        return cls(numbering, offsets(np.bincount(numbers)), places[order].astype(np.int32))

    def pairs(self, hashes: Array, most: int) -> tuple[Array, Array]:
        """The hashes' positions, each beside the first `most` places at which it stood."""
        numbers = self.numbering.find(hashes)
        asked = np.flatnonzero(numbers >= 0)
        start = self.start[numbers[asked]]
        owner, nth = spread(np.minimum(self.start[numbers[asked] + 1] - start, most))
        return asked[owner], self.places[start[owner] + nth]


def spread(counts: Array) -> tuple[Array, Array]:
    """Each position `counts` times over, and which of those times it is."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - offsets(counts)[owner]


@kernel
def _home(hashed: np.uint64, slots: Array) -> np.int64:
    # Scrambled first, since some keys are plain numbers.
    return np.int64((hashed * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(33)) & (len(slots) - 1)


@kernel
def _slot(hashes: Array, item: int, slots: Array, keys: Array) -> np.int64:
    last = len(hashes) - 1
    prefetch(slots, _home(hashes[min(item + 2 * _AHEAD, last)], slots))
    prefetch(keys, slots[_home(hashes[min(item + _AHEAD, last)], slots)])
    hashed, at = hashes[item], _home(hashes[item], slots)
    while slots[at] and keys[slots[at] - 1] != hashed:
        at = (at + 1) & (len(slots) - 1)
    return at


@kernel
def _intern(hashes: Array, slots: Array, keys: Array, numbers: Array) -> int:
    count = 0
    for item in range(len(hashes)):
        at = _slot(hashes, item, slots, keys)
        if not slots[at]:
            keys[count] = hashes[item]
            count += 1
            slots[at] = count
        numbers[item] = slots[at] - 1
    return count


@kernel
def _find(hashes: Array, slots: Array, keys: Array, numbers: Array) -> None:
    for item in range(len(hashes)):
        numbers[item] = slots[_slot(hashes, item, slots, keys)] - 1
