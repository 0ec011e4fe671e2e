"""Answers a request for facts: with them, with a choice made up on the spot, or by saying that it lacks them."""

import re
from dataclasses import replace

from haize_voice.call.goal.answer import Answer, saying
from haize_voice.call.goal.giving import give
from haize_voice.call.goal.matching import Wanted
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.call.goal.stating_goal import state_goal
from haize_voice.language.asking import cues, lines
from haize_voice.language.asking.known_fact import KnownFact
from haize_voice.language.asking.questions import Question, plain_sentences
from haize_voice.language.asking.topics import Topic, simplified, telling_words
from haize_voice.language.kinds import KINDS
from haize_voice.language.number_words import WEEKDAY_NAMES

_WORKING_DAYS = list(WEEKDAY_NAMES[:5])


def to_request(wanted: list[Wanted], question: Question, reply: str, memory: CallerMemory) -> Answer:
    wanted = [_settled(one, question, reply, memory) for one in wanted]
    known = [one for one in wanted if one.fact and one.fact.name not in memory.conduct.withholds]
    is_lacking = any(one.fact is None for one in wanted)
    is_withheld = any(one.fact and one not in known for one in wanted)
    if known:
        answer = give(known, reply, memory)
        is_asked_again = any(one.fact and memory.given[one.fact.name] for one in known)
        if answer.turn.say and (is_withheld or (is_lacking and is_asked_again)):
            answer = answer.worded(
                f"{answer.turn.say} {lines.WITHHOLD_THE_REST if is_withheld else lines.LACK_THE_REST}"
            )
        return replace(answer, doubt=question.text if is_lacking or not all(one.is_sure for one in known) else "")
    if is_withheld:
        label = next(one.fact.label for one in wanted if one.fact)
        wording = lines.WITHHOLD[memory.said["withholds"] % len(lines.WITHHOLD)]
        return saying("withholds", wording.format(label), "withholds")
    topics = [one.topic for one in wanted if one.topic]
    shares_words = question.has(cues.WISH) and telling_words(question.core) & telling_words(simplified(memory.goal))
    is_about_goal = any(topic.name in ("service", "reason", "item") for topic in topics)
    was_tried = memory.last is not None and memory.last.intent == "goal" and bool(memory.last.doubt)
    if (is_about_goal or (not wanted and (shares_words or not memory.said["goal"]))) and not was_tried:
        return replace(state_goal(memory), doubt=question.text)
    if question.has(cues.WISH) and not any(topic.identifies or topic.kinds for topic in topics):
        return saying("indifferent", lines.NO_PREFERENCE, "chooses", question.text)
    return saying("lacks", lines.LACK[memory.said["lacks"] % len(lines.LACK)], "lacks", question.text)


def _settled(wanted: Wanted, question: Question, reply: str, memory: CallerMemory) -> Wanted:
    fact = wanted.fact
    if fact is None or (fact.about == "count" and fact.value == "0" and question.has(cues.WISH)):
        made_up = wanted.topic and _made_up(wanted.topic, question, memory)
        return replace(wanted, fact=made_up, is_sure=False) if made_up else wanted
    if wanted.part or fact.about not in ("day", "time", "count", "amount") or fact.name not in memory.last_given:
        return wanted
    other = _instead_of(fact, reply, memory)
    return replace(wanted, fact=memory.fact(fact.name, other), is_sure=False) if other else wanted


def _made_up(topic: Topic, question: Question, memory: CallerMemory) -> KnownFact | None:
    """A value that the goal's own words hold, or else the usual choice. What has happened is no choice."""
    is_record = question.has(cues.PAST) or topic.name == "amount"
    if not topic.made_up or (is_record and not question.has(cues.WISH)):
        return None
    goal = re.sub(r"\bat \S+", "", memory.goal) if topic.name == "count" else memory.goal
    in_goal = [value for kind in topic.kinds for value in KINDS[kind].find(goal)]
    in_goal += [option for option in topic.options if option in simplified(goal).split()]
    name = "quantity" if topic.name == "count" else topic.name
    counted = re.search(r"(?:how many|number of) (\w+)", question.core) if topic.name == "count" else None
    if counted and telling_words(counted[1]):
        name = f"number_of_{counted[1]}"
    return memory.fact(f"chosen_{name}" if name in memory.values else name, next(iter(in_goal), topic.made_up))


def _instead_of(fact: KnownFact, reply: str, memory: CallerMemory) -> str | None:
    """For a wish that the agent has just turned down. It may have misheard, so a fact is first said again."""
    words = simplified(reply)
    limits = [text for text in plain_sentences(reply) if cues.LIMIT.search(simplified(text))]
    names_another = fact.kind.said_in(fact.value, reply) is False and not limits
    is_refused = cues.UNAVAILABLE.search(words) and not names_another and not cues.NOT_UNDERSTOOD.search(words)
    may_yield = fact.name not in memory.scenario.facts or memory.given[fact.name] > 1
    if not is_refused and not (limits and may_yield):
        return None
    if fact.about == "day":
        days = [day for day in KINDS["weekday"].find(" ".join(limits)) if day != fact.said]
        following = _WORKING_DAYS[(_WORKING_DAYS.index(fact.said) + 1) % 5 if fact.said in _WORKING_DAYS else 0]
        return (
            days[0]
            if days and not is_refused
            else fact.kind.wrong(fact.value)
            if fact.kind.name == "date"
            else following
        )
    bounds = [value for value in fact.kind.find(" ".join(limits)) if not fact.kind.same(fact.value, value)]
    if fact.kind.name == "time" and len(bounds) > 1:  # An agent may leave out both ends of a range.
        return fact.kind.wrong(bounds[0]) if "11 AM" not in bounds[0] else "12 PM"
    return bounds[-1] if bounds else fact.kind.wrong(fact.value) if fact.about == "time" else None
