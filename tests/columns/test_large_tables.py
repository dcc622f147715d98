import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import joinwright as jw
from joinwright.columns import keys

ROWS = 70_000
ROW = pl.int_range(ROWS)
STOCK = pl.select(
    part=pl.format("bin{}/{}", ROW % 9_001, ROW * 7),
    size=(ROW * 7).cast(pl.String),
    shelf=ROW % 613,
    aisle=pl.format("aisle {}", ROW % 613 * 5 % 41),
)


@pytest.mark.parametrize("threads", [1, 3])
def test_any_number_of_threads_gives_the_same(threads):
    emptied = STOCK.with_columns(pl.when(ROW % 50 == 0).then("size"))
    assert_frame_equal(jw.fill(emptied, "size", threads=threads), STOCK)
    spoiled = STOCK.with_columns(size=pl.when(ROW == 17).then(pl.lit("5")).otherwise("size"))
    found = jw.check(spoiled, "size", using="part", threads=threads)
    assert found.select("row", "expected").rows() == [(17, "119")]


def test_a_key_that_seldom_repeats_is_still_used(monkeypatch):
    monkeypatch.setattr(keys, "_SCREENED_ROWS", 200)
    row = pl.int_range(3_000)
    key = pl.when(row < 2_900).then(row).otherwise(row - 2_900)
    whole = pl.select(key=key, label=(key.hash(1) % 1_000).cast(pl.String))
    emptied = whole.with_columns(pl.when(row < 2_990).then("label"))
    assert_frame_equal(jw.fill(emptied, "label"), whole)


@pytest.mark.parametrize("spread", [1, 10**6, 2**58])
def test_ranks_are_the_same_however_wide_the_numbers(spread):
    numbers = np.array([5, 0, 9, 5, 2, 9]) * spread
    assert keys._ranks(numbers).tolist() == [2, 0, 3, 2, 1, 3]
