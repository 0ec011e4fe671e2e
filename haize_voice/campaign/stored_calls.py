"""Reads a stored run's calls back, whichever release stored them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.case import Case
from haize_voice.model.custom_effect import EffectDefinitions
from haize_voice.model.errors import InputError
from haize_voice.model.run import RunPlan
from haize_voice.model.take import Call
from haize_voice.search.space import spaces_of
from haize_voice.search.strategy import SearchContext
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.verdicts import with_passes_checked
from haize_voice.triage.finding_folder import finding_folders, read_finding

_MOST_EARLIER_CALLS = 2000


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


class EarlierRuns(NamedTuple):
    cases: list[Case]
    """Their findings, and each call in which the agent did something for the first time in its scenario."""
    calls: list[Call]
    findings: dict[str, Case]
    """By id."""


def read_earlier_runs(paths: Sequence[Path], effects: EffectDefinitions) -> EarlierRuns:
    """A path may also be a folder of findings."""
    cases, calls, findings = list[Case](), list[Call](), dict[str, Case]()
    for path in paths:
        stored = [read_finding(folder) for folder in finding_folders(path)]
        findings |= {finding.id: finding.call.case.with_custom_effects(effects) for finding in stored}
        found = [finding.call.case for finding in stored]
        searched = [call for call in islice(RunFolder(path).calls(), _MOST_EARLIER_CALLS) if call.purpose == "search"]
        seen: set[tuple[str, tuple[str, ...]]] = set()
        for call in searched:
            if not seen >= (shown := {(call.case.scenario, labels) for labels in ((), *call.verdict.labels)}):
                seen |= shown
                found.append(call.case)
        if not found:
            raise InputError("holds no findings or calls to start from", path)
        cases += (case.with_custom_effects(effects) for case in found)
        calls += (call.model_copy(update={"case": call.case.with_custom_effects(effects)}) for call in searched)
    return EarlierRuns(cases, calls, findings)


def findings_left_out(earlier: EarlierRuns, context: SearchContext, deselected: Sequence[str]) -> list[str]:
    """A warning for each earlier finding that the search cannot try."""
    spaces = spaces_of(context) if earlier.findings else {}
    warnings = []
    for name, case in earlier.findings.items():
        space = spaces.get(case.scenario)
        reason = space.why_not_adopted(case) if space else f"the run has no scenario {case.scenario}"
        if reason and case.scenario not in deselected:
            warnings.append(f"--start-from left out the finding {name}, since {reason}. Try it with `replay`.")
    return warnings
