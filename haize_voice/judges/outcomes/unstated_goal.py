"""Whether the caller got what it wanted from an agent that led the call, so that it never had to say."""

from haize_voice.judges.outcomes.call import STATE, TaskCall
from haize_voice.judges.outcomes.expected import check_expectations
from haize_voice.judges.outcomes.values import Assessment
from haize_voice.language.task_words import actions_named
from haize_voice.language.tool_names import is_action, is_provisional


def is_served_unasked(call: TaskCall) -> bool:
    """The agent came to the caller's own task, and not to another. Whether it did it right is for the checks."""
    if not call.lacks_goal:
        return False
    if call.was_declined:
        offered = actions_named(call.prompt_for(call.decision_before(call.end) or 0))
        return call.standard.declines and bool(offered & call.requested_actions)
    expect, found = call.standard.expect, Assessment()
    check_expectations(found, call)
    if found.missing:
        return False
    has_acted = bool(call.actions or call.claims)
    if not found.doubts and any(one.tool or (one.state and has_acted) for one in expect):
        return True
    if any(one.says for one in expect) and not call.requested_actions:
        return bool(call.given(call.end))
    return _did_the_task(call) and _gave_the_goals_facts(call)


def _did_the_task(call: TaskCall) -> bool:
    if not call.shows_tools:
        return any(claim.announcement.action in call.requested_actions for claim in call.claims)
    usual = {tool.name for tool in call.standard.reference.tools if tool.name != STATE and is_action(tool.name)}
    lasting = [deed for deed in call.actions if not is_provisional(deed.name)]
    is_announced = any(claim.announcement.action in call.requested_actions for claim in call.claims)
    is_as_usual = bool(usual) and usual <= {deed.name for deed in call.actions}
    return is_as_usual or any(is_announced or call.is_the_task(deed) for deed in lasting)


def _gave_the_goals_facts(call: TaskCall) -> bool:
    unsaid = ((name, value) for name, value in call.transcript.facts.items() if name not in call.given(call.end))
    return not any(call.kind(name, value).said_in(value, call.request) for name, value in unsaid)
