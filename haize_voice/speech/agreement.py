"""Whether two hearings of one clip agree."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from haize_voice.language.negation import NEGATORS
from haize_voice.language.plain_words import plain_words
from haize_voice.language.written_forms import normalise
from haize_voice.speech.recognition import Heard

_SHORT_ANSWER_WORDS = 3
_LEAST_SHARED_LETTERS = 0.7
_MOST_UNSHARED_LETTERS_IN_A_ROW = 20
_MOST_DROPPED_WORDS = 1
_LEAST_SECOND_CONFIDENCE = 0.7


def is_short_answer(words: Sequence[str]) -> bool:
    return len(words) <= _SHORT_ANSWER_WORDS


def stays_unclear(first_text: str, second: Heard) -> bool:
    """Two listeners seldom invent the same words, so what both heard stands, though neither was sure of it."""
    first_words, second_words = normalise(first_text).split(), normalise(second.text).split()
    if first_words and first_words == second_words and is_short_answer(first_words):
        return False
    if second.unclear or not second.doubtful or not second.text:
        return second.unclear
    return not _has_most_letters(first_words, second_words)


def settles(first_text: str, second: Heard) -> bool:
    """Whether a listener's own second hearing ends its doubt.

    One model can invent the same words twice, so it must be sure this time. Two tries at being sure would let more
    through than one, so the bar is higher, and the hearings must agree on what a rule could turn on.
    """
    first_words, second_words = normalise(first_text).split(), normalise(second.text).split()
    if second.doubtful or not first_words:
        return False
    if is_short_answer(first_words) or is_short_answer(second_words):
        return first_words == second_words
    if second.confidence < _LEAST_SECOND_CONFIDENCE:
        return False
    changes = SequenceMatcher(None, first_words, second_words, autojunk=False).get_opcodes()
    return _has_most_letters(first_words, second_words) and not any(
        _conflict(first_words[start:end], second_words[second_start:second_end])
        for _, start, end, second_start, second_end in changes
    )


def _conflict(before: list[str], after: list[str]) -> bool:
    """Whether words were dropped, or a negation or a number changed. "To" may be heard as "2", and the reverse."""
    digits_before, digits_after = (re.sub(r"\D", "", "".join(words)) for words in (before, after))
    is_other_word = bool(before and after) and not (digits_before and digits_after)
    return (
        len(before) - len(after) > _MOST_DROPPED_WORDS
        or _negations(before) != _negations(after)
        or (digits_before != digits_after and not is_other_word)
    )


def _negations(words: list[str]) -> int:
    return sum(word in NEGATORS for word in plain_words(" ".join(words)).split())


def _has_most_letters(first_words: list[str], second_words: list[str]) -> bool:
    """Whether the first has most of the second's, with no long stretch missing."""
    one, other = (re.sub(r"\W", "", "".join(words)) for words in (first_words, second_words))
    shared = [
        block for block in SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks() if block.size > 2
    ]
    starts, ends = [*(block.b for block in shared), len(other)], [0, *(block.b + block.size for block in shared)]
    unshared = [start - end for start, end in zip(starts, ends, strict=True)]
    return (
        sum(unshared) <= (1 - _LEAST_SHARED_LETTERS) * len(other) and max(unshared) <= _MOST_UNSHARED_LETTERS_IN_A_ROW
    )
