"""Each value's target."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from joinwright.matching.decide import decide, or_null
from joinwright.matching.distinct import as_key
from joinwright.matching.lookup import look_up
from joinwright.matching.options import MIN_CONFIDENCE, Options
from joinwright.matching.remembered import remembered
from joinwright.matching.sides import Side, right_side
from joinwright.tables.frames import Columns, Gathered, frame_like, to_series
from joinwright.threads import threaded
from joinwright.verbs.index import of_targets
from joinwright.verbs.replay import replaying


@threaded
@replaying()
def match(
    values: Any,
    targets: Any,
    *,
    examples: Any = None,
    min_confidence: float = MIN_CONFIDENCE,
    best_guess: bool = False,
    cardinality: str = "m:1",
    methods: str | Sequence[str] | None = None,
    model: Any = "auto",
    day_first: bool | None = None,
    decimal: str | None = None,
    llm: Any = None,
    semantic: bool | str | PathLike[str] = False,
    selector: str | PathLike[str] | None = None,
    aliases: Any = None,
    edit_bounds: tuple[int, int] | None = None,
    recipe: Any = None,
    threads: int | None = None,
) -> Any:
    """Find the target that each value stands for.

    Gives one row for each value, in order, with the columns `value`, `match`, `confidence`,
    `status`, `method`, `candidate` and `runner_up`. `candidate` is the best target, and
    `confidence` the probability that it is right. `match` is the candidate where the status is
    `matched`, or everywhere with `best_guess`. With `m` on the right of the `cardinality`, a value
    has a row for each of its matches. `recipe` is a `Recipe`, or the path of one.

    The result is a table of the library that `values` belongs to; Polars for a list.

    >>> found = match(["ACME Corp.", "Initech"], ["Acme Corporation", "Globex"])
    >>> found.select("match", "status").rows()
    [('Acme Corporation', 'matched'), (None, 'no_match')]
    """
    options = Options(
        examples=examples,
        min_confidence=min_confidence,
        best_guess=best_guess,
        cardinality=cardinality,
        methods=methods,
        model=model,
        day_first=day_first,
        decimal=decimal,
        llm=llm,
        semantic=semantic,
        selector=selector,
        aliases=aliases,
        edit_bounds=edit_bounds,
        recipe=recipe,
    )
    left, reference = as_key(to_series(values, "values")), of_targets(targets)
    lookup = look_up(left, reference, options)
    right, theirs = reference.texts, reference.once(right_side, lookup.right)
    lookup = remembered(lookup, options, Side([left], lookup.left), theirs)
    decision = decide(lookup, options)
    result: Columns = {
        "value": left.gather(decision.left),
        "match": Gathered(right, or_null(decision.right(options.best_guess))),
        **decision.columns(lookup.ranking.methods),
        "candidate": Gathered(right, or_null(decision.candidate)),
        "runner_up": Gathered(right, or_null(decision.runner_up)),
    }
    return frame_like(result, values, keep_index=True)
