"""Time every verb through every interface, with peak memory, accuracy and the nearest peer.

    python benchmarks/wide.py                 # the standard cells, then the report
    python benchmarks/wide.py --verb join --input titles codes --rows 100000 --interface polars peer
    python benchmarks/wide.py --report --plots docs/img

Each cell has a process of its own, which warms up on another input before it is timed. Results are
added to a file as they come, and the cells that are in it are not run again unless with --again.
"""

import argparse
import json
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import groupby, product
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil
import wide_cell
import wide_report
from wide_cell import INTERFACES, Cell
from wide_verbs import VERBS

SIZES = (100, 10_000, 1_000_000)
# A hundredfold step could hide a steep tenfold one behind the fixed costs.
GROWING = (10_000, 100_000, 1_000_000)
OURS = ("polars", "lists", "pandas", "cli")
LOOKUPS = ("titles", "addresses", "codes", "chinese", "duplicates", "strangers", "taught")
#: Verbs, inputs, sizes and interfaces. Interfaces are compared where the verb's own work is least,
#: because that is where their cost shows most.
STANDARD = (
    (["join"], LOOKUPS, GROWING, ["polars", "peer"]),
    (["join"], ["records", "exact", "one-to-one"], [100_000], ["polars"]),
    (["join", "match", "candidates", "group"], ["duplicates"], SIZES, OURS),
    (["join"], ["addresses"], [100, 10_000], INTERFACES),
    (["group"], ["firms"], GROWING, ["polars", "peer"]),
    (["learn", "apply", "transform"], ["names"], SIZES, INTERFACES),
    (
        ["apply"],
        ["titles", "addresses", "codes", "chinese", "dates"],
        SIZES[2:],
        ["polars", "peer"],
    ),
    (["transform"], ["names", "titles", "addresses", "dates"], GROWING[1:], ["polars"]),
    (["fill", "check"], ["login", "orders"], SIZES, INTERFACES),
    (["fill", "check"], ["login", "city", "orders"], GROWING[1:], ["polars", "peer"]),
)


def chosen_cells(asked: argparse.Namespace) -> list[Cell]:
    """Verbs alone narrow the standard cells. Any other filter makes cells of its own."""
    verbs = asked.verb or list(VERBS)
    plan = STANDARD
    if asked.input or asked.rows or asked.interface:
        names = asked.input or dict.fromkeys(name for v in verbs for name in VERBS[v].inputs)
        plan = [(verbs, names, asked.rows or SIZES, asked.interface or ["polars"])]
    cells = {Cell(*parts) for block in plan for parts in product(*block)}
    return sorted(
        (cell for cell in cells if cell.exists and cell.verb in verbs),
        key=lambda cell: (cell.rows, cell.verb, cell.input, INTERFACES.index(cell.interface)),
    )


def _command(cell: Cell, folder: str, last: object) -> list[str]:
    return [sys.executable, wide_cell.__file__, json.dumps(cell), folder, str(last)]


def run_cell(cell: Cell, folder: str, most_seconds: float, most_gib: float) -> dict:
    with TemporaryFile("w+") as errors:
        command = _command(cell, folder, most_seconds)
        child = psutil.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True)
        while child.poll() is None:
            if child.memory_info().rss > most_gib * 2**30:
                child.kill()
                child.communicate()
                return {"stopped": f"over {most_gib:g} GiB"}
            with suppress(subprocess.TimeoutExpired):
                child.communicate(timeout=0.2)
        if child.returncode == -signal.SIGALRM:
            return {"stopped": f"over {most_seconds:.0f} s", "outlasted": most_seconds}
        if child.returncode:
            errors.seek(0)
            print(errors.read()[-2000:], file=sys.stderr)
            return {"stopped": "failed"}
        return json.loads(child.communicate()[0])


def read_results(path: Path) -> dict[Cell, dict]:
    lines = map(json.loads, path.read_text().splitlines()) if path.exists() else ()
    return {Cell(*(line.pop(name) for name in Cell._fields)): line for line in lines}


def run(cells: list[Cell], results: dict[Cell, dict], asked: argparse.Namespace) -> None:
    asked.results.parent.mkdir(parents=True, exist_ok=True)
    for _, (*alike,) in groupby(cells, key=lambda cell: cell[:3]):
        with TemporaryDirectory() as folder:
            subprocess.run(_command(alike[0], folder, "write"), check=True)
            for cell in alike:
                seconds = asked.seconds
                if cell.interface == "peer":
                    ours = results.get(cell._replace(interface="polars"), {})
                    seconds = max(asked.peer_seconds, ours.get("seconds", 0) + 1)
                results[cell] = run_cell(cell, folder, seconds, asked.gib)
                with asked.results.open("a") as file:
                    print(json.dumps(cell._asdict() | results[cell]), file=file)
                print(wide_report.line(cell, results[cell]), file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = sorted({name for verb in VERBS.values() for name in verb.inputs})
    add = parser.add_argument
    add("--verb", nargs="+", choices=VERBS)
    add("--input", nargs="+", choices=names)
    add("--rows", nargs="+", type=int)
    add(
        "--interface",
        nargs="+",
        choices=INTERFACES,
        help="beside other filters, polars if not given",
    )
    add("--results", type=Path, default=Path("build/wide.jsonl"))
    add("--again", action="store_true", help="also run the cells that have a result")
    add("--seconds", type=float, default=300, help="stop a cell after so long")
    add("--peer-seconds", type=float, default=20, help="stop a peer then, once it is the slower")
    add("--gib", type=float, default=8, help="stop a cell that takes more memory")
    add("--report", action="store_true", help="run nothing, and report on all the results")
    add("--plots", type=Path, metavar="FOLDER", help="draw the plots there")
    asked = parser.parse_args()

    results = read_results(asked.results)
    if not asked.report:
        cells = chosen_cells(asked)
        run([cell for cell in cells if asked.again or cell not in results], results, asked)
        results = {cell: results[cell] for cell in cells}
    print(wide_report.report(results))
    if asked.plots:
        wide_report.draw(results, asked.plots)


if __name__ == "__main__":
    main()
