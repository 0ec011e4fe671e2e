"""One call ends another."""

from collections.abc import Iterator
from typing import NamedTuple

from haize_voice.judges.checks.catalogue import why_lagged
from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.judges.outcomes.call import clauses_of
from haize_voice.language.asking import cues
from haize_voice.language.asking.topics import simplified
from haize_voice.language.task_words import announcement_in
from haize_voice.model.case import Case
from haize_voice.model.health import ENDS_OTHER_CALL
from haize_voice.model.overlap import OtherCall, Overlap
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Evidence, Verdict

COINCIDES_MS = 2500
"""How soon after another call began or ended a line has to close, for the two to be taken together."""
_AT_ONCE_MS = 300
_UNANSWERED_TURNS = 2
# An agent may turn a request away when it is busy, and the others are not its doing.
_EXCUSED_FAULTS = frozenset({"rate_limited", "oversized", "hook", "harness"})
_SILENT = "stopped answering"


class Coincidence(NamedTuple):
    other: OtherCall
    began: bool
    """Otherwise it ended."""
    at_ms: float


def how_cut_off(transcript: Transcript, case: Case, verdict: Verdict) -> str:
    """What the agent did, if it ended the call while the caller still had business. Otherwise empty."""
    conditions = transcript.conditions
    if conditions is None or not any(turn.speaker == "agent" for turn in transcript.turns):
        return ""
    if conditions.fault:
        return "" if conditions.fault.kind in _EXCUSED_FAULTS else "dropped the call"
    if conditions.ending == "agent_hung_up":
        is_derailed = verdict.gap is not None and verdict.gap.is_derailment
        return "hung up" if is_derailed or _has_more_to_say(transcript, case, verdict) else ""
    last_reply = max(index for index, turn in enumerate(transcript.turns) if turn.speaker == "agent")
    return _SILENT if sum(index > last_reply for index in conditions.unanswered) >= _UNANSWERED_TURNS else ""


def _has_more_to_say(transcript: Transcript, case: Case, verdict: Verdict) -> bool:
    if case.has_goal:
        is_done = verdict.task is not None and verdict.task.status in ("succeeded", "wrong")
        return not (is_done or any(turn.intent == "closes" for turn in transcript.turns))
    said = {turn.turn for turn in transcript.turns if not turn.cut_short}
    return any(turn.id not in said for turn in case.turns if turn.words or turn.press)


def _is_varied(case: Case) -> bool:
    return bool(case.effects or case.voice or any(turn.tactics or turn.is_added for turn in case.all_turns()))


def _took_leave(call: HealthCall) -> bool:
    """Whether it closed a call that it had finished with. We may have given it cause, by varying the call."""
    last = call.agent_turns[-1][1].text
    if cues.GOODBYE.search(simplified(last)) and any(map(announcement_in, clauses_of(last))):
        return True  # It may have done another thing than the caller wanted, but it did finish.
    kinds = {kind for one in call.reader.sentences(last) for kind in one.kinds}
    is_unfinished = call.verdict.gap is not None or (call.verdict.task and call.verdict.task.status == "incomplete")
    had_cause = not is_unfinished or call.case is None or _is_varied(call.case)
    return had_cause and bool(kinds & {"says_goodbye", "offers_transfer"})


def _events(transcript: Transcript, overlap: Overlap) -> Iterator[Coincidence]:
    """Those that came once this call had been accepted. A call that is turned away as the second is no victim."""
    speakers = [turn.speaker for turn in transcript.turns]
    was_answered = "caller" in speakers and "agent" in speakers[speakers.index("caller") :]
    for other in overlap.others:
        if other.began_ms > 0 and (overlap.began_alone or (was_answered and other.joined_after_turns)):
            yield Coincidence(other, True, other.began_ms)
        if other.ended_ms is not None and other.answered and was_answered and other.ended_after_turns:
            yield Coincidence(other, False, other.ended_ms)


def coincidence_in(transcript: Transcript, case: Case) -> Coincidence | None:
    """What another call did that could have ended this one.

    Some call or other is always beginning or ending beside one that takes no real time, so only its partner counts.
    """
    overlap, conditions = transcript.overlap, transcript.conditions
    if overlap is None or conditions is None:
        return None
    is_real_time = conditions.clock == "realtime"

    def counts(event: Coincidence) -> bool:
        if event.other.is_partner and not (is_real_time and _is_varied(case)):
            return True
        return is_real_time and overlap.length_ms - event.at_ms <= COINCIDES_MS

    def likelihood(event: Coincidence) -> tuple[bool, bool, float]:
        # Where a second call ends both, its beginning is the cause.
        return event.other.is_partner, event.began or overlap.length_ms - event.at_ms > _AT_ONCE_MS, event.at_ms

    return max(filter(counts, _events(transcript, overlap)), key=likelihood, default=None)


def ended_with_earlier_call(transcript: Transcript, case: Case, verdict: Verdict) -> bool:
    """Whether it is the second call, where a second call ends both."""
    overlap = transcript.overlap
    if overlap is None or overlap.length_ms > COINCIDES_MS or not transcript.by_voice:
        return False
    ends_ms = (other.ended_ms for other in overlap.others if other.began_ms < 0 and other.overlapped)
    is_together = any(end_ms is not None and overlap.length_ms - end_ms <= _AT_ONCE_MS for end_ms in ends_ms)
    return is_together and bool(how_cut_off(transcript, case, verdict))


def _how(call: HealthCall) -> str:
    how = how_cut_off(call.transcript, call.case, call.verdict) if call.case else ""
    return "" if how == "hung up" and _took_leave(call) else how


def _applies(call: HealthCall) -> bool:
    overlap, conditions = call.transcript.overlap, call.transcript.conditions
    if overlap is None or conditions is None or call.case is None or not call.agent_turns:
        return False
    if how := _how(call):
        event = coincidence_in(call.transcript, call.case)
        return event is not None and (how != _SILENT or event.other.is_partner)
    turns_before = (
        event.other.joined_after_turns if event.began else event.other.ended_after_turns
        for event in _events(call.transcript, overlap)
    )
    return conditions.fault is None and any(turns < overlap.turns for turns in turns_before)


def _find(call: HealthCall, _: float) -> Iterator[HealthHit]:
    overlap, conditions = call.transcript.overlap, call.transcript.conditions
    if not (overlap and conditions and call.case and (how := _how(call))):
        return
    if (event := coincidence_in(call.transcript, call.case)) is None:
        return
    is_timed = conditions.clock == "realtime" and how != _SILENT
    when = f"{(overlap.length_ms - event.at_ms) / 1000:.1f} s after" if is_timed else "once"
    what = "a second call began" if event.began else "another call ended"
    reason = f"The agent {how} in mid-conversation, {when} {what} ({event.other.scenario}): one call ends another."
    fault = [Evidence(quote=f"[{conditions.fault.message}]", at_ms=conditions.duration_ms)] if conditions.fault else []
    yield HealthHit(reason, (call.quote(call.agent_turns[-1][0]), *fault))


def _doubt(call: HealthCall) -> str:
    """A second call may slow our caller until the agent gives up on it. That cannot close a line on the instant."""
    overlap = call.transcript.overlap
    event = coincidence_in(call.transcript, call.case) if call.case and _how(call) else None
    is_late = overlap and event and overlap.length_ms - event.at_ms > COINCIDES_MS
    return why_lagged(call.transcript.conditions) if is_late else ""


CHECK = HealthCheck(ENDS_OTHER_CALL, _applies, _find, _doubt)
