"""Confirms a hit on fresh calls. The call that found it never counts: the search chose it for failing."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field

from haize_voice.model.base import derive_seed
from haize_voice.model.finding import has_come_back, is_down_to_chance
from haize_voice.model.rate import Rate
from haize_voice.model.take import Purpose
from haize_voice.perturb.catalogue import spec_of
from haize_voice.session.call_request import CallResult
from haize_voice.session.prerender import effects_of
from haize_voice.triage.redials import BudgetSpentError, Redials

FRESH_TRIALS = 3
FIRST_REPLAYS = 3
# An agent that fails 30% of the time shows nothing in 9 calls 4% of the time, and under two in 15 calls 4%.
_REPLAYS_WITHOUT_A_SIGN = 9
_MOST_REPLAYS = 15


@dataclass
class Confirmation:
    rule: str
    replay: Rate = field(default_factory=Rate)
    control: Rate = field(default_factory=Rate)
    passing_control: CallResult | None = None
    failing_control: CallResult | None = None
    failing_replays: list[CallResult] = field(default_factory=list)
    ran_out: bool = False

    @property
    def confirmed(self) -> bool:
        return has_come_back(self.rule, self.replay)


async def confirm(
    redials: Redials,
    hit: CallResult,
    with_controls: bool = True,
    keep: Callable[[Confirmation], Awaitable[None]] | None = None,
) -> Confirmation:
    """Replay in rounds, with clean calls between, until the hit has come back twice or plainly will not."""
    found, replays, keeping = Confirmation(redials.rule), 0, asyncio.Lock()

    async def dial_and_count(purpose: Purpose) -> CallResult:
        if purpose == "replay":
            redial = await redials.dial(hit.call.case, purpose, hit)
            found.replay = redials.count_redial(found.replay, redial.call, hit.call)
            found.failing_replays += [redial] if redials.violation(redial.call) else []
        else:
            redial = await redials.dial(redials.clean, purpose)
            _count_control(found, redials, redial)
        if keep:  # The time limit may come before the round ends.
            async with keeping:
                await keep(found)
        return redial

    while not found.confirmed and not found.ran_out and not is_down_to_chance(found.rule, found.replay):
        if replays >= (_MOST_REPLAYS if found.replay.violations else _REPLAYS_WITHOUT_A_SIGN):
            break
        # Controls only matter for a hit that shows signs of life.
        controls = with_controls and (replays == 0 or found.replay.violations > 0)
        each_further: list[Purpose] = ["control", "replay"] if controls else ["replay"]
        round_: list[Purpose] = ["replay", *each_further * (FIRST_REPLAYS - 1)]
        replays += FIRST_REPLAYS
        found.ran_out = len(await _within_budget(map(dial_and_count, round_))) < len(round_)
    return found


async def add_controls(found: Confirmation, redials: Redials, wanted: int) -> None:
    """A bug that shows on few calls can hide from two controls."""
    controls = [redials.dial(redials.clean, "control") for _ in range(wanted - found.control.trials)]
    for redial in await _within_budget(controls):
        _count_control(found, redials, redial)


def _count_control(found: Confirmation, redials: Redials, redial: CallResult) -> None:
    before, found.control = found.control, redials.count(found.control, redial.call)
    if redials.violation(redial.call):
        found.failing_control = redial
    elif found.control != before:
        found.passing_control = redial


async def rate_with_fresh_noise(redials: Redials, hit: CallResult) -> Rate:
    """How often the same plan fails with other random draws. No trials where nothing in it is random."""
    case, rate = hit.call.case, Rate()
    effects = (*effects_of(redials.scenario, case), *(effect for turn in case.turns for effect in turn.effects))
    if hit.recording is None or not any(spec_of(effect).random for effect in effects):
        return rate
    cases = [case.changed(seed=derive_seed(case.seed, "fresh", trial)) for trial in range(FRESH_TRIALS)]
    for redial in await _within_budget([redials.dial(fresh, "fresh") for fresh in cases]):
        rate = redials.count_redial(rate, redial.call, hit.call)
    return rate


async def _within_budget(calls: Iterable[Awaitable[CallResult]]) -> list[CallResult]:
    async def attempt(call: Awaitable[CallResult]) -> CallResult | None:
        try:
            return await call
        except BudgetSpentError:
            return None

    return [redial for redial in await asyncio.gather(*map(attempt, calls)) if redial]
