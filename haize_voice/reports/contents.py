"""What the three report files are written from."""

from dataclasses import dataclass

from haize_voice.campaign.checks import obstacles
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.stored import read_json
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import SWEEP_FILE, Sweep
from haize_voice.reports import wording
from haize_voice.reports.findings import ReportedFinding, read_findings
from haize_voice.reports.wording import count_of


@dataclass(frozen=True)
class Contents:
    summary: Summary
    hits: list[ReportedFinding]
    sweep: Sweep | None

    @classmethod
    def read(cls, folder: RunFolder, summary: Summary) -> "Contents":
        path = folder.path / SWEEP_FILE
        sweep = read_json(path, Sweep) if path.is_file() else None
        return cls(summary, read_findings(folder, summary), sweep)

    @property
    def findings(self) -> list[ReportedFinding]:
        return [hit for hit in self.hits if hit.confirmed]

    @property
    def other_hits(self) -> list[ReportedFinding]:
        return [hit for hit in self.hits if not hit.confirmed]

    @property
    def obstacles(self) -> tuple[str, ...]:
        return obstacles(self.summary)

    @property
    def headline(self) -> str:
        comparison = self.sweep.comparison if self.sweep else None
        if self.findings or (self.sweep is None and self.summary.exit_code):
            return wording.conclusion(self.summary).removesuffix(".")
        if comparison and comparison.regressions:
            return "Worse than the baseline, by more than chance"
        if self.summary.exit_code:
            return "Could not test"
        if self.sweep is None:
            return f"No confirmed finding in {count_of(self.summary.calls.search, 'search call')}"
        return "No regression larger than chance" if comparison else "A robustness sweep, with no baseline"

    @property
    def effort(self) -> str:
        if self.sweep is None:
            return wording.effort(self.summary)
        sweep = self.sweep
        return (
            f"{len(sweep.trials)} of {count_of(sweep.planned_calls, 'planned call')} over "
            f"{count_of(len(sweep.scenarios), 'scenario')} and {count_of(len(sweep.points), 'condition')} "
            f"in {self.summary.seconds:.0f} s, seed {sweep.seed}."
        )
