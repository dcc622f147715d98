import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import joinwright as jw
from joinwright.methods import column

VENDORS = [
    "Halvorsen Marine Supply",
    "Northern Lantern Works",
    "Quillfeather Press Limited",
    "Tamarack Dental East",
    "Tamarack Dental West",
    "4 March 2021",
    "1,250.50",
    None,
]
PAYEES = ["halvorsen marnie suply", "NLW", "Quillfeather Press", "Tamarack Dental", "2021-03-04"]
PAYEES += ["1250.5", "Juniper Robotics", ""]
PEOPLE = pl.DataFrame(
    {
        "name": ["Ana López", "Ana López", "Kim Dahl", "Bo Strand"],
        "town": ["Leeds", "York", "Leeds", "York"],
        "branch": [1, 2, 1, 2],
    }
)
VISITS = pl.DataFrame(
    {
        "name": ["Lopez, Ana", "KIM DAHL", "Bo Strnad", "Kim Dahl"],
        "town": ["York", "Leeds", "York", "Hull"],
        "branch": ["02", "1", "2", None],
    }
)


@pytest.mark.parametrize(
    "options",
    [{}, {"best_guess": True}, {"cardinality": "1:1"}, {"cardinality": "m:m"}, {"decimal": ","}],
)
def test_an_index_answers_as_its_targets_do(options):
    index = jw.Index(VENDORS)
    for values in (PAYEES, PAYEES[:1], PAYEES[4:], []):
        assert_frame_equal(jw.match(values, index, **options), jw.match(values, VENDORS, **options))
    assert_frame_equal(jw.candidates(PAYEES, index), jw.candidates(PAYEES, VENDORS))


@pytest.mark.parametrize(
    "keys",
    [
        {"on": "name"},
        {"on": "name", "exact": "town"},
        {"on": "name", "exact": ["town", "branch"], "how": "full"},
        {"on": ["name", "town"]},
    ],
)
def test_an_index_stands_for_the_right_table(keys):
    for index in (jw.Index(PEOPLE), jw.Index(PEOPLE, keys["on"], exact=keys.get("exact"))):
        for _ in range(2):
            assert_frame_equal(jw.join(VISITS, index, **keys), jw.join(VISITS, PEOPLE, **keys))


def test_one_lookups_examples_do_not_reach_the_next():
    index, logins = jw.Index(["Ada Byron", "Maurice Wilkes", "Grace Hopper"]), ["hopperg", "graceh"]
    by_surname = [("byrona", "Ada Byron"), ("wilkesm", "Maurice Wilkes")]
    by_first_name = [("adab", "Ada Byron"), ("mauricew", "Maurice Wilkes")]
    methods = ["rule"]
    for examples, found in ((by_surname, 0), (by_first_name, 1), (by_surname, 0)):
        matches = jw.match(logins, index, examples=examples, methods=methods)["match"]
        assert (matches[found], matches[1 - found]) == ("Grace Hopper", None)


def test_lookups_read_the_targets_no_more(monkeypatch):
    index, read, original = jw.Index(VENDORS * 3), [], column.read_words
    monkeypatch.setattr(column, "read_words", lambda *a: read.extend(a[0]) or original(*a))
    assert jw.match(["Halvorsen Marnie Suply"], index)["match"][0] == VENDORS[0]
    assert read == ["Halvorsen Marnie Suply"]


def test_an_index_holds_the_data_as_it_was():
    table, codes = pd.DataFrame({"name": ["Kim Dahl"], "id": [7]}), np.array([11, 12])
    people, numbers = jw.Index(table), jw.Index(codes)
    table.loc[0], codes[0] = ["Bo Strand", 8], 99
    assert jw.join(pd.DataFrame({"name": ["kim dahl"]}), people, on="name")["id"].tolist() == [7]
    assert jw.match([11], numbers)["match"].to_list() == [11]


def test_threads_share_an_index_and_a_copy_answers_alike():
    index = pickle.loads(pickle.dumps(jw.Index(VENDORS)))
    values = random.Random(0).choices(PAYEES, k=24)
    with ThreadPoolExecutor(4) as pool:
        found = pl.concat(pool.map(lambda value: jw.match([value], index), values))
    assert_frame_equal(found, pl.concat(jw.match([value], VENDORS) for value in values))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: jw.match(["a"], jw.Index(PEOPLE)), "on='name'"),
        (lambda: jw.Index(VENDORS, on="name"), "Leave them out"),
        (lambda: jw.Index(PEOPLE, on="nmae"), "nmae"),
        (lambda: jw.Index("Acme"), "list or a series"),
        (lambda: jw.Index(VENDORS, threads=0), "threads must be"),
    ],
)
def test_a_misused_index_says_why(call, message):
    with pytest.raises(jw.InvalidInput, match=message):
        call()
