"""Two tables side by side, on keys that are written differently."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from joinwright.errors import InvalidInput
from joinwright.matching import decide as decisions
from joinwright.matching.decide import Decision, decide, or_null
from joinwright.matching.distinct import spaced
from joinwright.matching.exact import in_blocks
from joinwright.matching.lookup import Lookup, look_up
from joinwright.matching.options import NAMES, Options, require_one_of
from joinwright.matching.records import look_up_records
from joinwright.matching.remembered import remembered
from joinwright.matching.sides import Side, right_side
from joinwright.tables.frames import Gathered
from joinwright.tables.whole import as_table, assemble
from joinwright.threads import threaded
from joinwright.verbs.index import listed, of_table, read_keys
from joinwright.verbs.replay import replaying

HOWS = ("left", "inner", "full", "anti")
_LEFT = "the left table"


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

    >>> import polars as pl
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
            "candidate": Gathered(self.right.whole_keys, or_null(decision.candidate)),
        }
        unmoved = np.array_equal(decision.left, np.arange(len(left)))
        return assemble(
            left,
            None if unmoved else or_null(decision.left),
            right,
            or_null(decision.right(best_guess)),
            {self.prefix + name: column for name, column in extra.items()},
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
    settings, table = Options.of(options), as_table(left, _LEFT)
    names, exact = key_names(on, left_on, right_on), listed(exact)
    keys, equal = (read_keys(table, some, _LEFT) for some in (names[0], exact))
    reference, blocks = in_blocks(equal, of_table(right, names[1], exact))
    by_column = len(keys) == len(reference.columns) > 1 and not settings.needs_one_text
    if by_column:
        lookup = look_up_records(keys, reference, settings, blocks)
    else:
        lookup = look_up(spaced(keys), reference, settings, blocks)
    ours = Side(keys, lookup.left, table, equal, blocks, by_column)
    theirs = reference.once(right_side, lookup.right, by_column)
    return Pairing(ours, theirs, lookup, settings, how, suffix, prefix)


#: The costly half of `join`, which a review does once for all its decisions.
pair_up = replaying(NAMES)(_pair_up)


def key_names(on: Any, left_on: Any, right_on: Any) -> tuple[list[Any], list[Any]]:
    both, left, right = map(listed, (on, left_on, right_on))
    if both and not left and not right:
        return both, both
    if left and right and not both:
        return left, right
    raise InvalidInput("Name the key columns: either with on, or with both left_on and right_on.")


def _keep(decision: Decision, how: str, best_guess: bool, right_rows: int) -> Decision:
    right = decision.right(best_guess)
    if how == "full":
        unclaimed = np.setdiff1d(np.arange(right_rows), right)
        added = decisions.without_candidate(np.full(len(unclaimed), -1), decisions.RIGHT_ONLY)
        return decision.followed_by(added._replace(candidate=unclaimed))
    return decision if how == "left" else decision.take((right >= 0) == (how == "inner"))
