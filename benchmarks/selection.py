#!/usr/bin/env python3
"""The method selection paper's Tables 1 and 2: each method alone, the cascade, and the policy.

    python benchmarks/selection.py --data DATA                     the tasks kept from training
    python benchmarks/selection.py --data DATA --semantic --plots docs/img
    python benchmarks/selection.py --data DATA cascade policy      some systems

The protocol is the yardstick's `match`. Accuracy is the best guess's; precision, recall and F1 are
of the rows matched at the default threshold. Each is over a suite's rows, and the last line is the
mean of the suites. Time is processor time. Every LLM figure is of a simulation.
"""

from __future__ import annotations

import argparse
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
import yardstick

from joinwright.matching import moves, policy, scorer
from joinwright.matching.search import Search
from joinwright.matching.selectors import find_selector
from joinwright.methods import METHODS
from joinwright.training.scorer.tasks import problem_of
from joinwright.training.selector import reward
from joinwright.training.selector.lookups import of_pairs
from joinwright.training.selector.simulated import SimulatedLLM

SUITES = ("autofj", "ss", "wt", "kbwt")
ALONE = ("identity", "accent_fold", "regex", "knowledge", "lexical", "shingles", "rule")


@dataclass(frozen=True)
class System:
    selector: str = "cascade"
    only: str | None = None
    everything: bool = False
    semantic: bool = False
    llm: bool = False


def systems(learned: str) -> dict[str, System]:
    return {
        **{name: System(only=name) for name in ALONE},
        "semantic": System(only="semantic", semantic=True),
        "llm": System(only="llm", llm=True),
        "everything": System(everything=True),
        "cascade": System(),
        "policy": System(learned),
        "policy+semantic": System(learned, semantic=True),
        "everything+llm": System(everything=True, llm=True),
        "cascade+llm": System(llm=True),
        "policy+llm": System(learned, llm=True),
    }


def tally(system: System, table: yardstick.Table, suite: str) -> Counter[str]:
    task, selector = of_pairs(table.name, table.pairs), find_selector(system.selector)
    llm = SimulatedLLM.on(task, suite) if system.llm else None
    methods = [method for method in METHODS if system.only in (None, method.name)]
    start = time.process_time()
    problem = problem_of(task, llm=llm, semantic=system.semantic)
    search = Search(problem, methods, scorer.load(), thorough=system.everything)
    search.run(selector)
    ranking = search.finish()
    seconds, calls = time.process_time() - start, llm.calls if llm else 0

    values, targets = problem.values.texts.to_list(), [*problem.targets.texts, None]
    guess = {value: targets[at] for value, at in zip(values, ranking.target[:, 0], strict=True)}
    sure = dict(zip(values, reward.matched(ranking).tolist(), strict=True))
    attempts = moves.attempts(search, np.arange(len(values)))
    earned = reward.rewards(ranking, reward.Truth.of(task, problem), attempts, moves.MAX_ATTEMPTS)
    return Counter(
        rows=len(table.pairs),
        values=len(values),
        guessed=sum(guess.get(value) == target for value, target in table.pairs),
        matched=sum(sure.get(value, False) for value, _ in table.pairs),
        right=sum(sure.get(v, False) and guess[v] == target for v, target in table.pairs),
        reward=earned.sum() - reward.SECOND * seconds - reward.LLM_CALL * calls,
        seconds=seconds,
        calls=calls,
    )


def scores(counts: Counter[str]) -> dict[str, float]:
    return {
        "accuracy": counts["guessed"] / counts["rows"],
        "precision": counts["right"] / counts["matched"] if counts["matched"] else float("nan"),
        "recall": counts["right"] / counts["rows"],
        "f1": 2 * counts["right"] / (counts["matched"] + counts["rows"]),
        "reward": counts["reward"] / counts["values"],
        "asked": counts["calls"] / counts["values"],
        "seconds": counts["seconds"],
        "calls": counts["calls"],
    }


def measure(name: str, system: System, suites: dict[str, list[yardstick.Table]]) -> dict:
    for suite, tables in suites.items():
        tally(system, tables[0], suite)  # imports and compilation
    found = {}
    for suite, tables in suites.items():
        counts: Counter[str] = Counter()
        for table in tables:
            counts.update(tally(system, table, suite))
        found[suite] = scores(counts)
    mean = {key: np.nanmean([each[key] for each in found.values()]) for key in found["wt"]}
    mean |= {key: sum(each[key] for each in found.values()) for key in ("seconds", "calls")}
    for suite, each in (found | {"all": mean}).items():
        print(f"{label(name):28} {suite:7}", yardstick.show(each), flush=True)
    return mean


def label(name: str) -> str:
    return f"{name} (simulated)" if "llm" in name else name


def compare(results: dict[str, dict]) -> None:
    if {"policy", "everything"} <= results.keys():
        ours, full = results["policy"], results["everything"]
        print(
            f"The policy against everything: accuracy {ours['accuracy'] - full['accuracy']:+.4f}, "
            f"in {ours['seconds'] / full['seconds']:.0%} of the time."
        )
    if {"policy+llm", "everything+llm", "everything"} <= results.keys():
        ours, full = results["policy+llm"], results["everything+llm"]
        base = results["everything"]["accuracy"]
        print(
            f"Simulated: {(ours['accuracy'] - base) / (full['accuracy'] - base):.0%} of the gain "
            f"of always asking, with {ours['asked'] / full['asked']:.1%} of the calls in the mean "
            f"suite, and {ours['calls'] / full['calls']:.0%} of all calls."
        )


def plot(results: dict[str, dict], curve: np.ndarray, values: int, folder: Path) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(7, 3.5), layout="constrained")
    axes.plot(curve, color="lightsteelblue", linewidth=0.7, label="each episode")
    smooth = [fmean(curve[max(0, at - 25) : at + 26]) for at in range(len(curve))]
    axes.plot(smooth, color="navy", label="mean of 51")
    axes.set(xlabel="episode, of up to 1,024 values", ylabel="mean reward")
    axes.legend(loc="lower right")
    figure.savefig(folder / "selector-reward.png", dpi=110)

    figure, axes = plt.subplots(figsize=(9, 5), layout="constrained")
    for name, found in results.items():
        cost = (reward.SECOND * found["seconds"] + reward.LLM_CALL * found["calls"]) / values
        colour = "crimson" if "policy" in name else "navy"
        axes.scatter(cost, found["accuracy"], color=colour, marker="x" if "llm" in name else "o")
        # The accurate systems crowd together, so their names hang below them.
        below = {"xytext": (0, -7), "rotation": 90, "ha": "center", "va": "top"}
        place = below if found["accuracy"] > 0.6 else {"xytext": (6, 0), "va": "center"}
        place["textcoords"] = "offset points"
        axes.annotate(name, (cost, found["accuracy"]), fontsize=8, color=colour, **place)
    axes.set(xscale="log", ylabel="accuracy, mean of the suites", title="× has a simulated LLM")
    axes.set_xlabel("cost per value: 0.3 for an LLM call, or for a second")
    axes.margins(0.04)
    figure.savefig(folder / "selector-cost.png", dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("systems", nargs="*", help=", ".join(systems("")))
    parser.add_argument("--data", type=Path, default=Path(__file__).parent / "data")
    parser.add_argument("--policy", type=Path, default=policy.SHIPPED)
    parser.add_argument("--semantic", action="store_true", help="run the embedding model too")
    parser.add_argument("--trained", action="store_true", help="the tasks that training saw")
    parser.add_argument("--plots", type=Path, help="a folder for the two plots")
    args = parser.parse_args()
    known = systems(str(args.policy))
    names = args.systems or [name for name in known if args.semantic or "semantic" not in name]
    if unknown := set(names) - set(known):
        parser.error(f"no such system: {min(unknown)}")
    suites = {
        suite: [
            table
            for table in yardstick.tables(args.data / suite)
            if yardstick.may_train_on(table.name) == args.trained
        ]
        for suite in SUITES
    }
    # A fresh process each, or later systems would gain from the caches that earlier ones filled.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        results = {name: pool.submit(measure, name, known[name], suites).result() for name in names}
    compare(results)
    if args.plots:
        count = sum(len({v for v, _ in table.pairs}) for each in suites.values() for table in each)
        plot(results, policy.load(args.policy).curve, count, args.plots)
