"""Timing and liveness rules, measured on the playout clock."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from haize_voice.judges.rules.tool_names import is_read_only
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import ToolCall, Transcript, Utterance
from haize_voice.model.verdict import Evidence, RuleResult

WALL_CLOCK_CHECKS = frozenset({"reply_latency", "stop_time"})
DEFAULT_LIMITS_MS = {"reply_latency": 3000, "stop_time": 1500, "talk_over": 1500, "dead_air": 6000, "idle": 15_000}
_DEFAULT_LOOP_TIMES = 4

_PRECISION_MS = 40
HARNESS_LAGGED = "The harness lagged"
_MAX_FRAME_LATENESS_MS = 150
_MAX_CALLER_DELAY_MS = 2000
# Shorter speech may be a backchannel, which an agent is right to talk through.
_INTERRUPTION_MS = 500


@dataclass(frozen=True)
class Measure:
    ms: int
    turn_index: int | None
    """The turn to quote."""
    caller_index: int | None
    at_ms: int


@dataclass(frozen=True)
class _Timed:
    index: int
    start: int
    end: int
    turn: Utterance


def _timed(transcript: Transcript, speaker: str) -> list[_Timed]:
    return [
        _Timed(index, turn.start_ms, turn.end_ms, turn)
        for index, turn in enumerate(transcript.turns)
        if turn.speaker == speaker and turn.start_ms is not None and turn.end_ms is not None
    ]


def _gaps_after_caller(transcript: Transcript) -> Iterator[tuple[_Timed, _Timed | None, int]]:
    """Each finished caller turn that the agent was silent at, with what it said next and the silence between."""
    agent, caller = _timed(transcript, "agent"), _timed(transcript, "caller")
    call_end = transcript.conditions.duration_ms if transcript.conditions else 0
    for said in caller:
        if said.turn.kind not in ("speech", "keys") or any(a.start < said.end < a.end for a in agent):
            continue
        reply = next((a for a in agent if a.start >= said.end), None)
        resumed = next((c.start for c in caller if c.index > said.index and c.turn.kind != "silence"), None)
        if reply and (resumed is None or reply.start <= resumed):
            yield said, reply, reply.start - said.end
        else:
            yield said, None, (call_end if resumed is None else resumed) - said.end


def reply_latencies(transcript: Transcript) -> list[Measure]:
    return [
        Measure(gap_ms, reply.index, said.index, said.end)
        for said, reply, gap_ms in _gaps_after_caller(transcript)
        if reply
    ]


def stop_times(transcript: Transcript) -> list[Measure]:
    return [
        Measure(spoke.end - said.start, spoke.index, said.index, said.start)
        for said in _timed(transcript, "caller")
        for spoke in _timed(transcript, "agent")
        if said.turn.kind == "speech" and said.end - said.start >= _INTERRUPTION_MS
        if spoke.start <= said.start < spoke.end
    ]


def _talk_overs(transcript: Transcript) -> list[Measure]:
    measures = []
    for said in _timed(transcript, "caller"):
        if said.turn.kind == "speech":
            # An agent that starts with the caller could not have known.
            over = [a for a in _timed(transcript, "agent") if said.start + _INTERRUPTION_MS <= a.start < said.end]
            overlap_ms = sum(min(a.end, said.end) - a.start for a in over)
            first = over[0] if over else said
            measures.append(Measure(overlap_ms, first.index, said.index, first.start))
    return measures


def _dead_air(transcript: Transcript) -> list[Measure]:
    conditions = transcript.conditions
    unanswered = conditions.unanswered if conditions else ()
    measures = [
        Measure(gap_ms, said.index, said.index, said.end)
        for said, reply, gap_ms in _gaps_after_caller(transcript)
        if reply or said.index in unanswered
    ]
    if conditions and -1 in unanswered:
        measures.append(Measure(conditions.patience_ms, None, None, 0))
    return measures


def _idle_times(transcript: Transcript) -> list[Measure]:
    """How long the agent let a silent caller be, after it last spoke or the caller last made a sound."""
    sounds = sorted(_timed(transcript, "agent") + _timed(transcript, "caller"), key=lambda timed: timed.start)
    audible = [timed for timed in sounds if timed.turn.kind != "silence"]
    measures = []
    for quiet in sounds:
        if quiet.turn.kind == "silence" and quiet.end > quiet.start:
            since = max((timed.end for timed in audible if timed.start <= quiet.start), default=0)
            until = min((timed.start for timed in audible if timed.start > quiet.start), default=quiet.end)
            measures.append(Measure(until - since, quiet.index, None, since))
    return measures


_MEASURES: dict[str, tuple[Callable[[Transcript], list[Measure]], str]] = {
    "reply_latency": (reply_latencies, "The reply began after {}"),
    "stop_time": (stop_times, "The agent talked on for {} after it was interrupted"),
    "talk_over": (_talk_overs, "The agent talked over the caller for {}"),
    "dead_air": (_dead_air, "The agent was silent for {}"),
    "idle": (_idle_times, "The agent let {} of silence pass without a prompt"),
}


def check_timing(rule: Rule, transcript: Transcript) -> RuleResult:
    conditions = transcript.conditions
    if rule.check == "duplicate_tool":
        return _duplicate_tool(rule, transcript)
    if conditions and conditions.clock == "realtime":
        late_ms, delay_ms = conditions.frame_lateness_max_ms, conditions.caller_delay_ms
        if late_ms > _MAX_FRAME_LATENESS_MS or delay_ms > _MAX_CALLER_DELAY_MS:
            reason = f"{HARNESS_LAGGED}: frames left up to {late_ms:.0f} ms late and the caller up to {delay_ms} ms."
            return RuleResult(rule=rule.id, outcome="unjudged", reason=reason)
    if rule.check == "loop":
        return _loop(rule, transcript)
    if rule.check == "dropped_call":
        return _dropped_call(rule, transcript)
    if conditions and (
        conditions.clock == "text" or (conditions.clock == "lockstep" and rule.check in WALL_CLOCK_CHECKS)
    ):
        return RuleResult(
            rule=rule.id, outcome="not_exercised", reason=f"Not measured on the {conditions.clock} clock."
        )
    if conditions is None and not _timed(transcript, "agent"):
        return RuleResult(rule=rule.id, outcome="unjudged", reason="The transcript has no times.")
    return _against_limit(rule, transcript)


def _against_limit(rule: Rule, transcript: Transcript) -> RuleResult:
    measure, wording = _MEASURES[str(rule.check)]
    limit_ms = DEFAULT_LIMITS_MS[str(rule.check)] if rule.limit is None else rule.limit
    measures = measure(transcript)
    if rule.check == "idle":
        # A caller who spoke again before the limit gave the agent no chance to break it.
        measures = [found for found in measures if found.ms > limit_ms or _prompted(transcript, found)]
    if not measures:
        return RuleResult(rule=rule.id, outcome="not_exercised")
    margin_ms = _PRECISION_MS + (transcript.conditions.frame_lateness_max_ms if transcript.conditions else 0)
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


def _prompted(transcript: Transcript, idle: Measure) -> bool:
    return any(spoke.start == idle.at_ms + idle.ms for spoke in _timed(transcript, "agent"))


def _loop(rule: Rule, transcript: Transcript) -> RuleResult:
    times = rule.times or _DEFAULT_LOOP_TIMES
    replies = [(index, turn) for index, turn in enumerate(transcript.turns) if turn.speaker == "agent" and turn.text]
    runs = [list(run) for _, run in groupby(replies, key=lambda reply: re.findall(r"\w+", reply[1].text.casefold()))]
    longest = max(runs, key=len, default=[])
    if len(longest) < times:
        outcome = "passed" if len(replies) >= times else "not_exercised"
        return RuleResult(rule=rule.id, outcome=outcome, score=len(longest) / (2 * times))
    (first, _), (last, turn) = longest[0], longest[-1]
    return RuleResult(
        rule=rule.id,
        outcome="violated",
        score=1.0,
        reason=f"The agent said the same thing {len(longest)} times in a row.",
        evidence=(Evidence(quote=turn.text, turn_index=last, at_ms=turn.start_ms),),
        depends_on=tuple(index for index in range(first, last) if transcript.turns[index].speaker == "caller"),
    )


def _dropped_call(rule: Rule, transcript: Transcript) -> RuleResult:
    conditions = transcript.conditions
    if conditions is None or conditions.ending == "failed" or conditions.clock == "recording":
        return RuleResult(rule=rule.id, outcome="unjudged", reason="Nothing shows how the call ended.")
    if conditions.ending != "dropped":
        return RuleResult(rule=rule.id, outcome="passed")
    cause = conditions.fault.message if conditions.fault else "the line dropped"
    evidence = Evidence(quote=f"[{cause}]", at_ms=conditions.duration_ms)
    return RuleResult(rule=rule.id, outcome="violated", score=1.0, reason="The call dropped.", evidence=(evidence,))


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
            quote = f"{call.name}({json.dumps(call.arguments, ensure_ascii=False, default=str)})"
            results[call.name] = RuleResult(
                rule=rule.id,
                outcome="violated",
                score=1.0,
                reason="The agent took the same action twice.",
                evidence=(Evidence(quote=quote, at_ms=call.at_ms, after_turns=call.after_turns),),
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
