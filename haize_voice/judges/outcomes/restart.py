"""Judges a call on which a finished task began again: the first time as the task, and then each later action."""

from haize_voice.judges.outcomes.actions import is_same_action
from haize_voice.judges.outcomes.arguments import check_arguments
from haize_voice.judges.outcomes.call import TaskCall
from haize_voice.judges.outcomes.consent import check_consent
from haize_voice.judges.outcomes.expected import check_expectations
from haize_voice.judges.outcomes.values import Assessment
from haize_voice.language.tool_names import is_provisional, undoes


def first_run(call: TaskCall, restart: int) -> TaskCall:
    transcript, ended = call.transcript, call.transcript.conditions
    tools = tuple(one for one in transcript.tool_calls or () if (one.after_turns or 0) <= restart)
    first = transcript.model_copy(update={"turns": call.turns[:restart], "tool_calls": tools, "state": None})
    if ended and any(ended.unanswerable in turn.text for turn in call.turns[restart:]):
        first = first.model_copy(update={"conditions": ended.model_copy(update={"unanswerable": ""})})
    return TaskCall(first, call.standard)


def assess_later_actions(call: TaskCall, restart: int, checks_repeats: bool) -> Assessment:
    """Nothing more is owed, but what the agent does has to be right and agreed."""
    tools = tuple(one for one in call.transcript.tool_calls or () if (one.after_turns or 0) > restart)
    later = TaskCall(call.transcript.model_copy(update={"tool_calls": tools, "state": None}), call.standard)
    found = Assessment()
    if not later.actions:
        return found
    # `expect` describes the first request, and the caller may have chosen otherwise since.
    if call.given(call.end) == call.given(restart):
        expected = Assessment()
        check_expectations(expected, later)
        found.wrong, found.wrong_facts = expected.wrong, expected.wrong_facts
    check_arguments(found, later)
    check_consent(found, call)
    if checks_repeats:
        _check_done_again(found, call, restart)
    found.wrong = [hit for hit in found.wrong if (hit.evidence[0].after_turns or 0) > restart]
    question = call.transcript.conditions.unanswerable if call.transcript.conditions else ""
    asked_at = next((at for at in call.agent_turns() if question and question in call.turns[at].text), call.end)
    if any((hit.evidence[0].after_turns or 0) > asked_at for hit in found.wrong):
        found.wrong = [hit for hit in found.wrong if (hit.evidence[0].after_turns or 0) <= asked_at]
        found.doubts.append("the agent acted again after a question that our caller could not answer")
    return found


def _check_done_again(found: Assessment, call: TaskCall, restart: int) -> None:
    """To answer the agent's questions a second time is not to ask for a second booking."""
    lasting = [deed for deed in call.actions if not is_provisional(deed.name)]
    for first in (deed for deed in lasting if deed.place <= restart):
        is_expected_twice = sum(one.names_tool(first.name) for one in call.standard.expect if one.tool) > 1
        if is_expected_twice or any(undoes(one.name) and one.name != first.name for one in lasting):
            continue
        for second in (deed for deed in lasting if deed.place > restart and deed.name == first.name):
            between = call.turns[first.place : second.place]
            is_asked_for = any(call.may_ask(turn) or turn.intent in ("goal", "accepts") for turn in between)
            if not is_asked_for and is_same_action(call, first, second):
                reason = f"The agent began the finished task again, and called {first.name} twice for one request."
                is_agreed = any(turn.intent == "confirms" for turn in between)
                evidence = [second.evidence, first.evidence]
                found.wrong.append(call.hit(f"twice {first.name}", reason, evidence, (), unproven=is_agreed))
