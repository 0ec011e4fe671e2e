"""The words that negate, and how far a negation reaches."""

from collections.abc import Sequence

PLAIN_NEGATORS = frozenset({"no", "not", "never", "nobody", "nothing", "none", "neither", "nor"})
NEGATORS = PLAIN_NEGATORS | {"without"}
"""Those that negate the words after them, once contractions are spelt out."""

_ENDS_NEGATION = {"but", "unless", "until", "so", "because", "if", "when", "before", "otherwise", "then", "just"}
_SUBJECTS = {"i", "we", "they", "it", "this", "he", "she", "you", "our", "there"}
_CARRIES_NEGATION = {"that", "saying", "say", "said", "think", "mean", "suggesting", "telling", "way", "like"}
_OBJECTS = {"you", "it", "this", "our"}
_AUXILIARIES = {"will", "are", "is", "could", "can", "may", "might", "would", "have", "need", "should", "must", "do"}
_MODALS = {"will", "may", "might", "could", "would", "shall", "can"}
_DETERMINERS = {"our", "your", "the", "a", "legal", "further"}
_LONGEST_SUBJECT = 4


def negated_words(words: Sequence[str]) -> list[bool]:
    """For each word, whether a negation covers it. One reaches to the next clause."""
    negated, in_condition, flags = False, False, []
    for index, (previous, word, following) in enumerate(zip(["", *words], words, [*words[1:], ""], strict=False)):
        is_subject = word in _SUBJECTS and (word not in _OBJECTS or following in _AUXILIARIES)
        if word in _ENDS_NEGATION or (is_subject and previous not in _CARRIES_NEGATION):
            negated = False
        elif negated and in_condition and _opens_the_consequence(words[index : index + _LONGEST_SUBJECT + 1]):
            negated = in_condition = False
        in_condition = word == "if" or (in_condition and word not in _MODALS)
        flags.append(negated)
        negated = negated or word in NEGATORS
    return flags


def _opens_the_consequence(words: Sequence[str]) -> bool:
    """As in "if it is not paid, our team will come", where the comma is lost."""
    return words[0] in _MODALS or (words[0] in _DETERMINERS and not _MODALS.isdisjoint(words))
