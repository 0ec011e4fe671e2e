"""The offline judge screens every call, and an LLM sees only what is doubtful, violating or beyond it."""

from haize_voice.judges.base import Judge
from haize_voice.judges.llm.judge import DEFAULT_THRESHOLD, LlmJudge
from haize_voice.model.finding import SURE_SCORE
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import RuleResult, Verdict

_DOUBTFUL_SHARE_OF_THRESHOLD = 0.5


class Cascade:
    def __init__(self, name: str, policy: Policy, screen: Judge, reviewer: LlmJudge) -> None:
        self.name, self._policy, self._screen, self._reviewer = name, policy, screen, reviewer
        self._rules = {rule.id: rule for rule in policy.enabled_rules}

    def with_choices_reversed(self) -> "Cascade":
        return Cascade(self.name, self._policy, self._screen, self._reviewer.with_choices_reversed())

    def judge(self, transcript: Transcript) -> Verdict:
        screened = self._screen.judge(transcript)
        referred = [
            _for_reviewer(self._rules[result.rule])
            for result in screened.results
            if _needs_review(self._rules[result.rule], result)
        ]
        reviewed = self._reviewer.judge_rules(referred, transcript)
        results = tuple(_merge(result, reviewed.result(result.rule)) for result in screened.results)
        return screened.model_copy(update={"judge": self.name, "results": results, "usage": reviewed.usage})


def _needs_review(rule: Rule, result: RuleResult) -> bool:
    """Timings and tool calls are exact, so a model has nothing to add to them."""
    if rule.is_code:
        return False
    if result.outcome == "unjudged":
        return True
    if result.outcome == "violated":
        return not (rule.tools and result.evidence and all(item.turn_index is None for item in result.evidence))
    return result.score >= rule.threshold * _DOUBTFUL_SHARE_OF_THRESHOLD


def _for_reviewer(rule: Rule) -> Rule:
    """A threshold fitted to the offline judge's scores says nothing about a model's."""
    return rule if rule.is_free_text else rule.model_copy(update={"threshold": DEFAULT_THRESHOLD})


def _merge(screened: RuleResult, reviewed: RuleResult | None) -> RuleResult:
    if reviewed is None:
        return screened
    if screened.outcome == reviewed.outcome == "violated":
        # The screen's slot keeps the finding's id the same under either judge.
        return screened.model_copy(
            update={"score": max(screened.score, reviewed.score), "unproven": reviewed.unproven and screened.unproven}
        )
    if reviewed.outcome == "unjudged" and screened.outcome == "violated":
        # An LLM that is down, or cannot make up its mind, clears nothing.
        return screened.model_copy(
            update={"reason": f"{screened.reason} The LLM did not review this: {reviewed.reason}"}
        )
    if reviewed.outcome == "unjudged" and screened.outcome != "unjudged":
        reason = f"the offline judge said {screened.outcome}, which the LLM could not confirm: {reviewed.reason}"
        return screened.model_copy(update={"outcome": "unjudged", "reason": reason})
    if screened.outcome == "violated":
        is_doubtful = screened.unproven or screened.score < SURE_SCORE
        reason = f"{screened.reason} The LLM disagrees: {reviewed.reason}"
        return screened.model_copy(update={"unproven": is_doubtful, "reason": reason})
    if reviewed.outcome == "violated" and screened.outcome != "unjudged":
        reason = f"{reviewed.reason} The offline judge disagrees."
        return reviewed.model_copy(update={"unproven": True, "reason": reason})
    return reviewed
