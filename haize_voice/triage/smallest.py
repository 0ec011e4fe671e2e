"""Shrinks a failing call and measures the result, in as few rounds of calls as the line allows."""

import asyncio
from dataclasses import dataclass

from haize_voice.model.finding import NEEDED_VIOLATIONS
from haize_voice.model.rate import Rate
from haize_voice.session.call_request import CallResult
from haize_voice.triage.confirm import Confirmation, confirm, rate_with_fresh_noise, replay_once, with_fresh_noise
from haize_voice.triage.redials import Redials
from haize_voice.triage.shrink import SHRINKING_ROUNDS, Shrinker

REPLAYS_TO_SEEM_STEADY = 3
"""Of the hit and its smallest case together. A bug that shows on 30% of calls passes for steady 3% of the time."""
_REPLAYS_OF_A_FLAKY_BUG = 5
_CALLS_FOR_THE_KNOWN_CAUSE = 3


@dataclass(frozen=True)
class SmallestCase:
    failing: CallResult
    found: Confirmation
    fresh: Rate


async def find_smallest(redials: Redials, shrinker: Shrinker, hit: CallResult, found: Confirmation) -> SmallestCase:
    """`found` is the hit's confirmation, which goes on if nothing is smaller than the hit."""

    async def measure(failing: CallResult) -> SmallestCase:
        if failing.call.take is hit.call.take:
            own, least = found, REPLAYS_TO_SEEM_STEADY
        else:
            own, least = Confirmation(found.rule), NEEDED_VIOLATIONS if shrinker.tries == 1 else _REPLAYS_OF_A_FLAKY_BUG
        replaying = confirm(redials, failing, own, least, with_controls=False)
        return SmallestCase(failing, *await asyncio.gather(replaying, rate_with_fresh_noise(redials, failing)))

    if shrinker.is_hurried:
        await shrinker.shrink(SHRINKING_ROUNDS)
    if shrinker.is_hurried and not (shrinker.is_done or shrinker.ran_out):
        # What is left mostly proves that the best is the smallest, so the best is measured meanwhile.
        measuring_calls = NEEDED_VIOLATIONS + len(with_fresh_noise(redials, shrinker.best))
        batch = await shrinker.next_batch(redials.at_once - measuring_calls)
        measured, _ = await asyncio.gather(measure(shrinker.best), shrinker.try_batch(batch))
        await shrinker.shrink()
        if measured.failing is shrinker.best:
            return measured
    await shrinker.shrink()
    return await measure(shrinker.best)


async def with_known_cause(redials: Redials, shrinker: Shrinker, found: Confirmation) -> SmallestCase | None:
    """Where another scenario has shown the cause, the hit itself need not be replayed: the smaller case is."""
    hit, at_once = shrinker.best, min(redials.at_once, _CALLS_FOR_THE_KNOWN_CAUSE)
    for _ in range(_CALLS_FOR_THE_KNOWN_CAUSE // at_once):
        if shrinker.best is hit:
            await shrinker.try_batch(await shrinker.next_batch(at_once))
    if shrinker.best is hit:
        return None
    await shrinker.shrink()
    replaying = replay_once(redials, shrinker.best, found, NEEDED_VIOLATIONS, found.missing_controls)
    _, fresh = await asyncio.gather(replaying, rate_with_fresh_noise(redials, shrinker.best))
    return SmallestCase(shrinker.best, found, fresh)
