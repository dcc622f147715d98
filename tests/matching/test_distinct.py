import random

import polars as pl
import pytest

from joinwright.matching.distinct import ranks


@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize(("rows", "variety"), [(1, 1), (50, 9), (3000, 20), (3000, 9000)])
def test_rows_are_numbered_in_sorted_order_however_often_they_repeat(rows, variety, width):
    rng = random.Random(rows)
    cells = [None, *(f"é{n}" if n % 3 else str(n) for n in range(variety))]
    table = [tuple(rng.choices(cells, k=width)) for _ in range(rows)]
    ordered = sorted(set(table), key=lambda row: [cell or "" for cell in row])
    number = {row: at for at, row in enumerate(ordered)}
    frame = pl.DataFrame(table, dict.fromkeys("ab"[:width], pl.String), orient="row")
    assert ranks(frame).tolist() == [number[row] for row in table]
