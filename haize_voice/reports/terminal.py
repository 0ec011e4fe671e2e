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
from haize_voice.reports.overview import explained_health_gaps
from haize_voice.reports.sweep import print_sweep
from haize_voice.reports.voices import compared_voices, voice_gaps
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
    _print_tasks(summary, by_voice=not contents.sweep)  # A sweep's table has its voices.
    say()
    for warning in summary.warnings:
        say(("warning: ", "yellow"), warning)
    in_errors = {row.rule for row in summary.coverage if row.untested}
    if not contents.sweep and (rules := [rule for rule in summary.never_exercised if rule not in in_errors]):
        say(("Never exercised: ", "yellow"), ", ".join(rules))
    for gap in (*voice_gaps(summary), *explained_health_gaps(summary)):
        say(("Not covered: ", "yellow"), gap)
    for problem in contents.obstacles:
        say(("error: ", "red"), problem)
    if summary.usage.llm_calls:
        say(llm_usage(summary.usage))
    say(contents.effort)
    if (path / "report.html").is_file():
        say(f"Report: {path / 'report.html'}")
    for hit in contents.awaiting_review[:1]:
        say("To say whether each hit is true: ", (hit.review_command, "bold"))
    _print_verdict(contents, path)


def _print_tasks(summary: Summary, by_voice: bool) -> None:
    if summary.tasks:
        say()
        say(("Tasks: ", "bold"), task_rate(summary.task_total))
    for row in summary.tasks if len(summary.tasks) > 1 else ():
        if row.calls.wrong or row.calls.incomplete or row.calls.unjudged:
            say(f"  {row.scenario}: {task_rate(row.calls)}")
    for one in compared_voices(summary) if by_voice else ():
        say(f"  voice {one.voice}: {task_rate(one.tasks)}")
    if summary.questions:
        say(("Our caller could not answer these, so the calls are unjudged", "yellow"))
    for asked in summary.questions[:_MOST_QUESTIONS]:
        say(f"  {open_question(asked)}")


def _print_verdict(contents: Contents, path: Path) -> None:
    verdict = contents.verdict
    if verdict.is_ungated:
        say(f"Without a baseline a sweep only reports. To gate CI, give --baseline {path / SWEEP_FILE}")
    is_clear = verdict.advice == "Ship" and not contents.sweep
    caveat = " That says nothing of calls that were not tried." if is_clear else ""
    colour = "red" if contents.summary.exit_code else "yellow" if verdict.is_ungated else "green"
    say((f"{verdict}{caveat}", f"bold {colour}"))


def _print_findings(contents: Contents) -> None:
    """Only the simplest finding of each bug is told in full."""
    for bug in (bug for bug in contents.bugs if bug.state != "cleared"):
        for place, hit in enumerate(contents.hits_of(bug)):
            finding = hit.finding
            if not place or bug.state == "open":
                _print_finding(hit)
                continue
            quotes = " ".join(evidence.quote for evidence in finding.result.evidence)
            say_field(
                "Also in", f"{finding.scenario.name} [{finding.id}]: {finding.cause if hit.confirmed else quotes}"
            )
    if cleared := [hit.finding for hit in contents.other_hits if not hit.finding.is_open]:
        say()
        say(("Hits that were cleared, and do not fail the run", "bold"))
        for finding in cleared:
            say(f"  {finding.status} {finding.id}: {finding.rule.id} in {finding.scenario.name}. {full_note(finding)}")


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
