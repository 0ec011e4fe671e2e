"""A run as the named checks that CI shows: one for itself, then its rules by scenario or a sweep's baseline."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from haize_voice.model.summary import RuleCoverage, Summary
from haize_voice.model.sweep import Comparison, Sweep
from haize_voice.reports.contents import Contents
from haize_voice.reports.hits import Hit
from haize_voice.reports.sweep import describe_change
from haize_voice.reports.wording import clipped, count_of, pass_rate

CheckState = Literal["passed", "failure", "error", "skipped"]


@dataclass(frozen=True)
class Check:
    group: str
    name: str
    state: CheckState
    message: str = ""
    detail: str = ""
    """The reasons for its state."""
    remarks: str = ""
    """What else was seen, which does not change its state."""


def checks_of(contents: Contents) -> list[Check]:
    if contents.sweep:
        return [_run_check(contents), _baseline_check(contents.sweep, contents.hits, contents.obstacles)]
    return [_run_check(contents), *_rule_checks(contents.summary, contents.hits)]


def _run_check(contents: Contents) -> Check:
    problems = [clipped(problem) for problem in contents.obstacles]
    remarks = "\n".join([contents.effort, *(f"warning: {clipped(warning)}" for warning in contents.summary.warnings)])
    if problems:
        return Check("haize-voice", "run", "error", problems[0], "\n".join(problems), remarks)
    return Check("haize-voice", "run", "passed", remarks=remarks)


def _rule_checks(summary: Summary, hits: Sequence[Hit]) -> list[Check]:
    rows = {(row.scenario, row.rule): row for row in summary.coverage}
    hits_on: dict[tuple[str, str], list[Hit]] = defaultdict(list)
    for hit in hits:
        scenario, rule = hit.finding.scenario.name, hit.finding.result.rule
        hits_on[scenario, rule].append(hit)
        # Liveness rules belong to no policy, so they have no coverage.
        rows.setdefault((scenario, rule), RuleCoverage(scenario=scenario, rule=rule))
    return [_rule_check(row, hits_on[key]) for key, row in rows.items()]


def _rule_check(row: RuleCoverage, hits: Sequence[Hit]) -> Check:
    failing = [hit for hit in hits if hit.fails_run]
    state, message = _state(row, hits)
    others = [hit.account() for hit in hits if not hit.fails_run]
    detail = "\n\n".join(hit.account() for hit in failing)
    return Check(row.scenario, row.rule, state, clipped(message), detail, "\n\n".join([*_counts(row), *others]))


def _state(row: RuleCoverage, hits: Sequence[Hit]) -> tuple[CheckState, str]:
    if failing := [hit.finding for hit in hits if hit.fails_run]:
        return "failure", f"{failing[0].result.reason or failing[0].rule.text} Cause: {failing[0].cause}"
    if accepted := [f"{hit.finding.id}: {hit.accepted}" for hit in hits if hit.confirmed]:
        return "skipped", f"Accepted {'; '.join(accepted)}"
    if row.passed:
        return "passed", ""
    if hits or row.violated:
        return "skipped", "Undecided: no violation was confirmed, and no call is known to have kept the rule."
    if row.unjudged and not row.not_exercised:
        return "error", f"Could not test: it was unjudged on {count_of(row.unjudged, 'call')}, and judged on none."
    return "skipped", "Never exercised: no judged call came to the point where this rule applies."


def _counts(row: RuleCoverage) -> list[str]:
    counts = row.model_dump(exclude={"scenario", "rule"})
    seen = [f"{count} {outcome.replace('_', ' ')}" for outcome, count in counts.items() if count]
    return [f"Calls: {', '.join(seen)}."] if seen else []


def _baseline_check(sweep: Sweep, hits: Sequence[Hit], obstacles: Sequence[str]) -> Check:
    """A sweep fails only on a regression, so its broken rules are evidence and not checks."""
    accounts = [hit.account() for hit in hits]
    measured = [f"{curve.title}: {curve.words}" for curve in sweep.curves]
    measured += [f"{point.condition.label}: {pass_rate(point.counts)}" for point in sweep.points]
    state, message = _baseline_state(sweep.comparison, obstacles)
    changes = [describe_change(change) for change in sweep.comparison.changes] if sweep.comparison else []
    if state == "failure":
        detail, remarks = ["\n".join(changes), *accounts], ["\n".join(measured)]
    else:
        detail, remarks = [], ["\n".join(changes + measured), *accounts]
    return Check("sweep", "baseline", state, message, "\n\n".join(detail), "\n\n".join(remarks))


def _baseline_state(comparison: Comparison | None, obstacles: Sequence[str]) -> tuple[CheckState, str]:
    if comparison is None:
        return "skipped", "No baseline was given, so the sweep only reports."
    if comparison.regressions:
        parts = dict.fromkeys(change.part for change in comparison.regressions)
        return "failure", f"Worse than the baseline, by more than chance, in: {', '.join(parts)}"
    if obstacles:
        return "error", f"Could not test. {clipped(obstacles[0])}"
    return "passed", ""
