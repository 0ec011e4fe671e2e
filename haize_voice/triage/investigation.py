"""Takes one fair hit through triage: hear it again, confirm it, shrink it and measure what is left."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from haize_voice.model.finding import Finding
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.take import Recording
from haize_voice.session.job import Job, Placed
from haize_voice.session.workbench import in_background
from haize_voice.triage.cause import describe_cause
from haize_voice.triage.confirm import Confirmation, add_controls, confirm, rate_with_fresh_noise
from haize_voice.triage.reference import Reference, is_fair
from haize_voice.triage.shrink import Shrinker
from haize_voice.triage.simpler import frozen
from haize_voice.triage.trials import Line, Trials

_CONTROLS_FOR_A_FLAKY_BUG = 8
_SURE_SCORE = 0.9


@dataclass(frozen=True)
class Exhibit:
    """A finding with its audio: all that its folder holds."""

    finding: Finding
    recording: Recording | None
    control_recording: Recording | None = None

    def changed(self, **fields: object) -> "Exhibit":
        return replace(self, finding=self.finding.model_copy(update=fields))


@dataclass(frozen=True)
class _SecondEar:
    """A line on which doubtful violations are heard again. A mishearing of ours would fail every control and step."""

    line: Line
    reference: Reference
    rule: str

    def has_room_for(self, calls: int) -> bool:
        return self.line.has_room_for(calls)

    async def dial(self, job: Job) -> Placed:
        placed = await self.line.dial(job)
        results = placed.call.verdict.results
        if any(one.rule == self.rule and one.outcome == "violated" and one.score < _SURE_SCORE for one in results):
            return await in_background(self.reference.hear_agent_again, placed, job.policy)
        return placed


class Investigation:
    """Saves the finding after each stage, so that a run which ends early keeps what was proven."""

    def __init__(
        self, hit: Exhibit, line: Line, reference: Reference, save: Callable[[Exhibit], Awaitable[None]]
    ) -> None:
        self._exhibit = hit
        self._trials = Trials(_SecondEar(line, reference, hit.finding.result.rule), hit.finding)
        self._reference = reference
        self._save = save

    async def run(self, shrink: bool) -> Finding:
        finding = self._exhibit.finding
        hit = Placed(finding.call.model_copy(update={"case": frozen(finding.call)}), self._exhibit.recording)
        if not await self._adopt(hit):
            return await self._update(finished=True, note="The reference listener did not hear the agent say this.")
        found = await confirm(self._trials, hit, keep=self._keep_so_far)
        if found.confirmed and found.replay.violations < found.replay.trials and not found.failing_control:
            await add_controls(found, self._trials, _CONTROLS_FOR_A_FLAKY_BUG)
        self._note_rates(found)
        if doubt := _doubt(finding, found):
            return await self._update(finished=not found.ran_out and found.replay.trials > 0, note=doubt)
        await self._update(status="confirmed", note="The run ended before it was shrunk." if shrink else "")
        if shrink:
            return await self._shrink(hit, found)
        return await self._update(fresh=await rate_with_fresh_noise(self._trials, hit), finished=True)

    async def _keep_so_far(self, found: Confirmation) -> None:
        self._note_rates(found)
        if _doubt(self._exhibit.finding, found):
            await self._update(note=f"The run ended after {found.replay.trials} of its replays.")
        else:
            await self._update(status="confirmed", note="The run ended before its replays and controls did.")

    async def _shrink(self, hit: Placed, found: Confirmation) -> Finding:
        control = found.failing_control
        start = control if control and await self._is_fair(control) else hit
        shrinker = Shrinker(self._trials, self._reference, start, found.replay)
        complete = await shrinker.shrink()
        smallest, note = shrinker.best, "" if complete else "Shrinking stopped at its budget."
        if smallest.call.take is hit.call.take:
            await self._adopt(smallest)
        else:
            again = await confirm(self._trials, smallest, with_controls=False)
            # Lucky steps drift towards cases that rarely fail.
            if again.confirmed and again.replay.interval[1] >= found.replay.interval[0] and await self._adopt(smallest):
                found.replay = again.replay
            else:
                smallest, complete, note = hit, False, "A smaller case was found, but it did not hold up."
        self._note_rates(found, shrinker.weakened if smallest is not hit else set())
        await self._update(shrunk=complete, note=note)
        fresh = await rate_with_fresh_noise(self._trials, smallest)
        return await self._update(fresh=fresh, finished=complete or self._trials.line.has_room_for(8))

    async def _is_fair(self, placed: Placed) -> bool:
        result = self._trials.violation(placed.call)
        return result is not None and is_fair(await in_background(self._reference.hear_caller, placed, result))

    async def _adopt(self, placed: Placed) -> bool:
        """Make this call the finding's evidence, if the reference listener hears the violation too."""
        reheard = await in_background(self._reference.hear_agent_again, placed, self._trials.policy)
        result = self._trials.violation(reheard.call)
        if result is None:
            return False
        hearings = await in_background(self._reference.hear_caller, reheard, result)
        if not is_fair(hearings):
            return False
        self._exhibit = replace(self._exhibit, recording=placed.recording)
        self._exhibit = self._exhibit.changed(call=reheard.call, result=result, hearings=hearings)
        return True

    def _note_rates(self, found: Confirmation, weakened: set[str] | None = None) -> None:
        case = self._exhibit.finding.call.case
        cause, needs = describe_cause(case, self._trials.clean, found.control, weakened or ())
        control = found.passing_control or found.failing_control
        self._exhibit = replace(self._exhibit, control_recording=control.recording if control else None).changed(
            replay=found.replay,
            control=found.control,
            control_call=control.call if control else None,
            cause=cause,
            needs=needs,
        )

    async def _update(self, **fields: object) -> Finding:
        self._exhibit = self._exhibit.changed(**fields)
        await self._save(self._exhibit)
        return self._exhibit.finding


def _doubt(finding: Finding, found: Confirmation) -> str | None:
    if not found.replay.trials:
        return "The budget ran out before it was redialled." if found.ran_out else "No replay could be judged."
    if not found.confirmed:
        spent = " before the budget ran out" if found.ran_out else ""
        return f"It came back on {found.replay.violations} of {found.replay.trials} replays{spent}."
    if finding.result.rule in LIVENESS_RULES and found.passing_control is None:
        return "Clean calls failed too, so the agent or the network was down."
    return None
