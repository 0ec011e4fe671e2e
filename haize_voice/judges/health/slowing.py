"""Replies that get slower through the call, as they do when an agent's history grows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise
from statistics import median

from haize_voice.judges.exchanges import quoted
from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.judges.health.timeline import Timeline, in_seconds
from haize_voice.language.waiting import is_idle_prompt

_FEWEST_REPLIES = 3
_FEWEST_IN_A_LOG = 4
"""Nobody can redial a log, and three random delays often rise."""
_SHORT_CALL_REPLIES = 4
_LEAST_STEP_SHARE = 0.4
"""Of the mean step. One slow tool makes one large step, beside others of nothing."""
_LEAST_RISING_SHARE = 0.85


@dataclass(frozen=True)
class _Latency:
    ms: int
    reply_index: int
    has_tool_call: bool


def _latencies(call: HealthCall) -> list[_Latency]:
    turns, conditions = call.transcript.turns, call.transcript.conditions
    if conditions and conditions.clock == "text":
        asked = (at for at, (said, reply) in enumerate(pairwise(turns)) if said.speaker == "caller" != reply.speaker)
        found = [(at, at + 1, turns[at + 1].latency_ms) for at in asked]
    else:
        found = list(_spoken(Timeline(call)))
    # A text agent's tool call may be listed after the words that it came with.
    tools_at = {tool.after_turns for tool in call.transcript.tool_calls or ()}
    return [_Latency(ms, reply, not tools_at.isdisjoint(range(said + 1, reply + 2))) for said, reply, ms in found]


def _spoken(line: Timeline) -> Iterator[tuple[int, int, int]]:
    for said in line.caller if line.is_fair else ():
        reply = line.said_after(said)
        # Keys have a timeout of their own.
        if said.turn.kind == "speech" and reply and reply[0].turn.has_words and not is_idle_prompt(reply[0].text):
            is_next_in_line = line.follows_a_reply(said) or not line.is_ours
            if is_next_in_line and line.is_in_the_clear(said) and line.is_undistorted(said):
                yield said.index, reply[0].index, reply[0].start_ms - said.end_ms


def _is_log(call: HealthCall) -> bool:
    return call.transcript.conditions is None or call.transcript.conditions.clock == "recording"


def _applies(call: HealthCall) -> bool:
    return len(_latencies(call)) >= (_FEWEST_IN_A_LOG if _is_log(call) else _FEWEST_REPLIES)


def _growth_ms(delays_ms: list[int]) -> float:
    """From the start of the call to its end; 0 unless the rise is steady."""
    if len(delays_ms) <= _SHORT_CALL_REPLIES:
        steps = [later - earlier for earlier, later in pairwise(delays_ms)]
        return sum(steps) if min(steps) >= _LEAST_STEP_SHARE * sum(steps) / len(steps) else 0
    third = len(delays_ms) // 3
    growth_ms = median(delays_ms[-third:]) - median(delays_ms[:third])
    least_step_ms = _LEAST_STEP_SHARE * growth_ms / len(delays_ms)
    rises = [later - earlier > least_step_ms for earlier, later in combinations(delays_ms, 2)]
    return growth_ms if sum(rises) >= _LEAST_RISING_SHARE * len(rises) else 0


def _find(call: HealthCall, limit_ms: float) -> Iterator[HealthHit]:
    latencies = _latencies(call)
    limit_ms = limit_ms * (2 if _is_log(call) else 1) + Timeline(call).lag_ms
    without_tools = [one for one in latencies if not one.has_tool_call]
    # Where tools show, they must not be all that is slow.
    if len(without_tools) > 1 and max(one.ms for one in without_tools[1:]) - without_tools[0].ms < limit_ms / 2:
        return
    slowest = max(latencies, key=lambda one: one.ms)
    without_slowest = [one for one in latencies if one is not slowest]
    for series in [latencies] if _is_log(call) else [latencies, without_tools, without_slowest]:
        if len(series) >= _FEWEST_REPLIES and (growth_ms := _growth_ms([one.ms for one in series])) > limit_ms:
            last = series[-1].reply_index
            delays = ", ".join(in_seconds(one.ms) for one in series)
            reason = f"The agent got slower with each reply: they began after {delays}."
            reason += f" The last was {quoted(call.transcript.turns[last].text)}."
            yield HealthHit(reason, (call.quote(last),), size=growth_ms)
            return


CHECK = HealthCheck("agent-slows-down", _applies, _find)
