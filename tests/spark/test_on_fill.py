from datetime import date, datetime
from random import Random

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import joinwright as jw
from joinwright import spark as jws
from joinwright.spark import dependencies, sampling
from joinwright.transformer import Prediction

NAMES = ["Ada Lovelace", "Alan Turing", "Grace Hopper", "Edsger Dijkstra", "Barbara Liskov"]
NAMES += ["Donald Knuth", "Frances Allen", "Niklaus Wirth"]
LOGINS = [f"{name[0]}.{name.split()[1]}".lower() for name in NAMES]
KEYS = ["k7", "k7", "k7", "p2", "p2", "p2", "w9", "w9", "w9"]
DAYS = [2, 5, 3, 7, 4, 9, 6, 8]
PRICES = {("tea", "S"): "2.10", ("tea", "L"): "3.45", ("pie", "S"): "4.80", ("pie", "L"): "7.15"}
TOWNS = [(f"k{n}", town) for n, town in enumerate(["Leeds", "York", "Hull", "Bath"])] * 8
TOWNS += [("k9", "Ely"), ("k9", "Wells")] * 2 + [("k9", None), ("k8", None), ("k1", " ")]


class Backwards:
    max_bytes = 100

    def predict(self, prompts):
        return [Prediction(prompt.value[::-1]) for prompt in prompts]


def emptied(values):
    return [None if row in (1, 5) else value for row, value in enumerate(values)]


def assert_same(found, wanted):
    assert_frame_equal(
        pl.DataFrame(found.toArrow()), wanted, check_row_order=False, check_exact=True
    )


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (
            [
                [*NAMES, "Anne Turing", "Greta Hopper", "Rózsa Péter", "Hoare, Tony"],
                [*LOGINS[:7], None, "a.turing2", None, None, None],
            ],
            {},
        ),
        ([NAMES, [*NAMES[:5], "Tony Hoare", *NAMES[6:]], emptied(LOGINS)], {}),
        ([NAMES, NAMES[::-1], emptied(LOGINS)], {"using": "c.0"}),
        ([KEYS, emptied([1 / 3] * 3 + [2 / 7] * 3 + [0.5] * 3)], {}),
        ([KEYS, emptied([datetime(2020, 1, 2, 3, 4)] * 3 + [datetime(2021, 5, 6)] * 6)], {}),
        ([[f"{3 * d}/{d}/2021" for d in DAYS], emptied([date(2021, d, 3 * d) for d in DAYS])], {}),
        ([[4, 7, 6, 14, 8, 18, 12, 16], emptied(DAYS)], {}),
        (zip(*TOWNS, strict=True), {}),
        (zip(*[(*k, v) for k, v in PRICES.items()] * 4, ("pie", "S", None), strict=True), {}),
        ([NAMES, emptied([name[::-1] for name in NAMES])], {"model": Backwards()}),
    ],
)
def test_gives_what_the_ordinary_verb_gives(on_spark, columns, options):
    table = pl.DataFrame({f"c.{at}": list(column) for at, column in enumerate(columns)})
    wanted = jw.fill(table, table.columns[-1], indicator="new", **options)
    assert wanted["new"].any()
    assert_same(jws.fill(on_spark(table), table.columns[-1], indicator="new", **options), wanted)


@pytest.mark.parametrize("key", ["customer", "region"])
def test_dependencies_count_the_rows_outside_the_sample(on_spark, monkeypatch, key):
    monkeypatch.setattr(sampling, "SIZE", 150)
    monkeypatch.setattr(dependencies, "_BATCH", 3000)
    monkeypatch.setattr(dependencies, "_LARGEST_GROUP", 100)
    chance, keys = Random(0), {"customer": 3000, "region": 6}[key]
    answers = ["".join(chance.sample("abcdefghijklmnop", 6)) for _ in range(keys)]
    rows = [(n, f"k{n % keys}", answers[n % keys]) for n in range(9000)]
    whole = pl.DataFrame(rows, ["number", key, "answer"], orient="row")
    table = whole.with_columns(pl.when(pl.col("number") % 7 > 0).then("answer"))
    for partitions in (1, 7):
        assert_same(jws.fill(on_spark(table, partitions), "answer", model="rules"), whole)


def test_a_recipe_keeps_the_rule_and_corrects_it(on_spark, capsys):
    recipe = jw.Recipe()
    table = pl.DataFrame({"name": NAMES, "login": emptied(LOGINS)})
    jws.fill(on_spark(table), "login", recipe=recipe).explain()
    assert "Python" not in capsys.readouterr().out
    recipe.confirm("Euclid", "euclid")
    new = pl.DataFrame({"name": ["Euclid", "Tony Hoare"], "login": ["", None]})
    filled = jws.fill(on_spark(new), recipe=recipe)
    assert_same(filled, new.with_columns(login=pl.Series(["euclid", "t.hoare"])))


def test_a_full_column_comes_back_as_it_is(on_spark):
    table = pl.DataFrame({"name": NAMES, "login": LOGINS, "tags": [[1]] * 8})
    assert_same(jws.fill(on_spark(table), "login"), table)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"column": "logn"}, jw.InvalidInput, "no column 'logn'"),
        ({"column": "login", "indicator": "Name"}, jw.InvalidInput, "already has a column"),
        ({"column": "login"}, jw.NoRuleFound, "has 2 filled cells"),
    ],
)
def test_refusals(on_spark, options, error, message):
    table = pl.DataFrame({"name": NAMES, "login": LOGINS[:2] + [None] * 6})
    with pytest.raises(error, match=message):
        jws.fill(on_spark(table), **options)
