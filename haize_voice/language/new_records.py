"""Tells talk of a new booking, order or claim from talk of one that was there before the call."""

import re

from haize_voice.language.plain_words import plain_words
from haize_voice.language.task_words import announcement_in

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
    rf" (?:\w+ ){{0,2}}{_RECORD}|\b(?:am i|are we|is \w+(?: \w+)?) (?:booked|scheduled)\b"
)
_OF_AN_OLD_ONE = re.compile(
    r"\b(?:already|currently|existing|other|previous\w*|earlier|was|were|also|chang\w+|mov(?:e|ed)|updat\w+|cancel\w*"
    r"|renew\w*|balance|on file)\b"
)
_REFERENCE = re.compile(rf"\b(?:(?:{_RECORD}|confirmation|reference) (?:number|code|id)|reference) is\b")
_MAKES_ONE = re.compile(rf"(?:book|reserve|schedule)\b|(?:create|make|place|file|submit|open|new) .*{_RECORD}")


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
