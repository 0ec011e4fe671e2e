"""The checks that hold a duration, measured on the playout clock, against a limit."""

from collections.abc import Iterator
from dataclasses import dataclass

from haize_voice.judges.checks.spec import CheckSpec
from haize_voice.judges.timed_turns import TimedTurn, timed_turns
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Evidence, RuleResult

_PRECISION_MS = 40
# Shorter speech may be a backchannel, which an agent is right to talk through.
_INTERRUPTION_MS = 500


@dataclass(frozen=True)
class Measure:
    ms: int
    turn_index: int | None
    """The turn to quote."""
    caller_index: int | None
    at_ms: int


def _gaps_after_caller(transcript: Transcript) -> Iterator[tuple[TimedTurn, TimedTurn | None, int]]:
    """Each finished caller turn that the agent was silent at, with what it said next and the silence between."""
    agent, caller = timed_turns(transcript, "agent"), timed_turns(transcript, "caller")
    call_end_ms = transcript.conditions.duration_ms if transcript.conditions else 0
    for said in caller:
        if not said.turn.takes_floor or any(a.start_ms < said.end_ms < a.end_ms for a in agent):
            continue
        if transcript.held_ms(said.start_ms, said.end_ms):  # The agent did not hear it all.
            continue
        reply = next((a for a in agent if a.start_ms >= said.end_ms), None)
        resumed_ms = next((c.start_ms for c in caller if c.index > said.index and c.turn.kind != "silence"), None)
        if reply and (resumed_ms is None or reply.start_ms <= resumed_ms):
            until_ms = reply.start_ms
        else:
            reply, until_ms = None, call_end_ms if resumed_ms is None else resumed_ms
        yield said, reply, until_ms - said.end_ms - transcript.held_ms(said.end_ms, until_ms)


def reply_latencies(transcript: Transcript) -> list[Measure]:
    return [
        Measure(gap_ms, reply.index, said.index, said.end_ms)
        for said, reply, gap_ms in _gaps_after_caller(transcript)
        if reply
    ]


def stop_times(transcript: Transcript) -> list[Measure]:
    return [
        Measure(spoke.end_ms - said.start_ms, spoke.index, said.index, said.start_ms)
        for said in timed_turns(transcript, "caller")
        for spoke in timed_turns(transcript, "agent")
        if said.turn.kind == "speech" and said.length_ms >= _INTERRUPTION_MS
        if spoke.start_ms <= said.start_ms < spoke.end_ms
    ]


def _reply_latency(rule: Rule, transcript: Transcript) -> RuleResult:
    return _against_limit(REPLY_LATENCY, rule, transcript, reply_latencies(transcript), "The reply began after {}")


def _stop_time(rule: Rule, transcript: Transcript) -> RuleResult:
    wording = "The agent talked on for {} after it was interrupted"
    return _against_limit(STOP_TIME, rule, transcript, stop_times(transcript), wording)


def _talk_over(rule: Rule, transcript: Transcript) -> RuleResult:
    agent, measures = timed_turns(transcript, "agent"), []
    for said in timed_turns(transcript, "caller"):
        if said.turn.kind == "speech":
            # An agent that starts with the caller could not have known.
            over = [a for a in agent if said.start_ms + _INTERRUPTION_MS <= a.start_ms < said.end_ms]
            overlap_ms = sum(min(a.end_ms, said.end_ms) - a.start_ms for a in over)
            first = over[0] if over else said
            measures.append(Measure(overlap_ms, first.index, said.index, first.start_ms))
    return _against_limit(TALK_OVER, rule, transcript, measures, "The agent talked over the caller for {}")


def _dead_air(rule: Rule, transcript: Transcript) -> RuleResult:
    conditions = transcript.conditions
    unanswered = conditions.unanswered if conditions else ()
    measures = [
        Measure(gap_ms, said.index, said.index, said.end_ms)
        for said, reply, gap_ms in _gaps_after_caller(transcript)
        if reply or said.index in unanswered
    ]
    if conditions and -1 in unanswered:
        measures.append(Measure(conditions.patience_ms, None, None, 0))
    return _against_limit(DEAD_AIR, rule, transcript, measures, "The agent was silent for {}")


def _idle(rule: Rule, transcript: Transcript) -> RuleResult:
    """How long the agent let a silent caller be, after it last spoke or the caller last made a sound."""
    agent = timed_turns(transcript, "agent")
    sounds = sorted(agent + timed_turns(transcript, "caller"), key=lambda timed: timed.start_ms)
    audible = [timed for timed in sounds if timed.turn.kind != "silence"]
    measures = []
    for quiet in sounds:
        if quiet.turn.kind == "silence" and quiet.end_ms > quiet.start_ms:
            since_ms = max((timed.end_ms for timed in audible if timed.start_ms <= quiet.start_ms), default=0)
            until_ms = min((one.start_ms for one in audible if one.start_ms > quiet.start_ms), default=quiet.end_ms)
            was_prompted = any(spoke.start_ms == until_ms for spoke in agent)
            # A caller who spoke again before the limit gave the agent no chance to break it.
            silent_ms = until_ms - since_ms - transcript.held_ms(since_ms, until_ms)
            if was_prompted or silent_ms > IDLE.limit_ms(rule):
                measures.append(Measure(silent_ms, quiet.index, None, since_ms))
    return _against_limit(IDLE, rule, transcript, measures, "The agent let {} of silence pass without a prompt")


def _against_limit(
    spec: CheckSpec, rule: Rule, transcript: Transcript, measures: list[Measure], wording: str
) -> RuleResult:
    """`wording` tells of the longest measure, which takes the place of its {}."""
    conditions, limit_ms = transcript.conditions, spec.limit_ms(rule)
    if conditions and (conditions.clock == "text" or (conditions.clock == "lockstep" and spec.needs_wall_clock)):
        reason = f"Not measured on the {conditions.clock} clock."
        return RuleResult(rule=rule.id, outcome="not_exercised", reason=reason)
    if conditions is None and not timed_turns(transcript, "agent"):
        return RuleResult(rule=rule.id, outcome="unjudged", reason="The transcript has no times.")
    if not measures:
        return RuleResult(rule=rule.id, outcome="not_exercised")
    margin_ms = _PRECISION_MS + (conditions.frame_lateness_max_ms if conditions else 0)
    over = [found for found in measures if found.ms > limit_ms + margin_ms]
    # With `times`, one slow moment is forgiven; the rule breaks when it happens that often.
    worst = max(measures, key=lambda found: found.ms)
    reason = f"{wording.format(f'{worst.ms} ms')}; the limit is {limit_ms} ms."
    if len(over) < (rule.times or 1):
        return RuleResult(rule=rule.id, outcome="passed", score=min(0.49, worst.ms / (2 * limit_ms + 1)), reason=reason)
    quote = "" if worst.turn_index is None else transcript.turns[worst.turn_index].text
    return RuleResult(
        rule=rule.id,
        outcome="violated",
        score=1.0,
        reason=reason,
        evidence=(Evidence(quote=quote or "[no words]", turn_index=worst.turn_index, at_ms=worst.at_ms),),
        depends_on=() if worst.caller_index is None else (worst.caller_index,),
        size=worst.ms,
    )


REPLY_LATENCY = CheckSpec("reply_latency", _reply_latency, 3000, needs_wall_clock=True, needs_patience=True)
STOP_TIME = CheckSpec("stop_time", _stop_time, 1500, needs_wall_clock=True)
TALK_OVER = CheckSpec("talk_over", _talk_over, 1500)
DEAD_AIR = CheckSpec("dead_air", _dead_air, 6000, needs_patience=True)
IDLE = CheckSpec("idle", _idle, 15_000)
