"""run.json: what a run set out to do."""

from typing import Literal

from pydantic import Field

from haize_voice.model.base import Value
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Scenario
from haize_voice.model.secrets import PublicSettings

Regime = Literal["fuzz", "adversarial"]


class RunOptions(Value):
    strategy: str = "guided"
    regime: Regime = "fuzz"
    calls: int = Field(100, ge=1, description="Search calls, each scenario's clean call among them.")
    triage_calls: int = Field(200, ge=0)
    max_time_s: float | None = Field(None, gt=0)
    seed: int = 0
    shrink: bool = True


class RunPlan(Value):
    """Holds no secrets, so that a run folder can be shared."""

    format: Literal[1] = 1
    suite_digest: str = ""
    """Only in runs of the first release."""
    scenarios: tuple[Scenario, ...]
    policies: dict[str, Policy]
    """By each scenario's `policy`."""
    options: RunOptions
    agent: str
    protocol: str
    judge: str
    unjudged_share: float
    accepted: dict[str, str] = {}
    sent: PublicSettings | None = None
    """Absent in runs of the first release."""
    agent_checksum: str = ""
    """Tells apart two addresses that differ only where `agent` has `***`. It is too short to give a secret away."""
    judge_models: tuple[str, ...] | None = None
    replay_flags: tuple[str, ...] = ()
