"""What confirmed pairs reveal: a rule or an alias that would settle other values too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

import polars as pl

from joinwright.errors import NoRuleFound
from joinwright.matching.sides import Side
from joinwright.methods.rewritten import folded
from joinwright.rules import learn_rule
from joinwright.verbs.join import Pairing

#: A left key and a right key.
Pair = tuple[int, int]
_Words = frozenset[str]

_RULE_EXAMPLES, _FEWEST_EXAMPLES = 12, 3
_ALIAS_EXAMPLES, _LONGEST_ALIAS = 500, 4


@dataclass(frozen=True)
class Pattern:
    """`kind` is "alias", with both wordings as `terms`; or a rule's direction, with its text."""

    kind: str
    terms: tuple[str, ...]
    pairs: Sequence[Pair]


class _Wordings:
    """One side's keys by their folded text, by their set of words, and by each word."""

    def __init__(self, side: Side) -> None:
        self.side, self.folded = side, folded(side.texts)

    @cached_property
    def wordings(self) -> list[list[str]]:
        return self.folded.str.extract_all(r"[\w&+#]+").to_list()

    @cached_property
    def by_words(self) -> dict[_Words, list[int]]:
        found = defaultdict(list)
        for key, words in enumerate(self.wordings):
            found[frozenset(words)].append(key)
        return dict(found)

    @cached_property
    def by_word(self) -> dict[str, list[_Words]]:
        found = defaultdict(list)
        for words in self.by_words:
            for word in words:
                found[word].append(words)
        return dict(found)

    def swapping(self, old: _Words, new: _Words, other: "_Wordings") -> list[Pair]:
        """Pairs of our key and the other side's that differ in just these words."""
        return [
            (ours, theirs)
            for words in self.by_word.get(min(old), ())
            if old <= words
            for theirs in other.by_words.get(words - old | new, ())
            for ours in self.by_words[words]
        ]


class Patterns:
    """Each pattern's pairs are worked out once, however often the page asks."""

    def __init__(self, pairing: Pairing) -> None:
        self.left, self.right = _Wordings(pairing.left), _Wordings(pairing.right)
        self.options = pairing.options
        self._alias = lru_cache(2 * _ALIAS_EXAMPLES)(self._alias_pattern)
        self._rules = lru_cache(4)(self._rule_patterns)

    def shown_by(self, confirmed: Sequence[Pair]) -> list[Pattern]:
        """`confirmed` comes newest first."""
        unequal = [(v, t) for v, t in confirmed if self.left.folded[v] != self.right.folded[t]]
        aliases = (alias for pair in unequal[:_ALIAS_EXAMPLES] for alias in self._aliases(*pair))
        return [
            *(self._alias(*alias) for alias in dict.fromkeys(aliases)),
            *self._rules(tuple(sorted(unequal[:_RULE_EXAMPLES]))),
        ]

    def _aliases(self, value: int, target: int) -> Iterator[tuple[tuple[str, ...], ...]]:
        ours, theirs = self.left.wordings[value], self.right.wordings[target]
        old = tuple(word for word in ours if word not in theirs)
        new = tuple(word for word in theirs if word not in ours)
        word_for_word = [((a,), (b,)) for a, b in zip(old, new, strict=False)]
        for alias in [(old, new), *(word_for_word if len(old) == len(new) else ())]:
            # A number or an initial means something else in the next row.
            lasting = all(len(w) > 1 and not any(map(str.isdigit, w)) for a in alias for w in a)
            if lasting and 0 < max(map(len, alias)) <= _LONGEST_ALIAS:
                yield alias

    def _alias_pattern(self, old: tuple[str, ...], new: tuple[str, ...]) -> Pattern:
        if old:
            pairs = self.left.swapping(frozenset(old), frozenset(new), self.right)
        else:
            pairs = [(v, t) for t, v in self.right.swapping(frozenset(new), frozenset(), self.left)]
        return Pattern("alias", (" ".join(old), " ".join(new)), self._in_one_block(pairs))

    def _rule_patterns(self, examples: tuple[Pair, ...]) -> list[Pattern]:
        found = []
        for kind, step in (("forwards", 1), ("backwards", -1)):
            source, other = (self.left, self.right)[::step]
            ends = (pair[::step] for pair in examples)
            texts = [(source.side.texts[a], other.side.texts[b]) for a, b in ends]
            if len(texts) < _FEWEST_EXAMPLES:
                break
            sample = source.side.texts.gather_every(len(source.folded) // 100 + 1)
            day_first, decimal = self.options.day_first, self.options.decimal
            with suppress(NoRuleFound):
                rule = learn_rule(texts, sample, day_first=day_first, decimal=decimal, quick=True)
                outputs = folded(rule.apply(source.side.texts).fill_null(""))
                pairs = [pair[::step] for pair in _equal(outputs, other.folded)]
                found.append(Pattern(kind, (str(rule),), self._in_one_block(pairs)))
        return found

    def _in_one_block(self, pairs: Sequence[tuple[int, ...]]) -> list[Pair]:
        ours, theirs = self.left.side.key_blocks, self.right.side.key_blocks
        return sorted((value, target) for value, target in pairs if ours[value] == theirs[target])


def _equal(outputs: pl.Series, texts: pl.Series) -> list[Pair]:
    """An output that very many keys share settles nothing, and would make very many pairs."""
    ours, theirs = (
        column.to_frame("text").with_row_index("key").filter(pl.len().over("text") <= 50)
        for column in (outputs, texts)
    )
    return ours.filter(pl.col("text") != "").join(theirs, on="text").drop("text").rows()
