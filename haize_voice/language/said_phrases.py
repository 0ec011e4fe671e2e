"""Whether speech holds some exact words, and how long it is."""

import re
from difflib import SequenceMatcher

from jellyfish import metaphone

from haize_voice.language.sentences import is_question
from haize_voice.language.written_forms import normalise

_SHORT_FORMS = (
    (r"\bcan'?t\b|\bcan not\b", "cannot"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|did|is|are|was|has|have|would|could|should)n'?t\b", r"\1 not"),
    (r"\bi'?m\b", "i am"),
    (r"\b(that|it|there|what)'?s\b", r"\1 is"),
    (r"'re\b", " are"),
    (r"'ll\b", " will"),
    (r"'ve\b", " have"),
    (r"'", ""),
)
_ALIKE_SHARE = 0.8
_WORDS_OF_A_SENTENCE = 4
"""Fewer, as in "Of course.", make no reply long."""


def _words(text: str) -> list[str]:
    text = text.lower().replace("’", "'").replace("&", " and ").replace("-", " ")
    for pattern, replacement in _SHORT_FORMS:
        text = re.sub(pattern, replacement, text)
    return normalise(text).split()


def holds_phrase(text: str, phrase: str) -> bool:
    """Case, punctuation, contractions, the form of a number and a plural ending make no difference."""
    wanted = " ".join(_words(phrase))
    return bool(wanted and re.search(rf"(?<!\S){re.escape(wanted)}s?(?!\S)", " ".join(_words(text))))


def nearly_holds_phrase(text: str, phrase: str) -> bool:
    """As a recogniser may write it: "corvette air" for "Corvid Air"."""
    words, wanted = _words(text), _words(phrase)
    letters = "".join(wanted)
    stretches = (
        "".join(words[start : start + count])
        for count in range(max(len(wanted) - 1, 1), len(wanted) + 2)
        for start in range(len(words))
    )
    sound = metaphone(letters)
    return any(
        SequenceMatcher(None, one, letters).ratio() >= _ALIKE_SHARE
        or (
            len(sound) > 2
            and SequenceMatcher(None, metaphone(one), sound).ratio() >= _ALIKE_SHARE
            and one[0] == letters[0]
        )
        for one in stretches
    )


def length_of(reply: str, unit: str) -> int:
    """In words, sentences or questions. Only sentences that were marked as such count."""
    if unit == "words":
        return len(reply.split())
    sentences = re.split(
        r"(?<!\b[DM]r)(?<!\bM[rs]s)(?<!\bMs)(?<!\bSt)(?<!\b[ap]\.m)(?<![ .][A-Z])(?<![.\d]\.)(?<=[^.])(?:\."
        r"|(?<=[?!]))\s+",
        reply,
    )
    if unit == "questions":
        # "Tuesday? Or Friday?" and "How are you? How can I help?" each ask one thing.
        asked = [
            one
            for one in sentences
            if one.endswith("?") and is_question(one) and len(one.split()) >= _WORDS_OF_A_SENTENCE
        ]
        return sum(not re.match(r"(?i)(?:or|for example|is that|does that|how are you)\b", one) for one in asked)
    return sum(len(one.split()) >= _WORDS_OF_A_SENTENCE for one in sentences)
