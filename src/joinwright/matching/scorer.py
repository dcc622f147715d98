"""The pair scorer: the log odds that a target is the value's, against none of them being so."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from joinwright.matching import network
from joinwright.matching.features import Described, describe, traits_of
from joinwright.matching.network import Layer
from joinwright.methods.column import siblings
from joinwright.methods.problem import Problem
from joinwright.text.kernels import Array
from joinwright.text.numbering import Numbering, numbering_of, pick

SHIPPED = Path(__file__).parent / "weights" / "scorer.npz"
_NETWORKS = ("pair", "choice", "column")


@dataclass(frozen=True, eq=False)
class Scorer:
    """`pair` reads one pair, `choice` weighs it against the value's other candidates, and
    `column` corrects that by what the other values want. `rarity` goes with the hashes of
    the common `words`; any other word has a rarity of 1.
    """

    words: Array
    rarity: Array
    pair: tuple[Layer, ...] = ()
    choice: tuple[Layer, ...] = ()
    column: tuple[Layer, ...] = ()

    @cached_property
    def _numbering(self) -> Numbering:
        return numbering_of(self.words)

    def describe(self, problem: Problem, values: Array, targets: Array, sizes: Array) -> Described:
        """The pairs of each value with its next `sizes` targets."""
        corpus, reference = problem.corpus(values, targets), problem.targets
        rarity = pick(self.rarity, self._numbering.find(corpus.meaning), absent=1)
        traits = traits_of(corpus, rarity, reference.once(siblings))
        return describe(corpus, traits, sizes)

    def score(self, problem: Problem, values: Array, targets: Array) -> tuple[Array, Described]:
        """Log odds and descriptions of the pairs of each value with its row of targets."""
        sizes = np.count_nonzero(targets >= 0, axis=1)
        if problem.several:
            # A better candidate takes nothing from this one, so each is shown alone.
            values, sizes = np.repeat(values, sizes), np.ones(sizes.sum(), np.int64)
        found = self.describe(problem, values, targets[targets >= 0], sizes)
        pooled = network.beside_maxima(network.run(self.pair, found.features), sizes)
        return network.run(self.choice, pooled)[:, 0], found

    def save(self, path: Path) -> None:
        arrays = {"words": self.words, "rarity": self.rarity}
        for name in _NETWORKS:
            for depth, (weights, biases) in enumerate(getattr(self, name)):
                arrays[f"{name}_{depth}"] = np.vstack([weights, biases])
        np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def load(path: Path = SHIPPED) -> Scorer:
    with np.load(path, allow_pickle=False) as saved:
        arrays = {name: np.ascontiguousarray(saved[name]) for name in sorted(saved)}
    layers = (
        tuple((array[:-1], array[-1]) for name, array in arrays.items() if name.startswith(part))
        for part in _NETWORKS
    )
    return Scorer(arrays["words"], arrays["rarity"], *layers)
