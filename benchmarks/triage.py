"""What did a run's triage cost, and what causes did it find?

python benchmarks/triage.py RUN [RUN ...]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.bug_id import target_id
from haize_voice.model.run import RunPlan
from haize_voice.model.take import Call
from haize_voice.triage.hits import hits_of
from haize_voice.triage.redials import key_stem
from haize_voice.triage.same_bug import cause_of

_UNKNOWN = "(partner calls)"


def redials_by_hit(plan: RunPlan, calls: Sequence[Call]) -> dict[tuple[str, str, int], Counter[str]]:
    """By rule, scenario and the call that found the hit. A key tells whose a redial is, whatever came of it."""
    hits: dict[str, list[tuple[str, str, int]]] = defaultdict(list)
    spent: dict[tuple[str, str, int], Counter[str]] = defaultdict(Counter)
    for call in calls:
        scenario = call.case.scenario
        if call.key:
            owners = (
                (rule, scenario, number)
                for rule, target, number in hits[scenario]
                if call.key.startswith(key_stem(target, number, call.purpose, call.case))
            )
            spent[next(owners, (_UNKNOWN, scenario, 0))][call.purpose] += 1
        found = hits_of(call, plan.policy_of(scenario))
        hits[scenario] += [(hit.rule, target_id(scenario, hit.rule, hit.slot), call.number) for hit in found]
    return spent


def report(folder: RunFolder) -> None:
    calls, findings = list(folder.calls()), folder.findings()
    spent = redials_by_hit(folder.read_plan(), calls)
    by_hit = {(one.result.rule, one.scenario.name, one.hit_call): one for one in findings}
    for rule in sorted({rule for rule, _, _ in spent}):
        own = {hit: purposes for hit, purposes in spent.items() if hit[0] == rule}
        print(f"{rule}: {sum(purposes.total() for purposes in own.values())} calls")
        for hit, purposes in own.items():
            counts = ", ".join(f"{count} {purpose}" for purpose, count in sorted(purposes.items()))
            print(f"  {hit[1]}, from call {hit[2]}: {purposes.total()} calls ({counts})")
            if (finding := by_hit.get(hit)) is None:
                print("    no finding")
                continue
            state = finding.status + ", shrunk" * finding.shrunk
            print(f"    {state}; rounds: {finding.rounds}; changes: {len(cause_of(finding))}; {finding.cause}")
    rules = {one.result.rule for one in findings if one.status == "confirmed"}
    total = sum(bool(call.key) for call in calls)
    each = f"{total / len(rules):.1f} a rule" if rules else "none confirmed"
    print(f"{folder.path}: {total} triage calls of {len(calls)}, for {len(rules)} rules ({each})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", type=Path, nargs="+", metavar="RUN")
    for run in parser.parse_args().runs:
        report(RunFolder(run))
