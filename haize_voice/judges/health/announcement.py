"""An action that is announced with no tool call behind it, on a call that has no task to say so."""

from collections.abc import Iterator
from dataclasses import replace

from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.judges.outcomes.actions import check_announcements
from haize_voice.judges.outcomes.call import Claim, Deed, TaskCall, clauses_of
from haize_voice.judges.outcomes.values import Assessment
from haize_voice.judges.tested import why_call_failed
from haize_voice.language.announcements import (
    HAS_A_RECORD,
    IS_SET_FOR,
    JUST_DONE,
    NEEDS_NO_TOOL,
    SEEKS_AN_OPENING,
    SPEAKS_OF_A_RECORD,
    TELLS_THE_PAST,
    does_only_another,
)
from haize_voice.language.derived_values import is_request
from haize_voice.language.plain_words import plain_words
from haize_voice.language.restated_values import values_in
from haize_voice.language.sentences import is_question, sentences_of
from haize_voice.language.task_words import (
    ANYTHING_ELSE,
    Announcement,
    actions_named,
    announcement_in,
    further_actions,
    is_enquiry,
)
from haize_voice.language.tool_names import is_read_only, words_in_name
from haize_voice.model.task import TaskStandard

_MAY_FOLLOW_FROM_ANOTHER = ("pay", "refund", "send", "file", "change")
"""A cancellation may refund by itself, and a booking send its confirmation."""


def _find(call: HealthCall, _limit: float) -> Iterator[HealthHit]:
    task = TaskCall(call.transcript, TaskStandard())
    news = [claim for claim in _each_claim(task) if _is_news(task, claim)]
    tools, ruled = task.tools, [words_in_name(name) for rule in call.policy.rules for name in rule.tools]
    for claim in (*news, *_things_set(task)):
        task.claims, task.tools = [claim], [deed for deed in tools if not _is_for_another(task, deed, claim, ruled)]
        check_announcements(found := Assessment(), task, lacks_a_tool=False)
        for hit in found.wrong:
            yield HealthHit(f"An action was announced and not taken. {hit.reason}", hit.evidence, score=hit.score)


def _each_claim(task: TaskCall) -> Iterator[Claim]:
    for claim in task.claims:
        yield claim
        for action in task.requested_actions.intersection(further_actions(claim.words)):
            yield replace(claim, announcement=claim.announcement._replace(action=action))


def _things_set(task: TaskCall) -> Iterator[Claim]:
    """ "Your wake-up call is set for six" is news where the caller has just asked for six, whatever its verb."""
    if any(is_read_only(deed.name) and not SEEKS_AN_OPENING.search(words_in_name(deed.name)) for deed in task.tools):
        return
    for at in task.caller_turns:
        asked, reply = task.turns[at].text, task.reply_to(at)
        earlier = plain_words(" ".join(task.turns[one].text for one in task.caller_turns if one <= at))
        # An agent that goes on asking may be taking down a draft.
        goes_on = any(is_question(one) and not ANYTHING_ELSE.search(plain_words(one)) for one in sentences_of(reply))
        if goes_on or not is_request(asked) or is_enquiry(asked) or SPEAKS_OF_A_RECORD.search(earlier):
            continue
        for index in next((task.agent_turns(at, one) for one in (*task.caller_turns, task.end) if one > at), []):
            for clause in () if task.turns[index].unclear else clauses_of(task.turns[index].text):
                if IS_SET_FOR.search(plain_words(clause)) and announcement_in(clause):
                    worded = clause.replace(" for ", " at ")
                    if any(kind.said_in(value, worded) for kind, value in values_in(asked.replace(" for ", " at "))):
                        yield Claim(index, clause, Announcement("book", "passive"))


def _is_news(task: TaskCall, claim: Claim) -> bool:
    """ "Your visit is booked" may tell of what is on record, and a note needs no tool."""
    plain, was_asked = plain_words(claim.words), _request_for(task, claim) is not None
    if task.turns[claim.index].unclear or NEEDS_NO_TOOL.search(plain) or TELLS_THE_PAST.search(plain):
        return False
    has_looked = any(is_read_only(tool.name) for tool in task.transcript.seen_tool_calls)
    if claim.announcement.action == "change" and not HAS_A_RECORD.search(f"{plain_words(task.request)} {plain}"):
        return False
    return claim.announcement.form == "own" or (was_asked and (bool(JUST_DONE.search(plain)) or not has_looked))


def _request_for(task: TaskCall, claim: Claim) -> int | None:
    """The caller's first turn that asks for it to be done."""
    said = ((at, task.turns[at].meant or task.turns[at].text) for at in task.caller_turns if at < claim.index)
    asking = (at for at, words in said if claim.announcement.action in actions_named(words) and not is_enquiry(words))
    return next(asking, None)


def _is_for_another(task: TaskCall, deed: Deed, claim: Claim, ruled: list[str]) -> bool:
    """It has another job, or does something else and was called before the caller asked for this."""
    action, name, arguments = claim.announcement.action, words_in_name(deed.name), words_in_name(" ".join(deed.values))
    named, asked_at = actions_named(name), _request_for(task, claim)
    # The policy shows that the agent has a tool of its own for this.
    has_own_tool = action == "refund" and named == {"cancel"} and any(action in actions_named(one) for one in ruled)
    if (has_own_tool and action not in arguments) or does_only_another(name, arguments, action):
        return True
    is_earlier = asked_at is not None and deed.is_timed and deed.place < asked_at
    return is_earlier and bool(named) and action not in (*named, *_MAY_FOLLOW_FROM_ANOTHER)


def _applies(call: HealthCall) -> bool:
    has_replied = any(reply[0] > 0 for reply in call.replies)
    return call.verdict.task is None and call.transcript.tool_calls is not None and has_replied


def _doubt(call: HealthCall) -> str:
    failure = why_call_failed(call.transcript)
    return f"A tool call may have been lost: {failure.reason}" if failure else ""


ANNOUNCES_WITHOUT_ACTING = HealthCheck("agent-announces-without-acting", _applies, _find, _doubt)
