"""One value and its candidates, as the page shows them."""

from collections.abc import Iterable

import numpy as np

from joinwright.matching.decide import MATCHED, STATUSES
from joinwright.matching.sides import Side
from joinwright.review.entries import variants
from joinwright.review.marks import marked
from joinwright.review.outcomes import Outcomes
from joinwright.review.requests import Json

#: One for each of the keys 1 to 9.
MOST_CANDIDATES = 9
_ALWAYS_SHOWN, _WORTH_SHOWING = 3, 0.01
_SAMPLE_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 3, 40, 300


def line(outcomes: Outcomes, value: int) -> Json:
    """What a list shows of a value."""
    left, right = outcomes.pairing.left, outcomes.pairing.right
    partner, ruling = outcomes.partner[value], outcomes.ruling(value)
    return {
        "value": value,
        "text": left.texts[value][:_LONGEST_CELL],
        "target": _text_of_row(right, partner)[:_LONGEST_CELL] if partner >= 0 else None,
        "rows": int(left.keys.sizes[value]),
        "status": "gone" if ruling.gone else STATUSES[outcomes.status[value]],
        "answered": ruling.answered,
        "confidence": float(outcomes.confidence[value]),
    }


def card(outcomes: Outcomes, value: int) -> Json:
    """The candidates keep their places as they are rejected, so that no key changes its meaning."""
    left, right = outcomes.pairing.left, outcomes.pairing.right
    ranking, ruling = outcomes.pairing.lookup.ranking, outcomes.ruling(value)
    rows = [
        row
        for rank, key in enumerate(ranking.target[value].tolist())
        if key >= 0 and (rank < _ALWAYS_SHOWN or ranking.confidence[value, rank] >= _WORTH_SHOWING)
        for row in variants(right, key)[:MOST_CANDIDATES].tolist()
    ][:MOST_CANDIDATES]
    for key in np.unique(right.keys.of_row[list(ruling.confirmed)]).tolist():
        chosen = [row for row in variants(right, key).tolist() if row in ruling.confirmed]
        rows += [row for row in chosen[:MOST_CANDIDATES] if row not in rows]
    return line(outcomes, value) | {
        "text": left.texts[value],
        "ruled": value in outcomes.rulings,
        "gone": [str(target) for target in ruling.gone],
        "context": [_context(left, row) for row in left.rows(value)[:_SAMPLE_ROWS].tolist()],
        "candidates": candidates(outcomes, value, rows),
        "mixedIn": _mixed_in(left, value, right, rows),
    }


def candidates(outcomes: Outcomes, value: int, rows: Iterable[int]) -> list[Json]:
    return [_candidate(outcomes, value, row) for row in rows]


def context_columns(side: Side) -> list[str]:
    """A key of several columns is listed too, since the joined text hides which cell is which."""
    shown = side.columns[0].name if len(side.columns) == 1 else None
    return [name for name in side.labels if name != shown][:_MOST_COLUMNS]


def _candidate(outcomes: Outcomes, value: int, row: int) -> Json:
    pairing, ruling = outcomes.pairing, outcomes.ruling(value)
    ranking, key = pairing.lookup.ranking, pairing.right.keys.of_row[row]
    ranks = np.flatnonzero(ranking.target[value] == key)
    ours, theirs = marked(pairing.left.texts[value], _text_of_row(pairing.right, row))
    state = "confirmed" if row in ruling.confirmed else "rejected" if row in ruling.rejected else ""
    if not state and row == outcomes.partner[value] and outcomes.status[value] == MATCHED:
        state = "matched"
    held_by = None
    if pairing.options.cardinality.startswith("1"):
        holders = np.flatnonzero((outcomes.partner == row) & (outcomes.status == MATCHED)).tolist()
        held_by = next((pairing.left.texts[other] for other in holders if other != value), None)
    return {
        "row": row,
        "ours": ours,
        "theirs": theirs,
        "context": _context(pairing.right, row),
        "confidence": _confidence(outcomes, value, row, ranks[0]) if len(ranks) else None,
        "method": ranking.methods[ranking.method[value, ranks[0]]] if len(ranks) else None,
        "state": state,
        "heldBy": held_by,
    }


def _confidence(outcomes: Outcomes, value: int, row: int, rank: int) -> float:
    """Where only one row can be right, namesakes share their key's confidence."""
    ranking, right = outcomes.pairing.lookup.ranking, outcomes.pairing.right
    if outcomes.pairing.options.several_targets:
        return float(ranking.alone[value, rank])
    ruling, key = outcomes.ruling(value), right.keys.of_row[row]
    namesakes, partner = set(variants(right, key).tolist()), outcomes.partner[value]
    leads = partner >= 0 and right.keys.of_row[partner] == key
    if leads and not ruling.answered and row not in ruling.rejected:
        return float(outcomes.confidence[value]) / max(len(namesakes - ruling.rejected), 1)
    return float(ranking.confidence[value, rank]) / len(namesakes)


def _mixed_in(left: Side, value: int, right: Side, rows: list[int]) -> str | None:
    """A column in which some of the value's rows side with one namesake, and some with another."""
    keys = right.keys.of_row[rows]
    namesakes = [row for row, key in zip(rows, keys, strict=True) if (keys == key).sum() > 1]
    if not namesakes or left.keys.sizes[value] < 2:
        return None
    theirs = [set(right.cells(name).gather(namesakes)) - {None} for name in context_columns(right)]
    for name in context_columns(left):
        ours = set(left.cells(name).gather(left.rows(value)).unique())
        if any(len(ours & cells) > 1 for cells in theirs):
            return name
    return None


def _text_of_row(side: Side, row: int) -> str:
    return side.texts[int(side.keys.of_row[row])]


def _context(side: Side, row: int) -> list[str]:
    return [(side.cells(name)[row] or "")[:_LONGEST_CELL] for name in context_columns(side)]
