"""Results as named checks, and the exit code that they add up to. JUnit, pytest and the reports show these checks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from haize_voice.model.bug_id import BugId
from haize_voice.model.finding import Finding
from haize_voice.model.summary import FindingSummary, RuleCoverage, Stopped, Summary
from haize_voice.model.sweep import Sweep
from haize_voice.triage.replay import Replayed

CheckState = Literal["passed", "failure", "error", "skipped"]

RUN_GROUP = "haize-voice"
TO_REVIEW = "A hit waits for review. Say whether it is true with `haize-voice review` and the run's folder."
_INCOMPLETE = {
    "interrupted": "The run is incomplete: it was interrupted. Go on with --resume.",
    "unfinished": "The run is incomplete: it has not finished. Go on with --resume.",
}


@dataclass(frozen=True)
class Check:
    group: str
    name: str
    state: CheckState
    message: str = ""


def exit_code(checks: Iterable[Check], interrupted: bool = False) -> int:
    states = {check.state for check in checks}
    return 130 if interrupted else 1 if "failure" in states else 2 if "error" in states else 0


def errors_by_cause(checks: Iterable[Check]) -> dict[str, list[Check]]:
    """One cause often leaves many rules of many scenarios untested, and is told once."""
    causes = defaultdict(list)
    for check in checks:
        if check.state == "error":
            causes[check.message].append(check)
    return causes


def obstacles(summary: Summary) -> tuple[str, ...]:
    """Why the run is not a full test."""
    return summary.problems + ((_INCOMPLETE[summary.stopped],) if summary.stopped in _INCOMPLETE else ())


def run_checks(summary: Summary, sweep: Sweep | None = None) -> list[Check]:
    """One for the run itself; then one for each rule of each scenario or, for a sweep, one for its baseline."""
    first = next(iter(obstacles(summary)), "")
    whole = Check(RUN_GROUP, "run", "error" if first else "passed", first)
    if sweep:
        return [whole, _baseline(sweep, first, summary.findings)]
    return [whole, *rule_checks(summary.coverage, summary.findings, summary.stopped)]


def rule_checks(
    coverage: Sequence[RuleCoverage], findings: Sequence[FindingSummary], stopped: Stopped = "calls"
) -> list[Check]:
    rows = {(row.scenario, row.rule): row for row in coverage}
    found: dict[tuple[str, str], list[FindingSummary]] = defaultdict(list)
    for finding in findings:
        found[finding.scenario, finding.rule].append(finding)
        # Liveness rules belong to no policy, so they have no coverage.
        rows.setdefault((finding.scenario, finding.rule), RuleCoverage(scenario=finding.scenario, rule=finding.rule))
    for key, row in rows.items():
        if row.violated and not found[key]:  # Its hits were the bug that another scenario showed first.
            found[key] = [one for one in findings if one.rule == row.rule and one.status in ("confirmed", "review")]
    return [Check(row.scenario, row.rule, *_rule_state(row, found[key], stopped)) for key, row in rows.items()]


def _rule_state(row: RuleCoverage, findings: Sequence[FindingSummary], stopped: Stopped) -> tuple[CheckState, str]:
    if failing := [finding for finding in findings if finding.fails_run]:
        return "failure", f"Cause: {failing[0].cause}"
    if waiting := [finding for finding in findings if finding.open and finding.accepted is None]:
        state: CheckState = "skipped" if stopped == "max_failures" else "error"
        if all(finding.awaits_review for finding in waiting):
            return state, TO_REVIEW
        return state, f"The hit {waiting[0].id} was neither confirmed nor cleared. {waiting[0].note}"
    if row.untested:
        return "error", row.untested
    if accepted := [one for one in findings if one.accepted is not None and (one.open or one.status == "confirmed")]:
        return "skipped", "Accepted " + "; ".join(f"{finding.id}: {finding.accepted}" for finding in accepted)
    if row.passed or any(finding.answer == "false_alarm" for finding in findings):
        return "passed", ""
    if row.violated and findings and all(finding.status == "unfair" for finding in findings):
        return "error", "It broke on every call, but the caller could not be understood. Try another voice or wording."
    if findings or row.violated:
        return "skipped", "Its hits were cleared, and no other call came to the rule."
    if stopped == "max_failures":
        return "skipped", "Not reached: the run stopped at its limit of findings."
    return "skipped", "Not covered: no call came to the point where this rule applies."


def _baseline(sweep: Sweep, obstacle: str, findings: Sequence[FindingSummary]) -> Check:
    """A sweep fails only on a regression, so its broken rules are evidence and not checks."""
    if sweep.comparison is None:
        return Check("sweep", "baseline", "skipped", "No baseline was given, so the sweep only reports.")
    in_doubt = [one for one in findings if BugId.parse(one.id).target in sweep.comparison.unproven_targets]
    is_waiting = any(finding.awaits_review for finding in in_doubt)
    regressions = sweep.comparison.regressions
    if in_doubt and all(finding.fails_run for finding in in_doubt):
        regressions += sweep.comparison.unproven_regressions
    if parts := ", ".join(dict.fromkeys(change.part for change in regressions)):
        return Check("sweep", "baseline", "failure", f"Worse than the baseline, by more than chance, in: {parts}")
    if is_waiting or any(finding.fails_run for finding in in_doubt):
        advice = TO_REVIEW if is_waiting else "Some were answered as true; add --resume to the sweep to count them."
        return Check("sweep", "baseline", "error", f"Worse than the baseline, if its unproven hits are true. {advice}")
    return Check("sweep", "baseline", *(("error", f"Could not test. {obstacle}") if obstacle else ("passed", "")))


def saved_finding_check(finding: Finding) -> Check:
    """For one that nobody has accepted, outside any run."""
    state: CheckState = "failure" if finding.status == "confirmed" else "error" if finding.is_open else "passed"
    return Check(finding.scenario.name, finding.result.rule, state)


def replay_check(replayed: Replayed, accepted: Mapping[str, str]) -> Check:
    finding = replayed.finding
    state: CheckState = "passed"
    message = ""
    if replayed.outcome == "untested":
        state, message = "error", "; ".join(dict.fromkeys(filter(None, (replayed.doubt, *replayed.untested))))
    elif replayed.outcome == "reproduced":
        reason = replayed.why_accepted(accepted)
        state, message = ("failure", "") if reason is None else ("skipped", f"{finding.id} is accepted: {reason}")
        if reason is None and replayed.awaits_review:
            state, message = "error", "It came back, and waits for review. Give its folder to `haize-voice review`."
    return Check(finding.scenario.name, finding.result.rule, state, message)
