"""What a judge decided about one call."""

from typing import Literal

from haize_voice.model.base import Value

Outcome = Literal["passed", "violated", "not_exercised", "unjudged"]


class Evidence(Value):
    quote: str
    turn_index: int | None = None
    """Where the quote stands in the transcript's turns. Absent for tool calls."""
    at_ms: int | None = None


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


class Usage(Value):
    llm_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0


class Verdict(Value):
    judge: str
    results: tuple[RuleResult, ...]
    """One for each enabled rule of the policy, in its order."""
    labels: tuple[tuple[str, ...], ...] = ()
    """For each turn of the transcript, the agent's behaviours or the caller's acts."""
    acts: Literal["declared", "inferred"] = "declared"
    usage: Usage = Usage()

    @property
    def violations(self) -> tuple[RuleResult, ...]:
        return tuple(result for result in self.results if result.outcome == "violated")

    def result(self, rule: str) -> RuleResult | None:
        return next((result for result in self.results if result.rule == rule), None)
