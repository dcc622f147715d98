from datetime import date, datetime

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import joinwright as jw
from joinwright.progress import Listener, listening
from joinwright.transformer import Prediction

NAMES = ["Ada Lovelace", "Alan Turing", "Grace Hopper", "Edsger Dijkstra", "Barbara Liskov"]
NAMES += ["Donald Knuth", "Frances Allen", "Niklaus Wirth"]
LOGINS = [f"{name[0]}.{name.split()[1]}".lower() for name in NAMES]
KEYS = ["k7", "k7", "k7", "p2", "p2", "p2", "w9", "w9", "w9"]
QUANTITIES = [2, 5, 3, 7, 4, 9, 6, 8]
PRICES = [1.1, 20.5, 3.25, 7.99, 0.1, 12.0, 45.75, 2.2]


def emptied(values, *rows):
    return [None if row in rows else value for row, value in enumerate(values)]


@pytest.mark.parametrize(
    ("sources", "answers"),
    [
        ({"name": NAMES}, LOGINS),
        ({"first": [n.split()[0] for n in NAMES], "last": [n.split()[1] for n in NAMES]}, LOGINS),
        ({"key": KEYS}, ["Leeds"] * 3 + ["York"] * 3 + ["Hull"] * 3),
        ({"key": KEYS}, [17] * 3 + [4] * 3 + [250] * 3),
        ({"key": KEYS}, [1 / 3] * 3 + [2 / 7] * 3 + [0.5] * 3),
        ({"key": KEYS}, [True] * 3 + [False] * 6),
        ({"key": KEYS}, [datetime(2020, 1, 2, 3, 4)] * 3 + [datetime(2021, 5, 6)] * 6),
        (
            {"quantity": QUANTITIES, "price": PRICES},
            [round(q * p, 2) for q, p in zip(QUANTITIES, PRICES, strict=True)],
        ),
        ({"code": [f"lot-{7 * q}" for q in QUANTITIES]}, [7 * q for q in QUANTITIES]),
        (
            {"written": [f"{3 * q}/{q:02}/20{q}1" for q in QUANTITIES]},
            [date(2001 + 10 * q, q, 3 * q) for q in QUANTITIES],
        ),
    ],
)
def test_finds_the_columns_and_fills_in_the_columns_own_type(sources, answers):
    whole = pl.DataFrame({"number": range(len(answers)), **sources, "answer": answers})
    table = whole.with_columns(answer=pl.Series(emptied(answers, 1, 5)))
    assert_frame_equal(jw.fill(table, "answer"), whole, check_exact=True)


def test_a_key_of_two_columns():
    prices = {
        ("tea", "S"): "2.10",
        ("tea", "L"): "3.45",
        ("pie", "S"): "4.80",
        ("pie", "L"): "7.15",
    }
    rows = [(*key, price) for key, price in prices.items()] * 4 + [("pie", "S", None)]
    table = pl.DataFrame(rows, ["item", "size", "price"], orient="row")
    assert jw.fill(table, "price")["price"][-1] == "4.80"


def test_a_wrong_example_is_kept_and_not_copied():
    logins = ["root", *LOGINS[1:-1], " "]
    filled = jw.fill(pl.DataFrame({"name": NAMES, "login": logins}), "login", indicator="new")
    assert filled["login"].to_list() == ["root", *LOGINS[1:]]
    assert filled["new"].to_list() == [False] * 7 + [True]


def test_an_unknown_key_and_a_key_with_two_answers_stay_empty():
    rows = [(f"k{n}", town) for n, town in enumerate(["Leeds", "York", "Hull", "Bath"])] * 8
    rows += [("k9", "Ely"), ("k9", "Wells")] * 2 + [("k9", None), ("k8", None), ("k1", None)]
    filled = jw.fill(pl.DataFrame(rows, ["key", "town"], orient="row"), "town")
    assert filled["town"].tail(3).to_list() == [None, None, "York"]


def test_a_login_that_is_taken_is_not_handed_out_where_clashes_get_a_number():
    names = [*NAMES, "Anne Turing", "Greta Hopper"]
    logins = [*emptied(LOGINS, 7), "a.turing2", None]
    filled = jw.fill(pl.DataFrame({"name": names, "login": logins}), "login")
    assert filled["login"].tail(3).to_list() == ["n.wirth", "a.turing2", None]


def test_an_accent_or_apostrophe_is_not_guessed_into_a_login():
    names, logins = [*NAMES, "Rózsa Péter", "Tim O'Dell"], [*LOGINS, None, None]
    filled = jw.fill(pl.DataFrame({"name": names, "login": logins}), "login")
    assert filled["login"][-2] in (None, "r.peter")
    assert filled["login"][-1] in (None, "t.odell")


def test_using_settles_which_column_is_read():
    table = pl.DataFrame(
        {"a": NAMES, "b": [*NAMES[:-1], "Tony Hoare"], "login": emptied(LOGINS, 7)}
    )
    assert jw.fill(table, "login", using="b")["login"][-1] == "t.hoare"
    assert jw.fill(table, "login", using=["a"])["login"][-1] == "n.wirth"
    assert jw.fill(table, "login")["login"][-1] is None


@pytest.mark.parametrize(
    "answers",
    [
        [*LOGINS[:2], *[None] * 6],
        ["plum", "oboe", "zinc", "fern", "kiwi", "lynx", "moth", None],
        ["x", "x", None, "x", None, "x", None, "x"],
        [None] * 8,
    ],
)
def test_no_rule_without_three_rows_that_bear_one_out(answers):
    with pytest.raises(jw.NoRuleFound, match="'answer'"):
        jw.fill(pl.DataFrame({"name": NAMES, "answer": answers}), "answer")


class Backwards:
    max_bytes = 100

    def __init__(self, step):
        self.step = step

    def predict(self, prompts):
        return [Prediction(prompt.value[:: self.step]) for prompt in prompts]


def test_a_model_fills_only_if_it_gets_the_filled_rows_right():
    table = pl.DataFrame({"name": NAMES, "mirror": emptied([n[::-1] for n in NAMES], 2)})
    assert jw.fill(table, "mirror", model=Backwards(-1))["mirror"][2] == "reppoH ecarG"
    with pytest.raises(jw.NoRuleFound):
        jw.fill(table, "mirror", model=Backwards(-2))


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        (["a", "b", "c"], object),
        (["a", "b", "c"], "string"),
        (["a", "b", "c"], "category"),
        ([1, 22, 333], "Int16"),
        ([1.5, 22.0, 3.25], "float32"),
        ([True, False, False], "boolean"),
        (pd.to_datetime(["2020-01-02", "2021-03-04", "2022-05-06"], utc=True), None),
    ],
)
def test_pandas_keeps_its_types_and_index(values, dtype):
    whole = pd.DataFrame({"key": KEYS, 5: pd.Series(values, dtype=dtype).repeat(3).array})
    whole = whole.astype({5: dtype or whole[5].dtype}).set_axis(list("aabbccdde"))
    table = whole.copy()
    table.iloc[[1, 5], 1] = None
    before = table.copy()
    pd.testing.assert_frame_equal(jw.fill(table, 5), whole)
    pd.testing.assert_frame_equal(table, before)


def test_mixed_pandas_objects_are_not_rewritten():
    cells = [7, 7, 7, "n", "n", None, 2.5, 2.5, 2.5]
    filled = jw.fill(pd.DataFrame({"key": KEYS, "mixed": cells}), "mixed")
    assert filled["mixed"].tolist() == [7, 7, 7, "n", "n", "n", 2.5, 2.5, 2.5]


@pytest.mark.parametrize("kind", [pa.string(), pa.dictionary(pa.int8(), pa.string())])
def test_arrow_keeps_its_types(kind):
    table = pa.table({"name": NAMES, "login": pa.array(emptied(LOGINS, 3), kind)})
    filled = jw.fill(table, "login")
    assert filled.schema == table.schema
    assert filled["login"].to_pylist() == LOGINS


@pytest.mark.parametrize(
    ("dtype", "last"), [(pl.Categorical, LOGINS[-1]), (pl.Enum(LOGINS[:-1]), None)]
)
def test_categories_are_kept(dtype, last):
    table = pl.DataFrame({"name": NAMES, "login": pl.Series(emptied(LOGINS, 7), dtype=dtype)})
    filled = jw.fill(table, "login")
    assert (filled.schema, filled["login"][-1]) == (table.schema, last)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"column": "logn"}, "no column 'logn'"),
        ({"column": None}, "Name the column"),
        ({"using": "login"}, "depend on itself"),
        ({"using": []}, "is empty"),
        ({"indicator": "Name"}, "already has a column 'name'"),
        ({"indicator": True}, "name of a new column"),
        ({"min_confidence": 2}, "probability"),
        ({"model": "oracle"}, "not a model"),
        ({"decimal": ";"}, "decimal must be"),
    ],
)
def test_bad_arguments(arguments, message):
    table = pl.DataFrame({"name": NAMES, "login": LOGINS})
    with pytest.raises(jw.InvalidInput, match=message):
        jw.fill(table, **{"column": "login", **arguments})


ROWS = st.lists(
    st.tuples(st.integers(0, 3), st.sampled_from([0, 0, 0, 0, 0, 1, None, None])), max_size=30
)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(ROWS, st.randoms(use_true_random=False))
def test_only_empty_cells_change_and_row_order_does_not_matter(rows, chance):
    towns = ["Leeds", "York", "Hull", "Bath", "Ely"]
    rows = [(f"k{key}", None if off is None else towns[key + off]) for key, off in rows]
    table = pl.DataFrame(rows, {"key": pl.String, "town": pl.String}, orient="row")
    before, order = table.clone(), chance.sample(range(len(rows)), len(rows))

    def filled(table):
        try:
            return jw.fill(table, "town", indicator="new", model="rules")
        except jw.NoRuleFound:
            return table.with_columns(new=pl.repeat(False, pl.len()))

    result = filled(table)
    assert_frame_equal(table, before)
    assert_frame_equal(result.with_columns(pl.when(~pl.col("new")).then("town")).drop("new"), table)
    assert table["town"].filter(result["new"]).count() == 0
    assert_frame_equal(
        filled(table.select(pl.all().gather(order))), result.select(pl.all().gather(order))
    )


@pytest.mark.parametrize(
    ("filled", "empty"),
    [
        (
            {
                "Oak Clinic San Diego; CA": "San Diego; CA; US",
                "Mercy Tulsa; OK; US": "Tulsa; OK; US",
                "Hill Street Dental Care Boise; ID; US": "Boise; ID; US",
            },
            {"Elm Vets Las Vegas; NV": "Las Vegas; NV; US", "Arc Reno; NV; US": "Reno; NV; US"},
        ),
        (
            {"Mercy, OK": "OK", "Oak Clinic, CA": "CA", "Arc, NV": "NV", "TXU, Texas": "TX"},
            {"IDEA Labs, Maine": "ME", "UPS Depot, VT": "VT"},
        ),
    ],
    ids=["a tail that some rows have", "a slice that fits one row by luck"],
)
def test_a_few_rows_of_two_formats_fill_the_rest(filled, empty):
    table = pl.DataFrame({"site": [*filled, *empty], "place": [*filled.values(), None, None]})
    assert jw.fill(table, "place")["place"].to_list()[-2:] == list(empty.values())


def filled_in(filled, empty, **options):
    """What `fill` writes for the `empty` inputs."""
    table = pl.DataFrame({"in": [*filled, *empty], "out": [*filled.values(), *[None] * len(empty)]})
    try:
        return jw.fill(table, "out", model="rules", **options)["out"].to_list()[len(filled) :]
    except jw.NoRuleFound:
        return [None] * len(empty)


DOCTORS = {f"Dr {name}": name for name in NAMES}
WITH_MIDDLE_NAMES = {"Dr Mary Ann Evans": "Mary Ann Evans", "Dr John Ross Hale": "J. R. Hale"}


@pytest.mark.parametrize(
    ("filled", "empty"),
    [
        (DOCTORS | WITH_MIDDLE_NAMES, {"Dr Tony Hoare": "Tony Hoare", "Dr Ian Paul Rush": None}),
        (
            DOCTORS
            | {"Dr Robert Floyd": "Bob Floyd", "Dr Ken Iverson": "Kenneth E. Iverson"}
            | {"Dr Jim Gray": "James Nicholas Gray"},
            {"Dr Tony Hoare": None},
        ),
        (DOCTORS | {"Dr Robert Floyd": "Bob Floyd"}, {"Dr Tony Hoare": "Tony Hoare"}),
        (
            DOCTORS
            | {"Dr Jim Gray": "JIM GRAY", "Dr Ken Iverson": "Ken Ivreson"}
            | {"Dr John Cocke": "Alan Turing"},
            {"Dr Tony Hoare": "Tony Hoare"},
        ),
    ],
    ids=["one kind of row varies", "many rows vary", "one variant", "plain mistakes"],
)
def test_cells_stay_empty_where_the_filled_ones_hold_more_than_the_rule_knows(filled, empty):
    assert filled_in(filled, empty) == list(empty.values())


@pytest.mark.parametrize(
    ("filled", "empty"),
    [
        ({"13": "prime", "17": "prime", "19": "prime", "21": "no"}, ["15", "12"]),
        ({"44": "even", "52": "even", "68": "even", "71": "odd"}, ["45", "53"]),
    ],
)
def test_a_branch_that_singles_out_a_row_by_luck_fills_nothing(filled, empty):
    assert filled_in(filled, empty) == [None, None]


def test_a_copy_of_a_few_rows_says_nothing_of_rows_that_look_different():
    filled = {code: code for code in ("AB-12", "KQ-407", "ZT-88", "MN-5")}
    assert filled_in(filled, ["RS-31", "RS--31", "unknown"]) == ["RS-31", None, None]


@pytest.mark.parametrize(
    ("filled", "empty", "said"),
    [
        (
            dict(zip(NAMES, LOGINS, strict=True)),
            ["Anne Turing"],
            "repeat one of them, such as 'a.turing'",
        ),
        (DOCTORS | WITH_MIDDLE_NAMES, ["Dr Ian Paul Rush"], "'J. R. Hale' for 'John Ross Hale'"),
    ],
)
def test_says_what_deserves_a_look(filled, empty, said):
    notes = []
    with listening(Listener(note=notes.append)):
        filled_in(filled, empty)
    assert any(said in note for note in notes)
