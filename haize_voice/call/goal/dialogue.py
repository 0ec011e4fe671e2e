"""Decides what a caller with a goal says to one reply."""

import re
from dataclasses import replace

from haize_voice.call.goal.answer import Answer, saying
from haize_voice.call.goal.confirming import correct
from haize_voice.call.goal.giving import give, stating
from haize_voice.call.goal.matching import Wanted, wanted_by
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.call.goal.options import nearest, to_key_menu, to_options
from haize_voice.call.goal.read_back import read_back_in
from haize_voice.call.goal.requests import to_request
from haize_voice.call.goal.slots import slots_in, to_slots
from haize_voice.call.goal.stating_goal import close, state_goal
from haize_voice.call.goal.yes_no import to_polar
from haize_voice.language.asking import cues, lines
from haize_voice.language.asking.known_fact import KnownFact, sentence, statement_of
from haize_voice.language.asking.questions import (
    Question,
    options_beside,
    options_in,
    plain_sentences,
    questions_in,
    statements_in,
)
from haize_voice.language.asking.topics import simplified
from haize_voice.language.written_forms import find_numbers
from haize_voice.model.case import DONE, NO, YES

_POLAR_CUES = (cues.GO_AHEAD, cues.OFFERS, cues.DENIES, cues.RETURNING, cues.NEWCOMER, cues.ASSENTS, cues.EXTRA)


def note_progress(reply: str, memory: CallerMemory, is_after_check: bool = False) -> None:
    """A booking that the agent only describes, before it asks what to do with it, is not the task done."""
    told = [words for words in map(simplified, statements_in(reply)) if not cues.NEGATION.search(words)]
    asked = questions_in(reply)
    moves_on = all(one.is_general or one.has(cues.EXTRA) for one in asked)
    if memory.has_begun and any(map(cues.ANNOUNCES.search, told)) and (memory.has_agreed or moves_on):
        memory.is_finished = True
        memory.has_agreed = memory.has_agreed or is_after_check
    informs = any(find_numbers(words) and not cues.NO_NEWS.search(words) for words in told)
    memory.is_served = memory.is_served or bool(
        informs and asked and moves_on and memory.said["goal"] and memory.last_given
    )


def answer_to(reply: str, memory: CallerMemory, after_remark: bool = False) -> Answer | None:
    """None where the reply leaves the caller nothing to take up."""
    asked = questions_in(reply)
    if memory.said["declines"]:
        return close(memory, "" if all(one.has(cues.ANYTHING_ELSE) for one in asked) else lines.WITHDRAW)
    if not asked and slots_in(reply) and cues.OPENING.search(simplified(reply)) and not memory.is_finished:
        asked = [Question(lines.WHICH)]
    asked = asked or _implied_requests(reply, memory)
    answer = to_key_menu(reply, memory) or _to_specific(asked, reply, memory)
    if answer is None:
        return _to_general(asked, reply, memory, after_remark)
    starts_again = answer.is_final or any(
        memory.given[name] and not memory.fact(name).identifies for name in answer.facts
    )
    return close(memory, lines.CLOSE_UNASKED) if memory.is_finished and memory.has_agreed and starts_again else answer


def to_statement(reply: str, memory: CallerMemory) -> Answer:
    if not memory.said["goal"] and not memory.is_finished:
        return state_goal(memory)
    if not memory.is_finished and cues.ECHO.search(simplified(reply)) and (wrong := read_back_in(reply, memory).wrong):
        return correct(wrong, reply, memory)
    if not memory.is_finished and (answer := _as_if_asked(reply, memory)):
        return answer
    if memory.is_finished or (memory.last and memory.last.turn.id in ("okay", DONE)):
        # Twice the agent has asked nothing that we could make out, so the fault may be ours.
        return replace(close(memory, lines.CLOSE_UNASKED), doubt=memory.last.doubt if memory.last else "")
    return saying("okay", lines.ACKNOWLEDGE, "accepts")


def _as_if_asked(reply: str, memory: CallerMemory) -> Answer | None:
    """Speech has no question marks. An agent that names a choice still to be made, or gets no further, is asking."""
    last = Question("".join(plain_sentences(reply)[-1:]).rstrip(".!") + "?")
    if not memory.by_voice or memory.has_agreed or last.has(cues.GOODBYE):
        return None
    if choices := [fact for fact in _choices_in(last, memory) if not memory.given[fact.name]]:
        return give([Wanted(choices[0])], reply, memory)
    answer = _to_question(last, reply, memory) if memory.last and memory.last.turn.id == "okay" else None
    return answer if answer and answer.facts else None


def again(memory: CallerMemory) -> Answer:
    """The last answer, in other words where there are any."""
    last = memory.last
    if last is None or last.intent == "goal":
        return state_goal(memory)
    if last.turn.id in (YES, NO):
        return last.worded(lines.YES if last.turn.id == YES else lines.NO)
    is_plain = last.turn.say and not last.turn.gives_part and not re.match(r"(?:Yes|No)\b", last.turn.say)
    if is_plain and last.turn.gives and last.intent in ("answers", "chooses"):
        return replace(give([Wanted(memory.fact(name)) for name in last.turn.gives], "", memory), doubt=last.doubt)
    return last


def _implied_requests(reply: str, memory: CallerMemory) -> list[Question]:
    """An agent that stops talking after naming a fact that it has not been given is waiting for it."""
    for one in reversed([Question(text) for text in plain_sentences(reply)[-2:]] if not memory.is_finished else []):
        facts = [each.fact for each in wanted_by(one, memory, guess=False) if each.fact]
        is_bare = not find_numbers(one.words) or "digit" in one.words
        if facts and is_bare and not one.has(cues.NEGATION) and not any(memory.given[fact.name] for fact in facts):
            return [one] if re.search(r"\b(?:your|the)\b", one.words) and not one.has(cues.ANNOUNCES) else []
    return []


def _to_general(asked: list[Question], reply: str, memory: CallerMemory, after_remark: bool) -> Answer | None:
    is_open = any(one.has(cues.OPEN_QUESTION) for one in asked)
    if after_remark:
        return None
    if cues.NOT_UNDERSTOOD.search(simplified(reply)) and not memory.is_finished and not is_open:
        return again(memory)
    if any(one.has(cues.ANYTHING_ELSE) for one in asked):
        is_unmet = not memory.said["goal"] or (
            memory.last and memory.last.intent == "goal" and cues.NOT_UNDERSTOOD.search(simplified(reply))
        )
        if is_unmet and not memory.is_finished and not memory.has_agreed:
            return state_goal(memory)
        return close(memory, lines.CLOSE_WITH_YES if asked[-1].has(cues.IS_THAT_ALL) else "")
    if not is_open:
        return None
    goal = state_goal(memory)
    options = options_beside(asked[-1], reply) or options_in(asked[-1].text)
    if (
        goal.intent == "goal"
        and memory.said["goal"] > 1
        and options
        and (option := nearest(options, memory.goal, memory))
    ):
        return goal.worded(sentence(lines.CHOOSE.format(option)), gives={})
    return goal


def _to_specific(asked: list[Question], reply: str, memory: CallerMemory) -> Answer | None:
    answers = [answer for one in asked if not one.is_general and (answer := _to_question(one, reply, memory))]
    if any(one.has(cues.OPEN_QUESTION) for one in asked) and not memory.said["goal"]:
        answers = [answer for answer in answers if answer.facts and answer.intent == "answers" and not answer.doubt]
    if answers and not memory.said["goal"] and not _is_plainly_asked(asked, answers, memory):
        return state_goal(memory)
    return _merged(answers, memory) if answers else None


def _is_plainly_asked(asked: list[Question], answers: list[Answer], memory: CallerMemory) -> bool:
    """Whatever else it makes of an opening question, a caller says why it called."""
    if any(one.intent == "goal" or one.turn.press for one in answers):
        return True
    is_a_request = any(one.has(cues.REQUEST) or one.has(cues.WH_QUESTION) for one in asked)
    is_a_menu = not is_a_request and any(options_in(one.text) for one in asked) and any(one.facts for one in answers)
    agrees_to_nothing = any(one.intent == "confirms" for one in answers) and not memory.given
    return not (is_a_menu or agrees_to_nothing or all(one.doubt for one in answers))


def _merged(answers: list[Answer], memory: CallerMemory) -> Answer:
    """Of several questions the last matters most, but an objection comes before all."""
    if objection := next((one for one in answers if one.intent in ("corrects", "changes", "declines")), None):
        return objection
    answers = list({(one.turn.id, *one.turn.gives_part.values()): one for one in answers}.values())
    answers = [one for one in answers if one.facts or not one.doubt] or answers[-1:]
    giving = [one for one in answers if one.facts]
    if not giving or any(one.turn.press for one in giving):
        return next((one for one in answers if one.is_final), (giving or answers)[-1])
    merged = giving[0]
    if len(giving) > 1:
        gives = {name: value for one in giving for name, value in one.turn.gives.items()}
        parts = {name: part for one in giving for name, part in one.turn.gives_part.items()}
        whole = sentence(statement_of([memory.fact(name, value) for name, value in gives.items()]))
        words = " ".join(one.turn.words for one in giving) if parts else whole
        merged = merged.worded(words, gives=gives, gives_part=parts, keep=())
    first = answers[0]
    if first.facts or first.intent not in ("confirms", "accepts", "answers"):
        return merged
    return merged.worded(f"{first.turn.words} {merged.turn.words}", intent=first.intent)


def _to_question(question: Question, reply: str, memory: CallerMemory) -> Answer | None:
    if question.has(cues.WHAT_IS_WRONG):
        if memory.disputed:
            return stating([memory.fact(name) for name in memory.disputed], "answers")
        if (
            memory.given
            and not cues.ABOUT_AN_ACCOUNT.search(simplified(memory.goal))
            and not wanted_by(question, memory, guess=False)
        ):
            return saying(YES, lines.NOTHING_WRONG, "confirms", question.text)
    if offer := to_slots(question, reply, memory):
        return offer
    options = [] if question.has(cues.CONFIRMATION) else options_in(question.text)
    if not options and _is_polar(question, memory):
        return to_polar(question, reply, memory)
    wanted = wanted_by(question, memory, guess=not options) or _to_spell(question, memory)
    has_a_kind = any(one.topic and (one.topic.kinds or one.topic.identifies) for one in wanted)
    if not options and not has_a_kind and (question.has(cues.WH_QUESTION) or question.has(cues.REQUEST)):
        options = options_beside(question, reply)
    if options and (picked := to_options(options, wanted, question, memory)):
        return picked
    # A recogniser may garble a list of options, and leave the caller's own in it.
    wanted = wanted or [Wanted(fact, fact.topic) for fact in _choices_in(question, memory)[:1]]
    if not wanted and question.has(cues.NOT_UNDERSTOOD):
        return None
    return to_request(wanted, question, reply, memory)


def _choices_in(question: Question, memory: CallerMemory) -> list[KnownFact]:
    choices = (fact for fact in memory.facts if fact.kind.name in ("choice", "text") and fact.truth is None)
    return [fact for fact in choices if not fact.identifies and fact.kind.said_in(fact.value, question.text)]


def _is_polar(question: Question, memory: CallerMemory) -> bool:
    """Also where it is put as a statement, as in "Thursday at ten?" and "Please confirm that your number is ..."."""
    if question.is_polar or question.has(cues.WH_QUESTION):
        return question.is_polar
    heard = read_back_in(question.text, memory)
    states_a_value = any(not fact.is_own_name for fact in (*heard.right, *heard.wrong))
    if question.has(cues.REQUEST):
        return question.has(cues.CONFIRMATION) or (states_a_value and "confirm" in question.words)
    return states_a_value or (any(map(question.has, _POLAR_CUES)) and not wanted_by(question, memory))


def _to_spell(question: Question, memory: CallerMemory) -> list[Wanted]:
    """What "Can you spell that?" refers to."""
    if not question.has(cues.SPELLING):
        return []
    parts = memory.last.turn.gives_part if memory.last else {}
    facts = [memory.fact(name) for name in memory.last_given] or memory.about("name")[:1]
    return [Wanted(fact, part=parts.get(fact.name, "")) for fact in facts]
