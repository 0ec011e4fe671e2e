"""Keeps finished trials on disk, so that a stopped benchmark goes on where it was, and prints them as tables."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import mean, median

import numpy as np

from benchmarks.search.trials import Trial

Trials = Mapping[str, Sequence[Trial]]
"""By agent, one for each seed."""
Bugs = Mapping[str, Mapping[str, int]]
"""By agent, each planted bug with the number of things that it needs."""

_RESAMPLES = 4000


def remembered(ledger: Path | None, key: str, run: Callable[[], Trial]) -> Trial:
    lines = ledger.read_text().splitlines() if ledger and ledger.exists() else []
    if stored := dict(map(json.loads, lines)).get(key):
        return Trial(**stored)
    trial = run()
    if ledger:
        with ledger.open("a") as file:
            file.write(json.dumps([key, asdict(trial)]) + "\n")
    return trial


def print_table(rows: Sequence[Sequence[object]]) -> None:
    header, *body = ("| " + " | ".join(map(str, row)) + " |" for row in rows)
    print(header, "|" + "---|" * len(rows[0]), *body, "", sep="\n")


def print_comparison(by_strategy: Mapping[str, Trials], bugs: Bugs, budget: int, each_bug: bool) -> None:
    """Intervals are 95%, from resampling each agent's seeds."""

    def first_calls(trials: Trials) -> list[int]:
        return [one.planted.get(bug, budget) for agent in bugs for one in trials[agent] for bug in bugs[agent]]

    def found(trials: Trials, kind: str) -> float:
        return sum(mean(len(getattr(one, kind)) for one in seeds) for seeds in trials.values())

    def with_interval(measure: Callable[..., float], *samples: Trials, decimals: int = 0) -> str:
        rng = np.random.default_rng(0)
        again = (
            [
                {agent: [seeds[at] for at in rng.integers(len(seeds), size=len(seeds))] for agent, seeds in one.items()}
                for one in samples
            ]
            for _ in range(_RESAMPLES)
        )
        low, high = np.percentile([measure(*one) for one in again], [2.5, 97.5])
        return f"{measure(*samples):.{decimals}f} ({low:.{decimals}f} to {high:.{decimals}f})"

    heads = ["Strategy", "Median calls", "Share of random's", "Mean calls", "Planted bugs found", "Unplanted"]
    rows: list[Sequence[object]] = [[*heads, "Derailed", "Strategy's CPU s a call", "All CPU s a call"]]
    for name, trials in by_strategy.items():
        every = [one for seeds in trials.values() for one in seeds]
        calls = sum(one.calls for one in every)
        pair = trials, by_strategy.get("random", trials)
        rows.append(
            [
                name,
                with_interval(lambda one: median(first_calls(one)), trials),
                with_interval(
                    lambda one, other: median(first_calls(one)) / median(first_calls(other)), *pair, decimals=2
                )
                if pair[0] is not pair[1]
                else "",
                with_interval(lambda one: mean(first_calls(one)), trials),
                with_interval(lambda one: found(one, "planted"), trials, decimals=1),
                f"{found(trials, 'unplanted'):.1f}",
                f"{sum(one.derailed for one in every) / calls:.0%}",
                f"{sum(one.strategy_cpu_s for one in every) / calls:.3f}",
                f"{sum(one.cpu_s for one in every) / calls:.2f}",
            ]
        )
    print(f"{sum(map(len, bugs.values()))} planted bugs. A miss counts as {budget} calls.\n")
    print_table(rows)
    rows = [["Agent", "Bug", "Needs", *by_strategy]]
    for agent, needs in bugs.items():
        for bug, count in needs.items():
            cells = (" ".join(str(one.planted.get(bug, "-")) for one in each[agent]) for each in by_strategy.values())
            rows.append([agent, bug, count, *cells])
    if each_bug:
        print_table(rows)
