"""The wide benchmark's results as Markdown tables, verdicts and plots."""

import math
from itertools import pairwise
from pathlib import Path

from wide_cell import Cell
from wide_verbs import VERBS

Results = dict[Cell, dict]
MOST_OVER_POLARS, MOST_FOR_TENFOLD, LARGE_ROWS = 1.5, 15, 100_000
OTHER_INTERFACES = {"lists": "Lists", "pandas": "pandas", "cli": "Command line"}


def line(cell: Cell, result: dict) -> str:
    start = f"{cell.verb:10} {cell.input:10} {cell.rows:>9,} {cell.interface:6} {_time(result):>9}"
    if "stopped" in result:
        return start
    cpu, peak = result["cpu_seconds"], result["peak_gib"]
    return f"{start}, CPU {cpu:.3f} s, {peak:.2f} GiB, {_accuracy(cell, result)}"


def report(results: Results) -> str:
    results = dict(sorted(results.items(), key=lambda item: _place(item[0])))
    bars = {
        f"No interface costs over {MOST_OVER_POLARS} times Polars": _interface_ratios(results),
        f"No tenfold input costs over {MOST_FOR_TENFOLD}-fold": _growths(results),
        "No large join is slower than string_grouper's": _peer_ratios(results),
    }
    verdicts = []
    for bar, judged in bars.items():
        missed = [f"  - {words}" for holds, words in judged if not holds]
        verdicts += [f"- {bar}: holds in {len(judged) - len(missed)} of {len(judged)}.", *missed]
    verdicts += [
        f"- Stopped: {_name(cell)}, {cell.interface}: {result['stopped']}"
        for cell, result in results.items()
        if "stopped" in result and cell.interface != "peer"
    ]
    return "\n\n".join([_verbs_table(results), _interfaces_table(results), "\n".join(verdicts)])


def _place(cell: Cell) -> tuple:
    return list(VERBS).index(cell.verb), list(VERBS[cell.verb].inputs).index(cell.input), cell[2:]


def _name(cell: Cell) -> str:
    return f"`{cell.verb}` on {cell.rows:,} {cell.input}"


def _time(result: dict) -> str:
    if "seconds" not in result:
        return result.get("stopped", "")
    seconds = result["seconds"]
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def _accuracy(cell: Cell, result: dict) -> str:
    """Precision and recall. Where nothing should be found, the count of wrong answers."""
    if "seconds" not in result:
        return ""
    given, right, wanted = result["given"], result["right"], result["wanted"]
    if not wanted:
        return f"{given:,} wrong"
    precision = f"{right / given:.3f}" if given and cell.verb != "candidates" else "–"
    return f"{precision} / {right / wanted:.3f}".replace("0.", ".")


def _peak(result: dict) -> str:
    return f"{result['peak_gib']:.2f}" if "peak_gib" in result else ""


def _markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _series(results: Results, interface: str) -> dict[tuple[str, str], dict[int, dict]]:
    """For each verb and input, the result at each size, from the smallest."""
    series: dict[tuple[str, str], dict[int, dict]] = {}
    for cell in sorted(results, key=_place):
        if cell.interface == interface:
            series.setdefault(cell[:2], {})[cell.rows] = results[cell]
    return series


def _verbs_table(results: Results) -> str:
    """Times through Polars, with the peer's in a row below. The rest is at the largest size run."""
    sizes, peers, rows = sorted({cell.rows for cell in results}), _series(results, "peer"), []
    for (verb, name), ours in _series(results, "polars").items():
        labelled = {(f"`{verb}`", name): ours, ("", VERBS[verb].peer_name): peers.get((verb, name))}
        for labels, by_size in labelled.items():
            if by_size:
                last = [{}, *(result for result in by_size.values() if "seconds" in result)][-1]
                times = [_time(by_size.get(size, {})) for size in sizes]
                rows.append(
                    [*labels, *times, _peak(last), _accuracy(Cell(verb, name, 0, ""), last)]
                )
    sized = [f"{size:,} rows" for size in sizes]
    return _markdown(["Verb", "Input, or peer", *sized, "Peak GiB", "Precision / recall"], rows)


def _over_polars(results: Results, cell: Cell) -> tuple[float, float] | None:
    """The time as a multiple of Polars', and of that with plain Polars' carrying of the data."""
    ours, base = results.get(cell, {}), results.get(cell._replace(interface="polars"), {})
    if "seconds" not in ours or "seconds" not in base:
        return None
    seconds = ours["seconds"]
    return seconds / base["seconds"], seconds / (base["seconds"] + ours["carrying_seconds"])


def _interfaces_table(results: Results) -> str:
    """Each interface's time as a multiple of Polars' at each size, and its largest peak."""
    sizes = sorted({cell.rows for cell in results if cell.interface in OTHER_INTERFACES})
    rows = []
    for verb, name in _series(results, "polars"):
        row = []
        for interface in OTHER_INTERFACES:
            cells = [Cell(verb, name, size, interface) for size in sizes]
            ratios = [_over_polars(results, cell) for cell in cells]
            shown = " · ".join(f"{ratio[0]:.2f}" if ratio else "–" for ratio in ratios)
            peak = max((results.get(cell, {}).get("peak_gib", 0) for cell in cells), default=0)
            row.append(f"{shown} ({peak:.2f} GiB)" if any(ratios) else "")
        if any(row):
            rows.append([f"`{verb}`", name, *row])
    title = f"Time over Polars' at {' · '.join(f'{size:,}' for size in sizes)} rows (peak):\n\n"
    return title + _markdown(["Verb", "Input", *OTHER_INTERFACES.values()], rows) if rows else ""


def _interface_ratios(results: Results) -> list[tuple[bool, str]]:
    return [
        (
            ratios[0] <= MOST_OVER_POLARS,
            f"{_name(cell)}, {cell.interface}: {ratios[0]:.2f} times ({_time(results[cell])}); "
            f"{ratios[1]:.2f} if Polars too must convert, or read and write, the same data",
        )
        for cell in results
        if cell.interface in OTHER_INTERFACES and (ratios := _over_polars(results, cell))
    ]


def _growths(results: Results) -> list[tuple[bool, str]]:
    """A step of another size than tenfold is scaled to one."""
    judged = []
    for interface in ("polars", *OTHER_INTERFACES):
        for (verb, name), by_size in _series(results, interface).items():
            for (few, small), (many, large) in pairwise(by_size.items()):
                ratio = large.get("seconds", math.inf) / small.get("seconds", math.nan)
                growth = ratio ** (1 / math.log10(many / few))
                words = f"`{verb}` on {name}, {interface}, from {few:,} to {many:,}: {growth:.1f}"
                judged.append((growth <= MOST_FOR_TENFOLD, words))
    return judged


def _peer_ratios(results: Results) -> list[tuple[bool, str]]:
    """A peer that ran out of memory, or failed, is not judged."""
    judged = []
    for cell, peer in results.items():
        ours = results.get(cell._replace(interface="polars"))
        theirs = peer.get("seconds") or peer.get("outlasted")
        if cell[::3] == ("join", "peer") and cell.rows >= LARGE_ROWS and ours and theirs:
            words = f"{_name(cell)}: {_time(ours)} against {_time(peer)}"
            judged.append((ours.get("seconds", math.inf) <= theirs, words))
    return judged


def draw(results: Results, folder: Path) -> None:
    for name, figure in (("joins", _joins(results)), ("interfaces", _interfaces(results))):
        figure.savefig(folder / f"wide-{name}.png", dpi=110)


def _panels(count: int, across: int, label: str):
    from matplotlib.figure import Figure

    down = max(math.ceil(count / across), 1)
    figure = Figure(figsize=(9.5, 2.3 * down + 0.6), layout="constrained")
    axes = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
    for at, panel in enumerate(axes):
        panel.set(xscale="log", yscale="log", visible=at < count)
        panel.grid(alpha=0.25)
        panel.yaxis.set_major_formatter("{x:g}")
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("rows")
    figure.supylabel(label)
    return figure, axes


def _plot(panel, by_size: dict[int, dict], label: str, colour: str) -> None:
    done = {size: result["seconds"] for size, result in by_size.items() if "seconds" in result}
    if done:
        panel.plot(list(done), list(done.values()), "o-", color=colour, label=label, markersize=4)
    for size, result in by_size.items():
        if "outlasted" in result:
            stopped = f"{label}, stopped unfinished"
            panel.plot(size, result["outlasted"], "^", color=colour, mfc="white", label=stopped)


def _add_legend(figure) -> None:
    lines = {line.get_label(): line for panel in figure.axes for line in panel.lines}
    figure.legend(lines.values(), lines, loc="outside upper center", ncols=5, frameon=False)


def _joins(results: Results):
    ours, peers = _series(results, "polars"), _series(results, "peer")
    shown = [key for key in peers if key[0] in ("join", "group")]
    figure, axes = _panels(len(shown), 4, "seconds")
    for panel, key in zip(axes, shown, strict=False):
        panel.set_title(": ".join(key), fontsize=10)
        for label, series, colour in (("joinwright", ours, "C0"), ("string_grouper", peers, "C1")):
            large = {size: result for size, result in series.get(key, {}).items() if size > 100}
            _plot(panel, large, label, colour)
    _add_legend(figure)
    return figure


def _interfaces(results: Results):
    labels = {"polars": "Polars", **OTHER_INTERFACES}
    series = {interface: _series(results, interface) for interface in labels}
    shown = [key for key, by_size in series["pandas"].items() if len(by_size) > 2]
    figure, axes = _panels(len(shown), 3, "seconds")
    for panel, key in zip(axes, shown, strict=False):
        panel.set_title(": ".join(key), fontsize=10)
        for at, (interface, label) in enumerate(labels.items()):
            _plot(panel, series[interface].get(key, {}), label, f"C{at}")
    _add_legend(figure)
    return figure
