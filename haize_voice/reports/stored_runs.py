"""Reads a stored run back, whichever release stored it and whatever has become of its files."""

from haize_voice.campaign.answered_runs import follow_answers
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.stored_calls import checked_calls
from haize_voice.campaign.summary_builder import SummaryBuilder
from haize_voice.model.bug_id import BugId
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import SWEEP_FILE
from haize_voice.session.shared_models import SharedModels
from haize_voice.sweeps.baseline import read_sweep
from haize_voice.sweeps.outcome import sweep_outcome


def summarise_stored(folder: RunFolder, shared: SharedModels) -> Summary:
    """Sum a run up from its stored calls and findings, however it ended."""
    follow_answers(folder, shared)
    plan, last = folder.read_plan(), folder.read_summary()
    summary_builder, findings, calls = SummaryBuilder(plan, last.warnings if last else ()), folder.findings(), 0
    for call in checked_calls(folder, plan, shared):
        summary_builder.add(call)
        calls += 1
    summary_builder.lost_calls = (
        max(len(folder.call_numbers()), last.calls.total + last.calls.lost if last else 0) - calls
    )
    if last:
        summary_builder.metered = last.usage
    stopped, seconds = (last.stopped, last.seconds) if last else ("unfinished", 0.0)
    failure = last.problems[0] if last and stopped == "failed" and last.problems else None
    if plan.options.is_sweep or (folder.path / SWEEP_FILE).is_file():
        outcome = sweep_outcome(read_sweep(folder.path), folder, plan)
        return summary_builder.summary(findings, seconds, stopped, failure, outcome)
    # Triage renames a finding as it learns its cause, and a killed run may not have summed that up.
    present = {name for one in findings for name in (one.id, one.target if stopped == "unfinished" else one.id)}
    missing = [row for row in (last.findings if last else ()) if not {row.id, BugId.parse(row.id).target} & present]
    return summary_builder.summary(findings, seconds, stopped, failure, missing=missing)
