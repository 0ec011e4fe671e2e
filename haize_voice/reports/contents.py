"""What every report is written from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from haize_voice.campaign.checks import obstacles
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.stored import read_json
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import SWEEP_FILE, Sweep
from haize_voice.reports.bugs import DistinctBug, distinct_bugs
from haize_voice.reports.findings import ReportedFinding, read_findings
from haize_voice.reports.ship_verdict import ShipVerdict, ship_verdict
from haize_voice.reports.sweep import describe_change
from haize_voice.reports.wording import count_of, task_change
from haize_voice.sweeps.curves import find_curves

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
    def read(cls, folder: RunFolder, summary: Summary, portable: bool = False) -> "Contents":
        """`portable` is for files, which travel: their commands name what lies in the project by its place there."""
        path = folder.path / SWEEP_FILE
        sweep = read_json(path, Sweep) if path.is_file() else None
        if sweep:  # The first release said that an agent holds on any number of calls.
            sweep = sweep.model_copy(update={"curves": find_curves(sweep.points)})
        return cls(summary, read_findings(folder, summary, portable), sweep)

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

    @cached_property
    def bugs(self) -> list[DistinctBug]:
        return distinct_bugs(self.summary.findings)

    def hits_of(self, bug: DistinctBug) -> list[ReportedFinding]:
        """Without those whose folders are gone."""
        return [self._hits_by_id[row.id] for row in bug.findings if row.id in self._hits_by_id]

    def simplest_first(self, bugs: Iterable[DistinctBug]) -> list[ReportedFinding]:
        """Every bug's simplest finding comes before any bug's second."""
        of_each = [self.hits_of(bug) for bug in bugs]
        return [hit for hits in of_each for hit in hits[:1]] + [hit for hits in of_each for hit in hits[1:]]

    @cached_property
    def _hits_by_id(self) -> dict[str, ReportedFinding]:
        return {hit.finding.id: hit for hit in self.hits}

    @cached_property
    def verdict(self) -> ShipVerdict:
        return ship_verdict(self.summary, self.bugs, self.sweep)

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
