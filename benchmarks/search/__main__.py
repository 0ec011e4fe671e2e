"""How many calls does each search strategy need to find a rare bug?

python -m benchmarks.search                     # simulated hearing, then real speech
python -m benchmarks.search simulated --half tuning --strategies guided --first-seed 100
python -m benchmarks.search barge-in            # bugs that need a word in a reply's first second
python -m benchmarks.search demo                # distinct rules broken on the demo agent in 60 calls
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from benchmarks.search.barge_ins import compare_on_barge_ins
from benchmarks.search.bugs import BUGS, SPEECH_BUGS, Bug
from benchmarks.search.demo import compare_on_demo
from benchmarks.search.results import Ledger, print_comparison
from benchmarks.search.trials import Testbed, simulated_testbed, speech_testbed
from haize_voice.files.scenarios import load_suite
from haize_voice.model.settings import Endpoint, Llms, Settings

_SEEDS = {"simulated": 20, "speech": 5, "barge-in": 10, "demo": 2}
_BUDGETS = {"simulated": 300, "speech": 80, "barge-in": 80, "demo": 60}
_STRATEGIES = {"simulated": ["guided", "mcts", "embedding"]}


def run_part(part: str, arguments: argparse.Namespace) -> None:
    seeds = range(arguments.first_seed, arguments.first_seed + (arguments.seeds or _SEEDS[part]))
    strategies = list(dict.fromkeys(["random", *(arguments.strategies or _STRATEGIES.get(part, ["guided"]))]))
    budget, ledger = arguments.calls or _BUDGETS[part], Ledger(arguments.ledger)

    def compare(testbed: Testbed, bugs: Sequence[Bug]) -> None:
        bugs = [bug for bug in bugs if arguments.half in (None, bug.half)]
        trials = {
            name: [
                ledger.trial(f"{part} {arguments.half} {name} {seed} {budget}", testbed.trial, name, bugs, seed, budget)
                for seed in seeds
            ]
            for name in strategies
        }
        print_comparison(trials, bugs, budget, len(testbed.scenarios))

    print(f"## {part}\n", flush=True)
    if part == "simulated":
        compare(simulated_testbed(settings=Settings(llm=Llms(caller=Endpoint(model=arguments.caller_model)))), BUGS)
    elif part == "speech":
        compare(speech_testbed(), SPEECH_BUGS)
    elif part == "barge-in":
        whole_suite = [scenario.name for scenario in load_suite("collections")]
        compare_on_barge_ins(simulated_testbed(whole_suite), strategies, seeds, budget, ledger)
    else:
        compare_on_demo(strategies, seeds, budget, ledger)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", choices=list(_SEEDS))
    parser.add_argument("--strategies", nargs="+", help="those to set against random")
    parser.add_argument("--half", choices=["tuning", "held-out"])
    parser.add_argument("--seeds", type=int, help="how many")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--calls", type=int, help="each trial's budget")
    parser.add_argument("--caller-model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="for llm and dspy")
    parser.add_argument("--ledger", type=Path, help="a file of finished trials, from which a stopped run goes on")
    arguments = parser.parse_args()
    for part in [arguments.part] if arguments.part else ["simulated", "speech"]:
        run_part(part, arguments)
