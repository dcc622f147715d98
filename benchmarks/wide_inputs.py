"""The wide benchmark's inputs: generated from a seed, and used for no training.

from wide_inputs import LOOKUPS, generate
task = generate(LOOKUPS["titles"], 100_000)
jw.join(task.table, task.reference, **task.options)
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import polars as pl
import wide_words as made
from numpy.random import Generator
from wide_words import pick, sometimes, typo


@dataclass(frozen=True)
class Task:
    table: pl.DataFrame
    #: The right table of a lookup. For other verbs, the truth, which they are not shown.
    reference: pl.DataFrame
    options: dict = field(default_factory=dict)


Maker = Callable[[Generator, int], Task]


def generate(make: Maker, rows: int, seed: int = 0) -> Task:
    return make(np.random.default_rng([seed, rows]), rows)


def _distinct(make, rng: Generator, count: int, by=lambda texts: texts) -> pl.Series:
    found = pl.Series(dtype=pl.String)
    while len(found) < count:
        found = pl.concat([found, make(rng, count + count // 4)])
        found = found.filter(by(found).is_first_distinct())
    return found.gather(rng.permutation(len(found))[:count])


def _lookup(rng: Generator, rows: int, values: pl.Series, targets: pl.Series) -> Task:
    """Rows with one `id` are one thing. The first `rows` are on the right, the last on the left."""
    left, right = (pl.DataFrame({"key": keys}).with_row_index("id") for keys in (values, targets))
    return Task(left.tail(rows)[rng.permutation(rows)], right.head(rows), {"on": "key"})


def _pool(make, rng: Generator, rows: int, **how) -> pl.Series:
    """Enough things for a fifth of the left rows to be missing on the right."""
    return _distinct(make, rng, rows + rows // 5, **how)


def titles(rng: Generator, rows: int) -> Task:
    targets = _pool(made.titles, rng, rows)
    values = sometimes(rng, 0.4, targets.str.replace(" - .*", ""), targets)
    values = sometimes(rng, 0.3, values.str.replace(r" with \w+ Technology", ""), values)
    values = sometimes(rng, 0.3, values.str.replace(r"^(\w+ \w+) (\w+) (.*)", "$1 $3 ($2)"), values)
    values = sometimes(rng, 0.2, pick(rng, "NEW |Genuine |Sale: ", len(values))) + values
    values = sometimes(rng, 0.4, typo(rng, values), values)
    return _lookup(rng, rows, sometimes(rng, 0.2, values.str.to_lowercase(), values), targets)


def addresses(rng: Generator, rows: int) -> Task:
    targets = _pool(made.addresses, rng, rows)
    short = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Drive": "Dr", "Lane": "Ln"}
    short |= {"Boulevard": "Blvd", "Apartment": "Apt", "North ": "N ", "West ": "W "}
    values = sometimes(rng, 0.6, targets.str.replace_many(short), targets)
    values = sometimes(rng, 0.4, typo(rng, values), values)
    values = sometimes(rng, 0.4, values.str.replace_all(",", ""), values)
    return _lookup(rng, rows, sometimes(rng, 0.3, values.str.to_uppercase(), values), targets)


def codes(rng: Generator, rows: int) -> Task:
    targets = _pool(made.codes, rng, rows)
    values = targets.str.head(2) + pick(rng, "|-| |/|.", len(targets)) + targets.str.slice(3)
    values = sometimes(rng, 0.4, values.str.to_lowercase(), values)
    return _lookup(rng, rows, sometimes(rng, 0.1, "#" + values, values), targets)


def chinese(rng: Generator, rows: int) -> Task:
    """People, spaced or with a title, and firms with their legal form cut or their city moved."""

    def names(rng: Generator, count: int) -> pl.Series:
        return sometimes(rng, 0.5, made.chinese_people(rng, count), made.chinese_firms(rng, count))

    targets = _pool(names, rng, rows)
    values = sometimes(rng, 0.3, targets.str.replace("^(.)(..?)$", "$1 $2"), targets)
    values = sometimes(rng, 0.3, values.str.replace("^...?$", "${0}先生"), values)
    values = sometimes(
        rng, 0.3, values.str.replace("^(..)(...)(.+司)$", "${2}（${1}）${3}"), values
    )
    values = sometimes(rng, 0.4, values.str.replace("有限公司", "公司"), values)
    return _lookup(
        rng, rows, sometimes(rng, 0.3, values.str.replace("有限公司", ""), values), targets
    )


def firms(rng: Generator, rows: int) -> Task:
    names = _pool(made.firms, rng, rows, by=lambda names: names.str.replace("& ", ""))
    form = pick(rng, " Limited| Incorporated| LLC| Corporation", len(names))
    short = form.str.replace_many(["Limited", "Incorporated", "oration"], ["Ltd", "Inc.", "."])
    values = sometimes(rng, 0.4, typo(rng, names), names) + sometimes(rng, 0.7, short)
    values = sometimes(rng, 0.3, values.str.to_uppercase(), values)
    return _lookup(rng, rows, values, names + form)


def duplicates(rng: Generator, rows: int) -> Task:
    """A ledger in which each spelling stands a hundred times on average, against its vendors."""
    task = firms(rng, max(rows // 100, 10))
    drawn = pick(rng, pl.int_range(task.table.height, eager=True), rows)
    return replace(task, table=task.table[drawn])


def strangers(rng: Generator, rows: int) -> Task:
    """Two lists of firms with words in common, and no firm."""
    task = firms(rng, 2 * rows)
    left = task.table.filter(pl.col("id") >= rows).head(rows)
    return replace(task, table=left, reference=task.reference.head(rows))


def _login(name):
    return (name.str.head(2) + "." + name.str.extract(r" (\w+)$")).str.to_lowercase()


def taught(rng: Generator, rows: int) -> Task:
    """Names against logins, with five examples."""
    names = _pool(made.people, rng, rows + 5, by=_login)
    task = _lookup(rng, rows, names[5:], _login(names[5:]))
    examples = list(zip(names[:5], _login(names[:5]), strict=True))
    return replace(task, options=task.options | {"examples": examples})


def records(rng: Generator, rows: int) -> Task:
    """A join on three columns, with a typo in a third of the cells."""
    task, count = firms(rng, rows), rows + rows // 5
    more = pl.DataFrame({"contact": made.people(rng, count), "address": made.addresses(rng, count)})
    slipped = [sometimes(rng, 0.3, typo(rng, cells), cells).alias(cells.name) for cells in more]
    left = task.table.hstack(pl.DataFrame(slipped)[task.table["id"]])
    return Task(left, task.reference.hstack(more.head(rows)), {"on": ["key", *more.columns]})


def _firms_with(rng: Generator, rows: int, **options) -> Task:
    task = firms(rng, rows)
    return replace(task, options=task.options | options)


LOOKUPS: dict[str, Maker] = {
    **{
        make.__name__: make
        for make in (titles, addresses, codes, chinese, duplicates, strangers, taught, firms)
    },
    "records": records,
    "exact": partial(_firms_with, exact="id"),
    "one-to-one": partial(_firms_with, cardinality="1:1"),
}


def _spellings(lookup: Maker, rng: Generator, rows: int) -> Task:
    """Both sides of a lookup in one column."""
    task = lookup(rng, rows)
    both = pl.concat([task.table, task.reference]).sort("id", maintain_order=True)
    both = both[rng.permutation(rows)]
    return Task(both.select("key"), both.select("id"))


GROUPS: dict[str, Maker] = {
    make.__name__: partial(_spellings, make)
    for make in (titles, addresses, codes, chinese, duplicates, firms)
}


def _days(rng: Generator, count: int) -> pl.Series:
    return pl.Series(rng.integers(0, 20_000, count)).cast(pl.Date).dt.to_string("%d/%m/%Y")


_KEY = pl.col("key")
#: How each column is made, and its rewriting as one would write it in Polars.
BY_HAND = {
    "names": (made.people, _login(_KEY)),
    "titles": (made.titles, _KEY.str.replace(r"^(\w+) \w+ (\w+) .*", "$2 ($1)")),
    "addresses": (made.addresses, _KEY.str.extract(r", (\w+ \d+)$").str.to_uppercase()),
    "codes": (made.codes, _KEY.str.slice(3) + "/" + _KEY.str.head(2).str.to_lowercase()),
    "chinese": (made.chinese_people, _KEY.str.head(1) + "老师"),
    "dates": (_days, _KEY.str.to_date("%d/%m/%Y").dt.to_string("%B %-d, %Y")),
}


def _rewriting(name: str, rng: Generator, rows: int) -> Task:
    make, by_hand = BY_HAND[name]
    pairs = pl.DataFrame({"key": make(rng, rows + 10)}).with_columns(output=by_hand)
    return Task(pairs[10:, ["key"]], pairs[10:, ["output"]], {"examples": pairs[:10].rows()})


REWRITES: dict[str, Maker] = {name: partial(_rewriting, name) for name in BY_HAND}


def _orders(rng: Generator, rows: int) -> pl.DataFrame:
    """Rules give login and total, and the postcode gives the city, which gives the region."""
    names, area = made.people(rng, rows), rng.integers(max(rows // 50, 8), size=rows)
    quantity, cents = rng.integers(1, 20, rows), rng.integers(100, 50_000, rows)
    return pl.DataFrame(
        {
            "id": "R" + pl.int_range(rows, eager=True).cast(pl.String).str.zfill(8),
            "name": names,
            "login": _login(names),
            "postcode": pl.Series(area + 10_000).cast(pl.String),
            "city": made.vocabulary("town", 4_000).gather(area // 2 % 4_000),
            "region": made.vocabulary("region", 200).gather(area // 2 % 4_000 // 20),
            "quantity": quantity,
            "price": cents / 100,
            "total": quantity * cents / 100,
            "day": pl.Series(rng.integers(18_000, 20_000, rows)).cast(pl.Date).cast(pl.String),
        }
    )


#: Each column that is emptied, and its filling as one would write it in Polars.
FILLED_BY_HAND = {
    "login": _login(pl.col("name")),
    "city": pl.col("city").drop_nulls().first().over("postcode"),
}


def _gaps(column: str, rng: Generator, rows: int) -> Task:
    """Three cells in ten are emptied, in one column of ten."""
    table = _orders(rng, rows)
    emptied = table.with_columns(pl.when(pl.int_range(rows) % 10 > 2).then(column))
    return Task(emptied, table.select(column), {"column": column})


GAPS: dict[str, Maker] = {column: partial(_gaps, column) for column in FILLED_BY_HAND}


def orders(rng: Generator, rows: int) -> Task:
    """One cell in a hundred is wrong, in each of four columns of ten."""
    table = _orders(rng, rows)
    mistakes = {
        "login": pl.col("login").str.replace(".", "_", literal=True),
        "city": pl.col("city") + "x",
        "total": pl.col("total") + 10,
        "day": pl.col("day").str.replace_all("-", "/"),
    }
    wrong = {name: pl.int_range(rows) % 100 == turn for turn, name in enumerate(mistakes)}
    spoiled = table.with_columns(
        pl.when(wrong[name]).then(mistake).otherwise(name).alias(name)
        for name, mistake in mistakes.items()
    )
    cells = [pl.select(row=at.arg_true(), column=pl.lit(name)) for name, at in wrong.items()]
    return Task(spoiled, pl.concat(cells))


MISTAKES: dict[str, Maker] = {"orders": orders}
