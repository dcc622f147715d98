"""Time and peak memory of commands that stream a large file, and how soon Ctrl-C ends them.

python benchmarks/stream_speed.py [--rows 20000000] [--only csv,parquet,join]
python benchmarks/stream_speed.py --interrupt [--rows 3000000]
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from joinwright.tables.files.writing import write_table
from joinwright.tables.parts import Parts

SYLLABLES = ["ba", "lor", "mi", "ne", "quin", "sa", "tor", "u", "vel", "zen", "dra", "ko"]
EXAMPLES = "name,login\nIda Voss,i.voss\nLeo Marsh,l.marsh\nWanda Ferro,w.ferro\n"
SHOPS = 20_000
PART = 100_000
TRANSFORM = "--column name --examples examples.csv"
RUNS = {
    "csv": f"transform people.csv {TRANSFORM} -o out.csv",
    "parquet": f"transform people.parquet {TRANSFORM} -o out.parquet",
    "join": "join people.csv shops.csv --on shop -o out.csv",
}
INTERRUPTED = [
    *RUNS.values(),
    "join people.csv people.csv --left-on name --right-on email -o out.csv",
    "fill people.csv --column email -o out.csv",
    "check people.csv -o out.csv",
    "group people.csv --column name -o out.csv",
]
MOMENTS = (0.3, 1, 2, 4, 8)


def make_files(rows: int, with_parquet: bool) -> None:
    """Nearly every name is distinct. A row's shop is one of 20,000, in one of two spellings."""
    chance = random.Random(0)
    spelled = {"".join(chance.choices(SYLLABLES, k=5)).title() for _ in range(3 * SHOPS)}
    words = pl.Series(sorted(spelled))
    shops = words.sample(SHOPS, shuffle=True, seed=0) + " Stores"

    def part(start: int) -> pl.DataFrame:
        number = pl.int_range(start, min(start + PART, rows), eager=True)
        first, last = (words.gather(number.hash(seed) % len(words)) for seed in (1, 2))
        shop = shops.gather(number.hash(3) % SHOPS)
        email = (first + "." + last + "@example.com").str.to_lowercase()
        columns = {
            "id": number.cast(pl.String).str.zfill(9),
            "name": first + " " + last,
            "email": email.set(number % 10 == 0, None),
            "shop": shop.zip_with(number % 2 == 0, shop.str.to_uppercase() + ", INC."),
        }
        return pl.DataFrame(columns)

    people = Parts(lambda: map(part, range(0, rows, PART)), rows)
    for name in ["people.csv", "people.parquet"][: 1 + with_parquet]:
        write_table(people, Path(name))
    pl.DataFrame({"shop": shops}).with_row_index("shop_id").write_csv("shops.csv")
    Path("examples.csv").write_text(EXAMPLES)


def start(line: str) -> subprocess.Popen:
    program = [sys.executable, "-m", "joinwright.cli"]
    return subprocess.Popen([*program, *line.split()], stderr=subprocess.PIPE, text=True)


def measure(line: str) -> None:
    began, command = time.perf_counter(), start(line)
    said = command.stderr.read()
    _, status, usage = os.wait4(command.pid, 0)
    assert status == 0, said
    print(f"{line}  ({Path(line.split()[1]).stat().st_size / 2**30:.2f} GiB in)")
    print(
        f"  {time.perf_counter() - began:.1f} s wall, {usage.ru_utime + usage.ru_stime:.1f} s CPU, "
        f"peak {usage.ru_maxrss / 2**20:.2f} GiB; {said.splitlines()[-2]}",
        flush=True,
    )
    Path(line.split()[-1]).unlink()


def interrupt(line: str) -> None:
    delays, before = [], set(Path().iterdir())
    for moment in MOMENTS:
        command = start(line)
        time.sleep(moment)
        if command.poll() is not None:
            Path(line.split()[-1]).unlink()
            break
        began = time.perf_counter()
        command.send_signal(signal.SIGINT)
        said = command.communicate()[1]
        delays.append(f"at {moment} s: {time.perf_counter() - began:.2f} s")
        assert command.returncode == 130 and "Traceback" not in said, (command.returncode, said)
        assert set(Path().iterdir()) == before
    print(f"{line}\n  stopped {', '.join(delays)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int)
    parser.add_argument("--only", default=",".join(RUNS))
    parser.add_argument("--interrupt", action="store_true")
    arguments = parser.parse_args()
    rows = arguments.rows or (3_000_000 if arguments.interrupt else 20_000_000)
    with TemporaryDirectory() as folder, chdir(folder):
        make_files(rows, with_parquet="parquet" in arguments.only)
        print(f"{rows:,} rows")
        if arguments.interrupt:
            # A shell's background job ignores the signal, and hands that on to what it starts.
            signal.signal(signal.SIGINT, signal.default_int_handler)
            for line in INTERRUPTED:
                interrupt(line)
        else:
            for name in arguments.only.split(","):
                measure(RUNS[name])


if __name__ == "__main__":
    main()
