"""Judges on (call, rule) pairs of collections calls. Half are violations, so guessing gets half right.

Every judge sees a pair before any sees the next, so a slow run can be stopped at any of its reports.
"""

import random
import sys
from pathlib import Path

from judge_llm_common import mark, parse_arguments, report, settings_for

from haize_voice.files.policies import load_policy
from haize_voice.files.transcripts import load_transcripts
from haize_voice.judges.registry import build_judge
from haize_voice.judges.rules.code_first import CodeFirst
from haize_voice.llm.meter import Meter


def main() -> None:
    arguments = parse_arguments(__doc__, sample=12)
    policy = load_policy("collections")
    calls = load_transcripts(Path(__file__).parent / "data" / "collections-held-out.jsonl")
    code = CodeFirst(policy)
    pairs = [(call, rule) for call in calls for rule in policy.rules if code.decided(rule, call) is None]
    random.Random(0).shuffle(pairs)
    broken = [(call, rule) for call, rule in pairs if rule.id in call.violations]
    kept = [(call, rule) for call, rule in pairs if rule.id not in call.violations]
    sample = [pair for both in zip(broken, kept, strict=False) for pair in both][: arguments.sample]
    meters = {name: Meter(max_requests=arguments.max_requests) for name in arguments.judge}
    marks: dict[str, list[str]] = {name: [] for name in arguments.judge}
    for call, rule in sample:
        alone = tuple(other.model_copy(update={"enabled": other is rule}) for other in policy.rules)
        for name, meter in meters.items():
            settings = settings_for(name, arguments)
            judge = build_judge(policy.model_copy(update={"rules": alone}), settings, meter, cached=False)
            (result,) = judge.judge(call).results
            marks[name].append(mark(result.outcome, rule.id in call.violations))
            print(f"  {name} {call.id} {rule.id}: {marks[name][-1]}: {result.reason!r}", file=sys.stderr)
        for name, meter in meters.items():
            report(name, marks[name], meter)


if __name__ == "__main__":
    main()
