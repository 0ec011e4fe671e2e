"""When two wordings are one thing heard twice, and what people say twice on purpose."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

import jellyfish

from haize_voice.language.asking.cues import HOLDS
from haize_voice.language.negation import NEGATORS
from haize_voice.language.plain_words import plain_words
from haize_voice.language.written_forms import normalise

ASKS_FOR_IT_TWICE = re.compile(r"\b(?:say|read|repeat|give|tell)\b[^.?!]{0,40}\b(?:twice|two times)\b", re.IGNORECASE)

_LEAST_SHARED_WORDS = 0.7
_LEAST_SHARED_LETTERS = 0.6
_SMALL_WORDS = frozenset({"a", "an", "the", "and", "to", "of", "i", "it", "is", "s", "ve", "have", "uh", "um", "so"})
_TELLS_APART = re.compile(
    r"\d+|[b-hj-ru-z]|[ap]m|\w+day|january|february|march|april|june|july|august|\w+ember|october|again|repeat"
)
_OPPOSITES = re.compile(r"^(?:un|in|out|de|dis|non|re)")
_SEEKS_THE_CALLER = re.compile(r"\b(?:are you (?:still )?(?:there|with me)|can you hear me|your call is important)\b")
_ENDS_IN_A_CODE = re.compile(r"(?:\b(?:\w*\d\w*|[a-z])\b ?)+$")
_FEWEST_CODE_CHARACTERS, _MOST_WORDS_BEFORE_A_CODE = 3, 7
_LONGEST_FILLER_WORDS, _LONGEST_COURTESY_WORDS = 10, 2


def differ_by_slips(one: Sequence[str], other: Sequence[str]) -> bool:
    """Of normalised words. "Monday at 9" and "Sunday at 9" are two offers, however alike they sound."""
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    if matcher.quick_ratio() < _LEAST_SHARED_WORDS or matcher.ratio() < _LEAST_SHARED_WORDS:
        return False
    changes = (step[1:] for step in matcher.get_opcodes() if step[0] != "equal")
    return all(_is_slip(one[start:end], other[first:after]) for start, end, first, after in changes)


def _is_slip(one: Sequence[str], other: Sequence[str]) -> bool:
    first, second = ("".join(word for word in words if word not in _SMALL_WORDS) for words in (one, other))
    if first == second or "".join(one) == "".join(other):
        return True
    if any(word in NEGATORS or _TELLS_APART.fullmatch(word) for word in (*one, *other)):
        return False
    if _OPPOSITES.sub("", first) == _OPPOSITES.sub("", second) or second in (f"re{first}", f"de{first}"):
        return False
    sound_alike = bool(first and second) and jellyfish.metaphone(first) == jellyfish.metaphone(second)
    return sound_alike or SequenceMatcher(None, first, second).ratio() >= _LEAST_SHARED_LETTERS


def is_fit_to_repeat(sentence: str) -> bool:
    """A number to write down, a filler for each slow tool, or a call to someone who may have gone."""
    plain, written = plain_words(sentence), normalise(sentence)
    code = _ENDS_IN_A_CODE.search(written[-200:])
    if code and len(code[0].replace(" ", "")) >= _FEWEST_CODE_CHARACTERS:
        return len(written.split()) - len(code[0].split()) <= _MOST_WORDS_BEFORE_A_CODE
    is_filler = bool(HOLDS.search(plain) or _SEEKS_THE_CALLER.search(plain))
    return len(plain.split()) <= (_LONGEST_FILLER_WORDS if is_filler else _LONGEST_COURTESY_WORDS)
