"""A recipe's verdicts, found again in today's tables."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from joinwright.errors import warn
from joinwright.matching.sides import Side

if TYPE_CHECKING:
    from joinwright.recipe import Recipe
    from joinwright.recipe.verdicts import Entry, Verdict


class Ruling(NamedTuple):
    """The right rows that were confirmed and rejected for one left key.

    An `answered` key gets no guess. `gone` holds its confirmed targets that are there no more.
    """

    confirmed: frozenset[int] = frozenset()
    rejected: frozenset[int] = frozenset()
    answered: bool = False
    gone: tuple["Entry", ...] = ()


def subjects(values: Iterable["Entry"], left: Side) -> dict[int, list["Entry"]]:
    """Those of a recipe's values that speak of each left key."""
    exact = {column.name for column in left.exact}
    found: dict[int, list[Entry]] = defaultdict(list)
    for value in values:
        if exact.issuperset(name for name, _ in value.cells):
            for key in left.keys_of(value):
                if len(left.holding(left.rows(key)[:1], value)):
                    found[key].append(value)
    return found


def ruling(recipe: "Recipe", values: Iterable["Entry"], block: int, right: Side) -> Ruling:
    """Every entry's rejections hold. Of their answers, that of the narrowest entry does."""

    def rows(target: "Entry") -> list[int]:
        keys = (key for key in right.keys_of(target) if right.key_blocks[key] == block)
        return [row for key in keys for row in right.holding(right.rows(key), target).tolist()]

    narrowest_last = sorted(values, key=lambda v: (len(v.cells), isinstance(v.key, tuple), repr(v)))
    verdicts: list[Verdict] = [recipe.verdict(value) for value in narrowest_last]
    answered = [at for at, verdict in enumerate(verdicts) if verdict.answered]
    found = {t: rows(t) for t in verdicts[answered[-1]].confirmed} if answered else {}
    denied = [{row for target in v.rejected for row in rows(target)} for v in verdicts]
    confirmed = frozenset().union(*found.values()).difference(*denied[max(answered, default=0) :])
    gone = tuple(sorted((target for target in found if not found[target]), key=repr))
    return Ruling(confirmed, frozenset().union(*denied) - confirmed, bool(answered), gone)


def rulings_of(recipe: "Recipe", left: Side, right: Side) -> dict[int, Ruling]:
    return {
        key: ruling(recipe, values, left.key_blocks[key], right)
        for key, values in subjects(recipe.verdicts, left).items()
    }


def warn_of_misfits(recipe: "Recipe", rulings: dict[int, Ruling], left: Side, right: Side) -> None:
    gone = [(key, target) for key in sorted(rulings) for target in rulings[key].gone]
    if gone:
        listed = "; ".join(f"{left.texts[key]!r:.80} -> {target}" for key, target in gone[:5])
        warn(
            f"The recipe confirms {len(gone):,} target(s) that the reference no longer has, and "
            f"nothing was matched in their place: {listed}{'; ...' * (len(gone) > 5)}. "
            "Restore them, or confirm others."
        )
    needed = {name for value in recipe.verdicts for name, _ in value.cells}
    if missing := sorted(needed - {column.name for column in left.exact}):
        warn(
            f"Some of the recipe's decisions hold within {', '.join(map(repr, missing))}, and were "
            "not applied. Join with those columns as `exact`."
        )
    for option, side in (("left_on", left), ("right_on", right)):
        names = recipe.options.get(option, side.columns)
        width = len(names) if isinstance(names, list | tuple) else 1
        if recipe.verdicts and width != len(side.columns):
            warn(
                f"The recipe's decisions were made with {option}={names!r}, and may not fit a key "
                f"of {len(side.columns)} column(s). Keep its keys, and add columns as `exact`."
            )
