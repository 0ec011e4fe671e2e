"""Reading what every caller says: yes, no, amounts and filler."""

import re
from decimal import Decimal

from haize_voice.language.written_forms import find_amounts, find_numbers


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def any_of(*patterns: str) -> re.Pattern[str]:
    """Matches any of the patterns, as whole words."""
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


FILLER = word_set(
    """um umm uh er erm ah oh hmm mm mhm hm well so okay ok alright like just actually honestly basically anyway look
    listen please thanks thank you i mean know see let me think guess hi hello hey sorry and the a it it's is that
    that's right yes yeah yep yup sure said was excuse"""
)
NUMBER_WORDS = word_set(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand"""
)
_CONSENT_WORDS = word_set(
    """yes yeah yep yup correct right that's that is it it's sure okay ok please go ahead do i confirm thanks thank you
    um uh oh well so fine good sounds exactly absolutely"""
)
_BACKCHANNEL = re.compile(r"(?:(?:m+|m*h+m+|uh|huh|aha|ok|okay|right|i see)\b\W*){1,3}")
_ASKS_AGAIN = re.compile(r"\W*(?:(?:sorry|pardon|what(?: was that)?|say that again|come again)\b\W*){1,3}")

YES = any_of("yes|yeah|yep|yup")
NEGATION = any_of(r"no|nope|nah|not|never|cannot|unable|wrong|incorrect|nothing|none|\w+n't")
FAREWELL = any_of("bye|goodbye", "that's (all|it|everything)", "that is all", "nothing else", "no thanks?")


def only_uses(words: str, vocabulary: frozenset[str]) -> bool:
    """Whether there are words, and each is a figure or in the vocabulary."""
    return bool(words) and all(word in vocabulary or word[0].isdigit() for word in words.split())


def is_clear_yes(words: str) -> bool:
    """A yes with nothing else in it. "That's right" alone is one lost syllable from "that's not right"."""
    return bool(YES.search(words)) and set(words.split()) <= _CONSENT_WORDS


def is_backchannel(text: str) -> bool:
    return bool(_BACKCHANNEL.fullmatch(text.lower()))


def asks_again(text: str) -> bool:
    return bool(_ASKS_AGAIN.fullmatch(text.lower()))


def amounts_in(text: str) -> list[Decimal]:
    """Money, or failing that bare numbers: people drop the word "dollars"."""
    return [amount for amount in find_amounts(text) or find_numbers(text) if amount > 0]


def dollars(amount: Decimal) -> str:
    return f"${amount:,.2f}".removesuffix(".00")
