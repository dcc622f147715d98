"""From labelled and generated lookups to a scorer, through the code that matching itself runs."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from joinwright import progress
from joinwright.matching import rivalry
from joinwright.matching.cascade import cascade
from joinwright.matching.scorer import Scorer
from joinwright.matching.search import CLAIMED, Search
from joinwright.methods import ACCENT_FOLD, IDENTITY, LEXICAL, REGEX, SHINGLES
from joinwright.methods.column import census
from joinwright.methods.problem import Problem
from joinwright.text.kernels import Array
from joinwright.training.scorer import generate, tasks
from joinwright.training.scorer.fit import Choices, fit_column, fit_pairs
from joinwright.training.scorer.tasks import Task, problem_of

_METHODS = (IDENTITY, ACCENT_FOLD, REGEX, LEXICAL, SHINGLES)
_FEWEST_TABLES = 3


def train(real: Sequence[Task], invented: int, epochs: int, seed: int = 0) -> Scorer:
    rng = random.Random(seed)
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    scorer = _common_words(real)
    choices = Choices.joined([_pair_choices(t, scorer, rng) for t in _lookups(real, invented, rng)])
    progress.note(f"{len(choices.sizes):,} values with {len(choices.right):,} candidates")
    pair, choice = fit_pairs(choices, epochs)
    scorer = replace(scorer, pair=pair, choice=choice)
    choices = Choices.joined([_column_choices(t, scorer) for t in _lookups(real, invented, rng)])
    return replace(scorer, column=fit_column(choices, epochs // 2 + 1))


def _lookups(real: Sequence[Task], invented: int, rng: random.Random) -> Iterator[Task]:
    for task in real:
        yield from tasks.views(task, rng)
        names = sorted(task.targets)
        yield generate.misspelt(names, len(names), 500, rng)
        for _ in range(8):
            size = round(2 ** rng.uniform(2, 8))
            yield generate.misspelt(names, size, min(size, 60), rng)
    everything = sorted({name for task in real for name in task.targets})
    for size in (20_000, 50_000, 100_000):
        yield generate.misspelt(everything, size, size // 5, rng)
    for _ in range(invented):
        yield generate.invented(rng)


def _common_words(real: Sequence[Task]) -> Scorer:
    """A word is as common as the number of tables that use it, whatever their sizes."""
    tables: Counter[int] = Counter()
    for task in real:
        tables.update(problem_of(task).targets.once(census).words.keys.tolist())
    common = sorted((word, count) for word, count in tables.items() if count >= _FEWEST_TABLES)
    words, counts = np.array([(0, 2), *common], np.uint64).T
    rarity = 1 - np.log(counts / 2) / np.log(len(real) + 2)
    return Scorer(words.copy(), rarity.astype(np.float32))


def _right(task: Task, problem: Problem, values: Array, targets: Array) -> Array:
    texts = problem.values.texts.gather(values), problem.targets.texts.gather(targets)
    return np.array([t in task.truth.get(v, ()) for v, t in zip(*texts, strict=True)], np.bool_)


def _pair_choices(task: Task, scorer: Scorer, rng: random.Random) -> Choices:
    """The candidates that the scorer meets: after one indexed search, or after both."""
    problem = problem_of(task)
    search, values = Search(problem, _METHODS, scorer), np.arange(len(problem.values))
    draws = np.random.default_rng(rng.getrandbits(32)).random(len(values))
    skips = {LEXICAL: draws < 0.05, SHINGLES: draws > 0.75}
    for action, method in enumerate(_METHODS):
        search.propose(action, values[~skips[method][values]] if method in skips else values)
        values = values[search.found.claim[values].sum(axis=1) < CLAIMED]
    values = values[search.found.target[values, 0] >= 0]
    targets = search.found.target[values]
    sizes = np.count_nonzero(targets >= 0, axis=1)
    features = scorer.describe(problem, values, targets[targets >= 0], sizes).features
    right = _right(task, problem, np.repeat(values, sizes), targets[targets >= 0])
    return Choices(features.astype(np.float16), right, sizes, np.full(len(sizes), task.weight))


def _column_choices(task: Task, scorer: Scorer) -> Choices:
    problem = problem_of(task)
    search = Search(problem, _METHODS, scorer)
    column = rivalry.whole_column([rivalry.tally(search.run(cascade))])
    slots, features = rivalry.describe(search.found, column, len(problem.targets))
    values = slots // problem.width
    right = _right(task, problem, values, search.found.target.ravel()[slots])
    sizes = np.unique(values, return_counts=True)[1]
    features = np.column_stack([features, search.found.odds.ravel()[slots]])
    return Choices(features, right, sizes, np.full(len(sizes), task.weight))
