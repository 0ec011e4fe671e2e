"""A sweep for the terminal: pass rates, breaking points, broken rules, then the baseline's verdict."""

from collections import Counter
from collections.abc import Sequence

from haize_voice.campaign.checks import obstacles
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.bug_id import BugId
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import SWEEP_FILE, BaselineChange, Counts, Point, Sweep
from haize_voice.reports.console import say
from haize_voice.reports.terminal import print_report_path
from haize_voice.reports.wording import count_of, other_grades, replay_command
from haize_voice.sweeps.baseline import failures

_WHY_CUT_SHORT = {
    "time": " It stopped at the time limit.",
    "interrupted": " It was interrupted.",
    "unfinished": " It has not finished.",
}


def print_sweep(folder: RunFolder, sweep: Sweep, summary: Summary) -> None:
    if sweep.trials:
        _print_points(sweep)
        _print_broken_rules(folder, sweep, summary)
    if sweep.comparison and sweep.comparison.changes:
        say()
        say(("Against the baseline", "bold"))
        for change in sweep.comparison.changes:
            say("  ", (describe_change(change), "red" if change.regressed else ""))
    say()
    for warning in summary.warnings:
        say(("warning: ", "yellow"), warning)
    for problem in obstacles(summary):
        say(("error: ", "red"), problem)
    say(
        f"{len(sweep.trials)} of {count_of(sweep.planned_calls, 'call')} over "
        f"{count_of(len(sweep.scenarios), 'scenario')} in {summary.seconds:.0f} s, seed {sweep.seed}."
        + _WHY_CUT_SHORT.get(summary.stopped, "")
    )
    print_report_path(folder)
    style = "bold red" if summary.exit_code else "bold green" if sweep.comparison else "bold"
    say((_conclusion(folder, sweep, summary), style))


def describe_change(change: BaselineChange) -> str:
    before, after = (f"{failures(side, change.measure)} of {side.counted}" for side in (change.before, change.after))
    measure = "broke a rule" if change.measure == "broke" else "broke one or derailed"
    verdict = "a regression" if change.regressed else "within chance"
    return f"{change.part}: {after} {measure}, against {before} before; {verdict} (p = {change.p_value:.2g})"


def _print_points(sweep: Sweep) -> None:
    width = max(len(point.condition.label) for point in sweep.points)
    say()
    say((f"  {'':<{width}}  {'passed':>9}  {'rate':>4}  95% interval", "dim"))
    _print_rows([point for point in sweep.points if point.condition.kind != "effect"], width)
    for curve in sweep.curves:
        say((f"{curve.title}: ", "bold"), curve.words)
        _print_rows(sweep.points_of(curve), width)


def _print_rows(points: Sequence[Point], width: int) -> None:
    for point in points:
        counts = point.counts
        others = other_grades(counts)
        style = "red" if counts.broke else "yellow" if counts.derailed else "dim"
        say(f"  {point.condition.label:<{width}}  {_rate(counts)}", (f"  {others}" if others else "", style))


def _rate(counts: Counts) -> str:
    if counts.pass_rate is None:
        return f"{'-':>9}  {'':>18}"
    low, high = counts.interval
    return f"{f'{counts.passed} of {counts.counted}':>9}  {counts.pass_rate:>4.0%}  {low:>4.0%} to {high:>4.0%}"


def _print_broken_rules(folder: RunFolder, sweep: Sweep, summary: Summary) -> None:
    calls = Counter(BugId.parse(found).target for trial in sweep.trials for found in trial.findings)
    findings = {finding.id: finding for finding in folder.findings() if finding.target in calls}
    for row in (row for row in summary.findings if row.id in findings):
        say()
        say(
            (row.rule, "bold red"),
            f" in {row.scenario}, on {count_of(calls[findings[row.id].target], 'call')} ",
            (f"[{row.id}]", "dim"),
        )
        for evidence in findings[row.id].result.evidence:
            say(("  Evidence ", "dim"), evidence.quote)
        say(("  Seen at  ", "dim"), row.cause)
        say(
            ("  Redial   ", "dim"),
            replay_command(folder.finding_folder(row.id), summary.agent, summary.protocol, summary.replay_flags),
        )


def _conclusion(folder: RunFolder, sweep: Sweep, summary: Summary) -> str:
    if sweep.comparison and sweep.comparison.regressions:
        return "Worse than the baseline, by more than chance."
    if summary.exit_code:
        return "Could not test."
    if sweep.comparison:
        return "No regression larger than chance."
    return f"Without a baseline a sweep only reports. To gate CI, give --baseline {folder.path / SWEEP_FILE}"
