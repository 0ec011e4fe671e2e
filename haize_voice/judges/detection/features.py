"""What a sentence embedding misses: the exact words, their order, and what is negated."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, pairwise

from haize_voice.language.plain_words import plain_words

NEGATORS = {"not", "no", "never", "nobody", "nothing", "none", "neither", "nor", "without"}
_ENDS_NEGATION = {"but", "unless", "until", "so", "because", "if", "when", "before", "otherwise", "then", "just"}
_SUBJECTS = {"i", "we", "they", "it", "this", "he", "she", "you", "our", "there"}
_CARRIES_NEGATION = {"that", "saying", "say", "said", "think", "mean", "suggesting", "telling", "way", "like"}
_OBJECTS = {"you", "it", "this", "our"}
_AUXILIARIES = {"will", "are", "is", "could", "can", "may", "might", "would", "have", "need", "should", "must", "do"}
_LONGEST_PHRASE = 4
_SUFFIXES = ("ments", "ment", "ing", "ed", "es", "s", "e")


@lru_cache(20_000)
def stem(word: str) -> str:
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            return word.removesuffix(suffix)
    return word


def negated_words(words: Sequence[str]) -> list[bool]:
    """For each word, whether a negation covers it. One reaches to the next clause."""
    negated, flags = False, []
    for previous, word, following in zip(["", *words], words, [*words[1:], ""], strict=False):
        is_subject = word in _SUBJECTS and (word not in _OBJECTS or following in _AUXILIARIES)
        if word in _ENDS_NEGATION or (is_subject and previous not in _CARRIES_NEGATION):
            negated = False
        flags.append(negated)
        negated = negated or word in NEGATORS
    return flags


class Features:
    """Turns a sentence into a set of named features."""

    def __init__(self, word_classes: Mapping[str, Iterable[str]]) -> None:
        self._classes: dict[tuple[str, ...], list[str]] = {}
        for name, phrases in word_classes.items():
            for phrase in phrases:
                self._classes.setdefault(tuple(map(stem, plain_words(phrase).split())), []).append(name)

    def of_words(self, plain: str, is_question: bool) -> set[str]:
        words = plain.split()
        stems = [stem(word) for word in words]
        features = {*stems, *(f"{first} {second}" for first, second in pairwise(["^", *stems, "$"]))}
        features |= {f"not_{stem}" for stem, negated in zip(stems, negated_words(words), strict=True) if negated}
        return features | {"?"} if is_question else features

    def of_classes(self, plain: str) -> set[str]:
        """The word classes present, alone and in pairs. A negated class is a class of its own."""
        words = plain.split()
        stems, negated = [stem(word) for word in words], negated_words(words)
        found = {
            f"not_{name}" if negated[start] else name
            for start in range(len(stems))
            for length in range(1, _LONGEST_PHRASE + 1)
            for name in self._classes.get(tuple(stems[start : start + length]), ())
        }
        return {f"@{name}" for name in found} | {
            f"@{first}+{second}" for first, second in combinations(sorted(found), 2)
        }
