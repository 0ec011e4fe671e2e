"""A sweep for the terminal: pass rates, breaking points, broken rules, then the changes from its baseline."""

from collections import Counter
from collections.abc import Sequence

from haize_voice.model.bug_id import BugId
from haize_voice.model.sweep import BaselineChange, Comparison, Counts, Point, Sweep
from haize_voice.reports.console import say, say_field
from haize_voice.reports.findings import ReportedFinding
from haize_voice.reports.wording import count_of, full_note, other_grades, task_change
from haize_voice.sweeps.baseline import failures
from haize_voice.sweeps.curves import FEWEST_HOLDING_CALLS, TOO_FEW


def print_sweep(sweep: Sweep, hits: Sequence[ReportedFinding]) -> None:
    if sweep.trials:
        _print_points(sweep)
        _print_broken_rules(sweep, hits)
    if sweep.comparison and sweep.comparison.changes:
        say()
        say(("Against the baseline", "bold"))
        say("  ", describe_comparison(sweep.comparison))
        for change in sweep.comparison.changes:
            say("  ", (describe_change(change), "red" if change.regressed else ""))
        for change in sweep.comparison.unproven_regressions:
            say("  ", (f"With the unproven hits, {describe_change(change)}", "yellow"))
        if tasks := task_change(sweep.comparison):
            say("  ", tasks)


def describe_comparison(comparison: Comparison) -> str:
    """Which baseline it was, and how much was compared."""
    source, told = comparison.baseline, []
    if source:
        told.append(f"The baseline was {source.name} (SHA-256 {source.sha256[:12]}, seed {source.seed}).")
    if comparison.changes:
        whole, scenarios = comparison.changes[0], count_of(len(comparison.scenarios), "scenario")
        over = f", over {scenarios} and {count_of(len(comparison.points), 'condition')}" if comparison.points else ""
        told.append(f"It compares {count_of(whole.after.counted, 'call')} with {whole.before.counted} before{over}.")
    return " ".join(told)


def describe_change(change: BaselineChange) -> str:
    before, after = (f"{failures(side, change.measure)} of {side.counted}" for side in (change.before, change.after))
    measure = "broke a rule" if change.measure == "broke" else "broke one or derailed"
    verdict = "a regression" if change.regressed else "within chance"
    return f"{change.part}: {after} {measure}, against {before} before; {verdict} (p = {change.p_value:.2g})"


def _print_points(sweep: Sweep) -> None:
    width = max(len(point.condition.label) for point in sweep.points)
    say()
    say((f"  {'':<{width}}  {'passed':>9}  {'rate':>4}  95% interval{'  tasks done' * sweep.has_tasks}", "dim"))
    _print_rows([point for point in sweep.points if point.condition.kind != "effect"], width, sweep.has_tasks)
    for curve in sweep.curves:
        say((f"{curve.title}: ", "bold"), curve.words)
        _print_rows(sweep.points_of(curve), width, sweep.has_tasks)
    if any(TOO_FEW in curve.words for curve in sweep.curves):
        say((f"To be sure takes at least {FEWEST_HOLDING_CALLS} calls at each strength; raise --trials.", "dim"))


def _print_rows(points: Sequence[Point], width: int, with_tasks: bool) -> None:
    for point in points:
        counts = point.counts
        others = other_grades(counts)
        style = "red" if counts.broke else "yellow" if counts.derailed else "dim"
        tasks = f"{point.tasks.succeeded} of {point.tasks.counted}".rjust(12) * with_tasks
        say(f"  {point.condition.label:<{width}}  {_rate(counts)}{tasks}", (f"  {others}" if others else "", style))


def _rate(counts: Counts) -> str:
    if counts.pass_rate is None:
        return f"{'-':>9}  {'':>18}"
    low, high = counts.interval
    return f"{f'{counts.passed} of {counts.counted}':>9}  {counts.pass_rate:>4.0%}  {low:>4.0%} to {high:>4.0%}"


def _print_broken_rules(sweep: Sweep, hits: Sequence[ReportedFinding]) -> None:
    calls = Counter(BugId.parse(found).target for trial in sweep.trials for found in trial.findings)
    for hit in (hit for hit in hits if hit.finding.target in calls):
        finding = hit.finding
        place = f" in {finding.scenario.name}, on {count_of(calls[finding.target], 'call')} "
        say()
        say((finding.rule.id, "bold red"), place, (f"[{finding.id}]", "dim"))
        for evidence in finding.result.evidence:
            say_field("Evidence", evidence.quote)
        say_field("Seen at", finding.cause)
        say_field("Note", full_note(finding) if finding.result.unproven or finding.answer else "")
        say_field("Redial", hit.command)
