"""A run's findings, in memory and on disk."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace

from haize_voice.campaign.start import Campaign
from haize_voice.campaign.stopping import finish_even_if_stopped
from haize_voice.model.bug_id import why_accepted
from haize_voice.model.case import Case
from haize_voice.model.events import FindingChanged
from haize_voice.model.finding import Finding
from haize_voice.triage.answered import as_answered
from haize_voice.triage.hit_triage import FindingWithAudio

Save = Callable[[FindingWithAudio], Awaitable[None]]


class FindingStore:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._plan, self._folder = campaign, campaign.plan, campaign.folder
        self._by_id = {finding.id: finding for finding in self._folder.findings()}
        self._saving = asyncio.Lock()

    def __iter__(self) -> Iterator[Finding]:
        """Over a copy, which the search's thread may read too."""
        return iter(self._by_id.copy().values())

    @property
    def causes(self) -> tuple[Case, ...]:
        return tuple(one.call.case for one in self if one.status == "confirmed" and one.shrunk)

    @property
    def failures(self) -> int:
        return sum(map(self.fails_run, self))

    @property
    def is_at_limit(self) -> bool:
        return 0 < self._plan.options.max_failures <= self.failures

    def on_target(self, finding: Finding) -> list[Finding]:
        return [known for known in self if known.target == finding.target]

    def is_accepted(self, finding: Finding, surely: bool = False) -> bool:
        return why_accepted(finding.id, self._plan.accepted, surely) is not None

    def fails_run(self, finding: Finding) -> bool:
        return finding.status == "confirmed" and not self.is_accepted(finding)

    def saver(self, stored: Finding | None) -> Save:
        """For one hit's triage. Each version of its finding replaces the one before, beginning with `stored`."""
        proven_before = stored is not None and stored.is_reproduced

        async def save(found: FindingWithAudio) -> None:
            nonlocal stored, proven_before
            if found.finding.finished or found.finding.is_reproduced:
                found = replace(found, finding=as_answered(found.finding, self._campaign.shared.answers))
            proven_before &= not found.finding.is_reproduced
            if found.finding.status != "confirmed" and self._by_id.get(found.finding.id) is not stored:
                found = self._with_free_id(found)
            if not proven_before:  # Resumed triage starts over, and must not undo what was proven.
                replaced, stored = stored, found.finding
                await self.save(found, replaced)

        return save

    def _with_free_id(self, found: FindingWithAudio) -> FindingWithAudio:
        known = self._by_id.get(found.finding.id)
        is_free = known is None or is_replaceable(known)
        return found if is_free else found.changed(id=f"{found.finding.id}-n{found.finding.hit_call}")

    async def save(self, found: FindingWithAudio, replaced: Finding | None = None) -> None:
        def write() -> None:
            self._campaign.write_finding(found)
            if replaced and replaced.id != found.finding.id:
                shutil.rmtree(self._folder.finding_folder(replaced.id), ignore_errors=True)

        async with self._saving:
            await finish_even_if_stopped(asyncio.to_thread(write), lambda: self._saved(found.finding, replaced))

    def keep_after_the_run(self, hit: FindingWithAudio) -> None:
        hit = self._with_free_id(hit)
        self._campaign.write_finding(hit)
        self._by_id[hit.finding.id] = hit.finding

    async def remove(self, finding: Finding) -> None:
        async with self._saving:
            self._by_id.pop(finding.id, None)
            shutil.rmtree(self._folder.finding_folder(finding.id), ignore_errors=True)

    async def update_rates(self) -> None:
        """An intermittent finding's rate is best measured over the whole run."""
        for finding in self:
            rate = self._campaign.summary_builder.rate(*pair_of(finding)) if finding.intermittent else None
            if rate and finding.intermittent and rate.trials > finding.intermittent.trials:
                updated = finding.model_copy(update={"intermittent": rate})
                await asyncio.to_thread(self._folder.rewrite_finding, updated, self._campaign.keeps_all_facts)
                self._saved(updated, None)

    def _saved(self, finding: Finding, replaced: Finding | None) -> None:
        self._by_id.pop(replaced.id if replaced else finding.id, None)
        self._by_id[finding.id] = finding
        self._campaign.emit(FindingChanged(finding))


def is_replaceable(finding: Finding) -> bool:
    """A hit that was heard once gives way to its second sighting. What a person has to see, or has seen, stays."""
    is_unproven = finding.status == "review" and finding.result.unproven
    return finding.status != "confirmed" and not is_unproven and finding.answer is None


def pair_of(finding: Finding) -> tuple[str, str]:
    return finding.scenario.name, finding.result.rule
