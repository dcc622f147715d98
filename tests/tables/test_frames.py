import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from joinwright import InvalidInput
from joinwright.tables.columns import find_column
from joinwright.tables.frames import Gathered, as_text, frame_like, series_like, to_series

OSLO = pd.Series(pd.to_datetime(["2021-03-04 10:00", None])).dt.tz_localize("Europe/Oslo")
PLUS_TWO = timezone(timedelta(hours=2))


@pytest.mark.parametrize(
    ("values", "dtype", "text"),
    [
        ([], pl.String, []),
        ([None, float("nan"), pd.NA, pd.NaT], pl.String, [None] * 4),
        (("a", None, float("nan")), pl.String, ["a", None, None]),
        (iter(["a"]), pl.String, ["a"]),
        (range(2), pl.Int64, ["0", "1"]),
        ([5821.0, 1, 0.5, 1e18], pl.Float64, ["5821", "1", "0.5", "1" + "0" * 18]),
        ([10**20 + 1, 1], pl.String, ["100000000000000000001", "1"]),
        ([2**53 + 1, 0.5], pl.String, ["9007199254740993", "0.5"]),
        (["a", 7.0, date(2021, 3, 4), True], pl.String, ["a", "7", "2021-03-04", "true"]),
        ([Decimal("1.50"), Decimal("nan")], pl.String, ["1.50", None]),
        ([np.int32(4), None], pl.Int64, ["4", None]),
        ([date(2021, 3, 4)], pl.Date, ["2021-03-04"]),
        ([time(9, 5)], pl.Time, ["09:05:00"]),
        ([datetime(2021, 3, 4), None], pl.Datetime, ["2021-03-04", None]),
        ([datetime(2021, 3, 4, 9)], pl.Datetime, ["2021-03-04 09:00:00"]),
        ([datetime(2021, 3, 4, tzinfo=UTC)], pl.Datetime, ["2021-03-04 00:00:00+00:00"]),
        ([datetime(2021, 3, 4, tzinfo=PLUS_TWO)], pl.String, ["2021-03-04 00:00:00+02:00"]),
        (np.array([1.0, np.nan]), pl.Float64, ["1", None]),
        (np.array(["a", "b"]), pl.String, ["a", "b"]),
        (np.ma.array([1, 2], mask=[False, True]), pl.Int64, ["1", None]),
        (np.array(["2021-03-04", "NaT"], "M8[ns]"), pl.Datetime, ["2021-03-04", None]),
        (pd.Series(["a", np.nan, None]), pl.String, ["a", None, None]),
        (pd.Series(["a", None], dtype="string[python]"), pl.String, ["a", None]),
        (pd.Series(["a", None], dtype="string[pyarrow]"), pl.String, ["a", None]),
        (pd.Series(["b", None, "a"], dtype="category"), pl.String, ["b", None, "a"]),
        (pd.Series([2**60 + 1, None], dtype="Int64"), pl.Int64, [str(2**60 + 1), None]),
        (pd.Series([True, None], dtype="boolean"), pl.Boolean, ["true", None]),
        (pd.Series(np.array(["2021-03-04"], "M8[s]")), pl.Datetime, ["2021-03-04"]),
        (OSLO, pl.Datetime, ["2021-03-04 10:00:00+01:00", None]),
        (pd.Index(["a"]), pl.String, ["a"]),
        (pl.Series([0.1, float("nan")], dtype=pl.Float32), pl.Float32, ["0.1", None]),
        (pl.Series(["a"], dtype=pl.Categorical), pl.String, ["a"]),
        (pl.Series([None]), pl.String, [None]),
        (pa.array(["a", None]).dictionary_encode(), pl.String, ["a", None]),
        (pa.chunked_array([[1], [None, 2]]), pl.Int64, ["1", None, "2"]),
    ],
)
def test_any_column_keeps_its_values(values, dtype, text):
    series = to_series(values)
    assert series.dtype == dtype
    assert as_text(series).to_list() == text


@pytest.mark.parametrize(
    "values",
    [
        "abc",
        5,
        None,
        {"a": 1},
        np.zeros((2, 2)),
        pl.DataFrame({"a": [1]}),
        pl.LazyFrame(),
        ["\ud800"],
    ],
)
def test_what_is_no_column_is_refused(values):
    with pytest.raises(InvalidInput, match="targets"):
        to_series(values, "targets")


def test_results_come_back_as_the_kind_that_went_in():
    result = pl.Series("n", [1, None])
    column = pd.Series(["a", "b"], index=[7, 7])
    assert series_like(result, ["a", "b"]) == [1, None]
    assert series_like(result, pa.array(["a", "b"])) == pa.array([1, None])
    assert isinstance(series_like(result, pa.chunked_array([["a", "b"]])), pa.ChunkedArray)
    pd.testing.assert_series_equal(
        series_like(result, column), pd.Series([1, None], [7, 7], "Int64", "n")
    )
    assert isinstance(frame_like(result.to_frame(), ["a", "b"]), pl.DataFrame)
    assert isinstance(frame_like(result.to_frame(), pa.array([1])), pa.Table)
    assert list(frame_like(result.to_frame(), column).index) == [0, 1]
    assert list(frame_like(result.to_frame(), column, keep_index=True).index) == [7, 7]


def test_pandas_works_without_pyarrow():
    script = """
import sys
sys.modules["pyarrow"] = None
import pandas as pd, polars as pl
from joinwright.tables.whole import assemble, read_column
table = pd.DataFrame({"a": ["x", None], "b": pd.array([1, None]), "c": pd.Categorical(["k", "l"])})
other = pl.DataFrame([read_column(table, name) for name in table])
rows = pl.Series([0, None])
print(assemble(table, None, other, rows, pl.DataFrame({"s": ["m", None]})).iloc[0].tolist()[3::2])
print(assemble(other, None, table, rows, pl.DataFrame()).row(0))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "['x', 'k']\n('x', 1, 'k', 'x', 1, 'k')\n", done.stderr


@pytest.mark.parametrize(
    ("names", "wanted", "found"),
    [
        (["Name", "name"], "name", "name"),
        ([" Client\xa0Name ", "id"], "client name", " Client\xa0Name "),
        ([0, 1], "1", 1),
    ],
)
def test_a_column_is_found_despite_case_and_spacing(names, wanted, found):
    assert find_column(names, wanted) == found


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([*"abcdef", "client"], "no column 'clint' in orders. The nearest names are 'client'"),
        (["Clint", "CLINT"], "fits 2 columns"),
        (["clint", "clint"], "Rename one"),
        ([], "has no columns"),
    ],
)
def test_a_wrong_column_name_gets_the_nearest(names, message):
    with pytest.raises(InvalidInput, match=message):
        find_column(names, "clint", "orders")


@pytest.mark.parametrize(
    "values",
    [
        pl.Series([None, ["a", "b"]]),
        pl.Series([{"a": 1}]),
        pa.array([["a"]]),
        pd.Series([None, np.array(["a"])], index=[1, 0]),
        [None, ["a", "b"]],
        [{"a": 1}],
    ],
)
def test_lists_and_records_are_refused_as_keys(values):
    with pytest.raises(InvalidInput, match=r"targets must be one text.*explode"):
        to_series(values, "targets")
    assert "a" in to_series(values, nested=True)[-1]


@pytest.mark.parametrize("like", [[], pd.Series(), pa.array([])])
@pytest.mark.parametrize("source", [["a", None, "c"], [1, None, 3]])
@pytest.mark.parametrize("rows", [[2], [2, None, 1, 0] * 2])
def test_a_gathered_column_is_what_gathering_gives(like, source, rows):
    source, rows = pl.Series(source), pl.Series(rows)
    late = frame_like({"a": Gathered(source, rows)}, like)
    assert late.equals(frame_like(pl.DataFrame({"a": source.gather(rows)}), like))
