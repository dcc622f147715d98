"""Time what scale asks of one machine: lookups in an index, threads, skewed keys and Ctrl-C.

    python benchmarks/scale.py index 1000000
    python benchmarks/scale.py threads 100000
    python benchmarks/scale.py skew 1000000
    python benchmarks/scale.py interrupt 1000000

The inputs are generated. Start-up and compilation are left out.
"""

import argparse
import os
import random
import signal
import statistics
import threading
import time

import polars as pl
from wide_inputs import LOOKUPS, generate

import joinwright as jw


def timed(call, *arguments, **options):
    start = time.perf_counter()
    result = call(*arguments, **options)
    return time.perf_counter() - start, result


def firms(rows: int) -> tuple[pl.DataFrame, pl.DataFrame, dict]:
    task = generate(LOOKUPS["firms"], rows)
    return task.table, task.reference, task.options


def index(rows: int) -> None:
    for size in (rows // 100, rows // 10, rows):
        left, right, keys = firms(size)
        ours, theirs = (keys.get("on") or keys[side] for side in ("left_on", "right_on"))
        seconds, built = timed(jw.Index, right, on=theirs)
        matches = [timed(jw.match, [value], built)[0] for value in left[ours][:300]]
        joins = [timed(jw.join, left[row], built, **keys)[0] for row in range(300)]
        print(
            f"{size:>9,} targets: built in {seconds:.2f} s; one value in "
            f"{1000 * statistics.median(matches):.1f} ms (99th percentile "
            f"{1000 * sorted(matches)[-3]:.1f}); a join of one row in "
            f"{1000 * statistics.median(joins):.1f} ms"
        )


def threads(rows: int) -> None:
    left, right, keys = firms(rows)
    runs = [[timed(jw.join, left, right, **keys, threads=n)[0] for n in (1, 2)] for _ in range(5)]
    one, two = map(statistics.median, zip(*runs, strict=True))
    print(f"one thread {one:.2f} s, two {two:.2f} s: {one / two:.2f} times as fast")


def _skewed(rows: int):
    """Each kind of skew, after the same job without it. Rows match where their ids are equal."""
    left, right, keys = firms(rows)
    ours, theirs = (keys.get("on") or keys[side] for side in ("left_on", "right_on"))
    yield "firms", left, right, keys
    everywhere = left.with_columns(pl.col(ours) + " Consolidated")
    yield "one word in all", everywhere, right.with_columns(pl.col(theirs) + " Consolidated"), keys
    # One row in a hundred has a block of its own.
    region = pl.when(pl.col("id").hash(0) % 100 == 0).then("id").alias("region").cast(pl.String)
    both = (table.with_columns(region.fill_null("home")) for table in (left, right))
    yield "one huge block", *both, keys | {"exact": "region"}
    ids = pl.Series("id", random.Random(0).sample(range(2 * rows), rows * 6 // 5))
    for name, prefix in (("codes", pl.col("id") % 9973), ("codes with one prefix", pl.lit(2031))):
        codes = ids.to_frame().with_columns(code=pl.format("INV-EU-{}-{}", prefix, "id"))
        retyped = pl.col("code").str.to_lowercase().str.replace_all("-", " ")
        noted = pl.when(pl.col("id") % 2 == 0).then(retyped).otherwise(pl.col("code") + " (copy)")
        yield name, codes.tail(rows).with_columns(code=noted), codes.head(rows), {"on": "code"}


def skew(rows: int) -> None:
    for name, left, right, keys in _skewed(rows):
        seconds, joined = timed(jw.join, left, right, **keys)
        found = joined["id"] == joined["id_right"]
        wanted = left["id"].is_in(right["id"].implode()).sum()
        print(
            f"{name:<22} {seconds:6.2f} s, precision {found.mean():.4f}, "
            f"recall {found.sum() / wanted:.4f}"
        )


def interrupt(rows: int) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    for name in ("firms", "records"):
        task = generate(LOOKUPS[name], rows)
        waits, whole = [], timed(jw.join, task.table, task.reference, **task.options)[0]
        for share in (0.02, 0.06, 0.12, 0.2, 0.4, 0.8):
            threading.Timer(whole * share, os.kill, (os.getpid(), signal.SIGINT)).start()
            start = time.perf_counter()
            try:
                jw.join(task.table, task.reference, **task.options)
                time.sleep(whole)
            except KeyboardInterrupt:
                waits.append(time.perf_counter() - start - whole * share)
        print(f"{name}: a join of {whole:.1f} s stops within {max(waits):.2f} s")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (index, threads, skew, interrupt)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=jobs)
    parser.add_argument("rows", type=int, help="rows on each side")
    asked = parser.parse_args()
    small = firms(2000)
    jw.join(*small[:2], **small[2])
    jobs[asked.job](asked.rows)
