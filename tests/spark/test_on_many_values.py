"""Joins of several batches, which are made small here, and of several shards."""

import subprocess
import sys
from pathlib import Path
from random import Random

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import joinwright as jw
from joinwright import spark as jws
from joinwright.matching import batches
from joinwright.spark import pairs, tallies

SYLLABLES = "ba cor del fen gu har ix jo kel lum mor na os pra qui ren sul ta ur vin wes yo".split()
TRADES = "Supply Works Mills Foods Labs Press Freight Dental North South".split()


def firms(values, targets):
    """Names that are often alike, and misspellings of them. A tenth have no target."""
    chance = Random(0)
    words = ["".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(targets // 4)]
    names = {" ".join([*chance.sample(words, 2), chance.choice(TRADES)]) for _ in range(targets)}
    names = sorted(names | {f"{name.rsplit(' ', 1)[0]} West" for name in sorted(names)[::9]})
    known = chance.sample(names, len(names) * 9 // 10)

    def slip(name):
        at = chance.randrange(1, len(name) - 1)
        return chance.choice([name.upper(), name[:at] + name[at + 1 :], name.rsplit(" ", 1)[0]])

    left = pl.DataFrame({"name": [slip(name) for name in chance.choices(names, k=values)]})
    return left.with_row_index("order").cast({"order": pl.Int64}), pl.DataFrame({"name": known})


def joined(on_spark, left, right, partitions=2, **options):
    found = jws.join(on_spark(left, partitions), on_spark(right, partitions), "name", **options)
    return pl.DataFrame(found.toArrow()).sort(pl.all())


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 800)
    monkeypatch.setattr(tallies, "_BATCHES_A_PART", 2)


@pytest.mark.parametrize(("partitions", "cardinality"), [(1, "m:1"), (7, "m:1"), (7, "1:1")])
def test_broadcast_gives_the_answer_of_one_machine(on_spark, partitions, cardinality):
    left, right = firms(3000, 2000)
    wanted = jw.join(left, right, "name", cardinality=cardinality).sort(pl.all())
    assert wanted["match_status"].n_unique() >= 4
    found = joined(on_spark, left, right, partitions, cardinality=cardinality)
    assert_frame_equal(found, wanted, check_exact=True)


def test_sharded_agrees_with_one_machine_in_any_partitions(on_spark):
    left, right = firms(1500, 30_000)
    wanted = jw.join(left, right, "name")
    one, seven = (joined(on_spark, left, right, count, shard_size=11_000) for count in (1, 7))
    assert_frame_equal(one, seven, check_exact=True)
    assert one["name_right"].eq_missing(wanted["name_right"]).mean() >= 0.995


@pytest.mark.parametrize(("taught", "shard_size"), [(True, 10_000), (False, 700)])
def test_a_rule_is_settled_once_for_all_batches(on_spark, taught, shard_size):
    names = firms(0, 1500)[1]["name"].to_list()
    logins = {name: f"{name.split()[1]}_{name[:3]}".lower() for name in names}
    left, right = pl.DataFrame({"name": names}), pl.DataFrame({"name": logins.values()}).unique()
    recipe = jw.Recipe(examples=list(logins.items())[:3] if taught else None)
    found = joined(on_spark, left, right, recipe=recipe, shard_size=shard_size)
    assert (found["name_right"] == found["name"].replace(logins)).sum() > 0.99 * len(names)
    assert (recipe.rule is not None) == taught


def test_one_date_shows_the_day_order_of_its_whole_column(on_spark):
    days = [(d, m, y) for d in range(1, 13) for m in range(1, 13) for y in range(2001, 2009)]
    left = pl.DataFrame({"name": [f"{d}/{m}/{y}" for d, m, y in [*days, (25, 1, 2001)]]})
    right = pl.DataFrame({"name": [f"{m}-{d}-{y}" for d, m, y in [*days, (25, 1, 2001)]]})
    found = joined(on_spark, left, right, shard_size=400)
    assert set(found["name", "name_right"].rows()) == set(
        zip(left["name"], right["name"], strict=True)
    )


def test_a_long_chain_of_likely_pairs_is_one_group(spark):
    chain = spark.range(24).selectExpr("id DIV 2 AS value", "(id + 1) DIV 2 * 5 % 13 AS target")
    apart = spark.createDataFrame([(50, 21), (50, 20), (51, 30)], chain.schema)
    labels = dict(pairs._connected(chain.union(apart)).collect())
    assert labels == dict.fromkeys(range(13), 0) | {20: 20, 21: 20}


def test_executors_in_processes_of_their_own(tmp_path):
    left, right = firms(700, 1000)
    left.write_parquet(tmp_path / "left")
    right.write_parquet(tmp_path / "right")
    program = """if True:
        import sys
        from benchmarks.spark_session import local_session
        from joinwright import spark as jws
        spark = local_session("local-cluster[2,1,1024]", java="-XX:TieredStopAtLevel=1")
        left, right = (spark.read.parquet(f"{sys.argv[1]}/{side}") for side in ("left", "right"))
        jws.join(left, right, "name").write.parquet(f"{sys.argv[1]}/joined")
    """
    subprocess.run(
        [sys.executable, "-c", program, tmp_path], cwd=Path(__file__).parents[2], check=True
    )
    found = pl.read_parquet(tmp_path / "joined" / "*.parquet").sort("order")
    assert_frame_equal(found, jw.join(left, right, "name"), check_exact=True)


def test_records_in_several_batches_nearly_agree_with_one_machine(on_spark):
    left, right = (
        table.with_columns(pl.col("name").str.splitn(" ", 2).struct.unnest()).drop("name")
        for table in firms(2000, 2000)
    )
    keys = ["field_0", "field_1"]
    found = pl.DataFrame(jws.join(on_spark(left), on_spark(right), keys).toArrow()).sort("order")
    wanted = jw.join(left, right, keys)
    assert found["field_1_right"].eq_missing(wanted["field_1_right"]).mean() >= 0.98
