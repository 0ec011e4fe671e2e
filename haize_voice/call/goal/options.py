"""Picks among the options that an agent lists, in words or on the keypad."""

import re
from collections.abc import Sequence
from itertools import chain

from haize_voice.call.goal.answer import Answer, saying
from haize_voice.call.goal.confirming import to_read_back
from haize_voice.call.goal.giving import give, stating
from haize_voice.call.goal.matching import Wanted
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.call.goal.picking import in_picking_manner
from haize_voice.call.goal.read_back import read_back_in
from haize_voice.call.goal.slots import facts_for, listed_slots
from haize_voice.call.goal.stating_goal import state_goal
from haize_voice.call.goal.yes_no import is_returning, to_polar
from haize_voice.language.asking import cues, lines
from haize_voice.language.asking.known_fact import KnownFact, sentence
from haize_voice.language.asking.questions import Question, key_menu, questions_in
from haize_voice.language.asking.topics import TOPICS, simplified, telling_words, topic_in, with_synonyms
from haize_voice.language.kinds.times import part_of_day
from haize_voice.language.prompt_tasks import as_task
from haize_voice.language.task_words import actions_named
from haize_voice.model.case import GOAL, NO

_LEAST_SIMILARITY = 0.33
_SHARED_WORD_BONUS, _SYNONYM_BONUS = 0.3, 0.05
_ASKED_NOUN = re.compile(
    r"\b(?:which|what|the|your) (?:(?:kind|type|sort) of )?([a-z]+)(?= (?:would|do|you|are|is)\b|$)"
)


def to_options(options: list[str], wanted: list[Wanted], question: Question, memory: CallerMemory) -> Answer | None:
    """None where the options are facts to give, or where the caller has yet to ask for its own value."""
    if are_tasks(options) and not _own(options, memory):
        return _to_menu(options, memory)
    is_a_request = question.has(cues.WH_QUESTION) or question.has(cues.REQUEST)
    if not is_a_request and not all(topic_in(simplified(option)) for option in options):
        wanted = [one for one in wanted if one.fact and one.fact.kind.name == "choice"]  # "Status, or a new address?"
    asked = next((one.fact for one in wanted if one.fact), None)
    if (own := _own(options, memory, question)) and (
        not memory.given[own[1].name] or asked is None or asked.topic == own[1].topic
    ):
        memory.offered[own[1].name] = options
        return in_picking_manner(give([Wanted(own[1])], "", memory), own[0], options, memory)
    if option := _implied(options, memory):
        gives = {name_for(options, [], question, memory): option} if cues.DELIVERS.search(simplified(option)) else {}
        return saying("option", sentence(option), "answers", gives=gives)
    if asked and asked.identifies and question.has(cues.OFFERS):  # "Would you like that by text or email?"
        asked = None
    elif (asked and not (memory.given[asked.name] and (asked.is_chosen or asked.about == "service"))) or (
        not asked
        and wanted
        and all(one.topic and one.topic.identifies for one in wanted)
        and not question.has(cues.WISH)
    ):
        return None
    option = nearest(options, asked.said if asked else memory.goal, memory)
    if not asked and not memory.said["goal"] and (option or not memory.given):
        return state_goal(memory)
    if not asked and option is None and question.has(cues.EXTRA):
        return Answer(memory.named[NO])
    option = option or options[0]
    name = asked.name if asked else name_for(options, wanted, question, memory)
    memory.offered[name] = options
    turn_id = "option" if asked is None else f"option.{name}"
    return saying(turn_id, sentence(lines.CHOOSE.format(option)), "chooses", question.text, gives={name: option})


def to_key_menu(reply: str, memory: CallerMemory) -> Answer | None:
    if not (menu := key_menu(reply)):
        return None
    keys = {label: key for key, label in menu.items()}
    labels, asked = list(keys), [one for one in questions_in(reply) if not key_menu(one.text)]
    no = next((keys[label] for label in labels if cues.NO_KEY.search(label)), None)
    yes = next((keys[label] for label in labels if cues.YES_KEY.search(label) and keys[label] != no), None)
    if yes and (memory.given or len(menu) <= 2) and not _implied(labels, memory):
        if asked and asked[-1].is_polar:
            answer = to_polar(asked[-1], reply, memory)
        else:
            answer = to_read_back(read_back_in(reply, memory), reply, False, memory)
        key = yes if answer.turn.words.startswith("Yes") and answer.intent != "changes" else no
        return answer.pressing(key) if key else answer
    if own := _own(labels, memory):
        return stating([own[1]], "answers").pressing(keys[own[0]])
    if label := _implied(labels, memory):
        return saying("option", label, "answers").pressing(keys[label])
    if slots := listed_slots(labels[0]):
        return stating(facts_for(slots[0], memory), "chooses").pressing(keys[labels[0]])
    label = nearest(labels, memory.goal, memory)
    if asked and (label is None or len(menu) == 1):  # "What is your name? Or press 0 for an operator."
        return None
    if label:
        return saying(GOAL, label, "goal", reply).pressing(keys[label])
    return saying("option", labels[0], "chooses", reply).pressing(keys[labels[0]]) if len(menu) > 1 else None


def nearest(options: Sequence[str], meant: str, memory: CallerMemory) -> str | None:
    stems = [telling_words(simplified(option)) for option in options]
    own, common = telling_words(simplified(meant)), set.intersection(*stems) if len(stems) > 1 else set()
    scores = [
        similarity
        + _SHARED_WORD_BONUS * bool(each & own - common)
        + _SYNONYM_BONUS * bool(each & with_synonyms(own) - common)
        for similarity, each in zip(memory.similarity(meant, options), stems, strict=True)
    ]
    return options[scores.index(max(scores))] if max(scores) >= _LEAST_SIMILARITY else None


def are_tasks(options: Sequence[str]) -> bool:
    """As in a menu of what the agent can do."""
    return 2 * sum(bool(as_task(simplified(option))) for option in options) >= len(options) > 0


def _to_menu(options: list[str], memory: CallerMemory) -> Answer:
    """It takes up the agent's own words only once its own have failed, and never those for another kind of action."""
    goal, wanted = state_goal(memory), actions_named(memory.goal)
    fitting = [one for one in options if not (wanted and (named := actions_named(one))) or named & wanted]
    is_failing = goal.intent == "goal" and memory.last is not None and memory.last.intent == "goal"
    task = nearest(fitting, memory.goal, memory) if is_failing and fitting else None
    return goal.worded(sentence(lines.CHOOSE.format(task)), gives={}) if task else goal


def _own(
    options: Sequence[str], memory: CallerMemory, question: Question | None = None
) -> tuple[str, KnownFact] | None:
    """The option that is one of the caller's facts. The question may say which, as "From checking or savings?" does."""
    direction = re.match(r"(?:(from)|(?:in)?to)\b", question.words) if question else None
    end = direction and ("origin" if direction[1] else "destination")

    def rank(fact: KnownFact) -> tuple[bool, bool, int]:
        is_asked = bool(end and telling_words(end) & fact.qualifiers)
        return not is_asked, fact.name not in memory.disputed, memory.given[fact.name]

    for fact in sorted(memory.facts, key=rank):
        for option in sorted(options, key=len):
            if fact.truth is None and not fact.identifies and fact.kind.said_in(fact.value, option, memory.by_voice):
                return option, fact
    # In "Heron, Cedar or Falcon Island", the last word belongs to all three.
    head = options[-1].split()[-1] if options else ""
    named = {f"{option.split()[-1]} {head}".casefold(): option for option in options[:-1]}
    own = (fact for fact in memory.facts if fact.value.casefold() in named and not fact.identifies)
    return next(((named[fact.value.casefold()], fact) for fact in own), None)


def _implied(options: Sequence[str], memory: CallerMemory) -> str | None:
    """One that follows from the facts, as the morning does from 10 AM."""
    words = {option: simplified(option) for option in options}
    all_words = " , ".join(words.values())
    if cues.RETURNING.search(all_words) and "new" in all_words.split():
        return next((one for one in options if bool(cues.RETURNING.search(words[one])) == is_returning(memory)), None)
    wanted = ["english", "yourself"]
    wanted += [part_of_day(fact.value) for fact in memory.facts if fact.kind.name == "time"]
    if memory.about("address") and not cues.COLLECTS.search(simplified(memory.goal)):
        wanted += ["delivery", "delivered"]
    return next((option for word in wanted for option in options if word in words[option].split()), None)


def name_for(options: Sequence[str], wanted: list[Wanted], question: Question, memory: CallerMemory) -> str:
    """What to record a choice as, where no fact covers it."""
    listed = {option.lower() for option in options}
    topics = [*(one.topic for one in wanted if one.topic), *(one for one in TOPICS.values() if listed & {*one.options})]
    unused = (topic.name for topic in topics if topic.name not in memory.values and not topic.identifies)
    nouns = (word for word in _ASKED_NOUN.findall(question.core) if telling_words(word) and word not in memory.values)
    return next(
        chain(unused, nouns), "_or_".join(sorted(simplified(option).replace(" ", "_") for option in options[:2]))
    )
