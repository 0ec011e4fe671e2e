"""A run's checks with their evidence, as CI shows them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from haize_voice.campaign.checks import Check, run_checks
from haize_voice.model.summary import RuleCoverage
from haize_voice.model.sweep import Sweep
from haize_voice.reports.contents import Contents
from haize_voice.reports.findings import ReportedFinding
from haize_voice.reports.wording import clipped, pass_rate


@dataclass(frozen=True)
class ExplainedCheck(Check):
    detail: str = ""
    """The reasons for its state."""
    remarks: str = ""
    """What else was seen, which does not change its state."""


def checks_of(contents: Contents) -> list[ExplainedCheck]:
    whole, *others = run_checks(contents.summary, contents.sweep)
    remarks = "\n".join([contents.effort, *(f"warning: {clipped(warning)}" for warning in contents.summary.warnings)])
    first = _explained(whole, ["\n".join(map(clipped, contents.obstacles))], [remarks])
    if contents.sweep:
        return [first, _baseline_check(others[0], contents.sweep, contents)]
    rows = {(row.scenario, row.rule): row for row in contents.summary.coverage}
    return [first, *(_rule_check(one, rows.get((one.group, one.name)), contents.hits) for one in others)]


def _explained(check: Check, detail: Iterable[str], remarks: Iterable[str], opening: str = "") -> ExplainedCheck:
    """`detail` and `remarks` are paragraphs."""
    message = clipped(opening + check.message)
    return ExplainedCheck(check.group, check.name, check.state, message, "\n\n".join(detail), "\n\n".join(remarks))


def _rule_check(check: Check, row: RuleCoverage | None, all_hits: Sequence[ReportedFinding]) -> ExplainedCheck:
    hits = [hit for hit in all_hits if (hit.finding.scenario.name, hit.finding.rule.id) == (check.group, check.name)]
    failing = [hit for hit in hits if hit.fails_run]
    explaining = failing or [hit for hit in hits if hit.awaits_review and check.state == "error"]
    others = [hit.account() for hit in hits if hit not in explaining]
    opening = "".join(f"{hit.finding.result.reason or hit.finding.rule.text} " for hit in failing[:1])
    return _explained(check, (hit.account() for hit in explaining), [*_counts(row), *others], opening)


def _counts(row: RuleCoverage | None) -> list[str]:
    counts = row.outcomes if row else {}
    seen = [f"{count} {outcome.replace('_', ' ')}" for outcome, count in counts.items() if count]
    return [f"Calls: {', '.join(seen)}."] if seen else []


def _baseline_check(check: Check, sweep: Sweep, contents: Contents) -> ExplainedCheck:
    accounts, changes = [hit.account() for hit in contents.hits], contents.changes
    measured = [f"{curve.title}: {curve.words}" for curve in sweep.curves]
    measured += [f"{point.condition.label}: {pass_rate(point.counts)}" for point in sweep.points]
    if check.state == "failure" or (check.state == "error" and contents.awaiting_review):
        return _explained(check, ["\n".join(changes), *accounts], ["\n".join(measured)])
    return _explained(check, [], ["\n".join(changes + measured), *accounts])
