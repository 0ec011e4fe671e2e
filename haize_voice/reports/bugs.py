"""Distinct bugs. One fault often shows in many scenarios, and has a finding in each."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from haize_voice.model.policy import Severity
from haize_voice.model.summary import FindingSummary

BugState = Literal["failing", "review", "open", "accepted", "cleared"]
"""failing: confirmed and not accepted. open: neither confirmed nor cleared. cleared: unconfirmed or unfair."""


@dataclass(frozen=True)
class DistinctBug:
    """The findings that break one rule in one way, in any scenario, and that have the same bearing on the run."""

    rule: str
    rule_text: str
    slot: str
    state: BugState
    findings: tuple[FindingSummary, ...]
    """The simplest first."""

    @property
    def key(self) -> tuple[str, str, str]:
        """Two policies may give one id to different rules."""
        return self.rule, self.rule_text, self.slot

    def is_same_as(self, other: "DistinctBug") -> bool:
        """Between two runs, in which a scenario's rule may have been reworded."""
        is_same_rule = self.rule_text == other.rule_text or not set(self.scenarios).isdisjoint(other.scenarios)
        return (self.rule, self.slot) == (other.rule, other.slot) and is_same_rule

    @property
    def name(self) -> str:
        return f"{self.rule} ({self.slot})" if self.slot else self.rule

    @property
    def severity(self) -> Severity:
        return max((finding.severity for finding in self.findings), key=get_args(Severity).index)

    @property
    def gravity(self) -> tuple[int, int]:
        """Of two that are equally severe, the one that needs less to set it off will reach more callers."""
        return get_args(Severity).index(self.severity), -len(self.findings[0].needs)

    @property
    def scenarios(self) -> list[str]:
        return list(dict.fromkeys(name for one in self.findings for name in (one.scenario, *one.also_in)))


def distinct_bugs(findings: Iterable[FindingSummary]) -> list[DistinctBug]:
    """By state, and then the worst first."""
    groups: dict[tuple[str, str, str, BugState], list[FindingSummary]] = defaultdict(list)
    for finding in findings:
        groups[finding.rule, finding.rule_text, finding.slot, _state(finding)].append(finding)
    bugs = (
        DistinctBug(*key, tuple(sorted(group, key=lambda one: (not one.shrunk, len(one.needs)))))
        for key, group in groups.items()
    )
    return sorted(bugs, key=lambda bug: (-get_args(BugState).index(bug.state), bug.gravity), reverse=True)


def _state(finding: FindingSummary) -> BugState:
    if finding.status != "confirmed" and not finding.open:
        return "cleared"
    if finding.accepted is not None:
        return "accepted"
    return "failing" if finding.fails_run else "review" if finding.awaits_review else "open"
