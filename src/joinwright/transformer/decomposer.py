"""Turns a column into prompts: each value gets several small contexts drawn from the examples.

The paper draws contexts at random. Here the examples that look most like the value come first,
so that in a column of several formats each value sees its own.
"""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from joinwright.transformer.predictor import Example, Prompt
from joinwright.transformer.serializer import tokenize

# More examples than this would slow every row down, and add little.
MAX_EXAMPLES = 200

_RUNS = re.compile(r"(?P<digits>\d+)|[^\W\d_]+")


def usable_examples(examples: Iterable[Example], max_bytes: int) -> list[Example]:
    """The distinct examples that a model can read, in an order that depends on them alone."""
    short = {pair for pair in examples if all(len(tokenize(text)) <= max_bytes for text in pair)}
    shuffled = sorted(short, key=lambda pair: (zlib.crc32(tokenize("".join(pair))), pair))
    return shuffled[:MAX_EXAMPLES]


def decompose(
    values: Sequence[str], examples: Sequence[Example], context_size: int, trials: int
) -> list[list[Prompt]]:
    """For each value, `trials` prompts with distinct contexts, or as many as there can be."""
    size = min(context_size, len(examples))
    ranks = list(islice(_contexts(len(examples), size), trials))
    distances = _distances(values, [source for source, _ in examples])
    return [
        [Prompt(tuple(examples[nearest[rank]] for rank in context), value) for context in ranks]
        for value, nearest in zip(values, np.argsort(distances, kind="stable"), strict=True)
    ]


def resembles(values: Sequence[str], known: Sequence[str]) -> list[bool]:
    """Whether each value's format is as near to a known one as the known are to each other."""
    if not known:
        return [False] * len(values)
    among_known = np.sort(_distances(known, known))[:, :2].max()
    return (_distances(values, known).min(1) <= among_known).tolist()


def _distances(values: Sequence[str], known: Sequence[str]) -> np.ndarray:
    ours, theirs = list(map(_outline, values)), list(map(_outline, known))
    return cdist(ours, theirs, scorer=Levenshtein.distance)


def _outline(text: str) -> str:
    return _RUNS.sub(
        lambda run: "9" if run["digits"] else "A" if run[0][0].isupper() else "a", text
    )


def _contexts(examples: int, size: int) -> Iterator[tuple[int, ...]]:
    """Every set of `size` ranks, once. The first are disjoint: a bad example spoils one trial."""
    given = set()
    for shift in range(size):
        for first in range(shift, examples + shift, size):
            context = tuple(sorted((first + n) % examples for n in range(size)))
            if context not in given:
                given.add(context)
                yield context
    yield from (context for context in combinations(range(examples), size) if context not in given)
