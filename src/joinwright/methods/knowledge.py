"""Other names for the same thing: the user's own aliases, and the shipped reference tables."""

from functools import partial

import polars as pl

from joinwright import knowledge, progress
from joinwright.methods.column import Column
from joinwright.methods.keys import by_folded_text, equal_keys, first_that_pairs, keyed, through
from joinwright.methods.problem import Leads, Method, Problem, Proposal
from joinwright.methods.rewritten import folded
from joinwright.text.kernels import Array

_SAME_ENTITY, _ATTRIBUTE = 0.99, 0.9
_SWAYED_BY_EXAMPLES = 30_000


def propose(problem: Problem, values: Array, leads: Leads) -> Proposal:
    shown = [
        pl.Series([pair[side] for pair in problem.examples], dtype=pl.String) for side in (0, 1)
    ]
    ours, theirs = _with(problem.values, shown[0]), problem.targets.once(_names)
    if problem.examples and len(problem.targets) <= _SWAYED_BY_EXAMPLES:
        theirs = knowledge.Names(_with(problem.targets, shown[1]))
    links, columns = knowledge.link(ours, theirs, attributes=True), (ours, theirs.texts)
    tiers = [partial(_by_alias, problem)] if problem.aliases else []
    if links is None:
        return first_that_pairs(tiers, values)
    named = pl.DataFrame(
        {
            "from": columns[0].gather(links.pairs["value"]),
            "key": columns[1].gather(links.pairs["target"]),
        }
    )
    if not _agrees(named, problem.examples):
        return first_that_pairs(tiers, values)
    progress.note(f"Reference data links the columns: {links.relation}.")
    belief = _ATTRIBUTE if links.attribute else _SAME_ENTITY
    proposal = first_that_pairs([*tiers, partial(through, problem, named, belief)], values)
    if links.attribute:
        return proposal
    return proposal.identifying(
        problem.values.texts.is_in(columns[0].filter(links.known_values).implode()).to_numpy(),
        problem.targets.texts.is_in(columns[1].filter(links.known_targets).implode()).to_numpy(),
    )


def _with(column: Column, more: pl.Series) -> pl.Series:
    repeats = len(more) or column.has_blocks
    return pl.concat([column.texts, more]).unique().sort() if repeats else column.texts


def _names(targets: Column) -> "knowledge.Names":
    return knowledge.Names(_with(targets, pl.Series(dtype=pl.String)))


def _agrees(named: pl.DataFrame, examples: tuple[tuple[str, str], ...]) -> bool:
    """Whether most of the examples that the table speaks of are pairs in it."""
    pairs, known = set(named.iter_rows()), set(named["from"])
    verdicts = [pair in pairs for pair in examples if pair[0] in known]
    return 2 * sum(verdicts) >= len(verdicts)


def _by_alias(problem: Problem, values: Array) -> pl.DataFrame:
    """A name and all its aliases stand for one thing, on whichever side each is."""
    aliases, names = (folded(pl.Series(part)) for part in zip(*problem.aliases, strict=True))
    things = pl.DataFrame({"key": pl.concat([aliases, names]), "thing": pl.concat([names, names])})
    things = things.unique(maintain_order=True)
    ours = keyed(problem.values.folded, values).join(things, on="key", maintain_order="left_right")
    ours = ours.drop("key").join(things, on="thing", maintain_order="left_right")
    pairs = equal_keys(problem, ours, problem.targets.once(by_folded_text), _SAME_ENTITY)
    return pairs.unique(["value", "target"], maintain_order=True)


KNOWLEDGE = Method("knowledge", propose)
