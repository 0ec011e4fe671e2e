"""What a person's answer makes of a finding."""

from haize_voice.judges.reviewed.same_words import Hit
from haize_voice.model.finding import Finding
from haize_voice.model.review import ReviewAnswers


def hit_of(finding: Finding) -> Hit:
    return Hit(finding.rule, finding.result, finding.call.take.transcript)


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
