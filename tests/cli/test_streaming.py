"""A streamed run gives what a run in memory gives: the same bytes, and the same messages."""

import os
import re
import signal
import subprocess
import sys
import time
from datetime import datetime

import polars as pl
import pytest

import joinwright as jw
from joinwright.tables import parts
from joinwright.tables.files import limits
from joinwright.tables.files.reading import open_table, read_table
from joinwright.tables.files.writing import write_table

NAMES = ["Ida Voss", "Marsh, Leo", "Wanda Fero", None, "=Una Kemp", "Zoë\nQuist", "Nobody", " "]
PEOPLE = (
    "name,team,since\nIda Voss,a,1\nLeo Marsh,b,2\nWanda Ferro,a,3\nIda Voss,b,4\nOla Berg,a,5\n"
)
LOGINS = "in,login\nIda Voss,i.voss\nLeo Marsh,l.marsh\nWanda Ferro,w.ferro\n"
ROWS = 60
LEFT = pl.DataFrame(
    {
        "name": [NAMES[row % len(NAMES)] for row in range(ROWS)],
        "team": pl.Series(["a", "b", None] * (ROWS // 3), dtype=pl.Categorical),
        "^a pattern$": ["x"] * ROWS,
        "n": [[0.0, -0.0, 1.0, float("nan"), None][row % 5] for row in range(ROWS)],
        # Only late rows tell that these have clock times, and that the day comes first.
        "since": [datetime(2021, 3, 1 + row % 9, 7 * (row == 40)) for row in range(ROWS)],
        "day": [f"{25 if row == 50 else 1 + row % 9:02}/04/2021" for row in range(ROWS)],
    }
)
JOIN = "join left.{} people.csv"
TRANSFORM = "transform left.{} --column"


@pytest.fixture
def both_ways(run, folder, monkeypatch):
    """Runs a command in memory and then streamed, and gives what each run produced."""
    for kind in ("csv", "parquet"):
        write_table(LEFT, folder / f"left.{kind}", verbatim=True)
    files = {
        "people": PEOPLE,
        "logins": LOGINS,
        "days": "in,long\n04/04/2021,4 April 2021\n05/05/2020,5 May 2020\n",
        "hours": "in,hour\n2020-01-02 05:00:00,05\n2019-11-12 16:30:00,16\n",
    }

    def outcome(line, output, status):
        result = run(line + (f" -o {output}" if output else ""), status=status, **files)
        said = re.sub(r"Compiling .*\n", "", result.stderr)
        if not output or status:
            return result.stdout, said
        if output.endswith((".parquet", ".xlsx")):
            return read_table(folder / output).write_json(), said
        return (folder / output).read_text(), said

    def both_ways(line, output=None, status=0):
        whole = outcome(line, output, status)
        monkeypatch.setattr(limits, "KEPT_BYTES", 0)
        monkeypatch.setattr(limits, "PART_BYTES", 500)
        return whole, outcome(line, output, status)

    return both_ways


@pytest.mark.parametrize("kind", ["csv", "parquet"])
@pytest.mark.parametrize(
    "line",
    [
        *(f"{JOIN} --on name --how {how}" for how in ("left", "inner", "full", "anti")),
        f"{JOIN} --on name --exact TEAM --best-guess",
        f"{JOIN} --on name --on team --exact team",
        f"{JOIN} --left-on n --right-on since",
        f"{JOIN} --left-on since --right-on since",
        "join people.csv people.csv --on name --cardinality 1:1",
        f"{TRANSFORM} name --examples logins.csv --details",
        f"{TRANSFORM} name --examples logins.csv --into name --replace --best-guess",
        f"{TRANSFORM} name --examples logins.csv --model transformer",
        f"{TRANSFORM} name --examples logins.csv --sql duckdb",
        f"{TRANSFORM} day --examples days.csv",
        f"{TRANSFORM} since --examples hours.csv",
    ],
)
def test_any_command(both_ways, line, kind):
    whole, streamed = both_ways(line.format(kind))
    assert streamed == whole


@pytest.mark.parametrize("output", ["o.csv", "o.tsv", "o.parquet", "o.jsonl", "o.xlsx"])
@pytest.mark.parametrize(
    "line", [f"{JOIN} --on name --how full", f"{TRANSFORM} name --examples logins.csv"]
)
def test_any_output(both_ways, line, output):
    whole, streamed = both_ways(line.format("parquet"), output)
    assert streamed == whole


def test_a_late_row_decides_the_day_order_for_all(both_ways):
    _, (table, _) = both_ways(f"{TRANSFORM} day --examples days.csv".format("csv"))
    assert "02/04/2021,2 April 2021\n" in table


def test_a_recipe_is_applied(both_ways, folder):
    recipe = jw.Recipe()
    recipe.options = {"on": "name", "how": "inner"}
    recipe.confirm("Wanda Fero", "Ola Berg")
    recipe.save(folder / "r.json")
    whole, streamed = both_ways(f"{JOIN} --recipe r.json".format("csv"))
    assert streamed == whole
    assert "Ola Berg,a,5,1,matched,recipe" in streamed[0]


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        (b"a,b,c\n", "row 202 has 3 cells"),
        (b'"a,b\nc,d\n', "opens on line 202"),
        (b"caf\xe9,b\n", "line 202 is not valid utf-8"),
        (b"a", "line 202, the last"),
        (b"a" * 10_001 + b",b\n", "Row 201 of column 'name'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_late_fault_is_named_before_any_output(both_ways, folder, ending, message):
    (folder / "late.csv").write_bytes(("name,n\n" + "Zoë,1\n" * 200).encode() + ending)
    whole, (table, said) = both_ways("join late.csv people.csv --on name", status=2)
    assert (table, said) == whole
    assert table == ""
    assert message in said


@pytest.mark.parametrize("output", ["o.csv", "o.parquet"])
@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_file_that_changes_between_passes_is_refused(tmp_path, monkeypatch, kind, output):
    monkeypatch.setattr(limits, "PART_BYTES", 200)
    path = tmp_path / f"left.{kind}"
    write_table(LEFT, path)

    def touch(part):
        os.utime(path, ns=(0, 0))
        return part

    with pytest.raises(jw.InvalidInput, match=r"^Cannot read .*left.*: it changed while"):
        write_table(open_table(path, room=0).map(touch), tmp_path / output)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("copies", [1, 2])
def test_a_sample_ignores_the_order_of_rows_and_parts(monkeypatch, copies):
    monkeypatch.setattr(parts, "_SAMPLE", 50)
    table = pl.DataFrame({"a": [None, *map(str, range(999))] * copies, "b": "x"})
    shuffled = table.sample(fraction=1, shuffle=True, seed=0)
    whole = parts.sampled(parts.Parts.of(table)).sort("a")
    assert (whole.height, whole.n_unique()) == (50 * copies, 50)
    for size in (7, 300):
        pieces = parts.Parts(lambda size=size: shuffled.iter_slices(size), table.height)
        assert parts.sampled(pieces).sort("a").equals(whole)


def test_threads_sizes_every_pool(folder):
    script = """
import atexit, joinwright.cli as cli
atexit.register(lambda: print(__import__("polars").thread_pool_size()))
cli.main()
"""
    line = ["check", "customers.csv", "--threads", "1", "-o", "o.parquet"]
    done = subprocess.run([sys.executable, "-c", script, *line], capture_output=True, text=True)
    assert done.stdout == "1\n"


def test_ctrl_c_in_a_native_call_leaves_nothing_behind(folder):
    """Hashing stands in for a kernel: it lets go of the GIL, and does not look for signals."""
    script = """
import hashlib, polars as pl, joinwright.cli as cli
pl.DataFrame.write_csv = lambda *_, **__: hashlib.pbkdf2_hmac("sha1", b"", b"", 2**31 - 1)
cli.main()
"""
    (folder / "logins.csv").write_text(LOGINS)
    (folder / "o.csv").write_text("old")
    before = set(folder.iterdir())
    line = "transform customers.csv --column name --examples logins.csv -o o.csv".split()
    with subprocess.Popen([sys.executable, "-c", script, *line], stderr=subprocess.PIPE) as command:
        try:
            assert command.stderr.readline().startswith(b"Rule")
            while set(folder.iterdir()) == before and command.poll() is None:
                time.sleep(0.05)
            time.sleep(0.5)
            command.send_signal(signal.SIGINT)
            assert command.wait(30) == 130
        finally:
            command.kill()
        assert b"Traceback" not in command.stderr.read()
    assert set(folder.iterdir()) == before
    assert (folder / "o.csv").read_text() == "old"


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("keep", ["sampled(table)", "table.distinct()"])
def test_what_is_kept_of_a_part_does_not_pin_the_rest(keep):
    """A gigabyte of text passes by, of which a few rows stay."""
    script = f"""
import polars as pl
from joinwright.tables.parts import Parts, sampled
import joinwright.tables.parts
joinwright.tables.parts._SAMPLE = 500
def part(at):
    cells = pl.int_range(at * 2000, (at + 1) * 2000) {"// 500" if "distinct" in keep else ""}
    return pl.select(a=cells.cast(pl.String) + "x" * 5000)
table = Parts(lambda: map(part, range(100)), 0)
{keep}
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert int(done.stdout) < 350_000
