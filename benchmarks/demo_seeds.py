"""Does the demo give proven findings in five minutes, and are their causes separate bugs?

python benchmarks/demo_seeds.py OUT --seeds 101 102 103 104 105
python benchmarks/demo_seeds.py OUT --hardened --seeds 101
python benchmarks/demo_seeds.py OUT --mends OUT/naive-101
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from haize_voice.campaign.replaying import replay_findings
from haize_voice.campaign.stopping import run_to_the_end
from haize_voice.model.events import ignore
from haize_voice.model.settings import Settings
from haize_voice.scaffold.bundled_agents import find_bundled, serving

BUGS = ("read-back", "cease-keywords", "household", "cut-disclosure", "lawyer-keyword")


def run_demo(out: Path, seed: int, hardened: bool) -> None:
    folder = out / f"{'hardened' if hardened else 'naive'}-{seed}"
    command = [sys.executable, "-m", "haize_voice", "demo", "-q", "--seed", str(seed), "--out", str(folder)]
    started_s = time.monotonic()
    with tempfile.TemporaryDirectory() as empty_cache:
        environment = os.environ | {"HAIZE_VOICE_CACHE": empty_cache}
        ended = subprocess.run(command + ["--hardened"] * hardened, env=environment, stdout=subprocess.DEVNULL)
    seconds = time.monotonic() - started_s
    summary = json.loads((folder / "summary.json").read_text())
    proven = [row for row in summary["findings"] if row["status"] == "confirmed" and row["shrunk"]]
    needs = sorted({need for row in proven for need in row["needs"]})
    print(
        f"seed {seed}: exit {ended.returncode} in {seconds:.0f} s, {summary['calls']}; "
        f"{len({row['rule'] for row in proven})} rules confirmed and shrunk, needing {needs}; "
        f"never exercised: {summary['never_exercised']}",
        flush=True,
    )


def replay_against_each_mend(run: Path) -> None:
    for bug in BUGS:
        with serving(find_bundled("collections"), mended=[bug]) as url:
            replays = run_to_the_end(replay_findings(run, Settings(agent=url), 1, ignore))
        gone = [
            f"{replay.finding.result.rule} in {replay.finding.scenario.name} ({replay.outcome})"
            for replay in replays
            if replay.outcome != "reproduced"
        ]
        print(f"--mend {bug}: {len(replays) - len(gone)} of {len(replays)} remain; gone: {gone}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seeds", type=int, nargs="*", default=[])
    parser.add_argument("--hardened", action="store_true")
    parser.add_argument("--mends", type=Path, metavar="RUN")
    arguments = parser.parse_args()
    for seed in arguments.seeds:
        run_demo(arguments.out, seed, arguments.hardened)
    if arguments.mends:
        replay_against_each_mend(arguments.mends)
