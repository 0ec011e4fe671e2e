"""One side of a comparison."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from haize_voice.campaign.answered_runs import settings_for_stored
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.stored_calls import checked_calls
from haize_voice.model.errors import InputError
from haize_voice.model.finding import Finding
from haize_voice.model.run import RunPlan
from haize_voice.model.summary import HealthCoverage, RuleCoverage, Summary
from haize_voice.model.take import Call
from haize_voice.reports.stored_runs import summarise_stored
from haize_voice.session.shared_models import SharedModels


@dataclass(frozen=True)
class ComparedRun:
    folder: RunFolder
    plan: RunPlan
    summary: Summary
    findings: dict[str, Finding]
    calls: list[Call]

    @classmethod
    def read(cls, path: Path, config: Path | None) -> Self:
        folder = RunFolder(path)
        plan = folder.read_plan()
        if plan.options.is_sweep:
            raise InputError("is a sweep, which confirms no bug; compare sweeps with `sweep --baseline`", path)
        shared = SharedModels(settings_for_stored(folder, config))
        summary = summarise_stored(folder, shared)
        findings = {finding.id: finding for finding in folder.findings()}
        return cls(folder, plan, summary, findings, list(checked_calls(folder, plan, shared)))

    @property
    def name(self) -> str:
        return self.folder.path.resolve().name

    def tested(self, rule: str) -> bool:
        rows: tuple[RuleCoverage | HealthCoverage, ...] = (*self.summary.coverage, *self.summary.health)
        return any(row.rule == rule and (row.passed or row.violated) for row in rows)
