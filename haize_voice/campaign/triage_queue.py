"""Decides which hits deserve triage, and keeps one finding for each bug."""

import asyncio
import contextlib
import shutil
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, field, replace

from haize_voice.campaign.call_limiter import WHOLE_LINE
from haize_voice.campaign.dialler import Dialler
from haize_voice.campaign.start import Campaign
from haize_voice.campaign.stopping import finish_even_if_stopped
from haize_voice.model.bug_id import why_accepted, words_hash
from haize_voice.model.case import Case
from haize_voice.model.events import FindingChanged
from haize_voice.model.finding import Finding, is_sure
from haize_voice.model.health import ENDS_OTHER_CALL
from haize_voice.model.library import entailed_names
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.triage.answered import as_answered
from haize_voice.triage.between_calls import NO_OTHER_CALL, BetweenCallsTriage, leaks_only_constants
from haize_voice.triage.hit_triage import FindingWithAudio, HitTriage
from haize_voice.triage.hits import hits_of, new_finding
from haize_voice.triage.partners import may_make_up_details, partner_from
from haize_voice.triage.reference import ReferenceListener, is_fair
from haize_voice.triage.same_bug import is_accepted_elsewhere, may_repeat

_MOST_ATTEMPTS = 3
_MOST_WAITING_HITS = 3
_CALLS_KEPT_FOR_CONFIRMING = 10
_CALLS_KEPT_FOR_NEW_RULES = 50
_NEVER_REDIALLED = "The run ended before it was redialled. Go on with --resume."
_PAST_THE_LIMIT = "The run had reached its limit of findings. Go on with --resume --max-failures 0."


@dataclass
class _TriagePlacer:
    dialler: Dialler
    is_new_rule: bool
    """If not, its shrinking takes turns with the search, and leaves calls for confirming other hits."""
    violating: list[int] = field(default_factory=list)
    """The redials that broke a rule, since some break another than the one in hand."""
    has_whole_line: bool = False

    def has_room_for(self, calls: int) -> bool:
        spare_calls = _CALLS_KEPT_FOR_CONFIRMING if self.is_new_rule else _CALLS_KEPT_FOR_NEW_RULES
        return self.dialler.has_room_for(calls, spare_calls)

    async def dial(self, request: CallRequest) -> CallResult:
        placed = await self.dialler.dial(request, self.is_new_rule or request.purpose != "shrink", self.has_whole_line)
        self.violating += [placed.call.number] if placed.call.verdict.hits else []
        return placed


class TriageQueue:
    def __init__(self, campaign: Campaign, start: Callable[[Coroutine[None, None, None]], object]) -> None:
        self._campaign, self._start, self._reference = campaign, start, ReferenceListener(campaign.shared)
        self._plan, self._folder, self._dialler = campaign.plan, campaign.folder, campaign.dialler
        self._answers = campaign.shared.answers
        self.findings = {finding.id: finding for finding in self._folder.findings()}
        self.solved = frozenset(_pair(finding) for finding in self.findings.values() if self._fails_run(finding))
        self.causes = self._shrunk_cases()
        self.none_open = asyncio.Event()
        self.none_open.set()
        self.is_serial = self._dialler.limiter.concurrency == 1
        """With one call at a time, hits take turns too, so that a seed gives the same calls in the same order."""
        self._attempts: Counter[str] = Counter()
        self._waiting: dict[str, list[FindingWithAudio]] = {}
        """For each target in triage, the hits on it that came meanwhile."""
        self._in_triage: dict[str, Finding] = {}
        self._held: defaultdict[str, dict[str, FindingWithAudio]] = defaultdict(dict)
        """For each target in triage, the first hit in each other scenario that may be the same bug."""
        self._running = 0
        self._saving, self._turn = asyncio.Lock(), asyncio.Lock()
        self._lives_with_cuts = False
        """The user has accepted that one call ends another."""
        self._keep_calls_apart()

    async def take_up_unfinished(self) -> None:
        stored = set(self._folder.call_numbers())
        for finding in list(self.findings.values()):
            is_unfinished = not finding.finished and finding.answer != "false_alarm"
            if is_unfinished and finding.hit_call in stored and finding.target not in self._waiting:
                placed = await run_in_thread(self._folder.read_result, finding.hit_call)
                for hit in self._hits(placed, finding.first_call):
                    if hit.finding.target == finding.target:
                        self._open(hit, replaces=finding)

    async def reached_max_failures(self) -> bool:
        """Waits while the hits in triage could reach the limit, so that the search does not run on past it."""
        limit = self._plan.options.max_failures
        while limit and self._running and self._failures() + self._running >= limit:
            await self.none_open.wait()
        return self._is_at_limit()

    def _failures(self) -> int:
        return sum(map(self._fails_run, self.findings.values()))

    def has_record_of(self, target: str) -> bool:
        return target in self._waiting or any(finding.target == target for finding in self.findings.values())

    async def consider(self, placed: CallResult, search_call: int, only_new: bool = False) -> frozenset[str]:
        """Start triage on a call's new, fair violations, and return the rules that it broke unfairly."""
        unfair = set()
        for hit in self._hits(placed, search_call):
            if not (only_new and self.has_record_of(hit.finding.target)) and not await self._consider(hit):
                unfair.add(hit.finding.result.rule)
        return frozenset(unfair)

    def _hits(self, placed: CallResult, search_call: int) -> list[FindingWithAudio]:
        scenario = self._plan.scenario(placed.call.case.scenario)
        results = hits_of(placed.call, self._plan.policies[scenario.policy])
        findings = (new_finding(self._plan, scenario, placed.call, result, search_call) for result in results)
        return [FindingWithAudio(finding, placed.recording).changed(note=_NEVER_REDIALLED) for finding in findings]

    async def _consider(self, hit: FindingWithAudio) -> bool:
        """Return whether it was fair, as far as anyone had to listen."""
        finding, placed = hit.finding, CallResult(hit.finding.call, hit.recording)
        if finding.result.rule == ENDS_OTHER_CALL and is_accepted_elsewhere(finding, self._plan):
            self._lives_with_cuts = True
            self._keep_calls_apart()
        if not self._wants(finding) or any(one.hit_call == finding.hit_call for one in self._on_target(finding)):
            return True
        if not self._can_redial() and any(map(self._is_waiting, self._on_target(finding))):
            return True  # The first hit says the most, since clean calls come first.
        hit = hit.changed(hearings=await run_in_thread(self._reference.hear_caller, placed, finding.result))
        if not is_fair(hit.finding.hearings):
            if not self.has_record_of(finding.target):
                note = "The reference listener could not understand the caller either."
                await self._save(hit.changed(status="unfair", finished=True, note=note), None)
            return False
        if finding.target not in self._waiting and any(one.replay.trials for one in self._on_target(finding)):
            # Our own mishearing must neither replace a real hit nor count as its second sighting.
            reheard = await run_in_thread(self._reference.hear_agent_again, placed, finding.policy)
            if reheard.call.outcome(finding.result.rule, finding.result.slot) != "violated":
                return True
        if (waiting := self._waiting.get(finding.target)) is not None:
            waiting[:] = sorted([*waiting, hit], key=_surest_first)[:_MOST_WAITING_HITS]
        elif first := next((one for one in self._in_triage.values() if may_repeat(finding, one)), None):
            self._held[first.target].setdefault(finding.target, hit)
        elif self._wants(finding):  # Another call may have got there meanwhile.
            self._open(hit)
        return True

    def _on_target(self, finding: Finding) -> list[Finding]:
        return [known for known in self.findings.values() if known.target == finding.target]

    def _fails_run(self, finding: Finding) -> bool:
        return finding.status == "confirmed" and why_accepted(finding.id, self._plan.accepted) is None

    def _is_waiting(self, finding: Finding) -> bool:
        return finding.is_open and not finding.replay.trials and why_accepted(finding.id, self._plan.accepted) is None

    def _can_redial(self) -> bool:
        return self._dialler.has_room_for(1, 0) and not self._is_at_limit()

    def _is_at_limit(self) -> bool:
        return 0 < self._plan.options.max_failures <= self._failures()

    def _stands_for(self, known: Finding, hit: Finding) -> bool:
        """One that was accepted, or answered as a false alarm, hides nothing."""
        is_accepted = why_accepted(known.id, self._plan.accepted) is not None
        stands = known.status in ("confirmed", "review") and known.answer != "false_alarm" and not is_accepted
        return stands and may_repeat(hit, known)

    def _wants(self, hit: Finding) -> bool:
        known = self._on_target(hit)
        if any(map(self._fails_run, known)) or any(self._stands_for(one, hit) for one in self.findings.values()):
            return False
        if leaks_only_constants(hit, self._dialler.lines.constants):
            return False
        if is_accepted_elsewhere(hit, self._plan):
            return False
        if known and as_answered(hit, self._answers).answer == "false_alarm":
            return False
        is_accepted = {one.id: why_accepted(one.id, self._plan.accepted) is not None for one in known}
        awaited = (one for one in known if one.is_open and (one.finished or one.is_reproduced))
        if hit.result.unproven and not all(is_accepted[one.id] for one in awaited):
            return False  # If that one is answered as a false alarm, this takes its place.
        tried_enough = self._attempts[hit.target] >= _MOST_ATTEMPTS
        if any(finding.is_reproduced and is_accepted[finding.id] for finding in known):
            # It is accepted, and must not hide another bug of the same rule.
            return why_accepted(hit.bug_id(words_hash(hit.result)), self._plan.accepted, not tried_enough) is None
        return not tried_enough or hit.is_exact or is_sure(hit.rule, hit.result)

    def _open(self, hit: FindingWithAudio, replaces: Finding | None = None) -> None:
        finding = hit.finding
        if replaces is None:
            replaces = next((one for one in self._on_target(finding) if _is_replaceable(one)), None)
            if replaces and replaces.replay.trials:
                hit = hit.changed(sightings=replaces.sightings + 1, sure_sightings=replaces.sure_sightings)
        self._waiting[finding.target], self._in_triage[finding.target] = [], finding
        self._keep_calls_apart()
        self._running += 1
        self.none_open.clear()
        self._attempts[finding.target] += 1
        # A rule that broke in another scenario is probably the same bug, and must not hold up the search for new ones.
        is_new_rule = all(rule != finding.result.rule for _, rule in self.solved)
        self.solved |= {_pair(finding)}
        self._start(self._triage(hit, _TriagePlacer(self._dialler, is_new_rule), replaces))

    async def _triage(self, hit: FindingWithAudio, placer: _TriagePlacer, stored: Finding | None) -> None:
        proven_before = stored is not None and stored.is_reproduced

        async def save(found: FindingWithAudio) -> None:
            nonlocal stored, proven_before
            if found.finding.finished or found.finding.is_reproduced:
                found = replace(found, finding=as_answered(found.finding, self._answers))
            proven_before &= not found.finding.is_reproduced
            known = self.findings.get(found.finding.id)
            is_others = known is not None and known is not stored and not _is_replaceable(known)
            if is_others and found.finding.status != "confirmed":
                found = found.changed(id=f"{found.finding.id}-n{found.finding.hit_call}")
            if not proven_before:  # Resumed triage starts over, and must not undo what was proven.
                replaced, stored = stored, found.finding
                await self._save(found, replaced)

        def is_accepted(finding: Finding) -> bool:
            return why_accepted(finding.id, self._plan.accepted, surely=True) is not None

        await save(hit)
        finding, options = hit.finding, self._plan.options
        # Under --max-failures hits take turns, and those beyond the limit stay open for --resume.
        async with self._turn if self.is_serial or options.max_failures else contextlib.nullcontext():
            if proven_before or not self._is_at_limit():
                async with self._triage_for(hit, placer, save) as triage:
                    finding = await triage.run(lambda found: options.shrink and not is_accepted(found))
            else:
                await save(hit.changed(note=_PAST_THE_LIMIT))
        if not any(map(self._fails_run, self._on_target(finding))):
            is_settled = finding.status != "confirmed" and self._attempts[finding.target] >= _MOST_ATTEMPTS
            is_settled |= finding.status == "review" and _is_never_proven(finding)
            self.solved -= set() if is_settled else {_pair(finding)}
        if finding.cause == NO_OTHER_CALL:
            await self._withdraw(finding)
        del self._in_triage[finding.target]
        self._keep_calls_apart()
        for other in (*self._waiting.pop(finding.target), *self._held.pop(finding.target, {}).values()):
            await self._consider(other)
        for number in sorted(placer.violating):
            placed = await run_in_thread(self._folder.read_result, number)
            await self.consider(placed, self._campaign.summary_builder.search_calls, only_new=True)
        self._running -= 1
        if not self._running:
            self.none_open.set()

    @contextlib.asynccontextmanager
    async def _triage_for(
        self, hit: FindingWithAudio, placer: _TriagePlacer, save: Callable[[FindingWithAudio], Awaitable[None]]
    ) -> AsyncIterator[HitTriage | BetweenCallsTriage]:
        partner, settings, dialler = hit.finding.partner, self._campaign.shared.settings, self._dialler
        if partner is None:
            yield HitTriage(hit, placer, self._reference, save)
            return
        name = partner.scenario.name
        has_stranger = not partner.made_up and may_make_up_details(self._plan.scenario(name), settings)
        stranger = partner_from(self._plan, name, made_up=True) if has_stranger else None
        most_calls = settings.limits.concurrency if dialler.watches_overlaps else 0
        async with dialler.limiter.slot(urgent=True, calls=WHOLE_LINE):
            placer.has_whole_line = True
            yield BetweenCallsTriage(hit, placer, self._reference, save, dialler.lines.constants, most_calls, stranger)

    async def _withdraw(self, finding: Finding) -> None:
        """It was only a suspicion that another call was to blame, and its controls have shown what really happens."""
        self._campaign.summary_builder.warn(f"A hit of {finding.result.rule} was cleared. {finding.note}")
        async with self._saving:
            self.findings.pop(finding.id, None)
            shutil.rmtree(self._folder.finding_folder(finding.id), ignore_errors=True)

    def _keep_calls_apart(self) -> None:
        """Calls that end each other test nothing else, and would seem to show other bugs."""
        confirmed = [one for one in self.findings.values() if one.status == "confirmed"]
        is_proven = self._lives_with_cuts or any(one.result.rule == ENDS_OTHER_CALL for one in confirmed)
        is_suspected = any(one.result.rule == ENDS_OTHER_CALL for one in self._in_triage.values())
        self._dialler.limiter.one_at_a_time = is_proven or is_suspected
        if is_proven and self._running:
            self._campaign.summary_builder.warn("One call ends another, so the other calls were placed one at a time.")

    def keep_unseen(self, calls: Mapping[int, int]) -> None:
        """Once the run has stopped, store the hits that nobody got to, so that an older record cannot hide them."""
        hits = [hit for waiting in self._waiting.values() for hit in waiting]
        hits += [hit for held in self._held.values() for hit in held.values()]
        for number, search_call in calls.items():
            hits += self._hits(self._folder.read_result(number), search_call)
        for hit in hits:
            known = self._on_target(hit.finding)
            is_on_record = any(
                (one.is_open and (hit.finding.result.unproven or not one.result.unproven))
                or (one.id, one.status) == (hit.finding.id, "confirmed")
                for one in known
            )
            if self._wants(hit.finding) and not is_on_record:
                if hit.finding.id in self.findings and not _is_replaceable(self.findings[hit.finding.id]):
                    hit = hit.changed(id=f"{hit.finding.id}-n{hit.finding.hit_call}")
                self._campaign.write_finding(hit)
                self.findings[hit.finding.id] = hit.finding

    async def update_rates(self) -> None:
        """An intermittent finding's rate is best measured over the whole run."""
        for finding in list(self.findings.values()):
            if (
                finding.intermittent
                and (rate := self._campaign.summary_builder.rate(*_pair(finding))).trials > finding.intermittent.trials
            ):
                updated = finding.model_copy(update={"intermittent": rate})
                await asyncio.to_thread(self._folder.rewrite_finding, updated, self._campaign.keeps_all_facts)
                self._saved(updated, None)

    async def _save(self, found: FindingWithAudio, replaced: Finding | None) -> None:
        def write() -> None:
            self._campaign.write_finding(found)
            if replaced and replaced.id != found.finding.id:
                shutil.rmtree(self._folder.finding_folder(replaced.id), ignore_errors=True)

        async with self._saving:
            await finish_even_if_stopped(asyncio.to_thread(write), lambda: self._saved(found.finding, replaced))

    def _saved(self, finding: Finding, replaced: Finding | None) -> None:
        self.findings.pop(replaced.id if replaced else finding.id, None)
        self.findings[finding.id] = finding
        self.causes = self._shrunk_cases()
        self._campaign.emit(FindingChanged(finding))

    def _shrunk_cases(self) -> tuple[Case, ...]:
        return tuple(one.call.case for one in self.findings.values() if one.status == "confirmed" and one.shrunk)


def _surest_first(hit: FindingWithAudio) -> tuple[bool, float]:
    return hit.finding.result.unproven, -hit.finding.result.score


def _is_replaceable(finding: Finding) -> bool:
    """A hit that was heard once gives way to its second sighting. What a person has to see, or has seen, stays."""
    is_unproven = finding.status == "review" and finding.result.unproven
    return finding.status != "confirmed" and not is_unproven and finding.answer is None


def _is_never_proven(finding: Finding) -> bool:
    """Then more searching could only find more for a person to look at."""
    named = {name for part in finding.rule.parts for name in (*part.never, *part.must, *part.tools)}
    return bool(named) and named <= entailed_names(finding.policy)


def _pair(finding: Finding) -> tuple[str, str]:
    return finding.scenario.name, finding.result.rule
