"""Takes one fair hit through triage: hear it again, confirm it, shrink it and measure what is left."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, replace

from haize_voice.model.bug_id import words_hash
from haize_voice.model.finding import NEEDED_VIOLATIONS, Finding, is_sure
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.rate import Rate
from haize_voice.model.take import Recording
from haize_voice.session.call_request import CallResult
from haize_voice.triage.cause import describe_cause
from haize_voice.triage.confirm import Confirmation, add_controls, confirm, rate_with_fresh_noise
from haize_voice.triage.redials import CallPlacer, Redials
from haize_voice.triage.reference import ReferenceListener
from haize_voice.triage.shrink import Shrinker
from haize_voice.triage.simpler import frozen

_CONTROLS_FOR_A_FLAKY_BUG = 8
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
    ) -> None:
        self._stored = hit
        self._redials = Redials(placer, reference, hit.finding)
        self._save = save
        self._words = ""

    async def run(self, wants_shrinking: Callable[[Finding], bool]) -> Finding:
        finding = self._stored.finding
        hit = CallResult(finding.call.model_copy(update={"case": frozen(finding.call)}), self._stored.recording)
        if not await self._adopt(hit):
            return await self._update(finished=True, note="The reference listener did not hear the agent say this.")

        self._redials.needs_proof = not self._stored.finding.result.unproven
        found = await confirm(self._redials, hit, keep=self._keep_so_far)
        if found.confirmed and found.replay.violations < found.replay.trials and not found.failing_control:
            await add_controls(found, self._redials, _CONTROLS_FOR_A_FLAKY_BUG)
        self._note_rates(found)
        if doubt := _doubt(finding, found):
            return await self._settle_rare(found, doubt)

        await self._update(status="confirmed", note="The run ended before it was shrunk.")
        if wants_shrinking(self._stored.finding):
            return await self._shrink(hit, found)
        return await self._update(note="", fresh=await rate_with_fresh_noise(self._redials, hit), finished=True)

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

    async def _keep_so_far(self, found: Confirmation) -> None:
        self._note_rates(found)
        if _doubt(self._stored.finding, found):
            await self._update(note=f"The run ended after {found.replay.trials} of its replays. Go on with --resume.")
        else:
            await self._update(status="confirmed", note="The run ended before its replays and controls did.")

    async def _shrink(self, hit: CallResult, found: Confirmation) -> Finding:
        control = found.failing_control
        start = control if control and await self._redials.fair_violation(control) else hit
        shrinker = Shrinker(self._redials, start, found.replay)
        complete = await shrinker.shrink()
        smallest, note = shrinker.best, "" if complete else "Shrinking stopped at its budget."
        if shrinker.undecided:
            note = f"The cause may be smaller: {shrinker.undecided} of the simpler cases could not be judged."
        if smallest.call.take is hit.call.take:
            await self._adopt(smallest)
        else:
            again = await confirm(self._redials, smallest, with_controls=False)
            # Lucky steps drift towards cases that rarely fail.
            if again.confirmed and again.replay.interval[1] >= found.replay.interval[0] and await self._adopt(smallest):
                found.replay, found.failing_replays = again.replay, again.failing_replays
            else:
                smallest, complete, note = hit, False, "A smaller case was found, but it did not hold up."
        self._note_rates(found, shrinker.weakened if smallest is not hit else ())
        await self._update(status="confirmed", shrunk=complete, note=note)
        fresh = await rate_with_fresh_noise(self._redials, smallest)
        return await self._update(fresh=fresh, finished=complete or self._redials.placer.has_room_for(8))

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
        self._stored = self._stored.changed(**fields)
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
