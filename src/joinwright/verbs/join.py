"""Two tables side by side, on keys that are written differently."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from joinwright.errors import InvalidInput
from joinwright.matching import decide as decisions
from joinwright.matching.decide import Decision, decide, or_null
from joinwright.matching.distinct import key_texts, ranks, spaced
from joinwright.matching.lookup import Lookup, look_up
from joinwright.matching.options import NAMES, Options, require_one_of
from joinwright.matching.records import look_up_records
from joinwright.matching.remembered import remembered
from joinwright.matching.sides import Side
from joinwright.tables.whole import as_table, assemble, read_column
from joinwright.text.kernels import Array
from joinwright.threads import threaded
from joinwright.verbs.replay import replaying

HOWS = ("left", "inner", "full", "anti")
_SIDES = ("the left table", "the right table")


@threaded
@replaying(NAMES)
def join(
    left: Any,
    right: Any,
    on: Any = None,
    *,
    left_on: Any = None,
    right_on: Any = None,
    exact: Any = None,
    how: str = "left",
    suffix: str = "_right",
    prefix: str = "match_",
    threads: int | None = None,
    **options: Any,
) -> Any:
    """Join two tables on keys that need not be equal. Takes the options of `match`.

    Gives the left columns, the right columns, then `match_confidence`, `match_status`,
    `match_method` and `match_candidate`, as a table of `left`'s kind. By default each left row
    comes back once, in order. `inner` keeps the rows that found a match and `anti` the others;
    `full` adds the right rows that nothing claimed. Columns named in `exact` must be equal.

    Keys may be lists of columns. Two lists of one length are compared pair by pair, and the tables
    show how much each pair counts. Otherwise each side's columns are joined with a space.

    >>> orders = pl.DataFrame({"client": ["Lopez, Ana", "Bo Strand"], "total": [12, 30]})
    >>> people = pl.DataFrame({"name": ["Ana López", "Kim Dahl"], "id": [1, 2]})
    >>> join(orders, people, left_on="client", right_on="name").select("total", "id").rows()
    [(12, 1), (30, None)]
    """
    pairing = _pair_up(left, right, on, left_on, right_on, exact, how, suffix, prefix, **options)
    return pairing.joined(remembered(pairing.lookup, pairing.options, pairing.left, pairing.right))


@dataclass(frozen=True)
class Pairing:
    """A join with its matching done, and the recipe's decisions still to be applied."""

    left: Side
    right: Side
    lookup: Lookup
    options: Options
    how: str
    suffix: str
    prefix: str

    def joined(self, lookup: Lookup) -> Any:
        left, right, best_guess = self.left.table, self.right.table, self.options.best_guess
        decision = decide(lookup, self.options, self.left.contents, self.right.contents)
        decision = _keep(decision, self.how, best_guess, len(right))
        extra = {
            **decision.columns(lookup.ranking.methods),
            "candidate": spaced(self.right.columns).gather(or_null(decision.candidate)),
        }
        unmoved = np.array_equal(decision.left, np.arange(len(left)))
        return assemble(
            left,
            None if unmoved else or_null(decision.left),
            right,
            or_null(decision.right(best_guess)),
            pl.DataFrame({self.prefix + name: column for name, column in extra.items()}),
            self.suffix,
        )


def _pair_up(
    left: Any,
    right: Any,
    on: Any = None,
    left_on: Any = None,
    right_on: Any = None,
    exact: Any = None,
    how: str = "left",
    suffix: str = "_right",
    prefix: str = "match_",
    **options: Any,
) -> Pairing:
    require_one_of(how, HOWS, "how")
    settings = Options.of(options)
    tables = as_table(left, _SIDES[0]), as_table(right, _SIDES[1])
    keys = _read(tables, _key_names(on, left_on, right_on))
    equal = _read(tables, (_listed(exact),) * 2)
    blocks = _blocks(*equal) if _listed(exact) else (None, None)
    by_column = len(keys[0]) == len(keys[1]) > 1 and not settings.needs_one_text
    if by_column:
        lookup = look_up_records(keys[0], keys[1], settings, blocks)
    else:
        lookup = look_up(spaced(keys[0]), spaced(keys[1]), settings, blocks)
    ours, theirs = (
        Side(keys[at], distinct, tables[at], equal[at], blocks[at], by_column)
        for at, distinct in enumerate((lookup.left, lookup.right))
    )
    return Pairing(ours, theirs, lookup, settings, how, suffix, prefix)


#: The costly half of `join`, which a review does once for all its decisions.
pair_up = replaying(NAMES)(_pair_up)


def _listed(names: Any) -> list[Any]:
    return [] if names is None else list(names) if isinstance(names, list | tuple) else [names]


def _key_names(on: Any, left_on: Any, right_on: Any) -> tuple[list[Any], list[Any]]:
    both, left, right = map(_listed, (on, left_on, right_on))
    if both and not left and not right:
        return both, both
    if left and right and not both:
        return left, right
    raise InvalidInput("Name the key columns: either with on, or with both left_on and right_on.")


def _read(tables: tuple[Any, Any], names: tuple[list[Any], ...]) -> list[list[pl.Series]]:
    return [
        [read_column(table, name, side) for name in wanted]
        for table, wanted, side in zip(tables, names, _SIDES, strict=True)
    ]


def _blocks(left: list[pl.Series], right: list[pl.Series]) -> tuple[Array, Array]:
    """Number the combinations of the `exact` columns alike in both tables; -1 if any is blank."""
    both = pl.DataFrame(
        pl.concat([_written_like(ours, theirs), _written_like(theirs, ours)]).alias(str(at))
        for at, (ours, theirs) in enumerate(zip(left, right, strict=True))
    )
    blank = both.select(pl.any_horizontal(pl.all().is_null())).to_series().to_numpy()
    blocks = np.where(blank, -1, ranks(both))
    return blocks[: len(left[0])], blocks[len(left[0]) :]


def _written_like(column: pl.Series, other: pl.Series) -> pl.Series:
    """Beside numbers or dates, text is read as such: a CSV's 00731 is a workbook's 731."""
    texts = key_texts(column)
    if column.dtype != pl.String or not (other.dtype.is_numeric() or other.dtype.is_temporal()):
        return texts
    options = Options(methods=("identity", "regex"))
    rows = decide(look_up(column, other, options), options).right(best_guess=False)
    return key_texts(other).gather(or_null(rows)).fill_null(texts)


def _keep(decision: Decision, how: str, best_guess: bool, right_rows: int) -> Decision:
    right = decision.right(best_guess)
    if how == "full":
        unclaimed = np.setdiff1d(np.arange(right_rows), right)
        added = decisions.without_candidate(np.full(len(unclaimed), -1), decisions.RIGHT_ONLY)
        return decision.followed_by(added._replace(candidate=unclaimed))
    return decision if how == "left" else decision.take((right >= 0) == (how == "inner"))
