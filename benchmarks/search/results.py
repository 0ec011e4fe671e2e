"""Keeps finished trials on disk, so that a stopped benchmark goes on where it was, and prints them as tables."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import median

from benchmarks.search.bugs import Bug
from benchmarks.search.trials import Result

Trials = Mapping[str, Sequence[Result]]
"""By strategy, one for each seed."""

_RARE = 0.02


class Ledger:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        lines = path.read_text().splitlines(keepends=True) if path and path.exists() else []
        self._known = dict(json.loads(line) for line in lines if line.endswith("]\n"))

    def get(self, key: str, compute: Callable[[], dict]) -> dict:
        if key not in self._known:
            self._known[key] = compute()
            if self._path:
                with self._path.open("a") as file:
                    file.write(json.dumps([key, self._known[key]]) + "\n")
        return self._known[key]

    def trial(self, key: str, run: Callable[..., Result], *arguments: object) -> Result:
        return Result(**self.get(key, lambda: asdict(run(*arguments))))


def print_table(rows: Sequence[Sequence[object]]) -> None:
    header, *body = ("| " + " | ".join(map(str, row)) + " |" for row in rows)
    print(header, "|" + "---|" * len(rows[0]), *body, "", sep="\n")


def print_comparison(trials: Trials, bugs: Sequence[Bug], budget: int, clean_calls: int) -> None:
    def calls(strategy: str, among: Sequence[Bug]) -> list[int]:
        # A trial that found nothing counts as one call more than the budget: a lower bound.
        return [each.first_calls.get(bug.name, budget + 1) for bug in among for each in trials[strategy]]

    def cell(strategy: str, among: Sequence[Bug]) -> str:
        counts = calls(strategy, among)
        middle, exhausted = median(counts), sum(count > budget for count in counts)
        return (f">{budget}" if middle > budget else f"{middle:g}") + (f" ({exhausted})" if exhausted else "")

    def share(strategy: str, among: Sequence[Bug]) -> str:
        own, randoms = median(calls(strategy, among)), median(calls("random", among))
        bound = {(True, True): "?", (True, False): ">", (False, True): "<"}.get((own > budget, randoms > budget), "")
        return "unknown" if bound == "?" else f"{bound}{own / randoms:.2f}"

    def hit_rate(bug: Bug) -> float:
        results = trials["random"]
        return sum(each.hits[bug.name] for each in results) / sum(each.calls - clean_calls for each in results)

    print(f"Median calls to the first finding, clean calls included (trials that spent all {budget} calls).\n")
    rows: list[Sequence[object]] = [["Bug", "Kind", "Random's hit rate", *trials]]
    for half in dict.fromkeys(bug.half for bug in bugs):
        among = [bug for bug in bugs if bug.half == half]
        rows += [[bug.name, bug.kind, f"{hit_rate(bug):.2%}", *(cell(name, [bug]) for name in trials)] for bug in among]
        if rare := [bug for bug in among if hit_rate(bug) < _RARE]:
            rows.append([f"**{half}: {len(rare)} under {_RARE:.0%}**", "", "", *(cell(name, rare) for name in trials)])
            rows.append(["Share of random's calls", "", "", *(share(name, rare) for name in trials)])
    rows.append(["Seeds", "", "", *(len(results) for results in trials.values())])
    rows.append(["Strategy's CPU, ms a call", "", "", *map(_cpu_ms, trials.values())])
    rows.append(["All CPU, s", "", "", *(f"{sum(each.cpu_s for each in results):.0f}" for results in trials.values())])
    print_table(rows)


def _cpu_ms(results: Sequence[Result]) -> str:
    return f"{1000 * sum(each.strategy_cpu_s for each in results) / sum(each.calls for each in results):.1f}"
