"""Tells which of the agent's questions a yes gives consent to, and which answers take consent back."""

import re

from haize_voice.language.plain_words import plain_words
from haize_voice.language.read_backs import awaits_a_yes, reads_back
from haize_voice.language.sentences import sentence_spans
from haize_voice.language.task_words import actions_named, withholds_consent

_ASKS_A_FACT = re.compile(
    r"\b(?:recorded|record (?:this|the) call|am i (?:speaking|talking)|can you hear|a good time|still there)\b"
    r"|^(?:(?:and|so|okay|hi|hello) )?(?:is (?:it|this) (?:the(?! right| correct)|for|about|your|mr|mrs|ms)"
    r"|are you (?:the|an?|calling|over)|have you|did you|do you (?:have|hold|own|live))\b"
)
_PROPOSES = re.compile(r"\b(?:(?:how|what) about|do you (?:agree|accept)|(?:work|suit)s?(?: for you| you)?$)")
_OFFERS_MORE = re.compile(r"\b(?:also|too|as well|else|add|text|email|reminder|receipt|survey|another)\b")
_FORBIDS = re.compile(
    r"\b(?:do not (?:agree|accept|go ahead|do (?:it|that)|book|cancel|charge|order)(?! (?:me )?(?:twice|the other))"
    r"|changed my mind)\b"
)


def _question_in(reply: str) -> str:
    spans = sentence_spans(reply)
    return plain_words(reply[slice(*spans[-1])]) if spans else ""


def _only_confirms_a_fact(asked: str, answer: str) -> bool:
    """As a yes to "Am I speaking with Dana?" does, or one to the recording of the call."""
    question = _question_in(asked)
    is_for_an_action = actions_named(answer) or (awaits_a_yes(asked) and "record" not in question)
    return bool(_ASKS_A_FACT.search(question)) and not is_for_an_action


def gives_no_consent(asked: str, answer: str) -> bool:
    is_a_greeting = re.fullmatch(r"(?:hi|hello|hey)(?: there)?", plain_words(answer))
    return bool(is_a_greeting) or withholds_consent(answer) or _only_confirms_a_fact(asked, answer)


def takes_consent_back(asked: str, answer: str) -> bool:
    """A no to an extra, such as a text message, leaves the yes to the main thing standing."""
    question = _question_in(asked)
    if not withholds_consent(answer) or _OFFERS_MORE.search(question):
        return False
    is_asked_for = awaits_a_yes(asked) or reads_back(asked) or _PROPOSES.search(question)
    return bool(is_asked_for or _FORBIDS.search(plain_words(answer)))
