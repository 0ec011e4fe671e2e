"""Distinct rules broken on the demo agent: real calls, confirmed by redialling."""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.search.results import Ledger, print_table


def compare_on_demo(strategies: Sequence[str], seeds: Sequence[int], budget: int, ledger: Ledger) -> None:
    rows: list[Sequence[object]] = [["Seed", "Strategy", "Rules confirmed", "At search call", "CPU s"]]
    for seed in seeds:
        for name in strategies:
            run = ledger.get(f"demo {name} {seed} {budget}", partial(_run, name, seed, budget))
            firsts = ", ".join(f"{rule} {call}" for rule, call in run["first_calls"].items())
            rows.append([seed, name, len(run["first_calls"]), firsts, f"{run['cpu_s']:.0f}"])
    print_table(rows)


def _run(strategy: str, seed: int, budget: int) -> dict:
    started_s = _children_cpu_s()
    with tempfile.TemporaryDirectory() as folder:
        flags = f"--strategy {strategy} --seed {seed} --calls {budget} --no-shrink --max-time 7200 --quiet".split()
        command = [sys.executable, "-m", "haize_voice", "demo", *flags, "--out", "run"]
        ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        path = Path(folder, "run", "summary.json")
        summary = json.loads(path.read_text()) if path.exists() else None
    if not summary or summary["calls"]["search"] < budget:
        raise SystemExit(f"the demo did not finish:\n{ended.stdout}{ended.stderr}")
    first_calls: dict[str, int] = {}
    for finding in sorted(summary["findings"], key=lambda finding: finding["first_call"]):
        if finding["status"] == "confirmed":
            first_calls.setdefault(finding["rule"], finding["first_call"])
    return {"first_calls": first_calls, "cpu_s": _children_cpu_s() - started_s}


def _children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
