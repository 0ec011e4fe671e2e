"""Prints one call to a benchmark agent: python -m benchmarks.search.show FOLDER [SCENARIO...] [--imitated] [--sound]

Each scenario's clean call is placed, with the effects and wordings that the scenario itself has.
"""

import argparse
from pathlib import Path

from benchmarks.search.testbed import Dialled, Testbed
from haize_voice.model.case import Case


def print_call(dialled: Dialled) -> None:
    call = dialled.result.call
    for turn in call.take.transcript.turns:
        print(f"  {turn.start_ms / 1000:5.1f} {turn.speaker:6} {turn.text}{' [cut]' * turn.cut_short}")
    print("  tools:", [(tool.name, tool.arguments) for tool in call.take.transcript.tool_calls])
    print("  outcomes:", {f"{one.rule} {one.slot}".strip(): one.outcome for one in call.verdict.results})
    print("  task:", call.verdict.task and call.verdict.task.status, "gap:", call.verdict.gap)
    print("  bugs at work:", sorted(dialled.slips))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenarios", nargs="*")
    parser.add_argument("--imitated", action="store_true", help="imitate the agent's ASR")
    parser.add_argument("--sound", action="store_true", help="switch the planted bugs off")
    arguments = parser.parse_args()
    testbed = Testbed(arguments.folder, not arguments.imitated)
    for name in arguments.scenarios or testbed.scenarios:
        print(name)
        print_call(testbed.dial(Case.clean(testbed.scenarios[name]), () if arguments.sound else None))
