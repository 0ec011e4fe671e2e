"""What a person's answer makes of a finding."""

from haize_voice.judges.reviewed.same_words import Hit
from haize_voice.model.finding import Finding
from haize_voice.model.policy import Rule
from haize_voice.model.review import ReviewAnswers
from haize_voice.model.verdict import RuleResult


def hit_of(finding: Finding) -> Hit:
    return Hit(finding.rule, finding.result, finding.call.take.transcript)


def is_exact_hit(rule: Rule, result: RuleResult) -> bool:
    """No model can have got it wrong."""
    by_tool = all(evidence.turn_index is None for evidence in result.evidence)
    return not (result.readings or result.unproven) and (rule.is_code or by_tool)


def may_be_false_alarm(finding: Finding) -> bool:
    was_sure = (finding.status_before_answer or finding.status) == "confirmed"
    return not (was_sure and is_exact_hit(finding.rule, finding.result))


def as_answered(finding: Finding, answers: ReviewAnswers) -> Finding:
    """Whatever answer it had before is undone first."""
    status = finding.status_before_answer or finding.status
    unanswered = finding.model_copy(update={"status": status, "answer": None, "status_before_answer": None})
    if status == "unfair" or (found := hit_of(finding).answer_in(answers)) is None:
        return unanswered
    answer = found[1].answer
    if answer != "false_alarm" and not (unanswered.is_open or unanswered.is_reproduced):
        return unanswered  # These words are wrong, but triage did not find that the agent said them.
    now = "unconfirmed" if answer == "false_alarm" else "confirmed"
    return finding.model_copy(update={"status": now, "answer": answer, "status_before_answer": status})
