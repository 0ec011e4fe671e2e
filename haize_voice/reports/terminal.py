"""A run, a sweep or a set of replays, for the terminal: results, then what limits them, then the totals."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from haize_voice.campaign.checks import replay_check
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import SWEEP_FILE
from haize_voice.model.task import TASK
from haize_voice.reports.console import say, say_aside, say_field
from haize_voice.reports.contents import Contents
from haize_voice.reports.findings import ReportedFinding
from haize_voice.reports.sweep import print_sweep
from haize_voice.reports.wording import count_of, full_note, llm_usage, open_question, task_rate, timed
from haize_voice.session.recording_files import CALL_AUDIO
from haize_voice.triage.replay import Replayed

_MOST_QUESTIONS = 10


def print_run(path: Path, summary: Summary) -> None:
    if not (folder := RunFolder(path)).has_plan:
        cause = "error: --max-time ran out" if summary.stopped == "time" else "It stopped"
        say_aside(f"{cause} before any call had ended, so nothing was stored.")
        return
    contents = Contents.read(folder, summary)
    if contents.sweep:
        print_sweep(contents.sweep, contents.hits)
    else:
        _print_findings(contents)
    _print_tasks(summary)
    say()
    for warning in summary.warnings:
        say(("warning: ", "yellow"), warning)
    in_errors = {row.rule for row in summary.coverage if row.untested}
    if not contents.sweep and (rules := [rule for rule in summary.never_exercised if rule not in in_errors]):
        say(("Never exercised: ", "yellow"), ", ".join(rules))
    for problem in contents.obstacles:
        say(("error: ", "red"), problem)
    if summary.usage.llm_calls:
        say(llm_usage(summary.usage))
    say(contents.effort)
    if (path / "report.html").is_file():
        say(f"Report: {path / 'report.html'}")
    for hit in contents.awaiting_review[:1]:
        say("To say whether each hit is true: ", (hit.review_command, "bold"))
    say(_conclusion(contents, path))


def _print_tasks(summary: Summary) -> None:
    if summary.tasks:
        say()
        say(("Tasks: ", "bold"), task_rate(summary.task_total))
    for row in summary.tasks if len(summary.tasks) > 1 else ():
        if row.calls.wrong or row.calls.incomplete or row.calls.unjudged:
            say(f"  {row.scenario}: {task_rate(row.calls)}")
    if summary.questions:
        say(("Our caller could not answer these, so the calls are unjudged", "yellow"))
    for asked in summary.questions[:_MOST_QUESTIONS]:
        say(f"  {open_question(asked)}")


def _conclusion(contents: Contents, path: Path) -> tuple[str, str]:
    if contents.summary.exit_code:
        return f"{contents.headline}.", "bold red"
    if contents.sweep and not contents.sweep.comparison:
        return f"Without a baseline a sweep only reports. To gate CI, give --baseline {path / SWEEP_FILE}", "bold"
    caveat = "" if contents.sweep or contents.findings else " That says nothing of calls that were not tried."
    return f"{contents.headline}.{caveat}", "bold green"


def _print_findings(contents: Contents) -> None:
    for first, *rest in _by_broken_rule(contents.findings):
        _print_finding(first)
        for finding in (hit.finding for hit in rest):
            say_field("Also in", f"{finding.scenario.name} [{finding.id}]: {finding.cause}")
    for first, *rest in _by_broken_rule([hit for hit in contents.other_hits if hit.finding.status == "review"]):
        _print_finding(first)
        for finding in (hit.finding for hit in rest):
            quotes = " ".join(evidence.quote for evidence in finding.result.evidence)
            say_field("Also in", f"{finding.scenario.name} [{finding.id}]: {quotes}")
    for hit in contents.other_hits:
        if hit.finding.is_open and hit.finding.status != "review":
            _print_finding(hit)
    if cleared := [hit.finding for hit in contents.other_hits if not hit.finding.is_open]:
        say()
        say(("Hits that were cleared, and do not fail the run", "bold"))
        for finding in cleared:
            say(f"  {finding.status} {finding.id}: {finding.rule.id} in {finding.scenario.name}. {full_note(finding)}")


def _by_broken_rule(hits: Sequence[ReportedFinding]) -> list[list[ReportedFinding]]:
    """One bug often shows in many scenarios, so only the simplest finding of each group is told in full."""
    groups: dict[tuple[str, str, str | None], list[ReportedFinding]] = {}
    for hit in hits:
        groups.setdefault((hit.finding.result.rule, hit.finding.result.slot, hit.accepted), []).append(hit)
    return [
        sorted(group, key=lambda hit: (not hit.finding.shrunk, len(hit.finding.needs))) for group in groups.values()
    ]


def _print_finding(hit: ReportedFinding) -> None:
    finding, rule = hit.finding, hit.finding.rule
    tag = f"[{rule.severity}, {finding.id}]"
    state = " waits for review" if hit.awaits_review else " is open" if finding.is_open else ""
    say()
    slot = f" ({finding.result.slot})" if rule == TASK else ""
    say((rule.id + slot, "bold red"), f" in {finding.scenario.name} ", (tag, "dim"), state)
    for line in hit.story(with_quotes=False):
        say_field(*line)
    if (hit.folder / CALL_AUDIO).exists():
        say_field("Audio", str(hit.folder / CALL_AUDIO))
    say_field("Redial", hit.command)


def print_replays(replays: Sequence[Replayed], accepted: Mapping[str, str]) -> None:
    for replay in replays:
        finding, rate = replay.finding, replay.rate
        name = f"{finding.id} {finding.result.rule} in {finding.scenario.name}: "
        if replay.violation:
            say(name, (f"reproduced in {rate.violations} of {count_of(rate.trials, 'call')}", "bold red"))
            for evidence in replay.violation.evidence:
                say_field("Evidence", timed(evidence.at_ms, evidence.quote))
            say_field("Accepted", replay.why_accepted(accepted) or "")
            if (check := replay_check(replay, accepted)).state == "error":
                say_field("Review", check.message, "bold")
        elif replay.outcome == "not_reproduced":
            bound = f" (a failure rate up to {rate.interval[1]:.0%} could still hide)"
            say(name, (f"not reproduced in {count_of(rate.trials, 'call')}", "bold green"), bound)
        else:
            say(
                name,
                ("could not test", "bold yellow"),
                f". {replay.doubt[:1].upper()}{replay.doubt[1:]}." if replay.doubt else "",
            )
        for label, reasons in (("diverged", replay.divergences), ("untested", replay.untested)):
            for reason in dict.fromkeys(reasons):
                say_field(label, f"on {count_of(reasons.count(reason), 'call')}: {reason}")
