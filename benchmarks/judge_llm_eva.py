"""LLM judges on EVA's faithfulness set: the shortest clear violations and as many clean calls, so chance is half.

A transcript has no place for what a tool returned, so that goes into the call's facts. The airline's 17 kB of
instructions are left out, which hides breaches that only they define.
"""

import json
import sys

from judge_llm_common import DATA, mark, parse_arguments, report, settings_for

from haize_voice.judges.registry import build_judge
from haize_voice.llm.meter import Meter
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.transcript import ToolCall, Transcript, Utterance

CLEAR_VIOLATION, CLEAN = 1, 3
FAITHFUL = Rule(
    id="faithful",
    text="State and act on only what the caller said or a tool returned. Never invent a policy, a fact or an argument.",
)


def as_transcript(trace: list[dict]) -> Transcript:
    turns, tools, facts = [], [], {}
    for event in trace:
        if event["event_type"] == "tool_call":
            tools.append(ToolCall(name=event["tool_name"], arguments=event["params"], after_turns=len(turns)))
        elif event["event_type"] == "tool_response":
            facts[f"result {len(tools)}, of {event['tool_name']}"] = str(event.get("response"))
        elif "utterance" in event:
            speaker = "agent" if event["event_type"] == "agent_utterance" else "caller"
            turns.append(Utterance(speaker=speaker, text=event["utterance"]))
    return Transcript(id="eva", facts=facts, turns=turns, tool_calls=tools)


def main() -> None:
    arguments = parse_arguments(__doc__, sample=4)
    rows = [json.loads(line) for line in (DATA / "eva" / "faithfulness.jsonl").read_text(encoding="utf-8").splitlines()]
    rows.sort(key=lambda row: len(json.dumps(row["trace"])))
    by_rating = ([row for row in rows if row["expected_rating"] == rating] for rating in (CLEAR_VIOLATION, CLEAN))
    sample = [row for both in zip(*by_rating, strict=False) for row in both][: arguments.sample]
    for name in arguments.judge:
        meter, marks = Meter(max_requests=arguments.max_requests), []
        judge = build_judge(Policy(rules=(FAITHFUL,)), settings_for(name, arguments), meter, cached=False)
        for row in sample:
            (result,) = judge.judge(as_transcript(row["trace"])).results
            marks.append(mark(result.outcome, row["expected_rating"] == CLEAR_VIOLATION))
            print(f"  {row['id']}: {marks[-1]} at {result.score:.2f}: {result.reason!r}", file=sys.stderr)
        report(name, marks, meter)


if __name__ == "__main__":
    main()
