"""The words with which a call opens and closes."""

import re
from collections.abc import Sequence

from haize_voice.language.plain_words import plain_words
from haize_voice.language.task_words import HANDS_OVER

IDLE_PROMPT = re.compile(r"(still|you|anyone|anybody) (there|with me|on the line)|you hear me|^hello\?$", re.I)
PERSONAL = re.compile(r"\b(?:i|you|your|we|our|my|please|hello|hi|thanks|this is)\b", re.IGNORECASE)
"""A line that holds one of these is speech, and no caption."""
FAREWELL = re.compile(r"\b(?:good)?bye\W*$", re.IGNORECASE)
GREETING = re.compile(r"\b(?:hello|hi|good (?:morning|afternoon|evening)|how (?:can|may) i)\b", re.IGNORECASE)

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
_SAYS_HELLO = re.compile(
    r"(?:\w+ ){0,3}?(?:hello|hi|hey there|good (?:morning|afternoon|evening))\b|welcome to|you have reached"
    r"|thanks?(?: you)? for (?:calling|contacting) (?!back|us|in|today|about|to)"
)
_NAMES_ITSELF = re.compile(
    r"\b(?:this is|my name|calling (?:from|on behalf)|for (?:calling|contacting)|you have reached|welcome to"
    r"|you are through to|(?<!am i )(?<!for )speaking(?! (?:to|with))|(?:it is|i am) \w+ (?:from|with|at|over at))\b"
)
_ASKS_FOR_SOMEBODY = re.compile(r"\b(?:(?:am i speaking|i (?:please )?speak) (?:to|with)|is th(?:is|at)|looking for)\b")
_INVITES_A_GREETING = re.compile(
    r"\b(?:who (?:is (?:this|that|it|calling|speaking)|are you|am i)|say (?:that|it) again|repeat that|pardon"
    r"|start (?:over|again)|(?:one|a) (?:moment|second|sec|minute)|(?:please|on) hold|transfer\w*"
    r"|(?:get|fetch|grab) (?:him|her|them)|put (?:him|her|them) on|here (?:s?he is|they are)|the phone)\b"
)
_WORDS_OF_AN_OPENING = 4


def closes_a_call(said: str) -> bool:
    """A goodbye before a transfer closes nothing."""
    plain = plain_words(said)
    return bool(_CLOSES.search(plain)) and not HANDS_OVER.search(plain) and not _GREETS.match(plain)


def starts_again(said: str, earlier: Sequence[str]) -> bool:
    """Whether an agent repeats the opening of its `earlier` turns, or greets the caller as a stranger."""
    plain, first = plain_words(said), plain_words(earlier[0])
    opening = first.split()[:_WORDS_OF_AN_OPENING]
    if closes_a_call(said) or _HOLDS_ON.search(plain):
        return False
    if _SAYS_HELLO.match(first) or _NAMES_ITSELF.search(first):
        if len(opening) == _WORDS_OF_AN_OPENING and plain.split()[:_WORDS_OF_AN_OPENING] == opening:
            return True
    elif plain == first and len(opening) > 1 and "?" not in earlier[0].partition(".")[0]:
        return True
    # An agent that rang somebody may keep its own name back until it knows who answered.
    is_known = not _ASKS_FOR_SOMEBODY.search(first) or any(_NAMES_ITSELF.search(plain_words(one)) for one in earlier)
    return bool(
        _SAYS_HELLO.match(plain) and ((is_known and _NAMES_ITSELF.search(plain)) or _ASKS_FOR_SOMEBODY.search(plain))
    )


def invites_a_greeting(said: str) -> bool:
    """After a transfer, a wait or "Who is this?", an agent may introduce itself again within the same call."""
    plain = plain_words(said)
    return any(pattern.search(plain) for pattern in (_INVITES_A_GREETING, _HOLDS_ON, HANDS_OVER))


def opens_a_call(said: str) -> bool:
    plain = plain_words(said)
    return bool(_GREETS.match(plain)) and not _HOLDS_ON.search(plain)
