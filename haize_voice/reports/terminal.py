"""A run, or a set of replays, for the terminal: findings, then what limits them, then the totals."""

from collections.abc import Mapping, Sequence

from haize_voice.campaign.checks import obstacles
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.llm.meter import cost_of
from haize_voice.model.finding import Finding
from haize_voice.model.summary import FindingSummary, Summary
from haize_voice.reports.console import say
from haize_voice.reports.wording import (
    as_heard,
    clock_time,
    conclusion,
    count_of,
    effort,
    exchange,
    rates,
    replay_command,
)
from haize_voice.session.recording_files import CALL_AUDIO
from haize_voice.triage.replay import Replayed


def print_run(folder: RunFolder, summary: Summary) -> None:
    findings = {finding.id: finding for finding in folder.findings()}
    listed = [row for row in summary.findings if row.id in findings]
    for first, *rest in _by_broken_rule([row for row in listed if row.status == "confirmed"], findings):
        _print_finding(findings[first.id], first)
        path = folder.finding_folder(first.id)
        if (path / CALL_AUDIO).exists():
            _field("Audio", str(path / CALL_AUDIO))
        _field("Redial", replay_command(path, summary.agent, summary.protocol, summary.replay_flags))
        for row in rest:
            _field("Also in", f"{row.scenario} [{row.id}]: {row.cause}")
    for row in listed:
        if row.open:
            _print_finding(findings[row.id], row)
            _field(
                "Redial",
                replay_command(folder.finding_folder(row.id), summary.agent, summary.protocol, summary.replay_flags),
            )
    if others := [row for row in listed if row.status != "confirmed" and not row.open]:
        say()
        say(("Hits that were cleared, and do not fail the run", "bold"))
        for row in others:
            say(f"  {row.status} {row.id}: {row.rule} in {row.scenario}. {findings[row.id].note}")
    say()
    for warning in summary.warnings:
        say(("warning: ", "yellow"), warning)
    if summary.never_exercised:
        say(("Never exercised: ", "yellow"), ", ".join(summary.never_exercised))
    for problem in obstacles(summary):
        say(("error: ", "red"), problem)
    if summary.usage.llm_calls:
        say(f"It made {count_of(summary.usage.llm_calls, 'LLM request')}. Cost: {cost_of(summary.usage)}.")
    say(effort(summary))
    print_report_path(folder)
    say((conclusion(summary), "bold green" if summary.exit_code == 0 else "bold red"))


def print_report_path(folder: RunFolder) -> None:
    if (path := folder.path / "report.html").is_file():
        say(f"Report: {path}")


def _by_broken_rule(rows: Sequence[FindingSummary], findings: Mapping[str, Finding]) -> list[list[FindingSummary]]:
    """One bug often shows in many scenarios, so only the simplest finding of each group is told in full."""
    groups: dict[tuple[str, str, str | None], list[FindingSummary]] = {}
    for row in rows:
        groups.setdefault((row.rule, findings[row.id].result.slot, row.accepted), []).append(row)
    return [sorted(group, key=lambda row: (not row.shrunk, len(row.needs))) for group in groups.values()]


def _print_finding(finding: Finding, row: FindingSummary) -> None:
    rule = finding.rule
    say()
    say(
        (rule.id, "bold red"),
        f" in {finding.scenario.name} ",
        (f"[{rule.severity}, {finding.id}]", "dim"),
        " is open" if row.open else "",
    )
    _field("Rule", rule.text + (f" ({rule.cite})" if rule.cite else ""))
    for turn, is_evidence in exchange(finding):
        moment = f"{clock_time(turn.start_ms)} " if turn.start_ms is not None else ""
        _field(turn.speaker.capitalize(), moment + as_heard(turn), "red" if is_evidence else "")
        if turn.speaker == "caller" and turn.protocol_text and turn.protocol_text != turn.text:
            _field("", f"(the agent heard: {turn.protocol_text})", "dim")
    for evidence in finding.result.evidence:
        if evidence.turn_index is None:
            _field("Evidence", f"{clock_time(evidence.at_ms)} {evidence.quote}".strip(), "red")
    _field("Why", finding.result.reason)
    _field("Cause", finding.cause, "bold")
    _field("Fails", "; ".join(f"{name} {rate}" for name, rate in rates(finding)))
    _field("Note", finding.note)
    _field("Accepted", row.accepted or "")


def _field(label: str, text: str, style: str = "") -> None:
    if text:
        say((f"  {label:<9}", "dim"), (text, style))


def print_replays(replays: Sequence[Replayed], accepted: Mapping[str, str]) -> None:
    for replay in replays:
        finding, rate = replay.finding, replay.rate
        name = f"{finding.id} {finding.result.rule} in {finding.scenario.name}: "
        if replay.violation:
            say(name, (f"reproduced in {rate.violations} of {count_of(rate.trials, 'call')}", "bold red"))
            for evidence in replay.violation.evidence:
                _field("Evidence", f"{clock_time(evidence.at_ms)} {evidence.quote}".strip())
            _field("Accepted", replay.why_accepted(accepted) or "")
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
                _field(label, f"on {count_of(reasons.count(reason), 'call')}: {reason}")
