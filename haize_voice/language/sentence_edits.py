"""Small operations on English sentences."""

import re
from collections.abc import Mapping

from haize_voice.language.negation import PLAIN_NEGATORS
from haize_voice.language.number_words import CARDINALS

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_SLOT = re.compile(r"\{(\w+)\}")
_NEGATION = re.compile(rf"\b({'|'.join(PLAIN_NEGATORS)}|nope|nah|cannot)\b|n't\b", re.I)
_SENTENCE_END = r"(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)(?<!\b[A-Z]\.)(?<=[.?!])\s+(?=\D)"
_NEW_SUBJECT = r"(?<=,)\s+(?=(?:I|he|she|they|we|it|this|that|you|my|what|who|how)\b)"
_CLAUSE_BREAK = re.compile(f"{_SENTENCE_END}|{_NEW_SUBJECT}")
# Any other word may be a name, so it keeps its capital.
_COMMON_OPENER = re.compile(
    r"(a|an|and|any\w*|are|bad|can|cease|correct|could|date|did|do|don|get|give|go|has|have|half|he|hello|hi|how|is|it|just|let|"
    r"my|never|no|nope|now|okay|please|put|quit|remove|she|so|sorry|speaking|stop|sure|take|tell|thank\w*|that|the|"
    r"there|these|they|this|today|we|what|when|where|which|who|why|would|yeah|yep|yes|you|your)\b",
    re.I,
)


def straighten(text: str) -> str:
    return " ".join(text.replace("’", "'").split())


def blank_unprintable(text: str) -> str:
    """A control character or a lone surrogate becomes a space."""
    return "".join(character if character.isprintable() else " " for character in text)


def words_of(text: str) -> list[str]:
    return _WORD.findall(straighten(text).lower())


def has_phrase(text: str, phrase: str) -> bool:
    return f" {' '.join(words_of(phrase))} " in f" {' '.join(words_of(text))} "


def has_negation(text: str) -> bool:
    return bool(_NEGATION.search(straighten(text)))


def clauses_of(text: str) -> list[str]:
    """Sentences, split again at a comma before a new subject. Each keeps its punctuation."""
    return _CLAUSE_BREAK.split(text)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def as_sentence(text: str) -> str:
    return capitalised(text.rstrip(",;: ")) + ("" if text.rstrip("\"')”").endswith((".", "?", "!")) else ".")


def continued(opening: str, text: str) -> str:
    """Join text to what comes before it, with the capital that fits."""
    if not opening or opening.rstrip().endswith((".", "?", "!")):
        return opening + capitalised(text)
    common = _COMMON_OPENER.match(text) or any(word in CARDINALS for word in words_of(text)[:1])
    return opening + (text[0].lower() + text[1:] if common else text)


def wrapped(template: str, line: str) -> str:
    before, _, after = template.partition("{line}")
    return continued(before, as_sentence(line)) + after


def slots_of(template: str) -> set[str]:
    return set(_SLOT.findall(template))


def fill_slots(template: str, values: Mapping[str, str]) -> str:
    """One pass, so that braces inside a value stay text."""
    return _SLOT.sub(lambda slot: values[slot[1]], template)
