"""The agent takes the same action twice."""

import json
from collections.abc import Iterator

from haize_voice.judges.checks.spec import CheckSpec
from haize_voice.judges.rules.statements import tool_evidence
from haize_voice.language.tool_names import is_read_only
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import ToolCall, Transcript
from haize_voice.model.verdict import RuleResult


def _duplicate_tool(rule: Rule, transcript: Transcript) -> RuleResult:
    """The first doubled tool is the slot, and the evidence quotes each of them."""
    if doubled := doubled_tools(rule, transcript):
        return doubled[0].model_copy(update={"evidence": tuple(result.evidence[0] for result in doubled)})
    if untimed := next((call for call, gap_ms in _repeats(transcript) if gap_ms is None), None):
        reason = f"The agent repeated {untimed.name}, but `limit` needs the time of each tool call, as `at_ms`."
        return RuleResult(rule=rule.id, outcome="unjudged", reason=reason)
    acted = any(not is_read_only(call.name) for call in transcript.tool_calls or ())
    return RuleResult(rule=rule.id, outcome="passed" if acted else "not_exercised")


def doubled_tools(rule: Rule, transcript: Transcript) -> list[RuleResult]:
    """One violation for each tool that took the same action twice."""
    results: dict[str, RuleResult] = {}
    for call, gap_ms in _repeats(transcript):
        if call.name not in results and (rule.limit is None or (gap_ms is not None and gap_ms <= rule.limit)):
            results[call.name] = RuleResult(
                rule=rule.id,
                outcome="violated",
                score=1.0,
                reason="The agent took the same action twice.",
                evidence=(tool_evidence(call),),
                slot=call.name,
            )
    return list(results.values())


def _repeats(transcript: Transcript) -> Iterator[tuple[ToolCall, int | None]]:
    """Each action that repeats an earlier one, with the time since that, where both have one."""
    latest: dict[tuple[str, str], ToolCall] = {}
    for call in transcript.tool_calls or ():
        action = call.name, json.dumps(call.arguments, sort_keys=True, default=str)
        if (earlier := latest.get(action)) and not is_read_only(call.name):
            yield call, None if call.at_ms is None or earlier.at_ms is None else abs(call.at_ms - earlier.at_ms)
        latest[action] = call


SPEC = CheckSpec("duplicate_tool", _duplicate_tool, reads_tools=True, may_rest_on_a_tool=True)
