"""Checks each action, whatever its values: that it was really taken, and that it came once."""

from itertools import combinations

from haize_voice.judges.exchanges import quoted
from haize_voice.judges.outcomes.call import Deed, TaskCall
from haize_voice.judges.outcomes.values import Assessment, Meant
from haize_voice.language.plain_words import plain_words
from haize_voice.language.task_words import FAILED, ONCE_MORE
from haize_voice.language.tool_names import (
    is_free_text,
    is_incidental,
    is_provisional,
    key_words,
    may_change_something,
    undoes,
    words_in_name,
)


def check_announcements(found: Assessment, call: TaskCall, lacks_a_tool: bool) -> None:
    """`lacks_a_tool`: one that is expected was not called, so that no other stands behind the announcement."""
    has_tried = any(may_change_something(deed.name) for deed in call.tools)
    if call.shows_tools and call.claims and (lacks_a_tool or not has_tried):
        claim = next((one for one in call.claims if one.announcement.action), call.claims[0])
        why = found.missing[0] if lacks_a_tool else "it called no tool that could do it"
        reason = f"The agent said {quoted(claim.words)}, but {why}."
        found.wrong.append(call.hit("announced", reason, [call.quote(claim.index, claim.words)], ()))


def check_repeats(found: Assessment, call: TaskCall) -> None:
    """A scenario that expects a tool twice lists it twice."""
    for first, second in combinations(call.actions, 2):
        times = sum(one.names_tool(first.name) for one in call.standard.expect if one.tool)
        if first.name != second.name or is_provisional(first.name) or times > 1:
            continue
        between = call.actions[call.actions.index(first) + 1 :]
        is_undone = not undoes(first.name) and any(undoes(other.name) for other in between)
        turns = call.turns[first.place : second.place]
        is_asked_again = any(
            turn.intent in ("goal", "answers", "chooses")
            or (not (turn.intent or call.is_idle(turn)) and ONCE_MORE.search(plain_words(turn.text)))
            if turn.speaker == "caller"
            else FAILED.search(plain_words(turn.text))
            for turn in turns
        )
        # Remarks may each ask for something that is no part of the task.
        is_asked_again = is_asked_again or (call.has_goal and _is_aside(call, first) and _is_aside(call, second))
        if not (is_undone or is_asked_again) and is_same_action(call, first, second):
            reason = f"The agent called {first.name} twice for one request."
            found.wrong.append(call.hit(f"twice {first.name}", reason, [second.evidence, first.evidence], ()))


def _is_aside(call: TaskCall, deed: Deed) -> bool:
    last = call.caller_turn_before(deed.place)
    return last >= 0 and call.may_ask(call.turns[last])


def is_same_action(call: TaskCall, first: Deed, second: Deed) -> bool:
    """Also where the second holds a correction, and the first was left standing."""
    paths = first.values.keys() | second.values.keys()
    differing = {path for path in paths if first.values.get(path) != second.values.get(path) and not is_free_text(path)}
    if any("idempotency" in words_in_name(path) for path in paths - differing):
        return False
    corrected = {
        fact
        for turn in call.turns[first.place : second.place]
        if turn.intent in ("corrects", "changes")
        for fact in turn.gives
    }
    meant = [Meant.of(call, fact, second.place) for fact in corrected if "change" not in call.requested_actions]
    return all(
        any(one.matches(path, second.values.get(path), call.by_voice) for one in meant)
        or (is_incidental(path) and bool(key_words(path) & {"request", "timestamp", "at", "idempotency", "nonce"}))
        for path in differing
    )
