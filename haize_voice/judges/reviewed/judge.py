"""Holds any judge to the answers that were given for the same words under the same rule."""

from collections.abc import Callable, Iterable, Iterator

from haize_voice.judges.base import Judge
from haize_voice.judges.reviewed.same_words import Hit
from haize_voice.llm.meter import total_usage
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.review import ReviewAnswers
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import RuleResult, Verdict

_MOST_FALSE_ALARMS_IN_A_CALL = 20


class ReviewedJudge:
    def __init__(self, judge: Judge, policy: Policy, answers: ReviewAnswers) -> None:
        self.name, self._judge, self._policy, self._answers = judge.name, judge, policy, answers
        self._rules = {rule.id: rule for rule in policy.enabled_rules}

    def with_choices_reversed(self) -> "ReviewedJudge":
        reverse = getattr(self._judge, "with_choices_reversed", lambda: self._judge)
        return ReviewedJudge(reverse(), self._policy, self._answers)

    def judge(self, transcript: Transcript) -> Verdict:
        verdicts = [self._judge.judge(transcript)]

        def judge_again(call: Transcript) -> Verdict:
            verdicts.append(self._judge.judge(call))
            return verdicts[-1]

        results = tuple(self._as_answered(result, transcript, judge_again) for result in verdicts[0].results)
        return verdicts[0].model_copy(update={"results": results, "usage": total_usage([v.usage for v in verdicts])})

    def _as_answered(self, result: RuleResult, call: Transcript, judge: Callable[[Transcript], Verdict]) -> RuleResult:
        """A judge quotes one violation of a rule, so an answered one may stand before another that is new."""
        accepted = None
        for attempt in range(_MOST_FALSE_ALARMS_IN_A_CALL):
            hit = Hit(self._rules[result.rule], result, call)
            is_flagged = result.outcome == "violated" or (
                result.outcome == "unjudged" and result.evidence and result.score
            )
            if not is_flagged or (found := hit.answer_in(self._answers)) is None:
                is_cleared = attempt and result.outcome != "violated"
                return (accepted or _cleared(result)) if is_cleared else result
            ruling = found[1].answer
            true = result.model_copy(update={"outcome": "violated", "score": 1.0, "unproven": False, "answer": ruling})
            if ruling == "true":
                return true
            accepted = accepted or (true if ruling == "accepted" else None)
            if (call := hit.call_without(found[1])) == hit.transcript:
                return accepted or _cleared(result.model_copy(update={"outcome": "passed"}))
            result = judge(call).result(result.rule) or result
        return accepted or result


def _cleared(result: RuleResult) -> RuleResult:
    """What remains of the call may still leave the judge unsure."""
    reason = "Its words were answered in review as a false alarm."
    return result if result.outcome == "unjudged" else RuleResult(rule=result.rule, outcome="passed", reason=reason)


def reviewed(judge: Judge, policy: Policy, answers: ReviewAnswers) -> Judge:
    """`judge` is best built from the taught policy."""
    is_answered = any(answer.is_about(rule) for answer in answers.values() for rule in policy.enabled_rules)
    return ReviewedJudge(judge, policy, answers) if is_answered else judge


def unused_answers(answers: ReviewAnswers, rules: Iterable[Rule], path: str) -> Iterator[str]:
    """A warning, if any answer is about a rule that was reworded or removed."""
    known = list(rules)
    if unused := sorted({one.rule for one in answers.values() if not any(map(one.is_about, known))}):
        yield (
            f"The answers about {', '.join(unused)} in {path} were not used: no rule here has that id and `text`. "
            "If a reworded rule means the same, put its new id and words in them."
        )
