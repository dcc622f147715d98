"""With no examples: take the likeliest pairs as noisy ones, and keep a rule that proves itself."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import LCSseq

from joinwright import progress
from joinwright.methods import rewritten
from joinwright.methods.keys import NO_PAIRS
from joinwright.methods.problem import Leads, Method, Problem, Proposal
from joinwright.methods.rule import Directed, copied_share, learn, words_of
from joinwright.methods.shingles import SEARCH
from joinwright.text.conflicts import verdicts
from joinwright.text.kernels import Array

_SEEDS = 16
_TRIAL = 400
_FEWEST_HITS = 3
# A long rule can fit a few rows by luck, so each this many characters of it need one hit more.
_CHARACTERS_A_HIT = 30
_VAGUE = 0.5
_COPIED = 0.45
# A rule must pair this share of the smaller column, over and above what chance would.
_COVERAGE = 0.35
# Past this size, a column that likeness has mostly settled is not worth the search.
_SMALL = 1000
_NEXT_CHARACTER = dict(zip("0123456789", "1234567890", strict=True)) | dict(
    zip("abcdefghijklmnopqrstuvwxyz", "bcdefghijklmnopqrstuvwxyza", strict=True)
)


@dataclass(frozen=True)
class _Trial:
    """The share of the smaller column that a rule pairs, and that it would by chance."""

    rule: Directed
    coverage: float
    chance: float

    @property
    def merit(self) -> float:
        return self.coverage - self.chance


def propose(problem: Problem, values: Array, leads: Leads) -> Proposal:
    findings = problem.findings
    found = findings.discovered if findings.final else _discover(problem, values, leads)
    if found is None:
        return Proposal.of_frame(NO_PAIRS)
    pairs = rewritten.equal(found[0].applied(problem), values, found[1])
    pairs = pairs.filter(
        ~_contradict(problem, pairs["value"].to_numpy(), pairs["target"].to_numpy())
    )
    if not findings.final:
        sample = pairs[_spread(np.arange(pairs.height), _TRIAL)]
        if pairs.is_empty() or _renames(
            problem, sample["value"].to_numpy(), sample["target"].to_numpy()
        ):
            return Proposal.of_frame(NO_PAIRS)
        findings.discovered = found
        progress.note(f"Found a rule that turns {found[0]}")
    return Proposal.of_frame(pairs)


def _discover(problem: Problem, values: Array, leads: Leads) -> tuple[Directed, float] | None:
    unequal = np.flatnonzero(~leads.equal)
    settled = 1 - len(values) / max(len(unequal), 1)
    if len(unequal) < _FEWEST_HITS or (len(unequal) > _SMALL * problem.share and settled > 0.5):
        return None
    best: _Trial | None = None
    seeds = _seeds(problem, unequal, leads)
    unsettled = _texts(problem, *_likeliest(problem, _spread(values, 4 * _SEEDS), leads))
    for backwards in (False, True):
        if best and best.merit >= 0.8:
            break
        if all(copied_share(pairs, backwards) >= _COPIED for pairs in (seeds, unsettled)):
            rule = learn(problem, seeds, backwards, quick=True)
            trial = _try(problem, unequal, rule) if rule else None
            if trial and trial.merit >= (best.merit + 0.01 if best else _COVERAGE):
                best = trial
    if best is None:
        return None
    belief = 0.97 - best.chance * (1 - best.coverage) / best.coverage - best.chance**2
    return best.rule, max(belief, 0.01)


def _renames(problem: Problem, values: Array, targets: Array) -> bool:
    """Whether the pairs differ in one same way that makes other things of them.

    That is a word for another word, as `Police` for `Fire`, or nothing but a marker or a sign.
    """
    changes: Counter[tuple[frozenset[str], frozenset[str]]] = Counter()
    conflicting = verdicts(problem.corpus(values, targets))[0]
    for pair, conflicts in zip(_texts(problem, values, targets), conflicting, strict=True):
        ours, theirs = map(words_of, pair)
        if "".join(ours) == "".join(theirs):
            ours = theirs
        lost, gained = frozenset(ours) - set(theirs), frozenset(theirs) - set(ours)
        changes[lost, gained] += bool(conflicts or (lost and gained))
    return 2 * max(changes.values()) > max(len(values), 2)


def _spread(items: Array, count: int) -> Array:
    return items[:: len(items) // count + 1] if len(items) > count else items


def _likeliest(problem: Problem, values: Array, leads: Leads) -> tuple[Array, Array]:
    """The values that have a likeliest target, and that target."""
    targets = leads.target[values]
    # Where the scorer sees little, sharing rare grams is the better clue.
    vague = leads.confidence[values] < _VAGUE
    targets[vague] = SEARCH.find(problem, values[vague])[:, 0]
    return values[targets >= 0], targets[targets >= 0]


def _texts(problem: Problem, values: Array, targets: Array) -> list[tuple[str, str]]:
    texts = problem.values.texts.gather(values), problem.targets.texts.gather(targets)
    return list(zip(*texts, strict=True))


def _seeds(problem: Problem, values: Array, leads: Leads) -> list[tuple[str, str]]:
    """The likelier half of the leads, one for each target, sampled evenly."""
    values, targets = _likeliest(problem, _spread(values, _TRIAL), leads)
    usable = np.argsort(-np.maximum(leads.confidence[values], _VAGUE), kind="stable")
    usable = usable[np.sort(np.unique(targets[usable], return_index=True)[1])]
    usable = usable[~_contradict(problem, values[usable], targets[usable])]
    chosen = _spread(usable[: max(_SEEDS, len(usable) // 2)], _SEEDS)
    return _texts(problem, values[chosen], targets[chosen])


def _contradict(problem: Problem, values: Array, targets: Array) -> Array:
    """Where a pair swaps one number, letter or opposite for another.

    This year's list against last year's follows a rule too, but names other things.
    """
    swaps = verdicts(problem.corpus(values, targets))[1]
    rows = np.flatnonzero(swaps)
    texts = problem.values.folded.gather(values[rows]), problem.targets.folded.gather(targets[rows])
    kept = (side.str.replace_all(r"[\W_]", "") for side in texts)
    swaps[rows] = [
        LCSseq.similarity(*pair) < min(map(len, pair)) for pair in zip(*kept, strict=True)
    ]
    return swaps


def _try(problem: Problem, values: Array, rule: Directed) -> _Trial | None:
    sources, others = problem.values.texts.gather(values), problem.targets.folded
    if rule.backwards:
        sources, others = problem.targets.texts, problem.values.folded.gather(values)
    # A small column against a huge one needs a larger sample to show any hits.
    size = _TRIAL * max(1, len(sources) // len(others))
    sample = sources.gather(_spread(np.arange(len(sources)), size))
    outputs = rewritten.folded(rule.rule.apply(sample).drop_nulls()).unique()
    hits = int(outputs.is_in(others.implode()).sum())
    if hits < _FEWEST_HITS + len(str(rule.rule)) // _CHARACTERS_A_HIT - 1:
        return None
    # If outputs with their last character changed are there as well, being there proves little.
    last = outputs.str.slice(-1).replace_strict(_NEXT_CHARACTER, default="?")
    chance = int((outputs.str.head(-1) + last).is_in(others.implode()).sum()) / len(outputs)
    sizes = float(len(sample)), len(others) * len(sample) / len(sources) * problem.share
    if rule.backwards:  # of the outputs that are values, only the problem's share can be seen
        sizes = len(sample) * problem.share, len(others) * len(sample) / len(sources)
        chance = min(1.0, chance / problem.share)
    coverage = min(1.0, hits / min(sizes))
    # Chance would not pair two columns off one to one, however crowded they are.
    pairs_off = hits >= 0.9 * max(sizes)
    return _Trial(rule, coverage, 0 if pairs_off else chance)


DISCOVERED_RULE = Method("rule", propose, lambda problem: not (problem.examples or problem.rule))
