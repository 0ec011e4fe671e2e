"""Takes in a run's hits, and decides when each has its triage. A target has one hit in triage at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, field, replace

from haize_voice.campaign.call_history import CallHistory
from haize_voice.campaign.finding_store import FindingStore, is_replaceable, pair_of
from haize_voice.campaign.hit_filter import HitFilter
from haize_voice.campaign.start import Campaign
from haize_voice.campaign.triage_placer import SharedRedials, TriagePlacer
from haize_voice.campaign.triage_runner import TriageRunner
from haize_voice.model.finding import Finding
from haize_voice.model.health import ENDS_OTHER_CALL
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallResult
from haize_voice.triage.hit_triage import FindingWithAudio
from haize_voice.triage.hits import hits_of, new_finding
from haize_voice.triage.reference import is_fair
from haize_voice.triage.same_bug import breaks_same_rule, is_accepted_elsewhere, may_repeat
from haize_voice.triage.second_bug import may_have_another_cause

_MOST_WAITING_HITS = 3
_MOST_LATER_HITS = 12
_CALLS_TO_FIND_A_CAUSE = 20
_NEVER_REDIALLED = "The run ended before it was redialled. Go on with --resume."


@dataclass(eq=False)
class _OpenTarget:
    """A hit in triage, and those that wait for its outcome."""

    hit: Finding
    placer: TriagePlacer
    waiting: list[FindingWithAudio] = field(default_factory=list)
    """The surest hits on the same target, in case this one is not confirmed."""
    held: dict[str, FindingWithAudio] = field(default_factory=dict)
    """By target, the first hit in each other scenario that may be the same bug."""
    later: list[Finding] = field(default_factory=list)
    """Hits that this one's finding stands for, unless they turn out to lack its cause."""


class TriageQueue:
    def __init__(
        self,
        campaign: Campaign,
        findings: FindingStore,
        history: CallHistory,
        start: Callable[[Coroutine[None, None, None]], object],
    ) -> None:
        self._campaign, self._findings, self._start = campaign, findings, start
        self._plan, self._folder, self._dialler = campaign.plan, campaign.folder, campaign.dialler
        self._filter, self._runner = HitFilter(campaign, findings), TriageRunner(campaign, findings, history)
        self._redials = SharedRedials(self._folder)
        self.is_serial = self._runner.is_serial
        self.solved: frozenset[tuple[str, str]] = frozenset()
        self.none_open = asyncio.Event()
        self.none_open.set()
        self._open_targets: dict[str, _OpenTarget] = {}
        self._settled: set[tuple[str, str]] = set()
        self._running: list[_OpenTarget] = []
        """The open targets, and the closed ones whose other hits are still being looked at."""
        self._note_open_targets()

    async def take_up_unfinished(self) -> None:
        stored = set(self._folder.call_numbers())
        for finding in self._findings:
            is_unfinished = not finding.finished and finding.answer != "false_alarm"
            if is_unfinished and finding.hit_call in stored and finding.target not in self._open_targets:
                placed = await run_in_thread(self._folder.read_result, finding.hit_call)
                for hit in self._hits(placed, finding.first_call):
                    if hit.finding.target == finding.target:
                        self._open(hit, replaces=finding)

    async def reached_max_failures(self) -> bool:
        """Waits while the hits in triage could reach the limit, so that the search does not run on past it."""
        limit = self._plan.options.max_failures
        while limit and self._running and self._findings.failures + len(self._running) >= limit:
            await self.none_open.wait()
        return self._findings.is_at_limit

    async def consider(self, placed: CallResult, search_call: int, only_new: bool = False) -> frozenset[str]:
        """Start triage on a call's new, fair violations, and return the rules that it broke unfairly."""
        unfair = set()
        for hit in self._hits(placed, search_call):
            if not (only_new and self._has_record_of(hit.finding)) and not await self._consider(hit):
                unfair.add(hit.finding.result.rule)
        return frozenset(unfair)

    def keep_unseen(self, calls: Mapping[int, int]) -> None:
        """Once the run has stopped, store the hits that nobody got to, so that an older record cannot hide them."""
        hits = [hit for target in self._running for hit in (*target.waiting, *target.held.values())]
        for number, search_call in calls.items():
            hits += self._hits(self._folder.read_result(number), search_call)
        for hit in hits:
            if self._filter.wants(hit.finding) and not self._filter.is_on_record(hit.finding):
                self._findings.keep_after_the_run(hit)
        for number in sorted(number for target in self._running for number in target.placer.violating):
            redial = CallResult(self._folder.read_call(number), None)  # Few hold a new hit, so the audio can wait.
            for hit in self._hits(redial, self._campaign.summary_builder.search_calls):
                if not self._has_record_of(hit.finding) and self._filter.wants(hit.finding):
                    recording = self._folder.read_result(number).recording
                    self._findings.keep_after_the_run(replace(hit, recording=recording))

    def _has_record_of(self, hit: Finding) -> bool:
        return hit.target in self._open_targets or bool(self._findings.on_target(hit))

    def _hits(self, placed: CallResult, search_call: int) -> list[FindingWithAudio]:
        scenario = self._plan.scenario(placed.call.case.scenario)
        results = hits_of(placed.call, self._plan.policies[scenario.policy])
        findings = (new_finding(self._plan, scenario, placed.call, result, search_call) for result in results)
        return [FindingWithAudio(finding, placed.recording).changed(note=_NEVER_REDIALLED) for finding in findings]

    async def _consider(self, hit: FindingWithAudio) -> bool:
        """Return whether it was fair, as far as anyone had to listen."""
        finding, placed, reference = hit.finding, CallResult(hit.finding.call, hit.recording), self._runner.reference
        if finding.result.rule == ENDS_OTHER_CALL and is_accepted_elsewhere(finding, self._plan):
            self._runner.lives_with_cuts = True
            self._note_open_targets()
        if any(one.hit_call == finding.hit_call for one in self._findings.on_target(finding)):
            return True
        if not self._filter.wants(finding):
            self._consider_as_second_bug(finding)
            return True
        can_redial = self._dialler.has_room_for(1, 0) and not self._findings.is_at_limit
        if not can_redial and self._filter.has_one_awaiting_redial(finding):
            return True  # The first hit says the most, since clean calls come first.
        hit = hit.changed(hearings=await reference.check_caller(placed, finding.result))
        if not is_fair(hit.finding.hearings):
            if not self._has_record_of(finding):
                note = "The reference listener could not understand the caller either."
                await self._findings.save(hit.changed(status="unfair", finished=True, note=note))
            return False
        was_replayed = any(one.replay.trials for one in self._findings.on_target(finding))
        if was_replayed and finding.target not in self._open_targets:
            # Our own mishearing must neither replace a real hit nor count as its second sighting.
            reheard = await reference.check_agent(placed, finding.policy)
            if reheard.call.outcome(finding.result.rule, finding.result.slot) != "violated":
                return True
        self._open_or_hold(hit)
        return True

    def _open_or_hold(self, hit: FindingWithAudio) -> None:
        finding = hit.finding
        if own := self._open_targets.get(finding.target):
            own.waiting = sorted([*own.waiting, hit], key=_surest_first)[:_MOST_WAITING_HITS]
        elif first := next((one for one in self._open_targets.values() if self._waits_for(finding, one)), None):
            first.held.setdefault(finding.target, hit)
            self._note_open_targets()
        elif self._filter.wants(finding):  # Another call may have got there meanwhile.
            self._open(hit)

    def _waits_for(self, hit: Finding, first: _OpenTarget) -> bool:
        """The first may make its triage needless, or find a cause that makes it short."""
        have_changes = bool(hit.needs and first.hit.needs)
        may_share_cause = first.placer.is_new_rule and breaks_same_rule(hit, first.hit) and have_changes
        has_time = self._plan.options.shrink and self._dialler.has_time_for(_CALLS_TO_FIND_A_CAUSE)
        return may_repeat(hit, first.hit) or (may_share_cause and has_time)

    def _consider_as_second_bug(self, hit: Finding) -> None:
        if hit.call.purpose != "search" or not may_have_another_cause(hit):
            return
        alike = (one for one in self._open_targets.values() if one.hit.target == hit.target or may_repeat(hit, one.hit))
        placer = TriagePlacer(self._dialler, self._redials, hit.hit_call, is_new_rule=False)
        if first := next(alike, None):
            first.later = [*first.later, hit][:_MOST_LATER_HITS]
        elif placer.has_room_for(_CALLS_TO_FIND_A_CAUSE) and (known := self._filter.claim_as_second_bug(hit)):
            self._begin(hit, placer, lambda: self._runner.triage_as_second_bug(hit, known, placer))

    def _open(self, hit: FindingWithAudio, replaces: Finding | None = None) -> None:
        finding = hit.finding
        if replaces is None:
            replaces = next(filter(is_replaceable, self._findings.on_target(finding)), None)
            if replaces and replaces.replay.trials:
                hit = hit.changed(sightings=replaces.sightings + 1, sure_sightings=replaces.sure_sightings)
        self._filter.attempts[finding.target] += 1
        # A rule that broke in another scenario is probably the same bug, and must not hold up the search for new ones.
        is_new_rule = all(rule != finding.result.rule for _, rule in self.solved)
        placer = TriagePlacer(self._dialler, self._redials, finding.hit_call, is_new_rule)

        async def triage() -> None:
            is_settled = self._filter.is_settled(await self._runner.triage(hit, placer, replaces))
            (self._settled.add if is_settled else self._settled.discard)(pair_of(finding))

        self._begin(finding, placer, triage)

    def _begin(self, hit: Finding, placer: TriagePlacer, triage: Callable[[], Awaitable[None]]) -> None:
        self._open_targets[hit.target] = target = _OpenTarget(hit, placer)
        self._note_open_targets()
        self._running.append(target)
        self.none_open.clear()
        self._start(self._see_through(target, triage))

    async def _see_through(self, target: _OpenTarget, triage: Callable[[], Awaitable[None]]) -> None:
        await triage()
        del self._open_targets[target.hit.target]
        self._note_open_targets()
        for other in (*target.waiting, *target.held.values()):
            await self._consider(other)
        for later in target.later:
            self._consider_as_second_bug(later)
        for number in sorted(target.placer.violating):
            placed = await run_in_thread(self._folder.read_result, number)
            await self.consider(placed, self._campaign.summary_builder.search_calls, only_new=True)
        self._running.remove(target)
        if not self._running:
            self.none_open.set()

    def _note_open_targets(self) -> None:
        in_triage = [target.hit for target in self._open_targets.values()]
        held = (hit.finding for target in self._open_targets.values() for hit in target.held.values())
        failing = filter(self._findings.fails_run, self._findings)
        self.solved = frozenset(self._settled).union(map(pair_of, (*in_triage, *held, *failing)))
        self._runner.keep_calls_apart(in_triage, is_dialling=bool(self._running))


def _surest_first(hit: FindingWithAudio) -> tuple[bool, float]:
    return hit.finding.result.unproven, -hit.finding.result.score
