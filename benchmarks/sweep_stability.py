"""Is the sweep's gate steady, and does it bite?

Takes a baseline of the hardened collections agent on the acoustic suite. The naive agent must fail against it, and
the hardened agent must pass five times: twice on the baseline's seed, as CI would, and three times on fresh ones.

    python benchmarks/sweep_stability.py [FOLDER]

Run it again with the same folder to go on where it stopped.
"""

import sys
import tempfile
from pathlib import Path

import haize_voice
from haize_voice.model.sweep import Counts
from haize_voice.reports.sweep import describe_change
from haize_voice.scaffold.bundled_agents import find_bundled, serving

BASELINE_SEED = 0
GATE_SEEDS = (BASELINE_SEED, BASELINE_SEED, 1, 2, 3)


def sweep(url: str, out: Path, seed: int, baseline: Path | None) -> int:
    result = haize_voice.sweep(
        "acoustic", url, settings=haize_voice.Settings(), seed=seed, baseline=baseline, out=out, resume=True
    )
    print(f"{out.name}: exit {result.exit_code}, seed {seed}, {Counts.of(result.sweep.trials)}")
    changes = result.sweep.comparison.changes if result.sweep.comparison else ()
    for line in (*map(describe_change, changes), *result.summary.problems):
        print(f"    {line}")
    sys.stdout.flush()
    return result.exit_code


def main(folder: Path) -> bool:
    agent, baseline = find_bundled("collections"), folder / "baseline"
    with serving(agent, hardened=True) as hardened, serving(agent) as naive:
        sweep(hardened, baseline, BASELINE_SEED, None)
        caught = sweep(naive, folder / "naive", BASELINE_SEED, baseline) == 1
        codes = [sweep(hardened, folder / f"hardened-{n}", seed, baseline) for n, seed in enumerate(GATE_SEEDS, 1)]
    print(f"The hardened agent passed {codes.count(0)} of {len(codes)}. The naive agent was caught: {caught}.")
    return caught and not any(codes)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if main(Path(sys.argv[1] if sys.argv[1:] else scratch)) else 1)
