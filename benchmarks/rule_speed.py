"""How fast rules are learned and applied.

    python benchmarks/rule_speed.py [--data FOLDER]

With --data, a folder that holds the `ss` and `wt` suites, it also times learning on those tasks.
"""

import argparse
import random
import string
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import fmean, median

import polars as pl

from joinwright import NoRuleFound
from joinwright.rules import learn_rule


def timed(work: Callable[[], object], repeats: int = 1) -> tuple[float, float]:
    """The least wall and CPU seconds of some runs."""
    runs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        with suppress(NoRuleFound):
            work()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    return min(wall for wall, _ in runs), min(cpu for _, cpu in runs)


def report(what: str, seconds: tuple[float, float]) -> None:
    print(f"{what:58} {seconds[0] * 1000:9.1f} ms wall {seconds[1] * 1000:9.1f} ms CPU", flush=True)


def report_median(what: str, runs: list[tuple[float, float]]) -> None:
    report(what, (median(wall for wall, _ in runs), median(cpu for _, cpu in runs)))


def word(rng: random.Random) -> str:
    return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 9))).title()


def names(rng: random.Random, count: int) -> list[str]:
    words = [word(rng) for _ in range(20_000)]
    return [f"{rng.choice(words)} {rng.choice(words)}" for _ in range(count)]


def shortened(name: str) -> str:
    return f"{name[0]}. {name.split()[-1]}"


def learning_on_suite(data: Path) -> None:
    from yardstick import halves, tables

    runs = []
    for table in tables(data / "ss"):
        pairs = list(dict.fromkeys(table.directed))
        shown = min(10, (len(pairs) + 1) // 2)
        runs.append(timed(partial(learn_rule, pairs[:shown], [s for s, _ in pairs[shown:]])))
    report_median(f"learn, median of {len(runs)} ss tasks", runs)
    splits = map(halves, tables(data / "wt"))
    runs = [timed(partial(learn_rule, shown, [s for s, _ in rest])) for shown, rest in splits]
    report(
        f"learn from half a table, mean of {len(runs)} wt tasks",
        tuple(map(fmean, zip(*runs, strict=True))),
    )


def applying(rng: random.Random) -> None:
    series = pl.Series("name", names(rng, 1_000_000))
    rule = learn_rule([(name, shortened(name)) for name in series[:3]])
    by_hand = partial(series.str.replace, r"^(\w)\w* (\w+)$", "$1. $2")
    assert rule.apply(series).equals(by_hand())
    ours, theirs = timed(partial(rule.apply, series), 7), timed(by_hand, 7)
    report("apply to 1,000,000 names", ours)
    report("  a hand-written Polars regex", theirs)
    print(f"  ratio: {ours[0] / theirs[0]:.2f} wall, {ours[1] / theirs[1]:.2f} CPU")


def large_examples(rng: random.Random) -> None:
    many = [(name, shortened(name)) for name in names(rng, 10_000)]
    noisy = [(name, short if n % 10 else word(rng)) for n, (name, short) in enumerate(many)]
    report("learn from 10,000 examples", timed(partial(learn_rule, many)))
    report("  a tenth of them wrong", timed(partial(learn_rule, noisy)))
    texts = [" ".join(names(rng, 200))[:2000].strip() for _ in range(10)]
    moved = [(text, f"{text.split()[-1].upper()}: {text.rsplit(' ', 1)[0]}") for text in texts]
    report("learn from 10 examples of 2,000 characters", timed(partial(learn_rule, moved)))
    unrelated = list(zip(texts[:5], texts[5:], strict=True))
    report("  give up on 5 unrelated ones", timed(partial(learn_rule, unrelated)))


def random_text(rng: random.Random) -> None:
    alphabet = string.ascii_letters + string.digits + "-,.?()*&   "
    texts = ["".join(rng.choices(alphabet, k=rng.randint(8, 35))) for _ in range(100)]
    pieced = [(text, f"{text[5:17]}{text[1:8].upper()}ab{text[9:].lower()}") for text in texts[:50]]
    unrelated = list(zip(texts[:50], texts[50:], strict=True))
    report("learn from 50 examples of random text", timed(partial(learn_rule, pieced)))
    report("  give up on 50 unrelated ones", timed(partial(learn_rule, unrelated)))


def giving_up(rng: random.Random) -> None:
    def with_typo(name: str) -> str:
        at = rng.randrange(len(name))
        return name[:at] + rng.choice(string.ascii_lowercase) + name[at + 1 :]

    for what, spoil in (
        ("unrelated", lambda _: f"{word(rng)} {word(rng)}"),
        ("mistyped", with_typo),
    ):
        sets = [[(f"{n} Ltd", spoil(f"{n} Ltd")) for n in names(rng, 30)] for _ in range(9)]
        runs = [timed(partial(learn_rule, pairs, quick=True)) for pairs in sets]
        report_median(f"quick search gives up on 30 {what} pairs, median", runs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, help="the folder of benchmark suites")
    if data := parser.parse_args().data:
        learning_on_suite(data)
    for measure in (applying, large_examples, random_text, giving_up):
        measure(random.Random(0))
