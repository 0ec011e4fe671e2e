"""What every report is written from."""

from dataclasses import dataclass

from haize_voice.campaign.checks import obstacles
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.stored import read_json
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import SWEEP_FILE, Sweep
from haize_voice.reports.findings import ReportedFinding, read_findings
from haize_voice.reports.sweep import describe_change
from haize_voice.reports.wording import count_of, task_change

_WHY_STOPPED = {
    "calls": "the call budget was spent",
    "time": "the time limit came",
    "exhausted": "the search had nothing left to try",
    "max_failures": "it reached the limit of -x or --max-failures; --resume --max-failures 0 tries the rest",
    "interrupted": "it was interrupted",
    "failed": "it failed",
    "unfinished": "it has not finished",
}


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
    def awaiting_review(self) -> list[ReportedFinding]:
        return [hit for hit in self.hits if hit.awaits_review]

    @property
    def obstacles(self) -> tuple[str, ...]:
        return obstacles(self.summary)

    @property
    def changes(self) -> list[str]:
        """Against the baseline."""
        comparison = self.sweep.comparison if self.sweep else None
        if comparison is None:
            return []
        unproven = [f"With the unproven hits, {describe_change(one)}" for one in comparison.unproven_regressions]
        return [*map(describe_change, comparison.changes), *unproven, *filter(None, [task_change(comparison)])]

    @property
    def headline(self) -> str:
        summary, comparison = self.summary, self.sweep.comparison if self.sweep else None
        confirmed = [finding for finding in summary.findings if finding.status == "confirmed"]
        accepted = sum(finding.accepted is not None for finding in confirmed)
        found = count_of(len(confirmed), "confirmed finding") + (f" ({accepted} accepted)" if accepted else "")
        chosen = " in the scenarios that -k chose" if summary.deselected else ""
        if comparison and (comparison.regressions or summary.exit_code == 1):
            return "Worse than the baseline, by more than chance"
        if (waiting := len(self.awaiting_review)) and summary.exit_code:
            to_review = f"{count_of(waiting, 'hit')} to review"
            return f"{found}, and {to_review}{chosen}" if confirmed else to_review + chosen
        if summary.exit_code and accepted == len(confirmed):
            return f"Could not test. {found}" if confirmed else "Could not test"
        if confirmed and not self.sweep:
            return found + chosen
        if self.sweep is None:
            return f"No confirmed finding in {count_of(summary.calls.search, 'search call')}{chosen}"
        return f"No regression larger than chance{chosen}" if comparison else "A robustness sweep, with no baseline"

    @property
    def effort(self) -> str:
        summary, sweep, calls = self.summary, self.sweep, self.summary.calls
        scope = count_of(len({row.scenario for row in summary.coverage}), "scenario")
        scope += f" ({len(summary.deselected)} more left out by -k)" if summary.deselected else ""
        if sweep:
            placed = f"{len(sweep.trials)} of {count_of(sweep.planned_calls, 'planned call')}"
            scope += f" and {count_of(len(sweep.points), 'condition')}"
        else:
            derailed = f", {calls.derailed} derailed" if calls.derailed else ""
            placed = f"{count_of(calls.total, 'call')} ({calls.search} searching, {calls.unjudged} unjudged{derailed})"
        ending = "" if sweep and summary.stopped == "calls" else f" Stopped because {_WHY_STOPPED[summary.stopped]}."
        return f"{placed} over {scope} in {summary.seconds:.0f} s, seed {summary.seed}.{ending}"
