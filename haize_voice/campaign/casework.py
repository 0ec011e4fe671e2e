"""Decides which hits deserve triage, and keeps one finding for each scenario, rule and slot."""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine

from haize_voice.campaign.dialler import Dialler, Unhurried
from haize_voice.campaign.events import Emit, FindingChanged
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.stopping import finish_even_if_stopped
from haize_voice.model.case import Case
from haize_voice.model.finding import Finding, finding_id
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.rate import Rate
from haize_voice.model.run import RunPlan
from haize_voice.model.verdict import RuleResult
from haize_voice.session.job import Placed
from haize_voice.session.workbench import in_background
from haize_voice.triage.cause import describe_cause
from haize_voice.triage.finding_folder import write_finding
from haize_voice.triage.investigation import Exhibit, Investigation
from haize_voice.triage.reference import Reference, is_fair
from haize_voice.triage.trials import Line

_MOST_INVESTIGATIONS = 3


class Casework:
    def __init__(
        self,
        plan: RunPlan,
        folder: RunFolder,
        dialler: Dialler,
        reference: Reference,
        start: Callable[[Coroutine[None, None, None]], object],
        emit: Emit,
    ) -> None:
        self.findings = {finding.id: finding for finding in folder.findings()}
        self.solved = {_target(finding) for finding in self.findings.values() if finding.status == "confirmed"}
        self.open_ids: set[str] = set()
        self.none_open = asyncio.Event()
        self.none_open.set()
        self._plan, self._folder, self._dialler, self._reference = plan, folder, dialler, reference
        self._start, self._emit = start, emit
        self._scenarios = {scenario.name: scenario for scenario in plan.scenarios}
        self._attempts: Counter[str] = Counter()
        self._saving = asyncio.Lock()

    async def take_up_unfinished(self) -> None:
        for finding in list(self.findings.values()):
            if not finding.finished:
                placed = await in_background(self._folder.read_placed, finding.hit_call)
                result = placed.call.verdict.result(finding.result.rule)
                if result is not None:
                    self._open(self._exhibit(placed, result, finding.first_call))

    async def consider(self, placed: Placed, search_call: int) -> frozenset[str]:
        """Start triage on a search call's new, fair violations, and return the rules that it broke unfairly."""
        unfair = set()
        for result in placed.call.verdict.violations:
            exhibit = self._exhibit(placed, result, search_call)
            if not self.wants(placed.call.case.scenario, result):
                continue
            hearings = await in_background(self._reference.hear_caller, placed, result)
            exhibit = exhibit.changed(hearings=hearings)
            if not is_fair(hearings):
                unfair.add(result.rule)
                if exhibit.finding.id not in self.findings:
                    note = "The reference listener could not understand the caller either."
                    await self._save(exhibit.changed(status="unfair", finished=True, note=note))
            elif self.wants(placed.call.case.scenario, result):  # Another call may have got there meanwhile.
                self._open(exhibit)
        return frozenset(unfair)

    def wants(self, scenario: str, result: RuleResult) -> bool:
        wanted_id = finding_id(scenario, result.rule, result.slot)
        known = self.findings.get(wanted_id)
        confirmed = known is not None and known.status == "confirmed"
        # Silence and drops have the same causes in every scenario, so one finding of each is enough.
        seen_elsewhere = result.rule in LIVENESS_RULES and any(rule == result.rule for _, rule in self.solved)
        tried_enough = self._attempts[wanted_id] >= _MOST_INVESTIGATIONS
        return not (confirmed or seen_elsewhere or tried_enough or wanted_id in self.open_ids)

    def _exhibit(self, placed: Placed, result: RuleResult, search_call: int) -> Exhibit:
        call = placed.call
        scenario = self._scenarios[call.case.scenario]
        cause, needs = describe_cause(call.case, Case.clean(scenario), Rate())
        finding = Finding(
            id=finding_id(scenario.name, result.rule, result.slot),
            status="unconfirmed",
            scenario=scenario,
            policy=self._plan.policies[scenario.policy],
            result=result,
            call=call,
            first_call=search_call,
            hit_call=call.number,
            cause=cause,
            needs=needs,
            note="The run ended before it was redialled.",
        )
        return Exhibit(finding, placed.recording)

    def _open(self, exhibit: Exhibit) -> None:
        self.open_ids.add(exhibit.finding.id)
        self.none_open.clear()
        self._attempts[exhibit.finding.id] += 1
        # A rule that broke in another scenario is probably the same bug, and must not hold up the search for new ones.
        is_new_rule = all(rule != exhibit.finding.result.rule for _, rule in self.solved)
        self.solved.add(_target(exhibit.finding))
        self._start(self._investigate(exhibit, self._dialler if is_new_rule else Unhurried(self._dialler)))

    async def _investigate(self, exhibit: Exhibit, line: Line) -> None:
        await self._save(exhibit)
        finding = await Investigation(exhibit, line, self._reference, self._save).run(self._plan.options.shrink)
        self.open_ids.discard(finding.id)
        if not self.open_ids:
            self.none_open.set()
        if finding.status != "confirmed" and self._attempts[finding.id] < _MOST_INVESTIGATIONS:
            self.solved.discard(_target(finding))

    async def _save(self, exhibit: Exhibit) -> None:
        finding, known = exhibit.finding, self.findings.get(exhibit.finding.id)
        if known and known.status == "confirmed" and finding.status != "confirmed":
            return  # A resumed investigation starts over, and must not undo what was proven.
        async with self._saving:
            await finish_even_if_stopped(
                asyncio.to_thread(write_finding, self._folder.finding_folder(finding.id), exhibit),
                lambda: self._saved(finding),
            )

    def _saved(self, finding: Finding) -> None:
        self.findings[finding.id] = finding
        self._emit(FindingChanged(finding))


def _target(finding: Finding) -> tuple[str, str]:
    return finding.scenario.name, finding.result.rule
