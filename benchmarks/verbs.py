"""Score what only joinwright offers, with default settings.

    python benchmarks/verbs.py --data DATA              everything
    python benchmarks/verbs.py --data DATA records      or: calibration, dtt, fill, check, group,
                                                        fill-few, fill-messy

docs/benchmarks.md explains them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path

import polars as pl
import yardstick
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import joinwright as jw


def read(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, infer_schema=False)


def overlap(found: set, wanted: set) -> yardstick.Scores:
    right = len(found & wanted)
    return {
        "precision": right / len(found) if found else 1,
        "recall": right / len(wanted),
        "f1": 2 * right / (len(found) + len(wanted)),
    }


def calibration(suite: Path) -> yardstick.Scores:
    """The gap between confidence and hit rate, over ten bins, on tables never trained on."""
    bins: dict[int, list[float]] = defaultdict(list)
    for task in yardstick.lookups(suite):
        if not yardstick.may_train_on(task.name):
            for case in (task, yardstick.with_gaps(task)):
                found = jw.match(case.values, case.targets).drop_nulls("candidate")
                for value, target, p in found.select("value", "candidate", "confidence").rows():
                    bins[min(int(p * 10), 9)].append(p - (target in case.truth.get(value, ())))
    return {"error": sum(abs(sum(b)) for b in bins.values()) / sum(map(len, bins.values()))}


def dtt(suite: Path) -> yardstick.Scores:
    """The paper's protocol on the transformer alone: predict, then join by edit distance."""
    scores = []
    for table in yardstick.tables(suite):
        examples, rest = yardstick.halves(table)
        if rest:
            values, targets = [s for s, _ in rest], yardstick.shuffled((t for _, t in rest), 7)
            found = jw.transform(values, examples, model="transformer", best_guess=True)
            for_rows = []
            for output, (_, wanted) in zip(found["output"].fill_null(""), rest, strict=True):
                nearest = process.extractOne(output, targets, scorer=Levenshtein.distance)[0]
                distance = Levenshtein.distance(output, wanted) / len(wanted)
                for_rows.append({"f1": nearest == wanted, "exact": not distance, "aned": distance})
            scores.append(yardstick.summary(for_rows))
    return yardstick.summary(scores)


def records(task: Path) -> yardstick.Scores:
    """Join on every column but the id."""
    left, right = read(task / "left.csv"), read(task / "right.csv")
    joined = jw.join(left, right, left_on=left.columns[1:], right_on=right.columns[1:])
    found = set(joined.select("id", "id_right").drop_nulls().iter_rows())
    return overlap(found, set(read(task / "truth.csv").iter_rows()))


def fill(suite: Path, most_rows: int | None = None) -> yardstick.Scores:
    """Empty every second target cell, and do not say which column predicts it."""
    scores = []
    for table in yardstick.tables(suite):
        pairs = yardstick.shuffled(table.directed, 11)[:most_rows]
        if len(pairs) >= 6:
            rows = [(str(n), s, None if n % 2 else t) for n, (s, t) in enumerate(pairs)]
            frame = pl.DataFrame(rows, schema=["number", "source", "target"], orient="row")
            try:
                answers = list(jw.fill(frame, "target")["target"])[1::2]
            except jw.NoRuleFound:
                answers = [None] * len(pairs[1::2])
            scores.append(yardstick.accuracy(answers, pairs[1::2]))
    return yardstick.summary(scores)


def check(task: Path) -> yardstick.Scores:
    """Find the wrong cells with no labels and no hints."""
    dirty, clean = read(task / "dirty.csv"), read(task / "clean.csv")
    wrong = {(r, c) for c in dirty.columns for r in dirty[c].ne_missing(clean[c]).arg_true()}
    found = set(jw.check(dirty).select("row", "column").iter_rows())
    alarms = len(jw.check(clean)) / (clean.height * clean.width)
    return {**overlap(found, wrong), "alarms_on_clean": alarms}


def together(members: Iterable[tuple[str, object]]) -> set[tuple[str, str]]:
    groups = defaultdict(set)
    for value, label in members:
        groups[label].add(value)
    return {pair for values in groups.values() for pair in combinations(sorted(values), 2)}


def group(task: Path) -> yardstick.Scores:
    """Pour a lookup's linked values and targets into one column, and count pairs put together."""
    lookup = next(t for t in yardstick.lookups(task.parent) if t.name == task.name)
    members = [(v, t) for value, ts in lookup.truth.items() for t in ts for v in (value, t)]
    found = jw.group(yardstick.shuffled(sorted(v for v, _ in members), 12))
    return overlap(together(found.select("value", "group").rows()), together(members))


RUNS = {
    "calibration": (calibration, ["autofj"]),
    "dtt": (dtt, ["ss", "wt"]),
    "records": (records, ["entities/febrl_people", "entities/dblp_acm"]),
    "fill": (fill, ["ss"]),
    "fill-few": (partial(fill, most_rows=12), ["wt", "tde"]),
    "fill-messy": (partial(fill, most_rows=60), ["wt"]),
    "check": (check, ["errors/hospital"]),
    "group": (group, ["entities/uk_councils", "entities/chicago_addresses"]),
}


def main(data: Path, names: Sequence[str]) -> None:
    for name in names:
        score, tasks = RUNS[name]
        for task in tasks:
            print(f"{name}:{task} {yardstick.show(score(data / task))}")


if __name__ == "__main__":
    parser = yardstick.parser_with_data(__doc__)
    parser.add_argument("runs", nargs="*", default=list(RUNS))
    args = parser.parse_args()
    main(args.data, args.runs)
