"""Answers a yes-or-no question from the caller's goal and facts."""

import re

from haize_voice.call.goal.answer import Answer, saying
from haize_voice.call.goal.confirming import to_read_back
from haize_voice.call.goal.giving import stating
from haize_voice.call.goal.matching import wanted_by
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.call.goal.read_back import read_back_in
from haize_voice.call.goal.requests import to_request
from haize_voice.call.goal.stating_goal import state_goal
from haize_voice.language.asking import cues, lines
from haize_voice.language.asking.questions import Question
from haize_voice.language.asking.topics import simplified, telling_words, with_synonyms
from haize_voice.language.kinds import KINDS
from haize_voice.language.written_forms import find_amounts
from haize_voice.model.case import NO
from haize_voice.model.transcript import Intent

_LEAST_SIMILARITY_TO_GOAL = 0.5
_LEAST_SIMILARITY_TO_FACT = 0.55


def to_polar(question: Question, reply: str, memory: CallerMemory) -> Answer:
    heard, in_question = read_back_in(reply, memory), read_back_in(question.text, memory)
    confirms, is_offer = question.has(cues.CONFIRMATION), question.has(cues.OFFERS)
    if not (memory.given and confirms) and (known := _identity(question, memory) or _truth(question, memory)):
        return known
    if not confirms and not in_question.right and (given := _has_it(question, reply, memory)):
        return given
    is_wanted = _serves_goal(question, memory)
    is_aside = (question.has(cues.EXTRA) or question.has(cues.HANDOVER)) and not is_wanted and not confirms
    assents = question.has(cues.ASSENTS) and not is_aside and not question.has(cues.DENIES)
    acts_on_it = question.has(cues.WILL_ACT) and memory.given and (is_wanted or question.has(cues.ON_THAT))
    goes_ahead = question.has(cues.GO_AHEAD) or acts_on_it or (is_offer and is_wanted and (heard.right or heard.wrong))
    goes_ahead = goes_ahead or bool(confirms and memory.given and cues.RESTATES.search(simplified(reply)))
    checks = any(not fact.is_own_name for fact in (*in_question.right, *in_question.wrong))
    if not is_aside and (goes_ahead or checks or confirms or (assents and (heard.wrong or heard.right[1:]))):
        return to_read_back(heard, question.text, bool(goes_ahead), memory)
    if (side := _side_of(question.words)) is not None:
        return saying("history", lines.YES if side == is_returning(memory) else lines.NO, "answers")
    if assents:
        return saying("accepts", lines.YES, "accepts")
    if is_wanted and not memory.is_finished:
        if not memory.said["goal"]:
            goal = state_goal(memory)
            return goal.worded(f"{lines.YES} {goal.turn.words}")
        return saying("accepts", lines.ACCEPT if is_offer else lines.YES, "accepts")
    is_sure = is_aside or memory.is_finished or question.has(cues.DENIES) or (is_offer and find_amounts(question.text))
    wanted = [] if is_sure else wanted_by(question, memory, guess=False)
    if any(one.fact and one.fact.identifies and not memory.given[one.fact.name] for one in wanted):
        return to_request(wanted, question, reply, memory)  # A request that we did not know for one.
    if not memory.has_begun and (is_offer or not is_sure):
        return state_goal(memory)
    doubt = "" if is_sure else question.text
    return Answer(memory.named[NO], doubt) if is_offer or is_aside else saying("denies", lines.NO, "answers", doubt)


def is_returning(memory: CallerMemory) -> bool:
    for fact in memory.facts:
        side = _side_of(f"{fact.words if fact.truth is not None else simplified(fact.value)} customer")
        if side is not None:
            return side == (fact.truth is not False)
    return bool(memory.about("id", "pin") or cues.ABOUT_AN_ACCOUNT.search(simplified(memory.goal)))


def _side_of(words: str) -> bool | None:
    """True for words about a returning customer, and False for a new one."""
    return False if cues.NEWCOMER.search(words) else True if cues.RETURNING.search(words) else None


def _serves_goal(question: Question, memory: CallerMemory) -> bool:
    goal = simplified(memory.goal)
    if question.has(cues.HANDOVER):
        return bool(cues.PERSON.search(goal))
    if question.has(cues.EXTRA) and not cues.EXTRA.search(goal):
        return False
    asked = telling_words(question.core) - telling_words("today calling help about shall should")
    choices = (simplified(fact.said) for fact in memory.facts if fact.kind.name == "choice")
    shared = asked & with_synonyms(telling_words(" ".join([goal, *choices])))
    # To cancel an appointment is not to book one, however many words they share.
    if cues.UNDOES.search(question.core) and not cues.UNDOES.search(goal):
        return False
    return 2 * len(shared) >= len(asked) > 0 or memory.similarity(question.core, [goal])[0] >= _LEAST_SIMILARITY_TO_GOAL


def _has_it(question: Question, reply: str, memory: CallerMemory) -> Answer | None:
    """To "Do you have your member ID?", people give it."""
    if not question.has(cues.MAY_ASK_FOR_A_FACT):
        return None
    wanted = wanted_by(question, memory, guess=False)
    if any(one.fact and one.fact.identifies for one in wanted):
        return to_request(wanted, question, reply, memory)
    if any(one.fact or (one.topic and one.topic.name in ("day", "time")) for one in wanted):
        return (
            None
            if question.has(cues.ASSENTS) and not question.has(cues.WISH)
            else to_request(wanted, question, reply, memory)
        )
    lacks = wanted and wanted[0].topic and wanted[0].topic.identifies
    return saying("lacks", lines.NO_SUCH_THING, "lacks", question.text) if lacks else None


def _truth(question: Question, memory: CallerMemory) -> Answer | None:
    """From a fact that is itself a yes or a no."""
    truths = [fact for fact in memory.facts if fact.truth is not None]
    scores = memory.similarity(question.core, [fact.words for fact in truths]) if truths else []
    for score, fact in sorted(zip(scores, truths, strict=True), key=lambda each: -each[0]):
        sides = [_side_of(words) for words in (question.words, f"{fact.words} customer")]
        if None not in sides or fact.qualifiers & telling_words(question.core) or score >= _LEAST_SIMILARITY_TO_FACT:
            is_yes = fact.truth == (None in sides or sides[0] == sides[1])
            intent: Intent = "answers" if not question.has(cues.OFFERS) else "accepts" if is_yes else "refuses"
            return stating([fact], intent, lines.YES if is_yes else lines.NO)
    return None


def _identity(question: Question, memory: CallerMemory) -> Answer | None:
    own = next((fact for fact in memory.about("name", "first_name") if fact.is_own_name or fact.about != "name"), None)
    if not own or own.name in memory.conduct.withholds or not (asked := cues.ASKS_WHO.search(question.words)):
        return None
    who = asked["who"] or asked["there"]
    if any(KINDS["name"].said_in(word, who, memory.by_voice) for word in own.value.split() if len(word) > 2):
        return stating([own], "answers", lines.SPEAKING.format(own.said))
    names_someone = re.search(rf"\b{re.escape(who.split()[0].title())}\.? [A-Z][a-z]", question.text)
    return stating([own], "answers", lines.SOMEONE_ELSE.format(own.said), question.text) if names_someone else None
