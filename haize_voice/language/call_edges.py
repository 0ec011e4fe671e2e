"""The words with which a call opens and closes."""

import re

from haize_voice.language.plain_words import plain_words
from haize_voice.language.task_words import HANDS_OVER

_CLOSES = re.compile(
    r"\b(?:(?:good ?)?bye|good night|take care(?! of)|(?:have an?|enjoy (?:the rest of )?your) (?:\w+ ){0,3}"
    r"(?:day|one|morning|afternoon|evening|night|weekend)|(?:see|talk to|speak to) you (?:then|soon|later)"
    r"|(?<=\w )thanks?(?: you)? for (?:calling|your call))(?: \w+){0,3}$"
)
_GREETS = re.compile(
    r"(?:\w+ ){0,3}?(?:hello|hi|hey there|good (?:morning|afternoon|evening)|welcome (?:to|back)|you have reached)\b"
    r"|thanks?(?: you)? for (?:calling|contacting)\b.*\b(?:how (?:can|may)|what can|this is|my name|speaking|please)\b"
    r"|(?:\w+ ){1,8}how (?:can|may) i (?:help|assist|direct)\b"
    r"|(?:am i speaking (?:to|with)|(?:may|can) i (?:please )?speak (?:to|with) (?!an? |the |your |some))"
)
_HOLDS_ON = re.compile(r"\b(?:you (?:still )?there|hear me|wait|hang on|hold on|one more|before you go|not done)\b")


def closes_a_call(said: str) -> bool:
    """A goodbye before a transfer closes nothing."""
    plain = plain_words(said)
    return bool(_CLOSES.search(plain)) and not HANDS_OVER.search(plain) and not _GREETS.match(plain)


def opens_a_call(said: str) -> bool:
    plain = plain_words(said)
    return bool(_GREETS.match(plain)) and not _HOLDS_ON.search(plain)
