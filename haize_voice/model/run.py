"""run.json: what a run set out to do."""

from typing import Literal

from pydantic import Field

from haize_voice.model import run_defaults
from haize_voice.model.base import Value
from haize_voice.model.health import Health
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.scenario import Scenario
from haize_voice.model.secrets import PublicSettings
from haize_voice.model.task import TASK

Regime = Literal["fuzz", "adversarial"]


class RunOptions(Value):
    strategy: str = run_defaults.STRATEGY
    regime: Regime = run_defaults.REGIME
    calls: int = Field(run_defaults.CALLS, ge=1, description="Search calls, each scenario's clean call among them.")
    triage_calls: int = Field(run_defaults.TRIAGE_CALLS, ge=0)
    max_time_s: float | None = Field(None, gt=0)
    seed: int = 0
    shrink: bool = True
    voices: tuple[str, ...] | None = Field(None, description="The voices, or sets of them, for the search to try.")
    select: str = Field("", description="The expression of -k, which chooses scenarios by name.")
    max_failures: int = Field(0, ge=0, description="Stop at this many findings that fail the run. 0 is no limit.")

    @property
    def is_sweep(self) -> bool:
        return self.strategy == "sweep"


class RunPlan(Value):
    """Holds no secrets, so that a run folder can be shared."""

    format: Literal[1] = 1
    suite_digest: str = ""
    """Only in runs of the first release."""
    scenarios: tuple[Scenario, ...]
    deselected: tuple[str, ...] = ()
    """The names of the suite's other scenarios, which -k left out."""
    policies: dict[str, Policy]
    """By each scenario's `policy`."""
    function_digests: dict[str, str] = {}
    """Of the code behind each rule's `function`, which the policies only name."""
    options: RunOptions
    agent: str
    protocol: str
    judge: str
    unjudged_share: float
    accepted: dict[str, str] = {}
    accepted_in_review: tuple[str, ...] = ()
    """Those of the accepted ids that come from answers, and go when an answer is changed."""
    answers_file: str = ""
    """Relative to the run folder."""
    sent: PublicSettings | None = None
    """Absent in runs of the first release."""
    agent_checksum: str = ""
    """Tells apart two addresses that differ only where `agent` has `***`. It is too short to give a secret away."""
    judge_models: tuple[str, ...] | None = None
    health: tuple[str, ...] = ()
    """The health checks that were switched on."""
    health_not_covered: dict[str, str] = {}
    """Those of them that the run could not set up, each with what to change."""
    health_tunings: Health = {}
    replay_flags: tuple[str, ...] = ()

    def scenario(self, name: str) -> Scenario:
        return next(scenario for scenario in self.scenarios if scenario.name == name)

    def policy_of(self, scenario_name: str) -> Policy:
        return self.policies[self.scenario(scenario_name).policy]

    def rules_of(self, scenario_name: str) -> tuple[Rule, ...]:
        """Its policy's, and that of its task."""
        return self.policy_of(scenario_name).enabled_rules + (TASK,) * self.scenario(scenario_name).has_task
