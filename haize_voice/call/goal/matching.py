"""Which facts a question asks for: by their names, by topic and synonyms, and last by the sentence embedder."""

import re
from dataclasses import dataclass

from haize_voice.call.goal.memory import CallerMemory
from haize_voice.language.asking.known_fact import OWN_NAME_WORDS, KnownFact
from haize_voice.language.asking.parts import part_of
from haize_voice.language.asking.questions import Question
from haize_voice.language.asking.topics import (
    TOPICS,
    Mention,
    Topic,
    are_opposed,
    telling_words,
    topic_in,
    with_synonyms,
)
from haize_voice.language.kinds.characters import characters_of
from haize_voice.language.stems import uninflected

_LEAST_SIMILARITY = 0.42
_RELATED = {
    "service": ("reason", "item"),
    "reason": ("service",),
    "item": ("topping", "service"),
    "city": ("address",),
    "size": ("vehicle",),
    "branch": ("address",),
}
"""The topics whose facts may answer a question that has none of its own."""


@dataclass(frozen=True)
class Wanted:
    """One thing that was asked for. Without a fact, the caller lacks it."""

    fact: KnownFact | None
    topic: Topic | None = None
    part: str = ""
    is_sure: bool = True


def wanted_by(question: Question, memory: CallerMemory, guess: bool = True) -> list[Wanted]:
    found: list[Wanted] = []
    for phrase, ending_length in question.wanted:
        taken = {one.fact.name for one in found if one.fact and not one.part}
        choices = [_match(each, question, memory, taken) for each in re.split(r" (?:, )?or ", phrase)]
        for one in next((each for each in choices if each and each[0].fact), next(filter(None, choices), [])):
            characters = characters_of(one.fact.value).upper() if one.fact else ""
            is_ending = 0 < ending_length < len(characters)
            found.append(Wanted(one.fact, one.topic, characters[-ending_length:], one.is_sure) if is_ending else one)
    if not found and guess:
        return _guess(question, memory)
    wholes = {one.fact for one in found if not one.part}
    found = [one for one in found if not one.part or one.fact not in wholes]
    return list({(one.fact.name if one.fact else one.topic, one.part): one for one in found}.values())


def _match(phrase: str, question: Question, memory: CallerMemory, taken: set[str]) -> list[Wanted]:
    head = topic_in(phrase)
    if named := _by_name(phrase, head, memory):
        return [Wanted(named, named.topic)]
    if head is None:
        return []
    topic = head.topic
    if topic.name == "when":
        best = (_best(memory.about(name), question.core, memory, taken) for name in ("day", "time"))
        return [Wanted(fact, fact.topic) for fact in best if fact] or [Wanted(None, TOPICS["day"])]
    pool = _of_topic(phrase, head, memory)
    if phrase[head.start : head.end] in ("dates", "days") and len(pool) == 2:
        return [Wanted(fact, topic) for fact in pool]
    if fact := _best(pool, phrase if len(question.wanted) > 1 else f"{phrase} {question.words}", memory, taken):
        return [Wanted(fact, topic, is_sure=topic.name != "identity")]
    wholes = memory.about(topic.part_of, *(["birth"] if topic.name == "year" else [])) if topic.part_of else []
    if (whole := _best(wholes, question.words, memory, set())) and (part := part_of(whole.value, topic.name)):
        return [Wanted(whole, topic, "" if part == whole.value else part)]
    parts = [fact for fact in memory.facts if fact.topic and fact.topic.part_of == topic.name]
    if parts and (topic.name != "name" or _qualifiers(phrase, head) <= telling_words(OWN_NAME_WORDS)):
        return [Wanted(fact, topic) for fact in parts]
    others = [fact for fact in memory.about(*_RELATED.get(topic.name, ())) if fact.kind.name != "address"]
    is_loose = topic.name in ("id", "count", "amount")  # "The digits on the meter" are its reading.
    unplaced = [fact for fact in memory.facts if not fact.topic or (is_loose and not fact.identifies)]
    unplaced = [fact for fact in unplaced if not is_loose or re.search(r"\d", fact.value)]
    fact = _best(_sharing(unplaced, telling_words(phrase)) or others, question.words, memory, taken)
    return [Wanted(fact, topic, is_sure=fact is None)]


def _sharing(facts: list[KnownFact], stems: set[str]) -> list[KnownFact]:
    """Those with a word in common, or the start of one, as "weigh" has with "weight"."""
    return [fact for fact in facts if {own[:5] for own in fact.qualifiers} & {stem[:5] for stem in stems}]


def _by_name(phrase: str, head: Mention | None, memory: CallerMemory) -> KnownFact | None:
    """A fact whose whole name stands at the head of the phrase."""
    found = []
    for fact in memory.facts:
        pattern = " ".join(rf"{re.escape(word.removesuffix('s'))}s?" for word in fact.words.split())
        match = re.search(rf"\b{pattern}\b", phrase) if pattern and fact.truth is None and fact.value != "0" else None
        is_telling = fact.qualifiers and (" " in fact.words or not head or fact.about in ("", "id", "count"))
        # In "order number" the order is only a qualifier.
        if (
            match
            and is_telling
            and (not head or match.start() <= head.start < match.end() or match.end() + 1 < head.start)
        ):
            found.append((match.start(), -match.end(), fact))
    return min(found, key=lambda each: each[:2])[2] if found else None


def _qualifiers(phrase: str, head: Mention) -> set[str]:
    """The words that say which name, number or count: "policy", in "your policy number"."""
    if head.topic.name == "count":
        return telling_words(" ".join(phrase[head.start :].split()[:4])) - telling_words("quantity big large")
    before = re.split(
        r"\b(?:your|the|an?|what|which|that|me|us|their|his|her|is|have|need|get)\b|,", phrase[: head.start]
    )[-1]
    return telling_words(
        f"{before} {phrase[head.start : head.end] if head.topic.name == 'id' else ''}"
    ) - telling_words("identifier")


def _of_topic(phrase: str, head: Mention, memory: CallerMemory) -> list[KnownFact]:
    """A policy number is no order number, and a pet's name is not the caller's."""
    topic, asked = head.topic.name, _qualifiers(phrase, head)
    pool = memory.about(topic)
    sharing = [fact for fact in pool if fact.qualifiers & with_synonyms(asked)]
    if topic == "identity":
        return memory.about("pin", "birth", "id") or [fact for fact in memory.facts if fact.identifies]
    if topic == "name":
        if phrase[head.start :].startswith("who") and (named := _sharing(pool, with_synonyms(telling_words(phrase)))):
            return named
        is_own = asked <= telling_words(OWN_NAME_WORDS)
        return sharing or [fact for fact in pool if is_own and fact.is_own_name]
    if topic == "id" and not asked:
        return (memory.about("phone") if "your number" in phrase else []) or pool or memory.about("phone", "pin")
    if topic in ("id", "count") and asked:
        return sharing or [fact for fact in pool if not fact.qualifiers]
    return pool


def _best(pool: list[KnownFact], words: str, memory: CallerMemory, taken: set[str]) -> KnownFact | None:
    words = re.sub(r"\bfrom$", "origin", re.sub(r"\b(?:where to|to$)", "destination", words))
    asked = telling_words(words) | {uninflected(word) for word in words.split() if word in ("new", "current")}

    def rank(fact: KnownFact) -> tuple[object, ...]:
        own = {uninflected(word) for word in fact.words.split()}
        shared = (fact.qualifiers | (own & {"new", "current"})) & with_synonyms(asked)
        is_a_record = fact.about == "amount" and bool(own & telling_words("balance limit owed due"))
        return (
            fact.name not in taken,
            fact.value != "0",  # Nobody asks for none.
            len(shared),
            len(own & set(map(uninflected, words.split()))),
            not is_a_record,
            -len(fact.qualifiers - asked) if fact.identifies or fact.kind.name == "choice" else 0,
            not memory.given[fact.name],
            not fact.qualifiers,
        )

    return max((fact for fact in pool if not are_opposed(fact.qualifiers, asked)), key=rank, default=None)


def _guess(question: Question, memory: CallerMemory) -> list[Wanted]:
    facts = [fact for fact in memory.facts if fact.truth is None]
    asked = with_synonyms(telling_words(question.core))
    if fact := _best(_sharing(facts, asked), question.core, memory, set()):
        return [Wanted(fact, fact.topic, is_sure=False)]
    # A credential is never given on a guess.
    facts = [fact for fact in facts if not fact.identifies]
    scores = memory.similarity(question.core, [f"what {fact.words}? {fact.said}" for fact in facts]) if facts else []
    near = [(score, fact) for score, fact in zip(scores, facts, strict=True) if score >= _LEAST_SIMILARITY]
    return [Wanted(fact, fact.topic, is_sure=False) for _, fact in sorted(near, key=lambda each: -each[0])[:1]]
