"""Judge a piece by the unlabelled rows: on those it should look as it does in the examples."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from joinwright.rules.operators.cut import Cut
from joinwright.rules.operators.logic import Column
from joinwright.rules.operators.text import Lookup, Pad, Replace, Slice
from joinwright.rules.patterns import LABEL
from joinwright.rules.places import places
from joinwright.rules.task import Task, members, row_text
from joinwright.rules.tree import Node, Row, walk

_TRUST_IN_INPUTS = 6.0
_NO_VALUE, _ODD_KINDS, _ODD_WORDS, _ODD_SIDE = 0.6, 1.0, 0.5, 0.35
_PART_LOST, _COUNTED_WORDS, _STUTTER = 0.5, 3.0, 2.0
_WITHIN_WORDS = re.compile(r"(?<=[^\W\d])(?:[-'’](?=[^\W\d])|\.)|(?<=\S) +(?=\S)|^ *-?(?=\d)")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LABEL = re.compile(LABEL)
_UNKNOWN = "?"


class Look(NamedTuple):
    """A piece's kinds of character, its stock words, and its neighbours in the input.

    A `whole` piece has as many letters and digits as the input.
    """

    kinds: str
    words: frozenset[str]
    left: str
    right: str
    whole: bool


class Judge:
    """Knows what one piece looks like in the examples that it fits."""

    def __init__(self, task: Task, rows: Sequence[int], values: Sequence[str | None]) -> None:
        self._task, self._rows = task, rows
        self._stock = task.once(_stock_words)
        filled = [(row, value) for row, value in zip(rows, values, strict=True) if value]
        looks = [self._look(value, row) for row, value in filled]
        self._kinds = {look.kinds for look in looks}
        self._words = frozenset().union(*(look.words for look in looks))
        if all(look.words for look in looks):
            self._words = self._stock
        self._whole = all(look.whole for look in looks)
        self._capitalised = len(filled) > 1 and all(_has_capital_ends(v) for _, v in filled)
        self._verbatim = all(self._is_verbatim(value, row) for row, value in filled)
        self._lefts = {_UNKNOWN, *(look.left for look in looks)}
        self._rights = {_UNKNOWN, *(look.right for look in looks)}
        # One example whose piece alone opens the input was probably fitted by accident.
        self._accident = len(looks) > 4 and [look.left for look in looks].count("") == 1
        self._lefts -= {""} if self._accident else set()
        alike = task.once(Task.resembling, sum(1 << row for row in rows))
        # Rows like the other examples fall to this program too, if those turn out to be mistakes.
        elsewhere = 0.5 * (2 * len(rows) > task.size)
        self._probes = {p: 1.0 if alike >> p & 1 else elsewhere for p in task.weights}

    def doubt(self, node: Node) -> float:
        """A cost: how much of the input is at fault, plus the worst fault, however rare."""
        parts = list(walk(node))
        copied = not any(isinstance(p, Pad | Lookup) or p.kind == "number" for p in parts)
        rewritten = any(isinstance(part, Replace) for part in parts)
        # A row without the label has no such value, however much of the rest looks like one.
        labelled = any(isinstance(p, Cut) and _LABEL.fullmatch(p.pattern) for p in parts)
        faults = {}
        for row, relevance in self._probes.items():
            if not (value := self._task.batch[node][row]):
                faults[row] = _NO_VALUE * (relevance == 1 and not labelled)
            elif copied and relevance:
                faults[row] = relevance * self._fault(value, row, rewritten)
        spread = sum(self._task.weights[probe] * fault for probe, fault in faults.items())
        doubt = _TRUST_IN_INPUTS * spread + max(faults.values(), default=0.0)
        if isinstance(node, Slice):
            doubt += _COUNTED_WORDS * (
                self._accident or self._counts_out_words(node) or self._mends_one_example(node)
            )
        return doubt

    def _mends_one_example(self, node: Slice) -> bool:
        """Whether the slice leaves every example's word whole but one, which it fits by luck."""
        whole, sliced = self._task.batch[node.source], self._task.batch[node]
        cut = [whole[row] or "" for row in self._rows if whole[row] != sliced[row]]
        return len(self._rows) > 2 and len(cut) == 1 and cut[0].isalpha()

    def _counts_out_words(self, node: Slice) -> bool:
        """Whether a count of characters mostly just happens to end where a word does."""
        if isinstance(node.source, Column) or node.start or (node.stop or 0) < 2:
            return False
        texts = [self._task.batch[node.source][row] or "" for row in self._rows]
        ends = [text[node.stop : (node.stop or 0) + 1] for text in texts]
        return 2 * sum(bool(end) and not end.isalnum() for end in ends) > len(ends)

    def _is_verbatim(self, value: str, row: int) -> bool:
        return any(value.lower() in text.lower() for text in self._task.batch.rows[row] if text)

    def _fault(self, value: str, row: int, rewritten: bool) -> float:
        look = self._look(value, row)
        if self._whole and any("a" in kinds for kinds in self._kinds):
            return _PART_LOST * (not look.whole)
        if look.kinds not in self._kinds:
            return _ODD_KINDS
        if self._capitalised and _has_small_end(value):
            return _ODD_KINDS
        if rewritten:
            return _NO_VALUE * (self._verbatim and not self._is_verbatim(value, row))
        if self._lefts == self._rights == {_UNKNOWN}:
            return 0.0
        # A mark that every example has beside the value is missing: better no answer than this.
        no_end = not look.right and look.right not in self._rights and len(self._rows) > 1
        if no_end or (not look.left and look.left not in self._lefts):
            return _NO_VALUE + 0.02
        sides = (look.left not in self._lefts) + (look.right not in self._rights)
        return _ODD_SIDE * sides + _ODD_WORDS * (not look.words <= self._words)

    def _look(self, value: str, row: int) -> Look:
        return _look(value, self._task.batch.rows[row], self._stock, not self._task.effort.quick)


def stutter(task: Task, program: Node, fitted: int) -> float:
    """The cost of saying a word twice on unlabelled rows, where the examples never do."""

    def repeats(row: int) -> bool:
        said = Counter(_WORD.findall(task.batch[program][row] or ""))
        text = row_text(task.batch.rows[row])
        return any(count > max(1, text.count(word)) for word, count in said.items())

    probes = [probe for probe in members(task.once(Task.resembling, fitted)) if repeats(probe)]
    if not probes or any(map(repeats, members(fitted))):
        return 0.0
    return _STUTTER + _TRUST_IN_INPUTS * sum(task.weights[probe] for probe in probes)


def _has_capital_ends(value: str) -> bool:
    return value[0].isupper() and value.rpartition(" ")[2][:1].isupper()


def _has_small_end(value: str) -> bool:
    """Whether a name was cut at a small word, as "Bank of" and "of England" were."""
    words = value.split()
    return not value.islower() and len(words) > 1 and (words[0].islower() or words[-1].islower())


def _stock_words(task: Task) -> frozenset[str]:
    """Words that many rows share. They are labels, seldom the value that is wanted."""
    texts = list(map(row_text, task.batch.rows))
    counts = Counter(word for text in texts for word in set(_WORD.findall(text)))
    return frozenset(word for word, n in counts.items() if n >= max(3, 0.4 * len(texts)))


@lru_cache(maxsize=8192)
def _look(value: str, row: Row, stock: frozenset[str], with_places: bool) -> Look:
    kinds = "".join(sorted(set(map(_kind, _WITHIN_WORDS.sub("", value)))))
    words = stock.intersection(_WORD.findall(value))
    text = "\n".join(cell or "" for cell in row)
    whole = sum(map(str.isalnum, value)) == sum(map(str.isalnum, text))
    starts = _word_starts(value.lower(), text.lower())
    if len(starts) != 1:
        return Look(kinds, words, _UNKNOWN, _UNKNOWN, whole)
    at = starts[0]
    end = at + len(value)
    left = "place" if with_places and _in_place(text, at - 1) else _side(text[:at][::-1])
    right = "place" if with_places and _in_place(text, end) else _side(text[end:])
    return Look(kinds, words, left, right, whole)


def _word_starts(value: str, text: str) -> list[int]:
    """Up to two places where the value begins a word; a single character must be the word."""
    found: list[int] = []
    at = text.find(value)
    while at >= 0 and len(found) < 2:
        if not text[at - 1 : at].isalnum() and (
            len(value) > 1 or not text[at + 1 : at + 2].isalnum()
        ):
            found.append(at)
        at = text.find(value, at + 1)
    return found


def _in_place(text: str, space: int) -> bool:
    """Whether this position is the space in a name such as "San Jose"."""
    if space < 1 or text[space : space + 1] != " " or not text[space + 1 : space + 2].isupper():
        return False
    before, after = re.search(r"\w+$", text[:space][-30:]), re.match(r" \w+", text[space:])
    return bool(before and after and before[0] + after[0] in places())


def _kind(character: str) -> str:
    return "9" if character.isdigit() else "a" if character.isalpha() else character


def _side(text: str) -> str:
    nearest = text.lstrip(" ")[:1]
    return " " if text[:1] == " " and nearest.isalnum() else _kind(nearest)
