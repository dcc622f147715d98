"""How the wide benchmark calls each verb and its peer, and scores their answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl
import wide_inputs as inputs
from wide_inputs import Maker, Task

import joinwright as jw

#: Answers given, those of them that are right, and answers wanted.
Counts = tuple[int, int, int]


@dataclass(frozen=True)
class Verb:
    inputs: dict[str, Maker]
    #: Takes the tables or columns and the task's options, and gives the call to be timed.
    prepare: Callable[..., Callable[[], Any]]
    score: Callable[[Task, pl.DataFrame], Counts]
    takes_tables: bool = False
    takes_reference: bool = False
    has_command: bool = True
    #: Takes the input's name and the task, and gives a call whose result `score` can read.
    peer: Callable[[str, Task], Callable[[], pl.DataFrame]] | None = None
    peer_name: str = ""


def _calling(name: str, *dropped: str) -> Callable[..., Callable[[], Any]]:
    def prepare(*data: Any, **options: Any) -> Callable[[], Any]:
        kept = {option: value for option, value in options.items() if option not in dropped}
        return partial(getattr(jw, name), *data, **kept)

    return prepare


def _learning(values: Any, examples: list) -> Callable[[], Any]:
    return partial(jw.learn, examples, inputs=values)


def _applying(values: Any, examples: list) -> Callable[[], Any]:
    return partial(jw.learn(examples, inputs=values[:1000]).apply, values)


def _agreeing(answers: pl.Series, truth: pl.Series) -> Counts:
    return answers.count(), (answers == truth).sum(), truth.count()


def _true_targets(task: Task, column: str) -> pl.Series:
    right = task.reference
    return task.table["id"].replace_strict(right["id"], right[column], default=None)


def _score_match(task: Task, found: pl.DataFrame) -> Counts:
    return _agreeing(found["match"], _true_targets(task, "key"))


def _score_join(task: Task, found: pl.DataFrame) -> Counts:
    return _agreeing(found["id_right"].cast(pl.UInt32), _true_targets(task, "id"))


def _score_candidates(task: Task, found: pl.DataFrame) -> Counts:
    """Of the values that have a target, those that list it."""
    truth = pl.DataFrame({"value": task.table["key"], "target": _true_targets(task, "key")})
    listed = truth.join(found, on=truth.columns, how="semi").height
    return listed, listed, truth["target"].count()


def _score_group(task: Task, found: pl.DataFrame) -> Counts:
    """Pairs of distinct spellings."""
    rows = task.table.with_columns(task.reference["id"], found["group"])
    rows = rows.unique("key", keep="first")

    def pairs(*by: str) -> int:
        sizes = rows.group_by(by).len()["len"].cast(pl.Int64)
        return (sizes * (sizes - 1) // 2).sum()

    return pairs("group"), pairs("group", "id"), pairs("id")


def _score_outputs(task: Task, found: pl.DataFrame) -> Counts:
    return _agreeing(found["output"], task.reference["output"])


def _score_fill(task: Task, found: pl.DataFrame) -> Counts:
    column = task.options["column"]
    empty = task.table[column].is_null()
    return _agreeing(found[column].filter(empty), task.reference[column].filter(empty))


def _score_check(task: Task, found: pl.DataFrame) -> Counts:
    cells = found.select(pl.col("row").cast(pl.UInt32), "column")
    return cells.height, cells.join(task.reference, on=cells.columns).height, task.reference.height


def _peer_options(name: str) -> dict[str, Any]:
    """By default string_grouper drops all that is not ASCII, and then fails on Chinese."""
    return {"number_of_processes": 2, "normalize_to_ascii": name != "chinese"}


def _string_grouper_join(name: str, task: Task) -> Callable[[], pl.DataFrame]:
    """It is given each distinct value once, as a careful user would."""
    from string_grouper import match_strings

    left, right = task.table.to_pandas(), task.reference.to_pandas()

    def join() -> pl.DataFrame:
        codes, values = left["key"].factorize()
        values = values.to_series().reset_index(drop=True)
        found = match_strings(values, right["key"], max_n_matches=1, **_peer_options(name))
        best = found.sort_values("similarity").groupby("left_index")["right_index"].last()
        rows = pl.Series(best.reindex(codes).to_numpy(float), nan_to_null=True).cast(pl.UInt32)
        return task.reference["id"].gather(rows).to_frame("id_right")

    return join


def _string_grouper_group(name: str, task: Task) -> Callable[[], pl.DataFrame]:
    from string_grouper import group_similar_strings

    keys = task.table["key"].to_pandas()

    def group() -> pl.DataFrame:
        codes, values = keys.factorize()
        values = values.to_series().reset_index(drop=True)
        found = group_similar_strings(values, **_peer_options(name))
        return pl.DataFrame({"group": found["group_rep_index"].to_numpy()[codes]})

    return group


def _rewritten_by_hand(name: str, task: Task) -> Callable[[], pl.DataFrame]:
    return partial(task.table.select, output=inputs.BY_HAND[name][1])


def _filled_by_hand(name: str, task: Task) -> Callable[[], pl.DataFrame]:
    return partial(task.table.with_columns, pl.col(name).fill_null(inputs.FILLED_BY_HAND[name]))


#: These need more than one column, which neither `match` nor the peer takes.
SEVERAL_COLUMNS = ("records", "exact")
_ONE_COLUMN = {name: make for name, make in inputs.LOOKUPS.items() if name not in SEVERAL_COLUMNS}
_BY_HAND = "Polars by hand"
VERBS = {
    "join": Verb(
        inputs.LOOKUPS,
        _calling("join"),
        _score_join,
        takes_tables=True,
        takes_reference=True,
        peer=_string_grouper_join,
        peer_name="string_grouper",
    ),
    "match": Verb(_ONE_COLUMN, _calling("match", "on"), _score_match, takes_reference=True),
    "candidates": Verb(
        _ONE_COLUMN,
        _calling("candidates", "on"),
        _score_candidates,
        takes_reference=True,
        has_command=False,
    ),
    "group": Verb(
        inputs.GROUPS,
        _calling("group"),
        _score_group,
        peer=_string_grouper_group,
        peer_name="string_grouper",
    ),
    "learn": Verb(inputs.REWRITES, _learning, _score_outputs, has_command=False),
    "apply": Verb(
        inputs.REWRITES,
        _applying,
        _score_outputs,
        has_command=False,
        peer=_rewritten_by_hand,
        peer_name=_BY_HAND,
    ),
    "transform": Verb(inputs.REWRITES, _calling("transform"), _score_outputs),
    "fill": Verb(
        inputs.GAPS,
        _calling("fill"),
        _score_fill,
        takes_tables=True,
        peer=_filled_by_hand,
        peer_name=_BY_HAND,
    ),
    "check": Verb(inputs.MISTAKES, _calling("check"), _score_check, takes_tables=True),
}
