"""Verdicts on calls that were judged without dialling."""

from dataclasses import dataclass
from typing import Any

from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Verdict
from haize_voice.reports.console import say
from haize_voice.reports.wording import clock_time, count_of


def verdict_record(transcript: Transcript, verdict: Verdict) -> dict[str, Any]:
    return {
        "id": transcript.id,
        "violations": [result.rule for result in verdict.violations],
        "outcomes": {result.rule: result.outcome for result in verdict.results},
        "evidence": {
            result.rule: [evidence.model_dump() for evidence in result.evidence] for result in verdict.violations
        },
        "reasons": {
            result.rule: result.reason for result in verdict.results if result.outcome in ("violated", "unjudged")
        },
        "acts": verdict.acts,
    }


def print_verdict(transcript: Transcript, verdict: Verdict) -> None:
    for result in verdict.results:
        if result.outcome == "violated":
            say(f"{transcript.id}: ", (result.rule, "bold red"), f". {result.reason}")
            for evidence in result.evidence:
                turn = "" if evidence.turn_index is None else f"turn {evidence.turn_index + 1}"
                say((f"    {clock_time(evidence.at_ms) or turn} ", "dim"), evidence.quote)
        elif result.outcome == "unjudged":
            say(f"{transcript.id}: ", (f"{result.rule} unjudged", "yellow"), f". {result.reason}")


@dataclass
class VerdictCounts:
    calls: int = 0
    violating: int = 0
    untested: int = 0
    """Calls on which no rule was passed or broken."""
    inferred: int = 0

    def add(self, verdict: Verdict) -> None:
        self.calls += 1
        self.violating += bool(verdict.violations)
        self.untested += not any(result.outcome in ("passed", "violated") for result in verdict.results)
        self.inferred += verdict.acts == "inferred"

    def totals(self) -> str:
        inferred = f" The caller's acts were inferred on {self.inferred}." if self.inferred else ""
        return f"{count_of(self.calls, 'call')}: {self.violating} broke a rule, {self.untested} tested none.{inferred}"
