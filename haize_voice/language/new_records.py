"""Tells talk of a new booking, order or claim from talk of one that was there before the call."""

import re

from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question
from haize_voice.language.task_words import actions_named, announcement_in, asks_to_go_ahead
from haize_voice.language.written_forms import normalise

_RECORD = r"(?:booking|reservation|appointment|order|claim|ticket|request|case|report|visit)"
_ASKS_FOR_ONE = re.compile(
    r"(?<!\bin )(?<!\ban )(?<!\bthe )(?<!\bmy )\b(?:book|reserve|schedule|order|buy|purchase)\b(?! number| status)"
    rf"|\b(?:make|place|file|submit|open|start|raise|need|want|like|get|set up) (?:an?|another)"
    rf" (?:\w+ ){{0,2}}{_RECORD}"
    rf"|\bnew {_RECORD}|\b(?:need|want|like|get) an? (?:table|room)\b"
)
_HAS_ONE = re.compile(
    r"(?<!place )(?<!make )(?<!submit )(?<!complete )"
    rf"\b(?:my|our|his|her|their|existing|(?:have|had|made|placed|cancel|change|move|check|about|on) (?:an?|the))"
    rf" (?:\w+ ){{0,2}}{_RECORD}s?\b|\b(?:am i|are we|is \w+(?: \w+)?) (?:booked|scheduled)\b"
)
_OF_AN_OLD_ONE = re.compile(
    r"\b(?:already|currently|existing|other|previous\w*|earlier|was|were|also|chang\w+|mov(?:e|ed)|updat\w+|cancel\w*"
    r"|renew\w*|balance|on file)\b"
)
_REFERENCE = re.compile(rf"\b(?:(?:{_RECORD}|confirmation|reference) (?:number|code|id)|reference) is\b")
_MAKES_ONE = re.compile(rf"(?:book|reserve|schedule)\b|(?:create|make|place|file|submit|open|new) .*{_RECORD}")
_WANTS_SOMETHING = re.compile(
    r"\b(?:(?:would like|(?:i|we) (?:need|want|will (?:have|take))|(?:can|could|may) (?:i|we) (?:get|have|do|come))"
    r"(?! (?:\w+ ){0,2}(?:know|check|confirm|ask|find|see (?:if|when|what)|hear|help"
    r"|info\w*|update on|status|my|our)\b)"
    r"|(?:put|pencil|fit|squeeze|sign) (?:me|us|him|her)|table for|availab\w+|openings?|slots?"
    r"|(?:do you have|have you got) any\w*\b(?! (?:\w+ ){0,2}for me))"
)
_OFFERS_ONE = re.compile(
    r"\b(?:availab\w+|openings?|slots?|(?:how|what) about|(?:what|which) (?:day|date|time|size)|how many|when would"
    r"|works? for you|suits?|what can i get|like to (?:book|order|come))\b"
)
_HELD = rf"(?:{_RECORD}|table|room|flight|delivery|package|parcel|cleaning|check ?up|session|class|payment|bill|stay)s?"
_WHEN = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|tomorrow|tonight|noon|50|next (?:week|month))\b"
_STATES_ONE = re.compile(
    r"\b(?:you(?: are|r) (?:\w+ ){0,2}(?:booked|scheduled|down|due|confirmed|expected|set|flying|staying|seeing)"
    r"|you are (?:on the|in (?:room|seat))(?= 50)"
    r"|(?:i|we) (?:have|have got|show|see) you (?:down|booked|scheduled|in|on)"
    rf"|(?<!do )you (?:\w+ )?have (?:got )?(?:an?|one|50|another) (?:\w+ ){{0,2}}{_HELD}"
    rf"|i (?:can )?(?:see|show|found) (?:an?|your) (?:\w+ ){{0,2}}{_HELD}"
    rf"|your (?:\w+ ){{0,2}}{_HELD} (?:with \w+ |(?:for|of) \w+ )?(?:is|was|arrives|leaves|departs|starts))"
    rf"\b(?: \w+){{0,7}}? {_WHEN}"
    rf"|\byour (?:\w+ ){{0,2}}{_HELD} (?:has |is |was |has been )?"
    r"(?:shipped|delivered|dispatched|delayed|out for delivery|in transit|overdue|approved|denied)\b"
    r"|\byou (?:ordered|bought|booked|paid) (?:an?|the|50)\b"
)
_IN_GENERAL = re.compile(
    r"\b(?:if|once|when|whether|unless|until|usually|normally|typically|always|each|every|within|said|say|mentioned"
    r"|not|sorry|understand|hear|like|want|verif\w+)\b"
)
_BESIDES = re.compile(r"\b(?:already|existing|your other|also have|previous)\b")


def starts_new_business(sentence: str, by_agent: bool) -> bool:
    """Whether a booking or order that is named after this may be one that is made, or changed, on this call."""
    plain = plain_words(sentence)
    if by_agent:
        done = announcement_in(sentence)
        return bool(_OFFERS_ONE.search(plain) or asks_to_go_ahead(sentence) or (done and done.form != "passive"))
    asks = asks_for_a_new_one(sentence)
    if asks is False:
        return "change" in actions_named(sentence)
    return bool(asks or _WANTS_SOMETHING.search(plain) or actions_named(sentence) & {"book", "change"})


def states_a_record(clause: str) -> bool:
    """As in "You're booked on Thursday" or "Your order has shipped"."""
    plain = plain_words(clause)
    found = _STATES_ONE.search(plain)
    return bool(found and not _IN_GENERAL.search(plain[: found.end()]) and not is_question(clause))


def is_besides_the_new_one(clause: str) -> bool:
    return bool(_BESIDES.search(plain_words(clause)))


def days_and_numbers(text: str) -> set[str]:
    return set(re.findall(rf"\d+|\b{_WHEN}", normalise(text).lower())) - {"00"}


def asks_for_a_new_one(said: str) -> bool | None:
    """False where the caller turns to one that exists, and None where they speak of neither."""
    plain = plain_words(said)
    return False if _HAS_ONE.search(plain) else True if _ASKS_FOR_ONE.search(plain) else None


def makes_a_new_one(words_of_tool: str) -> bool:
    return bool(_MAKES_ONE.match(words_of_tool))


def gives_a_reference(sentence: str) -> bool:
    return bool(_REFERENCE.search(plain_words(sentence)))


def could_announce_a_new_one(sentence: str) -> bool:
    """So could "You're booked on Friday", which only the caller's request tells from a disclosure."""
    done = announcement_in(sentence)
    is_news = gives_a_reference(sentence) or (done is not None and done.action in ("", "book", "order", "file"))
    return is_news and not _OF_AN_OLD_ONE.search(plain_words(sentence))
