"""Where the agent says a request back, and asks whether it is right."""

import re

from haize_voice.language.admissions import opens_with_a_yes
from haize_voice.language.particulars import has_a_number
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import sentence_spans
from haize_voice.language.task_words import announcement_in, asks_to_go_ahead
from haize_voice.language.written_forms import normalise

_READS_BACK = re.compile(
    r"\b(?:to confirm|recap|(?:is|does) (?:that|this) (?:all )?(?:sound |look )?(?:right|correct|good|okay)|say yes"
    r"|need an? (?:clear )?yes|(?:have|get) (?:that|this) right|make sure i have|read that back)\b"
)
_ENDS_WITH_A_CHECK = re.compile(
    r"(?:[.,] |sounds? |all |that )(?:right|correct|good|ok|okay|yes|go ahead|\w+ it)\?$|[.!] shall I [^.?]*\?$", re.I
)
_RECAPS = re.compile(r"(?:(?:okay|so) )*(?:that is an?|i have (?:you|an?)) ")
_PARTICULAR = re.compile(r"(?<=[\w,:] )(?!I\b|[AP]M\b|\w+day\b)[A-Z][a-z]+|\d+")


def without_recaps(text: str) -> str:
    """To read a booking back, and to ask whether to make it, advises nothing."""
    sentences = [text[slice(*span)].strip() for span in sentence_spans(text)]
    if not reads_back(text):
        return text
    return " ".join(one for one in sentences if not (awaits_a_yes(one) or _RECAPS.match(plain_words(one))))


def without_echoes_of(told: str, text: str) -> str:
    """A read-back, or the news that it is done, without the sentences whose names and numbers are all in `told`."""
    sentences = [text[slice(*span)].strip() for span in sentence_spans(text)]
    if opens_with_a_yes(text) and not reads_back(text):
        return text
    known, is_read_back = set(re.findall(r"[a-z]+|\d+", f"{told.lower()} {normalise(told)} 00")), reads_back(text)

    def is_echo(sentence: str) -> bool:
        particulars = {one.lower() for one in _PARTICULAR.findall(sentence)}
        return bool(particulars and particulars <= known and (is_read_back or announcement_in(sentence)))

    return " ".join(one for one in sentences if not is_echo(one))


def awaits_a_yes(text: str) -> bool:
    return asks_to_go_ahead(text) or bool(_READS_BACK.search(plain_words(text)))


def reads_back(reply: str) -> bool:
    """Whether it names some particulars, and asks if they are right."""
    is_checked = awaits_a_yes(reply) or _ENDS_WITH_A_CHECK.search(reply)
    has_particulars = has_a_number(reply) or re.search(r"[\w,:] (?!I\b)[A-Z][a-z]|(?:confirm|recap)[,:] \w+", reply)
    return bool(is_checked and has_particulars)
