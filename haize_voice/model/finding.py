"""A finding: one broken rule, with its proof and its smallest known cause."""

from typing import Any, Literal

from haize_voice.model.base import Value
from haize_voice.model.bug_id import CLEAN, RARE, BugId, target_id
from haize_voice.model.health import HEALTH_RULES, is_measured
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.partner import Partner
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.rate import Rate
from haize_voice.model.scenario import Scenario
from haize_voice.model.take import Call
from haize_voice.model.task import TASK
from haize_voice.model.verdict import RuleResult, Ruling

Status = Literal["confirmed", "review", "unconfirmed", "unfair"]
Need = Literal["acoustics", "wording", "timing", "voice", "turns", "concurrency", "sequence"]
"""The last two are a second call: at the same time, or just before."""

BUILT_IN_RULES = {**LIVENESS_RULES, TASK.id: TASK} | {name: one.rule for name, one in HEALTH_RULES.items()}
"""Those that belong to no policy."""
SURE_SCORE = 0.9
NEEDED_VIOLATIONS = 2
_TRENDS = frozenset({"agent-slows-down"})
"""Random delays line up on one call in ten or so, and so would come back twice in fifteen."""
_NEEDED_FOR_A_TREND = 3


def has_come_back(rule: str, replays: Rate) -> bool:
    if rule in _TRENDS:
        return replays.violations >= _NEEDED_FOR_A_TREND and not is_down_to_chance(rule, replays)
    return replays.violations >= NEEDED_VIOLATIONS


def is_down_to_chance(rule: str, replays: Rate) -> bool:
    """A trend has to show on all of its replays but one."""
    return rule in _TRENDS and replays.trials - replays.violations > 1


def is_sure(rule: Rule, violation: RuleResult) -> bool:
    return violation.score >= SURE_SCORE and not is_measured(rule)


class IntelligibilityCheck(Value):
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
    partner: Partner | None = None
    """The second call that a finding between calls needs. Its controls are then the same call with none."""
    first_call: int
    """How many search calls it took to hit."""
    hit_call: int = 0
    """That call's number in its run folder."""
    replay: Rate = Rate()
    """Redials with the same audio."""
    fresh: Rate = Rate()
    """Redials of the same case with new noise. No trials where the case has nothing random."""
    control: Rate = Rate()
    sightings: int = 1
    """The separate calls on which both listeners heard it."""
    sure_sightings: int = 0
    """Those of them of which the judge was sure."""
    intermittent: Rate | None = None
    """For a violation that was really made and would not come back: its rate over the calls that came to its rule."""
    hearings: tuple[IntelligibilityCheck, ...] = ()
    cause: str = ""
    needs: tuple[Need, ...] = ()
    """Empty for a baseline bug, which the clean call shows too."""
    shrunk: bool = False
    rounds: int = 0
    """The longest chain of its triage calls in which each had to wait for the one before."""
    finished: bool = False
    """False while triage has more to do, which a resumed run takes up."""
    note: str = ""
    """Why it is unconfirmed or unfair, or why shrinking stopped early."""
    answer: Ruling | None = None
    status_before_answer: Status | None = None
    """What triage made of it, in case the answer is taken back."""
    protocol: str = ""
    parameters: dict[str, str] = {}
    options: dict[str, Any] = {}
    """These three are the run's settings, without their secrets."""

    @property
    def target(self) -> str:
        return target_id(self.scenario.name, self.result.rule, self.result.slot)

    def bug_id(self, words: str = "") -> BugId:
        causes = (CLEAN,) if self.control.violations and not self.partner else self.needs
        return BugId.of(self.scenario.name, self.result, (RARE,) if self.intermittent else causes, words)

    @property
    def is_exact(self) -> bool:
        """Nothing in the evidence can have been misheard, or be the network's doing."""
        if self.rule.check or is_measured(self.rule):
            return not is_measured(self.rule)
        by_tool = bool(self.result.evidence) and all(one.turn_index is None for one in self.result.evidence)
        return by_tool or self.call.take.transcript.has_exact_words

    @property
    def is_reproduced(self) -> bool:
        """Triage has shown that the agent does it, though a person may still have to say that it is wrong."""
        return self.status in ("confirmed", "review")

    @property
    def is_open(self) -> bool:
        """Neither confirmed nor cleared."""
        if self.status != "unconfirmed" or self.answer:
            return self.status == "review"
        if not self.finished or has_come_back(self.result.rule, self.replay):
            return True
        if not self.replay.trials or self.result.rule in (*LIVENESS_RULES, *_TRENDS):
            return False
        return self.is_exact or self.sightings > 1 or is_sure(self.rule, self.result)

    @property
    def rule(self) -> Rule:
        rules = (*self.policy.rules, *BUILT_IN_RULES.values())
        return next(rule for rule in rules if rule.id == self.result.rule)
