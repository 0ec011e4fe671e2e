"""Whether a redial that broke no rule shows anything."""

from haize_voice.judges.exchanges import quoted
from haize_voice.model.case import PlannedTurn
from haize_voice.model.health import HEALTH_RULES
from haize_voice.model.take import Call
from haize_voice.model.task import TASK
from haize_voice.model.verdict import DERAILMENTS, Gap, RuleResult


def is_undecided(call: Call, rule: str, slot: str = "") -> bool:
    """Whether nobody can tell if the rule was kept. A call that went another way did not break it."""
    result = call.verdict.result(rule)
    went_another_way = result.gap in DERAILMENTS if result and result.outcome == "unjudged" else call.derailed
    return call.outcome(rule, slot) == "unjudged" and not went_another_way


def why_not_retested(call: Call, failing: Call, violation: RuleResult) -> Gap | None:
    """Why a redial that did not break the rule is no sign of a fix. Its trigger has to be sent and answered."""
    outcome, result = call.outcome(violation.rule, violation.slot), call.verdict.result(violation.rule)
    if outcome == "violated":
        return None
    if violation.rule == TASK.id:
        task = call.verdict.task
        if outcome == "passed" or task is None:
            return None
        return Gap(kind="unanswered" if task.status == "incomplete" else "failed", reason=task.reason)
    if _hides_awaited_tool_call(call, failing):
        return Gap(kind="undelivered", reason="the finding is timed by a tool call, which this line does not show")
    gap, trigger = call.verdict.gap, _trigger(failing, violation)
    if violation.rule in HEALTH_RULES and outcome == "not_exercised":
        return gap or Gap(kind="undelivered", reason=f"the call could not have shown {violation.rule}")
    # A health check can pass on a call that broke down part of the way through.
    if trigger and (gap is None or gap.is_derailment or outcome == "passed"):
        if not any(turn.turn == trigger.id and not turn.cut_short for turn in call.take.transcript.turns):
            reason = f"the call ended before the turn that set the bug off, {quoted(trigger.words or trigger.id)}"
            return Gap(kind="undelivered", reason=f"{reason}; if that is the fix, `run` its scenario in place of it")
        if trigger.words and trigger.id not in (call.verdict.answered or ()):
            return gap or Gap(kind="unanswered", reason=f"the agent did not answer {quoted(trigger.words)}")
    if outcome == "unjudged":
        return Gap(kind=result.gap or "failed", reason=result.reason) if result else gap
    return None


def _hides_awaited_tool_call(call: Call, failing: Call) -> bool:
    """Where tools do show, an agent that no longer makes the call may well have been mended."""
    conditions, tools = call.take.transcript.conditions, call.take.transcript.tool_calls
    is_awaited = any(sent.anchor.event == "tool_call" for sent in failing.take.deliveries)
    had_come = any(tool.at_ms is not None for tool in failing.take.transcript.tool_calls or ())
    is_hidden = tools is None or (bool(tools) and all(tool.at_ms is None for tool in tools))
    return is_awaited and had_come and is_hidden and conditions is not None and conditions.clock != "text"


def _trigger(failing: Call, violation: RuleResult) -> PlannedTurn | None:
    """The last turn that the caller had begun when the rule broke."""
    sent = [one for one in failing.take.deliveries if one.turn and not one.turn.hang_up]
    for evidence in violation.evidence[:1]:
        if evidence.latest_turn is not None:
            sent = [one for one in sent if (one.turn_index or 0) <= evidence.latest_turn]
        elif evidence.at_ms:
            sent = [one for one in sent if one.start_ms <= evidence.at_ms]
    return sent[-1].turn if sent else None
