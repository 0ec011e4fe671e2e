"""Compares what an agent reads back with what the caller means."""

import re
from dataclasses import dataclass, field

from haize_voice.call.goal.memory import CallerMemory
from haize_voice.language.asking import cues
from haize_voice.language.asking.known_fact import KnownFact
from haize_voice.language.asking.questions import plain_sentences
from haize_voice.language.asking.topics import simplified, telling_words, with_synonyms
from haize_voice.language.kinds import KINDS
from haize_voice.language.written_forms import normalise

_SPELT_KINDS = ("name", "email", "address", "choice", "text")
_LONGEST_ECHO_WORDS = 12


@dataclass
class ReadBack:
    right: list[KnownFact] = field(default_factory=list)
    wrong: list[KnownFact] = field(default_factory=list)


def read_back_in(text: str, memory: CallerMemory) -> ReadBack:
    found = ReadBack()
    goal = simplified(memory.goal)
    if cues.ABOUT_AN_ACCOUNT.search(goal):  # The booking that it wants to change is not what it asked for.
        text = " ".join(each for each in plain_sentences(text) if not cues.ON_RECORD.search(simplified(each)))
    # An agent may assume a choice that it never asked about.
    is_choosing = any(memory.given[fact.name] for fact in memory.facts if fact.is_chosen) and not cues.UNDOES.search(
        goal
    )
    for fact in memory.facts:
        if fact.truth is None and (memory.given[fact.name] or (fact.is_chosen and is_choosing)):
            said = _said_in(fact, text, memory)
            # Speech does not carry spelling, so after one correction what still sounds odd may be our own mishearing.
            is_spelt = fact.kind.name in _SPELT_KINDS and not (fact.kind.name == "choice" and said is False)
            if said:
                found.right.append(fact)
            elif said is False and not (memory.by_voice and is_spelt and memory.corrected[fact.name]):
                found.wrong.append(fact)
    if not found.right and not found.wrong and len(memory.last_given) == 1 and _is_echo(text):
        fact = memory.fact(memory.last_given[0])
        is_absent = not telling_words(simplified(fact.said)) & telling_words(simplified(text))
        if fact.kind.name in ("choice", "name") and is_absent and not (memory.by_voice and memory.corrected[fact.name]):
            found.wrong.append(fact)
    return found


def _is_echo(text: str) -> bool:
    words = simplified(text)
    return bool(re.search(r"\b(?:did you say|i heard|you said)\b", words)) and len(words.split()) <= _LONGEST_ECHO_WORDS


def _said_in(fact: KnownFact, text: str, memory: CallerMemory) -> bool | None:
    if fact.kind.name == "quantity":
        if _is_only_its_number(fact, text, memory):
            return True
        text = _counts_in(fact, text, memory)
    said = fact.kind.said_in(fact.value, text, memory.by_voice)
    if said or not text:
        return said
    others = [other for other in memory.facts if other.name != fact.name]
    if said is None:
        return False if fact.kind.name in ("choice", "name") and _names_a_rival(fact, text, others, memory) else None
    rivals = [
        value
        for value in fact.kind.find(text)
        if not any(
            other.kind.said_in(other.value, value, memory.by_voice) or (len(value) > 3 and value in other.value)
            for other in others
            if other.kind.name != "quantity" or fact.kind is other.kind
        )
    ]
    if fact.about == "birth":  # An appointment's date is no attempt at it.
        rivals = [
            value
            for value in rivals
            if value[:4].isdecimal()
            and abs(int(value[:4]) - int(fact.value[:4] if fact.value[:4].isdecimal() else 0)) < 25
        ]
    is_at_issue = (
        fact.kind.name != "code"
        or fact.name in memory.last_given
        or _is_named(fact, text)
        or any(value[:2] == fact.value[:2] or value[-2:] == fact.value[-2:] for value in rivals)
    )
    return False if rivals and is_at_issue else None


def _is_only_its_number(fact: KnownFact, text: str, memory: CallerMemory) -> bool:
    """However it is worded. A small number may be there by chance."""
    number = fact.value.split()[0]
    is_shared = any(number in re.findall(r"\d+", other.said) for other in memory.facts if other.name != fact.name)
    return len(number) > 1 and not is_shared and number in KINDS["quantity"].find(text)


def _is_named(fact: KnownFact, text: str) -> bool:
    return bool(telling_words(fact.words) & telling_words(simplified(text)))


def _counts_in(fact: KnownFact, text: str, memory: CallerMemory) -> str:
    """Only the numbers that count this thing: a read-back has others."""
    counted = with_synonyms(fact.qualifiers) | telling_words(simplified(fact.value))
    is_party = bool(counted & telling_words("people"))
    if not counted and fact.about != "count":
        counted = telling_words(fact.words)
    elif not counted:
        counted = telling_words(
            simplified(
                " ".join([memory.goal, "quantity", *(one.value for one in memory.facts if one.kind.name == "choice")])
            )
        )
    words, counts = normalise(text).split(), []
    for index, word in enumerate(words):
        before, after = " ".join(words[max(index - 2, 0) : index]), words[index + 1 : index + 2]
        is_led = before.endswith((" of", " is", " for")) and telling_words(before) & counted
        is_for = (
            is_party
            and before.endswith("for")
            and after not in (["am"], ["pm"], ["o'clock"], ["nights"], ["days"], ["dollars"])
        )
        if word.isdecimal() and len(word) < 7 and (telling_words(" ".join(after)) & counted or is_led or is_for):
            counts.append(word)
    is_alone = (
        memory.last_given == (fact.name,) and len(KINDS["quantity"].find(text)) == 1 and not KINDS["time"].find(text)
    )
    return " and then ".join(counts) or (text if is_alone else "")


def _names_a_rival(fact: KnownFact, text: str, others: list[KnownFact], memory: CallerMemory) -> bool:
    """Another of the options that this value was listed among."""
    choice, listed = KINDS["choice"], [*(fact.topic.options if fact.topic else ()), *memory.offered.get(fact.name, ())]
    known = " , ".join(one.said for one in (fact, *others))
    return any(choice.said_in(option, text) and not choice.said_in(option, known) for option in listed)
