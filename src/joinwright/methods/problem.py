"""What every method is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from joinwright.methods.column import Column, Keeping
from joinwright.methods.words import lexicon
from joinwright.text.corpus import Corpus, make_corpus
from joinwright.text.kernels import Array

if TYPE_CHECKING:
    from joinwright.methods.rule import Directed

#: How many candidates a value keeps, unless more are asked for.
WIDTH = 12


@dataclass
class Findings:
    """What holds for a whole column of values. Once it is `final`, no method looks for more."""

    taught: "Directed | None" = None
    #: A rule found with no examples, and the belief in its pairs.
    discovered: "tuple[Directed, float] | None" = None
    #: The ways to write dates and numbers that some value shows.
    notation: frozenset[str] = frozenset()
    final: bool = False


@dataclass(frozen=True, eq=False)
class Problem(Keeping):
    """Values to look up among targets."""

    values: Column
    targets: Column
    examples: tuple[tuple[str, str], ...] = ()
    day_first: bool | None = None
    model: Any = "auto"
    llm: Any = None
    #: True for the default embedding model, or else its name or folder.
    semantic: Any = False
    aliases: tuple[tuple[str, str], ...] = ()
    edit_bounds: tuple[int, int] | None = None
    #: Below this, a value is still worth a costly method.
    min_confidence: float = 0.7
    #: The rule that a recipe kept, to be used in place of learning one.
    rule: "Directed | None" = None
    findings: Findings = field(default_factory=Findings)
    #: How much of their column the values are.
    share: float = 1.0
    #: The methods that the user named.
    asked: frozenset[str] = frozenset()
    width: int = WIDTH
    #: A value may have several targets.
    several: bool = False
    #: The values are the targets, and each is to find the others.
    itself: bool = False

    def part(self, values: Column, whole: int, findings: Findings | None = None) -> "Problem":
        """The problem for some of a column's `whole` values."""
        share = len(values) / whole
        return replace(self, values=values, share=share, findings=findings or Findings())

    def corpus(self, values: Array, targets: Array) -> Corpus:
        return make_corpus(self.targets.excerpt(targets), self.values.excerpt(values), lexicon())


@dataclass(frozen=True)
class Leads:
    """Each value's best target so far, or -1, the confidence in it, and whether the two are
    equal but for case and accents. `candidates` has its whole row, best first.
    """

    target: Array
    confidence: Array
    equal: Array
    candidates: Array


@dataclass(frozen=True)
class Proposal:
    """Pairs of positions in the two columns, a value's best first.

    `belief` is the method's own probability for a pair taken alone, where it knows something
    that the texts' likeness does not show. At zero, only the scorer judges the pair.

    `identified` marks values, and targets, that the method knows for what they are. Two such
    that it does not pair are different things, however alike they look.
    """

    value: Array
    target: Array
    belief: Array
    identified: tuple[Array, Array] | None = None

    def identifying(self, values: Array, targets: Array) -> "Proposal":
        return replace(self, identified=(values, targets))

    @classmethod
    def of_rows(cls, values: Array, found: Array) -> "Proposal":
        """From a row of targets for each value, padded with -1."""
        rows, ranks = np.nonzero(found >= 0)
        return cls(values[rows], found[rows, ranks], np.zeros(len(rows), np.float32))

    @classmethod
    def of_frame(cls, pairs: pl.DataFrame) -> "Proposal":
        return cls(
            pairs["value"].to_numpy(), pairs["target"].to_numpy(), pairs["belief"].to_numpy()
        )


@dataclass(frozen=True)
class Method:
    """`propose` gets the problem, the positions of the open values, and the leads so far.

    Only a method that works `by_value` is used on a column of numbers or dates. The belief of
    a `guarded` one does not outweigh a conflict such as a different digit. A `costly` one runs a
    model on each value. `needs` is what it derives from the targets' tokens, which threads can
    then make side by side.
    """

    name: str
    propose: Callable[[Problem, Array, Leads], Proposal]
    applies: Callable[[Problem], bool] = lambda problem: True
    by_value: bool = False
    guarded: bool = False
    costly: bool = False
    needs: tuple[Callable[[Column], Any], ...] = ()
