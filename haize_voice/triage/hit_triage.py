"""Takes one fair hit through triage: hear it again, confirm it, shrink it and measure what is left."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, replace

from haize_voice.model.bug_id import words_hash
from haize_voice.model.finding import NEEDED_VIOLATIONS, Finding, is_sure
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.rate import Rate
from haize_voice.model.take import Recording
from haize_voice.perturb.changes import changes_in
from haize_voice.session.call_request import CallResult
from haize_voice.triage.cause import describe_cause
from haize_voice.triage.confirm import Confirmation, add_controls_if_flaky, confirm, rate_with_fresh_noise
from haize_voice.triage.redials import CallPlacer, Redials
from haize_voice.triage.reference import ReferenceListener
from haize_voice.triage.run_so_far import RunSoFar
from haize_voice.triage.shrink import STEADY, Shrinker
from haize_voice.triage.simpler import frozen, strength_of
from haize_voice.triage.smallest import REPLAYS_TO_SEEM_STEADY, SmallestCase, find_smallest, with_known_cause

_CALLS_TO_SHRINK_FIRST = 20
"""With room for fewer, the hit is confirmed first, even if a cause is known."""
_CALLS_TO_GO_ON = 8
"""With room for fewer, it was the budget that ended the triage, so --resume takes it up again."""
_HEARD_ONCE = "Both listeners heard it, but on one call only."
GO_ON = "Go on with --resume and a larger --triage-calls."


@dataclass(frozen=True)
class FindingWithAudio:
    """A finding with its audio: all that its folder holds."""

    finding: Finding
    recording: Recording | None
    control_recording: Recording | None = None

    def changed(self, **fields: object) -> "FindingWithAudio":
        return replace(self, finding=self.finding.model_copy(update=fields))


class HitTriage:
    """Saves the finding after each stage, so that a run which ends early keeps what was proven."""

    def __init__(
        self,
        hit: FindingWithAudio,
        placer: CallPlacer,
        reference: ReferenceListener,
        save: Callable[[FindingWithAudio], Awaitable[None]],
        so_far: RunSoFar,
    ) -> None:
        self._stored, self._so_far = hit, so_far
        self._redials = Redials(placer, reference, hit.finding)
        self._save = save
        self._words = ""

    async def run(self, wants_shrinking: Callable[[Finding], bool]) -> Finding:
        finding = self._stored.finding
        hit = CallResult(finding.call.model_copy(update={"case": frozen(finding.call)}), self._stored.recording)
        if not await self._adopt(hit):
            return await self._update(finished=True, note="The reference listener did not hear the agent say this.")

        self._redials.needs_proof = not self._stored.finding.result.unproven
        if self._redials.violation(hit.call) is None:  # Only the reference listener's words prove it.
            hit = hit._replace(call=self._stored.finding.call)
        is_wanted = wants_shrinking(self._stored.finding)
        has_room_for = self._redials.placer.has_room_for
        shrinker = self._shrinker(hit, STEADY)
        if is_wanted and self._so_far.known and has_room_for(_CALLS_TO_SHRINK_FIRST):
            smallest = await with_known_cause(self._redials, shrinker, self._new_confirmation())
            if smallest and await self._holds_as_known(smallest):
                return await self._finish(smallest, shrinker)
            shrinker = self._shrinker(hit, STEADY) if smallest else shrinker

        found, replays = self._new_confirmation(), NEEDED_VIOLATIONS if is_wanted else REPLAYS_TO_SEEM_STEADY
        # Most hits are steady, so the line's spare slots begin to shrink it as if it were.
        spare = self._redials.at_once - replays - found.missing_controls
        batch = (
            await shrinker.next_batch(spare) if is_wanted and spare > 0 and has_room_for(self._redials.at_once) else []
        )
        await asyncio.gather(confirm(self._redials, hit, found, replays, keep=self._keep), shrinker.try_batch(batch))
        await add_controls_if_flaky(found, self._redials)
        self._note_rates(found)
        if doubt := _doubt(finding, found):
            return await self._settle_rare(found, doubt)

        await self._update(status="confirmed", note="The run ended before it was shrunk.")
        if wants_shrinking(self._stored.finding):
            return await self._shrink(hit, found, shrinker)
        replaying = confirm(self._redials, hit, found, REPLAYS_TO_SEEM_STEADY, with_controls=False)
        _, fresh = await asyncio.gather(replaying, rate_with_fresh_noise(self._redials, hit))
        await add_controls_if_flaky(found, self._redials)
        self._note_rates(found)
        return await self._update(note="", fresh=fresh, finished=True)

    def _new_confirmation(self) -> Confirmation:
        finding = self._stored.finding
        return Confirmation.after(self._so_far.clean_calls, finding.rule, finding.result.slot)

    def _shrinker(self, failing: CallResult, rate: Rate) -> Shrinker:
        """The controls say whether the clean call passes, so shrinking need not."""
        clean = self._redials.clean
        passed = [clean] if changes_in(failing.call.case, clean) else []
        return Shrinker(self._redials, failing, rate, self._so_far, passed)

    async def _holds_as_known(self, smallest: SmallestCase) -> bool:
        found = smallest.found
        is_as_known = found.replay.is_steady and not found.failing_control and not _doubt(self._stored.finding, found)
        return is_as_known and await self._adopt(smallest.failing)

    async def _settle_rare(self, found: Confirmation, doubt: str) -> Finding:
        """Agents are sampled, so a violation that was really made may never come back."""
        finding = self._stored.finding
        if not found.replay.trials or found.confirmed:
            return await self._update(finished=found.confirmed, note=doubt)
        seen = [finding.result]
        for redial in (*found.failing_replays, *filter(None, [found.failing_control])):
            reheard = await self._redials.hear_agent_again(redial)
            seen += filter(None, [self._redials.violation(reheard.call)])
        sure = finding.sure_sightings + sum(is_sure(finding.rule, violation) for violation in seen)
        self._words = ""
        self._stored = self._stored.changed(sightings=finding.sightings + len(seen) - 1, sure_sightings=sure)
        if sure >= (1 if finding.is_exact else NEEDED_VIOLATIONS):
            rate = Rate(violations=len(seen), trials=1 + found.replay.trials + found.control.trials)
            seen_with = f"with {finding.cause}" if finding.needs else "in the scenario as written"
            cause = f"not known, since it comes back too seldom to shrink; it was seen {seen_with}"
            note = f"It is intermittent. {doubt.removesuffix(GO_ON)}".strip()
            return await self._update(status="confirmed", intermittent=rate, cause=cause, finished=True, note=note)
        self._stored = self._stored.changed(finished=not found.ran_out)
        if not found.ran_out and self._stored.finding.is_open:
            if sure or finding.result.unproven:
                return await self._update(status="review", note=f"{_HEARD_ONCE} {doubt}" if sure else doubt)
            doubt += " Look at its evidence with `haize-voice review`."
        return await self._update(note=doubt)

    async def _keep(self, found: Confirmation) -> None:
        self._note_rates(found)
        if _doubt(self._stored.finding, found):
            await self._update(note=f"The run ended after {found.replay.trials} of its replays. Go on with --resume.")
        else:
            await self._update(status="confirmed", note="The run ended before its replays and controls did.")

    async def _shrink(self, hit: CallResult, found: Confirmation, shrinker: Shrinker) -> Finding:
        """The shrinker that it is given has taken the bug to be steady, and the clean call to pass."""
        control = found.failing_control
        if control and changes_in(hit.call.case, self._redials.clean) and await self._redials.fair_violation(control):
            shrinker = self._shrinker(control, found.replay)
        elif not found.replay.is_steady:
            shrinker = self._shrinker(hit, found.replay)
        # Lucky steps drift towards cases that rarely fail.
        least_rate = (found.replay.plus(True) if found.replay.is_steady else found.replay).interval[0]
        smallest = await find_smallest(self._redials, shrinker, hit, found)
        again, failing = smallest.found, smallest.failing
        holds_up = again is found or (again.confirmed and again.replay.interval[1] >= least_rate)
        if not (holds_up and await self._adopt(failing)) and again is not found:
            await self._update(note="A smaller case was found, but it did not hold up.")
            fresh = await rate_with_fresh_noise(self._redials, hit)
            return await self._update(fresh=fresh, finished=self._redials.placer.has_room_for(_CALLS_TO_GO_ON))
        found.replay, found.failing_replays = again.replay, again.failing_replays
        found.dialled_replays = again.dialled_replays
        # A weakened effect may well fail only at times. Otherwise the bug was flaky, and some steps passed by chance.
        if shrinker.tries == 1 and not found.replay.is_steady and not _is_weakened(failing, hit):
            await add_controls_if_flaky(found, self._redials)
            self._note_rates(found)
            await self._update()
            return await self._shrink(failing, found, shrinker)
        return await self._finish(replace(smallest, found=found), shrinker)

    async def _finish(self, smallest: SmallestCase, shrinker: Shrinker) -> Finding:
        note = "" if shrinker.is_done else "Shrinking stopped at its budget."
        if shrinker.undecided:
            note = f"The cause may be smaller: {shrinker.undecided} of the simpler cases could not be judged."
        self._note_rates(smallest.found, shrinker.weakened)
        shrunk = shrinker.is_complete
        finished = shrunk or self._redials.placer.has_room_for(_CALLS_TO_GO_ON)
        return await self._update(status="confirmed", shrunk=shrunk, note=note, fresh=smallest.fresh, finished=finished)

    async def _adopt(self, redial: CallResult) -> bool:
        """Make this call the finding's evidence, if the reference listener hears the violation too."""
        reheard = await self._redials.hear_agent_again(redial)
        if (fair := await self._redials.fair_violation(reheard)) is None:
            return False
        result, checks = fair
        self._stored = replace(self._stored, recording=redial.recording)
        self._stored = self._stored.changed(call=reheard.call, result=result, hearings=checks)
        return True

    def _note_rates(self, found: Confirmation, weakened: Collection[str] = ()) -> None:
        case = self._stored.finding.call.case
        cause, needs = describe_cause(case, self._redials.clean, found.control, weakened)
        # An agent that varies its words would otherwise have a new bug in each run.
        said = {words_hash(one) for redial in found.failing_replays if (one := self._redials.violation(redial.call))}
        self._words = words_hash(self._stored.finding.result) if len(said) == 1 and found.confirmed else ""
        control = found.passing_control or found.failing_control
        self._stored = replace(self._stored, control_recording=control.recording if control else None).changed(
            replay=found.replay,
            control=found.control,
            control_call=control.call if control else None,
            cause=cause,
            needs=needs,
        )

    async def _update(self, **fields: object) -> Finding:
        self._stored = self._stored.changed(rounds=self._redials.rounds, **fields)
        if self._stored.finding.status == "confirmed" and self._stored.finding.result.unproven:
            self._stored = self._stored.changed(status="review")
        self._stored = self._stored.changed(id=str(self._stored.finding.bug_id(self._words)))
        await self._save(self._stored)
        return self._stored.finding


def _doubt(finding: Finding, found: Confirmation) -> str | None:
    if not found.replay.trials:
        if found.ran_out:
            return f"The budget ran out before it was redialled. {GO_ON}"
        return "No replay came to the rule. Check the agent, and go on with --resume."
    if not found.confirmed:
        spent = f" before the budget ran out. {GO_ON}" if found.ran_out else "."
        return f"It came back on {found.replay.violations} of {found.replay.trials} replays{spent}"
    if finding.result.rule in LIVENESS_RULES and found.passing_control is None:
        return "Clean calls failed too, so the agent or the network was down. Check both, and run again."
    return None


def _is_weakened(smaller: CallResult, hit: CallResult) -> bool:
    values = {(effect.name, effect.value) for effect in hit.call.case.effects}
    return any(strength_of(one) and (one.name, one.value) not in values for one in smaller.call.case.effects)
