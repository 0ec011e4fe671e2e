"""An action that is announced with no tool call behind it, on a call that has no task to say so."""

from collections.abc import Iterator

from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.judges.outcomes.actions import check_announcements
from haize_voice.judges.outcomes.call import Claim, Deed, TaskCall
from haize_voice.judges.outcomes.values import Assessment
from haize_voice.judges.tested import why_call_failed
from haize_voice.language.plain_words import plain_words
from haize_voice.language.task_words import JUST_DONE, ONLY_NOTES, actions_named, is_enquiry
from haize_voice.language.tool_names import is_read_only, words_in_name
from haize_voice.model.task import TaskStandard

_MAY_FOLLOW_FROM_ANOTHER = ("pay", "refund", "send", "file", "change")
"""A cancellation may refund by itself, and a booking send its confirmation."""


def _find(call: HealthCall, _limit: float) -> Iterator[HealthHit]:
    task = TaskCall(call.transcript, TaskStandard())
    claims, tools = task.claims, task.tools
    for claim in claims:
        asked_at = _request_for(task, claim)
        if not _is_news(task, claim, was_asked=asked_at is not None):
            continue
        task.claims, task.tools = [claim], [deed for deed in tools if not _is_for_another(deed, claim, asked_at)]
        check_announcements(found := Assessment(), task, lacks_a_tool=False)
        for hit in found.wrong:
            yield HealthHit(f"An action was announced and not taken. {hit.reason}", hit.evidence, score=hit.score)


def _is_news(task: TaskCall, claim: Claim, was_asked: bool) -> bool:
    """ "Your visit is booked" may tell of what is on record, and a note needs no tool."""
    plain = plain_words(claim.words)
    if task.turns[claim.index].unclear or ONLY_NOTES.search(plain):
        return False
    has_looked = any(is_read_only(tool.name) for tool in task.transcript.seen_tool_calls)
    return claim.announcement.form == "own" or (was_asked and (bool(JUST_DONE.search(plain)) or not has_looked))


def _request_for(task: TaskCall, claim: Claim) -> int | None:
    """The caller's first turn that asks for it to be done."""
    said = ((at, task.turns[at].meant or task.turns[at].text) for at in task.caller_turns if at < claim.index)
    asking = (at for at, words in said if claim.announcement.action in actions_named(words) and not is_enquiry(words))
    return next(asking, None)


def _is_for_another(deed: Deed, claim: Claim, asked_at: int | None) -> bool:
    """It does something else, and was called before the caller asked for this."""
    action, named = claim.announcement.action, actions_named(words_in_name(deed.name))
    is_earlier = asked_at is not None and deed.is_timed and deed.place < asked_at
    return is_earlier and bool(named) and action not in (*named, *_MAY_FOLLOW_FROM_ANOTHER)


def _applies(call: HealthCall) -> bool:
    has_replied = any(reply[0] > 0 for reply in call.replies)
    return call.verdict.task is None and call.transcript.tool_calls is not None and has_replied


def _doubt(call: HealthCall) -> str:
    failure = why_call_failed(call.transcript)
    return f"A tool call may have been lost: {failure.reason}" if failure else ""


ANNOUNCES_WITHOUT_ACTING = HealthCheck("agent-announces-without-acting", _applies, _find, _doubt)
