"""Verdicts on calls that were judged without dialling."""

from collections import defaultdict
from typing import Any

from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Verdict
from haize_voice.recordings.judged_calls import JudgedCalls
from haize_voice.reports.console import say
from haize_voice.reports.wording import clock_time, count_of, llm_usage


def verdict_record(transcript: Transcript, verdict: Verdict) -> dict[str, Any]:
    return {
        "id": transcript.id,
        "violations": list(dict.fromkeys(result.rule for result in verdict.violations)),
        "unproven": [result.rule for result in verdict.violations if result.unproven],
        "accepted": [result.rule for result in verdict.violations if result.answer == "accepted"],
        "health": list(dict.fromkeys(result.rule for result in verdict.health_hits)),
        "outcomes": {result.rule: result.outcome for result in verdict.results},
        "evidence": {result.rule: [evidence.model_dump() for evidence in result.evidence] for result in verdict.hits},
        "reasons": {
            result.rule: result.reason
            for result in verdict.results + verdict.health_hits
            if result.outcome in ("violated", "unjudged")
        },
        "acts": verdict.acts,
        **({"task": verdict.task.status} if verdict.task else {}),
    }


def print_verdict(transcript: Transcript, verdict: Verdict) -> None:
    if not transcript.turns:
        say(f"{transcript.id}: ", ("untested", "yellow"), ". The log holds no turns for this call.")
    for result in verdict.hits:
        mark = " (health)" if result in verdict.health else " (unproven)" if result.unproven else ""
        mark = " (accepted)" if result.answer == "accepted" else mark
        say(f"{transcript.id}: ", (result.rule, "bold yellow" if mark else "bold red"), f"{mark}. {result.reason}")
        for evidence in result.evidence:
            turn = "" if evidence.turn_index is None else f"turn {evidence.turn_index + 1}"
            say((f"    {clock_time(evidence.at_ms) or turn} ", "dim"), evidence.quote)
    unjudged = defaultdict(list)
    for result in verdict.results:
        if result.outcome == "unjudged":
            unjudged[result.reason].append(result.rule)
    for reason, rules in unjudged.items():
        say(f"{transcript.id}: ", (f"{', '.join(rules)} unjudged", "yellow"), f". {reason[:1].upper()}{reason[1:]}")


def totals(judged: JudgedCalls) -> str:
    inferred = f" The caller's acts were inferred on {judged.inferred}." if judged.inferred else ""
    others = {
        "had only unproven hits": judged.unproven,
        "had only accepted ones": judged.accepted,
        "failed a health check": judged.unhealthy,
    }
    lesser = "".join(f"{count} {what}, " for what, count in others.items() if count)
    counts = f"{judged.violating} broke a rule, {lesser}{judged.untested} tested none"
    unread = f" {count_of(len(judged.bad_inputs), 'input')} could not be read." if judged.bad_inputs else ""
    return f"{count_of(judged.calls, 'call')}: {counts}.{unread}{inferred} {llm_usage(judged.usage)}".rstrip()
