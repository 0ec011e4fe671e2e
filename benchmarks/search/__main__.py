"""How many calls does each search strategy need to find an agent's rare bugs?

python -m benchmarks.search unread                      # real speech: the README's figure
python -m benchmarks.search read --imitated --strategies guided guided-follow mcts
"""

import argparse
from functools import partial
from pathlib import Path

from benchmarks.search.results import print_comparison, remembered
from benchmarks.search.testbed import Testbed
from benchmarks.search.trials import run_trial

AGENTS = Path(__file__).parent / "agents"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("half", choices=["read", "unread"])
    parser.add_argument("--agents", nargs="+", help="only these")
    parser.add_argument("--strategies", nargs="+", default=["random", "guided"])
    parser.add_argument("--imitated", action="store_true", help="imitate the agents' ASR, at a thirtieth of the CPU")
    parser.add_argument("--seeds", type=int, default=5, help="how many")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--calls", type=int, default=200)
    parser.add_argument("--stop-after", type=int, help="end all but random sooner; a miss still counts as --calls")
    parser.add_argument("--ledger", type=Path, help="a file of finished trials, from which a stopped run goes on")
    arguments = parser.parse_args()
    folders = sorted(path.parent for path in (AGENTS / arguments.half).glob("*/agent.py"))
    testbeds = [Testbed(one, not arguments.imitated) for one in folders if one.name in (arguments.agents or [one.name])]
    trials = {name: {testbed.name: [] for testbed in testbeds} for name in arguments.strategies}
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
        for name in arguments.strategies:
            for testbed in testbeds:
                calls = arguments.calls if name == "random" else arguments.stop_after or arguments.calls
                key = f"{testbed.name} {name} seed {seed}, {calls} calls" + ", imitated" * arguments.imitated
                run = partial(run_trial, testbed, name, seed, calls)
                trials[name][testbed.name].append(remembered(arguments.ledger, key, run))
    bugs = {testbed.name: testbed.agent.BUGS for testbed in testbeds}
    # The names of the unread bugs would say what they are.
    print_comparison(trials, bugs, arguments.calls, each_bug=arguments.half == "read")


if __name__ == "__main__":
    main()
