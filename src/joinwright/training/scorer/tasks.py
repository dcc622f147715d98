"""Labelled lookups to train on, and ways to make many out of one."""

import csv
import random
import re
import zlib
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from joinwright.errors import InvalidInput
from joinwright.methods.column import Column
from joinwright.methods.problem import Problem


@dataclass(frozen=True)
class Task:
    """A value that `truth` leaves out has no target. `weight` is each value's in the loss."""

    name: str
    values: list[str]
    targets: list[str]
    truth: dict[str, set[str]]
    weight: float = 1.0


def problem_of(task: Task, **options: Any) -> Problem:
    texts = (pl.Series(sorted(set(side)), dtype=pl.String) for side in (task.values, task.targets))
    values, targets = (Column(side, np.zeros(len(side), np.int32)) for side in texts)
    return Problem(values, targets, **options)


def may_train_on(name: str) -> bool:
    """Whether shipped weights may be fitted on this task. Variants of a task stay together."""
    family = re.sub(r"([-._ ](\d+|long|short|small|repeat))+$", "", name)
    return zlib.crc32(family.encode()) % 5 < 3


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_task(folder: Path) -> Task:
    """`left.csv` and `right.csv` hold an id and a text; `truth.csv` or `gt.csv` links the ids."""
    left, right = (
        {row["id"]: list(row.values())[1] for row in read_rows(folder / name)}
        for name in ("left.csv", "right.csv")
    )
    if (folder / "gt.csv").exists():  # Auto-FuzzyJoin calls its reference table "left"
        left, right = right, left
        links = [(row["id_r"], row["id_l"]) for row in read_rows(folder / "gt.csv")]
    else:
        links = [(row["left_id"], row["right_id"]) for row in read_rows(folder / "truth.csv")]
    truth: dict[str, set[str]] = {}
    for value, target in links:
        truth.setdefault(left[value], set()).add(right[target])
    values, targets = ([t for t in dict.fromkeys(side.values()) if t] for side in (left, right))
    return Task(folder.name, values, targets, truth)


def real_tasks(data: Path) -> list[Task]:
    folders = sorted(
        file.parent for suite in ("autofj", "entities") for file in data.glob(f"{suite}/*/left.csv")
    )
    tasks = [read_task(folder) for folder in folders if may_train_on(folder.name)]
    if not tasks:
        raise InvalidInput(f"{data} has no tasks in autofj/ or entities/. See docs/benchmarks.md.")
    return tasks


def without(task: Task, gone: set[str]) -> Task:
    truth = {value: found - gone for value, found in task.truth.items() if found - gone}
    return replace(task, targets=[t for t in task.targets if t not in gone], truth=truth)


def answers(task: Task) -> list[str]:
    return sorted({target for value in task.values for target in task.truth.get(value, ())})


def views(task: Task, rng: random.Random) -> Iterator[Task]:
    """The task as users might bring it: whole or in part, with gaps, with exact matches."""
    size = min(len(task.values), 900)
    # A large table counts for more than a small one, but not in proportion.
    task = replace(task, weight=(500 / max(size, 60)) ** 0.5)
    turned = _turned(task)
    for source, missing in [
        *((task, share) for share in (0, 0, 0.1, 0.2, 0.35, 0.5, 0.5, 0.7)),
        *((turned, share) for share in (0, 0.3, 0.55)),
    ]:
        view = replace(source, values=rng.sample(source.values, min(size, len(source.values))))
        yield _with_exact(_with_gaps(view, missing, rng), rng)
    for _ in range(2):
        view = replace(task, values=rng.sample(task.values, size // 2 + 1))
        yield replace(view, targets=answers(view) or task.targets)
    orders = sorted(task.targets), sorted(task.targets, key=_reversed)
    for _ in range(10):
        count = min(len(task.values), round(2 ** rng.uniform(1, 6)))
        view = replace(task, values=rng.sample(task.values, count))
        others = rng.sample(task.targets, min(len(task.targets), round(2 ** rng.uniform(1, 8))))
        view = replace(view, targets=sorted({*answers(view), *others}))
        view = _with_gaps(view, rng.choice([0, 0.2, 0.5, 0.7]), rng)
        yield _with_exact(_with_look_alikes(view, orders, rng), rng)


def _turned(task: Task) -> Task:
    """Each answer trades places with one of its values."""
    traded = {min(found): value for value, found in task.truth.items()}
    targets = [traded.get(target, target) for target in task.targets]
    truth = {target: {value} for target, value in traded.items()}
    return replace(task, values=list(traded), targets=targets, truth=truth)


def _with_gaps(task: Task, share: float, rng: random.Random) -> Task:
    return without(task, {target for target in answers(task)[1:] if rng.random() < share})


def _with_look_alikes(task: Task, orders: tuple[list[str], list[str]], rng: random.Random) -> Task:
    """Ask for strangers that start or end as a target does.

    In a small random sample, any shared word would otherwise mean a match.
    """
    present, strangers = set(task.targets), []
    for target in rng.choices(task.targets, k=round(len(task.values) * rng.uniform(0.3, 1.2))):
        backwards = rng.random() < 0.4
        order = orders[backwards]
        at = bisect(order, _reversed(target), key=_reversed) if backwards else bisect(order, target)
        strangers.append(order[(at + rng.choice([-2, 0])) % len(order)])
    return replace(task, values=[*task.values, *(s for s in strangers if s not in present)])


def _reversed(text: str) -> str:
    return text[::-1]


def _with_exact(task: Task, rng: random.Random) -> Task:
    if rng.random() < 0.7:
        return task
    count = min(len(task.targets), round(len(task.values) * rng.uniform(0.2, 4)))
    copies = rng.sample(task.targets, count)
    truth = task.truth | {copy: {copy} for copy in copies}
    return replace(task, values=[*task.values, *copies], truth=truth)
