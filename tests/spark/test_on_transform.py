from datetime import date, datetime
from decimal import Decimal
from random import Random

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import joinwright as jw
from joinwright import spark as jws
from joinwright.spark import sampling
from joinwright.transformer import Prediction
from joinwright.verbs import transform as verb

LOGINS = [("Ida Voss", "i.voss"), ("Leo Marsh", "l.marsh"), ("Wanda Ferro", "w.ferro")]
NAMES = ["Una Kemp", None, " ", "Kemp, Una", "Tim O'Dell", "Zoë van Dijk", "Euclid", "Una Kemp"]
PHONES = [(n, f"{n[:3]}-{n[3:]}") for n in map(str, Random(0).sample(range(10**6, 10**7), 8))]
SORTED = [(word, "".join(sorted(word))) for word in ("bracken", "dolphin", "journey")]
PRICES = [(1.5, "$1.50"), (1200.0, "$1,200.00"), (0.25, "$0.25")]
MONTHS = [("2020-03-09", "March 2020"), ("1999-11-30", "November 1999")]


def assert_same(found, wanted):
    assert_frame_equal(pl.DataFrame(found.toArrow()), wanted, check_row_order=False, abs_tol=1e-12)


def sorter():
    class Sorter:
        max_bytes = 128

        def predict(self, prompts):
            return [Prediction("".join(sorted(prompt.value)), 0.9) for prompt in prompts]

    return Sorter()


@pytest.mark.parametrize(
    ("columns", "examples", "options"),
    [
        ([NAMES], LOGINS, {}),
        ([NAMES], LOGINS[:1], {"min_confidence": 0.3}),
        ([["a,b,c", "d,e,f,g", "h"]], [("x,yy,z", "yy"), ("pp,q,rr", "q")], {"best_guess": True}),
        ([["Kemp", None], [31, 4]], [(("Voss", 17), "17-Voss"), (("Li", 58), "58-Li")], {}),
        ([["05/06/2021"]], [("03/03/2020", "March 2020")] * 2, {"day_first": True}),
        ([[5821.0, 0.5, float("nan"), 1e22]], PRICES, {}),
        ([[Decimal("12.50"), None]], PRICES, {}),
        ([[date(2021, 6, 5)]], MONTHS, {}),
        ([[datetime(2021, 6, 5), None]], MONTHS, {}),
        ([[datetime(2021, 6, 5), datetime(2021, 7, 5, 1, 2)]], MONTHS, {}),
        ([["a b", "c d"]], [("x y", "y\0x"), ("pq r", "r\0pq")], {}),
        ([NAMES], LOGINS, {"model": "transformer"}),
        ([["wasp", None]], SORTED, {"model": sorter()}),
    ],
)
def test_gives_what_the_ordinary_verb_gives(on_spark, columns, examples, options):
    values = pl.DataFrame({f"a.`{at}": column for at, column in enumerate(columns)})
    wanted = jw.transform(values, examples, **options)
    assert wanted["confidence"].count()
    assert_same(jws.transform(on_spark(values, 2), examples, **options), wanted)


def test_a_rule_and_its_confidence_run_without_python_or_a_shuffle(spark, capsys):
    people = spark.range(5).selectExpr("id", "concat('Una Kemp', repeat('e', id)) AS name")
    found = jws.transform(people, LOGINS, columns="Name", prefix="login_")
    assert found.columns == ["id", "name", "login_output", "login_confidence", "login_method"]
    assert found.where("id = 2").first().login_output == "u.kempee"
    found.explain()
    plan = capsys.readouterr().out
    assert "regexp_extract" in plan
    assert not any(word in plan for word in ("Python", "Arrow", "Exchange"))


def test_a_sample_is_bounded_and_the_same_in_any_partitions(spark, monkeypatch):
    monkeypatch.setattr(sampling, "SIZE", 20)
    # So heavy a value that the first share of the hashes holds too few others.
    texts = spark.range(5000).selectExpr("string(least(id, 99)) AS t0")
    one, seven = (sampling.sample(texts.repartition(count)) for count in (1, 7))
    assert (one.rows.n_unique(), one.is_whole) == (21, False)
    assert_frame_equal(one.rows, seven.rows)


def test_the_transformer_is_asked_about_values_outside_the_sample(on_spark, monkeypatch):
    monkeypatch.setattr(sampling, "SIZE", 5)
    monkeypatch.setattr(verb, "load_predictor", sorter)
    monkeypatch.setattr(verb, "_record", lambda *_: verb.Reliability(8, 1, 1, 0.9))
    values = pl.DataFrame({"v": [*map(str, range(5550100, 5550400)), "wasp", "moth"]})
    with pytest.warns(jw.JoinwrightWarning, match="set aside"):
        found = jws.transform(on_spark(values), PHONES + SORTED)
    asked = found.where("method = 'transformer'").collect()
    assert sorted(row.output for row in asked) == ["apsw", "hmot"]


def test_a_recipe_keeps_the_rule_and_corrects_it(on_spark):
    values, recipe = pl.DataFrame({"name": NAMES}), jw.Recipe()
    jws.transform(on_spark(values), LOGINS, recipe=recipe)
    assert recipe.rule == jw.learn(LOGINS, inputs=values)
    recipe.confirm("Euclid", "euclid")
    recipe.reject("Una Kemp", "u.kemp")
    assert_same(jws.transform(on_spark(values), recipe=recipe), jw.transform(values, recipe=recipe))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "nam"}, "already has a column 'Output'"),
        ({"columns": "nam", "prefix": "_"}, "no column 'nam'"),
        ({}, "reads 1 column"),
        ({"min_confidence": 7}, "from 0 to 1"),
        ({"model": "gpt", "columns": "name", "prefix": "_"}, "not a model"),
    ],
)
def test_bad_arguments(on_spark, options, message):
    with pytest.raises(jw.InvalidInput, match=message):
        jws.transform(on_spark(pl.DataFrame({"name": NAMES, "Output": 1})), LOGINS, **options)


def test_only_whole_spark_frames_are_taken(spark):
    with pytest.raises(jw.InvalidInput, match="not list"):
        jws.transform(NAMES, LOGINS)
    with pytest.raises(jw.InvalidInput, match="foreachBatch"):
        jws.transform(spark.readStream.format("rate").load(), LOGINS)
