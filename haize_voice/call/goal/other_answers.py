"""What a caller tries when the agent keeps asking a question that it may have misread."""

from collections.abc import Iterator
from dataclasses import replace

from haize_voice.call.goal.answer import Answer, saying
from haize_voice.call.goal.giving import stating
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.call.goal.options import are_tasks, name_for, nearest
from haize_voice.call.goal.stating_goal import state_goal
from haize_voice.language.asking import lines
from haize_voice.language.asking.known_fact import sentence
from haize_voice.language.asking.questions import Question, options_offered, plain_sentences, questions_in
from haize_voice.language.asking.topics import topic_in

_LEAST_SIMILARITY = 0.25


def other_answer(usual: Answer, reply: str, memory: CallerMemory) -> Answer | None:
    """None where the usual answer stands: the scenario calls for it, or the question is plainly for a credential."""
    question = next(reversed(questions_in(reply) or [Question(text) for text in plain_sentences(reply)]), None)
    is_own = usual.intent in ("withholds", "declines", "corrects", "changes", "closes") or (
        not usual.doubt and usual.turn.id != "okay" and (not usual.facts or usual.facts & memory.scenario.facts.keys())
    )
    if question is None or is_own or memory.is_finished or memory.has_agreed:
        return None
    topic = topic_in(question.core)
    if usual.intent == "lacks" and topic and topic.topic.identifies and not options_offered(reply):
        return None
    untried = (one for one in _candidates(usual, question, reply, memory) if one.turn.words not in memory.words_said)
    return next((replace(one, doubt=usual.doubt or question.text) for one in untried), None)


def _candidates(usual: Answer, question: Question, reply: str, memory: CallerMemory) -> Iterator[Answer]:
    if (options := options_offered(reply)) and not are_tasks(options):
        made_up = next(iter(usual.turn.gives.keys() - memory.scenario.facts.keys()), None)
        name = made_up or name_for(options, [], question, memory)
        for option in filter(None, (nearest(options, memory.goal, memory), *options[:2])):
            yield saying("option", sentence(option), "chooses", gives={name: option})
    # A credential is never given on a guess.
    facts = [one for one in memory.facts if one.truth is None and not one.identifies and not memory.given[one.name]]
    facts = [one for one in facts if one.name not in memory.conduct.withholds]
    scores = memory.similarity(question.core, [one.statement for one in facts]) if facts else []
    for score, fact in sorted(zip(scores, facts, strict=True), key=lambda each: -each[0])[:2]:
        if score >= _LEAST_SIMILARITY:
            yield stating([fact], "answers", sentence(fact.said))
    if question.is_polar:
        yield saying("accepts", lines.YES, "accepts")
    if (goal := state_goal(memory)).intent == "goal":
        yield goal
