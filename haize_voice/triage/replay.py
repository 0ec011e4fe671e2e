"""Redials a stored finding, to see whether its bug is still there."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from haize_voice.judges.tested import why_not_retested
from haize_voice.model.bug_id import BugId, why_accepted, words_hash
from haize_voice.model.case import Case
from haize_voice.model.errors import InputError
from haize_voice.model.finding import NEEDED_VIOLATIONS, Finding
from haize_voice.model.rate import Rate
from haize_voice.model.take import Call
from haize_voice.model.task import TASK
from haize_voice.model.verdict import Gap, RuleResult
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.triage.hits import violation_in
from haize_voice.triage.partners import without_files
from haize_voice.triage.reference import ReferenceListener
from haize_voice.triage.simpler import cut_after_failure, frozen

_FEWEST_CALLS = 3
_MOST_SPOKEN_CALLS, _MOST_TEXT_CALLS = 30, 600
_CALLS_IN_A_ROUND = 10
_MISS_CHANCE = 0.02
_OFFSET_ALLOWANCE_MS = 1500

Dial = Callable[[CallRequest], Awaitable[CallResult]]


@dataclass(frozen=True)
class Replayed:
    finding: Finding
    rate: Rate = Rate()  # noqa: RUF009 - frozen
    """Over the calls that tested the rule."""
    violation: RuleResult | None = None
    divergences: tuple[str, ...] = ()
    untested: tuple[str, ...] = ()
    """Why each other call proved nothing."""
    doubt: str = ""
    """Why the calls that did test the rule are not enough."""

    @property
    def outcome(self) -> Literal["reproduced", "not_reproduced", "untested"]:
        if self.rate.violations:
            return "reproduced"
        return "not_reproduced" if self.rate.trials > len(self.untested) and not self.doubt else "untested"

    @property
    def awaits_review(self) -> bool:
        """It came back, but nobody has said that it is a violation."""
        return self.violation is not None and self.violation.unproven and self.finding.answer is None

    def why_accepted(self, accepted: Mapping[str, str]) -> str | None:
        """What came back may be worse than what was saved."""
        bug = BugId.parse(self.finding.id)
        if self.violation and bug.causes:
            size = None if self.violation.size is None else math.ceil(self.violation.size)
            bug = replace(bug, words=bug.words and words_hash(self.violation), size=size)
            accepted = {written: reason for written, reason in accepted.items() if BugId.parse(written).causes}
        return why_accepted(bug, accepted)


def calls_to_be_sure(finding: Finding) -> int:
    """Enough calls that a bug as rare as this one was would almost surely show."""
    is_seldom = (finding.is_open or finding.answer) and finding.replay.violations < NEEDED_VIOLATIONS
    return calls_to_show(finding.intermittent or (finding.replay.plus(True) if is_seldom else finding.replay))


def calls_to_show(rate: Rate) -> int:
    if rate.violations in (0, rate.trials):
        return 1
    return math.ceil(math.log(_MISS_CHANCE) / math.log(1 - rate.violations / rate.trials))


def planned_calls(finding: Finding, stored: CallResult, times: int | None) -> int:
    most = _MOST_SPOKEN_CALLS if stored.recording else _MOST_TEXT_CALLS
    return times or min(max(calls_to_be_sure(finding), _FEWEST_CALLS), most)


async def replay_finding(
    finding: Finding, stored: CallResult, dial: Dial, reference: ReferenceListener, times: int | None
) -> Replayed:
    rule, slot, needed = finding.result.rule, finding.result.slot, calls_to_be_sure(finding)
    case = cut_after_failure(finding.call, finding.result)
    request = CallRequest(finding.scenario, finding.policy, case, "replay", "", stored)
    if finding.partner:  # Its triage performed the case afresh.
        request = replace(request, case=without_files(frozen(finding.call)), replaying=None, partner=finding.partner)

    async def once() -> Call:
        redial = await dial(request)
        if redial.call.outcome(rule, slot) == "violated":
            redial = await reference.check_agent(redial, finding.policy)
        return redial.call

    planned = planned_calls(finding, stored, times)
    calls: list[Call] = []
    violations: list[RuleResult] = []
    while len(calls) < planned and (times or not violations):
        calls += await asyncio.gather(*(once() for _ in range(min(_CALLS_IN_A_ROUND, planned - len(calls)))))
        violations = [found for call in calls if (found := violation_in(call, finding.policy, rule, slot))]
    gaps = [
        gap
        for call in calls
        if (gap := _why_not_paired(call, finding) or why_not_retested(call, finding.call, finding.result))
    ]
    # To ignore a noise, or to ask again for what was garbled, may be the very fix.
    shrugged_off = [gap for gap in gaps if gap.kind in ("unanswered", "silent")]
    if shrugged_off and not violations and await _answers_a_clean_call(finding, dial):
        gaps = [gap for gap in gaps if gap not in shrugged_off]
    rate, doubt = Rate(violations=len(violations), trials=len(calls) - len(gaps)), ""
    if needed > rate.trials > len(gaps):
        doubt = f"a bug this rare could hide in {rate.trials} calls; it takes --times {needed + len(gaps)}"
    return Replayed(
        finding,
        rate,
        max(violations, key=lambda violation: (not violation.unproven, violation.size or 0), default=None),
        tuple(call.take.diverged for call in calls if call.take.diverged),
        tuple(gap.reason for gap in gaps),
        "" if violations else doubt,
    )


def _why_not_paired(call: Call, finding: Finding) -> Gap | None:
    """A bug between calls cannot show unless the partner call comes when it did."""
    partner, transcript = finding.partner, call.take.transcript
    if partner is None or call.outcome(finding.result.rule) == "violated":
        return None
    now, then = (one.overlap.partner if one.overlap else None for one in (transcript, finding.call.take.transcript))
    if now is None or (now.overlapped, now.began_ms < 0) != (partner.timing.overlaps, partner.leads):
        return Gap(kind="undelivered", reason="the partner call did not overlap this one as it had; check `limits`")
    if then and then.has_spoken and not now.has_spoken:
        return Gap(kind="undelivered", reason="the partner call's caller never got to speak")
    is_timed = partner.timing.overlaps and transcript.conditions and transcript.conditions.clock == "realtime"
    if is_timed and then and abs(now.began_ms - then.began_ms) > _OFFSET_ALLOWANCE_MS:
        reason = f"the two calls began {abs(now.began_ms) / 1000:.1f} s apart, not {abs(then.began_ms) / 1000:.1f} s"
        return Gap(kind="undelivered", reason=f"{reason}; check `limits.calls_per_minute`")
    return None


async def _answers_a_clean_call(finding: Finding, dial: Dial) -> bool:
    if not finding.needs or finding.partner:
        return False
    standard = finding.call.task_standard
    request = CallRequest(
        finding.scenario,
        finding.policy,
        Case.clean(finding.scenario),
        "control",
        reference=standard.reference if standard else None,
    )
    try:
        clean = (await dial(request)).call
    except InputError:  # It plays a recording, and a finding holds only the clips of its own call.
        return False
    outcome = clean.outcome(finding.result.rule, finding.result.slot)
    return clean.verdict.gap is None and (
        outcome == "passed" if finding.result.rule == TASK.id else outcome != "violated"
    )
