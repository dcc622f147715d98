"""The patterns by which a task's texts can be cut, each with its cost."""

import re
from collections import Counter

from joinwright.rules import patterns
from joinwright.rules.operators.cut import Keep
from joinwright.rules.operators.logic import Column
from joinwright.rules.patterns import compiled, escape, holders, spans
from joinwright.rules.places import mentions_place, place_or_word
from joinwright.rules.task import Task

Landmark = tuple[str, dict[Keep, float]]


def _token(cost: float) -> dict[Keep, float]:
    side = cost + 0.5
    return {"match": cost, "before": side, "after": side, "from": side, "through": side}


def _delimiter(cost: float) -> dict[Keep, float]:
    far = cost + 0.9
    return {"before": cost, "after": cost, "field": cost + 0.1, "from": far, "through": far}


_TOKENS = (
    (patterns.DIGITS, _token(0.9)),
    (patterns.WORD, _token(1.0)),
    (patterns.EMAIL, _token(0.8)),
    (patterns.NAME, _token(1.2)),
    (patterns.DECIMAL, _token(1.2)),
    (patterns.LETTERS, _token(1.3)),
    (patterns.CODE, _token(1.3)),
    (patterns.PHRASE, _token(1.6)),
    (patterns.CAPITALS, _token(1.6)),
    (patterns.CAPITALISED, _token(1.8)),
    (patterns.SMALL_WORD, _token(1.9)),
    (patterns.UPPER, _token(2.4)),
    (patterns.BREAK, _delimiter(1.4)),
    (patterns.WIDE_GAP, _delimiter(1.6)),
)
_RUNS = f"{patterns.UPPER}+|{patterns.LETTERS}|{patterns.DIGITS}|{patterns.ANY}"


def landmarks(task: Task, column: Column) -> list[Landmark]:
    """Of patterns that match at the same places in every row, only the cheapest."""
    texts = [text for text in task.batch[column] if text]
    examples = task.example_texts(column)
    found = [*_TOKENS, *_symbols(examples), *_anchors(examples, texts)]
    found += _labels(examples)
    found += _output_shapes(task, column)
    if not task.effort.quick and any(map(mentions_place, texts)):
        found.append((place_or_word(), _token(1.05)))
    distinct: dict[object, Landmark] = {}
    for pattern, costs in sorted(found, key=lambda landmark: min(landmark[1].values())):
        places = tuple(spans(pattern, text) for text in texts)
        if any(places):
            distinct.setdefault((places, tuple(sorted(costs))), (pattern, costs))
    return list(distinct.values())[: 9 if task.effort.quick else None]


def _symbols(examples: list[str]) -> list[Landmark]:
    single = holders(patterns.SYMBOL, examples)
    del single[" "]
    runs = holders(f"{patterns.SYMBOL}{{2,}}", examples)
    doubled = holders(r"\[\[|\]\]|\{\{|\}\}|//|::| - |, |\. |: ", examples)
    found = [(escape(symbol), _delimiter(1.1)) for symbol, _ in single.most_common(14)]
    several = [run for run, _ in (runs + doubled).most_common(6) if run.strip()]
    return found + [(escape(run), _delimiter(1.5)) for run in several]


def _anchors(examples: list[str], texts: list[str]) -> list[Landmark]:
    """Words that keep coming back, such as the label before a value."""
    words = holders(f"{patterns.LETTER}{{2,}}(?:_{patterns.LETTERS})*", texts)
    least = max(2 + (len(texts) > 2), 0.4 * len(texts))
    shared = [w for w, n in words.most_common(10) if n >= least and any(w in e for e in examples)]
    return [
        (escape(word), _delimiter(1.9) | {"after": 1.5, "from": 2.0, "through": 2.2})
        for word in shared
    ]


def _labels(examples: list[str]) -> list[Landmark]:
    """A name with the marks that lead to its value, as in `size=` or `"size": "`."""
    found = holders(patterns.LABEL, examples)
    shared = [label for label, n in found.most_common(12) if n >= 0.7 * len(examples)]
    return [(escape(label), {"after": 1.0}) for label in shared]


def _output_shapes(task: Task, column: Column) -> list[Landmark]:
    """Patterns for what the outputs look like, for values that have no fixed place in a text."""
    found: Counter[tuple[str, float]] = Counter()
    for text, output in zip(task.batch[column], task.outputs, strict=False):
        for part in dict.fromkeys((output, *output.split()[:6])):
            runs = compiled(_RUNS).findall(part[:60])
            if not text or part not in text or part == text or not 0 < len(runs) <= 11:
                continue
            if len(runs) > 1 and re.search(r"\d", part):
                found["".join(map(_loosely, runs)), 1.5] += 1
                if runs[0].isalpha():
                    found[escape(runs[0]) + "".join(map(_loosely, runs[1:])), 1.45] += 1
            if re.search(r"\d\d", part):
                found["".join(map(_exactly, runs)) + "[0-9]*" * part[-1].isdigit(), 1.8] += 1
    least = min(2, task.size)
    return [(pattern, _token(cost)) for (pattern, cost), n in found.most_common(5) if n >= least]


def _loosely(run: str) -> str:
    if run.isdecimal():
        return patterns.DIGITS
    return patterns.LETTERS if run.isalpha() else escape(run)


def _exactly(run: str) -> str:
    return f"[0-9]{{{len(run)}}}" if run.isdecimal() else _loosely(run)
