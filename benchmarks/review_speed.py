"""What one decision costs on the review page's server, by the size of the join.

    python benchmarks/review_speed.py [ROWS ...]

A decision is timed from the request's arrival at the desk to the next card, with the recipe
written and synced in between. The tables are generated.
"""

import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import polars as pl

from joinwright import Recipe
from joinwright.review.desk import Desk
from joinwright.review.requests import Choice, Choices, Place
from joinwright.review.store import Store
from joinwright.verbs.join import pair_up

DECISIONS = 60
SYLLABLES = [c + v + end for c in "bdfgklmnprstv" for v in "aeiou" for end in ("", "n", "r")]
TRADES = ("Bakery", "Freight", "Optics", "Dental", "Press", "Marine", "Foundry", "Textiles")


def tables(rows: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each name stands once on the left: as it is, with a slip, or with a word missing."""
    rng = random.Random(0)

    def word() -> str:
        return "".join(rng.choices(SYLLABLES, k=3)).title()

    names = [f"{word()} {word()} {rng.choice(TRADES)}" for _ in range(rows)]
    spellings = (str, lambda name: name[:3] + name[4:], lambda name: name.split(" ", 1)[1])
    values = [rng.choice(spellings)(name) for name in names]
    return pl.DataFrame({"name": values}), pl.DataFrame({"name": names}).with_row_index("id")


def time_decisions(rows: int, cardinality: str, earlier: int) -> tuple[float, float]:
    """The median wall time and CPU time of a decision, in milliseconds."""
    # So high a threshold leaves even the small join enough doubtful rows.
    pairing = pair_up(*tables(rows), "name", cardinality=cardinality, min_confidence=1.0)
    with tempfile.TemporaryDirectory() as folder:
        recipe, path = Recipe(), Path(folder, "recipe.json")
        for month in range(earlier):
            recipe.confirm(f"an earlier value {month}", f"its target {month}")
        recipe.save(path)
        desk = Desk(pairing, Store(path), ("left", "right"))
        card = desk.view(Place())["card"]
        walls: list[float] = []
        cpus: list[float] = []
        while card and len(walls) < DECISIONS:
            choice = Choice("confirm", card["value"], card["seen"], [card["candidates"][0]["row"]])
            wall, cpu = time.perf_counter(), time.process_time()
            card = desk.decide(Choices([choice], Place()))["card"]
            walls.append(time.perf_counter() - wall)
            cpus.append(time.process_time() - cpu)
    return 1000 * median(walls), 1000 * median(cpus)


def main() -> None:
    print(f"{'rows':>9} {'cardinality':>12} {'in recipe':>10} {'wall ms':>8} {'CPU ms':>8}")
    for rows in map(int, sys.argv[1:] or (100, 100_000)):
        for cardinality, earlier in (("m:1", 0), ("1:1", 0), ("m:1", 10_000)):
            wall, cpu = time_decisions(rows, cardinality, earlier)
            print(f"{rows:>9,} {cardinality:>12} {earlier:>10,} {wall:>8.1f} {cpu:>8.1f}")


if __name__ == "__main__":
    main()
