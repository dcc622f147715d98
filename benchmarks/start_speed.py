"""How long a new process takes: to import, to join 100 rows, and to run for the very first time.

    pip install pandas string_grouper
    python benchmarks/start_speed.py [--repeats 7] [--first-repeats 3] [--input titles]

A first run has an empty Numba cache. Python's own bytecode is there, as it is after `pip install`.
The commands that are compared take turns, and each figure is a median.
"""

import argparse
import compileall
import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import polars as pl
from wide_inputs import LOOKUPS, generate

import joinwright

STRING_GROUPER = """
import pandas as pd
from string_grouper import match_strings

left, right = pd.read_csv("left.csv"), pd.read_csv("right.csv")
found = match_strings(left["key"], right["key"], max_n_matches=1).set_index("left_index")
left.join(found["right_index"]).join(right, "right_index", rsuffix="_right").to_csv("peer.csv")
"""
COMMAND_LINE = "from joinwright.cli import main; main()"
JOIN = "join left.csv right.csv --on key"
TRANSFORM = "transform few.csv --column key --examples examples.csv --model transformer"


def write_inputs(folder: Path, kind: str) -> None:
    task = generate(LOOKUPS[kind], 100)
    task.table.write_csv(folder / "left.csv")
    task.table.head(3).write_csv(folder / "few.csv")
    task.reference.write_csv(folder / "right.csv")
    first_word = pl.col("key").str.split(" ").list.first().str.to_uppercase()
    task.reference.head(3).select("key", first_word=first_word).write_csv(folder / "examples.csv")


class Command:
    """Python code with its arguments, and what each run of it took and wrote."""

    def __init__(self, label: str, code: str, arguments: str = "", first: bool = False) -> None:
        self.label, self.first = label, first
        self.line = [sys.executable, "-c", code, *arguments.split()]
        self.times: list[tuple[float, float]] = []
        self.outputs: set[bytes] = set()

    def run(self, folder: Path) -> None:
        cache = folder / "cache"
        if self.first:
            shutil.rmtree(cache, ignore_errors=True)
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        wall, processor = time.perf_counter(), _children_seconds()
        done = subprocess.run(self.line, cwd=folder, env=environment, capture_output=True)
        self.times.append((time.perf_counter() - wall, _children_seconds() - processor))
        assert done.returncode == 0, done.stderr.decode()
        assert (b"Compiling" in done.stderr) == self.first, "First runs alone say that they wait."
        self.outputs.add(done.stdout)

    def medians(self) -> list[float]:
        return [median(clock) for clock in zip(*self.times, strict=True)]


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compare(ours: Command, base: Command, target: float) -> None:
    (wall, processor), (base_wall, base_processor) = ours.medians(), base.medians()
    print(
        f"{ours.label} {wall:.2f} s, {base.label} {base_wall:.2f} s: {wall / base_wall:.2f} times"
        f" (at most {target}). CPU {processor:.2f} s, {base_processor:.2f} s:"
        f" {processor / base_processor:.2f} times"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--first-repeats", type=int, default=3)
    parser.add_argument("--input", choices=("titles", "addresses", "codes"), default="titles")
    arguments = parser.parse_args()
    compileall.compile_dir(Path(joinwright.__file__).parent, quiet=1)
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder, arguments.input)

        def take_turns(repeats: int, *commands: Command) -> None:
            for command in commands * repeats:
                command.run(folder)

        polars = Command("import polars", "import polars")
        imported = Command("import joinwright", "import joinwright")
        helped = Command("joinwright --help", COMMAND_LINE, "--help")
        take_turns(arguments.repeats, polars, imported, helped)
        compare(imported, polars, 2)
        compare(helped, polars, 2)

        for verb, line in (("transformer", TRANSFORM), ("join", JOIN)):
            first = Command(f"first {verb} run", COMMAND_LINE, line, first=True)
            later = Command("a later one", COMMAND_LINE, line)
            take_turns(arguments.first_repeats, first, later, later)
            assert len(first.outputs | later.outputs) == 1, "Every run must write the same."
            compare(first, later, 10)

        join = Command("100-row join", COMMAND_LINE, JOIN)
        peer = Command("string_grouper", STRING_GROUPER)
        take_turns(arguments.repeats, join, peer)
        compare(join, peer, 1)


if __name__ == "__main__":
    main()
