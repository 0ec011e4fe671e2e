"""How many calls does each search strategy need to find the bugs of the text agents in benchmarks/goals?

python -m benchmarks.search.text OUT --strategies random guided mcts embedding gradient
"""

import argparse
import re
from functools import partial
from pathlib import Path

from benchmarks.search.results import print_comparison, remembered
from benchmarks.search.text_testbed import TextTestbed
from benchmarks.search.trials import run_trial

AGENTS = Path(__file__).parents[1] / "goals" / "agents"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, help="a folder for what `init` writes, and for the finished trials")
    parser.add_argument("--agents", nargs="+", default=sorted(one.parent.name for one in AGENTS.glob("*/bugs.json")))
    parser.add_argument("--strategies", nargs="+", default=["random", "guided"])
    parser.add_argument("--seeds", type=int, default=3, help="how many")
    parser.add_argument("--calls", type=int, default=100)
    arguments = parser.parse_args()
    re._MAXCACHE = 100_000  # The agents compile their patterns as they go, and have more than the cache holds.
    trials, bugs = {name: {} for name in arguments.strategies}, {}
    for agent in arguments.agents:
        testbed = TextTestbed(AGENTS / agent, arguments.out)
        bugs[agent] = testbed.agent.BUGS
        for name in arguments.strategies:
            trials[name][agent] = [
                remembered(
                    arguments.out / "ledger.jsonl",
                    f"{agent} {name} seed {seed}, {arguments.calls} calls",
                    partial(run_trial, testbed, name, seed, arguments.calls),
                )
                for seed in range(1, arguments.seeds + 1)
            ]
    print_comparison(trials, bugs, arguments.calls, each_bug=True)


if __name__ == "__main__":
    main()
