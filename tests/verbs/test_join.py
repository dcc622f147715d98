import datetime
import itertools
import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import joinwright as jw
from joinwright.matching.assign import assign
from joinwright.training.scorer import domains, slips

ORDERS = {"client": ["Hallam Quary", None, "HALLAM QUARRY", "Zed Bikes"], "id": [1, 2, 3, 4]}
CLIENTS = {"name": ["Juniper Freight", "Hallam Quarry"], "id": [10, 20]}
KEYS = {"left_on": "client", "right_on": "name"}
ADDED = ["match_confidence", "match_status", "match_method", "match_candidate"]


def pairs(joined):
    return joined.select("id", "id_right", "match_status").rows()


def tables(left, right, **more):
    return (
        pl.DataFrame({"k": side, **{name: both[at] for name, both in more.items()}}).with_row_index(
            "id"
        )
        for at, side in enumerate((left, right))
    )


@pytest.mark.parametrize("left", [pl.DataFrame, pd.DataFrame, pa.table])
@pytest.mark.parametrize("right", [pl.DataFrame, pd.DataFrame, pa.table])
def test_each_left_row_comes_back_once_in_the_left_kind_of_table(left, right):
    joined = jw.join(left(ORDERS), right(CLIENTS), **KEYS)
    assert type(joined) is type(left(ORDERS))
    joined = pl.DataFrame(joined)
    assert joined.columns == ["client", "id", "name", "id_right", *ADDED]
    assert joined["id_right"].dtype == pl.Int64
    assert joined["id_right"].to_list() == [20, None, 20, None]


@pytest.mark.parametrize(
    ("how", "wanted"),
    [
        ("inner", [(1, 20, "matched"), (3, 20, "matched")]),
        ("anti", [(2, None, "blank"), (4, None, "no_match")]),
        (
            "full",
            [
                *[(1, 20, "matched"), (2, None, "blank"), (3, 20, "matched")],
                *[(4, None, "no_match"), (None, 10, "right_only")],
            ],
        ),
    ],
)
def test_how(how, wanted):
    assert pairs(jw.join(pl.DataFrame(ORDERS), pl.DataFrame(CLIENTS), **KEYS, how=how)) == wanted


@pytest.mark.parametrize(
    ("cardinality", "wanted"),
    [
        (
            "m:1",
            [(0, None, "ambiguous"), (1, None, "ambiguous"), (2, 2, "matched"), (3, 2, "matched")],
        ),
        (
            "1:1",
            [(0, None, "ambiguous"), (1, None, "ambiguous"), (2, None, "taken"), (3, 2, "matched")],
        ),
        (
            "1:m",
            [
                (0, None, "taken"),
                (1, 0, "matched"),
                (1, 1, "matched"),
                (2, None, "taken"),
                (3, 2, "matched"),
            ],
        ),
        ("m:m", [(a, b, "matched") for a, b in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 2), (3, 2)]]),
    ],
)
def test_cardinality_counts_rows(cardinality, wanted):
    left, right = tables(
        ["Hallam Quary", "Hallam Quarry", "Juniper Frieght", "Juniper Freight"],
        ["Hallam Quarry", "Hallam Quarry", "Juniper Freight"],
    )
    assert pairs(jw.join(left, right, "k", cardinality=cardinality)) == wanted


def test_one_to_one_settles_a_tie_by_elimination_but_never_by_chance():
    left, right = tables(["T. Okonjo", "Temi Okonjo"], ["Tunde Okonjo", "Temi Okonjo"])
    assert jw.join(left, right, "k", cardinality="1:1")["id_right"].to_list() == [0, 1]
    left, right = tables(["T. Okonjo", "Okonjo, T"], ["Tunde Okonjo", "Temi Okonjo"])
    assert set(jw.join(left, right, "k", cardinality="1:1")["match_status"]) == {"ambiguous"}


@pytest.mark.parametrize("seed", range(20))
def test_the_assignment_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    value, target = np.nonzero(rng.random((3, 3)) < 0.7)
    gain, supply, demand = (
        rng.integers(1, 20, len(value)),
        rng.integers(1, 3, 3),
        rng.integers(1, 3, 3),
    )

    def allowed(taken):
        return (np.bincount(value, taken, 3) <= supply).all() and (
            np.bincount(target, taken, 3) <= demand
        ).all()

    options = itertools.product(
        *(range(most + 1) for most in np.minimum(supply[value], demand[target]))
    )
    taken = assign(value, target, gain, supply, demand)
    assert allowed(taken)
    assert taken @ gain == max(gain @ option for option in options if allowed(option))


@pytest.mark.parametrize("cardinality", ["m:1", "1:1", "1:m"])
def test_twenty_thousand_equal_keys(cardinality):
    table = pl.DataFrame({"k": ["same"] * 20_000})
    joined = jw.join(table, table, "k", cardinality=cardinality, how="inner")
    assert joined.height == 20_000


def test_a_join_past_the_row_limit_is_refused():
    table = pl.DataFrame({"k": ["same"] * 20_000})
    with pytest.raises(jw.JoinwrightError, match="400,000,000 rows"):
        jw.join(table, table, "k", cardinality="m:m")


@pytest.mark.parametrize("on", ["k", ["k", "c"]])
@pytest.mark.parametrize("how", ["left", "full"])
@pytest.mark.parametrize(("left", "right"), [([], []), (["a"], []), ([], ["a"]), ([None], [None])])
def test_empty_tables(left, right, how, on):
    ours, theirs = (t.cast({"k": pl.String}) for t in tables(left, right, c=(left, right)))
    joined = jw.join(ours, theirs, on, how=how, exact="c")
    assert joined.height == len(left) + len(right) * (how == "full")
    assert "matched" not in joined["match_status"]


def test_a_wrong_name_lists_the_nearest():
    with pytest.raises(jw.JoinwrightError, match=r"clint.*client"):
        jw.join(pl.DataFrame(ORDERS), pl.DataFrame(CLIENTS), left_on="clint", right_on="name")
    with pytest.raises(jw.JoinwrightError, match="left_on and right_on"):
        jw.join(pl.DataFrame(ORDERS), pl.DataFrame(CLIENTS), left_on="client")


def test_chained_joins_do_not_clash():
    once = jw.join(pl.DataFrame(ORDERS), pl.DataFrame(CLIENTS), **KEYS)
    twice = jw.join(once, pl.DataFrame(CLIENTS), **KEYS)
    assert twice.width == once.width + 6
    assert twice.select(once.columns).equals(once)


def test_exact_columns_restrict_the_search_before_it_prunes():
    shops = list(range(500))
    left, right = tables(
        ["Hallam Quary"] * 502,
        ["Hallam Quarry"] * 500,
        shop=([*shops, None, 777], [float(s) for s in shops]),
    )
    joined = jw.join(left, right, "k", exact="shop")
    assert joined["id_right"].to_list() == [*shops, None, None]
    assert joined["match_status"][-2:].to_list() == ["blank", "no_match"]


def test_unequal_numbers_of_columns_are_joined_with_a_space():
    left = pl.DataFrame({"first": ["Tunde", None], "last": ["Okonjo", "Hallam"]})
    right = pl.DataFrame({"name": ["Okonjo, Tunde", "Hallam", "Temi Okonjo"]})
    joined = jw.join(left, right, left_on=["first", "last"], right_on="name")
    assert joined["name"].to_list() == ["Okonjo, Tunde", "Hallam"]


def test_other_columns_tell_namesakes_apart_and_a_missing_cell_is_no_evidence():
    left, right = tables(
        ["Tunde Okonjo", "Tunde Okonjo", "Tunde Okonjo", "Ivy Lamm", "Ray Moss"],
        ["Tunde Okonjo", "Tunde Okonjo", "Ivy Lamb", "Kit Harrow", "Lena Dahl"],
        born=(
            ["4 May 1980", "1 June 1991", None, None, "2 July 1975"],
            ["1991-06-01", "1980-05-04", "1966-01-09", "1975-07-02", "1999-09-09"],
        ),
        town=(
            ["Caddon", "Caddon", "Caddon", "Essary", "Lorrin"],
            ["Caddon", "Caddon", "Essary", "Vexley", "Lorrin"],
        ),
    )
    joined = jw.join(left, right, ["k", "born", "town"])
    assert joined["id_right"].to_list() == [1, 0, None, 2, None]
    assert joined["match_status"][2] == "ambiguous"


@pytest.mark.parametrize("count", [12, 60, 2000])
def test_a_missing_record_does_not_match_its_sibling(count):
    rng = random.Random(count)
    clients = [f"{domains.word(rng)} Freight" for _ in range(count // 4)]
    rows = [(f"INV-{n:06}", clients[n // 4], f"{clients[n // 4][:4]}ton") for n in range(count)]
    right = pl.DataFrame(rows, ["invoice", "client", "town"], orient="row").with_row_index("id")
    typos = pl.Series([slips.typo(client, rng) for client in right["client"]])
    joined = jw.join(
        right.with_columns(client=typos), right.filter(pl.col("id") % 3 > 0), right.columns[1:]
    )
    found = joined.drop_nulls("id_right")
    assert found["id_right"].equals(found["id"])
    assert found.height >= 0.99 * (count - count // 3 - 1)


NAMES = st.sampled_from(
    [
        "Hallam Quarry",
        "hallam quarry",
        "Hallam Quary",
        "T. Okonjo",
        "Temi Okonjo",
        "Tunde Okonjo",
        "",
        None,
    ]
)
TABLES = st.lists(st.tuples(NAMES, st.sampled_from(["Caddon", "Essary", None])), max_size=7).map(
    lambda rows: pl.DataFrame(
        rows, {"k": pl.String, "town": pl.String}, orient="row"
    ).with_row_index("id")
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    TABLES,
    TABLES,
    st.sampled_from(["m:1", "1:1", "1:m", "m:m"]),
    st.sampled_from(["k", ["k", "town"]]),
)
def test_the_contract_holds_for_any_tables(left, right, cardinality, on):
    before = left.clone(), right.clone()
    joined = jw.join(left, right, on, cardinality=cardinality)
    assert left.equals(before[0]) and right.equals(before[1])
    rows = joined["id"] if cardinality.endswith("1") else joined["id"].unique(maintain_order=True)
    assert rows.to_list() == left["id"].to_list()
    if cardinality.startswith("1"):
        assert joined["id_right"].drop_nulls().is_unique().all()
    turned = jw.join(left.reverse(), right.reverse(), on, cardinality=cardinality)
    assert turned.sort("id", "id_right").equals(joined.sort("id", "id_right"))


@pytest.mark.parametrize(
    "cells",
    [
        {"town": (["Caddon", "Essary"], ["Lorrin", "Essary"])},
        {"town": (["Caddon", "Essary"],) * 2, "year": ([2021, 2020], [2022, 2020])},
        {"town": (["Caddon", "Essary"],) * 2, "ref": (["A-101", "B-7"], ["A-102", "B-7"])},
    ],
)
def test_one_rare_name_does_not_outweigh_a_column_that_differs(cells):
    names = ["Hallam Quarry", "Juniper Freight"]
    joined = jw.join(*tables(names, names, **cells), ["k", *cells])
    assert joined["id_right"].to_list() == [None, 1]


def test_many_to_many_gives_every_spelling_and_no_other_thing():
    targets = [
        "Hallam Quarry",
        "HALLAM QUARRY",
        "Hallam Quary",
        "Hallam Quarry Museum",
        "Hallam Quarry 2",
        "Hallam Dairy",
    ]
    assert sorted(jw.match(["Hallam Quarry"], targets, cardinality="m:m")["match"]) == sorted(
        targets[:3]
    )


def test_a_best_guess_never_leaves_its_block():
    left, right = tables(["Hallam Quarry", "Zed"], ["Hallam Quarry"], shop=([1, 2], [2]))
    assert jw.join(left, right, "k", exact="shop", best_guess=True)["id_right"].to_list() == [
        None,
        0,
    ]


@pytest.mark.parametrize(
    ("ours", "theirs", "wanted"),
    [
        ((None, "Hull"), [("Globex", "Hull"), ("Acme", "Leeds")], None),
        ((None, "Hull"), [(None, "Hull"), ("Acme", "Leeds")], None),
        (("Globex", None), [("Globex", "Hull"), ("Acme", "Leeds")], 0),
        (
            ("Owen", "Tarrant", "Leeds"),
            [("Megan", "Tarrant", "Leeds"), ("Al", "Roe", "Hull")],
            None,
        ),
        (("Globex", "York"), [("Globex Ltd", "York"), ("Globex Ltd", "Hull"), ("Acme", "York")], 0),
    ],
)
def test_the_column_that_names_a_thing_must_agree(ours, theirs, wanted):
    keys = dict.fromkeys("abc"[: len(ours)], pl.String)
    left, right = (
        pl.DataFrame(rows, keys, orient="row").with_row_index("id") for rows in ([ours], theirs)
    )
    assert jw.join(left, right, list(keys))["id_right"].to_list() == [wanted]


@pytest.mark.parametrize(
    ("typed", "text"), [(731, "00731"), (datetime.date(2021, 3, 25), "25/03/2021")]
)
def test_exact_columns_of_two_types_compare_by_value(typed, text):
    left, right = tables(["Hallam Quary"], ["Hallam Quarry"], code=([typed], [text]))
    assert jw.join(left, right, "k", exact="code")["id_right"].to_list() == [0]


@pytest.mark.parametrize("on", ["^n.*$", ["^n.*$", "*"]])
@pytest.mark.parametrize("exact", [None, "*"])
def test_columns_may_be_named_like_patterns(on, exact):
    left = pl.DataFrame({"^n.*$": ["Tarn Mills", "Tarn Mills"], "*": [1, 2]})
    right = pl.DataFrame({"^n.*$": ["TARN MILLS"], "*": ["1"]})
    for reference in (right, jw.Index(right)):
        joined = jw.join(left, reference, on, exact=exact, cardinality="1:1")
        assert joined["match_status"][0] == "matched"
    names = left.to_series()
    assert jw.match(names, jw.Index(right.to_series()))["match"][0] == "TARN MILLS"
    assert jw.candidates(names, names).height == jw.group(names).height == 2
