"""Gives one hit the triage that it needs, and the share of the line that this takes."""

import asyncio
import contextlib
from collections.abc import Iterable, Sequence

from haize_voice.campaign.call_history import CallHistory
from haize_voice.campaign.call_limiter import WHOLE_LINE
from haize_voice.campaign.finding_store import FindingStore, Save
from haize_voice.campaign.start import Campaign
from haize_voice.campaign.triage_placer import TriagePlacer
from haize_voice.model.finding import Finding
from haize_voice.model.health import ENDS_OTHER_CALL
from haize_voice.runtime.threads import run_in_thread
from haize_voice.triage.between_calls import NO_OTHER_CALL, BetweenCallsTriage
from haize_voice.triage.hit_triage import FindingWithAudio, HitTriage
from haize_voice.triage.partners import may_make_up_details, partner_from
from haize_voice.triage.run_so_far import RunSoFar
from haize_voice.triage.second_bug import find_second_bug

_PAST_THE_LIMIT = "The run had reached its limit of findings. Go on with --resume --max-failures 0."


class TriageRunner:
    def __init__(self, campaign: Campaign, findings: FindingStore, history: CallHistory) -> None:
        self._campaign, self._plan, self._dialler = campaign, campaign.plan, campaign.dialler
        self._findings, self._history = findings, history
        self.reference = campaign.reference
        self.is_serial = self._dialler.limiter.concurrency == 1
        """With one call at a time, hits take turns too, so that a seed gives the same calls in the same order."""
        self.lives_with_cuts = False
        """The user has accepted that one call ends another."""
        # Under --max-failures hits take turns, and those beyond the limit stay open for --resume.
        takes_turns = self.is_serial or self._plan.options.max_failures
        self._turn = asyncio.Lock() if takes_turns else contextlib.nullcontext()

    async def triage(self, hit: FindingWithAudio, placer: TriagePlacer, stored: Finding | None) -> Finding:
        """Its finding takes the place of the one that is `stored`."""
        finding, save = hit.finding, self._findings.saver(stored)
        await save(hit)
        async with self._turn:
            if self._findings.is_at_limit and not (stored and stored.is_reproduced):
                await save(hit.changed(note=_PAST_THE_LIMIT))
            elif finding.partner:
                finding = await self._between_calls(hit, placer, save)
            else:
                triage = HitTriage(hit, placer, self.reference, save, await self._so_far(finding))
                finding = await triage.run(self._wants_shrinking)
        return finding

    async def triage_as_second_bug(self, hit: Finding, known: Sequence[Finding], placer: TriagePlacer) -> None:
        async with self._turn:
            if self._findings.is_at_limit:
                return
            if found := await find_second_bug(hit, known, placer, self.reference, await self._so_far(hit)):
                await self._findings.saver(None)(found)

    async def _so_far(self, hit: Finding) -> RunSoFar:
        return RunSoFar.before(hit, await run_in_thread(self._history.before, hit), list(self._findings))

    def _wants_shrinking(self, finding: Finding) -> bool:
        return self._plan.options.shrink and not self._findings.is_accepted(finding, surely=True)

    async def _between_calls(self, hit: FindingWithAudio, placer: TriagePlacer, save: Save) -> Finding:
        partner, settings, dialler = hit.finding.partner, self._campaign.shared.settings, self._dialler
        assert partner is not None
        name = partner.scenario.name
        has_stranger = not partner.made_up and may_make_up_details(self._plan.scenario(name), settings)
        stranger = partner_from(self._plan, name, made_up=True) if has_stranger else None
        most_calls = settings.limits.concurrency if dialler.watches_overlaps else 0
        async with dialler.limiter.slot(urgent=True, calls=WHOLE_LINE):
            placer.has_whole_line = True
            triage = BetweenCallsTriage(
                hit, placer, self.reference, save, dialler.lines.constants, most_calls, stranger
            )
            finding = await triage.run(self._wants_shrinking)
        if finding.cause == NO_OTHER_CALL:
            # It was only a suspicion that another call was to blame, and its controls have shown what really happens.
            self._campaign.summary_builder.warn(f"A hit of {finding.result.rule} was cleared. {finding.note}")
            await self._findings.remove(finding)
        return finding

    def keep_calls_apart(self, in_triage: Iterable[Finding], is_dialling: bool) -> None:
        """Calls that end each other test nothing else, and would seem to show other bugs."""
        confirmed = [one for one in self._findings if one.status == "confirmed"]
        is_proven = self.lives_with_cuts or any(one.result.rule == ENDS_OTHER_CALL for one in confirmed)
        self._dialler.limiter.one_at_a_time = is_proven or any(one.result.rule == ENDS_OTHER_CALL for one in in_triage)
        if is_proven and is_dialling:
            self._campaign.summary_builder.warn("One call ends another, so the other calls were placed one at a time.")
