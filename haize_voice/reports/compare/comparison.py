"""A whole comparison: its verdict, its exit code, and the tables that every format shows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import get_args

from haize_voice.campaign.checks import RUN_GROUP, Check, exit_code, obstacles
from haize_voice.reports.compare.bug_changes import BugFate, bug_changes
from haize_voice.reports.compare.measures import measure_changes
from haize_voice.reports.compare.stored import ComparedRun
from haize_voice.reports.wording import count_of
from haize_voice.triage.replay import Replayed

_STATES = {"review": ", waits for review", "open": ", not confirmed", "accepted": ", accepted"}
_FATES: dict[BugFate, tuple[str, str]] = {
    "new": ("New bugs", "The old run did not find these. Its search may also have missed them."),
    "remaining": ("Remaining bugs", ""),
    "not retested": ("Not retested", "The new run did not find these, which is no proof. --replay dials them again."),
    "fixed": ("Fixed bugs", ""),
}
_MEASURES_NOTE = (
    "Over the scenarios that both runs have. Each run's search chooses its own calls, so only the clean calls are "
    "strictly alike. Latency needs voice calls in real time."
)


@dataclass(frozen=True)
class ComparisonTable:
    title: str
    note: str
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]


class RunComparison:
    def __init__(self, old: ComparedRun, new: ComparedRun, replays: Iterable[Replayed] = ()) -> None:
        self._old, self._new = old, new
        self.title = f"{new.name} against {old.name}"
        self.changes = list(bug_changes(old, new, {replayed.finding.id: replayed for replayed in replays}))
        self.obstacles = obstacles(new.summary)
        """Why the new run is not a full test."""
        self.tables = list(self._tables())

    @property
    def exit_code(self) -> int:
        is_worse = any(change.fate == "new" and change.bug.state == "failing" for change in self.changes)
        checks = [Check(RUN_GROUP, "new bugs", "failure" if is_worse else "passed")]
        return exit_code([*checks, *(Check(RUN_GROUP, "run", "error", obstacle) for obstacle in self.obstacles)])

    @property
    def advice(self) -> str:
        return ("No new failure", "Worse than before", "Not tested")[self.exit_code]

    @property
    def counts(self) -> str:
        counts = Counter(change.fate for change in self.changes)
        others = ", ".join(f"{counts[fate]} {fate}" for fate in get_args(BugFate)[1:])
        return f"{count_of(counts['new'], 'new bug')}, {others}."

    def _tables(self) -> Iterator[ComparisonTable]:
        if self.obstacles:
            yield ComparisonTable("The new run is not a full test", "", ("Why",), [(why,) for why in self.obstacles])
        for fate, (title, note) in _FATES.items():
            rows = [
                (bug.name, bug.severity + _STATES.get(bug.state, ""), ", ".join(bug.scenarios), change.note)
                for change in self.changes
                if change.fate == fate and (bug := change.bug)
            ]
            if rows:
                yield ComparisonTable(title, note, ("Bug", "Severity", "Scenarios", "Evidence"), rows)
        measures = [astuple(change) for change in measure_changes(self._old, self._new)]
        yield ComparisonTable("Task success and latency", _MEASURES_NOTE, ("Measure", "Old", "New", "Change"), measures)
