import math
import random

import pytest

from joinwright.errors import InvalidInput
from joinwright.tables.files.reading import open_table

CELLS = [
    "a",
    "é",
    "12",
    "",
    " ",
    '"x,y"',
    '"two\nlines"',
    '""',
    '"q""q"',
    "x^",
    "\ufeff",
    "(b)",
] * 9
CELLS += ['6" nail', '"open', "a,b", "\r", "\udcff"]


def outcome(path, room):
    try:
        table = open_table(path, room=room).whole()
    except InvalidInput as error:
        return str(error)
    return table.columns, table.rows()


@pytest.mark.parametrize("seed", range(4))
def test_a_file_reads_alike_at_once_and_in_parts(seed, tmp_path):
    rng, path, tables = random.Random(seed), tmp_path / "t.csv", 0
    for _ in range(100):
        width, end = rng.randint(1, 4), rng.choice(["\n", "\r\n"])
        first = rng.choice(["id", '"id"', '"the\nid"', "x", "(id)"])
        rows = [
            [first, *"bcd"][:width],
            *(rng.choices(CELLS, k=width) for _ in range(rng.randrange(6))),
        ]
        text = rng.choice(["", "\ufeff"]) + end.join(map(",".join, rows)) + end * rng.randrange(3)
        path.write_bytes(text.encode(errors="surrogateescape"))
        whole = outcome(path, math.inf)
        assert whole == outcome(path, 0), text
        tables += not isinstance(whole, str)
    assert tables > 50
