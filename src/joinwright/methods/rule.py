"""A rule from the examples, which turns values into targets or targets into values."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from joinwright import progress
from joinwright.errors import NoRuleFound
from joinwright.methods import rewritten
from joinwright.methods.column import Column
from joinwright.methods.keys import through
from joinwright.methods.problem import Leads, Method, Problem, Proposal
from joinwright.text.kernels import Array

if TYPE_CHECKING:
    from joinwright.rules import Rule

_TAUGHT_BELIEF = 0.985
_TYPO_BELIEF = 0.85
_SHOWN_BELIEF = 0.9
# A rule that fits this share of its examples also says which targets a value is not.
_STRICT = 0.95


@dataclass(frozen=True)
class Directed:
    """A rule for the values or, `backwards`, for the targets."""

    rule: "Rule"
    backwards: bool

    @property
    def fit(self) -> float:
        return self.rule.support / max(self.rule.example_count, 1)

    def applied(self, problem: Problem) -> Problem:
        if self.backwards:
            return replace(problem, targets=problem.targets.once(_rewriter)(self.rule.to_json()))
        return rewritten.rewrite(problem, self.rule.apply(problem.values.texts))

    def __str__(self) -> str:
        return f"{'targets into values' if self.backwards else 'values into targets'}: {self.rule}"


def _rewriter(targets: Column) -> Callable[[str], Column]:
    """Keeps the targets as the last rule rewrote them, for the next batch or lookup."""
    from joinwright.rules import Rule

    # Not the column itself, which would then be freed only by the cycle collector.
    bare = Column(targets.texts, targets.blocks)
    return lru_cache(1)(lambda rule: bare.rewritten(Rule.from_json(rule).apply(bare.texts)))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text.lower())


def copied_share(pairs: Sequence[tuple[str, str]], backwards: bool) -> float:
    """How many outputs hold nothing but their input's characters and constant words.

    This costs a thousandth of the search for a rule, and tells where that is worth starting.
    """
    words = [[words_of(text) for text in pair] for pair in pairs]
    spread = Counter(word for pair in words for word in set(pair[not backwards]))
    copied = 0
    for pair in words:
        given, wanted = pair[::-1] if backwards else pair
        varying = "".join(word for word in wanted if spread[word] < max(2, 0.8 * len(pairs)))
        copied += Counter(varying) <= Counter("".join(given))
    return copied / max(len(pairs), 1)


def learn(
    problem: Problem, pairs: list[tuple[str, str]], backwards: bool, quick: bool
) -> Directed | None:
    from joinwright.rules import learn_rule

    source = problem.targets if backwards else problem.values
    examples = [pair[::-1] for pair in pairs] if backwards else pairs
    inputs = source.texts.gather_every(len(source) // (100 if quick else 2000) + 1)
    try:
        rule = learn_rule(
            examples, inputs, day_first=problem.day_first, decimal=source.decimal, quick=quick
        )
    except NoRuleFound:
        return None
    return Directed(rule, backwards)


@dataclass(frozen=True)
class _Taught:
    rule: Directed
    problem: Problem
    exact: pl.DataFrame

    @property
    def merit(self) -> tuple[float, int]:
        return self.rule.fit, self.exact["value"].n_unique()

    def covers(self, values: Array) -> Array:
        if self.rule.backwards:
            return np.full(len(values), self.rule.fit >= _STRICT)
        return (self.problem.values.texts.gather(values) != "").to_numpy()


def _learned(problem: Problem) -> Iterator[Directed]:
    """A rule that would have to invent what the other direction drops is not looked for."""
    pairs = list(problem.examples)
    copied = [copied_share(pairs[:: len(pairs) // 200 + 1], way) for way in (False, True)]
    backwards = copied[True] > copied[False]
    first = learn(problem, pairs, backwards, quick=False)
    if first:
        yield first
    worth_it = not first or copied[not backwards] >= copied[backwards] / 2
    if worth_it and (second := learn(problem, pairs, not backwards, quick=False)):
        yield second


def taught(problem: Problem) -> _Taught | None:
    """The direction that fits more examples and, of equals, that finds more values a target."""
    best: _Taught | None = None
    findings = problem.findings
    known = findings.taught if findings.final else problem.rule
    for rule in filter(None, [known]) if known or findings.final else _learned(problem):
        applied = rule.applied(problem)
        exact = rewritten.equal(applied, np.arange(len(problem.values)), _TAUGHT_BELIEF)
        found = _Taught(rule, applied, exact)
        best = found if best is None or found.merit > best.merit else best
        if best.merit == (1, len(problem.values)):
            break
    if not findings.final:
        findings.taught = best.rule if best else None
        progress.note(f"The rule turns {best.rule}" if best else "No rule fits the examples.")
    return best


def propose(problem: Problem, values: Array, leads: Leads) -> Proposal:
    found = problem.once(taught)
    if found is None:
        return Proposal.of_frame(_as_shown(problem, values))
    exact = found.exact.filter(np.isin(found.exact["value"].to_numpy(), values))
    near = rewritten.nearest(found.problem, np.setdiff1d(values, exact["value"].to_numpy()))
    # The more examples the rule itself just misses, the more a near miss is worth.
    leeway = min(0.75, 0.1 + 3 * (1 - found.rule.fit))
    belief = pl.when("typo").then(_TYPO_BELIEF).otherwise(leeway * pl.col("similarity") ** 2)
    belief = pl.when("same_digits").then(belief).otherwise(belief / 2)
    near = near.filter(pl.col("margin") >= 0, pl.col("similarity") >= 0.5).select(
        "value", "target", belief=(belief / (1 + (pl.col("margin") == 0))).cast(pl.Float32)
    )
    proposal = Proposal.of_frame(pl.concat([exact, near]))
    if found.rule.fit < _STRICT or found.merit[1] < len(problem.values) / 4:
        return proposal
    sides = found.problem.values, found.problem.targets
    return proposal.identifying(*(side.once(_is_filled) for side in sides))


def _is_filled(column: Column) -> Array:
    return (column.texts != "").to_numpy()


def _as_shown(problem: Problem, values: Array) -> pl.DataFrame:
    """Examples that follow no rule still speak for their own values."""
    shown = pl.DataFrame(sorted(set(problem.examples)), ["from", "key"], orient="row")
    return through(problem, shown, _SHOWN_BELIEF, values)


def _applies(problem: Problem) -> bool:
    return bool(problem.examples or problem.rule) and (
        problem.model in ("auto", "rules") or "rule" in problem.asked
    )


TAUGHT_RULE = Method("rule", propose, _applies, by_value=True)
