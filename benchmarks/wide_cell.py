"""One cell of the wide benchmark: a verb, on an input of one size, through one interface.

`wide.py` runs this twice, each time in a process of its own: to write the input, and to measure.
"""

import json
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import polars as pl
from wide_inputs import Task, generate
from wide_verbs import SEVERAL_COLUMNS, VERBS

import joinwright as jw

INTERFACES = ("polars", "lists", "pandas", "cli", "peer")
# Large enough to take the paths, and so load the kernels, that large inputs take.
WARM_UP_ROWS = 2_500
REPEATS, REPEAT_SECONDS = 9, 0.7


class Cell(NamedTuple):
    verb: str
    input: str
    rows: int
    interface: str

    @property
    def exists(self) -> bool:
        verb = VERBS[self.verb]
        has_peer = verb.peer is not None and self.input not in SEVERAL_COLUMNS
        able = {"lists": not verb.takes_tables, "cli": verb.has_command, "peer": has_peer}
        return self.input in verb.inputs and able.get(self.interface, True)


class Call(NamedTuple):
    run: Callable[[], Any]
    #: Reads what `run` gave as a Polars frame, to be scored.
    read: Callable[[Any], pl.DataFrame]
    #: Has plain Polars bring the same input in and the same result out, and do nothing else.
    carry: Callable[[pl.DataFrame], object] | None = None


def write_input(cell: Cell, folder: Path) -> None:
    make = VERBS[cell.verb].inputs[cell.input]
    for name, rows, seed in (("warm", min(cell.rows, WARM_UP_ROWS), 1), ("timed", cell.rows, 0)):
        task, place = generate(make, rows, seed), folder / name
        place.mkdir()
        task.table.write_parquet(place / "table.parquet", compression="lz4")
        task.reference.write_parquet(place / "reference.parquet", compression="lz4")
        (place / "options.json").write_text(json.dumps(task.options))


def _read_input(place: Path) -> Task:
    options = json.loads((place / "options.json").read_text())
    if "examples" in options:
        options["examples"] = list(map(tuple, options["examples"]))
    tables = (
        pl.read_parquet(place / f"{name}.parquet").rechunk() for name in ("table", "reference")
    )
    return Task(*tables, options)


def _in_python(cell: Cell, task: Task, tables: list[pl.DataFrame]) -> Call:
    verb = VERBS[cell.verb]
    data = tables if verb.takes_tables else [table["key"] for table in tables]
    into, out_of = {
        "polars": (lambda given: given, lambda given: given),
        "lists": (pl.Series.to_list, pl.Series),
        "pandas": (lambda given: given.to_pandas(), pl.from_pandas),
    }[cell.interface]
    data = list(map(into, data))

    def read(result: Any) -> pl.DataFrame:
        if isinstance(result, jw.Rule):
            result = result.apply(task.table["key"])
        result = result if isinstance(result, pl.DataFrame | pl.Series) else out_of(result)
        return result.to_frame("output") if isinstance(result, pl.Series) else result

    def carry(result: pl.DataFrame) -> None:
        list(map(out_of, data))
        if cell.verb == "apply":
            into(result.to_series())
        elif cell.verb != "learn" and cell.interface == "pandas":
            into(result)

    return Call(verb.prepare(*data, **task.options), read, carry)


def _on_command_line(cell: Cell, task: Task, tables: list[pl.DataFrame], place: Path) -> Call:
    """The command runs in this process, so that start-up is left out. Its files are CSV."""
    from joinwright.cli import main

    files, output = [place / f"{at}.csv" for at in range(len(tables))], place / "out.csv"
    for table, file in zip(tables, files, strict=True):
        table.write_csv(file)
    options = {"column": "key"} if cell.verb in ("group", "transform") else {}
    options |= task.options
    if "examples" in options:
        examples = pl.DataFrame(options["examples"], ["key", "output"], orient="row")
        options["examples"] = place / "examples.csv"
        examples.write_csv(options["examples"])
    arguments = ["joinwright", cell.verb, *map(str, files), "-o", str(output), "--overwrite"]
    for name, values in options.items():
        arguments += [f"--{name}={v}" for v in (values if isinstance(values, list) else [values])]

    def run() -> None:
        sys.argv = arguments
        with suppress(SystemExit):  # A command that fails leaves no output to read.
            main()

    def carry(result: pl.DataFrame) -> None:
        for file in files:
            pl.read_csv(file, infer_schema=False)
        result.write_csv(place / "carried.csv")

    output.unlink(missing_ok=True)
    return Call(run, lambda _: pl.read_csv(output, infer_schema=False), carry)


def _call(cell: Cell, task: Task, place: Path) -> Call:
    verb = VERBS[cell.verb]
    tables = [task.table, task.reference] if verb.takes_reference else [task.table]
    if cell.interface == "peer":
        return Call(verb.peer(cell.input, task), lambda result: result)
    if cell.interface == "cli":
        return _on_command_line(cell, task, tables, place)
    return _in_python(cell, task, tables)


def _timed(run: Callable[[], Any]) -> tuple[float, float, Any]:
    """The median wall and CPU seconds, of several runs if they are short, and the last result."""
    walls, cpus = [], []
    while len(walls) < REPEATS and sum(walls) < REPEAT_SECONDS:
        result = None  # Two results at once would add to the peak.
        wall, cpu = time.perf_counter(), time.process_time()
        result = run()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return median(walls), median(cpus), result


def measure(cell: Cell, folder: Path, most_seconds: float) -> dict[str, float]:
    _call(cell, _read_input(folder / "warm"), folder / "warm").run()
    task = _read_input(folder / "timed")
    call = _call(cell, task, folder / "timed")
    # Unhandled, the alarm ends the process even in the midst of compiled code.
    signal.setitimer(signal.ITIMER_REAL, most_seconds)
    seconds, cpu_seconds, result = _timed(call.run)
    signal.setitimer(signal.ITIMER_REAL, 0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    result = call.read(result)
    given, right, wanted = VERBS[cell.verb].score(task, result)
    return {
        "seconds": seconds,
        "cpu_seconds": cpu_seconds,
        "carrying_seconds": _timed(lambda: call.carry(result))[0] if call.carry else 0,
        "peak_gib": peak / (2**30 if sys.platform == "darwin" else 2**20),
        "given": given,
        "right": right,
        "wanted": wanted,
    }


if __name__ == "__main__":
    chosen, given_folder = Cell(*json.loads(sys.argv[1])), Path(sys.argv[2])
    if sys.argv[3] == "write":
        write_input(chosen, given_folder)
    else:
        print(json.dumps(measure(chosen, given_folder, float(sys.argv[3]))))
