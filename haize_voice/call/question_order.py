"""Finds which of a recorded call's questions an agent has just asked, so that its answer can be played."""

from collections.abc import Sequence

from haize_voice.call.caller import Similarity
from haize_voice.language.asking.questions import Question, questions_in
from haize_voice.language.asking.topics import topic_in

_LEAST_SCORE = 0.65
_LEAST_LEAD = 0.15
"""Over the next question in the recorded order, which otherwise stands."""
_SAME_SUBJECT_BONUS = 0.5


def likest_question(reply: str, recorded: Sequence[str], similarity: Similarity) -> int:
    asked, earlier = questions_in(reply), [questions_in(text) for text in recorded]
    if not asked or not earlier[0]:  # What answered no question keeps its place.
        return 0
    cosines = similarity(_cores(asked), [_cores(questions) for questions in earlier])
    scores = [
        cosine + _SAME_SUBJECT_BONUS * bool(_subjects(asked) & _subjects(questions)) if questions else 0.0
        for cosine, questions in zip(cosines, earlier, strict=True)
    ]
    # Of equally good ones, such as two read-backs, the earlier.
    best = next(index for index, score in enumerate(scores) if score > max(scores) - _LEAST_LEAD)
    return best if scores[best] >= _LEAST_SCORE else 0


def _cores(questions: Sequence[Question]) -> str:
    return " ".join(question.core for question in questions)


def _subjects(questions: Sequence[Question]) -> set[str]:
    if any(question.is_general for question in questions):
        return {"anything else" if "else" in _cores(questions) else "goal"}
    mentions = (topic_in(phrase) for question in questions for phrase, _ in question.wanted)
    return {mention.topic.name for mention in mentions if mention}
