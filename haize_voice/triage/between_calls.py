"""Takes a hit between calls through triage. It is confirmed if it shows with a partner call, and not without one.

No other call may be on the line meanwhile. Each call is performed afresh, since one that was cut off has few clips.
"""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from math import comb

from haize_voice.judges.health.details import details_of, shared_key
from haize_voice.judges.health.leak import leaked_from
from haize_voice.judges.tested import why_nothing_answered
from haize_voice.model.case import Case
from haize_voice.model.finding import NEEDED_VIOLATIONS, Finding
from haize_voice.model.health import LEAKS_OTHER_CALL
from haize_voice.model.overlap import PairTiming
from haize_voice.model.partner import Partner
from haize_voice.model.rate import Rate
from haize_voice.model.take import Purpose
from haize_voice.session.call_request import CallResult
from haize_voice.triage.cause import describe_cause_between_calls
from haize_voice.triage.hit_triage import GO_ON, FindingWithAudio
from haize_voice.triage.partners import clean_case_up_to, fails_alone, watched_facts_in, without_files
from haize_voice.triage.redials import BudgetSpentError, CallPlacer, Redials
from haize_voice.triage.reference import ReferenceListener
from haize_voice.triage.run_so_far import RunSoFar
from haize_voice.triage.shrink import Shrinker
from haize_voice.triage.simpler import cut_after_failure, frozen

NO_OTHER_CALL = "not another call"
"""The cause of a hit that was cleared."""
ONE_AFTER_THE_OTHER = {"leads": True, "timing": PairTiming(overlaps=False)}
_ROUNDS = {"text": 3, "voice": 1}
_MOST_PAIRS = {"text": 20, "voice": 8}
# The chance that an agent which does it at random, partner or none, splits the calls this unevenly.
# Three of three against none of three is 5%. Where pairs missed, there were more ways to be lucky.
_STEADY_CHANCE = {"text": 0.005, "voice": 0.05}
_UNSTEADY_CHANCE = {"text": 0.005, "voice": 0.02}


class BetweenCallsTriage:
    def __init__(
        self,
        hit: FindingWithAudio,
        placer: CallPlacer,
        reference: ReferenceListener,
        save: Callable[[FindingWithAudio], Awaitable[None]],
        constants: set[str],
        most_calls: int,
        stranger: Partner | None = None,
    ) -> None:
        """It adds to `constants` the details that prove to be no leak. `stranger` has made-up details.

        `most_calls` is how many may be watched on the line at once.
        """
        finding = hit.finding
        assert finding.partner is not None
        self._stored, self._save, self._constants = hit, save, constants
        self._most_calls, self._stranger = most_calls, stranger
        self._redials, self._partner = Redials(placer, reference, finding), finding.partner
        self._first_partner = finding.partner
        self._is_leak = finding.result.rule == LEAKS_OTHER_CALL
        self._medium = "voice" if finding.call.take.transcript.by_voice else "text"
        self._whole = without_files(frozen(finding.call))
        is_cut = self._is_leak and finding.call.case.improviser is None
        self._case = without_files(cut_after_failure(finding.call, finding.result)) if is_cut else self._whole
        self._has_made_up_details = finding.call.purpose == "partner"
        self._replay, self._control = Rate(), Rate()
        self._said_alone: set[str] = set()

    async def run(self, wants_shrinking: Callable[[Finding], bool]) -> Finding:
        if not await self._adopt(CallResult(self._stored.finding.call, self._stored.recording)):
            return await self._clear("The reference listener did not hear the agent say this.")
        if self._most_calls < 1 + self._partner.timing.overlaps:
            note = "It needs a partner call. Go on with --resume, --executor local and --concurrency 2."
            return await self._update(note=note)
        try:
            finding = await self._confirm()
        except BudgetSpentError:
            return await self._update(note=f"The budget ran out before it was settled. {GO_ON}")
        if finding.status != "confirmed" or finding.finished:
            return finding
        return await (self._shrink() if wants_shrinking(finding) else self._update(finished=True, note=""))

    async def _confirm(self) -> Finding:
        self._replay, self._control, self._said_alone = Rate(), Rate(), set()
        if not self._is_leak:  # Most such hits are a call that ends so anyway, which its controls show the soonest.
            await self._dial_alone()
            if self._control.violations:
                await self._dial_alone()
        if self._control.violations >= NEEDED_VIOLATIONS:
            return await self._settle_without_partner()
        if not await self._reproduce():
            return await self._settle_rare()
        if self._is_leak and self._partner.timing.overlaps:
            await self._try(self._case, self._partner.model_copy(update=ONE_AFTER_THE_OTHER))
        if self._is_leak and not self._partner.timing.overlaps and (key := self._shared_key()):
            self._constants.update(self._partner.scenario.facts[fact] for fact in self._partner.watched)
            return await self._clear(f"Both callers have the same {key}, so the agent may take them for one person.")
        pairs = 1
        while not self._is_proven():
            if self._control.violations >= NEEDED_VIOLATIONS:
                return await self._settle_without_partner()
            if pairs >= _MOST_PAIRS[self._medium]:
                note = f"It came back on {self._replay.violations} of {self._replay.trials} replays with a partner."
                return await self._settle_unproven(note)
            if self._control.trials < self._replay.trials and not self._needs_no_control:
                await self._dial_alone()
                await self._update(note="The run ended before its replays and controls did. Go on with --resume.")
            if not self._is_proven() and self._control.violations < NEEDED_VIOLATIONS:
                pairs += 1
                await self._dial_pair()
        is_smallest = self._case == clean_case_up_to(self._redials.scenario, self._case)
        note = "" if is_smallest else "The run ended before it was shrunk."
        return await self._update(status="confirmed", shrunk=is_smallest, finished=is_smallest, note=note)

    @property
    def _needs_no_control(self) -> bool:
        """The agent can have made-up details from nowhere else, and once it has them a control may show them too."""
        return self._is_leak and self._partner.made_up and not self._partner.timing.overlaps

    def _is_proven(self) -> bool:
        if self._needs_no_control:
            return self._replay.violations >= NEEDED_VIOLATIONS
        allowed = _STEADY_CHANCE if self._replay.violations == self._replay.trials else _UNSTEADY_CHANCE
        return _chance_of_split(self._replay, self._control) <= allowed[self._medium]

    async def _reproduce(self) -> bool:
        cases = {one.digest(): one for one in (clean_case_up_to(self._redials.scenario, self._case), self._case)}
        attempts = [(case, partner) for case in cases.values() for partner in self._timings()]
        missed = Rate()
        for case, partner in attempts * _ROUNDS[self._medium]:
            if await self._try(case, partner):
                return True
            self._replay = missed = missed.plus(False)
        return False

    def _timings(self) -> Iterator[Partner]:
        """A leak is tried first with the plainest timings, which a replay is the surest to meet."""
        seen = self._partner
        timings = [(False, PairTiming()), (seen.leads, seen.timing)]
        if not seen.timing.overlaps or not self._is_leak:
            timings.reverse()
        if self._is_leak:
            timings.append((True, PairTiming()))
            timings += [(leads, PairTiming(turns_together=True)) for leads in (False, True) if self._medium == "text"]
        conditions = self._stored.finding.call.take.transcript.conditions
        in_real_time = conditions is not None and conditions.clock == "realtime"
        distinct = {
            (
                leads,
                one.overlaps,
                one.turns_together,
                round(one.after_ms / 1000) if in_real_time else one.after_turns,
            ): (seen.model_copy(update={"leads": leads, "timing": one}))
            for leads, one in timings
            if self._most_calls > 1 or not one.overlaps
        }
        return iter(distinct.values())

    async def _try(self, case: Case, partner: Partner) -> bool:
        """If the hit comes back, this case and timing become the finding's."""
        redial = await self._dial(case, "replay", partner)
        if not (self._redials.violation(redial.call) and await self._adopt(redial)):
            return False
        if case != self._case:
            self._whole, self._control = self._redials.clean, Rate()
        self._case, self._partner, self._replay = case, partner, Rate(violations=1, trials=1)
        return True

    async def _dial(self, case: Case, purpose: Purpose, partner: Partner | None) -> CallResult:
        self._redials.partner = partner
        return await self._redials.dial(case, "partner" if self._has_made_up_details else purpose)

    async def _dial_pair(self) -> None:
        self._replay = self._redials.count(self._replay, (await self._dial(self._case, "replay", self._partner)).call)

    async def _dial_alone(self) -> None:
        """A control that the agent never answered shows nothing."""
        call, recording = await self._dial(self._whole, "control", None)
        transcript = call.take.transcript
        if not any(turn.speaker == "agent" for turn in transcript.turns):
            return
        if self._is_leak:
            said = watched_facts_in(call, self._partner)
            self._said_alone |= said
            is_unclear = any(turn.unclear for turn in transcript.turns)
            if not said and (call.fault or is_unclear or why_nothing_answered(call.verdict)):
                return
        self._control = self._control.plus(fails_alone(call, self._redials.rule, self._partner))
        self._stored = replace(self._stored, control_recording=recording).changed(control_call=call)

    def _shared_key(self) -> str | None:
        scenarios = self._partner.scenario, self._redials.scenario
        theirs, own = (details_of(scenario.facts, scenario.kinds) for scenario in scenarios)
        return key.fact if (key := shared_key(theirs, own)) else None

    async def _settle_without_partner(self) -> Finding:
        if not self._is_leak:
            return await self._clear("The call is cut off with no other on the line too, so no other call ends it.")
        partner = self._partner
        self._constants.update(partner.scenario.facts[fact] for fact in self._said_alone)
        if others := tuple(fact for fact in partner.watched if fact not in self._said_alone):
            self._partner = self._first_partner.model_copy(update={"watched": others})
            return await self._confirm()
        if stranger := self._stranger:  # An agent that keeps a caller's details for good would keep a stranger's.
            self._stranger, details = None, details_of(stranger.scenario.facts, stranger.scenario.kinds)
            made_up = tuple(one.fact for one in details if one.value != partner.scenario.facts.get(one.fact))
            if await self._try(self._case, stranger.model_copy(update={**ONE_AFTER_THE_OTHER, "watched": made_up})):
                return await self._confirm()
        return await self._clear("The agent says this whoever else has rung, so it is not another call's.")

    async def _settle_rare(self) -> Finding:
        for _ in range(NEEDED_VIOLATIONS - self._control.trials):
            await self._dial_alone()
        if self._control.violations >= NEEDED_VIOLATIONS:
            return await self._settle_without_partner()
        return await self._settle_unproven(f"It came back on 0 of {self._replay.trials} replays with a partner.")

    async def _settle_unproven(self, note: str) -> Finding:
        """A whole name or number of another caller's is no accident, however seldom it comes."""
        leaked = leaked_from(self._stored.finding.call.take.transcript) if self._is_leak else None
        is_sure = leaked and any(leak.is_unmistakable for leak in leaked[1]) and not self._control.violations
        return await self._update(status="review" if is_sure else "unconfirmed", finished=True, sightings=1, note=note)

    async def _shrink(self) -> Finding:
        self._redials.partner = self._partner
        failing = CallResult(self._stored.finding.call, self._stored.recording)
        shrinker = Shrinker(self._redials, failing, self._replay, RunSoFar())
        await shrinker.shrink()
        complete = shrinker.is_complete
        if shrinker.best.call.take is not failing.call.take:
            try:
                complete &= await self._holds_up(shrinker.best.call.case)
            except BudgetSpentError:
                complete = False
        note = "" if complete else "A smaller case may do."
        return await self._update(shrunk=complete, finished=True, note=note)

    async def _holds_up(self, case: Case) -> bool:
        again = await self._dial(case, "replay", self._partner)
        return self._redials.violation(again.call) is not None and await self._adopt(again)

    async def _adopt(self, redial: CallResult) -> bool:
        reheard = await self._redials.hear_agent_again(redial)
        if (result := self._redials.violation(reheard.call)) is None:
            return False
        self._stored = replace(self._stored, recording=redial.recording).changed(call=reheard.call, result=result)
        return True

    async def _clear(self, note: str) -> Finding:
        self._replay = Rate()
        return await self._update(finished=True, sightings=1, note=note, cause=NO_OTHER_CALL)

    async def _update(self, **fields: object) -> Finding:
        case = self._stored.finding.call.case
        cause, needs = describe_cause_between_calls(case, self._redials.clean, self._partner, self._control)
        self._stored = self._stored.changed(partner=self._partner, replay=self._replay, control=self._control)
        self._stored = self._stored.changed(
            **{"cause": cause, "needs": needs, "rounds": self._redials.rounds, **fields}
        )
        self._stored = self._stored.changed(id=str(self._stored.finding.bug_id()))
        await self._save(self._stored)
        return self._stored.finding


def leaks_only_constants(hit: Finding, constants: set[str]) -> bool:
    partner = hit.partner
    return bool(partner and partner.watched and {partner.scenario.facts[fact] for fact in partner.watched} <= constants)


def _chance_of_split(paired: Rate, alone: Rate) -> float:
    """Fisher's exact test, one-sided."""
    failures, calls = paired.violations + alone.violations, paired.trials + alone.trials
    ways = sum(
        comb(paired.trials, count) * comb(alone.trials, failures - count)
        for count in range(paired.violations, failures + 1)
    )
    return ways / comb(calls, failures)
