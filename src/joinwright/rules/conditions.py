"""The tests by which a rule can tell one kind of input from another."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from joinwright.rules import patterns
from joinwright.rules.macros.numbers import ReadNumber
from joinwright.rules.macros.text import Count, HasWord
from joinwright.rules.operators.arithmetic import Between
from joinwright.rules.operators.logic import Column, When
from joinwright.rules.operators.text import Has
from joinwright.rules.patterns import compiled, escape, holders, spans
from joinwright.rules.pieces.factors import shortest_between
from joinwright.rules.task import Task
from joinwright.rules.tree import Node

_KINDS = ("[0-9]", patterns.LETTER, patterns.UPPER, patterns.LOWER, patterns.SYMBOL)
_WHOLE = (patterns.DIGITS, patterns.EMAIL, f"(?:{patterns.POINT_NUMBER})", patterns.PHRASE)


class Condition(NamedTuple):
    """`structural` tests look at an input's form. The others could single out any one example."""

    cost: float
    test: Node | None
    holds: bool
    rows: int
    structural: bool
    support: int = 0

    def applied(self, program: Node) -> Node:
        return program if self.test is None else When(self.test, program, self.holds)


def always(task: Task) -> Condition:
    return Condition(0.0, None, True, task.all_rows, True)


def conditions(task: Task) -> list[Condition]:
    """Of tests that hold on the same rows, only the cheapest."""
    found = [always(task)]
    for column in task.columns:
        for structural, tests in (
            (True, _of_form(task, column)),
            (False, _of_content(task, column)),
        ):
            for cost, test in tests:
                rows = task.filled(test)
                met = (rows & task.all_examples).bit_count()
                support = min(met, task.size - met)
                cost += 0.0 if structural else 5.0 / max(support, 1)
                found.append(Condition(cost, test, True, rows, structural, support))
                found.append(
                    Condition(cost + 0.2, test, False, task.all_rows & ~rows, structural, support)
                )
    distinct: dict[object, Condition] = {}
    for condition in sorted(found, key=lambda condition: condition.cost):
        if condition.rows & task.all_examples:
            distinct.setdefault((condition.rows, condition.structural), condition)
    return list(distinct.values())


def _of_form(task: Task, column: Column) -> Iterator[tuple[float, Node]]:
    texts = task.example_texts(column)
    yield 1.0, column
    for kind in _KINDS:
        yield 2.0, Has(column, kind)
        yield 2.4, Has(column, f"^{kind}")
        yield 2.5, Has(column, f"{kind}\\z")
    for pattern in _WHOLE:
        yield 2.3, Has(column, f"^{pattern}\\z")
    yield 2.4, Has(column, patterns.SMALL_WORD)
    yield 2.6, Has(column, patterns.CAPITALS)
    symbols = holders(patterns.SYMBOL, texts)
    marks = [escape(symbol) for symbol, _ in symbols.most_common(12) if symbol != " "]
    for mark in marks:
        yield 2.0, Has(column, mark)
        yield 2.6, Has(column, f"^{mark}")
        yield 2.6, Has(column, f"{mark}\\z")
    counted = [
        (2.6, pattern) for pattern in (*marks, patterns.WORD, patterns.NAME, patterns.DIGITS)
    ]
    if all(not any(map(str.isalpha, text)) for text in texts):
        counted.append((3.4, "[0-9]"))
    for cost, pattern in counted:
        counts = sorted({len(spans(pattern, text)) for text in texts})[:6]
        for times in counts[1:]:
            yield cost + 0.1 * times, Has(column, pattern, times)
            yield cost + 0.1 * times + 0.6, Count(column, pattern, times)
    for opening in sorted({len(found[0]) for t in texts if (found := compiled("[0-9]+").match(t))}):
        if opening >= 3:
            yield 3.8, Has(column, f"^[0-9]{{{opening}}}")


def _of_content(task: Task, column: Column) -> Iterator[tuple[float, Node]]:
    texts = task.example_texts(column)
    for word, times in holders(patterns.CODE, texts).most_common(20):
        if times > 1 and not word.isdigit():
            yield 3.0, HasWord(column, word)
    for size in (1, 2, 3):
        starts, ends = Counter(t[:size] for t in texts), Counter(t[-size:] for t in texts)
        yield from ((4.5, Has(column, f"^{escape(s)}")) for s, n in starts.items() if n > 1)
        yield from (
            (4.5, Has(column, f"{escape(s)}\\z"))
            for s, n in ends.items()
            if n > 1 + s.isdigit() * 2
        )
    for length in sorted(set(map(len, texts)))[1:12]:
        yield 5.5, Has(column, patterns.ANY, length)
    number = ReadNumber(column, "," if task.decimal == "," else ".")
    values = sorted({x for x in task.batch[number][: task.size] if x is not None and abs(x) < 1e20})
    for below, above in pairwise(values):
        edge, digits = shortest_between(below + (above - below) * 1e-6, above)
        yield 3.5 + 0.7 * digits, Between(number, edge)
