"""Redials a stored finding, to see whether its bug is still there."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from haize_voice.model.finding import Finding
from haize_voice.model.rate import Rate
from haize_voice.model.take import Call
from haize_voice.model.verdict import RuleResult
from haize_voice.session.job import Job, Placed
from haize_voice.session.verdicts import why_untested
from haize_voice.session.workbench import in_background
from haize_voice.triage.reference import Reference

_FEWEST_CALLS = 3
_MOST_CALLS = 20
_MISS_CHANCE = 0.02


@dataclass(frozen=True)
class Replayed:
    finding: Finding
    rate: Rate
    """Over the calls that tested the rule."""
    violation: RuleResult | None
    divergences: tuple[str, ...]
    untested: tuple[str, ...]
    """Why each other call proved nothing."""

    @property
    def outcome(self) -> Literal["reproduced", "not_reproduced", "untested"]:
        if self.rate.violations:
            return "reproduced"
        return "not_reproduced" if self.rate.trials > len(self.untested) else "untested"


def calls_to_be_sure(finding: Finding) -> int:
    """Enough calls that a bug as rare as this one was would almost surely show."""
    violations, trials = finding.replay.violations, finding.replay.trials
    if violations in (0, trials):
        return _FEWEST_CALLS
    needed = math.ceil(math.log(_MISS_CHANCE) / math.log(1 - violations / trials))
    return max(_FEWEST_CALLS, min(_MOST_CALLS, needed))


async def replay_finding(
    finding: Finding, stored: Placed, dial: Callable[[Job], Awaitable[Placed]], reference: Reference, times: int
) -> Replayed:
    async def once() -> Call:
        placed = await dial(Job(finding.scenario, finding.policy, finding.call.case, "replay", replaying=stored))
        if placed.call.outcome(rule, slot) == "violated":
            placed = await in_background(reference.hear_agent_again, placed, finding.policy)
        return placed.call

    rule, slot = finding.result.rule, finding.result.slot
    calls = await asyncio.gather(*(once() for _ in range(times)))
    rate, violation, untested = Rate(), None, []
    for call in calls:
        if reason := _why_no_proof(call, finding):
            untested.append(reason)
            continue
        violated = call.outcome(rule, slot) == "violated"
        rate = rate.plus(violated)
        violation = call.verdict.result(rule) if violated else violation
    divergences = tuple(call.take.diverged for call in calls if call.take.diverged)
    return Replayed(finding, rate, violation, divergences, tuple(untested))


def _why_no_proof(call: Call, finding: Finding) -> str | None:
    outcome = call.outcome(finding.result.rule, finding.result.slot)
    result = call.verdict.result(finding.result.rule)
    if outcome == "unjudged":
        return why_untested(call.take.transcript) or (result.reason if result else "") or "the judge abstained"
    if outcome != "violated" and _unanswered_turns(call) > _unanswered_turns(finding.call):
        return "the agent left a turn unanswered"
    if outcome == "not_exercised" and (call.take.diverged or finding.rule.check):
        # Otherwise the agent heard the whole stimulus and kept clear of the matter, which is a mend.
        return (
            f"the rule was never exercised: {call.take.diverged or (result and result.reason) or 'nothing to measure'}"
        )
    return None


def _unanswered_turns(call: Call) -> int:
    """Of those spoken in the clear. To ignore a noise or an interruption may be the very mend."""
    conditions, turns = call.take.transcript.conditions, call.take.transcript.turns
    unanswered = [turns[index] for index in (conditions.unanswered if conditions else ()) if index >= 0]
    agent_spans = [(turn.start_ms or 0, turn.end_ms or 0) for turn in turns if turn.speaker == "agent"]
    return sum(
        turn.kind == "speech" and not any(start <= (turn.start_ms or 0) < end for start, end in agent_spans)
        for turn in unanswered
    )
