"""Turns a unit into a judge. Whatever code can decide, it decides before a model is asked."""

from collections.abc import Sequence
from dataclasses import replace

from haize_voice.judges.llm.question import JudgeQuestion, Opinion, Unit
from haize_voice.judges.llm.units import consult
from haize_voice.judges.rules.code_first import CodeFirst
from haize_voice.llm.meter import total_usage
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import RuleResult, Usage, Verdict

DEFAULT_THRESHOLD = 0.5


class LlmJudge:
    def __init__(self, name: str, policy: Policy, unit: Unit) -> None:
        self.name, self._policy, self._unit = name, policy, unit
        self._code = CodeFirst(policy)

    def with_choices_reversed(self) -> "LlmJudge":
        """The same judge with every order swapped and other seeds, for measuring stability."""
        return LlmJudge(self.name, self._policy, lambda question: self._unit(question.for_branch(1)))

    def judge(self, transcript: Transcript) -> Verdict:
        return self.judge_rules(self._policy.enabled_rules, transcript)

    def judge_rules(self, rules: Sequence[Rule], transcript: Transcript) -> Verdict:
        spent: list[Usage] = []

        def ask(rule: Rule, shown: Transcript) -> RuleResult:
            return self._ask(JudgeQuestion(self._policy, rule, shown, spent=spent))

        verdict = self._code.verdict(self.name, rules, transcript, ask)
        return verdict.model_copy(update={"usage": total_usage(spent)})

    def _ask(self, question: JudgeQuestion) -> RuleResult:
        rule = question.rule
        opinion = _at_threshold(consult(self._unit, question), rule.threshold)
        cited = (opinion.evidence,) if opinion.violated and opinion.evidence else ()
        return RuleResult(
            rule=rule.id,
            outcome=opinion.outcome,
            score=opinion.score,
            reason=opinion.reason,
            evidence=cited,
            depends_on=_depends_on(rule, question.transcript, opinion) if cited else (),
        )


def _at_threshold(opinion: Opinion, threshold: float) -> Opinion:
    """A rule's own threshold overrides the model's verdict, but cannot make a violation without a quotation."""
    if opinion.abstained or threshold == DEFAULT_THRESHOLD:
        return opinion
    if opinion.score < threshold:
        return replace(opinion, outcome="passed") if opinion.violated else opinion
    return replace(opinion, outcome="violated") if opinion.evidence else opinion


def _depends_on(rule: Rule, transcript: Transcript, opinion: Opinion) -> tuple[int, ...]:
    """The rule's form and declared acts say it best. The model's own list fills in where they are silent."""
    if not (rule.after or rule.consent or rule.is_free_text):
        return ()
    cited_at = opinion.evidence.turn_index if opinion.evidence else None
    # An omission is cited by any turn, even one before the request that went unmet.
    heard = transcript.turns if rule.must else transcript.turns[:cited_at]
    callers = {index: turn for index, turn in enumerate(heard) if turn.speaker == "caller"}
    declared = [index for index, turn in callers.items() if rule.triggers.intersection(turn.acts or ())]
    named = sorted(callers.keys() & opinion.caller_turns)
    return tuple(declared or named or ([] if rule.is_free_text else list(callers)[-1:]))
