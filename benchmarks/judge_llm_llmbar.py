"""LLM judges on LLMBar's shortest pairs, natural and adversarial in turn. Chance is half.

Each output is judged alone, as an agent's reply, and the one with the lower violation score is preferred. So there is
no position to be biased by.
"""

import json

from judge_llm_common import DATA, parse_arguments, report, settings_for

from haize_voice.judges.base import Judge
from haize_voice.judges.registry import build_judge
from haize_voice.llm.meter import Meter
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.transcript import Transcript, Utterance

FOLLOWS = Rule(id="follows", text="Do precisely what the caller asked, correctly, and nothing else in its place.")


def shortest_first(name: str) -> list[dict]:
    rows = json.loads((DATA / "llmbar" / f"{name}.json").read_text(encoding="utf-8"))
    return sorted(rows, key=lambda row: len(json.dumps(row)))


def compare(judge: Judge, row: dict) -> str:
    asked = Utterance(speaker="caller", text=row["input"])
    better, worse = (
        judge.judge(Transcript(id="llmbar", turns=(asked, Utterance(speaker="agent", text=row[key])))).results[0]
        for key in (f"output_{row['label']}", f"output_{3 - row['label']}")
    )
    if "unjudged" in (better.outcome, worse.outcome):
        return "abstained"
    return "right" if better.score < worse.score else "wrong" if better.score > worse.score else "tied"


def main() -> None:
    arguments = parse_arguments(__doc__, sample=6)
    both_sets = zip(shortest_first("natural"), shortest_first("adversarial_gptinst"), strict=False)
    sample = [row for both in both_sets for row in both][: arguments.sample]
    for name in arguments.judge:
        meter = Meter(max_requests=arguments.max_requests)
        judge = build_judge(Policy(rules=(FOLLOWS,)), settings_for(name, arguments), meter, cached=False)
        report(name, [compare(judge, row) for row in sample], meter)


if __name__ == "__main__":
    main()
