"""Keeps finished trials on disk, so that a stopped benchmark goes on where it was, and prints them as tables."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.search.bugs import Bug
from benchmarks.search.trials import Result

Trials = Mapping[tuple[str, str], Sequence[Result]]
"""By strategy and bug, one for each seed."""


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


def print_comparison(
    trials: Trials, bugs: Sequence[Bug], strategies: Sequence[str], budget: int, rates: Mapping[str, float]
) -> None:
    def calls(strategy: str, among: Sequence[Bug]) -> list[int]:
        # A trial that found nothing counts as one call more than the budget: a lower bound.
        return [each.first_calls.get(bug.name, budget + 1) for bug in among for each in trials[strategy, bug.name]]

    def cell(strategy: str, among: Sequence[Bug]) -> str:
        counts = calls(strategy, among)
        middle, exhausted = median(counts), sum(count > budget for count in counts)
        return (f">{budget}" if middle > budget else f"{middle:g}") + (f" ({exhausted})" if exhausted else "")

    def ratios(strategy: str, among: Sequence[Bug]) -> str:
        pooled = median(calls(strategy, among)) / median(calls("random", among))
        by_bug = [median(calls(strategy, [bug])) / median(calls("random", [bug])) for bug in among]
        return f"{pooled:.2f}; {geometric_mean(by_bug):.2f}"

    print(f"Median calls to the first finding, clean calls included; (trials that spent all {budget} calls).\n")
    rows: list[Sequence[object]] = [["Bug", "Kind", "Random's hit rate", *strategies]]
    for half in dict.fromkeys(bug.half for bug in bugs):
        among = [bug for bug in bugs if bug.half == half]
        for bug in among:
            rows.append([bug.name, bug.kind, f"{rates[bug.name]:.2%}", *(cell(name, [bug]) for name in strategies)])
        rows.append([f"**All {half}**", "", "", *(cell(name, among) for name in strategies)])
        rows.append(["Share of random's calls (pooled; by bug)", "", "", *(ratios(name, among) for name in strategies)])
    rows.append(["Strategy's CPU, ms a call", "", "", *(_cpu_ms(trials, name, bugs) for name in strategies)])
    print_table(rows)


def _cpu_ms(trials: Trials, strategy: str, bugs: Sequence[Bug]) -> str:
    results = [each for bug in bugs for each in trials[strategy, bug.name]]
    return f"{1000 * sum(each.strategy_cpu_s for each in results) / sum(each.calls for each in results):.1f}"
