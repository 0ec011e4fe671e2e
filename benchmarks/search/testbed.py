"""A benchmark agent with its scenarios, ready to be called."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from benchmarks.search.dialogue import load_dialogue
from benchmarks.search.direct_call import DirectCall
from benchmarks.search.hearing import ImitatedHearing, RealHearing
from haize_voice.files.policies import load_policy
from haize_voice.files.scenarios import load_suite
from haize_voice.model.case import Case
from haize_voice.model.health import NO_HEALTH
from haize_voice.model.settings import Settings
from haize_voice.model.verdict import RuleResult
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.session.shared_models import SharedModels
from haize_voice.triage.reference import ReferenceListener, is_fair


@dataclass(frozen=True)
class Dialled:
    result: CallResult
    slips: frozenset[str]
    """The planted bugs that were at work. No strategy sees them."""


class Testbed:
    __test__ = False

    def __init__(self, folder: Path, has_real_speech: bool, settings: Settings | None = None) -> None:
        self.name, self.agent, self.has_real_speech = folder.name, load_dialogue(folder), has_real_speech
        self.scenarios = {one.name: one for one in load_suite(str(folder / "scenarios"))}
        self.policies = {name: load_policy(one.policy) for name, one in self.scenarios.items()}
        self.settings, self.is_spoken = settings or Settings(), True
        self._hearing = (RealHearing if has_real_speech else ImitatedHearing)(self.agent.RECOGNISER)
        # The health checks need the agent's audio. The search is not told, and spends its usual calls on them.
        self._shared = SharedModels(self.settings.model_copy(update={"health": NO_HEALTH}))
        self._reference = ReferenceListener(self._shared)

    def dial(self, case: Case, bugs: Collection[str] | None = None) -> Dialled:
        dialogue = self.agent(self.agent.BUGS if bugs is None else bugs)
        request = CallRequest(self.scenarios[case.scenario], self.policies[case.scenario], case)
        return Dialled(DirectCall(self._shared, request, dialogue, self._hearing).run(), frozenset(dialogue.slips))

    def is_fair(self, dialled: Dialled, violation: RuleResult) -> bool:
        return not self.has_real_speech or is_fair(self._reference.hear_caller(dialled.result, violation))
