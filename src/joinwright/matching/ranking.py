"""The outcome of a search, which is all that a decision needs."""

from dataclasses import dataclass

import numpy as np

from joinwright.matching.shortlist import TIED, Shortlist
from joinwright.text.kernels import Array

# A runner-up with this much of the best candidate's confidence fits about as well.
_NEAR_TIE = 0.8


@dataclass(frozen=True)
class Ranking:
    """A row for each value, best candidate first, with `target` padded by -1.

    `confidence` is the probability that a candidate is the value's one target. `alone` is what
    that would be without the other candidates, which is what counts where a value may have
    several. `method` indexes `methods`.
    """

    target: Array
    confidence: Array
    alone: Array
    tied: Array
    method: Array
    methods: tuple[str, ...]

    @classmethod
    def of(cls, found: Shortlist, methods: tuple[str, ...]) -> "Ranking":
        confidence = np.minimum(found.confidence, found.ceiling)
        for rank in range(1, confidence.shape[1]):
            np.minimum(confidence[:, rank], confidence[:, rank - 1], out=confidence[:, rank])
        alone = np.maximum(1 / (1 + np.exp(-found.odds)), found.belief)
        np.minimum(alone, found.ceiling, out=alone, where=found.ceiling < TIED)
        alone = np.maximum(alone, confidence)
        tied = (found.ceiling[:, 0] == TIED) | (confidence[:, 1] >= _NEAR_TIE * confidence[:, 0])
        plausible = alone[:, 0] >= 0.45
        return cls(found.target, confidence, alone, tied & plausible, found.method, methods)

    @classmethod
    def room_for(cls, values: int, width: int, methods: tuple[str, ...]) -> "Ranking":
        target, confidence, alone, method = (
            np.empty((values, width), kind) for kind in (np.int32, np.float32, np.float32, np.int8)
        )
        return cls(target, confidence, alone, np.empty(values, np.bool_), method, methods)

    def put(self, values: Array, part: "Ranking") -> None:
        for name in ("target", "confidence", "alone", "tied", "method"):
            getattr(self, name)[values] = getattr(part, name)
