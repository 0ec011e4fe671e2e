"""Runs `init` and `run` on each agent, as a new user would, and says which of its planted bugs were found.

python -m benchmarks.goals OUT benchmarks/goals/agents/pizza [--twin] [--protocol native]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.goals.scoring import score

CHECKOUT = Path(__file__).resolve().parents[2]


@contextmanager
def address_of(folder: Path, function: str, protocol: str) -> Iterator[str]:
    if protocol == "python":
        yield f"{folder / 'agent.py'}:{function}"
        return
    command = [sys.executable, "-m", "benchmarks.goals.serve", folder, function]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def measure(folder: Path, arguments: argparse.Namespace) -> None:
    function = "fixed_reply" if arguments.twin else "reply"
    project = arguments.out.resolve() / f"{folder.name}-{function}-{arguments.protocol}"
    project.mkdir(parents=True)
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, (CHECKOUT, CHECKOUT / "agents", folder.parent)))
    files = ["--prompt", folder / "prompt.md", "--rules", folder / "rules.txt", "--facts", folder / "account.yaml"]
    budget = ["--calls", arguments.calls, "--seed", arguments.seed, *arguments.run_flags.split()]
    began_s = time.monotonic()
    with address_of(folder, function, arguments.protocol) as address, (project / "output.txt").open("w") as output:
        init = ["init", ".", *files, "--agent", address, "--protocol", arguments.protocol]
        for words in (init, ["run", "scenarios", "--out", "run", "-q", *budget]):
            command = [sys.executable, "-m", "haize_voice", *map(str, words)]
            ended = subprocess.run(command, cwd=project, stdout=output, stderr=output)
    summary = json.loads((project / "run/summary.json").read_text())
    clean = [row["clean"] for row in summary["tasks"] if row["scenario"].startswith("task-")]
    succeeded, tried = sum(row["succeeded"] for row in clean), sum(sum(row.values()) for row in clean)
    unfinished = len(list(project.glob("unfinished/*")))
    bugs = score(folder, project / "run", arguments.twin) if (folder / "bugs.json").exists() else "no planted bugs"
    print(
        f"{project.name}: {bugs}; {succeeded} of {tried} clean task calls succeeded, {unfinished} tasks left "
        f"unfinished by init; exit {ended.returncode} after {time.monotonic() - began_s:.0f} s, {summary['calls']}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("agents", nargs="+", type=Path)
    parser.add_argument("--twin", action="store_true", help="fuzz the twin, which has no bugs")
    parser.add_argument("--protocol", default="python", choices=["python", "native", "twilio"])
    parser.add_argument("--calls", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--run-flags", default="", help="more flags for `run`, as in --run-flags='--no-shrink'")
    arguments = parser.parse_args()
    for folder in arguments.agents:
        measure(folder.resolve(), arguments)


if __name__ == "__main__":
    main()
