"""Pieces looked up: in the reference tables, or in a small table that the examples show."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

from joinwright.rules import patterns
from joinwright.rules.operators.cut import Cut
from joinwright.rules.operators.logic import Column, First
from joinwright.rules.operators.text import Lookup, Lower, Slice
from joinwright.rules.patterns import spans
from joinwright.rules.pieces.cuts import copies, sources
from joinwright.rules.task import Piece, Task
from joinwright.rules.tree import Batch, Node

if TYPE_CHECKING:
    from joinwright.knowledge import Mapping


def propose(task: Task, seed: int) -> Iterator[Piece]:
    if task.effort.quick:
        return
    for column, text in task.texts(seed):
        if new := _new_phrases(text, task.outputs[seed]):
            found = task.once(sources, column, seed)
            keys = [s for s in found if len(s.value) <= 60 and isinstance(s.node, Column | Cut)]
            yield from _from_reference(task, seed, keys, new)
            yield from _from_examples(task, keys[:40], seed, new)


def _new_phrases(text: str, output: str) -> list[str]:
    """Runs of the output's words that the input does not hold."""
    known = {text[i:j].lower() for i, j in spans(patterns.CODE, text)}
    words = spans(patterns.CODE, output)[:12]
    runs = [output[i:j] for n, (i, _) in enumerate(words) for _, j in words[n : n + 4]]
    phrases = dict.fromkeys((output, *sorted(runs, key=len), *output.split()[:12]))
    return [
        phrase
        for phrase in phrases
        if len(phrase) <= 80
        and not any(phrase[i:j].lower() in known for i, j in spans(patterns.CODE, phrase))
    ] or ([output] if len(output) <= 80 and output.lower() not in text.lower() else [])


def _from_reference(
    task: Task, seed: int, keys: list[Piece], phrases: list[str]
) -> Iterator[Piece]:
    from joinwright import knowledge

    for text, phrase in product(list(dict.fromkeys(key.value for key in keys))[:25], phrases[:6]):
        if not any(map(str.isalpha, text + phrase)) or (len(phrase) < 2 and phrase.isalpha()):
            continue
        weak = min(len(text), len(phrase)) < 2 or text.isdigit() or phrase.isdigit()
        for rank, mapping in enumerate(knowledge.mappings([(text, phrase)])[:4]):
            name = f"{mapping.table}: {mapping.source} to {mapping.target}"
            for way in _likeliest(task, task.once(_ways_to, seed, text), mapping.entries):
                node = Lookup(Lower(way.node), _entries(mapping), name)
                cost = way.cost + 2.0 + 0.1 * rank + 1.5 * weak
                yield Piece(cost, node, phrase)
                if ~task.filled(node) & task.all_examples:
                    yield Piece(cost + 1.0, First((node, way.node)), phrase)


def _ways_to(task: Task, seed: int, text: str) -> list[Piece]:
    ways = (
        w for w in copies(task, seed, text) if w.value == text and isinstance(w.node, Column | Cut)
    )
    distinct: dict[object, Piece] = {}
    for way in sorted(ways, key=lambda way: way.cost)[:600]:
        distinct.setdefault(task.batch[way.node], way)
    return list(distinct.values())


def _likeliest(task: Task, ways: list[Piece], entries: dict[str, str]) -> list[Piece]:
    """The ways whose key, looked up or as it is, stands in most of the outputs."""

    def hits(way: Piece) -> int:
        pairs = zip(task.batch[way.node], task.outputs, strict=False)
        return sum(entries.get(key.lower(), key) in output for key, output in pairs if key)

    return [*ways[:6], *sorted(ways[6:], key=hits, reverse=True)[:20]]


@cache
def _entries(mapping: "Mapping") -> tuple[tuple[str, str], ...]:
    return tuple(mapping.entries.items())


def _from_examples(task: Task, keys: list[Piece], seed: int, new: list[str]) -> Iterator[Piece]:
    written = Batch([(output,) for output in task.outputs])
    parts: list[Node] = [Column()]
    parts += [Cut(Column(), p, i) for p in (patterns.CODE, patterns.PHRASE) for i in (0, -1, 1)]
    parts += [Cut(Column(), patterns.WORD, 0, "after"), Cut(Column(), patterns.WORD, -1, "before")]
    heads = [Piece(k.cost + 1.5, Slice(k.node, 0, n), "") for k in keys[:2] for n in (1, 2, 3)]
    for results in dict.fromkeys(written[part] for part in parts):
        if results[seed] not in new:
            continue
        for key in [*keys, *heads]:
            table = _table(task, key.node, results)
            if table.get(task.batch[key.node][seed]) == results[seed]:
                node = Lookup(key.node, tuple(sorted(table.items())))
                yield Piece(key.cost + 4.0 + 1.5 * len(table), node, results[seed])


def _table(task: Task, key: Node, results: tuple[str | None, ...]) -> dict[str, str]:
    """What each key gives, if the keys come back often enough for a table to be a rule."""
    keys = task.batch[key]
    seen = Counter((k, r) for k, r in zip(keys, results, strict=False) if k and r)
    table = dict(pair for pair, _ in reversed(seen.most_common()))
    confirmed = sum(seen[pair] - 1 for pair in table.items())
    contradicted = seen.total() - confirmed - len(table)
    rows = zip(task.batch.rows, results, strict=False)
    copied = sum(
        r.lower() in (text or "").lower() for row, r in rows for text in row if r and len(r) > 1
    )
    if len(set(table.values())) < 2 or 3 * contradicted > confirmed or 3 * copied > task.size:
        return {}
    if 2 * confirmed >= max(len(table), 4):
        return table
    # Too few repeats among the examples, but the unlabelled rows may be made of the same keys.
    if isinstance(key, Column):
        met = [value in table for value in task.column_values(key)[task.size :]]
        return table if task.repeats and sum(met) >= 0.5 * len(met) and len(table) <= 12 else {}
    unlabelled = keys[task.size :]
    words = all(len(k) > 1 and not k.isdigit() for k in table) or confirmed > 0
    met = [value in table for value in unlabelled]
    return table if words and len(met) > len(table) and sum(met) >= 0.75 * len(met) else {}
