from datetime import UTC, date, datetime

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from joinwright import InvalidInput
from joinwright.tables.whole import assemble, column_names, read_column, with_columns

KINDS = [pl.DataFrame, pd.DataFrame, pa.table]
NOTHING = pl.DataFrame()
ROWS = pl.Series([1, None], dtype=pl.UInt32)


@pytest.mark.parametrize("make_left", KINDS)
@pytest.mark.parametrize("make_right", KINDS)
def test_types_survive_missing_rows_between_any_two_kinds(make_left, make_right):
    cells = {
        "id": [1, 2**60 + 1],
        "open": [True, False],
        "seen": [datetime(2020, 1, 1, tzinfo=UTC), datetime(2021, 3, 4, 5, tzinfo=UTC)],
        "born": [date(1990, 1, 2), date(1991, 3, 4)],
        "^na.*$": ["a", "b"],
    }
    left = make_left({"id": [8, 9]})
    joined = assemble(left, None, make_right(cells), ROWS, pl.DataFrame({"score": [0.5, None]}))
    assert type(joined) is type(left)
    names = column_names(joined)
    assert names == ["id", "id_right", "open", "seen", "born", "^na.*$", "score"]
    assert [read_column(joined, name).to_list() for name in names] == [
        [8, 9],
        *([column[1], None] for column in cells.values()),
        [0.5, None],
    ]


@pytest.mark.parametrize("make", KINDS)
def test_an_empty_right_table_gives_empty_cells(make):
    right = make({"b": [1]})[:0]
    joined = assemble(make({"a": [1]}), None, right, pl.Series([None]), NOTHING)
    assert read_column(joined, "b").to_list() == [None]


@pytest.mark.parametrize("make", KINDS)
def test_chained_joins_never_clash(make):
    table = right = make({"a": [1], "a_r": [2]})
    for _ in range(2):
        table = assemble(table, None, right, pl.Series([0]), pl.DataFrame({"s": [0]}), "_r")
    assert len(set(column_names(table))) == 8
    assert column_names(table)[:5] == ["a", "a_r", "a_r_r", "a_r_r_r", "s"]
    with pytest.raises(InvalidInput, match="suffix"):
        assemble(table, None, right, pl.Series([0]), NOTHING, "")


def test_pandas_keeps_labels_categories_and_objects():
    thing = object()
    table = pd.DataFrame({0: pd.Categorical(["x", "y"], ordered=True), 1: [3, thing]}, index=[5, 5])
    before = table.copy()
    joined = assemble(table, None, table, ROWS, NOTHING)
    assert list(joined.columns) == [0, 1, "0_right", "1_right"]
    assert list(joined.index) == [5, 5]
    assert joined["0_right"].dtype == table[0].dtype
    assert joined["1_right"].tolist() == [thing, None]
    joined.iloc[0, 1] = "changed"
    pd.testing.assert_frame_equal(table, before)


def test_pandas_allows_repeated_and_layered_column_labels():
    twice = pd.DataFrame([[1, 2, 3]], columns=["a", "a", "k"])
    assert assemble(twice, None, None, None, NOTHING).equals(twice)
    layered = pd.DataFrame([[1]], columns=pd.MultiIndex.from_tuples([("a", "x")]))
    joined = assemble(layered, None, layered, pl.Series([0]), pl.DataFrame({"s": [0]}))
    assert list(joined.columns) == [("a", "x"), ("a", "x_right"), ("s", "")]


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (pd.RangeIndex(2), pd.Index([1, 2])),
        (pd.Index([7, 9], name="k"), pd.Index([9, None], "Int64", name="k")),
        (
            pd.MultiIndex.from_arrays([["a", "b"], [1, 2]], names=["x", "y"]),
            pd.MultiIndex.from_arrays([["b", None], pd.array([2, None])], names=["x", "y"]),
        ),
    ],
)
def test_rows_with_no_left_row_leave_the_other_labels_alone(index, expected):
    joined = assemble(pd.DataFrame({"a": [1, 2]}, index=index), ROWS, None, None, NOTHING)
    pd.testing.assert_index_equal(joined.index, expected)
    assert joined["a"].dtype == "Int64"


@pytest.mark.parametrize("make", KINDS)
def test_columns_are_replaced_in_place_or_added_last(make):
    table = make({"a": [1, 2], "b": [3, 4]})
    changed = with_columns(table, pl.DataFrame({"c": [5, None], "a": ["x", "y"]}))
    assert column_names(changed) == ["a", "b", "c"]
    assert [read_column(changed, name).to_list() for name in "ac"] == [["x", "y"], [5, None]]
    assert read_column(table, "a").to_list() == [1, 2]


def test_lazy_frames_are_collected_and_other_things_refused():
    assert read_column(pl.LazyFrame({"a": [1]}), "A").to_list() == [1]
    for thing in ("orders.csv", [1], {"a": [1]}, pl.Series([1]), pd.Series([1])):
        with pytest.raises(InvalidInput, match="Expected a pandas, Polars or PyArrow table"):
            column_names(thing)


@pytest.mark.parametrize("make_left", KINDS)
@pytest.mark.parametrize("make_right", KINDS)
@pytest.mark.parametrize("rows", [[2], [None], [1, None], [2, 0, None, 2] * 2_000])
def test_few_or_many_right_rows_are_the_rows_asked_for(make_left, make_right, rows):
    cells = {"name": ["a", None, "c"], "count": [1, 2, 3]}
    left = make_left({"at": range(len(rows))})
    joined = assemble(left, None, make_right(cells), pl.Series(rows, dtype=pl.UInt32), NOTHING)
    for name, column in cells.items():
        assert read_column(joined, name).to_list() == [
            None if row is None else column[row] for row in rows
        ]


def test_a_pandas_result_can_be_written_to_and_keeps_its_class():
    class Orders(pd.DataFrame):
        @property
        def _constructor(self):
            return Orders

    table = Orders({"a": [1, 2], "b": ["x", "y"]})
    joined = assemble(table, None, table, None, pl.DataFrame({"s": ["m", "m"]}))
    joined.iloc[0] = [9, "z", 9, "z", "z"]
    assert type(joined) is Orders
    assert joined.to_numpy().tolist() == [[9, "z", 9, "z", "z"], [2, "y", 2, "y", "m"]]
    assert table.to_numpy().tolist() == [[1, "x"], [2, "y"]]
