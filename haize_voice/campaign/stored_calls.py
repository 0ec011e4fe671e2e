"""Reads a stored run's calls back, whichever release stored them."""

from collections.abc import Iterator
from pathlib import Path

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.case import Case
from haize_voice.model.errors import InputError
from haize_voice.model.run import RunPlan
from haize_voice.model.take import Call
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.verdicts import with_passes_checked
from haize_voice.triage.finding_folder import finding_folders, read_finding


def checked_calls(folder: RunFolder, plan: RunPlan, shared: SharedModels) -> Iterator[Call]:
    """The first release stored passes without asking whether the call had earned them."""
    for call in folder.calls():
        checked = with_passes_checked(call, plan.policy_of(call.case.scenario), shared)
        yield checked if call.verdict.answered is not None else _with_failure_marked(checked)


def _with_failure_marked(call: Call) -> Call:
    """The first release left the rules of a failed call unjudged, and said why only in words."""
    verdict = call.verdict
    if verdict.gap is None or verdict.gap.kind != "failed":
        return call
    results = (
        one.model_copy(update={"gap": "failed"}) if one.outcome == "unjudged" else one for one in verdict.results
    )
    return call.model_copy(update={"verdict": verdict.model_copy(update={"results": tuple(results)})})


def promising_cases(path: Path) -> list[Case]:
    """An earlier run's findings, then each of its calls that went a new way; or a folder of findings."""
    cases = [read_finding(folder).call.case for folder in finding_folders(path)]
    earlier, seen = RunFolder(path), set()
    for call in earlier.calls():
        conversation = call.case.scenario, call.verdict.labels
        if call.purpose == "search" and conversation not in seen:
            seen.add(conversation)
            cases.append(call.case)
    if not cases:
        raise InputError("holds no findings or calls to start from", path)
    return cases
