"""Confirms a hit on fresh calls. The call that found it never counts: the search chose it for failing."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from haize_voice.model.base import derive_seed
from haize_voice.model.case import Case
from haize_voice.model.finding import NEEDED_VIOLATIONS, has_come_back, is_down_to_chance
from haize_voice.model.health import is_measured
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.policy import Rule
from haize_voice.model.rate import Rate
from haize_voice.model.take import Call, Purpose
from haize_voice.perturb.catalogue import spec_of
from haize_voice.session.call_request import CallResult
from haize_voice.session.prerender import effects_of
from haize_voice.triage.redials import Redials, within_budget

FRESH_TRIALS = 3
_CONTROLS = 2
_CONTROLS_FOR_A_FLAKY_BUG = 8
_LATER_REPLAYS_AT_ONCE = 3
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
    dialled_replays: int = 0
    """With those that did not come to the rule."""
    ran_out: bool = False

    @classmethod
    def after(cls, clean_calls: Sequence[Call], rule: Rule, slot: str) -> "Confirmation":
        """An earlier clean call stands for one control, unless the state of the line just now could be to blame."""
        outcomes = {call.outcome(rule.id, slot) for call in clean_calls}
        is_of_the_moment = rule.id in LIVENESS_RULES or is_measured(rule)
        has_passed = "passed" in outcomes and "violated" not in outcomes and not is_of_the_moment
        return cls(rule.id, control=Rate(trials=int(has_passed)))

    @property
    def confirmed(self) -> bool:
        return has_come_back(self.rule, self.replay)

    @property
    def missing_controls(self) -> int:
        return max(0, _CONTROLS - self.control.trials)


Keep = Callable[[Confirmation], Awaitable[None]]


async def replay_once(
    redials: Redials, hit: CallResult, found: Confirmation, replays: int, controls: int, keep: Keep | None = None
) -> None:
    """One round, with the clean calls between the replays."""
    keeping = asyncio.Lock()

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

    replaying: list[Purpose] = ["replay"] * replays
    controlling: list[Purpose] = ["control"] * controls
    round_ = [purpose for pair in zip_longest(replaying, controlling) for purpose in pair if purpose]
    found.dialled_replays += replays
    found.ran_out = len(await within_budget(map(dial_and_count, round_))) < len(round_)


async def confirm(
    redials: Redials,
    hit: CallResult,
    found: Confirmation,
    least_replays: int = NEEDED_VIOLATIONS,
    with_controls: bool = True,
    keep: Keep | None = None,
) -> Confirmation:
    """Go on replaying in rounds until the hit has come back twice, or plainly will not."""
    while not has_come_back(found.rule, Rate(violations=least_replays, trials=least_replays)):
        least_replays += 1
    if (replays := least_replays - found.dialled_replays) > 0:
        await replay_once(redials, hit, found, replays, found.missing_controls if with_controls else 0, keep)
    while not found.confirmed and not found.ran_out and not is_down_to_chance(found.rule, found.replay):
        left = (_MOST_REPLAYS if found.replay.violations else _REPLAYS_WITHOUT_A_SIGN) - found.dialled_replays
        if left <= 0:
            break
        # Controls only matter for a hit that shows signs of life.
        wants_controls = with_controls and found.replay.violations and found.control.trials < _CONTROLS_FOR_A_FLAKY_BUG
        controls = _CONTROLS if wants_controls else 0
        replays = max(_LATER_REPLAYS_AT_ONCE, redials.at_once - controls)
        await replay_once(redials, hit, found, min(left, replays), controls, keep)
    return found


async def add_controls_if_flaky(found: Confirmation, redials: Redials) -> None:
    """A bug that shows on few calls can hide from two controls."""
    if found.confirmed and not found.replay.is_steady and not found.failing_control:
        missing = _CONTROLS_FOR_A_FLAKY_BUG - found.control.trials
        for redial in await redials.dial_all([redials.clean] * missing, "control"):
            _count_control(found, redials, redial)


def _count_control(found: Confirmation, redials: Redials, redial: CallResult) -> None:
    before, found.control = found.control, redials.count(found.control, redial.call)
    if redials.violation(redial.call):
        found.failing_control = redial
    elif found.control != before:
        found.passing_control = redial


def with_fresh_noise(redials: Redials, hit: CallResult) -> list[Case]:
    """The same plan with other random draws. None where nothing in it is random."""
    case = hit.call.case
    effects = (*effects_of(redials.scenario, case), *(effect for turn in case.turns for effect in turn.effects))
    if hit.recording is None or not any(spec_of(effect).random for effect in effects):
        return []
    return [case.changed(seed=derive_seed(case.seed, "fresh", trial)) for trial in range(FRESH_TRIALS)]


async def rate_with_fresh_noise(redials: Redials, hit: CallResult) -> Rate:
    rate = Rate()
    for redial in await redials.dial_all(with_fresh_noise(redials, hit), "fresh"):
        rate = redials.count_redial(rate, redial.call, hit.call)
    return rate
