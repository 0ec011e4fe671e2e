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
        yield with_course_checked(call, policies[call.case.scenario], shared)
