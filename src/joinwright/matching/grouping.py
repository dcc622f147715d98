"""Gathering one column's spellings around canonical ones, with no chains."""

import numpy as np
import polars as pl

from joinwright import knowledge
from joinwright.matching.batches import Plan, rank
from joinwright.matching.cascade import cascade
from joinwright.matching.lookup import problem_for
from joinwright.matching.options import Options
from joinwright.matching.search import finish
from joinwright.methods.column import Column, census
from joinwright.methods.problem import Method, Problem
from joinwright.text.kernels import Array

# Linking only nominates members, which must then match their canonical, so it can be lenient.
_LINKED = 0.01
_ROUNDS = 3


def gather(
    column: Column, counts: Array, dtype: pl.DataType, options: Options
) -> tuple[Array, Array]:
    """Each text's canonical text, and the confidence in that."""
    problem = problem_for(column, column, options, itself=True)
    methods = tuple(method for method in options.methods_for(dtype) if method.name != "rule")
    ranking = finish(Plan(methods, cascade, thorough=True).search(problem), len(column), ())
    neighbours: list[list[int]] = [[] for _ in range(len(column))]
    text, slot = np.nonzero((ranking.alone >= _LINKED) & (ranking.target >= 0))
    for one, other in zip(text.tolist(), ranking.target[text, slot].tolist(), strict=True):
        neighbours[one].append(other)
        neighbours[other].append(one)

    place = _preference(problem, counts)
    canonical, confidence = np.full(len(column), -1), np.ones(len(column))
    waiting, is_canonical = np.argsort(place), np.zeros(len(column), np.bool_)
    for _ in range(_ROUNDS):
        fresh: set[int] = set()
        for one in waiting.tolist():
            if fresh.isdisjoint(neighbours[one]):
                fresh.add(one)
        is_canonical[list(fresh)] = True
        members, heads = np.flatnonzero(~is_canonical), np.flatnonzero(is_canonical)
        found, sure = _match(column, members, heads, options, methods)
        # A spelling never joins one that is rarer than itself.
        joins = (found >= 0) & (counts[heads[found]] >= counts[members])
        canonical[members], confidence[members] = np.where(joins, heads[found], -1), sure
        waiting = members[~joins][np.argsort(place[members[~joins]])]
        if not len(waiting):
            break
    alone = is_canonical | (canonical < 0)
    return np.where(alone, np.arange(len(column)), canonical), np.where(alone, 1, confidence)


def _match(
    column: Column, members: Array, heads: Array, options: Options, methods: tuple[Method, ...]
) -> tuple[Array, Array]:
    """Each member's position among the heads, or -1."""
    problem = problem_for(column.part(members), column.part(heads), options)
    ranking = rank(problem, Plan(methods, cascade))
    confidence = ranking.confidence[:, 0]
    matched = (confidence >= np.float32(options.min_confidence)) & ~ranking.tied
    return np.where(matched, ranking.target[:, 0], -1), confidence


def _usual_names(texts: pl.Series) -> list[str]:
    """What reference data calls the things that the column holds, such as Germany."""
    found = knowledge.recognise(texts)
    rows = knowledge.TABLES[found.table].rows() if found else pl.DataFrame()
    return rows["name"].list.first().drop_nulls().to_list() if "name" in rows else []


def _preference(problem: Problem, counts: Array) -> Array:
    """Each text's place: the commonest first, then the usual name, the cleanest, the fullest."""
    tokens, words, text = problem.targets.tokens, problem.targets.once(census), pl.first()
    first = tokens.first
    # A misspelt word is one that no other text has.
    lone = np.cumsum(np.append(0, words.counts[words.words.find(tokens.hash)] == 1))
    keys = problem.targets.texts.to_frame().select(
        rare=-pl.Series(counts),
        unusual=~text.is_in(_usual_names(problem.targets.texts)),
        untidy=text.str.contains(r"^\s|\s$|\s\s|[\p{Cf}\p{Cc}\uff01-\uff5e]|[,;]\s*$"),
        one_case=(text == text.str.to_lowercase()).cast(pl.Int8) * 2
        + (text == text.str.to_uppercase()),
        lone_words=pl.Series(lone[first[1:]] - lone[first[:-1]]),
        inverted=text.str.contains(","),
        brief=-text.str.len_bytes().cast(pl.Int32),
        text=text,
    )
    return np.argsort(keys.select(pl.arg_sort_by(keys.columns)).to_series().to_numpy())
