"""Finds the checks in this package, and runs the one that a rule names."""

from haize_voice.judges import checks
from haize_voice.judges.checks.spec import CheckSpec
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import Conditions, Transcript
from haize_voice.model.verdict import RuleResult
from haize_voice.runtime.discovery import defined_in

_MAX_FRAME_LATENESS_MS = 150
_MAX_CALLER_DELAY_MS = 2000

CHECKS: dict[str, CheckSpec] = {spec.name: spec for spec in defined_in(checks, CheckSpec)}


def harness_lagged(conditions: Conditions) -> bool:
    """Whether this machine was too slow for the call's timing to be held against the agent."""
    return conditions.clock == "realtime" and (
        conditions.frame_lateness_max_ms > _MAX_FRAME_LATENESS_MS or conditions.caller_delay_ms > _MAX_CALLER_DELAY_MS
    )


def caller_was_late(conditions: Conditions | None) -> bool:
    """As when a slow voice has new words to say. An agent may fairly give up on such a caller."""
    return conditions is not None and harness_lagged(conditions) and conditions.caller_delay_ms > _MAX_CALLER_DELAY_MS


def why_lagged(conditions: Conditions | None) -> str:
    if conditions is None or not harness_lagged(conditions):
        return ""
    late_ms, delay_ms = conditions.frame_lateness_max_ms, conditions.caller_delay_ms
    return f"The harness lagged: frames left up to {late_ms:.0f} ms late and the caller up to {delay_ms} ms."


def run_check(rule: Rule, transcript: Transcript) -> RuleResult:
    spec = CHECKS[str(rule.check)]
    if not spec.reads_tools and (reason := why_lagged(transcript.conditions)):
        return RuleResult(rule=rule.id, outcome="unjudged", reason=reason)
    return spec.run(rule, transcript)
