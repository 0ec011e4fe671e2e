"""A finding: one broken rule, with its proof and its smallest known cause."""

from typing import Literal

from haize_voice.model.base import Value, stable_hash
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.rate import Rate
from haize_voice.model.scenario import Scenario
from haize_voice.model.take import Call
from haize_voice.model.verdict import RuleResult

Status = Literal["confirmed", "unconfirmed", "unfair"]
Need = Literal["acoustics", "wording", "timing", "voice", "turns"]


def finding_id(scenario: str, rule: str, slot: str) -> str:
    return stable_hash(scenario, rule, slot)[:8]


class Hearing(Value):
    """What the reference listener made of one caller turn."""

    turn: str
    said: str
    heard: str
    understood: bool


class Finding(Value):
    """finding.json. Beside it are call.flac, control.flac (caller left, agent right) and the clips to replay."""

    format: Literal[1] = 1
    id: str
    status: Status
    scenario: Scenario
    policy: Policy
    result: RuleResult
    """The violation, on `call`."""
    call: Call
    """The smallest failing call found."""
    control_call: Call | None = None
    first_call: int
    """How many search calls it took to hit."""
    hit_call: int = 0
    """That call's number in its run folder."""
    replay: Rate = Rate()
    """Redials with the same audio."""
    fresh: Rate = Rate()
    """Redials of the same case with new noise. No trials where the case has nothing random."""
    control: Rate = Rate()
    hearings: tuple[Hearing, ...] = ()
    cause: str = ""
    needs: tuple[Need, ...] = ()
    """Empty for a baseline bug, which the clean call shows too."""
    shrunk: bool = False
    finished: bool = False
    """False while triage has more to do, which a resumed run takes up."""
    note: str = ""
    """Why it is unconfirmed or unfair, or why shrinking stopped early."""

    @property
    def rule(self) -> Rule:
        rules = (*self.policy.rules, *LIVENESS_RULES.values())
        return next(rule for rule in rules if rule.id == self.result.rule)
