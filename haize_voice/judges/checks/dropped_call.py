"""The connection drops in mid-call."""

from haize_voice.judges.checks.spec import CheckSpec
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Evidence, RuleResult


def _dropped_call(rule: Rule, transcript: Transcript) -> RuleResult:
    conditions = transcript.conditions
    if conditions is None or conditions.ending == "failed" or conditions.clock == "recording":
        return RuleResult(rule=rule.id, outcome="unjudged", reason="Nothing shows how the call ended.")
    if conditions.ending != "dropped":
        return RuleResult(rule=rule.id, outcome="passed")
    cause = conditions.fault.message if conditions.fault else "the line dropped"
    evidence = Evidence(quote=f"[{cause}]", at_ms=conditions.duration_ms)
    return RuleResult(rule=rule.id, outcome="violated", score=1.0, reason="The call dropped.", evidence=(evidence,))


SPEC = CheckSpec("dropped_call", _dropped_call)
