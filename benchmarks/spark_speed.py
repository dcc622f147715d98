"""Time a join on Spark with two local cores, beside the same join on one machine.

    python benchmarks/spark_speed.py --data DATA
    python benchmarks/spark_speed.py --data DATA 20000 100000 --shard-size 25000

The targets are the race's titles. Each value is a title with a slip or two, or in capitals; a
sixth of those titles are not among the targets. Both sides read and write Parquet. Starting Spark
and its Python workers, and compiling, are left out: a small join goes first. Then both `transform`
the values.
"""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import polars as pl
import race
import yardstick
from spark_session import local_session

import joinwright as jw
from joinwright import spark as jws
from joinwright.spark.joining import SHARD_SIZE

EXAMPLES = [("Tarn Valley Line", "t-line"), ("Osk Bay", "o-bay"), ("New Elm Road Park", "n-park")]


def write_tables(data: Path, values: int, targets: int, folder: Path) -> None:
    rng = random.Random(0)
    pool = race.titles(data, targets + targets // 5, rng)
    texts = []
    for n, title in enumerate(rng.choices(pool, k=values)):
        text = title.upper() if n % 10 == 0 else race.slip(title, rng)
        texts.append(race.slip(text, rng) if n % 2 else text)
    folder.mkdir()
    left = pl.DataFrame({"id": range(values), "title": texts})
    left.write_parquet(folder / "left", row_group_size=50_000)
    pl.DataFrame({"title": pool[:targets]}).write_parquet(folder / "right")


def timed(work: Callable[[Path], None], folders: list[Path]) -> float:
    for folder in folders:
        start = time.perf_counter()
        work(folder)
    return time.perf_counter() - start


def main(data: Path, values: int, targets: int, shard_size: int, scratch: Path) -> None:
    folders = [scratch / "first", scratch / "timed"]
    write_tables(data, min(values, 40_000), min(targets, 5_000), folders[0])
    write_tables(data, values, targets, folders[1])

    def join_here(folder: Path) -> None:
        left, right = (pl.read_parquet(folder / side) for side in ("left", "right"))
        jw.join(left, right, "title", threads=2).write_parquet(folder / "here")

    def transform_here(folder: Path) -> None:
        titles = pl.read_parquet(folder / "left")["title"]
        jw.transform(titles, EXAMPLES, threads=2).write_parquet(folder / "rewritten here")

    def join_on_spark(folder: Path) -> None:
        left, right = (spark.read.parquet(str(folder / side)) for side in ("left", "right"))
        jws.join(left, right, "title", shard_size=shard_size).write.parquet(str(folder / "there"))

    def transform_on_spark(folder: Path) -> None:
        titles = spark.read.parquet(str(folder / "left")).select("title")
        jws.transform(titles, EXAMPLES).write.parquet(str(folder / "rewritten there"))

    here = timed(join_here, folders), timed(transform_here, folders)
    spark = local_session("local[2]", memory="3g")
    there = timed(join_on_spark, folders), timed(transform_on_spark, folders)
    spark.stop()

    ours = pl.read_parquet(folders[1] / "here")
    theirs = pl.read_parquet(folders[1] / "there" / "*.parquet").sort("id")
    print(f"{values:,} values ({ours['title'].n_unique():,} distinct), {targets:,} targets")
    for verb, one, many in zip(("join", "transform"), here, there, strict=True):
        print(
            f"{verb}: one machine {one:.1f} s, Spark {many:.1f} s, {many / one:.2f} times as long, "
            f"{2e6 * many / values:.0f} core-microseconds a row"
        )
    for name in ("title_right", "match_status", "match_confidence"):
        print(f"the same {name}: {ours[name].eq_missing(theirs[name]).mean():.3%}")


if __name__ == "__main__":
    parser = yardstick.parser_with_data(__doc__)
    parser.add_argument("values", type=int, nargs="?", default=1_000_000)
    parser.add_argument("targets", type=int, nargs="?", default=100_000)
    parser.add_argument("--shard-size", type=int, default=SHARD_SIZE)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(args.data, args.values, args.targets, args.shard_size, Path(scratch))
