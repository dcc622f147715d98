"""The review of one join: what the page may ask, and what each request does."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from joinwright.errors import InvalidInput
from joinwright.matching.decide import STATUSES, TAKEN
from joinwright.matching.remembered import remembered
from joinwright.matching.rulings import Ruling, ruling, subjects, warn_of_misfits
from joinwright.recipe.verdicts import UNDECIDED, Entry, Verdict
from joinwright.review import cards
from joinwright.review.entries import target_entry, value_entry, variants
from joinwright.review.lists import LISTS, Lists
from joinwright.review.offers import Pattern, Patterns
from joinwright.review.outcomes import Outcomes
from joinwright.review.requests import Choice, Choices, Json, Place, Query, Threshold, Undo
from joinwright.review.search import Finder
from joinwright.review.store import Conflict, Store
from joinwright.verbs.join import Pairing

_WINDOW = 40
_MOST_OFFERS, _MOST_OFFERED = 5, 1000


class Desk:
    page = "review.html"

    def __init__(self, pairing: Pairing, store: Store, titles: tuple[str, str]) -> None:
        self.pairing, self.store, self.titles = pairing, store, titles
        self._lock, self._learning = threading.Lock(), threading.Lock()
        self._finder, self._patterns = Finder(pairing.right), Patterns(pairing)
        self._revision = np.zeros(pairing.left.keys.count, np.int64)
        #: For each step, every changed entry's verdict before and after it.
        self._steps: list[dict[Entry, tuple[Verdict, Verdict]]] = []
        self._outcomes = Outcomes(pairing, self._read_recipe())
        self._lists = Lists(self._outcomes)
        if recipe := pairing.options.recipe:
            warn_of_misfits(recipe, self._outcomes.rulings, pairing.left, pairing.right)

    @property
    def actions(self) -> list[Callable[[Any], Json]]:
        return [self.view, self.decide, self.undo, self.threshold, self.search, self.offers]

    def view(self, request: Place) -> Json:
        with self._current():
            return self._view(request)

    def decide(self, request: Choices) -> Json:
        self._check(request.place.value)
        with self.store.locked(), self._current():
            changes: dict[Entry, Verdict] = {}
            for choice in request.choices:
                changes |= self._changes(choice)
            before = self.store.recipe
            self._record(changes)
            self._steps.append(
                {entry: (before.verdict(entry), changes[entry]) for entry in changes}
            )
            return self._view(request.place) | {"step": len(self._steps) - 1}

    def undo(self, request: Undo) -> Json:
        self._check(request.place.value)
        with self.store.locked(), self._current():
            if request.step >= len(self._steps):
                raise InvalidInput("There is no such step to undo. Reload the page.")
            step = self._steps[request.step]
            if any(self.store.recipe.verdict(entry) != step[entry][1] for entry in step):
                raise Conflict("That decision has since been changed elsewhere, so it stays.")
            self._record({entry: before for entry, (before, _) in step.items()})
            return self._view(request.place)

    def threshold(self, request: Threshold) -> Json:
        self._check(request.place.value)
        with self.store.locked(), self._current():
            options = replace(self.pairing.options, min_confidence=request.threshold)
            outcomes = Outcomes(replace(self.pairing, options=options), self._outcomes.rulings)
            recipe = self.store.recipe.copy()
            recipe.options["min_confidence"] = request.threshold
            self.store.save(recipe)
            self.pairing, self._outcomes = outcomes.pairing, outcomes
            self._lists.update(outcomes, np.arange(len(self._revision)))
            return self._view(request.place)

    def search(self, request: Query) -> Json:
        self._check(request.value)
        left, value = self.pairing.left, request.value
        rows = self._finder.find(request.text, left.texts[value], left.key_blocks[value])
        with self._current():
            return {"candidates": cards.candidates(self._outcomes, value, rows)}

    def offers(self, request: Place) -> Json:
        """Learning takes a while, so it has a lock of its own and holds up no decision."""
        right = self.pairing.right
        with self._current():
            confirmed = [
                (value, int(right.keys.of_row[min(rows)]))
                for value in self._lists.values("decided").tolist()
                if (rows := self._outcomes.rulings[value].confirmed)
            ]
        with self._learning:
            patterns = self._patterns.shown_by(confirmed)
        with self._current():
            return {"offers": list(islice(self._offers(patterns), _MOST_OFFERS))}

    def result(self) -> tuple[pl.DataFrame, pl.Series]:
        """The joined table, and which of its rows need a look."""
        with self._current():
            pairing = self.pairing
            options = replace(pairing.options, recipe=self.store.recipe)
        joined = pairing.joined(remembered(pairing.lookup, options, pairing.left, pairing.right))
        status = joined.to_series(-3)  # its name depends on the prefix
        return joined, status != "matched"

    @contextmanager
    def _current(self) -> Iterator[None]:
        with self._lock:
            if self.store.refresh():
                old, new = self._outcomes.rulings, self._read_recipe()
                changed = (key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
                self._update({key: new.get(key, Ruling()) for key in changed})
            yield

    def _read_recipe(self) -> dict[int, Ruling]:
        found = subjects(self.store.recipe.verdicts, self.pairing.left)
        self._subjects = defaultdict(set, {key: set(entries) for key, entries in found.items()})
        return {key: self._ruling(key) for key in found}

    def _ruling(self, key: int) -> Ruling:
        block = self.pairing.left.key_blocks[key]
        return ruling(self.store.recipe, self._subjects[key], block, self.pairing.right)

    def _check(self, value: int | None) -> None:
        if value is not None and value >= len(self._revision):
            raise InvalidInput("There is no such value. Reload the page.")

    def _changes(self, choice: Choice) -> dict[Entry, Verdict]:
        left, right = self.pairing.left, self.pairing.right
        self._check(choice.value)
        if choice.seen != self._revision[choice.value]:
            raise Conflict(
                f"“{left.texts[choice.value]:.80}” was decided elsewhere meanwhile. Look again."
            )
        if choice.action == "clear":
            return dict.fromkeys(self._subjects[choice.value], UNDECIDED)
        entry = value_entry(left, choice.value)
        verdict = self.store.recipe.verdict(entry)
        for row in choice.rows:
            key = right.keys.of_row[row] if row < len(right.keys.of_row) else -1
            if key < 0 or right.key_blocks[key] != left.key_blocks[choice.value]:
                raise InvalidInput("That row cannot be this value's target. Reload the page.")
            if choice.action == "confirm":
                # A target that has gone is being replaced, whatever the cardinality.
                gone = self._outcomes.ruling(choice.value).gone
                verdict = verdict._replace(confirmed=verdict.confirmed.difference(gone))
                also = self.pairing.options.several_targets
                verdict = verdict.confirming(target_entry(right, row), also)
            else:
                verdict = verdict.rejecting(target_entry(right, row))
        return {entry: verdict.confirming(None) if choice.action == "none" else verdict}

    def _record(self, changes: Mapping[Entry, Verdict]) -> None:
        recipe = self.store.recipe.copy()
        for entry, verdict in changes.items():
            recipe.record(entry, verdict)
        self.store.save(recipe)
        affected = subjects(changes, self.pairing.left)
        for key, entries in affected.items():
            self._subjects[key].update(entries)
        self._update({key: self._ruling(key) for key in affected})

    def _update(self, rulings: dict[int, Ruling]) -> None:
        self._revision[list(rulings)] += 1
        self._lists.touch(list(rulings))
        self._lists.update(self._outcomes, self._outcomes.update(rulings))

    def _offers(self, patterns: list[Pattern]) -> Iterator[Json]:
        """Those that settle most come first. A value on which two disagree is in none."""
        left, right, waiting = self.pairing.left, self.pairing.right, self._waiting()
        targets = defaultdict(set)
        for value, target in (pair for p in patterns for pair in p.pairs if waiting[pair[0]]):
            targets[value].add(target)
        for pattern in sorted(patterns, key=lambda p: -sum(waiting[v] for v, _ in p.pairs)):
            pairs = [(v, t) for v, t in pattern.pairs if targets.get(v) == {t}]
            shown = []
            for value, target in pairs[:_MOST_OFFERED]:
                del targets[value]  # so that no later offer repeats it
                if (row := self._only_row(value, target)) is not None:
                    texts = {"text": left.texts[value], "target": right.texts[target]}
                    seen = int(self._revision[value])
                    shown.append({"value": value, "seen": seen, "row": row, **texts})
            if shown:
                yield {"kind": pattern.kind, "terms": pattern.terms, "pairs": shown}

    def _waiting(self) -> list[bool]:
        waiting = np.zeros(len(self._revision), np.bool_)
        waiting[self._lists.values("review")] = waiting[self._lists.values("unmatched")] = True
        waiting[[key for key, found in self._outcomes.rulings.items() if found.answered]] = False
        return (waiting & (self._outcomes.status != TAKEN)).tolist()

    def _only_row(self, value: int, target: int) -> int | None:
        rows = variants(self.pairing.right, target)
        rejected = self._outcomes.ruling(value).rejected
        return int(rows[0]) if len(rows) == 1 and rows[0] not in rejected else None

    def _view(self, place: Place) -> Json:
        self._check(place.value)
        outcomes, values = self._outcomes, self._lists.values(place.list)
        position, value = max(min(place.position, len(values) - 1), 0), place.value
        if value is None:
            value = int(values[position]) if len(values) else None
        elif len(found := np.flatnonzero(values == value)):
            position = int(found[0])
        start = max(min(position - _WINDOW // 2, len(values) - _WINDOW), 0)
        card = None
        if value is not None:
            card = cards.card(outcomes, value) | {"seen": int(self._revision[value])}
        return {
            "titles": self.titles,
            "recipe": self.store.path.name,
            "keys": [[c.name for c in s.columns] for s in (self.pairing.left, self.pairing.right)],
            "columns": [cards.context_columns(s) for s in (self.pairing.left, self.pairing.right)],
            "rows": dict(zip(STATUSES, outcomes.rows_by_status.tolist(), strict=True)),
            "sizes": {name: self._lists.size(name) for name in LISTS},
            "histogram": outcomes.histogram.tolist(),
            "threshold": self.pairing.options.min_confidence,
            "list": place.list,
            "position": position,
            "start": start,
            "lines": [cards.line(outcomes, v) for v in values[start : start + _WINDOW].tolist()],
            "card": card,
        }
