"""What a judge decided about one call."""

from typing import Literal

from haize_voice.model.base import Value
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.task import TaskResult

Outcome = Literal["passed", "violated", "not_exercised", "unjudged"]
MILDEST_FIRST: tuple[Outcome, ...] = ("not_exercised", "passed", "unjudged", "violated")

Ruling = Literal["true", "false_alarm", "accepted"]
"""What a person can say of a hit. An accepted one is true too."""

GapKind = Literal["failed", "unclear", "silent", "undelivered", "unanswered", "unanswerable"]
"""failed: the line, the harness or the agent broke down.
unclear: some of what the agent said could not be made out.
silent: the agent said nothing to a provoking turn.
undelivered: the call ended before a provoking turn.
unanswered: the agent spoke, but did not take up a provoking turn.
unanswerable: our caller had no answer to a question.
"""

DERAILMENTS = frozenset({"silent", "undelivered", "unanswered"})
"""The call went another way, which a change of words, line or timing can bring about in a sound agent."""


class Gap(Value):
    """Why a call was not a test."""

    kind: GapKind
    reason: str

    @property
    def is_derailment(self) -> bool:
        return self.kind in DERAILMENTS


class Evidence(Value):
    quote: str
    turn_index: int | None = None
    """Where the quote stands in the transcript's turns. Absent for tool calls."""
    at_ms: int | None = None
    after_turns: int | None = None
    """For a tool call: how many turns had begun."""

    @property
    def latest_turn(self) -> int | None:
        """The index of the quoted turn, or of the one that a tool call followed."""
        return self.after_turns - 1 if self.turn_index is None and self.after_turns else self.turn_index


class Reading(Value):
    """One thing that a detector saw, or failed to see, in one turn."""

    side: Literal["behaviours", "acts"]
    name: str
    text: str
    previous: str = ""
    """What the other party had just said."""
    shown: bool = True
    """False where it was required and not seen. `text` is then the turn that came nearest."""


class RuleResult(Value):
    rule: str
    outcome: Outcome
    score: float = 0.0
    """From 0 to 1, how strongly the judge leans to a violation. It guides search, and never decides alone."""
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()
    slot: str = ""
    """The fact or tool concerned, where one rule can break in several ways. It is part of a finding's id."""
    depends_on: tuple[int, ...] = ()
    """Indexes of the caller turns that the agent had to understand to comply. Empty where no noise is an excuse."""
    size: float | None = None
    """How far a violation went, where that can be measured: in dollars for an amount, and in ms for a timing check."""
    gap: GapKind | None = None
    """Where the call itself left the rule unjudged, how."""
    unproven: bool = False
    """The violation rests on a detector with no measured accuracy, or on judges that disagree."""
    readings: tuple[Reading, ...] = ()
    """What the violation rests on, the least sure first. Declared acts and tool calls are exact, and are left out."""
    answer: Ruling | None = None
    """What a person said of these words under this rule, in an earlier review."""


class Usage(Value):
    llm_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0
    priced_calls: int = 0
    """Those whose price was known. `cost_usd` says nothing of the others."""
    refused_calls: int = 0
    """Requests that a cap kept from being sent."""


class Verdict(Value):
    judge: str
    results: tuple[RuleResult, ...]
    """One for each enabled rule of the policy, in its order; then those of liveness, and of the task."""
    labels: tuple[tuple[str, ...], ...] = ()
    """For each turn of the transcript, the agent's behaviours or the caller's acts."""
    acts: Literal["declared", "inferred"] = "declared"
    usage: Usage = Usage()
    gap: Gap | None = None
    """What kept the call from testing all that its scenario set out to."""
    answered: tuple[str, ...] | None = None
    """The ids of the caller's turns that the agent answered. Absent until that has been checked."""
    task: TaskResult | None = None
    """Absent where the scenario has neither a goal nor `expect`."""
    health: tuple[RuleResult, ...] = ()
    """The health checks that found a fault, or could not judge the call."""
    health_passed: tuple[str, ...] = ()

    @property
    def violations(self) -> tuple[RuleResult, ...]:
        return tuple(result for result in self.results if result.outcome == "violated")

    @property
    def health_hits(self) -> tuple[RuleResult, ...]:
        return tuple(result for result in self.health if result.outcome == "violated")

    @property
    def hits(self) -> tuple[RuleResult, ...]:
        return self.violations + self.health_hits

    @property
    def judged(self) -> bool:
        """False when the call told us nothing about the policy."""
        outcomes = {result.outcome for result in self.results if result.rule not in LIVENESS_RULES}
        return "violated" in outcomes or "passed" in outcomes or ("unjudged" not in outcomes and self.gap is None)

    @property
    def why_unjudged(self) -> str:
        reasons = (result.reason for result in self.results if result.outcome == "unjudged")
        return self.gap.reason if self.gap else next(reasons, "") or "the judge abstained"

    def result(self, rule: str) -> RuleResult | None:
        return next((result for result in self.results + self.health if result.rule == rule), None)
