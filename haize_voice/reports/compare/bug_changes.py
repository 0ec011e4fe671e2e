"""Sorts the bugs of two runs into new, remaining, fixed and not retested."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from haize_voice.model.bug_id import why_accepted
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.reports.bugs import DistinctBug, distinct_bugs
from haize_voice.reports.compare.retests import Retest, by_calls, by_replay
from haize_voice.reports.compare.stored import ComparedRun
from haize_voice.triage.replay import Replayed

BugFate = Literal["new", "remaining", "not retested", "fixed"]


@dataclass(frozen=True)
class BugChange:
    fate: BugFate
    bug: DistinctBug
    """As the later run to show it has it."""
    note: str


def _bugs(run: ComparedRun) -> list[DistinctBug]:
    """Each in its worst state."""
    bugs: dict[tuple[str, str, str], DistinctBug] = {}
    for bug in distinct_bugs(run.summary.findings):
        if bug.state != "cleared":
            bugs.setdefault(bug.key, bug)
    return list(bugs.values())


def _absent(bugs: list[DistinctBug], others: list[DistinctBug]) -> list[DistinctBug]:
    return [bug for bug in bugs if not any(map(bug.is_same_as, others))]


def _retests(
    bug: DistinctBug, old: ComparedRun, new: ComparedRun, replays: Mapping[str, Replayed]
) -> dict[str, Retest]:
    retests = {}
    for row in bug.findings:
        if row.id in replays:
            retests[row.id] = by_replay(replays[row.id])
        elif row.id in old.findings:
            retests[row.id] = by_calls(old.findings[row.id], old, new)
        else:
            retests[row.id] = Retest("untested", f"The folder of {row.id} is missing.")
    return retests


def untested_findings(old: ComparedRun, new: ComparedRun) -> list[str]:
    """The ids of those that only a replay can settle."""
    retests = (_retests(bug, old, new, {}) for bug in _absent(_bugs(old), _bugs(new)))
    return [name for of_bug in retests for name, one in of_bug.items() if one.outcome == "untested"]


def bug_changes(old: ComparedRun, new: ComparedRun, replays: Mapping[str, Replayed]) -> Iterator[BugChange]:
    before, now = _bugs(old), _bugs(new)
    for bug in now:
        cause = f"Cause: {bug.findings[0].cause}."
        if (known := next(filter(bug.is_same_as, before), None)) is None:
            is_known = old.tested(bug.rule) or bug.rule in LIVENESS_RULES
            yield BugChange("new", bug, cause if is_known else f"{cause} The old run never tested this rule.")
        elif _was_only_accepted(known, bug, old):
            yield BugChange("new", bug, f"{cause} The bug that was accepted is another one of this rule.")
        else:
            yield BugChange("remaining", bug, cause)
    for bug in _absent(before, now):
        retests = _retests(bug, old, new, replays).values()
        deciding = min(retests, key=lambda one: ("reproduced", "untested", "not_reproduced").index(one.outcome))
        fates: dict[str, BugFate] = {"reproduced": "remaining", "untested": "not retested", "not_reproduced": "fixed"}
        yield BugChange(fates[deciding.outcome], bug, deciding.reason)


def _was_only_accepted(before: DistinctBug, now: DistinctBug, old: ComparedRun) -> bool:
    """As against the same bug, whose acceptance was taken back."""
    is_other = any(why_accepted(row.id, old.plan.accepted) is None for row in now.findings)
    return before.state == "accepted" and now.state != "accepted" and is_other
