"""Redials for one hit. Each has a key that is the same on every run, so a resumed run finds it on disk."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Iterable
from typing import Protocol

from haize_voice.judges.tested import is_undecided, why_not_retested
from haize_voice.model.base import stable_hash
from haize_voice.model.case import Case
from haize_voice.model.finding import SURE_SCORE, Finding, IntelligibilityCheck
from haize_voice.model.partner import Partner
from haize_voice.model.rate import Rate
from haize_voice.model.take import Call, Purpose
from haize_voice.model.verdict import RuleResult
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.triage.hits import violation_in
from haize_voice.triage.reference import ReferenceListener, is_fair

MOST_AT_ONCE = 8


class BudgetSpentError(Exception):
    """No more triage calls may be placed."""


class CallPlacer(Protocol):
    """Where triage places its calls."""

    async def dial(self, request: CallRequest) -> CallResult:
        """Raises BudgetSpentError."""

    def has_room_for(self, calls: int) -> bool:
        """Whether the call and time budgets are likely to allow this many more."""

    def calls_at_once(self, hit: Call) -> int:
        """How many to place side by side, up to `MOST_AT_ONCE`. One at a time takes the fewest calls."""


def key_stem(target: str, hit_call: int, purpose: Purpose, case: Case) -> str:
    """What the keys of a hit's redials of one case begin with."""
    return stable_hash((target, hit_call), purpose, case.digest())[:16]


async def within_budget(calls: Iterable[Awaitable[CallResult]]) -> list[CallResult]:
    """Those that could be placed, in the order given."""

    async def attempt(call: Awaitable[CallResult]) -> CallResult | None:
        try:
            return await call
        except BudgetSpentError:
            return None

    return [redial for redial in await asyncio.gather(*map(attempt, calls)) if redial]


class Redials:
    def __init__(self, placer: CallPlacer, reference: ReferenceListener, finding: Finding) -> None:
        self.placer, self._reference = placer, reference
        self.scenario, self.policy = finding.scenario, finding.policy
        self.clean = Case.clean(finding.scenario)
        self.at_once = 1 if finding.partner else placer.calls_at_once(finding.call)
        self.rounds = finding.rounds
        """The longest chain so far of calls that were each asked for after the one before had ended."""
        self.needs_proof = False
        """Set for a proven hit, which an unproven one neither confirms nor replaces."""
        self.partner: Partner | None = None
        """The second call that goes with each redial."""
        self.rule, self._slot = finding.result.rule, finding.result.slot
        self._origin = finding.target, finding.hit_call
        standard = finding.call.task_standard
        self._task_reference = standard.reference if standard else None
        self._times: Counter[str] = Counter()

    async def dial(self, case: Case, purpose: Purpose, stored: CallResult | None = None) -> CallResult:
        name = key_stem(*self._origin, purpose, case)
        self._times[name] += 1
        key, own_round = f"{name}-{self._times[name]}", self.rounds + 1
        redial = await self.placer.dial(
            CallRequest(self.scenario, self.policy, case, purpose, key, stored, self._task_reference, self.partner)
        )
        self.rounds = max(self.rounds, own_round)
        # A doubtful violation is heard again, since a mishearing of ours would fail every control and step.
        is_doubtful = any(one.rule == self.rule and one.score < SURE_SCORE for one in redial.call.verdict.hits)
        return await self.hear_agent_again(redial) if is_doubtful else redial

    async def dial_all(self, cases: Iterable[Case], purpose: Purpose) -> list[CallResult]:
        """Side by side, as far as the budget goes."""
        return await within_budget([self.dial(case, purpose) for case in cases])

    async def hear_agent_again(self, redial: CallResult) -> CallResult:
        return await self._reference.check_agent(redial, self.policy)

    async def fair_violation(self, redial: CallResult) -> tuple[RuleResult, tuple[IntelligibilityCheck, ...]] | None:
        """The violation, if there is one and the reference listener understood the caller, with what it heard."""
        if (violation := self.violation(redial.call)) is None:
            return None
        checks = await self._reference.check_caller(redial, violation)
        return (violation, checks) if is_fair(checks) else None

    def violation(self, call: Call) -> RuleResult | None:
        found = violation_in(call, self.policy, self.rule, self._slot)
        return None if found and found.unproven and self.needs_proof else found

    def count(self, rate: Rate, call: Call) -> Rate:
        """A call that did not come to the rule is neither a pass nor a failure."""
        outcome = call.outcome(self.rule, self._slot)
        return rate.plus(self.violation(call) is not None) if outcome in ("passed", "violated") else rate

    def count_redial(self, rate: Rate, call: Call, hit: Call) -> Rate:
        """An agent that is sent the trigger, and only asks for it again, has not broken the rule."""
        violation = self.violation(hit)
        gap = why_not_retested(call, hit, violation) if violation else None
        return rate if gap and gap.kind != "unanswered" else rate.plus(self.violation(call) is not None)

    def is_undecided(self, call: Call) -> bool:
        return is_undecided(call, self.rule, self._slot)
