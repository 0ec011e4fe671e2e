"""Reads a stored run's calls back, whichever release stored them."""

from collections.abc import Iterator

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.run import RunPlan
from haize_voice.model.take import Call
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.verdicts import with_course_checked


def checked_calls(folder: RunFolder, plan: RunPlan, shared: SharedModels) -> Iterator[Call]:
    """The first release stored passes without asking whether the call had earned them."""
    policies = {scenario.name: plan.policies[scenario.policy] for scenario in plan.scenarios}
    for call in folder.calls():
        checked = with_course_checked(call, policies[call.case.scenario], shared)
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
